"""The constructions that join two mentions of one sentence, such as "Ann, a nurse and a poet"."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from corefadapt.resolvers.mentions.categories import Kind, Role
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.ranker.features.context import Context, meeting
from corefadapt.resolvers.ranker.features.predication import Predication
from corefadapt.runtime.arrays import IntArray

_EQUATING = (Predication.COPULA, Predication.COMPLEMENT, Predication.AS)
_JOINERS = (",", "(", ":", "-", "–", "—", "or", "and", "as", "of", "/", ".", '"', "“", ";", ")")
_RELATIONS = (
    "nsubj", "obj", "obl", "nmod", "conj", "appos", "parataxis", "ccomp", "xcomp", "acl", "advcl",
    "compound", "dep", "reparandum",
)  # fmt: skip
_OTHER, _NO_STEP = len(_RELATIONS), len(_RELATIONS) + 1
_PATH_LENGTH = 6
_DOUBLINGS = 3
_LEMMAS_KEPT = 20


@dataclass(frozen=True, eq=False)
class Constructions:
    """`relation` has one entry per word, and the rest one per mention."""

    subject: IntArray  # The word that its appositions and predications lead back to.
    equated_heads: IdSets  # The lemmas that its head's lemma is anywhere equated with.
    joiner: IntArray  # Codes the word after it.
    relation: IntArray


def constructions_of(context: Context) -> Constructions:
    about, syntax = context.mentions, context.syntax
    heads, relations = np.array(syntax.heads), np.array(syntax.relations)
    apposed = (relations == "appos") | ((relations == "conj") & (relations[heads] == "appos"))
    leads_to = np.where(apposed & (heads >= 0), heads, np.arange(len(heads)))
    predicated = np.isin(context.predication, _EQUATING) & (context.predicated_of >= 0)
    leads_to[about.head[predicated]] = context.predicated_of[predicated]
    for _ in range(_DOUBLINGS):
        leads_to = leads_to[leads_to]
    subject = leads_to[about.head]

    full = about.kind != Kind.PRONOUN
    lemma_at = dict(zip(about.head[full].tolist(), about.head_lemma[full].tolist(), strict=True))
    equated: dict[int, set[int]] = defaultdict(set)
    for word, lemma in zip(subject[full].tolist(), about.head_lemma[full].tolist(), strict=True):
        other = lemma_at.get(word, lemma)
        if other != lemma and max(len(equated[lemma]), len(equated[other])) < _LEMMAS_KEPT:
            equated[lemma].add(other)
            equated[other].add(lemma)
    joiners = {word: code for code, word in enumerate(_JOINERS, 1)}
    codes = {relation: code for code, relation in enumerate(_RELATIONS)}
    following = [*context.words, ""]
    return Constructions(
        subject,
        IdSets.of(equated.get(lemma, ()) for lemma in about.head_lemma.tolist()),
        np.array([joiners.get(following[end], 0) for end in about.end.tolist()]),
        np.array([codes.get(name.partition(":")[0], _OTHER) for name in syntax.relations]),
    )


def construction_features(
    context: Context, found: Constructions, i: IntArray, j: IntArray
) -> dict[str, IntArray]:
    about = context.mentions
    equated, gap = found.subject[i] == found.subject[j], about.start[j] - about.end[i]
    how = (found.subject[i] == about.head[i]) + 2 * (about.head[i] == about.head[j])
    head = IdSets(np.arange(len(about) + 1), about.head_lemma)
    return {
        "equated": (1 + how + 4 * (about.role[j] == Role.CONJUNCT)) * equated,
        "equated_elsewhere": found.equated_heads.overlap(i, j, head) * ~equated,
        "joiner": (1 + found.joiner[i] + (1 + len(_JOINERS)) * (gap == 2)) * np.isin(gap, (1, 2)),
        "branches": _branches(context, found.relation, i, j),
    }


def _branches(context: Context, relation: IntArray, i: IntArray, j: IntArray) -> IntArray:
    """Code the two relations by which the paths from the heads reach the lowest word above both."""
    about, code = context.mentions, np.zeros(len(i), np.int64)
    near = np.flatnonzero(about.sentence[i] == about.sentence[j])
    paths = context.paths(_PATH_LENGTH)
    first, second = paths[i[near]], paths[j[near]]
    meet, up_i, up_j = meeting(first, second)
    one, other = (
        np.where(steps > 0, relation[path[np.arange(len(near)), steps - 1]], _NO_STEP)
        for path, steps in ((first, up_i), (second, up_j))
    )
    code[near] = np.minimum(1 + one * (_NO_STEP + 1) + other, 255) * meet
    return code
