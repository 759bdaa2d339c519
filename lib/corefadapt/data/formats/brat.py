"""brat standoff: X.ann marks the characters of X.txt. brat opens a folder of ours as it is."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from string import digits
from typing import NamedTuple
from unicodedata import normalize

from corefadapt.data.document import Document, Mention, Span, Text
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, components, mention_at
from corefadapt.data.formats.drafts import draft_marks
from corefadapt.data.formats.prose import split_marked
from corefadapt.data.formats.textfile import BLANKS, fault, numbered_lines, stem, suffix, whole_text

# The type of a span that says nothing. Others give its entity's type or, if numbered, its chain.
GENERIC = "Mention"

_SPAN = re.compile(r"(T\w+)[ \t]+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:[ \t](.*))?")
_RELATION = re.compile(r"(?:R\w+|\*)[ \t]+(\S+)((?:[ \t]+\S+){2,})")
_OTHER = re.compile(r"[AEMN#]\d*[ \t]")
_ID = re.compile(r"[TRAEMN#]\d+[ \t]|[*AM#]\t|\* +\S+ +T\d")
_IDENTITY = re.compile(
    r"(?i)co[-_]?ref(?:er(?:ence|ent|ential|s)?)?|ident(?:ity|ical)?|equiv(?:alen(?:t|ce))?"
    r"|alias(?:[-_]?of)?|same(?:[-_]?(?:as|entity))?"
)
# What tools count in place of characters, with the encoding and the bytes in one.
_UNITS = {"UTF-16 units": ("utf-16-le", 2), "bytes": ("utf-8", 1)}
_ESCAPED = re.compile(r"_x((?:10|[1-9A-F])?[0-9A-F]{4})_")
# LitBank puts the form of the mention before the type of its entity.
_FORM = re.compile(r"\A(?:PROP|NOM|PRON)_(?=[A-Z]{3}\Z)")
_SPACING = re.compile(r"\s|\\[nr]")
_ANNOTATION = """\
[entities]
{types}

[relations]
Coref\tArg1:<ENTITY>, Arg2:<ENTITY>
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""
_VISUAL = """\
[labels]

[drawing]
SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken
ARC_DEFAULT\tcolor:black, arrowHead:triangle-5
"""
# brat's own splitter would end sentences inside mentions.
_TOOLS = """\
[options]
Tokens\ttokenizer:whitespace
Sentences\tsplitter:newline
Validation\tvalidate:all
Annotation-log\tlogfile:<NONE>
"""
# An annotation is one line, so brat wants a span cut wherever Python would end one.
_WITHIN_A_LINE = re.compile(r"\S(?:[^\t\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")
# brat takes few characters in a type. A final digit would make it the name of a chain.
_UNFIT = re.compile(rf"[^A-Za-z0-9_-]|_(?=x[0-9A-F]{{4}})|[0-9]\Z|\A-|\AM(?={GENERIC[1:]}\Z)")
_UNSAFE = re.compile(r'[\0-\x1f<>:"\\|?*]|(?<![^/])[./]|/$')


class Marked(NamedTuple):
    """A span as its line gives it."""

    line: int
    kind: str
    pieces: list[Span]
    quoted: str


def annotation_of(path: Path) -> Path | None:
    """The .ann file beside a text, if there is one."""
    return companions.named(path.parent, f"{stem(path)}.ann") if suffix(path) == ".txt" else None


