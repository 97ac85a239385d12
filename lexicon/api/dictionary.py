"""The handle on one dictionary."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.formats.checks import check_text
from lexicon.formats.table import Location
from lexicon.records import DictionaryInfo, Floats, ImportSummary, Metadata, Sense

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from lexicon.api.evaluation import Evaluation
    from lexicon.api.explanation import Explanation

_LONGEST_WORD = 10_000


class Dictionary:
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

    def lookup(self, word: str) -> list[Sense]:
        """The senses of a word or phrase, however it is spelled or inflected; the closest spelling first."""
        check_text(word, "the word", "", _LONGEST_WORD)
        with self._handle.snapshot() as snapshot:
            return snapshot.lookup(word)

    def predict(
        self, gloss: str | Iterable[str], space: str | None = None, *, method: str | None = None
    ) -> Floats:
        """The vector that a gloss means: (d,) for one gloss, and (n, d) for several.

        A gloss with no known word gets the space's mean direction, and an `UnknownGlossWarning`.
        """
        from lexicon.api import prediction

        return prediction.predict(self._handle, gloss, space, prediction.Options(method))

    def predict_file(
        self,
        source: Location,
        output: Location,
        space: str | Sequence[str] | None = None,
        *,
        method: str | None = None,
        encoding: str | None = None,
    ) -> int:
        """Write a submission for a task file, and return how many records it has.

        The spaces default to those of the task file, or to all that came with the dictionary's senses.
        """
        from lexicon.api import prediction

        return prediction.predict_file(
            self._handle, source, output, space, prediction.Options(method), encoding
        )

    def explain(self, gloss: str, space: str | None = None, *, method: str | None = None) -> Explanation:
        """How each word of a gloss was read, which sense was chosen for it, and its weight."""
        from lexicon.api import explanation, prediction

        return explanation.explain(self._handle, gloss, space, prediction.Options(method))

    def evaluate(
        self,
        gold: Location,
        space: str | Sequence[str] | None = None,
        *,
        method: str | Sequence[str] | None = None,
        encoding: str | None = None,
    ) -> list[Evaluation]:
        """Predict and score a task file: a row for each method and space."""
        from lexicon.api import evaluation

        return evaluation.evaluate(self._handle, gold, space, method, encoding)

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

    def remove(self, id: str) -> None:
        """Remove a sense, with its vectors, aliases and links."""
        from lexicon.api import editing

        editing.remove(self._handle, id)

    def export(self, output: Location, space: str | None = None, *, format: str | None = None) -> int:
        """Write the senses, with the vectors of one space or of all, and return how many there are."""
        from lexicon.store.entries import read_entries

        with self._handle.snapshot() as snapshot:
            header = snapshot.header
            spaces = [header.space(space)] if space else list(header.spaces.values())
            entries = (entry for _, entry in read_entries(snapshot.executor, header, spaces))
            formats.write(output, entries, Metadata(header.language, header.license), format)
            return header.senses
