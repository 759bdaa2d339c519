"""Reading the CoNLL-2011/2012 columns of OntoNotes, LitBank and the reference scorer."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

from corefadapt.data.document import Document, Mention, Text
from corefadapt.data.formats.assemble import (
    Located,
    Mark,
    Notes,
    assemble,
    interned,
    per_word,
    such_as,
)
from corefadapt.data.formats.textfile import BLANKS, check_size, fault, stem, table_lines

FULL_WIDTH = 12
WORD, PARSE, SPEAKER, ENTITY = 3, 5, 9, 10
NOTHING = ("-", "_", "")

BEGIN = re.compile(r"#[ \t]*begin document\b[ \t]*(.*)")
_END = re.compile(r"#[ \t]*end document")
_TITLE = re.compile(r"\((.*)\);?(?:[ \t]*part[ \t]+([0-9]{1,9}))?")
_METADATA = re.compile(r"# (domain|split) = (.+)")
_BRACKET = re.compile(r"(\()?([^\s()|*]+)(\))?")
_CELL = re.compile(r"(?:\|?\(?[^\s()|*]++\)?+)++")
# SACR's converter puts this where others have a bar.
_UNDERSCORE = re.compile(r"(?<=\))_|_(?=\()")
_TAG = re.compile(r"[A-Z$]{2,5}|[\W\d_]*")
_DIGIT = re.compile("[0-9]")
_SPACES = re.compile(" +")
_TABS = re.compile("[ \t]*\t[ \t]*")
_LETTERED = "ids with a letter (CRAFT's discontinuous pieces), read as chains of their own"
_WIDE_ROWS = "rows with extra columns, in which a word may have been cut at a space"

Row = tuple[int, list[str]]


def read(path: Path, notes: Notes) -> Located:
    """The documents of a file, one for each part."""
    lines: list[str] = []
    metadata: dict[str, str] = {}
    first = size = count = 0
    for number, line in table_lines(path, notes):
        if lines and BEGIN.match(line):
            break
        if lines or BEGIN.match(line):
            first, size = (first, size + len(line)) if lines else (number, 0)
            check_size(path, first, size)
            lines.append(line)
            if _END.match(line):
                count += 1
                stand_in = f"{stem(path)}-{count}" if count > 1 else stem(path)
                yield first, _document(path, first, lines, stand_in, metadata, notes)
                lines, metadata = [], {}
        elif found := _METADATA.match(line):
            metadata[found[1]] = found[2].rstrip(BLANKS)
        elif line.strip(BLANKS) and not line.startswith("#"):
            raise fault(
                path, number, 'this row is in no document; put "#begin document (NAME);" above it'
            )
    if lines:
        raise fault(path, first, 'this document never ends; add "#end document" after its last row')


def document_name(header: str) -> str:
    """The name in a `#begin document` line. Parts after the first get `_part1`, `_part2`..."""
    title = BEGIN.sub(r"\1", header, count=1).strip(BLANKS)
    found = _TITLE.fullmatch(title)
    if not found:
        return title
    part = int(found[2] or 0)
    return f"{found[1]}_part{part}" if part else found[1]


def split_row(line: str) -> list[str]:
    """The fields of a row; none for a blank line or a comment."""
    bare = line.strip(BLANKS)
    if "\t" not in bare:
        fields = _SPACES.split(bare) if bare else []
    elif " " in bare or "\t\t" in bare:
        fields = _TABS.split(bare)
        if len(fields) < 5:  # Too few for a token to hold a space: tabs and spaces are mixed.
            fields = _SPACES.split(" ".join(fields))
    else:
        fields = bare.split("\t")
    if not fields or _is_cell(fields[-1]):
        return fields
    if bare[0] == "#" and "\t" not in bare:
        return []
    # A tab at the end opens an empty last column.
    return [*fields, ""] if line.rstrip(" ").endswith("\t") else fields


def _is_cell(field: str) -> bool:
    return field in NOTHING or bool(("(" in field or ")" in field) and _CELL.fullmatch(field))


def _document(
    path: Path, first: int, lines: list[str], stand_in: str, metadata: dict[str, str], notes: Notes
) -> Document:
    rows: list[Row] = []
    starts = {0: None}
    for number, line in enumerate(lines[1:-1], first + 1):
        if fields := split_row(line):
            rows.append((number, fields))
        elif not line.strip(BLANKS):
            starts[len(rows)] = None
    name = document_name(lines[0])
    if not rows:
        raise fault(path, first, "the document here has no words; add some or remove it")
    width = _width([fields for _, fields in rows])
    _check_width(path, rows, width)
    word = word_column([fields for _, fields in rows])
    full = width == FULL_WIDTH and word == WORD
    if word != min(width - 2, WORD):
        notes[f"documents whose words were taken from column {word + 1}"] += 1
    if width <= WORD + 1:
        wide = [number for number, fields in rows if len(fields) > width]
        notes.update(such_as(_WIDE_ROWS, f"{path.name}:{number}") for number in wide)
    if full and rows[0][1][PARSE].startswith("("):
        notes["documents whose tags and parse bits are not used as syntax"] += 1
    text = Text(
        interned(fields[word] for _, fields in rows),
        tuple(start for start in starts if start < len(rows)),
        _speakers(rows) if full else (),
        entity_tags=_entity_tags(rows) if full else (),
    )
    return assemble(
        name or stand_in,
        metadata.get("domain", ""),
        text,
        _marks(path, rows, notes),
        notes,
        split=metadata.get("split", ""),
        source="\n".join(lines),
        unnamed=not name,
    )


def _width(rows: list[list[str]]) -> int:
    """The columns that every row must have. OntoNotes adds one for each predicate."""
    widths = Counter(min(len(fields), FULL_WIDTH) for fields in rows)
    return max(2, max(widths, key=lambda width: (widths[width], width)))


def word_column(rows: list[list[str]]) -> int:
    """The first column that does not merely label or number the rows. It is usually the fourth."""
    last = _width(rows) - 2
    for index in range(last):
        column, following = ([row[at] for row in rows] for at in (index, index + 1))
        repeats = sum(above == below for above, below in pairwise(column))
        # Numbers are the words themselves if what follows is their tags, or blanks.
        if index >= WORD:
            is_numeric = len(column) > 2 and "".join(column).isdecimal()
            is_label = is_numeric and not all(map(_TAG.fullmatch, following))
        elif all(map(_DIGIT.search, set(column))):
            is_label = not {"CD", "NUM"}.issuperset(following)
        else:
            is_label = repeats >= len(column) // 2
        if not is_label:
            return index
    return last


def _check_width(path: Path, rows: list[Row], width: int) -> None:
    for number, fields in rows:
        if len(fields) < width:
            raise fault(
                path,
                number,
                f'the row has {len(fields)} columns and needs {width}; fill the rest with "-"',
            )


def _speakers(rows: list[Row]) -> tuple[str, ...]:
    return per_word(["" if row[SPEAKER] in NOTHING else row[SPEAKER] for _, row in rows])


def _entity_tags(rows: list[Row]) -> tuple[str, ...]:
    """Spread `(PERSON*`, `*`, `*)` over their words."""
    tags = []
    current = ""
    for _, fields in rows:
        field = fields[ENTITY]
        if field[0] == "(":
            current = field[1:].partition("(")[0].rstrip("*)")
        tags.append(current)
        if field[-1] == ")":
            current = ""
    return per_word(tags)


def _marks(path: Path, rows: list[Row], notes: Notes) -> list[Mark]:
    """The mentions in the order they open."""
    marks: list[Mark] = []
    stacks: dict[str, list[int]] = {}
    for word, (number, fields) in enumerate(rows):
        cell = fields[-1]
        if cell in NOTHING:
            continue
        brackets = _BRACKET.findall(_UNDERSCORE.sub("|", cell)) if _CELL.fullmatch(cell) else []
        for opens, chain, closes in brackets or [("", "", "")]:
            if opens:
                if not closes:
                    stacks.setdefault(chain, []).append(len(marks))
                if chain[-1].islower() and chain[:-1].isdecimal():
                    notes[such_as(_LETTERED, chain)] += 1
                marks.append((Mention(word, word + 1), chain, None))
            elif not stacks.get(chain):
                cause = (
                    f'chain {chain} closes here but is not open; add "({chain}" on its first word'
                    if closes
                    else f'the last column is {cell[:40]!r}; it must hold brackets such as "(7" '
                    'and "7)", or "-" (a spreadsheet turns "(7)" into "-7")'
                )
                raise fault(path, number, cause)
            elif closes:  # An id with no bracket only says that the word is inside the mention.
                slot = stacks[chain].pop()
                marks[slot] = (Mention(marks[slot][0].start, word + 1), chain, None)
    if unclosed := [slot for stack in stacks.values() for slot in stack]:
        mention, chain, _ = marks[min(unclosed)]
        raise fault(
            path,
            rows[mention.start][0],
            f'chain {chain} opens here and never closes; add "{chain})" on its last word',
        )
    return marks
