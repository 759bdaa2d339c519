"""Checks on documents that a caller may have built by hand. The readers make their own."""

import os
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from corefadapt.data.document import Document, Mention, reading_order
from corefadapt.errors import CorefAdaptError

T = TypeVar("T")


def check_document(document: Document) -> None:
    """Refuse a document whose sentences, speakers or mentions do not fit its words."""
    if not isinstance(document, Document):
        raise CorefAdaptError(f"expected one Document, not a {type(document).__name__}")
    if problem := _problem(document):
        raise CorefAdaptError(f"{document.name}: {problem}")


def checked(documents: Iterable[Document], role: str, unique: bool = False) -> Iterator[Document]:
    """The documents, each checked as it passes. With `unique`, a repeated name is refused."""
    if isinstance(documents, str | os.PathLike):
        raise CorefAdaptError(f"the {role} must be documents; read them first with load_corpus")
    if not isinstance(documents, Iterable):
        raise CorefAdaptError(f"the {role} must be a list of documents; put a single one in [ ]")
    names = set()
    for document in documents:
        check_document(document)
        if unique and document.name in names:
            raise CorefAdaptError(
                f"the document name {document.name!r} is repeated in the {role}; rename one of them"
            )
        names.add(document.name)
        yield document


def at_least_one(items: Iterable[T], path: Path) -> Iterator[T]:
    """What is to be written. With nothing, a file of the user's would be emptied."""
    item = None
    for item in items:
        yield item
    if item is None:
        raise CorefAdaptError(f"{path}: there are no documents to write; give at least one")


def check_order(document: Document) -> None:
    """Refuse mentions that are not in reading order, on which training relies."""
    if any(a >= b for a, b in pairwise(map(reading_order, document.mentions))):
        raise CorefAdaptError(
            f"{document.name}: its mentions repeat or are out of order; "
            "build it with `with_mentions`"
        )


def _problem(document: Document) -> str:
    text, size = document.text, len(document.text.words)
    if isinstance(text.words, str) or not size:
        return "it has no words; give Text a tuple of them"
    edges = [*text.sentence_starts, size]
    if edges[0] != 0 or any(start >= end for start, end in pairwise(edges)):
        return f"sentence_starts must begin at 0 and rise, staying below the {size} words"
    for name, values, count, unit in [
        ("speakers", text.speakers, size, "word"),
        ("entity_tags", text.entity_tags, size, "word"),
        ("types", document.types, len(document.mentions), "mention"),
        ("names", document.names, len(document.mentions), "mention"),
    ]:
        if len(values) not in (0, count):
            return f"it has {len(values)} {name} for {count} {unit}s; give one a {unit}, or none"
    for mention in document.mentions:
        if not isinstance(mention, Mention):
            return f"{mention!r} is not a Mention; write Mention(start, end)"
        if not all(0 <= start < end <= size for start, end in mention.pieces()):
            return (
                f"the mention from {mention.start} to {mention.end} is empty or out of range; "
                f"`end` is excluded, and there are {size} words"
            )
    return ""
