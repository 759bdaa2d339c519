"""The nominal values that describe a mention, and how its own words give them."""

from enum import IntEnum
from typing import NamedTuple, TypeVar

from corefadapt.data import lexicons
from corefadapt.data.document import Syntax, Text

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


class Profile(NamedTuple):
    """What a mention's own words say of it. A family is he, him, his and himself."""

    number: Number
    gender: Gender
    animacy: Animacy
    semantic_class: SemanticClass
    person: int = 3
    pronoun_family: int = 0
    pronoun_type: PronounType = PronounType.NONE
    kind: Kind = Kind.PRONOUN
    determiner: Determiner = Determiner.NONE
    role: Role = Role.OTHER
    coordinated: bool = False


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

_CLASS = dict.fromkeys(Animacy, SemanticClass.UNKNOWN) | {_ANIMATE: SemanticClass.PERSON}
_PRONOUNS = {
    word: Profile(number, gender, animacy, _CLASS[animacy], person, family, PronounType(case))
    for family, (forms, person, number, gender, animacy) in enumerate(_PERSONAL, 1)
    for case, words in enumerate(forms.split("|"), 1)
    for word in words.split()
} | {
    word: Profile(number, gender, animacy, _CLASS[animacy], 3, family, pronoun_type)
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
_ROLES = _by_word(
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
_ENTITY_TAGS = _by_word(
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
_GENDERS = {"m": Gender.MALE, "f": Gender.FEMALE, "": Gender.UNKNOWN}
_SOMEONE = {"someone", "somebody", "anyone", "anybody", "everyone", "everybody", "nobody"}
_COMPANY_ENDINGS = {"inc", "inc.", "corp", "corp.", "ltd", "ltd.", "co.", "llc", "plc"}


def profile(text: Text, syntax: Syntax, words: list[int], head: int, below: list[int]) -> Profile:
    """Describe the mention made of `words`, given its head and the dependants `below` that."""
    inside = [child for child in below if words[0] <= child <= words[-1]]
    coordinated = any(syntax.relations[child] == "conj" for child in inside)
    role = _role(syntax, head, [child for child in below if child not in inside])
    word, tag = text.words[head].lower(), syntax.upos[head]
    # "US" and "IT" can be names, and "mine" a noun.
    if word in _PRONOUNS and not coordinated and tag not in ("PROPN", "NOUN"):
        return _PRONOUNS[word]._replace(role=role, pronoun_type=_case(word, role))
    if tag == "PROPN":
        semantic_class, gender = _name_class(name_words(text, syntax, words, head))
    else:
        semantic_class, gender = _noun_class(word, tag, syntax.lemmas[head].lower())
    if text.entity_tags:
        semantic_class = _ENTITY_TAGS.get(text.entity_tags[head].upper(), semantic_class)
    if semantic_class in (SemanticClass.PERSON, SemanticClass.ANIMAL):
        animacy, gender = Animacy.ANIMATE, Gender.UNKNOWN if coordinated else gender
    elif semantic_class == SemanticClass.UNKNOWN:
        animacy = Animacy.UNKNOWN
    else:
        animacy, gender = Animacy.INANIMATE, Gender.NEUTER
    number = Number.PLURAL if coordinated and tag != "VERB" else _number(syntax, head)
    return Profile(
        number,
        gender,
        animacy,
        semantic_class,
        kind=Kind.NAME if tag == "PROPN" else Kind.NOMINAL,
        determiner=_determiner(text, syntax, words[0], head, inside),
        role=role,
        coordinated=coordinated,
    )


def name_words(text: Text, syntax: Syntax, words: list[int], head: int) -> list[str]:
    """The unbroken run of proper nouns around the head, in lower case."""
    first = last = head
    while first > words[0] and syntax.upos[first - 1] == "PROPN":
        first -= 1
    while last < words[-1] and syntax.upos[last + 1] == "PROPN":
        last += 1
    return [word.lower() for word in text.words[first : last + 1]]


def _case(pronoun: str, role: Role) -> PronounType:
    if pronoun == "her" and role == Role.POSSESSOR:
        return PronounType.POSSESSIVE
    if pronoun in ("it", "you") and role in (Role.OBJECT, Role.OBLIQUE, Role.MODIFIER):
        return PronounType.OBJECT
    return _PRONOUNS[pronoun].pronoun_type


def _role(syntax: Syntax, head: int, outside: list[int]) -> Role:
    if any(syntax.relations[child] == "cop" for child in outside):
        return Role.PREDICATE
    relation = syntax.relations[head]
    return _ROLES.get(relation, _ROLES.get(relation.partition(":")[0], Role.OTHER))


def _number(syntax: Syntax, head: int) -> Number:
    feats, tag = syntax.feats[head], syntax.xpos[head]
    if "Number=Plur" in feats or tag in ("NNS", "NNPS"):
        return Number.SINGULAR if syntax.upos[head] in ("VERB", "AUX") else Number.PLURAL
    if "Number=Sing" in feats or tag in ("NN", "NNP") or syntax.upos[head] == "VERB":
        return Number.SINGULAR
    return Number.UNKNOWN


def _determiner(text: Text, syntax: Syntax, start: int, head: int, inside: list[int]) -> Determiner:
    if any(syntax.relations[child] == "nmod:poss" for child in inside):
        return Determiner.POSSESSIVE
    first = next((child for child in inside if syntax.relations[child] == "det"), start)
    if first == head:
        return Determiner.NONE
    return DETERMINERS.get(text.words[first].lower(), Determiner.NONE)


def _noun_class(word: str, tag: str, lemma: str) -> tuple[SemanticClass, Gender]:
    if tag in ("VERB", "AUX"):
        return SemanticClass.EVENT, Gender.NEUTER
    if tag == "NUM":
        is_year = len(word) == 4 and word.isdigit() and word[0] in "12"
        return SemanticClass.TIME if is_year else SemanticClass.UNKNOWN, Gender.UNKNOWN
    if word in _SOMEONE:
        return SemanticClass.PERSON, Gender.UNKNOWN
    entry = lexicons.noun(lemma) or lexicons.noun(word)
    if entry is None or word in ("one", "ones") or tag in ("PRON", "DET"):
        return SemanticClass.UNKNOWN, Gender.UNKNOWN
    return SemanticClass[entry.semantic_class.upper()], _GENDERS[entry.gender]


def _name_class(words: list[str]) -> tuple[SemanticClass, Gender]:
    whole, opening, closing = (lexicons.noun(key) for key in ("_".join(words), words[0], words[-1]))
    first_names = (lexicons.first_name_gender(word) for word in words[: max(1, len(words) - 1)])
    given = next((gender for gender in first_names if gender is not None), None)
    if words[-1] in _COMPANY_ENDINGS:
        return SemanticClass.ORGANISATION, Gender.NEUTER
    if whole and whole.semantic_class in ("place", "time") and (whole.is_name or len(words) == 1):
        return SemanticClass[whole.semantic_class.upper()], Gender.NEUTER
    closing_class = closing.semantic_class if closing and not closing.is_name else ""
    if len(words) > 1 and closing_class in ("organisation", "place"):
        return SemanticClass[closing_class.upper()], Gender.NEUTER
    if opening and opening.gender:
        return SemanticClass.PERSON, _GENDERS[opening.gender]
    if given is not None:
        return SemanticClass.PERSON, _GENDERS[given]
    if opening and opening.semantic_class == "person" and not opening.is_name:
        return SemanticClass.PERSON, Gender.UNKNOWN
    entry = whole or closing
    # A capitalised common noun is too often a surname or a title to trust its class.
    if entry and (entry.is_name or entry.semantic_class in ("organisation", "place", "event")):
        return SemanticClass[entry.semantic_class.upper()], Gender.UNKNOWN
    return SemanticClass.UNKNOWN, Gender.UNKNOWN
