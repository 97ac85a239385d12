"""What a server offers and how to get the rest, learnt without changing anything."""

from importlib import metadata

import psycopg

from lexicon.store.admin import access, upgrade
from lexicon.store.connection.client import Client
from lexicon.store.connection.session import Connection

_UPGRADE = "`lexicon db upgrade`"


def server_status(client: Client) -> dict[str, object]:
    with client.transaction("read only") as session:
        connection = session.connection
        available, roles = upgrade.extensions(connection), access.existing_roles(connection)
        [(user, is_replica, has_schema, rights)] = session.run("standing")
        is_closed = has_schema and rights == "none"
        revision = None if is_closed else upgrade.stored_revision(connection)
        is_current = upgrade.is_current(connection, revision)
        lack = "" if is_closed else _procedures_lack(connection, available, client.home is not None)
        advice = [
            _pgvector_advice(available),
            f"Have an administrator run `grant {access.READER} to {user}`, or {access.WRITER}." * is_closed,
            "" if is_closed or is_current else _schema_advice(revision),
            lack and f"The Python procedures {lack}. Everything else works without them.",
            *(
                f"For the role {role}, have an administrator run `create role {role}`, then run {_UPGRADE}."
                for role in access.ROLES
                if revision and role not in roles
            ),
        ]
        return {
            "running": True,
            "postgresql": connection.info.parameter_status("server_version"),
            "replica": is_replica,
            "pgvector": available.get("vector"),
            "procedures": not is_closed and not lack,
            "schema": revision,
            "current": is_current,
            "rights": rights,
            "roles": roles,
            "advice": list(filter(None, advice)),
        }


def _pgvector_advice(available: dict[str, str | None]) -> str:
    if "vector" not in available:
        return "Lexicon needs pgvector. Install it on the server (on Debian, postgresql-VERSION-pgvector)."
    if not available["vector"]:
        return "Lexicon needs pgvector. Have an administrator run `create extension vector` in this database."
    return upgrade.pgvector_complaint(available["vector"])


def _schema_advice(revision: str | None) -> str:
    if revision is None:
        return f"Lexicon's tables are not there yet. The first command, or {_UPGRADE}, makes the schema."
    if revision not in upgrade.revisions():
        return "The schema is newer than this version of Lexicon. Install a newer lexicon-db."
    return f"Another version of Lexicon made the schema or its functions. Run {_UPGRADE}."


def _procedures_lack(connection: Connection, available: dict[str, str | None], is_embedded: bool) -> str:
    """What the procedures need, if a call fails."""
    package = "lexicon-db installed in the Python that the server's PL/Python uses"
    if "plpython3u" not in available:
        return (
            "need plpython3u on the server (on Debian, postgresql-plpython3-VERSION; most managed hosts lack"
            f" it), {package}, and {_UPGRADE} by a superuser"
        )
    try:
        with connection.transaction():
            [(theirs,)] = connection.execute("select lexicon._package_version()")
    except (psycopg.errors.UndefinedFunction, psycopg.errors.InvalidSchemaName):
        lack = f"need {package}, and {_UPGRADE} by a superuser"
    except psycopg.errors.InsufficientPrivilege:
        lack = f"need the role {access.READER}"
    except (psycopg.errors.ObjectNotInPrerequisiteState, psycopg.errors.ExternalRoutineException):
        lack = f"need {package}"
    else:
        ours = metadata.version("lexicon-db")
        lack = "" if theirs == ours else f"run version {theirs}, and need version {ours} of {package}"
    return f"need {_UPGRADE}" if lack and is_embedded else lack
