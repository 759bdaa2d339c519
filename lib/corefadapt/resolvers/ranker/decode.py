"""From link probabilities to entities."""

from dataclasses import dataclass

import numba
import numpy as np

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.ranker.kernels import softmax_gradient
from corefadapt.runtime.arrays import FloatArray, IntArray

# Joining a little more readily than the probabilities say suits the CoNLL metrics.
EAGERNESS = 1.2


@dataclass(frozen=True, eq=False)
class Links:
    """Link k gives mention `anaphor[k]` the `antecedent[k]` with `probability[k]`.

    Both index a document's mentions. Those of mention m are `offsets[m]` to `offsets[m + 1]`,
    and a link that is not listed has no probability.
    """

    offsets: IntArray
    antecedent: IntArray
    probability: FloatArray

    @property
    def anaphor(self) -> IntArray:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @property
    def new_entity(self) -> FloatArray:
        """For each mention, the probability that it has no antecedent."""
        linked = np.bincount(self.anaphor, self.probability, len(self.offsets) - 1)
        return np.maximum(1.0 - linked, 0.0)

    def labels(self, eagerness: float = EAGERNESS) -> IntArray:
        """One chain label per mention. A greater `eagerness` makes more links."""
        if not eagerness > 0:
            raise CorefAdaptError(f"eagerness is {eagerness}; give a number above 0")
        entity, _ = link(self.probability, self.offsets, self.antecedent, float(eagerness))
        return np.unique(entity, return_inverse=True)[1]


NO_LINKS = Links(np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0))


def probabilities(scores: FloatArray, offsets: IntArray) -> FloatArray:
    """A softmax over each anaphor's candidates and "no antecedent", which scores 0."""
    return softmax_gradient(scores, offsets, np.zeros(len(scores), bool))[0]


@numba.njit(cache=True)
def link(
    probability: FloatArray, offsets: IntArray, antecedent: IntArray, eagerness: float
) -> tuple[IntArray, IntArray]:
    """Read left to right, joining each mention to the entity whose mentions are likeliest in sum.

    It starts a new entity unless that sum, times `eagerness`, beats "no antecedent". Returns each
    mention's entity, named by its first mention, and its best antecedent there (or -1).
    """
    entity, parent = np.arange(len(offsets) - 1), np.full(len(offsets) - 1, -1)
    support = np.zeros(len(entity))
    for anaphor in range(len(entity)):
        pairs = range(offsets[anaphor], offsets[anaphor + 1])
        new = 1.0
        for pair in pairs:
            support[entity[antecedent[pair]]] += probability[pair]
            new -= probability[pair]
        best = (new / eagerness, 2.0)
        for pair in pairs:
            merit = (support[entity[antecedent[pair]]], probability[pair])
            if merit > best:
                best, parent[anaphor] = merit, antecedent[pair]
        for pair in pairs:
            support[entity[antecedent[pair]]] = 0
        if parent[anaphor] >= 0:
            entity[anaphor] = entity[parent[anaphor]]
    return entity, parent
