"""Writing CoNLL-U with CorefUD's chains, keeping the other annotation of the input."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from corefadapt.document import Document, Mention, Text
from corefadapt.formats import conllu
from corefadapt.formats.assemble import Notes
from corefadapt.formats.brackets import brackets_by_word, expressible_labels
from corefadapt.formats.conll2012 import BEGIN
from corefadapt.formats.conll2012_writer import source_columns
from corefadapt.formats.textfile import BLANKS, one_line

_ATTRIBUTES = "eid-etype-head-minspan-other"
_CHAIN_KEYS = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_CHAIN_COMMENT = re.compile(r"#\s*(meta::salientEntities|transition)\b")
_HEADER_COMMENT = re.compile(r"#\s*(newdoc|global\.(Entity|columns)|meta::(genre|split|syntax))\b")
_OPENING_ID = re.compile(r"(?<=\()[^-()\[]+")
_ID_IN_ENTITY = re.compile(r"(\(|^|(?<=\)))([^()][^()]*\)?)")
_ID_IN_LINK = re.compile(r"(^|[,<])(?=[^,<])")

# A comment, a blank line or a row, as its fields.
Line = list[str]


@dataclass
class _File:
    """What holds for a whole file: one `global.Entity`, and chain ids that never recur."""

    attributes: str = ""
    ids: set[str] = field(default_factory=set)
    documents: int = 0
    last_sentence: str = ""


def render(documents: Iterable[Document], notes: Notes) -> Iterator[str]:
    """The text of each document."""
    file = _File()
    for document in documents:
        file.documents += 1
        original, attributes = _original(document)
        lines = _source_lines(document.source) if original else _new_lines(document, notes)
        _update_words(lines, document.text, original.text if original else None)
        unchanged = original is not None and _chains(original) == _chains(document)
        file.attributes = file.attributes or (unchanged and attributes) or _ATTRIBUTES
        if unchanged and attributes == file.attributes:
            _keep_ids_apart(lines, file)
        else:
            if unchanged and attributes:
                notes["documents that lost Entity attributes: a file has one global.Entity"] += 1
            lines = _with_new_chains(lines, document, file, notes)
        if original and _starts_inside_mentions(document):
            notes["documents with a mention across sentences, which udapi will refuse"] += 1
        _keep_sentences_apart(lines, file)
        if document.optional:
            notes["documents written without their optional marks, which .jsonl keeps"] += 1
        yield "\n".join([*_header(document, file), *map("\t".join, lines), ""])


def _chains(document: Document) -> tuple:
    return document.chains(), document.minimal_spans


def _original(document: Document) -> tuple[Document | None, str]:
    """The document as it was read from CoNLL-U, and its `global.Entity`, if the text still fits."""
    if not document.source or BEGIN.match(document.source):
        return None, ""
    original, attributes = conllu.parse(document.source, "", "", Notes(), Path(document.name))
    old, new = ((t.words, t.sentence_starts, t.speakers) for t in (original.text, document.text))
    return (original, attributes) if old == new else (None, "")


def _header(document: Document, file: _File) -> list[str]:
    syntax = document.text.syntax
    values = {
        "newdoc id": document.name,
        "global.Entity": file.attributes,
        "meta::genre": document.domain,
        "meta::split": document.split,
        "meta::syntax": syntax.origin if syntax and syntax.origin != "corpus" else "",
    }
    return [f"# {key} = {one_line(value)}" for key, value in values.items() if value]


def _source_lines(source: str) -> list[Line]:
    """The lines without the header, with one blank line after each sentence and no other."""
    lines: list[Line] = []
    for raw in [*source.split("\n"), ""]:
        line = raw.rstrip(BLANKS)
        if line.startswith("#"):
            lines += [] if _HEADER_COMMENT.match(line) else [[line]]
        elif line or (lines and len(lines[-1]) > 1):
            lines.append(line.split("\t"))
    while lines[-1] != [""]:
        lines.pop()
    return lines


def _new_lines(document: Document, notes: Notes) -> list[Line]:
    joined = _starts_inside_mentions(document)
    notes["sentences joined to the one before, as udapi refuses a mention across two"] += len(
        joined
    )
    starts = tuple(start for start in document.text.sentence_starts if start not in joined)
    text = replace(document.text, sentence_starts=starts)
    words = [one_line(word) or "_" for word in text.words]
    notes["words whose tabs or line breaks were written as spaces"] += sum(
        map(str.__ne__, words, text.words)
    )
    tags = [row[4] if len(row) > 4 and row[4] != "-" else "_" for row in source_columns(document)]
    label = re.sub(r"[\s/]+", "_", document.name)
    lines: list[Line] = []
    for number, (start, end) in enumerate(text.sentences(), 1):
        lines.append([f"# sent_id = {label}-{number}"])
        speakers = text.speakers[start:end]
        if speakers and speakers[0]:
            lines.append([f"# speaker = {one_line(speakers[0])}"])
        if len(set(speakers)) > 1:
            notes["sentences with several speakers, of which the first was written"] += 1
        lines.append([f"# text = {' '.join(words[start:end])}"])
        for word in range(start, end):
            tag = tags[word] if tags else "_"
            lines.append([str(word - start + 1), words[word], "_", "_", tag, *"_____"])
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
    return [line for line in lines if line[0].isdecimal()]


def _update_words(lines: list[Line], text: Text, original: Text | None) -> None:
    """Put in the syntax and entity tags that the lines do not have yet."""
    rows = _word_rows(lines)
    if (syntax := text.syntax) and (original is None or syntax != original.syntax):
        for word, row in enumerate(rows):
            head = syntax.heads[word]
            values = [column[word] for column in (syntax.lemmas, syntax.upos, syntax.xpos)]
            values += [syntax.feats[word], rows[head][0] if head >= 0 else "0"]
            row[2:9] = [one_line(v) or "_" for v in (*values, syntax.relations[word], "_")]
    if text.entity_tags and (original is None or text.entity_tags != original.entity_tags):
        for row, tag in zip(rows, text.entity_tags, strict=True):
            _set_misc(row, ("NER=",), f"NER={tag}" if tag else "")


def _set_misc(row: Line, stale: tuple[str, ...], item: str) -> None:
    kept = [old for old in row[9].split("|") if old not in ("_", "") and not old.startswith(stale)]
    row[9] = "|".join([item, *kept] if item else kept) or "_"


def _keep_sentences_apart(lines: list[Line], file: _File) -> None:
    """udapi takes two sentences in a row with one id for translations of each other."""
    for line in lines:
        if line[0].startswith("# sent_id"):
            if line[0] == file.last_sentence:
                line[0] += f"-d{file.documents}"
            file.last_sentence = line[0]


def _keep_ids_apart(lines: list[Line], file: _File) -> None:
    """Prefix the chain ids if an earlier document used one: an `eid` holds for the whole file."""
    if file.attributes.startswith("GRP"):
        return
    rows = [line for line in lines if len(line) > 1 and line[9] != "_"]
    items = [item for row in rows for item in row[9].split("|") if item.startswith("Entity=")]
    ids = set(_OPENING_ID.findall("".join(items)))
    if file.ids.isdisjoint(ids):
        file.ids |= ids
        return
    prefix = f"d{file.documents}."
    file.ids |= {prefix + chain for chain in ids}
    for row in rows:
        row[9] = "|".join(_prefixed(item, prefix) for item in row[9].split("|"))


def _prefixed(item: str, prefix: str) -> str:
    if not item.startswith(_CHAIN_KEYS):
        return item
    key, _, value = item.partition("=")
    if key == "Entity":
        return f"{key}=" + _ID_IN_ENTITY.sub(rf"\1{prefix}\2", value)
    return f"{key}=" + _ID_IN_LINK.sub(rf"\1{prefix}", value)


def _with_new_chains(
    lines: list[Line], document: Document, file: _File, notes: Notes
) -> list[Line]:
    """Replace all that describes the old chains: brackets, bridging, salience and centring."""
    lines = [line for line in lines if not _CHAIN_COMMENT.match(line[0])]
    for line in lines:
        if len(line) > 1:
            _set_misc(line, _CHAIN_KEYS, "")
    mentions, rows = document.mentions, _word_rows(lines)
    labels = expressible_labels(mentions, document.labels, notes, overlap=1)
    ids = _new_ids(max(labels, default=-1) + 1, file)
    names = file.attributes.split("-")[1:]
    for word, brackets in brackets_by_word(mentions).items():
        value = ""
        for index, piece, opens, closes in brackets:
            total = len(mentions[index].gaps) + 1
            label = ids[labels[index]] + (f"[{piece + 1}/{total}]" if total > 1 else "")
            if opens:
                known = _attributes(document, index)
                label = "-".join([f"({label}", *(known.get(name, "") for name in names)]).rstrip(
                    "-"
                )
            value += label + ")" * closes
        _set_misc(rows[word], (), f"Entity={value}")
    return lines


def _new_ids(count: int, file: _File) -> list[str]:
    if file.attributes.startswith("GRP"):
        return [str(number + 1) for number in range(count)]
    ids: list[str] = []
    number = len(file.ids)
    while len(ids) < count:
        number += 1
        if (chain := f"e{number}") not in file.ids:
            ids.append(chain)
    file.ids.update(ids)
    return ids


def _attributes(document: Document, index: int) -> dict[str, str]:
    """A mention's head and minimal span, as positions among its words counted from 1."""
    mention: Mention = document.mentions[index]
    words = [word for start, end in mention.pieces() for word in range(start, end)]
    span = document.minimal_spans[index] if document.minimal_spans else None
    minimal = [n for n, word in enumerate(words, 1) if span and span[0] <= word < span[1]]
    heads = minimal[-1:]
    if syntax := document.text.syntax:
        inside = set(words)
        tops = [n for n, word in enumerate(words, 1) if syntax.heads[word] not in inside]
        heads = sorted(tops, key=lambda n: syntax.upos[words[n - 1]] == "PUNCT")
    return {"head": str(heads[0] if heads else 1), "minspan": ",".join(map(str, minimal))}
