"""Writing a file so that it is either whole or untouched, and nobody's work is lost."""

import hashlib
import os
import platform
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

from corefadapt.errors import CorefAdaptError

# In a folder that a notebook wrote to by itself, this lists those files with their checksums.
WRITTEN = ".corefadapt-written"
_FORMULA = re.compile(r"^(?=\s*[=+\-@]|[\t\r'])")


def expanded(path: str | os.PathLike[str]) -> Path:
    """A path as a user gives it: `~` is their home, and `~draft.txt` is a file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on an unknown user)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path whose content becomes that of `path` if the block succeeds.

    A file keeps its permissions, and a symbolic link, pipe or device is written through.
    """
    path = expanded(path)
    with _explained(path):
        stream = str(path).startswith(("/dev/std", "/dev/fd/"))
        write = _pouring if stream or (path.exists() and not path.is_file()) else _renaming
        yield from write(path)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files become those of `path`, which must have none yet."""
    with _explained(path):
        clear_abandoned(path)
        if os.path.lexists(path) and not (path.is_dir() and not any(path.iterdir())):
            raise CorefAdaptError(f"{path}: exists and may hold your work; name a new folder")
        home = path if path.exists() else path.parent
        with scratch_folder(home) as scratch:
            yield scratch
            for part in sorted(scratch.iterdir()) if home == path else ():
                part.rename(path / part.name)
            if home != path:
                scratch.rename(path)


@contextmanager
def scratch_folder(home: Path | None = None) -> Iterator[Path]:
    """A new folder in `home`, or a private temporary one. After a kill, the next run clears it."""
    scratch = _scratch_path(home or Path(tempfile.gettempdir()))
    scratch.mkdir(0o777 if home else 0o700, parents=True)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@cache
def _machine() -> str:
    """A tag for the place in which our process ids mean something."""
    namespace = os.path.realpath("/proc/self/ns/pid").rpartition("/")[2]
    return hashlib.sha256(f"{platform.node()} {namespace}".encode()).hexdigest()[:12]


def _scratch_path(home: Path) -> Path:
    """A free name that says which process it belongs to."""
    clear_abandoned(home)
    return home / f".{_machine()}{os.getpid():08x}{uuid.uuid4().hex[:12]}.part"


def clear_abandoned(folder: Path) -> None:
    """Remove the scratch files and folders of this machine's processes that have ended."""
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 (done at every write, so it must be quick)
            owner = name[0] == "." and re.fullmatch(rf"\.{_machine()}([0-9a-f]{{20}})\.part", name)
            if owner and _has_ended(int(owner[1][:8], 16)):
                shutil.rmtree(folder / name, ignore_errors=True)
                (folder / name).unlink(missing_ok=True)


def _has_ended(process: int) -> bool:
    import psutil  # Few folders have scratch files, and every command loads this module.

    return not psutil.pid_exists(process)


def write_recorded(folder: Path, name: str, content: bytes) -> None:
    """Write a file, and record its checksum so that a build knows it for the program's."""
    with replacing(folder / name) as scratch:
        scratch.write_bytes(content)
        with (folder / WRITTEN).open("a", encoding="utf-8") as written:
            written.write(f"{hashlib.sha256(content).hexdigest()}  {name}\n")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CorefAdaptError(
            f"{path}: cannot write ({error.strerror or error}); free some space or choose "
            "another place"
        ) from error


def _pouring(path: Path) -> Iterator[Path]:
    with scratch_folder() as folder:
        yield (scratch := folder / path.name)
        with scratch.open("rb") as content, path.open("ab") as stream:
            shutil.copyfileobj(content, stream)


def _renaming(path: Path) -> Iterator[Path]:
    path = Path(os.path.realpath(path))
    scratch = _scratch_path(path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        if path.exists():
            scratch.touch(0o600)  # The file may be private, so its successor starts so.
        yield scratch
        # There may be no file yet, or a disk or a user that cannot set these.
        with suppress(OSError, AttributeError):
            shutil.copymode(path, scratch)
            os.chown(scratch, -1, path.stat().st_gid)
        scratch.replace(path)
    finally:
        with suppress(OSError):
            scratch.unlink()


def unused(path: Path) -> Path:
    """`path`, or if that is taken, the first of NAME-2, NAME-3 and so on that is free."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def sha256(path: Path) -> str | None:
    """A file's checksum, or None if it is not a file that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def text_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula."""
    return _FORMULA.sub("'", text)
