"""What follows a change to many senses: whatever was derived from the old ones is made again, or refuses.

It all happens in the transaction of the change, so readers go from the old dictionary with its models
straight to the new one with its own.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lexicon.api.handle import Handle
from lexicon.errors import EncoderError, InputError, NotFittedError, NotFoundError
from lexicon.store import models
from lexicon.store.connection.executor import Writer
from lexicon.store.connection.within import Within
from lexicon.store.read import catalog
from lexicon.store.read.catalog import ENCODED, TRAINED, Header, Space


@dataclass
class Update:
    refitted: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    """A sentence for each thing that is left to do, with its command."""


@contextmanager
def updating(writer: Writer, name: str, fit: bool) -> Iterator[Update]:
    """Around the writing of a dictionary, which may be new. The result is filled in when the block ends."""
    writer.run("lock_dictionary", name)
    # Listed first, since a space that is replaced takes its models with it.
    found, fitted = catalog.headers(writer, name), models.resting_on(writer, name)
    yield (update := Update())
    if not found or not (found[0].spaces or fitted):
        return
    handle, before = Handle(Within(writer), name), found[0]
    with handle.changes() as changes:
        after = changes.header
        changed = {name for name, space in after.spaces.items() if _has_changed(space, before)}
        for space in (after.spaces[name] for name in changed):
            changes.spaces[space.name].amend({"edition": space.edition + 1})
        behind = [space for space in after.spaces.values() if _falls_behind(space, before, after)]
        for space in filter(_is_graph, behind):
            changes.spaces[space.name].amend({"outdated": True})
    update.outdated += [_retraining(name, s) for s in behind if s.origin == TRAINED and not _is_graph(s)]
    fitted = [model for model in fitted if model.dictionary != name or _is_kept(model, after)]
    is_revised = after.changes != before.changes
    if fit:
        _refit(handle, fitted, update, set(after.spaces) if is_revised else changed)
    elif any(model.space in changed for model in fitted) or any(
        _is_graph(s) or s.origin == ENCODED for s in behind
    ):
        update.outdated.append(
            f"Run `lexicon fit -d {shlex.quote(name)}` to bring models and spaces up to date."
        )


def _has_changed(space: Space, before: Header) -> bool:
    old = before.spaces.get(space.name)
    return old is None or (old.number, old.changes) != (space.number, space.changes)


def _falls_behind(space: Space, before: Header, after: Header) -> bool:
    """Whether a space that was made from the definitions lacks some of the present ones."""
    if space.origin not in (TRAINED, ENCODED) or after.changes == before.changes:
        return False
    return _has_changed(space, before) or after.senses != before.senses or "relations" in space.settings


def _is_graph(space: Space) -> bool:
    return space.origin == TRAINED and space.settings.get("method") == "graph"


def _is_kept(model: models.Fitted, after: Header) -> bool:
    return model.space is None or "target" in model.settings or model.space in after.spaces


def _retraining(name: str, space: Space) -> str:
    inputs = [
        part
        for key in ("from", "corpus", "split")
        if key in space.settings
        for part in (f"--{key}", space.settings[key])
    ]
    command = shlex.join(
        ["lexicon", "train", space.settings["method"], "-d", name, "--space", space.name, *inputs]
    )
    return f"New and changed words have no vector in the space {space.name}. Run `{command} --replace`."


def _refit(handle: Handle, fitted: list[models.Fitted], update: Update, changed: set[str]) -> None:
    """A model that cannot be fitted does not undo the change: it stays outdated, and the update says why."""
    from lexicon.api import fit
    from lexicon.api.prediction.methods import Options

    update.refitted += fit.renew_spaces(handle, lambda error: update.outdated.append(str(error)))
    for model in fitted:
        owner = handle if model.dictionary == handle.name else Handle(handle.database, model.dictionary)
        encoder, target = model.settings.get("encoder"), model.settings.get("target")
        try:
            if model.kind == "search":
                from lexicon.api.search import index

                with handle.snapshot() as snapshot:
                    index.searcher(handle, snapshot, encoder)
                update.refitted.append(f"search index ({encoder})")
            elif model.kind == "language":
                from lexicon.api.search import index, language_model

                with handle.snapshot() as snapshot:
                    searcher = index.any_searcher(handle, snapshot)
                    language_model.guesser(handle, snapshot, searcher, model.settings["name"])
                update.refitted.append(f"language model ({model.settings['name']})")
            elif model.kind == "annotation":
                from lexicon.api.annotation import models as annotation

                update.refitted.append(annotation.fit(handle, encoder=encoder))
            elif model.space is not None:
                options = Options(None, encoder, target, rank_similarity=model.kind == "rank-similarity")
                force = model.space in changed and model.kind == "learned"
                update.refitted += fit.fit_predictors(owner, model.space, options, force)
        except (EncoderError, InputError, NotFittedError, NotFoundError) as error:
            update.outdated.append(
                f"The {model.kind} model of {model.dictionary} was not fitted again. {error}"
            )
    update.refitted = list(dict.fromkeys(update.refitted))
