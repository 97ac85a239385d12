"""A text that is too long for a spreadsheet's cell goes on in further columns, such as `gloss…2`."""

import re
from collections import Counter
from collections.abc import Iterator

from lexicon.formats.tables.rows import Row

MARK = "…"
"""It stands on both sides of each cut, so that no piece loses its outer spaces or looks like a formula."""

FURTHER = re.compile(rf"(.+){MARK}\d+", re.DOTALL)


def pieces(name: str, text: str, size: int) -> dict[str, str]:
    """The cells of a long text, by their columns' names."""
    parts = [text[start : start + size] for start in range(0, len(text), size)]
    return {
        name + f"{MARK}{at + 1}" * (at > 0): MARK * (at > 0) + part + MARK * (at + 1 < len(parts))
        for at, part in enumerate(parts)
    }


def joined(rows: Iterator[Row], skipped: Counter[str]) -> Iterator[Row]:
    """The rows of a sheet, with such texts whole again, and their further columns empty."""
    if (first := next(rows, None)) is None:
        return
    number, header = first
    places = {title: at for at, title in enumerate(header)}
    named = ((FURTHER.fullmatch(title), at) for at, title in enumerate(header))
    further = {at: places[found[1]] for found, at in named if found and found[1] in places}
    yield number, ["" if at in further else title for at, title in enumerate(header)]
    for number, cells in rows:
        for at, start in further.items():
            if at < len(cells) and cells[at]:
                if cells[start].endswith(MARK):
                    cells[start] = cells[start].removesuffix(MARK) + cells[at].removeprefix(MARK)
                else:
                    skipped["rest of a long cell whose start was rewritten"] += 1
                cells[at] = ""
        yield number, cells
