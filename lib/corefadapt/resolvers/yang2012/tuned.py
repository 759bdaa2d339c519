"""The paper's baselines: C, t and the centroids tuned on held-out documents, and the votes."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np

from corefadapt.data.document import Document
from corefadapt.errors import check_choice
from corefadapt.metrics import f1
from corefadapt.metrics.counts import count_partitions
from corefadapt.resolvers.fitting import by_name, require_fitted
from corefadapt.resolvers.pairs.decode import DECODERS
from corefadapt.resolvers.pairs.resolver import features_key
from corefadapt.resolvers.yang2012 import classifiers, pool
from corefadapt.resolvers.yang2012.classifiers import Ensemble, Setting, Training, find_centroids
from corefadapt.resolvers.yang2012.pool import Objective, Pool, find_objective, objective_name
from corefadapt.resolvers.yang2012.voting import SHARES, cluster_vote, mention_vote
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.sharing import shared, shared_all

Predict = Callable[[Document], IntArray]


def hold_out(
    documents: Sequence[Document], share: float, seed: int
) -> tuple[list[Document], list[Document]]:
    """Those to train on and those to validate on. A lone document has to serve as both."""
    order = [documents[i] for i in np.random.default_rng(seed).permutation(len(documents))]
    held = max(1, round(len(documents) * share))
    return order[held:] or order, order[:held]


def choose_centroid_count(documents: Sequence[Document], seed: int, training: Training) -> int:
    """The count whose best member with C = 1 has the highest held-out CoNLL score.

    The objective Λ plays no part, so one set of ensembles serves every objective.
    """
    kept, held = hold_out(documents, training.validation_share, seed)

    def validate(count: int) -> float:
        centroids = _centroids(kept, count, seed, training)
        ensemble = classifiers.train_ensemble(kept, centroids, replace(training, costs=(1.0,)))
        counts = [distinct[index] for distinct, index in (pool.sweep(ensemble, d) for d in held)]
        return float(f1(np.sum(counts, axis=0, dtype=np.float64), "conll").max())

    counts = training.centroid_counts
    return max(counts, key=validate) if len(counts) > 1 else counts[0]


def validated_centroids(documents: list[Document], seed: int, training: Training) -> FloatArray:
    """The centroids of these documents' pairs, as many as validate best."""
    count = shared(choose_centroid_count, documents, seed, training)
    return _centroids(documents, count, seed, training)


def _centroids(documents: list[Document], count: int, seed: int, training: Training) -> FloatArray:
    call, features = (documents, count, seed), training.features
    return shared_all(find_centroids, [(*call, features)], [(*call, features_key(features))])[0]


class TunedMentionPair:
    """One mention-pair SVM with C and t tuned on held-out documents: the paper's S_c or S_b.

    It does not adapt: source and target documents are pooled.
    """

    # A fit refers to all its documents, so the cache keeps its parts instead.
    holds_documents = True

    def __init__(
        self,
        decoder: str = "best-first",
        objective: Objective = "conll",
        seed: int | None = None,
        training: Training | None = None,
    ) -> None:
        check_choice("decoder", decoder, DECODERS)
        self.decoder, self.objective, self.seed = decoder, find_objective(objective), seed
        self.training = training or Training()

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        seed, training = self.seed or 0, self.training
        self.documents = by_name([*sources, *target])
        count = shared(choose_centroid_count, self.documents, seed, training)

        def trained_on(documents: list[Document]) -> Ensemble:
            centroids = _centroids(documents, count, seed, training)
            return classifiers.shared_ensembles([documents], centroids, training)[0]

        kept, self._held = hold_out(self.documents, training.validation_share, seed)
        self.ensemble, self._rehearsal = trained_on(self.documents), trained_on(kept)
        self.pool = Pool.of({self.documents[0].domain: self.ensemble})
        self.setting = self._best_setting()
        return self

    def using(self, decoder: str, objective: Objective) -> Self:
        """The same classifiers, tuned for another decoder and objective."""
        check_choice("decoder", decoder, DECODERS)
        other = copy(self)
        other.decoder, other.objective = decoder, find_objective(objective)
        other.setting = other._best_setting()
        return other

    def predict(self, document: Document) -> IntArray:
        """One chain label for each of the document's mentions."""
        require_fitted(self, "ensemble")
        return self.ensemble.partition(document, self.setting)

    def mention_vote(self) -> Predict:
        """E_m: all the members vote for each mention's antecedent."""
        return lambda document: mention_vote(self.ensemble.links(document))

    def cluster_vote(self, tuned_for: Objective | None = None) -> Predict:
        """E_c: clusters merge on a majority, or on the share of votes that validates best."""
        share = 0.5
        if tuned_for:
            counts = shared(_count_votes, self._rehearsal, self._held)
            share = SHARES[f1(counts, pool.nearest_metric(tuned_for)).argmax()]
        return lambda document: cluster_vote(self.ensemble.partitions(document), [share])[0]

    def to_state(self) -> dict[str, Any]:
        require_fitted(self, "ensemble")
        self.training.check_storable()
        return {
            "objective": objective_name(self.objective),
            "seed": self.seed or 0,
            "ensemble": {"centroids": self.ensemble.centroids, "weights": self.ensemble.weights},
            "member": self.ensemble.settings.index(self.setting),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        ensemble = Ensemble(**state["ensemble"])
        setting = ensemble.settings[state["member"]]
        resolver = cls(setting.decoder, seed=state["seed"])
        resolver.objective = state["objective"]
        resolver.ensemble, resolver.setting = ensemble, setting
        return resolver

    def _best_setting(self) -> Setting:
        settings = self.ensemble.settings
        scores = Pool.of({"": self._rehearsal}).overall(self._held, self.objective)
        allowed = [setting.decoder == self.decoder for setting in settings]
        return settings[np.where(allowed, scores, -np.inf).argmax()]


def _count_votes(ensemble: Ensemble, documents: list[Document]) -> FloatArray:
    votes = ((d.labels, cluster_vote(ensemble.partitions(d), SHARES)) for d in documents)
    return np.sum([count_partitions(*pair) for pair in votes], axis=0)
