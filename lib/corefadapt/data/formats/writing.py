"""Writing documents in the format that a file's extension names."""

import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from corefadapt.data.checking import at_least_one, checked
from corefadapt.data.document import Document
from corefadapt.data.formats import brat, conll2012, conllu_writer, jsonlines
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.textfile import suffix
from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.runtime.files import expanded, new_folder, replacing

_WRITERS: dict[str, Callable[[Iterable[Document], Notes], Iterator[str]]] = {
    ".conllu": conllu_writer.render,
    ".conll": conll2012.render,
    ".jsonl": jsonlines.render,
    ".jsonlines": jsonlines.render,
}


def write(
    documents: Iterable[Document], path: str | os.PathLike[str], *, format: str | None = None
) -> None:
    """Write documents one at a time to `.conllu`, `.conll` or `.jsonl`, with `.gz` if wanted.

    With `format="brat"`, `path` is a new or empty folder. The output appears whole or not at all.
    Whatever the format cannot express gives a warning.
    """
    path = expanded(path)
    kind, notes = format or suffix(path), Notes()
    documents = _checked(documents, path, kind, notes)
    if format is None:
        check_choice("output extension", kind, _WRITERS)
        opener = gzip.open if path.suffix.lower() == ".gz" else open
        with replacing(path) as scratch, opener(scratch, "wb") as file:
            for text in _WRITERS[kind](documents, notes):
                # A file name that is not UTF-8 can reach here as a document's name.
                file.write(text.encode(errors="backslashreplace"))
    else:
        check_choice("format", format, ("brat",))
        with new_folder(path) as scratch:
            for name, text in brat.render(documents, notes):
                if (scratch / name).exists():
                    raise CorefAdaptError(f"{path}: two documents would be {name}; rename one")
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(text.encode(errors="replace"))
    notes.report(path)


def _checked(
    documents: Iterable[Document], path: Path, kind: str, notes: Notes
) -> Iterator[Document]:
    """Refuse what could not be read back, and count what this kind of file cannot hold."""
    for document in at_least_one(checked(documents, f"documents for {path}", unique=True), path):
        notes.update(f"documents written without {loss}" for loss in _losses(document, kind))
        yield document


def _losses(document: Document, kind: str) -> Iterator[str]:
    syntax = document.text.syntax
    if kind not in (".conllu", "brat") and syntax and syntax.origin == "corpus":
        yield "their trees, which only .conllu can hold"
    if kind == ".conll" and document.minimal_spans:
        yield "their minimal spans, which .conllu keeps"
    if kind in (".conll", ".conllu") and document.optional:
        yield "their optional marks, which .jsonl keeps"
    # The column of named entities is no place for them: resolvers read it as an input.
    if kind == ".conll" and any(document.types):
        yield "the types of their chains, which .conllu keeps"
    if kind == "brat" and document.text.speakers:
        yield "their speakers, which brat does not hold"
    if not kind.startswith(".jsonl") and any(document.names):
        yield "the names of their chains, which .jsonl keeps"


def check_output(output: str | os.PathLike[str], *inputs: str | os.PathLike[str]) -> None:
    """Refuse an output that is one of the inputs, or an existing file in an input folder.

    Links and other spellings of a path are seen through. An input that is not a path, such as a
    corpus's name, is ignored.
    """
    target = Path(os.path.realpath(expanded(output)))
    for given in inputs:
        source = expanded(given)
        both_exist = all(map(os.path.exists, (source, target)))
        if both_exist and any(map(source.samefile, (target, *target.parents))):
            raise CorefAdaptError(
                f"{output}: writing here would overwrite the input {given}; choose another output"
            )
