"""NARC: brat standoff over text that has spaces between its words, and a sentence a line."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from corefadapt.data.document import Text
from corefadapt.data.formats import brat
from corefadapt.data.formats.assemble import Located, Notes
from corefadapt.data.formats.prose import text_of
from corefadapt.data.formats.tokens import cut


def read(path: Path, notes: Notes) -> Located:
    """One document. Its one type of span, `Markable`, says nothing of an entity."""
    for line, document in brat.read(path, notes, path.parent, _as_spaced):
        yield line, replace(document, types=(), done=True)


def _as_spaced(original: str, cuts: Iterable[int]) -> Text:
    words = cut((word.span() for word in re.finditer(r"\S+", original)), cuts)
    return text_of(original, words, (end.end() for end in re.finditer("\n", original)))
