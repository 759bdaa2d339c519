"""The protocol that every method follows. Only `Resolver` is required of one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, Self, runtime_checkable

from corefadapt.data.document import Document, Mention, Text

if TYPE_CHECKING:
    from corefadapt.runtime.arrays import IntArray


@runtime_checkable
class Resolver(Protocol):
    """Learns from labelled documents, and gives each mention of a new one a chain label.

    The document that `predict` gets has its spans, each in a chain of its own.
    """

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self: ...
    def predict(self, document: Document) -> "IntArray": ...


@runtime_checkable
class FindsMentions(Protocol):
    """A detector, or a fitted resolver that needs none.

    `keeps_singletons` is false if the documents that it learnt from mark none.
    """

    keeps_singletons: bool

    def detect(self, text: Text) -> tuple[Mention, ...]: ...
