"""Making and upgrading the schema: migrations, then the views and functions, then stale keys."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import psycopg

from lexicon.errors import DatabaseError, option
from lexicon.store.admin import access, objects
from lexicon.store.connection.client import Client, driver_of
from lexicon.store.connection.session import Connection, Session

if TYPE_CHECKING:
    import sqlalchemy

# A wheel holds Alembic's two folders beside this file, a checkout at its top level.
_HERE = Path(__file__).parents[1]
_ROOT = _HERE if (_HERE / "migrations").is_dir() else _HERE.parent.parent
_LOCK = int.from_bytes(b"lexicon")
# Whoever may create a function in a schema on the path can have it called in place of PostgreSQL's own.
_SAFE_PATH = "set local search_path = pg_catalog, pg_temp"
_OLDEST_SERVER = 14
_OLDEST_PGVECTOR = "0.6.1"


@cache
def revisions() -> list[str]:
    """The schema revisions that this version knows, oldest first; read without importing Alembic."""
    return sorted(path.name.partition("_")[0] for path in (_ROOT / "migrations").glob("[0-9]*.py"))


def _versions(connection: Connection) -> tuple[str | None, str | None]:
    """Of the schema and of pgvector, where the database has them."""
    [(has_tables, pgvector)] = connection.execute(
        "select to_regclass('lexicon.alembic_version') is not null,"
        " (select extversion from pg_extension where extname = 'vector')"
    )
    row = has_tables and connection.execute("select version_num from lexicon.alembic_version").fetchone()
    return row[0] if row else None, pgvector


def stored_revision(connection: Connection) -> str | None:
    return _versions(connection)[0]


def pgvector_complaint(version: str | None) -> str:
    """Empty, unless the version is too old."""
    theirs, oldest = (list(map(int, re.findall(r"\d+", text))) for text in (version or "", _OLDEST_PGVECTOR))
    if not theirs or theirs >= oldest:
        return ""
    return (
        f"The database has pgvector {version}, and Lexicon needs {_OLDEST_PGVECTOR} or later. Have an"
        " administrator install a newer one on the server and run `alter extension vector update`."
    )


def check_known(revision: str | None, holder: str = "database") -> None:
    if revision is not None and revision not in revisions():
        raise DatabaseError(
            f"The {holder} has schema {revision}, newer than the {revisions()[-1]} that this version of"
            " Lexicon knows. Install a newer lexicon-db."
        )


def is_current(connection: Connection, revision: str | None) -> bool:
    """Whether an upgrade would find the tables, views and functions as it would leave them."""
    return revision == revisions()[-1] and objects.setting(connection, "objects") == objects.digest()


def ensure_schema(client: Client) -> None:
    """Set up an empty database, and keep the embedded one current. Other clients may share a user's server,
    so there an upgrade waits to be asked for."""
    with client.transaction("isolation level read committed, read only") as session:
        revision, pgvector = _versions(session.connection)
        if complaint := pgvector_complaint(pgvector):
            raise DatabaseError(complaint)
        if is_current(session.connection, revision):
            return
        check_known(revision)
    if revision is None or client.home:
        upgrade(client, force=False)
    elif revision != revisions()[-1]:
        raise DatabaseError(
            f"The database has schema {revision} and this version of Lexicon needs {revisions()[-1]}."
            " Run `lexicon db upgrade`."
        )


def upgrade(client: Client, force: bool = True) -> None:
    """Bring everything up to date, in one transaction."""
    with locked(client) as connection:
        driver = driver_of(connection)
        if force or not is_current(driver, stored_revision(driver)):
            with upgrading(connection):
                pass


@contextmanager
def locked(client: Client) -> Iterator[sqlalchemy.Connection]:
    """A transaction that no other upgrade or restore overlaps."""
    with client.connection() as connection:
        driver = driver_of(connection)
        driver.execute("select pg_advisory_xact_lock(%s)", [_LOCK])
        check_known(stored_revision(driver))
        yield connection


@contextmanager
def upgrading(connection: sqlalchemy.Connection) -> Iterator[None]:
    """Upgrade the tables that the block leaves. It runs as their owner. Grants outlive what it drops."""
    from lexicon.store.write.changes import rebuild_stale_keys

    driver = driver_of(connection)
    _prepare(driver)
    _add_python(driver)
    access.create_roles(driver)
    with access.grants_kept(driver):
        with access.as_owner(driver):
            yield
            migrate(connection, revisions()[-1])
        objects.apply(driver)
    access.grant_roles(driver)
    rebuild_stale_keys(session := Session(driver))
    session.run("start_histories")


def migrate(connection: sqlalchemy.Connection, revision: str) -> None:
    """Make or change the tables, up to a revision."""
    from alembic import command
    from alembic.config import Config

    driver = driver_of(connection)
    _prepare(driver)
    if stored_revision(driver) == revision:
        return
    config = Config(attributes={"connection": connection})
    config.set_main_option("path_separator", "newline")
    config.set_main_option("script_location", str(_ROOT / "alembic").replace("%", "%%"))
    config.set_main_option("version_locations", str(_ROOT / "migrations").replace("%", "%%"))
    # Migrations name the type vector without its schema.
    driver.execute(f"set local search_path = {objects.pgvector_schema(driver)}, pg_temp".encode())
    command.upgrade(config, revision)
    driver.execute(_SAFE_PATH)


def extend_search_path(connection: Connection) -> None:
    """Until the transaction ends, find Lexicon's and pgvector's names without their schemas."""
    connection.execute(
        "select set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''),"
        " 'lexicon', extnamespace::regnamespace), true) from pg_extension where extname = 'vector'"
    )


def extensions(connection: Connection) -> dict[str, str | None]:
    """The extensions that the server offers, each with its version if this database has it."""
    return dict(connection.execute("select name::text, installed_version from pg_available_extensions"))


def _prepare(connection: Connection) -> None:
    """See to what the tables need."""
    if connection.info.server_version < _OLDEST_SERVER * 10_000:
        raise DatabaseError(f"Lexicon needs PostgreSQL {_OLDEST_SERVER} or later.")
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise DatabaseError(f"The database's encoding is {encoding}. Create one with `encoding 'UTF8'`.")
    if connection.execute("select pg_is_in_recovery()").fetchall() == [(True,)]:
        raise DatabaseError("This server is a replica, which cannot change. Run the command on its primary.")
    available = extensions(connection)
    if "vector" not in available:
        raise DatabaseError(
            "The server lacks the extension pgvector. Install it there, or leave out"
            f" {option('db')} and LEXICON_DATABASE_URL to use Lexicon's embedded server."
        )
    if not available["vector"]:
        _create(connection, "extension vector", "")
    connection.execute(_SAFE_PATH)
    if complaint := pgvector_complaint(_versions(connection)[1]):
        raise DatabaseError(complaint)
    # CREATE SCHEMA IF NOT EXISTS would need a right that the owner of a ready schema may lack.
    if connection.execute("select to_regnamespace('lexicon')").fetchall() == [(None,)]:
        [(user,)] = connection.execute("select quote_ident(current_user)")
        _create(connection, "schema lexicon", f" authorization {user}")
    [(schema, user, may_use)] = connection.execute(
        "select extnamespace::regnamespace::text, quote_ident(current_user),"
        " has_schema_privilege(extnamespace, 'usage') from pg_extension where extname = 'vector'"
    )
    if not may_use:
        raise DatabaseError(
            "This user may not use pgvector's schema."
            f" Have an administrator run `grant usage on schema {schema} to {user}`."
        )


def _create(connection: Connection, what: str, options: str) -> None:
    try:
        connection.execute(f"create {what}")
    except psycopg.errors.InsufficientPrivilege:
        raise DatabaseError(
            f"This user may not create the {what}. Have an administrator run `create {what}{options}`"
            " in this database."
        ) from None


def _add_python(connection: Connection) -> None:
    if access.is_superuser(connection) and extensions(connection).get("plpython3u", "absent") is None:
        # A server may list the extension and lack its library. All else works without it.
        with suppress(psycopg.errors.UndefinedFile), connection.transaction():
            connection.execute("create extension plpython3u")
