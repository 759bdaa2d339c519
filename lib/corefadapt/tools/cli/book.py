"""`corefadapt book`, `notebooks`, `tasks` and `verify`."""

import sys
from argparse import Namespace
from pathlib import Path

from corefadapt.book.build import verify as checking
from corefadapt.book.build.book import build_book, export_tasks, read_book
from corefadapt.book.build.checks import Request
from corefadapt.book.build.students import write_notebooks
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.parallel import job_count, scheduler
from corefadapt.study.published import DamagedStore

# The results' columns are singular, and so is the natural way to ask for one value.
_PLURALS = {name: f"{name}s" for name in ("domain", "seed", "target", "objective")}


def _typed_parameters(options: Namespace) -> dict[str, str]:
    typed: dict[str, str] = {}
    for given, text in options.parameters:
        name = _PLURALS.get(given, given)
        if typed.setdefault(name, text) != text:
            raise CorefAdaptError(f"-p sets {name} twice; set it once, and write a list as a,b")
    if "results_dir" in typed:
        raise CorefAdaptError("the build sets results_dir itself; use --out")
    for name in ("corpus", "profile"):
        flag = getattr(options, name)
        if flag is not None and typed.setdefault(name, flag) != flag:
            raise CorefAdaptError(f"--{name} and -p {name} disagree; give one of them")
    if typed.get("corpus") == "":
        raise CorefAdaptError("the corpus is empty; give a name or a path, or leave it out")
    return typed


def _request(options: Namespace) -> Request:
    # Last, as in the kernels: a module of the user's is found, and shadows no package.
    sys.path.append(str(Path.cwd()))
    workers = options.jobs or job_count(), options.scheduler or scheduler()
    return Request(_typed_parameters(options), options.only, *workers)


def book(options: Namespace) -> None:
    """Build the book, and print where it is."""
    request = _request(options)
    if options.no_execute and (request.parameters or request.only):
        raise CorefAdaptError(
            "--no-execute renders the published run as it is; "
            "leave out --corpus, --profile, -p and --only, or else --no-execute"
        )
    front_page = read_book(options.out) if options.no_execute else build_book(request, options.out)
    print(f"The book is at {front_page.as_uri()}")


def notebooks(options: Namespace) -> None:
    """Write the chapters as notebooks for a class."""
    paths = write_notebooks(options.output, options.corpus, options.solutions)
    print(f"Wrote {len(paths)} notebooks to {options.output}")


def tasks(options: Namespace) -> None:
    """Write a chapter's tasks, and say what to do with them."""
    request = Request(_typed_parameters(options), jobs=job_count(), scheduler=scheduler())
    count = export_tasks(options.stage, request, options.output)
    print(
        f"Wrote {count} tasks to {options.output}, listed in tasks.csv. Answer each file of test/ "
        "under the same name in a folder of your own, and give that folder to `-p methods`."
    )


def verify(options: Namespace) -> None:
    """Print what was checked. The status is 1 on a difference, or if nothing could be checked."""
    try:
        passed = checking.verify(options.only, options.minutes, print)
    except DamagedStore as error:
        sys.exit(str(error))
    if not passed:
        sys.exit(1)
