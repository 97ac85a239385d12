"""Results go to standard output, as text or as JSON; notes go to standard error."""

import shlex
import sys
from collections.abc import Iterable, Sequence

import click

from lexicon.cli.options import wants_json
from lexicon.display import text_table
from lexicon.errors import Message, worded

_SHORT = {"dictionary": "-d", "n": "-n", "output": "-o"}


def as_flag(name: str, value: str = "") -> str:
    flag = _SHORT.get(name) or "--" + name.rstrip("_").replace("_", "-")
    return f"{flag} {shlex.quote(value)}" if value else flag


def text_of(raised: object) -> str:
    """The message of an error or a warning, for `note` to word."""
    return raised.message if isinstance(raised, Message) else str(raised)


def note(text: str) -> None:
    click.echo(worded(text, as_flag), err=True)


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
