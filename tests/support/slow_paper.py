"""Yang et al. (2012) in plain loops, to hold the fast code against."""

import math

import numpy as np
from scipy.optimize import linprog

from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG


def pair_rows(table):
    pairs = [(a, b) for b in range(table.size) for a in range(b)]
    return {pair: table.rows[row] for pair, row in zip(pairs, table.index, strict=True)}


def phi(row, centroids):
    """Eq. 1 and 2."""
    plain = np.array(
        [float(v == value) for f, value in zip(RAHMAN_NG, row) for v in range(len(f.values))]  # noqa: B905
    )
    return np.append(plain, [math.exp(-((plain - c) ** 2).sum() / 39) for c in centroids])


def cluster(size, confidence, threshold, decoder):
    labels = []
    for b in range(size):
        candidates = [a for a in reversed(range(b)) if confidence[a, b] > threshold]
        if decoder == "best-first":
            candidates.sort(key=lambda a: -confidence[a, b])
        labels.append(labels[candidates[0]] if candidates else b)
    return labels


def delta(first, second):
    """Eq. 5."""
    return (first - second) * (first - second)


def best_member(scores):
    """Eq. 6, with ties to the first."""
    return max(range(len(scores)), key=lambda member: scores[member])


def mu(source, target):
    """Eq. 7 and 8 for two lists of (Φ, best member), with the paper's rule for B."""
    gamma = sum(delta(s, t) for t, t_best in target for s, s_best in source if s_best == t_best)
    if not np.any(gamma):
        return np.ones(len(source[0][0]))
    ones = np.ones((1, len(gamma)))
    return linprog(gamma, A_eq=ones, b_eq=[np.count_nonzero(gamma)], bounds=(0, 1)).x


def choose(vector, labelled, k):
    """Eq. 4 and 9 for a list of (Φ, μ, Λ of each member): the neighbours and the member."""
    order = sorted(
        range(len(labelled)), key=lambda i: labelled[i][1] @ delta(labelled[i][0], vector)
    )
    options = [(value, member) for i in order[:k] for member, value in enumerate(labelled[i][2])]
    return order[:k], max(options, key=lambda option: option[0])[1]
