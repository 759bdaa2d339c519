"""Reading CoNLL-UA, the exploded format of Universal Anaphora in which ARRAU is released."""

import itertools
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from corefadapt.data.document import Document, Mention, Span
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, new_text
from corefadapt.data.formats.brackets import Matcher, Pair
from corefadapt.data.formats.conllu_rows import documents_in
from corefadapt.data.formats.textfile import BLANKS, NO_WORDS, fault, table_lines

_COMMENT = re.compile(r"#[ \t]*(global\.columns|newdoc|meta::genre|speaker)\b[^=]*=?(.*)")
_BRACKET = re.compile(r"(\()?([^()]*)(\))?")
_NOTHING = ("_", "-", "")
_OTHER_LAYERS = ("HEAD", "BRIDGING", "DISCOURSE_DEIXIS")
_TOKEN_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_UNOPENED = '"{})" closes here but nothing is open for it; remove it'
_UNCLOSED = 'a mention opens here and never closes; add ")" on its last word'


def read(path: Path, notes: Notes) -> Located:
    """The documents of a file, one at a time."""
    stripped = ((number, line.strip(BLANKS)) for number, line in table_lines(path, notes))
    columns = ""
    for first, lines in documents_in(path, stripped):
        comments = {"global.columns": columns}
        yield first, _document(path, first, lines, comments, notes)
        columns = comments["global.columns"]


def _document(
    path: Path, first: int, lines: list[str], comments: dict[str, str], notes: Notes
) -> Document:
    """The document of some lines. It keeps the `comments` that are in force up to date."""
    rows: list[tuple] = []
    starts = []
    for number, line in enumerate(lines, first):
        if not line:
            starts.append(len(rows))
            comments["speaker"] = ""
        elif line[0] != "#":
            if word := _word(path, number, line, comments["global.columns"].split(), notes):
                rows.append((number, *word, comments.get("speaker", "")))
        elif comment := _COMMENT.match(line):
            comments[comment[1]] = comment[2].strip(BLANKS)
    if not rows:
        raise fault(path, first, NO_WORDS)
    numbers, ids, words, cells, speakers = zip(*rows, strict=True)
    marks = []
    for pieces in _markables(path, _matched(path, numbers, cells)):
        attributes, mention = pieces[0].label, Mention.covering((p.start, p.end) for p in pieces)
        notes["links to split antecedents, which are not identity"] += "ElementOf" in attributes
        if attributes["EntityID"].endswith("-Pseudo"):
            notes["non-referring markables, which are not mentions"] += 1
        else:
            marks.append(Mark(mention, attributes["EntityID"], _minimal(path, pieces[0], ids)))
    name, domain = comments.get("newdoc", ""), comments.get("meta::genre", "")
    return assemble(name, domain, new_text(words, starts, speakers), marks, notes)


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
        cause = f"the row has {len(fields)} columns and needs {len(columns)}"
        raise fault(path, number, f'{cause}; fill the rest with "_"')
    token = _TOKEN_ID.fullmatch(fields[0])
    if not token:
        raise fault(path, number, f"{fields[0][:40]!r} is not a word id; number the words")
    if len(fields) > len(columns):
        notes["rows with more columns than are declared", f"{path.name}:{number}"] += 1
    for column, value in zip(columns, fields, strict=False):
        if value not in _NOTHING and column in _OTHER_LAYERS:
            notes["cells in columns that are not read", column] += 1
    if token[1]:
        dropped = fields[identity].count("(")
        notes["marks on empty nodes or multiword tokens, which were dropped"] += dropped
        return None
    return fields[0], fields[form] or "_", fields[identity]


def _matched(path: Path, numbers: Sequence[int], cells: Sequence[str]) -> list[Pair]:
    """The pairs of brackets, each named by its MarkableID and labelled with its attributes."""
    matcher = Matcher(partial(fault, path), _UNOPENED, _UNCLOSED)
    for word, (number, cell) in enumerate(zip(numbers, cells, strict=True)):
        for opens, body, closes in [] if cell in _NOTHING else _BRACKET.findall(cell)[:-1]:
            if opens:
                attributes = dict(item.partition("=")[::2] for item in body.split("|"))
                matcher.open(number, word, attributes.get("MarkableID", ""), attributes)
            elif not closes:
                raise fault(path, number, f'{cell[:40]!r} has no bracket; open with "(EntityID=1"')
            if closes:  # It closes the markable that it names, or else the latest.
                name = "" if opens else body.rpartition("=")[2].strip("|")
                matcher.close(number, word + 1, name or None)
    return matcher.pairs()


def _markables(path: Path, pairs: list[Pair]) -> list[list[Pair]]:
    """The pieces of each markable. A repeated MarkableID adds one, unless its entity is another."""
    markables = []
    by_id: dict[str, list[Pair]] = {}
    for pair in pairs:
        chain, earlier = pair.label.get("EntityID"), pair.name and by_id.get(pair.name)
        if earlier and chain in (None, earlier[0].label["EntityID"]):
            earlier.append(pair)
        elif chain:
            by_id[pair.name] = [pair]
            markables.append(by_id[pair.name])
        else:
            raise fault(path, pair.line, 'a mention has no EntityID; open with "(EntityID=1|..."')
    return markables


def _minimal(path: Path, pair: Pair, ids: Sequence[str]) -> Span | None:
    """Ids may start again with each sentence, so the search begins at the mention."""
    words = []
    for token in re.findall("[0-9]+", pair.label.get("Min", "")):
        places = itertools.chain(range(pair.start, len(ids)), range(pair.start - 1, -1, -1))
        if (word := next((place for place in places if ids[place] == token), None)) is None:
            raise fault(path, pair.line, "Min is out of range; give word ids of this document")
        words.append(word)
    return (min(words), max(words) + 1) if words else None
