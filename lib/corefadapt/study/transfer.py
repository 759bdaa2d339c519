"""Whether the distance between two domains predicts how well one teaches the other."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from corefadapt.runtime.arrays import FloatArray, IntArray

_PERMUTATIONS = 2000


def distance_correlation(matrix: pd.DataFrame, between: pd.DataFrame) -> tuple[float, float]:
    """Spearman's ρ between a source's distance and its score, averaged over targets, and its p.

    A target's own documents are left out. Cells share domains, so the two-sided p-value comes
    from renaming the domains at random (a Mantel test). It needs four domains.
    """
    size = len(matrix)
    others = ~np.eye(size, dtype=bool)
    distances = between.loc[matrix.index, matrix.index].to_numpy()

    def standard_ranks(square: FloatArray) -> FloatArray:
        ranks = rankdata(square[others].reshape(size, -1), axis=1) - size / 2
        return ranks / np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-12)

    scores = standard_ranks(matrix.to_numpy())

    def correlation(order: IntArray) -> float:
        return float((scores * standard_ranks(distances[np.ix_(order, order)])).sum() / size)

    observed, random = correlation(np.arange(size)), np.random.default_rng(0)
    chance = np.array([correlation(random.permutation(size)) for _ in range(_PERMUTATIONS)])
    return observed, float((1 + np.sum(abs(chance) >= abs(observed) - 1e-12)) / (1 + len(chance)))
