"""The pair table: the distinct feature rows of a document, and one index for each pair.

Nominal features repeat, so a document has far fewer distinct rows than pairs, and classifiers
score the rows alone. Pairs are ordered by anaphor and then antecedent: (0, 1), (0, 2), (1, 2)...
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import ArrayLike
from scipy import sparse

from corefadapt.data.document import Mention, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.mentions.attributes import Attributes, describe
from corefadapt.resolvers.pairs.feature import FeatureSet, Side
from corefadapt.runtime.arrays import BoolArray, FloatArray, IntArray

# 12.5 million pairs. Time and memory grow with the square of the number of mentions.
MAX_MENTIONS = 5000
_BLOCK_PAIRS = 200_000
# Every feature's values fit in one byte.
VALUES = 256


@dataclass(frozen=True, eq=False)
class PairTable:
    """`rows[index[pair_position(a, b)]]` holds the features of antecedent a and anaphor b."""

    size: int  # The number of mentions.
    rows: IntArray
    index: IntArray

    def row(self, antecedent: int, anaphor: int) -> IntArray:
        """The features of one pair."""
        return self.rows[self.index[pair_position(antecedent, anaphor)]]

    def frequencies(self) -> IntArray:
        """How many pairs have each row."""
        return np.bincount(self.index, minlength=len(self.rows))


class TrainingSet(NamedTuple):
    """Distinct (row, answer) combinations, with the number of training pairs that have each."""

    rows: IntArray
    coreferent: BoolArray
    weights: IntArray

    @property
    def coreferent_share(self) -> float:
        """The share of the pairs that are coreferent, or 0 if there are none."""
        return float(self.weights[self.coreferent].sum() / max(self.weights.sum(), 1))


def pair_position(antecedent: ArrayLike, anaphor: ArrayLike) -> IntArray:
    """Where a pair stands in a table's `index`."""
    later = np.asarray(anaphor, np.int64)
    return later * (later - 1) // 2 + np.asarray(antecedent, np.int64)


def pair_table(text: Text, mentions: Sequence[Mention], features: FeatureSet) -> PairTable:
    """Compute the features of every pair of mentions, a block at a time."""
    size = len(mentions)
    if size > MAX_MENTIONS:
        raise CorefAdaptError(
            f"a document has {size:,} mentions, and mention-pair methods take at most "
            f"{MAX_MENTIONS:,}; split it into parts, or use the ranker, which has no such limit"
        )
    attributes = describe(text, mentions)
    blocks: list[IntArray] = [np.zeros((0, len(features)), np.uint8)]
    indices, offset = [np.zeros(0, np.int32)], 0
    step = _BLOCK_PAIRS // max(size, 1)
    for first in range(1, size, step):
        anaphors = np.arange(first, min(first + step, size))
        pairs = _stretches(np.zeros_like(anaphors), anaphors)
        rows, index = distinct_rows(feature_rows(attributes, *pairs, features))
        blocks.append(rows)
        indices.append((index + offset).astype(np.int32))
        offset += len(rows)
    rows, merged = distinct_rows(np.concatenate(blocks))
    compact: IntArray = merged.astype(np.uint16 if len(rows) <= 2**16 else np.uint32)
    return PairTable(size, rows, compact[np.concatenate(indices)])


def feature_rows(
    attributes: Attributes, antecedents: IntArray, anaphors: IntArray, features: FeatureSet
) -> IntArray:
    """The features of the given pairs: pairs × features."""
    sides = Side(attributes, antecedents), Side(attributes, anaphors)
    rows = np.empty((len(anaphors), len(features)), np.uint8, order="F")
    for column, feature in enumerate(features):
        rows[:, column] = feature.compute(*sides)
    return rows


def distinct_rows(rows: IntArray) -> tuple[IntArray, IntArray]:
    """The distinct rows in order of appearance, and each row's place among them."""
    key, capacity = np.zeros(len(rows), np.int64), 1
    for column in rows.T:
        radix = int(column.max(initial=0)) + 1
        if capacity * radix >= 2**63:
            key, capacity = pd.factorize(key)[0], len(rows)
        key *= radix
        key += column
        capacity *= radix
    index, keys = pd.factorize(key)
    example = np.empty(len(keys), np.int64)
    example[index] = np.arange(len(rows))
    return np.ascontiguousarray(rows[example]), index


