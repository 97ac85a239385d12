"""What a server offers, learnt without changing anything."""

from psycopg.conninfo import conninfo_to_dict

from lexicon.store.client import Client
from lexicon.store.upgrade import extensions, revisions, stored_revision


def server_status(client: Client) -> dict[str, object]:
    with client.reading() as session:
        connection = session.connection
        revision, available = stored_revision(connection), extensions(connection)
        [(has_procedures,)] = connection.execute(
            "select exists (select from pg_proc where proname = 'predict'"
            " and pronamespace = to_regnamespace('lexicon'))"
        )
        return {
            "running": True,
            "postgresql": connection.info.parameter_status("server_version"),
            "pgvector": available.get("vector"),
            "procedures": has_procedures,
            "schema": revision,
            "current": revision == revisions()[-1],
        }


def public_url(url: str) -> str:
    """The URL without its password; psql then asks for it, or reads PGPASSWORD."""
    from urllib.parse import quote, urlencode

    given = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    kept = {name: value for name, value in given.items() if "password" not in name and "secret" not in name}
    if kept == given and "://" in url:
        return url
    user, name = quote(kept.pop("user", ""), safe=""), quote(kept.pop("dbname", ""), safe="")
    host = ""
    if kept.get("host") and not set(kept["host"]) & set("/,:"):
        host = kept.pop("host") + (f":{kept.pop('port')}" if "port" in kept else "")
    options = "?" + urlencode(kept, quote_via=quote) if kept else ""
    return f"postgresql://{user + '@' if user else ''}{host}/{name}{options}"
