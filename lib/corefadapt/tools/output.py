"""Writing documents as whatever a file's extension names: a corpus, a page, a table or text."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from corefadapt.data import formats, kinds
from corefadapt.data.annotate.plain import PLAIN
from corefadapt.data.checking import at_least_one, checked
from corefadapt.data.document import Document
from corefadapt.data.formats.textfile import suffix
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import expanded, replacing
from corefadapt.tools.chain_page import chain_page
from corefadapt.tools.entities import entity_table
from corefadapt.tools.rewriting import rewritten_texts

# A document's own chains, if it is to be shown beside them, and the document.
Pair = tuple[Document | None, Document]
_ANSWERS = (kinds.PAGE, kinds.TABLE, kinds.TEXT)


def write(
    documents: Iterable[Document], path: str | os.PathLike[str], *, format: str | None = None
) -> None:
    """Write a corpus as `.conllu`, `.conll` or `.jsonl`, with `.gz` if wanted, or else answers:
    the chain view as `.html`, the entities as `.csv`, or the rewritten text as `.txt`.

    With `format="brat"`, `path` is a new or empty folder. The output appears whole or not at all,
    and replaces only a file of its own kind. Whatever the format cannot express gives a warning.
    """
    named = _numbered(checked(documents, f"documents for {path}"))
    write_pairs(((None, document) for document in named), expanded(path), format)


def write_pairs(pairs: Iterable[Pair], path: Path, format: str | None = None) -> None:
    """Write the second of each pair. A web page also shows the first, as its gold chains."""
    kind = _kind_named(path) if format is None else None
    if kind:
        kinds.check_replaceable(path, kind)
    if kind not in _ANSWERS:
        formats.write((document for _, document in pairs), path, format=format)
        return
    pairs = at_least_one(pairs, path)
    if kind == kinds.PAGE:
        parts = chain_page(pairs)
    else:
        documents = (document for _, document in pairs)
        parts = entity_table(documents) if kind == kinds.TABLE else rewritten_texts(documents)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(part.encode(errors="backslashreplace") for part in parts)


def check_output(path: Path, kind: str | None, *inputs: str | Path) -> None:
    """Before any work, refuse a file that cannot be written, or would replace what it must not.

    `kind` is "brat" for a folder, and None for whatever the extension names.
    """
    if path.is_dir() and kind != "brat":
        raise CorefAdaptError(f"{path}: this is a folder; name a file")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise CorefAdaptError(f"{path}: cannot write in {folder}; choose another place")
    formats.check_output(path, *filter(None, inputs))
    if kind != "brat":
        kinds.check_replaceable(path, kind or _kind_named(path))


def _kind_named(path: Path) -> str:
    """The kind of file that the extension asks for."""
    kind = kinds.OF_EXTENSION.get(suffix(path))
    if kind is None:
        raise CorefAdaptError(
            f"{path}: unknown extension; choose from: {', '.join(kinds.OF_EXTENSION)}, or the "
            "format brat"
        )
    if kind in _ANSWERS and path.suffix.lower() == ".gz":
        raise CorefAdaptError(f"{path}: {kind} is not compressed; leave out .gz")
    return kind


def _numbered(documents: Iterable[Document]) -> Iterator[Document]:
    """Resolved strings all have one name, so the second becomes text-2."""
    numbers = count(1)
    for document in documents:
        number = next(numbers) if document.name == document.domain == PLAIN else 1
        yield replace(document, name=f"{PLAIN}-{number}") if number > 1 else document
