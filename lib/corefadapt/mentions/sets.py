"""One set per mention, stored so that many pairs can be intersected at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numba
import numpy as np

from corefadapt.arrays import IntArray


@dataclass(frozen=True, eq=False)
class IdSets:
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
        other = other or self
        first, second = (np.ascontiguousarray(index, np.int64) for index in (first, second))
        return _count_shared(self.offsets, self.ids, first, other.offsets, other.ids, second)


@numba.njit(cache=True)
def _count_shared(
    offsets: IntArray,
    ids: IntArray,
    first: IntArray,
    other_offsets: IntArray,
    other_ids: IntArray,
    second: IntArray,
) -> IntArray:
    shared = np.zeros(len(first), np.int32)
    for pair in range(len(first)):
        left, right = offsets[first[pair]], other_offsets[second[pair]]
        while left < offsets[first[pair] + 1] and right < other_offsets[second[pair] + 1]:
            difference = ids[left] - other_ids[right]
            shared[pair] += difference == 0
            left += difference <= 0
            right += difference >= 0
    return shared
