"""Reading a dictionary's past.

History runs backwards: a step holds only what its change overwrote in one sense, so an earlier state is the
present one with the later steps undone, and a first import needs no steps.
"""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import orjson

from lexicon.errors import DatabaseError, InputError, NotFoundError, option
from lexicon.records import Change, Difference, Entry, Stamp
from lexicon.store import fields
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Executor
from lexicon.store.read.catalog import FROM_SOURCE, IMPORTED, Header, Space, headers
from lexicon.store.read.entries import entries_of

# The kinds of change. A start stands for all that came before the history that is kept.
START, IMPORT, EDIT, REVERT, DROP, WORD_VECTORS = "start", "import", "edit", "revert", "drop", "word vectors"
TABLES = ("change", "past_sense", "base_sense")
SAME_BASE: fields.Patch = {"unchanged": []}
"""In a step that left the base alone, as edits do."""
Moves = Mapping[int, tuple[int, int]]
"""The old and the new position of senses, by number."""


@dataclass(frozen=True, slots=True)
class Held:
    """What a dictionary has under an id. `entry` is None where it has no such sense."""

    id: str
    entry: Entry | None
    base: Entry | None
    """What the last import brought."""
    number: int | None = None
    """A removed sense keeps it for as long as history does."""
    position: int | None = None
    digest: bytes | None = None
    arrival: bytes | None = None
    """Of a sense that differs from its base: its digest when it came."""


class Step(NamedTuple):
    """How one sense was before one change. `action` is empty if only its base changed."""

    change: int
    action: str
    number: int | None
    position: int | None
    digest: bytes | None
    patch: fields.Patch
    base: fields.Patch


class Last(NamedTuple):
    """The newest change, whose fields are None in a dictionary that is being made; and who is asking."""

    number: int | None
    kind: str | None
    author: str | None
    message: str | None
    base: int | None
    transaction: str | None
    identity: str
    token: str | None
    present_transaction: str | None
    user: str


class Recorded(NamedTuple):
    """A change, as a revert needs it."""

    number: int
    kind: str
    size: int
    base: int | None
    before: dict[str, Any]
    moves: Moves
    is_first: bool

    @property
    def moved_base(self) -> bool:
        return bool(self.before.get("base", self.base) != self.base)


class Return(NamedTuple):
    """The import of an export. It `follows` the earlier imports of the same copy."""

    change: int
    author: str
    source: str
    follows: list[int]

    @property
    def changes(self) -> list[int]:
        return [*self.follows, self.change]


class Span(NamedTuple):
    """One sense before a change, after it and now, and the steps since, the newest first."""

    before: Held
    after: Entry | None
    now: Held
    later: list[Step]


def last_change(executor: Executor, header: Header) -> Last:
    return Last(*executor.run("last_change", header.number)[0])


def recorded(executor: Executor, header: Header, change: int) -> Recorded:
    for number, kind, size, base, before, moves, is_first in executor.run(
        "one_change", header.number, change
    ):
        return Recorded(number, kind, size, base, orjson.loads(before), _moves(moves), is_first)
    [(first, last)] = executor.run("change_range", header.number)
    raise NotFoundError(
        f"The dictionary {header.name!r} has no change {change}. Its history runs from {first} to {last}."
    )


def log(executor: Executor, header: Header, id: str | None, n: int | None) -> list[Change]:
    if id is None:
        rows = executor.run("log", header.name, n)
    elif not (rows := executor.run("sense_log", header.name, n, id)):
        raise NotFoundError(f"The history of {header.name!r} has no sense {id!r}. `show` gives a word's ids.")
    return [Change(number, datetime.fromisoformat(at), *rest) for number, at, *rest in rows]


def stamp(executor: Executor, header: Header) -> Stamp:
    last = last_change(executor, header)
    return Stamp(last.number or 0, last.identity[:8], str(last.token)[:8])


def exported_from(executor: Executor, stamps: Collection[Stamp]) -> str | None:
    """The name of the dictionary that some stamps are of, if it is in this database."""
    identities = {stamp.dictionary for stamp in stamps}
    stored = headers(executor) if identities else []
    return next(
        (each.name for each in stored if last_change(executor, each).identity[:8] in identities), None
    )


def stamped_change(executor: Executor, header: Header, stamps: Collection[Stamp], force: bool) -> int | None:
    """The oldest change of this dictionary that some stamps name. Other dictionaries' stamps name none."""
    identity = last_change(executor, header).identity[:8]
    own = [stamp for stamp in stamps if stamp.dictionary == identity]
    if not own:
        return None
    number = min(stamp.change for stamp in own)
    tokens = [token[:8] for (token,) in executor.run("change_token", header.number, number)]
    if not force and not any(stamp.token in tokens for stamp in own):
        raise InputError(
            f"The file was exported at change {number}, which the history of {header.name!r} no longer has:"
            " it was trimmed, or a backup was restored. So the file's edits cannot be told from those made"
            f" here, and nothing was imported. {option('force')} {option('dry_run')} shows the difference."
            f" Make the file's edits in a new export, or give {option('force')} to make the dictionary equal"
            " to the file."
        )
    return number


