"""The demo: WordNet, and what can be asked of it."""

from __future__ import annotations

import shlex
import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from lexicon.cli.options import db_option, language_model_option, open_database
from lexicon.cli.output import note
from lexicon.display import cell, text_table
from lexicon.errors import InputError
from lexicon.records import Match

if TYPE_CHECKING:
    from lexicon import Dictionary

NAME, SPACE = "wordnet", "graph"
_SEARCHES: tuple[tuple[str, dict[str, str]], ...] = (
    ("fear of being in a small closed space", {}),
    ("longing for the good old days", {}),
    ("opposite of permanent", {}),
    ("The lion is known for its loud ____.", {}),
    ("to speak very softly", {"pos": "verb"}),
    ("a small brown songbird", {"pattern": "w??n"}),
)
_GLOSSES = ("a bank or other institution that offers loans", "the steep bank of a river or stream")
_NEXT = """
Try next:
  lexicon search "the smell of rain on dry ground" -d wordnet --pos noun
  lexicon lookup mice -d wordnet
  lexicon similar happy -d wordnet --space graph
  lexicon embed -d wordnet                    # a few minutes, once: better searches for rare words
  lexicon serve                               # the same in a browser
  lexicon import glossary.xlsx --name terms   # a dictionary of your own"""


@click.command()
@click.option("--encoder", metavar="MODEL", help="A Hugging Face model, a folder, or none (works offline).")
@language_model_option
@db_option
def demo(encoder: str | None, language_model: str | None) -> None:
    """Import WordNet 3.0 as `wordnet`, and show what Lexicon does with it. A second run is quick.

    \b
    Example:
      lexicon demo
    """
    database = open_database()
    if is_new := NAME not in database:
        from lexicon.api.demo import wordnet_folder

        with wordnet_folder() as folder:
            note(f"Importing WordNet 3.0 (Princeton University) from {folder}.")
            database.import_file(folder, name=NAME)
        note("Indexing it for search. This happens once.")
    wordnet = database[NAME]
    if wordnet.info.language != "en":
        raise InputError(
            f"The demo needs the name {NAME!r}, but you have a dictionary of that name that is not English."
            " Use another database, or export that dictionary and drop it."
        )

    if is_new and encoder is None:
        _search(wordnet, _SEARCHES[0][0], encoder="none")
        note("\nThat went by shared words alone. Now the pretrained models read the dictionary, once.")
    if language_model:
        from lexicon.api.demo import fit_search

        fit_search(wordnet, encoder, language_model)
    for text, filters in _SEARCHES:
        _search(wordnet, text, **filters, **({"encoder": encoder} if encoder else {}))
    _compose(wordnet)
    click.echo(_NEXT)


def _search(wordnet: Dictionary, text: str, **options: Any) -> None:
    matches = wordnet.search(text, 3, **options)
    _command("search", text, **options)
    _show(matches)


def _compose(wordnet: Dictionary) -> None:
    if SPACE not in wordnet.info.spaces:
        note("\nLearning a vector for each sense from the definitions alone. This happens once.")
        _command("train", "graph", space=SPACE)
        wordnet.train("graph", space=SPACE)
    click.echo(
        "\nA gloss's meaning is composed from one sense of each of its words. See which `bank` is taken:"
    )
    for gloss in _GLOSSES:
        _command("explain", gloss, space=SPACE, method="maxids")
        explanation = wordnet.explain(gloss, SPACE, method="maxids")
        click.echo(explanation.text(_width(), sys.stdout.isatty()))
    click.secho(
        f'\n>>> lexicon.connect()["{NAME}"].predict({gloss!r}, "{SPACE}", method="maxids")', bold=True
    )
    click.echo(cell(wordnet.predict(gloss, SPACE, method="maxids")))


def _command(command: str, argument: str, **options: str) -> None:
    flags = (part for name, value in options.items() for part in (f"--{name}", value))
    click.secho(f"\n$ {shlex.join(['lexicon', command, argument, '-d', NAME, *flags])}", bold=True)


def _show(matches: list[Match]) -> None:
    room = max(_width() - max((len(match.word) for match in matches), default=0) - 14, 30)
    rows = [(m.word, m.pos, textwrap.shorten(m.gloss or "", room, placeholder="…")) for m in matches]
    click.echo(text_table(("word", "pos", "gloss"), rows))


def _width() -> int:
    return shutil.get_terminal_size((110, 0)).columns
