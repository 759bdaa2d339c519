"""The output folder: `html/`, `results/` and `executed/`, changed only when a build succeeds.

A build lists its files with their checksums, and so does a notebook that runs by itself. Any other
file is the user's, as is one that has been edited, and is left alone.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nbformat import NotebookNode

from corefadapt.book.build import notebooks
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import (
    WRITTEN,
    clear_abandoned,
    replacing,
    scratch_folder,
    sha256,
    unused,
)
from corefadapt.runtime.terminal import tell

_LIST = ".corefadapt-files"
_PARTS = ("html", "results", "executed")
_RESULTS = ("{}.csv", "{}_documents.csv", "{}.json", "{}_claims.json")
_EXPORTS = ("tables/{}/*.tex", "figures/{}/*.pdf")


class Ledger:
    """The program's files in the folder `out`, by their paths within it."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.sums: dict[str, list[str]] = {}
        self._from_notebooks: set[str] = set()
        with suppress(OSError, ValueError):
            self.sums = json.loads((out / _LIST).read_bytes())
        with suppress(OSError, ValueError):
            self._from_notebooks = {*(out / "results" / WRITTEN).read_text("utf-8").splitlines()}

    def owns(self, name: str) -> bool:
        """Whether there is a file of this name that the program wrote."""
        checksum = sha256(self.out / name)
        by_notebook = f"{checksum}  {name.removeprefix('results/')}" in self._from_notebooks
        return checksum in self.sums.get(name, ()) or by_notebook

    def save(self) -> None:
        """Write the list."""
        with replacing(self.out / _LIST) as scratch:
            scratch.write_text(json.dumps(self.sums, indent=0, sort_keys=True))


def result_files(results: Path, stages: Iterable[str]) -> list[str]:
    """The files of a results folder that are named as these stages name theirs."""
    patterns = (pattern.format(stage) for stage in stages for pattern in _RESULTS + _EXPORTS)
    return [name for pattern in patterns for name in _files(results, pattern)]


def _files(folder: Path, pattern: str) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.glob(pattern) if path.is_file()]


def _refuse_users_files(ledger: Ledger, names: Iterable[str]) -> None:
    out = ledger.out
    taken = {n for n in names if os.path.lexists(out / n) and not ledger.owns(n)}
    taken |= {n for n in _PARTS if os.path.lexists(out / n) and not (out / n).is_dir()}
    if taken:
        raise CorefAdaptError(
            f"{out}: the build would replace what corefadapt did not write, has no record of "
            f"writing, or what has been edited since: {', '.join(sorted(taken))}; move that away, "
            "or use another --out"
        )


def _lock(out: Path, stack: ExitStack) -> None:
    """Wait until no other build uses `out`. Some disks have no locks."""
    with suppress(ImportError, OSError):
        import fcntl

        stack.callback(os.close, handle := os.open(out, os.O_RDONLY))
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            tell(f"Waiting for another build in {out} to end")
            fcntl.flock(handle, fcntl.LOCK_EX)


@contextmanager
def staging_folder(
    out: Path, rerun: Iterable[str] = (), saving: Iterable[str] = ()
) -> Iterator[Path]:
    """A scratch folder in `out`. A user's file in the way of a page or a table is refused now."""
    with ExitStack() as stack:
        try:
            out.mkdir(parents=True, exist_ok=True)
            _lock(out, stack)
            for folder in (own for part in _PARTS for own in out.glob(f"{part}/**/")):
                clear_abandoned(folder)
            ledger = Ledger(out)
            needed = ["html/.buildinfo", "html/index.html"]
            needed += [name for name in ledger.sums if name.startswith("html/")]
            needed += [f"executed/{stage}.ipynb" for stage in rerun]
            needed += [f"results/{name.format(stage)}" for stage in saving for name in _RESULTS]
            _refuse_users_files(ledger, needed)
            staging = stack.enter_context(scratch_folder(out))
            for part in ("results", "executed"):
                (staging / part).mkdir(parents=True)
        except OSError as error:
            raise CorefAdaptError(
                f"{out}: cannot write here ({error.strerror}); use another --out"
            ) from error
        yield staging


def install(staging: Path, out: Path, rerun: Iterable[str]) -> None:
    """Put a finished build in place, and remove the program's files that it outdates."""
    ledger = Ledger(out)
    (staging / "results" / WRITTEN).unlink(missing_ok=True)
    new = {n: sha256(staging / n) or "" for part in _PARTS for n in _files(staging, f"{part}/**/*")}
    changed = [name for name, checksum in new.items() if sha256(out / name) != checksum]
    # Which exports a stage makes is not known beforehand, so a user's is moved and not refused.
    exports = [n for n in changed if n.startswith(("results/tables/", "results/figures/"))]
    _refuse_users_files(ledger, set(changed) - set(exports))
    earlier = _files(out, "html/**/*")
    for stage in rerun:
        earlier += [f"results/{name}" for name in result_files(out / "results", [stage])]
        earlier += _files(out, f"failed/{stage}.ipynb") + _files(out, f"failed/{stage}-*.ipynb")
    stale = [name for name in earlier if name not in new and ledger.owns(name)]
    for name in exports:
        if os.path.lexists(out / name) and not ledger.owns(name):
            kept = (out / name).rename(unused(out / name))
            tell(f"No build wrote {out / name} as it stood, so it is kept as {kept.name}")

    # Both versions are listed meanwhile, so that a build killed here can be run again.
    for name in {*changed, *stale}:
        ledger.sums[name] = [sum_ for sum_ in (sha256(out / name), new.get(name)) if sum_]
    ledger.save()
    for name in changed:
        with replacing(out / name) as scratch:
            shutil.move(staging / name, scratch)
    for name in stale:
        (out / name).unlink()
    ledger.sums = {name: sums for name, sums in ledger.sums.items() if (out / name).exists()}
    ledger.sums |= {name: [checksum] for name, checksum in new.items()}
    ledger.save()


def keep_failure(notebook: NotebookNode, stage: str, out: Path) -> Path:
    """Write a notebook that failed to `failed/`, beside any file of the user's with its name."""
    ledger, name = Ledger(out), f"failed/{stage}.ipynb"
    path = out / name if ledger.owns(name) else unused(out / name)
    notebooks.write(notebook, path)
    ledger.sums[f"failed/{path.name}"] = [sha256(path) or ""]
    ledger.save()
    return path
