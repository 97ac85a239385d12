"""An import, from its arguments to its summary."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import cast
from urllib.parse import urlsplit

from lexicon import formats
from lexicon.api.editing.change import writing
from lexicon.api.editing.links import import_links
from lexicon.api.editing.update import Update, updating
from lexicon.api.handle import Handle
from lexicon.api.search.nearest import index_spaces
from lexicon.checks import check_change, check_location
from lexicon.cores import in_bulk
from lexicon.errors import InputError, option
from lexicon.formats.registry import Location, ReadOptions
from lexicon.records import ImportSummary, Record
from lexicon.store.connection.executor import Writer
from lexicon.store.connection.session import Session
from lexicon.store.connection.write_behind import write_behind
from lexicon.store.read import catalog, history
from lexicon.store.write.importer import Mode, Request, import_records, import_vectors
from lexicon.store.write.merging.origin import ExportedAt


class _RehearsedError(Exception):
    """Rolls a dry run back."""


def mode_of(append: bool, replace: bool, force: bool) -> Mode:
    if append and replace:
        raise InputError(f"Give {option('append')} or {option('replace')}, not both.")
    if force and not replace:
        raise InputError(f"{option('force')} goes with {option('replace')}. Give both, or neither.")
    return "append" if append else "force" if force else "replace" if replace else "new"


def stated_export(given: object, mode: Mode) -> ExportedAt:
    if given is None:
        return None
    if mode != "replace":
        raise InputError(f"{option('exported_at')} goes with {option('replace')}, without {option('force')}.")
    return "none" if given == "none" else check_change(given)


def file_name(source: Location) -> str:
    """A source's last name. The rest of a URL may hold a secret, and readers can see what is stored."""
    if re.match("https?://", text := check_location(source), re.IGNORECASE):
        return PurePosixPath(urlsplit(text).path).name or urlsplit(text).hostname or ""
    return Path(os.path.abspath(text)).name.encode(errors="replace").decode()  # noqa: PTH100 (keeps a link's name)


def import_sources(
    handle: Handle,
    sources: Sequence[Location],
    options: ReadOptions,
    request: Request,
    fit: bool,
    dry_run: bool,
) -> ImportSummary:
    if request.link is not None:
        with _transaction(handle, dry_run) as session:
            summary = import_links(session, sources, options.encoding, request)
        return replace(summary, change=None) if dry_run else summary
    if request.mode != "new" and not options.language:
        with handle.database.reading() as executor:
            for header in catalog.headers(executor, handle.name):
                options = replace(options, stored_language=header.language)
    options = replace(options, is_export=isinstance(request.exported_at, int))
    with closing(formats.read(sources, options)) as records:
        return import_stream(handle, records, request, fit, dry_run)


def import_stream(
    handle: Handle, records: Iterable[Record], request: Request, fit: bool, dry_run: bool
) -> ImportSummary:
    """A dry run is the import itself, rolled back, so it shows and refuses exactly what the import would."""
    with _transaction(handle, dry_run) as session:
        with (
            nullcontext(Update()) if dry_run else updating(session, handle.name, fit) as update,
            in_bulk(),
            write_behind(cast(Session, session)) as writer,
        ):
            summary = (import_records if request.space is None else import_vectors)(writer, records, request)
        if dry_run:
            header, change = catalog.header(session, handle.name), summary.change or 0
            differences = history.diff(session, header, change) if change > 1 else []
            summary = replace(summary, change=None, differences=differences)
    if not dry_run:
        index_spaces(handle)
    return replace(summary, refitted=update.refitted, outdated=update.outdated)


@contextmanager
def _transaction(handle: Handle, dry_run: bool) -> Iterator[Writer]:
    with suppress(_RehearsedError), writing(handle) as writer:
        yield writer
        if dry_run:
            raise _RehearsedError
