"""What one mention's own words say of it: its form, number, gender and class."""

from typing import NamedTuple

from corefadapt.data import lexicons
from corefadapt.data.document import Text
from corefadapt.resolvers.mentions.categories import (
    DETERMINERS,
    ENTITY_TAGS,
    PRONOUNS,
    ROLES,
    Animacy,
    Determiner,
    Gender,
    Kind,
    Number,
    Pronoun,
    PronounType,
    Role,
    SemanticClass,
)
from corefadapt.resolvers.mentions.structure import syntax_of

_GENDERS = {"m": Gender.MALE, "f": Gender.FEMALE, "": Gender.UNKNOWN}
_SOMEONE = {"someone", "somebody", "anyone", "anybody", "everyone", "everybody", "nobody"}
_COMPANY_ENDINGS = {"inc", "inc.", "corp", "corp.", "ltd", "ltd.", "co.", "llc", "plc"}


class Profile(NamedTuple):
    kind: Kind
    pronoun_type: PronounType
    pronoun_family: int
    person: int
    number: Number
    gender: Gender
    animacy: Animacy
    semantic_class: SemanticClass
    determiner: Determiner
    role: Role
    coordinated: bool


def profile(text: Text, words: list[int], head: int, children: list[int]) -> Profile:
    """Describe the mention made of `words`, given its head and the head's dependants."""
    syntax = syntax_of(text)
    inside = [child for child in children if words[0] <= child <= words[-1]]
    coordinated = any(syntax.relations[child] == "conj" for child in inside)
    role = _role(text, head, [child for child in children if child not in inside])
    pronoun = PRONOUNS.get(text.words[head].lower())
    is_name = syntax.upos[head] == "PROPN"
    # "US" and "IT" can be names, and "mine" a noun.
    if pronoun and not coordinated and not is_name and syntax.upos[head] != "NOUN":
        return _pronoun_profile(pronoun, text.words[head].lower(), role)
    if is_name:
        semantic_class, gender = _name_class(text, name_words(text, words, head))
    else:
        semantic_class, gender = _noun_class(text, head)
    if text.entity_tags:
        semantic_class = ENTITY_TAGS.get(text.entity_tags[head].upper(), semantic_class)
    if semantic_class in (SemanticClass.PERSON, SemanticClass.ANIMAL):
        animacy = Animacy.ANIMATE
    elif semantic_class == SemanticClass.UNKNOWN:
        animacy = Animacy.UNKNOWN
    else:
        animacy, gender = Animacy.INANIMATE, Gender.NEUTER
    return Profile(
        Kind.NAME if is_name else Kind.NOMINAL,
        PronounType.NONE,
        0,
        3,
        Number.PLURAL if coordinated and syntax.upos[head] != "VERB" else _number(text, head),
        Gender.UNKNOWN if coordinated and animacy == Animacy.ANIMATE else gender,
        animacy,
        semantic_class,
        _determiner(text, words, head, inside),
        role,
        coordinated,
    )


def name_words(text: Text, words: list[int], head: int) -> list[int]:
    """The unbroken run of proper nouns around the head."""
    upos = syntax_of(text).upos
    first = last = head
    while first > words[0] and upos[first - 1] == "PROPN":
        first -= 1
    while last < words[-1] and upos[last + 1] == "PROPN":
        last += 1
    return list(range(first, last + 1))


def _pronoun_profile(pronoun: Pronoun, word: str, role: Role) -> Profile:
    pronoun_type = pronoun.type
    if word == "her" and role == Role.POSSESSOR:
        pronoun_type = PronounType.POSSESSIVE
    elif word in ("it", "you") and role in (Role.OBJECT, Role.OBLIQUE, Role.MODIFIER):
        pronoun_type = PronounType.OBJECT
    is_person = pronoun.animacy == Animacy.ANIMATE
    return Profile(
        Kind.PRONOUN,
        pronoun_type,
        pronoun.family,
        pronoun.person,
        pronoun.number,
        pronoun.gender,
        pronoun.animacy,
        SemanticClass.PERSON if is_person else SemanticClass.UNKNOWN,
        Determiner.NONE,
        role,
        False,
    )


def _role(text: Text, head: int, outside: list[int]) -> Role:
    relations = syntax_of(text).relations
    if any(relations[child] == "cop" for child in outside):
        return Role.PREDICATE
    relation = relations[head]
    return ROLES.get(relation, ROLES.get(relation.partition(":")[0], Role.OTHER))


def _number(text: Text, head: int) -> Number:
    syntax = syntax_of(text)
    feats, tag = syntax.feats[head], syntax.xpos[head]
    if "Number=Plur" in feats or tag in ("NNS", "NNPS"):
        return Number.SINGULAR if syntax.upos[head] in ("VERB", "AUX") else Number.PLURAL
    if "Number=Sing" in feats or tag in ("NN", "NNP") or syntax.upos[head] == "VERB":
        return Number.SINGULAR
    return Number.UNKNOWN


def _determiner(text: Text, words: list[int], head: int, inside: list[int]) -> Determiner:
    relations = syntax_of(text).relations
    if any(relations[child] == "nmod:poss" for child in inside):
        return Determiner.POSSESSIVE
    articles = [child for child in inside if relations[child] == "det"]
    first = articles[0] if articles else words[0]
    if first == head:
        return Determiner.NONE
    return DETERMINERS.get(text.words[first].lower(), Determiner.NONE)


def _noun_class(text: Text, head: int) -> tuple[SemanticClass, Gender]:
    syntax, word = syntax_of(text), text.words[head].lower()
    if syntax.upos[head] in ("VERB", "AUX"):
        return SemanticClass.EVENT, Gender.NEUTER
    if syntax.upos[head] == "NUM":
        is_year = len(word) == 4 and word.isdigit() and word[0] in "12"
        return SemanticClass.TIME if is_year else SemanticClass.UNKNOWN, Gender.UNKNOWN
    if word in _SOMEONE:
        return SemanticClass.PERSON, Gender.UNKNOWN
    entry = lexicons.noun(syntax.lemmas[head].lower()) or lexicons.noun(word)
    if entry is None or word in ("one", "ones") or syntax.upos[head] in ("PRON", "DET"):
        return SemanticClass.UNKNOWN, Gender.UNKNOWN
    return SemanticClass[entry.semantic_class.upper()], _GENDERS[entry.gender]


def _name_class(text: Text, name: list[int]) -> tuple[SemanticClass, Gender]:
    words = [text.words[word].lower() for word in name]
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
