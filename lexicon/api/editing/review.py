"""Checking a dictionary for what an editor would want to fix."""

from collections.abc import Sequence

from lexicon import review
from lexicon.api.handle import Handle
from lexicon.cores import in_bulk
from lexicon.review import Finding
from lexicon.store.read.review import read_senses


@in_bulk()
def check(handle: Handle, kind: str | Sequence[str] | None) -> list[Finding]:
    kinds = review.chosen_kinds(kind)
    with handle.snapshot() as snapshot:
        return review.findings(read_senses(snapshot), snapshot.header.language, snapshot.lookups, kinds)
