"""Decision inference: choose a member by a document's neighbours (Yang et al., section 3.3)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefadapt.errors import CorefAdaptError, check_choice, check_count, note
from corefadapt.resolvers.yang2012.distances import Distance, learn_distance, matches
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.imports import find_object

NEIGHBOURHOOD_SIZES = (1, 3, 5, 10, 20, 50, 100)
# Leave-one-out needs no more documents than this to choose among seven values.
_LEFT_OUT = 250

# "max", "mean", or a function from Λ (neighbours × members, nearest first) to a member's column.
Rule = str | Callable[[FloatArray], int]


@dataclass(frozen=True)
class Strategy:
    """How a member is chosen. The defaults are the paper's.

    k: the number of neighbours, or "auto" to choose it by leave-one-out.
    vector: a document is the "sum" (eq. 3) or the "mean" of its pairs' features, or the first
        seven "indicators" of Uryupina and Poesio.
    aggregate: a member's merit is its "max" (eq. 9) or its "mean" objective on the neighbours.
        Any other `Rule` may be given as a function, or as "module:function".
    distance: "diagonal" learns μ (eq. 8), "euclidean" keeps μ = 1, "full" learns a matrix.
    budget: B, or None for the paper's rule.
    ties: of a document's equally good members, the "first" or "all" count in a match (eq. 7).
    rescaled: whether each source's learned distances keep the mean that they had with μ = 1.
    """

    k: int | str = 1
    vector: str = "sum"
    aggregate: Rule = "max"
    distance: str = "diagonal"
    budget: int | None = None
    ties: str = "first"
    rescaled: bool = False

    def __post_init__(self) -> None:
        check_choice("vector", self.vector, ("sum", "mean", "indicators"))
        if isinstance(self.aggregate, str) and ":" in self.aggregate:
            object.__setattr__(self, "aggregate", find_object("rule", self.aggregate))
        if not callable(self.aggregate):
            check_choice("aggregate", self.aggregate, ("max", "mean"))
        check_choice("distance", self.distance, ("diagonal", "euclidean", "full"))
        check_choice("ties", self.ties, ("first", "all"))
        if self.k != "auto":
            check_count("k, unless it is 'auto',", self.k, 1)
        if self.budget is not None:
            check_count("budget", self.budget, 1)


# The best combination of these options on GUM's dev documents.
IMPROVED = Strategy(k="auto", vector="mean", aggregate="mean", distance="euclidean")


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known about the labelled documents.

    Document i belongs to group `groups[i]`, and `target` is the target's group or -1. Column m of
    `competence` holds the Λ of a member that learnt from group `owners[m]`. Members of different
    groups have the same `kinds[m]` if they have the same settings.
    """

    groups: IntArray
    target: int
    vectors: FloatArray
    competence: FloatArray
    owners: IntArray
    kinds: IntArray

    @cached_property
    def by_group(self) -> dict[int, tuple[IntArray, FloatArray]]:
        """Each group's rows, and their vectors."""
        rows = {int(g): np.flatnonzero(self.groups == g) for g in np.unique(self.groups)}
        return {group: (inside, self.vectors[inside]) for group, inside in rows.items()}

    @cached_property
    def best_members(self) -> IntArray:
        """The kind of each document's best member within its own domain's ensemble (eq. 6)."""
        own = self.owners == self.groups[:, None]
        return self.kinds[np.where(own, self.competence, -np.inf).argmax(axis=1)]

    @cached_property
    def tied_members(self) -> FloatArray:
        """Documents × kinds: 1 for every member that eq. 6 could have picked."""
        own = np.where(self.owners == self.groups[:, None], self.competence, -np.inf)
        documents, members = np.nonzero(own == own.max(axis=1, keepdims=True))
        tied = np.zeros((len(own), self.kinds.max() + 1))
        tied[documents, self.kinds[members]] = 1
        return tied

    def matched_differences(self, group: int, ties: str = "first") -> FloatArray:
        """Φ(source) − Φ(target) for each match (eq. 7) between this group and the target."""
        if group == self.target:
            return self.vectors[:0]
        source, target = self.groups == group, self.groups == self.target
        sources, targets = matches(self.best_members[source], self.best_members[target])
        if ties == "all":
            sources, targets = np.nonzero(self.tied_members[source] @ self.tied_members[target].T)
        return self.vectors[source][sources] - self.vectors[target][targets]


