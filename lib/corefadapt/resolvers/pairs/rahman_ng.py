"""The 39 features that Yang et al. use, after Rahman and Ng (2011)."""

import numpy as np

from corefadapt.resolvers.mentions.categories import (
    Animacy,
    Determiner,
    Gender,
    Kind,
    Number,
    Role,
    SemanticClass,
)
from corefadapt.resolvers.pairs import soon
from corefadapt.resolvers.pairs.feature import (
    AGREEMENT,
    COMPATIBLE,
    INCOMPATIBLE,
    UNKNOWN,
    Feature,
    FeatureSet,
    Side,
    agree,
    agreement,
    names_of,
    pairs_of_values,
)
from corefadapt.runtime.arrays import BoolArray, IntArray

HOW_MANY = ("neither", "one", "both")


def _is_pronoun(side: Side) -> BoolArray:
    return side.kind == Kind.PRONOUN.value


def antecedent_subject(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.role == Role.SUBJECT.value


def antecedent_nested(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.nested


def anaphor_number(antecedent: Side, anaphor: Side) -> IntArray:
    return anaphor.number


def anaphor_gender(antecedent: Side, anaphor: Side) -> IntArray:
    return anaphor.gender


def anaphor_nested(antecedent: Side, anaphor: Side) -> BoolArray:
    return anaphor.nested


def anaphor_class(antecedent: Side, anaphor: Side) -> IntArray:
    return anaphor.semantic_class


def anaphor_animacy(antecedent: Side, anaphor: Side) -> IntArray:
    return anaphor.animacy


def anaphor_pronoun_type(antecedent: Side, anaphor: Side) -> IntArray:
    """The nominative form: "he" for him, his and himself."""
    return np.minimum(anaphor.pronoun_family, len(PRONOUN_FORMS) - 1)


def head_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.head_word == anaphor.head_word


def string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return antecedent.string == anaphor.string


def substring_match(antecedent: Side, anaphor: Side) -> BoolArray:
    """All the content words of one mention are in the other."""
    words = anaphor.all.words
    shorter = np.minimum(words.sizes[antecedent.index], words.sizes[anaphor.index])
    return words.overlap(antecedent.index, anaphor.index) == shorter


def pronoun_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return _is_pronoun(antecedent) & _is_pronoun(anaphor) & string_match(antecedent, anaphor)


def name_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return soon.both_names(antecedent, anaphor) & soon.bare_string_match(antecedent, anaphor)


def non_pronoun_string_match(antecedent: Side, anaphor: Side) -> BoolArray:
    neither = ~_is_pronoun(antecedent) & ~_is_pronoun(anaphor)
    return neither & soon.bare_string_match(antecedent, anaphor)


def modifier_match(antecedent: Side, anaphor: Side) -> IntArray:
    """Whether one mention's modifiers include the other's; unknown if either has none."""
    modifiers = anaphor.all.modifiers
    fewer = np.minimum(modifiers.sizes[antecedent.index], modifiers.sizes[anaphor.index])
    return agreement(modifiers.overlap(antecedent.index, anaphor.index) == fewer, fewer > 0)


def pronoun_type_match(antecedent: Side, anaphor: Side) -> IntArray:
    """Two pronouns that differ in case at most."""
    return agree(antecedent.pronoun_family, anaphor.pronoun_family)


def number_and_gender(antecedent: Side, anaphor: Side) -> IntArray:
    """Compatible if both agree, and incompatible if either clashes."""
    number = soon.number_agreement(antecedent, anaphor)
    gender = soon.gender_agreement(antecedent, anaphor)
    clash = (number == INCOMPATIBLE) | (gender == INCOMPATIBLE)
    both = (number == COMPATIBLE) & (gender == COMPATIBLE)
    return np.where(clash | both, both, np.uint8(UNKNOWN))


def animacy_agreement(antecedent: Side, anaphor: Side) -> IntArray:
    return agree(antecedent.animacy, anaphor.animacy)


def pronouns(antecedent: Side, anaphor: Side) -> IntArray:
    return np.add(_is_pronoun(antecedent), _is_pronoun(anaphor), dtype=np.uint8)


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


def _joined(feature: Feature, antecedent: Side, anaphor: Side) -> IntArray:
    """One of the anaphor's features, for both mentions, as a single value."""
    first, second = feature.compute(anaphor, antecedent), feature.compute(antecedent, anaphor)
    return first.astype(np.uint8) * len(feature.values) + second.astype(np.uint8)


def joined_number(antecedent: Side, anaphor: Side) -> IntArray:
    return _joined(_NUMBER, antecedent, anaphor)


def joined_gender(antecedent: Side, anaphor: Side) -> IntArray:
    return _joined(_GENDER, antecedent, anaphor)


def joined_pronoun(antecedent: Side, anaphor: Side) -> IntArray:
    return _joined(_PRONOUN, antecedent, anaphor)


def joined_nested(antecedent: Side, anaphor: Side) -> IntArray:
    return _joined(_NESTED, antecedent, anaphor)


def joined_class(antecedent: Side, anaphor: Side) -> IntArray:
    return _joined(_CLASS, antecedent, anaphor)


def joined_animacy(antecedent: Side, anaphor: Side) -> IntArray:
    return _joined(_ANIMACY, antecedent, anaphor)


def joined_pronoun_type(antecedent: Side, anaphor: Side) -> IntArray:
    return _joined(_PRONOUN_TYPE, antecedent, anaphor)


PRONOUN_FORMS = ("none", "I", "we", "you", "he", "she", "it", "they", "other")

_NUMBER = Feature(anaphor_number, names_of(Number))
_GENDER = Feature(anaphor_gender, names_of(Gender))
_PRONOUN = Feature(soon.anaphor_pronoun)
_NESTED = Feature(anaphor_nested)
_CLASS = Feature(anaphor_class, names_of(SemanticClass))
_ANIMACY = Feature(anaphor_animacy, names_of(Animacy))
_PRONOUN_TYPE = Feature(anaphor_pronoun_type, PRONOUN_FORMS)

RAHMAN_NG: FeatureSet = (
    Feature(soon.antecedent_pronoun),
    Feature(antecedent_subject),
    Feature(antecedent_nested),
    _NUMBER,
    _GENDER,
    _PRONOUN,
    _NESTED,
    _CLASS,
    _ANIMACY,
    _PRONOUN_TYPE,
    Feature(head_match),
    Feature(string_match),
    Feature(substring_match),
    Feature(pronoun_string_match),
    Feature(name_string_match),
    Feature(non_pronoun_string_match),
    Feature(modifier_match, AGREEMENT),
    Feature(pronoun_type_match, AGREEMENT),
    Feature(soon.number_agreement, AGREEMENT),
    Feature(soon.gender_agreement, AGREEMENT),
    Feature(number_and_gender, AGREEMENT),
    Feature(animacy_agreement, AGREEMENT),
    Feature(pronouns, HOW_MANY),
    Feature(names, HOW_MANY),
    Feature(same_maximal_np),
    Feature(spans),
    Feature(indefinite),
    Feature(soon.apposition),
    Feature(copula),
    Feature(soon.class_agreement, AGREEMENT),
    Feature(soon.alias),
    Feature(soon.sentence_distance, soon.DISTANCES),
    Feature(joined_number, pairs_of_values(_NUMBER.values)),
    Feature(joined_gender, pairs_of_values(_GENDER.values)),
    Feature(joined_pronoun, pairs_of_values(_PRONOUN.values)),
    Feature(joined_nested, pairs_of_values(_NESTED.values)),
    Feature(joined_class, pairs_of_values(_CLASS.values)),
    Feature(joined_animacy, pairs_of_values(_ANIMACY.values)),
    Feature(joined_pronoun_type, pairs_of_values(_PRONOUN_TYPE.values)),
)
