"""The values that the rooms exchange."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from datetime import datetime

    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float32]"
Indices: TypeAlias = "NDArray[np.int64]"
Arrays: TypeAlias = "Mapping[str, NDArray[Any]]"


class _Plain:
    """An import makes millions of these, and a frozen dataclass takes four times as long to make.

    They are values all the same: nothing may change one that it was given.
    """

    __slots__: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Several times as fast as the usual way to pickle slots."""
        return type(self), _values_of(self.__slots__)(self)


@cache
def _values_of(names: tuple[str, ...]) -> Callable[[object], tuple[Any, ...]]:
    return attrgetter(*names)


@dataclass(slots=True, unsafe_hash=True)
class Headword(_Plain):
    """A word that a sense defines. `order` is the sense's place among that word's senses, from 1."""

    word: str
    frequency: float | None = None
    order: int | None = None


@dataclass(slots=True, unsafe_hash=True)
class Alias(_Plain):
    """Another way to reach a sense. `headword` is the place, from 0, of the headword it stands for."""

    text: str
    via: str
    headword: int = 0


@dataclass(slots=True, unsafe_hash=True)
class Relation(_Plain):
    """A pointer, such as `hypernym`, to the sense of the same dictionary whose id is `target`."""

    kind: str
    target: str


@dataclass(slots=True)
class Entry(_Plain):
    """A sense as its source gives it. `id` and `pos` are as written; `place` names it in a message.

    `stored_id` is the id that it has in the dictionary that exported it, where that is not `id`.
    """

    gloss: str
    headwords: tuple[Headword, ...] = ()
    id: str | int | None = None
    pos: str | None = None
    vectors: Mapping[str, Floats] = field(default_factory=dict)
    aliases: tuple[Alias, ...] = ()
    examples: tuple[str, ...] = ()
    relations: tuple[Relation, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)
    place: str = field(default="", compare=False)
    stored_id: str | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Stamp:
    """The change at which an export was written. The two texts tell it from others of that number."""

    change: int
    dictionary: str
    token: str


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a source says about itself. `columns` names those that a table's reader took for each role."""

    language: str | None = None
    license: str | None = None
    columns: Mapping[str, list[str]] = field(default_factory=dict, compare=False)
    stamp: Stamp | None = None
    header: frozenset[str] = field(default=frozenset(), compare=False)
    """All of a table's columns, by the names that an export would give them."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Some things of one kind that a reader left out. The summary adds these up by `reason`."""

    reason: str
    count: int = 1


@dataclass(frozen=True, slots=True)
class Lemma:
    """A word for the sense with this id: a headword or, with `via`, an alias of the headword before it."""

    id: str
    word: str
    via: str | None = None
    language: str | None = None
    place: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Addition:
    """One thing that a wordnet adds to, or takes from, the synset, entry or sense with this id.

    `lexicon.formats.xml.wn_lmf_additions` lists the kinds.
    """

    id: str
    kind: str
    name: str
    text: str
    number: int | None = None


@dataclass(frozen=True, slots=True)
class Upcoming:
    """Headwords, with their parts of speech, that a reader met long before it can give their senses.

    It stores nothing, and only lets an import start on them early.
    """

    words: list[tuple[str, str | None]]


@dataclass(frozen=True, slots=True)
class WordVectors:
    """Some rows of a word-vector file."""

    words: list[str]
    vectors: Floats
    place: str = field(default="", compare=False)


Record: TypeAlias = Entry | Metadata | Skipped | Lemma | Addition | Upcoming | WordVectors


@dataclass(frozen=True, slots=True)
class Match:
    """A word that a search found, with the sense that matched. A higher score is better."""

    word: str
    id: str | None
    pos: str | None
    gloss: str | None
    score: float
    dictionary: str | None = None
    corrected: str | None = None
    """The description as it was searched for, if it had a typo."""
    part: str | None = None
    """Where the gloss holds numbered senses, the one that matched."""


