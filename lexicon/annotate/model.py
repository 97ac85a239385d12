"""What annotation learns from a dictionary, beyond its search index.

A dictionary's examples are a small corpus in which one word of each sentence has a known sense. They show
which words stand beside a sense or a part of speech, and how a word's vector in context points to its sense.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexicon.annotate import contexts, profiles
from lexicon.annotate.finding import Read, Words
from lexicon.arrays import Lists, ridge, shrunk_mean, starts_of, unit
from lexicon.encoders import Encoder
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.arrays import Finder, Table, hashes, quantise
from lexicon.search.index import Index, first_of_each
from lexicon.text.aliases import FORM_STEP
from lexicon.text.glosses import Glosses

MOST_EXAMPLES, EXAMPLES_OF_A_SENSE, LONGEST_EXAMPLE = 60_000, 5, 300
_MOST_POS = 16
_RELATED_SHARE = 0.2  # what a related sense's example counts for
_CHUNK = 2_048
_FEWEST_BILINGUAL, _FEWEST_UNRELATED = 2_000, 5  # senses
_PHRASES = 0.15  # of a glossary's headwords, at least
_UNRELATED = 0.19  # the mean cosine of two senses: 0.07 in WordNet, and about 0.25 in a glossary


@dataclass(frozen=True)
class Uses:
    """The examples in which their own sense's word was found."""

    words: Words
    """Of all the examples, end to end."""
    bounds: Indices
    """Where each of those starts."""
    starts: Indices
    ends: Indices
    rows: Indices
    """Of the sense, in the index."""
    terms: Indices
    """Of the headword."""

    @classmethod
    def of(
        cls, index: Index, examples: Sequence[tuple[int, str]], read: Callable[[Sequence[str]], Glosses]
    ) -> Uses:
        texts = [f"{text}\n\n" for _, text in examples]
        words, bounds = Words.of("".join(texts), read), starts_of(map(len, texts))
        owners = np.searchsorted(bounds, words.starts, "right") - 1
        numbers = np.array([number for number, _ in examples], np.int64)[owners]
        found, size = words.read.found, len(words.read.tokens)
        found = found.where(found.hits["step"] <= FORM_STEP)
        hits = Finder(found.hits["sense"] * size + found.owners)(numbers * size + words.items)
        rows = live_rows(index)(numbers)
        at = np.flatnonzero((hits >= 0) & (rows >= 0))
        at = at[first_of_each(owners[at])]
        rows, headwords = rows[at], index.headwords
        places = np.minimum(found.hits["headword"][hits[at]], headwords.sizes[rows] - 1)
        terms = headwords.items[headwords.starts[rows] + places].astype(np.int64)
        return cls(words, bounds, words.starts[at], words.ends[at], rows, terms)


def live_rows(index: Index) -> Callable[[Indices], Indices]:
    """From senses' numbers to their rows; of a gloss with numbered parts, to the first's."""
    rows = np.append(np.flatnonzero(index.is_live)[::-1], -1)
    find = Finder(index.arrays["numbers"][rows[:-1]])
    return lambda numbers: rows[find(numbers)]


def build(index: Index, uses: Uses, read: Read, encoder: Encoder | None, earlier: Arrays | None) -> Table:
    """`earlier` is an older model with the same encoder, whose examples need not be read again."""
    arrays: Table = {"numbers": index.arrays["numbers"], "digests": index.arrays["digests"]}
    kinds, counts = np.unique(index.arrays["pos"][uses.rows], return_counts=True)
    arrays["pos"] = kinds[np.argsort(-counts, kind="stable")[:_MOST_POS]]
    is_pos = (index.arrays["pos"][uses.rows, None] == arrays["pos"]).astype(np.float32)
    arrays["pos_shares"] = (is_pos.sum(axis=0) + 1) / np.float32(len(is_pos) + len(arrays["pos"]))
    arrays |= _neighbours(index, uses, is_pos)
    arrays["content_words"] = hashes(_content_words(index, uses.words, read))
    if encoder is None or not index.senses:
        return arrays
    arrays["codes"], arrays["scales"], arrays["mean"] = profiles.profiles(index)
    _join_parts(arrays)
    is_ambiguous = index.senses_of.sizes[uses.terms] > 1
    starts, ends, rows, terms = (
        each[is_ambiguous] for each in (uses.starts, uses.ends, uses.rows, uses.terms)
    )
    arrays |= _encoded(encoder, uses, starts, ends, earlier) | {"use_rows": rows}
    in_context = arrays["use_codes"] * arrays["use_scales"][:, None]
    said = contexts.beyond(in_context, profiles.vectors(index, terms, "term_"))
    arrays["use_terms"], arrays["use_mean"] = index.arrays["term_names"][terms], shrunk_mean(said)
    said -= arrays["use_mean"]
    arrays["to_sense"] = ridge(said, _apart(index, arrays, rows, terms), 15.0, towards=0.1)
    arrays["word_mean"] = shrunk_mean(in_context)
    arrays["to_pos"] = ridge(
        in_context - arrays["word_mean"], is_pos[is_ambiguous] - arrays["pos_shares"], 1.0
    )
    return arrays


