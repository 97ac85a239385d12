"""Predicting, explaining and evaluating."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from lexicon.api.handle import Handle
from lexicon.formats.table import Location
from lexicon.records import Floats

if TYPE_CHECKING:
    from lexicon.api.evaluation import Evaluation
    from lexicon.api.explanation import Explanation


class Predicting:
    _handle: Handle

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
