"""The second pass: LightGBM corrects the screen's scores on a shortlist of candidates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np

from corefadapt.resolvers.ranker.decode import link, probabilities
from corefadapt.resolvers.ranker.features.encoding import Encoding
from corefadapt.resolvers.ranker.features.entity import entity_features
from corefadapt.resolvers.ranker.features.mention import repeats
from corefadapt.resolvers.ranker.kernels import softmax_gradient
from corefadapt.resolvers.ranker.screen import Example
from corefadapt.runtime.arrays import BoolArray, FloatArray, IntArray

_LEAST_PROBABILITY = 0.005
_LONGEST_SHORTLIST = 8
_FEWEST_PAIRS = 100
_PAIRS_FOR_BINS = 20_000
SETTINGS = {
    "learning_rate": 0.12,
    "num_leaves": 95,
    "extra_trees": True,
    "min_data_in_leaf": 20,
    "min_sum_hessian_in_leaf": 1.5,
    "lambda_l2": 20.0,
    "feature_fraction": 0.13,
    "max_bin": 31,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The pairs that the screen kept, grouped by anaphor. `kept` indexes the encoding's pairs."""

    encoding: Encoding
    kept: IntArray
    offsets: IntArray
    antecedent: IntArray
    anaphor: IntArray
    scores: FloatArray
    measures: FloatArray
    measure_names: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        roles, own = ("antecedent", "anaphor"), self.encoding.mention_names
        both = (f"{role}_{name}" for role in roles for name in own)
        return [*self.measure_names, *self.encoding.pair_names, *both]

    def features(self, rows: slice = slice(None)) -> FloatArray:
        """What the trees see of some pairs. Keeping this for a corpus would be too large."""
        pairs, mentions = self.encoding.pairs[self.kept[rows]], self.encoding.mentions
        sides = mentions[self.antecedent[rows]], mentions[self.anaphor[rows]]
        return np.hstack([self.measures[rows], pairs, *sides], dtype=np.float32)

    def corrected(self, forest: lightgbm.Booster) -> "Shortlist":
        """The same pairs, with a forest's output added to their scores."""
        if not len(self.kept):
            return self
        return replace(self, scores=self.scores + forest.predict(self.features(), num_threads=1))


class _Batches(lightgbm.Sequence):
    """A shortlist's features, for LightGBM to read in slices into bins that it already has."""

    def __init__(self, found: Shortlist) -> None:
        self._found = found

    def __len__(self) -> int:
        return len(self._found.kept)

    def __getitem__(self, rows: slice) -> FloatArray:  # type: ignore[override]
        return self._found.features(rows)


def shortlist(encoding: Encoding, scores: FloatArray) -> Shortlist:
    """Keep each anaphor's likeliest candidates, and describe them and their entities."""
    probability, anaphor = probabilities(scores, encoding.offsets), encoding.anaphor
    entity, parent = link(probability, encoding.offsets, encoding.antecedent, 1.0)
    likely = np.flatnonzero(probability >= _LEAST_PROBABILITY)
    likely = likely[np.lexsort((-probability[likely], anaphor[likely]))]
    kept = likely[repeats(anaphor[likely])[0] < _LONGEST_SHORTLIST]
    i, j = encoding.antecedent[kept], anaphor[kept]
    columns = {"score": scores[kept]} | entity_features(encoding, probability, entity, parent, kept)
    offsets = np.searchsorted(j, np.arange(len(encoding) + 1))
    measures = np.stack(list(columns.values()), axis=1, dtype=np.float32)
    return Shortlist(encoding, kept, offsets, i, j, scores[kept], measures, tuple(columns))


def boost(
    lists: Sequence[Shortlist],
    examples: Sequence[Example],
    rounds: int,
    seed: int,
    **settings: float,
) -> tuple[lightgbm.Booster, ...]:
    """Fit a forest that adds to the shortlists' scores, or none if there are too few pairs."""
    sizes = [len(one.kept) for one in lists]
    if sum(sizes) < _FEWEST_PAIRS:
        return ()
    correct = np.concatenate([e.correct[one.kept] for one, e in zip(lists, examples, strict=True)])
    offsets = np.cumsum(np.concatenate([[0], *(np.diff(one.offsets) for one in lists)]))
    start = np.concatenate([one.scores for one in lists])
    weight = np.repeat([example.weight for example in examples], sizes)

    def objective(added: FloatArray, _: lightgbm.Dataset) -> tuple[FloatArray, FloatArray]:
        probability, gradient = softmax_gradient(start + added, offsets, correct)
        return weight * gradient, weight * probability * (1 - probability)

    parameters = {**SETTINGS, **settings, "objective": objective, "seed": seed}
    rows = _binned(lists, correct, {**SETTINGS, **settings})
    forest = lightgbm.train(parameters, rows, rounds)
    # Reloading drops the objective and the training data that it holds.
    return (lightgbm.Booster(model_str=forest.model_to_string()),)


def _binned(
    lists: Sequence[Shortlist], correct: BoolArray, settings: dict[str, Any]
) -> lightgbm.Dataset:
    """All the pairs, in bins that are cut on an even sample of them."""
    evenly = slice(None, None, math.ceil(len(correct) / _PAIRS_FOR_BINS))
    names = lists[0].names
    sample = [one.features(evenly) for one in lists if len(one.kept)]
    bins = lightgbm.Dataset(sample, feature_name=names, params=settings).construct()
    del sample
    batches = [_Batches(one) for one in lists]
    return lightgbm.Dataset(batches, correct, bins, feature_name=names, params=settings)
