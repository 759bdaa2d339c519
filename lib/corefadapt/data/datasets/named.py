"""Loading a corpus from its name or its path."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corefadapt.data import formats
from corefadapt.data.datasets.download import fetch
from corefadapt.data.datasets.registry import GUM_SPLITS, SOURCES, checksums, chosen_splits
from corefadapt.data.datasets.sample import sample_documents
from corefadapt.data.document import Corpus, Document
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.companions import forget_listings
from corefadapt.data.formats.reading import read_files
from corefadapt.errors import CorefAdaptError

NAMED_CORPORA = ("sample", *SOURCES)


def load_corpus(name_or_path: str | os.PathLike[str], domain: str | None = None) -> Corpus:
    """Load one of `NAMED_CORPORA`, a file or a folder.

    `domain` puts every document in that one domain. A name wins over a folder of the same name:
    write `./gum` for the folder. Raises `CorpusUnavailable` if a named corpus cannot be had.
    """
    if name_or_path in NAMED_CORPORA:
        return Corpus(str(name_or_path), tuple(iter_corpus(name_or_path, domain)))
    return formats.read(_existing(name_or_path), domain)


def iter_corpus(
    name_or_path: str | os.PathLike[str],
    domain: str | None = None,
    *,
    wordless: bool = False,
    as_key: bool = False,
) -> Iterator[Document]:
    """Like `load_corpus`, but holding one document at a time.

    `wordless` and `as_key` serve scoring, as in `formats.iter_documents`.
    """
    if name_or_path == "sample":
        return sample_documents(domain)
    if name_or_path in SOURCES:
        return _published_documents(str(name_or_path), domain)
    return formats.iter_documents(_existing(name_or_path), domain, wordless=wordless, as_key=as_key)


def _existing(path: str | os.PathLike[str]) -> str:
    expanded = os.path.expanduser(path)  # noqa: PTH111 (a Path would turn "" into ".")
    if not os.path.exists(expanded):  # noqa: PTH110
        raise CorefAdaptError(
            f"unknown corpus {os.fspath(path)!r}: there is no such file or folder; give a path, "
            f"or choose from: {', '.join(NAMED_CORPORA)}"
        )
    return expanded


def _published_documents(name: str, domain: str | None) -> Iterator[Document]:
    source, sums = SOURCES[name], checksums(name)
    folder = fetch(name, source, sums)
    splits = _gum_splits(folder / GUM_SPLITS) if GUM_SPLITS in sums else chosen_splits(name)
    files = [
        (folder / path, source.file_format) for path in sums if Path(path).match(source.patterns[0])
    ]
    notes = Notes()
    forget_listings()
    for document in read_files(files, folder, domain or source.domain, notes):
        yield replace(document, split=splits.get(document.name, "train")) if splits else document
    notes.report(name)


def _gum_splits(path: Path) -> dict[str, str]:
    """The split of each document, from lists under `## train`, `## dev` and `## test`."""
    sections = re.split(r"(?m)^## (\w+)", path.read_text(encoding="utf-8"))
    return {
        name: split
        for split, names in zip(sections[1::2], sections[2::2], strict=True)
        for name in re.findall(r"\* (\w+)", names)
    }
