"""Narrowing a corpus's key to some types of entity. No resolver is shown the types."""

from collections.abc import Collection
from dataclasses import replace

from corefadapt.data.document import Document


def only_types(document: Document, types: Collection[str]) -> Document:
    """The document with the entities of these types alone. One that gives no types has none."""
    marks = zip(document.mentions, document.labels, document.types, strict=False)
    kept = {mention: label for mention, label, kind in marks if kind in types}
    return replace(document.with_mentions(kept).with_labels(kept.values()), source="")
