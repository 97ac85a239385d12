"""Making and upgrading the schema: migrations, then the views and functions, then stale keys."""

import hashlib
from functools import cache
from pathlib import Path

import sqlalchemy

from lexicon.errors import DatabaseError
from lexicon.store.client import Client, Connection, Session
from lexicon.store.executor import SQL
from lexicon.text import RULES_VERSION

# A wheel holds Alembic's two folders beside this file, a checkout at its top level.
_HERE = Path(__file__).parent
_ROOT = _HERE if (_HERE / "migrations").is_dir() else _HERE.parent.parent
_LOCK = int.from_bytes(b"lexicon")
_OLDEST_SERVER = 14


@cache
def revisions() -> list[str]:
    """The schema revisions that this version knows, oldest first; read without importing Alembic."""
    return sorted(path.name.partition("_")[0] for path in (_ROOT / "migrations").glob("[0-9]*.py"))


@cache
def _objects() -> dict[str, bytes]:
    return {path.stem: path.read_bytes() for path in sorted((SQL / "objects").glob("*.sql"))}


def _objects_digest() -> str:
    return hashlib.sha256(b"%d" % RULES_VERSION + b"".join(_objects().values())).hexdigest()


def stored_revision(connection: Connection) -> str | None:
    if connection.execute("select to_regclass('lexicon.alembic_version')").fetchall() == [(None,)]:
        return None
    rows = connection.execute("select version_num from lexicon.alembic_version").fetchall()
    return rows[0][0] if rows else None


def _known_revision(connection: Connection) -> str | None:
    revision = stored_revision(connection)
    if revision is not None and revision not in revisions():
        raise DatabaseError(
            f"The database has schema {revision}, newer than the {revisions()[-1]} that this version of"
            " Lexicon knows. Install a newer lexicon-db."
        )
    return revision


def _is_current(connection: Connection) -> bool:
    stored = "select value from lexicon.setting where name = 'objects'"
    return _known_revision(connection) == revisions()[-1] and (
        connection.execute(stored).fetchall() == [(_objects_digest(),)]
    )


def ensure_schema(client: Client) -> None:
    """Set up an empty database, and keep the embedded one current. Other clients may share a user's server,
    so there an upgrade waits to be asked for."""
    with client.reading() as session:
        if _is_current(session.connection):
            return
        revision = stored_revision(session.connection)
    if revision is None or client.home:
        upgrade(client, force=False)
    elif revision != revisions()[-1]:
        raise DatabaseError(
            f"The database has schema {revision} and this version of Lexicon needs {revisions()[-1]}."
            " Run `lexicon db upgrade`."
        )


def upgrade(client: Client, force: bool = True) -> None:
    """Bring everything up to date, in one transaction."""
    from lexicon.store.changes import rebuild_stale_keys

    with client.connection() as connection:
        driver = _driver(connection)
        driver.execute("select pg_advisory_xact_lock(%s)", [_LOCK])
        if _is_current(driver) and not force:
            return
        migrate(connection, revisions()[-1])
        _apply_objects(driver)
        rebuild_stale_keys(Session(driver))


def migrate(connection: sqlalchemy.Connection, revision: str) -> None:
    """Make or change the tables, up to a revision."""
    from alembic import command
    from alembic.config import Config

    _prepare(_driver(connection))
    config = Config(attributes={"connection": connection})
    config.set_main_option("path_separator", "newline")
    config.set_main_option("script_location", str(_ROOT / "alembic").replace("%", "%%"))
    config.set_main_option("version_locations", str(_ROOT / "migrations").replace("%", "%%"))
    command.upgrade(config, revision)


def extend_search_path(connection: Connection) -> None:
    """Until the transaction ends, find Lexicon's and pgvector's names without their schemas."""
    connection.execute(
        "select set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''),"
        " 'lexicon', extnamespace::regnamespace), true) from pg_extension where extname = 'vector'"
    )


def extensions(connection: Connection) -> dict[str, str | None]:
    """The extensions that the server offers, each with its version if this database has it."""
    return dict(connection.execute("select name::text, installed_version from pg_available_extensions"))


def _driver(connection: sqlalchemy.Connection) -> Connection:
    return connection.connection.driver_connection  # type: ignore[return-value]


def _prepare(connection: Connection) -> None:
    if connection.info.server_version < _OLDEST_SERVER * 10_000:
        raise DatabaseError(f"Lexicon needs PostgreSQL {_OLDEST_SERVER} or later.")
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise DatabaseError(f"The database's encoding is {encoding}. Create one with `encoding 'UTF8'`.")
    available = extensions(connection)
    is_superuser = connection.info.parameter_status("is_superuser") == "on"
    if "vector" not in available:
        raise DatabaseError(
            "The server lacks pgvector. Install it there, or leave out --db and LEXICON_DATABASE_URL."
        )
    if not available["vector"]:
        connection.execute("create extension vector")
    if is_superuser and available.get("plpython3u", "absent") is None:
        connection.execute("create extension plpython3u")
    # CREATE SCHEMA IF NOT EXISTS would need a right that the owner of a ready schema may lack.
    if connection.execute("select to_regnamespace('lexicon')").fetchall() == [(None,)]:
        connection.execute("create schema lexicon")
    extend_search_path(connection)


def _apply_objects(connection: Connection) -> None:
    is_superuser = connection.info.parameter_status("is_superuser") == "on"
    has_python = is_superuser and extensions(connection).get("plpython3u")
    for script in _objects().values():
        if has_python or b"plpython3u" not in script:
            connection.execute(script, prepare=False)
    connection.execute(
        "insert into lexicon.setting values ('objects', %s)"
        " on conflict (name) do update set value = excluded.value",
        [_objects_digest()],
    )
