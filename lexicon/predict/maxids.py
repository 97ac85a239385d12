"""maxids (Taylor 2023, §3): one sense for each word of a gloss, so that the sum of their angles is least.

A *slot* is a distinct word of a gloss, with a count of its occurrences. Nothing is lost by giving them all
one sense: moving every occurrence to the best placed one's sense never raises the sum.

The kernels are plain loops, which Numba compiles many times sooner than array expressions. They call no
kernel of another file, because Numba's cache would not notice a change there.
"""

from __future__ import annotations

import math
from typing import Protocol, TypeVar

import numpy as np
from numba import njit

from lexicon.cores import kernel
from lexicon.evaluate.scores import EQUAL_COSINE
from lexicon.predict.candidates import Doubles
from lexicon.records import Floats, Indices

EXACT_COMBINATIONS = 100_000
"""Up to this many combinations of senses, the choice is the best one."""

_TABLE_CANDIDATES = 1_500  # the most for which the descent keeps every angle in a table
_STARTS = 100
_SWEEPS = 20  # a descent settles long before; the limit ends a cycle that rounding could make
_ROUGH_SWEEPS = 3
_ANGLE_BUDGET = 3_000_000

# acos(x) = sqrt(1 - x) * polynomial(x) on [0, 1], within 2e-8 (Abramowitz and Stegun, 4.4.46).
# Unlike the C library's, it runs on many cosines at once.
_ACOS = (
    *(-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810),
    *(-0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050),
)

_Kernel = TypeVar("_Kernel")


class _Decorator(Protocol):
    def __call__(self, kernel: _Kernel, /) -> _Kernel: ...


# Python never calls these, and leaving out its wrappers shortens the first compilation.
_inner: _Decorator = njit(  # type: ignore[call-overload]  # Numba's stubs lack the last two options
    nogil=True,
    fastmath={"reassoc", "contract"},
    error_model="numpy",
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
)


@kernel()
def maxids(
    vectors: Floats,
    ranks: Floats,
    rows: Indices,
    scales: Doubles,
    list_starts: Indices,
    sizes: Indices,
    words: Indices,
    gloss_starts: Indices,
    chosen: Indices,
    angles: Doubles,
) -> None:
    """Choose senses for the glosses that `gloss_starts` marks in `words`, from `keep_distinct`'s lists.

    For each word, `chosen` gets an index into `rows` (-1 where its list is empty), and `angles` the sum of
    that sense's angles to the gloss's other senses.

    With `ranks`, rank-similarity stands in for the angle: each vector is then followed by its cosines at
    those ranks.
    """
    for gloss in range(len(gloss_starts) - 1):
        start, stop = gloss_starts[gloss], gloss_starts[gloss + 1]
        lists, counts = _slots(words[start:stop], sizes)
        firsts, widths = np.empty(len(lists), np.int64), np.empty(len(lists), np.int64)
        for slot in range(len(lists)):
            firsts[slot], widths[slot] = list_starts[lists[slot]], sizes[lists[slot]]
        choice = _choose(vectors, ranks, rows, scales, firsts, widths, counts)
        senses = _gather(vectors, ranks, rows, scales, choice)
        sums = _summed_angles(senses, senses, counts, ranks)
        for word in range(start, stop):
            chosen[word], angles[word] = -1, 0.0
            for slot in range(len(lists)):
                if lists[slot] == words[word]:
                    chosen[word], angles[word] = choice[slot], sums[slot]