class Choice(NamedTuple):
    """The column of the chosen member, and the neighbours that chose it, nearest first."""

    member: int
    neighbours: IntArray
    distances: FloatArray


@dataclass(frozen=True, eq=False)
class Selector:
    """Evidence, with a learned distance for each group and a settled k."""

    evidence: Evidence
    metrics: dict[int, Distance]
    k: int
    aggregate: Rule

    def distances(self, vectors: FloatArray) -> FloatArray:
        """From each vector to each labelled document, under that document's group's metric."""
        distances = np.empty((len(vectors), len(self.evidence.groups)))
        for group, (inside, known) in self.evidence.by_group.items():
            distances[:, inside] = self.metrics[group].between(vectors, known)
        return distances

    def choose(self, vectors: FloatArray) -> list[Choice]:
        """A member for each document vector."""
        choices = []
        for distances in self.distances(vectors):
            neighbours = np.argsort(distances, kind="stable")[: self.k]
            member = best_on(self.evidence.competence[neighbours], self.aggregate)
            choices.append(Choice(member, neighbours, distances[neighbours]))
        return choices


def best_on(competence: FloatArray, aggregate: Rule) -> int:
    """The best member on neighbours × members (eq. 9). Ties: nearest neighbour, first member."""
    if callable(aggregate):
        column = aggregate(competence)
        if column not in range(competence.shape[1]):
            raise CorefAdaptError(f"the rule returned {column!r}; return a member's column number")
        return int(column)
    if aggregate == "mean":
        return int(competence.sum(axis=0, dtype=np.float64).argmax())
    return int(competence.argmax() % competence.shape[1])


def fit_selector(evidence: Evidence, strategy: Strategy) -> Selector:
    """Learn a distance to each source domain, and settle k."""
    metrics, target = {}, evidence.vectors[evidence.groups == evidence.target]
    for group, (_, vectors) in evidence.by_group.items():
        differences = evidence.matched_differences(group, strategy.ties)
        metric = learn_distance(differences, strategy.distance, strategy.budget)
        metrics[group] = metric.rescaled(target, vectors) if strategy.rescaled else metric
    k = strategy.k
    if isinstance(k, str):
        k = _leave_one_out(Selector(evidence, metrics, 1, strategy.aggregate))
    elif k > len(evidence.groups):
        note(
            f"k is {k}, but there are fewer labelled documents than that; "
            "where so, all of them are the neighbours"
        )
    return Selector(evidence, metrics, k, strategy.aggregate)


def _leave_one_out(selector: Selector) -> int:
    """The k under which labelled documents get the best members from one another."""
    evidence = selector.evidence
    if len(evidence.groups) < 2:
        return 1
    left_out = np.flatnonzero(evidence.groups == evidence.target)
    if not len(left_out):
        left_out = np.arange(len(evidence.groups))
    left_out = left_out[:: -(-len(left_out) // _LEFT_OUT)]
    achieved = np.zeros(len(NEIGHBOURHOOD_SIZES))
    apart = selector.distances(evidence.vectors[left_out])
    for document, distances in zip(left_out, apart, strict=True):
        order = np.argsort(distances, kind="stable")
        nearest = evidence.competence[order[order != document][: max(NEIGHBOURHOOD_SIZES)]]
        members = [best_on(nearest[:k], selector.aggregate) for k in NEIGHBOURHOOD_SIZES]
        achieved += evidence.competence[document, members]
    return NEIGHBOURHOOD_SIZES[achieved.argmax()]
