"""The 39 features that Yang et al. use, after Rahman and Ng (2011)."""

import numpy as np

from corefadapt.resolvers.mentions.categories import Determiner, Kind
from corefadapt.resolvers.pairs import feature, soon
from corefadapt.resolvers.pairs.feature import AGREEMENT, Feature, Side, agreement, shared_members
from corefadapt.resolvers.pairs.traits import OF_TRAIT, is_pronoun
from corefadapt.runtime.arrays import BoolArray, IntArray

HOW_MANY = ("neither", "one", "both")


def head_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.head_word == anaphor.head_word


def string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.string == anaphor.string


def substring_match(antecedent: Side, anaphor: Side) -> BoolArray:
    """All the content words of one mention are in the other."""
    shared, fewer = shared_members(anaphor.all.words, antecedent, anaphor)
    return shared == fewer


def pronoun_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return is_pronoun(antecedent) & is_pronoun(anaphor) & string_match(antecedent, anaphor)


def name_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return soon.both_names(antecedent, anaphor) & soon.bare_string_match(antecedent, anaphor)


def non_pronoun_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    neither = ~is_pronoun(antecedent) & ~is_pronoun(anaphor)
    return neither & soon.bare_string_match(antecedent, anaphor)


def modifier_match(antecedent: Side, anaphor: Side) -> IntArray:
    """Whether one mention's modifiers include the other's; unknown if either has none."""
    shared, fewer = shared_members(anaphor.all.modifiers, antecedent, anaphor)
    return agreement(shared == fewer, fewer > 0)


def pronoun_type_match(antecedent: Side, anaphor: Side) -> IntArray:
    """Two pronouns that differ in case at most."""
    return feature.agree(antecedent.pronoun_family, anaphor.pronoun_family)


def number_and_gender(antecedent: Side, anaphor: Side) -> IntArray:
    """Compatible if both agree, and incompatible if either clashes."""
    number = feature.agree(antecedent.number, anaphor.number)
    gender = feature.agree(antecedent.gender, anaphor.gender)
    clash = (number == feature.INCOMPATIBLE) | (gender == feature.INCOMPATIBLE)
    both = (number == feature.COMPATIBLE) & (gender == feature.COMPATIBLE)
    return np.where(clash | both, both, np.uint8(feature.UNKNOWN))


def pronouns(antecedent: Side, anaphor: Side) -> IntArray:
    return np.add(is_pronoun(antecedent), is_pronoun(anaphor), dtype=np.uint8)


def names(antecedent: Side, anaphor: Side) -> IntArray:
    name = Kind.NAME.value
    return np.add(antecedent.kind == name, anaphor.kind == name, dtype=np.uint8)


def same_maximal_np(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.maximal == anaphor.maximal


def spans(antecedent: Side, anaphor: Side) -> BoolArray:
    """The antecedent contains the anaphor. Reading order rules out the reverse."""
    return anaphor.end <= antecedent.end


def indefinite(antecedent: Side, anaphor: Side) -> BoolArray:
    """An indefinite anaphor that is not in apposition to the antecedent."""
    is_indefinite = anaphor.determiner == Determiner.INDEFINITE.value
    return is_indefinite & ~soon.apposition(antecedent, anaphor)


def copula(antecedent: Side, anaphor: Side) -> BoolArray:
    return (anaphor.copula == antecedent.index) | (antecedent.copula == anaphor.index)


# Each is a feature of the anaphor, and again of both mentions together.
_DESCRIBED = ("number", "gender", "pronoun", "nested", "class", "animacy", "pronoun_type")

RAHMAN_NG = (
    OF_TRAIT["antecedent_pronoun"],
    OF_TRAIT["antecedent_subject"],
    OF_TRAIT["antecedent_nested"],
    *(OF_TRAIT[f"anaphor_{trait}"] for trait in _DESCRIBED),
    Feature(head_match),
    Feature(string_match),
    Feature(substring_match),
    Feature(pronoun_string_match),
    Feature(name_string_match),
    Feature(non_pronoun_string_match),
    Feature(modifier_match, AGREEMENT),
    Feature(pronoun_type_match, AGREEMENT),
    OF_TRAIT["number_agreement"],
    OF_TRAIT["gender_agreement"],
    Feature(number_and_gender, AGREEMENT),
    OF_TRAIT["animacy_agreement"],
    Feature(pronouns, HOW_MANY),
    Feature(names, HOW_MANY),
    Feature(same_maximal_np),
    Feature(spans),
    Feature(indefinite),
    Feature(soon.apposition),
    Feature(copula),
    OF_TRAIT["class_agreement"],
    Feature(soon.alias),
    Feature(soon.sentence_distance, soon.DISTANCES),
    *(OF_TRAIT[f"joined_{trait}"] for trait in _DESCRIBED),
)
