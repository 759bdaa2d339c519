"""Ensemble creation: one domain's 208 mention-pair resolvers (Yang et al., section 3.1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptError, check_choice, check_count
from corefadapt.resolvers.pairs.decode import DECODERS, antecedents, chains, decode
from corefadapt.resolvers.pairs.feature import FeatureSet
from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG
from corefadapt.resolvers.pairs.resolver import features_key, labelled_pairs, pairs_of
from corefadapt.resolvers.pairs.table import PairTable, one_hot, one_hot_product, training_set
from corefadapt.resolvers.yang2012.rbf import fit_centroids, rbf_features, sample_pairs
from corefadapt.resolvers.yang2012.svm import CLASSIFIERS, dense_block, fit_linear
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.keys import digest
from corefadapt.runtime.sharing import shared_all

# Eq. 10 lists 1000 twice, yet 208 members need eight values, so the last is read as 10000.
COSTS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0)
THRESHOLDS = (0.2, 0.25, 0.3, 0.34, 0.38, 0.4, 0.42, 0.44, 0.46, 0.48, 0.5, 0.6, 0.7)


class Setting(NamedTuple):
    """What tells one of a domain's resolvers from the others."""

    cost: float
    threshold: float
    decoder: str

    def __str__(self) -> str:
        return f"{self.decoder}, C = {self.cost:g}, t = {self.threshold:g}"


@dataclass(frozen=True)
class Training:
    """How ensembles are trained. The number of centroids is validated among `centroid_counts`."""

    classifier: str = "svm"
    centroid_counts: tuple[int, ...] = (10, 20, 30, 40)
    validation_share: float = 0.2
    costs: tuple[float, ...] = COSTS
    thresholds: tuple[float, ...] = THRESHOLDS
    features: FeatureSet = RAHMAN_NG

    def __post_init__(self) -> None:
        check_choice("classifier", self.classifier, CLASSIFIERS)
        for name in ("centroid_counts", "costs", "thresholds", "features"):
            if not len(getattr(self, name)):
                raise CorefAdaptError(f"{name} is empty; give one value or more")
            object.__setattr__(self, name, tuple(getattr(self, name)))
        for count in self.centroid_counts:
            check_count("each of centroid_counts", count, 0)
        for name, most in (("costs", np.inf), ("thresholds", 1)):
            values = getattr(self, name)
            if not all(isinstance(value, int | float) and 0 < value < most for value in values):
                raise CorefAdaptError(f"bad {name} {values!r}; give numbers between 0 and {most}")
            object.__setattr__(self, name, tuple(sorted(set(map(float, values)))))

    def plain(self) -> "Training":
        """One linear classifier with C = 1, which is cheap enough to train on a whole corpus."""
        return replace(self, centroid_counts=(0,), costs=(1.0,))

    def check_storable(self) -> None:
        if (self.features, self.costs, self.thresholds) != (RAHMAN_NG, COSTS, THRESHOLDS):
            raise CorefAdaptError(
                "a model file holds only the paper's features, costs and thresholds"
            )

    @property
    def fingerprint(self) -> str:
        return digest(vars(self) | {"features": features_key(self.features)})


def find_centroids(
    documents: Sequence[Document], count: int, seed: int, features: FeatureSet = RAHMAN_NG
) -> FloatArray:
    """The k-means centroids of 2,000 pairs sampled from these documents."""
    sampled = sample_pairs(labelled_pairs(documents, features), seed)
    return fit_centroids(one_hot(sampled, features), count, seed)


