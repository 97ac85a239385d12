"""Fitting the weights of lexicon/annotate/weights.py, on the signals that `annotate` itself computes."""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

from lexicon.annotate import weights
from lexicon.annotate.signals import Passage
from lexicon.arrays import starts_of

_PULL = 3.0  # towards zero, on signals of unit spread


@dataclass(frozen=True)
class Cases:
    """Choices among some options, of which any number are right."""

    signals: dict
    sizes: np.ndarray
    is_right: np.ndarray


@contextmanager
def _watching(method):
    """Note each passage for which a method of `Passage` is called, with the signals that it gives."""
    seen, original = [], getattr(Passage, method)

    def noting(passage, *arguments):
        seen.append((passage.found, original(passage, *arguments)))
        return seen[-1][1]

    with patch.object(Passage, method, noting):
        yield seen


def of_senses(dictionary, texts, encoder):
    """Each text with its words given, and as plain text."""
    for text in texts:
        with _watching("of_senses") as seen:
            for spans in text.spans, None:
                dictionary.annotate(text.text, spans, format="text", encoder=encoder)
        for found, signals in seen:
            answers = [text.answers.get(span, ()) for span in zip(found.starts, found.ends, strict=True)]
            options = zip(found.options.items, found.options.owners, strict=True)
            is_right = np.array([found.candidates[at].id in answers[mention] for at, mention in options])
            yield Cases(signals, found.options.sizes, is_right)


def of_terms(dictionary, texts, encoder):
    """A choice between each doubtful word's being a term, and its being none, whose signals are zeros."""
    for text in texts:
        with _watching("of_terms") as seen, patch.object(weights, "SURE_WITHOUT_ENCODER", np.inf):
            mentions = dictionary.annotate(text.text, min_score=0, encoder=encoder)
        for _, signals in seen[-1:]:  # a paragraph is one passage, and the encoder has the last word
            at = [
                place for place, m in enumerate(mentions) if m.score < 1 and (m.start, m.end) in text.answers
            ]
            is_term = np.array(
                [text.answers[mentions[place].start, mentions[place].end] for place in at], bool
            )
            paired = {name: np.outer(values[at], [1, 0]).ravel() for name, values in signals.items()}
            yield Cases(paired, np.full(len(at), 2), np.column_stack([is_term, ~is_term]).ravel())


def fitted(cases, names, pull=_PULL):
    """The weights under which the right options are likeliest."""
    sizes, is_right = (
        np.concatenate([getattr(each, name) for each in cases]) for name in ("sizes", "is_right")
    )
    values = np.concatenate([np.column_stack([each.signals[name] for name in names]) for each in cases])
    is_useful = (np.add.reduceat(is_right, starts_of(sizes)[:-1]) > 0) & (sizes > 1)
    kept, sizes = np.repeat(is_useful, sizes), sizes[is_useful]
    values, is_right, firsts = values[kept].astype(float), is_right[kept], starts_of(sizes)[:-1]

    def summed(array):
        return np.repeat(np.add.reduceat(array, firsts), sizes, axis=0)

    values -= summed(values) / np.repeat(sizes, sizes)[:, None]
    values /= (spreads := values.std(axis=0) + 1e-9)

    def loss(trial):
        odds = np.exp((values @ trial).clip(-50, 50))
        shares = odds / summed(odds)
        good = summed(shares * is_right) + 1e-12
        slope = values.T @ (shares - shares * is_right / good)
        return pull * trial @ trial - np.log(good[firsts]).sum(), slope + 2 * pull * trial

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, (best / spreads).round(2).tolist(), strict=True))


@contextmanager
def without(table, cases, left_out, pull=_PULL):
    """Within this, a table of weights is fitted on the cases of every set but one."""
    others = [each for name, its in cases.items() if name != left_out for each in its]
    with patch.object(weights, table, fitted(others, list(getattr(weights, table)), pull)):
        yield getattr(weights, table)