@_inner
def _slots(words: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """The distinct lists of a gloss that are not empty, shortest first, and how often each occurs."""
    lists, counts = np.empty(len(words), np.int64), np.empty(len(words), np.int64)
    used = 0
    for word in words:
        slot = 0
        while slot < used and lists[slot] != word and sizes[lists[slot]] <= sizes[word]:
            slot += 1
        if slot < used and lists[slot] == word:
            counts[slot] += 1
        elif sizes[word] > 0:
            for later in range(used, slot, -1):
                lists[later], counts[later] = lists[later - 1], counts[later - 1]
            lists[slot], counts[slot] = word, 1
            used += 1
    return lists[:used], counts[:used]


@njit(inline="always")  # Numba optimises a callee again at each level of calls, which slows compiling
def _choose(
    vectors: Floats,
    ranks: Floats,
    rows: Indices,
    scales: Doubles,
    firsts: Indices,
    widths: Indices,
    counts: Indices,
) -> Indices:
    """For each slot, one of the `widths[slot]` candidates from `firsts[slot]` on."""
    choice = np.empty(len(firsts), np.int64)
    settled, total, combinations = 0, 0, 1.0
    for slot in range(len(firsts)):
        choice[slot] = firsts[slot]
        combinations *= widths[slot]
        if widths[slot] == 1:
            settled += 1
        else:
            total += widths[slot]
    if total == 0 or len(firsts) == 1:
        return choice
    exact = combinations <= EXACT_COMBINATIONS
    if not exact and total > _TABLE_CANDIDATES:
        _descend_without_table(vectors, ranks, rows, scales, firsts, widths, counts, choice)
        return choice

    # From here on, candidates are numbered from 0, and those of open slot s lie between edges s and s + 1.
    edges, entries = np.empty(len(firsts) - settled + 1, np.int64), np.empty(total, np.int64)
    repeats = np.empty(total, np.int64)
    edges[0] = 0
    for slot in range(settled, len(firsts)):
        edge = edges[slot - settled]
        edges[slot - settled + 1] = edge + widths[slot]
        for i in range(widths[slot]):
            entries[edge + i], repeats[edge + i] = firsts[slot] + i, counts[slot]
    unit = _gather(vectors, ranks, rows, scales, entries)
    base = _summed_angles(unit, _gather(vectors, ranks, rows, scales, choice[:settled]), counts, ranks)
    for i in range(total):
        base[i] *= repeats[i]
    table = _table(unit, edges, repeats, not exact, ranks)
    best = _branch_and_bound(table, base, edges) if exact else _descend(table, base, edges)
    for slot in range(len(best)):
        choice[settled + slot] = entries[best[slot]]
    return choice


@_inner
def _branch_and_bound(table: Floats, base: Doubles, edges: Indices) -> Indices:
    """The best choice. A branch is left once the least that its open slots could add is too much."""
    slots, total = len(edges) - 1, len(base)
    ahead = np.empty(total, np.float64)  # the least that a candidate's angles to all later slots can be
    costs = np.empty(slots * total, np.float64).reshape(slots, total)
    for slot in range(slots):
        for i in range(edges[slot], edges[slot + 1]):
            costs[0, i], ahead[i] = base[i], 0.0
            for later in range(slot + 1, slots):
                ahead[i] += table[i, _least(table[i], edges[later], edges[later + 1])]

    path, best = np.empty(slots, np.int64), np.empty(slots, np.int64)
    spent = np.empty(slots, np.float64)
    depth, least = 0, math.inf
    path[0], spent[0] = -1, 0.0
    while depth >= 0:
        path[depth] += 1
        i = path[depth]
        if i == edges[depth + 1]:
            depth -= 1
            continue
        bound = cost = spent[depth] + costs[depth, i]
        for later in range(depth + 1, slots):
            lowest = math.inf
            for j in range(edges[later], edges[later + 1]):
                costs[depth + 1, j] = costs[depth, j] + table[i, j]
                if costs[depth + 1, j] + ahead[j] < lowest:
                    lowest = costs[depth + 1, j] + ahead[j]
            bound += lowest
        if bound >= least:
            continue
        if depth + 1 < slots:
            depth += 1
            path[depth], spent[depth] = edges[depth] - 1, cost
        else:
            least = cost
            for slot in range(slots):
                best[slot] = path[slot]
    return best


@_inner
def _descend(table: Floats, base: Doubles, edges: Indices) -> Indices:
    """The best of many greedy descents. Each starts from one candidate and the senses nearest to it."""
    slots, total = len(edges) - 1, len(base)
    path, best = np.empty(slots, np.int64), np.empty(slots, np.int64)
    costs = np.empty(total, np.float32)  # what each candidate would add, given the other slots' senses
    least = math.inf
    starts = total if total < _STARTS else _STARTS
    for start in range(starts):
        seed = start * total // starts
        for j in range(total):
            costs[j] = base[j]
        for slot in range(slots):
            own = edges[slot] <= seed < edges[slot + 1]
            i = path[slot] = seed if own else _least(table[seed], edges[slot], edges[slot + 1])
            for j in range(total):
                costs[j] += table[i, j]
        for _ in range(_SWEEPS):
            moved = False
            for slot in range(slots):
                old, new = path[slot], _least(costs, edges[slot], edges[slot + 1])
                if costs[new] < costs[old]:
                    path[slot], moved = new, True
                    for j in range(total):
                        costs[j] += table[new, j] - table[old, j]
            if not moved:
                break
        cost = 0.0
        for slot in range(slots):
            cost += (costs[path[slot]] + base[path[slot]]) / 2
        if cost < least:
            least = cost
            for slot in range(slots):
                best[slot] = path[slot]
    return best


@_inner
def _descend_without_table(
    vectors: Floats,
    ranks: Floats,
    rows: Indices,
    scales: Doubles,
    firsts: Indices,
    widths: Indices,
    counts: Indices,
    choice: Indices,
) -> None:
    """Improve `choice` for a gloss with too many candidates to compare them all.

    The first sweeps move each slot towards the sum of the other senses, at one product a candidate. Sweeps
    on the true angles follow, as many as the budget allows.
    """
    senses = _gather(vectors, ranks, rows, scales, choice)
    summed = np.empty(vectors.shape[1] - len(ranks), np.float64)
    for i in range(len(summed)):
        summed[i] = 0.0
    pairs = 0
    for slot in range(len(choice)):
        pairs += widths[slot] * len(choice)
        for i in range(len(summed)):
            summed[i] += counts[slot] * senses[slot, i]
    for sweep in range(_ROUGH_SWEEPS + _ANGLE_BUDGET // pairs):
        moved = False
        for slot in range(len(choice)):
            count, counts[slot] = counts[slot], 0  # a slot is measured against the others only
            for i in range(len(summed)):
                summed[i] -= count * senses[slot, i]
            entries = np.empty(widths[slot], np.int64)
            costs = np.empty(widths[slot], np.float64)
            for j in range(len(entries)):
                entries[j] = firsts[slot] + j
            if sweep < _ROUGH_SWEEPS:
                for j in range(len(entries)):
                    vector, product = vectors[rows[entries[j]]], 0.0
                    for i in range(len(summed)):
                        product += summed[i] * vector[i]
                    costs[j] = -product * scales[entries[j]]
            else:
                costs = _summed_angles(_gather(vectors, ranks, rows, scales, entries), senses, counts, ranks)
            best = 0
            for j in range(len(costs)):
                if costs[j] < costs[best]:
                    best = j
            moved |= entries[best] != choice[slot]
            choice[slot], counts[slot] = entries[best], count
            sense = _gather(vectors, ranks, rows, scales, choice[slot : slot + 1])
            for i in range(senses.shape[1]):
                senses[slot, i] = sense[0, i]
            for i in range(len(summed)):
                summed[i] += count * sense[0, i]
        if sweep >= _ROUGH_SWEEPS and not moved:
            break


@_inner
def _least(values: Floats, start: int, stop: int) -> int:
    best = start
    for i in range(start + 1, stop):
        if values[i] < values[best]:
            best = i
    return best


@_inner
def _gather(vectors: Floats, ranks: Floats, rows: Indices, scales: Doubles, entries: Indices) -> Floats:
    """The unit vectors of some candidates, each followed by any table of its own."""
    dimensions = vectors.shape[1] - len(ranks)
    unit = np.empty((len(entries), vectors.shape[1]), np.float32)
    for j in range(len(entries)):
        row, scale = rows[entries[j]], scales[entries[j]]
        for i in range(dimensions):
            unit[j, i] = vectors[row, i] * scale
        for i in range(dimensions, vectors.shape[1]):
            unit[j, i] = vectors[row, i]
    return unit


@_inner
def _table(unit: Floats, edges: Indices, repeats: Indices, symmetric: bool, ranks: Floats) -> Floats:
    """What each pair of candidates adds to the sum: nothing, where they share a slot.

    Unless `symmetric`, only a candidate's angles to later slots are filled in. The last slot then needs no
    rows, which keeps the table small even if it has thousands of candidates.
    """
    table = np.empty((len(unit) if symmetric else edges[-2], len(unit)), np.float32)
    for slot in range(len(edges) - 1):
        start, stop = edges[slot], edges[slot + 1]
        angles = _angles(unit[stop:], unit[start:stop], ranks)
        for i in range(start, stop):
            for j in range(stop, len(unit)):
                table[i, j] = angles[j - stop, i - start] * repeats[i] * repeats[j]
            if symmetric:
                for j in range(stop):
                    table[i, j] = table[j, i] if j < start else 0
    return table


@_inner
def _summed_angles(unit: Floats, others: Floats, counts: Indices, ranks: Floats) -> Doubles:
    """For each of `unit`, the sum of its angles to `others`, each taken `counts` times."""
    sums = np.empty(len(unit), np.float64)
    for start in range(0, len(unit), 64):
        angles = _angles(unit[start : start + 64], others, ranks)
        for i in range(len(angles)):
            total = 0.0
            for j in range(len(others)):
                total += counts[j] * angles[i, j]
            sums[start + i] = total
    return sums


@_inner
def _angles(left: Floats, right: Floats, ranks: Floats) -> Floats:
    """The angle between each of `left` and each of `right`: the one measure of how two senses differ."""
    angles = np.empty((len(left), len(right)), np.float32)
    last, dimensions = len(left) - 1, right.shape[1] - len(ranks)
    for a in range(0, len(left), 4):  # four rows share each load of `right`; past the end, the last repeats
        b, c, d = a + (a < last), a + 2 * (a + 1 < last), a + 3 * (a + 2 < last)
        for j in range(len(right)):
            with_a = with_b = with_c = with_d = np.float32(0)
            for i in range(dimensions):
                with_a += left[a, i] * right[j, i]
                with_b += left[b, i] * right[j, i]
                with_c += left[c, i] * right[j, i]
                with_d += left[d, i] * right[j, i]
            angles[a, j], angles[b, j], angles[c, j], angles[d, j] = with_a, with_b, with_c, with_d
    if len(ranks):
        for a in range(len(left)):
            for j in range(len(right)):
                one_way = _rank(angles[a, j], left[a, dimensions:], ranks)
                angles[a, j] = (one_way + _rank(angles[a, j], right[j, dimensions:], ranks)) / 2
        return angles
    cells = angles.reshape(angles.size)
    for i in range(len(cells)):
        cosine = np.float64(cells[i])
        size = abs(cosine) if abs(cosine) < EQUAL_COSINE else 1.0
        polynomial = 0.0
        for coefficient in _ACOS:
            polynomial = polynomial * size + coefficient
        acute = math.sqrt(1 - size) * polynomial
        cells[i] = acute if cosine >= 0 else math.pi - acute
    return angles


@_inner
def _rank(cosine: float, cosines: Floats, ranks: Floats) -> float:
    """The share of senses that are nearer than `cosine` to the one whose falling `cosines` these are."""
    if cosine >= EQUAL_COSINE:
        return 0.0
    if cosine <= cosines[-1]:
        return 1.0
    low, high = 0, len(cosines) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if cosines[middle] > cosine:
            low = middle
        else:
            high = middle
    along = (cosines[low] - cosine) / (cosines[low] - cosines[high])
    return float(ranks[low] + along * (ranks[high] - ranks[low]))
