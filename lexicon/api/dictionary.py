"""The handle on one dictionary."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, overload

from lexicon.api.arguments import check_word, one_or_many
from lexicon.api.handle import Handle
from lexicon.api.methods.exporting import Exporting
from lexicon.api.methods.predicting import Predicting
from lexicon.api.methods.searching import Searching
from lexicon.api.methods.training import Training
from lexicon.records import DictionaryInfo, ImportSummary, Sense

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Dictionary(Exporting, Predicting, Searching, Training):
    """A dictionary in the database. It may be shared between threads, forked and pickled.

    Each call sees one revision. `space` may be left out where the dictionary has only one.
    """

    def __init__(self, handle: Handle, summary: ImportSummary | None = None) -> None:
        self._handle = handle
        self.summary = summary
        """What the import that returned this handle did."""

    def __repr__(self) -> str:
        return f"<Dictionary {self.name!r}>"

    @property
    def name(self) -> str:
        return self._handle.name

    @property
    def info(self) -> DictionaryInfo:
        with self._handle.snapshot() as snapshot:
            return snapshot.header.info()

    @overload
    def lookup(self, word: str) -> list[Sense]: ...  # type: ignore[overload-overlap]

    @overload
    def lookup(self, word: Iterable[str]) -> list[list[Sense]]: ...

    def lookup(self, word: str | Iterable[str]) -> list[Sense] | list[list[Sense]]:
        """The senses of a word or phrase, however it is spelled or inflected; the closest spelling first.

        Several words get a list each, much faster than by a call for each.
        """
        words, is_single = one_or_many(word)
        for text in words:
            check_word(text)
        found = self._handle.lookups(words)
        return found[0] if is_single else found

    def add(
        self,
        word: str | Sequence[str],
        gloss: str,
        *,
        pos: str | None = None,
        id: str | None = None,
        vectors: Mapping[str, ArrayLike] | None = None,
    ) -> Sense:
        """Add a sense with one or more headwords. It is a candidate in the spaces that `vectors` names."""
        from lexicon.api import editing

        return editing.add(self._handle, word, gloss, pos, id, vectors or {})

    def remove(self, id: str | Sense) -> None:
        """Remove a sense, given by its id or as `lookup` returned it, with its vectors, aliases and links."""
        from lexicon.api import editing

        editing.remove(self._handle, id.id if isinstance(id, Sense) else id)
