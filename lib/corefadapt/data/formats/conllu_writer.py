"""Writing CoNLL-U that UD's validator accepts, keeping the other annotation of the input."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import ne
from pathlib import Path
from urllib.parse import quote

from corefadapt.data.document import Document, Text
from corefadapt.data.formats import conllu
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.conll2012 import BEGIN, source_columns
from corefadapt.data.formats.conllu_rows import (
    DEPREL,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    Line,
    Rows,
)
from corefadapt.data.formats.corefud_writer import Chains, set_misc
from corefadapt.data.formats.drafts import draft_marks
from corefadapt.data.formats.textfile import one_line
from corefadapt.data.formats.wrapping import unbroken

_HEADER_COMMENT = re.compile(
    r"#\s*(newdoc(_id)?|global\.(Entity|columns)|meta::(genre|split|syntax|draft\w*))\b"
)
_JOINED = "sentences joined to the one before, as udapi refuses a mention across two"
_NEW_DOCUMENT = re.compile(r"^#[ \t]*newdoc", re.MULTILINE)
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S.*)")
_SENTENCE_TEXT = re.compile(r"#\s*text\s*=")


def render(documents: Iterable[Document], notes: Notes) -> Iterator[str]:
    """The text of each document."""
    chains = Chains(notes)
    sentence_ids: set[str] = set()
    for document in documents:
        original, declared, lines = _original(document) or (None, "", _new_lines(document, notes))
        _update_words(lines, document.text, original.text if original else None)
        chains.write(lines, document, original, declared)
        if original and _starts_inside_mentions(document):
            notes["documents with a mention across sentences, which udapi will refuse"] += 1
        written = _header(document, "-".join(chains.names))
        for sentence in _sentences(lines):
            _identify(sentence, sentence_ids, notes)
            _complete(sentence, has_tree=document.text.syntax is not None)
            written += [*map("\t".join, sentence), ""]
        yield "\n".join([*written, ""])


def _original(document: Document) -> tuple[Document, str, list[Line]] | None:
    """The document as read from CoNLL-U, its `global.Entity` and its lines, if they still fit."""
    if not document.source or BEGIN.match(document.source):
        return None
    rows = Rows(document.source, Path(document.name))
    original, attributes = conllu.parse(rows, "", Notes())
    old, new = ((t.words, t.sentence_starts, t.speakers) for t in (original.text, document.text))
    kept = (line for line in rows.lines if not _HEADER_COMMENT.match(line[0]))
    lines = [[f.strip(" ") or f or "_" for f in line] if len(line) > 1 else line for line in kept]
    return (original, attributes, lines) if old == new else None


def _header(document: Document, attributes: str) -> list[str]:
    syntax = document.text.syntax
    # The official scorer refuses a response that names a document which its key does not.
    bare = document.name == document.stand_in_name and _NEW_DOCUMENT.search(document.source)
    values = {
        "global.Entity": attributes,
        "meta::genre": document.domain,
        "meta::split": document.split,
        "meta::syntax": syntax.origin if syntax and syntax.origin != "corpus" else "",
    }
    return [
        "# newdoc" if bare else f"# newdoc id = {one_line(document.name)}",
        *(f"# {key} = {one_line(value)}" for key, value in values.items() if value),
        *draft_marks(document),
    ]


def _new_lines(document: Document, notes: Notes) -> list[Line]:
    joined = _starts_inside_mentions(document)
    notes[_JOINED] += len(joined)
    starts = tuple(start for start in document.text.sentence_starts if start not in joined)
    text = replace(document.text, sentence_starts=starts)
    forms = tuple(map(unbroken, text.words)) if text.original else text.words
    words = [one_line(word) or "_" for word in forms]
    notes["words whose tabs or line breaks were written as spaces"] += sum(map(ne, words, forms))
    tags = [row[4] if len(row) > 4 and row[4] != "-" else "_" for row in source_columns(document)]
    label = re.sub(r"[\s/]+", "_", document.name)
    lines: list[Line] = []
    for number, (start, end) in enumerate(text.sentences(), 1):
        lines.append([f"# sent_id = {label}-{number}"])
        speakers = text.speakers[start:end]
        if speakers and speakers[0]:
            lines.append([f"# speaker = {one_line(speakers[0])}"])
        for word in range(start, end):
            tag = tags[word] if tags else "_"
            items = [conllu.place_of(text, word)] if text.original else []
            if speakers and text.speakers[word] != speakers[0]:
                items.append(conllu.WORD_SPEAKER + quote(text.speakers[word], errors="replace"))
            misc = "|".join(items) or "_"
            lines.append([str(word - start + 1), words[word], "_", "_", tag, *"____", misc])
        lines.append([""])
    return lines


def _starts_inside_mentions(document: Document) -> set[int]:
    starts = document.text.sentence_starts
    return {
        start
        for mention in document.mentions
        for start in starts[bisect_right(starts, mention.start) : bisect_left(starts, mention.end)]
    }


def _word_rows(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line[ID].isdecimal()]


def _update_words(lines: list[Line], text: Text, original: Text | None) -> None:
    """Put in the syntax and entity tags that the lines do not have yet."""
    rows = _word_rows(lines)
    if (syntax := text.syntax) and (original is None or syntax != original.syntax):
        for word, row in enumerate(rows):
            head = syntax.heads[word]
            values = [column[word] for column in (syntax.lemmas, syntax.upos, syntax.xpos)]
            values += [syntax.feats[word], rows[head][ID] if head >= 0 else "0"]
            row[LEMMA:MISC] = [one_line(v) or "_" for v in (*values, syntax.relations[word], "_")]
        for sentence in _sentences(lines):
            first, *others = [row for row in sentence if row[HEAD:DEPREL] == ["0"]] or [[]]
            for row in others:  # Of sentences that were joined.
                row[HEAD], row[DEPREL] = first[ID], "parataxis"
    if text.entity_tags and (original is None or text.entity_tags != original.entity_tags):
        for row, tag in zip(rows, text.entity_tags, strict=True):
            set_misc(row, ("NER=",), f"NER={tag}" if tag else "")


def _sentences(lines: list[Line]) -> Iterator[list[Line]]:
    """Each sentence's comments and then its rows. Comments that stand alone join the next."""
    waiting: list[Line] = []
    for _, group in groupby(lines, lambda line: line == [""]):
        waiting += [line for line in group if line != [""]]
        if _word_rows(waiting):
            yield sorted(waiting, key=lambda line: len(line) > 1)
            waiting = []


