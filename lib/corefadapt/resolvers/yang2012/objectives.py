"""Λ, the objective by which members are tuned and chosen."""

from collections.abc import Callable

from corefadapt.errors import CorefAdaptError
from corefadapt.metrics import METRICS
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.imports import find_object

# A metric's name, or a function of (key labels, response labels) where higher is better.
Objective = str | Callable[[IntArray, IntArray], float]


def find_objective(objective: Objective) -> Objective:
    """Check an objective, and import one that is written "module:function"."""
    if callable(objective) or objective in METRICS:
        return objective
    if ":" not in str(objective):
        raise CorefAdaptError(
            f"unknown objective {objective!r}; choose from: {', '.join(METRICS)}, "
            "or give your own as module:function"
        )
    return find_object("objective", objective)


def objective_name(objective: Objective) -> str:
    """What results call an objective."""
    return objective if isinstance(objective, str) else getattr(objective, "__name__", "custom")


def nearest_metric(objective: Objective) -> str:
    """The metric that an objective is, or CoNLL's mean for one that is none."""
    return objective if isinstance(objective, str) else "conll"
