"""From the rows of a table, whatever its file, to senses."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import orjson

from lexicon.checks import MAX_NAME_BYTES, refusal
from lexicon.errors import option, tell
from lexicon.formats.markup import AS_WRITTEN, without_html
from lexicon.formats.registry import ReadOptions
from lexicon.formats.stamps import MARK, is_mark
from lexicon.formats.tables.columns import DETAILS, SURE, Columns, name_key, role_of
from lexicon.formats.tables.csv_writer import guarded, resaved, unguarded
from lexicon.formats.tables.languages import columns_in_language
from lexicon.formats.task.layout import take_metadata, to_entry
from lexicon.formats.task.spaces import is_absent, is_column_of_vectors, space_name, vector_of
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Skipped

Row = tuple[int, list[str]]
"""A row's number in its file, and its cells."""

Amend = Callable[[Entry, int, Columns], Entry]
"""Adds to the sense of the row with this number what its cells could not say."""

BETWEEN = "\ufdd1"
"""It parts the items of a cell that was a list. Unicode sets it aside for a program's own use."""

HEADER_ROWS = 50
MAX_COLUMNS = 16_384
ALIAS_ROLES = ("synonym", "abbreviation", "inflection", "root")
_LONGEST_HEADING = 30
_SAMPLE_ROWS = 2_000
NULLS = ("NULL", "\\N")
ERRORS = frozenset("#REF! #N/A #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC!".split())
ERROR_CELL = "cell with a spreadsheet's error, such as #REF!"
_GAPS = ERRORS.union(NULLS)
_PLACEHOLDERS = ("-", "–", "—", "n/a", "none", "tbd")
# An entity such as &eacute; does not end an item.
_LIST = re.compile(r"(?:&#?\w{1,32};|,(?=\d)|[^;,|،؛\n])+")
_RULE = re.compile(r"[-:+]+")  # under the header of a Markdown table
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports stop a spreadsheet from making 7 of 007


