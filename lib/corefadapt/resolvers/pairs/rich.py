"""Forty-two linguistically motivated features, after BART's inventory (Uryupina et al., 2011).

WordNet stands in for Wikipedia, and dependencies for constituents.
"""

import numpy as np

from corefadapt.resolvers.mentions.attributes import Attributes
from corefadapt.resolvers.mentions.categories import (
    Determiner,
    Kind,
    Number,
    PronounType,
    Role,
    SemanticClass,
)
from corefadapt.resolvers.pairs import rahman_ng, soon
from corefadapt.resolvers.pairs.feature import (
    AGREEMENT,
    Feature,
    FeatureSet,
    Side,
    agreement,
    names_of,
    pairs_of_values,
)
from corefadapt.runtime.arrays import BoolArray, IntArray

_FINE_TYPES = (
    "name",
    *(f"nominal, {determiner}" for determiner in names_of(Determiner)),
    *(f"pronoun, {pronoun}" for pronoun in names_of(PronounType)),
)
_HEAD_TAGS = ("PRP", "PRP$", "NNP", "NNPS", "NN", "NNS")
_PERSONS = ("first", "second", "third")
_OVERLAPS = ("none", "under half", "half or more", "all")
_MENTION_DISTANCES = ("1", "2", "3-5", "6-15", "16+")
_DISTANCE_BIN = np.repeat(np.arange(5, dtype=np.uint8), (2, 1, 3, 10, 1))
_SALIENCE = ("once", "2-3 times", "4+ times")
_HYPERNYMY = ("no", "antecedent is wider", "anaphor is wider")
_QUOTATION = ("neither", "one", "the same", "different")


def _fine_type(about: Attributes) -> IntArray:
    nominal, pronoun = 1 + about.determiner, 1 + len(Determiner) + about.pronoun_type
    return np.select([about.kind == Kind.NAME, about.kind == Kind.NOMINAL], [0, nominal], pronoun)


def _head_tag(about: Attributes) -> IntArray:
    """The Penn tag that form and number imply, so that it is the same under every parser."""
    possessive, plural = about.pronoun_type == PronounType.POSSESSIVE, about.number == Number.PLURAL
    return 2 * about.kind + np.where(about.kind == Kind.PRONOUN, possessive, plural)


def _same_word(antecedent: Side, anaphor: Side, place: int) -> BoolArray:
    """Two mentions, not pronouns, have the same word at this place, articles aside."""
    about = anaphor.all
    words = [about.vocabulary[string].split(" ")[place] for string in about.bare_string]
    ids = np.where(about.kind == Kind.PRONOUN, -1, np.unique(words, return_inverse=True)[1])
    return (ids[antecedent.index] == ids[anaphor.index]) & (anaphor.kind != Kind.PRONOUN.value)


def _shared(name: str, antecedent: Side, anaphor: Side) -> tuple[IntArray, IntArray, IntArray]:
    """For one kind of set: how many members the mentions share, and how many each has."""
    sets = getattr(anaphor.all, name)
    sizes = sets.sizes.astype(np.int32)
    shared = sets.overlap(antecedent.index, anaphor.index)
    return shared, sizes[antecedent.index], sizes[anaphor.index]


def coarse_types(antecedent: Side, anaphor: Side) -> IntArray:
    return antecedent.kind * len(Kind) + anaphor.kind


def antecedent_type(antecedent: Side, anaphor: Side) -> IntArray:
    return _fine_type(antecedent.all)[antecedent.index]


def anaphor_type(antecedent: Side, anaphor: Side) -> IntArray:
    return _fine_type(anaphor.all)[anaphor.index]


def persons(antecedent: Side, anaphor: Side) -> IntArray:
    return (antecedent.person - 1) * len(_PERSONS) + anaphor.person - 1


def antecedent_pronoun_type(antecedent: Side, anaphor: Side) -> IntArray:
    return rahman_ng.anaphor_pronoun_type(anaphor, antecedent)


def antecedent_head_tag(antecedent: Side, anaphor: Side) -> IntArray:
    return _head_tag(antecedent.all)[antecedent.index]


def anaphor_head_tag(antecedent: Side, anaphor: Side) -> IntArray:
    return _head_tag(anaphor.all)[anaphor.index]


def antecedent_class(antecedent: Side, anaphor: Side) -> IntArray:
    return antecedent.semantic_class


def left_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return _same_word(antecedent, anaphor, 0)


def right_match(antecedent: Side, anaphor: Side) -> BoolArray:
    return _same_word(antecedent, anaphor, -1)


def minimal_span_match(antecedent: Side, anaphor: Side) -> BoolArray:
    """The same name, or the same head lemma. No corpus's own minimal spans are read."""
    about = anaphor.all
    core = np.where(about.name >= 0, about.name, about.head_lemma)
    return core[antecedent.index] == core[anaphor.index]


def fuzzy_match(antecedent: Side, anaphor: Side) -> IntArray:
    """Dice's coefficient of the content words."""
    shared, first, second = _shared("words", antecedent, anaphor)
    total = first + second
    return (shared > 0) * (np.uint8(1) + (4 * shared >= total) + (2 * shared == total))


def name_match(antecedent: Side, anaphor: Side) -> IntArray:
    """One name's proper nouns are all in the other: "Ann Lee" and "Dr Ann B. Lee"."""
    shared, first, second = _shared("proper_words", antecedent, anaphor)
    fewer = np.minimum(first, second)
    return agreement(shared == fewer, soon.both_names(antecedent, anaphor) & (fewer > 0))


