"""Reading a file or a folder in any of the formats.

A format's name is that of the module whose `read` takes it.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from corefadapt.data.document import Corpus, Document
from corefadapt.data.formats import ace, brat, companions, mmax2
from corefadapt.data.formats.assemble import Located, Notes
from corefadapt.data.formats.detection import NOTATION, describe, detect, opening_text
from corefadapt.data.formats.drafts import as_marked, marks_in
from corefadapt.data.formats.layout import corpus_files, domain_of, split_of
from corefadapt.data.formats.textfile import fault, stem, suffix
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import expanded


def read(path: str | os.PathLike[str], domain: str | None = None) -> Corpus:
    """Read a file, or every corpus file under a folder. `domain` overrides their domains."""
    root = expanded(path)
    documents = tuple(iter_documents(root, domain))
    return Corpus(root.resolve().name if root.is_dir() else stem(root), documents)


def iter_documents(
    path: str | os.PathLike[str],
    domain: str | None = None,
    *,
    wordless: bool = False,
    as_key: bool = False,
) -> Iterator[Document]:
    """Like `read`, but holding one document at a time. Warnings come after the last one.

    For scoring, `wordless` keeps the documents whose words are all underscores, and `as_key` reads
    the gold chains of a file that also holds predictions.
    """
    root, notes = expanded(path), Notes()
    companions.forget_listings()
    yield from read_files(_files(root, notes), root, domain, notes, wordless, as_key)
    notes.report(root)


def _files(root: Path, notes: Notes) -> list[tuple[Path, str]]:
    if os.path.isdir(root):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return corpus_files(root, notes)
    if os.path.exists(root) and not root.is_file():  # noqa: PTH110
        raise CorefAdaptError(
            f"{root}: this is a pipe or a device; save the corpus in a file first"
        )
    if annotation := root if suffix(root) == ".ann" and root.exists() else brat.annotation_of(root):
        return [(annotation, "brat")]
    if not opening_text(root).strip():
        raise fault(root, 1, "the file is empty; give a file with at least one document")
    if suffix(root) == ".sgm" and (annotation := ace.annotation_of(root)):
        return [(annotation, "ace")]
    if suffix(root) == ".mmax" and (words := mmax2.words_of(root)):
        return [(words, "mmax2")]
    if name := detect(root):
        return [(root, name)]
    raise fault(root, 1, "this is {}; {}".format(*describe(root)))


def read_files(
    files: Sequence[tuple[Path, str]],
    root: Path,
    domain: str | None,
    notes: Notes,
    wordless: bool = False,
    as_key: bool = False,
) -> Iterator[Document]:
    """The documents of these files, with distinct names and each with a domain."""
    seen: dict[str, tuple[Path, int]] = {}
    masked = mentions = 0
    options: dict[str, dict] = {"jsonlines": {"as_key": as_key}, "brat": {"root": root}}
    for path, file_format in files:
        split = split_of(path, root)
        before = len(seen)
        found = Notes()
        holder = path.with_name(f"{stem(path)}.draft.conf") if file_format == "brat" else path
        marks = marks_in(holder) if file_format != "jsonlines" and holder.is_file() else set()
        reader = import_module(f"corefadapt.data.formats.{file_format}")
        documents: Located = reader.read(path, found, **options.get(file_format, {}))
        for number, (line, document) in enumerate(documents, 1):
            if not document.name:
                name = f"{stem(path)}-{number}" if number > 1 else stem(path)
                document = replace(document, name=name, stand_in_name=name)
            if document.name in seen:
                raise fault(
                    path,
                    line,
                    f"the document name {document.name!r} is repeated from "
                    "{}:{}; rename or remove one of them".format(*seen[document.name]),
                )
            seen[document.name] = path, line
            if _is_masked(document) and not wordless:
                masked += 1
                notes["documents whose words are all underscores, which were skipped"] += 1
                found.clear()
                continue
            mentions += len(document.mentions)
            if len(document.text.sentence_starts) == 1 and len(document.text.words) > 300:
                notes["long documents with no sentence breaks, each read as one sentence"] += 1
            notes.update(found)
            found.clear()
            yield replace(
                as_marked(document, marks) if marks else document,
                domain=domain
                or document.domain
                or domain_of(path, root, document.name, file_format),
                split=document.split or split,
            )
        notes.update(found)
        if len(seen) == before:
            raise fault(path, 1, "the file is empty, or has no document; fill or remove it")
    if masked == len(seen):
        raise fault(root, 1, "every word is an underscore; restore the text of this corpus first")
    if not mentions:
        searches = ((NOTATION.search(opening_text(path)), path) for path, _ in files)
        signs = (f"{sign[0]} in {path.name}" for sign, path in searches if sign)
        kind = "documents, none of which has a mention"
        if sign := next(signs, None):
            notes[f"{kind} unless in a notation that is not read", sign] += len(seen)
        else:
            notes[kind] += len(seen)


def _is_masked(document: Document) -> bool:
    """GUM ships its Reddit texts as underscores. Files for scoring have no trees, and may too."""
    text = document.text
    return text.syntax is not None and not any(word.strip("_") for word in text.words)
