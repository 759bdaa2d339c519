"""Writing the CoNLL-2012 columns, in a form that the reference scorer accepts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from corefadapt.data.document import Document, Mention
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.brackets import brackets_by_word, expressible_labels
from corefadapt.data.formats.conll2012 import BEGIN, NOTHING, document_name, split_row, word_column
from corefadapt.data.formats.entities import draft_marks, note_labelling_losses
from corefadapt.data.formats.textfile import BLANKS, one_line
from corefadapt.data.formats.wrapping import unbroken

_PART = re.compile(r"(.+)_part([1-9][0-9]{0,8})")
_SPACE = re.compile(r"[ \t\r\n\f\v]+")


def render(documents: Iterable[Document], notes: Notes) -> Iterator[str]:
    """The text of each document. Its domain goes above it, where scorers do not look."""
    for document in documents:
        _note_losses(document, notes)
        header, rows = _source_rows(document) or _new_rows(document)
        cells = iter(_cells(document, notes))
        lines = [f"# domain = {one_line(document.domain)}"] if document.domain else []
        lines += [f"# split = {one_line(document.split)}"] if document.split else []
        lines += [*draft_marks(document), header]
        for start, end in document.text.sentences():
            for row in rows[start:end]:
                lines.append("\t".join([*_without_spaces(row, notes), next(cells)]))
            lines.append("")
        yield "\n".join([*lines, "#end document\n"])


def _note_losses(document: Document, notes: Notes) -> None:
    syntax = document.text.syntax
    if syntax is not None and syntax.origin == "corpus":
        notes["documents written without their trees, which only .conllu can hold"] += 1
    if document.minimal_spans or document.optional:
        notes["documents written without their minimal spans or optional marks"] += 1
    # The column of named entities is no place for them: resolvers read it as an input.
    if any(document.types):
        notes["documents written without the types of their chains, which .conllu keeps"] += 1
    note_labelling_losses(document, notes)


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
    lines = [(line, row) for line in document.source.split("\n")[1:-1] if (row := split_row(line))]
    widest = max(len(row) for _, row in lines)
    column = word_column([row for _, row in lines])
    if tuple(row[column] for _, row in lines) != document.text.words:
        return []
    # LitBank's last column is often empty, and then the last field is not the chains.
    return [
        row if line.endswith("\t") and len(row) < widest and row[-1] in NOTHING[:2] else row[:-1]
        for line, row in lines
    ]


def _source_rows(document: Document) -> tuple[str, list[list[str]]] | None:
    header = document.source.partition("\n")[0]
    rows = source_columns(document)
    return (header.rstrip("\r"), rows) if rows and document_name(header) == document.name else None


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
            unbroken = Mention(mention.start, mention.end)
            fate = (
                "left out, as another has their extent" if unbroken in chains else "made unbroken"
            )
            notes[f"discontinuous mentions, which columns cannot express, that were {fate}"] += 1
            chains.setdefault(unbroken, label)
    mentions = list(chains)
    labels = expressible_labels(mentions, list(chains.values()), notes, overlap=0)
    cells = ["-"] * len(document.text.words)
    for word, brackets in brackets_by_word(mentions).items():
        cells[word] = "|".join(
            f"{'(' * b.opens}{labels[b.mention]}{')' * b.closes}" for b in brackets
        )
    return cells
