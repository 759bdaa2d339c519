"""Text out of a file, whatever its compression, byte-order mark and line ends."""

import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from corefadapt.errors import CorefAdaptError

# A novel in CoNLL-U is about a tenth of this. The limit stops a runaway or compressed-to-nothing
# file before it fills the memory.
MAX_DOCUMENT_CHARACTERS = 1 << 28

# Not str.strip's default, which would also eat U+0085, U+2028 and no-break spaces in tokens.
BLANKS = " \t\r\n"
NO_WORDS = "the document here has no words; add some or remove it"
_QUOTED_CELL = re.compile(r'(?<![^\t])"(?=[^\t]*?(?:""|[,;]))((?:[^"\t]|"")++)"(?![^\t])')
_BREAKS_TO_SPACES = str.maketrans("\t\r\n", "   ")


def fault(path: Path | str, line: int, message: str) -> CorefAdaptError:
    """An error that points to a line of a file."""
    return CorefAdaptError(f"{path}:{line}: {message}")


def check_size(path: Path, line: int, characters: int) -> None:
    """Refuse a document, or a line, beyond the limit."""
    if characters > MAX_DOCUMENT_CHARACTERS:
        raise fault(
            path,
            line,
            f"the document here has over {MAX_DOCUMENT_CHARACTERS:,} characters; "
            "split it into shorter documents",
        )


def plain_name(path: Path) -> str:
    """The file's name without `.gz`."""
    return path.name[:-3] if path.name.lower().endswith(".gz") else path.name


def stem(path: Path) -> str:
    """The file's name without `.gz` and its extension."""
    return Path(plain_name(path) or path.name).stem


def suffix(path: Path) -> str:
    """The extension in lower case, looking through `.gz`."""
    return Path(plain_name(path)).suffix.lower()


@contextmanager
def text_stream(path: Path, encoding: str = "", errors: str = "strict") -> Iterator[TextIO]:
    """The file opened as text, with its line ends as they are. By default it is Unicode."""
    try:
        with path.open("rb") as raw:
            data = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            yield io.TextIOWrapper(data, encoding or json.detect_encoding(data.peek(4)), errors, "")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise fault(path, 1, f"the gzip data is damaged ({error}); copy the file again") from error
    except OSError as error:
        raise CorefAdaptError(
            f"{path}: cannot read ({error.strerror or error}); check the path and its permissions"
        ) from error


def numbered_lines(
    path: Path, encoding: str = "", exact: bool = False
) -> Iterator[tuple[int, str]]:
    """Each line with its number, and without its end unless `exact`."""
    number, previous = 1, ""
    try:
        with text_stream(path, encoding) as stream:
            for line in iter(partial(stream.readline, MAX_DOCUMENT_CHARACTERS + 1), ""):
                if len(line) > MAX_DOCUMENT_CHARACTERS:
                    check_size(path, number, len(line))
                # CRLF written in text mode on Windows becomes CR CR LF, which is one line end.
                if exact or line != "\r\n" or not previous.endswith("\r"):
                    # Files joined with `cat` keep their byte-order marks.
                    yield number, line if exact else line.rstrip("\r\n").removeprefix("\ufeff")
                    number += 1
                previous = line
    except UnicodeDecodeError as error:
        raise fault(
            path,
            number + error.object[: error.start].decode(error.encoding, "replace").count("\n"),
            f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding.upper()}; "
            "save the file as UTF-8",
        ) from error


def table_lines(path: Path, notes: Counter[Any]) -> Iterator[tuple[int, str]]:
    """Numbered lines, less a spreadsheet's quotes round the cells that hold a quote or comma."""
    for number, line in numbered_lines(path):
        if '"' in line and "\t" in line:
            line, count = _QUOTED_CELL.subn(lambda cell: cell[1].replace('""', '"'), line)
            notes["cells that a spreadsheet put in quotes, which were taken off"] += count
        yield number, line


def whole_text(path: Path, encoding: str = "", exact: bool = False) -> str:
    """The text of a file that holds one document, with bare line feeds.

    If `exact`, it is as offsets count it: every character but a byte-order mark.
    """
    text = io.StringIO(newline="")
    for number, line in numbered_lines(path, encoding, exact):
        if exact and "\0" in line:
            raise fault(path, number, "this is not UTF-8 text (it has NULs); save it as UTF-8")
        text.write(line if exact else line + "\n")
        check_size(path, 1, text.tell())
    return text.getvalue()


def one_line(value: str) -> str:
    """A value made fit for a column or a comment."""
    return value.translate(_BREAKS_TO_SPACES)
