"""The commands for searching."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

import click

from lexicon.cli.demo import demo
from lexicon.cli.options import (
    db_option,
    dictionary_option,
    encoding_option,
    json_option,
    open_dictionary,
    space_option,
    wants_json,
)
from lexicon.cli.output import count, note, show, show_records
from lexicon.display import cell
from lexicon.errors import InputError
from lexicon.records import Match

_LINES = 2_000
_count_option = click.option("-n", default=10, show_default=True, help="How many words.")
_pos_option = click.option("--pos", help="Only this part of speech, such as noun, v or adj.")
_pattern_option = click.option("--pattern", help="Only words that fit this: * is any letters, and ? is one.")


def show_matches(matches: Sequence[Match]) -> None:
    show_records(matches, "word", "pos", "score", "gloss")


@click.command()
@click.argument("text", nargs=-1)
@dictionary_option
@_count_option
@_pos_option
@_pattern_option
@click.option("--space", metavar="NAME", help="Rank by the description's predicted vector in this space.")
@click.option("--encoder", metavar="MODEL", help="A Hugging Face model, a folder, or none (works offline).")
@click.option("--batch", metavar="FILE", help="A file with a description on each line; - is standard input.")
@encoding_option
@json_option
@db_option
def search(
    text: tuple[str, ...],
    dictionary: str | None,
    n: int,
    pos: str | None,
    pattern: str | None,
    space: str | None,
    encoder: str | None,
    batch: str | None,
    encoding: str | None,
) -> None:
    """Find the word that a description means. The first search builds an index.

    \b
    Examples:
      lexicon search "fear of small spaces"
      lexicon search "a small songbird" --pos noun --pattern 'w??n'
      lexicon search "حيوان أليف يموء" -d ar --space electra
      lexicon search --batch descriptions.txt --json
    """
    if bool(text) == (batch is not None):
        raise InputError('Give either a description, as in `lexicon search "a young dog"`, or --batch FILE.')
    found = open_dictionary(dictionary)
    if batch is None:
        matches = found.search(" ".join(text), n, pos=pos, pattern=pattern, space=space, encoder=encoder)
        if not matches:
            reason = "passes the filters" if pos or pattern else "has anything in common with the description"
            note(f"No word of {found.name} {reason}.")
        return show_matches(matches)
    lines = _lines(batch, encoding)
    while chunk := list(islice(lines, _LINES)):
        results = found.search(chunk, n, pos=pos, pattern=pattern, space=space, encoder=encoder)
        for line, matches in zip(chunk, results, strict=True):
            if not wants_json():
                click.echo(f"\n{cell(line)}")
            show_matches(matches)


def _lines(location: str, encoding: str | None) -> Iterator[str]:
    from lexicon.checks import check_description
    from lexicon.formats.files.lines import lines
    from lexicon.formats.files.sources import texts

    for name, stream in texts(location, encoding):
        for number, line in lines(name, stream):
            check_description(line, f"{name}, line {number}")
            yield line


@click.command()
@click.argument("word", nargs=-1, required=True)
@dictionary_option
@space_option
@_count_option
@_pos_option
@_pattern_option
@json_option
@db_option
def similar(
    word: tuple[str, ...],
    dictionary: str | None,
    space: str | None,
    n: int,
    pos: str | None,
    pattern: str | None,
) -> None:
    """Show the words nearest in meaning to a word.

    \b
    Examples:
      lexicon similar happy
      lexicon similar كتاب -d ar --space electra -n 20
    """
    show_matches(open_dictionary(dictionary).similar(" ".join(word), space, n, pos=pos, pattern=pattern))


@click.command()
@dictionary_option
@click.option("--encoder", metavar="MODEL", help="A Hugging Face model or a folder. [default: by language]")
@click.option("--space", metavar="NAME", help="Where the vectors go. [default: the encoder's name]")
@json_option
@db_option
def embed(dictionary: str | None, encoder: str | None, space: str | None) -> None:
    """Store an encoder's vector for every sense. Searches then use that encoder.

    Run it again after an interruption or an update: it does only what is new.

    \b
    Examples:
      lexicon embed -d wordnet
      lexicon embed -d ar --encoder paraphrase-multilingual-MiniLM-L12-v2
    """
    done = open_dictionary(dictionary).embed(encoder, space)
    show(
        done,
        f"Encoded {count(done.encoded, 'sense')} with {done.encoder} in {done.seconds:.1f} s."
        f" The space {done.space} has {count(done.senses, 'vector')} of {done.dimensions} dimensions.",
    )


COMMANDS: list[click.Command] = [search, similar, embed, demo]
