"""Reading CoNLL-UA, the exploded format of Universal Anaphora in which ARRAU is released."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corefadapt.document import Document, Span, Text
from corefadapt.formats.assemble import (
    Located,
    Mark,
    Notes,
    assemble,
    interned,
    join_pieces,
    per_word,
)
from corefadapt.formats.textfile import BLANKS, check_size, fault, numbered_lines, stem

_COMMENT = re.compile(r"#[ \t]*(global\.columns|newdoc|meta::genre|speaker)\b[^=]*=?(.*)")
_BRACKET = re.compile(r"\(([^()]*)|(\))|([^()]+)")
_TOKEN_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


@dataclass
class _Draft:
    """A document as far as it has been read."""

    name: str
    line: int
    domain: str = ""
    # The line, id, form, IDENTITY and speaker of each word.
    rows: list[tuple[int, str, str, str, str]] = field(default_factory=list)
    starts: set[int] = field(default_factory=lambda: {0})
    size: int = 0


@dataclass
class _Markable:
    line: int
    attributes: dict[str, str]
    pieces: list[Span] = field(default_factory=list)


def read(path: Path, notes: Notes) -> Located:
    """The documents of a file, one at a time."""
    for draft in _drafts(path):
        yield draft.line, _document(path, draft, notes)


def _drafts(path: Path) -> Iterator[_Draft]:
    columns: list[str] = []
    draft, announced, speaker = _Draft(stem(path), 1), 0, ""
    for number, raw in numbered_lines(path):
        line = raw.strip(BLANKS)
        draft.size += len(line)
        check_size(path, draft.line, draft.size)
        if not line:
            draft.starts.add(len(draft.rows))
            speaker = ""
        elif line[0] != "#":
            if word := _word(path, number, line, columns):
                draft.rows.append((number, *word, speaker))
        elif comment := _COMMENT.match(line):
            key, value = comment[1], comment[2].strip(BLANKS)
            if key == "newdoc":
                if draft.rows or announced:
                    yield draft
                announced += 1
                draft = _Draft(value or f"{stem(path)}-{announced}", number)
            elif key == "global.columns":
                columns = value.split()
            elif key == "speaker":
                speaker = value
            else:
                draft.domain = value
    yield draft


def _word(path: Path, number: int, line: str, columns: list[str]) -> tuple[str, str, str] | None:
    """The id, form and IDENTITY of a row, unless it is a multiword token or an empty node."""
    if "IDENTITY" not in columns or "FORM" not in columns:
        raise fault(path, number, 'no "# global.columns" above names FORM and IDENTITY; add it')
    identity, form = columns.index("IDENTITY"), columns.index("FORM")
    needed = max(len(columns) - 1, identity + 1, form + 1)
    fields = re.split(" *\t *", line)
    if len(fields) < needed:
        fields = re.split("[ \t]+", line)
    if len(fields) < needed:
        raise fault(
            path,
            number,
            f'the row has {len(fields)} columns and needs {len(columns)}; fill the rest with "_"',
        )
    token = _TOKEN_ID.fullmatch(fields[0])
    if not token:
        raise fault(path, number, f"{fields[0][:40]!r} is not a word id; number the words")
    return None if token[1] else (fields[0], fields[form] or "_", fields[identity])


def _document(path: Path, draft: _Draft, notes: Notes) -> Document:
    if not draft.rows:
        raise fault(path, draft.line, "the document here has no words; add some or remove it")
    _, ids, words, _, speakers = zip(*draft.rows, strict=True)
    positions = {token: index for index, token in enumerate(ids)}
    marks: list[Mark] = [
        (join_pieces(m.pieces), m.attributes["EntityID"], _minimal(path, m, positions))
        for m in _markables(path, draft)
        if not m.attributes["EntityID"].endswith("-Pseudo")
    ]
    starts = tuple(sorted(draft.starts - {len(words)}))
    text = Text(interned(words), starts, per_word(speakers))
    return assemble(draft.name, draft.domain, text, marks, notes)


def _markables(path: Path, draft: _Draft) -> list[_Markable]:
    """The markables in the order they open. A repeated MarkableID adds a piece."""
    markables: dict[object, _Markable] = {}
    stack: list[tuple[int, int, _Markable]] = []
    for word, (number, _, _, cell, _) in enumerate(draft.rows):
        if cell in ("_", "-"):
            continue
        for opening, closing, _ in _BRACKET.findall(cell):
            if closing:
                if not stack:
                    raise fault(path, number, 'a ")" closes here but nothing is open; remove it')
                _, start, markable = stack.pop()
                markable.pieces.append((start, word + 1))
                continue
            attributes = dict(item.partition("=")[::2] for item in opening.split("|"))
            key = attributes.get("MarkableID") or len(markables)
            if key not in markables and not attributes.get("EntityID"):
                raise fault(
                    path, number, f'{cell[:40]!r} has no EntityID; open with "(EntityID=1|..."'
                )
            stack.append((number, word, markables.setdefault(key, _Markable(number, attributes))))
    if stack:
        raise fault(
            path, stack[0][0], 'a mention opens here and never closes; add ")" on its last word'
        )
    return list(markables.values())


def _minimal(path: Path, markable: _Markable, positions: dict[str, int]) -> Span | None:
    tokens = re.findall("[0-9]+", markable.attributes.get("Min", ""))
    if any(token not in positions for token in tokens):
        raise fault(path, markable.line, "Min is out of range; give word ids of this document")
    words = [positions[token] for token in tokens]
    return (min(words), max(words) + 1) if words else None
