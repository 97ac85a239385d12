"""Predicting the vectors of glosses."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.api.prediction.freshness import Refit
from lexicon.api.prediction.methods import Options, predictor
from lexicon.checks import check_gloss, one_or_many_texts
from lexicon.errors import InputError, UnknownGlossWarning, option, tell
from lexicon.formats.registry import Location, check_submission_name, shown
from lexicon.progress import track
from lexicon.records import Floats
from lexicon.store.read.catalog import FROM_SOURCE, Header, Space
from lexicon.store.read.query import Snapshot

# Characters of glosses in one round of fetching. A procedure can be cancelled only between rounds.
_CLIENT_CHUNK, _SERVER_CHUNK = 1_000_000, 250_000


def predict(handle: Handle, gloss: str | Iterable[str], space: str | None, options: Options) -> Floats:
    glosses, single = one_or_many_texts(gloss)
    for place, text in enumerate(glosses):
        check_gloss(text, "" if single else f"Gloss {place + 1}")
    with handle.snapshot() as snapshot:
        vectors, known = predict_all(
            handle, snapshot, glosses, options.target_of(snapshot).space(space), options
        )
    warn_unknown(known, glosses)
    return vectors[0] if single else vectors


def predict_file(
    handle: Handle,
    source: Location,
    output: Location,
    space: str | Sequence[str] | None,
    options: Options,
    encoding: str | None,
) -> int:
    check_submission_name(output)
    if Path(source).is_file() and Path(output).is_file() and Path(source).samefile(output):
        raise InputError(f"The submission would overwrite {source}. Give {option('output')} another file.")
    queries, carried, is_mapped = formats.read_task(source, encoding)
    check_direction(source, is_mapped, options)
    for query in queries:
        check_gloss(query.gloss, query.place)
    glosses = [query.gloss for query in queries]
    vectors, known = {}, np.ones(len(glosses), np.bool_)
    with handle.snapshot() as snapshot:
        for chosen in choose_spaces(options.target_of(snapshot), space, carried):
            vectors[chosen.name], known_here = predict_all(
                handle, snapshot, glosses, chosen, options, Refit.AFTER_ANY_EDIT
            )
            known &= known_here
    formats.write_submission(output, [query.id for query in queries], vectors)
    warn_unknown(known, glosses)
    return len(queries)


def check_direction(source: Location, is_mapped: bool, options: Options) -> None:
    if is_mapped and options.target is None:
        raise InputError(
            f"{shown(source)} is a mapped file: its glosses are in one language,"
            " and its vectors in another's space."
            f" Give {option('dictionary')} the dictionary of its glosses,"
            f" and {option('target')} that of its vectors."
        )


def named_spaces(header: Header, names: str | Sequence[str] | None) -> list[Space]:
    return [header.space(name) for name in dict.fromkeys([names] if isinstance(names, str) else names or ())]


def choose_spaces(header: Header, asked: str | Sequence[str] | None, carried: Iterable[str]) -> list[Space]:
    """Those asked for; else the task file's; else those that came with the dictionary's senses."""
    if not asked and header.spaces and (absent := [name for name in carried if name not in header.spaces]):
        message = (
            f"The dictionary {header.name!r} has no space {' or '.join(absent)}, which the task file has."
        )
        tell(message, stacklevel=4)
    return (
        named_spaces(header, asked)
        or [header.spaces[name] for name in carried if name in header.spaces]
        or [space for space in header.spaces.values() if space.origin == FROM_SOURCE]
        or [header.space(None)]
    )


def predict_all(
    handle: Handle,
    snapshot: Snapshot,
    glosses: Sequence[str],
    space: Space,
    options: Options,
    refit: Refit = Refit.AFTER_MANY_EDITS,
) -> tuple[Floats, NDArray[np.bool_]]:
    """The vectors of glosses, and whether anything was known of each."""
    vectors, known = np.empty((len(glosses), space.dimensions), np.float32), np.empty(len(glosses), np.bool_)
    predict_chunk = predictor(handle, snapshot, space, options, refit)
    with track(f"Predicting {space.name}", len(glosses), " glosses") as advance:
        for chunk in _chunks(glosses, _SERVER_CHUNK if handle.database.in_server else _CLIENT_CHUNK):
            vectors[chunk], known[chunk] = attrgetter("vectors", "known")(predict_chunk(glosses[chunk]))
            advance(chunk.stop - chunk.start)
    return vectors, known


def warn_unknown(known: NDArray[np.bool_], glosses: Sequence[str]) -> None:
    if not known.all():
        first = glosses[int(known.argmin())]
        which = (
            "the gloss"
            if len(known) == 1
            else f"{np.count_nonzero(~known):,} of {len(known):,} glosses, as in"
        )
        message = f"No word is known in {which} {first[:80]!r}: the prediction stays near the space's mean."
        warnings.warn(message, UnknownGlossWarning, stacklevel=4)


def _chunks(glosses: Sequence[str], characters: int) -> Iterator[slice]:
    start = size = 0
    for stop, gloss in enumerate(glosses, 1):
        size += len(gloss) + 20
        if size >= characters or stop == len(glosses):
            yield slice(start, stop)
            start, size = stop, 0
