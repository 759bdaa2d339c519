"""Keep half of a feature set: the features that help most on documents the learner has not seen.

Uryupina and Poesio (2012) halve their set but do not say how.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import rel_entr

from corefadapt.resolvers.pairs.table import VALUES, TrainingSet, pool
from corefadapt.runtime.arrays import FloatArray, IntArray

Predictor = Callable[[IntArray], FloatArray]

_HELD_OUT_EVERY = 3
# Beyond this, sums differ by processor, and would settle ties between features differently.
_DECIMALS = 12


def _squared_error(chance: FloatArray, examples: TrainingSet) -> float:
    return float(examples.weights @ (chance - examples.coreferent) ** 2)


def information(examples: TrainingSet) -> FloatArray:
    """The mutual information between each feature and the answer."""
    tables = (
        np.bincount(2 * column.astype(int) + examples.coreferent, examples.weights, 2 * VALUES)
        for column in examples.rows.T
    )
    joint = np.reshape(list(tables), (-1, VALUES, 2)) / max(examples.weights.sum(), 1)
    independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    return rel_entr(joint, independent).sum(axis=(1, 2))


def importance(predict: Predictor, examples: TrainingSet, seed: int) -> FloatArray:
    """How much the squared error rises when each feature takes the value of a random pair."""
    rows, totals = examples.rows.copy(), examples.weights
    rises = np.zeros(rows.shape[1])
    if not len(rows):
        return rises
    donors = np.random.default_rng(seed).choice(len(rows), len(rows), p=totals / totals.sum())
    error = _squared_error(predict(rows), examples)
    for feature, values in enumerate(examples.rows.T):
        rows[:, feature] = values[donors]
        rises[feature] = _squared_error(predict(rows), examples) - error
        rows[:, feature] = values
    return rises / totals.sum()


def select_half(
    documents: Sequence[TrainingSet], fit: Callable[[TrainingSet], Predictor], seed: int = 0
) -> list[int]:
    """The columns of the more important half of the features, the most important first.

    `documents` has the examples of each training document. Every third is held out from `fit` to
    measure `importance`; a single document has to serve for both. A small tree leaves many features
    unused and so tied at zero: those are ranked by their `information`.
    """
    held_out = documents[::_HELD_OUT_EVERY]
    rest = [part for place, part in enumerate(documents) if place % _HELD_OUT_EVERY] or held_out
    examples = pool(rest)
    rises = importance(fit(examples), pool(held_out), seed)
    merits = np.round([information(examples), rises], _DECIMALS)
    return np.lexsort(-merits)[: (len(rises) + 1) // 2].tolist()
