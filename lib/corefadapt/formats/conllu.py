"""Reading CoNLL-U with CorefUD's chains.

Every notebook starts here, so the word rows of a document are split in one call and checked as
arrays. Line numbers are worked out only when something is wrong.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice, repeat
from pathlib import Path

import numpy as np

from corefadapt.document import Document, Syntax, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.formats.assemble import Located, Notes, assemble, interned, per_word
from corefadapt.formats.corefud import Cell, read_marks
from corefadapt.formats.textfile import BLANKS, blocks, check_size, fault, stem

COLUMNS = 10

_NEW_DOCUMENT = re.compile(r"\n#[ \t]*newdoc\b")
_BETWEEN_WORDS = re.compile(r"\n((?![0-9]+\t).*(?:\n(?![0-9]+\t).*)*)")
_WORD_ROW = re.compile(r"[0-9]+\t")
_OTHER_ROW = re.compile(r"[0-9]+([-.])[0-9]+\t")
_ANY_ROW = re.compile(r"^[0-9]", re.MULTILINE)
_METADATA = re.compile(
    r"#[ \t]*(newdoc(?: id)?|global\.Entity|meta::genre|meta::split|meta::syntax|speaker)"
    r"[ \t]*=[ \t]*(.*)"
)
_NUMBERS = {str(number): number for number in range(1000)} | {"_": -1}


@dataclass
class _Chunk:
    """The lines of one document, and what has been found between its word rows."""

    path: Path
    line: int
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    speakers: dict[int, str] = field(default_factory=dict)
    sentence_starts: list[int] = field(default_factory=lambda: [0])
    empty_nodes: list[Cell] = field(default_factory=list)

    def word_rows(self) -> Iterator[tuple[int, str]]:
        rows = enumerate(self.text.split("\n"), self.line)
        return ((number, row) for number, row in rows if _WORD_ROW.match(row))

    def blame_word(self, word: int, message: str) -> CorefAdaptError:
        number, _ = next(islice(self.word_rows(), word, None), (self.line, ""))
        return fault(self.path, number, message)

    def blame_row(self, row: str, message: str) -> CorefAdaptError:
        return fault(self.path, self.line + self.text.split("\n").index(row), message)

    def blame_cell(self, cell: Cell, message: str) -> CorefAdaptError:
        before, after, value = cell
        if before < after:
            return self.blame_word(before, message)
        rows = self.text.split("\n")
        return self.blame_row(next(r for r in rows if _OTHER_ROW.match(r) and value in r), message)


def read(path: Path, notes: Notes) -> Located:
    """The documents of a CoNLL-U file, one at a time."""
    attributes = ""
    for index, (line, text) in enumerate(_document_texts(path)):
        name = f"{stem(path)}-{index + 1}" if index else stem(path)
        with _collector_paused():
            document, attributes = parse(text, name, attributes, notes, path, line)
        yield line, document


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Parsing makes no cycles, yet its short-lived tuples would set off many collections."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def parse(
    text: str, name: str, attributes: str, notes: Notes, path: Path, line: int = 1
) -> tuple[Document, str]:
    """One document, and the `global.Entity` in force after it."""
    chunk = _Chunk(path, line, text)
    cells = _word_cells(chunk)
    words = interned(cells[1::COLUMNS])
    if not words:
        raise fault(path, line, "the document here has no words; add some or remove it")
    if "" in words:
        raise chunk.blame_word(words.index(""), 'the word is empty; write "_" if it is unknown')
    starts = tuple(start for start in dict.fromkeys(chunk.sentence_starts) if start < len(words))
    syntax = _syntax(chunk, cells, starts)
    misc = cells[9::COLUMNS]
    brackets = _attribute(misc, "Entity=")
    if chunk.empty_nodes:
        brackets = sorted(brackets + chunk.empty_nodes, key=lambda cell: cell[:2])
    metadata = chunk.metadata
    if "global.Entity" not in metadata and attributes:
        text = f"# global.Entity = {attributes}\n{text}"
    attributes = metadata.get("global.Entity", attributes)
    document = assemble(
        metadata.get("newdoc id") or metadata.get("newdoc") or name,
        metadata.get("meta::genre", ""),
        Text(words, starts, _speakers(chunk, starts, len(words)), syntax, _tags(misc)),
        read_marks(brackets, attributes, chunk.blame_cell, notes),
        notes,
        split=metadata.get("meta::split", ""),
        source=text,
    )
    return document, attributes


def _document_texts(path: Path) -> Iterator[tuple[int, str]]:
    """Cut the file before each group of comments that holds a `# newdoc`."""
    line, size = 1, 0
    parts: list[str] = []
    for block in blocks(path):
        done = 0
        for match in _NEW_DOCUMENT.finditer("\n" + block):
            text = "".join([*parts, block[done : match.start()]])
            cut = _start_of_last_comments(text)
            if _ANY_ROW.search(text, 0, cut):
                yield line, text[:cut]
                line += text.count("\n", 0, cut)
                text = text[cut:]
            elif _NEW_DOCUMENT.search("\n" + text):
                raise fault(path, line, "the document here has no words; add some or remove it")
            parts, done, size = [text], match.start(), 0
        parts.append(block[done:])
        size += len(block) - done
        check_size(path, line, size)
    yield line, "".join(parts)


def _start_of_last_comments(text: str) -> int:
    cut = len(text)
    while cut and text[previous := text.rfind("\n", 0, cut - 1) + 1] == "#":
        cut = previous
    return cut


def _word_cells(chunk: _Chunk) -> list[str]:
    """The fields of all word rows in one list. The other lines are noted in `chunk`."""
    runs = _BETWEEN_WORDS.split("\n" + chunk.text)
    count = 0
    for rows, between in zip(runs[::2], runs[1::2], strict=False):
        count += rows.count("\n")
        for row in between.split("\n"):
            if row[:1] == "#":
                if found := _METADATA.match(row):
                    _note_metadata(chunk, count, found[1], found[2].rstrip(BLANKS))
            elif row.strip(BLANKS):
                _note_other_row(chunk, count, row)
            else:
                chunk.sentence_starts.append(count)
    cells = "".join(runs[::2]).replace("\n", "\t").split("\t")
    del cells[0]
    if len(cells) == COLUMNS * count and "".join(cells[::COLUMNS]).isdecimal():
        return cells
    return [cell for number, row in chunk.word_rows() for cell in _fields(chunk.path, number, row)]


def _fields(path: Path, line: int, row: str) -> list[str]:
    fields = row.rstrip(BLANKS).split("\t")
    if len(fields) != COLUMNS:
        raise fault(path, line, _wrong_width(len(fields)))
    return fields


def _wrong_width(count: int) -> str:
    return f'the row has {count} columns; CoNLL-U needs 10, separated by tabs, with "_" for none'


def _note_metadata(chunk: _Chunk, word: int, key: str, value: str) -> None:
    if key == "speaker":
        chunk.speakers[word] = value
    else:
        chunk.metadata.setdefault(key, value)


def _note_other_row(chunk: _Chunk, word: int, row: str) -> None:
    """Check a multiword token or an empty node, and keep the latter's brackets."""
    fields = row.rstrip(BLANKS).split("\t")
    if len(fields) != COLUMNS:
        raise chunk.blame_row(row, _wrong_width(len(fields)))
    kind = _OTHER_ROW.match(row)
    if not kind:
        raise chunk.blame_row(row, f"{fields[0][:40]!r} is not a word id; write 3, 3-4 or 3.1")
    if kind[1] == ".":
        chunk.empty_nodes += [(word, word, cell[2]) for cell in _attribute(fields[9:], "Entity=")]


