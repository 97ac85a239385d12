"""The commands that show and change single senses, and those of history."""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

import click

from lexicon.cli.options import (
    F,
    db_option,
    dictionary_option,
    json_option,
    open_dictionary,
    signature_options,
    wants_json,
)
from lexicon.cli.output import count, note, show, show_rows
from lexicon.display import cell
from lexicon.records import Change, Difference, WholeSense

_MOST_RELATED = 12


def _pairs(context: click.Context, parameter: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} has no =. Write the field and its value, as in Owner=Ann.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in given)}


def _many(flag: str, metavar: str, help: str) -> Callable[[F], F]:
    return click.option(flag, metavar=metavar, multiple=True, help=help)


_set_option = click.option(
    "--set", metavar="KEY=VALUE", multiple=True, callback=_pairs, help="Give an extra field a value."
)
_via_option = click.option(
    "--via",
    metavar="KIND",
    help="The kind of the new aliases: abbreviation, plural, root… [default: synonym]",
)


def _value(value: object) -> str:
    is_nested = isinstance(value, dict) or (
        isinstance(value, list) and not all(type(v) is str for v in value)
    )
    if is_nested:
        return cell(json.dumps(value, ensure_ascii=False))
    return cell("; ".join(value) if isinstance(value, list) else value)


def _time(at: datetime) -> str:
    return f"{at.astimezone():%Y-%m-%d %H:%M}"


def _sense_text(sense: WholeSense) -> str:
    parts = [("id", sense.id), ("gloss", sense.gloss), *(("example", text) for text in sense.examples)]
    parts += [("root", sense.root)] if sense.root else []
    for via in dict.fromkeys(sense.via[alias] for alias in sense.aliases if alias != sense.root):
        parts.append((via, ", ".join(alias for alias in sense.aliases if sense.via[alias] == via)))
    for kind in dict.fromkeys(relation.kind for relation in sense.relations):
        targets = [
            f"{r.target} (no such sense)" if r.word is None else f"{r.word} ({r.target})"
            for r in sense.relations
            if r.kind == kind
        ]
        more = [f"and {len(targets) - _MOST_RELATED:,} more (--json lists all)"] * (
            len(targets) > _MOST_RELATED
        )
        parts.append((kind, ", ".join(targets[:_MOST_RELATED] + more)))
    parts += [(name, _value(value)) for name, value in sense.extra.items()]
    width = min(max(len(name) for name, _ in parts), 24)
    title = (", ".join(sense.words) or "(no word)") + f" ({sense.pos})" * bool(sense.pos)
    return "\n".join([cell(title), *(f"  {cell(name):{width}}  {cell(text)}" for name, text in parts)])


def differences_text(differences: Sequence[Difference]) -> str:
    """A list shows only the items that went and came, unless just their order changed."""
    lines = []
    for (id, word, action), found in groupby(differences, lambda each: (each.id, each.word, each.action)):
        lines.append(cell(f"{action} {word} ({id})" if word else f"{action} {id}"))
        for each in found:
            old, new = (
                v if isinstance(v, list) else [] if v is None else [v] for v in (each.before, each.after)
            )
            if isinstance(each.before, list) and isinstance(each.after, list):
                gone, come = [v for v in old if v not in new], [v for v in new if v not in old]
                old, new = (gone, come) if gone or come else (old, new)
            lines += [
                f"  {sign} {cell(each.field)}: {'; '.join(map(_item, items))}"
                for sign, items in (("-", old), ("+", new))
                if items
            ]
    return "\n".join(lines)


def _item(value: object) -> str:
    is_relation = isinstance(value, dict) and list(value) == ["kind", "target"]
    return (
        cell("=".join(map(str, value.values()))) if is_relation and isinstance(value, dict) else _value(value)
    )


def _counts(change: Change) -> str:
    return f"{count(change.added, 'sense')} added, {change.changed:,} changed, {change.removed:,} removed"


def _write(name: str | None, options: dict[str, Any], work: Callable[[Any], object], idle: str = "") -> None:
    """Make one edit, and say what it did and how to undo it."""
    found = open_dictionary(name)
    with found.change(options.pop("message"), author=options.pop("author")):
        [before], result, [after] = found.log(n=1), work(found), found.log(n=1)
        is_made = before.change != after.change
        text = differences_text(found.diff(after)) if is_made and not wants_json() else ""
    show(
        result,
        f"{text}\nThis is change {after.change}; `revert {after.change}` undoes it." if is_made else idle,
    )


@click.command("show")
@click.argument("word", metavar="WORD|ID", nargs=-1, required=True)
@dictionary_option
@json_option
@db_option
def show_(word: tuple[str, ...], dictionary: str | None) -> None:
    """Show whole entries: those of a word, or the sense with an id.

    \b
    Examples:
      lexicon show dog -d wordnet
      lexicon show 02084071-n -d wordnet --json
    """
    found, text = open_dictionary(dictionary), " ".join(word)
    if not (senses := found.show(text)):
        note(f"{found.name} has no entry or id {text!r}.")
        if near := found.suggest(text):
            note(f"Did you mean: {', '.join(near)}")
    show(senses, "\n\n".join(map(_sense_text, senses)))


