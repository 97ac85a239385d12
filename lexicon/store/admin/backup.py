"""Backups: one snapshot's rows in COPY's binary form, after a manifest. They hold no SQL.

The catalog says which tables and sequences there are, so a new migration needs nothing here.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import chain
from typing import TYPE_CHECKING

import orjson
import psycopg
from psycopg.abc import Buffer
from psycopg.sql import SQL, Composed, Identifier

from lexicon.errors import DatabaseError, InputError, NotFoundError, option
from lexicon.formats.files.output import save
from lexicon.formats.registry import Location
from lexicon.progress import track
from lexicon.store.admin import backup_file, objects, upgrade
from lexicon.store.connection.client import Client, driver_of
from lexicon.store.connection.session import Connection, Session
from lexicon.store.read import catalog, history, nearest

if TYPE_CHECKING:
    import sqlalchemy

_TABLES = """
    select relname::text,
        array(
            select attname::text from pg_attribute
            where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum
        ),
        array(
            select p.relname::text from pg_constraint join pg_class p on p.oid = confrelid
            where conrelid = c.oid and p.oid <> c.oid
        )
    from pg_class c
    where relnamespace = to_regnamespace('lexicon') and relkind = 'r' and relname <> 'alembic_version'
    order by 1
"""
_OTHER_TABLES = """
    select relnamespace::regnamespace || '.' || quote_ident(relname)
    from pg_class c join pg_namespace n on n.oid = relnamespace
    where relkind in ('r', 'p') and not relispartition and nspname !~ '^(pg_|information_schema$)'
        and not (nspname = 'lexicon' and relname = any (%s))
        and not exists (select from pg_depend where classid = c.tableoid and objid = c.oid and deptype = 'e')
    order by nspname, relname
"""
_SEQUENCES = """
    select s.relname::text
    from pg_class s join pg_depend on classid = s.tableoid and objid = s.oid and deptype in ('a', 'i')
    join pg_class t on t.oid = refobjid
    where s.relkind = 'S' and t.relnamespace = 'lexicon'::regnamespace and t.relname = any (%s)
    order by 1
"""
# A model that was built before the last edit may hold deleted words. One without arrays is only a setting.
_CURRENT_MODELS = """
    select m.number from lexicon.model m join lexicon.dictionary d on d.number = m.dictionary
    where (basis ->> 'built_at')::bigint = d.changes
        or not exists (select from lexicon.model_array where model = m.number)
"""
_FOR_READERS = {"model": f"number in ({_CURRENT_MODELS})", "model_array": f"model in ({_CURRENT_MODELS})"}


@dataclass(frozen=True)
class Contents:
    """What a backup holds, or what was restored from it."""

    schema: str
    dictionaries: list[str]
    left_out: list[str]
    """The tables that are not Lexicon's, and the columns that a restore had no place for, in full."""
    history: bool
    """False where the user who made it may not read deleted text."""


def back_up(client: Client, output: Location, overwrites: bool) -> Contents:
    with client.transaction("read only") as session:
        if upgrade.stored_revision(session.connection) is None:
            raise NotFoundError("The database holds nothing of Lexicon's, so there is nothing to back up.")
    with client.reading() as session, track("Backing up", None, "B") as advance:
        connection = session.connection
        revision, tables = str(upgrade.stored_revision(connection)), _own_tables(connection)
        has_history = "past_sense" not in tables or session.run("may_read_history") == [(True,)]
        if not has_history:
            tables = {name: columns for name, columns in tables.items() if name not in history.TABLES}
        if not (dictionaries := _dictionaries(connection)) and overwrites:
            raise InputError(
                f"The database holds no dictionary, so {output} was not overwritten. Check that"
                f" {option('db')} or LEXICON_DATABASE_URL names the right database, or choose another file."
            )
        following = "select last_value + is_called::integer from {}"
        sequences = {
            name: connection.execute(SQL(following).format(_names([name]))).fetchall()[0][0]
            for (name,) in connection.execute(_SEQUENCES, [list(tables)]).fetchall()
        }
        manifest = orjson.dumps({"schema": revision, "tables": tables, "sequences": sequences})

        def chunks() -> Iterator[bytes]:
            wanted = {} if has_history else _FOR_READERS
            rows = (_rows(connection, name, columns, wanted.get(name)) for name, columns in tables.items())
            for chunk in backup_file.framed(chain([[manifest]], rows)):
                advance(len(chunk))
                yield chunk

        save(output, chunks(), private=True)
        # A backup of an older schema may hold a user's tables, but a restore passes over them.
        saved = [name for name in tables if _is_declared(name) or revision not in upgrade.revisions()]
        left_out = connection.execute(_OTHER_TABLES, [[*saved, *history.TABLES, "alembic_version"]])
        return Contents(revision, dictionaries, [name for (name,) in left_out], has_history)


