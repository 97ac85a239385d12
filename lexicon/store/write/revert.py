"""Undoing a change, as a new change; and trimming history."""

from dataclasses import replace
from typing import Any

from lexicon.errors import DatabaseError, InputError, option
from lexicon.store import fields
from lexicon.store.batches import batched
from lexicon.store.connection.executor import number_array
from lexicon.store.read import history
from lexicon.store.read.history import Recorded, Span
from lexicon.store.write import conflicts
from lexicon.store.write.changes import Changes
from lexicon.store.write.journal import Journal, Rewrite, Signature


def revert(changes: Changes, change: Recorded, id: str | None, signature: Signature) -> int:
    """Undo all that a change did, or what it did to one sense. Return the new change's number."""
    _check_kind(change)
    journal = Journal(changes, history.REVERT, signature)
    writer, header = journal.writer, journal.header
    batches = history.ids_in(writer, header, change, id)
    # When the last import is undone, the one before it is the last again.
    moves_base = id is None and change.moved_base and change.base == journal.base
    if id is None:
        _restore_whole(journal, change)
        journal.about["reverts"] = change.number
    disputes: list[str] = []
    is_touched = False
    for ids in batches:
        spans = list(history.spans(writer, header, change, journal.read(ids)))
        rewrites = [_undone(span, change, moves_base, disputes) for span in spans]
        is_touched = is_touched or bool(spans)
        if not disputes:
            journal.write(rewrites)
    if id is not None and not is_touched:
        raise history.untouched(change.number, id)
    if disputes:
        raise conflicts.refusal(
            f"Nothing was reverted: what change {change.number} wrote has been changed again since.",
            disputes,
            f"Revert the later change first, revert single senses with {option('id')}, or use `edit`.",
        )
    if change.moves or history.moves_since(writer, header, change.number):
        tied = writer.run("tied_positions", header.number)
        free = changes.new_positions(len(tied))
        journal.move({number: (old, new) for (number, old), new in zip(tied, free, strict=True)})
    journal.drop_empty_spaces(change.before["spaces"] if id is None else header.spaces)
    if moves_base:
        journal.base = change.before["base"]
    summary = f"Revert change {change.number}" + (f" to {id}" if id is not None else "")
    if (number := journal.finish(summary, always=moves_base)) is None:
        raise InputError(f"There is nothing to revert: what change {change.number} did is undone already.")
    return number


def _check_kind(change: Recorded) -> None:
    if change.kind == history.START:
        raise InputError(
            f"History starts at change {change.number}, so nothing is known of what came before."
        )
    if change.kind == history.WORD_VECTORS:
        raise InputError(
            f"Change {change.number} imported or dropped word vectors, which history does not keep."
            f" Import their file again, or remove their space with `drop` and {option('space')}."
        )


def _restore_whole(journal: Journal, change: Recorded) -> None:
    """What belongs to no one sense. Each part goes back unless a later change has altered it."""
    writer, header, before = journal.writer, journal.header, change.before
    journal.adopt_dimensions(before["spaces"] if before.get("resized") else {})
    present: dict[str, Any] = {
        "language": header.language,
        "source": header.source,
        "license": header.license,
    }
    described = before.get("described", {})
    journal.describe(
        **present | {name: old for name, (old, new) in described.items() if present[name] == new}
    )
    journal.link(before.get("linked", ()), undo=True)
    journal.link(before.get("unlinked", ()))
    now = {
        number: position
        for batch in batched(change.moves)
        for number, position in writer.run("sense_positions", number_array(batch))
    }
    if all(position == change.moves[number][1] for number, position in now.items()):
        journal.move({number: (position, change.moves[number][0]) for number, position in now.items()})


def _undone(span: Span, change: Recorded, moves_base: bool, disputes: list[str]) -> Rewrite:
    before, now = span.before, span.now
    entry, disputed = fields.merged(span.after, now.entry, before.entry)
    for name in disputed:
        steps = [step for step in span.later if step.action]
        culprit = next((s for s in steps if name in s.patch or s.action != "changed"), steps[0]).change
        sides = {f"before change {change.number}": before.entry, f"since change {culprit}": now.entry}
        disputes.append(conflicts.conflict(now.id, history.first_word(now.entry, span.after), name, sides))
    base = before.base if moves_base else now.base
    return now, replace(now, entry=entry, base=base, position=before.position)


def trim(changes: Changes, before: int, signature: Signature) -> int:
    """Forget the changes before one, and count them."""
    writer, header = changes.writer, changes.header
    if writer.run("may_trim_history") != [(True,)]:
        raise DatabaseError("Only the owner of Lexicon's tables may trim history. Connect as that user.")
    [(first, last)] = writer.run("change_range", header.number)
    if before > last + 1:
        raise InputError(
            f"The last change of {header.name!r} is {last}. To trim all its history, give {last + 1}."
        )
    if before <= first + 1:  # the first change holds nothing to forget
        return 0
    writer.run("trim_history", header.number, before - 1, signature.author, signature.message)
    writer.run("delete_dead_links")
    return int(before - 1 - first)
