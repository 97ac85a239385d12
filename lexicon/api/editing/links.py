"""Links between the senses of two dictionaries."""

from collections.abc import Sequence

from lexicon import formats
from lexicon.errors import InputError, option
from lexicon.formats.registry import Location
from lexicon.records import Entry, ImportSummary
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Writer
from lexicon.store.read.history import IMPORT
from lexicon.store.write.changes import Changes
from lexicon.store.write.importer import Request
from lexicon.store.write.journal import Journal


def import_links(
    writer: Writer, sources: Sequence[Location], encoding: str | None, request: Request
) -> ImportSummary:
    """Link the `id` of each record of a mapped file to its `enId`, a sense of the dictionary `link`."""
    if (link := str(request.link)) == request.name:
        raise InputError(
            f"{option('link')} names the other dictionary, the one that each record's enId is in."
        )
    pairs: dict[tuple[str, str], None] = {}
    unlinked = 0
    for record in formats.read(sources, formats.ReadOptions(encoding=encoding)):
        if isinstance(record, Entry):
            targets = record.extra.get("enId") if record.id is not None else None
            unlinked += targets is None
            for target in targets if isinstance(targets, list) else [] if targets is None else [targets]:
                pairs[str(record.id), str(target)] = None
    if not pairs:
        raise InputError("No record has both an id and an enId, so there is nothing to link.")
    # In the order of their names, so that two imports never wait for each other.
    both = {name: Changes.to(writer, name) for name in sorted([request.name, link])}
    ours, theirs = both[request.name].header, both[link].header
    found = [
        ends
        for batch in batched(pairs)
        for ends in writer.run("link_ends", ours.number, theirs.number, *map(list, zip(*batch, strict=True)))
    ]
    if not found:
        id, target = next(iter(pairs))
        raise InputError(
            f"No record links a sense of {ours.name!r} to one of {link!r}. The first has the id {id!r},"
            f" which must be in {option('name')}, and the enId {target!r},"
            f" which must be in {option('link')}."
        )
    journal = Journal(both[request.name], IMPORT, request.signature)
    added = journal.link(found)
    change = journal.finish(f"Link to {link} from {request.source}")
    left_out = {
        "record with no link": unlinked,
        "link to a sense that is not stored": len(pairs) - len(found),
    }
    skipped = {reason: count for reason, count in left_out.items() if count}
    info, counts = ours.info(), (added, 0, 0, len(found) - added)
    return ImportSummary(
        info.name, info.language, info.senses, info.spaces, 0, skipped, *counts, change=change
    )
