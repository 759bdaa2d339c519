"""Features of one mention, used for it both as an anaphor and as an antecedent."""

from collections.abc import Iterable

import numpy as np

from corefadapt.data import lexicons
from corefadapt.resolvers.mentions.categories import (
    HE,
    IT,
    SHE,
    THEY,
    Determiner,
    Kind,
    Role,
    SemanticClass,
)
from corefadapt.resolvers.ranker.features.context import Context, number_values
from corefadapt.resolvers.ranker.features.predication import Predication, is_hedged
from corefadapt.runtime.arrays import BoolArray, IntArray

_BIN_EDGES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36, 64, 128, 256, 512])
_BINS = np.searchsorted(_BIN_EDGES, np.arange(_BIN_EDGES[-1] + 1), side="right").astype(np.uint8)
_TAGS = {"NOUN": 0, "PROPN": 1, "PRON": 2, "NUM": 3, "ADJ": 4, "ADV": 5, "VERB": 6, "AUX": 6}
_SOON = 6


def binned(counts: IntArray) -> IntArray:
    """Put counts in 16 bins that widen as they grow."""
    return _BINS[np.clip(counts, 0, len(_BINS) - 1)]


def repeats(values: IntArray) -> tuple[IntArray, IntArray, IntArray]:
    """How often each value occurs before and after, and how far back it last did (or 0)."""
    order = np.argsort(values, kind="stable")
    ranked, place = values[order], np.argsort(order)
    before = place - np.searchsorted(ranked, values)
    after = np.searchsorted(ranked, values, side="right") - place - 1
    return before, after, np.where(before > 0, np.arange(len(values)) - order[place - 1], 0)


def mention_features(context: Context) -> dict[str, IntArray]:
    """Small whole numbers, each below 32."""
    return _form(context) | _in_tree(context) | _in_sentence(context) | _in_document(context)


def _flags(values: Iterable[bool]) -> IntArray:
    return np.fromiter(values, np.int64)


def _form(context: Context) -> dict[str, IntArray]:
    about, heads = context.mentions, context.mentions.head.tolist()
    entries = [lexicons.noun(context.lemmas[head]) for head in heads]
    owned = context.possessor >= 0
    return {
        "kind": about.kind,
        "pronoun_type": about.pronoun_type,
        "pronoun_family": about.pronoun_family,
        "number": about.number,
        "gender": about.gender,
        "animacy": about.animacy,
        "semantic_class": about.semantic_class,
        "determiner": about.determiner,
        "article": (about.determiner + 1) * (about.kind != Kind.PRONOUN),
        "coordinated": about.coordinated.astype(int),
        "head_tag": np.array([_TAGS.get(context.syntax.upos[head], 7) for head in heads]),
        "supersense": np.array([entry.supersense if entry else 0 for entry in entries]),
        "words_before_head": binned(about.head - about.start),
        "words_after_head": binned(about.end - about.head - 1),
        "modifiers": binned(about.modifiers.sizes),
        "proper_words": binned(about.proper_words.sizes),
        "numerals": np.sign(about.numerals.sizes),
        "capitalised": _flags(context.text.words[head][:1].isupper() for head in heads),
        "possessor": np.where(owned, about.pronoun_family[context.possessor] + 1, 0),
    }


def _in_tree(context: Context) -> dict[str, IntArray]:
    about, relations, children = context.mentions, context.syntax.relations, context.children
    heads, governors = about.head.tolist(), context.ancestors[:, 0].tolist()
    outer, inner, _ = repeats(about.head)

    def hedged(words: list[int]) -> IntArray:
        return _flags(is_hedged(word, context.words, children) for word in words)

    return {
        "role": about.role,
        "parent_kind": np.where(about.nested, about.kind[about.parent] + 1, 0),
        "depth": (context.ancestors >= 0).sum(axis=1),
        "expletive": _flags(relations[head] == "expl" for head in heads),
        "has_relative_clause": _flags(
            any(relations[word] == "acl:relcl" for word in children[head]) for head in heads
        ),
        "holds_subject": _flags(
            any(relations[word].startswith("nsubj") and word >= start for word in children[head])
            for head, start in zip(heads, about.start.tolist(), strict=True)
        ),
        "is_appositive": np.sign(about.apposition + 1),
        "has_appositive": np.isin(np.arange(len(about)), about.apposition).astype(int),
        "predication": context.predication,
        "has_predicate": np.isin(about.head, context.predicated_of).astype(int),
        "hedged": hedged(heads) + 2 * hedged(governors),
        "shares_head": np.sign(outer) + 2 * np.sign(inner),
    }


