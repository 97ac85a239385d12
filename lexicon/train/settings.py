"""The settings that trainers take: their types, limits and meanings. The defaults are each trainer's own."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from lexicon.errors import InputError, option


@dataclass(frozen=True)
class Setting:
    kind: type
    help: str
    least: float = 0
    most: float = 1_000_000
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: Any) -> Any:
        if self.kind is bool:
            fits, wanted = isinstance(value, bool), "true or false"
        elif self.choices:
            fits, wanted = value in self.choices, f"one of {', '.join(self.choices)}"
        else:
            is_number: bool = isinstance(value, Integral if self.kind is int else Real)
            fits = is_number and self.least <= value <= self.most
            wanted = f"a {'whole ' * (self.kind is int)}number from {self.least:,} to {self.most:,}"
        if not fits:
            raise InputError(f"{option(name)} must be {wanted}, not {value!r}.")
        return self.kind(value)


SEED = Setting(int, "The seed of every random choice. [default: 0]", 0, 2**32 - 1)
SETTINGS = {
    "dimensions": Setting(int, "The number of components in a vector.", 1, 2_000),
    "epochs": Setting(int, "The number of passes over the data.", 1, 10_000),
    "learning_rate": Setting(float, "The size of a training step.", 1e-9, 10),
    "min_count": Setting(int, "Leave out words that occur less often (ae, cpae: in the decoder only).", 1),
    "steps": Setting(int, "graph: rounds of propagation.", 1, 1_000),
    "window": Setting(int, "word2vec, glove, dict2vec: context words on each side.", 1, 1_000),
    "threads": Setting(int, "word2vec, glove, dict2vec: threads to use; only 1 is repeatable.", 1, 1_024),
    "sample": Setting(float, "word2vec, dict2vec: the downsampling threshold; 0 for none.", 0, 0.999),
    "negative": Setting(int, "word2vec, dict2vec: negative samples for each pair.", 1, 1_000),
    "cbow": Setting(bool, "word2vec: CBOW in place of skip-gram."),
    "x_max": Setting(float, "glove: the count at which a pair has full weight; with 0, all pairs do."),
    "nearest": Setting(int, "dict2vec: how many neighbours in --from may form strong pairs (K).", 0, 1_000),
    "strong_draws": Setting(int, "dict2vec: strong pairs drawn at each step.", 0, 1_000),
    "weak_draws": Setting(int, "dict2vec: weak pairs drawn at each step.", 0, 1_000),
    "beta_strong": Setting(float, "dict2vec: the weight of strong pairs.", 0, 100),
    "beta_weak": Setting(float, "dict2vec: the weight of weak pairs.", 0, 100),
    "alpha": Setting(float, "retrofit: the weight of the old vector. ae, cpae: that of the decoder's loss."),
    "lambda_": Setting(float, "cpae, hill: the weight of the consistency penalty."),
    "init": Setting(
        str,
        "ae, cpae: the input embeddings to start from. The paper uses random ones.",
        choices=("graph", "random"),
    ),
    "batch_size": Setting(int, "ae, cpae, hill: words in a batch.", 1, 65_536),
    "table_factor": Setting(
        float, "ae, cpae, hill: multiplies the learning rate of the embeddings and the decoder.", 0.001, 1_000
    ),
    "max_tokens": Setting(int, "ae, cpae, hill: the most tokens read of a word's definitions.", 1, 10_000),
    "softmax_samples": Setting(int, "ae, cpae: words drawn for the softmax; 0 for the full one."),
    "patience": Setting(int, "ae, cpae, hill: with --split, stop after this many checks with no gain.", 1),
    "device": Setting(
        str, "ae, cpae, hill: where to train. [default: a GPU if there is one]", choices=("cpu", "cuda")
    ),
}
