"""The jsonlines of e2e-coref: one document a line, with spans whose ends are inclusive."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from corefadapt.document import Document, Mention, Span, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.formats.assemble import (
    Located,
    Mark,
    Notes,
    assemble,
    interned,
    join_pieces,
    per_word,
)
from corefadapt.formats.textfile import BLANKS, check_size, fault, numbered_lines


def read(path: Path, notes: Notes) -> Located:
    """The documents of a file, one at a time."""
    for number, line in numbered_lines(path):
        if not line.strip(BLANKS):
            continue
        check_size(path, number, len(line))
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise fault(
                path,
                number,
                f"not JSON ({getattr(error, 'msg', 'too deep or too long')}); write each "
                "document as one object on one line",
            ) from error
        try:
            document = _document(record, notes)
        except CorefAdaptError as error:
            raise fault(path, number, str(error)) from error
        yield number, document


def _document(record: object, notes: Notes) -> Document:
    if not isinstance(record, dict):
        raise CorefAdaptError("not a JSON object; write each document as one object on one line")
    for key in ("doc_key", "sentences", "clusters"):
        if key not in record:
            raise CorefAdaptError(
                f'the key "{key}" is missing; a document needs doc_key, sentences and clusters'
            )
    name = record["doc_key"]
    if type(name) not in (str, int) or name == "":
        raise CorefAdaptError('"doc_key" is not a name; give a string')
    words = _flat(record, "sentences")
    if not words:
        raise CorefAdaptError("the document here has no words; add some or remove it")
    if "" in words:  # MuDoCo has some, and they count in its spans.
        notes['empty words, which were read as "_"'] += words.count("")
        words = [word or "_" for word in words]
    lengths = [len(sentence) for sentence in record["sentences"] if sentence]
    speakers = ["" if s in ("-", "_") else s for s in _per_word(record, "speakers", len(words))]
    text = Text(
        interned(words),
        tuple(accumulate(lengths[:-1], initial=0)),
        per_word(speakers),
        entity_tags=per_word(_per_word(record, "entity_tags", len(words))),
    )
    marks, optional = _marks(record, len(words))
    domain, split = (_string(record.get(key)) for key in ("domain", "split"))
    _check_unicode([str(name), domain, split])
    return assemble(str(name), domain, text, marks, notes, optional=optional, split=split)


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _check_unicode(strings: list[str]) -> None:
    try:
        "".join(strings).encode()
    except UnicodeEncodeError as error:
        raise CorefAdaptError("a \\u escape is half of a surrogate pair; correct it") from error


def _lists(value: object, key: str) -> list[list]:
    if not isinstance(value, list) or not all(isinstance(item, list) for item in value):
        raise CorefAdaptError(f'"{key}" is not a list of lists; correct it')
    return value


def _flat(record: dict, key: str) -> list[str]:
    values = list(chain.from_iterable(_lists(record[key], key)))
    if key == "speakers":
        values = [str(value) if type(value) is int else value or "" for value in values]
    if set(map(type, values)) - {str}:
        raise CorefAdaptError(f'"{key}" holds something other than strings; correct it')
    _check_unicode(values)
    return values


def _per_word(record: dict, key: str, count: int) -> list[str]:
    values = _flat(record, key) if record.get(key) else []
    if values and len(values) != count:
        raise CorefAdaptError(
            f'"{key}" has {len(values)} entries for {count} words; give one for each word'
        )
    return values


def _span(value: object, count: int) -> Span:
    if not (isinstance(value, list) and len(value) == 2 and set(map(type, value)) == {int}):
        raise CorefAdaptError(f"{str(value)[:40]} is not a span; write [first word, last word]")
    if not 0 <= value[0] <= value[1] < count:
        raise CorefAdaptError(
            f"the span {value} is out of range; words count from 0 to {count - 1} through the "
            "document, and the end is inclusive"
        )
    return value[0], value[1] + 1


def _marks(record: dict, count: int) -> tuple[list[Mark], list[Mention]]:
    """The marks and the optional mentions. `mention_details` holds what a span cannot."""
    details = record.get("mention_details", [])
    if not isinstance(details, list) or not all(isinstance(item, dict) for item in details):
        raise CorefAdaptError('"mention_details" is not a list of objects; correct it')
    by_place = {str(item.get("mention")): item for item in details}
    marks: list[Mark] = []
    optional = []
    for label, cluster in enumerate(_lists(record["clusters"], "clusters")):
        for index, span in enumerate(cluster):
            mention, minimal = Mention(*_span(span, count)), None
            if details and (item := by_place.get(str([label, index]))):
                if pieces := _lists(item.get("pieces", []), "pieces"):
                    mention = join_pieces(_span(piece, count) for piece in pieces)
                if "minimal" in item:
                    minimal = _span(item["minimal"], count)
                if item.get("optional"):
                    optional.append(mention)
            marks.append((mention, label, minimal))
    return marks, optional


def render(documents: Iterable[Document], notes: Notes) -> Iterator[str]:
    """One line for each document."""
    for document in documents:
        text = document.text
        if text.syntax is not None and text.syntax.origin == "corpus":
            notes["documents written without their syntax, which only .conllu can hold"] += 1
        record: dict[str, Any] = {
            "doc_key": document.name,
            "domain": document.domain,
            "split": document.split,
            "sentences": _by_sentence(text, text.words),
            "speakers": _by_sentence(
                text, [s or "-" for s in text.speakers or [""] * len(text.words)]
            ),
            "entity_tags": _by_sentence(text, text.entity_tags) if text.entity_tags else [],
        }
        record["clusters"], record["mention_details"] = _clusters(document, notes)
        kept = {key: value for key, value in record.items() if value or key == "clusters"}
        # ASCII escapes keep U+2028 from splitting the line in other people's readers.
        yield json.dumps(kept) + "\n"


def _by_sentence(text: Text, values: list[str] | tuple[str, ...]) -> list:
    return [values[start:end] for start, end in text.sentences()]


def _clusters(document: Document, notes: Notes) -> tuple[list, list]:
    clusters: list[list[Span]] = []
    details = []
    numbers: dict[int, int] = {}
    optional = set(document.optional)
    for index, (mention, label) in enumerate(zip(document.mentions, document.labels, strict=True)):
        if label not in numbers:
            numbers[label] = len(clusters)
            clusters.append([])
        cluster = clusters[numbers[label]]
        item: dict[str, object] = {}
        if mention.gaps:
            item["pieces"] = [(start, end - 1) for start, end in mention.pieces()]
            notes["discontinuous mentions, which other jsonlines readers will see unbroken"] += 1
        if document.minimal_spans and (minimal := document.minimal_spans[index]):
            item["minimal"] = (minimal[0], minimal[1] - 1)
        if index in optional:
            item["optional"] = True
        if item:
            details.append({"mention": (numbers[label], len(cluster)), **item})
        cluster.append((mention.start, mention.end - 1))
    return clusters, details
