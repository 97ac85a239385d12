"""The commands as one group, and the exit status of whatever they raise."""

import errno
import io
import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from lexicon import errors
from lexicon.cli import (
    annotating,
    checking,
    db,
    dictionaries,
    editing,
    predicting,
    searching,
    serving,
    training,
)
from lexicon.cli.options import db_option
from lexicon.cli.output import note, text_of
from lexicon.cli.signals import die_by


class _ClosedPipeError(Exception):
    """Gets past click, which would exit with the status of a failure."""


@contextmanager
def _past_click() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise _ClosedPipeError from None
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None


def _refuse_repeats(context: click.Context, args: list[str], seen: set[str | None]) -> None:
    """click would let the last of two values win. An option that takes several is declared `multiple`."""
    command = context.command
    _, rest, given = command.make_parser(context).parse_args(list(args))
    for option in given:
        if not isinstance(option, click.Option) or option.multiple:
            continue
        if option.name in seen and (option.secondary_opts or not option.is_flag):
            names = "/".join(option.opts + option.secondary_opts)
            context.fail(f"{names} is given more than once, but it takes one value. Give it once.")
        seen.add(option.name)
    if isinstance(command, click.Group) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_repeats(click.Context(inner, context, rest[0], **inner.context_settings), rest[1:], seen)


class _Group(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _past_click():
            if not ctx.resilient_parsing:  # a shell's completion
                _refuse_repeats(ctx, args, set())
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _past_click():
            return super().invoke(ctx)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="lexicon-db")
@db_option
def lexicon() -> None:
    """A dictionary service that computes the meaning of a gloss.

    \b
    Examples:
      lexicon import glossary.xlsx --name terms
      lexicon search "money set aside for bad debts" -d terms
      lexicon annotate report.md -d terms
      lexicon import ar.train.json --name ar
      lexicon predict ar.dev.json -d ar -o out.json
      lexicon score out.json ar.dev.json
    """


for module in (dictionaries, editing, checking, predicting, searching, annotating, training, serving, db):
    for command in module.COMMANDS:
        lexicon.add_command(command)


def run() -> None:
    """Run the command that `sys.argv` names. A failure raises SystemExit."""
    warnings.simplefilter("always", errors.UnknownGlossWarning)
    warnings.showwarning = lambda message, *_, **__: note(f"Note: {text_of(message)}")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("Note: %(message)s"))
    logging.getLogger("lexicon").addHandler(handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows writes to a file or a pipe in a code page, which would turn Arabic into question marks.
        sys.stdout.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="replace")
    try:
        if status := _status():
            sys.exit(status)
    except (BrokenPipeError, _ClosedPipeError):
        if hasattr(signal, "SIGPIPE"):
            die_by(signal.SIGPIPE)
        os._exit(1)


def _status() -> int | None:
    try:
        status: int | None = lexicon(prog_name="lexicon", standalone_mode=False)
        if sys.stdout:
            sys.stdout.flush()
        return status
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 128 + signal.SIGINT
    except errors.Error as error:
        note(f"Error: {text_of(error)}")
    except BrokenPipeError:
        raise
    except OSError as error:
        remedy = " Free some space for the output, or in the temporary folder, which TMPDIR chooses."
        note(f"Error: {error}.{remedy * (error.errno in (errno.ENOSPC, errno.EDQUOT))}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or what could not be written fails again at exit
    return 1
