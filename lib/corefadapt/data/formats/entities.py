"""Chains from links, their types and names, and the comments that mark a draft."""

import hashlib
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

from corefadapt.data.document import Document
from corefadapt.data.formats.assemble import Notes, such_as
from corefadapt.data.formats.textfile import text_stream

_MARK = "# meta::draft"


def components(links: Iterable[tuple[Hashable, Hashable]]) -> dict[Hashable, Hashable]:
    """Map each linked item to one representative of its connected component."""
    parents: dict[Hashable, Hashable] = {}

    def root(item: Hashable) -> Hashable:
        while (parent := parents.setdefault(item, item)) != item:
            parents[item] = parents[parent]
            item = parent
        return item

    for first, second in links:
        first_root, second_root = root(first), root(second)
        parents[first_root] = second_root
    return {item: root(item) for item in parents}


def agreed_types(stated: Iterable[tuple[Hashable, str]], notes: Notes) -> dict[Hashable, str]:
    """Each chain's type, from those that its mentions state."""
    types: dict[Hashable, str] = {}
    for chain, kind in stated:
        if kind and types.setdefault(chain, kind) != kind:
            what = "mentions whose type is not the first in their chain, which was kept"
            notes[such_as(what, ascii(kind))] += 1
    return types


def by_chain(document: Document, values: Sequence[str]) -> dict[int, str]:
    """A document's types or names by label, in order of first mention, with "" for none."""
    found = dict.fromkeys(document.labels, "")
    for label, value in zip(document.labels, values, strict=False):
        found[label] = found[label] or value
    return found


def note_labelling_losses(document: Document, notes: Notes) -> None:
    """Count what only jsonlines holds."""
    if any(document.names):
        notes["documents written without the names of their chains, which .jsonl keeps"] += 1


def draft_marks(document: Document) -> list[str]:
    """Comments that say a document began as a draft, or is not done, for formats with no field."""
    holds = document.drafted, document.done is False
    return list(compress(_marks(document), holds)) if any(holds) else []


def marks_in(path: Path) -> set[str]:
    """The comments of `draft_marks` that a file holds."""
    with text_stream(path, errors="replace") as stream:
        return {line.strip() for line in stream if line.startswith(_MARK)}


def as_marked(document: Document, marks: set[str]) -> Document:
    """The document as the comments describe it. Once its chains are edited, it counts as done."""
    began, unchecked = (mark in marks for mark in _marks(document))
    return replace(document, drafted=began or None, done=False if unchecked else None)


def _marks(document: Document) -> Iterator[str]:
    chains = "|".join("".join(map(document.text.quote, chain)) for chain in document.chains())
    for kind, answers in ("", ""), ("_unchecked", chains):
        # Only letters and digits count, since formats split and space words in their own ways.
        content = re.sub(r"[^\w|]|_", "", "".join(document.text.words) + answers)
        yield f"{_MARK}{kind} = {hashlib.sha256(content.encode()).hexdigest()[:12]}"
