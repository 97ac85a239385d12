"""`connect`, and the handle on a whole database."""

from __future__ import annotations

import builtins
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

from lexicon import embedded, formats
from lexicon.api.dictionary import Dictionary, SearchOptions, search_all
from lexicon.api.handle import Handle
from lexicon.checks import check_dictionaries, check_name, check_text
from lexicon.display import Rows
from lexicon.errors import InputError, option
from lexicon.formats.registry import Location
from lexicon.records import DictionaryInfo, Match
from lexicon.store.admin.upgrade import ensure_schema
from lexicon.store.connection.client import Client
from lexicon.store.read import catalog
from lexicon.text.languages import language_code

if TYPE_CHECKING:
    import sqlalchemy

Names = str | Iterable[str] | None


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

    @overload
    def search(  # type: ignore[overload-overlap]
        self, text: str, dictionaries: Names = None, n: int = 10, **options: Unpack[SearchOptions]
    ) -> builtins.list[Match]: ...

    @overload
    def search(
        self, text: Iterable[str], dictionaries: Names = None, n: int = 10, **options: Unpack[SearchOptions]
    ) -> builtins.list[builtins.list[Match]]: ...

    def search(
        self,
        text: str | Iterable[str],
        dictionaries: Names = None,
        n: int = 10,
        **options: Unpack[SearchOptions],
    ) -> builtins.list[Match] | builtins.list[builtins.list[Match]]:
        """As `Dictionary.search`, in the dictionaries named or else in all. Each match names its own."""
        names = check_dictionaries(iter(self) if dictionaries is None else dictionaries)
        return search_all([self.dictionary(name) for name in names], text, n, **options)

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
        force: bool = False,
        exported_at: int | str | None = None,
        dry_run: bool = False,
        fit: bool = True,
        space: str | None = None,
        link: str | None = None,
        word_column: str | int | None = None,
        gloss_column: str | int | None = None,
        id_column: str | int | None = None,
        separator: str | None = None,
        sheet: str | int | Sequence[str | int] | None = None,
        message: str | None = None,
        author: str | None = None,
    ) -> Dictionary:
        """Import files, folders, archives or URLs into one dictionary, whole or not at all.

        The name defaults to the first source's, up to its first dot. An existing name needs `append` or
        `replace`. With `space`, the sources are word vectors, which become that space of the dictionary.
        With `link`, they are mapped files, which link its senses to those of that other dictionary.
        `replace` merges: what only the source changed is taken, and what only users changed stays. Where both
        changed a field, or most senses would go, it raises `ConflictError`; `force` makes the dictionary
        equal to the source all the same. `dry_run` writes nothing, and puts the differences in the summary.
        `exported_at` is for an export that has lost its mark: the change at which it was written, or "none"
        if the file only looks like one.
        Models and `graph` spaces that the import outdates are made again, unless `fit` is False.
        The result's `summary` says what was done.
        """
        from lexicon.api.editing.change import signed
        from lexicon.api.editing.importing import file_name, import_sources, mode_of, stated_export
        from lexicon.store.write.importer import Request

        sources = [*([source] if isinstance(source, str | os.PathLike) else source), *more]
        if not sources:
            raise InputError("There is nothing to import. Give a file, a folder or a URL.")
        mode = mode_of(append, replace, force)
        if space is not None and link is not None:
            raise InputError(f"Give {option('space')} or {option('link')}, not both.")
        names = [file_name(source) for source in sources]
        is_unnamed = name is None
        if space is not None or link is not None:
            name = self.dictionary(name).name
        elif name is None:
            name = names[0].lstrip(".").partition(".")[0]
        check_name(name, "dictionary")
        check_name(space, "space")
        check_name(link, "dictionary")
        handle, language = self._handle(name), language_code(lang) if lang else None
        options = formats.ReadOptions(
            format, encoding, language, word_column, gloss_column, id_column, separator, sheet
        )
        signature, stated = signed(handle, author, message), stated_export(exported_at, mode)
        request = Request(name, ", ".join(names), mode, signature, language, space, link, is_unnamed, stated)
        return Dictionary(handle, import_sources(handle, sources, options, request, fit, dry_run))

    def import_records(
        self,
        records: Iterable[Any],
        name: str,
        *,
        lang: str | None = None,
        append: bool = False,
        replace: bool = False,
        force: bool = False,
        dry_run: bool = False,
        fit: bool = True,
        word_column: str | int | None = None,
        gloss_column: str | int | None = None,
        id_column: str | int | None = None,
        separator: str | None = None,
        message: str | None = None,
        author: str | None = None,
    ) -> Dictionary:
        """Import dicts, or the rows of a pandas DataFrame, as `import_file` does a table with those columns.

        A list holds several words, aliases, examples or definitions. A list or an array of fractions is a
        vector, in the space of its column's name.
        """
        from lexicon.api.editing.change import signed
        from lexicon.api.editing.importing import import_stream, mode_of
        from lexicon.store.write.importer import Request

        check_text(name, "the name of a dictionary", "")
        check_name(name, "dictionary")
        handle, language = self._handle(name), language_code(lang) if lang else None
        options = formats.ReadOptions(None, None, language, word_column, gloss_column, id_column, separator)
        mode, source = mode_of(append, replace, force), "Python data"
        request = Request(name, source, mode, signed(handle, author, message), language)
        with closing(formats.read_dicts(records, options, source)) as stream:
            return Dictionary(handle, import_stream(handle, stream, request, fit, dry_run))

    def drop(
        self, name: str, *, space: str | None = None, message: str | None = None, author: str | None = None
    ) -> None:
        """Remove a dictionary for good, with its history; or only one of its spaces, which is a change."""
        from lexicon.api.editing.change import signed, writing
        from lexicon.store.mapped import forget
        from lexicon.store.write.dropping import drop, drop_space

        check_name(name, "dictionary")
        check_name(space, "space")
        signature = signed(handle := self._handle(name), author, message)
        with writing(handle) as writer:
            if space is None:
                drop(writer, name)
                self._handles.pop(name, None)
                forget(name)
            else:
                drop_space(writer, name, space, signature)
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
