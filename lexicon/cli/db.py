"""The `db` commands."""

import click

from lexicon.cli.options import chosen_db, db_option, json_option
from lexicon.cli.output import count, note, show

_MOST_NAMED = 20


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
    from lexicon.api import admin

    found = admin.url(chosen_db())
    show({"url": found}, found)


@db.command()
@json_option
@db_option
def status() -> None:
    """Say what the server offers, and how to get the rest. This starts nothing.

    \b
    Example:
      lexicon db status --db postgresql://me@localhost/app
    """
    from lexicon.api import admin

    found = admin.status(chosen_db())
    words = {True: "yes", False: "no", None: "none"}
    plain = dict(found)
    if isinstance(roles := found.get("roles"), list):
        plain["roles"] = ", ".join(roles) or None
    lines = (
        f"{name:<12}{words[item] if item is None or isinstance(item, bool) else item}"
        for name, value in plain.items()
        for item in (value if isinstance(value, list) else [value])
    )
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
    from lexicon.api import admin

    stopped = admin.stop(chosen_db())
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
    from lexicon.api import admin

    revision = admin.upgrade(chosen_db())
    show({"schema": revision}, f"The schema is up to date, at revision {revision}.")


@db.command()
@click.argument("file")
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists, unless the database is empty.")
@json_option
@db_option
def backup(file: str, replace: bool) -> None:
    """Write every dictionary, with its history, spaces and models, to FILE; - is standard output.

    \b
    Examples:
      lexicon db backup monday.backup
      lexicon db backup - | lexicon db restore - --db postgresql://me@db.example.org/app
    """
    from lexicon.api import admin

    contents = admin.backup(chosen_db(), file, replace)
    text = f"Backed up {count(len(contents.dictionaries), 'dictionary', 'dictionaries')}."
    if file == "-":
        note(text)
    else:
        show(contents, text)
    _note_left_out("The backup", contents.left_out)
    if not contents.history:
        note(
            "Note: The backup leaves out history, since only writers may read deleted text."
            " To keep it, back up as a member of lexicon_writer."
        )


@db.command()
@click.argument("file")
@click.option("--replace", is_flag=True, help="Remove the dictionaries that the database holds.")
@json_option
@db_option
def restore(file: str, replace: bool) -> None:
    """Restore a backup, whole or not at all; - is standard input.

    \b
    Example:
      lexicon db restore monday.backup --db postgresql://me@db.example.org/app
    """
    from lexicon.api import admin

    contents = admin.restore(chosen_db(), file, replace)
    show(contents, f"Restored {count(len(contents.dictionaries), 'dictionary', 'dictionaries')}.")
    _note_left_out("The restore", contents.left_out)
    if not contents.history:
        note("Note: A reader made this backup, so it has no history. History starts again from here.")


def _note_left_out(subject: str, tables: list[str]) -> None:
    if tables:
        names = ", ".join(tables[:_MOST_NAMED]) + " and more (--json lists all)" * (len(tables) > _MOST_NAMED)
        note(
            f"Note: {subject} leaves out what Lexicon did not make: {names}."
            " Use pg_dump to save what you made yourself."
        )


COMMANDS = [db]
