"""The mention ranker's two passes together: how they are trained, and how they score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.ranker.decode import Links, probabilities
from corefadapt.resolvers.ranker.features.encoding import Encoding
from corefadapt.resolvers.ranker.screen import Example, Screen, train_screen
from corefadapt.resolvers.ranker.trees import Shortlist, boost, shortlist

_FOLDS = 3
_FINAL_EPOCHS, _FINAL_RATE = 2, 0.002
# With less than this the trees would learn only noise, and every screen needs all the data.
_FEWEST_DOCUMENTS, _FEWEST_MENTIONS = 6, 3000


@dataclass(frozen=True, eq=False)
class RankingModel:
    """The screens' mean score picks a shortlist, and each forest adds to it."""

    screens: tuple[Screen, ...]
    forests: tuple[lightgbm.Booster, ...] = ()

    def shortlist(self, encoding: Encoding) -> Shortlist:
        """The likely pairs, with the scores of both passes summed."""
        scores = np.mean([screen.scores(encoding) for screen in self.screens], axis=0)
        found = shortlist(encoding, scores)
        for forest in self.forests:
            found = found.corrected(forest)
        return found

    def links(self, encoding: Encoding) -> Links:
        found = self.shortlist(encoding)
        return Links(found.offsets, found.antecedent, probabilities(found.scores, found.offsets))

    def to_state(self) -> dict[str, Any]:
        return {
            "screens": [screen.to_state() for screen in self.screens],
            "forests": [forest.model_to_string() for forest in self.forests],
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "RankingModel":
        try:
            forests = tuple(lightgbm.Booster(model_str=forest) for forest in state["forests"])
        except lightgbm.basic.LightGBMError as error:
            raise CorefAdaptError("the ranker's trees are damaged; train it again") from error
        return cls(tuple(Screen.from_state(screen) for screen in state["screens"]), forests)


def train_model(examples: Sequence[Example], rounds: int, seed: int = 0) -> RankingModel:
    """Train the screens, then `rounds` trees on their mistakes.

    Each screen leaves out a third of the documents and scores those, so the trees see the
    mistakes that a screen makes on new text. Last, it reads all the documents.
    """
    if not any(example.correct.any() for example in examples):
        raise CorefAdaptError(
            "the training documents have no two coreferent mentions; "
            "train on a corpus with coreference annotation"
        )
    mentions = sum(len(example.encoding) for example in examples)
    seeds = range(seed * _FOLDS, (seed + 1) * _FOLDS)
    if len(examples) < _FEWEST_DOCUMENTS or mentions < _FEWEST_MENTIONS or not rounds:
        return RankingModel(tuple(train_screen(examples, own_seed) for own_seed in seeds))
    screens = []
    for fold, own_seed in enumerate(seeds):
        others = [example for index, example in enumerate(examples) if index % _FOLDS != fold]
        screens.append(train_screen(others, own_seed, later=examples[fold::_FOLDS]))
    lists = [
        shortlist(example.encoding, screens[index % _FOLDS].scores(example.encoding))
        for index, example in enumerate(examples)
    ]
    finished = (
        screen.trained(examples, _FINAL_EPOCHS, _FINAL_RATE, own_seed)
        for screen, own_seed in zip(screens, seeds, strict=True)
    )
    return RankingModel(tuple(finished), boost(lists, examples, rounds, seed))
