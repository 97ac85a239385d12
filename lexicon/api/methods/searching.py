"""Searching."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, overload

from lexicon.api.handle import Handle
from lexicon.records import Match
from lexicon.search.filters import Filter

if TYPE_CHECKING:
    from lexicon.api.embedding import EmbeddingSummary


class Searching:
    _handle: Handle

    @overload
    def search(  # type: ignore[overload-overlap]
        self,
        text: str,
        n: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
        space: str | None = None,
        encoder: str | None = None,
    ) -> list[Match]: ...

    @overload
    def search(
        self,
        text: Iterable[str],
        n: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
        space: str | None = None,
        encoder: str | None = None,
    ) -> list[list[Match]]: ...

    def search(
        self,
        text: str | Iterable[str],
        n: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
        space: str | None = None,
        encoder: str | None = None,
    ) -> list[Match] | list[list[Match]]:
        """The words that a description means, best first, each once; for several descriptions, a list each.

        In `pattern`, `*` is any letters and `?` is one. With `space`, words are ranked by the description's
        predicted vector. `encoder="none"` needs no network. The first search builds what it needs.
        """
        from lexicon.api import searching

        return searching.search(self._handle, text, n, Filter.of(pos, pattern), space, encoder)

    def similar(
        self,
        word: str,
        space: str | None = None,
        n: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
    ) -> list[Match]:
        """The words nearest to a word in a space or, where the dictionary has no space, by their glosses."""
        from lexicon.api import neighbours

        return neighbours.similar(self._handle, word, space, n, Filter.of(pos, pattern))

    def suggest(self, word: str, n: int = 5) -> list[str]:
        """The headwords and synonyms that are spelled most like a word, the nearest first."""
        from lexicon.api import suggesting

        return suggesting.suggest(self._handle, word, n)

    def words(self, pattern: str | None = None, n: int = 10, *, pos: str | None = None) -> list[Match]:
        """The commonest headwords that fit a pattern, each with its first sense. `"ab*"` completes `ab`."""
        from lexicon.api import searching

        return searching.words(self._handle, n, Filter.of(pos, pattern))

    def embed(self, encoder: str | None = None, space: str | None = None) -> EmbeddingSummary:
        """Store an encoder's vector for each sense that has none yet. Searches then use that encoder."""
        from lexicon.api import embedding

        return embedding.embed(self._handle, encoder, space)
