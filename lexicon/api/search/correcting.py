"""Correcting a description's typos."""

from functools import lru_cache, partial
from importlib.metadata import version

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.api.search.index import Searcher
from lexicon.records import Arrays
from lexicon.search.arrays import Finder, hashes
from lexicon.search.typos import Speller, listed_as
from lexicon.store.mapped import mapped
from lexicon.store.read.query import Snapshot
from lexicon.text.lemmas import lemma_table


def corrected(handle: Handle, snapshot: Snapshot, searcher: Searcher, text: str) -> str:
    """A small dictionary lacks most words of its language, and those are no typos."""

    def are_words(words: list[str]) -> list[bool]:
        lists = word_lists(handle, snapshot, searcher)
        # A lookup sees through clitics, but in English it also finds `cuting`.
        found = snapshot.lookups(["" if word.isascii() else word for word in words])
        return [
            bool(senses) or any(listed.count(hashes(listed_as(word))).any() for listed in lists)
            for word, senses in zip(words, found, strict=True)
        ]

    return Speller(searcher.ranker.index).corrected(text, are_words)


def word_lists(handle: Handle, snapshot: Snapshot, searcher: Searcher) -> list[Finder]:
    """Of the glosses' language and of English. Mapped, they spare each process the loading of the tables."""

    def load(code: str) -> Finder:
        return Finder.stored(
            mapped("", f"words of {code}", version("simplemma"), partial(_words, code)), "words"
        )

    return [
        handle.cache.get(Slot[Finder]("words", code), snapshot.header.revision, partial(load, code))
        for code in dict.fromkeys([searcher.gloss_language, "en"])
    ]


@lru_cache(4)
def _words(code: str) -> Arrays:
    return Finder(hashes(lemma_table(code))).arrays("words")
