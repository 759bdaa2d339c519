"""What `resolve` and `label` read: a corpus, a plain text, or a folder of plain texts."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from corefadapt.data.annotate.language import OtherLanguage, check_language
from corefadapt.data.annotate.plain import MARKDOWN, PLAIN, EmptyText, read_plain_text
from corefadapt.data.datasets import NAMED_CORPORA, iter_corpus
from corefadapt.data.document import Document
from corefadapt.data.formats.brat import annotation_of
from corefadapt.data.formats.companions import forget_listings
from corefadapt.data.formats.detection import detect, is_stray
from corefadapt.data.formats.layout import files_under
from corefadapt.data.formats.textfile import stem, suffix
from corefadapt.errors import CorefAdaptError, note
from corefadapt.runtime.files import expanded

_TEXT_EXTENSIONS = (".txt", ".text", *MARKDOWN)


def plain_files(name: str) -> list[Path]:
    """The input's plain text files, or none if it is a corpus."""
    path = expanded(name)
    if not name or name in NAMED_CORPORA or not (path.is_dir() or path.is_file()):
        return []
    forget_listings()
    if path.is_file():
        return [path] if _is_plain(path) else []
    files = sorted(files_under(path))
    # Markdown is a stray in a corpus, but here only a README or the like is.
    wanted = (file for file in files if not is_stray(file.with_name(f"{stem(file)}.txt")))
    plain = [file for file in wanted if file.is_file() and _is_plain(file)]
    if not plain:
        return []
    others = sorted(set(files) - set(plain))
    marked = (file for file in others if file.is_file() and not is_stray(file) and _format(file))
    names = {stem(file) for file in plain} | {file.name for file in plain}
    if not all(_is_earlier_output(file, names) for file in marked):
        note(f"{name} holds a corpus, so its {len(plain)} plain text file(s) were skipped")
        return []
    _note_skipped(path, others, "not .txt or .md, hidden, READMEs or licences")
    return plain


def read_input(name: str, plain: list[Path], parse: bool, speakers: bool) -> Iterator[Document]:
    """The documents of the `plain` files, or else of the corpus, one at a time."""
    root, read = expanded(name), partial(read_plain_text, parse=parse, speakers=speakers)
    if not plain:
        return iter_corpus(name)
    return _in_folder(plain, root, read) if root.is_dir() else map(read, plain)


def in_language(documents: Iterable[Document], is_multilingual: bool) -> Iterator[Document]:
    """Name and pass over the documents that a model cannot read, unless there are no others."""
    refused, count = [], 0
    for document in documents:
        count += 1
        try:
            check_language(document, is_multilingual)
        except OtherLanguage as error:
            refused.append(error)
        else:
            yield document
    _pass_over(refused, count)


def _pass_over(refused: Sequence[CorefAdaptError], count: int) -> None:
    """Name each of the texts that were refused. If all were, the first refusal stands."""
    is_all = len(refused) == count
    for refusal in refused[is_all:]:
        note(f"passed over {refusal}")
    if refused and is_all:
        raise refused[0]


def _format(file: Path) -> str | None:
    try:
        return detect(file)
    except CorefAdaptError:  # If it is a text, reading it will say what is wrong.
        return None


def _is_plain(file: Path) -> bool:
    return suffix(file) in _TEXT_EXTENSIONS and not _format(file) and not annotation_of(file)


def _is_earlier_output(file: Path, names: set[str]) -> bool:
    """Whether a marked file was made from plain texts, and so does not make its folder a corpus."""
    with warnings.catch_warnings(action="ignore"):
        try:
            first = next(iter_corpus(file))
        except CorefAdaptError:
            return True  # Such as the output of --links. It is counted among the skipped files.
    return first.domain == PLAIN or first.name.rpartition("/")[2] in names


def _note_skipped(root: Path, files: list[Path], reason: str) -> None:
    if files:
        example = files[0].relative_to(root)
        note(f"{root}: {len(files)} file(s) that are {reason} were skipped, such as {example}")


def _in_folder(
    files: list[Path], root: Path, read: Callable[[Path], Document]
) -> Iterator[Document]:
    # Named by its place, because two subfolders may hold files of one name.
    times = Counter((file.parent, stem(file)) for file in files)
    empty, refused = [], []
    for file in files:
        name = stem(file) if times[file.parent, stem(file)] == 1 else file.name
        try:
            document = read(file)
        except EmptyText:
            empty.append(file)
        except CorefAdaptError as error:
            refused.append(error)
        else:
            yield replace(document, name=(file.parent.relative_to(root) / name).as_posix())
    if empty == files:
        raise CorefAdaptError(f"{root}: every text file is empty; give a folder with some text")
    _note_skipped(root, empty, "empty")
    _pass_over(refused, len(files) - len(empty))
