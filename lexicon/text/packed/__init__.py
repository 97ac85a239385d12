"""The source for a large batch of glosses: all of a dictionary's wordforms, read by compiled kernels.

It gives what `glosses.Fetched` does, from the same rules.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexicon.arrays import Lists, starts_of
from lexicon.records import Indices
from lexicon.text import marks
from lexicon.text.glosses import HIT, Found, used_codes
from lexicon.text.language import Affix, Language
from lexicon.text.matching import AS_TYPED, EXACT, GLOSS_MARGIN, OTHER, SLIGHT
from lexicon.text.packed import kernels
from lexicon.text.packed.kernels import Affixes, Marked, Rules, Texts
from lexicon.text.spelling import normalized_all

RECORD = np.dtype(
    [
        ("sense", ">i8"),
        ("headword", ">i4"),
        ("kinds", ">i4"),
        ("cost", ">i2"),
        ("step", "i1"),
        ("is_name", "?"),
    ]
)
"""A packed wordform starts so. Its key follows, then its form if that differs, each ended by a zero."""
_RULES = Rules(
    np.array(marks.WEIGHTS, np.int64),
    marks.VOWELS,
    marks.SHADDA,
    marks.BREAK,
    marks.DOT,
    marks.LEADING_DOT,
    marks.CONFLICT,
    marks.UNWRITTEN,
)


class Packed:
    def __init__(self, language: Language, packed: bytes, absent: Indices) -> None:
        """The senses that are `absent` are never found."""
        self.language = language
        self._bytes = np.frombuffer(packed, np.uint8)
        self._starts, keys, phrases = kernels.unpack(self._bytes, RECORD.itemsize, language.tail)
        self._keys, self._phrases = kernels.table(keys), kernels.table(phrases)
        # A record at each byte, of which those at the starts are real.
        places = max(len(packed) - RECORD.itemsize + 1, 0)
        self._records = np.ndarray(places, RECORD, packed, strides=(1,))
        self._kinds = self._records["kinds"][self._starts].astype(np.int32)
        if len(absent):
            self._kinds[np.isin(self._records["sense"][self._starts], absent)] = 0

    def runs(self, keys: Sequence[str], places: Lists, texts: Sequence[str]) -> Indices:
        return kernels.runs(_texts(keys), places.items, places.starts, self._phrases, self.language.tail)

    def found(self, texts: Sequence[str], keys: Sequence[str]) -> Found:
        """Derivations cost too much to stand beside a form of the word, so only the other words try them."""
        found = self._found(texts, keys, self.language.strictly or self.language)
        if self.language.strictly:
            rest = np.flatnonzero(found.first("cost", marks.APART) >= marks.APART).tolist()
            loose = self._found([texts[at] for at in rest], [keys[at] for at in rest], self.language)
            order = np.arange(len(texts))
            order[rest] = len(texts) + np.arange(len(rest))
            found = (found + loose).take(order)
        return found

    def _found(self, texts: Sequence[str], keys: Sequence[str], language: Language) -> Found:
        others = self.language.respelled_all(texts)
        spellings = [*texts, *(spelling for _, spelling, _ in others)]
        owners = np.append(np.arange(len(texts)), np.array([owner for owner, _, _ in others], np.int64))
        surcharges = np.append(
            np.zeros(len(texts), np.int64), np.array([cost for *_, cost in others], np.int64)
        )
        prefixes, suffixes = _affixes(language)
        all_keys = _texts([*keys, *normalized_all(spellings[len(texts) :])])
        spelling, prefix, suffix, row = kernels.stems(all_keys, prefixes, suffixes, self._keys, self._kinds)

        records = self._records.view(f"V{RECORD.itemsize}")[self._starts[row]].view(RECORD)
        forms = kernels.forms(self._bytes, self._starts[row] + RECORD.itemsize).tobytes().decode()
        typed = _marked("\0".join([*spellings, ""]))
        apart, is_same = kernels.disagreements(
            typed, _marked(forms), spelling, prefixes, prefix, suffixes, suffix, _RULES
        )

        is_whole = (prefixes.sizes[prefix] + suffixes.sizes[suffix] == 0) & (surcharges[spelling] <= 0)
        rank = np.where(is_same & (records["step"] == 0), EXACT, AS_TYPED)
        rank[~(is_whole & (apart < SLIGHT) & records["is_name"])] = OTHER
        hits = np.empty(len(row), HIT)
        for field in ("sense", "headword", "step"):
            hits[field] = records[field]
        hits["vector"], hits["rank"], hits["apart"] = hits["sense"], rank, apart
        hits["cost"] = (
            surcharges[spelling] + prefixes.costs[prefix] + suffixes.costs[suffix] + records["cost"] + apart
        )
        is_spelling = is_whole & (surcharges[spelling] == 0) & (records["step"] == 0)
        return _likely(hits, is_spelling, owners[spelling], len(texts))


def _likely(hits: NDArray[Any], is_spelling: NDArray[np.bool_], owners: Indices, texts: int) -> Found:
    """Of each text's readings, the best for each headword of each sense, if it is near the best of all."""
    is_kept = (hits["rank"] < OTHER) | (hits["cost"] < _least(hits["cost"], owners, texts) + GLOSS_MARGIN)
    distance = np.where(is_spelling, hits["apart"] + hits["rank"], 2 * marks.NEVER)
    is_kept &= ~is_spelling | (distance == _least(distance, owners, texts))
    kept = np.flatnonzero(is_kept & (hits["apart"] < marks.NEVER))
    hits, owners = hits.take(kept), owners[kept]
    # Two sorts on one number each take a fraction of the time of one sort on all the fields.
    names = _joined(np.unique(hits["sense"], return_inverse=True)[1], hits["headword"])
    order = np.argsort(_joined(names, hits["step"], hits["apart"]))
    order = order[np.argsort(_joined(owners, hits["rank"], hits["cost"])[order], kind="stable")]
    order = order[np.sort(np.unique(_joined(owners, names)[order], return_index=True)[1])]
    return Found(hits.take(order), starts_of(np.bincount(owners[order], minlength=texts)))


