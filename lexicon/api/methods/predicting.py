"""Predicting, explaining, evaluating and fitting."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from lexicon.api.handle import Handle
from lexicon.formats.table import Location
from lexicon.records import Floats

if TYPE_CHECKING:
    from lexicon.api.evaluation import Evaluation
    from lexicon.api.explanation import Explanation


class Settings(TypedDict, total=False):
    encoder: str | None
    """A pretrained sentence encoder, by hub name or folder, for the learned method."""
    target: str | None
    """A linked dictionary, whose vectors are predicted. `space` is then one of its spaces."""
    rank_similarity: bool
    second_pass: bool


class Predicting:
    _handle: Handle

    def predict(
        self,
        gloss: str | Iterable[str],
        space: str | None = None,
        *,
        method: str | None = None,
        **settings: Unpack[Settings],
    ) -> Floats:
        """The vector that a gloss means: (d,) for one gloss, and (n, d) for several.

        `method` is `learned`, which is fitted at first use, or `maxids`. The settings are `encoder`,
        `target`, `rank_similarity` and `second_pass`. A gloss with no known word gives a warning.
        """
        from lexicon.api.prediction import predict
        from lexicon.api.predictors import Options

        return predict(self._handle, gloss, space, Options(method, **settings))

    def predict_file(
        self,
        source: Location,
        output: Location,
        space: str | Sequence[str] | None = None,
        *,
        method: str | None = None,
        encoding: str | None = None,
        **settings: Unpack[Settings],
    ) -> int:
        """Write a submission for a task file, and return how many records it has.

        The spaces default to those of the task file, or to all that came with the dictionary's senses.
        """
        from lexicon.api.prediction import predict_file
        from lexicon.api.predictors import Options

        return predict_file(self._handle, source, output, space, Options(method, **settings), encoding)

    def explain(
        self, gloss: str, space: str | None = None, *, method: str | None = None, **settings: Unpack[Settings]
    ) -> Explanation:
        """How each word of a gloss was read, the sense chosen for it, and what each part contributed."""
        from lexicon.api.explanation import explain
        from lexicon.api.predictors import Options

        return explain(self._handle, gloss, space, Options(method, **settings))

    def evaluate(
        self,
        gold: Location,
        space: str | Sequence[str] | None = None,
        *,
        method: str | Sequence[str] | None = None,
        encoding: str | None = None,
        **settings: Unpack[Settings],
    ) -> list[Evaluation]:
        """Predict and score a task file: a row for each space, method and variation asked for."""
        from lexicon.api.evaluation import evaluate
        from lexicon.api.predictors import Options

        return evaluate(self._handle, gold, space, method, Options(None, **settings), encoding)

    def fit(
        self,
        space: str | Sequence[str] | None = None,
        *,
        search: bool | None = None,
        force: bool = False,
        **settings: Unpack[Settings],
    ) -> list[str]:
        """Build now what calls with these settings would build at first use, and say what is ready.

        Search is prepared too, unless a space or a setting is given, or `search` is False.
        """
        from lexicon.api.fitting import fit
        from lexicon.api.predictors import Options

        options = Options(None, **settings)
        search = not space and options == Options() if search is None else search
        return fit(self._handle, space, options, search, settings.get("encoder"), force)
