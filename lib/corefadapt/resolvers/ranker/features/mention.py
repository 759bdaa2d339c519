"""Features of one mention, used for it both as an anaphor and as an antecedent."""

import zlib

import numpy as np
from numpy.typing import ArrayLike

from corefadapt.data import lexicons
from corefadapt.resolvers.mentions import categories
from corefadapt.resolvers.mentions.categories import HE, IT, SHE, THEY, Determiner, Kind, Role
from corefadapt.resolvers.ranker.features.context import Context
from corefadapt.resolvers.ranker.features.predication import Predication, is_hedged
from corefadapt.runtime.arrays import BoolArray, IntArray

_BIN_EDGES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36, 64, 128, 256, 512])
_BINS = np.searchsorted(_BIN_EDGES, np.arange(_BIN_EDGES[-1] + 1), side="right").astype(np.uint8)
_TAGS = {"NOUN": 0, "PROPN": 1, "PRON": 2, "NUM": 3, "ADJ": 4, "ADV": 5, "VERB": 6, "AUX": 6}
_SOON = 6
_FUNCTION_RELATIONS = ("case", "mark", "aux", "cop")

Columns = dict[str, ArrayLike]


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


def mention_features(about: Context) -> Columns:
    """Small whole numbers, each below 32."""
    return _form(about) | _in_tree(about) | _in_sentence(about) | _in_document(about)


def _form(about: Context) -> Columns:
    heads = about.head.tolist()
    entries = [lexicons.noun(about.lemmas[head]) for head in heads]
    owned = about.possessor >= 0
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
        "coordinated": about.coordinated,
        "head_tag": [_TAGS.get(about.syntax.upos[head], 7) for head in heads],
        "supersense": [entry.supersense if entry else 0 for entry in entries],
        "words_before_head": binned(about.head - about.start),
        "words_after_head": binned(about.end - about.head - 1),
        "modifiers": binned(about.modifiers.sizes),
        "proper_words": binned(about.proper_words.sizes),
        "numerals": np.sign(about.numerals.sizes),
        "capitalised": [about.text.words[head][:1].isupper() for head in heads],
        "possessor": np.where(owned, about.pronoun_family[about.possessor] + 1, 0),
    }


def _in_tree(about: Context) -> Columns:
    relations, children = about.syntax.relations, about.children
    heads, governors = about.head.tolist(), about.ancestors[:, 0].tolist()
    outer, inner, _ = repeats(about.head)

    def hedged(words: list[int]) -> IntArray:
        return np.array([is_hedged(word, about.forms, children) for word in words], int)

    return {
        "role": about.role,
        "parent_kind": np.where(about.nested, about.kind[about.parent] + 1, 0),
        "depth": (about.ancestors >= 0).sum(axis=1),
        "expletive": [relations[head] == "expl" for head in heads],
        "has_relative_clause": ["acl:relcl" in (relations[w] for w in children[h]) for h in heads],
        "holds_subject": [
            any(relations[word].startswith("nsubj") and word >= start for word in children[head])
            for head, start in zip(heads, about.start.tolist(), strict=True)
        ],
        "is_appositive": np.sign(about.apposition + 1),
        "has_appositive": np.isin(np.arange(len(about)), about.apposition),
        "predication": about.predication,
        "has_predicate": np.isin(about.head, about.predicated_of),
        "hedged": hedged(heads) + 2 * hedged(governors),
        "shares_head": np.sign(outer) + 2 * np.sign(inner),
    }


def _in_sentence(about: Context) -> Columns:
    words = about.forms
    bounds = np.array([*about.text.sentence_starts, len(words)])
    opening, closing = bounds[about.sentence], bounds[about.sentence + 1]
    verbs = np.cumsum([0, *(tag in ("VERB", "AUX") for tag in about.syntax.upos)])
    brackets = np.cumsum([0, *((word == "(") - (word == ")") for word in words)])
    return {
        "quoted": np.sign(about.quotation),
        "has_speaker": np.sign(about.speaker + 1),
        "opens_turn": binned(repeats(about.turn)[0]),
        "place_in_sentence": binned(about.start - opening),
        "rest_of_sentence": binned(closing - about.end),
        "sentence_number": binned(about.sentence),
        "verbs_in_sentence": binned(verbs[closing] - verbs[opening]),
        "verbs_inside": binned(verbs[about.end] - verbs[about.start]),
        "question": [words[end - 1] == "?" for end in closing],
        "bracketed": brackets[about.start] > brackets[opening],
    }


