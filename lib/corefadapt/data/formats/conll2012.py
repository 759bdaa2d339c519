"""The CoNLL-2011/2012 columns of OntoNotes, LitBank and the reference scorer, which takes ours."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

from corefadapt.data.document import Document, Mention
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, new_text
from corefadapt.data.formats.brackets import Matcher, brackets_by_word, expressible_labels
from corefadapt.data.formats.drafts import draft_marks
from corefadapt.data.formats.textfile import (
    BLANKS,
    NO_WORDS,
    check_size,
    fault,
    one_line,
    table_lines,
)
from corefadapt.data.formats.wrapping import unbroken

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
# In CRAFT, all that is marked 7a is one discontinuous mention of chain 7.
_LETTERED = re.compile("([0-9]+)[a-z]+")
_WIDE_ROWS = "rows with extra columns, in which a word may have been cut at a space"
_PART = re.compile(r"(.+)_part([1-9][0-9]{0,8})")
_SPACE = re.compile(r"[ \t\r\n\f\v]+")


def read(path: Path, notes: Notes) -> Located:
    """The documents of a file, one for each part."""
    lines: list[str] = []
    metadata: dict[str, str] = {}
    first = size = 0
    for number, line in table_lines(path, notes):
        if lines and BEGIN.match(line):
            break
        if lines or BEGIN.match(line):
            first, size = (first, size + len(line)) if lines else (number, 0)
            check_size(path, first, size)
            lines.append(line)
            if _END.match(line):
                yield first, _document(path, first, lines, metadata, notes)
                lines, metadata = [], {}
        elif found := _METADATA.match(line):
            metadata[found[1]] = found[2].rstrip(BLANKS)
        elif line.strip(BLANKS) and not line.startswith("#"):
            raise fault(
                path, number, 'this row is in no document; put "#begin document (NAME);" above it'
            )
    if lines:
        raise fault(path, first, 'this document never ends; add "#end document" after its last row')


def _name(header: str) -> str:
    """The name in a `#begin document` line. Parts after the first get `_part1`, `_part2`..."""
    title = BEGIN.sub(r"\1", header, count=1).strip(BLANKS)
    found = _TITLE.fullmatch(title)
    if not found:
        return title
    part = int(found[2] or 0)
    return f"{found[1]}_part{part}" if part else found[1]


def _split_row(line: str) -> list[str]:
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
    last = fields[-1] if fields else ""
    if last in NOTHING or (("(" in last or ")" in last) and _CELL.fullmatch(last)):
        return fields
    if bare[0] == "#" and "\t" not in bare:
        return []
    # A tab at the end opens an empty last column.
    return [*fields, ""] if line.rstrip(" ").endswith("\t") else fields


def _document(
    path: Path, first: int, lines: list[str], metadata: dict[str, str], notes: Notes
) -> Document:
    by_line: dict[int, list[str]] = {}
    starts = []
    for number, line in enumerate(lines[1:-1], first + 1):
        if row := _split_row(line):
            by_line[number] = row
        elif not line.strip(BLANKS):
            starts.append(len(by_line))
    if not (rows := list(by_line.values())):
        raise fault(path, first, NO_WORDS)
    width = _width(rows)
    for number, row in by_line.items():
        if len(row) < width:
            cause = f"the row has {len(row)} columns and needs {width}"
            raise fault(path, number, f'{cause}; fill the rest with "-"')
        if width <= WORD + 1 and len(row) > width:
            notes[_WIDE_ROWS, f"{path.name}:{number}"] += 1
    word = _word_column(rows)
    if word != min(width - 2, WORD):
        notes[f"documents whose words were taken from column {word + 1}"] += 1
    full = rows if width == FULL_WIDTH and word == WORD else []
    if full and rows[0][PARSE].startswith("("):
        notes["documents whose tags and parse bits are not used as syntax"] += 1
    speakers = ["" if row[SPEAKER] in NOTHING else row[SPEAKER] for row in full]
    text = new_text([row[word] for row in rows], starts, speakers, _entity_tags(full))
    name, marks = _name(lines[0]), _marks(path, by_line, notes)
    domain, split = metadata.get("domain", ""), metadata.get("split", "")
    return assemble(name, domain, text, marks, notes, split=split, source="\n".join(lines))


def _width(rows: list[list[str]]) -> int:
    """The columns that every row must have. OntoNotes adds one for each predicate."""
    widths = Counter(min(len(fields), FULL_WIDTH) for fields in rows)
    return max(2, max(widths, key=lambda width: (widths[width], width)))


def _word_column(rows: list[list[str]]) -> int:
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


def _entity_tags(rows: list[list[str]]) -> list[str]:
    """Spread `(PERSON*`, `*`, `*)` over their words."""
    tags = []
    current = ""
    for row in rows:
        field = row[ENTITY]
        if field[0] == "(":
            current = field[1:].partition("(")[0].rstrip("*)")
        tags.append(current)
        if field[-1] == ")":
            current = ""
    return tags


def _marks(path: Path, by_line: dict[int, list[str]], notes: Notes) -> list[Mark]:
    """The mentions in the order they open."""
    matcher = Matcher(partial(fault, path))
    for word, (number, row) in enumerate(by_line.items()):
        if (cell := row[-1]) in NOTHING:
            continue
        brackets = _BRACKET.findall(_UNDERSCORE.sub("|", cell)) if _CELL.fullmatch(cell) else []
        for opens, chain, closes in brackets or [("", "", "")]:
            if opens:
                matcher.open(number, word, chain)
            if closes:
                matcher.close(number, word + 1, chain)
            # An id with no bracket only says that the word is inside the mention.
            elif not any(pair.name == chain for pair in reversed(matcher.waiting)):
                raise fault(
                    path,
                    number,
                    f'the last column is {cell[:40]!r}; it must hold brackets such as "(7" '
                    'and "7)", or "-" (a spreadsheet turns "(7)" into "-7")',
                )
    pieces = defaultdict(list)
    for number, pair in enumerate(matcher.pairs()):
        if lettered := _LETTERED.fullmatch(pair.name):
            notes["ids with a letter, read as the pieces of one mention", pair.name] += 1
        key = (lettered[1], pair.name) if lettered else (pair.name, str(number))
        pieces[key].append((pair.start, pair.end))
    return [Mark(Mention.covering(spans), chain) for (chain, _), spans in pieces.items()]


def render(documents: Iterable[Document], notes: Notes) -> Iterator[str]:
    """The text of each document. Its domain goes above it, where scorers do not look."""
    for document in documents:
        header, rows = document.source.partition("\n")[0], source_columns(document)
        if not rows or _name(header) != document.name:
            header, rows = _new_rows(document)
        cells = iter(_cells(document, notes))
        lines = [f"# domain = {one_line(document.domain)}"] if document.domain else []
        lines += [f"# split = {one_line(document.split)}"] if document.split else []
        lines += [*draft_marks(document), header]
        for start, end in document.text.sentences():
            for row in rows[start:end]:
                lines.append("\t".join([*_without_spaces(row, notes), next(cells)]))
            lines.append("")
        yield "\n".join([*lines, "#end document\n"])


def _without_spaces(row: list[str], notes: Notes) -> list[str]:
    if all(row) and not _SPACE.search("".join(row)):
        return row
    if _SPACE.search("".join(row[1:])):
        notes['rows in which spaces in a word or a speaker were written as "_"'] += 1
    return [_SPACE.sub("_", field) or "_" for field in row]


def source_columns(document: Document) -> list[list[str]]:
    """All but the last column of the rows that the document was read from, if they still fit."""
    if not BEGIN.match(document.source):
        return []
    lines = [(line, row) for line in document.source.split("\n")[1:-1] if (row := _split_row(line))]
    widest = max(len(row) for _, row in lines)
    column = _word_column([row for _, row in lines])
    if tuple(row[column] for _, row in lines) != document.text.words:
        return []
    # LitBank's last column is often empty, and then the last field is not the chains.
    return [
        row if line.endswith("\t") and len(row) < widest and row[-1] in NOTHING[:2] else row[:-1]
        for line, row in lines
    ]


def _new_rows(document: Document) -> tuple[str, list[list[str]]]:
    text, name = document.text, one_line(document.name).strip(BLANKS)
    part = 0
    if found := _PART.fullmatch(name):
        name, part = found[1], int(found[2])
    nothing = [""] * len(text.words)
    tags = text.syntax.xpos if text.syntax else nothing
    speakers, entities = text.speakers or nothing, text.entity_tags or nothing
    # Other readers take a row that starts with "#" for a comment.
    label = re.sub("^#", "_", name)
    words = [unbroken(word) for word in text.words] if text.original else text.words
    rows = []
    for start, end in text.sentences():
        for index, entity in enumerate(_entity_column(entities[start:end])):
            word = start + index
            place = [label, str(part), str(index)]
            unknown = ["*", "-", "-", "-"]  # parse bit, predicate lemma, frameset, word sense
            form = [words[word], tags[word] or "-"]
            rows.append([*place, *form, *unknown, speakers[word] or "-", entity])
    return f"#begin document ({name}); part {part:03d}", rows


def _entity_column(tags: Sequence[str]) -> Iterator[str]:
    for tag, run in groupby(tags):
        length = len(list(run))
        if not tag:
            yield from ["*"] * length
        elif length == 1:
            yield f"({tag})"
        else:
            yield from [f"({tag}*", *["*"] * (length - 2), "*)"]


def _cells(document: Document, notes: Notes) -> list[str]:
    """The last column."""
    chains = {m: c for m, c in zip(document.mentions, document.labels, strict=True) if not m.gaps}
    for mention, label in zip(document.mentions, document.labels, strict=True):
        if mention.gaps:
            whole = Mention(mention.start, mention.end)
            fate = "left out, as another has their extent" if whole in chains else "made unbroken"
            notes[f"discontinuous mentions, which columns cannot express, that were {fate}"] += 1
            chains.setdefault(whole, label)
    mentions = list(chains)
    labels = expressible_labels(mentions, list(chains.values()), notes, overlap=0)
    cells = ["-"] * len(document.text.words)
    for word, brackets in brackets_by_word(mentions).items():
        cells[word] = "|".join(
            f"{'(' * b.opens}{labels[b.mention]}{')' * b.closes}" for b in brackets
        )
    return cells
