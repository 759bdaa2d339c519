"""A document's entities by name: the cast, and the table that a spreadsheet opens."""

import csv
import io
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from corefadapt.data.document import Document, Mention
from corefadapt.report.wording import naming_mention, printed, speaker_of, wording
from corefadapt.runtime.spreadsheet import text_cell

_COLUMNS = ("document", "name", "type", "mentions", "wordings", "first_place")
_LINE_END = re.compile(r"\r\n?|\n")


class Entity(NamedTuple):
    """One chain. `wordings` are its distinct phrases, the commonest first. `type` may be ""."""

    name: str
    type: str
    mentions: tuple[Mention, ...]
    wordings: tuple[str, ...]
    first_place: str


def entities(document: Document) -> list[Entity]:
    """The document's entities, the most mentioned first."""
    text = printed(document.text)
    types, names = (
        dict(zip(document.mentions, own, strict=False)) for own in (document.types, document.names)
    )
    lines = [0, *(end.end() for end in _LINE_END.finditer(document.text.original))]
    found = []
    for chain in sorted(document.chains(), key=len, reverse=True):
        first, best = chain[0], naming_mention(text, chain)
        name = names.get(first) or speaker_of(text, chain) or wording(text, best or first)
        wordings = Counter(wording(text, mention) for mention in chain).most_common()
        if document.text.original:
            place = _place("line", "column", lines, text.offsets[first.start][0])
        else:
            place = _place("sentence", "word", text.sentence_starts, first.start)
        found.append(Entity(name, types.get(first, ""), tuple(chain), tuple(dict(wordings)), place))
    return found


def entity_table(documents: Iterable[Document]) -> Iterator[str]:
    """CSV with a row for each entity. Its byte-order mark tells a spreadsheet that it is UTF-8."""
    yield f"\ufeff{','.join(_COLUMNS)}\r\n"
    for document in documents:
        rows = io.StringIO()
        for own in entities(document):
            cells = [document.name, own.name, own.type, str(len(own.mentions))]
            cells += " | ".join(own.wordings), own.first_place
            csv.writer(rows).writerow(map(text_cell, cells))
        yield rows.getvalue()


def _place(unit: str, part: str, starts: list[int] | tuple[int, ...], at: int) -> str:
    number = bisect_right(starts, at)
    return f"{unit} {number}, {part} {at - starts[number - 1] + 1}"
