"""Building now what calls would otherwise build at first use."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from lexicon.api.handle import Handle
from lexicon.api.prediction.maxids import Composer
from lexicon.api.prediction.methods import Options, predictor
from lexicon.api.prediction.predict import named_spaces
from lexicon.errors import Note, NotFoundError


def fit(
    handle: Handle,
    space: str | Sequence[str] | None,
    options: Options,
    search: bool,
    encoder: str | None,
    force: bool,
) -> list[str]:
    """`encoder` is as the caller gave it: to search, `none` is not the same as leaving it out."""
    ready = []
    with handle.snapshot() as snapshot:
        header = options.target_of(snapshot)
        is_linked = header is not snapshot.header
        filled = [found for found in header.whole_spaces.values() if found.senses or found.words]
        for chosen in named_spaces(header, space) or filled:
            for method in ("learned", "maxids") if is_linked else ("learned",):
                variant = replace(
                    options, method=method, encoder=options.encoder if method == "learned" else None
                )
                try:
                    predictor(handle, snapshot, chosen, variant, force)([""])  # compiles the kernels too
                except NotFoundError as error:
                    if space or is_linked:
                        raise
                    warnings.warn(Note(error.message), stacklevel=3)
                    continue
                ready.append(f"{method} predictor for {header.name} {chosen.name}")
            if options.rank_similarity:
                own = [*snapshot.header.whole_spaces.values()] if is_linked else [chosen]
                for source in own:
                    Composer(handle, snapshot, source).rank_tables(force)
                    ready.append(f"rank-similarity tables for {handle.name} {source.name}")
    if search:
        from lexicon.api.search import descriptions

        ready += descriptions.fit(handle, force, encoder)
    return list(dict.fromkeys(ready))
