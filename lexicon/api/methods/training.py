"""Training a space from the definitions, and measuring it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from lexicon.api.handle import Handle
from lexicon.formats.table import Location

if TYPE_CHECKING:
    from lexicon.api.similarity import Similarity
    from lexicon.api.splitting import Part
    from lexicon.api.training import TrainingSummary


class Training:
    _handle: Handle

    def train(
        self,
        method: str,
        space: str | None = None,
        *,
        from_: str | None = None,
        corpus: Location | None = None,
        split: Location | None = None,
        relations: bool = False,
        seed: int = 0,
        replace: bool = False,
        encoding: str | None = None,
        **settings: Any,
    ) -> TrainingSummary:
        """Learn a space from the definitions. It is named after the method unless `space` is given.

        `settings` are the method's, such as `dimensions` and `epochs`. A call that was interrupted
        resumes when it is made again.
        """
        from lexicon.api import training

        inputs = training.Inputs(from_, corpus, split, relations)
        name = method if space is None else space
        return training.train(
            self._handle, method, name, inputs, settings, seed=seed, may_replace=replace, encoding=encoding
        )

    def similarity(
        self, files: Location | Iterable[Location], space: str | None = None, *, encoding: str | None = None
    ) -> list[Similarity]:
        """Spearman's ρ and coverage on each file of rated word pairs. Unknown words get the mean vector."""
        from lexicon.api import similarity

        listed = [files] if isinstance(files, str | os.PathLike) else list(files)
        return similarity.similarity(self._handle, listed, space, encoding)

    def split(
        self,
        output: Location,
        *,
        train: float = 0.2,
        validation: float = 0.0125,
        corpus: Location | None = None,
        seed: int = 0,
        replace: bool = False,
        encoding: str | None = None,
    ) -> list[Part]:
        """Write training, validation and test sets that share no word and no definition to a folder.

        `train` and `validation` are the least shares of the definitions that those sets get. Words are
        counted in `corpus`, or else in the glosses.
        """
        from lexicon.api import splitting

        return splitting.split(self._handle, output, (train, validation), corpus, encoding, seed, replace)
