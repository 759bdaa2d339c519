"""A mention ranker: each mention chooses among its candidate antecedents, or starts an entity."""

from collections.abc import Iterable, Sequence
from copy import copy
from threading import Lock
from typing import Any, Self
from weakref import WeakKeyDictionary

from corefadapt.data.document import Document, Mention, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.network.encoder.vectors import Encoder
from corefadapt.resolvers.ranker.continued import continue_model
from corefadapt.resolvers.ranker.decode import NO_LINKS, Links
from corefadapt.resolvers.ranker.features.encoding import Encoding, encode
from corefadapt.resolvers.ranker.model import RankingModel, train_model
from corefadapt.resolvers.ranker.screen import Example
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.parallel import job_count
from corefadapt.runtime.progress import track

ROUNDS = 250
_FEWEST_TO_REPORT = 100
# A study puts the same few documents to one ranker after another. Long ones are too large to keep,
# and an encoding goes when its text does.
_TEXTS_REMEMBERED, _MENTIONS_REMEMBERED, _MOST_IN_ONE = 300, 12_000, 800
_REMEMBERED: WeakKeyDictionary[Text, dict[tuple[Mention, ...], Encoding]] = WeakKeyDictionary()
_REMEMBERING = Lock()


def in_training_order(documents: Iterable[Document]) -> list[Document]:
    """The documents that have mentions, in an order that file order does not change."""
    return sorted((d for d in documents if d.mentions), key=lambda d: (d.domain, d.name))


def examples_of(documents: Iterable[Document], encoder: Encoder | None = None) -> list[Example]:
    documents = ordered = in_training_order(documents)
    if encoder or len(ordered) >= _FEWEST_TO_REPORT:
        documents = track(ordered, "Describing documents", len(ordered))
    return [Example.of(_encode(d, encoder), d.labels) for d in documents]


def _encode(document: Document, encoder: Encoder | None) -> Encoding:
    text, mentions = document.text, document.mentions
    if encoder or len(mentions) > _MOST_IN_ONE:
        return encode(text, mentions, encoder, job_count() if encoder else 1)
    with _REMEMBERING:
        known = _REMEMBERED[text] = _REMEMBERED.pop(text, {})
        if mentions not in known:
            known[mentions] = encode(text, mentions)
        while len(_REMEMBERED) > _TEXTS_REMEMBERED or _mentions_remembered() > _MENTIONS_REMEMBERED:
            _REMEMBERED.pop(next(iter(_REMEMBERED), text), None)
        return known[mentions]


def _mentions_remembered() -> int:
    return sum(len(mentions) for known in _REMEMBERED.values() for mentions in known)


class Ranker:
    """A small network shortlists antecedents, and LightGBM reranks them with entity features.

    It trains on the union of the source and target documents. `rounds` is the number of trees.
    With an `encoder`, the network also sees each mention's pretrained vector.
    """

    def __init__(self, rounds: int = ROUNDS, seed: int = 0, encoder: Encoder | None = None) -> None:
        if rounds < 0 or seed < 0:
            raise CorefAdaptError(f"rounds is {rounds} and seed is {seed}; neither may be negative")
        self.rounds = rounds
        self.seed = seed
        self.encoder = encoder
        self.model: RankingModel | None = None

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        examples = examples_of([*sources, *target], self.encoder)
        self.model = train_model(examples, self.rounds, self.seed)
        return self

    def adapt(self, labelled: Sequence[Document]) -> Self:
        """A new ranker, which is this one trained a little further on these documents."""
        adapted, examples = copy(self), examples_of(labelled, self.encoder)
        adapted.model = continue_model(self._fitted(), examples, self.seed)
        return adapted

    def link_scores(self, document: Document) -> Links:
        """The probability of each plausible link. It reads only the text and the spans."""
        model = self._fitted()
        if not document.mentions:
            return NO_LINKS
        return model.links(_encode(document, self.encoder))

    def predict(self, document: Document) -> IntArray:
        """One chain label per mention."""
        return self.link_scores(document).labels()

    def to_state(self) -> dict[str, Any]:
        return {
            "rounds": self.rounds,
            "seed": self.seed,
            "encoder": self.encoder and self.encoder.to_state(),
            "model": self._fitted().to_state(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        ranker = cls(
            state["rounds"], state["seed"], state.get("encoder") and Encoder(**state["encoder"])
        )
        ranker.model = RankingModel.from_state(state["model"])
        return ranker

    def _fitted(self) -> RankingModel:
        if self.model is None:
            raise CorefAdaptError("this ranker is not trained; call fit first")
        return self.model
