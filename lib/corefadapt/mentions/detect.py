"""System mentions: a classifier picks, from the syntax, the spans that a corpus would mark.

Each nominal clue (a word, a relation, a pair of tags) is replaced by how often training
candidates with that clue were mentions. Boosted trees then weigh those rates.
"""

from collections.abc import Sequence
from typing import Any, Self

import lightgbm
import numpy as np

from corefadapt.arrays import BoolArray, FloatArray, IntArray
from corefadapt.document import Document, Mention, Text, reading_order
from corefadapt.errors import CorefAdaptError
from corefadapt.mentions.detect_features import CandidateTable, candidate_table

_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.15,
    "num_leaves": 40,
    "min_data_in_leaf": 10,
    "lambda_l2": 5.0,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbosity": -1,
}
_ROUNDS = 100
_RATE_FOLDS = 8
_SMOOTHING = 2.0

# Corpora without singletons have a few by accident, so one singleton proves nothing.
_LEAST_SINGLETON_SHARE = 0.05
# Where singletons are dropped after resolution, a spurious mention costs less than a missed one.
_THRESHOLD = {True: 0.4, False: 0.3}


def marks_singletons(documents: Sequence[Document]) -> bool:
    """Whether the annotation includes entities that are mentioned only once."""
    sizes = [len(chain) for document in documents for chain in document.chains()]
    return sizes.count(1) > _LEAST_SINGLETON_SHARE * len(sizes)


def _is_marked(table: CandidateTable, document: Document) -> BoolArray:
    marked = {(mention.start, mention.end) for mention in document.mentions}
    return np.array([(start, end) in marked for start, end in table.spans.tolist()], dtype=bool)


def _rate(hits: FloatArray, seen: FloatArray, prior: float) -> FloatArray:
    return (hits + _SMOOTHING * prior) / (seen + _SMOOTHING)


def _learn_rates(
    clue: IntArray, marked: BoolArray, fold: IntArray
) -> tuple[dict[str, Any], FloatArray]:
    """A clue's table of rates, and each training row's rate as the other folds see it.

    A row must not count towards its own rate, or a rare word would give its label away.
    """
    codes, index = np.unique(clue, return_inverse=True)
    cell, size = index * _RATE_FOLDS + fold, len(codes) * _RATE_FOLDS
    seen = np.bincount(cell, minlength=size).reshape(-1, _RATE_FOLDS)
    hits = np.bincount(cell, marked, minlength=size).reshape(-1, _RATE_FOLDS)
    all_seen, all_hits, prior = seen.sum(axis=1), hits.sum(axis=1), float(marked.mean())
    held_out = _rate(
        all_hits[index] - hits[index, fold], all_seen[index] - seen[index, fold], prior
    )
    return {"codes": codes, "rates": _rate(all_hits, all_seen, prior).astype(np.float32)}, held_out


class MentionDetector:
    """Finds mentions under the conventions of the documents that it was fitted to.

    `keeps_singletons` tells whether those documents mark singletons. If not, drop the predicted
    singletons after resolution.
    """

    def __init__(self) -> None:
        self.keeps_singletons = True
        self._prior = 0.0
        self._tables: list[dict[str, Any]] = []
        self._booster: lightgbm.Booster | None = None

    def fit(self, documents: Sequence[Document]) -> Self:
        """Learn which candidates these documents mark. They need syntax."""
        pairs = [(candidate_table(document.text), document) for document in documents]
        pairs = [(table, document) for table, document in pairs if len(table.spans)]
        answers = [_is_marked(table, document) for table, document in pairs]
        if not any(answer.any() for answer in answers):
            raise CorefAdaptError(
                "cannot fit the mention detector: no noun phrase, name or pronoun in the training "
                "documents is marked as a mention; train on annotated documents"
            )
        marked = np.concatenate(answers)
        clues = np.concatenate([table.clues for table, _ in pairs])
        if len(pairs) >= _RATE_FOLDS:
            fold = np.repeat(np.arange(len(pairs)) % _RATE_FOLDS, [len(a) for a in answers])
        else:
            fold = np.arange(len(marked)) * _RATE_FOLDS // len(marked)
        learnt = [_learn_rates(clue, marked, fold) for clue in clues.T]
        measures = np.concatenate([table.measures for table, _ in pairs])
        rows = np.column_stack([*(rates.astype(np.float32) for _, rates in learnt), measures])

        self.keeps_singletons = marks_singletons(documents)
        self._prior = float(marked.mean())
        self._tables = [table for table, _ in learnt]
        self._booster = lightgbm.train(_BOOSTING, lightgbm.Dataset(rows, marked), _ROUNDS)
        return self

    def detect(self, text: Text) -> tuple[Mention, ...]:
        """The mentions of a text, in reading order."""
        booster, table = self._fitted(), candidate_table(text)
        if not len(table.spans):
            return ()
        rows = np.column_stack([*self._rates(table.clues), table.measures]).astype(np.float32)
        chance = np.asarray(booster.predict(rows, num_threads=1))
        ranked = np.argsort(-chance, kind="stable")
        best = ranked[np.unique(table.rivals[ranked], return_index=True)[1]]
        kept = best[chance[best] >= _THRESHOLD[self.keeps_singletons]]
        mentions = (Mention(start, end) for start, end in table.spans[kept].tolist())
        return tuple(sorted(mentions, key=reading_order))

    def to_state(self) -> dict[str, Any]:
        """The fitted detector as plain values and numeric arrays."""
        return {
            "trees": self._fitted().model_to_string(),
            "keeps_singletons": self.keeps_singletons,
            "prior": self._prior,
            "tables": self._tables,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """The detector that `to_state` described."""
        detector = cls()
        detector.keeps_singletons = bool(state["keeps_singletons"])
        detector._prior = float(state["prior"])
        detector._tables = list(state["tables"])
        try:
            detector._booster = lightgbm.Booster(model_str=state["trees"])
        except lightgbm.basic.LightGBMError as error:
            raise CorefAdaptError("the mention detector is damaged; train it again") from error
        return detector

    def _fitted(self) -> lightgbm.Booster:
        if self._booster is None:
            raise CorefAdaptError("the mention detector is not fitted; call fit first")
        return self._booster

    def _rates(self, clues: IntArray) -> list[FloatArray]:
        columns = []
        for clue, table in zip(clues.T, self._tables, strict=True):
            place = np.searchsorted(table["codes"], clue).clip(max=len(table["codes"]) - 1)
            known = table["codes"][place] == clue
            columns.append(np.where(known, table["rates"][place], self._prior))
        return columns