def read(path: Path, notes: Notes, root: Path, split: Callable = split_marked) -> Located:
    """One document, which is named by its place under `root` as plain texts are."""
    marked, links = _annotations(path, notes)
    original, marked = _fitted(path, marked, notes)
    edges = (edge for own in marked.values() for piece in own.pieces for edge in piece)
    text = split(original, edges)
    if not text.words:
        raise fault(path, 1, f"{stem(path)}.txt is empty; fill it, or remove both files")
    mentions = {n: mention_at(text.offsets, m.pieces, path, m.line) for n, m in marked.items()}
    if not mentions:
        notes["texts in which nothing is marked", path.name] += 1
    chains = components(links) or _chains_by_type(marked, mentions, notes)
    # Of two spans on the same words, the one in a chain counts and the other may give its type.
    marks = [(m, chains[name]) for name, m in mentions.items() if name in chains]
    linked = dict(reversed(marks))
    marks += [(m, name) for name, m in mentions.items() if m not in linked]
    types: dict[Hashable, str] = {}
    for name, own in marked.items():
        kind = _entity_type(own.kind) if links or name not in chains else ""
        if kind and types.setdefault(linked.get(mentions[name], name), kind) != kind:
            what = "mentions whose type is not the first in their chain, which was kept"
            notes[what, ascii(kind)] += 1
    typed = [Mark(mention, chain, type=types.get(chain, "")) for mention, chain in marks]
    folder = path.parent.relative_to(root) if root.is_dir() else Path()
    yield 1, assemble((folder / stem(path)).as_posix(), "", text, typed, notes)


def _entity_type(span_type: str) -> str:
    """The entity's type that a span type stands for, with "" for none."""
    if span_type == GENERIC:
        return ""
    return _ESCAPED.sub(lambda escaped: chr(int(escaped[1], 16)), _FORM.sub("", span_type))


def _chains_by_type(
    marked: dict[str, Marked], mentions: dict[str, Mention], notes: Notes
) -> dict[Hashable, Hashable]:
    """The chains of a file with no links, if most mentions have a type such as `Ada-0`."""
    numbered = {name: own.kind for name, own in marked.items() if own.kind[-1] in digits}
    if 2 * len({mentions[name] for name in numbered}) > len(set(mentions.values())):
        example = next(iter(numbered.values()))[:40]
        notes["texts whose chains were read from numbered span types", example] += 1
        return {name: ("type", kind) for name, kind in numbered.items()}
    kinds = [own.kind for own in marked.values() if own.kind != GENERIC]
    notes[
        "texts with no links, in which each span is an entity alone; link them with Coref, or "
        "number the types that name chains, as in Ada-1"
    ] += len(set(kinds)) < len(kinds)
    return {}


def _annotations(path: Path, notes: Notes) -> tuple[dict[str, Marked], list[tuple[str, str]]]:
    """The spans by their ids, and the pairs of ids that are linked."""
    marked: dict[str, Marked] = {}
    related: list[tuple[int, list[str]]] = []
    seen = set()
    for number, line in _whole_lines(path).items():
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
                notes["relations other than Coref, which join nothing", relation[1]] += 1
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


def _whole_lines(path: Path) -> dict[int, str]:
    """The lines, with a quote made whole again where a script wrote its line breaks as they are."""
    lines: dict[int, str] = {}
    first = room = 0  # The latest annotation's line, and how much more its span could quote.
    for number, raw in numbered_lines(path):
        if not (line := raw.strip(BLANKS)):
            continue
        if _ID.match(line) or len(line) > room:
            first = number
        lines[first] = f"{lines.get(first, '')} {line}".lstrip(" ")
        span = _SPAN.fullmatch(lines[first])
        room = sum(end - start for start, end in _pieces(span)) - len(span[4] or "") if span else 0
    return lines


def _fitted(path: Path, marked: dict[str, Marked], notes: Notes) -> tuple[str, dict[str, Marked]]:
    """The text as it was annotated, and its spans in characters.

    Git and editors change line ends, accents and byte-order marks.
    """
    source = companions.required(path, path.parent, f"{stem(path)}.txt")
    saved = whole_text(source, exact=True)
    unix = re.sub(r"\r*\n", "\n", saved)
    accents = normalize("NFC", saved), normalize("NFD", saved)
    for text in dict.fromkeys(
        [saved, unix, unix.replace("\n", "\r\n"), *accents, f"\ufeff{saved}"]
    ):
        if all(_fits(own, text) for own in marked.values()):
            return text, marked
        for unit in _UNITS:
            moved = _in_characters(marked, text, *_UNITS[unit])
            if all(_fits(own, text) for own in moved.values()):
                notes[f"texts whose offsets count {unit}, and were read so"] += 1
                return text, moved
    line, _, pieces, quoted = next(own for own in marked.values() if not _fits(own, saved))
    raise fault(
        path,
        line,
        f"the offsets give {saved[pieces[0][0] : pieces[-1][1]][:60]!r} but the annotation quotes "
        f"{quoted[:60]!r}; restore {source.name} as it was when it was annotated",
    )


