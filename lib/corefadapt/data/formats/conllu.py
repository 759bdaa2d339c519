"""Reading CoNLL-U, with CorefUD's chains and what we add in MISC."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from corefadapt.data.document import Document, Syntax, Text
from corefadapt.data.formats import corefud
from corefadapt.data.formats.assemble import Located, Notes, assemble, interned, new_text
from corefadapt.data.formats.conllu_rows import COLUMNS, DEPS, MISC, Rows, documents_in
from corefadapt.data.formats.textfile import NO_WORDS, numbered_lines
from corefadapt.data.formats.wrapping import unbroken
from corefadapt.runtime.memory import collector_paused

# The subtype of the relations that are written where a document has no tree.
UNPARSED = ":unparsed"
# In MISC, for a word whose speaker is not that of its sentence.
WORD_SPEAKER = "WordSpeaker="

_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t\n]|"")*)"(?![^\t\n])')
_ENTITY_TAG = re.compile(r"(?:^|\|)NER=(?:[BIESLU]-)?([^|]*[^| \r])")
_WORD_SPEAKER = re.compile(rf"(?:^|\|){WORD_SPEAKER}([^| \r]*)")
_NOT_UNIVERSAL = {"prep", "pobj", "dobj"}
# The spacing of plain text is in UDPipe's notation.
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_CHARACTERS = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\[strnp\\]|\\u((?:10|[1-9A-F])?[0-9A-F]{4})")


def read(path: Path, notes: Notes) -> Located:
    """The documents of a CoNLL-U file, one at a time."""
    attributes = ""
    for first, lines in documents_in(path, numbered_lines(path)):
        with collector_paused():
            source = _unquoted("\n".join([*lines, ""]), notes)
            document, attributes = parse(Rows(source, path, first), attributes, notes)
        yield first, document


def parse(rows: Rows, attributes: str, notes: Notes) -> tuple[Document, str]:
    """One document, and the `global.Entity` in force after it."""
    metadata, source = rows.metadata, rows.source
    if not rows.words:
        raise rows.blame(rows.lines[0], NO_WORDS)
    declared = tuple(metadata.get("global.columns", "").upper().split())
    if set(declared) >= set(COLUMNS[:DEPS]) and declared[:DEPS] != COLUMNS[:DEPS]:
        order = " ".join(COLUMNS)
        raise rows.blame(rows.lines[0], f"global.columns has another order; use {order}")
    ids, words, *tags, parents, relations, _, misc = zip(*rows.words, strict=True)
    heads = _heads(rows, ids, parents, notes)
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
        text = _with_original(text, misc, notes)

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


def _heads(rows: Rows, ids: Sequence[str], parents: Sequence[str], notes: Notes) -> tuple[int, ...]:
    """Check the ids and trees. There are no heads unless every word has one."""
    count, lengths = len(ids), np.diff([*rows.starts, len(ids)])
    numbers = {str(number): number for number in range(lengths.max() + 1)} | {"_": -1}
    given, local = (np.array([numbers.get(n, count + 1) for n in own]) for own in (ids, parents))
    first = np.repeat(rows.starts, lengths)
    for word in np.flatnonzero(given != np.arange(count) - first + 1)[:1]:
        raise rows.blame(
            rows.words[word],
            f"expected word {word - first[word] + 1}; number each sentence from 1, and leave a "
            "blank line between sentences",
        )
    for word in np.flatnonzero(local > lengths.repeat(lengths))[:1]:
        cause = f"head {parents[word][:40]!r} is out of range"
        raise rows.blame(rows.words[word], f"{cause}; give a word of this sentence, or 0")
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
    """Whether it is a UD tree. Files with no syntax fill the column too, as UD's tools need it."""
    if relations & _NOT_UNIVERSAL:
        notes["documents whose trees have prep, pobj or dobj, and were left out as not UD"] += 1
        return False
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


def place_of(text: Text, word: int) -> str:
    """A word's offsets, and whatever lies between it and its neighbours."""
    (start, end), is_last = text.offsets[word], word + 1 == len(text.words)
    after = text.original[end : None if is_last else text.offsets[word + 1][0]]
    spaces = {
        "SpacesAfter": after * (after != " " or is_last),
        "SpacesBefore": text.original[: 0 if word else start],
        "Typed": text.words[word] * (unbroken(text.words[word]) != text.words[word]),
    }
    items = ["SpaceAfter=No"] * (not after and not is_last)
    for name in filter(spaces.get, spaces):
        escaped = (c if c.isalnum() else _ESCAPES.get(c, rf"\u{ord(c):04X}") for c in spaces[name])
        items.append(f"{name}={''.join(escaped)}")
    return "|".join([*items, f"TokenRange={start}:{end}"])


def _with_original(text: Text, misc: Sequence[str], notes: Notes) -> Text:
    """The text with the string that it was split from, if every word's `TokenRange` fits that.

    `SpaceAfter` alone is not enough: corpora have it, and their words must reach models unchanged.
    """
    parts, offsets, place = [], [], 0
    for index, (form, cell) in enumerate(zip(text.words, misc, strict=True), 1):
        items = dict(item.strip(" \r").partition("=")[::2] for item in cell.split("|"))
        usual = "" if items.get("SpaceAfter") == "No" or index == len(misc) else " "
        before = _unescaped(items.get("SpacesBefore", ""))
        typed = _unescaped(items.get("Typed", ""))
        word, start = typed if unbroken(typed) == form else form, place + len(before)
        if items.get("TokenRange") != f"{start}:{start + len(word)}":
            notes["documents whose TokenRange does not fit their words, and was not read"] += 1
            return text
        parts.append(before + word + _unescaped(items.get("SpacesAfter", usual)))
        offsets.append((start, start + len(word)))
        place += len(parts[-1])
    original = "".join(parts)
    words = tuple(original[start:end] for start, end in offsets)
    return replace(text, words=words, original=original, offsets=tuple(offsets))


def _unescaped(spaces: str) -> str:
    return _ESCAPE.sub(lambda e: chr(int(e[1], 16)) if e[1] else _CHARACTERS[e[0]], spaces)
