"""Forty-two linguistically motivated features, after BART's inventory (Uryupina et al., 2011).

WordNet stands in for Wikipedia, and dependencies for constituents.
"""

import numpy as np

from corefadapt.resolvers.mentions.categories import Kind, Role
from corefadapt.resolvers.pairs import feature, rahman_ng, soon
from corefadapt.resolvers.pairs.feature import AGREEMENT, Feature, Side, agreement, shared_members
from corefadapt.resolvers.pairs.traits import OF_TRAIT, is_pronoun
from corefadapt.runtime.arrays import BoolArray, IntArray

_PERSONS = ("first", "second", "third")
_OVERLAPS = ("none", "under half", "half or more", "all")
_MENTION_DISTANCES = ("1", "2", "3-5", "6-15", "16+")
_DISTANCE_BIN = np.repeat(np.arange(5, dtype=np.uint8), (2, 1, 3, 10, 1))
_SALIENCE = ("once", "2-3 times", "4+ times")
_HYPERNYMY = ("no", "antecedent is wider", "anaphor is wider")
_QUOTATION = ("neither", "one", "the same", "different")


def _same_word(antecedent: Side, anaphor: Side, place: int) -> BoolArray:
    """Two mentions, not pronouns, have the same word at this place, articles aside."""
    about = anaphor.all
    words = [about.vocabulary[string].split(" ")[place] for string in about.bare_string]
    ids = np.where(about.kind == Kind.PRONOUN, -1, np.unique(words, return_inverse=True)[1])
    return (ids[antecedent.index] == ids[anaphor.index]) & ~is_pronoun(anaphor)


def coarse_types(antecedent: Side, anaphor: Side) -> IntArray:
    return antecedent.kind * len(Kind) + anaphor.kind


def persons(antecedent: Side, anaphor: Side) -> IntArray:
    return (antecedent.person - 1) * len(_PERSONS) + anaphor.person - 1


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
    words = anaphor.all.words
    shared = words.overlap(antecedent.index, anaphor.index)
    total = words.sizes[antecedent.index] + words.sizes[anaphor.index]
    return (shared > 0) * (np.uint8(1) + (4 * shared >= total) + (2 * shared == total))


def name_match(antecedent: Side, anaphor: Side) -> IntArray:
    """One name's proper nouns are all in the other: "Ann Lee" and "Dr Ann B. Lee"."""
    shared, fewer = shared_members(anaphor.all.proper_words, antecedent, anaphor)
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
    shared, fewer = shared_members(anaphor.all.modifiers, antecedent, anaphor)
    return (antecedent.head_lemma == anaphor.head_lemma) & (shared < fewer)


def numeral_clash(antecedent: Side, anaphor: Side) -> BoolArray:
    shared, fewer = shared_members(anaphor.all.numerals, antecedent, anaphor)
    return shared < fewer


def synonyms(antecedent: Side, anaphor: Side) -> BoolArray:
    """Different heads with a WordNet sense in common."""
    shared = anaphor.all.synsets.overlap(antecedent.index, anaphor.index)
    return (shared > 0) & (antecedent.head_lemma != anaphor.head_lemma)


def hypernymy(antecedent: Side, anaphor: Side) -> IntArray:
    above, senses = anaphor.all.hypernyms, anaphor.all.synsets
    narrower = above.overlap(anaphor.index, antecedent.index, senses) > 0
    wider = above.overlap(antecedent.index, anaphor.index, senses) > 0
    return np.where(wider, np.uint8(2), narrower)


RICH = (
    # What each mention is.
    Feature(coarse_types, feature.pairs_of_values(feature.names_of(Kind))),
    OF_TRAIT["antecedent_type"],
    OF_TRAIT["anaphor_type"],
    Feature(persons, feature.pairs_of_values(_PERSONS)),
    OF_TRAIT["antecedent_pronoun_type"],
    OF_TRAIT["anaphor_pronoun_type"],
    OF_TRAIT["antecedent_head_tag"],
    OF_TRAIT["anaphor_head_tag"],
    # Agreement and class.
    OF_TRAIT["number_agreement"],
    OF_TRAIT["gender_agreement"],
    OF_TRAIT["animacy_agreement"],
    OF_TRAIT["class_agreement"],
    Feature(rahman_ng.pronoun_type_match, AGREEMENT),
    OF_TRAIT["antecedent_class"],
    OF_TRAIT["anaphor_class"],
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
    OF_TRAIT["antecedent_role"],
    OF_TRAIT["anaphor_role"],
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
