"""The commands that learn a space from the definitions, and measure it."""

from typing import Any

import click

from lexicon.cli.options import (
    db_option,
    dictionary_option,
    encoding_option,
    json_option,
    open_dictionary,
    space_option,
)
from lexicon.cli.output import as_flag, count, note, show, show_rows
from lexicon.train import TRAINERS
from lexicon.train.settings import SEED, SETTINGS

_seed_option = click.option("--seed", type=int, default=0, help=SEED.help)
_METHODS = "\b\nMethods:\n" + "\n".join(f"  {name:9} {trainer.summary}" for name, trainer in TRAINERS.items())


def _settings_options(command: Any) -> Any:
    for name, setting in reversed(SETTINGS.items()):
        kind = click.Choice(setting.choices) if setting.choices else setting.kind
        is_flag = setting.kind is bool
        add = click.option(as_flag(name), name, type=kind, is_flag=is_flag, default=None, help=setting.help)
        command = add(command)
    return command


@click.command(epilog=_METHODS)
@click.argument("method")
@dictionary_option
@click.option("--space", metavar="NAME", help="The space to make. [default: the method's name]")
@click.option("--from", "from_", metavar="NAME", help="The space to start from.")
@click.option(
    "--corpus", metavar="FILE", help="word2vec, glove, dict2vec: text to train on. [default: the definitions]"
)
@click.option("--split", metavar="DIR", help="ae, cpae, hill: train on a split, and stop early.")
@click.option("--relations", is_flag=True, help="graph: use the relations between senses too.")
@click.option("--replace", is_flag=True, help="Overwrite a space of that name.")
@_seed_option
@_settings_options
@encoding_option
@json_option
@db_option
def train(method: str, dictionary: str | None, **options: Any) -> None:
    """Learn a space from the definitions. If it is interrupted, the same command resumes it.

    \b
    Examples:
      lexicon train graph -d wordnet --space graph
      lexicon train cpae -d wordnet --from w2v --space cpae --lambda 16
    """
    done = open_dictionary(dictionary).train(method, **options)
    owners = count(done.words, "word") + (f" and {count(done.senses, 'sense')}" if done.senses else "")
    show(
        done,
        f"Stored the space {done.space!r}: {owners} in {count(done.dimensions, 'dimension')},"
        f" in {done.seconds:,.1f} s{', resumed from a checkpoint' * done.resumed}.",
    )


@click.command()
@click.argument("files", nargs=-1, required=True)
@dictionary_option
@space_option
@encoding_option
@json_option
@db_option
def similarity(files: tuple[str, ...], dictionary: str | None, **options: Any) -> None:
    """Score a space on rated word pairs: Spearman's ρ, the share of pairs with vectors, and ρ over those.

    \b
    Example:
      lexicon similarity SimLex-999.txt MEN_dataset_lemma_form.test -d wordnet --space graph
    """
    results = open_dictionary(dictionary).similarity(files, **options)
    rows = [(r.file, r.pairs, r.rho, r.coverage, r.covered_rho) for r in results]
    show_rows(results, ("file", "pairs", "rho", "coverage", "covered_rho"), rows)


@click.command()
@dictionary_option
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder to write.")
@click.option("--train", default=0.2, show_default=True, help="The least share of definitions to train on.")
@click.option("--validation", default=0.0125, show_default=True, help="The least share to validate on.")
@click.option("--corpus", metavar="FILE", help="The text to count words in. [default: the glosses]")
@click.option("--replace", is_flag=True, help="Overwrite the files of an earlier split.")
@_seed_option
@encoding_option
@json_option
@db_option
def split(dictionary: str | None, output: str, **options: Any) -> None:
    """Write training, validation and test sets that share no word and no definition.

    \b
    Example:
      lexicon split -d wordnet -o parts
    """
    parts = open_dictionary(dictionary).split(output, **options)
    columns = ("part", "senses", "words", "definitions", "definitions / word", "average count")
    rows = [
        (p.part, p.senses, p.words, p.definitions, p.definitions_per_word, p.average_count) for p in parts
    ]
    show_rows(parts, columns, rows)
    note(f"Wrote {', '.join(part.file for part in parts)}.")


COMMANDS = [train, similarity, split]
