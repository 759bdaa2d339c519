"""A mention ranker: each mention chooses among its candidate antecedents, or starts an entity."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.fitting import by_domain_and_name, spans_key
from corefadapt.resolvers.network.encoder.source import checksum, locate
from corefadapt.resolvers.network.encoder.vectors import Encoder, open_encoder, unload
from corefadapt.resolvers.ranker.continued import continue_model
from corefadapt.resolvers.ranker.decode import NO_LINKS, Links
from corefadapt.resolvers.ranker.features.encoding import Encoding
from corefadapt.resolvers.ranker.model import RankingModel, train_model
from corefadapt.resolvers.ranker.screen import Example
from corefadapt.runtime import scope
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.files import expanded
from corefadapt.runtime.keys import digest
from corefadapt.runtime.parallel import job_count
from corefadapt.runtime.progress import track
from corefadapt.runtime.sharing import shared, shared_all

_FEWEST_TO_REPORT = 100
_FEWEST_SOURCE_MENTIONS, _LARGEST_TARGET_SHARE = 3000, 0.25
_POOLED_SOURCE_WEIGHT = 0.5


@dataclass(eq=False)
class Ranker:
    """A small network shortlists antecedents, and LightGBM reranks them with entity features.

    It learns from the sources, and then a little more from the target. If the sources are small,
    or the target is large beside them, it learns from both at once. Under `evaluate`, tasks share
    their documents' features and their source models.

    encoder: a pretrained RoBERTa, or its name. The network then sees each mention's vector too.
    trees: whether to keep the trees, or only the screens that they correct.
    union: whether always to learn from all documents at once, and from each alike.
    rounds: the number of trees.
    """

    encoder: Any = None
    trees: bool = True
    union: bool = False
    rounds: int = 250
    seed: int = 0
    model: RankingModel | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.rounds < 0 or self.seed < 0:
            raise CorefAdaptError(f"rounds is {self.rounds} and seed {self.seed}; give 0 or more")

    @property
    def versioned_as(self) -> tuple[str, ...]:
        return ("encoder",) if self.encoder else ()

    @property
    def fingerprint(self) -> str:
        """A folder's name does not show that the encoder in it has been replaced."""
        if isinstance(self.encoder, str) and expanded(self.encoder).is_dir():
            return digest((vars(self), checksum(locate(self.encoder)[0])))
        return ""

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        if isinstance(self.encoder, str):
            self.encoder = open_encoder(self.encoder)
        if self.union:
            sources, target = [*sources, *target], []
        new = examples_of(target, self.encoder)
        if should_pool(sources, target):
            old = examples_of(sources, self.encoder)
            lighter = [replace(example, weight=_POOLED_SOURCE_WEIGHT) for example in old]
            model = train_model([*lighter, *new], self.rounds, self.seed)
        else:
            asked = by_domain_and_name(sources), self.encoder, self.rounds, self.seed
            trained = shared(_train, *asked) if scope.is_open() else _train(*asked)
            model = continue_model(trained, new, self.seed)
        self.model = model if self.trees else RankingModel(model.screens)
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
        return model.links(_encodings([document], self.encoder)[0])

    def predict(self, document: Document) -> IntArray:
        """One chain label per mention."""
        return self.link_scores(document).labels()

    def to_state(self) -> dict[str, Any]:
        return {
            "rounds": self.rounds,
            "seed": self.seed,
            "encoder": self.encoder and asdict(self.encoder),
            "model": self._fitted().to_state(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        encoder = state["encoder"] and Encoder(**state["encoder"])
        model = RankingModel.from_state(state["model"])
        return cls(encoder, rounds=state["rounds"], seed=state["seed"], model=model)

    def _fitted(self) -> RankingModel:
        if self.model is None:
            raise CorefAdaptError("this ranker is not trained; call fit first")
        return self.model


def should_pool(sources: Sequence[Document], target: Sequence[Document]) -> bool:
    """Whether the target is too large a part of the data to be left until the end."""
    old, new = (sum(len(document.mentions) for document in side) for side in (sources, target))
    return new > 0 and (old < _FEWEST_SOURCE_MENTIONS or new > _LARGEST_TARGET_SHARE * old)


def examples_of(documents: Iterable[Document], encoder: Encoder | None = None) -> list[Example]:
    usable = by_domain_and_name(document for document in documents if document.mentions)
    pairs = zip(_encodings(usable, encoder), usable, strict=True)
    return [Example.of(encoding, document.labels) for encoding, document in pairs]


def _encodings(documents: Sequence[Document], encoder: Encoder | None) -> list[Encoding]:
    if scope.is_open():
        keys = [(spans_key(document), encoder) for document in documents]
        return shared_all(Encoding, [(d.text, d.mentions, encoder) for d in documents], keys)
    is_slow = len(documents) > (1 if encoder else _FEWEST_TO_REPORT)
    each = track(documents, "Describing documents", len(documents)) if is_slow else documents
    return [Encoding(d.text, d.mentions, encoder, job_count() if encoder else 1) for d in each]


def _train(
    sources: list[Document], encoder: Encoder | None, rounds: int, seed: int
) -> RankingModel:
    examples = examples_of(sources, encoder)
    unload()  # The encoder's work is done, and training needs the memory.
    return train_model(examples, rounds, seed)
