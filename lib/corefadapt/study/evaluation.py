"""The one protocol: put methods to tasks, and count each test document.

A method is an unfitted resolver, or a function of a task that yields several named results. The
task that such a function gets has no answers in its test documents. Each result is
`(name, resolver)` or `(name, resolver, the test documents that it is for)`, where

- the name is the method's, or a dictionary of columns;
- the resolver is a fitted one, a `Model`, a function from a document to its labels, or an `Oracle`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import fields, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corefadapt import metrics
from corefadapt.data.document import Document, Mention
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.fitting import NothingToLearn, as_labels
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.keys import digest
from corefadapt.study.memo import charged_to, outcomes
from corefadapt.study.published import Entry
from corefadapt.study.tasks import Found, Task


class Oracle(NamedTuple):
    """A bound, not a method: `predict(key, blank)` is shown the answers."""

    predict: Callable[[Document, Document], IntArray]


def evaluate(methods: Mapping[str, Any], tasks: Iterable[Task], **columns: Any) -> pd.DataFrame:
    """One row of counts for each result on each test document. `columns` are added to all.

    Each method on each task is cached, and they run on all the cores or on a Dask cluster. Under
    the published profile, stored results are reused. A `seed` that is None gets the task's.
    """
    tasks = list(tasks)
    for name, method in methods.items():
        if isinstance(method, type) or not (hasattr(method, "fit") or callable(method)):
            raise CorefAdaptError(
                f"the method {name!r} is {method!r}; give an instance that has fit and predict"
            )
    jobs = [(name, task) for name in methods for task in tasks]
    rows, counts = [], []
    for (name, task), outcome in zip(jobs, outcomes(_count, methods, tasks), strict=True):
        about = {"corpus": "", **task.conditions, **columns}
        about |= {"seed": task.seed, "mentions": "detect" if task.detector else "gold"}
        about.setdefault("singletons", "dropped" if task.drop_singletons else "kept")
        for own, positions, values in outcome["results"]:
            for key in map(task.test.__getitem__, positions):
                where = {"domain": key.domain, "document": key.name, "split": key.split or "none"}
                rows.append(about | where | {"method": name} | own)
            counts.append(values)
    if not rows:
        raise CorefAdaptError("nothing was tested; give a method and a task that it can learn from")
    return pd.DataFrame(rows).join(pd.DataFrame(np.vstack(counts), columns=metrics.COUNT_NAMES))


def measure(function: Callable[[Task], Any], tasks: Iterable[Task]) -> pd.DataFrame:
    """The rows that a function gives for each task, with the task's position in the column `task`.

    It is for what a chapter wants to know of a model besides its scores. The function sees the
    answers, and gives a data frame or dictionaries of numbers and names. They are cached and
    published as `evaluate`'s counts are, so they should hold no text of a corpus.
    """
    name = getattr(getattr(function, "func", function), "__name__", "measure")
    found = outcomes(_tabulate, {name: function}, list(tasks))
    tables = [pd.DataFrame(own["table"]).assign(task=n) for n, own in enumerate(found)]
    return pd.concat([own for own in tables if len(own)] or tables, ignore_index=True)


def with_found_mentions(tasks: Iterable[Task]) -> list[Task]:
    """The tasks, each with the mentions that its detector finds, so that it need not run again."""
    tasks = list(tasks)
    due = [n for n, t in enumerate(tasks) if t.detector and not isinstance(t.detector, Found)]
    found = outcomes(_tabulate, {"found mentions": _spans}, [tasks[n] for n in due])
    for number, outcome in zip(due, found, strict=True):
        test = tasks[number].test
        spans: dict[str, list[Mention]] = {document.name: [] for document in test}
        for position, start, end in zip(*outcome["table"].values(), strict=True):
            spans[test[position].name].append(Mention(start, end))
        tasks[number] = replace(tasks[number], detector=Found(spans))
    return tasks


def _spans(task: Task) -> list[tuple[int, int, int]]:
    return [(n, m.start, m.end) for n, d in enumerate(task.blank_tests()) for m in d.mentions]


def _tabulate(functions: Mapping[str, Any], task: Task) -> list[Entry]:
    found: list[Entry] = [{} for _ in functions]
    for outcome, function in zip(found, functions.values(), strict=True):
        with charged_to(outcome):
            outcome["table"] = pd.DataFrame(function(task)).rename(columns=str).to_dict("list")
    return found


class _Blanked(Task):
    """A task without its answers. The methods that get it share each fit of the library's."""

    @cached_property
    def _fits(self) -> dict[str, Any]:
        return {}

    def fit(self, method: Any) -> Any:
        if not type(method).__module__.startswith("corefadapt."):
            return super().fit(method)
        if (key := digest(method)) not in self._fits:
            self._fits[key] = super().fit(method)
        return copy(self._fits[key])


