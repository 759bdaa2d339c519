"""Controls for the adaptive ensemble: is the neighbourhood doing anything?"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from corefadapt import metrics
from corefadapt.data.document import Document
from corefadapt.resolvers.fitting import by_name
from corefadapt.resolvers.yang2012.adaptive import AdaptiveEnsemble
from corefadapt.resolvers.yang2012.pool import distinct_partitions, nearest_metric
from corefadapt.resolvers.yang2012.selection import best_on
from corefadapt.runtime.arrays import IntArray
from corefadapt.study.evaluation import Oracle
from corefadapt.study.tasks import Task


def ensemble_controls(ensemble: AdaptiveEnsemble, task: Task) -> Iterator[tuple[str, Any]]:
    """`random-neighbour`, `best-member` and `oracle`, for an ensemble fitted to this task."""
    pool, competence = ensemble.pool, ensemble.evidence.competence
    random = np.random.default_rng([task.seed, *_places(task)])
    favourites = competence[random.integers(len(competence), size=len(task.test))].argmax(axis=1)
    drawn = {d.name: pool.members[m] for d, m in zip(task.test, favourites, strict=True)}
    yield "random-neighbour", lambda document: pool.partition(document, drawn[document.name])
    yield "best-member", pool.resolver(pool.members[best_on(competence, "mean")])

    def best(key: Document, blank: Document) -> IntArray:
        if not task.detector:
            return pool.partition(
                blank, pool.members[pool.competence([key], ensemble.objective).argmax()]
            )
        partitions = distinct_partitions(pool.partitions(blank))[0]
        responses = (blank.with_labels(labels) for labels in partitions.tolist())
        counts = [metrics.compare(key, r, task.match, task.drop_singletons) for r in responses]
        return partitions[metrics.f1(counts, nearest_metric(ensemble.objective)).argmax()]

    yield "oracle", Oracle(best)


def _places(task: Task) -> list[int]:
    """Where the test documents stand among all the task's, so that tasks draw differently."""
    if not task.labelled:
        return list(range(len(task.sources), len(task.sources) + len(task.test)))
    order = sorted(by_name([*task.sources, *task.labelled, *task.test]), key=lambda d: d.domain)
    place = {id(document): index for index, document in enumerate(order)}
    return [place[id(document)] for document in task.test]