def cleaned(cell: str) -> str:
    cell = cell.strip().removeprefix("\ufeff")  # a byte-order mark, where files were joined
    cell = kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else unguarded(cell)
    return cell.replace("\r\n", "\n").replace("\r", "\n").strip()


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold anything, with their cells cleaned."""
    for number, written in rows:
        if any(cells := list(map(str.strip, written))):
            text = "\0" + "\0".join(cells)
            if "\0'" in text or "\0=" in text or "\r" in text or "\ufeff" in text:
                cells = list(map(cleaned, cells))
            if any(cells):
                yield number, cells


def records(
    rows: Iterator[Row],
    options: ReadOptions,
    name: str,
    unit: str,
    amend: Amend | None = None,
    is_headed: bool = False,
) -> Iterator[Record]:
    """The senses of some filled rows. `unit` is what their numbers count."""
    if not (sample := list(islice(rows, _SAMPLE_ROWS))):
        return
    for number, cells in sample[:HEADER_ROWS]:
        if len(cells) > MAX_COLUMNS:
            raise refusal(f"{name}, {unit} {number}", f"the row is over the limit of {MAX_COLUMNS:,} cells")
    _restore_own_names([cells for _, cells in sample])
    columns = columns_in_language([cells for _, cells in sample[:HEADER_ROWS]], options, name, is_headed)
    width, [word], [gloss] = len(columns.names), columns.places["word"], columns.places["gloss"]
    header = sample[columns.start - 1][1] if columns.start else None
    details_at = columns.places.get(DETAILS, ())
    is_export = options.is_export or MARK in columns.names
    # NULL is also a term, so in the words' column it is a gap only if the definitions have such gaps too.
    has_nulls = not details_at and any(cell in NULLS for _, row in sample for cell in row[gloss : gloss + 1])
    # A data frame with a gap in a column of whole numbers writes them all as 12.0.
    ids = (id for at in columns.places["id"] for _, row in sample[columns.start :] for id in row[at : at + 1])
    has_float_ids = unit == "line" and all(id.endswith(".0") for id in ids if id)
    table = Table(columns, options.separator, has_float_ids)
    # An export has its vectors among its details, and a column for each field of `extra`.
    spaces = [] if is_export or details_at else _columns_of_vectors(columns, sample[columns.start :])
    roles = columns.places | {"translation": [at for _, _, at in columns.translations]}
    named = {role: [columns.names[at] for at in ats] for role, ats in roles.items() if ats}
    yield Metadata(columns.language, columns=named, header=_exported_names(columns))
    if columns.start > 1:
        yield Skipped("row above the header", columns.start - 1)
    wordless, first_wordless = 0, ""
    for number, cells in chain(sample[columns.start :], rows):
        place = f"{name}, {unit} {number}"
        if len(cells) != width:
            if any(cells[width:]) and unit == "row":  # a workbook has no delimiter that could shift a cell
                yield Skipped("cell beside the table", sum(map(bool, cells[width:])))
            elif any(cells[width:]):
                cause = f"the row has {len(cells)} cells, but the header has {width}"
                raise refusal(
                    place, f"{cause}. Name every column, and quote any cell that holds the delimiter"
                )
            cells = cells[:width] + [""] * (width - len(cells))
        written = cells[word]
        if header and (
            (written == header[word] and all(cells[at] == header[at] for at in (gloss, *details_at)))
            or (not details_at and _is_another_header(written, cells[gloss], place))
        ):
            yield Skipped("repeat of the header")
            continue
        if "---" in written and not details_at and _RULE.fullmatch("".join(cells)):
            continue
        if has_nulls and written in NULLS:
            cells[word] = ""
        entry = table.entry(cells, place)
        if details := details_at and cells[details_at[0]]:
            entry = yield from detailed(entry, details, written)
        else:
            yield from table.left_out(cells)
            if is_export and "|" in written:
                entry = replace(entry, headwords=tuple(map(Headword, _words(written.split("|")))))
            entry = without_html(_with_vectors(entry, spaces) if spaces else entry)
        if amend and (entry.gloss or details):
            entry = amend(entry, number, columns)
        if not entry.headwords and not written and entry.gloss and not details_at:
            wordless, first_wordless = wordless + 1, first_wordless or place
        if 4 * len(written) > MAX_NAME_BYTES:
            _check_words(entry)
        # To leave out an exported row whose definition was emptied would remove its whole sense.
        is_sense = entry.gloss or details or (entry.headwords and (options.is_export or MARK in entry.extra))
        yield entry if is_sense else Skipped("row without a definition")
    if wordless:
        others = f", like {wordless - 1:,} more" * (wordless > 1)
        remedy = "Repeat the word in each row or, if its cell was merged, import the .xlsx itself"
        message = f"{first_wordless} has no word{others}, so no lookup finds its sense. {remedy}."
        tell(message)


def _columns_of_vectors(columns: Columns, sample: list[Row]) -> list[str]:
    used = columns.used
    return [
        name
        for at, name in enumerate(columns.names)
        if at not in used
        and is_column_of_vectors(name, (cell for _, row in sample for cell in row[at : at + 1]))
    ]


def _with_vectors(entry: Entry, columns: list[str]) -> Entry:
    extra = dict(entry.extra)
    cells = {space_name(name): extra.pop(name, "") for name in columns}
    vectors = {
        space: vector_of(cell, space, entry.place) for space, cell in cells.items() if not is_absent(cell)
    }
    return replace(entry, vectors=vectors, extra=extra)


def _restore_own_names(rows: list[list[str]]) -> None:
    """Tools rename an export's own columns, as R does to `X_export`. The marks below show that it is one."""
    for above, header in enumerate(rows[:HEADER_ROWS], 1):
        names = {name_key(title.lower()).removeprefix("x "): at for at, title in enumerate(header)}
        if (at := names.get("export")) is None or MARK in header:
            continue
        if any(is_mark(cell) for row in rows[above:] for cell in row[at : at + 1]):
            header[at] = MARK
            if "details" in names and DETAILS not in header:
                header[names["details"]] = DETAILS
            return


def _exported_names(columns: Columns) -> frozenset[str]:
    used = columns.used
    return frozenset(
        [role for role, ats in columns.places.items() if ats]
        + [f"{role}:{language}" for language, role, _ in columns.translations]
        + [name for at, name in enumerate(columns.names) if at not in used]
    )


