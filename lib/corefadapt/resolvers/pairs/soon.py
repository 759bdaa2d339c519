"""Twelve knowledge-poor features, after Soon et al. (2001)."""

import numpy as np

from corefadapt.resolvers.mentions.categories import Determiner, Kind
from corefadapt.resolvers.pairs.feature import AGREEMENT, Feature, FeatureSet, Side, agree
from corefadapt.runtime.arrays import BoolArray, IntArray

DISTANCES = ("0", "1", "2", "3", "4+")


def sentence_distance(antecedent: Side, anaphor: Side) -> IntArray:
    return np.clip(anaphor.sentence - antecedent.sentence, 0, len(DISTANCES) - 1)


def antecedent_pronoun(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.kind == Kind.PRONOUN.value


def anaphor_pronoun(antecedent: Side, anaphor: Side) -> BoolArray:
    return anaphor.kind == Kind.PRONOUN.value


def bare_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.bare_string == anaphor.bare_string


def anaphor_definite(antecedent: Side, anaphor: Side) -> BoolArray:
    return anaphor.determiner == Determiner.DEFINITE.value


def anaphor_demonstrative(antecedent: Side, anaphor: Side) -> BoolArray:
    return anaphor.determiner == Determiner.DEMONSTRATIVE.value


def number_agreement(antecedent: Side, anaphor: Side) -> IntArray:
    return agree(antecedent.number, anaphor.number)


def class_agreement(antecedent: Side, anaphor: Side) -> IntArray:
    return agree(antecedent.semantic_class, anaphor.semantic_class)


def gender_agreement(antecedent: Side, anaphor: Side) -> IntArray:
    return agree(antecedent.gender, anaphor.gender)


def both_names(antecedent: Side, anaphor: Side) -> BoolArray:
    return (antecedent.kind == Kind.NAME.value) & (anaphor.kind == Kind.NAME.value)


def alias(antecedent: Side, anaphor: Side) -> BoolArray:
    """Two names, one being the other's name proper, its last word or its acronym."""

    def shortens(short: Side, long: Side) -> BoolArray:
        last_word = (short.name >= 0) & ((short.name == long.last_name) | (short.name == long.name))
        return last_word | (short.bare_string == long.acronym)

    either = shortens(antecedent, anaphor) | shortens(anaphor, antecedent)
    return both_names(antecedent, anaphor) & either


def apposition(antecedent: Side, anaphor: Side) -> BoolArray:
    return (anaphor.apposition == antecedent.index) | (antecedent.apposition == anaphor.index)


SOON: FeatureSet = (
    Feature(sentence_distance, DISTANCES),
    Feature(antecedent_pronoun),
    Feature(anaphor_pronoun),
    Feature(bare_string_match),
    Feature(anaphor_definite),
    Feature(anaphor_demonstrative),
    Feature(number_agreement, AGREEMENT),
    Feature(class_agreement, AGREEMENT),
    Feature(gender_agreement, AGREEMENT),
    Feature(both_names),
    Feature(alias),
    Feature(apposition),
)
