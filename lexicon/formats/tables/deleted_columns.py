"""An exported table that comes back without some columns says nothing of what they held."""

from collections.abc import Collection
from dataclasses import replace
from typing import cast

from lexicon.formats.tables.languages import EXPORTED
from lexicon.formats.tables.rows import ALIAS_ROLES, detailed, moved_aliases, plain_cells
from lexicon.formats.tables.writer import row_of
from lexicon.formats.task.writer import dumps
from lexicon.formats.translations import TRANSLATIONS
from lexicon.records import Alias, Entry


def with_details(base: Entry, row: Entry) -> Entry:
    """`row`, which has only plain cells, with the details that an export gives `base`."""
    records = detailed(row, dumps(row_of(replace(base, vectors={}))[1]).decode(), plain_cells(row)["word"])
    try:
        while True:
            next(records)
    except StopIteration as end:
        return cast(Entry, end.value)


def deleted_columns(base: Entry, header: Collection[str]) -> list[str]:
    """The columns in which an export shows something of `base`, and that the header lacks."""
    cells = row_of(replace(base, vectors={}))[0]
    return [name for name, cell in cells.items() if cell and name not in header and name != "id"]


def with_columns(base: Entry, row: Entry, names: Collection[str]) -> Entry:
    """`row`, with what `base` has in these columns."""
    extra = dict(row.extra)
    for name in names:
        if found := EXPORTED.fullmatch(name):
            part, language = "words" if found[1] == "word" else "gloss", found[2]
            abroad = extra.get(TRANSLATIONS)
            abroad = abroad if isinstance(abroad, dict) else {}
            said = {**abroad.get(language, {}), part: base.extra[TRANSLATIONS][language][part]}
            extra[TRANSLATIONS] = {**abroad, language: said}
        elif name in base.extra:
            extra[name] = base.extra[name]
    return replace(
        row,
        pos=base.pos if "pos" in names else row.pos,
        examples=base.examples if "example" in names else row.examples,
        aliases=_aliases(base, row, [role for role in ALIAS_ROLES if role in names]),
        extra=extra,
    )


def _aliases(base: Entry, row: Entry, kinds: Collection[str]) -> tuple[Alias, ...]:
    if not kinds:
        return row.aliases
    before, after = ([headword.word for headword in each.headwords] for each in (base, row))
    old = base.aliases if before == after else moved_aliases(base.aliases, before, after)
    kept = [alias for alias in old if alias.via in kinds or alias in row.aliases]
    return (*kept, *(alias for alias in row.aliases if alias not in kept))
