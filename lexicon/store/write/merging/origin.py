"""Where the file of an update comes from."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from lexicon.errors import InputError, option
from lexicon.records import Stamp
from lexicon.store.read import history
from lexicon.store.write.journal import Journal

ExportedAt = int | Literal["none"] | None
"""What a user says of a file without a mark: the change at which it was exported, or that it is no export."""


class Origin(NamedTuple):
    """What tells an export from a new version of the source. The last two are empty unless it is a table."""

    source: str
    stamps: Collection[Stamp]
    stated: ExportedAt
    header: Collection[str]
    columns: Mapping[str, list[str]]

    @property
    def has_export_columns(self) -> bool:
        return all(self.columns.get(role) == [role] for role in ("word", "gloss"))

    def change(self, journal: Journal, force: bool) -> int | None:
        """That at which it was exported, if it is an export."""
        writer, header = journal.writer, journal.header
        marked = history.stamped_change(writer, header, self.stamps, force)
        if marked is None and isinstance(self.stated, int):
            return history.recorded(writer, header, self.stated).number
        if marked is not None and self.stated not in (None, marked):
            raise InputError(
                f"{self.source} says that it was exported at change {marked}."
                f" Leave out {option('exported_at')}."
            )
        return marked