def expand(
    rows: IntArray, centroids: FloatArray, features: FeatureSet = RAHMAN_NG
) -> tuple[sparse.csr_matrix, FloatArray]:
    """The two parts of φ in eq. 1: the one-hot features, and the RBF features."""
    return one_hot(rows, features), rbf_features(rows, features, centroids)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A classifier for each cost. With each threshold and decoder, one makes a member."""

    centroids: FloatArray
    weights: FloatArray
    training: Training = Training()

    @cached_property
    def fingerprint(self) -> str:
        return digest((self.centroids, self.weights, self.training))

    @cached_property
    def settings(self) -> tuple[Setting, ...]:
        """The members in order. Wherever members tie, the first wins."""
        grid = product(self.training.costs, self.training.thresholds, DECODERS)
        return tuple(Setting(*setting) for setting in grid)

    def confidences(self, pairs: PairTable) -> FloatArray:
        """The sigmoid of each classifier's margin: classifiers × distinct rows."""
        weights, width = self.weights, self.centroids.shape[1]
        margins = weights[:, width:-1] @ radial(pairs, self.centroids, self.training.features).T
        margins += weights[:, -1:]
        margins += one_hot_product(pairs.rows, self.training.features, weights[:, :width].T).T
        # The sigmoid as (1 + tanh(m / 2)) / 2, which NumPy vectorises and which cannot overflow.
        margins *= 0.5
        np.tanh(margins, out=margins)
        margins *= 0.5
        margins += 0.5
        return margins

    def decode(self, pairs: PairTable) -> IntArray:
        """The antecedent that each member gives each mention, or -1: members × mentions."""
        links = antecedents(pairs, self.confidences(pairs), self.training.thresholds)
        return links.reshape(len(self.settings), pairs.size)

    def links(self, document: Document) -> IntArray:
        """`decode` of a document's pairs."""
        return _links(self, pairs_of(document, self.training.features))

    def partitions(self, document: Document) -> IntArray:
        """The partition of each member: members × mentions."""
        return chains(self.links(document))

    def partition(self, document: Document, setting: Setting) -> IntArray:
        """The partition of one member."""
        pairs = pairs_of(document, self.training.features)
        confidence = _confidence(self, self.training.costs.index(setting.cost), pairs)
        return decode(pairs, confidence, setting.threshold, setting.decoder)


def radial(pairs: PairTable, centroids: FloatArray, features: FeatureSet) -> FloatArray:
    """The RBF features of each of a document's distinct rows."""
    return _radial(pairs, features, centroids.tobytes())


# A document is put to many members in turn, and a task's methods have a few sets of centroids.
@lru_cache(maxsize=4)
def _radial(pairs: PairTable, features: FeatureSet, centroids: bytes) -> FloatArray:
    width = sum(len(feature.values) for feature in features)
    points = np.frombuffer(centroids, np.float32).reshape(-1, width)
    return rbf_features(pairs.rows, features, points).astype(np.float64)


_links = lru_cache(maxsize=16)(Ensemble.decode)


@lru_cache(maxsize=16)
def _confidence(ensemble: Ensemble, row: int, pairs: PairTable) -> FloatArray:
    """One classifier's confidences, which take an eighth of the time of all."""
    return replace(ensemble, weights=ensemble.weights[row : row + 1]).confidences(pairs)[0]


def train_ensemble(
    documents: Sequence[Document], centroids: FloatArray, training: Training | None = None
) -> Ensemble:
    """Train on Soon's pairs of these documents."""
    training = training or Training()
    tables = labelled_pairs(documents, training.features)
    rows, coreferent, repeats = training_set(tables, [d.labels for d in documents])
    nominal, added = expand(rows, centroids, training.features)
    vectors = sparse.hstack([nominal, dense_block(added)], "csr")
    try:
        weights = fit_linear(vectors, coreferent, repeats, training.costs, training.classifier)
    except CorefAdaptError as error:
        domains = ", ".join(sorted({document.domain for document in documents}))
        raise CorefAdaptError(f"training on {domains}: {error}") from error
    return Ensemble(centroids, weights, training)


def shared_ensembles(
    groups: Iterable[Sequence[Document]], centroids: FloatArray, training: Training
) -> list[Ensemble]:
    """`train_ensemble` on each group of documents, with the weights kept in the cache."""
    calls = [(list(group), centroids, training) for group in groups]
    return [Ensemble(centroids, weights, training) for weights in shared_all(_weights, calls)]


def _weights(documents: list[Document], centroids: FloatArray, training: Training) -> FloatArray:
    return train_ensemble(documents, centroids, training).weights
