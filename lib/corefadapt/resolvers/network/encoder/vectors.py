"""From an encoder's word vectors to what the ranker sees of each mention."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import metadata
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakSet

import numpy as np

from corefadapt.data.datasets import load_corpus
from corefadapt.data.document import Mention, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.mentions.structure import head_word, syntax_of
from corefadapt.resolvers.network.encoder import source
from corefadapt.resolvers.network.encoder.spacing import as_written
from corefadapt.runtime import cache
from corefadapt.runtime.arrays import FloatArray

if TYPE_CHECKING:
    from corefadapt.resolvers.network.encoder.network import Network

VARIABLE = "COREFADAPT_ENCODER"
_AXES, _SPREAD = 192, 0.35
_HEAD_SHARE = 0.6
_TINY = 1e-3


class MentionVectors(NamedTuple):
    """One row per mention. `heads` and `spans` have unit length, for comparing two mentions."""

    meanings: FloatArray
    heads: FloatArray
    spans: FloatArray


class Checkpoint(NamedTuple):
    """What a model stores in order to find its encoder again, and to refuse any other.

    `edition` says how a text is given to it. The first spaces straight quotation marks wrongly.
    """

    name: str
    revision: str
    checksum: str
    edition: int = 1

    @classmethod
    def find(cls, name: str | os.PathLike[str]) -> "Checkpoint":
        """The encoder in a folder, or of this name on the Hugging Face Hub."""
        name = os.fspath(name)
        folder, revision = source.locate(name)
        return cls(name if revision else str(folder.resolve()), revision, source.checksum(folder))

    def network(self, threads: int) -> "Network":
        names = (os.environ.get(VARIABLE, ""), self.name)
        return _network(names, self.revision, self.checksum, threads)


@dataclass(frozen=True, eq=False)
class Encoder:
    """Which encoder to run, and how to standardise and shorten its vectors."""

    name: str
    revision: str
    checksum: str
    mean: FloatArray
    deviation: FloatArray
    axes: FloatArray

    @cached_property
    def fingerprint(self) -> str:
        return cache.digest((self.checksum, _runtime(), self.mean, self.deviation, self.axes))

    def vectors(self, text: Text, mentions: Sequence[Mention], threads: int = 1) -> MentionVectors:
        """The vectors of one or more mentions. The number of threads does not change them."""
        network = Checkpoint(self.name, self.revision, self.checksum).network(threads)
        heads, spans, centre = _pooled(network, text, mentions)
        meanings = ((_blend(heads, spans) - self.mean) / self.deviation) @ self.axes
        # What a document's words have in common says nothing of which mentions corefer.
        for rows in (heads, spans):
            rows -= centre
            rows /= self.deviation
            rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), _TINY)
        return MentionVectors(meanings, heads, spans)


def open_encoder(name: str | os.PathLike[str]) -> Encoder:
    """The encoder in a folder, or of this name on the Hugging Face Hub.

    Its axes are the principal components of the bundled sample's mentions. They owe nothing to
    the corpus in use, so no test document shapes them and all folds share their features.
    """
    name, revision, checksum, _ = Checkpoint.find(name)
    sample = load_corpus("sample")

    def fit_axes() -> tuple[FloatArray, FloatArray, FloatArray]:
        network = _network((name,), revision, checksum, 1)
        rows = np.vstack([_blend(*_pooled(network, d.text, d.mentions)[:2]) for d in sample])
        mean, deviation = rows.mean(axis=0), rows.std(axis=0) + _TINY
        standard = (rows - mean) / deviation
        _, lengths, axes = np.linalg.svd(standard, full_matrices=False)
        # Halfway to whitening: the first axes still count for more, but do not drown the rest.
        axes = axes[:_AXES].T / np.sqrt(lengths[:_AXES] + _TINY)
        return mean, deviation, axes * _SPREAD / (standard @ axes).std()

    key = ("encoder axes", checksum, _runtime(), sample)
    return Encoder(name, revision, checksum, *cache.cached(key, fit_axes))


def unload() -> None:
    """Free the loaded network. It is loaded again if it is needed."""
    _network.cache_clear()


def _forget_after_fork() -> None:
    """A network's threads stay with the parent. Using it would hang, and so would freeing it."""
    _inherited.extend(_loaded)
    _network.cache_clear()


_loaded: "WeakSet[Network]" = WeakSet()
_inherited: "list[Network]" = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_after_fork)


def _runtime() -> list[str]:
    """The versions that could change the vectors, for cache keys."""
    return [metadata.version(name) for name in ("ctranslate2", "tokenizers")]


@lru_cache(maxsize=1)
def _network(names: tuple[str, ...], revision: str, checksum: str, threads: int) -> "Network":
    """The first of these encoders that has the checksum."""
    source.require_packages()
    from corefadapt.resolvers.network.encoder.network import Network

    faults = []
    for name in filter(None, names):
        try:
            folder, _ = source.locate(name, revision)
        except CorefAdaptError as error:
            faults.append(str(error))
            continue
        if source.checksum(folder) == checksum:
            _loaded.add(network := Network(folder, checksum, threads))
            return network
        faults.append(f"the encoder {name} is not the one that the model was trained with")
    raise CorefAdaptError(f"{'; '.join(faults)}; {VARIABLE} can name where it is now")


def _pooled(
    network: "Network", text: Text, mentions: Sequence[Mention]
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each mention's head word and the mean of its words, and the mean of all the words."""
    words, syntax = network.word_vectors(as_written(text.words)), syntax_of(text)
    heads = words[[head_word(mention, syntax) for mention in mentions]].astype(np.float32)
    spans = np.empty_like(heads)
    for row, mention in zip(spans, mentions, strict=True):
        words[mention.words()].mean(axis=0, dtype=np.float32, out=row)
    return heads, spans, words.mean(axis=0, dtype=np.float32)


def _blend(heads: FloatArray, spans: FloatArray) -> FloatArray:
    return _HEAD_SHARE * heads + (1 - _HEAD_SHARE) * spans
