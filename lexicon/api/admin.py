"""Looking after the server: the `db` commands."""

import os
from contextlib import closing
from pathlib import Path

from lexicon import embedded
from lexicon.api.database import chosen_server, connect
from lexicon.errors import InputError, option
from lexicon.formats.registry import Location
from lexicon.store.admin import backup as backups
from lexicon.store.admin import upgrade as schema
from lexicon.store.admin.status import server_status
from lexicon.store.connection.client import Client
from lexicon.store.connection.urls import libpq_url, public_url


def url(db: str | None) -> str:
    """A URL that psql accepts. The embedded server is made ready for it."""
    if isinstance(server := chosen_server(db), Path):
        connect().close()
        return embedded.url(server)
    return public_url(libpq_url(str(server)))


def status(db: str | None) -> dict[str, object]:
    """What the server is and what it offers. This starts and changes nothing."""
    if isinstance(server := chosen_server(db), Path):
        state = embedded.status(server)
        found: dict[str, object] = {
            "server": "embedded",
            "url": embedded.url(server),
            "running": state.running,
        }
        found |= {"home": str(state.home), "log": str(state.log), "python": state.python}
        if not state.running:
            return found | {"advice": ["Any command that uses the database starts the server."]}
        if embedded.lacks_programs(server):
            advice = (
                "The server's programs were deleted or moved while it ran. Your data is unharmed."
                " Any command that uses the database installs them again and restarts the server."
            )
            return found | {"advice": [advice]}
    else:
        found = {"server": "external", "url": url(db)}
    with closing(Client(server)) as client:
        return found | server_status(client)


def stop(db: str | None) -> bool:
    """Stop the embedded server, and return whether it was running."""
    if not isinstance(server := chosen_server(db), Path):
        raise InputError(
            f"`db stop` stops only the embedded server. Leave out {option('db')} and LEXICON_DATABASE_URL."
        )
    return embedded.stop(server)


def upgrade(db: str | None) -> str:
    """Bring the schema, the keys and the procedures up to date, and return the schema's revision."""
    if isinstance(server := chosen_server(db), Path):
        embedded.upgrade(server)
    with closing(Client(server)) as client:
        schema.upgrade(client)
    return schema.revisions()[-1]


def backup(db: str | None, output: Location, replace: bool = False) -> backups.Contents:
    """Write all dictionaries, with their spaces and models, to a file. The schema stays as it is."""
    path = os.path.expanduser(output)  # noqa: PTH111 (unlike Path's, these functions never raise)
    if (exists := path != "-" and os.path.isfile(path)) and not replace:  # noqa: PTH113
        raise InputError(
            f"{output} exists. Give {option('replace')} to overwrite it, or choose another name."
        )
    with closing(Client(chosen_server(db))) as client:
        return backups.back_up(client, output, overwrites=exists and Path(path).stat().st_size > 0)


def restore(db: str | None, source: Location, replace: bool = False) -> backups.Contents:
    """Make the database hold what a backup holds. One that has dictionaries needs `replace`."""
    with closing(Client(chosen_server(db))) as client:
        return backups.restore(client, source, replace)
