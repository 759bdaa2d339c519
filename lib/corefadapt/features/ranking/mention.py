"""Features of one mention, used for it both as an anaphor and as an antecedent."""

import zlib
from collections import Counter

import numpy as np

from corefadapt import lexicons
from corefadapt.arrays import BoolArray, IntArray
from corefadapt.features.ranking.context import Context, number_values
from corefadapt.features.ranking.predication import Predication, is_hedged
from corefadapt.mentions.categories import HE, IT, SHE, THEY, Determiner, Kind, Role, SemanticClass

_BIN_EDGES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36, 64, 128, 256, 512])
_BINS = np.searchsorted(_BIN_EDGES, np.arange(_BIN_EDGES[-1] + 1), side="right").astype(np.uint8)
_TAGS = {"NOUN": 0, "PROPN": 1, "PRON": 2, "NUM": 3, "ADJ": 4, "ADV": 5, "VERB": 6, "AUX": 6}
_SOON = 6
_FUNCTION_RELATIONS = ("case", "mark", "aux", "cop")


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
    about, syntax, words = context.mentions, context.syntax, context.words
    heads = about.head.tolist()
    bounds = np.array([*context.text.sentence_starts, len(words)])
    opening, closing = bounds[about.sentence], bounds[about.sentence + 1]
    verbs = np.cumsum([0, *(tag in ("VERB", "AUX") for tag in syntax.upos)])
    brackets = np.cumsum([0, *((word == "(") - (word == ")") for word in words)])
    lemma_counts = Counter(context.lemmas)
    entries = [lexicons.noun(context.lemmas[head]) for head in heads]
    head_before, head_after, head_gap = repeats(about.head_lemma)
    string_before, string_after, _ = repeats(about.bare_string)
    everyone = np.arange(len(about))
    is_pronoun = about.kind == Kind.PRONOUN

    governors, head_sharers = context.ancestors[:, 0].tolist(), repeats(about.head)
    is_content = np.isin(syntax.upos, ("NOUN", "PROPN", "ADJ", "NUM", "VERB"))
    novel = np.cumsum([0, *(is_content & (repeats(number_values(context.lemmas))[0] == 0))])

    def holds_subject(mention: int) -> bool:
        """Whether the mention is a whole clause."""
        return any(
            syntax.relations[word].startswith("nsubj") and word >= about.start[mention]
            for word in context.children[heads[mention]]
        )

    # The first third-person pronoun among the next few mentions.
    third = np.append(np.flatnonzero(np.isin(about.pronoun_family, (HE, SHE, IT, THEY))), -1)
    following = third[np.searchsorted(third[:-1], everyone, side="right")]
    is_soon = (following > everyone) & (following <= everyone + _SOON)
    next_family = about.pronoun_family[following] * is_soon

    def share_of_head(chosen: BoolArray) -> IntArray:
        """In fifths, the share of the other mentions with this head that are chosen; 0 if none."""
        others = head_before + head_after
        count = np.bincount(about.head_lemma + 1, chosen)[about.head_lemma + 1] - chosen
        return np.where(others > 0, 1 + (4 * count / np.maximum(others, 1)).round(), 0).astype(int)

    def has(relation: str) -> IntArray:
        below = (context.children[head] for head in heads)
        return np.array([any(syntax.relations[w] == relation for w in ws) for ws in below], int)

    return {
        "kind": about.kind,
        "pronoun_type": about.pronoun_type,
        "pronoun_family": about.pronoun_family,
        "number": about.number,
        "gender": about.gender,
        "animacy": about.animacy,
        "semantic_class": about.semantic_class,
        "determiner": about.determiner,
        "role": about.role,
        "coordinated": about.coordinated.astype(int),
        "head_tag": np.array([_TAGS.get(syntax.upos[head], 7) for head in heads], int),
        "supersense": np.array([entry.supersense if entry else 0 for entry in entries], int),
        "parent_kind": np.where(about.nested, about.kind[about.parent] + 1, 0),
        "quoted": np.sign(about.quotation),
        "has_speaker": np.sign(about.speaker + 1),
        "words_before_head": binned(about.head - about.start),
        "words_after_head": binned(about.end - about.head - 1),
        "modifiers": binned(about.modifiers.sizes),
        "proper_words": binned(about.proper_words.sizes),
        "numerals": np.sign(about.numerals.sizes),
        "capitalised": np.array([context.text.words[h][:1].isupper() for h in heads], int),
        "place_in_sentence": binned(about.start - opening),
        "rest_of_sentence": binned(closing - about.end),
        "sentence_number": binned(about.sentence),
        "verbs_in_sentence": binned(verbs[closing] - verbs[opening]),
        "verbs_inside": binned(verbs[about.end] - verbs[about.start]),
        "question": np.array([words[end - 1] == "?" for end in closing], int),
        "bracketed": (brackets[about.start] > brackets[opening]).astype(int),
        "depth": (context.ancestors >= 0).sum(axis=1),
        "expletive": np.array([syntax.relations[head] == "expl" for head in heads], int),
        "has_relative_clause": has("acl:relcl"),
        "is_appositive": np.sign(about.apposition + 1),
        "predication": context.predication,
        "hedged": np.array([is_hedged(w, words, context.children) for w in heads], int)
        + 2 * np.array([is_hedged(w, words, context.children) for w in governors], int),
        "has_predicate": np.isin(about.head, context.predicated_of).astype(int),
        "shares_head": (head_sharers[0] > 0) + 2 * (head_sharers[1] > 0),
        "holds_subject": np.array(list(map(holds_subject, everyone)), int),
        "novel_words": binned(novel[about.end] - novel[about.start]),
        "novel_head": novel[about.head + 1] - novel[about.head],
        "opens_turn": binned(everyone - np.searchsorted(context.turn, context.turn)),
        "has_appositive": np.isin(everyone, about.apposition).astype(int),
        "possessor": np.where(
            context.possessor < 0, 0, about.pronoun_family[context.possessor] + 1
        ),
        "head_as_subject": share_of_head(about.role == Role.SUBJECT),
        "head_as_definite": share_of_head(about.determiner == Determiner.DEFINITE),
        "head_as_bare": share_of_head(about.determiner == Determiner.NONE),
        "head_as_modifier": share_of_head(about.role == Role.MODIFIER),
        "head_as_person": share_of_head(np.isin(next_family, (HE, SHE))),
        "class_elsewhere": _class_elsewhere(context),
        "next_family": next_family,
        "same_head_next": binned(repeats(about.head_lemma[::-1])[2][::-1]),
        "same_head_before": binned(head_before),
        "same_head_after": binned(head_after),
        "same_head_gap": binned(head_gap),
        "same_string_before": binned(string_before),
        "same_string_after": binned(string_after),
        "lemma_count": binned(np.array([lemma_counts[context.lemmas[h]] for h in heads], int))
        * ~is_pronoun,
    }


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


