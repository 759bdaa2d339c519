"""The output folder: `html/`, `results/` and `executed/`, changed only when a build succeeds."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from corefadapt.errors import CorefAdaptError

_RESULT_ENDINGS = (".csv", "_documents.csv", ".json", "_claims.json")


def result_files(folder: Path, stages: Iterable[str]) -> list[Path]:
    """The files that these stages left in a results folder."""
    paths = (folder / f"{stage}{ending}" for stage in stages for ending in _RESULT_ENDINGS)
    return [path for path in paths if path.is_file()]


@contextmanager
def staging_folder(out: Path) -> Iterator[Path]:
    """A scratch folder on the same disk as `out`, so that finished work moves by renaming."""
    site = out / "html"
    if site.exists() and not (site / ".buildinfo").is_file() and any(site.glob("*")):
        raise CorefAdaptError(f"{site}: not a built book, so it is not replaced; use another --out")
    try:
        out.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(".tmp", "staging-", out, ignore_cleanup_errors=True)
    except OSError as error:
        raise CorefAdaptError(
            f"{out}: cannot write here ({error.strerror}); use another --out"
        ) from error
    with scratch as name:
        for part in ("results", "executed"):
            (Path(name) / part).mkdir()
        yield Path(name)


def install(site: Path, staging: Path, out: Path, rerun: Iterable[str]) -> None:
    """Move a finished build into place. Files that the build does not own are left alone."""
    for stale in result_files(out / "results", rerun):
        stale.unlink()
    for part in ("results", "executed"):
        for path in (staging / part).iterdir():
            (out / part).mkdir(exist_ok=True)
            shutil.move(path, out / part / path.name)
    if (out / "html").exists():
        (out / "html").rename(staging / "old")
    site.rename(out / "html")