def _is_another_header(word: str, gloss: str, place: str) -> bool:
    """Whether a row names the two columns again in other words, as where one list follows another."""
    if len(word) > _LONGEST_HEADING or len(gloss) > _LONGEST_HEADING:
        return False
    of_words, of_glosses = [("word", SURE), ("abbreviation", SURE)], ("gloss", SURE)
    if (role := role_of(word)) == of_glosses and role_of(gloss) in of_words:
        cause = f"this is a second header, with {word!r} above the words and {gloss!r} above the definitions"
        raise refusal(place, f"{cause}. Give the rows below it the first header's order, or their own file")
    return role in of_words and role_of(gloss) == of_glosses


def _check_words(entry: Entry) -> None:
    if any(len(headword.word.encode()) > MAX_NAME_BYTES for headword in entry.headwords):
        cause = f"a word is over the limit of {MAX_NAME_BYTES:,} bytes"
        remedy = f"Give {option('separator')} if the cell lists several, or another {option('word_column')}"
        raise refusal(entry.place, f"{cause}. {remedy}")


class Table:
    """Makes the sense that a row's plain cells describe."""

    def __init__(self, columns: Columns, separator: str | None, has_float_ids: bool) -> None:
        places, self._separator, self._has_float_ids = columns.places, separator, has_float_ids
        [self._word], [self._gloss] = places["word"], places["gloss"]
        self._id, self._pos = (next(iter(places.get(role, ())), None) for role in ("id", "pos"))
        self._aliases = [(role, at) for role in ALIAS_ROLES for at in places.get(role, ())]
        self._examples = places.get("example", ())
        self._translations, used = columns.translations, columns.used
        self._others = [(name, place) for place, name in enumerate(columns.names) if place not in used]

    def left_out(self, cells: Sequence[str]) -> Iterator[Skipped]:
        """The cells that hold something, and that `entry` passes over."""
        if not ERRORS.isdisjoint(cells):
            yield from (Skipped(ERROR_CELL) for at, c in enumerate(cells) if c in ERRORS and at != self._word)
        for _, at in self._aliases:
            if cells[at].lower() in _PLACEHOLDERS:
                yield Skipped("placeholder for an alias, such as N/A")

    def entry(self, cells: Sequence[str], place: str = "") -> Entry:
        written, separator = cells[self._word], self._separator
        if not _GAPS.isdisjoint(cells):
            cells = ["" if cell in _GAPS else cell for cell in cells]
        words = _words(_parts(written, separator))
        aliases: dict[Alias, None] = {}
        for role, at in self._aliases:
            if (cell := cells[at]) and cell.lower() not in _PLACEHOLDERS:
                is_parted = BETWEEN in cell or (separator and separator in cell)
                parts = _parts(cell, separator) if is_parted else _LIST.findall(cell)
                for text in _words(parts):
                    if not words and role in ("synonym", "abbreviation"):
                        words = {text: None}
                    if text not in words or role == "root":
                        aliases[Alias(text, role)] = None
        id = "" if self._id is None else cells[self._id]
        if self._has_float_ids and id.endswith(".0") and id[:-2].isdecimal():
            id = id[:-2]
        pos = None if self._pos is None else cells[self._pos] or None
        examples = tuple([cells[at] for at in self._examples if cells[at]]) if self._examples else ()
        extra: dict[str, Any] = {name: cells[at] for name, at in self._others if cells[at]}
        if self._translations and (translations := self._translated(cells)):
            if "translations" in extra:  # a column of that name
                extra["translations_"] = extra["translations"]
            extra["translations"] = translations
        headwords = tuple(map(Headword, words))
        return Entry(
            cells[self._gloss], headwords, id or None, pos, {}, (*aliases,), examples, (), extra, place
        )

    def _translated(self, cells: Sequence[str]) -> dict[str, dict[str, Any]]:
        found: dict[str, dict[str, Any]] = {}
        for language, role, at in self._translations:
            if cells[at] and role == "word":
                words = _words(_parts(cells[at].replace(" | ", BETWEEN), self._separator))
                found.setdefault(language, {})["words"] = list(words)
            elif cells[at]:
                found.setdefault(language, {})["gloss"] = cells[at].replace(BETWEEN, "\n")
        return found


def _parts(cell: str, separator: str | None) -> list[str]:
    return (cell.replace(separator, BETWEEN) if separator else cell).split(BETWEEN)


def _words(parts: Iterable[str]) -> dict[str, None]:
    return dict.fromkeys(filter(None, map(str.strip, parts)))


