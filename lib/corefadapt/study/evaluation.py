"""The one protocol: put methods to tasks, and count each test document.

A method is an unfitted resolver, or a function of a task that yields several named results. The
task that such a function gets has no answers in its test documents. Each result is
`(name, resolver)` or `(name, resolver, the test documents that it is for)`, where

- the name is the method's, or a dictionary of columns;
- the resolver is a fitted one, a `Model`, a function from a document to its labels, or an `Oracle`.
"""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import fields, replace
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corefadapt import metrics
from corefadapt.data.document import Document, Mention, renumber
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.metrics.differences import chain_of
from corefadapt.resolvers.fitting import NothingToLearn, as_labels
from corefadapt.resolvers.model import Model
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.keys import digest
from corefadapt.study.memo import outcomes
from corefadapt.study.published import Entry
from corefadapt.study.tasks import Found, Task

_RESOLVER_NAMES = {"neural": "network", "recommended": "ranker"}


class Oracle(NamedTuple):
    """A bound, not a method: `predict(key, blank)` is shown the answers."""

    predict: Callable[[Document, Document], IntArray]


def evaluate(methods: Mapping[str, Any], tasks: Iterable[Task], **columns: Any) -> pd.DataFrame:
    """One row of counts for each result on each test document. `columns` are added to all.

    Results are cached, unless they depend on code of your own that has no `version`. They run on
    all the cores or on a Dask cluster. Under the published profile, stored results are reused. A
    `seed` that is None gets the task's.
    """
    return result_rows(methods, list(tasks), columns)


def result_rows(
    methods: Mapping[str, Any], tasks: list[Task], columns: Mapping[str, Any], made_by: bool = False
) -> pd.DataFrame:
    """`evaluate`. With `made_by`, each row also names its `resolver` and its `finder`."""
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
        if made_by:
            about |= {"resolver": name, "finder": "own"} | outcome.get("made_by", {})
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


def predictions(method: Any, tasks: Iterable[Task]) -> list[Document]:
    """A method's answer to each test document of each task, to give to `diff`. It has no types.

    The method is a resolver or a model, as for `evaluate`. Answers are cached and published.
    """
    tasks, answers = list(tasks), []
    found = outcomes(_tabulate, {"predictions": partial(_answers, method=method)}, tasks)
    for task, table in zip(tasks, (outcome["table"] for outcome in found), strict=True):
        spans = _by_position(task, table) if task.detector else [d.mentions for d in task.test]
        labels = iter(table.get("label", ()))
        for key, own in zip(task.test, spans, strict=True):
            answers.append(key.with_mentions(own).with_labels(islice(labels, len(own))))
    return answers


def _answers(task: Task, method: Any) -> dict[str, list[int]]:
    fitted, detects = task.fit(method), bool(task.detector)
    blanks = (task.from_words() if detects and finds_mentions(fitted) else task).blank_tests()
    found = [_respond("the method", fitted, blank, blank, detects) for blank in blanks]
    if not detects:  # A model may have dropped some of the mentions that it was given.
        pairs = zip(blanks, map(chain_of, found), strict=True)
        found = [d.with_labels(own.get(m, m) for m in d.mentions) for d, own in pairs]
    spans = [(n, m.start, m.end) for n, d in enumerate(found) for m in d.mentions if detects]
    columns = zip(("position", "start", "end"), map(list, zip(*spans, strict=True)), strict=False)
    return {**dict(columns), "label": [label for d in found for label in renumber(d.labels)]}


def _by_position(task: Task, table: dict[str, list[int]]) -> list[list[Mention]]:
    """Each test document's mentions, from a table that begins with their position and span."""
    spans: list[list[Mention]] = [[] for _ in task.test]
    for position, start, end, *_ in zip(*table.values(), strict=True):
        spans[position].append(Mention(start, end))
    return spans


def with_found_mentions(tasks: Iterable[Task]) -> list[Task]:
    """The tasks, each with the mentions that its detector finds, so that it need not run again."""
    tasks = list(tasks)
    due = [n for n, t in enumerate(tasks) if t.detector and not isinstance(t.detector, Found)]
    found = outcomes(_tabulate, {"found mentions": _spans}, [tasks[n] for n in due])
    for number, outcome in zip(due, found, strict=True):
        names = (document.name for document in tasks[number].test)
        spans = dict(zip(names, _by_position(tasks[number], outcome["table"]), strict=True))
        tasks[number] = replace(tasks[number], detector=Found(spans))
    return tasks


def _spans(task: Task) -> list[tuple[int, int, int]]:
    return [(n, m.start, m.end) for n, d in enumerate(task.blank_tests()) for m in d.mentions]


