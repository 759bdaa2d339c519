"""Whole runs: cold books, the published one, two jobs against one, and a warm cache."""

import lzma
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.commands import COMMAND, Cost, cost_of, seconds_in_turns
from benchmarks.timing import summary
from corefadapt.runtime.cache import cache_dir
from corefadapt.runtime.resources import ROOT

PAPER_STAGES = (
    "ensemble_creation", "cross_domain_learning", "within_domain", "adaptation", "domain_vs_union",
)  # fmt: skip

COMPARED = ("within_domain", "adaptation", "what_adapts")
TRIVIAL = """
class Trivial:
    def fit(self, sources, target):
        return self

    def predict(self, document):
        return [document.text.quote(mention) for mention in document.mentions]
"""

_SECONDS_A_TURN = 3.0
Tables = dict[str, bytes]


def start_up(repeats: int) -> dict[str, Any]:
    """How long `corefadapt --help` takes."""
    times = [cost_of([COMMAND, "--help"]).seconds for _ in range(max(repeats, 5))]
    return {"seconds": median(times)}


def cold_book(repeats: int, profile: str, stages: Sequence[str] = ()) -> dict[str, Any]:
    """The time and memory of these stages, or of the whole book, with two jobs."""
    costs = [_build(profile, stages, jobs=2)[0] for _ in range(repeats)]
    return {
        "seconds": median(cost.seconds for cost in costs),
        "cpu_seconds": median(cost.cpu_seconds for cost in costs),
        "slowest_seconds": max(cost.seconds for cost in costs),
        "megabytes": max(cost.megabytes for cost in costs),
        "repeats": repeats,
    }


def against_release(repeats: int, release: Path | None) -> dict[str, Any]:
    """The quick and the published book, in turns with another checkout's.

    Each ratio is their time to ours.
    """
    if release is None:
        return cold_book(repeats, "quick")
    theirs, pairs = {"PYTHONPATH": str(release.absolute() / "lib")}, defaultdict(list)
    for _, profile in product(range(repeats), ("quick", "published")):
        with ExitStack() as stack:
            runs = []
            for given in theirs, {}:
                scratch = stack.enter_context(tempfile.TemporaryDirectory())
                command = _command(profile, (), 2, Path(scratch, "out"))
                runs.append((command, _cold(scratch) | given, _SECONDS_A_TURN))
            pairs[profile].append(tuple(seconds_in_turns(runs)))
    return {profile: summary(own) for profile, own in pairs.items()}


def published_book(repeats: int) -> dict[str, Any]:
    """The whole published profile, which must give the published rows."""
    costs = []
    for _ in range(repeats):
        cost, tables = _build("published", (), 2)
        stored = (ROOT / "data" / "results").glob("*_documents.csv.xz")
        expected = {path.stem: lzma.decompress(path.read_bytes()) for path in stored}
        _require_same({n: tables[n] for n in expected}, expected, "this run and the published one")
        costs.append(cost)
    return dict(zip(Cost._fields, map(median, zip(*costs, strict=True)), strict=True))


def published_chapters(repeats: int, stages: Sequence[str]) -> dict[str, Any]:
    """The seconds of `book --profile published --only STAGE`, for each of the stages."""
    return {stage: cold_book(repeats, "published", [stage])["seconds"] for stage in stages}


def added_method(repeats: int) -> dict[str, Any]:
    """The CPU time of three chapters with a trivial method added: quick, and then published."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "idea.py").write_text(TRIVIAL)
        given = {"PYTHONPATH": os.pathsep.join([folder, *sys.path[1:]])}

        def cpu(profile: str) -> float:
            options = ["-p", "methods", "idea:Trivial"]
            return _build(profile, COMPARED, 2, given=given, options=options)[0].cpu_seconds

        return summary([(cpu("quick"), cpu("published")) for _ in range(repeats)])


def two_jobs(repeats: int, stages: Sequence[str], keep: Path | None) -> dict[str, Any]:
    """The full profile of these stages, or of the whole book, with two jobs against one."""
    pairs, megabytes = [], []
    for _ in range(repeats):
        (two, tables), (one, expected) = _build("full", stages, 2, keep), _build("full", stages, 1)
        _require_same(tables, expected, "one job and two")
        pairs.append((one.seconds, two.seconds))
        megabytes.append((one.megabytes, two.megabytes))
    baseline, peak = map(max, zip(*megabytes, strict=True))
    return summary(pairs) | {
        "baseline_megabytes": baseline,
        "megabytes": peak,
        "identical_tables": len(tables),
        "stages": list(stages) or "all",
    }


def warm_rerun(repeats: int) -> dict[str, Any]:
    """The adaptation notebook's full profile, cold, and then with another k and objective.

    The last run returns to the first's parameters, and must give its tables.
    """
    pairs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch:
            cost_of([COMMAND, "notebooks", "-o", scratch, "--corpus", "gum", "--solutions"])
            results, cache = Path(scratch, "results"), _cache_in(scratch)
            command = [sys.executable, "-m", "papermill", f"{scratch}/adaptation.ipynb"]
            command += [f"{scratch}/out.ipynb", "-p", "profile", "full"]
            command += ["-p", "results_dir", str(results)]
            cold, expected = cost_of(command, cache).seconds, _tables(results)
            changes = (["-p", "k", "2,4,6"], ["-p", "objectives", "muc,lea"], [])
            warm = [cost_of([*command, *change], cache).seconds for change in changes]
            _require_same(_tables(results), expected, "a warm run and a cold one")
            pairs.append((cold, max(warm[:2])))
    return summary(pairs)


def _build(
    profile: str,
    stages: Sequence[str],
    jobs: int,
    out: Path | None = None,
    given: dict[str, str] | None = None,
    options: Sequence[str] = (),
) -> tuple[Cost, Tables]:
    """Build a book from an empty cache, with no kernel compiled yet."""
    with tempfile.TemporaryDirectory() as scratch:
        out = out or Path(scratch, "out")
        command = [*_command(profile, stages, jobs, out), *options]
        cost = cost_of(command, _cold(scratch) | (given or {}))
        return cost, _tables(out / "results")


def _command(profile: str, stages: Sequence[str], jobs: int, out: Path) -> list[str]:
    # Not the installed command, whose entry point another checkout may lack.
    command = [sys.executable, "-m", "corefadapt", "book", "--profile", profile]
    command += ["--jobs", str(jobs), "--out", str(out)]
    return command + [word for stage in stages for word in ("--only", stage)]


def _cold(scratch: str) -> dict[str, str]:
    return _cache_in(scratch) | {"NUMBA_CACHE_DIR": f"{scratch}/kernels"}


def _cache_in(scratch: str) -> dict[str, str]:
    """The variable that sends computed results to `scratch`. Downloads are shared."""
    cache = Path(scratch, "cache")
    cache.mkdir()
    (cache_dir() / "corpora").mkdir(parents=True, exist_ok=True)
    (cache / "corpora").symlink_to(cache_dir() / "corpora")
    return {"COREFADAPT_CACHE": str(cache)}


def _tables(folder: Path) -> Tables:
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


def _require_same(tables: Tables, expected: Tables, runs: str) -> None:
    if not expected:
        raise AssertionError(f"{runs} wrote no tables to compare")
    if differing := sorted({name for name, _ in tables.items() ^ expected.items()}):
        raise AssertionError(f"{runs} gave different tables: {', '.join(differing)}")
