"""What a set of annotation guidelines counts as an entity: stated, or as labels show it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corefadapt.data.document import Document
from corefadapt.runtime.arrays import FloatArray, IntArray

# In sets of five real documents, guidelines without singletons leave under 4% by accident, or 8%
# in CRAFT less its discontinuous mentions. Guidelines with them give over 30%.
_MOST_STRAYS = 0.1
_FEW_ENTITIES = 6


class Guidelines(NamedTuple):
    """With no `types` all count. `singletons` is "keep", "drop" or None. `like` names a corpus."""

    types: tuple[str, ...] = ()
    singletons: str | None = None
    like: str | None = None

    @property
    def keeps_singletons(self) -> bool | None:
        return None if self.singletons is None else self.singletons == "keep"


def count_singletons(documents: Iterable[Document]) -> tuple[int, int]:
    """How many entities are mentioned only once, and how many there are."""
    sizes = [len(chain) for document in documents for chain in document.chains()]
    return sizes.count(1), len(sizes)


def marks_singletons(documents: Iterable[Document]) -> bool:
    """Whether the annotation includes entities that are mentioned only once, strays apart."""
    alone, entities = count_singletons(documents)
    return alone > _MOST_STRAYS * entities and (alone > 1 or entities <= _FEW_ENTITIES)


def pooled(chances: FloatArray, labels: IntArray) -> FloatArray:
    """Each mention's row replaced by the mean of its chain's."""
    totals = np.zeros_like(chances)
    np.add.at(totals, labels, chances)
    return totals[labels] / np.bincount(labels)[labels, None].astype(chances.dtype)


def with_types(
    document: Document, chances: FloatArray, known: Sequence[str], wanted: Sequence[str]
) -> Document:
    """Give each chain its likeliest type. If some are `wanted`, keep the chains likely to be so."""
    allowed = pooled(chances, np.array(document.labels, np.int64)) * np.isin(known, wanted or known)
    typed = replace(document, types=tuple(known[best] for best in allowed.argmax(1)))
    return typed.keeping(allowed.sum(1) > 0.5)
