"""Vectors from definitions. A trainer is a module with `train(job, *, setting=default)`, and a line here."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from lexicon.errors import InputError, option
from lexicon.train.settings import SETTINGS

if TYPE_CHECKING:
    from lexicon.train.job import Trained


@dataclass(frozen=True)
class Trainer:
    """`takes` and `needs` name the inputs beside the definitions. `fixed` settings are not options."""

    module: str
    summary: str
    takes: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    extra: str | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)

    @property
    def train(self) -> Callable[..., Trained]:
        function: Callable[..., Trained] = import_module(f"lexicon.train.{self.module}").train
        return function


_NEURAL = ("from_", "split")
TRAINERS = {
    "graph": Trainer("graph", "propagation over the definition graph, for words and senses", ("relations",)),
    "word2vec": Trainer("word2vec", "skip-gram or CBOW", ("corpus",), extra="gensim"),
    "glove": Trainer("glove", "least squares on co-occurrence counts", ("corpus",)),
    "retrofit": Trainer("retrofit", "moves a space toward its definitions", ("from_",), ("from_",)),
    "dict2vec": Trainer("dict2vec", "skip-gram with pairs from the definitions", ("corpus", "from_")),
    "hill": Trainer(
        "autoencoder", "an LSTM from definitions to a space", _NEURAL, ("from_",), "torch", {"alpha": 0}
    ),
    "ae": Trainer("autoencoder", "an autoencoder of definitions", _NEURAL, (), "torch", {"lambda_": 0}),
    "cpae": Trainer("autoencoder", "the same with a consistency penalty", _NEURAL, (), "torch"),
}


def choose(
    method: str, inputs: Mapping[str, Any], given: Mapping[str, Any]
) -> tuple[Trainer, dict[str, Any]]:
    """A method's trainer and all its settings, once it is sure that it can run with what was given."""
    if method not in TRAINERS:
        raise InputError(f"There is no training method {method!r}. Choose one of: {', '.join(TRAINERS)}.")
    trainer = TRAINERS[method]
    if trainer.extra and find_spec(trainer.extra) is None:
        raise InputError(
            f"`train {method}` needs {trainer.extra}."
            f" Install it with: pip install 'lexicon-db[{trainer.extra}]'"
        )
    for name in trainer.needs:
        if not inputs.get(name):
            raise InputError(f"`train {method}` starts from a space. Name one with {option(name)}.")
    defaults = {
        name: parameter.default
        for name, parameter in inspect.signature(trainer.train).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY and name not in trainer.fixed
    }
    given = {name: value for name, value in given.items() if value is not None}
    for name in [*(name for name, value in inputs.items() if value), *given]:
        if name not in defaults and name not in trainer.takes:
            known = ", ".join(map(option, [*trainer.takes, *defaults]))
            raise InputError(f"`train {method}` has no option {option(name)}. It has: {known}.")
    checked = {name: SETTINGS[name].checked(name, value) for name, value in given.items()}
    return trainer, {**defaults, **checked, **trainer.fixed}
