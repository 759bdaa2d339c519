"""One small document, and a way to save any document in each format that can be read."""

import warnings
from pathlib import Path

from corefadapt.data import formats
from corefadapt.data.document import Document, Mention, Text, reading_order, renumber
from support.licensed_layouts import write_ace_document, write_conll_ua, write_mmax2, write_muc6

WRITTEN = ("conllu", "conll", "jsonl")
FORMATS = (*WRITTEN, "ace2005", "ace02", "muc", "mmax2", "ua", "inline")


def make(sentences: str, chains: list[list[tuple]], name: str = "story") -> Document:
    """A document from sentences separated by " / " and chains of half-open spans."""
    words, starts = [], []
    for sentence in sentences.split(" / "):
        starts.append(len(words))
        words += sentence.split(" ")
    labels = {Mention(*span): label for label, chain in enumerate(chains) for span in chain}
    mentions = tuple(sorted(labels, key=reading_order))
    text = Text(tuple(words), tuple(starts))
    return Document(name, "tales", text, mentions, renumber(labels[m] for m in mentions))


SENTENCES = "Zoë met her brother at R&D . / He waved to Zoë ."
STORY = make(SENTENCES, [[(0, 1), (2, 3), (10, 11)], [(2, 4), (7, 8)], [(5, 6)]])


def content(document: Document) -> tuple:
    """What every format holds."""
    text = document.text
    return document.name, text.words, text.sentence_starts, document.mentions, document.labels


def save(file_format: str, folder: Path, document: Document = STORY) -> Path:
    """Write the document under `folder`, and return the file to hand to a reader."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{document.name}.{file_format}"
    if file_format in WRITTEN:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*written without a head")
            formats.write([document], path)
        return path
    if file_format.startswith("ace"):
        return write_ace_document(folder, document, 2005 if file_format == "ace2005" else 2002)
    if file_format == "mmax2":
        return write_mmax2(folder, document)
    if file_format == "inline":
        return _write_inline(path.with_suffix(".coref"), document)
    return (write_muc6 if file_format == "muc" else write_conll_ua)(path, [document])


def _write_inline(path: Path, document: Document) -> Path:
    words = list(document.text.words)
    for (start, end, _), label in zip(document.mentions[::-1], document.labels[::-1], strict=True):
        words[start] = "[" + words[start]
        words[end - 1] += f"|c{label}]"
    lines = (" ".join(words[start:end]) + "\n" for start, end in document.text.sentences())
    path.write_bytes("".join(lines).encode())
    return path


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def edit(path: Path, old: str, new: str) -> int:
    """Replace the first `old` in a file, and return the line it was on."""
    text = path.read_bytes().decode()
    path.write_bytes(text.replace(old, new, 1).encode())
    return text.count("\n", 0, text.index(old)) + 1
