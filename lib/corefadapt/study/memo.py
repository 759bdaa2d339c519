"""One memo for every method on every task: the published store, the local cache, and then work."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from corefadapt.errors import CorefAdaptWarning, note
from corefadapt.runtime import cache, parallel
from corefadapt.runtime.keys import digest, sent_by_value
from corefadapt.runtime.progress import track
from corefadapt.runtime.state import NoState
from corefadapt.study import keys, published
from corefadapt.study.published import Entry, Job
from corefadapt.study.tasks import Task

# It takes some methods by name and one task, and gives an outcome for each method.
Work = Callable[[Mapping[str, Any], Task], list[Entry]]


def outcomes(work: Work, methods: Mapping[str, Any], tasks: Sequence[Task]) -> list[Entry]:
    """Each method's outcome on each task, method by method. Only what is missing is computed."""
    store = published.current
    jobs = _jobs(work, methods, tasks, keyed=store is not None)
    found = {n: entry for n, job in enumerate(jobs) if store and (entry := store.find(job))}
    missing = {n: job for n, job in enumerate(jobs) if n not in found}
    for number, outcome in _local(missing, store) if missing else ():
        found[number] = outcome
        if store:
            store.add(jobs[number], outcome)
    if store:
        store.watch(())
    for message in dict.fromkeys(text for n in sorted(found) for text in found[n]["notes"]):
        note(message)
    return [found[number] for number in range(len(jobs))]


@contextmanager
def charged_to(outcome: Entry) -> Iterator[None]:
    """Add the block's time and notes to an outcome, so that a cached one repeats the notes."""
    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", CorefAdaptWarning)
        yield
    notes = [str(each.message) for each in raised if each.category is CorefAdaptWarning]
    outcome["notes"] = list(dict.fromkeys([*outcome.get("notes", ()), *notes]))
    outcome["seconds"] = round(outcome.get("seconds", 0) + time.perf_counter() - started, 4)


def _jobs(work: Work, methods: Mapping[str, Any], tasks: Sequence[Task], keyed: bool) -> list[Job]:
    if not keyed:
        return [Job(work, label, own, task) for label, own in methods.items() for task in tasks]
    jobs, described = [], [keys.describe(task) for task in tasks]
    for label, method in methods.items():
        own, families = keys.describe((work.__name__, method))
        for task, (where, more) in zip(tasks, described, strict=True):
            jobs.append(
                Job(work, label, method, task, f"{own}-{where}", frozenset(families | more))
            )
    return jobs


def _local(jobs: dict[int, Job], store: published.Store | None) -> Iterator[tuple[int, Entry]]:
    """Yield the jobs' outcomes from the cache, and then as they are computed and cached."""
    parts = {id(part): part for job in jobs.values() for part in (job.method, job.task)}
    digests = {place: digest(part) for place, part in parts.items()}
    # Two tasks may differ only in their conditions, and then their jobs are one.
    alike: dict[Path, list[int]] = defaultdict(list)
    for number, job in jobs.items():
        key = job.work, digests[id(job.method)], digests[id(job.task)]
        alike[cache.entry_path(key)].append(number)
    due: dict[Path, Job] = {}
    for path, numbers in alike.items():
        if (outcome := cache.load(path)) is cache.MISSING:
            due[path] = jobs[numbers[0]]
        else:
            yield from ((number, outcome) for number in numbers)
    if store and due:
        store.watch(list(due.values()))
    for path, outcome in _computed(due) if due else ():
        with suppress(NoState):  # A column holds an object of the user's.
            cache.store(path, outcome)
        yield from ((number, outcome) for number in alike[path])


def _computed(due: dict[Path, Job]) -> Iterator[tuple[Path, Entry]]:
    """A task's methods run together and share what they can, unless a core would then be idle."""
    by_task = defaultdict(list)
    for path, job in due.items():
        by_task[id(job.task)].append(path)
    enough = len(by_task) >= parallel.job_count()
    batches = list(by_task.values()) if enough else [[path] for path in due]
    calls = [({due[p].label: due[p].method for p in own}, due[own[0]].task) for own in batches]
    # A cluster's workers need no parser, so syntax that was put off is worked out here.
    for _, task in calls if parallel.scheduler() else ():
        for document in (*task.sources, *task.labelled, *task.test):
            _ = document.text.syntax
    methods = {job.label: job.method for job in due.values()}
    with sent_by_value(methods):
        finished = parallel.as_finished(next(iter(due.values())).work, calls)
        for place, results in track(finished, name_some(list(methods)), len(calls)):
            yield from zip(batches[place], results, strict=True)


def name_some(labels: Sequence[str], most: int = 4) -> str:
    """The first few distinct labels, and how many more there are."""
    distinct = list(dict.fromkeys(labels))
    return ", ".join(distinct[:most]) + f" and {len(distinct) - most} more" * (len(distinct) > most)
