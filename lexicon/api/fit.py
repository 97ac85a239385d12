"""Building now what calls would otherwise build at first use."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lexicon.api.handle import Handle
from lexicon.api.models import may_build
from lexicon.api.prediction.freshness import Refit
from lexicon.api.prediction.maxids import Composer
from lexicon.api.prediction.methods import Options, predictor
from lexicon.api.prediction.predict import named_spaces
from lexicon.errors import EncoderError, Error, InputError, NotFoundError, tell
from lexicon.store.read.catalog import ENCODED


def fit(
    handle: Handle,
    space: str | Sequence[str] | None,
    options: Options,
    search: bool,
    encoder: str | None,
    language_model: str | None,
    force: bool,
) -> list[str]:
    """`encoder` is as the caller gave it: to search, `none` is not the same as leaving it out."""
    ready = renew_spaces(handle, lambda error: tell(error.message, stacklevel=4))
    ready += fit_predictors(handle, space, options, force)
    if search:
        from lexicon.api.annotation import models as annotation
        from lexicon.api.search import descriptions, nearest

        ready += descriptions.fit(handle, force, encoder, language_model)
        ready.append(annotation.fit(handle, force, encoder))
        ready += (
            [] if handle.is_passive else [f"pgvector index ({name})" for name in nearest.index_spaces(handle)]
        )
    return list(dict.fromkeys(ready))


def renew_spaces(handle: Handle, report: Callable[[Error], object]) -> list[str]:
    """Train the outdated spaces again, and complete those of `embed`. One that fails stays as it is."""
    with handle.snapshot() as snapshot:
        header = snapshot.header
        spaces = list(header.whole_spaces.values()) if may_build(handle, snapshot) else []
    renewed = []
    for space in spaces:
        try:
            if space.is_outdated:
                from lexicon.api.training.train import train_again

                train_again(handle, space)
                renewed.append(f"space {space.name}")
            elif space.origin == ENCODED:
                from lexicon.api.search import embed

                if embed.lacks_vectors(handle, header, space):
                    embed.fill(handle, space.settings["encoder"], space.name)
                    renewed.append(f"space {space.name}")
        except (InputError, EncoderError) as error:
            report(type(error)(f"The space {space.name!r} could not be brought up to date. {error.message}"))
    return renewed


def fit_predictors(
    handle: Handle, space: str | Sequence[str] | None, options: Options, force: bool
) -> list[str]:
    ready, refit = [], Refit.ALWAYS if force else Refit.AFTER_ANY_EDIT
    with handle.snapshot() as snapshot:
        header = options.target_of(snapshot)
        is_linked = header is not snapshot.header
        filled = [
            found
            for found in header.whole_spaces.values()
            if found.senses + found.words and not found.is_outdated
        ]
        for chosen in named_spaces(header, space) or filled:
            for method in ("learned", "maxids") if is_linked else ("learned",):
                variant = replace(
                    options, method=method, encoder=options.encoder if method == "learned" else None
                )
                try:
                    predictor(handle, snapshot, chosen, variant, refit)([""])  # compiles the kernels too
                except NotFoundError as error:
                    if space or is_linked:
                        raise
                    tell(error.message, stacklevel=4)
                    continue
                ready.append(f"{method} predictor for {header.name} {chosen.name}")
            if options.rank_similarity:
                own = [*snapshot.header.whole_spaces.values()] if is_linked else [chosen]
                for source in own:
                    Composer(handle, snapshot, source).rank_tables(force)
                    ready.append(f"rank-similarity tables for {handle.name} {source.name}")
    return ready
