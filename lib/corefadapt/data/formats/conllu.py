"""Reading CoNLL-U with CorefUD's chains."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from corefadapt.data.document import Document, Syntax, Text
from corefadapt.data.formats import corefud, textfile
from corefadapt.data.formats.assemble import Located, Notes, assemble, interned, per_word
from corefadapt.data.formats.conllu_rows import COLUMNS, DEPREL, DEPS, FORM, HEAD, ID, MISC, Rows
from corefadapt.data.formats.conllu_spacing import with_original
from corefadapt.data.formats.textfile import check_size, fault, numbered_lines, stem
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.memory import collector_paused

# The subtype of the relations that are written where a document has no tree.
UNPARSED = ":unparsed"
# In MISC, for a word whose speaker is not that of its sentence.
WORD_SPEAKER = "WordSpeaker="

_NEW_DOCUMENT = re.compile(r'"?#[ \t]*newdoc(?:_id)?\b')
_ANY_ROW = re.compile(r'"?[0-9]')
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t\n]|"")*)"(?![^\t\n])')
_ENTITY_TAG = re.compile(r"(?:^|\|)NER=(?:[BIESLU]-)?([^|]*[^| \r])")
_WORD_SPEAKER = re.compile(rf"(?:^|\|){WORD_SPEAKER}([^| \r]*)")
_NO_WORDS = "the document here has no words; add some or remove it"
_NOT_UNIVERSAL = {"prep", "pobj", "dobj"}


def read(path: Path, notes: Notes) -> Located:
    """The documents of a CoNLL-U file, one at a time."""
    attributes = ""
    for index, (line, text) in enumerate(_document_texts(path)):
        name = f"{stem(path)}-{index + 1}" if index else stem(path)
        with collector_paused():
            document, attributes = parse(
                _unquoted(text, notes), name, attributes, notes, path, line
            )
        yield line, document


def parse(
    text: str, name: str, attributes: str, notes: Notes, path: Path, line: int = 1
) -> tuple[Document, str]:
    """One document, and the `global.Entity` in force after it."""
    rows = Rows(text, path, line)
    metadata = rows.metadata
    if not rows.words:
        raise fault(path, line, _NO_WORDS)
    declared = tuple(metadata.get("global.columns", "").upper().split())
    if set(declared) >= set(COLUMNS[:DEPS]) and declared[:DEPS] != COLUMNS[:DEPS]:
        raise fault(path, line, f"global.columns has another order; use {' '.join(COLUMNS)}")
    cells = list(chain.from_iterable(rows.words))
    columns = [cells[column :: len(COLUMNS)] for column in range(len(COLUMNS))]
    words, lemmas, upos, xpos, feats = map(interned, columns[FORM:HEAD])
    relations, heads = interned(columns[DEPREL]), _heads(rows, columns[ID], columns[HEAD], notes)
    if not all(words):
        row = rows.words[words.index("")]
        raise rows.blame(row, 'the word is empty; write "_" if it is unknown')
    syntax = None
    if heads and _is_tree(heads, set(relations), notes):
        origin = metadata.get("meta::syntax", "corpus")
        syntax = Syntax(lemmas, upos, xpos, feats, heads, relations, origin)
    tags = _tags(columns[MISC]) if "NER=" in text else ()
    speakers = _speakers(rows, columns[MISC] if WORD_SPEAKER in text else [])
    content = Text(words, rows.sentence_starts, speakers, syntax, tags)
    if "TokenRange=" in text:
        content = with_original(content, columns[MISC], notes)

    if "global.Entity" not in metadata and attributes:
        text = f"# global.Entity = {attributes}\n{text}"
    attributes = metadata.get("global.Entity", attributes) or corefud.undeclared_attributes(rows)
    marks, head_words = corefud.read_marks(rows, attributes, notes)
    document = assemble(
        metadata.get("newdoc") or name,
        metadata.get("meta::genre", ""),
        content,
        marks,
        notes,
        split=metadata.get("meta::split", ""),
        source=text,
        types=corefud.read_types(rows, attributes),
    )
    stand_in = "" if metadata.get("newdoc") else name
    return replace(document, heads=head_words, stand_in_name=stand_in), attributes


def _unquoted(text: str, notes: Notes) -> str:
    """Undo a spreadsheet's quoting. It shows in rows of empty cells, or in a quoted quote."""
    if not ("\t" * MISC in text or '\t""""\t' in text or text.startswith('"')):
        return text
    text, count = _QUOTED_CELL.subn(lambda cell: cell[1].replace('""', '"'), text)
    notes["cells that a spreadsheet put in quotes, which were taken off"] += count
    return text


