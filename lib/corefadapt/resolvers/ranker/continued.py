"""Continued training: start from the sources' model, and learn a little more from the target."""

from collections.abc import Sequence

import lightgbm
import numpy as np

from corefadapt.resolvers.ranker.decode import probabilities
from corefadapt.resolvers.ranker.model import RankingModel
from corefadapt.resolvers.ranker.screen import Example, Screen
from corefadapt.resolvers.ranker.trees import Shortlist, boost

_EPOCHS, _RATE = 2, 0.0007
_SMALL_TREES = {
    "num_leaves": 8,
    "extra_trees": False,
    "learning_rate": 0.1,
    "min_sum_hessian_in_leaf": 5.0,
    "feature_fraction": 0.2,
}
_TRIAL_TREES, _MENTIONS_PER_TREE, _FEWEST_TREES, _MOST_TREES = 20, 100, 60, 200
# The share of the held-out loss that trees must remove to be trusted.
_LEAST_GAIN = 0.04
_LEAST_PROBABILITY = 1e-3


def continue_screen(screen: Screen, target: Sequence[Example], seed: int = 0) -> Screen:
    """Read the target documents twice, at a fraction of the first training's rate."""
    return screen.trained(target, _EPOCHS, _RATE, seed) if target else screen


def continue_model(model: RankingModel, target: Sequence[Example], seed: int = 0) -> RankingModel:
    """Add a small forest if the model's mistakes on the target follow a pattern, as they do under
    other guidelines. Otherwise only nudge the screens: trees would learn the noise."""
    if not target:
        return model
    lists = [model.shortlist(example.encoding) for example in target]
    if held_out_gain(lists, target, seed) < _LEAST_GAIN:
        screens = (continue_screen(s, target, seed + k) for k, s in enumerate(model.screens))
        return RankingModel(tuple(screens), model.forests)
    mentions = sum(len(example.encoding) for example in target)
    rounds = min(_FEWEST_TREES + mentions // _MENTIONS_PER_TREE, _MOST_TREES)
    added = boost(lists, target, rounds, seed, **_SMALL_TREES)
    return RankingModel(model.screens, model.forests + added)


def held_out_gain(lists: Sequence[Shortlist], target: Sequence[Example], seed: int = 0) -> float:
    """The share of the loss that a few trees remove, when each half of the documents teaches the
    other. One document cannot show any."""
    before = after = 0.0
    for half in (0, 1):
        forests = boost(lists[half::2], target[half::2], _TRIAL_TREES, seed, **_SMALL_TREES)
        for found, example in zip(lists[1 - half :: 2], target[1 - half :: 2], strict=True):
            before += _loss(found, example, ())
            after += _loss(found, example, forests)
    return 1 - after / before if before else 0.0


def _loss(found: Shortlist, example: Example, forests: Sequence[lightgbm.Booster]) -> float:
    for forest in forests:
        found = found.corrected(forest)
    size, correct = len(example.encoding), example.correct[found.kept]
    anaphor, probability = found.anaphor, probabilities(found.scores, found.offsets)
    right = np.where(
        np.bincount(anaphor, correct, size) > 0,
        np.bincount(anaphor, probability * correct, size),
        1 - np.bincount(anaphor, probability, size),
    )
    return float(-np.log(np.maximum(right, _LEAST_PROBABILITY)).sum())