WEAK = 0.5
"""A word that a search scores below this is probably not the one."""


@dataclass(frozen=True, slots=True)
class Alternative:
    """A sense that a mention is less likely to have."""

    id: str
    word: str
    pos: str | None
    gloss: str
    score: float


@dataclass(frozen=True, slots=True)
class Mention:
    """A word of the dictionary at `start:end` of a text. `score` is how likely it is to have this sense."""

    start: int
    end: int
    text: str
    id: str
    word: str
    pos: str | None
    gloss: str
    score: float
    alternatives: list[Alternative]


Span: TypeAlias = tuple[int, int, str | None, str | None]
"""The start, end, word and part of speech of a mention that the caller has found."""


@dataclass(frozen=True, slots=True)
class Sense:
    """A stored sense, and how a lookup reached it."""

    id: str
    word: str
    pos: str | None
    gloss: str
    via: str


@dataclass(frozen=True, slots=True)
class Related:
    """A relation, with the first headword of its target; None if the dictionary has no such sense."""

    kind: str
    target: str
    word: str | None


@dataclass(frozen=True, slots=True)
class WholeSense:
    """A stored sense with all its parts. `via` has the kind of each alias.

    `changed` is when it was last written, or None if that was before Lexicon kept history.
    """

    id: str
    words: list[str]
    pos: str | None
    gloss: str
    examples: list[str]
    aliases: list[str]
    via: Mapping[str, str]
    relations: list[Related]
    root: str | None
    extra: Mapping[str, Any]
    changed: datetime | None


SenseId: TypeAlias = str | int | Sense | WholeSense
"""A sense's id, or the sense as a call returned it."""


@dataclass(frozen=True, slots=True)
class Change:
    """One write to a dictionary, with the numbers of senses that it added, changed and removed."""

    change: int
    at: datetime
    author: str
    message: str
    added: int
    changed: int
    removed: int


@dataclass(frozen=True, slots=True)
class Difference:
    """One field of a sense that a change `added`, `changed` or `removed`. An empty field is None."""

    id: str
    word: str
    action: str
    field: str
    before: Any
    after: Any


@dataclass(frozen=True, slots=True)
class DictionaryInfo:
    """A dictionary, with the dimensions of each of its spaces."""

    name: str
    language: str
    senses: int
    spaces: Mapping[str, int]
    source: str | None
    license: str | None


@dataclass(frozen=True, slots=True)
class SampleSense:
    """One of a source's first senses, as it was understood. `id` is the source's own."""

    id: str | int | None
    words: list[str]
    pos: str | None
    gloss: str
    aliases: list[str]


@dataclass(frozen=True, slots=True)
class ImportSummary:
    """What an import did. `senses` and `spaces` are what the dictionary now has; `aliases` were written.

    `added` to `unchanged` count senses; or vectors, in an import of a space; or links, in an import of links.
    `columns` names those of a table that were taken for the words, the definitions and so on.
    `extra` has the other columns and fields, each with the number of senses that keep it in their `extra`.
    `refitted` names what was made again, and `outdated` says what is left to run.
    `change` is its number in history, if it wrote anything; a dry run has the `differences` instead.
    `exported_at` is the change that served as the base, where the source was an export of this dictionary.
    `reordered` says whether the senses that were there took another order.
    `removed_words` names the first few senses that an update removed.
    """

    name: str
    language: str
    senses: int
    spaces: Mapping[str, int]
    aliases: int
    skipped: Mapping[str, int]
    added: int
    changed: int
    removed: int
    unchanged: int
    columns: Mapping[str, list[str]] = field(default_factory=dict)
    extra: Mapping[str, int] = field(default_factory=dict)
    sample: list[SampleSense] = field(default_factory=list)
    refitted: Sequence[str] = ()
    outdated: Sequence[str] = ()
    change: int | None = None
    exported_at: int | None = None
    differences: Sequence[Difference] = ()
    reordered: bool = False
    removed_words: Sequence[str] = ()
