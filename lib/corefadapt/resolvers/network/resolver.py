"""The network as a method: training, adapting, resolving and storing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, fields
from functools import cached_property
from importlib import util
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from corefadapt.data.document import Document, Mention, Text, renumber
from corefadapt.data.guidelines import marks_singletons
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.network.decode import entities
from corefadapt.resolvers.network.encoder import source
from corefadapt.resolvers.network.encoder.vectors import Checkpoint
from corefadapt.runtime import scope
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.memory import collector_paused
from corefadapt.runtime.parallel import job_count
from corefadapt.runtime.progress import track
from corefadapt.runtime.sharing import shared

if TYPE_CHECKING:
    from corefadapt.resolvers.network.inputs import Words
    from corefadapt.resolvers.network.layers import Network
    from corefadapt.resolvers.network.reading import Judged, Reading
    from corefadapt.resolvers.network.training import Example

_RATE, _WORDS_A_STEP = 2e-3, 1200
# Each snippet is then read once or twice in all.
_WORDS_A_NEW_SNIPPET = 60
# Where singletons are dropped, a wrong span that stays alone costs nothing.
_LEAST_ODDS = {True: 0.0, False: -0.8}
_FIRST_PROCESS = os.getpid()


class LinkScores(NamedTuple):
    """One entry a possible link. Mentions are numbered as in the document."""

    anaphor: IntArray
    antecedent: IntArray
    probability: FloatArray


@dataclass
class Neural:
    """Finds mentions and links them, from words, sentences and speakers alone.

    `encoder` is a RoBERTa: a folder, or a name on the Hugging Face Hub. `epochs` are the passes
    over the sources. With `pseudo_singletons`, the spans that the network finds and a target
    without singletons leaves unmarked stay mentions while it adapts.
    """

    encoder: str = source.SUGGESTED
    epochs: int = 26
    seed: int = 0
    pseudo_singletons: bool = True
    keeps_singletons: bool = field(default=True, init=False)
    entity_types: tuple[str, ...] = field(default=(), init=False)
    # How many mentions it looks back, and whether each speaker's I must have a chain of its own.
    _reach: int = field(default=2400, init=False, repr=False)
    _follows_speakers: bool = field(default=True, init=False, repr=False)
    _checkpoint: Checkpoint | None = field(default=None, init=False, repr=False)
    _weights: dict[str, FloatArray] = field(default_factory=dict, init=False, repr=False)

    needs_syntax: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if missing := [name for name in ("torch", *source.PACKAGES) if not util.find_spec(name)]:
            raise source.EncoderUnavailable(
                f"the network needs {', '.join(missing)}; in corefadapt's checkout, run "
                "`pip install '.[neural]'` (on Linux, first take PyTorch's small CPU build, as "
                "pytorch.org/get-started/locally shows)"
            )
        if self.epochs < 1:
            raise CorefAdaptError(f"epochs is {self.epochs}; give 1 or more")

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        """Train on the sources and then adapt to the target, or train on whichever there is."""
        from corefadapt.resolvers.network import training

        documents = _marked(sources or target)
        self._checkpoint = Checkpoint.find(self.encoder)
        self.encoder, self.keeps_singletons = self._checkpoint.name, marks_singletons(documents)
        self.entity_types = _types_of(documents)
        sizes = [len(document.text.words) for document in documents]
        words = sum(size for size in sizes if size >= training.WORDS_FOR_A_SNIPPET)
        snippets = training.snippets(documents, words // _WORDS_A_NEW_SNIPPET, self.seed)
        with _torch_set_up(self.seed):
            examples, short = self._examples(documents), self._examples(snippets)
            network = training.new_network(examples, len(self.entity_types))
            training.train(network, examples, self.epochs, _RATE, _WORDS_A_STEP, short)
        self._keep(network)
        return self.adapt(target) if sources and target else self

    def adapt(
        self,
        labelled: Sequence[Document],
        mentions_only: bool = False,
        keeps_singletons: bool | None = None,
    ) -> Self:
        """A new resolver, trained further on these documents or on their spans alone."""
        from corefadapt.resolvers.network.adapting import continue_training

        documents, adapted = _marked(labelled), copy(self)
        if keeps_singletons is not None:
            adapted.keeps_singletons = keeps_singletons
        elif not mentions_only:
            adapted.keeps_singletons = marks_singletons(documents)
        adapted.entity_types = tuple(dict.fromkeys(self.entity_types + _types_of(documents)))
        with _torch_set_up(self.seed):
            continue_training(
                adapted._network,
                adapted._examples(documents),
                own_links=mentions_only,
                own_types=bool(self.entity_types),
                own_singletons=self.pseudo_singletons and not adapted.keeps_singletons,
            )
        adapted._keep(adapted._network)
        return adapted

    def detect(self, text: Text) -> tuple[Mention, ...]:
        """The mentions, in reading order."""
        with _torch_set_up(self.seed):
            return tuple(self._read(text).mentions(_LEAST_ODDS[self.keeps_singletons]))

    def predict(self, document: Document) -> IntArray:
        """A chain label for each of the document's mentions."""
        antecedents, chances, _ = self._judged(document)
        voices = self._read(document.text).voices(document.mentions)
        labels = entities(antecedents, chances, voices if self._follows_speakers else {})
        return np.array(renumber(labels.tolist()), np.int64)

    def type_chances(self, document: Document) -> FloatArray:
        """Mentions × `entity_types`: how likely each is of each, before its chain is considered."""
        return self._judged(document).types

    def link_scores(self, document: Document) -> LinkScores:
        """What a mention's probabilities leave of 1 is its chance of having no antecedent."""
        antecedents, chances, _ = self._judged(document)
        anaphor, column = np.nonzero(chances[:, 1:])
        return LinkScores(anaphor, antecedents[anaphor, column], chances[anaphor, column + 1])

    def to_state(self) -> dict[str, Any]:
        return {own.name.lstrip("_"): getattr(self, own.name) for own in fields(self)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        resolver = cls(**{own.name: state[own.name] for own in fields(cls) if own.init})
        resolver.keeps_singletons = bool(state["keeps_singletons"])
        resolver.entity_types = tuple(state["entity_types"])
        resolver._reach = int(state["reach"])
        resolver._follows_speakers = bool(state["follows_speakers"])
        resolver._checkpoint, resolver._weights = Checkpoint(*state["checkpoint"]), state["weights"]
        _ = resolver._network  # Weights that do not fit are refused now.
        return resolver

    def __getstate__(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self)}

    def _keep(self, network: "Network") -> None:
        """Round to half precision at once, so that saving changes no prediction."""
        self._weights = {name: w.half().numpy() for name, w in network.state_dict().items()}
        for stale in "_network", "_reading", "_judgement":
            vars(self).pop(stale, None)

    @cached_property
    def _network(self) -> "Network":
        with collector_paused():  # Importing PyTorch makes many objects, and no garbage.
            import torch

        from corefadapt.resolvers.network.layers import Network

        if not self._weights:
            raise CorefAdaptError("the network is not trained; call `fit` first")
        with _torch_set_up(self.seed):
            network = Network(len(self._weights["mean"]), len(self.entity_types))
            network.load({name: torch.tensor(w) for name, w in self._weights.items()})
        return network.eval()

    def _words(self, text: Text) -> "Words":
        """The encoder is most of the time, so a study keeps each text's vectors in the cache."""
        from corefadapt.resolvers.network.inputs import words_of

        assert self._checkpoint
        asked = text, self._checkpoint
        return shared(words_of, *asked) if scope.is_open() else words_of(*asked)

    def _examples(self, documents: Sequence[Document]) -> list["Example"]:
        from corefadapt.resolvers.network.training import Example

        rows = np.eye(len(self.entity_types), dtype="f")
        certain = dict(zip(self.entity_types, rows, strict=True))
        return [
            Example(
                d.text,
                self._words(d.text),
                dict(zip(d.mentions, renumber(d.labels), strict=True)),
                {m: certain[kind] for m, kind in zip(d.mentions, d.types, strict=False) if kind},
            )
            for d in track(documents, "encoding documents", len(documents))
        ]

    def _read(self, text: Text) -> "Reading":
        """The last text's reading is kept, since `detect` is followed by `predict`."""
        from corefadapt.resolvers.network.reading import Reading

        reading = vars(self).get("_reading")
        if reading is None or reading.text != text:
            reading = self._reading = Reading(self._network, text, self._words(text))
        return reading

    def _judged(self, document: Document) -> "Judged":
        """The last judgement is kept too, since `predict` is followed by `type_chances`."""
        asked, judged = vars(self).get("_judgement", (None, None))
        if asked != (document.text, document.mentions):
            with _torch_set_up(self.seed):
                judged = self._read(document.text).judge(document.mentions, self._reach)
            self._judgement = (document.text, document.mentions), judged
        return judged


def _types_of(documents: Sequence[Document]) -> tuple[str, ...]:
    return tuple(sorted({kind for document in documents for kind in document.types} - {""}))


def _marked(documents: Sequence[Document]) -> Sequence[Document]:
    if not any(document.mentions for document in documents):
        raise CorefAdaptError("no document marks a mention; give the network annotated documents")
    return documents


@contextmanager
def _torch_set_up(seed: int) -> Iterator[None]:
    """Seed PyTorch and keep it to this process's cores, and then leave it as it was."""
    import torch

    threads = torch.get_num_threads()
    # OpenMP's threads do not survive a fork, and a child that waited for them would hang.
    torch.set_num_threads(min(threads, job_count()) if os.getpid() == _FIRST_PROCESS else 1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
