"""Building the book: check everything, execute in a staging folder, render, then swap."""

import json
import lzma
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from nbformat import NotebookNode

from corefadapt.book.build import folder, forking, notebooks, pages
from corefadapt.book.build.downloads import stored_files
from corefadapt.book.build.ledger import Ledger
from corefadapt.book.build.render import Pages, render, rendering_early
from corefadapt.book.build.stages import STAGES, Stage, select
from corefadapt.book.build.students import repository
from corefadapt.runtime import memory
from corefadapt.runtime.files import sha256
from corefadapt.runtime.resources import ROOT
from corefadapt.runtime.terminal import tell

if TYPE_CHECKING:
    from corefadapt.book.build.checks import Checked


@dataclass(frozen=True)
class Request:
    """What to execute. `parameters` are as typed, and include any corpus and profile."""

    parameters: dict[str, str] = field(default_factory=dict)
    only: Sequence[str] = ()
    jobs: int = 1
    scheduler: str = ""
    # For a publishing run: "add" to store what is missing, or "refresh" to replace the stale too.
    publishing: str = ""


def stand_in(root: Path, stage: str, earlier: Path | None) -> tuple[NotebookNode, str]:
    """The page of a stage that is not run now, and the mark that says what it is."""
    if earlier and (kept := notebooks.read_executed(earlier / f"{stage}.ipynb")):
        return kept, pages.KEPT
    if published := notebooks.read_executed(root / "notebooks" / f"{stage}.ipynb"):
        return published, pages.PUBLISHED if earlier else ""
    return notebooks.read_source(root, stage), pages.NOT_RUN


def _copy(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".xz"):
            (target / name[:-3]).write_bytes(lzma.decompress((source / name).read_bytes()))
        else:
            shutil.copyfile(source / name, target / name)


def _has_own_run(out: Path, stages: list[str]) -> bool:
    """Whether `out` has results that were not copied there from the published run."""
    copied = Ledger(out).sums
    stamps = [f"results/{n}" for n in folder.result_files(out / "results", stages)]
    built = ["results/build.json", *(f"executed/{stage}.ipynb" for stage in stages)]
    return any((out / name).exists() for name in built) or any(
        sha256(out / name) not in copied.get(name, ()) for name in stamps
    )


def _made_with(root: Path) -> dict[str, object]:
    """The code that is about to run."""
    from corefadapt.runtime.cache import code_version

    commit = ""
    if (root / ".git").exists():
        with suppress(OSError):
            command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--exclude=*"]
            commit = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    return {"code": code_version()[:16], "commit": commit}


def read_book(out: Path, root: Path = ROOT, stages: Sequence[Stage] = STAGES) -> Path:
    """Render the published run, which needs no corpus. Return the front page."""
    out = out.absolute()
    names = [stage.name for stage in stages]
    published = root / "data" / "results"
    with folder.staging_folder(out) as staging:
        render(root, {name: stand_in(root, name, None) for name in names}, published, "", staging)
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
    # It loads while this process checks the request.
    with forking.server(len(select(stages, request.only))) as server:
        return _build(request, out.absolute(), root, stages, server)


def _build(
    request: Request, out: Path, root: Path, stages: Sequence[Stage], server: Connection | None
) -> Path:
    from corefadapt.book.build.checks import check_request
    from corefadapt.book.chapter.settings import FALLBACK_NOTICE

    chosen = select(stages, request.only)
    names = [stage.name for stage in chosen]
    checked = check_request(request.parameters, root, names, request.scheduler)
    repository()  # A bad address is refused now, and not after the last stage.
    banner = FALLBACK_NOTICE if checked.fallback else ""
    others = [stage.name for stage in stages if stage.name not in names]

    with folder.staging_folder(out, names) as staging:
        book: Pages = {name: stand_in(root, name, out / "executed") for name in others}
        _copy(folder.own_results(out, others), out / "results", staging / "results")
        unrun = {name: (notebooks.read_source(root, name), pages.NOT_RUN) for name in names}
        draft = {stage.name: (book | unrun)[stage.name] for stage in stages}
        # With a core to spare and most pages at hand, those need not wait for the stages.
        spare = request.jobs > 1 and len(others) > len(names)
        early = (
            rendering_early(root, draft, banner, staging) if spare else nullcontext(lambda: None)
        )
        with early as finished:
            for stage in execute(request, checked, chosen, book, root, staging, out, server):
                notebooks.write(book[stage][0], staging / "executed" / f"{stage}.ipynb")
            tell("Rendering the pages")
            in_order = {stage.name: book[stage.name] for stage in stages}
            render(root, in_order, staging / "results", banner, staging, finished())
        folder.install(staging, out, rerun=names)
    if banner:
        tell(banner)
    return out / "html" / "index.html"


def execute(
    request: Request,
    checked: "Checked",
    chosen: Sequence[Stage],
    book: Pages,
    root: Path,
    staging: Path,
    out: Path,
    server: Connection | None,
) -> Iterator[str]:
    """Run the stages in `staging`. As each finishes, put its page in `book` and yield its name."""
    from corefadapt.book.build.execute import Execution
    from corefadapt.book.build.schedule import run_stages
    from corefadapt.book.chapter.account import PUBLISH_VARIABLE, STORE_VARIABLE
    from corefadapt.book.chapter.settings import FALLBACK_VARIABLE
    from corefadapt.runtime.cache import source_version
    from corefadapt.runtime.progress import STAGE_VARIABLE

    started, results = time.monotonic(), staging / "results"
    made_with = _made_with(root) | {"fallback": bool(checked.fallback)}
    memory.release()

    def prepare(stage: str) -> Execution:
        _write_record(results, book, request, time.monotonic() - started)
        environment = {
            STAGE_VARIABLE: stage,
            FALLBACK_VARIABLE: checked.fallback,
            forking.CORPUS_VARIABLE: checked.download,
            STORE_VARIABLE: str(root / "data" / "results"),
            PUBLISH_VARIABLE: request.publishing,
            "COREFADAPT_JOBS": str(request.jobs),
            "COREFADAPT_SCHEDULER": request.scheduler,
        }
        source = notebooks.read_source(root, stage)
        parameters = checked.values[stage] | {"results_dir": str(results)}
        # Once the library is edited, the server has other code than a kernel's workers would load.
        line = server if source_version.__wrapped__() == source_version() else None
        return Execution(stage, source, parameters, environment, staging / "work", out, line)

    with closing(run_stages(chosen, prepare, request.jobs)) as finished:
        for stage, notebook in finished:
            notebook.metadata[notebooks.RECORD].update(made_with)
            book[stage] = notebook, ""
            yield stage
    _write_record(results, book, request, time.monotonic() - started)


def _write_record(results: Path, book: Pages, request: Request, seconds: float) -> None:
    """Write how the stages so far were run, for the run_record page."""
    record = {
        "jobs": request.jobs,
        "cluster": bool(request.scheduler),
        "seconds": round(seconds, 1),
        "stages": {
            stage: {**notebook.metadata[notebooks.RECORD], "kept": mark == pages.KEPT}
            for stage, (notebook, mark) in book.items()
            if mark in ("", pages.KEPT)
        },
    }
    (results / "build.json").write_text(json.dumps(record, indent=1), encoding="utf-8")
