"""The features that only read one trait: of the antecedent, of the anaphor, or of both."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from corefadapt.resolvers.mentions import categories
from corefadapt.resolvers.mentions.categories import Determiner, Kind, Number, PronounType, Role
from corefadapt.resolvers.pairs import feature
from corefadapt.resolvers.pairs.feature import AGREEMENT, YES_NO, Feature, Side, agree, names_of
from corefadapt.runtime.arrays import BoolArray, IntArray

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


def _features_of(trait: str) -> tuple[Feature, ...]:
    read, values = _TRAITS[trait]

    def joined(antecedent: Side, anaphor: Side) -> IntArray:
        return read(antecedent).astype(np.uint8) * len(values) + read(anaphor).astype(np.uint8)

    return (
        _named(f"antecedent_{trait}", lambda antecedent, _: read(antecedent), values),
        _named(f"anaphor_{trait}", lambda _, anaphor: read(anaphor), values),
        _named(f"joined_{trait}", joined, feature.pairs_of_values(values)),
        _named(f"{trait}_agreement", lambda one, other: agree(read(one), read(other)), AGREEMENT),
    )


OF_TRAIT = {made.name: made for trait in _TRAITS for made in _features_of(trait)}
