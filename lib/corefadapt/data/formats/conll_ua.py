"""Reading CoNLL-UA, the exploded format of Universal Anaphora in which ARRAU is released."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corefadapt.data.document import Document, Span, Text
from corefadapt.data.formats.assemble import (
    Located,
    Mark,
    Notes,
    assemble,
    interned,
    join_pieces,
    per_word,
    such_as,
)
from corefadapt.data.formats.textfile import BLANKS, check_size, fault, stem, table_lines

_COMMENT = re.compile(r"#[ \t]*(global\.columns|newdoc|meta::genre|speaker)\b[^=]*=?(.*)")
_BRACKET = re.compile(r"(\()?([^()]*)(\))?")
_NOTHING = ("_", "-", "")
_OTHER_LAYERS = ("HEAD", "BRIDGING", "DISCOURSE_DEIXIS")
_TOKEN_ID = re.compile(r"[0-9]+([-.][0-9]+)?")


@dataclass
class _Draft:
    """A document as far as it has been read."""

    name: str
    stand_in: str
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
    for draft in _drafts(path, notes):
        yield draft.line, _document(path, draft, notes)


def _drafts(path: Path, notes: Notes) -> Iterator[_Draft]:
    columns: list[str] = []
    draft, announced, speaker = _Draft("", stem(path), 1), 0, ""
    for number, raw in table_lines(path, notes):
        line = raw.strip(BLANKS)
        draft.size += len(line)
        check_size(path, draft.line, draft.size)
        if not line:
            draft.starts.add(len(draft.rows))
            speaker = ""
        elif line[0] != "#":
            if word := _word(path, number, line, columns, notes):
                draft.rows.append((number, *word, speaker))
        elif comment := _COMMENT.match(line):
            key, value = comment[1], comment[2].strip(BLANKS)
            if key == "newdoc":
                if draft.rows or announced:
                    yield draft
                announced += 1
                draft = _Draft(value, f"{stem(path)}-{announced}", number)
            elif key == "global.columns":
                columns = value.split()
            elif key == "speaker":
                speaker = value
            else:
                draft.domain = value
    yield draft


def _word(
    path: Path, number: int, line: str, columns: list[str], notes: Notes
) -> tuple[str, str, str] | None:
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
    if len(fields) > len(columns):
        notes[such_as("rows with more columns than are declared", f"{path.name}:{number}")] += 1
    for column, value in zip(columns, fields, strict=False):
        if value not in _NOTHING and column in _OTHER_LAYERS:
            notes[such_as("cells in columns that are not read", column)] += 1
    if token[1]:
        notes["marks on empty nodes or multiword tokens, which were dropped"] += fields[
            identity
        ].count("(")
        return None
    return fields[0], fields[form] or "_", fields[identity]


def _document(path: Path, draft: _Draft, notes: Notes) -> Document:
    if not draft.rows:
        raise fault(path, draft.line, "the document here has no words; add some or remove it")
    _, ids, words, _, speakers = zip(*draft.rows, strict=True)
    marks: list[Mark] = []
    for markable in _markables(path, draft):
        chain, mention = markable.attributes["EntityID"], join_pieces(markable.pieces)
        notes["links to split antecedents, which are not identity"] += (
            "ElementOf" in markable.attributes
        )
        if chain.endswith("-Pseudo"):
            notes["non-referring markables, which are not mentions"] += 1
        else:
            marks.append((mention, chain, _minimal(path, markable, ids, mention.start)))
    starts = tuple(sorted(draft.starts - {len(words)}))
    text = Text(interned(words), starts, per_word(speakers))
    return assemble(
        draft.name or draft.stand_in, draft.domain, text, marks, notes, unnamed=not draft.name
    )


def _markables(path: Path, draft: _Draft) -> list[_Markable]:
    """The markables in the order they open. A repeated MarkableID adds a piece."""
    markables: list[_Markable] = []
    by_id: dict[str | None, _Markable] = {}
    stack: list[tuple[int, int, _Markable]] = []
    for word, (number, _, _, cell, _) in enumerate(draft.rows):
        for opens, body, closes in [] if cell in _NOTHING else _BRACKET.findall(cell)[:-1]:
            if opens or not closes:
                attributes = dict(item.partition("=")[::2] for item in body.split("|"))
                key, chain = attributes.get("MarkableID"), attributes.get("EntityID")
                markable = by_id.get(key) if key else None
                if not opens or not (markable or chain):
                    raise fault(
                        path, number, f'{cell[:40]!r} has no EntityID; open with "(EntityID=1|..."'
                    )
                if not markable or chain not in (None, markable.attributes["EntityID"]):
                    markable = by_id[key] = _Markable(number, attributes)
                    markables.append(markable)
                stack.append((number, word, markable))
            if closes:
                # A bracket closes the markable that it names, or else the latest.
                name = "" if opens else body.rpartition("=")[2].strip("|")
                places = reversed(range(len(stack)))
                place = next(
                    (i for i in places if not name or stack[i][2] is by_id.get(name)), None
                )
                if place is None:
                    raise fault(
                        path,
                        number,
                        f'"{name[:40]})" closes here but nothing is open for it; remove it',
                    )
                _, start, closed = stack.pop(place)
                closed.pieces.append((start, word + 1))
    if stack:
        raise fault(
            path, stack[0][0], 'a mention opens here and never closes; add ")" on its last word'
        )
    return markables


def _minimal(path: Path, markable: _Markable, ids: tuple[str, ...], start: int) -> Span | None:
    """Ids may start again with each sentence, so the search begins at the mention."""
    words = []
    for token in re.findall("[0-9]+", markable.attributes.get("Min", "")):
        places = itertools.chain(range(start, len(ids)), range(start - 1, -1, -1))
        if (word := next((place for place in places if ids[place] == token), None)) is None:
            raise fault(path, markable.line, "Min is out of range; give word ids of this document")
        words.append(word)
    return (min(words), max(words) + 1) if words else None
