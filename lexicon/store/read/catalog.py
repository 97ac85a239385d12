"""Which dictionaries and spaces there are."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import orjson

from lexicon.errors import InputError, NotFittedError, NotFoundError, option
from lexicon.records import DictionaryInfo, Floats
from lexicon.store.connection.executor import Executor, Row

# Where a space comes from: with the senses, from a word-vector file, from `train`, or from `embed`.
FROM_SOURCE, IMPORTED, TRAINED, ENCODED = "source", "import", "train", "embed"


@dataclass(frozen=True)
class Space:
    number: int
    name: str
    dimensions: int
    origin: str
    senses: int
    words: int
    changes: int
    total: Sequence[float] = field(repr=False)
    settings: Mapping[str, Any]

    @classmethod
    def of(cls, row: Row) -> "Space":
        return cls(*row[:-1], settings=orjson.loads(row[-1]))  # type: ignore[misc]

    @property
    def edition(self) -> int:
        """How many imports have changed its vectors."""
        return int(self.settings.get("edition", 0))

    @property
    def is_outdated(self) -> bool:
        """Whether an import changed the definitions that it was trained on, and did not train it again."""
        return bool(self.settings.get("outdated"))

    @cached_property
    def mean_direction(self) -> Floats:
        """A unit vector, even where the space's vectors cancel."""
        import numpy as np  # here, since it would double a lookup's start-up

        total = np.array(self.total)
        if np.linalg.norm(total) < 1e-6:
            total[:] = 1
        direction: Floats = (total / np.linalg.norm(total)).astype(np.float32)
        return direction


@dataclass(frozen=True)
class Header:
    """A dictionary at one revision."""

    number: int
    name: str
    language: str
    senses: int
    source: str | None
    license: str | None
    changes: int
    rules: int
    revision: str
    spaces: dict[str, Space] = field(default_factory=dict)

    @property
    def whole_spaces(self) -> dict[str, Space]:
        """All but any that `embed` is filling for the first time, which only its name reaches."""
        return {name: s for name, s in self.spaces.items() if s.origin != ENCODED or "finished" in s.settings}

    def info(self) -> DictionaryInfo:
        spaces = {space.name: space.dimensions for space in self.whole_spaces.values()}
        return DictionaryInfo(self.name, self.language, self.senses, spaces, self.source, self.license)

    def space(self, name: str | None) -> Space:
        """The space of that name, or the only one, to answer from."""
        if (found := self.any_space(name)).is_outdated:
            raise NotFittedError(
                f"The space {found.name!r} was trained before the last import changed {self.name!r}."
                f" Run `lexicon fit -d {shlex.quote(self.name)}` to train it again."
            )
        return found

    def any_space(self, name: str | None) -> Space:
        if not (spaces := self.whole_spaces if name is None else self.spaces):
            raise NotFoundError(
                f"The dictionary {self.name!r} has no vectors. Learn some from its definitions with"
                f" `lexicon train graph -d {shlex.quote(self.name)} --space graph`."
            )
        return spaces[_choose("space", name, spaces, option("space"), f"The dictionary {self.name!r}")]


def headers(executor: Executor, name: str | None = None) -> list[Header]:
    found = [Header(*row) for row in executor.run("dictionaries", name)]
    for header in found:
        header.spaces.update((row[1], Space.of(row)) for row in executor.run("spaces", header.number))
    return found


def header(executor: Executor, name: str | None) -> Header:
    """The dictionary of that name, or the only one."""
    if len(found := headers(executor, name)) == 1:
        return found[0]
    everything = {header.name: header for header in headers(executor)}
    if not everything:
        raise NotFoundError("The database has no dictionary yet. Add one with `lexicon import FILE`.")
    return everything[_choose("dictionary", name, everything, option("dictionary"), "The database")]


def model_tokens(executor: Executor, header: Header) -> list[str]:
    return [token for (token,) in executor.run("model_tokens", header.number)]


def _choose(kind: str, name: str | None, names: Collection[str], chooser: str, owner: str) -> str:
    if not isinstance(name, str | None):
        raise InputError(f"Give the name of one {kind}, not {name!r:.60}.")
    if name is None and len(names) > 1:
        raise InputError(f"{owner} has more than one {kind}. Choose with {chooser}: {', '.join(names)}.")
    if name is not None and name not in names:
        raise NotFoundError(f"{owner} has no {kind} {name!r}. It has: {', '.join(names)}.")
    return name or next(iter(names))
