"""The network as a method: training, adapting, resolving and storing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from dataclasses import dataclass, field, fields
from functools import cached_property
from importlib import util
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from corefadapt.arrays import FloatArray, IntArray
from corefadapt.document import Document, Mention, Text, renumber
from corefadapt.encoder import source
from corefadapt.encoder.vectors import Checkpoint
from corefadapt.errors import CorefAdaptError
from corefadapt.guidelines import marks_singletons
from corefadapt.neural.decode import entities
from corefadapt.runtime.parallel import job_count
from corefadapt.runtime.progress import track

if TYPE_CHECKING:
    from corefadapt.neural.inputs import Words
    from corefadapt.neural.network import Network
    from corefadapt.neural.reading import Reading
    from corefadapt.neural.training import Example

_RATE, _ADAPTING_RATE = 2e-3, 7e-4
# Adapting reads about this many words in all, within these numbers of epochs.
_ADAPTING_WORDS, _ADAPTING_EPOCHS = 160_000, (5, 16)
# Where singletons are dropped, a wrong span that stays alone costs nothing.
_LEAST_ODDS = {True: 0.0, False: -0.8}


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
    epochs: int = 16
    seed: int = 0
    pseudo_singletons: bool = True
    keeps_singletons: bool = field(default=True, init=False)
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
        from corefadapt.neural.training import new_network, train

        documents = _marked(sources or target)
        self._checkpoint = Checkpoint.find(self.encoder)
        self.encoder, self.keeps_singletons = self._checkpoint.name, marks_singletons(documents)
        with _torch_set_up(self.seed):
            examples = self._examples(documents)
            network = new_network(examples)
            train(network, examples, self.epochs, _RATE)
        self._keep(network)
        if sources and target:
            self._continue(target, mentions_only=False)
        return self

    def adapt(self, labelled: Sequence[Document], mentions_only: bool = False) -> Self:
        """A new resolver, trained further on these documents or on their spans alone."""
        adapted = copy(self)
        adapted._continue(labelled, mentions_only)
        return adapted

    def detect(self, text: Text) -> tuple[Mention, ...]:
        """The mentions, in reading order."""
        with _torch_set_up(self.seed):
            return tuple(self._read(text).mentions(_LEAST_ODDS[self.keeps_singletons]))

    def predict(self, document: Document) -> IntArray:
        """A chain label for each of the document's mentions."""
        return np.array(renumber(entities(*self._antecedents(document)).tolist()), np.int64)

    def link_scores(self, document: Document) -> LinkScores:
        """What a mention's probabilities leave of 1 is its chance of having no antecedent."""
        antecedents, chances = self._antecedents(document)
        anaphor, column = np.nonzero(chances[:, 1:])
        return LinkScores(anaphor, antecedents[anaphor, column], chances[anaphor, column + 1])

    def to_state(self) -> dict[str, Any]:
        return {own.name.lstrip("_"): getattr(self, own.name) for own in fields(self)}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        resolver = cls(**{own.name: state[own.name] for own in fields(cls) if own.init})
        resolver.keeps_singletons = bool(state["keeps_singletons"])
        resolver._checkpoint, resolver._weights = Checkpoint(*state["checkpoint"]), state["weights"]
        _ = resolver._network  # Weights that do not fit are refused now.
        return resolver

    def __getstate__(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self)}

    def _continue(self, labelled: Sequence[Document], mentions_only: bool) -> None:
        from corefadapt.neural.reading import Reading
        from corefadapt.neural.training import train

        documents, network = _marked(labelled), deepcopy(self._network)
        if not mentions_only:
            self.keeps_singletons = marks_singletons(documents)
        with _torch_set_up(self.seed):
            examples = self._examples(documents)
            for text, words, chains in examples:
                before = Reading(network, text, words)
                if mentions_only:
                    # Its own links stand in for the missing ones, so it does not forget to link.
                    labels = entities(*before.antecedents(list(chains)))
                    chains.update(zip(chains, labels.tolist(), strict=True))
                if self.pseudo_singletons and not self.keeps_singletons:
                    for span in before.mentions(0.0):
                        chains.setdefault(span, -1 - len(chains))
            size = sum(len(document.text.words) for document in documents)
            epochs = int(np.clip(_ADAPTING_WORDS // size, *_ADAPTING_EPOCHS))
            train(network, examples, epochs, _ADAPTING_RATE)
        self._keep(network)

    def _keep(self, network: "Network") -> None:
        """Round to half precision at once, so that saving changes no prediction."""
        self._weights = {name: w.half().numpy() for name, w in network.state_dict().items()}
        for stale in "_network", "_reading":
            vars(self).pop(stale, None)

    @cached_property
    def _network(self) -> "Network":
        import torch

        from corefadapt.neural.network import Network

        if not self._weights:
            raise CorefAdaptError("the network is not trained; call `fit` first")
        with torch.random.fork_rng(devices=[]):
            network = Network(len(self._weights["mean"]))
        network.load_state_dict({name: torch.tensor(w) for name, w in self._weights.items()})
        return network.eval()

    def _words(self, text: Text) -> "Words":
        from corefadapt.neural.inputs import words_of

        assert self._checkpoint
        return words_of(text, self._checkpoint.network(job_count()).word_vectors(text.words))

    def _examples(self, documents: Sequence[Document]) -> list["Example"]:
        from corefadapt.neural.training import Example

        return [
            Example(
                d.text, self._words(d.text), dict(zip(d.mentions, renumber(d.labels), strict=True))
            )
            for d in track(documents, "encoding documents", len(documents))
        ]

    def _read(self, text: Text) -> "Reading":
        """The last text's reading is kept, since `detect` is followed by `predict`."""
        from corefadapt.neural.reading import Reading

        reading = vars(self).get("_reading")
        if reading is None or reading.text != text:
            reading = self._reading = Reading(self._network, text, self._words(text))
        return reading

    def _antecedents(self, document: Document) -> tuple[IntArray, FloatArray]:
        with _torch_set_up(self.seed):
            return self._read(document.text).antecedents(document.mentions)


def _marked(documents: Sequence[Document]) -> Sequence[Document]:
    if not any(document.mentions for document in documents):
        raise CorefAdaptError("no document marks a mention; give the network annotated documents")
    return documents


@contextmanager
def _torch_set_up(seed: int) -> Iterator[None]:
    """Seed PyTorch and keep it to this process's cores, and then leave it as it was."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(min(threads, job_count()))
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
