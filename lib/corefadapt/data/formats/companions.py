"""Finding the other files of a document, whatever their case or compression."""

from bisect import bisect_left
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from corefadapt.data.formats.textfile import fault, plain_name


@lru_cache(maxsize=16)
def _listing(folder: Path) -> list[tuple[str, Path]]:
    try:
        return sorted((plain_name(path).lower(), path) for path in folder.iterdir())
    except OSError:
        return []


def forget_listings() -> None:
    """Start afresh. A folder is listed once for each reading, not once for each document."""
    _listing.cache_clear()
    sub_folders.cache_clear()


@lru_cache(maxsize=16)
def sub_folders(folder: Path) -> list[Path]:
    """The folders directly inside one."""
    return [path for _, path in _listing(folder) if path.is_dir()]


def starting_with(folder: Path, prefix: str) -> dict[str, Path]:
    """The files whose names start so, by the rest of the name in lower case."""
    listing, prefix = _listing(folder), prefix.lower()
    later = (listing[i] for i in range(bisect_left(listing, (prefix,)), len(listing)))
    found = takewhile(lambda entry: entry[0].startswith(prefix), later)
    return {name[len(prefix) :]: path for name, path in found}


def named(folder: Path, name: str) -> Path | None:
    """The file of this name, if there is one."""
    return starting_with(folder, name).get("")


def required(annotation: Path, folder: Path, name: str) -> Path:
    """The same, for a file without which an annotation cannot be read."""
    if found := named(folder, name):
        return found
    raise fault(annotation, 1, f"{folder / name} is missing; put it there")