def _neighbours(index: Index, uses: Uses, is_pos: Floats) -> Table:
    """How often each word stands on each side of each sense, and of each part of speech."""
    names, places = np.unique(uses.words.beside(uses.starts, uses.ends), return_inverse=True)
    width = 2 * len(names)
    columns = (2 * places.reshape(2, -1) + np.arange(2)[:, None]).T.ravel()
    by_use = Lists.sized(columns, np.full(len(uses.rows), 2)).matrix(width)
    own = Lists.sized(uses.rows, np.ones(len(uses.rows), np.int64)).matrix(index.senses).T @ by_use
    counts = (own + _RELATED_SHARE * (index.related.matrix(index.senses) @ own)).tocoo()
    return {
        "neighbours": names,
        "pairs": counts.row.astype(np.int64) * width + counts.col,
        "pair_counts": counts.data.astype(np.float32),
        "sense_counts": np.bincount(counts.row, counts.data / 2, index.senses).astype(np.float32),
        "pos_counts": by_use.T @ is_pos,
    }


def _content_words(index: Index, words: Words, read: Read) -> list[str]:
    """The stop words that are mostly adverbs or adjectives, as `often` is and `in` is not.

    The source's counts say how often a word has such a sense, and the examples how often it is used at all.
    """
    if not (total := float(index.arrays["pair_frequencies"].sum())) or not len(words.items):
        return []
    uses: dict[str, int] = {}
    counts = np.bincount(words.items, minlength=len(words.read.keys))
    for word in np.flatnonzero(words.read.is_stop).tolist():
        uses[words.read.keys[word]] = uses.get(words.read.keys[word], 0) + counts[word]
    return [
        key
        for key, candidates in zip(uses, read(list(uses)), strict=True)
        if sum(each.frequency for each in candidates if each.pos in ("adjective", "adverb")) / total
        > 0.3 * uses[key] / len(words.items)
    ]


def _join_parts(arrays: Table) -> None:
    """A gloss with numbered parts has a row for each, and the first now stands for them all."""
    firsts = np.flatnonzero(np.diff(arrays["numbers"], prepend=-1))
    parts = Lists(
        np.arange(len(arrays["numbers"]), dtype=np.int32), np.append(firsts, len(arrays["numbers"]))
    )
    if len(joined := np.flatnonzero(parts.sizes > 1)):
        rows = parts.take(joined)
        total = np.add.reduceat(
            arrays["codes"][rows.items] * arrays["scales"][rows.items, None], rows.starts[:-1]
        )
        arrays["codes"][firsts[joined]], arrays["scales"][firsts[joined]] = quantise(total)


def _encoded(encoder: Encoder, uses: Uses, starts: Indices, ends: Indices, earlier: Arrays | None) -> Table:
    """The vector of each of some uses in its example."""
    text, bounds = uses.words.text, uses.bounds
    examples = np.searchsorted(bounds, starts, "right") - 1
    places = zip(
        *(each.tolist() for each in (bounds[examples], starts, ends, bounds[examples + 1])), strict=True
    )
    names = hashes(f"{start - first} {end - first} {text[first:last]}" for first, start, end, last in places)
    codes, scales = np.zeros((len(names), encoder.dimensions), np.int8), np.zeros(len(names), np.float32)
    known = Finder(earlier["use_names"] if earlier else names[:0])(names)
    if earlier:
        old = known[known >= 0]
        codes[known >= 0], scales[known >= 0] = earlier["use_codes"][old], earlier["use_scales"][old]
    new = np.flatnonzero(known < 0)
    with track("Reading examples", len(new), " examples") as advance:
        for chunk in (new[start : start + _CHUNK] for start in range(0, len(new), _CHUNK)):
            its = examples[chunk]
            is_read = np.bincount(its - its[0]) > 0
            found = contexts.read(
                encoder, text, bounds[its[0] : its[-1] + 2], is_read, starts[chunk], ends[chunk]
            )
            codes[chunk], scales[chunk] = quantise(found.words)
            advance(len(chunk))
    return {"use_names": names, "use_codes": codes, "use_scales": scales}


def _apart(index: Index, arrays: Arrays, rows: Indices, terms: Indices) -> Floats:
    """How each sense's profile differs from the mean of its word's senses with that part of speech."""
    rivals = index.senses_of.take(terms)
    rivals = rivals.where(index.arrays["pos"][rivals.items] == index.arrays["pos"][rows][rivals.owners])
    used, places = np.unique(np.concatenate([rows, rivals.items]), return_inverse=True)
    meanings = arrays["codes"][used] * arrays["scales"][used, None]
    means = Lists.sized(places[len(rows) :], rivals.sizes).matrix(len(used), 1 / rivals.sizes[rivals.owners])
    return np.asarray(meanings[places[: len(rows)]] - means @ meanings)


