"""One disk cache for all notebooks, in joblib's store, keyed on content, parameters and code.

An entry that is missing or damaged is computed again, so a killed run resumes and two runs can
share the folder.
"""

import ast
import hashlib
import os
import pickle
import shutil
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from corefadapt.errors import CorefAdaptError, note
from corefadapt.runtime import scope
from corefadapt.runtime.keys import digest
from corefadapt.runtime.memory import collector_paused
from corefadapt.runtime.resources import DATA, PACKAGE, STARTED, cache_dir
from corefadapt.runtime.trees import tree_digest

T = TypeVar("T")

MISSING = object()
LIMIT_VARIABLE = "COREFADAPT_CACHE_GB"
# `verify` names an empty folder here, to compute afresh while it keeps the downloads.
RESULTS_VARIABLE = "COREFADAPT_CACHE_RESULTS"
_USUAL_GB = 2
# The size is checked about this often while the cache fills.
_CHECKS = 40
# The other parts only present results, so editing them need not discard hours of work.
_COMPUTING = ("runtime", "data", "metrics", "resolvers", "study")
_SECONDS_BETWEEN_LOOKS = 0.02
NUMERIC_LIBRARIES = (
    "numpy", "scipy", "pandas", "scikit-learn", "numba", "lightgbm", "liblinear-official",
)  # fmt: skip


@cache
def _modules() -> list[Path]:
    return [path for part in _COMPUTING for path in sorted((PACKAGE / part).rglob("*.py"))]


def library_is_edited(look_now: bool = False) -> bool:
    """Whether a module has changed since this process began, which may then run either version."""
    if look_now:
        _is_edited.cache_clear()
    return _is_edited(time.monotonic() // _SECONDS_BETWEEN_LOOKS)


@lru_cache(maxsize=1)
def _is_edited(moment: float) -> bool:
    now = time.time()
    with suppress(OSError):  # A module that has been removed is an edit too.
        return any(STARTED < path.stat().st_ctime <= now for path in _modules())
    return True


@cache
def source_version() -> str:
    """A digest of the library's syntax trees and lexicons, which is the same on every machine."""
    lexicons = [path.read_bytes() for path in sorted((DATA / "lexicons").glob("*.gz"))]
    return digest([trees_version([path.read_bytes() for path in _modules()]), lexicons])


@collector_paused()
def trees_version(sources: list[bytes]) -> str:
    """A digest of some modules' trees. That takes a second, so it is kept for these very bytes."""
    return cached(sources, lambda: digest([tree_digest(ast.parse(s)) for s in sources]), "trees")


@cache
def code_version() -> str:
    """`source_version`, with the versions of the numeric libraries."""
    from importlib import metadata

    return digest([source_version(), [metadata.version(name) for name in NUMERIC_LIBRARIES]])


def results_dir() -> Path:
    return Path(os.environ.get(RESULTS_VARIABLE) or cache_dir() / "computed")


def current_version(version: str = "") -> str:
    """What entries are filed under now. An edited library finds none of an earlier call's."""
    return scope.token("library") if library_is_edited() else version or code_version()


def entry_path(key: object, version: str = "") -> tuple[str, str]:
    """Where in the store the value for `key` is. `version` stands in for `code_version`."""
    name = digest((current_version(version), sys.version_info[:2], key))
    return name[:2], name


@cache
def _store(folder: Path) -> Any:
    from joblib import Memory

    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)  # Entries are pickles, and may hold text.
        return Memory(folder, verbose=0).store_backend
    except OSError as error:
        raise CorefAdaptError(f"{folder}: {error.strerror}; set COREFADAPT_CACHE") from error


def load_sized(path: tuple[str, str]) -> tuple[Any, int]:
    """The entry's value and its bytes, or `MISSING` if it is absent or damaged."""
    # A damaged pickle can raise anything, and so can one of a class that this process lacks.
    with suppress(Exception), collector_paused():
        checksum, content = _store(results_dir()).load_item(path, verbose=0)
        if hashlib.sha256(content).digest() == checksum:
            with suppress(OSError):  # What was used longest ago is dropped first.
                os.utime(os.path.join(results_dir(), *path, "output.pkl"))  # noqa: PTH118 (hot)
            return pickle.loads(content), len(content)
    return MISSING, 0


def load(path: tuple[str, str]) -> Any:
    return load_sized(path)[0]


def store(path: tuple[str, str], value: object) -> int:
    """Keep a value if that can be done, and return its bytes. The caller still has it anyway."""
    try:
        content, limit = pickle.dumps(value, pickle.HIGHEST_PROTOCOL), size_limit()
    except (pickle.PicklingError, AttributeError, TypeError):  # It holds an object of the user's.
        return 0
    if library_is_edited():
        return len(content)
    checksum = hashlib.sha256(content).digest()
    try:
        with warnings.catch_warnings(action="error"):  # joblib only warns if the disk refuses.
            _store(results_dir()).dump_item(path, (checksum, content), verbose=0)
    except (OSError, CorefAdaptError, Warning):
        shutil.rmtree(results_dir().joinpath(*path), ignore_errors=True)
        note(
            f"cannot write to the cache in {cache_dir()}, so work will be repeated; "
            "free some space or set COREFADAPT_CACHE"
        )
        return len(content)
    # No process knows what the others wrote, so each entry draws a lot in proportion to its size.
    if int.from_bytes(checksum) % max(limit // _CHECKS, 1) < len(content):
        trim(limit)
    return len(content)


def cached(key: object, compute: Callable[[], T], version: str = "") -> T:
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


def size() -> int:
    """The bytes taken by computed results."""
    return sum(item.size for item in _store(results_dir()).get_items())


def trim(limit: int) -> None:
    """Drop the results that were used longest ago, until the rest take at most so many bytes."""
    _store(results_dir()).enforce_store_limits(limit)