def coordination(antecedent: Side, anaphor: Side) -> IntArray:
    return np.add(antecedent.coordinated, anaphor.coordinated, dtype=np.uint8)


def c_command(antecedent: Side, anaphor: Side) -> BoolArray:
    """The antecedent is the last subject before the anaphor, an object in its sentence."""
    is_subject = anaphor.all.role == Role.SUBJECT
    last_subject = np.maximum.accumulate(np.where(is_subject, np.arange(len(is_subject)), -1))
    governed = (anaphor.role == Role.OBJECT.value) | (anaphor.role == Role.OBLIQUE.value)
    same_sentence = antecedent.sentence == anaphor.sentence
    return governed & same_sentence & (last_subject[anaphor.index] == antecedent.index)


def antecedent_role(antecedent: Side, anaphor: Side) -> IntArray:
    return antecedent.role


def anaphor_role(antecedent: Side, anaphor: Side) -> IntArray:
    return anaphor.role


def mention_distance(antecedent: Side, anaphor: Side) -> IntArray:
    return _DISTANCE_BIN.take(anaphor.index - antecedent.index, mode="clip")


def first_mention(antecedent: Side, anaphor: Side) -> BoolArray:
    """The antecedent is the first mention of its sentence."""
    return (np.diff(antecedent.all.sentence, prepend=-1) > 0)[antecedent.index]


def salience(antecedent: Side, anaphor: Side) -> IntArray:
    """How many of the document's mentions have the antecedent's head."""
    _, heads, counts = np.unique(antecedent.all.head_lemma, return_inverse=True, return_counts=True)
    return np.digitize(counts[heads], (2, 4))[antecedent.index]


def same_speaker(antecedent: Side, anaphor: Side) -> IntArray:
    known = (antecedent.speaker >= 0) & (anaphor.speaker >= 0)
    return agreement(antecedent.speaker == anaphor.speaker, known)


def quotation(antecedent: Side, anaphor: Side) -> IntArray:
    quoted = np.add(antecedent.quotation > 0, anaphor.quotation > 0, dtype=np.uint8)
    return quoted + ((quoted == 2) & (antecedent.quotation != anaphor.quotation))


def modifier_clash(antecedent: Side, anaphor: Side) -> BoolArray:
    """The same head, and each has a modifier that the other lacks."""
    shared, first, second = _shared("modifiers", antecedent, anaphor)
    return (antecedent.head_lemma == anaphor.head_lemma) & (shared < np.minimum(first, second))


def numeral_clash(antecedent: Side, anaphor: Side) -> BoolArray:
    shared, first, second = _shared("numerals", antecedent, anaphor)
    return shared < np.minimum(first, second)


def synonyms(antecedent: Side, anaphor: Side) -> BoolArray:
    """Different heads with a WordNet sense in common."""
    shared = anaphor.all.synsets.overlap(antecedent.index, anaphor.index)
    return (shared > 0) & (antecedent.head_lemma != anaphor.head_lemma)


def hypernymy(antecedent: Side, anaphor: Side) -> IntArray:
    above, senses = anaphor.all.hypernyms, anaphor.all.synsets
    narrower = above.overlap(anaphor.index, antecedent.index, senses) > 0
    wider = above.overlap(antecedent.index, anaphor.index, senses) > 0
    return np.where(wider, np.uint8(2), narrower)


RICH: FeatureSet = (
    # What each mention is.
    Feature(coarse_types, pairs_of_values(names_of(Kind))),
    Feature(antecedent_type, _FINE_TYPES),
    Feature(anaphor_type, _FINE_TYPES),
    Feature(persons, pairs_of_values(_PERSONS)),
    Feature(antecedent_pronoun_type, rahman_ng.PRONOUN_FORMS),
    Feature(rahman_ng.anaphor_pronoun_type, rahman_ng.PRONOUN_FORMS),
    Feature(antecedent_head_tag, _HEAD_TAGS),
    Feature(anaphor_head_tag, _HEAD_TAGS),
    # Agreement and class.
    Feature(soon.number_agreement, AGREEMENT),
    Feature(soon.gender_agreement, AGREEMENT),
    Feature(rahman_ng.animacy_agreement, AGREEMENT),
    Feature(soon.class_agreement, AGREEMENT),
    Feature(rahman_ng.pronoun_type_match, AGREEMENT),
    Feature(antecedent_class, names_of(SemanticClass)),
    Feature(rahman_ng.anaphor_class, names_of(SemanticClass)),
    # Strings and names.
    Feature(soon.bare_string_match),
    Feature(rahman_ng.head_match),
    Feature(left_match),
    Feature(right_match),
    Feature(minimal_span_match),
    Feature(fuzzy_match, _OVERLAPS),
    Feature(rahman_ng.substring_match),
    Feature(soon.alias),
    Feature(name_match, AGREEMENT),
    # Syntax.
    Feature(soon.apposition),
    Feature(rahman_ng.copula),
    Feature(coordination, rahman_ng.HOW_MANY),
    Feature(c_command),
    Feature(rahman_ng.spans),
    Feature(rahman_ng.same_maximal_np),
    Feature(antecedent_role, names_of(Role)),
    Feature(anaphor_role, names_of(Role)),
    # Discourse.
    Feature(soon.sentence_distance, soon.DISTANCES),
    Feature(mention_distance, _MENTION_DISTANCES),
    Feature(first_mention),
    Feature(salience, _SALIENCE),
    Feature(same_speaker, AGREEMENT),
    Feature(quotation, _QUOTATION),
    # Meaning.
    Feature(modifier_clash),
    Feature(numeral_clash),
    Feature(synonyms),
    Feature(hypernymy, _HYPERNYMY),
)
