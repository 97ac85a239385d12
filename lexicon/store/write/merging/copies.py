"""Telling an export that comes back once more, edited further, from a colleague's copy of it.

Nothing in a file says which it is, and colleagues' copies often have one name. So a file continues an earlier
import only if it has that one's name and author, and shows its descent by still holding that one's edits.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from lexicon.errors import option, tell
from lexicon.records import Entry
from lexicon.store import fields
from lexicon.store.batches import batched
from lexicon.store.read import history
from lexicon.store.read.history import Return
from lexicon.store.write import conflicts
from lexicon.store.write.journal import Journal

Version = tuple[Entry | None, Entry | None]
"""A sense before some edits, and after them."""


@dataclass
class Copy:
    """A copy of an export as it last came back, and how the present file differs from it."""

    last: Return
    is_namesake: bool
    senses: dict[str, Version]
    """Those that it edited, as they were exported and as it had them."""
    shared: int = 0
    lacked: list[str] = field(default_factory=list)
    """The senses where the file is as it was exported, once for each edit."""
    redone: list[str] = field(default_factory=list)

    @property
    def is_continued(self) -> bool:
        return self.is_namesake and self.shared >= max(len(self.lacked), 1)

    @property
    def may_be_continued(self) -> bool:
        return self.is_namesake or self.shared > 0

    @property
    def to_revert(self) -> str:
        return ", then ".join(map(str, reversed(self.last.changes)))

    def compare(self, rows: Mapping[str, Entry | None]) -> None:
        for id, (exported, edited) in self.senses.items():
            then, last, now = map(fields.fields, (exported, edited, rows.get(id)))
            is_whole = not (then and last and now)
            parts = [[each.get(name) for each in (then, last, now)] for name in fields.differing(then, last)]
            for was, had, has in [[then, last, now]] if is_whole else parts:
                if has == had:
                    self.shared += 1
                elif has == was:
                    self.lacked.append(id)
                else:
                    self.redone.append(id)

    def names(self, ids: Collection[str]) -> str:
        named = {conflicts.named(id, history.first_word(*self.senses[id])): None for id in ids}
        return conflicts.some(named, len(named))


def earlier_copies(journal: Journal, exported_at: int, source: str) -> list[Copy]:
    """The newest first."""
    returns = history.returns(journal.writer, journal.header, exported_at)
    exported, edits = _edits(journal, exported_at, {each.change for each in returns})
    followed = {change for each in returns for change in each.follows}
    copies = []
    for last in (each for each in reversed(returns) if each.change not in followed):
        had: dict[str, Entry | None] = {}
        for change in last.changes:
            for id, (before, after) in edits[change].items():
                sense = had.get(id, exported[id])
                had[id] = fields.patched(sense, fields.patch(before, after)) if sense else after
        senses = {id: (exported[id], sense) for id, sense in had.items() if fields.patch(exported[id], sense)}
        copies.append(Copy(last, (last.source, last.author) == (source, journal.author), senses))
    return copies


def tell_of_copies(copies: list[Copy], continued: Copy | None, source: str) -> None:
    """Which file this is was inferred, so say where that decided anything."""
    if (copy := continued) and (ids := copy.redone + copy.lacked):
        note = (
            f"{source} was taken for the file of change {copy.last.change}, edited further, so it"
            f" replaces its own earlier edits of {copy.names(ids)}. If it is a colleague's copy, `revert`"
            f" this import, and repeat it with another {option('author')}."
        )
    elif not copy and (copy := next((c for c in copies if c.lacked and c.may_be_continued), None)):
        note = (
            f"{source} was taken for another copy of the export than that of change {copy.last.change},"
            f" whose edits of {copy.names(copy.lacked)} stay, though the file lacks them. If you took"
            f" them back, `revert` {copy.to_revert} with {option('id')}."
        )
    else:
        return
    tell(note)


def _edits(
    journal: Journal, exported_at: int, changes: Collection[int]
) -> tuple[dict[str, Entry | None], dict[int, dict[str, Version]]]:
    """The senses that some changes touched, as they were exported; and what each change did to them."""
    writer, header = journal.writer, journal.header
    touched = {id: None for change in changes for (id,) in writer.run("ids_in_change", header.number, change)}
    exported: dict[str, Entry | None] = {}
    edits: dict[int, dict[str, Version]] = defaultdict(dict)
    for batch in batched(touched):
        steps = history.steps_since(writer, header, exported_at + 1, batch)
        for id, held in journal.read(batch).items():
            entry = held.entry
            for step in steps[id]:
                after, entry = entry, history.undone(entry, [step])
                if step.change in changes:
                    edits[step.change][id] = entry, after
            exported[id] = entry
    return exported, edits
