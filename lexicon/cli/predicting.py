"""The commands that predict vectors and score them."""

import shutil
import sys
from typing import Any

import click

import lexicon
from lexicon.cli.options import (
    db_option,
    dictionary_option,
    encoding_option,
    json_option,
    open_dictionary,
    output_option,
    space_option,
)
from lexicon.cli.output import count, note, show, show_rows

_method_option = click.option("--method", help="maxids.")
_spaces_option = click.option(
    "--space", metavar="NAME", multiple=True, help="May be repeated. [default: those of the task file]"
)


@click.command()
@click.argument("file")
@dictionary_option
@_spaces_option
@_method_option
@output_option
@encoding_option
@json_option
@db_option
def predict(file: str, dictionary: str | None, output: str, **options: Any) -> None:
    """Predict a vector for each gloss of a task file, and write a submission.

    \b
    Example:
      lexicon predict ar.dev.json -d ar --method maxids -o out.json
    """
    records = open_dictionary(dictionary).predict_file(file, output, **options)
    if output != "-":
        show({"output": output, "records": records}, f"Wrote {count(records, 'prediction')} to {output}.")


@click.command()
@click.argument("predictions")
@click.argument("gold")
@encoding_option
@json_option
@db_option
def score(predictions: str, gold: str, encoding: str | None) -> None:
    """Score a submission against a task file. A lower rank is better; chance is 0.5.

    \b
    Example:
      lexicon score out.json ar.dev.json
    """
    scores = lexicon.score(predictions, gold, encoding=encoding)
    columns = ["space", *next(iter(scores.values()))]
    show_rows(scores, columns, ([space, *row.values()] for space, row in scores.items()))


@click.command()
@click.argument("gold")
@dictionary_option
@_spaces_option
@click.option("--method", multiple=True, help="May be repeated. [default: all]")
@encoding_option
@json_option
@db_option
def evaluate(gold: str, dictionary: str | None, **options: Any) -> None:
    """Predict and score a task file, by each method in each space.

    \b
    Example:
      lexicon evaluate en.dev.json -d en
    """
    rows = open_dictionary(dictionary).evaluate(gold, **options)
    columns = [column for column in rows[0] if column != "in_dictionary"]
    show_rows(rows, columns, ([row[column] for column in columns] for row in rows))
    seen = rows[0]["in_dictionary"]
    note(
        f"{seen:,} of the {count(rows[0]['n'], 'gold record')} are in the dictionary itself"
        + (", which flatters the scores." if seen else ".")
    )


@click.command()
@click.argument("gloss", nargs=-1, required=True)
@dictionary_option
@space_option
@_method_option
@json_option
@db_option
def explain(gloss: tuple[str, ...], dictionary: str | None, **options: Any) -> None:
    """Show how each word of a gloss is read, the sense chosen for it, and its weight.

    \b
    Example:
      lexicon explain "حيوان أليف يموء" -d ar --space electra
    """
    explanation = open_dictionary(dictionary).explain(" ".join(gloss), **options)
    show(explanation, explanation.text(shutil.get_terminal_size((130, 0)).columns, sys.stdout.isatty()))


COMMANDS = [predict, score, evaluate, explain]
