"""Recomputing a draw of the published results with no cache, to show that their keys are true."""

import json
import os
import random
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from joblib.externals.loky import get_reusable_executor

from corefadapt.book.build.stages import STAGES, Stage, select
from corefadapt.book.build.stepping import step_through
from corefadapt.book.chapter.account import STORE_VARIABLE, VERIFIED
from corefadapt.data.annotate.deferred import Unparsed
from corefadapt.data.annotate.model import installed_model
from corefadapt.data.datasets import CorpusUnavailable
from corefadapt.metrics import METRICS, f1
from corefadapt.resolvers.network.encoder.source import EncoderUnavailable
from corefadapt.runtime import cache, parallel
from corefadapt.runtime.arrays import FloatArray
from corefadapt.runtime.files import replacing, scratch_folder
from corefadapt.runtime.resources import ROOT
from corefadapt.runtime.terminal import tell
from corefadapt.study.memo import name_some
from corefadapt.study.published import Entry, Job, Store, raised
from corefadapt.study.versions import FAMILIES, PARSER

# A stored time leaves out what other tasks had already done, so a check is given more than that.
_LEAST_SECONDS, _SLACK = 40, 4
_CANARY_WORDS = 10_000
# For the same reason a large task is taken to cost this much more, which puts the canaries first.
_SHARED_SECONDS = 10


class Differs(Exception):
    """The code does not give what is stored."""


class Lacking(Exception):
    """This machine lacks something that a result needs."""


@dataclass
class Group:
    """The stored results of one method in one stage, those yet to be checked in `waiting`."""

    stage: str
    label: str
    family: str
    waiting: list[tuple[str, Entry]]
    seconds: float
    checked: list[float] = field(default_factory=list)
    hindrance: str = "out of time"


class Chapter:
    """A notebook, run only as far as is needed to learn what a key asks for."""

    def __init__(self, root: Path, stage: str, results: Path) -> None:
        self._steps = step_through(root, stage, {"profile": "published", "results_dir": results})
        self._methods: dict[str, bytes] = {}
        self._run = next(self._steps)
        assert self._run.account
        self._store = self._run.account.store
        self._store.watch, self._store.verifying = self._watch, True

    def job(self, key: str) -> Job:
        while key not in self._store.reused:
            if next(self._steps, None) is None:
                if self._run.left_out:
                    raise Lacking(f"needs {', '.join(self._run.left_out)}")
                raise Differs("the chapter no longer asks for a result that is stored")
        job = self._store.reused[key]
        return job._replace(method=cloudpickle.loads(self._methods[key.partition("-")[0]]))

    def _watch(self, missing: Sequence[Job]) -> None:
        if missing and self._run.left_out:
            raise Lacking(f"needs {', '.join(self._run.left_out)}")
        if missing:
            labels = name_some([job.label for job in missing])
            raise Differs(f"the chapter asks for results that are not stored: {labels}")
        # A later cell may change a global that a method reads, so each is copied now.
        for key, job in self._store.reused.items():
            if (method := key.partition("-")[0]) not in self._methods:
                self._methods[method] = cloudpickle.dumps(job.method)


def verify(
    only: Sequence[str],
    minutes: float,
    say: Callable[[str], None],
    root: Path = ROOT,
    stages: Sequence[Stage] = STAGES,
) -> bool:
    """Check until the time is up or a result differs. True if some were checked and all agree."""
    deadline, folder = time.monotonic() + 60 * minutes, root / "data" / "results"
    chosen, before = select(stages, only), dict(os.environ)
    with scratch_folder() as scratch:
        os.environ |= {cache.RESULTS_VARIABLE: str(scratch / "cache"), STORE_VARIABLE: str(folder)}
        parallel.configure(jobs=1, scheduler="")
        try:
            _worker().submit(name_some, [])  # It starts and imports while the chapter does.
            groups, stale = _draw(folder, chosen)
            failure = _check(groups, deadline, lambda stage: Chapter(root, stage, scratch))
        finally:
            _worker().shutdown(kill_workers=True)
            os.environ.clear()
            os.environ.update(before)
    _report(groups, stale, bool(failure), say)
    count = sum(len(group.checked) for group in groups)
    say(failure or (f"All {count} agree." if count else "Nothing could be checked."))
    return bool(count) and not failure


def record(root: Path = ROOT) -> None:
    """Note in the store that it was verified with this code."""
    with replacing(root / "data" / "results" / VERIFIED) as scratch:
        scratch.write_text(f"{cache.source_version()}\n")


def _draw(folder: Path, stages: Sequence[Stage]) -> tuple[list[Group], Counter[tuple[str, str]]]:
    """The groups, each in an order that the code decides, and the number of stale results."""
    grouped, stale = defaultdict(list), Counter[tuple[str, str]]()
    for stage in (stage.name for stage in stages):
        for key, entry in Store(folder, stage).entries.items():
            if families := raised(entry):
                stale[stage, " and ".join(sorted(families))] += 1
            else:
                family = [name for name in FAMILIES if name in entry["versions"]][-1]
                # A small task is a cheap canary for a method that is too slow on the others.
                size = entry["words"] > _CANARY_WORDS
                grouped[stage, entry["label"], family, size].append((key, entry))
    groups, order = [], random.Random(cache.source_version())
    for (stage, label, family, large), own in grouped.items():
        seconds = float(np.mean([entry["seconds"] for _, entry in own]))
        seconds += _SHARED_SECONDS * large
        groups.append(Group(stage, label, family, order.sample(own, len(own)), seconds))
    return groups, stale


