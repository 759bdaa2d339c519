"""What a pair feature is: a small function of two mentions, applied to many pairs at once.

Many only read one trait, of the antecedent, of the anaphor or of both. A table gives those.
"""

from collections.abc import Callable
from enum import IntEnum
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from corefadapt.resolvers.mentions import categories
from corefadapt.resolvers.mentions.attributes import Attributes
from corefadapt.resolvers.mentions.categories import Determiner, Kind, Number, PronounType, Role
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


_NOMINATIVES = ("none", "I", "we", "you", "he", "she", "it", "they", "other")
_FINE_TYPES = (
    "name",
    *(f"nominal, {determiner}" for determiner in names_of(Determiner)),
    *(f"pronoun, {pronoun}" for pronoun in names_of(PronounType)),
)


def is_pronoun(side: Side) -> BoolArray:
    return side.kind == Kind.PRONOUN.value


def _fine_type(side: Side) -> IntArray:
    about = side.all
    forms = [about.kind == Kind.NAME, about.kind == Kind.NOMINAL]
    nominal, pronoun = 1 + about.determiner, 1 + len(Determiner) + about.pronoun_type
    return np.select(forms, [0, nominal], pronoun)[side.index]


def _head_tag(side: Side) -> IntArray:
    """The Penn tag that form and number imply, so that it is the same under every parser."""
    about = side.all
    possessive, plural = about.pronoun_type == PronounType.POSSESSIVE, about.number == Number.PLURAL
    return (2 * about.kind + np.where(about.kind == Kind.PRONOUN, possessive, plural))[side.index]


_TRAITS: dict[str, tuple[Callable[[Side], Any], tuple[str, ...]]] = {
    "pronoun": (is_pronoun, YES_NO),
    "subject": (lambda side: side.role == Role.SUBJECT.value, YES_NO),
    "definite": (lambda side: side.determiner == Determiner.DEFINITE.value, YES_NO),
    "demonstrative": (lambda side: side.determiner == Determiner.DEMONSTRATIVE.value, YES_NO),
    "nested": (attrgetter("nested"), YES_NO),
    "number": (attrgetter("number"), names_of(Number)),
    "gender": (attrgetter("gender"), names_of(categories.Gender)),
    "animacy": (attrgetter("animacy"), names_of(categories.Animacy)),
    "class": (attrgetter("semantic_class"), names_of(categories.SemanticClass)),
    "role": (attrgetter("role"), names_of(Role)),
    "pronoun_type": (lambda side: side.pronoun_family.clip(0, len(_NOMINATIVES) - 1), _NOMINATIVES),
    "type": (_fine_type, _FINE_TYPES),
    "head_tag": (_head_tag, ("PRP", "PRP$", "NNP", "NNPS", "NN", "NNS")),
}


def _named(name: str, compute: Callable[[Side, Side], Any], values: tuple[str, ...]) -> Feature:
    """Keys and pickles know a function by its name in its module, so it is given one."""
    compute.__name__ = compute.__qualname__ = name
    globals()[name] = compute
    return Feature(compute, values)


def _features_of(trait: str) -> FeatureSet:
    read, values = _TRAITS[trait]

    def joined(antecedent: Side, anaphor: Side) -> IntArray:
        return read(antecedent).astype(np.uint8) * len(values) + read(anaphor).astype(np.uint8)

    return (
        _named(f"antecedent_{trait}", lambda antecedent, _: read(antecedent), values),
        _named(f"anaphor_{trait}", lambda _, anaphor: read(anaphor), values),
        _named(f"joined_{trait}", joined, pairs_of_values(values)),
        _named(f"{trait}_agreement", lambda one, other: agree(read(one), read(other)), AGREEMENT),
    )


OF_TRAIT = {feature.name: feature for trait in _TRAITS for feature in _features_of(trait)}
