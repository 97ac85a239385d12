"""The loops of `Packed`. Texts are UTF-8, and are told apart by a hash of 64 bits (FNV-1a)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexicon.cores import kernel
from lexicon.records import Indices

Bytes = NDArray[np.uint8]
Items = NDArray[np.int32]
_EMPTY, _PRIME = -3750763034362895579, 1099511628211
_SPACE, _ANY = ord(" "), ord("*")


class Texts(NamedTuple):
    """Each is ended by a zero."""

    data: Bytes
    starts: Indices


class Marked(NamedTuple):
    """The `marks.letters` of some texts."""

    letters: Indices
    starts: Indices


class Table(NamedTuple):
    """Items by hash. A slot has the last item of a chain, or -1, and each item has the one before it."""

    hashes: Indices
    slots: Items
    earlier: Items


class Affixes(NamedTuple):
    table: Table
    replaces: Texts
    marked: Marked
    longest: int
    sizes: Indices
    kinds: Indices
    costs: Indices
    shortest: Indices
    replaced_sizes: Indices


class Rules(NamedTuple):
    """The constants of `marks`. Numba's cache would not notice a change to one that a kernel imported."""

    weights: Indices
    vowels: int
    shadda: int
    comma: int
    dot: int
    leading_dot: int
    conflict: int
    unwritten: int


@kernel(inline="always")
def _mixed(value: int, byte: int) -> int:
    return (value ^ byte) * _PRIME


@kernel(inline="always")
def _hash(value: int, data: Bytes, start: int, stop: int) -> int:
    for at in range(start, stop):
        value = _mixed(value, data[at])
    return value


@kernel(inline="always")
def _slot(slots: Items, value: int) -> int:
    return (value ^ value >> 32) & (len(slots) - 1)


@kernel(inline="always")
def _first(slots: Items, value: int) -> int:
    """The first item of the chain in which a hash would be."""
    return int(slots[_slot(slots, value)])


@kernel(inline="always")
def _has(table: Table, value: int) -> bool:
    item = _first(table.slots, value)
    while item >= 0 and table.hashes[item] != value:
        item = table.earlier[item]
    return item >= 0


@kernel(inline="always")
def _tail(data: Bytes, start: int, stop: int, letters: int) -> int:
    """Where the last letters of a word start. No letters stands for all."""
    while letters > 0 and stop > start:
        stop -= 1
        letters -= data[stop] & 0xC0 != 0x80
        if not letters:
            return stop
    return start


@kernel()
def hashes(texts: Texts) -> Indices:
    found = np.empty(len(texts.starts) - 1, np.int64)
    for text in range(len(found)):
        found[text] = _hash(_EMPTY, texts.data, texts.starts[text], texts.starts[text + 1] - 1)
    return found


@kernel()
def table(values: Indices) -> Table:
    size = 16
    while size < 2 * len(values):
        size *= 2
    slots, earlier = np.full(size, -1, np.int32), np.empty(len(values), np.int32)
    for item in range(len(values)):
        slot = _slot(slots, values[item])
        earlier[item], slots[slot] = slots[slot], item
    return Table(values, slots, earlier)


