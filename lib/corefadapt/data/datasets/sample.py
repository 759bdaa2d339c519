"""The bundled corpus, with the automatic syntax and the word vectors that are stored beside it."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corefadapt.data.document import Document, Syntax
from corefadapt.data.formats.assemble import Notes, interned, per_word
from corefadapt.data.formats.reading import read_files
from corefadapt.runtime.arrays import FloatArray
from corefadapt.runtime.resources import DATA

FOLDER = DATA / "sample"


def sample_documents(domain: str | None = None) -> Iterator[Document]:
    """The sample's documents. One whose words have changed since it was parsed has no syntax."""
    stored = FOLDER / "syntax.jsonl"
    lines = stored.read_bytes().splitlines() if stored.is_file() else []
    records = {(record["name"], *record["words"]): record for record in map(json.loads, lines)}
    notes = Notes()
    files = [(path, "inline") for path in sorted(FOLDER.glob("*/*.coref"))]
    for document in read_files(files, FOLDER, domain, notes):
        record = records.get((document.name, *document.text.words))
        yield _with_syntax(document, record) if record else document
    notes.report("sample")


def sample_vectors() -> dict[str, FloatArray]:
    """For each of the sample's documents, by name, the encoder's vector of each word, shortened."""
    with np.load(FOLDER / "vectors.npz") as stored:
        return {name: tenths / 10 for name, tenths in stored.items()}


def _with_syntax(document: Document, record: dict) -> Document:
    columns = ("lemmas", "upos", "xpos", "feats", "relations")
    syntax = Syntax(
        **{column: interned(record[column]) for column in columns},
        heads=tuple(record["heads"]),
        origin=record.get("origin", "spacy"),
    )
    tags = per_word(record.get("entity_tags", ()))
    return replace(document, text=replace(document.text, syntax=syntax, entity_tags=tags))
