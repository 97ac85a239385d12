"""The `lexicon` command. A command parses, calls the API and presents; heavy modules load when it runs."""

import gc
import io
import signal
import sys
import warnings

import click

from lexicon.cli import db, dictionaries, predicting, searching, serving, training
from lexicon.cli.options import db_option
from lexicon.cli.output import note
from lexicon.errors import Error, UnknownGlossWarning


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="lexicon-db")
@db_option
def lexicon() -> None:
    """A dictionary service that computes the meaning of a gloss.

    \b
    Examples:
      lexicon import ar.train.json --name ar
      lexicon predict ar.dev.json -d ar -o out.json
      lexicon score out.json ar.dev.json
      lexicon explain "حيوان أليف يموء" -d ar --space electra
    """


for module in (dictionaries, predicting, searching, training, serving, db):
    for command in module.COMMANDS:
        lexicon.add_command(command)


def main() -> None:
    gc.set_threshold(100_000)  # imports and batches make many objects and few cycles
    warnings.simplefilter("always", UnknownGlossWarning)
    warnings.showwarning = lambda message, *_, **__: note(f"Note: {message}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(lexicon(prog_name="lexicon", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        note("Interrupted.")
        sys.exit(128 + signal.SIGINT)
    except (Error, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
    finally:
        gc.freeze()  # or the interpreter spends a tenth of a second collecting on its way out
