"""KSAA's mapped files, whose records join an English gloss to an Arabic sense's id and vectors."""

from collections.abc import Iterable


def is_mapped(fields: Iterable[str]) -> bool:
    return not {"arword", "argloss"}.isdisjoint(map(str.lower, fields))
