"""Features of an antecedent and an anaphor: whole numbers below 256, mostly 0."""

import numpy as np

from corefadapt.resolvers.mentions.categories import Kind, Role
from corefadapt.resolvers.ranker.features.context import Context
from corefadapt.resolvers.ranker.features.mention import binned
from corefadapt.runtime.arrays import BoolArray, IntArray

Columns = dict[str, IntArray | BoolArray]
_PRONOUN_FAMILIES = 15
_CLASSES = 12
_PATH_LENGTH = 4
# The codes of a head and its dependant, either way round, and of two sisters.
_CLOSE_PATHS = (3, 6, 7)


def pair_features(about: Context, i: IntArray, j: IntArray) -> Columns:
    """Describe antecedents `i` and anaphors `j`, sorted by anaphor and then by antecedent."""
    columns: Columns = {}
    for group in (_distance, _wording, _meaning, _syntax, _voices):
        columns |= group(about, i, j)
    agree = (columns["number_match"] != 2) & (columns["gender_match"] != 2)
    agree &= (columns["animacy_match"] != 2) & (columns["contains"] == 0)
    is_clause = np.isin([about.syntax.upos[head] for head in about.head], ("VERB", "AUX", "ADJ"))
    last_of_anaphor = np.searchsorted(j, j, side="right") - 1

    def rank_among(chosen: BoolArray) -> IntArray:
        """1 for the nearest chosen candidate, 2 for the next, and 0 if not chosen."""
        running: IntArray = np.cumsum(chosen)
        return binned(np.take(running, last_of_anaphor) - running + 1) * chosen

    return columns | {
        "rank_if_agrees": rank_among(agree),
        "rank_if_subject": rank_among(agree & (about.role[i] == Role.SUBJECT)),
        "rank_if_clause": rank_among(is_clause[i]),
        "rank_if_same_family": rank_among(_agreement(about.pronoun_family, i, j) == 1),
        "rank_if_name": rank_among(agree & (about.kind[i] == Kind.NAME)),
        "rank_if_same_head": rank_among(columns["same_lemma"] != 0),
        "rank_if_same_string": rank_among(columns["same_bare_string"] != 0),
        "rank_if_same_class": rank_among(agree & (columns["class_match"] == 1)),
    }


def _same(values: IntArray, i: IntArray, j: IntArray) -> BoolArray:
    first = values[i]
    return (first == values[j]) & (first >= 0)


def _agreement(values: IntArray, i: IntArray, j: IntArray) -> IntArray:
    """0 if either is unknown, 1 if they agree and 2 if they clash."""
    first, second = values[i], values[j]
    return ((first > 0) & (second > 0)) * (1 + (first != second).astype(np.uint8))


def _distance(about: Context, i: IntArray, j: IntArray) -> Columns:
    return {
        "mention_distance": binned(j - i),
        "sentence_distance": binned(about.sentence[j] - about.sentence[i]),
        "word_gap": binned(about.start[j] - about.end[i] + 1),
    }


def _wording(about: Context, i: IntArray, j: IntArray) -> Columns:
    shared, sizes = about.words.overlap(i, j), about.words.sizes
    owner = np.where(about.possessor < 0, -1, about.head_lemma[about.possessor])
    same_lemma = _same(about.head_lemma, i, j)
    same_noun = same_lemma & (about.kind[j] != Kind.PRONOUN)
    parent_head = np.where(about.nested, about.head_lemma[about.parent] + 1, 0)
    determiner, length = about.determiner, np.minimum(sizes, 4) - 1
    return {
        "same_string": _same(about.string, i, j),
        "same_bare_string": _same(about.bare_string, i, j),
        "same_head": _same(about.head_word, i, j),
        "same_lemma": same_lemma,
        "same_name": 2 * _same(about.name, i, j) + _same(about.last_name, i, j),
        "acronym": (about.acronym[i] == about.bare_string[j])
        | (about.acronym[j] == about.bare_string[i]),
        "shared_words": binned(shared),
        "antecedent_only_words": binned(sizes[i] - shared + 1) * (shared > 0),
        "anaphor_only_words": binned(sizes[j] - shared + 1) * (shared > 0),
        "head_in_antecedent": about.words.overlap(i, j, about.head_set),
        "head_in_anaphor": about.words.overlap(j, i, about.head_set),
        "modifiers": about.modifiers.inclusion(i, j),
        "modifiers_in_antecedent": binned(about.words.overlap(i, j, about.modifiers)),
        "proper_words": about.proper_words.inclusion(i, j),
        "numerals": about.numerals.inclusion(i, j),
        "same_possessor": _agreement(owner + 1, i, j),
        "same_stem": about.stems.overlap(i, j) > 0,
        "shared_stems": binned(about.all_stems.overlap(i, j)),
        "stem_in_antecedent": about.all_stems.overlap(i, j, about.stems) > 0,
        "same_up_to_head": _same(about.up_to_head, i, j) & same_lemma,
        "determiners": (1 + determiner[i] * 6 + determiner[j]) * same_lemma,
        "roles_if_same_head": (1 + about.role[i] * 10 + about.role[j]) * same_noun,
        "numbers_if_same_head": (1 + about.number[i] * 3 + about.number[j]) * same_noun,
        "same_parent_head": _agreement(parent_head, i, j),
        "lengths": (1 + length[i] * 4 + length[j]) * (shared > 0),
        "shared_surroundings": binned(about.sentence_words.overlap(i, j)),
        "words_near_antecedent": binned(about.sentence_words.overlap(i, j, about.words)),
        "words_near_anaphor": binned(about.sentence_words.overlap(j, i, about.words)),
        "fills_same_slot": about.lemma_slots.overlap(i, j, about.slot),
        "same_word_before": _same(about.word_before, i, j),
        "same_word_after": _same(about.word_after, i, j),
        "shared_neighbours": binned(about.neighbours.overlap(i, j)),
    }


