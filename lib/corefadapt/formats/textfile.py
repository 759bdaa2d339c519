"""Text out of a file, whatever its compression, byte-order mark and line ends."""

import codecs
import gzip
import io
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path

from corefadapt.errors import CorefAdaptError

BLOCK_BYTES = 1 << 18
# A novel in CoNLL-U is about a tenth of this. The limit stops a runaway or compressed-to-nothing
# file before it fills the memory.
MAX_DOCUMENT_CHARACTERS = 1 << 28

# Not str.strip's default, which would also eat U+0085, U+2028 and no-break spaces in tokens.
BLANKS = " \t\r\n"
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


def byte_blocks(path: Path, size: int = BLOCK_BYTES) -> Generator[bytes, None, None]:
    """The file's bytes, decompressed if need be."""
    try:
        with path.open("rb") as raw:
            stream: io.BufferedIOBase = raw
            if raw.peek(2)[:2] == b"\x1f\x8b":
                stream = gzip.GzipFile(fileobj=raw)
            while block := stream.read(size):
                yield block
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise fault(path, 1, f"the gzip data is damaged ({error}); copy the file again") from error
    except OSError as error:
        raise CorefAdaptError(
            f"{path}: cannot read ({error.strerror or error}); check the path and its permissions"
        ) from error


def encoding_of(start: bytes, otherwise: str = "utf-8") -> str:
    """The encoding that a byte-order mark announces."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if start.startswith(codecs.BOM_UTF8) else otherwise


def _decoded(path: Path, encoding: str) -> Iterator[str]:
    decoder = None
    line, text = 1, ""
    try:
        for block in byte_blocks(path):
            # Counted a block late, so a file of one block pays nothing unless it is wrong.
            line += text.count("\n")
            text = ""
            if decoder is None:
                encoding = encoding_of(block, encoding)
                decoder = codecs.getincrementaldecoder(encoding)()
            text = decoder.decode(block)
            yield text
        if decoder is not None:
            yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += text.count("\n")
        line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        raise fault(
            path,
            line,
            f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding.upper()}; "
            "save the file as UTF-8",
        ) from error


def blocks(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The text in blocks of whole lines, each line ending in a bare line feed."""
    unfinished: list[str] = []
    old_mac = None
    for text in _decoded(path, encoding):
        if old_mac is None:
            old_mac = "\n" not in text and "\r" in text[:-1]
        if old_mac:
            text = text.replace("\r", "\n")
        end = text.rfind("\n") + 1
        if end:
            block = "".join([*unfinished, text[:end]])
            unfinished.clear()
            yield _plain_line_ends(block)
        unfinished.append(text[end:])
        check_size(path, 1, sum(map(len, unfinished)))
    if rest := "".join(unfinished):
        yield _plain_line_ends(rest + "\n")


def _plain_line_ends(block: str) -> str:
    if "\r" in block:
        block = block.replace("\r\n", "\n")
    # Files joined with `cat` keep their byte-order marks.
    return block.replace("\n\ufeff", "\n") if "\ufeff" in block else block


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line with its number. Only a line feed ends a line."""
    number = 1
    for block in blocks(path):
        lines = block.split("\n")[:-1]
        yield from enumerate(lines, number)
        number += len(lines)


def whole_text(path: Path, encoding: str = "utf-8") -> str:
    """The text of a file that holds one document."""
    parts: list[str] = []
    size = 0
    for block in blocks(path, encoding):
        size += len(block)
        check_size(path, 1, size)
        parts.append(block)
    return "".join(parts)


def one_line(value: str) -> str:
    """A value made fit for a column or a comment."""
    return value.translate(_BREAKS_TO_SPACES)
