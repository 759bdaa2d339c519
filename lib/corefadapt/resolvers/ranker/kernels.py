"""The compiled loops of the mention ranker.

The screen keeps all its weights in one table of rows. A mention's features name three rows
each, for its roles as antecedent, as anaphor and as the start of a new entity. A pair's
features name one row each, and none when the value is 0. Each axis of an encoder has three
rows too, weighted by its value. Rows 0 and 1 are the output weights of pairs and of new entities.
"""

import numba
import numpy as np

from corefadapt.runtime.arrays import BoolArray, FloatArray, IntArray

OUTPUT_ROWS, ROLES = 2, 3
_ANTECEDENT, _ANAPHOR, _NEW = range(ROLES)
# Most candidates are so unlikely that their gradient is not worth passing back.
_NEGLIGIBLE = 2e-3
_MEMORY = 0.99


@numba.njit(cache=True)
def softmax_gradient(
    scores: FloatArray, offsets: IntArray, correct: BoolArray
) -> tuple[FloatArray, FloatArray]:
    """The probability of each candidate, and the gradient of −log P(a correct one).

    "No antecedent" scores 0, and is correct when no candidate is.
    """
    probability, gradient = np.empty_like(scores), np.empty_like(scores)
    for anaphor in range(len(offsets) - 1):
        pairs = range(offsets[anaphor], offsets[anaphor + 1])
        top = 0.0
        for pair in pairs:
            top = max(top, scores[pair])
        total, gold = np.exp(-top), 0.0
        for pair in pairs:
            probability[pair] = np.exp(max(scores[pair] - top, -60.0))
            total += probability[pair]
            gold += probability[pair] * correct[pair]
        for pair in pairs:
            wanted = probability[pair] / gold if correct[pair] else 0.0
            probability[pair] /= total
            gradient[pair] = probability[pair] - wanted
    return probability, gradient


@numba.njit(cache=True, fastmath=True)
def screen_pass(
    table: FloatArray,
    copies: IntArray,
    mention_rows: IntArray,
    meanings: FloatArray,
    meaning_row: int,
    pair_rows: IntArray,
    pairs: IntArray,
    offsets: IntArray,
    antecedent: IntArray,
    correct: BoolArray,
    first: int,
    gradient: FloatArray,
    touched: BoolArray,
    weight: float,
) -> FloatArray:
    """Score the pairs of a run of anaphors, starting at `first`, against "no antecedent".

    `offsets` covers that run alone. A feature's vector is the sum of its rows in each of
    `copies`. With a positive `weight`, the loss's gradient is added to `gradient`.
    """
    width, anaphors = table.shape[1], len(offsets) - 1
    # Each mention's vector is summed once per role, however many pairs it is in.
    base, features = 2 * anaphors, mention_rows.shape[1]
    owner = np.empty(base + first + anaphors, np.int64)
    role = np.empty(base + first + anaphors, np.int64)
    for anaphor in range(anaphors):
        owner[2 * anaphor], role[2 * anaphor] = first + anaphor, _ANAPHOR
        owner[2 * anaphor + 1], role[2 * anaphor + 1] = first + anaphor, _NEW
    slot, used = np.zeros(first + anaphors, np.int64), base + 1
    slot[first], owner[base], role[base] = base, first, _ANTECEDENT
    for mention in antecedent:
        if not slot[mention]:
            slot[mention], owner[used], role[used] = used, mention, _ANTECEDENT
            used += 1
    shifts = np.empty((ROLES, features), np.int64)
    for own in range(ROLES):
        shifts[own] = own
    listed = np.empty(len(copies) * (features + pairs.shape[1]), np.uint64)
    vectors = np.zeros((used, width), np.float32)
    for vector in range(used):
        count = _list_rows(listed, mention_rows, owner[vector], shifts[role[vector]], copies)
        _gather(vectors, vector, table, listed, count)
        for copy in copies:
            row = copy + meaning_row + role[vector]
            _project(vectors, vector, table, row, meanings, owner[vector])

    hidden = np.zeros((len(antecedent), width), np.float32)
    scores = np.empty(len(antecedent))
    for anaphor in range(anaphors):
        new = _output(vectors, 2 * anaphor + 1, table, 1)
        for pair in range(offsets[anaphor], offsets[anaphor + 1]):
            _combine(hidden, pair, vectors, 2 * anaphor, slot[antecedent[pair]])
            _gather(hidden, pair, table, listed, _list_rows(listed, pairs, pair, pair_rows, copies))
            scores[pair] = _output(hidden, pair, table, 0) - new
    if weight <= 0:
        return scores

    errors = softmax_gradient(scores, offsets, correct)[1]
    back, reached = np.zeros((used, width), np.float32), np.zeros(used, np.bool_)
    touched[0] = touched[1] = True
    for anaphor in range(anaphors):
        new_error = 0.0
        for pair in range(offsets[anaphor], offsets[anaphor + 1]):
            if abs(errors[pair]) < _NEGLIGIBLE:
                continue
            new_error -= errors[pair]
            _pass_back(hidden, pair, table, gradient, 0, weight * errors[pair])
            _uncombine(back, hidden, pair, vectors, 2 * anaphor, slot[antecedent[pair]])
            reached[2 * anaphor] = reached[slot[antecedent[pair]]] = True
            count = _list_rows(listed, pairs, pair, pair_rows, copies)
            _scatter(gradient, touched, listed, count, hidden, pair)
        _pass_back(vectors, 2 * anaphor + 1, table, gradient, 1, weight * new_error)
        for unit in range(width):
            back[2 * anaphor + 1, unit] += vectors[2 * anaphor + 1, unit]
        reached[2 * anaphor + 1] = new_error != 0
    for vector in range(used):
        if reached[vector]:
            count = _list_rows(listed, mention_rows, owner[vector], shifts[role[vector]], copies)
            _scatter(gradient, touched, listed, count, back, vector)
            for copy in copies:
                row = copy + meaning_row + role[vector]
                _spread(gradient, touched, row, meanings, owner[vector], back, vector)
    return scores


