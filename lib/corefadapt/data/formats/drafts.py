"""The comments that mark a draft, in the formats that have no field for it."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from pathlib import Path

from corefadapt.data.document import Document
from corefadapt.data.formats.textfile import text_stream

_MARK = "# meta::draft"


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
