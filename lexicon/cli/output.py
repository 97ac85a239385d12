"""Results go to standard output, as text or as JSON; notes go to standard error."""

import sys
from collections.abc import Iterable, Sequence

import click

from lexicon.cli.options import wants_json
from lexicon.tables import text_table


def note(text: str) -> None:
    click.echo(text, err=True)


def is_terminal() -> bool:
    return bool(sys.stdout and sys.stdout.isatty())


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def show(result: object, text: str, details: bool = False) -> None:
    """Print `result` under --json, and otherwise `text`."""
    if wants_json():
        from lexicon.api.plain import to_json

        click.echo(to_json(result, details))
    elif text:
        click.echo(text)


def show_rows(result: object, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    show(result, "" if wants_json() or not columns else text_table(columns, list(rows), is_terminal()))


def show_records(records: Sequence[object], *fields: str) -> None:
    show_rows(records, fields if records else (), ([getattr(r, field) for field in fields] for r in records))
