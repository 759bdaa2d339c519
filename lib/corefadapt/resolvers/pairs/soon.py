"""Twelve knowledge-poor features, after Soon et al. (2001)."""

import numpy as np

from corefadapt.resolvers.mentions.categories import Kind
from corefadapt.resolvers.pairs.feature import Feature, Side
from corefadapt.resolvers.pairs.traits import OF_TRAIT
from corefadapt.runtime.arrays import BoolArray, IntArray

DISTANCES = ("0", "1", "2", "3", "4+")


def sentence_distance(antecedent: Side, anaphor: Side) -> IntArray:
    return np.clip(anaphor.sentence - antecedent.sentence, 0, len(DISTANCES) - 1)


def bare_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.bare_string == anaphor.bare_string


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


SOON = (
    Feature(sentence_distance, DISTANCES),
    OF_TRAIT["antecedent_pronoun"],
    OF_TRAIT["anaphor_pronoun"],
    Feature(bare_string_match),
    OF_TRAIT["anaphor_definite"],
    OF_TRAIT["anaphor_demonstrative"],
    OF_TRAIT["number_agreement"],
    OF_TRAIT["class_agreement"],
    OF_TRAIT["gender_agreement"],
    Feature(both_names),
    Feature(alias),
    Feature(apposition),
)
