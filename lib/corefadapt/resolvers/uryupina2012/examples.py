"""Training pairs for one document at a time, so that any choice of documents can be pooled."""

from collections.abc import Sequence

import numpy as np

from corefadapt.resolvers.mentions.attributes import Attributes
from corefadapt.resolvers.pairs.feature import FeatureSet
from corefadapt.resolvers.pairs.table import TrainingSet, distinct_rows, feature_rows, soon_pairs

# Every feature's values fit in one byte.
VALUES = 256


def document_examples(
    attributes: Attributes, labels: Sequence[int], features: FeatureSet
) -> TrainingSet:
    """Soon's training pairs of one document, without the cost of its whole pair table."""
    antecedents, anaphors, coreferent = soon_pairs(labels)
    rows = feature_rows(attributes, antecedents, anaphors, features)
    return pool([TrainingSet(rows, coreferent, np.ones(len(rows), np.int64))])


def pool(parts: Sequence[TrainingSet], columns: Sequence[int] | None = None) -> TrainingSet:
    """Join training sets, keep only the features in `columns`, and add up equal pairs."""
    rows, coreferent, weights = (np.concatenate(field) for field in zip(*parts, strict=True))
    kept = rows.T if columns is None else rows.T[list(columns)]
    merged, index = distinct_rows(np.vstack([kept, coreferent.astype(np.uint8)]).T)
    totals = np.bincount(index, weights, len(merged)).astype(np.int64)
    return TrainingSet(np.asfortranarray(merged[:, :-1]), merged[:, -1].astype(bool), totals)


def coreferent_share(examples: TrainingSet) -> float:
    """The share of the pairs that are coreferent, or 0 if there are none."""
    return float(examples.weights[examples.coreferent].sum() / max(examples.weights.sum(), 1))