class Model:
    """Stored arrays, with an index that may be some edits newer. Senses are named by their rows in that."""

    def __init__(self, arrays: Arrays, index: Index) -> None:
        self.arrays, self.index = arrays, index
        self.rows = live_rows(index)
        self.has_counts = bool(index.arrays["pair_frequencies"].any())

    def is_glossary(self, is_bilingual: bool) -> bool:
        """Whether it lists a field's terms, and so has only some of their words' senses.

        A small dictionary of everyday words has few phrases, and senses without a common topic.
        """
        index = self.index
        if index.is_general or (is_bilingual and index.senses >= _FEWEST_BILINGUAL):
            return False
        if index.at("is_phrase", index.pair_terms).sum() >= _PHRASES * len(index.pair_terms):
            return True
        if is_bilingual or not index.has_vectors or index.senses < _FEWEST_UNRELATED:
            return not is_bilingual
        senses = profiles.vectors(index, index.every_sense[:: index.senses // _CHUNK + 1])
        total, count = senses.sum(axis=0), len(senses)
        return bool((total @ total - count) / (count * (count - 1)) > _UNRELATED)

    @cached_property
    def _stored(self) -> Indices:
        """By row of the index, the stored row; -1 for a sense that has changed since."""
        then: Indices = self.arrays["numbers"] + self.arrays["digests"]
        now: Indices = self.index.arrays["numbers"] + self.index.arrays["digests"]
        found = Finder(then[::-1])(now)
        return np.where(found >= 0, len(then) - 1 - found, -1)

    def profiles(self, rows: Indices) -> Floats:
        stored = self._stored[rows]
        found: Floats = self.arrays["codes"][stored] * self.arrays["scales"][stored, None]
        if (is_new := stored < 0).any():
            found[is_new] = profiles.near(self.index, rows[is_new], self.arrays["mean"])
        return found

    @cached_property
    def _uses(self) -> Lists:
        """By stored row, and last for a sense without one."""
        rows = self.arrays["use_rows"]
        return Lists.sized(np.argsort(rows), np.bincount(rows, minlength=len(self.arrays["numbers"]) + 1))

    def examples(self, rows: Indices) -> Floats:
        """The mean of what its examples say besides its word, for each sense; zeros where it has none."""
        arrays, uses = self.arrays, self._uses.take(self._stored[rows] % len(self._uses))
        in_context = arrays["use_codes"][uses.items] * arrays["use_scales"][uses.items, None]
        terms = self.index.find_terms(arrays["use_terms"][uses.items])
        said = contexts.beyond(in_context, profiles.vectors(self.index, terms, "term_")) - arrays["use_mean"]
        return unit(Lists.sized(np.arange(len(said)), uses.sizes).matrix(len(said)) @ said)

    @cached_property
    def _finders(self) -> tuple[Finder, Finder, Finder]:
        return Finder(self.arrays["neighbours"]), Finder(self.arrays["pairs"]), Finder(self.arrays["pos"])

    def pos_places(self, rows: Indices) -> Indices:
        """Of each sense's part of speech, among those that the examples show; else -1."""
        return self._finders[2](self.index.arrays["pos"][rows])

    def neighbours(self, rows: Indices, names: Indices, side: int) -> tuple[Floats, Floats]:
        """The log of how much likelier some neighbours make some senses, and their parts of speech."""
        arrays, (find_word, find_pair, _) = self.arrays, self._finders
        found = np.zeros((2, len(rows)), np.float32)
        words, stored, pos = find_word(names), self._stored[rows], self.pos_places(rows)
        columns = 2 * words + side
        seen = np.append(arrays["pos_counts"].sum(axis=1), [0, 0])[columns]
        pairs = np.where(words >= 0, find_pair(stored * len(arrays["pos_counts"]) + columns), -1)
        together = np.append(arrays["pair_counts"], 0)[pairs] * arrays["pos_counts"].sum() / 2 / (seen + 1)
        found[0] = np.log((together + 10) / (np.append(arrays["sense_counts"], 0)[stored] + 10))
        at = np.flatnonzero((words >= 0) & (pos >= 0))
        with_pos = arrays["pos_counts"][columns[at], pos[at]] / arrays["pos_shares"][pos[at]]
        found[1, at] = np.log((with_pos + 3) / (seen[at] + 3))
        return found[0], found[1]

    def pos_odds(self, words: Floats) -> Floats:
        """For each word in context, the log of how much likelier it makes each part of speech, and then 0."""
        shares = self.arrays["pos_shares"]
        guessed = (words - self.arrays["word_mean"]) @ self.arrays["to_pos"] + shares
        return np.pad(np.log(guessed.clip(0.02, 1) / shares.clip(0.02)), ((0, 0), (0, 1)))