def returns(executor: Executor, header: Header, exported_at: int) -> list[Return]:
    """Of one export, the oldest first, without those that were reverted."""
    found, reverted = [], set()
    for change, author, text, reverts in executor.run("returns_and_reverts", header.number, exported_at):
        if change in reverted:
            continue
        reverted.add(reverts)
        if export := text and orjson.loads(text):
            found.append(Return(change, author, export["source"], export["follows"]))
    return found[::-1]


def is_given(space: Space) -> bool:
    """Whether people gave its senses their vectors. Those that Lexicon derives are no part of history."""
    return space.origin in (FROM_SOURCE, IMPORTED)


def held(executor: Executor, header: Header, spaces: Iterable[Space], ids: Sequence[str]) -> dict[str, Held]:
    rows = executor.run("held_senses", header.number, list(ids)) if ids else []
    numbers = [number for _, number, position, *_ in rows if position is not None]
    own = [replace(space, words=0) for space in spaces if is_given(space)]
    entries = entries_of(executor, numbers, own) if numbers else {}
    found = {}
    for id, number, position, digest, patch, arrival in rows:
        entry = entries.get(number)
        base = fields.patched(entry, orjson.loads(patch or "{}"))
        found[id] = Held(id, entry, base, number, position, digest, arrival)
    return found


def steps_since(executor: Executor, header: Header, change: int, ids: Sequence[str]) -> dict[str, list[Step]]:
    """Of that change and the later ones, the newest first."""
    found = defaultdict(list)
    for id, number, action, sense, position, digest, *patches in executor.run(
        "steps_since", header.number, change, list(ids)
    ):
        found[id].append(Step(number, action, sense, position, digest, *map(orjson.loads, patches)))
    return found


def undone(entry: Entry | None, steps: Iterable[Step]) -> Entry | None:
    for step in steps:
        entry = fields.patched(entry, step.patch)
    return entry


def held_before(now: Held, entry: Entry | None, step: Step) -> Held:
    """Given the entry as the step's change left it."""
    before = undone(entry, [step])
    base = now.base if step.base == SAME_BASE else fields.patched(before, step.base)
    return Held(now.id, before, base, step.number, step.position if before else None, step.digest)


def ids_in(executor: Executor, header: Header, change: Recorded, id: str | None) -> Iterator[list[str]]:
    """In batches, those that a change may have touched."""
    if executor.run("may_read_history") != [(True,)]:
        raise DatabaseError(
            "History holds deleted text, so only writers may read what a change did."
            " Connect as a member of the role lexicon_writer."
        )
    if id is not None:
        return iter([[id]])
    if change.is_first:
        return batched(id for (id,) in executor.run("ids_ever", header.number))
    return batched(id for (id,) in executor.run("ids_in_change", header.number, change.number))


def spans(executor: Executor, header: Header, change: Recorded, now: Mapping[str, Held]) -> Iterator[Span]:
    """Of those senses that the change touched."""
    steps = steps_since(executor, header, change.number, list(now))
    for id, present in now.items():
        later = [step for step in steps[id] if step.change > change.number]
        after = undone(present.entry, later)
        if len(later) < len(steps[id]):
            yield Span(held_before(present, after, steps[id][-1]), after, present, later)
        elif change.is_first and after:
            yield Span(Held(id, None, None), after, present, later)


def diff(executor: Executor, header: Header, number: int, id: str | None = None) -> list[Difference]:
    change, found = recorded(executor, header, number), []
    for ids in ids_in(executor, header, change, id):
        for span in spans(executor, header, change, held(executor, header, header.spaces.values(), ids)):
            found += differences(span.before.id, span.before.entry, span.after)
    if id is not None and not found:
        raise untouched(number, id)
    return found


def untouched(change: int, id: str) -> NotFoundError:
    return NotFoundError(
        f"Change {change} did nothing to a sense {id!r}. `log` with {option('id', id)} lists those that did."
    )


def differences(id: str, before: Entry | None, after: Entry | None) -> list[Difference]:
    old, new, action = fields.fields(before), fields.fields(after), action_of(before, after)
    word = first_word(after, before)
    return [
        Difference(id, word, action, name, fields.shown(name, old, new), fields.shown(name, new, old))
        for name in fields.differing(old, new)
        if name != "id" or action == "changed"
    ]


def action_of(before: Entry | None, after: Entry | None) -> str:
    return "added" if before is None else "removed" if after is None else "changed"


def first_word(*entries: Entry | None) -> str:
    return next((entry.headwords[0].word for entry in entries if entry and entry.headwords), "")


def moves_since(executor: Executor, header: Header, change: int) -> list[Moves]:
    """The newest first."""
    return [_moves(packed) for (packed,) in executor.run("moves_since", header.number, change)]


def packed_moves(moves: Moves) -> bytes | None:
    """A row that is put in moves all the later ones by one, so the differences pack to almost nothing."""
    table = np.array([(number, *move) for number, move in sorted(moves.items())], "<i8").T
    return zlib.compress(np.diff(table, prepend=0).astype("<i8").tobytes()) if moves else None


def _moves(packed: bytes | None) -> Moves:
    if packed is None:
        return {}
    table = np.frombuffer(zlib.decompress(packed), "<i8").reshape(3, -1).cumsum(axis=1)
    return {number: (old, new) for number, old, new in table.T.tolist()}
