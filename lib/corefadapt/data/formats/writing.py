"""Writing documents in the format that a file's extension names."""

import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from corefadapt.data.checking import at_least_one, checked
from corefadapt.data.document import Document
from corefadapt.data.formats import brat_writer, conll2012_writer, conllu_writer, jsonlines_writer
from corefadapt.data.formats.assemble import Notes, report
from corefadapt.data.formats.textfile import suffix
from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.runtime.files import expanded, new_folder, replacing

_WRITERS: dict[str, Callable[[Iterable[Document], Notes], Iterator[str]]] = {
    ".conllu": conllu_writer.render,
    ".conll": conll2012_writer.render,
    ".jsonl": jsonlines_writer.render,
    ".jsonlines": jsonlines_writer.render,
}


def write(
    documents: Iterable[Document], path: str | os.PathLike[str], *, format: str | None = None
) -> None:
    """Write documents one at a time to `.conllu`, `.conll` or `.jsonl`, with `.gz` if wanted.

    With `format="brat"`, `path` is a new or empty folder. The output appears whole or not at all.
    Whatever the format cannot express gives a warning.
    """
    path = expanded(path)
    if format is not None:
        check_choice("format", format, ("brat",))
        _write_brat(documents, path)
        return
    check_choice("output extension", suffix(path), _WRITERS)
    notes = Notes()
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with replacing(path) as scratch, opener(scratch, "wb") as file:
        for text in _WRITERS[suffix(path)](_checked(documents, path), notes):
            # A file name that is not UTF-8 can reach here as a document's name.
            file.write(text.encode(errors="backslashreplace"))
    report(notes, path)


def _write_brat(documents: Iterable[Document], folder: Path) -> None:
    notes = Notes()
    with new_folder(folder) as scratch:
        for name, content in brat_writer.render(_checked(documents, folder), notes):
            if (scratch / name).exists():
                raise CorefAdaptError(f"{folder}: two documents would be {name}; rename one")
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content.encode(errors="replace"))
    report(notes, folder)


def _checked(documents: Iterable[Document], path: Path) -> Iterator[Document]:
    """Refuse what could not be read back."""
    return at_least_one(checked(documents, f"documents for {path}", unique=True), path)


def check_output(output: str | os.PathLike[str], *inputs: str | os.PathLike[str]) -> None:
    """Refuse an output that is one of the inputs, or an existing file in an input folder.

    Links and other spellings of a path are seen through. An input that is not a path, such as a
    corpus's name, is ignored.
    """
    target = Path(os.path.realpath(expanded(output)))
    for given in inputs:
        source = expanded(given)
        if _same(target, target) and any(_same(source, p) for p in (target, *target.parents)):
            raise CorefAdaptError(
                f"{output}: writing here would overwrite the input {given}; choose another output"
            )


def _same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
