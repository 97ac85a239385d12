"""The headwords that fit a pattern, and how common words are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from lexicon.search.index import commonest
from lexicon.store.read import search, thesaurus
from lexicon.text.spelling import normalized_all


@dataclass(frozen=True, slots=True)
class WordList:
    """Some of the words that pass a filter, the commonest first, and how many pass it in all."""

    total: int
    words: list[Match]


def counted(handle: Handle, n: int, wanted: Filter, offset: int = 0) -> WordList:
    stop = offset + check_count(n)
    with handle.snapshot() as snapshot:
        try:
            index = any_searcher(handle, snapshot).ranker.index
        except NotFittedError:  # SQL is slower, but it spares a caller that cannot build the wait for `fit`
            found = thesaurus.headwords(snapshot, wanted)
            total, found = len(found), found[offset:stop]
        else:
            pairs = commonest(index, wanted, stop)[offset:]
            scores = index.commonness[index.pair_terms[pairs]].tolist()
            [found] = search.matches(snapshot.executor, [dict(zip(index.named(pairs), scores, strict=True))])
            total = len(np.unique(index.arrays["pair_words"][index.allowed(wanted)]))
        if not total:
            explain_nothing(snapshot, wanted)
    return WordList(total, [replace(match, dictionary=handle.name) for match in found])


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
