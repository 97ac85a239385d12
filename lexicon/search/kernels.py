"""The loops of a search. They are serial and release the GIL, so searches run side by side.

Lists of lists are flat: list `i` is `items[starts[i] : starts[i + 1]]`.
"""

import numpy as np

from lexicon.cores import kernel
from lexicon.records import Floats, Indices
from lexicon.search.arrays import Asked, Centred, CodeParts, Codes, Flags, Items, Letters, Query

_kernel = kernel(fastmath={"reassoc", "contract"})
_SPACE = ord(" ")
GRAM_BUCKETS = 1 << 20
_KINDRED_PREFIX = 4
_BLOCK = 64


@_kernel
def _dot(codes: Codes, row: int, queries: Query, slot: int) -> int:
    """Rows go by number: slices would be counted as references, which takes longer than the product."""
    total = np.int32(0)  # narrow, so that the loop vectorises
    for at in range(codes.shape[1]):
        total = np.int32(total + np.int32(codes[row, at]) * np.int32(queries[slot, at]))
    return total  # type: ignore[return-value]


@_kernel
def _products(codes: CodeParts, rows: Items, queries: Query) -> Floats:
    base, patch = codes
    found = np.empty((len(rows), len(queries)), np.float32)
    for start in range(0, len(rows), _BLOCK):
        for slot in range(len(queries)):  # the first query's pass fetches many scattered rows at once
            for place in range(start, min(start + _BLOCK, len(rows))):
                row = rows[place]
                if row < len(base):
                    found[place, slot] = _dot(base, row, queries, slot)
                else:
                    found[place, slot] = _dot(patch, row - len(base), queries, slot)
    return found


@_kernel
def dots(codes: CodeParts, scales: Floats, rows: Items, query: Query) -> Floats:
    found = _products(codes, rows, query.reshape(1, -1)).ravel()
    for place, row in enumerate(rows):
        found[place] *= scales[row]
    return found


@_kernel
def cosines(vectors: Centred, terms: Items, asked: Asked) -> Floats:
    """Of each of some terms with each word of a description."""
    found = _products(vectors.codes, terms, asked.codes)
    for place, term in enumerate(terms):
        for slot, wanted in enumerate(asked.terms):
            product = found[place, slot] * vectors.scales[term] * asked.scales[slot]
            found[place, slot] = (
                1 if term == wanted else (product - asked.shifts[slot]) * vectors.stretches[term]
            )
    return found


@_kernel
def sums(starts: Indices, items: Items, rows: Items, values: Floats) -> Floats:
    """For each of some lists, the sum of its items' values."""
    found = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        total = np.float32(0)
        for at in range(starts[row], starts[row + 1]):
            total += values[items[at]]
        found[place] = total
    return found


@_kernel
def spread(starts: Indices, items: Items, rows: Items, weights: Floats, size: int) -> Floats:
    """For each item, the sum of the weights of those of some lists that hold it."""
    found = np.zeros(size, np.float32)
    for place, row in enumerate(rows):
        for at in range(starts[row], starts[row + 1]):
            found[items[at]] += weights[place]
    return found


@_kernel
def invert(starts: Indices, items: Items, size: int) -> tuple[Indices, Items]:
    """For each item, the lists that hold it."""
    ends = np.zeros(size + 2, np.int64)
    for item in items:
        ends[item + 2] += 1
    for item in range(size):
        ends[item + 2] += ends[item + 1]
    rows = np.empty(len(items), np.int32)
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1]):
            rows[ends[items[at] + 1]] = row
            ends[items[at] + 1] += 1
    return ends[:-1], rows


@_kernel
def pair_scores(prior: Floats, senses: Items, by_sense: Floats, terms: Items, by_term: Floats) -> Floats:
    found = np.empty(len(prior), np.float32)
    for pair in range(len(prior)):
        found[pair] = prior[pair] + by_sense[senses[pair]] + by_term[terms[pair]]
    return found


@_kernel
def alignments(starts: Indices, items: Items, rows: Items, vectors: Centred, asked: Asked) -> Floats:
    """For each of some lists of terms, the weighted sum over asked words of the cosine of the nearest."""
    # Most terms come again and again.
    size = len(vectors.scales)
    place_of, distinct, count = np.zeros(size, np.int32), np.empty(size, np.int32), 0
    for row in rows:
        for at in range(starts[row], starts[row + 1]):
            if not place_of[items[at]]:
                distinct[count] = items[at]
                place_of[items[at]] = count = count + 1
    table, found = cosines(vectors, distinct[:count], asked), np.zeros(len(rows), np.float32)
    for place, row in enumerate(rows):
        for slot in range(len(asked.terms)):
            nearest = np.float32(0)
            for at in range(starts[row], starts[row + 1]):
                nearest = max(nearest, table[place_of[items[at]] - 1, slot])
            found[place] += asked.shares[slot] * nearest
    return found


@_kernel
def coverage(
    starts: Indices,
    senses: Items,
    words: Items,
    term_starts: Indices,
    terms: Items,
    asked: Items,
    weights: Floats,
) -> Floats:
    """For each of some words, the weight of the asked terms that any of its senses has."""
    found = np.zeros(len(words), np.float32)
    for place, word in enumerate(words):
        seen = 0
        for sense in senses[starts[word] : starts[word + 1]]:
            for term in terms[term_starts[sense] : term_starts[sense + 1]]:
                for slot in range(len(asked)):
                    seen |= (asked[slot] == term) << slot
        for slot in range(len(asked)):
            found[place] += weights[slot] * (seen >> slot & 1)
    return found


@_kernel
def echoes(starts: Indices, letters: Letters, rows: Items, said_starts: Indices, said: Letters) -> Floats:
    """For each of some keys, the shares of its words that were said, and that begin as one that was said."""
    found = np.zeros((2, len(rows)), np.float32)
    for place, row in enumerate(rows):
        start, words = starts[row], 0
        for stop in range(starts[row], starts[row + 1] + 1):
            if stop < starts[row + 1] and letters[stop] != _SPACE:
                continue
            is_said = is_kindred = False
            for other in range(len(said_starts) - 1):
                size, shared = said_starts[other + 1] - said_starts[other], 0
                shorter = min(size, stop - start)
                while shared < shorter and letters[start + shared] == said[said_starts[other] + shared]:
                    shared += 1
                is_said |= shared == size == stop - start
                is_kindred |= shared >= _KINDRED_PREFIX and 3 * shared >= 2 * shorter
            found[0, place] += is_said
            found[1, place] += is_said or is_kindred
            start, words = stop + 1, words + 1
        found[0, place] /= words
        found[1, place] /= words
    return found


@_kernel
def grams(starts: Indices, letters: Letters, wanted: Flags) -> tuple[Indices, Items]:
    """The hashed runs of two, three and four letters of each wanted key, with a space at either end."""
    ends, found, count = (
        np.zeros(len(starts), np.int64),
        np.empty(3 * len(letters) + len(starts), np.int32),
        0,
    )
    for row in range(len(starts) - 1):
        start, stop = starts[row], starts[row + 1]
        for first in range(start - 1, stop if wanted[row] else start - 1):
            code = 0
            for at in range(first, min(first + 4, stop + 1)):
                code = (code * 1_000_003 + (letters[at] if start <= at < stop else _SPACE)) & 0xFFFFFFFFF
                if at - first >= 2 or (at > first and start <= first and at < stop):
                    found[count] = (code * 40_503 >> 12) % GRAM_BUCKETS
                    count += 1
        ends[row + 1] = count
    return ends, found[:count].copy()