def _attribute(misc: list[str], key: str) -> list[Cell]:
    """The words whose MISC has this attribute, with its value."""
    find = re.compile(rf"{key}(?<![^|]{key})([^|]*[^| \r])").search
    return [
        (word, word + 1, found[1])
        for word, field in enumerate(misc)
        if key in field and (found := find(field))
    ]


def _integers(chunk: _Chunk, values: list[str], what: str) -> np.ndarray:
    try:
        return np.fromiter(map(_NUMBERS.__getitem__, values), np.int64, len(values))
    except KeyError:
        for word, value in enumerate(values):
            if value != "_" and not (value.isdecimal() and len(value) < 10):
                raise chunk.blame_word(
                    word, f"the {what} {value[:40]!r} is not a word's number; correct it"
                ) from None
        return np.array([-1 if value == "_" else int(value) for value in values])


def _syntax(chunk: _Chunk, cells: list[str], starts: tuple[int, ...]) -> Syntax | None:
    """Check the ids and trees. There is no syntax unless every word has a head."""
    count = len(cells) // COLUMNS
    lengths = np.diff([*starts, count])
    first = np.repeat(starts, lengths)
    expected = np.arange(count) - first + 1
    for word in np.flatnonzero(_integers(chunk, cells[::COLUMNS], "id") != expected)[:1]:
        raise chunk.blame_word(
            int(word),
            f"expected word {expected[word]}; number each sentence from 1, and leave a blank "
            "line between sentences",
        )
    local = _integers(chunk, cells[6::COLUMNS], "head")
    for word in np.flatnonzero(local > np.repeat(lengths, lengths))[:1]:
        raise chunk.blame_word(
            int(word), f"head {local[word]} is out of range; give a word of this sentence, or 0"
        )
    heads = np.where(local > 0, first + local - 1, -1)
    # Doubling the step takes every word to the root, which index -1 stands for, or into a cycle.
    ancestors = np.append(heads, -1)
    for _ in range(int(lengths.max()).bit_length()):
        ancestors = ancestors[ancestors]
    for word in ancestors[ancestors >= 0][:1]:
        raise chunk.blame_word(int(word), "the heads form a cycle here; correct the HEAD column")
    if local.min() < 0:
        return None
    lemmas, upos, xpos, feats, relations = (interned(cells[c::COLUMNS]) for c in (2, 3, 4, 5, 7))
    origin = chunk.metadata.get("meta::syntax", "corpus")
    return Syntax(lemmas, upos, xpos, feats, tuple(heads.tolist()), relations, origin)


def _speakers(chunk: _Chunk, starts: tuple[int, ...], count: int) -> tuple[str, ...]:
    if not chunk.speakers:
        return ()
    speakers: list[str] = []
    for start, end in zip(starts, (*starts[1:], count), strict=True):
        speakers += repeat(chunk.speakers.get(start, ""), end - start)
    return per_word(speakers)


def _tags(misc: list[str]) -> tuple[str, ...]:
    """Named-entity types from `NER=`, with or without a BIO prefix."""
    if "NER=" not in "".join(misc):
        return ()
    tags = [""] * len(misc)
    for word, _, tag in _attribute(misc, "NER="):
        tags[word] = "" if tag == "O" else re.sub("^[BIESLU]-", "", tag)
    return per_word(tags)