def plain_cells(entry: Entry) -> dict[str, str]:
    """The cells that an export gives a sense, by role."""
    return {
        "id": "" if entry.id is None else str(entry.id),
        "word": " | ".join(headword.word for headword in entry.headwords),
        "pos": entry.pos or "",
        "gloss": entry.gloss,
        "example": "\n".join(entry.examples),
        **{
            role: "; ".join(alias.text for alias in entry.aliases if alias.via == role)
            for role in ALIAS_ROLES
        },
    }


def read_back(entry: Entry) -> Entry:
    """What a reader makes of those cells alone."""
    return _EXPORTED.entry([cleaned(guarded(cell)) for cell in plain_cells(entry).values()])


def as_resaved(entry: Entry) -> Entry:
    """What a sense that was read from cells would be, had a spreadsheet opened and saved them."""
    headwords = tuple(Headword(resaved(headword.word)) for headword in entry.headwords)
    return replace(entry, id=None if entry.id is None else resaved(str(entry.id)), headwords=headwords)


_ROLES = list(plain_cells(Entry("")))
_EXPORTED = Table(Columns(_ROLES, {role: [at] for at, role in enumerate(_ROLES)}), None, True)


def detailed(entry: Entry, text: str, word_cell: str) -> Generator[Record, None, Entry]:
    """A sense with an export's details put back, except where a person has edited the cell since."""
    try:
        details: dict[str, Any] = orjson.loads(text)
        vectors = {space: np.array(row, np.float32) for space, row in details.pop("vectors", {}).items()}
        is_as_written = details.pop(AS_WRITTEN, False)
        metadata = take_metadata(details) if "_metadata" in details else Metadata()
        stated = to_entry({"gloss": "", **details}, vectors, entry.place)
        shown = read_back(stated if "headwords" in details else replace(stated, headwords=entry.headwords))
    except (AttributeError, TypeError, ValueError):
        raise refusal(
            entry.place, f"the cell under {DETAILS} is damaged. Empty it, or export again"
        ) from None
    fields = [name for name in ("id", "headwords", "pos", "gloss", "examples", "aliases") if name in details]
    kept = {name: getattr(stated, name) for name in fields if getattr(shown, name) == getattr(entry, name)}
    for name in ("id", "headwords"):
        is_changed = name in details and name not in kept
        if is_changed and getattr(as_resaved(shown), name) == getattr(entry, name):
            kept[name] = getattr(stated, name)
            yield Skipped("change that a spreadsheet makes to an id or a word, as from 007 to 7")
    if "examples" not in kept and len(stated.examples) > 1 and "\n" not in "".join(stated.examples):
        kept["examples"] = tuple(_words("\n".join(entry.examples).split("\n")))
    if "aliases" in details and "aliases" not in kept:
        owned = {(alias.text, alias.via): alias for alias in reversed(stated.aliases)}
        listed = [owned.get((alias.text, alias.via), alias) for alias in entry.aliases]
        kept["aliases"] = (*listed, *(alias for alias in stated.aliases if alias.via not in ALIAS_ROLES))
    extra = {**stated.extra, **entry.extra}
    entry = replace(entry, **kept, vectors=vectors, relations=stated.relations, extra=extra)
    yield metadata
    if ("headwords" in details or "|" in word_cell) and "headwords" not in kept:
        known = {headword.word: headword for headword in stated.headwords}
        words = list(_words(word_cell.split(" | " if "|" in "".join(known) else "|")))
        aliases = moved_aliases(entry.aliases, [headword.word for headword in stated.headwords], words)
        if lost := len(entry.aliases) - len(aliases):
            yield Skipped("alias of a headword that its row no longer has", lost)
        entry = replace(entry, headwords=tuple(known.get(w, Headword(w)) for w in words), aliases=aliases)
    return entry if is_as_written else without_html(entry)


def moved_aliases(aliases: Sequence[Alias], before: list[str], after: list[str]) -> tuple[Alias, ...]:
    """Each alias follows its word. A synonym, or any alias of a row's only word, outlasts that word."""
    now = {word: place for place, word in enumerate(after)}
    places = {place: now[word] for place, word in enumerate(before) if word in now}
    return tuple(
        replace(alias, headword=places.get(alias.headword, 0))
        for alias in aliases
        if alias.headword in places or alias.via in ("synonym", "abbreviation") or len(before) < 2
    )