def _count(methods: Mapping[str, Any], task: Task) -> list[Entry]:
    """For each method, each result's columns, the positions of its documents, and their counts."""

    @cache
    def blanked(from_words: bool) -> Task:
        blanks = (task.from_words() if from_words else task).blank_tests()
        parts: dict[str, Any] = {own.name: getattr(task, own.name) for own in fields(Task)}
        parts["test"] = blanks
        return _Blanked(**parts)

    def results_of(method: Any) -> Iterator[tuple[Any, Any, Task, Iterable[Document]]]:
        if hasattr(method, "fit"):
            fitted = task.fit(method)
            yield (
                {},
                fitted,
                (given := blanked(bool(task.detector) and finds_mentions(fitted))),
                given.test,
            )
            return
        given = blanked(False)
        for called, resolver, *only in method(given):
            named = {"method": called} if isinstance(called, str) else dict(called)
            yield named, resolver, given, only[0] if only else given.test

    found: list[Entry] = [{"results": []} for _ in methods]
    due: list[list[Any]] = [[] for _ in task.test]
    for outcome, (name, method) in zip(found, methods.items(), strict=True):
        with charged_to(outcome), suppress(NothingToLearn):
            for named, resolver, given, documents in list(results_of(method)):
                wanted, label = {d.name for d in documents}, named.get("method", name)
                positions = [n for n, key in enumerate(task.test) if key.name in wanted]
                counts = np.zeros((len(positions), len(metrics.COUNT_NAMES)))
                outcome["results"] += [[named, positions, counts]] * bool(positions)
                for position, row in zip(positions, counts, strict=True):
                    due[position].append((outcome, label, resolver, given.test[position], row))
    # Document by document, so that the results can share what they compute of each.
    for key, own in zip(task.test, due, strict=True):
        for outcome, label, resolver, blank, row in own:
            with charged_to(outcome):
                response = _respond(label, resolver, key, blank, bool(task.detector))
                row[:] = _compare(key, response, task)
    return found


def finds_mentions(resolver: object) -> bool:
    """Whether this is a `Model`, or a resolver that finds its own mentions as one does."""
    return hasattr(resolver, "detect") or type(resolver).__module__ == "corefadapt.resolvers.model"


def _respond(name: str, resolver: Any, key: Document, blank: Document, detect: bool) -> Document:
    if isinstance(resolver, Document):  # The answer of a system that ran elsewhere.
        return replace(resolver, text=blank.text)
    if not blank.mentions and not (detect and finds_mentions(resolver)):
        return blank
    if finds_mentions(resolver):
        from corefadapt.resolvers.model import Model

        model = resolver if isinstance(resolver, Model) else Model(name, resolver)
        return model.resolve(blank, "detect" if detect else "gold", any_language=True)
    if isinstance(resolver, Oracle):
        predicted = resolver.predict(key, blank)
    else:
        predicted = getattr(resolver, "predict", resolver)(blank)
    return replace(blank, labels=tuple(as_labels(predicted, blank, name).tolist()))


def _compare(key: Document, response: Document, task: Task) -> FloatArray:
    if not task.detector and not task.drop_singletons and response.mentions == key.mentions:
        return metrics.count(key.labels, response.labels)
    return metrics.compare(key, response, task.match, task.drop_singletons)