@numba.njit(cache=True, fastmath=True)
def descend(
    table: FloatArray, gradient: FloatArray, touched: BoolArray, scale: FloatArray, rate: float
) -> None:
    """Take an RMSProp step on the touched rows, with one scale a row, and clear the gradient."""
    for row in range(len(table)):
        if touched[row]:
            square = np.float32(0)
            for unit in range(table.shape[1]):
                square += gradient[row, unit] ** 2
            scale[row] = _MEMORY * scale[row] + (1 - _MEMORY) * square / table.shape[1]
            step = np.float32(rate / np.sqrt(scale[row] + 1e-8))
            for unit in range(table.shape[1]):
                table[row, unit] -= step * gradient[row, unit]
                gradient[row, unit] = 0
            touched[row] = False


@numba.njit
def _list_rows(
    listed: IntArray, values: IntArray, item: int, shifts: IntArray, copies: IntArray
) -> int:
    """List the table rows of an item's non-zero values, without a branch, and count them."""
    count = 0
    for copy in range(len(copies)):
        for feature in range(values.shape[1]):
            listed[count] = copies[copy] + shifts[feature] + values[item, feature]
            count += values[item, feature] != 0
    return count


@numba.njit(fastmath=True)
def _gather(target: FloatArray, row: int, table: FloatArray, listed: IntArray, count: int) -> None:
    """Add the listed rows to one. Taking four at a time saves most of the loops' overhead."""
    for k in range(0, count - 3, 4):
        a, b, c, d = listed[k], listed[k + 1], listed[k + 2], listed[k + 3]
        for unit in range(table.shape[1]):
            target[row, unit] += table[a, unit] + table[b, unit] + table[c, unit] + table[d, unit]
    for k in range(count - count % 4, count):
        for unit in range(table.shape[1]):
            target[row, unit] += table[listed[k], unit]


@numba.njit(fastmath=True)
def _scatter(
    gradient: FloatArray,
    touched: BoolArray,
    listed: IntArray,
    count: int,
    source: FloatArray,
    row: int,
) -> None:
    for k in range(count):
        target = listed[k]
        touched[target] = True
        for unit in range(gradient.shape[1]):
            gradient[target, unit] += source[row, unit]


@numba.njit(fastmath=True)
def _project(
    target: FloatArray, row: int, table: FloatArray, first: int, values: FloatArray, item: int
) -> None:
    """Add one table row for each of an item's real values, weighted by it."""
    for k in range(values.shape[1]):
        value, source = values[item, k], np.uint64(first + ROLES * k)
        for unit in range(table.shape[1]):
            target[row, unit] += value * table[source, unit]


@numba.njit(fastmath=True)
def _spread(
    gradient: FloatArray,
    touched: BoolArray,
    first: int,
    values: FloatArray,
    item: int,
    source: FloatArray,
    row: int,
) -> None:
    """The gradient of `_project`."""
    for k in range(values.shape[1]):
        value, target = values[item, k], np.uint64(first + ROLES * k)
        touched[target] = True
        for unit in range(gradient.shape[1]):
            gradient[target, unit] += value * source[row, unit]


@numba.njit(fastmath=True, forceinline=True)
def _combine(hidden: FloatArray, row: int, vectors: FloatArray, one: int, other: int) -> None:
    """The sum of two mentions' vectors and their product, which lets them be compared."""
    for unit in range(hidden.shape[1]):
        a, b = vectors[one, unit], vectors[other, unit]
        hidden[row, unit] = a + b + a * b


@numba.njit(fastmath=True, forceinline=True)
def _uncombine(
    back: FloatArray, hidden: FloatArray, row: int, vectors: FloatArray, one: int, other: int
) -> None:
    """The gradient of `_combine`."""
    for unit in range(hidden.shape[1]):
        back[one, unit] += hidden[row, unit] * (np.float32(1) + vectors[other, unit])
    for unit in range(hidden.shape[1]):
        back[other, unit] += hidden[row, unit] * (np.float32(1) + vectors[one, unit])


@numba.njit(fastmath=True, forceinline=True)
def _output(hidden: FloatArray, row: int, table: FloatArray, output: int) -> float:
    total = np.float32(0)
    for unit in range(hidden.shape[1]):
        total += max(hidden[row, unit], np.float32(0)) * table[output, unit]
    return float(total)


@numba.njit(fastmath=True, forceinline=True)
def _pass_back(
    hidden: FloatArray, row: int, table: FloatArray, gradient: FloatArray, output: int, error: float
) -> None:
    """Add the output weights' gradient, and overwrite a hidden row with its own."""
    for unit in range(hidden.shape[1]):
        passed = np.float32(error) * np.float32(hidden[row, unit] > 0)
        gradient[output, unit] += passed * hidden[row, unit]
        hidden[row, unit] = passed * table[output, unit]
