"""Reading descriptions, and ranking an index's words for them."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import replace

from lexicon.api import encoding
from lexicon.api.encoding import NO_ENCODER
from lexicon.api.handle import Handle
from lexicon.api.search.index import Searcher
from lexicon.cores import mapped
from lexicon.records import Match
from lexicon.search.arrays import Items
from lexicon.search.filters import Filter
from lexicon.search.language import Guesser
from lexicon.search.signals import Description, Texts
from lexicon.search.terms import distinct_keys, numbered_senses, words_of
from lexicon.search.typos import Speller, listed_as
from lexicon.store.read import search as store
from lexicon.store.read.query import Snapshot
from lexicon.text.languages import language_of_word
from lexicon.text.lemmas import lemma_table
from lexicon.text.spelling import unmarked


def corrected(snapshot: Snapshot, searcher: Searcher, text: str) -> str:
    """A small dictionary lacks most words of its language, and those are no typos."""

    def is_listed(word: str) -> bool:
        codes = language_of_word(word, searcher.gloss_language).code, "en"
        return any(form in lemma_table(code) for form in listed_as(word) for code in codes)

    def are_words(words: list[str]) -> list[bool]:
        # A lookup sees through clitics, but in English it also finds `cuting`.
        found = snapshot.lookups(["" if word.isascii() else word for word in words])
        return [bool(senses) or is_listed(word) for word, senses in zip(words, found, strict=True)]

    return Speller(searcher.ranker.index).corrected(text, are_words)


def describe(
    handle: Handle, snapshot: Snapshot, searcher: Searcher, texts: Sequence[str], is_quick: bool = False
) -> list[Description]:
    words = words_of(texts)
    lemmas = searcher.lemmatise(snapshot, distinct_keys(words))
    encoder = None if searcher.encoder == NO_ENCODER else encoding.load_encoder(handle, searcher.encoder)
    vectors = encoder.for_queries.encode(list(map(unmarked, texts))) if encoder else [None] * len(texts)
    return [
        Description(text, its, lemmas, encoder, vector, is_quick)
        for text, its, vector in zip(texts, words, vectors, strict=True)
    ]


def sense_reader(snapshot: Snapshot, searcher: Searcher) -> Texts:
    index, one_at_a_time = searcher.ranker.index, threading.Lock()

    def texts(rows: Items) -> list[str]:
        with one_at_a_time:  # the threads share a connection
            numbers, parts = index.at("numbers", rows).tolist(), index.at("parts", rows).tolist()
            return encoding.part_texts(snapshot, numbers, parts, searcher.gloss_language)

    return texts


def by_index(
    handle: Handle,
    snapshot: Snapshot,
    searcher: Searcher,
    texts: Sequence[str],
    n: int,
    wanted: Filter,
    guesser: Guesser | None = None,
    is_quick: bool = False,
) -> list[list[Match]]:
    ranker, index, read = searcher.ranker, searcher.ranker.index, sense_reader(snapshot, searcher)
    ranked = mapped(
        lambda description: ranker.rank(description, n, wanted, read, guesser),
        describe(handle, snapshot, searcher, texts, is_quick),
        1 if guesser else handle.threads,  # the language model has threads of its own
    )
    scored = [dict(zip(index.named(pairs), scores.tolist(), strict=True)) for pairs, scores in ranked]
    return [
        list(map(_with_part, matches, index.at("parts", index.at("pair_senses", pairs)).tolist()))
        for matches, (pairs, _) in zip(store.matches(snapshot.executor, scored), ranked, strict=True)
    ]


def _with_part(match: Match, part: int) -> Match:
    if not part:
        return match
    return replace(match, part=numbered_senses((match.gloss or "")[: store.LONGEST_GLOSS])[part - 1])
