"""The nominal values that describe a mention, and the closed word lists behind them."""

from enum import IntEnum
from typing import NamedTuple, TypeVar

Value = TypeVar("Value")


class Kind(IntEnum):
    """A mention's form. Clauses and other mentions without a noun count as nominal."""

    PRONOUN = 0
    NAME = 1
    NOMINAL = 2


class PronounType(IntEnum):
    NONE = 0
    SUBJECT = 1
    OBJECT = 2
    POSSESSIVE = 3
    REFLEXIVE = 4
    DEMONSTRATIVE = 5
    RELATIVE = 6


class Number(IntEnum):
    UNKNOWN = 0
    SINGULAR = 1
    PLURAL = 2


class Gender(IntEnum):
    UNKNOWN = 0
    MALE = 1
    FEMALE = 2
    NEUTER = 3


class Animacy(IntEnum):
    UNKNOWN = 0
    ANIMATE = 1
    INANIMATE = 2


class SemanticClass(IntEnum):
    UNKNOWN = 0
    PERSON = 1
    ORGANISATION = 2
    PLACE = 3
    TIME = 4
    QUANTITY = 5
    OBJECT = 6
    ANIMAL = 7
    PLANT = 8
    SUBSTANCE = 9
    EVENT = 10
    ABSTRACT = 11


class Determiner(IntEnum):
    NONE = 0
    DEFINITE = 1
    INDEFINITE = 2
    DEMONSTRATIVE = 3
    POSSESSIVE = 4
    QUANTIFIER = 5


class Role(IntEnum):
    OTHER = 0
    SUBJECT = 1
    OBJECT = 2
    OBLIQUE = 3
    POSSESSOR = 4
    MODIFIER = 5
    APPOSITIVE = 6
    PREDICATE = 7
    CONJUNCT = 8
    VOCATIVE = 9


class Pronoun(NamedTuple):
    """`family` numbers the pronouns that inflect one another: he, him, his, himself."""

    family: int
    type: PronounType
    person: int
    number: Number
    gender: Gender
    animacy: Animacy


_ONE, _MANY, _ANIMATE = Number.SINGULAR, Number.PLURAL, Animacy.ANIMATE
_NO_GENDER = Gender.UNKNOWN
# Subject, object, possessive and reflexive forms, then what the family has in common.
_PERSONAL = (
    ("i|me|my mine|myself", 1, _ONE, _NO_GENDER, _ANIMATE),
    ("we|us 's ’s|our ours|ourselves", 1, _MANY, _NO_GENDER, _ANIMATE),
    (
        "you thou ye ya u y'all|thee|your yours thy thine ur|yourself yourselves thyself",
        2, Number.UNKNOWN, _NO_GENDER, _ANIMATE,
    ),
    ("he|him|his|himself", 3, _ONE, Gender.MALE, _ANIMATE),
    ("she|her|hers|herself", 3, _ONE, Gender.FEMALE, _ANIMATE),
    ("it||its|itself", 3, _ONE, Gender.NEUTER, Animacy.INANIMATE),
    ("they|them 'em em|their theirs|themselves themself", 3, _MANY, _NO_GENDER, Animacy.UNKNOWN),
)  # fmt: skip
_OTHER = (
    ("this", PronounType.DEMONSTRATIVE, _ONE, Gender.NEUTER, Animacy.INANIMATE),
    ("that", PronounType.DEMONSTRATIVE, _ONE, Gender.NEUTER, Animacy.INANIMATE),
    ("these those", PronounType.DEMONSTRATIVE, _MANY, _NO_GENDER, Animacy.UNKNOWN),
    ("here", PronounType.DEMONSTRATIVE, _ONE, Gender.NEUTER, Animacy.INANIMATE),
    ("there", PronounType.DEMONSTRATIVE, _ONE, Gender.NEUTER, Animacy.INANIMATE),
    ("who whom whose", PronounType.RELATIVE, Number.UNKNOWN, _NO_GENDER, _ANIMATE),
    ("which", PronounType.RELATIVE, Number.UNKNOWN, _NO_GENDER, Animacy.INANIMATE),
)
FIRST_SINGULAR, FIRST_PLURAL, SECOND, HE, SHE, IT, THEY = range(1, len(_PERSONAL) + 1)

PRONOUNS = {
    word: Pronoun(family, PronounType(case), person, number, gender, animacy)
    for family, (forms, person, number, gender, animacy) in enumerate(_PERSONAL, 1)
    for case, words in enumerate(forms.split("|"), 1)
    for word in words.split()
} | {
    word: Pronoun(family, pronoun_type, 3, number, gender, animacy)
    for family, (words, pronoun_type, number, gender, animacy) in enumerate(_OTHER, THEY + 1)
    for word in words.split()
}


def _by_word(groups: dict[Value, str]) -> dict[str, Value]:
    return {word: value for value, words in groups.items() for word in words.split()}


DETERMINERS = _by_word(
    {
        Determiner.DEFINITE: "the",
        Determiner.INDEFINITE: "a an another",
        Determiner.DEMONSTRATIVE: "this that these those",
        Determiner.POSSESSIVE: "my our your his her its their thy whose",
        Determiner.QUANTIFIER: "some any no every each all both many few several most either "
        "neither much such",
    }
)
ROLES = _by_word(
    {
        Role.SUBJECT: "nsubj csubj expl",
        Role.OBJECT: "obj iobj",
        Role.OBLIQUE: "obl",
        Role.POSSESSOR: "nmod:poss",
        Role.MODIFIER: "nmod compound amod",
        Role.APPOSITIVE: "appos",
        Role.CONJUNCT: "conj",
        Role.VOCATIVE: "vocative",
    }
)
# The named-entity types of OntoNotes, ACE, MUC and CoNLL-2003.
ENTITY_TAGS = _by_word(
    {
        SemanticClass.PERSON: "PERSON PER",
        SemanticClass.ORGANISATION: "ORG ORGANIZATION",
        SemanticClass.PLACE: "GPE LOC LOCATION FAC",
        SemanticClass.TIME: "DATE TIME",
        SemanticClass.QUANTITY: "MONEY PERCENT QUANTITY",
        SemanticClass.OBJECT: "PRODUCT VEH WEA",
        SemanticClass.EVENT: "EVENT",
        SemanticClass.ABSTRACT: "WORK_OF_ART LAW LANGUAGE",
    }
)
