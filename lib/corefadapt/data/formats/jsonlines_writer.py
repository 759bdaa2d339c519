"""Writing the jsonlines of e2e-coref, with extra keys for what it cannot hold."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from corefadapt.data.document import Document, Text
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.entities import by_chain


def render(documents: Iterable[Document], notes: Notes) -> Iterator[str]:
    """One line for each document."""
    for document in documents:
        syntax = document.text.syntax
        if syntax is not None and syntax.origin == "corpus":
            notes["documents written without their syntax, which only .conllu can hold"] += 1
        notes["discontinuous mentions, which other jsonlines readers will see unbroken"] += sum(
            bool(mention.gaps) for mention in document.mentions
        )
        # ASCII escapes keep U+2028 from splitting the line in other people's readers.
        yield json.dumps(to_record(document)) + "\n"


def to_record(document: Document) -> dict[str, Any]:
    """The JSON object that stands for a document in a `.jsonl` file. It holds no syntax."""
    text = document.text
    clusters, details = _clusters(document)
    fields = {
        "doc_key": document.name,
        "domain": document.domain,
        "split": document.split,
        "sentences": _by_sentence(text, text.words),
        "speakers": _by_sentence(text, [s or "-" for s in text.speakers or [""] * len(text.words)]),
        "entity_tags": _by_sentence(text, text.entity_tags) if text.entity_tags else [],
        "clusters": clusters,
        "mention_details": details,
    }
    record: dict[str, Any] = {k: value for k, value in fields.items() if value or k == "clusters"}
    for key, values in ("cluster_types", document.types), ("cluster_names", document.names):
        if any(values):
            record[key] = list(by_chain(document, values).values())
    flags = {"done": document.done, "drafted": document.drafted}
    record |= {key: flag for key, flag in flags.items() if flag is not None}
    if text.original:
        record["text"] = text.original
        record["word_offsets"] = list(map(list, text.offsets))
        record["cluster_offsets"] = [
            [list(text.characters(mention)) for mention in chain] for chain in document.chains()
        ]
    return record


def _by_sentence(text: Text, values: Sequence[str]) -> list[list[str]]:
    return [list(values[start:end]) for start, end in text.sentences()]


def _clusters(document: Document) -> tuple[list, list]:
    clusters: list[list[list[int]]] = []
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
            item["pieces"] = [[start, end - 1] for start, end in mention.pieces()]
        if document.minimal_spans and (minimal := document.minimal_spans[index]):
            item["minimal"] = [minimal[0], minimal[1] - 1]
        if index in optional:
            item["optional"] = True
        if item:
            details.append({"mention": [numbers[label], len(cluster)], **item})
        cluster.append([mention.start, mention.end - 1])
    return clusters, details
