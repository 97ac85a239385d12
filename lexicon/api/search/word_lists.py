"""The headwords that fit a pattern, and how common words are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.api.search.descriptions import explain_nothing
from lexicon.api.search.index import any_searcher
from lexicon.checks import check_count
from lexicon.errors import NotFittedError
from lexicon.records import Match
from lexicon.search.arrays import hashes
from lexicon.search.filters import Filter
from lexicon.search.index import Index, commonest
from lexicon.store.read import search, thesaurus
from lexicon.text.spelling import normalized_all


@dataclass(frozen=True, slots=True)
class WordList:
    """Some of the words that pass a filter, the commonest first, and how many pass it in all."""

    total: int
    words: list[Match]


def words(handle: Handle, n: int, wanted: Filter) -> list[Match]:
    return _listed(handle, n, wanted, 0)[0]


def counted(handle: Handle, n: int, wanted: Filter, offset: int) -> WordList:
    found, count = _listed(handle, n, wanted, offset)
    return WordList(count(), found)


def _listed(handle: Handle, n: int, wanted: Filter, offset: int) -> tuple[list[Match], Callable[[], int]]:
    """Some of the words, and what counts them all, which takes as long again."""
    stop = offset + check_count(n)
    with handle.snapshot() as snapshot:
        try:
            index = any_searcher(handle, snapshot).ranker.index
        except NotFittedError:  # SQL is slower, but it spares a caller that cannot build the wait for `fit`
            every = thesaurus.headwords(snapshot, wanted)
            found, count = every[offset:stop], partial(len, every)
        else:
            pairs = commonest(index, wanted, stop)[offset:]
            scores = index.commonness[index.pair_terms[pairs]].tolist()
            [found] = search.matches(snapshot.executor, [dict(zip(index.named(pairs), scores, strict=True))])
            count = partial(_count, index, wanted)
        if not found:
            explain_nothing(snapshot, wanted)
    return [replace(match, dictionary=handle.name) for match in found], count


def _count(index: Index, wanted: Filter) -> int:
    return len(np.unique(index.arrays["pair_words"][index.allowed(wanted)]))


def frequencies(handle: Handle, words: Sequence[str]) -> list[float]:
    """Uses in a million: by the source's counts if it has any, and else in its own glosses and examples."""
    with handle.snapshot() as snapshot:
        slot, revision = Slot[float]("counted uses"), snapshot.header.revision
        if total := handle.cache.get(slot, revision, lambda: thesaurus.counted_uses(snapshot)):
            uses = thesaurus.frequencies(snapshot, words)
        else:
            index = any_searcher(handle, snapshot).ranker.index
            terms = index.find_terms(hashes(normalized_all(words))).tolist()
            uses, total = [float(index.uses[t]) if t >= 0 else 0.0 for t in terms], float(index.uses.sum())
    return [1e6 * count / (total or 1) for count in uses]