def _in_sentence(context: Context) -> dict[str, IntArray]:
    about, words = context.mentions, context.words
    bounds = np.array([*context.text.sentence_starts, len(words)])
    opening, closing = bounds[about.sentence], bounds[about.sentence + 1]
    verbs = np.cumsum([0, *(tag in ("VERB", "AUX") for tag in context.syntax.upos)])
    brackets = np.cumsum([0, *((word == "(") - (word == ")") for word in words)])
    return {
        "quoted": np.sign(about.quotation),
        "has_speaker": np.sign(about.speaker + 1),
        "opens_turn": binned(repeats(context.turn)[0]),
        "place_in_sentence": binned(about.start - opening),
        "rest_of_sentence": binned(closing - about.end),
        "sentence_number": binned(about.sentence),
        "verbs_in_sentence": binned(verbs[closing] - verbs[opening]),
        "verbs_inside": binned(verbs[about.end] - verbs[about.start]),
        "question": _flags(words[end - 1] == "?" for end in closing),
        "bracketed": (brackets[about.start] > brackets[opening]).astype(int),
    }


def _in_document(context: Context) -> dict[str, IntArray]:
    about = context.mentions
    head_before, head_after, head_gap = repeats(about.head_lemma)
    string_before, string_after, _ = repeats(about.bare_string)
    lemma_before, lemma_after, _ = repeats(number_values(context.lemmas))
    is_content = np.isin(context.syntax.upos, ("NOUN", "PROPN", "ADJ", "NUM", "VERB"))
    novel = np.cumsum(np.append(0, is_content & (lemma_before == 0)))
    uses = (1 + lemma_before + lemma_after)[about.head]
    next_family = _next_pronoun(context)

    def share_of_head(chosen: BoolArray) -> IntArray:
        """In five steps, the share of the other mentions with this head that are chosen."""
        others = head_before + head_after
        count = np.bincount(about.head_lemma + 1, chosen)[about.head_lemma + 1] - chosen
        return np.where(others > 0, 1 + (4 * count / np.maximum(others, 1)).round(), 0).astype(int)

    return {
        "novel_words": binned(novel[about.end] - novel[about.start]),
        "novel_head": novel[about.head + 1] - novel[about.head],
        "head_as_subject": share_of_head(about.role == Role.SUBJECT),
        "head_as_definite": share_of_head(about.determiner == Determiner.DEFINITE),
        "head_as_bare": share_of_head(about.determiner == Determiner.NONE),
        "head_as_modifier": share_of_head(about.role == Role.MODIFIER),
        "head_as_person": share_of_head(np.isin(next_family, (HE, SHE))),
        "class_elsewhere": _class_elsewhere(context),
        "next_family": next_family,
        "same_head_before": binned(head_before),
        "same_head_after": binned(head_after),
        "same_head_gap": binned(head_gap),
        "same_head_next": binned(repeats(about.head_lemma[::-1])[2][::-1]),
        "same_string_before": binned(string_before),
        "same_string_after": binned(string_after),
        "lemma_count": binned(uses) * (about.kind != Kind.PRONOUN),
    }


def _next_pronoun(context: Context) -> IntArray:
    """The family of the first third-person pronoun among the next few mentions, or 0."""
    family, everyone = context.mentions.pronoun_family, np.arange(len(context))
    third = np.flatnonzero(np.isin(family, (HE, SHE, IT, THEY)))
    following = np.append(third, -1)[np.searchsorted(third, everyone, side="right")]
    return family[following] * ((following > everyone) & (following <= everyone + _SOON))


def _class_elsewhere(context: Context) -> IntArray:
    """A mention's class, going by what it or its head is anywhere said to be."""
    about = context.mentions
    headed_by = np.full(len(context.words) + 1, -1)
    headed_by[about.head] = np.arange(len(about))
    is_copula = context.predication == Predication.COPULA
    partner = np.where(is_copula, headed_by[context.predicated_of], about.apposition)
    pairs = np.column_stack([np.arange(len(about)), partner])[partner >= 0]
    votes = np.zeros((len(about.vocabulary) + 1, len(SemanticClass)))
    np.add.at(votes, (about.head_lemma, about.semantic_class), 1)
    np.add.at(votes, (about.head_lemma[pairs], about.semantic_class[pairs[:, ::-1]]), 2)
    votes[:, SemanticClass.UNKNOWN] = 0.5
    found = votes.argmax(axis=1)[about.head_lemma]
    # A pronoun's head says nothing of the next one, so only its own predicate counts.
    predicate = np.zeros(len(about), int)
    predicate[pairs[:, 1]] = about.semantic_class[pairs[:, 0]]
    return np.where(about.kind == Kind.PRONOUN, predicate, found)
