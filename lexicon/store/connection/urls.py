"""The URL of a user's server: as libpq takes it, and as it may be shown."""

import re
from typing import Any
from urllib.parse import quote, urlencode

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from lexicon.errors import InputError

# libpq ends a password at its first @ or /, and would show the rest as a host, a port or a database.
_SPLIT_PASSWORD = re.compile(r"\w+://(?:[^@/]*[@/][^?]*@|[^@/:[]*:(?!\d*[/,])[^@/]*/.*@)")


def libpq_url(url: str) -> str:
    url = re.sub(r"^(postgres(?:ql)?)\+\w+://", r"\1://", url.strip())
    try:
        conninfo_to_dict(url)
    except psycopg.ProgrammingError:  # libpq's own message may quote the password
        is_readable = False
    else:
        is_readable = not _SPLIT_PASSWORD.match(url)
    if not is_readable:
        raise InputError(
            "The database URL cannot be read. It should look like postgresql://user:password@host:5432/name,"
            " with special characters in the user, the password and the name percent-encoded (@ is %40)."
        )
    return url


def url_of(connection: psycopg.Connection[Any]) -> str:
    """What opens another connection like this one. It holds the password."""
    info = connection.info
    given = {"host": info.host, "port": str(info.port), "dbname": info.dbname} | info.get_parameters()
    given.pop("hostaddr", None)  # psycopg looked it up, and the host's name may move to another
    return make_conninfo("", **given, password=info.password or None)


def public_url(url: str) -> str:
    """The URL without its password; psql then asks for it, or reads PGPASSWORD."""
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
