"""Reading CoNLL-U with CorefUD's chains."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from corefadapt.data.document import Document, Syntax
from corefadapt.data.formats import corefud
from corefadapt.data.formats.assemble import Located, Notes, assemble, interned, new_text
from corefadapt.data.formats.conllu_rows import COLUMNS, DEPS, HEAD, ID, MISC, Rows, documents_in
from corefadapt.data.formats.conllu_spacing import with_original
from corefadapt.data.formats.textfile import NO_WORDS, fault, numbered_lines
from corefadapt.runtime.memory import collector_paused

# The subtype of the relations that are written where a document has no tree.
UNPARSED = ":unparsed"
# In MISC, for a word whose speaker is not that of its sentence.
WORD_SPEAKER = "WordSpeaker="

_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t\n]|"")*)"(?![^\t\n])')
_ENTITY_TAG = re.compile(r"(?:^|\|)NER=(?:[BIESLU]-)?([^|]*[^| \r])")
_WORD_SPEAKER = re.compile(rf"(?:^|\|){WORD_SPEAKER}([^| \r]*)")
_NOT_UNIVERSAL = {"prep", "pobj", "dobj"}


def read(path: Path, notes: Notes) -> Located:
    """The documents of a CoNLL-U file, one at a time."""
    attributes = ""
    for first, lines in documents_in(path, (line for _, line in numbered_lines(path))):
        with collector_paused():
            rows = Rows(_unquoted("\n".join([*lines, ""]), notes), path, first)
            if not rows.words:
                raise fault(path, first, NO_WORDS)
            document, attributes = parse(rows, attributes, notes)
            del rows  # Or the collector would have them all to look at.
        yield first, document


def parse(rows: Rows, attributes: str, notes: Notes) -> tuple[Document, str]:
    """One document, and the `global.Entity` in force after it."""
    metadata, source = rows.metadata, rows.source
    declared = tuple(metadata.get("global.columns", "").upper().split())
    if set(declared) >= set(COLUMNS[:DEPS]) and declared[:DEPS] != COLUMNS[:DEPS]:
        raise rows.blame(
            rows.lines[0], f"global.columns has another order; use {' '.join(COLUMNS)}"
        )
    _, words, *tags, _, relations, _, misc = zip(*rows.words, strict=True)
    heads = _heads(rows, notes)
    if not all(words):
        row = rows.words[words.index("")]
        raise rows.blame(row, 'the word is empty; write "_" if it is unknown')
    speakers = _speakers(rows, misc if WORD_SPEAKER in source else ())
    text = new_text(words, rows.starts, speakers, _tags(misc) if "NER=" in source else ())
    if heads and _is_tree(heads, set(relations), notes):
        lemmas, upos, xpos, feats, relations = map(interned, (*tags, relations))
        origin = metadata.get("meta::syntax", "corpus")
        text = replace(text, syntax=Syntax(lemmas, upos, xpos, feats, heads, relations, origin))
    if "TokenRange=" in source:
        text = with_original(text, misc, notes)

    if "global.Entity" not in metadata and attributes:
        source = f"# global.Entity = {attributes}\n{source}"
    attributes = metadata.get("global.Entity", attributes) or corefud.undeclared_attributes(rows)
    marks, marked = corefud.read_marks(rows, attributes, notes)
    name, domain, split = (metadata.get(k, "") for k in ("newdoc", "meta::genre", "meta::split"))
    document = assemble(name, domain, text, marks, notes, split=split, source=source, heads=marked)
    return document, attributes


def _unquoted(text: str, notes: Notes) -> str:
    """Undo a spreadsheet's quoting. It shows in rows of empty cells, or in a quoted quote."""
    if not ("\t" * MISC in text or '\t""""\t' in text or text.startswith('"')):
        return text
    text, count = _QUOTED_CELL.subn(lambda cell: cell[1].replace('""', '"'), text)
    notes["cells that a spreadsheet put in quotes, which were taken off"] += count
    return text


def _heads(rows: Rows, notes: Notes) -> tuple[int, ...]:
    """Check the ids and trees. There are no heads unless every word has one."""
    heads = []
    for start, end in pairwise([*rows.starts, len(rows.words)]):
        places = {str(number): word for number, word in enumerate(range(start, end), 1)}
        places |= {"0": -1, "_": -1}
        for word, row in enumerate(rows.words[start:end], start):
            if places.get(row[ID]) != word:
                raise rows.blame(
                    row,
                    f"expected word {word - start + 1}; number each sentence from 1, and leave a "
                    "blank line between sentences",
                )
            if row[HEAD] not in places:
                cause = f"head {row[HEAD][:40]!r} is out of range"
                raise rows.blame(row, f"{cause}; give the number of a word of this sentence, or 0")
            heads.append(places[row[HEAD]])
    # Doubling the step takes every word to the root, which index -1 stands for, or into a cycle.
    ancestors = np.array([*heads, -1])
    for _ in range(len(heads).bit_length()):
        ancestors = ancestors.take(ancestors)
    for word in ancestors[ancestors >= 0][:1]:
        raise rows.blame(rows.words[word], "the heads form a cycle here; correct the HEAD column")
    unknown = [row[HEAD] for row in rows.words].count("_")
    if 0 < unknown < len(heads):
        notes['documents in which some word has "_" for its HEAD, whose trees were not read'] += 1
    return () if unknown else tuple(heads)


def _is_tree(heads: tuple[int, ...], relations: set[str], notes: Notes) -> bool:
    """Files with no syntax fill the column all the same, as UD's tools need a number there."""
    if relations & _NOT_UNIVERSAL:
        notes[
            "documents whose trees have prep, pobj or dobj and were read as Universal Dependencies "
            'all the same; put "_" in HEAD to have them parsed afresh'
        ] += 1
    all_roots = relations == {"_"} and max(heads) < 0
    return not all_roots and f"root{UNPARSED}" not in relations


def _speakers(rows: Rows, misc: Sequence[str]) -> list[str]:
    speakers: list[str] = []
    for start, end in pairwise([*rows.starts, len(rows.words)]):
        speakers += [rows.speakers.get(start, "")] * (end - start)
    for word, own in enumerate(map(_WORD_SPEAKER.search, misc)):
        if own:
            speakers[word] = unquote(own[1])
    return speakers


def _tags(misc: Sequence[str]) -> list[str]:
    """Named-entity types from `NER=`, with or without a BIO prefix."""
    found = map(_ENTITY_TAG.search, misc)
    return [tag[1] if tag and tag[1] != "O" else "" for tag in found]