def restore(client: Client, source: Location, replace: bool) -> Contents:
    """Migrate to the backup's revision, copy its rows and upgrade, in one transaction."""
    with backup_file.opened(source) as sections:
        try:
            manifest = orjson.loads(b"".join(sections.next()))
            revision = str(manifest["schema"])
            tables = {name: list(map(str, columns)) for name, columns in manifest["tables"].items()}
            sequences = {name: int(value) for name, value in manifest["sequences"].items()}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise sections.damaged() from None
        upgrade.check_known(revision, "backup")
        with upgrade.locked(client) as connection, track("Restoring", None, "B") as advance:
            driver = driver_of(connection)
            with upgrade.upgrading(connection):
                own = _empty_tables(connection, revision, replace)
                if (lacked := own - tables.keys()) and lacked != set(history.TABLES):
                    raise sections.damaged()
                present, left_out = _tables(driver), []
                for table, columns in tables.items():
                    if table not in own:  # a user's own, which no migration makes
                        deque(sections.next(), 0)
                        left_out.append(f"lexicon.{table}")
                        continue
                    left_out += [f"lexicon.{table}.{name}" for name in columns if name not in present[table]]
                    with _filling(driver, table, columns, present[table]) as copy:
                        for frame in sections.next():
                            copy.write(frame)
                            advance(len(frame))
                sections.finish()
                for (name,) in driver.execute(_SEQUENCES, [list(own)]).fetchall():
                    # Unlike setval, this is undone with the transaction.
                    restart = SQL("alter sequence {} restart with {}")
                    driver.execute(restart.format(_names([name]), sequences.get(name, 1)))
                driver.execute(SQL("analyze {}").format(_names(own)))
            for header in catalog.headers(writer := Session(driver)):
                for space in header.spaces.values():
                    if "index" in space.settings:
                        nearest.build_indexes(writer, space)
            return Contents(revision, _dictionaries(driver), left_out, history=not lacked)


def _names(tables: Iterable[str]) -> Composed:
    return SQL(", ").join(Identifier("lexicon", table) for table in tables)


def _copy(table: str, columns: list[str], how: str) -> Composed:
    return SQL("copy {} ({}) {}").format(_names([table]), SQL(", ").join(map(Identifier, columns)), SQL(how))


@contextmanager
def _filling(
    connection: Connection, table: str, columns: list[str], present: list[str]
) -> Iterator[psycopg.Copy]:
    """A copy into a table, which may lack columns that a user had added. Any value can be read as bytea."""
    how, target = "from stdin (format binary)", _names([table])
    if not (lacked := [name for name in columns if name not in present]):
        with connection.cursor().copy(_copy(table, columns, how)) as copy:
            yield copy
        return
    kept = SQL(", ").join(Identifier(name) for name in columns if name in present)
    fields = SQL(", ").join(
        SQL("null::bytea as {}" if name in lacked else "{}").format(Identifier(name)) for name in columns
    )
    connection.execute(SQL("create temp table restored as select {} from {} limit 0").format(fields, target))
    with connection.cursor().copy(f"copy pg_temp.restored {how}") as copy:
        yield copy
    moving = "insert into {0} ({1}) overriding system value select {1} from pg_temp.restored"
    connection.execute(SQL(moving).format(target, kept))
    connection.execute("drop table pg_temp.restored")


