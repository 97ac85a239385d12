"""Reading history, undoing a change, and trimming."""

from contextlib import nullcontext

from lexicon.api.editing.change import writing
from lexicon.api.editing.update import Update, updating
from lexicon.api.handle import Handle
from lexicon.checks import check_change, check_count, sense_id
from lexicon.errors import tell
from lexicon.records import Change, Difference, SenseId
from lexicon.store.read import history
from lexicon.store.write import revert as reverting
from lexicon.store.write.changes import Changes
from lexicon.store.write.journal import Signature

_MANY_SENSES = 100


def log(handle: Handle, id: SenseId | None, n: int | None) -> list[Change]:
    with handle.snapshot() as snapshot:
        return history.log(snapshot.executor, snapshot.header, _id(id), None if n is None else check_count(n))


def diff(handle: Handle, change: int | Change, id: SenseId | None) -> list[Difference]:
    with handle.snapshot() as snapshot:
        return history.diff(snapshot.executor, snapshot.header, check_change(change), _id(id))


def revert(
    handle: Handle, change: int | Change, id: SenseId | None, fit: bool, signature: Signature
) -> Change:
    """What is derived follows the revert of an import, or of many edits, as it follows an import."""
    number, id, fit = check_change(change), _id(id), fit and not handle.is_passive
    with writing(handle) as writer:
        changes = Changes.to(writer, handle.name)
        undone = history.recorded(writer, changes.header, number)
        is_large = id is None and (
            undone.kind == history.IMPORT or undone.moved_base or undone.size > _MANY_SENSES
        )
        with updating(writer, handle.name, fit) if is_large else nullcontext(Update()) as update:
            reverting.revert(changes, undone, id, signature)
        [made] = history.log(writer, changes.header, None, 1)
    if is_large and not handle.is_passive:
        from lexicon.api.search.nearest import index_spaces

        index_spaces(handle)
    for task in update.outdated:
        tell(task, stacklevel=3)
    return made


def trim(handle: Handle, before: int | Change, signature: Signature) -> int:
    number = check_change(before)
    with writing(handle) as writer:
        return reverting.trim(Changes.to(writer, handle.name), number, signature)


def _id(id: SenseId | None) -> str | None:
    return None if id is None else sense_id(id)
