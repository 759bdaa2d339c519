"""The voting baselines, after Rahman and Ng (2011): by mention (E_m) and by cluster (E_c)."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from scipy.cluster import hierarchy

from corefadapt.resolvers.pairs.decode import chains
from corefadapt.runtime.arrays import FloatArray, IntArray

SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def mention_vote(links: IntArray) -> IntArray:
    """Each member votes for a mention's antecedent or for none, and the plurality wins.

    `links` is members × mentions. A tie goes to none, and then to the closer antecedent.
    """
    return chains(_plurality(np.ascontiguousarray(links, np.int32)))


def cluster_vote(partitions: IntArray, shares: Sequence[float]) -> IntArray:
    """Merge two mentions' clusters when more than a share of the members put them together.

    `partitions` is members × mentions, and the result is shares × mentions.
    """
    members, size = partitions.shape
    if size < 2:
        return np.zeros((len(shares), size), np.int32)
    tree = hierarchy.single(_dissent(np.ascontiguousarray(partitions.T, np.int32)))
    # More than this share agree when at most this many dissent.
    limits = [members - 1 - int(share * members + 1e-9) for share in shares]
    return np.array([hierarchy.fcluster(tree, limit, "distance") - 1 for limit in limits], np.int32)


@njit(cache=True)
def _plurality(links: IntArray) -> IntArray:
    winners = np.full(links.shape[1], -1, np.int32)
    votes = np.zeros(links.shape[1] + 1, np.int32)  # The last slot, -1, is for none.
    for mention in range(links.shape[1]):
        for candidate in links[:, mention]:
            votes[candidate] += 1
        for candidate in links[:, mention]:
            lead = votes[candidate] - votes[winners[mention]]
            if lead > 0 or (lead == 0 and 0 <= winners[mention] < candidate):
                winners[mention] = candidate
        for candidate in links[:, mention]:
            votes[candidate] = 0
    return winners


@njit(cache=True)
def _dissent(labels: IntArray) -> FloatArray:
    """How many members keep each pair apart, in SciPy's condensed order."""
    size, members = labels.shape
    apart = np.empty(size * (size - 1) // 2)
    pair = 0
    for first in range(size):
        for second in range(first + 1, size):
            total = 0
            for member in range(members):
                total += labels[first, member] != labels[second, member]
            apart[pair] = total
            pair += 1
    return apart
