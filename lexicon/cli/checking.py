"""The command that checks a dictionary."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

import click

from lexicon.cli.options import db_option, dictionary_option, json_option, open_dictionary
from lexicon.cli.output import count, show
from lexicon.display import cell

if TYPE_CHECKING:
    from lexicon.review import Finding

_MOST_SHOWN = 10


@click.command()
@dictionary_option
@click.option("--kind", metavar="KIND", multiple=True, help="Look for this kind only, and show all of it.")
@json_option
@db_option
def check(dictionary: str | None, kind: tuple[str, ...]) -> None:
    """Find what an editor would want to fix. The exit status is 1 if there are errors.

    The errors are no-headword, no-gloss, doubled-mark, duplicate, broken-relation and broken-reference.
    The warnings are number-headword, shared-gloss, near-duplicate, uses-own-word, circle and undefined-word.

    \b
    Examples:
      lexicon check -d terms
      lexicon check -d terms --kind circle --kind near-duplicate
    """
    findings, lines = open_dictionary(dictionary).check(kind), []
    for name, grouped in groupby(findings, attrgetter("kind")):
        group = sorted(grouped, key=attrgetter("is_error"), reverse=True)
        lines.append(f"{name}: {_counted(group)}")
        for finding in group if kind else group[:_MOST_SHOWN]:
            where = " ".join(filter(None, [finding.word, finding.id and f"({finding.id})"]))
            lines.append(f"  {cell(where)}: {cell(finding.message)}")
        if not kind and len(group) > _MOST_SHOWN:
            lines.append(f"  and {len(group) - _MOST_SHOWN:,} more, which --kind {name} shows")
        lines.append("")
    lines.append(f"Found {_counted(findings) or 'nothing to fix'}.")
    show(findings, "\n".join(lines))
    if any(finding.is_error for finding in findings):
        raise SystemExit(1)


def _counted(findings: "list[Finding]") -> str:
    kinds = Counter("error" if finding.is_error else "warning" for finding in findings)
    return " and ".join(count(number, noun) for noun, number in sorted(kinds.items()))


COMMANDS = [check]
