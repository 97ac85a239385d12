"""How an export tells an import when it was written, and which sense each row is.

Every sense carries the mark, since people sort and delete rows. It travels as an extra field, so any format
that keeps those keeps it, and it never reaches the stored `extra`. A format that cannot hold all of a sense
puts its name in the mark, so that a merge knows what the file's editor never saw.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from lexicon.records import Entry, Metadata, Record, Relation, Stamp

MARK = "_export"
# It starts with a letter, so that no spreadsheet takes it for a number or a date.
_MARK = re.compile(
    r"c([0-9]{1,9})_([0-9a-f]{8})_([0-9a-f]+)(?::(tbx|tei|wn-lmf))?(?: (.{1,5000}))?", re.DOTALL
)
_PLAIN_ID = re.compile("[A-Za-z][A-Za-z0-9._-]*")
_ESCAPED_ID = re.compile("_((?:[A-Za-z0-9-]|_(?:10|[1-9a-f])?[0-9a-f]{1,4}_)*+)")


@dataclass(frozen=True, slots=True)
class PartialStamp(Stamp):
    """That of an export in a format that cannot hold all of a sense."""

    format: str


def is_mark(text: str) -> bool:
    return bool(_MARK.fullmatch(text))


def _text(stamp: Stamp) -> str:
    return f"c{stamp.change}_{stamp.dictionary}_{stamp.token}"


def partial_mark(stamp: Stamp, format: str, id: str) -> str:
    """It repeats the id, since other tools renumber what they import."""
    return f"{_text(stamp)}:{format} {id}"


def marked(entries: Iterable[Entry], stamp: Stamp) -> Iterator[Entry]:
    text = _text(stamp)
    for entry in entries:
        mark = text if entry.stored_id is None else f"{text} {entry.stored_id}"
        yield entry if MARK in entry.extra else replace(entry, extra={**entry.extra, MARK: mark})


def unmarked(records: Iterable[Record]) -> Iterator[Record]:
    """Each stamp comes once, as metadata, before the first sense that has it."""
    seen, has_xml_ids = set(), False
    for record in records:
        if (
            isinstance(record, Entry)
            and MARK in record.extra
            and (found := _MARK.fullmatch(str(record.extra[MARK])))
        ):
            parts = int(found[1]), found[2], found[3]
            if (stamp := PartialStamp(*parts, found[4]) if found[4] else Stamp(*parts)) not in seen:
                seen.add(stamp)
                yield Metadata(stamp=stamp)
            extra = {name: value for name, value in record.extra.items() if name != MARK}
            if has_xml_ids := bool(found[4]):
                yield _with_own_ids(replace(record, extra=extra, id=found[5] or record.id))
            else:
                yield replace(record, extra=extra, stored_id=found[5])
        else:
            yield _with_own_ids(record) if has_xml_ids and isinstance(record, Entry) else record


def _with_own_ids(entry: Entry) -> Entry:
    relations = tuple(Relation(each.kind, own_id(each.target)) for each in entry.relations)
    return replace(entry, id=own_id(entry.id) if isinstance(entry.id, str) else entry.id, relations=relations)


def xml_id(id: str) -> str:
    """An XML name: `c1` stays, and `12#2` becomes `_12_23_2`. Names in `_.` are left to writers."""
    if _PLAIN_ID.fullmatch(id):
        return id
    return "_" + re.sub("[^A-Za-z0-9-]", lambda found: f"_{ord(found[0]):x}_", id)


def own_id(name: str) -> str:
    """The id that `xml_id` made this name of, if it did."""
    if not (found := _ESCAPED_ID.fullmatch(name)):
        return name
    id = re.sub("_([0-9a-f]+)_", lambda code: chr(int(code[1], 16)), found[1])
    return id if xml_id(id) == name else name
