"""The commands for searching."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import click

from lexicon.cli.demo import demo
from lexicon.cli.options import (
    db_option,
    dictionary_option,
    encoding_option,
    json_option,
    language_model_option,
    open_database,
    open_dictionary,
    space_option,
    wants_json,
)
from lexicon.cli.output import count, note, show, show_records, show_rows
from lexicon.display import cell
from lexicon.errors import InputError
from lexicon.records import WEAK, Match

_LINES = 2_000
_LENGTH = re.compile(r"\b([1-9]\d?)[ -]letter|\(([1-9]\d?)\)\W*$", re.IGNORECASE)
_END = r"\b(?:{})(?:s|ing|ning)? (?:with|in) (?:an? |the letter )?['\"]?([a-z])['\"]?(?=[,.;?!]|$| and )"
_count_option = click.option("-n", default=10, show_default=True, help="How many words.")
_pos_option = click.option("--pos", help="Only this part of speech, such as noun, v or adj.")
_pattern_option = click.option(
    "--pattern",
    help="Only words that fit this: * is any letters, ? one, # a consonant, @ a vowel; //abc an anagram;"
    " -abc or +abc at the end bars or allows letters; a comma joins patterns.",
)


def show_matches(matches: Sequence[Match]) -> None:
    show_records(matches, "word", "pos", "score", "gloss")


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "-d",
    "--dictionary",
    "names",
    metavar="NAME",
    multiple=True,
    help="Needed where there are several. Repeat it to search more than one.",
)
@_count_option
@_pos_option
@_pattern_option
@click.option("--min-score", type=float, metavar="S", help="Drop results that score less. Under 0.5 is weak.")
@click.option("--quick", is_flag=True, help="Skip the language model: much faster, and less often right.")
@language_model_option
@click.option("--space", metavar="NAME", help="Rank by the description's predicted vector in this space.")
@click.option("--encoder", metavar="MODEL", help="A Hugging Face model, a folder, or none (works offline).")
@click.option("--batch", metavar="FILE", help="A file with a description on each line; - is standard input.")
@encoding_option
@json_option
@db_option
def search(
    text: tuple[str, ...], names: tuple[str, ...], batch: str | None, encoding: str | None, **options: Any
) -> None:
    """Find the word that a description means. The first search builds an index.

    \b
    Examples:
      lexicon search "fear of small spaces"
      lexicon search "a small songbird" --pos noun --pattern 'w??n'
      lexicon search --pattern 'cr?ssw??d'
      lexicon search "money that clients still owe us" -d terms -d wordnet --min-score 0.5
      lexicon search --batch descriptions.txt --json
    """
    is_listing = not text and batch is None and options["pattern"]
    if bool(text) == (batch is not None) and not is_listing:
        raise InputError('Give either a description, as in `lexicon search "a young dog"`, or --batch FILE.')
    database = open_database()
    names = names or (database.dictionary().name,)
    if is_listing:
        lists = (database[name].words(options["pattern"], options["n"], pos=options["pos"]) for name in names)
        return _show_found([match for found in lists for match in found], names, options, is_scored=False)
    if (options["language_model"] or "").lower() == "none":
        note("Searching without a language model.")
    if batch is None:
        _show_found(database.search(" ".join(text), names, **options), names, options)
        if not options["pattern"] and (pattern := _pattern_in(" ".join(text))):
            note(
                f"A description is read for its meaning. To ask for that spelling, add --pattern '{pattern}'."
            )
        return None
    lines = _lines(batch, encoding)
    while chunk := list(islice(lines, _LINES)):
        answers = database.search([line for _, line in chunk], names, **options)
        for (place, line), matches in zip(chunk, answers, strict=True):
            if not wants_json():
                click.echo(f"\n{cell(line)}")
            if wants_json() or not line.strip():  # a note for each of many lines would help no program
                show_matches(matches)
            else:
                _show_found(matches, names, options, prefix=f"{cell(place)}: ")


def _pattern_in(description: str) -> str | None:
    """The pattern for what a solver adds to a clue: "7 letters", "(7)", "starts with b" or "ends in y"."""
    ends = (re.search(_END.format(verbs), description.lower()) for verbs in ("start|begin", "end"))
    first, last = (found[1] if found else "" for found in ends)
    if length := _LENGTH.search(description):
        return first + "?" * (int(length[1] or length[2]) - len(first + last)) + last
    return f"{first}*{last}" if first or last else None


def _show_found(
    matches: Sequence[Match],
    names: Sequence[str],
    options: Mapping[str, Any],
    is_scored: bool = True,
    prefix: str = "",
) -> None:
    for meant in dict.fromkeys(match.corrected for match in matches if match.corrected):
        note(f"{prefix}Searched for: {cell(meant)}")
    if not matches:
        note(prefix + _why_nothing(" or ".join(names), options))
    elif is_scored and matches[0].score < WEAK and options["space"] is None:
        note(f"{prefix}Nothing fits well. These come closest:")
    columns = ["word", "pos", *["score"] * is_scored, *["dictionary"] * (len(names) > 1)]
    rounded = (replace(match, score=round(match.score, 4)) for match in matches)
    rows = ([*(getattr(match, column) for column in columns), match.part or match.gloss] for match in rounded)
    show_rows(matches, [*columns, "gloss"] if matches else (), rows)


def _why_nothing(name: str, options: Mapping[str, Any]) -> str:
    if options["min_score"]:
        return f"Nothing fits well: no word of {name} scores {options['min_score']:g} or more."
    if options["pattern"]:
        return (
            f"No word of {name} fits {cell(options['pattern'])}{' and --pos' * bool(options['pos'])}."
            " Write ? for each unknown letter and * for any number, with spaces only between words."
        )
    if options["pos"]:
        return f"No word of {name} passes the filter --pos {options['pos']}."
    return f"Nothing fits well: no word of {name} has anything in common with the description."


def _lines(location: str, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Each description, after the words that say where it is."""
    from lexicon.checks import check_description
    from lexicon.formats.files.lines import lines
    from lexicon.formats.files.sources import texts

    for name, stream in texts(location, encoding):
        for number, line in lines(name, stream):
            place = f"{name}, line {number}"
            check_description(line, place)
            yield place, line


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