@kernel()
def unpack(data: Bytes, record: int, tail: int) -> tuple[Indices, Indices, Indices]:
    """Where each wordform starts, and its key's hash. Then the hashes of the phrases, from the tail of the
    first word on: up to each later space, with that space, and up to the end."""
    starts, keys = np.empty(len(data) // record, np.int64), np.empty(len(data) // record, np.int64)
    phrases = np.empty(len(data) // 2, np.int64)
    at = rows = parts = 0
    while at < len(data):
        starts[rows] = at
        first = at = at + record
        key, phrase, is_phrase = _EMPTY, 0, False
        while data[at]:
            if data[at] == _SPACE and not is_phrase:
                phrase, is_phrase = _hash(_EMPTY, data, _tail(data, first, at, tail), at), True
            elif data[at] == _SPACE:
                phrases[parts] = _mixed(phrase, _SPACE)
                parts += 1
            key, phrase = _mixed(key, data[at]), _mixed(phrase, data[at])
            at += 1
        keys[rows], phrases[parts] = key, phrase
        rows, parts, at = rows + 1, parts + is_phrase, at + 1
        while data[at]:
            at += 1
        at += 1
    return starts[:rows], keys[:rows], phrases[:parts]


@kernel()
def runs(keys: Texts, words: Items, gloss_starts: Indices, phrases: Table, tail: int) -> Indices:
    """The start and end of each run of a gloss's words that `unpack` met as a phrase."""
    found = [0][:0]  # a list of numbers
    for gloss in range(len(gloss_starts) - 1):
        for first in range(gloss_starts[gloss], gloss_starts[gloss + 1]):
            value = _EMPTY
            for last in range(first, gloss_starts[gloss + 1]):
                start, stop = keys.starts[words[last]], keys.starts[words[last] + 1] - 1
                for at in range(_tail(keys.data, start, stop, tail if last == first else 0), stop):
                    value = _mixed(value, keys.data[at] if keys.data[at] != _SPACE else 0)  # ﷺ is no phrase
                if last > first and _has(phrases, value):
                    found.extend((first, last + 1))
                value = _mixed(value, _SPACE)
                if last > first and not _has(phrases, value):
                    break
    return np.array(found, np.int64).reshape(-1, 2)


def stems(keys: Texts, prefixes: Affixes, suffixes: Affixes, wordforms: Table, kinds: Items) -> Indices:
    """A column for each way to read a key: the key, a prefix, a suffix and a wordform."""
    sizes = len(keys.data) + 1, len(prefixes.sizes), len(suffixes.sizes)
    edges, starts, ends = (np.empty(size, np.int64) for size in sizes)
    count, found = 8 * len(keys.starts), np.empty((4, 0), np.int64)
    while count > found.shape[1]:
        found = np.empty((4, count), np.int64)
        count = _stems(keys, prefixes, suffixes, wordforms, kinds, edges, starts, ends, found)
    return found[:, :count]


@kernel(error_model="numpy")
def _stems(
    keys: Texts,
    prefixes: Affixes,
    suffixes: Affixes,
    wordforms: Table,
    kinds: Items,
    edges: Indices,
    starts: Indices,
    ends: Indices,
    found: Indices,
) -> int:
    """Count the ways, and fill `found` while it has room. The three arrays before it are for working in."""
    # The inner loops are quicker on plain arrays than on the fields of tuples.
    data, (replaced, replaced_starts), (stored, slots, earlier) = keys.data, suffixes.replaces, wordforms
    suffix_sizes, suffix_kinds, shortest = suffixes.sizes, suffixes.kinds, suffixes.shortest
    count = 0
    is_open = _has(suffixes.table, _mixed(_EMPTY, _ANY))
    for key in range(len(keys.starts) - 1):
        size = -1
        for at in range(keys.starts[key], keys.starts[key + 1]):  # where each letter starts, and the end
            if data[at] & 0xC0 != 0x80:
                size += 1
                edges[size] = at
        start_count, end_count, wild = 0, 0, _EMPTY
        for letters in range(min(size, prefixes.longest) + 1 if size else 0):
            value = _hash(_EMPTY, data, edges[0], edges[letters])
            start_count = _gather(prefixes.table, value, starts, start_count)
        for letters in range(min(size, suffixes.longest) + 1):
            value = _hash(_EMPTY, data, edges[size - letters], edges[size])
            end_count = _gather(suffixes.table, value, ends, end_count)
        for _ in range(size if is_open else 0):
            wild = _mixed(wild, _ANY)
            end_count = _gather(suffixes.table, wild, ends, end_count)
        for first in range(start_count):
            prefix = starts[first]
            start, its_kinds, least = (
                prefixes.sizes[prefix],
                prefixes.kinds[prefix],
                prefixes.shortest[prefix],
            )
            for last in range(end_count):
                suffix = ends[last]
                stop, fits = size - suffix_sizes[suffix], its_kinds & suffix_kinds[suffix]
                if not fits or stop - start < max(least, shortest[suffix]):
                    continue
                stem = _EMPTY
                for at in range(edges[start], edges[stop]):
                    stem = _mixed(stem, data[at])
                for at in range(replaced_starts[suffix], replaced_starts[suffix + 1] - 1):
                    stem = _mixed(stem, replaced[at])
                row = slots[_slot(slots, stem)]
                while row >= 0:
                    if stored[row] == stem and kinds[row] & fits:
                        if count < found.shape[1]:
                            found[0, count], found[1, count] = key, prefix
                            found[2, count], found[3, count] = suffix, row
                        count += 1
                    row = earlier[row]
    return count


@kernel(inline="always")
def _gather(table: Table, value: int, items: Indices, count: int) -> int:
    """Add the items with a hash to the first `count` of `items`, and give their new number."""
    item = _first(table.slots, value)
    while item >= 0:
        if table.hashes[item] == value:
            items[count] = item
            count += 1
        item = table.earlier[item]
    return count


@kernel()
def forms(data: Bytes, keys: Indices) -> Bytes:
    """The forms of the wordforms whose keys start at some places, each ended by a zero."""
    starts, size = keys.copy(), 0
    for row, at in enumerate(keys):
        while data[at]:
            at += 1
        if data[at + 1]:
            starts[row] = at = at + 1
        while data[at]:
            at += 1
        size += at + 1 - starts[row]
    found, size = np.zeros(size, np.uint8), 0
    for at in starts:
        while data[at]:
            found[size] = data[at]
            size, at = size + 1, at + 1
        size += 1
    return found


@kernel()
def marked(codes: NDArray[np.uint32], characters: Indices, each: Marked, rules: Rules) -> Marked:
    """`characters` gives each code's place in `each`, which has the letters of single characters."""
    size = texts = 0
    for code in codes:
        size += each.starts[characters[code] + 1] - each.starts[characters[code]] - (code > 0)
        texts += code == 0
    letters, starts = np.zeros(size + 1, np.int64), np.zeros(texts + 1, np.int64)
    last = text = 0
    for code in codes:
        if code:
            start, stop = each.starts[characters[code]], each.starts[characters[code] + 1]
            for at in range(start, stop):
                last += at > start
                letters[last] |= each.letters[at]
        else:
            if letters[starts[text]] & rules.dot:
                letters[starts[text]] |= rules.leading_dot
            last, text = last + 1, text + 1
            starts[text] = last
    return Marked(letters, starts)


@kernel()
def disagreements(
    typed: Marked,
    forms: Marked,
    text: Indices,
    prefixes: Affixes,
    prefix: Indices,
    suffixes: Affixes,
    suffix: Indices,
    rules: Rules,
) -> tuple[Indices, NDArray[np.bool_]]:
    """`marks.disagreement` for each of `forms`, with its text and affixes; and whether they agree in full."""
    costs, is_same = np.zeros(len(text), np.int64), np.empty(len(text), np.bool_)
    before, after = prefixes.marked, suffixes.marked
    for form in range(len(text)):
        start, size = typed.starts[text[form]], typed.starts[text[form] + 1] - typed.starts[text[form]]
        stem_size = max(
            forms.starts[form + 1] - forms.starts[form] - suffixes.replaced_sizes[suffix[form]], 1
        )
        first = before.starts[prefix[form] + 1] - before.starts[prefix[form]]
        last = first + stem_size - 2
        written_size = last + after.starts[suffix[form] + 1] - after.starts[suffix[form]]
        only_typed = only_written = 0
        is_same[form] = size == written_size
        for place in range(min(size, written_size)):
            theirs = before.letters[before.starts[prefix[form]] + place] if place < first else 0
            if first - 1 <= place <= last:
                theirs |= forms.letters[forms.starts[form] + place - first + 1]
            if place >= last:
                theirs |= after.letters[after.starts[suffix[form]] + place - last]
            missing, extra = typed.letters[start + place] & ~theirs, theirs & ~typed.letters[start + place]
            is_same[form] &= not (missing or extra)
            if place == first:
                missing &= ~rules.shadda
            if place == 0 or place == size - 1:
                missing &= ~rules.comma
            if missing & rules.vowels:
                costs[form] += rules.conflict if place != last and extra & rules.vowels else rules.unwritten
            only_typed, only_written = only_typed | missing, only_written | extra
        for weight in range(len(rules.weights) if only_typed or only_written else 0):
            costs[form] += rules.weights[weight, 1] * (only_typed & rules.weights[weight, 0] != 0)
            costs[form] += rules.weights[weight, 2] * (only_written & rules.weights[weight, 0] != 0)
    return costs, is_same
