"""The `lexicon` command. A command parses, calls the API and presents; heavy modules load when it runs."""

import gc

from lexicon.cli import signals


def main() -> None:
    gc.set_threshold(100_000)  # imports and batches make many objects and few cycles
    try:
        with signals.handled():
            from lexicon.cli.group import run

            run()
    finally:
        gc.freeze()  # or the interpreter spends a tenth of a second collecting on its way out
