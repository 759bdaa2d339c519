"""Getting the files of a named corpus from a mirror, the cache or their publisher."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from corefadapt.cache import cache_dir
from corefadapt.datasets.registry import Source
from corefadapt.errors import CorefAdaptError

# Seconds to wait before each further try at a file.
BACK_OFF = (1.0, 2.0, 4.0, 8.0, 16.0)
LONGEST_WAIT = 60.0
# Seconds to connect, and to wait for the next bytes.
TIMEOUT = (5.0, 30.0)

_REMEDY = "set COREFADAPT_DATA to a mirror, or use the bundled corpus `sample`"


class CorpusUnavailable(CorefAdaptError):
    """A named corpus is not on this machine and cannot be downloaded."""


def fetch(name: str, source: Source, sums: Mapping[str, str]) -> Path:
    """The folder that holds the corpus's files, each with the right SHA-256 sum."""
    mirror = os.environ.get("COREFADAPT_DATA", "").strip()
    remote = mirror.lower().startswith(("http://", "https://"))
    if mirror and not remote:
        return _checked_mirror(name, _local_path(mirror) / source.folder, sums)
    folder = cache_dir() / "corpora" / source.folder
    missing = {path: digest for path, digest in sums.items() if _sha256(folder / path) != digest}
    if not missing:
        return folder
    if os.environ.get("COREFADAPT_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise CorpusUnavailable(
            f"{name} is not in the cache and COREFADAPT_OFFLINE forbids downloads; unset it, "
            f"{_REMEDY}"
        )
    url = f"{mirror.rstrip('/')}/{source.folder}" if remote else source.url
    _download(name, url, folder, missing, len(sums))
    return folder


def _local_path(mirror: str) -> Path:
    if not mirror.startswith("file:"):
        return Path(mirror).expanduser()
    from urllib.request import url2pathname

    return Path(url2pathname(urlsplit(mirror).path))


def _sha256(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _checked_mirror(name: str, folder: Path, sums: Mapping[str, str]) -> Path:
    for path, expected in sums.items():
        digest = _sha256(folder / path)
        if digest is None:
            raise CorpusUnavailable(
                f"{folder / path}: this file of {name} is not in the mirror; correct "
                "COREFADAPT_DATA, or unset it to download the corpus"
            )
        if digest != expected:
            raise CorefAdaptError(
                f"{folder / path}: the SHA-256 checksum is not that of the pinned {name}; copy the "
                "file again, or give the folder's path to read it as your own corpus"
            )
    return folder


def _download(name: str, url: str, folder: Path, missing: Mapping[str, str], total: int) -> None:
    raise CorpusUnavailable(name)
