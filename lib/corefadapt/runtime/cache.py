"""One disk cache for all notebooks, keyed on content, parameters and code.

An entry is a checksum followed by a pickle, and is written atomically. One that is missing or
damaged is computed again, so a killed run resumes and two runs can share the folder.
"""

import hashlib
import pickle
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.runtime.files import replacing
from corefadapt.runtime.keys import digest
from corefadapt.runtime.memory import collector_paused
from corefadapt.runtime.resources import DATA, cache_dir

T = TypeVar("T")

MISSING = object()
_CHECKSUM_BYTES = 32
_ENTRY = re.compile(r"([0-9a-f]{2})/(\1[0-9a-f]{62}(\.lock)?|\.[0-9a-f]{32}\.part)")
_PACKAGE = Path(__file__).parents[1]
# These only present results or pass names on, so editing them need not discard hours of work.
_PRESENTATION = {"report", "build", "cli", "lab.py", "spacy_component.py", "_bundle"}
_NUMERIC_LIBRARIES = (
    "numpy", "scipy", "pandas", "scikit-learn", "numba", "lightgbm", "liblinear-official",
)  # fmt: skip


@cache
def code_version() -> str:
    """A digest of the library's source, its lexicons and the numeric libraries' versions."""
    sources = [
        path
        for path in sorted(_PACKAGE.rglob("*.py"))
        if path.relative_to(_PACKAGE).parts[0] not in _PRESENTATION
    ]
    lexicons = [path for path in sorted((DATA / "lexicons").glob("*")) if path.is_file()]
    versions = [metadata.version(name) for name in _NUMERIC_LIBRARIES]
    return digest([[path.read_bytes() for path in sources + lexicons], versions])


def entry_path(key: object, version: str | None = None) -> Path:
    """Where the value for `key` is kept. `version` stands in for `code_version`."""
    name = digest((version or code_version(), key))
    return cache_dir() / "results" / name[:2] / name


def load(path: Path) -> Any:
    """The entry's value, or `MISSING` if it is absent or damaged."""
    try:
        content = memoryview(path.read_bytes())
    except OSError:
        return MISSING
    checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != checksum:
        return MISSING
    with collector_paused():
        return pickle.loads(payload)


def store(path: Path, value: object) -> None:
    """Keep a value. If the disk refuses, warn: the caller still has it."""
    payload = pickle.dumps(value, protocol=pickle.HIGHEST_PROTOCOL)
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            file.write(hashlib.sha256(payload).digest())
            file.write(payload)
    except CorefAdaptError:
        warnings.warn(
            f"cannot write to the cache in {cache_dir()}, so work will be repeated; "
            "free some space or set COREFADAPT_CACHE",
            CorefAdaptWarning,
            stacklevel=1,
        )


def cached(key: object, compute: Callable[[], T], version: str | None = None) -> T:
    """The stored value for `key`, computed and stored first if need be."""
    path = entry_path(key, version)
    value = load(path)
    if value is MISSING:
        value = compute()
        store(path, value)
    return value


def _entries() -> Iterator[Path]:
    """The entries, whole or half written. The folder may also hold a user's own files."""
    for path in (cache_dir() / "results").glob("??/*"):
        if _ENTRY.fullmatch(f"{path.parent.name}/{path.name}") and path.is_file():
            with suppress(OSError), path.open("rb") as file:
                if path.suffix or file.read(_CHECKSUM_BYTES + 1)[_CHECKSUM_BYTES:] == pickle.PROTO:
                    yield path


def size(part: str = "results") -> int:
    """The bytes taken by computed results, or by the downloaded "corpora"."""
    total = 0
    for path in _entries() if part == "results" else (cache_dir() / part).rglob("*"):
        with suppress(OSError):  # Another run may rename or remove a file meanwhile.
            total += path.stat().st_size if path.is_file() else 0
    return total


def clear() -> None:
    """Remove the computed results, and nothing else."""
    for path in list(_entries()):
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()  # Succeeds only once it is empty.