def _document_texts(path: Path) -> Iterator[tuple[int, str]]:
    """Cut the file before each group of comments that holds a `# newdoc`."""
    start, size = 1, 0
    lines: list[str] = []
    for _, line in numbered_lines(path):
        if "newdoc" in line and _NEW_DOCUMENT.match(line):
            cut = len(lines)
            while cut and lines[cut - 1].startswith(("#", '"#')):
                cut -= 1
            if any(map(_ANY_ROW.match, lines)):
                yield start, "\n".join([*lines[:cut], ""])
                start, lines, size = start + cut, lines[cut:], 0
            elif any(map(_NEW_DOCUMENT.match, lines)):
                raise fault(path, start, _NO_WORDS)
        lines.append(line)
        if (size := size + len(line) + 1) > textfile.MAX_DOCUMENT_CHARACTERS:
            check_size(path, start, size)
    yield start, "\n".join([*lines, ""])


@lru_cache(maxsize=4096)
def _number(field: str) -> int:
    """A word's number, with -1 for "_" and -2 for anything else."""
    return int(field) if field.isdecimal() and len(field) < 10 else -1 - (field != "_")


def _numbers(rows: Rows, column: list[str], what: str) -> IntArray:
    values = np.fromiter(map(_number, column), np.int64, len(column))
    for word in np.flatnonzero(values < -1)[:1]:
        raise rows.blame(
            rows.words[word], f"the {what} {column[word][:40]!r} is not a word's number; correct it"
        )
    return values


def _heads(rows: Rows, ids: list[str], parents: list[str], notes: Notes) -> tuple[int, ...]:
    """Check the ids and trees. There are no heads unless every word has one."""
    count, starts = len(ids), rows.sentence_starts
    lengths = np.diff([*starts, count])
    first = np.array(starts).repeat(lengths)
    expected = np.arange(count) - first + 1
    for word in np.flatnonzero(_numbers(rows, ids, "id") != expected)[:1]:
        raise rows.blame(
            rows.words[word],
            f"expected word {expected[word]}; number each sentence from 1, and leave a blank "
            "line between sentences",
        )
    local = _numbers(rows, parents, "head")
    for word in np.flatnonzero(local > lengths.repeat(lengths))[:1]:
        raise rows.blame(
            rows.words[word],
            f"head {local[word]} is out of range; give a word of this sentence, or 0",
        )
    heads = np.where(local > 0, first + local - 1, -1)
    # Doubling the step takes every word to the root, which index -1 stands for, or into a cycle.
    ancestors = np.append(heads, -1)
    for _ in range(int(lengths.max()).bit_length()):
        ancestors = ancestors.take(ancestors)
    for word in ancestors[ancestors >= 0][:1]:
        raise rows.blame(rows.words[word], "the heads form a cycle here; correct the HEAD column")
    if local.min() < 0 <= local.max():
        notes['documents in which some word has "_" for its HEAD, whose trees were not read'] += 1
    return tuple(heads.tolist()) if local.min() >= 0 else ()


def _is_tree(heads: tuple[int, ...], relations: set[str], notes: Notes) -> bool:
    """Files with no syntax fill the column all the same, as UD's tools need a number there."""
    if relations & _NOT_UNIVERSAL:
        notes[
            "documents whose trees have prep, pobj or dobj and were read as Universal Dependencies "
            'all the same; put "_" in HEAD to have them parsed afresh'
        ] += 1
    all_roots = relations == {"_"} and max(heads) < 0
    return not all_roots and f"root{UNPARSED}" not in relations


def _speakers(rows: Rows, misc: list[str]) -> tuple[str, ...]:
    starts = rows.sentence_starts
    speakers: list[str] = []
    for start, end in zip(starts, (*starts[1:], len(rows.words)), strict=True):
        speakers += [rows.speakers.get(start, "")] * (end - start)
    for word, own in enumerate(map(_WORD_SPEAKER.search, misc)):
        if own:
            speakers[word] = unquote(own[1])
    return per_word(speakers)


def _tags(misc: list[str]) -> tuple[str, ...]:
    """Named-entity types from `NER=`, with or without a BIO prefix."""
    found = map(_ENTITY_TAG.search, misc)
    return per_word([tag[1] if tag and tag[1] != "O" else "" for tag in found])