def soon_pairs(labels: Sequence[int]) -> tuple[IntArray, IntArray, BoolArray]:
    """The antecedents, anaphors and answers of Soon et al.'s training pairs.

    An anaphor and its closest antecedent are a positive pair. The anaphor and each mention
    between them are a negative one. A negative label marks a mention that is in no chain.
    """
    latest: dict[int, int] = {}
    links = []
    for mention, label in enumerate(labels):
        if label >= 0 and label in latest:
            links.append((latest[label], mention))
        latest[label] = mention
    closest, anaphoric = np.array(links, np.int64).reshape(-1, 2).T
    antecedents, anaphors = _stretches(closest, anaphoric)
    return antecedents, anaphors, antecedents == np.repeat(closest, anaphoric - closest)


def training_set(tables: Sequence[PairTable], partitions: Sequence[Sequence[int]]) -> TrainingSet:
    """Soon's training pairs from several documents, with equal ones merged."""
    parts = []
    for table, labels in zip(tables, partitions, strict=True):
        antecedents, anaphors, coreferent = soon_pairs(labels)
        rows = table.index[pair_position(antecedents, anaphors)].astype(np.int64)
        counts = np.bincount(2 * rows + coreferent)
        present = np.flatnonzero(counts)
        parts.append(TrainingSet(table.rows[present // 2], present % 2 == 1, counts[present]))
    return pool(parts)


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


def one_hot(rows: IntArray, features: FeatureSet) -> sparse.csr_matrix:
    """One column for each value of each feature, in the order of `column_names`."""
    offsets = np.cumsum([0, *(len(feature.values) for feature in features)], dtype=np.int32)
    columns = (rows + offsets[:-1]).ravel()
    starts = np.arange(0, rows.size + 1, len(features), dtype=np.int32)
    values = np.ones(rows.size, np.float32)
    return sparse.csr_matrix((values, columns, starts), (len(rows), offsets[-1]))


def one_hot_product(rows: IntArray, features: FeatureSet, matrix: FloatArray) -> FloatArray:
    """`one_hot(rows, features) @ matrix` in single precision, without building the one-hot rows."""
    sizes = np.array([len(feature.values) for feature in features])
    if len(matrix) != sizes.sum() or rows.shape[1] != len(sizes):
        raise CorefAdaptError("these weights belong to other features; train the model again")
    matrix = np.ascontiguousarray(matrix, np.float32)
    rows, offsets = np.ascontiguousarray(rows), sizes.cumsum() - sizes
    if matrix.shape[1] == 1:
        return _sum_weights(rows, offsets, matrix[:, 0])[:, None]
    return _sum_rows(rows, offsets, matrix)


@njit(cache=True)
def _sum_weights(rows: IntArray, offsets: IntArray, weights: FloatArray) -> FloatArray:
    """`_sum_rows` for one classifier, without an inner loop that would be most of the time."""
    sums = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        total = np.float32(0)
        for feature in range(len(offsets)):
            total += weights[np.uint64(offsets[feature] + rows[row, feature])]
        sums[row] = total
    return sums


@njit(cache=True)
def _sum_rows(rows: IntArray, offsets: IntArray, matrix: FloatArray) -> FloatArray:
    sums = np.zeros((len(rows), matrix.shape[1]), np.float32)
    picked = np.empty(len(offsets), np.uint64)
    for row in range(len(rows)):
        for feature in range(len(offsets)):
            picked[feature] = offsets[feature] + rows[row, feature]
        # Adding three at a time saves most of the short inner loop's overhead.
        whole = len(picked) - len(picked) % 3
        for feature in range(0, whole, 3):
            a, b, c = picked[feature], picked[feature + 1], picked[feature + 2]
            for k in range(matrix.shape[1]):
                sums[row, k] = sums[row, k] + matrix[a, k] + matrix[b, k] + matrix[c, k]
        for feature in range(whole, len(picked)):
            for k in range(matrix.shape[1]):
                sums[row, k] += matrix[picked[feature], k]
    return sums


def column_names(features: FeatureSet) -> list[str]:
    """The name of each one-hot column."""
    return [f"{feature.name} = {value}" for feature in features for value in feature.values]


def _stretches(firsts: IntArray, anaphors: IntArray) -> tuple[IntArray, IntArray]:
    """Pair each anaphor with every mention from its `first` up to itself."""
    lengths = anaphors - firsts
    shifts = np.cumsum(lengths) - lengths - firsts
    return np.arange(lengths.sum()) - np.repeat(shifts, lengths), np.repeat(anaphors, lengths)
