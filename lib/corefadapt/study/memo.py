"""One memo for every method on every task: the published store, the local cache, and then work."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from corefadapt.errors import note
from corefadapt.runtime import cache, parallel, scope
from corefadapt.runtime.keys import Reader
from corefadapt.runtime.progress import name_some, track
from corefadapt.study import keys, published
from corefadapt.study.published import Entry, Job
from corefadapt.study.tasks import Task

# It takes some methods by name and one task, and gives an outcome for each method.
Work = Callable[[Mapping[str, Any], Task], list[Entry]]
Place = tuple[str, str]


def outcomes(work: Work, methods: Mapping[str, Any], tasks: list[Task]) -> list[Entry]:
    """Each method's outcome on each task, method by method. Only what is missing is computed."""
    store = published.current
    with scope.opened({}):
        jobs = list(_jobs(work, methods, tasks, keyed=store is not None))
        if store:
            store.verify(jobs)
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


def _jobs(work: Work, methods: Mapping[str, Any], tasks: list[Task], keyed: bool) -> Iterator[Job]:
    """Only a store needs keys, which take time."""
    describe = keys.describe if keyed else lambda _: ("", set())
    described = list(map(describe, tasks))
    for label, method in methods.items():
        own, families = describe((work.__name__, method))
        for task, (where, more) in zip(tasks, described, strict=True):
            yield Job(work, label, method, task, f"{own}-{where}", frozenset(families | more))


def _local(jobs: dict[int, Job], store: published.Store | None) -> Iterator[tuple[int, Entry]]:
    """Yield the jobs' outcomes from the cache, and then as they are computed and cached."""
    if is_edited := cache.library_is_edited(look_now=True):
        note("the library was edited after it was imported, so nothing is cached; restart Python")
    parts = {id(part): part for job in jobs.values() for part in (job.method, job.task)}
    read = {place: Reader(part) for place, part in parts.items()}
    # Two tasks may differ only in their conditions, and then their jobs are one.
    alike: dict[Place, list[int]] = defaultdict(list)
    for number, job in jobs.items():
        digests = [read[id(part)].hasher.hexdigest() for part in (job.method, job.task)]
        alike[cache.entry_path((job.work, digests))].append(number)
    due: dict[Place, Job] = {}
    for place, numbers in alike.items():
        if (outcome := cache.load(place)) is cache.MISSING:
            due[place] = jobs[numbers[0]]
        else:
            yield from ((number, outcome) for number in numbers)
    if store and due:
        store.watch(list(due.values()))
    new_workers = is_edited or any(own.readers_code for own in read.values())
    for place, outcome in _computed(due, new_workers) if due else ():
        if read[id(due[place].method)].lasting and read[id(due[place].task)].lasting:
            cache.store(place, outcome)
        yield from ((number, outcome) for number in alike[place])


def _computed(due: dict[Place, Job], new_workers: bool) -> Iterator[tuple[Place, Entry]]:
    """A task's methods run together and share what they can, unless a core would then be idle."""
    by_task = defaultdict(list)
    for place, job in due.items():
        by_task[id(job.task)].append(place)
    enough = len(by_task) >= parallel.job_count()
    batches = list(by_task.values()) if enough else [[place] for place in due]
    calls = [({due[p].label: due[p].method for p in own}, due[own[0]].task) for own in batches]
    # A cluster's workers need no parser, so syntax that was put off is worked out here.
    for _, task in calls if parallel.scheduler() else ():
        for document in (*task.sources, *task.labelled, *task.test):
            _ = document.text.syntax
    finished = parallel.as_finished(next(iter(due.values())).work, calls, new_workers)
    labels = name_some([job.label for job in due.values()])
    for number, results in track(finished, labels, len(calls)):
        yield from zip(batches[number], results, strict=True)
