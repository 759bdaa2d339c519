"""What a set of annotation guidelines counts as an entity."""

from collections.abc import Sequence

from corefadapt.document import Document

# Corpora without singletons have a few by accident: CRAFT has up to 9% once its discontinuous
# mentions are removed.
_LEAST_SINGLETON_SHARE = 0.15


def marks_singletons(documents: Sequence[Document], share: float = _LEAST_SINGLETON_SHARE) -> bool:
    """Whether the annotation includes entities that are mentioned only once."""
    sizes = [len(chain) for document in documents for chain in document.chains()]
    return sizes.count(1) > share * len(sizes)