def _dictionaries(connection: Connection) -> list[str]:
    return [
        name
        for (name,) in connection.execute('select name from lexicon.dictionary order by name collate "C"')
    ]


def _tables(connection: Connection) -> dict[str, list[str]]:
    """The columns of each table in the schema. A table comes after those that it refers to."""
    rows = connection.execute(_TABLES).fetchall()
    columns = {name: its_columns for name, its_columns, _ in rows}
    order = TopologicalSorter({name: parents for name, _, parents in rows}).static_order()
    return {name: columns[name] for name in order if name in columns}


def _is_declared(table: str) -> bool:
    from lexicon.store.schema import metadata

    return f"lexicon.{table}" in metadata.tables


def _own_tables(connection: Connection) -> dict[str, list[str]]:
    """Without any that a user put in the schema. Only the present revision's can be told from those."""
    is_present = upgrade.stored_revision(connection) == upgrade.revisions()[-1]
    tables = _tables(connection).items()
    return {name: columns for name, columns in tables if not is_present or _is_declared(name)}


def _rows(connection: Connection, table: str, columns: list[str], condition: str | None) -> Iterator[Buffer]:
    statement = SQL("copy (select {} from {} where {}) to stdout (format binary)").format(
        SQL(", ").join(map(Identifier, columns)), _names([table]), SQL(condition or "true")
    )
    with connection.cursor().copy(statement) as copy:
        yield from copy


def _lock_out_others(connection: Connection) -> None:
    """Step out of the queue now and then. A reader that we wait for may be storing a model on a second
    connection, which queues behind us: a deadlock that the server cannot see."""
    [(patience,)] = connection.execute("show lock_timeout")
    if patience != "0":  # the user's own limit ends it too
        connection.execute("lock table lexicon.dictionary")
        return
    while True:
        with suppress(psycopg.errors.LockNotAvailable), connection.transaction():
            connection.execute(
                "set local lock_timeout = '1500ms'; lock table lexicon.dictionary; set local lock_timeout = 0"
            )
            return


def _empty_tables(connection: sqlalchemy.Connection, revision: str, replace: bool) -> set[str]:
    """Leave the tables of a revision, with no rows, and return their names."""
    driver, newest = driver_of(connection), upgrade.revisions()[-1]
    if upgrade.stored_revision(driver):
        _lock_out_others(driver)
        if (held := _dictionaries(driver)) and not replace:
            raise InputError(
                f"The database holds dictionaries ({', '.join(held)}), which a restore would remove."
                f" Give {option('replace')} to allow that, or restore into another database."
            )
        upgrade.migrate(connection, newest)
        own = _own_tables(driver)
        if revision == newest:
            driver.execute(SQL("truncate {}").format(_names(own)))
            if driver.execute("select to_regproc('lexicon._unindex_spaces')").fetchall() != [(None,)]:
                Session(driver).run("unindex_spaces")  # the backup's spaces may reuse the numbers
            return set(own)
        objects.drop(driver)
        try:
            driver.execute(SQL("drop table {}").format(_names([*own, "alembic_version"])))
        except psycopg.errors.DependentObjectsStillExist as error:
            raise DatabaseError(
                "The backup has an older schema, so Lexicon's tables must be made again, but objects of your"
                " own depend on them. Drop those, or restore into another database.\n"
                + str(error.diag.message_detail)
            ) from None
    others = _tables(driver)
    upgrade.migrate(connection, revision)
    driver.execute(SQL("truncate {}").format(_names(made := _tables(driver).keys() - others)))
    return made
