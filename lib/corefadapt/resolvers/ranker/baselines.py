"""The usual baselines of domain adaptation, each as a change to the training set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from corefadapt.data.document import Document
from corefadapt.errors import check_choice
from corefadapt.resolvers.ranker.continued import continue_screen
from corefadapt.resolvers.ranker.model import RankingModel
from corefadapt.resolvers.ranker.resolver import Ranker, examples_of
from corefadapt.resolvers.ranker.screen import Example, Screen, train_screen
from corefadapt.resolvers.uryupina2012.maxent import logistic_regression
from corefadapt.runtime.arrays import FloatArray

Examples = Sequence[Example]

_UNIONS = ("union", "weighted-union", "augmented", "importance-weighted")
BASELINES = ("source-only", "target-only", *_UNIONS, "continued")
_LIGHT_EPOCHS, _LIGHT_WIDTH = 2, 32
_TARGET_WEIGHT = 5.0
_SOURCE_COPY, _TARGET_COPY = 1, 2
# What a mention is like, and nothing that would identify its document.
_PROFILE = ("kind", "pronoun_family", "semantic_class", "determiner", "role", "quoted")
_MENTIONS_SAMPLED = 40
_LARGEST_WEIGHT = 5.0


def training_set(baseline: str, sources: Examples, target: Examples) -> list[Example]:
    """What a baseline trains on from scratch."""
    if baseline in ("source-only", "continued") or not target:
        return list(sources)
    if baseline == "target-only":
        return list(target)
    if baseline == "weighted-union":
        target = [replace(example, weight=_TARGET_WEIGHT) for example in target]
    elif baseline == "augmented":
        # Daumé III (2007): each feature has a shared, a source-only and a target-only weight.
        sources = [replace(example, copy=_SOURCE_COPY) for example in sources]
        target = [replace(example, copy=_TARGET_COPY) for example in target]
    elif baseline == "importance-weighted":
        weights = importance_weights(sources, target).tolist()
        sources = [replace(e, weight=weight) for e, weight in zip(sources, weights, strict=True)]
    return [*sources, *target]


def importance_weights(sources: Examples, target: Examples) -> FloatArray:
    """Each source document's mean of p_target(x) / p_source(x) over its mentions x, scaled to 1.

    The ratio is the odds given by a classifier that tells the two apart. It reads no chains.
    """
    profiles = [
        np.column_stack([example.encoding.mention_column(name) for name in _PROFILE])
        for example in (*sources, *target)
    ]
    old, new = profiles[: len(sources)], profiles[len(sources) :]
    thinned = [rows[:: max(1, len(rows) // _MENTIONS_SAMPLED)] for rows in old]
    is_target = np.repeat([0, 1], [sum(map(len, thinned)), sum(map(len, new))])
    classifier = make_pipeline(
        OneHotEncoder(handle_unknown="ignore"),
        logistic_regression(0.1, class_weight="balanced", max_iter=500),
    ).fit(np.vstack(thinned + new), is_target)
    odds = np.exp(classifier.decision_function(np.vstack(old)))
    sizes = np.array([len(rows) for rows in old])
    weights = np.add.reduceat(odds, np.cumsum(sizes) - sizes) / sizes
    return np.minimum(weights / weights.mean(), _LARGEST_WEIGHT)


@dataclass(frozen=True)
class LightRanker:
    """One narrow screen without trees, cheap enough to train afresh for each of `BASELINES`."""

    baseline: str = "union"
    seed: int | None = None

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Ranker:
        check_choice("baseline", self.baseline, BASELINES)
        old, new, seed = examples_of(sources), examples_of(target), self.seed or 0
        screen = light_screen(training_set(self.baseline, old, new), seed)
        if self.baseline == "continued":
            screen = continue_screen(screen, new, seed)
        return Ranker(model=RankingModel((screen,)))


def light_screen(examples: Sequence[Example], seed: int = 0) -> Screen:
    screen = train_screen(examples, seed, _LIGHT_EPOCHS, _LIGHT_WIDTH)
    # An augmented training set ends with the target's documents.
    return screen.for_copy(examples[-1].copy)
