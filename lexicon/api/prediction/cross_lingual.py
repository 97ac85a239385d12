"""Predicting, from the glosses of one dictionary, the vectors of another that is linked to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.api.models import Recipe, model
from lexicon.api.prediction import learned as learning
from lexicon.api.prediction.freshness import Refit, caveat, is_usable, state
from lexicon.api.prediction.maxids import Composer, Outcome, Predictor, composed
from lexicon.arrays import unit
from lexicon.errors import NotFoundError
from lexicon.predict import learned as method
from lexicon.predict import mapping
from lexicon.records import Arrays, Floats, Indices
from lexicon.store.read.catalog import Header, Space
from lexicon.store.read.corpus import links, read_corpus, sense_vectors
from lexicon.store.read.query import Snapshot

T = TypeVar("T")


def mapped(composer: Composer, target: Header, space: Space, refit: Refit) -> Predictor:
    """The paper's way: compose in the source's space, then apply a linear map."""

    def build(senses: Indices, targets: Floats) -> Arrays:
        sources = sense_vectors(composer.snapshot.executor, composer.space, senses)
        if not (usable := sources.any(axis=1)).any():
            raise NotFoundError(
                f"No linked sense of {composer.handle.name!r} has a {composer.space.name} vector."
            )
        return mapping.fit(sources[usable], targets[usable])

    arrays = _model("cross-lingual map", mapping.FORMAT, [composer], target, space, None, build, dict, refit)

    def predict(glosses: Sequence[str]) -> Outcome:
        first = composed(composer, glosses)
        return replace(first, vectors=mapping.apply(arrays, first.vectors))

    return predict


def learned(
    composers: Sequence[Composer], target: Header, space: Space, encoder: str | None, refit: Refit
) -> Predictor:
    """The few linked glosses teach little alone, so they are joined by what all the source's senses taught:
    the predictions in the source's own spaces."""
    handle, snapshot = composers[0].handle, composers[0].snapshot
    own_refit = Refit.AFTER_ANY_EDIT if refit is Refit.ALWAYS else refit
    predictors = {composer.space.name: learning.learned(composer, None, own_refit) for composer in composers}

    def inputs(glosses: Sequence[str]) -> tuple[Outcome, dict[str, Floats]]:
        outcomes = {name: predict(glosses) for name, predict in predictors.items()}
        dense = {f"predicted {name}": unit(outcome.vectors) for name, outcome in outcomes.items()}
        return next(iter(outcomes.values())), dense | learning.encoded(handle, encoder, glosses)

    def build(senses: Indices, targets: Floats) -> Arrays:
        corpus = read_corpus(snapshot.executor, snapshot.header)
        gloss_of = dict(zip(corpus.numbers.tolist(), corpus.glosses, strict=True))
        first, dense = inputs([gloss_of[sense][: learning.LONGEST_EXAMPLE] for sense in senses.tolist()])
        given = method.Inputs(learning.texts(first.reading), dense)
        groups = np.unique(senses, return_inverse=True)[1]
        return learning.fit_with_progress(f"{target.name} {space.name}", lambda: given, targets, groups)

    fitted = _model(
        "cross-lingual", method.FORMAT, composers, target, space, encoder, build, method.Model, refit
    )

    def predict(glosses: Sequence[str]) -> Outcome:
        first, dense = inputs(glosses)
        return learning.corrected(first, fitted, dense)

    return predict


def _model(
    kind: str,
    format: int,
    composers: Sequence[Composer],
    target: Header,
    space: Space,
    encoder: str | None,
    build: Callable[[Indices, Floats], Arrays],
    load: Callable[[Arrays], T],
    refit: Refit,
) -> T:
    """`build` gets the linked senses of the source, and the vectors at the other ends."""
    handle, snapshot = composers[0].handle, composers[0].snapshot
    pairs = _linked_senses(handle, snapshot, target)

    def from_links(_: object) -> Arrays:
        targets = sense_vectors(snapshot.executor, space, pairs[:, 1])
        if not (usable := targets.any(axis=1)).any():
            raise NotFoundError(f"No linked sense of {target.name!r} has a {space.name} vector.")
        return build(pairs[usable, 0], targets[usable])

    options = {"target": target.name, **learning.encoder_settings(handle, encoder)}
    recipe = Recipe(
        kind,
        format,
        {
            "links": {"size": len(pairs)},
            "source": state(snapshot.header, composers[0].space),
            "target": state(target, space),
        },
        from_links,
        load,
        {**options, "spaces": [composer.space.number for composer in composers]},
        space,
        lambda then, now: all(refit.spares(then[part], now[part]) for part in now),
        learning.options_text(options),
        lambda then, now: all(is_usable(then[part], now[part]) for part in ("source", "target")),
        lambda: learning.fingerprint(handle, options),
        caveat=lambda then, now: caveat(space, then["target"], now["target"]),
    )
    return model(handle, snapshot, recipe, refit is Refit.ALWAYS)


def _linked_senses(handle: Handle, snapshot: Snapshot, target: Header) -> Indices:
    """(n, 2): the numbers of linked senses, this dictionary's first."""
    pairs = handle.cache.get(
        Slot[Indices]("links", target.name),
        snapshot.header.revision,
        lambda: links(snapshot.executor, snapshot.header, target),
        target.revision,
    )
    if not len(pairs):
        raise NotFoundError(
            f"No sense of {handle.name!r} is linked to one of {target.name!r}."
            " Add links with `lexicon import MAPPED --name D --link E`."
        )
    return pairs
