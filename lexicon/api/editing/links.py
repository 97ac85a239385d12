"""Links between the senses of two dictionaries."""

from collections.abc import Sequence

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.checks import check_name
from lexicon.errors import InputError, option
from lexicon.formats.registry import Location
from lexicon.records import Entry, ImportSummary
from lexicon.store.batches import batched


def import_links(
    handle: Handle, sources: Sequence[Location], link: str, encoding: str | None
) -> ImportSummary:
    """Link the `id` of each record of a mapped file to its `enId`, a sense of the dictionary `link`."""
    from lexicon.store.write.changes import Changes

    if check_name(link, "dictionary") == handle.name:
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
    with handle.database.writing() as writer:
        # In the order of their names, so that two imports never wait for each other.
        both = {name: Changes.to(writer, name) for name in sorted([handle.name, link])}
        ours, theirs = both[handle.name].header, both[link].header
        counts = [
            writer.run("add_links", ours.number, theirs.number, *map(list, zip(*batch, strict=True)))[0]
            for batch in batched(pairs)
        ]
        found, added = map(sum, zip(*counts, strict=True))
        if not found:
            id, target = next(iter(pairs))
            raise InputError(
                f"No record links a sense of {ours.name!r} to one of {link!r}. The first has the id {id!r},"
                f" which must be in {option('name')}, and the enId {target!r},"
                f" which must be in {option('link')}."
            )
        both[handle.name].finish()
    left_out = {"record with no link": unlinked, "link to a sense that is not stored": len(pairs) - found}
    skipped = {reason: count for reason, count in left_out.items() if count}
    info = ours.info()
    return ImportSummary(
        info.name, info.language, info.senses, info.spaces, 0, skipped, added, 0, 0, found - added
    )
