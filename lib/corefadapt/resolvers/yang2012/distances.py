"""Cross-domain knowledge learning: distances between documents (Yang et al., section 3.2)."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from corefadapt.data.document import Document
from corefadapt.resolvers.fitting import spans_key
from corefadapt.resolvers.pairs.feature import FeatureSet
from corefadapt.resolvers.pairs.resolver import features_key, pairs_of
from corefadapt.resolvers.pairs.table import one_hot
from corefadapt.resolvers.uryupina2012.indicators import observable_indicators
from corefadapt.resolvers.yang2012.classifiers import radial
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.keys import digest
from corefadapt.runtime.sharing import reused


class Distance(NamedTuple):
    """Dist = μ′Δ (eq. 4), less the squared projections on `discounted`.

    The paper's metric is diagonal and discounts no direction.
    """

    weights: FloatArray
    discounted: FloatArray

    @classmethod
    def diagonal(cls, weights: FloatArray) -> "Distance":
        return cls(weights, np.zeros((0, len(weights))))

    def between(self, first: FloatArray, second: FloatArray) -> FloatArray:
        """The distance from each row of `first` to each row of `second`."""
        scale = np.sqrt(self.weights)
        distances = cdist(first * scale, second * scale, "sqeuclidean")
        if len(self.discounted):
            distances -= cdist(first @ self.discounted.T, second @ self.discounted.T, "sqeuclidean")
        return distances

    def rescaled(self, first: FloatArray, second: FloatArray) -> "Distance":
        """The multiple of this distance that has the Euclidean one's mean between these rows."""
        total = self.between(first, second).sum()
        factor = cdist(first, second, "sqeuclidean").sum() / total if total > 0 else 1.0
        return Distance(self.weights * factor, self.discounted * np.sqrt(factor))


class Basis:
    """The features and centroids that turn a pair into φ. A grand ensemble has one."""

    def __init__(self, centroids: FloatArray, features: FeatureSet) -> None:
        self.centroids, self.features = centroids, features
        self.fingerprint = digest((centroids, features_key(features)))
        self._latest: dict[str, tuple[Document, FloatArray]] = {}

    def key(self, document: Document, kind: str) -> str:
        return f"{self.fingerprint} {kind} {spans_key(document)}"

    def vector(self, document: Document, kind: str) -> FloatArray:
        """`document_vector`, remembered while one way of choosing after another asks for it."""
        if kind not in self._latest or self._latest[kind][0] is not document:
            found = reused(document_vector, (document, self, kind), self.key(document, kind))
            self._latest[kind] = document, found
        return self._latest[kind][1]


def document_vector(document: Document, basis: Basis, kind: str = "sum") -> FloatArray:
    """Φ, the sum of φ over all of a document's pairs (eq. 3), or another kind of vector.

    The "mean" over pairs does not grow with a document's length.
    """
    if kind == "indicators":
        return observable_indicators(document.text, document.mentions)
    pairs = pairs_of(document, basis.features)
    frequencies = pairs.frequencies().astype(np.float64)
    parts = one_hot(pairs.rows, basis.features), radial(pairs, basis.centroids, basis.features)
    total = np.concatenate([frequencies @ part for part in parts])
    return total / max(len(pairs.index), 1) if kind == "mean" else total


def matches(source_best: IntArray, target_best: IntArray) -> tuple[IntArray, ...]:
    """The pairs of a source and a target document that have the same best member (eq. 7)."""
    return np.nonzero(source_best[:, None] == target_best)


def spread(differences: FloatArray) -> FloatArray:
    """Γ, the sum of Δ (eq. 5) over the differences between matched documents."""
    return (differences**2).sum(axis=0)


def feature_weights(gamma: FloatArray, budget: int | None = None) -> FloatArray:
    """μ, which minimises μ′Γ subject to 0 ≤ μ ≤ 1 and Σμ = B (eq. 8).

    The optimum puts 1 on the B smallest entries of Γ. B defaults to the paper's rule, the
    number of non-zero entries. When Γ is all zeros nothing has been learned, and μ = 1.
    """
    if not gamma.any():
        return np.ones_like(gamma)
    kept = np.count_nonzero(gamma) if budget is None else budget
    weights = np.zeros_like(gamma)
    weights[np.argsort(gamma, kind="stable")[:kept]] = 1.0
    return weights


def full_metric(differences: FloatArray) -> Distance:
    """A Mahalanobis metric that shrinks the directions in which matched documents differ.

    It is W = (I + S / s)⁻¹, where S is the scatter matrix of the differences, whose diagonal is
    Γ, and s is the mean of that diagonal.
    """
    ones = np.ones(differences.shape[1])
    if not differences.any():
        return Distance.diagonal(ones)
    _, singular, directions = np.linalg.svd(differences, full_matrices=False)
    shrinkage = singular**2 / (singular**2 + spread(differences).mean())
    return Distance(ones, directions * np.sqrt(shrinkage)[:, None])


def learn_distance(differences: FloatArray, kind: str, budget: int | None) -> Distance:
    """One of `Strategy`'s distances, from the differences between matched documents."""
    if kind == "full":
        return full_metric(differences)
    if kind == "euclidean":
        return Distance.diagonal(np.ones(differences.shape[1]))
    return Distance.diagonal(feature_weights(spread(differences), budget))
