"""How an export tells an import when it was written, and which sense each row is.

Every sense carries the mark, since people sort and delete rows. It travels as an extra field, so any format
that keeps those keeps it, and it never reaches the stored `extra`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lexicon.records import Entry, Metadata, Record, Stamp

MARK = "_export"
# It starts with a letter, so that no spreadsheet takes it for a number or a date.
_MARK = re.compile(r"c([0-9]{1,9})_([0-9a-f]{8})_([0-9a-f]+)(?: (.{1,1000}))?", re.DOTALL)


def marked(entries: Iterable[Entry], stamp: Stamp) -> Iterator[Entry]:
    text = f"c{stamp.change}_{stamp.dictionary}_{stamp.token}"
    for entry in entries:
        mark = text if entry.stored_id is None else f"{text} {entry.stored_id}"
        yield entry if MARK in entry.extra else replace(entry, extra={**entry.extra, MARK: mark})


def unmarked(records: Iterable[Record]) -> Iterator[Record]:
    """Each stamp comes once, as metadata, before the first sense that has it."""
    seen = set()
    for record in records:
        if (
            isinstance(record, Entry)
            and MARK in record.extra
            and (found := _MARK.fullmatch(str(record.extra[MARK])))
        ):
            if (stamp := Stamp(int(found[1]), found[2], found[3])) not in seen:
                seen.add(stamp)
                yield Metadata(stamp=stamp)
            extra = {name: value for name, value in record.extra.items() if name != MARK}
            yield replace(record, extra=extra, stored_id=found[4])
        else:
            yield record
