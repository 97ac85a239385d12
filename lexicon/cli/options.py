"""The options that several commands share, and the handles that they name."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

import lexicon

if TYPE_CHECKING:
    from lexicon import Dictionary, Lexicon

F = TypeVar("F", bound=Callable[..., Any])


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value not in (None, False):  # an empty --db is kept, to be refused
        context.meta[f"lexicon.{parameter.name}"] = value


db_option = click.option(
    "--db",
    metavar="URL",
    expose_value=False,
    callback=_remember,
    help="A PostgreSQL server of your own. [default: LEXICON_DATABASE_URL, else the embedded server]",
)
json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_remember, help="Print the result as JSON."
)
dictionary_option = click.option(
    "-d", "--dictionary", metavar="NAME", help="Which dictionary, if there are several."
)
space_option = click.option("--space", metavar="NAME", help="Which space, if there are several.")
encoding_option = click.option("--encoding", help="The input's encoding, such as cp1256. [default: utf-8]")
language_model_option = click.option(
    "--language-model",
    metavar="MODEL",
    help="A Hugging Face model, a folder, or none. [default: SmolLM2-360M, in a general English dictionary]",
)
output_option = click.option(
    "-o", "--output", required=True, metavar="FILE", help="The file to write; - for standard output."
)


def signature_options(command: F) -> F:
    """For every command that makes a change."""
    author = click.option(
        "--author", metavar="NAME", help="Who makes the change. [default: the system's user]"
    )
    return click.option("-m", "--message", metavar="TEXT", help="Why, for the log.")(author(command))


def chosen_db() -> str | None:
    return click.get_current_context().meta.get("lexicon.db")


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("lexicon.json"))


def open_database() -> Lexicon:
    return click.get_current_context().with_resource(lexicon.connect(chosen_db()))


def open_dictionary(name: str | None) -> Dictionary:
    return open_database().dictionary(name)