def _fits(own: Marked, text: str) -> bool:
    """Tools quote a line break as a space, as nothing or as an escape."""
    inside = all(0 <= start < end <= len(text) for start, end in own.pieces)
    actual = "".join(text[start:end] for start, end in own.pieces)
    return inside and (not own.quoted or _SPACING.sub("", actual) == _SPACING.sub("", own.quoted))


def _in_characters(
    marked: dict[str, Marked], text: str, encoding: str, width: int
) -> dict[str, Marked]:
    units = accumulate((len(character.encode(encoding)) // width for character in text), initial=0)
    places = {unit: place for place, unit in enumerate(units)}
    return {
        name: own._replace(pieces=[(places.get(a, -1), places.get(b, -1)) for a, b in own.pieces])
        for name, own in marked.items()
    }


def render(documents: Iterable[Document], notes: Notes) -> Iterator[tuple[str, str]]:
    """Each file's path in the folder, and its content."""
    kinds = {GENERIC}
    for document in documents:
        text = document.text if document.text.original else _spelt_out(document.text)
        name = _UNSAFE.sub("_", document.name) or "_"
        notes["documents whose names were changed to make names of files"] += name != document.name
        kinds.update(map(_span_type, set(document.types)))
        yield f"{name}.txt", text.original
        yield f"{name}.ann", "".join(_lines(document, text))
        if marks := draft_marks(document):  # brat shows an error for a comment in the .ann file.
            yield f"{name}.draft.conf", "".join(f"{mark}\n" for mark in marks)
    yield "annotation.conf", _ANNOTATION.format(types="\n".join(sorted(kinds)))
    yield "visual.conf", _VISUAL
    yield "tools.conf", _TOOLS


def _span_type(entity_type: str) -> str:
    """The span type that stands for an entity's type."""
    return _UNFIT.sub(lambda unfit: f"_x{ord(unfit[0]):04X}_", entity_type) or GENERIC


def _lines(document: Document, text: Text) -> Iterator[str]:
    names = {mention: f"T{number}" for number, mention in enumerate(document.mentions, 1)}
    types = document.by_chain(document.types)
    for mention, label in zip(document.mentions, document.labels, strict=True):
        stretches = (text.characters(Mention(*piece)) for piece in mention.pieces())
        parts = [part for own in stretches for part in _WITHIN_A_LINE.finditer(text.original, *own)]
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        quoted = " ".join(part[0] for part in parts)
        yield f"{names[mention]}\t{_span_type(types[label])} {offsets}\t{quoted}\n"
    # Not equivalences: deleting one of their arcs in brat takes both its ends out of the chain.
    links = (link for chain in document.chains() for link in pairwise(chain))
    for number, (earlier, later) in enumerate(links, 1):
        yield f"R{number}\tCoref Arg1:{names[later]} Arg2:{names[earlier]}\n"


def _spelt_out(text: Text) -> Text:
    """A corpus's words with spaces between them, and a blank line after each sentence."""
    ends = {end - 1 for _, end in text.sentences()}
    words = [word.strip() or "_" for word in text.words]
    parts = [word + ("\n\n" if index in ends else " ") for index, word in enumerate(words)]
    starts = accumulate(map(len, parts), initial=0)
    offsets = ((start, start + len(word)) for start, word in zip(starts, words, strict=False))
    return replace(text, original="".join(parts), offsets=tuple(offsets))