@click.command()
@click.argument("word")
@click.argument("gloss")
@dictionary_option
@click.option("--id", help="The new sense's id. [default: one made from its text]")
@click.option("--pos", help="Its part of speech.")
@_many("--example", "TEXT", "An example of its use.")
@_many("--alias", "TEXT", "Another word that leads to it.")
@_via_option
@_many("--relation", "KIND=ID", "A relation to another sense.")
@_set_option
@signature_options
@json_option
@db_option
def add(word: str, gloss: str, dictionary: str | None, **options: Any) -> None:
    """Add a sense. --example, --alias, --relation and --set may be repeated.

    \b
    Example:
      lexicon add churn "the share of customers who leave" --pos noun --alias attrition --set Owner=Ann
    """
    _write(dictionary, options, lambda found: found.add(word, gloss, **options))


@click.command()
@click.argument("id")
@dictionary_option
@_many("--word", "WORD", "A new first headword; or, repeated, all the headwords.")
@click.option("--gloss", help="A new definition.")
@click.option("--pos", help="A new part of speech; '' for none.")
@_many("--add-word", "WORD", "Add a headword.")
@_many("--remove-word", "WORD", "Remove a headword, with its own forms.")
@_many("--add-example", "TEXT", "Add an example.")
@_many("--remove-example", "TEXT", "Remove an example.")
@_many("--add-alias", "TEXT", "Add an alias.")
@_many("--remove-alias", "TEXT", "Remove an alias.")
@_via_option
@_many("--add-relation", "KIND=ID", "Add a relation to another sense.")
@_many("--remove-relation", "KIND=ID", "Remove a relation.")
@_set_option
@_many("--unset", "KEY", "Remove an extra field.")
@signature_options
@json_option
@db_option
def edit(id: str, dictionary: str | None, word: tuple[str, ...], **options: Any) -> None:
    """Change what is named in a sense, and nothing else. Options that add, remove or set may be repeated.

    \b
    Examples:
      lexicon edit 02084071-n --gloss "a domesticated wolf" -m "Shorten it"
      lexicon edit 02084071-n --add-alias pooch --remove-example "the dog barked all night"
    """
    words = word[0] if len(word) == 1 else word or None
    idle = "Nothing changed: the sense was like that already."
    _write(dictionary, options, lambda found: found.edit(id, word=words, **options), idle)


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@dictionary_option
@signature_options
@json_option
@db_option
def remove(ids: tuple[str, ...], dictionary: str | None, **options: Any) -> None:
    """Remove senses. `revert` brings them back whole.

    \b
    Example:
      lexicon remove 02084071-n -m "A duplicate"
    """

    def work(found: Any) -> object:
        for id in dict.fromkeys(ids):
            found.remove(id)
        return found.log(n=1)[0]

    _write(dictionary, options, work)


@click.command()
@dictionary_option
@click.option("--id", help="Only the changes to this sense.")
@click.option("-n", type=int, help="How many changes. [default: all]")
@json_option
@db_option
def log(dictionary: str | None, **options: Any) -> None:
    """List the changes to a dictionary, the newest first.

    \b
    Examples:
      lexicon log -d terms -n 10
      lexicon log -d wordnet --id 02084071-n
    """
    changes = open_dictionary(dictionary).log(**options)
    rows = ([c.change, _time(c.at), c.author, c.added, c.changed, c.removed, c.message] for c in changes)
    show_rows(changes, ["change", "at", "author", "added", "changed", "removed", "message"], rows)


@click.command()
@click.argument("change", type=int)
@dictionary_option
@click.option("--id", help="Only what it did to this sense.")
@json_option
@db_option
def diff(change: int, dictionary: str | None, id: str | None) -> None:
    """Show what a change did, field by field.

    \b
    Example:
      lexicon diff 12 -d terms
    """
    if not (differences := open_dictionary(dictionary).diff(change, id=id)):
        note(f"Change {change} altered no sense's fields. `log` says what it was.")
    show(differences, "" if wants_json() else differences_text(differences))


@click.command()
@click.argument("change", type=int)
@dictionary_option
@click.option("--id", help="Undo only what it did to this sense.")
@click.option("--fit/--no-fit", default=True, help="Refit the models and graph spaces that this outdates.")
@signature_options
@json_option
@db_option
def revert(change: int, dictionary: str | None, **options: Any) -> None:
    """Undo a change, as a new change. It is refused if a later change altered the same field.

    \b
    Examples:
      lexicon revert 12 -d terms -m "The wrong file"
      lexicon revert 12 -d terms --id 7
    """
    made = open_dictionary(dictionary).revert(change, **options)
    show(made, f"Reverted change {change}: {_counts(made)}. This is change {made.change}.")


@click.command()
@click.option("--before", type=int, metavar="CHANGE", required=True, help="The oldest change to keep.")
@dictionary_option
@signature_options
@json_option
@db_option
def trim(before: int, dictionary: str | None, **options: Any) -> None:
    """Forget old changes for good. They can then not be reverted, nor exports older than them be merged.

    \b
    Example:
      lexicon trim --before 100 -d terms
    """
    trimmed = open_dictionary(dictionary).trim(before, **options)
    show({"trimmed": trimmed}, f"Trimmed {count(trimmed, 'change')} from the history.")


COMMANDS = [show_, add, edit, remove, log, diff, revert, trim]