def _in_document(about: Context) -> Columns:
    head_before, head_after, head_gap = repeats(about.head_lemma)
    string_before, string_after, _ = repeats(about.bare_string)
    lemma_before, lemma_after, _ = repeats(about.lemma_ids[:-1])
    is_content = np.isin(about.syntax.upos, ("NOUN", "PROPN", "ADJ", "NUM", "VERB"))
    novel = np.cumsum(np.append(0, is_content & (lemma_before == 0)))
    uses = (1 + lemma_before + lemma_after)[about.head]
    next_family = _next_pronoun(about)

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
        "class_elsewhere": _class_elsewhere(about),
        "next_family": next_family,
        "same_head_before": binned(head_before),
        "same_head_after": binned(head_after),
        "same_head_gap": binned(head_gap),
        "same_head_next": binned(repeats(about.head_lemma[::-1])[2][::-1]),
        "same_string_before": binned(string_before),
        "same_string_after": binned(string_after),
        "lemma_count": binned(uses) * (about.kind != Kind.PRONOUN),
    }


def _next_pronoun(about: Context) -> IntArray:
    """The family of the first third-person pronoun among the next few mentions, or 0."""
    family, everyone = about.pronoun_family, np.arange(len(about))
    third = np.flatnonzero(np.isin(family, (HE, SHE, IT, THEY)))
    following = np.append(third, -1)[np.searchsorted(third, everyone, side="right")]
    return family[following] * ((following > everyone) & (following <= everyone + _SOON))


def _class_elsewhere(about: Context) -> IntArray:
    """A mention's class, going by what it or its head is anywhere said to be."""
    headed_by = np.full(len(about.forms) + 1, -1)
    headed_by[about.head] = np.arange(len(about))
    is_copula = about.predication == Predication.COPULA
    partner = np.where(is_copula, headed_by[about.predicated_of], about.apposition)
    pairs = np.column_stack([np.arange(len(about)), partner])[partner >= 0]
    votes = np.zeros((len(about.vocabulary) + 1, len(categories.SemanticClass)))
    np.add.at(votes, (about.head_lemma, about.semantic_class), 1)
    np.add.at(votes, (about.head_lemma[pairs], about.semantic_class[pairs[:, ::-1]]), 2)
    votes[:, categories.SemanticClass.UNKNOWN] = 0.5
    found = votes.argmax(axis=1)[about.head_lemma]
    # A pronoun's head says nothing of the next one, so only its own predicate counts.
    predicate = np.zeros(len(about), int)
    predicate[pairs[:, 1]] = about.semantic_class[pairs[:, 0]]
    return np.where(about.kind == Kind.PRONOUN, predicate, found)


def lexical_keys(about: Context, mention: int) -> list[int]:
    """Checksums of the words and tags in and around a mention, for the screen to learn from."""
    syntax, words, lemmas = about.syntax, about.forms, about.lemmas
    start, end, head = int(about.start[mention]), int(about.end[mention]), int(about.head[mention])
    governor, relation = syntax.heads[head], syntax.relations[head]

    def at(column: list[str] | tuple[str, ...], word: int) -> str:
        return column[word] if 0 <= word < len(column) else ""

    def below(word: int, *relations: str) -> str:
        children = about.children[word] if word >= 0 else ()
        return next((words[c] for c in children if syntax.relations[c] in relations), "")

    def frame(word: int) -> list[str]:
        clauses = ("ccomp", "xcomp", "csubj", "obj", "expl", "advcl")
        children = about.children[word] if word >= 0 else ()
        return sorted({syntax.relations[c] for c in children if syntax.relations[c] in clauses})

    entry = lexicons.noun(lemmas[head]) if syntax.upos[head] in ("NOUN", "PROPN") else None
    lineage = (entry.synsets[0], *lexicons.hypernyms(entry.synsets[0]))[::-1] if entry else ()
    form = words[head] if about.kind[mention] == Kind.PRONOUN else syntax.upos[head]
    values = [
        lemmas[head],
        words[start],
        words[end - 1],
        at(words, start - 1),
        at(words, end),
        at(words, end + 1),
        at(syntax.xpos, start - 1),
        at(syntax.xpos, end),
        syntax.xpos[head],
        relation,
        at(lemmas, governor),
        (form, relation, at(lemmas, governor)),
        (form, at(words, end)),
        (form, at(words, start - 1)),
        (relation, at(syntax.xpos, governor)),
        at(syntax.relations, governor),
        frame(governor),
        below(head, *_FUNCTION_RELATIONS),
        below(governor, *_FUNCTION_RELATIONS),
        below(head, "amod", "nummod"),
        (relation, lexicons.verb_class(at(lemmas, governor)), at(syntax.upos, governor)),
        (about.determiner[mention].item(), syntax.xpos[head], relation),
        (about.determiner[mention].item(), lemmas[head]),
        below(governor, "advmod"),
        below(governor, "nsubj"),
        at(words, about.text.sentence_starts[about.sentence[mention]]),
        words[head][-3:],
        *(lineage[depth : depth + 1] for depth in (3, 5, 7)),
    ]
    return [zlib.crc32(f"{n} {value}".encode(errors="replace")) for n, value in enumerate(values)]