def _identify(sentence: list[Line], used: set[str], notes: Notes) -> None:
    """Give a sentence an id of its own. One that has none gets its number, as in udapi."""
    comment = next((line for line in sentence if _SENTENCE_ID.match(line[0])), None)
    if comment is None:
        sentence.insert(0, comment := [f"# sent_id = {len(used) + 1}"])
    name = given = comment[0].partition("=")[2].strip()
    while name in used:
        name += f"-{len(used) + 1}"
    notes["sentences whose sent_id was taken, and got a number added"] += name != given
    comment[0] = f"# sent_id = {name}"
    used.add(name)


def _complete(sentence: list[Line], has_tree: bool) -> None:
    """Fill in what the validator needs of every sentence: a text, tags and a tree."""
    words = _word_rows(sentence)
    unparsed = not has_tree and (
        any(row[HEAD] == "_" for row in words) or all(row[DEPREL] == "_" for row in words)
    )
    if unparsed:
        for row in words:
            head, relation = ("0", "root") if row is words[0] else ("1", "dep")
            row[HEAD], row[DEPREL] = head, relation + conllu.UNPARSED
            row[UPOS] = "X" if row[UPOS] == "_" else row[UPOS]
    if not any(_SENTENCE_TEXT.match(line[0]) for line in sentence):
        rows = [line for line in sentence if len(line) > 1]
        text, covered = "", 0
        for row in rows:
            first, _, last = row[ID].partition("-")
            if first.isdecimal() and int(first) > covered:
                text += row[FORM] + " " * ("SpaceAfter=No" not in row[MISC])
                covered = int(last or first)
        sentence.insert(len(sentence) - len(rows), [f"# text = {text.removesuffix(' ')}"])
