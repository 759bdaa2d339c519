"""What a pair feature is: a small function of two mentions, applied to many pairs at once."""

from collections.abc import Callable
from enum import IntEnum
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from corefadapt.resolvers.mentions.attributes import Attributes
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.runtime.arrays import BoolArray, IntArray

YES_NO = ("no", "yes")
AGREEMENT = ("incompatible", "compatible", "unknown")
INCOMPATIBLE, COMPATIBLE, UNKNOWN = range(3)


class Side:
    """The antecedents, or the anaphors, of many pairs.

    `side.gender` holds that attribute for each pair. `index` says which mentions they are, and
    `all` gives the attributes of every mention in the text.
    """

    def __init__(self, attributes: Attributes, index: IntArray) -> None:
        self.all, self.index = attributes, index

    def __getattr__(self, name: str) -> Any:
        values = getattr(self.all, name)[self.index]
        setattr(self, name, values)
        return values


class Feature(NamedTuple):
    """A nominal feature. `compute(antecedent, anaphor)` gives each pair's index into `values`."""

    compute: Callable[[Side, Side], Any]
    values: tuple[str, ...] = YES_NO

    @property
    def name(self) -> str:
        return self.compute.__name__


FeatureSet = tuple[Feature, ...]


def pairs_of_values(values: tuple[str, ...]) -> tuple[str, ...]:
    """The values of a feature that joins the antecedent's with the anaphor's."""
    return tuple(map(" → ".join, product(values, repeat=2)))


def names_of(category: type[IntEnum]) -> tuple[str, ...]:
    """The values of a mention attribute, as a feature's values."""
    return tuple(member.name.lower() for member in category)


def agreement(same: BoolArray, known: BoolArray) -> IntArray:
    """Compatible or incompatible where the question can be answered, and unknown elsewhere."""
    return np.where(known, same, np.uint8(UNKNOWN))


def agree(first: IntArray, second: IntArray) -> IntArray:
    """Agreement in an attribute whose value 0 means unknown."""
    return agreement(first == second, (first > 0) & (second > 0))


def shared_members(sets: IdSets, antecedent: Side, anaphor: Side) -> tuple[IntArray, IntArray]:
    """How many members the two mentions' sets share, and how many the smaller one has."""
    sizes, first, second = sets.sizes.astype(np.int32), antecedent.index, anaphor.index
    return sets.overlap(first, second), np.minimum(sizes[first], sizes[second])
