"""The ranker for studies, whose features and source models are shared through the cache."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from corefadapt.data.document import Document
from corefadapt.errors import check_choice
from corefadapt.resolvers.fitting import spans_key
from corefadapt.resolvers.network.encoder.vectors import Encoder, open_encoder, unload
from corefadapt.resolvers.ranker.baselines import TRAINING_SETS
from corefadapt.resolvers.ranker.continued import continue_model, continue_screen
from corefadapt.resolvers.ranker.features.encoding import Encoding, encode
from corefadapt.resolvers.ranker.model import RankingModel, train_model
from corefadapt.resolvers.ranker.recommended import should_pool, train_pooled
from corefadapt.resolvers.ranker.resolver import ROUNDS, in_training_order
from corefadapt.resolvers.ranker.screen import Example, Screen, train_screen
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.sharing import shared, shared_all

BASELINES = ("source-only", *TRAINING_SETS, "continued")
_LIGHT_EPOCHS, _LIGHT_WIDTH = 2, 32
_open = cache(open_encoder)


@dataclass(frozen=True)
class SharedRanker:
    """What `train` builds by default, without training on the same sources twice.

    Without `trees`, only the screens are used. An `encoder` given by name is opened when needed.
    """

    encoder: Encoder | str | None = None
    trees: bool = True

    @property
    def versioned_as(self) -> tuple[str, ...]:
        return ("encoder",) if self.encoder else ()

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> "_Fitted":
        encoder = _open(self.encoder) if isinstance(self.encoder, str) else self.encoder
        new = _examples(target, encoder)
        if not sources or should_pool(sources, target):
            model = train_pooled(_examples(sources, encoder), new)
        else:
            trained = shared(_train_on_sources, in_training_order(sources), encoder)
            model = continue_model(trained, new)
        return _Fitted(model if self.trees else RankingModel(model.screens), encoder)


@dataclass(frozen=True)
class LightRanker:
    """One narrow screen without trees, cheap enough to train afresh for each of `BASELINES`."""

    baseline: str = "union"
    seed: int | None = None

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> "_Fitted":
        check_choice("baseline", self.baseline, BASELINES)
        old, new, seed = _examples(sources), _examples(target), self.seed or 0
        # Target documents without mentions leave nothing to learn from.
        if new and self.baseline in TRAINING_SETS:
            screen = light_screen(TRAINING_SETS[self.baseline](old, new), seed)
        else:
            screen = light_screen(old, seed)
        if self.baseline == "continued":
            screen = continue_screen(screen, new, seed)
        return _Fitted(RankingModel((screen,)), None)


@dataclass(frozen=True, eq=False)
class _Fitted:
    model: RankingModel
    encoder: Encoder | None

    def predict(self, document: Document) -> IntArray:
        return self.model.links(_encodings([document], self.encoder)[0]).labels()


def _encodings(documents: Sequence[Document], encoder: Encoder | None) -> list[Encoding]:
    keys = [(spans_key(document), encoder) for document in documents]
    return shared_all(encode, [(d.text, d.mentions, encoder) for d in documents], keys)


def _examples(documents: Iterable[Document], encoder: Encoder | None = None) -> list[Example]:
    usable = in_training_order(documents)
    pairs = zip(_encodings(usable, encoder), usable, strict=True)
    return [Example.of(encoding, document.labels) for encoding, document in pairs]


def _train_on_sources(documents: list[Document], encoder: Encoder | None) -> RankingModel:
    examples = _examples(documents, encoder)
    unload()  # The encoder's work is done, and training needs the memory.
    return train_model(examples, ROUNDS)


def light_screen(examples: Sequence[Example], seed: int = 0) -> Screen:
    screen = train_screen(examples, seed, _LIGHT_EPOCHS, _LIGHT_WIDTH)
    # An augmented training set ends with the target's documents.
    return screen.for_copy(examples[-1].copy)
