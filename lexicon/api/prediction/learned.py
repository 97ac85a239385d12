"""The learned predictor on a dictionary: what it is fitted on, and what it is given."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.api.models import Recipe, model
from lexicon.api.prediction.freshness import Refit, caveat, is_usable, state
from lexicon.api.prediction.maxids import Composer, Outcome, Predictor, composed
from lexicon.arrays import Lists
from lexicon.errors import NotFoundError, option
from lexicon.predict import learned as method
from lexicon.predict.composition import Composition
from lexicon.predict.features import Texts
from lexicon.progress import track
from lexicon.records import Arrays, Floats, Indices
from lexicon.store.connection.executor import number_array
from lexicon.store.read.catalog import FROM_SOURCE, Space
from lexicon.store.read.corpus import sense_vectors
from lexicon.store.read.query import Snapshot
from lexicon.store.read.search import read_texts
from lexicon.text.glosses import Found, Glosses

LONGEST_EXAMPLE = 2_000
"""Characters of a stored gloss that a fit reads."""
ENCODER = "encoder"
_CHUNK = 20_000
_MOST_DERIVED = 30_000  # examples from a space that was added to its dictionary, so that a first use is quick


def learned(composer: Composer, encoder: str | None, refit: Refit) -> Predictor:
    handle, snapshot, space = composer.handle, composer.snapshot, composer.space
    settings = encoder_settings(handle, encoder)
    recipe = Recipe(
        "learned",
        method.FORMAT,
        state(snapshot.header, space),
        lambda _: _fit(Composer(handle, snapshot, space), encoder),
        method.Model,
        settings,
        space,
        refit.spares,
        options_text(settings),
        is_usable,
        lambda: fingerprint(handle, settings),
        caveat=partial(caveat, space),
    )
    fitted = model(handle, snapshot, recipe, refit is Refit.ALWAYS)

    def predict(glosses: Sequence[str]) -> Outcome:
        first = composed(composer, glosses)
        dense = {method.COMPOSITION: _composition(first.composition), **encoded(handle, encoder, glosses)}
        return corrected(first, fitted, dense)

    return predict


def corrected(first: Outcome, fitted: method.Model, dense: Mapping[str, Floats]) -> Outcome:
    """A gloss is known if it has a candidate, or a word that the dictionary's glosses use, or an encoding."""
    reading, known = first.reading, first.known.copy()
    prediction = fitted.predict(method.Inputs(texts(reading), dense))
    for row in np.flatnonzero(~known).tolist():
        places = [place for place in reading.places[row].tolist() if not reading.is_stop[place]]
        known[row] = bool(places) and (ENCODER in dense or prediction.is_familiar[places].any())
    return replace(first, vectors=prediction.vectors, known=known, parts=prediction.parts)


def texts(reading: Glosses) -> Texts:
    words = reading.places.items.astype(np.int64)
    return Texts(reading.keys, reading.found.first("sense", 0), words, reading.places.starts)


def encoder_settings(handle: Handle, encoder: str | None) -> dict[str, str]:
    if encoder is None:
        return {}
    from lexicon.api.encoding import encoder_name

    return {"encoder": encoder_name(handle, encoder)}


def fingerprint(handle: Handle, settings: Mapping[str, str]) -> str | None:
    if "encoder" not in settings:
        return None
    from lexicon.api import encoding

    return encoding.fingerprint(handle, settings["encoder"], quantised=False)


def options_text(settings: Mapping[str, str]) -> str:
    return " ".join(f"--{name} {shlex.quote(value)}" for name, value in settings.items())


def encoded(
    handle: Handle, encoder: str | None, glosses: Sequence[str], are_examples: bool = False
) -> dict[str, Floats]:
    """The last examples and the last questions are kept, since each space asks for the same ones in turn."""
    if encoder is None:
        return {}
    from lexicon import encoders
    from lexicon.api.encoding import encoder_name, load_encoder

    name, download = encoder_name(handle, encoder), not handle.is_passive

    def encode() -> dict[str, Floats]:
        if not encoders.is_causal(name, download=download):
            return {ENCODER: load_encoder(handle, name, quantised=False).for_queries.encode(glosses)}
        loaded = encoders.load_language_model(name, download=download, threads=handle.threads)
        return dict(zip((ENCODER, method.GUESS), encoders.read_glosses(loaded, glosses), strict=True))

    slot = Slot[dict[str, Floats]]("last batch", are_examples)
    return handle.cache.get(slot, encoders.fingerprint(name, download=download), encode, tuple(glosses))


def fit_with_progress(
    name: str, inputs: Callable[[], method.Inputs], targets: Floats, groups: Indices
) -> Arrays:
    with track(f"Fitting {name}", 100, "%") as advance:
        done = 0.0

        def report(share: float) -> None:
            nonlocal done
            before, done = done, done + 90 * share
            advance(int(done) - int(before))

        given = inputs()
        advance(10)
        return method.fit(given, targets, groups, report)


