"""Annotating a text, a few passages at a time, so that the work in hand does not grow with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lexicon import checks
from lexicon.annotate import choosing, finding, profiles
from lexicon.annotate.markup import format_of, prose_of
from lexicon.annotate.sentences import passages
from lexicon.annotate.signals import Facts, Passage
from lexicon.api.annotation.models import Annotator, annotator
from lexicon.api.encoding import NO_ENCODER, load_encoder
from lexicon.api.handle import Handle
from lexicon.errors import InputError, option
from lexicon.progress import track
from lexicon.records import Floats, Indices, Mention, Span
from lexicon.store.batches import batched
from lexicon.store.read import mentions
from lexicon.store.read.query import Snapshot
from lexicon.text.languages import language

_PASSAGES = 16  # that are looked up together


@dataclass(frozen=True)
class Options:
    format: str | None = None
    min_score: float | None = None
    method: str | None = None
    encoder: str | None = None
    space: str | None = None


def annotate(handle: Handle, text: str, spans: Iterable[Span] | None, options: Options) -> list[Mention]:
    checks.check_document(text, "")
    checks.check_annotation(options.format, options.method, options.min_score, options.space)
    given = None if spans is None else checks.check_spans(spans, text)
    prose = prose_of(text, options.format or (format_of(text) if given is None else "text"))
    results: list[Mention] = []
    with handle.snapshot() as snapshot, track("Annotating", len(prose.text), " characters") as advance:
        chosen = annotator(handle, snapshot, options.encoder)
        marked = None if given is None else finding.Marked.of(given, prose)
        for bounds in batched(passages(prose.text), _PASSAGES):
            batch = Batch(handle, snapshot, chosen, prose.text, bounds, marked)
            choose = batch.chooser(options)
            for passage in batch.passages():
                found = passage.found
                starts, ends = prose.in_source(batch.start + found.starts, batch.start + found.ends)
                results += choose(passage).mentions(found, text, starts, ends, options.min_score)
            advance(bounds[-1][1] - batch.start)
    return results if given is None else finding.in_order_of(given, results)


class Batch:
    """Some passages, with the mentions in them. Its places count from `start`."""

    def __init__(
        self,
        handle: Handle,
        snapshot: Snapshot,
        chosen: Annotator,
        text: str,
        bounds: Sequence[tuple[int, int]],
        marked: finding.Marked | None,
    ) -> None:
        self._handle, self._snapshot, self._annotator, self._bounds = handle, snapshot, chosen, bounds
        self.start, end = bounds[0][0], bounds[-1][1]
        with_synonyms = chosen.is_glossary  # there they are a term's other names, and elsewhere other words
        cut = partial(snapshot.read, with_synonyms=with_synonyms)
        self._words = finding.Words.of(text[self.start : end], cut)
        if chosen.is_narrow:  # in a whole language, `re-sign` is not `resign`
            self._words = self._words.closed_up(snapshot.read)
        read, model = partial(mentions.candidates, snapshot, with_synonyms=with_synonyms), chosen.model
        if marked is None:
            stop_words = language(snapshot.header.language).stop_words
            self._found = finding.mentions(
                self._words, read, stop_words, model.arrays["content_words"], with_synonyms
            )
        else:
            self._found = marked.within(self.start, end, read)
        self._facts = Facts.of(model, self._words, self._found)
        self._may_doubt = chosen.is_glossary and marked is None

    def passages(self) -> Iterator[Passage]:
        """Those that have a mention."""
        for start, end in np.array(self._bounds) - self.start:
            found = self._found.where(slice(*np.searchsorted(self._found.starts, [start, end])))
            if len(found.terms):
                yield Passage(self._annotator.model, self._words, self._facts, found, start, end)

    def chooser(self, options: Options) -> Callable[[Passage], choosing.Choices]:
        if options.method == "first":
            return lambda passage: choosing.by_order(passage.found)
        if options.method == "maxids":
            matrix, rows = self._vectors(options.space)
            return lambda passage: choosing.by_maxids(passage, matrix, rows, self._handle.threads)
        name, is_doubtful = self._annotator.encoder, np.zeros(len(self._found.texts), np.bool_)
        if self._may_doubt:
            is_doubtful = choosing.everyday_words(self._found, self._snapshot.header.language)
        encoder = None if name == NO_ENCODER else load_encoder(self._handle, name)
        return lambda passage: choosing.by_context(
            passage, encoder, is_doubtful[passage.found.terms], self._annotator.is_narrow
        )

    def _vectors(self, space: str | None) -> tuple[Floats, Indices]:
        """Of the candidates: in a space if one is named, and otherwise the encoder's."""
        if space is None:
            if self._annotator.encoder == NO_ENCODER:
                raise InputError(
                    f"Without an encoder, maxids needs vectors. Name a space with {option('space')}."
                )
            distinct, rows = np.unique(self._facts.rows, return_inverse=True)
            return profiles.vectors(self._annotator.model.index, distinct), rows
        return mentions.vectors_in(self._snapshot, self._snapshot.header.space(space), self._found.candidates)
