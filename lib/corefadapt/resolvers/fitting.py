"""Fitting any resolver without changing it, and on part of the documents at hand."""

import hashlib
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from corefadapt.data.document import Document, renumber
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.keys import digest
from corefadapt.runtime.sharing import remembered, shared


class NothingToLearn(CorefAdaptError):
    """A method has no documents of the kind it learns from. `evaluate` gives it no rows."""


def shuffled(documents: Iterable[Document], seed: int) -> list[Document]:
    """The documents in the order that this seed gives them. File order plays no part."""
    return sorted(
        documents, key=lambda document: hashlib.sha256(f"{seed}/{document.name}".encode()).digest()
    )


def by_name(documents: Iterable[Document]) -> list[Document]:
    """The documents in an order that file order does not change."""
    return sorted(documents, key=lambda document: document.name)


def by_domain_and_name(documents: Iterable[Document]) -> list[Document]:
    return sorted(documents, key=lambda document: (document.domain, document.name))


def spans_key(document: Document) -> str:
    """A cache key for what depends on a document's text and spans, and not on its chains."""
    # It is asked for thousands of times, so it is kept with the document, which never changes.
    if "_spans_key" not in vars(document):
        spans = repr(list(map(tuple, document.mentions)))
        vars(document)["_spans_key"] = digest((document.text, spans))
    return vars(document)["_spans_key"]


def seeded(resolver: Any, seed: int | None) -> Any:
    """A copy of a resolver. If its `seed` is None, it gets this one."""
    copy = deepcopy(resolver)
    if getattr(copy, "seed", 0) is None:
        object.__setattr__(copy, "seed", seed)
    return copy


def fit_copy(resolver: Any, sources: Sequence[Document], target: Sequence[Document] = ()) -> Any:
    """A fitted copy. A `fit` that returns nothing is taken to have changed its own object."""
    copy = deepcopy(resolver)
    fitted = copy.fit(list(sources), list(target))
    return copy if fitted is None else fitted


def fit_shared(resolver: Any, sources: Sequence[Document], target: Sequence[Document] = ()) -> Any:
    """`fit_copy`, done once for all tasks, or for a reader's class once in each process."""
    call = fit_copy, resolver, list(sources), list(target)
    if type(resolver).__module__.startswith("corefadapt."):
        return remembered(*call) if getattr(resolver, "holds_documents", False) else shared(*call)
    fitted = remembered(*call)
    # It may change as it predicts, so each task gets its own if it can be copied.
    with suppress(TypeError):
        return deepcopy(fitted)
    return fitted


def require_fitted(resolver: object, attribute: str) -> None:
    if attribute not in vars(resolver):
        raise CorefAdaptError(f"this {type(resolver).__name__} is not trained; call `fit` first")


def as_labels(predicted: Any, document: Document, method: object) -> IntArray:
    """A resolver's answer as chain numbers: a list, array or tensor of numbers, words or tuples."""

    def refuse(answer: str) -> CorefAdaptError:
        return CorefAdaptError(
            f"{document.name}: {method} predicted {answer}; `predict` must return one label per "
            "mention, in their order, and the same label for the mentions of one chain"
        )

    if isinstance(predicted, Mapping | Set | str | bytes) or not isinstance(predicted, Iterable):
        raise refuse(f"a {type(predicted).__name__}")
    labels = [_plain(label) for label in _plain(predicted)]
    if len(labels) != len(document.mentions):
        raise refuse(f"{len(labels)} labels for {len(document.mentions)} mentions")
    for label in labels:
        if not _is_label(label):
            raise refuse(f"the label {label!r:.40}")
    return np.array(renumber(labels), np.int32)


def _plain(value: Any) -> Any:
    """A tensor's numbers compare by identity, and so would each be a chain."""
    return value.tolist() if hasattr(value, "tolist") else value


def _is_label(value: object) -> bool:
    """Not a chance, a list of mentions, or what may stand for "in no chain"."""
    if isinstance(value, float):
        return value.is_integer()
    return value is not None and isinstance(value, Hashable)


@dataclass(frozen=True)
class SourceOnly:
    """A method that is never shown the target's labelled documents, and so is trained once."""

    method: Any
    seed: int | None = None

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Any:
        if not sources:
            raise NothingToLearn("there are no source documents; add another domain")
        return fit_shared(seeded(self.method, self.seed), sources)


@dataclass(frozen=True)
class TargetOnly:
    """A method that learns from the target's labelled documents alone."""

    method: Any
    seed: int | None = None

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Any:
        if not any(len(set(document.labels)) < len(document.labels) for document in target):
            raise NothingToLearn("no labelled document has a chain; label more documents")
        return fit_copy(seeded(self.method, self.seed), (), target)