def _check(groups: list[Group], deadline: float, open_chapter: Callable[[str], Chapter]) -> str:
    """Give each family a like share of the time, its cheap methods first. Return any failure."""
    chapters: dict[str, Chapter] = {}
    spent: dict[str, float] = defaultdict(float)

    def urgency(group: Group) -> tuple[bool, float]:
        opening = 0 if group.stage in chapters else 5
        cost = (group.seconds + 1) * 4 ** len(group.checked) + opening
        # Every family gets one turn before any gets a second.
        return spent[group.family] > 0, spent[group.family] + cost

    while left := [g for g in groups if g.waiting and g.seconds < deadline - time.monotonic()]:
        group, started = min(left, key=urgency), time.monotonic()
        key, stored = group.waiting[-1]
        allowed = max(_LEAST_SECONDS, _SLACK * group.seconds)
        try:
            if group.stage not in chapters:
                chapters[group.stage] = open_chapter(group.stage)
            job = chapters[group.stage].job(key)
            found = _recompute(job, allowed, deadline)
            gap = _gap(stored, found)
            if gap > max(FAMILIES[name].tolerance for name in stored["versions"]):
                raise Differs(f"on {job.task!r} it is {100 * gap:.2f} points from what is stored")
            if not group.checked:
                tell(f"Agrees: {group.stage}, {group.label}")
            group.checked.append(gap)
            group.waiting.pop()
        except TimeoutError:
            _worker().shutdown(kill_workers=True)
            group.seconds = 2 * allowed
        except (Lacking, CorpusUnavailable, EncoderUnavailable) as error:
            group.hindrance, group.seconds = str(error).partition(";")[0], np.inf
        except Exception as error:  # Whatever stops the code, it does not give what is stored.
            cause = error if isinstance(error, Differs) else f"it fails with {error!r}"
            return (
                f"DIFFERENT: {group.stage}, {group.label}: {cause}. If that is meant, raise the "
                "family's version in study/versions.py, or publish the stage again."
            )
        spent[group.family] += time.monotonic() - started
    return ""


def _worker() -> Any:
    """A process that has seen no notebook's work, and can be stopped when time is up."""
    return get_reusable_executor(
        1, timeout=600, initializer=parallel.start_worker, initargs=(os.getpid(),)
    )


def _recompute(job: Job, cpu_seconds: float, deadline: float) -> Entry:
    texts = (d.text for d in (*job.task.sources, *job.task.labelled, *job.task.test))
    if any(isinstance(text, Unparsed) for text in texts) and installed_model() != PARSER:
        raise Lacking(f"needs spaCy's {PARSER}")
    # A worker that is stopped just as it is given a job prints a traceback.
    if (left := deadline - time.monotonic()) < 1:
        raise TimeoutError
    return _worker().submit(_within, cpu_seconds, job).result(left)


def _within(cpu_seconds: float, job: Job) -> Entry:
    """The limit is on the processor's time, so that a busy machine still gets a check done."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds, 1)
    try:
        return parallel.run_one(job.work, 0, ({job.label: job.method}, job.task))[1][0]
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _gap(stored: Entry, found: Entry) -> float:
    """The largest difference in any result's F1, or in a table's column as a share of it."""
    if "table" in stored:
        old, new = (_totals(entry["table"]) for entry in (stored, found))
        old, new = old.align(new, fill_value=0)
        return float(np.max((abs(old - new) / (old + new + 1)).to_numpy(), initial=0))
    (rows, before), (now, after) = map(_counts, (stored, found))
    if rows != now:
        raise Differs("it gives other results, or on other documents, than are stored")
    results = [columns for columns, _ in rows]
    sums = [
        pd.DataFrame(side).groupby(np.array(results)).sum().to_numpy() for side in (before, after)
    ]
    gaps = (abs(f1(sums[0], m) - f1(sums[1], m)).max() for m in METRICS if rows)
    return float(max(gaps, default=0.0))


def _counts(entry: Entry) -> tuple[list[tuple[str, int]], list[FloatArray]]:
    """Each row's columns and document in a fixed order, and its counts."""
    rows = [
        ((json.dumps(columns, sort_keys=True), position), counts)
        for columns, positions, table in entry["results"]
        for position, counts in zip(positions, table, strict=True)
    ]
    rows.sort(key=lambda row: row[0])
    return [name for name, _ in rows], [counts for _, counts in rows]


def _totals(table: dict[str, list[object]]) -> pd.Series:
    """The size of each numeric column, and how often each name occurs in the others."""
    dummies = pd.get_dummies(pd.DataFrame(table)) if table else pd.DataFrame()
    return dummies.astype(float).abs().sum()


def _report(
    groups: list[Group],
    stale: Counter[tuple[str, str]],
    cut_short: bool,
    say: Callable[[str], None],
) -> None:
    reached = [group for group in groups if group.checked]
    say("Checked:" if reached else "Checked: none")
    for group in reached:
        total, worst = len(group.checked) + len(group.waiting), 100 * max(group.checked)
        say(
            f"  {group.stage}, {group.label} ({group.family}): {len(group.checked)} of {total}, "
            f"within {worst:.2f} points"
        )
    missed = defaultdict(list)
    for group in (group for group in groups if not group.checked):
        missed[group.stage, "stopped" if cut_short else group.hindrance].append(group.label)
    say("Not reached:" if missed else "Not reached: no method")
    for (stage, reason), labels in missed.items():
        say(f"  {stage} ({reason}): {name_some(sorted(labels), len(labels))}")
    if families := sorted({g.family for g in groups} - {g.family for g in reached}):
        say(f"  No result of these families was checked: {', '.join(families)}")
    if stale:
        say("Stale, and so not checked:")
    for (stage, family), count in stale.items():
        say(f"  {stage}: {count} from an earlier version of the {family}")
