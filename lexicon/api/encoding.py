"""A dictionary's encoders, and what they read."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lexicon import encoders
from lexicon.api.handle import Handle
from lexicon.api.models import Basis, Recipe, model
from lexicon.errors import EncoderError, NotFittedError
from lexicon.records import Arrays
from lexicon.search.building import rows
from lexicon.search.terms import numbered_senses
from lexicon.store.read import search
from lexicon.store.read.catalog import ENCODED, Header, Space
from lexicon.store.read.query import Snapshot
from lexicon.text.detection import detect_language

NO_ENCODER = "none"
_MOST_DRIFT = 0.1


def encoder_name(handle: Handle, encoder: str) -> str:
    """A caller that only reads may be a stranger to the machine, so its choice is not sought on disk."""
    return (
        NO_ENCODER
        if str(encoder).lower() == NO_ENCODER
        else encoders.canonical(encoder, not handle.is_passive)
    )


def usual_encoder(gloss_language: str) -> str:
    return encoders.DEFAULT if gloss_language == "en" else encoders.MULTILINGUAL


def load_encoder(handle: Handle, name: str, quantised: bool = True) -> encoders.Encoder:
    return encoders.load(name, download=not handle.is_passive, threads=handle.threads, quantised=quantised)


def fingerprint(handle: Handle, name: str, quantised: bool = True) -> str | None:
    """None where the files cannot be had. Whatever needs them will say so."""
    with suppress(EncoderError):
        if name != NO_ENCODER:
            return encoders.fingerprint(name, download=not handle.is_passive, quantised=quantised)
    return None


def gloss_language(handle: Handle, snapshot: Snapshot) -> str:
    """The dictionary's own, unless the glosses are clearly in another, as a bilingual dictionary's are."""
    header = snapshot.header

    def build(_: object) -> Arrays:
        glosses = [gloss for (gloss,) in snapshot.executor.run("glosses_for_detection", header.number)]
        return {"code": np.frombuffer((detect_language(glosses) or header.language).encode(), np.uint8)}

    basis = {"language": header.language, "changes": header.changes, "senses": header.senses}
    recipe = Recipe(
        "gloss language",
        1,
        basis,
        build,
        lambda arrays: arrays["code"].tobytes().decode(),
        is_fresh=is_close,
    )
    try:
        return model(handle, snapshot, recipe)
    except NotFittedError:
        return header.language


def is_close(built: Basis, now: Basis) -> bool:
    is_same = all(built[name] == now[name] for name in ("language", "glosses") if name in now)
    drift = abs(now["changes"] - built["changes"])
    return is_same and drift <= _MOST_DRIFT * built["senses"] and built.get("whole", 0) >= now.get("whole", 0)


def embedded_spaces(header: Header, encoder: str | None = None) -> list[Space]:
    """The spaces of `embed`, the one that it finished last at the end."""
    spaces = (space for space in header.spaces.values() if space.origin == ENCODED)
    chosen = (space for space in spaces if encoder in (None, space.settings["encoder"]))
    return sorted(chosen, key=lambda space: space.settings.get("finished", 0))


def sense_texts(snapshot: Snapshot, numbers: Sequence[int], language: str) -> dict[int, tuple[bytes, str]]:
    """The digest of each of some senses that exists, and what an encoder reads for it."""
    is_bilingual = language != snapshot.header.language
    return {
        number: (digest, rows.sense_text(names, gloss, is_bilingual))
        for number, (digest, names, gloss) in search.named_glosses(snapshot, numbers).items()
    }


def part_texts(snapshot: Snapshot, numbers: Sequence[int], parts: Sequence[int], language: str) -> list[str]:
    """What an encoder reads for some rows of an index, each a whole sense or a numbered part of one."""
    senses, is_bilingual = search.named_glosses(snapshot, numbers), language != snapshot.header.language
    return [
        rows.sense_text(names, numbered_senses(gloss)[max(part - 1, 0)], is_bilingual)
        for (_, names, gloss), part in zip(map(senses.__getitem__, numbers), parts, strict=True)
    ]
