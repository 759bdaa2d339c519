"""The document × member table of counts. Every way of choosing a member is a look-up in it."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from corefadapt.arrays import FloatArray, IntArray
from corefadapt.ensemble.members import Ensemble, Example
from corefadapt.errors import CorefAdaptError
from corefadapt.metrics import METRICS, count, f1
from corefadapt.metrics.counts import count_partitions

# Λ: a metric's name, or a function of (key labels, response labels) where higher is better.
Objective = str | Callable[[IntArray, IntArray], float]


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """`distinct[index[document, member]]` holds a member's counts. Many members agree."""

    ensemble: Ensemble
    distinct: FloatArray
    index: IntArray

    def counts(self, document: int, member: int) -> FloatArray:
        return self.distinct[self.index[document, member]].astype(np.float64)

    def competence(self, examples: Sequence[Example], objective: Objective) -> FloatArray:
        """Λ of each member on each of the examples this table was made from."""
        if isinstance(objective, str):
            return f1(self.distinct, objective).astype(np.float32)[self.index]
        values = np.empty(self.index.shape, np.float32)
        for row, example in enumerate(examples):
            partitions, index = _distinct(self.ensemble.partitions(example.pairs))
            key = np.array(example.labels)
            values[row] = np.array([objective(key, response) for response in partitions])[index]
        if not np.isfinite(values).all():
            raise CorefAdaptError(f"the objective {objective_name(objective)} gave NaN or infinity")
        return values

    def overall(self, examples: Sequence[Example], objective: Objective) -> FloatArray:
        """Each member's Λ on all the examples: from summed counts, or a function's mean."""
        if isinstance(objective, str):
            return f1(self.distinct[self.index].sum(axis=0, dtype=np.float64), objective)
        return self.competence(examples, objective).mean(axis=0)


def score_table(ensemble: Ensemble, examples: Sequence[Example]) -> ScoreTable:
    """Decode every example with every member, and count each distinct partition once."""
    counts, indices, offset = [], [], 0
    for example in examples:
        partitions, index = _distinct(ensemble.partitions(example.pairs))
        counts.append(count_partitions(example.labels, partitions).astype(np.float32))
        indices.append(index + offset)
        offset += len(partitions)
    return ScoreTable(ensemble, np.concatenate(counts), np.array(indices, np.int32))


def stack_tables(tables: Sequence[ScoreTable]) -> ScoreTable:
    """One table for the documents of several that were made with the same ensemble."""
    offsets = np.cumsum([0, *(len(table.distinct) for table in tables)], dtype=np.int32)
    index = np.concatenate([t.index + at for t, at in zip(tables, offsets, strict=False)])
    return ScoreTable(tables[0].ensemble, np.concatenate([t.distinct for t in tables]), index)


def find_objective(objective: Objective) -> Objective:
    """Check an objective, and import one that is written "module:function"."""
    if callable(objective) or objective in METRICS:
        return objective
    module, _, name = str(objective).partition(":")
    if not (module and name):
        raise CorefAdaptError(
            f"unknown objective {objective!r}; choose from: {', '.join(METRICS)}, "
            "or give your own as module:function"
        )
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise CorefAdaptError(
            f"cannot import the objective {objective!r} ({error}); put its folder on PYTHONPATH"
        ) from error


def objective_value(objective: Objective, key: Sequence[int], response: IntArray) -> float:
    """Λ of one response."""
    if isinstance(objective, str):
        return float(f1(count(key, response), objective))
    return objective(np.array(key), response)


def objective_name(objective: Objective) -> str:
    """What results call an objective."""
    return objective if isinstance(objective, str) else getattr(objective, "__name__", "custom")


def _distinct(partitions: IntArray) -> tuple[IntArray, IntArray]:
    first_seen: dict[bytes, int] = {}
    firsts = [first_seen.setdefault(row.tobytes(), i) for i, row in enumerate(partitions)]
    kept = np.fromiter(first_seen.values(), np.int64)
    return partitions[kept], np.searchsorted(kept, firsts)
