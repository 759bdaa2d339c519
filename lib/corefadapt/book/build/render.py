"""Rendering pages to HTML with Jupyter Book, with warnings as errors."""

import copy
import html
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import yaml
from nbformat import NotebookNode

from corefadapt.book.build import pages
from corefadapt.book.build.downloads import write_downloads
from corefadapt.book.build.listing import with_listings
from corefadapt.book.build.reference import (
    CODE_MARKER,
    PARAMETERS_MARKER,
    code_table,
    parameter_lists,
)
from corefadapt.book.build.slides import write_slides
from corefadapt.book.chapter.parameters import declared
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import sha256

_JUPYTER_BOOK = (
    "from corefadapt.runtime.parallel import start_worker; start_worker({parent});"
    "from jupyter_book.cli.main import main; main()"
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# MathJax ships every renderer and a speech engine. Pages load the combined file and its fonts.
_UNUSED_MATHJAX = ("*-full.js", "*svg*.js", "mml-*.js", "tex-mml-*.js", "output/svg/**/*.js")


Pages = dict[str, tuple[NotebookNode, str]]


def render(
    root: Path, book: Pages, results: Path, banner: str, staging: Path, early: Path | None = None
) -> None:
    """Render the prose in `root` and each notebook with its mark, into `staging`/html.

    `results` has the files of the stages that were run or kept. `banner`, if any, is shown at the
    top of every page. Of the pages in `early`, from `rendering_early`, only the changed are redone.
    """
    source = staging / "source"
    _write_source(root, book, results, banner, source)
    if early:
        for path in (path for path in source.rglob("*") if path.is_file()):
            if sha256(path) != sha256(target := early / path.relative_to(source)):
                shutil.copyfile(path, target)
        source = early
    with _jupyter_book(source) as process:
        errors = process.communicate()[1]
    if process.returncode:
        report = _COLOUR_CODE.sub("", errors).replace(f"{source}{os.sep}", "")
        problems = report.partition("Traceback (most")[0].strip() or report.strip()
        raise CorefAdaptError(
            f"the pages did not render, and the last good book is untouched; correct:\n{problems}"
        )
    site = source / "_build" / "html"
    for pattern in _UNUSED_MATHJAX:
        for path in (site / "_static" / "mathjax").glob(pattern):
            path.unlink()
    site.rename(staging / "html")


@contextmanager
def rendering_early(
    root: Path, book: Pages, banner: str, staging: Path
) -> Iterator[Callable[[], Path | None]]:
    """Render a draft while stages run. Yield a function that waits for it, and gives its folder."""
    draft = staging / "draft"

    def begin() -> "subprocess.Popen[str]":
        _write_source(root, book, staging / "results", banner, draft)
        return running.enter_context(_jupyter_book(draft))

    def finished() -> Path | None:
        (process := begun.result()).communicate()
        # Sphinx would not repeat a warning, so after one everything is rendered afresh.
        return None if process.returncode else draft

    with ExitStack() as running, ThreadPoolExecutor(1) as thread:
        begun = thread.submit(begin)
        yield finished


@contextmanager
def _jupyter_book(source: Path) -> Iterator["subprocess.Popen[str]"]:
    """In a process of its own, because Sphinx changes docutils' global state."""
    program = _JUPYTER_BOOK.format(parent=os.getpid())
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", program, "build", source, "-W", "--keep-going", "-q"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONUTF8": "1"},
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def _write_source(root: Path, book: Pages, results: Path, banner: str, source: Path) -> None:
    shown = {stage: copy.deepcopy(notebook) for stage, (notebook, _) in book.items()}
    known = {stage: declared(root, stage) for stage in book}
    _copy_prose(root, source, parameter_lists(known))
    _configure(root, source, banner, any(mark == pages.KEPT for _, mark in book.values()))
    if "lecture" in shown:
        write_slides(shown["lecture"], source / "downloads" / "slides.html")
    elsewhere = {pages.PUBLISHED: root / "data" / "results", pages.NOT_RUN: None}
    code = code_table(shown)
    for stage, (_, mark) in book.items():
        for cell in shown[stage].cells:
            cell.source = cell.source.replace(CODE_MARKER, code)
        ending = write_downloads(root, stage, elsewhere.get(mark, results), source)
        path = source / "notebooks" / f"{stage}.ipynb"
        pages.write_page(shown[stage], known[stage], mark, ending, path)


def _copy_prose(root: Path, source: Path, parameters: str) -> None:
    shutil.copytree(root / "book", source / "book", copy_function=shutil.copyfile)
    for folder in (source / "book").glob("**/"):
        folder.chmod(0o700)  # Those of a read-only install could not be removed.
    shutil.copyfile(root / "_toc.yml", source / "_toc.yml")
    for page in (source / "book").rglob("*.md"):
        text = page.read_text(encoding="utf-8").replace(PARAMETERS_MARKER, parameters)
        page.write_text(with_listings(text, root), encoding="utf-8")


def _configure(root: Path, source: Path, banner: str, keeps_pages: bool) -> None:
    config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
    config.setdefault("html", {})["announcement"] = html.escape(banner)
    if keeps_pages:  # One from an earlier release may lack a heading that today's link to.
        sphinx = config.setdefault("sphinx", {}).setdefault("config", {})
        sphinx["suppress_warnings"] = ["myst.xref_missing"]
    (source / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
