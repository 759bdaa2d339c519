"""Rendering pages to HTML with Jupyter Book, with warnings as errors."""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from nbformat import NotebookNode

from corefadapt.book.build import pages, record
from corefadapt.book.build.downloads import write_downloads
from corefadapt.book.build.paper import write_paper
from corefadapt.book.build.slides import write_slides
from corefadapt.book.chapter.parameters import Parameter, assignment, declared
from corefadapt.errors import CorefAdaptError

# Nearly all that Sphinx makes lives to its end, so looking for garbage wastes a fifth of the time.
_JUPYTER_BOOK = (
    "from corefadapt.runtime.parallel import exit_with; exit_with({parent});"
    "import gc; gc.disable(); from jupyter_book.cli.main import main; main()"
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# MathJax ships every renderer and a speech engine. Pages load the combined file and its fonts.
_UNUSED_MATHJAX = ("*-full.js", "*svg*.js", "mml-*.js", "tex-mml-*.js", "output/svg/**/*.js")
_PARAMETERS_MARKER = "<!-- lists of parameters -->"
_SHARED = ("corpus", "profile", "domains", "seeds", "results_dir")

Pages = dict[str, tuple[NotebookNode, str]]


def render(root: Path, book: Pages, results: Path, banner: str, staging: Path) -> None:
    """Render the prose in `root` and each notebook with its mark, into `staging`/html.

    `results` has the files of the stages that were run or kept. `banner`, if any, is shown at the
    top of every page.
    """
    source = staging / "source"
    _write_source(root, book, results, banner, source)
    # In a process of its own, because Sphinx changes docutils' global state.
    program = _JUPYTER_BOOK.format(parent=os.getpid())
    finished = subprocess.run(
        [sys.executable, "-P", "-c", program, "build", source, "-W", "--keep-going", "-q"],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONUTF8": "1"},
    )
    if finished.returncode:
        report = _COLOUR_CODE.sub("", finished.stderr).replace(f"{source}{os.sep}", "")
        problems = report.partition("Traceback (most")[0].strip() or report.strip()
        raise CorefAdaptError(
            f"the pages did not render, and the last good book is untouched; correct:\n{problems}"
        )
    site = source / "_build" / "html"
    for pattern in _UNUSED_MATHJAX:
        for path in (site / "_static" / "mathjax").glob(pattern):
            path.unlink()
    site.rename(staging / "html")


def _write_source(root: Path, book: Pages, results: Path, banner: str, source: Path) -> None:
    shown = {stage: notebook for stage, (notebook, _) in book.items()}
    known = {stage: declared(root, stage) for stage in book}
    shutil.copytree(root / "book", source / "book", copy_function=shutil.copyfile)
    for folder in (source / "book").glob("**/"):
        folder.chmod(0o700)  # Those of a read-only install could not be removed.
    parameters, versions = _parameter_lists(known), record.record_page(shown)
    for page in (source / "book").rglob("*.md"):
        text = page.read_text(encoding="utf-8").replace(_PARAMETERS_MARKER, parameters)
        page.write_text(text.replace(record.MARKER, versions), encoding="utf-8")
    shutil.copyfile(root / "_toc.yml", source / "_toc.yml")
    config = yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8"))
    config["html"]["announcement"] = html.escape(banner)
    (source / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    elsewhere = {pages.PUBLISHED: root / "data" / "results", pages.NOT_RUN: None}
    for stage, (_, mark) in book.items():
        ending = write_downloads(root, stage, elsewhere.get(mark, results), source)
        path = source / "notebooks" / f"{stage}.ipynb"
        pages.write_page(shown[stage], known[stage], mark, ending, path)
    if "lecture" in shown:
        write_slides(shown["lecture"], source / "downloads" / "slides.html")
    if "findings" in shown:
        write_paper(shown["findings"], source / "downloads" / "findings.pdf")


def _entries(parameters: list[Parameter]) -> str:
    return "\n\n".join(
        f"`{assignment(parameter.name, parameter.default)}`\n: "
        + re.sub(r"[*<`$]", r"\\\g<0>", parameter.meaning)
        for parameter in parameters
    )


def _parameter_lists(by_stage: dict[str, dict[str, Parameter]]) -> str:
    """Markdown: one list of the parameters that all stages share, and one for each stage."""
    versions = ([own[name] for own in by_stage.values() if name in own] for name in _SHARED)
    shared = [max(each, key=each.count) for each in versions if each]  # The commonest wording.
    sections = [f"## Shared by the stages\n\n{_entries(shared)}"]
    for stage, own in by_stage.items():
        if extra := [parameter for name, parameter in own.items() if name not in _SHARED]:
            link = f"The chapter is {{doc}}`/notebooks/{stage}`."
            sections.append(f"## {stage}\n\n{link}\n\n{_entries(extra)}")
    return "\n\n".join(sections)