def lexical_keys(context: Context) -> IntArray:
    """Checksums of the words and tags in and around each mention, one row per mention."""
    rows = [
        [
            zlib.crc32(f"{slot} {value}".encode(errors="replace"))
            for slot, value in enumerate(_lexical_values(context, mention))
        ]
        for mention in range(len(context))
    ]
    return np.array(rows, np.int64)


def _lexical_values(context: Context, mention: int) -> list[object]:
    about, syntax, words, lemmas = context.mentions, context.syntax, context.words, context.lemmas
    start, end, head = int(about.start[mention]), int(about.end[mention]), int(about.head[mention])
    governor, relation = syntax.heads[head], syntax.relations[head]

    def at(column: list[str] | tuple[str, ...], word: int) -> str:
        return column[word] if 0 <= word < len(column) else ""

    def below(word: int, *relations: str) -> str:
        children = context.children[word] if word >= 0 else ()
        return next((words[c] for c in children if syntax.relations[c] in relations), "")

    def frame(word: int) -> list[str]:
        clauses = ("ccomp", "xcomp", "csubj", "obj", "expl", "advcl")
        children = context.children[word] if word >= 0 else ()
        return sorted({syntax.relations[c] for c in children if syntax.relations[c] in clauses})

    entry = lexicons.noun(lemmas[head]) if syntax.upos[head] in ("NOUN", "PROPN") else None
    lineage = (entry.synsets[0], *lexicons.hypernyms(entry.synsets[0]))[::-1] if entry else ()
    form = words[head] if about.kind[mention] == Kind.PRONOUN else syntax.upos[head]
    return [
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
        at(words, context.text.sentence_starts[about.sentence[mention]]),
        words[head][-3:],
        *(lineage[depth : depth + 1] for depth in (3, 5, 7)),
    ]
