"""The `db` commands."""

import click

from lexicon.cli.options import chosen_db, db_option, json_option
from lexicon.cli.output import show


@click.group()
@db_option
def db() -> None:
    """Look after the database server.

    \b
    Examples:
      psql "$(lexicon db url)"
      lexicon db status
    """


@db.command()
@json_option
@db_option
def url() -> None:
    """Print a URL that psql accepts, without any password.

    \b
    Example:
      psql "$(lexicon db url)"
    """
    from lexicon.api import server

    found = server.url(chosen_db())
    show({"url": found}, found)


@db.command()
@json_option
@db_option
def status() -> None:
    """Say what the server is and what it offers. This starts nothing.

    \b
    Example:
      lexicon db status --db postgresql://me@localhost/app
    """
    from lexicon.api import server

    found = server.status(chosen_db())
    words = {True: "yes", False: "no", None: "none"}
    lines = (f"{name:<12}{words[v] if v is None or isinstance(v, bool) else v}" for name, v in found.items())
    show(found, "\n".join(lines))


@db.command()
@json_option
@db_option
def stop() -> None:
    """Stop the embedded server. The next command starts it again.

    \b
    Example:
      lexicon db stop
    """
    from lexicon.api import server

    stopped = server.stop(chosen_db())
    show({"stopped": stopped}, "The server has stopped." if stopped else "The server was not running.")


@db.command()
@json_option
@db_option
def upgrade() -> None:
    """Bring the schema, the keys and the procedures up to date, in one transaction.

    \b
    Example:
      lexicon db upgrade
    """
    from lexicon.api import server

    revision = server.upgrade(chosen_db())
    show({"schema": revision}, f"The schema is up to date, at revision {revision}.")


COMMANDS = [db]