def _least(values: Indices, owners: Indices, texts: int) -> Indices:
    """For each value, the least of its owner's."""
    least = np.full(texts, values.max(initial=0))
    np.minimum.at(least, owners, values)
    return least[owners]


def _joined(*columns: Indices) -> Indices:
    """Numbers that sort as the rows of some columns do."""
    joined = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        least = column.min(initial=0)
        joined = joined * (column.max(initial=0) - least + 1) + (column - least)
    return joined


def _texts(keys: Sequence[str]) -> Texts:
    data = np.frombuffer("\0".join([*keys, ""]).encode(), np.uint8)
    return Texts(data, np.append(0, np.flatnonzero(data == 0) + 1))


def _marked(text: str) -> Marked:
    """`marks.letters` for each of some texts, which are each ended by a zero."""
    codes, is_used = used_codes(text)
    each = _ragged([marks.of_character(chr(code)) for code in np.flatnonzero(is_used).tolist()])
    return kernels.marked(codes, np.cumsum(is_used) - 1, each, _RULES)


def _ragged(lists: Sequence[marks.Letters]) -> Marked:
    return Marked(np.array([item for each in lists for item in each], np.int64), starts_of(map(len, lists)))


@cache
def _affixes(language: Language) -> tuple[Affixes, Affixes]:
    def arrays(affixes: Sequence[Affix]) -> Affixes:
        keys = [affix.key for affix in affixes]
        numbers = [
            (len(key), a.kinds, a.cost, a.shortest, len(a.replaces))
            for key, a in zip(keys, affixes, strict=True)
        ]
        return Affixes(
            kernels.table(kernels.hashes(_texts(keys))),
            _texts([affix.replaces for affix in affixes]),
            _ragged([affix.letters for affix in affixes]),
            max(map(len, keys)),
            *np.array(numbers, np.int64).T.copy(),
        )

    return arrays(language.prefixes), arrays(language.suffixes)
