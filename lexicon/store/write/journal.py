"""One change to a dictionary: the only way that senses are written, so that history misses nothing."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import orjson

from lexicon.records import Entry
from lexicon.store import fields
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Row, number_array
from lexicon.store.read import history
from lexicon.store.read.catalog import FROM_SOURCE
from lexicon.store.read.history import Held
from lexicon.store.write.changes import Changes, Placed
from lexicon.store.write.identity import digest
from lexicon.store.write.lemmas import with_lemmas
from lexicon.store.write.spaces import SpaceChanges
from lexicon.text import RULES_VERSION
from lexicon.text.aliases import Known

Rewrite = tuple[Held, Held]
"""A sense as `Journal.read` gave it, and as it is to be."""


@dataclass(frozen=True)
class Signature:
    """Who makes a change, and why. With no author, it is the database's user."""

    author: str | None = None
    message: str | None = None


class Journal:
    """End with `finish`. The edits that one author makes in one transaction are one change."""

    def __init__(self, changes: Changes, kind: str, signature: Signature) -> None:
        self.changes, self._kind, self._message = changes, kind, signature.message
        self.writer, self.header = changes.writer, changes.header
        self._last = last = history.last_change(self.writer, self.header)
        self.author = signature.author or last.user
        self._continues = (
            kind == last.kind == history.EDIT
            and (last.transaction, last.author) == (last.present_transaction, self.author)
            and (None in (self._message, last.message) or self._message == last.message)
        )
        if kind != history.EDIT or self._continues:
            self.writer.run("plan_afresh")
        self.number = (last.number or 0) + (not self._continues)
        self.is_first = last.number is None
        self.base = 0 if self.is_first else last.base
        """The change whose source is the base of the next update; 0 for none, and None if it is unknown."""
        self.counts: Counter[str] = Counter()
        self.before: dict[str, Any] = {}
        """What a revert needs beside the senses."""
        self.about: dict[str, Any] = {}
        """What a later merge needs to know of this change, should it write anything."""
        self._has_steps = self._continues
        self._moves: dict[int, tuple[int, int]] = {}
        self._described: dict[str, tuple[str | None, str | None]] = {}
        self._retired: list[SpaceChanges] = []

    def read(self, ids: Sequence[str]) -> dict[str, Held]:
        return history.held(self.writer, self.header, [each.space for each in self._spaces()], ids)

    def write(self, rewrites: Sequence[Rewrite]) -> None:
        """Each id once. A new sense without a position goes last."""
        ids = [old.id for old, _ in rewrites]
        earlier = history.steps_since(self.writer, self.header, self.number, ids) if self._has_steps else {}
        origins = {
            old.id: history.held_before(old, old.entry, earlier[old.id][0])
            for old, _ in rewrites
            if old.id in earlier
        }
        rewrites = self._placed(rewrites, origins)
        self._write_senses([(old, new) for old, new in rewrites if old.entry is not new.entry])
        self._write_bases(rewrites)
        if self.is_first:
            return
        if earlier:
            self.writer.run("delete_steps", self.header.number, self.number, list(earlier))
            self.counts.subtract(steps[0].action for steps in earlier.values())
        steps = [step for old, new in rewrites if (step := self._step(origins.get(old.id, old), new))]
        self.changes.copy("past_sense", steps)
        self._has_steps = self._has_steps or bool(steps)

    def fill(self, senses: Sequence[Placed], known: Known) -> None:
        """Write the senses of a new dictionary, which need no steps."""
        self.changes.insert(senses, known)
        self.counts["added"] += len(senses)

    def move(self, moves: history.Moves) -> None:
        for batch in batched(moves):
            positions = (moves[number][1] for number in batch)
            self.writer.run("move_senses", number_array(batch), number_array(positions))
        for number, (old, new) in moves.items():
            self._moves[number] = self._moves.get(number, (old,))[0], new

    def link(self, pairs: Sequence[Row], undo: bool = False) -> int:
        """Link senses, given by number, or unlink them; and count the pairs that this changed."""
        query, done = ("delete_link_pairs", "unlinked") if undo else ("add_link_pairs", "linked")
        if changed := pairs and self.writer.run(query, *map(number_array, zip(*pairs, strict=True))):
            self.before[done] = changed
        return len(changed)

    def adopt_dimensions(self, dimensions: Mapping[str, int]) -> None:
        """Make way for vectors of another size in spaces that came with the senses."""
        for name, each in list(self.changes.spaces.items()):
            if each.space.origin == FROM_SOURCE and dimensions.get(name) not in (None, each.space.dimensions):
                self.retire_space(name)
                self.before["resized"] = True

    def describe(self, language: str, source: str | None, license: str | None) -> None:
        changes, new = self.changes, {"language": language, "source": source, "license": license}
        self.writer.run("describe_dictionary", self.header.number, language, source, license)
        old = {name: getattr(self.header, name) for name in new}
        self._described = {name: (old[name], new[name]) for name in new if old[name] != new[name]}
        if language != changes.header.language or changes.header.rules != RULES_VERSION:
            changes.header = replace(changes.header, language=language, rules=RULES_VERSION)
            changes.rebuild_keys()

    def retire_space(self, name: str) -> None:
        """Its name is free at once. `finish` removes it, and keeps its senses' vectors in history."""
        self._retired.append(each := self.changes.spaces.pop(name))
        self.writer.run("set_space_aside", each.space.number)

    def drop_empty_spaces(self, kept: Collection[str]) -> None:
        for name, each in list(self.changes.spaces.items()):
            is_unwanted = each.space.origin == FROM_SOURCE and name not in kept
            if is_unwanted and not self.writer.run("ids_with_vector", each.space.number, 1):
                self.retire_space(name)

    def finish(self, summary: str, always: bool = False) -> int | None:
        """The change's number, or None if nothing changed. `summary` stands for a missing message."""
        for retired in self._retired:
            self._empty(retired)
        self.changes.finish()
        parts = self._has_steps, self._moves, self._retired, self.before, self._described.keys() - {"source"}
        if not (always or self.is_first or any(parts)):
            return None
        header = self.header
        spaces = {name: s.dimensions for name, s in header.spaces.items() if s.origin == FROM_SOURCE}
        before = self.before | self.about
        before |= {"base": 0 if self.is_first else self._last.base, "spaces": spaces}
        if self._described and not self.is_first:
            before["described"] = self._described
        self.writer.run(
            "record_change",
            header.number,
            self.number,
            self._kind,
            self.author,
            self._message,
            summary,
            *(self.counts[action] for action in ("added", "changed", "removed")),
            self.base,
            orjson.dumps(before).decode(),
            history.packed_moves(self._moves),
            self._last.present_transaction,
        )
        return self.number

    def _spaces(self) -> list[SpaceChanges]:
        return [*self._retired, *self.changes.spaces.values()]

    def _empty(self, retired: SpaceChanges) -> None:
        """The base loses the vectors too, so the next import of their source brings them back."""
        space = retired.space
        owners = self.writer.run("ids_with_vector", space.number, None) if history.is_given(space) else []
        for batch in batched(id for (id,) in owners):
            self.write(
                [
                    (
                        old,
                        replace(
                            old, entry=_without(old.entry, space.name), base=_without(old.base, space.name)
                        ),
                    )
                    for old in self.read(batch).values()
                ]
            )
        self.writer.run("delete_space", space.number)

    def _placed(self, rewrites: Sequence[Rewrite], origins: Mapping[str, Held]) -> list[Rewrite]:
        """An id that comes back has its old number, and so its links."""
        unnumbered = sum(old.number is None and new.entry is not None for old, new in rewrites)
        numbers, placed = iter(self.changes.new_numbers(unnumbered)), []
        for old, new in rewrites:
            if old.entry and new.entry and not fields.patch(old.entry, new.entry):
                new = replace(old, base=new.base)
            elif new.entry:
                known = (each.position for each in (old, origins.get(old.id), new) if each)
                position = next((each for each in known if each is not None), None)
                position = self.changes.new_positions(1)[0] if position is None else position
                entry = new.entry if new.entry.place else replace(new.entry, place=f"The sense {new.id!r}")
                base = entry if new.base is new.entry else new.base
                number = next(numbers) if old.number is None else old.number
                new = Held(new.id, entry, base, number, position, digest(entry))
            placed.append((old, new))
        return placed

    def _write_senses(self, rewrites: Sequence[Rewrite]) -> None:
        changes = self.changes
        if removed := [_as_placed(old).number for old, new in rewrites if old.entry and not new.entry]:
            changes.delete(removed, self._spaces())
        changed = [(old.entry, _as_placed(new)) for old, new in rewrites if old.entry and new.entry]
        changes.forget_words([new.number for old, new in changed if _is_redefined(old, new.entry)])
        reworded = {new.number for old, new in changed if _text(old) != _text(new.entry)}
        for each in self._spaces():
            is_given, name = history.is_given(each.space), each.space.name
            if stale := [
                new.number
                for _, new in changed
                if is_given or new.number in reworded or name in new.entry.vectors
            ]:
                each.delete_senses(stale)
        changes.rewrite([new for _, new in changed])
        changes.insert_vectors([new for _, new in changed])
        changes.insert([_as_placed(new) for old, new in rewrites if new.entry and not old.entry])

    def _write_bases(self, rewrites: Sequence[Rewrite]) -> None:
        """Only a sense that differs from what the last import brought has a row."""
        if stale := [old.id for old, _ in rewrites if old.arrival is not None]:
            self.writer.run("delete_bases", self.header.number, stale)
        rows = [
            (self.header.number, new.id, digest(new.base) if new.base else old.arrival or new.digest, patch)
            for old, new in rewrites
            if (patch := fields.patch(new.entry, new.base))
        ]
        self.changes.copy("base_sense", rows)

    def _step(self, old: Held, new: Held) -> Row | None:
        patch = fields.patch(new.entry, old.entry)
        keeps_base = not fields.patch(old.base, new.base)
        if keeps_base and not patch:
            return None
        action = history.action_of(old.entry, new.entry) if patch else ""
        self.counts[action] += 1
        base = history.SAME_BASE if keeps_base else fields.patch(old.entry, old.base)
        where = old if old.entry else new
        content = old.digest if old.entry else None
        return (
            self.header.number,
            old.id,
            self.number,
            action,
            where.number,
            where.position,
            content,
            patch,
            base,
        )


def edited(old: Held, entry: Entry | None) -> Rewrite:
    """What Lexicon's users do to a sense leaves its base alone."""
    return old, replace(old, entry=entry)


def _as_placed(held: Held) -> Placed:
    assert held.entry and held.digest is not None and held.number is not None and held.position is not None
    return Placed(held.number, held.id, held.position, held.digest, held.entry)


def _without(entry: Entry | None, space: str) -> Entry | None:
    return entry and replace(entry, vectors={name: v for name, v in entry.vectors.items() if name != space})


def _words(entry: Entry) -> list[str]:
    return [headword.word for headword in with_lemmas(entry, {}).headwords]


def _is_redefined(old: Entry, new: Entry) -> bool:
    return old.gloss != new.gloss or not set(_words(old)) <= set(_words(new))


def _text(entry: Entry) -> object:
    """What derived vectors are made from."""
    names = [alias.text for alias in entry.aliases if alias.via in ("synonym", "abbreviation")]
    return _words(entry), names, entry.pos, entry.gloss, entry.examples


def has_same_text(one: Entry, other: Entry) -> bool:
    return _text(one) == _text(other)