def _tabulate(functions: Mapping[str, Any], task: Task) -> list[Entry]:
    found: list[Entry] = [{} for _ in functions]
    for outcome, function in zip(found, functions.values(), strict=True):
        with _charged_to(outcome):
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


class _Result(NamedTuple):
    """A fitted resolver, its columns, and the blank documents that it is for, by position."""

    columns: dict[str, Any]
    resolver: Any
    blanks: dict[int, Document]


def _count(methods: Mapping[str, Any], task: Task) -> list[Entry]:
    """For each method, each result's columns, the positions of its documents, and their counts."""

    @cache
    def blanked(from_words: bool) -> Task:
        parts: dict[str, Any] = {own.name: getattr(task, own.name) for own in fields(Task)}
        parts["test"] = (task.from_words() if from_words else task).blank_tests()
        return _Blanked(**parts)

    found: dict[str, Entry] = {name: {} for name in methods}
    results: dict[str, list[_Result]] = {name: [] for name in methods}
    for name, method in methods.items():
        with _charged_to(found[name]), suppress(NothingToLearn):
            if hasattr(method, "fit"):
                fitted = task.fit(method)
                blanks = blanked(bool(task.detector) and finds_mentions(fitted)).test
                results[name] = [_Result({}, fitted, dict(enumerate(blanks)))]
                found[name]["made_by"] = _made_by(fitted, task)
            else:
                results[name] = list(_results_of(method, blanked(False)))
    counts = defaultdict(list)
    # Document by document, so that the results can share what they compute of each.
    for position, key in enumerate(task.test):
        for name, own in results.items():
            with _charged_to(found[name]):
                for number, result in enumerate(own):
                    if position in result.blanks:
                        counts[name, number].append(_score(name, result, position, key, task))
    for name, own in results.items():
        found[name]["results"] = [
            [result.columns, list(result.blanks), np.array(counts[name, number], float)]
            for number, result in enumerate(own)
            if result.blanks
        ]
    return list(found.values())


def _results_of(function: Callable[[Task], Any], task: Task) -> Iterator[_Result]:
    for name, resolver, *only in function(task):
        wanted = {document.name for document in (only[0] if only else task.test)}
        blanks = {n: blank for n, blank in enumerate(task.test) if blank.name in wanted}
        yield _Result({"method": name} if isinstance(name, str) else dict(name), resolver, blanks)


def _made_by(fitted: object, task: Task) -> dict[str, str]:
    about = {"finder": "the task's" if task.detector and not finds_mentions(fitted) else "own"}
    if isinstance(fitted, Model):
        about["resolver"] = _RESOLVER_NAMES.get(fitted.method, fitted.method)
    return about


@contextmanager
def _charged_to(outcome: Entry) -> Iterator[None]:
    """Add the block's time and notes to an outcome, so that a cached one repeats the notes."""
    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", CorefAdaptWarning)
        yield
    notes = [str(each.message) for each in raised if each.category is CorefAdaptWarning]
    outcome["notes"] = list(dict.fromkeys([*outcome.get("notes", ()), *notes]))
    outcome["seconds"] = round(outcome.get("seconds", 0) + time.perf_counter() - started, 4)


def finds_mentions(resolver: object) -> bool:
    """Whether this is a `Model`, or a resolver that finds its own mentions as one does."""
    return hasattr(resolver, "detect") or isinstance(resolver, Model)


def _respond(name: str, resolver: Any, key: Document, blank: Document, detect: bool) -> Document:
    if isinstance(resolver, Document):  # The answer of a system that ran elsewhere.
        return replace(resolver, text=blank.text)
    if not blank.mentions and not (detect and finds_mentions(resolver)):
        return blank
    if not (isinstance(resolver, Model) or hasattr(resolver, "predict") or callable(resolver)):
        raise CorefAdaptError(
            f"{name} cannot predict; give it `predict`, or have `fit` return a Model"
        )
    if finds_mentions(resolver):
        model = resolver if isinstance(resolver, Model) else Model(name, resolver)
        return model.resolve(blank, "detect" if detect else "gold", any_language=True)
    if isinstance(resolver, Oracle):
        predicted = resolver.predict(key, blank)
    else:
        predicted = getattr(resolver, "predict", resolver)(blank)
    return replace(blank, labels=tuple(as_labels(predicted, blank, name).tolist()))


def _score(name: str, result: _Result, position: int, key: Document, task: Task) -> FloatArray:
    name, blank = result.columns.get("method", name), result.blanks[position]
    response = _respond(name, result.resolver, key, blank, bool(task.detector))
    if not task.detector and not task.drop_singletons and response.mentions == key.mentions:
        return metrics.count(key.labels, response.labels)
    return metrics.compare(key, response, task.match, task.drop_singletons)
