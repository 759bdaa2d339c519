"""A pool of named members, and their objective Λ on documents. Choosing one is then a look-up."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptError
from corefadapt.metrics import METRICS, f1
from corefadapt.metrics.counts import count_partitions
from corefadapt.resolvers.fitting import as_labels, fit_shared
from corefadapt.resolvers.yang2012.classifiers import Ensemble, Setting
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.cache import MISSING
from corefadapt.runtime.imports import find_object
from corefadapt.runtime.keys import digest
from corefadapt.runtime.sharing import Recent, shared_all

# A metric's name, or a function of (key labels, response labels) where higher is better.
Objective = str | Callable[[IntArray, IntArray], float]
# The tasks of one seed have most of their families and documents in common.
_latest_scores, _KEY_BYTES = Recent(30_000_000), 500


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


class Member(NamedTuple):
    """The domain that a member learnt from, and its C, t and decoder, or else its own name."""

    domain: str
    setting: Setting | str

    def __str__(self) -> str:
        return f"{self.domain}, {self.setting}"


@dataclass(frozen=True, eq=False)
class Guest:
    """Any resolver as an ensemble of one member. It is trained when it is first needed."""

    name: str
    resolver: Any
    documents: Sequence[Document]
    # Several ways of choosing may ask for one document's chains in turn.
    _latest: list[Any] = field(default_factory=lambda: [None, None], repr=False)

    @cached_property
    def fingerprint(self) -> str:
        return digest((self.resolver, list(self.documents)))

    @property
    def settings(self) -> tuple[str]:
        return (self.name,)

    @cached_property
    def _fitted(self) -> Any:
        return fit_shared(self.resolver, self.documents)

    def partitions(self, document: Document) -> IntArray:
        if self._latest[0] is not document:
            blank = document.with_mentions(document.mentions)
            predicted = self._fitted.predict(blank) if blank.mentions else []
            self._latest[:] = document, as_labels(predicted, blank, self.name)[None]
        return self._latest[1]


Family = Ensemble | Guest


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """`distinct[index[document, member]]` holds a member's counts. Many members agree."""

    distinct: FloatArray
    index: IntArray


@dataclass(frozen=True, eq=False)
class Pool:
    """Families of members, each with the name of the domain that it learnt from."""

    families: Sequence[tuple[str, Family]]

    @classmethod
    def of(cls, ensembles: Mapping[str, Ensemble]) -> "Pool":
        return cls(list(ensembles.items()))

    @cached_property
    def members(self) -> list[Member]:
        """The columns of every table."""
        return [Member(name, each) for name, family in self.families for each in family.settings]

    def select(self, domains: Collection[str]) -> "Pool":
        """The members that learnt from these domains."""
        return Pool([(name, family) for name, family in self.families if name in domains])

    def adding(
        self, name: str, resolver: Any, documents: Sequence[Document], domain: str = ""
    ) -> "Pool":
        """The pool with one more member: this resolver, trained on these documents."""
        return Pool([*self.families, (domain, Guest(name, resolver, documents))])

    def family(self, member: Member) -> Any:
        """The ensemble that a member belongs to."""
        return next(
            f for name, f in self.families if name == member.domain and member.setting in f.settings
        )

    def partition(self, document: Document, member: Member) -> IntArray:
        """One member's chain label for each mention."""
        family = self.family(member)
        if isinstance(member.setting, Setting):
            return family.partition(document, member.setting)
        return family.partitions(document)[0]

    def resolver(self, member: Member) -> Callable[[Document], IntArray]:
        """One member, as a function from a document to its labels."""
        return lambda document: self.partition(document, member)

    def partitions(self, document: Document) -> IntArray:
        """Members × mentions."""
        return np.vstack([family.partitions(document) for _, family in self.families])

    def table(self, documents: Sequence[Document]) -> ScoreTable:
        """Every member's counts on these labelled documents. Tasks share each family's."""
        counts, indices = _sweeps([(family, d) for d in documents for _, family in self.families])
        return ScoreTable(counts, np.concatenate(indices).reshape(len(documents), -1))

    def competence(self, documents: Sequence[Document], objective: Objective) -> FloatArray:
        """Λ of each member on each of these labelled documents."""
        calls = [(family, document) for document in documents for _, family in self.families]
        if isinstance(objective, str):
            rows = _scores(calls, objective)
        else:
            rows = shared_all(_judge, [(*call, objective) for call in calls])
        return np.concatenate(rows).reshape(len(documents), -1)

    def overall(self, documents: Sequence[Document], objective: Objective) -> FloatArray:
        """Each member's Λ on all the documents: from summed counts, or a function's mean."""
        if isinstance(objective, str):
            table = self.table(documents)
            return f1(table.distinct[table.index].sum(axis=0, dtype=np.float64), objective)
        return self.competence(documents, objective).mean(axis=0)


def sweep(family: Family, document: Document) -> tuple[FloatArray, IntArray]:
    """Decode with every member, and count each distinct partition once."""
    partitions, index = distinct_partitions(family.partitions(document))
    return count_partitions(document.labels, partitions).astype(np.float32), index


def _sweeps(calls: Sequence[tuple[Family, Document]]) -> tuple[FloatArray, list[IntArray]]:
    """The counts of several sweeps as one table, and for each sweep its members' rows there."""
    keys = [family.fingerprint + document.fingerprint for family, document in calls]
    counts, indices = zip(*shared_all(sweep, calls, keys), strict=True)
    starts = np.cumsum([0, *map(len, counts[:-1])], dtype=np.int32)
    return np.concatenate(counts), list(map(np.add, indices, starts))


def _scores(calls: Sequence[tuple[Family, Document]], metric: str) -> list[FloatArray]:
    """The scores of each family's members on each document."""
    keys = [(metric, family.fingerprint, document.fingerprint) for family, document in calls]
    rows: list[Any] = list(map(_latest_scores.get, keys))
    if missing := [place for place, row in enumerate(rows) if row is MISSING]:
        counts, indices = _sweeps([calls[place] for place in missing])
        scores = f1(counts, metric).astype(np.float32)
        for place, index in zip(missing, indices, strict=True):
            rows[place] = scores[index]
            _latest_scores.put(keys[place], rows[place], rows[place].nbytes + _KEY_BYTES)
    return rows


def _judge(family: Family, document: Document, objective: Any) -> FloatArray:
    partitions, index = distinct_partitions(family.partitions(document))
    values = np.array([objective(np.array(document.labels), p) for p in partitions], np.float32)
    if not np.isfinite(values).all():
        raise CorefAdaptError(f"the objective {objective_name(objective)} gave NaN or infinity")
    return values[index]


def distinct_partitions(partitions: IntArray) -> tuple[IntArray, IntArray]:
    """The distinct rows in order, and each row's place among them."""
    first_seen: dict[bytes, int] = {}
    firsts = [first_seen.setdefault(row.tobytes(), i) for i, row in enumerate(partitions)]
    kept = np.fromiter(first_seen.values(), np.int64)
    return partitions[kept], np.searchsorted(kept, firsts).astype(np.int32)
