"""The commands that fill, read and remove dictionaries."""

import sys
import time
from collections.abc import Mapping
from typing import Any

import click

from lexicon.cli.editing import differences_text
from lexicon.cli.options import (
    db_option,
    dictionary_option,
    encoding_option,
    json_option,
    open_database,
    open_dictionary,
    output_option,
    signature_options,
)
from lexicon.cli.output import count, note, show, show_records, show_rows
from lexicon.display import cell
from lexicon.errors import InputError


def _spaces(spaces: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({dimensions})" for name, dimensions in spaces.items())


def _shortened(text: str, width: int) -> str:
    return cell(text if len(text) <= width else text[: width - 1] + "…")


def _listed(texts: list[str], most: int) -> str:
    more = [f"and {len(texts) - most:,} more"] * (len(texts) > most)
    return ", ".join([_shortened(text, 60) for text in texts[:most]] + more)


@click.command("import")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--name", "-d", help="The dictionary. [default: the first source's name, up to its first dot]")
@click.option("--lang", help="A code such as en or ar. [default: from the file]")
@click.option("--format", help="The file's format. [default: from its name and content]")
@encoding_option
@click.option("--append", is_flag=True, help="Add to an existing dictionary, skipping identical senses.")
@click.option("--replace", is_flag=True, help="Update an existing dictionary, keeping the edits made in it.")
@click.option("--force", is_flag=True, help="With --replace: make the dictionary equal to the sources.")
@click.option(
    "--exported-at",
    metavar="CHANGE|none",
    callback=lambda _context, _option, text: int(text) if text and text.isdecimal() else text,
    help="With --replace: when an export was written, if it has lost its column _export.",
)
@click.option("--dry-run", is_flag=True, help="Show the difference, and write nothing.")
@click.option("--fit/--no-fit", default=True, help="Refit the models and graph spaces that this outdates.")
@click.option("--space", metavar="NAME", help="Read the sources as word vectors, into this space.")
@click.option("--link", metavar="NAME", help="Read mapped files, and link senses to this dictionary.")
@click.option("--word-column", metavar="COLUMN", help="A table's column of words, by name or number.")
@click.option("--gloss-column", metavar="COLUMN", help="A table's column of definitions.")
@click.option("--id-column", metavar="COLUMN", help="A table's column of ids.")
@click.option("--separator", metavar="TEXT", help="What stands between several words in one cell.")
@click.option("--sheet", metavar="SHEET", multiple=True, help="A sheet to read, by name or number.")
@signature_options
@json_option
@db_option
def import_(sources: tuple[str, ...], **options: Any) -> None:
    """Import files, folders, archives or URLs into one dictionary.

    Reads spreadsheets (CSV, TSV, xlsx, xls, ods), Markdown, JSON and YAML maps, StarDict, dictd,
    PyGlossary's tab files, WordNet, WN-LMF, OMW, Wiktextract, TEI, ISO LMF, TBX, SKOS, LIFT, task files,
    and word2vec, GloVe and fastText vectors.

    \b
    Examples:
      lexicon import glossary.xlsx --name terms
      lexicon import glossary.xlsx --name terms --replace --dry-run
      lexicon import glossary.xlsx --name terms --replace -m "Week 12"
      lexicon import terms.csv --word-column French --gloss-column Notes --separator '|'
      lexicon import en.train.json en.dev.json --name en
      lexicon import glove.6B.100d.txt --name en --space glove
      lexicon import ar.en.train.json --name ar --link en
    """
    database = open_database()
    started = time.perf_counter()
    imported = database.import_file(sources, **options)
    summary = imported.summary
    assert summary
    is_dry, is_update = options["dry_run"], options["append"] or options["replace"]
    verb, took = (
        ("Would import", "") if is_dry else ("Imported", f" in {time.perf_counter() - started:.1f} s")
    )
    if options["link"] is not None:
        lines = [f"{count(summary.added, 'link')} {'to add' if is_dry else 'added'}{took}"]
    elif (space := options["space"]) is not None:
        vectors = f"{count(summary.added, 'vector')} of {summary.spaces[space]} dimensions"
        lines = [f"{verb} {vectors} into {summary.name} as {space}{took}"]
    else:
        lines = [
            f"{verb} {summary.name}{took}",
            f"  language  {summary.language}",
            f"  senses    {summary.senses:,}",
            f"  spaces    {_spaces(summary.spaces) or 'none'}",
        ]
        if summary.aliases:
            lines.insert(
                3, f"  aliases   {summary.aliases:,} added (synonyms, and forms that are given or guessed)"
            )
        if is_update:
            changes = ("added", "changed", "removed", "unchanged")
            lines[2] += f" ({', '.join(f'{getattr(summary, change):,} {change}' for change in changes)})"
    if used := [f"{role}: {cell(', '.join(names))}" for role, names in summary.columns.items()]:
        lines.append(f"  columns   {'; '.join(used)}")
    if summary.extra:
        lines.append(f"  extra     {_listed(list(summary.extra), 30)}")
    for place, sense in enumerate(summary.sample):
        pos, aliases = f" ({cell(sense.pos)})" * bool(sense.pos), _listed(sense.aliases, 3)
        words = f"{_listed(sense.words, 5) or '(no word)'}{pos}{aliases and f' [{aliases}]'}"
        lines.append(f"  {'' if place else 'first':<9} {words}: {_shortened(sense.gloss, 80)}")
    lines += [f"  left out  {number:,} × {cell(reason)}" for reason, number in summary.skipped.items()]
    if gone := [_shortened(word, 60) for word in summary.removed_words]:
        more = f" and {summary.removed - len(gone):,} more" * (summary.removed > len(gone))
        lines.append(f"  removed   {', '.join(gone)}{more}")
    lines += [f"  refitted  {what}" for what in summary.refitted]
    lines += [f"  to do     {what}" for what in summary.outdated]
    if summary.exported_at is not None and not options["force"]:
        lines.append(
            f"  base      its export at change {summary.exported_at}; what others have edited since stays"
        )
    if options["replace"] and summary.sample and summary.exported_at is None:
        lines.append("  base      this file from now on: the next update is compared with it")
    if summary.reordered:
        lines.append("  order     the senses take the file's order, which differs from theirs")
    if is_update and summary.change:
        lines.append(f"  change    {summary.change}, which `diff` shows and `revert` undoes")
    if is_dry:
        lines += filter(None, [differences_text(summary.differences), "Nothing was written."])
    show(summary, "\n".join(lines))


@click.command("list")
@json_option
@db_option
def list_() -> None:
    """List the dictionaries, with their counts and spaces.

    \b
    Example:
      lexicon list --json
    """
    if not (found := open_database().list()):
        note("There is no dictionary yet. Add one with `lexicon import FILE`.")
    columns = ["name", "language", "senses", "spaces", "source"] if found else []
    show_rows(found, columns, ([d.name, d.language, d.senses, _spaces(d.spaces), d.source] for d in found))


@click.command()
@click.argument("name")
@click.option("--space", metavar="NAME", help="Remove only this space.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@signature_options
@json_option
@db_option
def drop(name: str, space: str | None, yes: bool, **signature: str | None) -> None:
    """Remove a dictionary for good, with its history, or one of its spaces.

    \b
    Examples:
      lexicon drop ar --yes
      lexicon drop en --space glove
    """
    database = open_database()
    with database[name]._handle.snapshot() as snapshot:
        info = snapshot.header.info()
        if space is not None:
            snapshot.header.any_space(space)  # before the question, not after it
    what = name if space is None else f"the space {space} of {name}"
    holding = f", with its {count(info.senses, 'sense')} and its history" if space is None else ""
    try:
        yes = yes or click.confirm(f"Drop {what}{holding}?", err=True)
    except click.Abort:
        note("")
    if not yes:
        raise InputError("Nothing was dropped. Answer y, or give --yes.")
    database.drop(name, space=space, **signature)
    show({"dropped": name} | ({} if space is None else {"space": space}), f"Dropped {what}.")


@click.command()
@dictionary_option
@click.option("--space", metavar="NAME", help="Write only this space's vectors. [default: the source's]")
@click.option(
    "--format", help="json, jsonl, csv, xlsx, tbx, tei, wn-lmf or word2vec. [default: from the file's name]"
)
@click.option("--unmarked", is_flag=True, help="Take the vowel marks off the keys of word vectors.")
@output_option
@json_option
@db_option
def export(dictionary: str | None, output: str, **options: Any) -> None:
    """Write a dictionary to a file that `import` reads back, or a space's word vectors.

    \b
    Examples:
      lexicon export -d ar -o ar.jsonl.gz
      lexicon export -d terms -o terms.xlsx
      lexicon export -d terms -o terms.tbx
      lexicon export -d en --space glove --format word2vec -o glove.txt
    """
    from lexicon.formats.registry import wants_vectors

    written = open_dictionary(dictionary).export(output, **options)
    unit = "word" if wants_vectors(output, options["format"]) else "sense"
    left_out = [f"  left out  {number:,} × {cell(reason)}" for reason, number in written.skipped.items()]
    if output != "-":
        result = {"output": output, f"{unit}s": int(written), "skipped": written.skipped}
        show(result, "\n".join([f"Wrote {count(written, unit)} to {output}.", *left_out]))
    elif left_out:
        note("\n".join(left_out))


@click.command()
@click.argument("word", nargs=-1, required=True)
@click.option("--root", is_flag=True, help="WORD is a root: show the senses of its headwords.")
@dictionary_option
@json_option
@db_option
def lookup(word: tuple[str, ...], root: bool, dictionary: str | None) -> None:
    """Show the senses of a word, however it is spelled or inflected.

    \b
    Examples:
      lexicon lookup mice -d en
      lexicon lookup وبالكتاب -d ar
      lexicon lookup ك-ت-ب --root -d ar
    """
    found, text = open_dictionary(dictionary), " ".join(word)
    senses = found.lookup(text, root=root)
    if not senses and root:
        note(f"{found.name} has no headword of the root {text!r}.")
        if roots := dict.fromkeys(sense.root for sense in found.show(text) if sense.root):
            note(f"As a word, it has the root: {', '.join(roots)}")
    elif not senses:
        note(f"{found.name} has no entry for {text!r}.")
        if near := found.suggest(text):
            note(f"Did you mean: {', '.join(near)}")
    show_records(senses, "id", "word", "pos", "via", "gloss")


@click.command()
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print the rows as CSV.")
@json_option
@db_option
def sql(query: str, as_csv: bool) -> None:
    """Run SQL on the views and functions. A QUERY of - is read from standard input.

    \b
    Examples:
      lexicon sql "select via, count(*) from aliases group by 1"
      lexicon sql "select lexicon.predict('ar', 'حيوان أليف يموء', 'sgns')" --json
    """
    rows = open_database().sql(sys.stdin.read() if query == "-" else query)
    if as_csv:
        from lexicon.formats.tables.csv_writer import csv_lines

        sys.stdout.buffer.writelines(csv_lines(rows.columns, rows))
    else:
        names = [
            f"{name}_{rows.columns[:place].count(name) + 1}" if name in rows.columns[:place] else name
            for place, name in enumerate(rows.columns)
        ]
        show_rows([dict(zip(names, row, strict=True)) for row in rows], rows.columns, rows)


COMMANDS = [import_, list_, drop, export, lookup, sql]
