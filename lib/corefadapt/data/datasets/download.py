"""Getting the files of a named corpus from a mirror, the cache or their publisher."""

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from time import localtime, sleep, strftime, time
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from corefadapt.data.datasets.registry import Source
from corefadapt.errors import CorefAdaptError, note
from corefadapt.runtime.files import expanded, replacing, sha256, unused
from corefadapt.runtime.resources import cache_dir

if TYPE_CHECKING:
    import requests

# Seconds to wait before each further try at a file.
BACK_OFF = (1.0, 2.0, 4.0, 8.0, 16.0)
LONGEST_WAIT = 60.0
# Seconds to connect, and to wait for the next bytes.
TIMEOUT = (5.0, 30.0)

_REMEDY = "set COREFADAPT_DATA to a mirror, or use the bundled corpus `sample`"


class CorpusUnavailable(CorefAdaptError):
    """A named corpus is not on this machine and cannot be downloaded."""


def is_offline() -> bool:
    """Whether COREFADAPT_OFFLINE forbids downloads."""
    return os.environ.get("COREFADAPT_OFFLINE", "").lower() not in ("", "0", "false", "no")


def fetch(name: str, source: Source, sums: Mapping[str, str]) -> Path:
    """The folder that holds the corpus's files, each with the right SHA-256 sum."""
    mirror = os.environ.get("COREFADAPT_DATA", "").strip()
    remote = mirror.lower().startswith(("http://", "https://"))
    if mirror and not remote:
        path = unquote(urlsplit(mirror).path) if mirror.startswith("file:") else mirror
        return _checked_mirror(name, expanded(path) / source.folder, sums)
    folder = cache_dir() / "corpora" / source.folder
    missing = {path: digest for path, digest in sums.items() if sha256(folder / path) != digest}
    if not missing:
        return folder
    if is_offline():
        raise CorpusUnavailable(
            f"{name} is not in the cache and COREFADAPT_OFFLINE forbids downloads; unset it, "
            f"{_REMEDY}"
        )
    url = f"{mirror.rstrip('/')}/{source.folder}" if remote else source.url
    _download(name, url, folder, missing, len(sums))
    return folder


def _checked_mirror(name: str, folder: Path, sums: Mapping[str, str]) -> Path:
    for path, expected in sums.items():
        digest = sha256(folder / path)
        if digest is None:
            raise CorpusUnavailable(
                f"{folder / path}: this file of {name} is not in the mirror, or you may not read "
                "it; correct COREFADAPT_DATA, or unset it to download the corpus"
            )
        if digest != expected:
            raise CorefAdaptError(
                f"{folder / path}: the SHA-256 checksum is not that of the pinned {name}; copy the "
                "file again, or give the folder's path to read it as your own corpus"
            )
    return folder


def _download(name: str, url: str, folder: Path, missing: Mapping[str, str], total: int) -> None:
    """Fetch the files in turn. Each is kept once it is checked, so a later run resumes."""
    # Imported here because most runs download nothing.
    import requests
    from tqdm import tqdm

    done = total - len(missing)
    with (
        requests.Session() as session,
        tqdm(
            desc=f"Downloading {name}", unit="file", total=total, initial=done, leave=False
        ) as bar,
    ):
        for path, digest in missing.items():
            address, target = f"{url}/{quote(path)}", folder / path
            content = _get(session, name, address, reached=bar.n > done)
            if hashlib.sha256(content).hexdigest() != digest:
                raise CorpusUnavailable(
                    f"{_without_password(address)}: the SHA-256 checksum is not that of the pinned "
                    f"{name}, so the file was discarded; run again, {_REMEDY}"
                )
            try:
                _store(content, target, folder.with_name(f"{folder.name}-replaced") / path)
            except (OSError, CorefAdaptError) as error:
                raise CorpusUnavailable(
                    f"{folder}: cannot store {name}; free some space, or set COREFADAPT_CACHE to "
                    "a folder you can write"
                ) from error
            bar.update()


def _store(content: bytes, target: Path, aside: Path) -> None:
    """Write a file. Another version in its place may be a user's own, so that is moved `aside`."""
    if target.is_file() and target.read_bytes() != content:
        aside.parent.mkdir(parents=True, exist_ok=True)
        target.rename(unused(aside))
        note(f"files in {target.parent} were not the pinned ones; they are now in {aside.parent}")
    with replacing(target) as scratch:
        scratch.write_bytes(content)


def _get(session: "requests.Session", name: str, url: str, reached: bool) -> bytes:
    """A file's content, waiting and trying again when the server is busy or cuts out.

    Until the server has been `reached` once, a failure to connect means that there is no
    network, and waiting would only delay the fall-back to the sample.
    """
    import requests
    from urllib3.exceptions import ProtocolError

    waits = list(BACK_OFF)
    while True:
        try:
            with session.get(url, timeout=TIMEOUT, stream=True) as response:
                reached, status = True, response.status_code
                if response.ok:
                    return response.content
            cause, asked = f"HTTP {status}", _seconds(response.headers.get("Retry-After", ""))
            passing = asked > 0 or status == 429 or status >= 500
        except requests.RequestException as error:
            cause, asked = f"the connection failed: {type(error).__name__}", 0
            # A server that accepts the connection and then drops it is there, but unwell.
            passing = reached or isinstance(error.__context__, ProtocolError)
        if not (waits and passing) or asked > LONGEST_WAIT:
            raise CorpusUnavailable(
                f"cannot download {name} from {_without_password(url)} ({cause}); {_advice(asked)}"
            )
        sleep(max(waits.pop(0), asked))


def _seconds(asked: str) -> float:
    """The wait in a server's Retry-After, which is a number or a date; or 0."""
    with suppress(ValueError):
        return parsedate_to_datetime(asked).timestamp() - time()
    return float(asked) if asked.strip().isdecimal() else 0


def _advice(wait: float) -> str:
    if not LONGEST_WAIT < wait < 1e8:
        return f"run again to resume, {_REMEDY}"
    return (
        f"the server asks for a wait of {wait / 60:.0f} min, so run again after "
        f"{strftime('%H:%M on %d %b', localtime(time() + wait + 59))} to resume. A class can "
        f"share one mirror: copy a complete {cache_dir() / 'corpora'} to where all can read it, "
        "and set COREFADAPT_DATA to that folder or its URL"
    )


def _without_password(url: str) -> str:
    return re.sub(r"//[^/]*@", "//", url, count=1)