def _composition(composition: Composition) -> Floats:
    return np.where(composition.known[:, None], composition.vectors, np.float32(0))


def _fit(composer: Composer, encoder: str | None) -> Arrays:
    snapshot, space = composer.snapshot, composer.space
    numbers, targets = _examples(snapshot, space)
    gloss_of = {row[0]: row[3] for row in read_texts(snapshot.executor, numbers)[0]}
    glosses = [gloss_of[number][:LONGEST_EXAMPLE] for number in numbers]
    own = _headword_keys(snapshot, numbers)
    keys = [own.get(number, []) for number in numbers]
    # Senses without headwords are told to be of one word by their equal vectors.
    names = [
        its_keys[0] if its_keys else target.tobytes() for its_keys, target in zip(keys, targets, strict=True)
    ]
    group_of = {name: place for place, name in enumerate(dict.fromkeys(names))}
    encodings = encoded(composer.handle, encoder, glosses, are_examples=True)

    def inputs() -> method.Inputs:
        reading = composer.read(glosses)
        reached = set(reading.found.hits["sense"].tolist())
        reading = _without_own_headwords(reading, keys, own | _headword_keys(snapshot, reached - own.keys()))
        parts = (_part(reading, start, start + _CHUNK) for start in range(0, len(glosses), _CHUNK))
        composition = np.concatenate([_composition(composer.compose(part)) for part in parts])
        return method.Inputs(texts(reading), {method.COMPOSITION: composition, **encodings})

    return fit_with_progress(space.name, inputs, targets, np.array([group_of[name] for name in names]))


def _examples(snapshot: Snapshot, space: Space) -> tuple[list[int], Floats]:
    """The senses to learn from, in the dictionary's order, and their vectors."""
    numbers = np.array(snapshot.executor.run("sense_numbers", snapshot.header.number), np.int64).ravel()
    most = len(numbers) if space.origin == FROM_SOURCE else _MOST_DERIVED
    shuffled, vectors = np.random.default_rng(0).permutation(len(numbers)), []
    rows: list[int] = []
    for start in range(0, len(numbers), _CHUNK):
        chunk = shuffled[start : start + _CHUNK]
        matrix = sense_vectors(snapshot.executor, space, numbers[chunk])
        usable = np.flatnonzero(matrix.any(axis=1))[: most - len(rows)]
        rows += chunk[usable].tolist()
        vectors.append(matrix[usable])
        if len(rows) == most:
            break
    if not rows:
        raise NotFoundError(
            f"No sense of {snapshot.header.name!r} has a vector in {space.name!r}, so there is nothing"
            f" to learn from. Use {option('method', 'maxids')}."
        )
    return numbers[sorted(rows)].tolist(), np.concatenate(vectors)[np.argsort(rows)]


def _headword_keys(snapshot: Snapshot, numbers: Iterable[int]) -> dict[int, list[str]]:
    keys = defaultdict(list)
    for sense, _, key in sorted(snapshot.executor.run("headword_keys", number_array(numbers))):
        keys[sense].append(key)
    return dict(keys)


def _without_own_headwords(
    reading: Glosses, keys: Sequence[list[str]], keys_of: Mapping[int, list[str]]
) -> Glosses:
    """A gloss that is to be predicted defines a word that the dictionary lacks, so the examples must too."""
    senses, starts = reading.found.hits["sense"].tolist(), reading.found.starts.tolist()
    reached: list[dict[str, set[int]]] = []  # for each word, the places of its hits by their headwords' keys
    for word, key in enumerate(reading.keys):
        reached.append(defaultdict(set))
        for hit in range(starts[word], starts[word + 1]):
            for its_key in keys_of.get(senses[hit], [key]):
                reached[-1][its_key].add(hit)
    copied: list[int] = []
    items, kept = reading.places.items.copy(), []
    for at, (word, gloss) in enumerate(zip(items.tolist(), reading.places.owners.tolist(), strict=True)):
        if not reached[word].keys().isdisjoint(keys[gloss]):
            barred = set[int]().union(*(reached[word].get(key, ()) for key in keys[gloss]))
            items[at] = len(reached) + len(copied)
            copied.append(word)
            kept.append([hit for hit in range(starts[word], starts[word + 1]) if hit not in barred])
    hits = Lists.of(kept)
    found = Found(reading.found.hits[hits.items], hits.starts)
    return reading.with_copies(np.array(copied, np.int64), found, Lists(items, reading.places.starts))


def _part(reading: Glosses, start: int, stop: int) -> Glosses:
    """Some of the glosses, with the candidates of only the words that they use."""
    places = reading.places.take(np.arange(start, min(stop, len(reading.places))))
    is_used = np.bincount(places.items, minlength=len(reading.tokens)) > 0
    return replace(reading, found=reading.found.where(is_used[reading.found.owners]), places=places)
