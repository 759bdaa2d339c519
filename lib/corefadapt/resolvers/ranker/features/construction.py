"""The constructions that join two mentions of one sentence, such as "Ann, a nurse and a poet"."""

from collections import defaultdict

import numpy as np

from corefadapt.resolvers.mentions.categories import Kind, Role
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.ranker.features.context import Context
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


class Constructions:
    """What a text's syntax equates, from which `features` describes any pairs of its mentions."""

    def __init__(self, about: Context) -> None:
        heads, relations = np.array(about.syntax.heads), np.array(about.syntax.relations)
        apposed = (relations == "appos") | ((relations == "conj") & (relations[heads] == "appos"))
        leads_to = np.where(apposed & (heads >= 0), heads, np.arange(len(heads)))
        predicated = np.isin(about.predication, _EQUATING) & (about.predicated_of >= 0)
        leads_to[about.head[predicated]] = about.predicated_of[predicated]
        for _ in range(_DOUBLINGS):
            leads_to = leads_to[leads_to]
        # The word that a mention's appositions and predications lead back to.
        self.about, self.subject = about, leads_to[about.head]

        full = about.kind != Kind.PRONOUN
        lemmas = about.head_lemma[full].tolist()
        lemma_at = dict(zip(about.head[full].tolist(), lemmas, strict=True))
        equated: dict[int, set[int]] = defaultdict(set)
        for word, lemma in zip(self.subject[full].tolist(), lemmas, strict=True):
            other = lemma_at.get(word, lemma)
            if other != lemma and max(len(equated[lemma]), len(equated[other])) < _LEMMAS_KEPT:
                equated[lemma].add(other)
                equated[other].add(lemma)
        self.equated = IdSets.of(equated.get(lemma, ()) for lemma in about.head_lemma.tolist())
        joiners = {word: code for code, word in enumerate(_JOINERS, 1)}
        self.joiner = np.array([joiners.get(word, 0) for word in (*about.forms, "")])[about.end]
        codes = {relation: code for code, relation in enumerate(_RELATIONS)}
        self.relation = np.array([codes.get(r.split(":")[0], _OTHER) for r in relations.tolist()])

    def features(self, i: IntArray, j: IntArray) -> dict[str, IntArray]:
        about = self.about
        equated, gap = self.subject[i] == self.subject[j], about.start[j] - about.end[i]
        how = (self.subject[i] == about.head[i]) + 2 * (about.head[i] == about.head[j])
        joiner = 1 + self.joiner[i] + (1 + len(_JOINERS)) * (gap == 2)
        return {
            "equated": (1 + how + 4 * (about.role[j] == Role.CONJUNCT)) * equated,
            "equated_elsewhere": self.equated.overlap(i, j, about.head_set) * ~equated,
            "joiner": joiner * np.isin(gap, (1, 2)),
            "branches": self._branches(i, j),
        }

    def _branches(self, i: IntArray, j: IntArray) -> IntArray:
        """Code the two relations by which the heads' paths reach the lowest word above both."""
        near, meet, up_i, up_j = self.about.meeting(i, j, _PATH_LENGTH)
        one, other = (
            np.where(steps > 0, self.relation[self.about.path[mentions, steps - 1]], _NO_STEP)
            for mentions, steps in ((i[near], up_i), (j[near], up_j))
        )
        code = np.zeros(len(i), np.int64)
        code[near] = np.minimum(1 + one * (_NO_STEP + 1) + other, 255) * meet
        return code
