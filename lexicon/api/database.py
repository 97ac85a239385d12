"""`connect`, and the handle on a whole database."""

from __future__ import annotations

import builtins
import dataclasses
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

from lexicon import embedded, formats
from lexicon.api.dictionary import Dictionary
from lexicon.api.handle import Handle
from lexicon.checks import check_name, check_text
from lexicon.display import Rows
from lexicon.errors import InputError, option
from lexicon.formats.registry import Location
from lexicon.records import DictionaryInfo
from lexicon.store.admin.upgrade import ensure_schema
from lexicon.store.connection.client import Client
from lexicon.store.read import catalog
from lexicon.text.languages import language_code

if TYPE_CHECKING:
    import sqlalchemy


def chosen_server(db: str | sqlalchemy.Engine | None) -> str | Path | sqlalchemy.Engine:
    """The URL or engine given, else LEXICON_DATABASE_URL, else the home of the embedded server.

    An empty URL mostly comes from an unset variable, and any database chosen in its place is the wrong one.
    """
    chosen = os.environ.get("LEXICON_DATABASE_URL") if db is None else db
    if isinstance(chosen, str) and not chosen.strip():
        source, remedy = (
            ("LEXICON_DATABASE_URL", "unset it") if db is None else (option("db"), "leave it out")
        )
        raise InputError(
            f"{source} is empty. Give it a database's URL, or {remedy} to use the default server."
        )
    return embedded.home() if chosen is None else chosen


def connect(db: str | sqlalchemy.Engine | None = None) -> Lexicon:
    """Open a database: a URL or a SQLAlchemy engine, else LEXICON_DATABASE_URL, else the embedded server,
    which installs and starts itself."""
    client = Client(chosen_server(db))
    try:
        ensure_schema(client)
    except BaseException:
        client.close()
        raise
    return Lexicon(client)


class Lexicon:
    """A database of dictionaries. It may be shared between threads, forked and pickled."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._handles: dict[str, Handle] = {}

    def __reduce__(self) -> tuple[type[Lexicon], tuple[Client]]:
        return Lexicon, (self._client,)

    def __repr__(self) -> str:
        return f"<Lexicon {'at ' + str(self._client.home) if self._client.home else 'on a server'}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. The embedded server stays up."""
        self._client.close()

    def __getitem__(self, name: str) -> Dictionary:
        return self.dictionary(name)

    def __iter__(self) -> Iterator[str]:
        return (dictionary.name for dictionary in self.list())

    def dictionary(self, name: str | None = None) -> Dictionary:
        """The dictionary of that name, or the only one."""
        with self._client.reading() as executor:
            name = catalog.header(executor, check_name(name, "dictionary")).name
        return Dictionary(self._handle(name))

    def list(self) -> builtins.list[DictionaryInfo]:
        """The dictionaries, by name."""
        with self._client.reading() as executor:
            return [header.info() for header in catalog.headers(executor)]

    def import_file(
        self,
        source: Location | Sequence[Location],
        *more: Location,
        name: str | None = None,
        lang: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
        append: bool = False,
        replace: bool = False,
        fit: bool = True,
        space: str | None = None,
        link: str | None = None,
        word_column: str | int | None = None,
        gloss_column: str | int | None = None,
        id_column: str | int | None = None,
        separator: str | None = None,
        sheet: str | int | Sequence[str | int] | None = None,
    ) -> Dictionary:
        """Import files, folders, archives or URLs into one dictionary, whole or not at all.

        The name defaults to the first source's, up to its first dot. An existing name needs `append` or
        `replace`. With `space`, the sources are word vectors, which become that space of the dictionary.
        With `link`, they are mapped files, which link its senses to those of that other dictionary.
        Models and `graph` spaces that the import outdates are made again, unless `fit` is False.
        The result's `summary` says what was done.
        """
        from lexicon.api.editing.update import updating
        from lexicon.api.search.nearest import index_spaces
        from lexicon.store.connection.write_behind import write_behind
        from lexicon.store.write.importer import Mode, import_records, import_vectors

        sources = [*([source] if isinstance(source, str | os.PathLike) else source), *more]
        if not sources:
            raise InputError("There is nothing to import. Give a file, a folder or a URL.")
        if append and replace:
            raise InputError(f"Give {option('append')} or {option('replace')}, not both.")
        if space is not None and link is not None:
            raise InputError(f"Give {option('space')} or {option('link')}, not both.")
        names = [_file_name(source) for source in sources]
        if space is not None or link is not None:
            name = self.dictionary(name).name
        elif name is None:
            name = names[0].lstrip(".").partition(".")[0]
        check_name(name, "dictionary")
        check_name(space, "space")
        handle = self._handle(name)
        if link is not None:
            from lexicon.api.editing.links import import_links

            check_name(link, "dictionary")
            return Dictionary(handle, import_links(handle, sources, link, encoding))

        mode: Mode = "append" if append else "replace" if replace else "new"
        language = language_code(lang) if lang else None
        options = formats.ReadOptions(
            format, encoding, language, word_column, gloss_column, id_column, separator, sheet
        )
        with (
            closing(formats.read(sources, options)) as records,
            self._client.writing() as session,
            updating(session, name, fit) as update,
            write_behind(session) as writer,
        ):
            if space is None:
                summary = import_records(writer, records, name, mode, language, ", ".join(names))
            else:
                summary = import_vectors(writer, records, name, space, mode, ", ".join(names))
        index_spaces(handle)
        return Dictionary(
            handle, dataclasses.replace(summary, refitted=update.refitted, outdated=update.outdated)
        )

    def drop(self, name: str, *, space: str | None = None) -> None:
        """Remove a dictionary with all that it holds, or only one of its spaces."""
        from lexicon.store.write.changes import drop, drop_space

        check_name(name, "dictionary")
        check_name(space, "space")
        with self._client.writing() as writer:
            if space is None:
                drop(writer, name)
                self._handles.pop(name, None)
            else:
                drop_space(writer, name, space)
        # Dropping an index locks out readers, so it has a short transaction of its own.
        with self._client.writing() as writer:
            writer.run("unindex_spaces")

    def sql(self, query: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> Rows:
        """Run and commit SQL, with the schema `lexicon` on the search path. Placeholders are psycopg's."""
        from lexicon.store.admin.statements import run_statement

        check_text(query, "the query", "")
        return run_statement(self._client, query, parameters)

    def _handle(self, name: str) -> Handle:
        return self._handles.setdefault(name, Handle(self._client, name))


def _file_name(source: Location) -> str:
    """A source's last name. The rest of a URL may hold a secret, and readers can see what is stored."""
    if re.match("https?://", text := os.fspath(source), re.IGNORECASE):
        return PurePosixPath(urlsplit(text).path).name or urlsplit(text).hostname or ""
    return Path(os.path.abspath(text)).name.encode(errors="replace").decode()  # noqa: PTH100 (keeps a link's name)
