"""System mentions: a classifier picks, from the syntax, the spans that a corpus would mark.

Each nominal clue (a word, a relation, a pair of tags) is replaced by how often training
candidates with that clue were mentions. Boosted trees then weigh those rates. Adapting
adds a second such detector, which corrects the first one's odds on the labelled documents alone.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import lightgbm
import numpy as np
from scipy.special import expit

from corefadapt.data.document import Document, Mention, Text, reading_order
from corefadapt.data.guidelines import marks_singletons
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.mentions.detect_features import candidate_table, meaning_clues
from corefadapt.runtime.arrays import BoolArray, FloatArray, IntArray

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
_CORRECTING = _BOOSTING | {
    "learning_rate": 0.1,
    "num_leaves": 16,
    "min_data_in_leaf": 20,
    "min_sum_hessian_in_leaf": 3.0,
}
_ROUNDS = 100
_RATE_FOLDS = 8
_SMOOTHING = 2.0

# Where singletons are dropped after resolution, a spurious mention costs less than a missed one.
_THRESHOLD = {True: 0.4, False: 0.3}
# A few documents teach poorly which mentions have links. A ranker that has met the false alarms
# judges that better, so it is offered more.
_ADAPTED_THRESHOLD = {True: 0.4, False: 0.15}


class _NothingMarked(CorefAdaptError):
    """No candidate is a mention."""


def _is_marked(document: Document) -> BoolArray:
    spans = candidate_table(document.text).spans.tolist()
    marked = {(mention.start, mention.end) for mention in document.mentions}
    return np.array([(start, end) in marked for start, end in spans], dtype=bool)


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


@dataclass(eq=False, repr=False)
class MentionDetector:
    """Finds mentions under the conventions of the documents that it was fitted to.

    `keeps_singletons` tells whether those documents mark singletons. If not, drop the predicted
    singletons after resolution.
    """

    trees: lightgbm.Booster | None = None
    keeps_singletons: bool = True
    prior: float = 0.0
    tables: list[dict[str, Any]] = field(default_factory=list)
    threshold: float = _THRESHOLD[True]
    earlier: "MentionDetector | None" = None

    def fit(self, documents: Sequence[Document], keeps_singletons: bool | None = None) -> Self:
        """Learn which candidates these documents mark. They need syntax."""
        keeps = marks_singletons(documents) if keeps_singletons is None else keeps_singletons
        self.earlier, self.keeps_singletons, self.threshold = None, keeps, _THRESHOLD[keeps]
        return self._learn(documents)

    def adapt(
        self,
        labelled: Sequence[Document],
        mentions_only: bool = False,
        keeps_singletons: bool | None = None,
    ) -> Self:
        """A new detector that follows these documents where they differ from this one.

        With `mentions_only` their chains are not read. Spans alone cannot show whether singletons
        are marked, so that convention stays as it was, unless it is given.
        """
        adapted = replace(self, earlier=self)
        if keeps_singletons is None and not mentions_only:
            keeps_singletons = marks_singletons(labelled)
        if keeps_singletons is not None:
            adapted.keeps_singletons = keeps_singletons
            adapted.threshold = _ADAPTED_THRESHOLD[keeps_singletons]
        # Without singletons a text marks the words that recur in it. Rates that were held out
        # within one text would still know those words, and the trees would distrust all others.
        return adapted._learn(labelled, len(labelled) == 1 and not adapted.keeps_singletons)

    def with_false_alarms(self, labelled: Sequence[Document]) -> list[Document]:
        """The documents that it was adapted to, and as singletons the other phrases that it finds.

        It knows them too well, so each half is read by a detector that learnt from the other.
        """
        documents: list[Document] = []
        for half in 0, 1:
            reader = self.earlier or self
            with suppress(_NothingMarked):
                reader = replace(self)._learn(labelled[1 - half :: 2])
            documents += map(reader._with_unmarked, labelled[half::2])
        return documents

    def detect(self, text: Text) -> tuple[Mention, ...]:
        """The mentions of a text, in reading order."""
        spans = candidate_table(text).spans[self._chosen(text)].tolist()
        return tuple(sorted((Mention(*span) for span in spans), key=reading_order))

    def to_state(self) -> dict[str, Any]:
        """The fitted detector as plain values and numeric arrays."""
        earlier = self.earlier and self.earlier.to_state()
        return vars(self) | {"trees": self._fitted().model_to_string(), "earlier": earlier}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """The detector that `to_state` described."""
        try:
            trees = lightgbm.Booster(model_str=state["trees"])
        except lightgbm.basic.LightGBMError as error:
            raise CorefAdaptError("the mention detector is damaged; train it again") from error
        earlier = state["earlier"] and cls.from_state(state["earlier"])
        parts: dict[str, Any] = state | {"trees": trees, "earlier": earlier}
        return cls(*(parts[own.name] for own in fields(cls)))

    def _learn(self, documents: Sequence[Document], by_document: bool = False) -> Self:
        documents = [d for d in documents if len(candidate_table(d.text).spans)]
        answers = [_is_marked(document) for document in documents]
        if not any(answer.any() for answer in answers):
            raise _NothingMarked(
                "cannot fit the mention detector: no noun phrase, name or pronoun in the training "
                "documents is marked as a mention; train on annotated documents"
            )
        marked = np.concatenate(answers)
        clues, measures, odds = map(
            np.concatenate, zip(*(self._evidence(d.text) for d in documents), strict=True)
        )
        if by_document or len(answers) >= _RATE_FOLDS:
            fold = np.repeat(np.arange(len(answers)) % _RATE_FOLDS, [len(a) for a in answers])
        else:
            fold = np.arange(len(marked)) * _RATE_FOLDS // len(marked)
        learnt = [_learn_rates(clue, marked, fold) for clue in clues.T]
        rows = np.column_stack([*(rates.astype(np.float32) for _, rates in learnt), measures])
        settings, start = (_CORRECTING, odds) if self.earlier else (_BOOSTING, None)

        self.prior = float(marked.mean())
        self.tables = [table for table, _ in learnt]
        examples = lightgbm.Dataset(rows, marked, init_score=start)
        self.trees = lightgbm.train(settings, examples, _ROUNDS)
        return self

    def _evidence(self, text: Text) -> tuple[IntArray, FloatArray, FloatArray]:
        """The candidates' clues and measures, and the log-odds that the trees start from."""
        table = candidate_table(text)
        if self.earlier is None:
            return table.clues, table.measures, np.zeros(len(table.spans))
        rows, odds = self.earlier._judged(text)
        measures = np.column_stack([rows, odds.astype(np.float32)])
        return np.hstack([table.clues, meaning_clues(text)]), measures, odds

    def _judged(self, text: Text) -> tuple[FloatArray, FloatArray]:
        """What the trees see of each candidate, and its log-odds of being a mention."""
        booster, (clues, measures, odds) = self._fitted(), self._evidence(text)
        rows = np.column_stack([*self._rates(clues), measures]).astype(np.float32)
        return rows, odds + booster.predict(rows, raw_score=True, num_threads=1)

    def _chosen(self, text: Text) -> IntArray:
        """The candidates that are likely, and likelier than their rivals."""
        rivals = candidate_table(text).rivals
        chance = expit(self._judged(text)[1]) if len(rivals) else np.zeros(0)
        ranked = np.argsort(-chance, kind="stable")
        best = ranked[np.unique(rivals[ranked], return_index=True)[1]]
        return best[chance[best] >= self.threshold]

    def _with_unmarked(self, document: Document) -> Document:
        table, chosen = candidate_table(document.text), self._chosen(document.text)
        marked = table.rivals[_is_marked(document)]
        added = table.spans[chosen[~np.isin(table.rivals[chosen], marked)]]
        whole = document.with_mentions([*document.mentions, *added.tolist()])
        chains = dict(zip(document.mentions, document.labels, strict=True))
        return whole.with_labels(chains.get(mention, mention) for mention in whole.mentions)

    def _fitted(self) -> lightgbm.Booster:
        if self.trees is None:
            raise CorefAdaptError("the mention detector is not fitted; call fit first")
        return self.trees

    def _rates(self, clues: IntArray) -> list[FloatArray]:
        columns = []
        for clue, table in zip(clues.T, self.tables, strict=True):
            place = np.searchsorted(table["codes"], clue).clip(max=len(table["codes"]) - 1)
            known = table["codes"][place] == clue
            columns.append(np.where(known, table["rates"][place], self.prior))
        return columns
