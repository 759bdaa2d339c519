"""The lines of a brat `.ann` file: its spans, and the links that say two are one entity."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corefadapt.data.document import Span
from corefadapt.data.formats.assemble import Notes, such_as
from corefadapt.data.formats.textfile import BLANKS, fault, numbered_lines

_SPAN = re.compile(r"(T\w+)[ \t]+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:[ \t](.*))?")
_RELATION = re.compile(r"(?:R\w+|\*)[ \t]+(\S+)((?:[ \t]+\S+){2,})")
_OTHER = re.compile(r"[AEMN#]\d*[ \t]")
_ID = re.compile(r"[TRAEMN#]\d+[ \t]|[*AM#]\t|\* +\S+ +T\d")
_IDENTITY = re.compile(
    r"(?i)co[-_]?ref(?:er(?:ence|ent|ential|s)?)?|ident(?:ity|ical)?|equiv(?:alen(?:t|ce))?"
    r"|alias(?:[-_]?of)?|same(?:[-_]?(?:as|entity))?"
)


class Marked(NamedTuple):
    """A span as its line gives it."""

    line: int
    kind: str
    pieces: list[Span]
    quoted: str


def annotations(path: Path, notes: Notes) -> tuple[dict[str, Marked], list[tuple[str, str]]]:
    """The spans by their ids, and the pairs of ids that are linked."""
    marked: dict[str, Marked] = {}
    related: list[tuple[int, list[str]]] = []
    seen = set()
    for number, line in _whole_lines(path):
        if line in seen:
            notes["repeated lines, which were read once"] += 1
        elif span := _SPAN.fullmatch(line):
            if span[1] in marked:
                raise fault(path, number, f"{span[1]} is used twice; give each span its own id")
            marked[span[1]] = Marked(number, span[2], _pieces(span), span[4] or "")
        elif relation := _RELATION.fullmatch(line):
            if _IDENTITY.fullmatch(relation[1]):
                related.append((number, [end.rpartition(":")[2] for end in relation[2].split()]))
            else:
                notes[such_as("relations other than Coref, which join nothing", relation[1])] += 1
        elif _OTHER.match(line):
            notes["attributes, events and notes, which were not read"] += 1
        else:
            raise fault(path, number, f"{line[:40]!r} is no line of brat standoff; correct it")
        seen.add(line)
    for number, names in related:
        if unknown := [name for name in names if name not in marked]:
            raise fault(path, number, f"{unknown[0][:40]!r} names no span; add it, or unlink it")
    return marked, [(first, other) for _, (first, *rest) in related for other in rest]


def _pieces(span: re.Match[str]) -> list[Span]:
    return [(int(start), int(end)) for start, end in map(str.split, span[3].split(";"))]


def _whole_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines, with a quote made whole again where a script wrote its line breaks as they are."""
    first, whole = 0, ""
    for number, raw in numbered_lines(path):
        if not (line := raw.strip(BLANKS)):
            continue
        if not _ID.match(line) and _has_room(whole, line):
            whole += f" {line}"
            continue
        if whole:
            yield first, whole
        first, whole = number, line
    if whole:
        yield first, whole


def _has_room(line: str, more: str) -> bool:
    """Whether a line is a span that is long enough for its quote to go on with this."""
    span = _SPAN.fullmatch(line)
    if span is None:
        return False
    return len(f"{span[4] or ''}{more}") <= sum(end - start for start, end in _pieces(span))
