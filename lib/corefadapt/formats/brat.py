"""Reading brat standoff: X.ann marks the characters of X.txt."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corefadapt.document import Span
from corefadapt.formats import companions
from corefadapt.formats.assemble import Located, Mark, Notes, assemble, join_pieces, such_as
from corefadapt.formats.brat_types import entity_type
from corefadapt.formats.entities import agreed_types
from corefadapt.formats.links import components
from corefadapt.formats.prose import split_text
from corefadapt.formats.sgml import Tokenised
from corefadapt.formats.textfile import BLANKS, exact_text, fault, numbered_lines, stem, suffix

_SPAN = re.compile(r"(T\w+)[ \t]+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:[ \t](.*))?")
_RELATION = re.compile(r"(?:R\w+|\*)[ \t]+(\S+)((?:[ \t]+\S+){2,})")
_OTHER = re.compile(r"[AEMN#]\d*[ \t]")
_IDENTITY = re.compile(r"(?i)co-?ref(?:er(?:ence|ent|s)?)?|ident(?:ity|ical)?|equiv")


class _Marked(NamedTuple):
    line: int
    kind: str
    pieces: list[Span]
    quoted: str

    def fits(self, text: str) -> bool:
        inside = all(start < end <= len(text) for start, end in self.pieces)
        actual = " ".join(text[start:end] for start, end in self.pieces)
        return inside and (not self.quoted or actual.split() == self.quoted.split())


def annotation_of(path: Path) -> Path | None:
    """The .ann file beside a text, if there is one."""
    return companions.named(path.parent, f"{stem(path)}.ann") if suffix(path) == ".txt" else None


def read(path: Path, notes: Notes, root: Path | None = None) -> Located:
    """One document, which is named by its place under `root` as plain texts are."""
    marked, links = _annotations(path, notes)
    edges = (edge for own in marked.values() for piece in own.pieces for edge in piece)
    text = split_text(_text_for(path, list(marked.values())), edges)
    if not text.words:
        raise fault(path, 1, f"{stem(path)}.txt is empty; fill it, or remove both files")
    words, chains = Tokenised(text, *map(list, zip(*text.offsets, strict=True))), components(links)
    marks: list[Mark] = []
    for name, own in marked.items():
        pieces = [found for piece in own.pieces if (found := words.words_in(piece))]
        if not pieces:
            raise fault(path, own.line, "the mention covers no word; correct its offsets")
        marks.append((join_pieces(pieces), chains.get(name, name), None))
    if not marks:
        notes[such_as("texts in which nothing is marked", path.name)] += 1
    folder = path.parent.relative_to(root) if root and root.is_dir() else Path()
    stated = ((chains.get(name, name), entity_type(own.kind)) for name, own in marked.items())
    types = agreed_types(stated, notes)
    yield 1, assemble((folder / stem(path)).as_posix(), "", text, marks, notes, types=types)


def _annotations(path: Path, notes: Notes) -> tuple[dict[str, _Marked], list[tuple[str, str]]]:
    marked: dict[str, _Marked] = {}
    related: list[tuple[int, list[str]]] = []
    for number, line in _lines(path):
        if span := _SPAN.fullmatch(line):
            if span[1] in marked:
                raise fault(path, number, f"{span[1]} is used twice; give each span its own id")
            pieces = [(int(a), int(b)) for a, b in map(str.split, span[3].split(";"))]
            marked[span[1]] = _Marked(number, span[2], pieces, span[4] or "")
        elif relation := _RELATION.fullmatch(line):
            if _IDENTITY.fullmatch(relation[1]):
                related.append((number, [end.rpartition(":")[2] for end in relation[2].split()]))
            else:
                notes[such_as("relations other than Coref, which join nothing", relation[1])] += 1
        elif _OTHER.match(line):
            notes["attributes, events and notes, which were not read"] += 1
        else:
            raise fault(path, number, f"{line[:40]!r} is no line of brat standoff; correct it")
    for number, names in related:
        if unknown := [name for name in names if name not in marked]:
            raise fault(path, number, f"{unknown[0][:40]!r} names no span; add it, or unlink it")
    return marked, [(first, other) for _, (first, *rest) in related for other in rest]


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    return ((n, bare) for n, line in numbered_lines(path) if (bare := line.strip(BLANKS)))


def _text_for(path: Path, marked: list[_Marked]) -> str:
    """The text as the offsets count it. Git and editors change line ends and byte-order marks."""
    source = companions.named(path.parent, f"{stem(path)}.txt")
    if source is None:
        raise fault(path, 1, f"{stem(path)}.txt is missing; put the text beside its annotation")
    saved = exact_text(source)
    unix = re.sub(r"\r*\n", "\n", saved)
    for text in saved, unix, unix.replace("\n", "\r\n"), f"\ufeff{saved}":
        if all(own.fits(text) for own in marked):
            return text
    line, _, pieces, quoted = next(own for own in marked if not own.fits(saved))
    raise fault(
        path,
        line,
        f"the offsets give {saved[pieces[0][0] : pieces[-1][1]][:60]!r} but the annotation quotes "
        f"{quoted[:60]!r}; restore {source.name} as it was when it was annotated",
    )
