"""One set per mention, stored so that many pairs can be intersected at once."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numba
import numpy as np

from corefadapt.runtime.arrays import FloatArray, IntArray


class IdSets(NamedTuple):
    """Set `m` is the sorted stretch `ids[offsets[m]:offsets[m + 1]]`."""

    offsets: IntArray
    ids: IntArray

    @classmethod
    def of(cls, groups: Iterable[Iterable[int]]) -> "IdSets":
        sets = [sorted(set(group)) for group in groups]
        offsets = np.cumsum([0, *map(len, sets)], dtype=np.int64)
        return cls(offsets, np.fromiter(chain.from_iterable(sets), np.int64))

    @property
    def sizes(self) -> IntArray:
        return np.diff(self.offsets)

    def overlap(self, first: IntArray, second: IntArray, other: "IdSets | None" = None) -> IntArray:
        """For each k, how many ids set `first[k]` shares with set `second[k]`.

        The second sets come from `other`, if it is given.
        """
        first, second = (np.ascontiguousarray(index, np.int64) for index in (first, second))
        return _count_shared(self, first, other or self, second)

    def inclusion(self, first: IntArray, second: IntArray) -> IntArray:
        """Code whether two sets share anything, and whether each has something of its own."""
        shared, sizes = self.overlap(first, second), self.sizes
        return 4 * (shared > 0) + 2 * (sizes[first] > shared) + (sizes[second] > shared)

    def cosine(self, first: IntArray, second: IntArray, weights: FloatArray) -> FloatArray:
        """The weight of the ids that two sets share, over the geometric mean of their own."""
        first, second = (np.ascontiguousarray(index, np.int64) for index in (first, second))
        return _cosines(self, weights.astype(np.float64), first, second)


@numba.njit(cache=True)
def _cosines(sets: IdSets, weights: FloatArray, first: IntArray, second: IntArray) -> FloatArray:
    """It is fastest when equal values of `second` stand together."""
    offsets, ids = sets
    cosines, marked = np.zeros(len(first)), np.zeros(len(weights))
    current, own = -1, 0.0
    for pair in range(len(first)):
        if second[pair] != current:
            for place in range(offsets[current], offsets[current + 1]):
                marked[ids[place]] = 0
            current, own = second[pair], 0.0
            for place in range(offsets[current], offsets[current + 1]):
                marked[ids[place]] = weights[ids[place]]
                own += weights[ids[place]]
        shared = total = 0.0
        for place in range(offsets[first[pair]], offsets[first[pair] + 1]):
            shared += marked[ids[place]]
            total += weights[ids[place]]
        if shared:
            cosines[pair] = shared / np.sqrt(own * total)
    return cosines


@numba.njit(cache=True)
def _count_shared(sets: IdSets, first: IntArray, others: IdSets, second: IntArray) -> IntArray:
    (offsets, ids), (other_offsets, other_ids) = sets, others
    shared = np.zeros(len(first), np.int32)
    for pair in range(len(first)):
        left, right = offsets[first[pair]], other_offsets[second[pair]]
        while left < offsets[first[pair] + 1] and right < other_offsets[second[pair] + 1]:
            difference = ids[left] - other_ids[right]
            shared[pair] += difference == 0
            left += difference <= 0
            right += difference >= 0
    return shared
