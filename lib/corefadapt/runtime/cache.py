"""One disk cache for all notebooks, keyed on content, parameters and code.

An entry is a checksum followed by a value's state, and is written atomically. One that is missing
or damaged is computed again, so a killed run resumes and two runs can share the folder.
"""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from corefadapt.errors import CorefAdaptError, note
from corefadapt.runtime.files import replacing
from corefadapt.runtime.keys import digest
from corefadapt.runtime.memory import collector_paused
from corefadapt.runtime.resources import DATA, cache_dir
from corefadapt.runtime.state import pack, unpack
from corefadapt.runtime.trees import tree_digest

T = TypeVar("T")

MISSING = object()
LIMIT_VARIABLE = "COREFADAPT_CACHE_GB"
# `verify` names an empty folder here, to compute afresh while it keeps the downloads.
RESULTS_VARIABLE = "COREFADAPT_CACHE_RESULTS"
_USUAL_GB = 2
# The size is checked about this often while the cache fills, and is then cut to this share.
_CHECKS, _SHARE_KEPT = 40, 0.9
_CHECKSUM_BYTES = 32
# The byte after the checksum. Entries that begin as pickles are never read, but are ours to remove.
_MARK, _PICKLE_MARK = b"S", b"\x80"
_ENTRY = re.compile(r"([0-9a-f]{2})/(\1[0-9a-f]{62}(\.lock)?|\.[0-9a-f]{32}\.part)")
_PACKAGE = Path(__file__).parents[1]
# These only present results or pass names on, so editing them need not discard hours of work.
_PRESENTATION = {"report", "book", "tools", "lab.py", "_bundle"}
_NUMERIC_LIBRARIES = (
    "numpy", "scipy", "pandas", "scikit-learn", "numba", "lightgbm", "liblinear-official",
)  # fmt: skip


@cache
def source_version() -> str:
    """A digest of the library's syntax trees and lexicons, which is the same on every machine."""
    sources = [
        path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*.py"))
        if path.relative_to(_PACKAGE).parts[0] not in _PRESENTATION
    ]
    lexicons = [path.read_bytes() for path in sorted((DATA / "lexicons").glob("*.gz"))]
    return digest([trees_version(sources), lexicons])


def trees_version(sources: list[bytes]) -> str:
    """A digest of some modules' trees. That takes a second, so it is kept for these very bytes."""
    return cached(sources, lambda: digest([tree_digest(ast.parse(s)) for s in sources]), "trees")


@cache
def code_version() -> str:
    """`source_version`, with the versions of the numeric libraries."""
    from importlib import metadata

    return digest([source_version(), [metadata.version(name) for name in _NUMERIC_LIBRARIES]])


def results_dir() -> Path:
    return Path(os.environ.get(RESULTS_VARIABLE) or cache_dir() / "results")


def entry_path(key: object, version: str | None = None) -> Path:
    """Where the value for `key` is kept. `version` stands in for `code_version`."""
    # The format of a state may differ between Pythons.
    name = digest((version or code_version(), sys.version_info[:2], key))
    return results_dir() / name[:2] / name


def load(path: Path) -> Any:
    """The entry's value, or `MISSING` if it is absent or damaged."""
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return MISSING
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES + 1 :]
    if hashlib.sha256(payload).digest() != checksum:
        return MISSING
    with suppress(OSError):
        os.utime(path)  # What was used longest ago is dropped first.
    with collector_paused():
        return unpack(payload)


def store(path: Path, value: object) -> None:
    """Keep a value, or raise `NoState`. If the disk refuses, warn: the caller still has it."""
    payload, limit = pack(value), size_limit()
    checksum = hashlib.sha256(payload).digest()
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            file.writelines([checksum, _MARK, payload])
    except CorefAdaptError:
        note(
            f"cannot write to the cache in {cache_dir()}, so work will be repeated; "
            "free some space or set COREFADAPT_CACHE"
        )
    # No process knows what the others wrote, so each entry draws a lot in proportion to its size.
    if int.from_bytes(checksum) % max(limit // _CHECKS, 1) < len(payload):
        _trim(limit)


def cached(key: object, compute: Callable[[], T], version: str | None = None) -> T:
    """The stored value for `key`, computed and stored first if need be."""
    path = entry_path(key, version)
    value = load(path)
    if value is MISSING:
        value = compute()
        store(path, value)
    return value


def size_limit() -> int:
    """The bytes that computed results may take."""
    given = os.environ.get(LIMIT_VARIABLE) or str(_USUAL_GB)
    with suppress(ValueError, OverflowError):
        if float(given) > 0:
            return int(float(given) * 1e9)
    raise CorefAdaptError(f"{LIMIT_VARIABLE} is {given!r}; give a number of gigabytes above 0")


def _entries() -> Iterator[tuple[float, int, Path]]:
    """The last use, size and path of each file that is named as an entry, whole or half written."""
    for path in results_dir().glob("??/*"):
        with suppress(OSError):  # Another run may rename or remove it meanwhile.
            if _ENTRY.fullmatch(f"{path.parent.name}/{path.name}"):
                yield (about := path.stat()).st_mtime, about.st_size, path


def _is_ours(path: Path) -> bool:
    """The folder may also hold a user's own files."""
    with suppress(OSError), path.open("rb") as file:
        mark = file.read(_CHECKSUM_BYTES + 1)[_CHECKSUM_BYTES:]
        return bool(path.suffix) or mark in (_MARK, _PICKLE_MARK)
    return False


def _trim(limit: int) -> None:
    entries = sorted(entry for entry in _entries() if not entry[2].suffix)
    total = sum(length for _, length, _ in entries)
    for _, length, path in entries if total > limit else ():
        if total > _SHARE_KEPT * limit and _is_ours(path):
            with suppress(OSError):
                path.unlink()
            total -= length


def size(part: str = "results") -> int:
    """The bytes taken by computed results, or by the downloaded "corpora"."""
    if part == "results":
        return sum(length for _, length, path in _entries() if _is_ours(path))
    total = 0
    for path in (cache_dir() / part).rglob("*"):
        with suppress(OSError):
            total += path.stat().st_size if path.is_file() else 0
    return total


def clear() -> None:
    """Remove the computed results, and nothing else."""
    for path in [path for _, _, path in _entries() if _is_ours(path)]:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()  # Succeeds only once it is empty.
