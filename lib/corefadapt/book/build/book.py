"""Building the book: check, execute in a staging folder, and then render or export the tasks."""

import lzma
import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from corefadapt.book.build import folder, notebooks, pages
from corefadapt.book.build.checks import Request, can_run, check_request
from corefadapt.book.build.downloads import stored_files
from corefadapt.book.build.record import RELEASE
from corefadapt.book.build.render import render
from corefadapt.book.build.schedule import run_stages
from corefadapt.book.build.stages import STAGES, Stage, select
from corefadapt.book.build.students import repository
from corefadapt.book.chapter.parameters import declared
from corefadapt.book.chapter.settings import FALLBACK_NOTICE
from corefadapt.errors import check_choice
from corefadapt.runtime.files import new_folder, scratch_folder, sha256
from corefadapt.runtime.resources import ROOT
from corefadapt.runtime.terminal import tell


def _stand_in(root: Path, stage: str, mark: str) -> tuple[NotebookNode, str]:
    """A stage's published page with this mark, or else its source."""
    published = notebooks.read_executed(root / "notebooks" / f"{stage}.ipynb")
    return (published, mark) if published else (notebooks.read_source(root, stage), pages.NOT_RUN)


def _copy(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".xz"):
            (target / name[:-3]).write_bytes(lzma.decompress((source / name).read_bytes()))
        else:
            shutil.copyfile(source / name, target / name)


def _has_own_run(out: Path, stages: list[str]) -> bool:
    """Whether `out` has results that were not copied there from the published run."""
    copied = folder.Ledger(out).sums
    stamps = [f"results/{n}" for n in folder.result_files(out / "results", stages)]
    return any((out / "executed" / f"{stage}.ipynb").exists() for stage in stages) or any(
        sha256(out / name) not in copied.get(name, ()) for name in stamps
    )


def read_book(out: Path, root: Path = ROOT, stages: Sequence[Stage] = STAGES) -> Path:
    """Render the published run, which needs no corpus. Return the front page."""
    out = out.absolute()
    names = [stage.name for stage in stages]
    published = root / "data" / "results"
    with folder.staging_folder(out) as staging:
        render(root, {name: _stand_in(root, name, "") for name in names}, published, "", staging)
        if _has_own_run(out, names):
            tell(f"{out / 'results'} still holds your own last run, not the published one.")
        else:
            for name in names:
                _copy(stored_files(published, name), published, staging / "results")
        folder.install(staging, out, rerun=())
    return out / "html" / "index.html"


def build_book(
    request: Request, out: Path, root: Path = ROOT, stages: Sequence[Stage] = STAGES
) -> Path:
    """Execute the stages and render the book. Return the front page."""
    out, asked = out.absolute(), select(stages, request.only)
    request = check_request(request, root, [stage.name for stage in asked])
    repository()  # A bad address is refused now, and not after the last stage.
    chosen = [stage for stage in asked if can_run(stage, request)]
    names = [stage.name for stage in chosen]
    others = [stage.name for stage in stages if stage.name not in names]
    banner = FALLBACK_NOTICE if request.fallback else ""

    comparing = [name for name in names if "methods" in declared(root, name)]
    with folder.staging_folder(out, names, comparing) as staging:
        book, ledger = {}, folder.Ledger(out)
        for name in others:
            kept = notebooks.read_executed(out / "executed" / f"{name}.ipynb")
            book[name] = _stand_in(root, name, pages.PUBLISHED)
            # Another release's page links to others that may be gone, and its tables may differ.
            if kept and RELEASE not in kept.metadata[notebooks.RECORD].get("versions", ""):
                tell(f"Not using the {name} that another release built in {out}")
                continue
            if kept:
                book[name] = kept, pages.KEPT
            files = folder.result_files(out / "results", [name])
            own = [file for file in files if ledger.owns(f"results/{file}")]
            _copy(own, out / "results", staging / "results")
        with closing(run_stages(chosen, request, root, staging, out)) as finished:
            for name, page in finished:
                book[name] = page, ""
                notebooks.write(page, staging / "executed" / f"{name}.ipynb")
        tell("Rendering the pages")
        in_order = {stage.name: book[stage.name] for stage in stages}
        render(root, in_order, staging / "results", banner, staging)
        folder.install(staging, out, rerun=names)
    if banner:
        tell(banner)
    return out / "html" / "index.html"


def export_tasks(stage: str, request: Request, folder: Path, root: Path = ROOT) -> int:
    """Run a stage until it has put every task to a reader's methods. Return their number."""
    chosen = select(STAGES, [stage])
    comparing = [own.name for own in STAGES if "methods" in declared(root, own.name)]
    check_choice("chapter that compares methods", stage, comparing)
    request = check_request(request, root, [stage])
    with new_folder(folder) as target, scratch_folder() as staging:
        request = replace(request, mode={"tasks": str(target.absolute())})
        list(run_stages(chosen, request, root, staging, staging))
        return len(list(target.glob("test/*")))
