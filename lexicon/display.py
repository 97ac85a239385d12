"""Rows as text: for a terminal, and for a notebook."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WIDEST_PADDING = 48


class Rows(list[tuple[Any, ...]]):
    """The rows of a query, with the names of its columns."""

    def __init__(self, columns: Iterable[str], rows: Iterable[tuple[Any, ...]]) -> None:
        super().__init__(rows)
        self.columns = list(columns)

    def __str__(self) -> str:
        return text_table(self.columns, self)

    def _repr_html_(self) -> str:
        return html_table(self.columns, self)


def cell(value: object) -> str:
    """A value on one line, with nothing in it that a terminal would obey."""
    if isinstance(value, float):
        return format(value, ".4f" if 1e-3 <= abs(value) < 1 else ".4g" if abs(value) < 1000 else ".0f")
    if hasattr(value, "tolist") and isinstance(numbers := value.tolist(), list):
        shown = numbers if len(numbers) <= 8 else [*numbers[:4], f"… {len(numbers)} numbers"]
        return f"[{', '.join(map(cell, shown))}]"
    if isinstance(value, list) and any(hasattr(item, "tolist") for item in value):
        return f"[{', '.join(map(cell, value))}]"
    return "" if value is None else _CONTROLS.sub(" ", str(value))


def text_table(columns: Sequence[str], rows: Sequence[Sequence[object]], isolate: bool = False) -> str:
    """Aligned columns. `isolate` keeps a terminal from running neighbouring right-to-left cells together."""
    lines = [[cell(value) for value in row] for row in [columns, *rows]]
    sizes = [list(map(_width, line)) for line in lines]
    widths = [min(max(column), _WIDEST_PADDING) for column in zip(*sizes, strict=True)]
    numeric = [any(type(row[i]) in (int, float) for row in rows) for i in range(len(columns))]

    def padded(text: str, size: int, width: int, is_number: bool) -> str:
        if isolate and _RIGHT_TO_LEFT.search(text):
            text = f"\u2068{text}\u2069"
        return " " * (width - size) + text if is_number else text + " " * (width - size)

    text = [
        "  ".join(map(padded, *line, widths, numeric)).rstrip() for line in zip(lines, sizes, strict=True)
    ]
    return "\n".join([text[0], "  ".join("─" * width for width in widths), *text[1:]])


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # which takes a sixth of a lookup's time to load

    return wcswidth(text)


def html_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, values: Sequence[object]) -> str:
        cells = (f'<{tag} dir="auto" style="text-align:start">{html.escape(cell(v))}</{tag}>' for v in values)
        return f"<tr>{''.join(cells)}</tr>"

    return f"<table>{line('th', columns)}{''.join(line('td', row) for row in rows)}</table>"