def _meaning(about: Context, i: IntArray, j: IntArray) -> Columns:
    family = about.pronoun_family.astype(np.uint8)
    semantic_class = about.semantic_class.astype(np.uint8)
    return {
        "number_match": _agreement(about.number, i, j),
        "gender_match": _agreement(about.gender, i, j),
        "animacy_match": _agreement(about.animacy, i, j),
        "class_match": _agreement(about.semantic_class, i, j),
        "classes": semantic_class[i] * _CLASSES + semantic_class[j],
        "families": family[i] * _PRONOUN_FAMILIES + family[j],
        "synonyms": about.synsets.overlap(i, j) > 0,
        "anaphor_is_hypernym": about.hypernyms.overlap(i, j, about.synsets) > 0,
        "antecedent_is_hypernym": about.hypernyms.overlap(j, i, about.synsets) > 0,
        "anaphor_defines": about.definition.overlap(i, j, about.head_set),
        "antecedent_defines": about.definition.overlap(j, i, about.head_set),
        "defining_words": binned(
            about.definition.overlap(i, j, about.words)
            + about.definition.overlap(j, i, about.words)
        ),
        "shared_definition": binned(about.definition.overlap(i, j))
        * ~_same(about.head_lemma, i, j),
        "shared_hypernyms": binned(about.hypernyms.overlap(i, j) // 2),
    }


def _syntax(about: Context, i: IntArray, j: IntArray) -> Columns:
    ancestors = about.ancestors
    near, meet, up_i, up_j = about.meeting(i, j, _PATH_LENGTH)
    path = np.zeros(len(i), np.uint8)
    path[near] = np.where(meet, up_i * _PATH_LENGTH + up_j + 2, 1)
    commands = np.zeros(len(i), bool)
    governor = ancestors[i[near], :1]
    commands[near] = ((ancestors[j[near]] == governor) & (governor >= 0)).any(axis=1)
    return {
        "contains": (about.end[j] <= about.end[i]) * (1 + (about.parent[j] == i)),
        "same_maximal": _same(about.maximal, i, j),
        "apposition": (about.apposition[j] == i) | (about.apposition[i] == j),
        "copula": (about.predicated_of[j] == about.head[i]) * about.predication[j],
        "inverted_copula": (about.predicated_of[i] == about.head[j]) * about.predication[i],
        "roles_if_close": (1 + about.role[i] * 10 + about.role[j]) * np.isin(path, _CLOSE_PATHS),
        "tree_path": path,
        "commands": commands,
        "same_governor_lemma": _same(about.governor_lemma, i, j),
        "same_role": _same(about.role, i, j),
    }


def _voices(about: Context, i: IntArray, j: IntArray) -> Columns:
    quoted_speaker = about.quoted_speaker
    first, second = about.quotation[i], about.quotation[j]
    quoted_by = np.where(quoted_speaker < 0, 0, about.head_lemma[quoted_speaker] + 1)
    speaker_match = _agreement(about.speaker + 1, i, j)
    # Who speaks matters most between I, we and you, so these pairs get a code of their own.
    local = np.where((about.kind == Kind.PRONOUN) & (about.person < 3), about.pronoun_family, 0)
    same_voice = (speaker_match != 2) & (first == second)
    return {
        "speaker_match": speaker_match,
        "turn_distance": binned(about.turn[j] - about.turn[i]),
        "by_previous_speaker": (about.previous_speaker[j] == about.speaker[i])
        & (about.speaker[i] >= 0),
        "names_speaker": (about.proper_words.overlap(i, j, about.speaker_words) > 0)
        + 2 * (about.proper_words.overlap(j, i, about.speaker_words) > 0),
        "quotations": np.where(
            (first > 0) & (second > 0),
            3 + np.clip(second - first, 0, 4),
            (first > 0) + 2 * (second > 0),
        ),
        "utters": (quoted_speaker[j] == i) + 2 * (quoted_speaker[i] == j),
        "same_quoted_speaker": _agreement(quoted_by, i, j),
        "participants": (local[i] * 8 + local[j] * 2 + same_voice) * (local[i] + local[j] > 0),
    }
