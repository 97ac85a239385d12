"""The commands that predict vectors and score them."""

import shutil
from collections.abc import Callable
from typing import Any

import click

import lexicon
from lexicon.cli.options import (
    db_option,
    dictionary_option,
    encoding_option,
    json_option,
    language_model_option,
    open_dictionary,
    output_option,
    space_option,
)
from lexicon.cli.output import count, is_terminal, note, show, show_rows

_method_option = click.option("--method", help="learned or maxids. [default: learned]")
_spaces_option = click.option(
    "--space",
    metavar="NAME",
    multiple=True,
    help="A space to predict. May be repeated. [default: the task file's]",
)
_SETTINGS = [
    click.option(
        "--encoder", metavar="MODEL", help="A sentence encoder or a language model: a hub name or a folder."
    ),
    click.option("--target", metavar="NAME", help="Predict the vectors of this linked dictionary."),
    click.option("--rank-similarity", is_flag=True, help="Compare senses by rank, not by angle."),
    click.option("--second-pass", is_flag=True, help="Choose a sense for one-word glosses too."),
]


def _settings(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SETTINGS):
        command = option(command)
    return command


@click.command()
@click.argument("file")
@dictionary_option
@_spaces_option
@_method_option
@_settings
@output_option
@encoding_option
@json_option
@db_option
def predict(file: str, dictionary: str | None, output: str, **options: Any) -> None:
    """Predict a vector for each gloss of a task file, and write a submission.

    \b
    Examples:
      lexicon predict ar.dev.json -d ar -o out.json
      lexicon predict en.dev.json -d en --encoder Xenova/all-MiniLM-L6-v2 -o out.json
      lexicon predict ar.en.dev.json -d en --target ar --method maxids -o out.json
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
@click.option("--method", multiple=True, help="learned or maxids. May be repeated. [default: both]")
@_settings
@encoding_option
@json_option
@db_option
def evaluate(gold: str, dictionary: str | None, **options: Any) -> None:
    """Predict and score a task file, by each method in each space.

    \b
    Examples:
      lexicon evaluate en.dev.json -d en
      lexicon evaluate en.dev.json -d en --rank-similarity --second-pass    # adds a row for each
    """
    rows = open_dictionary(dictionary).evaluate(gold, **options)
    hidden = ("n", "in_dictionary", "words_in_dictionary", "intervals")
    columns = [column for column in rows[0] if column not in hidden and "distinct" not in column]
    show_rows(
        rows,
        [column.replace("glosses_per_s", "per s") for column in columns] + ["cos, 95%"],
        ([*map(row.get, columns), "{:.3f}–{:.3f}".format(*row["intervals"]["cos"])] for row in rows),
    )
    seen, words = rows[0]["in_dictionary"], rows[0]["words_in_dictionary"]
    note(
        f"{seen:,} of the {count(rows[0]['n'], 'gold record')} are in the dictionary itself"
        + (", so the scores are too good." if seen else ".")
        + f" It has the headwords of {words:,}." * (words > seen)
    )


@click.command()
@click.argument("gloss", nargs=-1, required=True)
@dictionary_option
@space_option
@_method_option
@_settings
@click.option("--details", is_flag=True, help="With --json, add all candidates and each part's share.")
@json_option
@db_option
def explain(gloss: tuple[str, ...], dictionary: str | None, details: bool, **options: Any) -> None:
    """Show how each word of a gloss is read, the sense chosen for it, and its weight.

    \b
    Example:
      lexicon explain "حيوان أليف يموء" -d ar --space electra
    """
    explanation = open_dictionary(dictionary).explain(" ".join(gloss), **options)
    text = explanation.text(shutil.get_terminal_size((130, 0)).columns, is_terminal())
    show(explanation.details() if details else explanation, text, details)


@click.command()
@dictionary_option
@click.option(
    "--space", metavar="NAME", multiple=True, help="Only this space. May be repeated. [default: all]"
)
@_settings
@click.option(
    "--search/--no-search",
    default=None,
    help="Build the search index too. [default: yes, if no option of prediction is given]",
)
@language_model_option
@click.option("--force", is_flag=True, help="Rebuild even what is up to date.")
@json_option
@db_option
def fit(dictionary: str | None, **options: Any) -> None:
    """Build the models and the search index now, so that their first use need not.

    SQL procedures and read-only users only use what is stored, so run this before they search or predict.
    A language model that is named here becomes the one that the dictionary is searched with.

    \b
    Examples:
      lexicon fit -d en
      lexicon fit -d en --target ar
    """
    ready = open_dictionary(dictionary).fit(**options)
    show({"ready": ready}, "\n".join(f"Ready: {name}" for name in ready))


COMMANDS = [predict, score, evaluate, explain, fit]
