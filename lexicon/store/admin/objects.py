"""Applying the views and functions of `sql/objects`, whatever an earlier version left in their place."""

import hashlib
import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from psycopg import errors
from psycopg.sql import Literal

from lexicon.store.admin.access import as_owner, is_superuser
from lexicon.store.connection.executor import SQL
from lexicon.store.connection.session import Connection

_START = re.compile(r"^create or replace (?:view|function) lexicon\.(\w+)", re.MULTILINE)
_IMPORT = """try:
        from lexicon.procedures import calls
    except ImportError as error:
        plpy.error(
            f"The server's Python cannot import Lexicon ({error}). Run `lexicon db status`, and open a"
            " new connection. That command repairs the embedded server, and says what another lacks.",
            sqlstate="55000"
        )"""
# Replacing an object gives its definition's row in the catalog a new place.
_PRESENT = """
    select 'view', relname::text, c.oid, r.ctid::text from pg_class c join pg_rewrite r on ev_class = c.oid
    where relnamespace = 'lexicon'::regnamespace and relkind = 'v' and relname = any (%(names)s)
        and rulename = '_RETURN'
    union all
    select 'function', proname::text, oid, ctid::text from pg_proc
    where pronamespace = 'lexicon'::regnamespace and proname = any (%(names)s)
"""


class Definition(NamedTuple):
    """One CREATE OR REPLACE, and the statements that follow it."""

    name: str
    script: str

    @property
    def is_python(self) -> bool:
        return "language plpython3u" in self.script


@cache
def digest() -> str:
    """Changes with the scripts, and with the rules that are copied into them."""
    sources = [*(SQL / "objects").glob("*.sql"), *(SQL.parents[1] / "text").rglob("*.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()


@cache
def definitions() -> list[Definition]:
    from lexicon.store.admin.rules import rules

    values = {name: Literal(value).as_string() for name, value in rules().items()} | {"import": _IMPORT}
    text = "".join(path.read_text(encoding="utf-8") for path in sorted((SQL / "objects").glob("*.sql")))
    text = re.sub(rf"(?<!:):({'|'.join(values)})\b", lambda match: values[match[1]], text)
    starts = list(_START.finditer(text))
    ends = [start.start() for start in starts[1:]] + [len(text)]
    return [Definition(start[1], text[start.start() : end]) for start, end in zip(starts, ends, strict=True)]


def setting(connection: Connection, name: str) -> str | None:
    rows = connection.execute("select value from lexicon.setting where name = %s", [name]).fetchall()
    return rows[0][0] if rows else None


def pgvector_schema(connection: Connection) -> str:
    query = "select extnamespace::regnamespace::text from pg_extension where extname = 'vector'"
    return str(connection.execute(query).fetchall()[0][0])


def apply(connection: Connection) -> None:
    """Replace each object in place where PostgreSQL allows it, so that users' own views on it stay."""
    has_python = connection.execute("select from pg_extension where extname = 'plpython3u'").rowcount
    python = [found for found in definitions() if found.is_python]
    plain = [found for found in definitions() if not found.is_python]
    skipped = set() if has_python and is_superuser(connection) else {found.name for found in python}
    names = _names(connection) - skipped
    old = connection.execute(_PRESENT, {"names": list(names)}).fetchall()
    schema = pgvector_schema(connection)
    retired: list[tuple[str, int]] = []

    def retire(names: Collection[str]) -> None:
        for row in connection.execute(_PRESENT, {"names": list(names)}).fetchall():
            if row in old:
                kind, name, oid, _ = row
                connection.execute(f"alter {_target(connection, kind, oid)} rename to {name}_retired_{oid}")
                retired.append((kind, oid))

    def create(definition: Definition) -> None:
        script = definition.script.replace("@pgvector@", schema).encode()
        try:
            with connection.transaction():
                connection.execute(script, prepare=False)
        except (errors.InvalidTableDefinition, errors.InvalidFunctionDefinition):  # other columns or names
            retire([definition.name])
            connection.execute(script, prepare=False)

    with as_owner(connection):
        for definition in plain:
            create(definition)
    for definition in python:
        if definition.name not in skipped:
            create(definition)
    retire(names)
    _drop_unused(connection, retired)
    for pair in ("objects", digest()), ("names", " ".join(sorted({found.name for found in definitions()}))):
        connection.execute(
            "insert into lexicon.setting values (%s, %s)"
            " on conflict (name) do update set value = excluded.value",
            pair,
        )


def drop(connection: Connection) -> None:
    """Drop what may depend on the tables, but for the views and functions that a user's own objects need."""
    names = _names(connection) - {found.name for found in definitions() if found.is_python}
    present = connection.execute(_PRESENT, {"names": list(names)}).fetchall()
    _drop_unused(connection, [(kind, oid) for kind, _, oid, _ in present])


def _names(connection: Connection) -> set[str]:
    """Of this version's objects, and of those of the version that was applied last."""
    return {*(setting(connection, "names") or "").split(), *(found.name for found in definitions())}


def _target(connection: Connection, kind: str, oid: int) -> str:
    cast = "regclass" if kind == "view" else "regprocedure"
    [(name,)] = connection.execute(f"select {oid}::oid::{cast}::text")
    return f"{kind} {name}"


def _drop_unused(connection: Connection, objects: list[tuple[str, int]]) -> None:
    """They may need each other, so go round until no more will go."""
    left = list(objects)
    for kind, oid in objects:
        with suppress(errors.DependentObjectsStillExist), connection.transaction():
            connection.execute(f"drop {_target(connection, kind, oid)}")
            left.remove((kind, oid))
    if len(left) < len(objects):
        _drop_unused(connection, left)
