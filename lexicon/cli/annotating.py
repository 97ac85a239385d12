"""The command that annotates documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from lexicon.checks import ANNOTATION_METHODS, DOCUMENT_FORMATS
from lexicon.cli.options import (
    db_option,
    dictionary_option,
    encoding_option,
    json_option,
    open_dictionary,
    wants_json,
)
from lexicon.cli.output import count, is_terminal, note, show
from lexicon.display import cell
from lexicon.errors import InputError

if TYPE_CHECKING:
    from lexicon.annotate.views import Document


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@dictionary_option
@click.option("-o", "--output", metavar="FILE", help="Write a page, or JSON if the name ends in .json.")
@click.option(
    "--format", type=click.Choice(DOCUMENT_FORMATS, False), help="[default: by the name, else by the content]"
)
@click.option(
    "--min-score", type=float, help="Keep mentions that score this much, from 0 (all of them) to 1."
)
@click.option("--method", type=click.Choice(ANNOTATION_METHODS, False), help="[default: context]")
@click.option("--encoder", metavar="MODEL", help="A Hugging Face model, a folder, or none (works offline).")
@click.option("--space", metavar="NAME", help="The vectors that maxids compares. [default: the encoder's]")
@encoding_option
@json_option
@db_option
def annotate(
    files: tuple[str, ...],
    dictionary: str | None,
    output: str | None,
    format: str | None,
    encoding: str | None,
    **options: Any,
) -> None:
    """Find the dictionary's words in text, Markdown or HTML, and choose the sense of each.

    A FILE may be a folder, an archive, or - for standard input.

    \b
    Examples:
      lexicon annotate README.md -d glossary
      lexicon annotate chapter.txt -o chapter.html
      lexicon annotate docs/ --json
      echo "She sat on the bank of the river." | lexicon annotate -
    """
    from lexicon.annotate import views
    from lexicon.annotate.markup import format_of
    from lexicon.formats.files import prose
    from lexicon.formats.files.output import save
    from lexicon.formats.registry import suffix

    found, totals = open_dictionary(dictionary), {"document": 0, "mention": 0}
    is_several = len(files) > 1 or prose.holds_several(files[0])
    if output and any(prose.is_same(file, output) for file in files):
        raise InputError(
            f"{output} is one of the documents, and would be overwritten. Choose another output."
        )

    def annotated() -> Iterator[Document]:
        for name, text, by_name in prose.documents(files, encoding, output):
            its_format = format or by_name or format_of(text)
            mentions = found.annotate(text, format=its_format, **options)
            totals["document"] += 1
            totals["mention"] += len(mentions)
            yield views.Document(name, text, its_format, mentions)

    if (wants_json() and not output) or (output and suffix(output) == ".json"):
        save(output or "-", _as_json(annotated(), is_several))
    elif output:
        save(output, (part.encode() for part in views.as_page(", ".join(files), annotated())))
    else:
        for document in annotated():
            text = views.as_text(document, is_terminal())
            click.echo(f"── {cell(document.name)}\n{text}\n" if is_several else text)
    summary = f"{count(totals['mention'], 'mention')} in {count(totals['document'], 'document')}"
    if output and output != "-":
        show(
            {"output": output, "documents": totals["document"], "mentions": totals["mention"]},
            f"Wrote {summary} to {output}.",
        )
    elif not totals["mention"] and not wants_json():
        note(f"No word of {found.name} was found.")


def _as_json(documents: Iterable[Document], names_files: bool) -> Iterator[bytes]:
    """One array, with a line for each mention, written as each document is done."""
    from lexicon.api.plain import to_json

    separator = b"[\n"
    for document in documents:
        opening = b'{"file":%s,' % to_json(document.name) if names_files else b"{"
        for mention in document.mentions:
            yield separator + opening + to_json(mention)[1:]
            separator = b",\n"
    yield b"\n]\n" if separator == b",\n" else b"[]\n"


COMMANDS: list[click.Command] = [annotate]
