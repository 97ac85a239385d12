"""Dictionaries for a server: prepared once, and from then on only read."""

import builtins
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lexicon.api.annotation import models as annotation
from lexicon.api.cache import Slot
from lexicon.api.database import Lexicon
from lexicon.api.dictionary import Dictionary, search_all
from lexicon.api.fit import renew_spaces
from lexicon.api.handle import Handle
from lexicon.api.prediction.methods import Options
from lexicon.api.prediction.predict import predict_all
from lexicon.api.search import articles, descriptions, hints, word_lists
from lexicon.checks import check_gloss, check_word
from lexicon.errors import Error, InputError, UnavailableError
from lexicon.records import DictionaryInfo, Floats, Match
from lexicon.search.filters import Filter
from lexicon.store.read import thesaurus

_FRESH_SECONDS = 1
_MANY_SENSES = 30_000
_PATIENCE = " (The first time, this takes minutes. --no-fit starts with what is stored.)"


class Served(Dictionary):
    """A dictionary, with the calls that only a server needs."""

    def article(self, word: str) -> articles.Article:
        check_word(word)
        with self._handle.snapshot() as snapshot:
            return articles.article(snapshot, word)

    def related(self, word: str, kind: thesaurus.Kind) -> list[str]:
        check_word(word)
        with self._handle.snapshot() as snapshot:
            return articles.related_words(snapshot, word, kind)

    def with_synonyms(self, matches: Sequence[Match]) -> list[str]:
        with self._handle.snapshot() as snapshot:
            return articles.with_synonyms(snapshot, matches)

    def definitions(self, words: Sequence[str]) -> list[list[thesaurus.Definition]]:
        with self._handle.snapshot() as snapshot:
            return articles.definitions(snapshot, words)

    def sample(self, n: int) -> list[str]:
        with self._handle.snapshot() as snapshot:
            return thesaurus.sample_glosses(snapshot, n)

    def columns(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        with self._handle.snapshot() as snapshot:
            return thesaurus.columns(snapshot, ids)

    def parts_of_speech(self) -> list[str]:
        with self._handle.snapshot() as snapshot:
            slot, revision = Slot[list[str]]("parts of speech"), snapshot.header.revision
            return self._handle.cache.get(slot, revision, lambda: thesaurus.parts_of_speech(snapshot))

    def word_list(self, pattern: str | None, n: int, pos: str | None, offset: int) -> word_lists.WordList:
        return word_lists.counted(self._handle, n, Filter.of(pos, pattern), offset)

    def frequencies(self, words: Sequence[str]) -> list[float]:
        return word_lists.frequencies(self._handle, words)

    def beside(self, word: str, side: hints.Side) -> list[str]:
        check_word(word)
        with self._handle.snapshot() as snapshot:
            return hints.beside(snapshot, word, side)

    def predict_known(
        self, glosses: Sequence[str], space: str | None, method: str | None, target: str | None
    ) -> tuple[str, Floats, NDArray[np.bool_]]:
        """The space, the vectors, and whether each gloss has a known word: a warning reaches no client."""
        for place, gloss in enumerate(glosses, 1):
            check_gloss(gloss, f"Gloss {place}")
        options = Options(method, target=target)
        with self._handle.snapshot() as snapshot:
            chosen = options.target_of(snapshot).space(space)
            return chosen.name, *predict_all(self._handle, snapshot, glosses, chosen, options)


class Service:
    """The dictionaries of a database, through handles that neither build nor download, unless it `builds`."""

    def __init__(self, db: Lexicon, default: str | None = None, *, builds: bool = False) -> None:
        self._db, self._builds = db, builds
        self.default = None if default is None else db.dictionary(default).name
        self._handles: dict[str, Handle] = {}
        self._listed_at = -float("inf")

    def prepare(self, fit: bool, report: Callable[[str], None]) -> None:
        """Load each dictionary's models, built first if `fit`. What fails is reported; the rest is served."""
        if not (infos := self.list()):
            report("There is no dictionary yet. `lexicon demo` or `lexicon import FILE` adds one.")
        for info in infos:
            is_slow = fit and info.senses > _MANY_SENSES
            report(f"Preparing {info.name}…{_PATIENCE if is_slow else ''}")
            handle = self._handles[info.name]
            dictionary, threads = Dictionary(handle), handle.threads
            handle.is_passive, handle.threads = not fit, None
            renew_spaces(handle, lambda error: report(f"Note: {error.message}"))
            with _reported(report, "search is not ready"):
                descriptions.fit(handle)
                with _reported(report, "annotation is not ready"):  # it rests on the search index
                    annotation.fit(handle)
            for space in info.spaces:
                with _reported(report, f"only maxids predicts the space {space}"):
                    dictionary.fit(space)
            handle.is_passive, handle.threads = True, threads
            with _reported(lambda _: None, ""):  # compiles the kernels, so that the first request is quick
                dictionary.words("a*-b,//a*")
                dictionary.suggest("word")
                dictionary.search("a word", pattern="*", quick=True)
                dictionary.annotate("a word")

    def ping(self) -> None:
        self._db._client.ping()

    def list(self) -> builtins.list[DictionaryInfo]:
        """The dictionaries, the default one first. The models of those that were dropped are let go."""
        infos, known = self._db.list(), self._handles
        self._handles = {info.name: known.get(info.name) or self._new_handle(info.name) for info in infos}
        self._listed_at = time.monotonic()
        return sorted(infos, key=lambda info: info.name != self.default)

    def dictionary(self, name: str | None, parameter: str = "dictionary") -> Served:
        """The one named, else the default, else the only one. Mostly this costs no round trip."""
        name = self.default if name is None else name
        is_known = name in self._handles if name is not None else len(self._handles) == 1
        if not is_known or time.monotonic() > self._listed_at + _FRESH_SECONDS:
            self.list()
        handles = self._handles
        if name is None and len(handles) > 1:
            remedy = f"Choose with the parameter `{parameter}`: {', '.join(handles)}."
            raise InputError(f"There is more than one dictionary. {remedy}")
        handle = next(iter(handles.values()), None) if name is None else handles.get(name)
        return Served(handle or self._new_handle(self._db.dictionary(name).name))

    def search(self, names: Sequence[str | None], text: str, n: int, **options: Any) -> builtins.list[Match]:
        """In several dictionaries, or with no name in the one that `dictionary` gives."""
        dictionaries = [self.dictionary(name) for name in dict.fromkeys(names or [None])]
        return cast(builtins.list[Match], search_all(dictionaries, text, n, **options))

    def _new_handle(self, name: str) -> Handle:
        handle = Handle(self._db._client, name, is_passive=not self._builds)
        if not self._builds:
            handle.threads = 1  # requests run side by side, and more threads would only fight for the cores
        return handle


@contextmanager
def _reported(report: Callable[[str], None], consequence: str) -> Iterator[None]:
    try:
        yield
    except UnavailableError:
        raise
    except Error as error:
        report(f"Note: {consequence}. {error.message}")
