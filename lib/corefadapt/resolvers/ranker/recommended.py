"""The resolver that `corefadapt train` builds by default."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from corefadapt.data.document import Document
from corefadapt.resolvers.ranker.continued import continue_model
from corefadapt.resolvers.ranker.model import RankingModel, train_model
from corefadapt.resolvers.ranker.resolver import ROUNDS, Ranker, examples_of
from corefadapt.resolvers.ranker.screen import Example

_FEWEST_SOURCE_MENTIONS = 3000
_LARGEST_TARGET_SHARE = 0.25
_POOLED_SOURCE_WEIGHT = 0.5


class Recommended(Ranker):
    """The mention ranker, trained on the sources and then a little further on the target.

    If the sources are small, or the target is large beside them, it trains on both at once.
    """

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        source_examples = examples_of(sources, self.encoder)
        target_examples = examples_of(target, self.encoder)
        if should_pool(sources, target):
            self.model = train_pooled(source_examples, target_examples, self.rounds, self.seed)
        else:
            model = train_model(source_examples, self.rounds, self.seed)
            self.model = continue_model(model, target_examples, self.seed)
        return self


def should_pool(sources: Sequence[Document], target: Sequence[Document]) -> bool:
    """Whether the target is too large a part of the data to be left until the end."""
    old, new = (sum(len(document.mentions) for document in side) for side in (sources, target))
    return new > 0 and (old < _FEWEST_SOURCE_MENTIONS or new > _LARGEST_TARGET_SHARE * old)


def train_pooled(
    sources: Sequence[Example], target: Sequence[Example], rounds: int = ROUNDS, seed: int = 0
) -> RankingModel:
    """Train on everything, with a target document counting for two of the sources'."""
    lighter = [replace(example, weight=_POOLED_SOURCE_WEIGHT) for example in sources]
    return train_model([*lighter, *target], rounds, seed)
