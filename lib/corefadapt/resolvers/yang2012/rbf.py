"""The RBF expansion of Yang et al. (2012), eq. 1 and 2."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.pairs.feature import FeatureSet
from corefadapt.resolvers.pairs.table import PairTable, one_hot_product
from corefadapt.runtime.arrays import FloatArray, IntArray

SAMPLED_PAIRS = 2000
# Far above the rounding of a distance, and far below any real difference between two.
_JITTER = 1e-6


def sample_pairs(tables: Sequence[PairTable], seed: int) -> IntArray:
    """The feature rows of some pairs drawn evenly from all the pairs of these documents."""
    ends = np.cumsum([len(table.index) for table in tables])
    if not len(tables) or ends[-1] == 0:
        raise CorefAdaptError("no training document has two mentions; add labelled documents")
    size = min(SAMPLED_PAIRS, ends[-1])
    drawn = np.sort(np.random.default_rng(seed).choice(ends[-1], size, False))
    parts = zip(tables, np.split(drawn, np.searchsorted(drawn, ends[:-1])), ends, strict=True)
    # Each table's pairs are counted back from its end.
    return np.concatenate([table.rows[table.index[pairs - end]] for table, pairs, end in parts])


def fit_centroids(vectors: sparse.csr_matrix, count: int, seed: int) -> FloatArray:
    """The k-means centroids of one-hot pair vectors."""
    # Imported here because predicting and cached runs do not need its second of loading.
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    if count == 0:
        return np.zeros((0, vectors.shape[1]), np.float32)
    with warnings.catch_warnings():
        # A tiny corpus has fewer distinct rows than centroids, and repeated ones do no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        clustering = KMeans(min(count, vectors.shape[0]), n_init=1, random_state=seed)
        used = np.unique(vectors.indices)
        # Double precision, because scikit-learn converts single precision at every step.
        points = vectors[:, used].toarray().astype(np.float64)
        # One-hot rows often tie for nearest. Rounding would settle that, and differs by processor.
        points += np.random.default_rng(seed).uniform(-_JITTER, _JITTER, points.shape)
        clustering.fit(points)
    centroids = np.zeros((clustering.n_clusters, vectors.shape[1]), np.float32)
    centroids[:, used] = clustering.cluster_centers_
    return centroids


def rbf_features(rows: IntArray, features: FeatureSet, centroids: FloatArray) -> FloatArray:
    """ψʲ = exp(−‖φ̂ − cʲ‖² / d) for each row's one-hot vector φ̂ and each centroid (eq. 2).

    d is the number of features before one-hot coding. It is also ‖φ̂‖².
    """
    dimension = len(features)
    exponent = one_hot_product(rows, features, centroids.T * np.float32(2 / dimension))
    exponent -= 1 + (centroids**2).sum(axis=1) / dimension
    return np.exp(exponent, out=exponent)
