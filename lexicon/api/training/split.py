"""Splitting a dictionary into files that share no word and no definition."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from lexicon import formats
from lexicon.api.handle import Handle
from lexicon.arrays import Lists
from lexicon.cores import in_bulk
from lexicon.errors import InputError, option
from lexicon.evaluate.split import PARTS
from lexicon.evaluate.split import split as split_senses
from lexicon.formats.files.text_lines import text_lines
from lexicon.formats.registry import Location, local_path
from lexicon.records import Entry, Metadata
from lexicon.store.read.catalog import FROM_SOURCE
from lexicon.store.read.entries import read_entries
from lexicon.text.spelling import normalized_all
from lexicon.train.corpus import Text
from lexicon.train.settings import SEED, Setting

_SHARE = Setting(float, "", 0, 1)


@dataclass(frozen=True)
class Part:
    """A row of the paper's Table 5. A sense counts as a definition of each of its headwords.

    `average_count` is the geometric mean of one more than the times that each word occurs in the corpus.
    """

    part: str
    senses: int
    words: int
    definitions: int
    definitions_per_word: float | None
    average_count: float | None
    file: str


@in_bulk()
def split(
    handle: Handle,
    output: Location,
    shares: tuple[float, float],
    corpus: Location | None,
    encoding: str | None,
    seed: int,
    may_replace: bool,
) -> list[Part]:
    shares = _SHARE.checked("train", shares[0]), _SHARE.checked("validation", shares[1])
    if sum(shares) >= 1:
        raise InputError(
            f"{option('train')} and {option('validation')} leave nothing to test on."
            " Make their sum less than 1."
        )
    seed, folder = SEED.checked("seed", seed), local_path(output)
    files = [folder / f"{name}.json" for name in PARTS]
    for path in files:
        if not may_replace and os.path.lexists(path):
            raise InputError(f"{path} exists already. Choose another folder, or give {option('replace')}.")
    with handle.snapshot() as snapshot:
        header = snapshot.header
        spaces = [space for space in header.spaces.values() if space.origin == FROM_SOURCE]
        entries = [entry for _, entry in read_entries(snapshot.executor, header, spaces)]
    parts = _parts(entries, shares, seed) if entries else []
    if len(set(parts)) < len(PARTS):
        raise InputError(
            f"The dictionary {header.name!r} cannot be split: it has fewer than three groups of senses"
            " that share no headword and no gloss."
        )
    text = Text.of(
        (line for _, line in text_lines(corpus, encoding)) if corpus else (e.gloss for e in entries)
    )
    counts = Counter(dict(zip(normalized_all(text.words), text.counts.tolist(), strict=True)))

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {output}: {error.strerror}. Choose another path.") from None
    rows = []
    for place, file in enumerate(files):
        own = [entry for entry, part in zip(entries, parts, strict=True) if part == place]
        formats.write(file, own, Metadata(header.language, header.license))
        rows.append(_described(file.stem, own, counts, file))
    return rows


def read_words(folder: Location) -> tuple[list[str], list[str]]:
    """The headwords of the training set and of the validation set that `split` wrote."""

    def words(part: str) -> list[str]:
        if not (path := local_path(folder) / f"{part}.json").is_file():
            raise InputError(
                f"There is no file {path}. Give {option('split')} a folder that `lexicon split` wrote."
            )
        entries = (record for record in formats.read([path]) if isinstance(record, Entry))
        return sorted({headword.word for entry in entries for headword in entry.headwords})

    return words(PARTS[0]), words(PARTS[1])


def _parts(entries: list[Entry], shares: tuple[float, float], seed: int) -> list[int]:
    numbers: dict[tuple[bool, str], int] = defaultdict(count().__next__)
    labels = []
    for entry in entries:
        texts = [entry.gloss, *(headword.word for headword in entry.headwords)]
        keys = [key or text for key, text in zip(normalized_all(texts), texts, strict=True)]
        labels.append(
            [numbers[place == 0, key] for place, key in enumerate(keys) if key] or [numbers[True, ""]]
        )
    lists = Lists.of(labels)
    weights = np.array([max(len(entry.headwords), 1) for entry in entries])
    parts: list[int] = split_senses(
        lists.owners, lists.items.astype(np.int64), weights, shares, seed
    ).tolist()
    return parts


def _described(name: str, entries: list[Entry], counts: Counter[str], file: Path) -> Part:
    defined = normalized_all([headword.word for entry in entries for headword in entry.headwords])
    if not (words := set(defined)):
        return Part(name, len(entries), 0, 0, None, None, str(file))
    average = float(np.exp(np.log1p(sorted(counts[word] for word in words)).mean()))
    return Part(name, len(entries), len(words), len(defined), len(defined) / len(words), average, str(file))
