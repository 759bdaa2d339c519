"""The adaptive ensemble of Yang et al. (2012), as the book runs it and as `train` stores it."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from corefadapt.data.document import Corpus, Document, renumber
from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.resolvers.fitting import by_name, require_fitted, seeded, shuffled
from corefadapt.resolvers.yang2012 import selection
from corefadapt.resolvers.yang2012.classifiers import Ensemble, Setting, Training, shared_ensembles
from corefadapt.resolvers.yang2012.distances import Basis, document_vector
from corefadapt.resolvers.yang2012.pool import Objective, Pool, find_objective, objective_name
from corefadapt.resolvers.yang2012.selection import Choice, Evidence, Selector, Strategy
from corefadapt.resolvers.yang2012.tuned import validated_centroids
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.keys import digest
from corefadapt.runtime.sharing import shared_all

Groups = Mapping[str, Sequence[Document]]


class AdaptiveEnsemble:
    """Resolve each document with the member that did best on its nearest labelled documents.

    With one domain it is the paper's within-domain case, and with sources and no target it uses
    no target labels at all. `Strategy` describes k and the other ways of choosing.

    objective: a metric's name, or a function of the key's and a response's labels.
    members: further resolvers by name. Like the paper's, each is trained on each domain.
    centroid_pool: the documents whose pairs give the centroids. "balanced" takes the target's and
        as many from each source, or all if there is no target. "all" takes every one.

    Once fitted it has its `pool`, its labelled documents by domain in `groups`, and in `target`
    the name of the target's group.
    """

    # A fit refers to all its documents, so the cache keeps its parts instead.
    holds_documents = True

    def __init__(
        self,
        k: int | str = 1,
        objective: Objective = "conll",
        *,
        training: Training | None = None,
        members: Mapping[str, Any] | None = None,
        centroid_pool: str = "balanced",
        seed: int | None = None,
        **strategy: Any,
    ) -> None:
        check_choice("centroid_pool", centroid_pool, ("balanced", "all"))
        self.strategy, self.objective = Strategy(k, **strategy), find_objective(objective)
        self.training, self.members = training or Training(), dict(members or {})
        self.centroid_pool, self.seed = centroid_pool, seed

    @property
    def distance(self) -> str:
        return self.strategy.distance

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        seed, groups = self.seed or 0, Corpus("sources", tuple(sources)).by_domain()
        self.target = "target"
        while self.target in groups:
            self.target += "*"
        if len(target):
            groups = {self.target: shuffled(target, seed), **groups}
        drawn: list[Document] = []
        is_balanced = len(target) and self.centroid_pool == "balanced"
        for group in sorted(groups.values(), key=lambda group: group[0].domain):
            drawn += shuffled(group, seed)[: len(target)] if is_balanced else group
        centroids = validated_centroids(drawn, seed, self.training)
        ensembles = shared_ensembles(groups.values(), centroids, self.training)
        pool = Pool.of(dict(zip(groups, ensembles, strict=True)))
        for name, resolver in self.members.items():
            for domain, group in groups.items():
                pool = pool.adding(name, seeded(resolver, seed), by_name(group), domain)
        self._settle(pool, groups)
        self._basis = Basis(centroids, self.training.features)
        return self

    def using(
        self,
        objective: Objective | None = None,
        pool: Pool | None = None,
        groups: Groups | None = None,
        **strategy: Any,
    ) -> Self:
        """The same ensemble with another way of choosing, other members or other neighbours.

        Nothing is trained again, and every score is looked up.
        """
        require_fitted(self, "pool")
        other = copy(self)
        other.objective = find_objective(objective or self.objective)
        other.strategy = replace(self.strategy, **strategy)
        if pool or groups is not None:
            other._settle(pool or self.pool, self.groups if groups is None else groups)
        for derived in ("evidence", "selector"):
            vars(other).pop(derived, None)
        return other

    @property
    def labelled(self) -> list[Document]:
        """The documents that can be neighbours: the rows of the evidence."""
        return [document for group in self.groups.values() for document in group]

    @cached_property
    def evidence(self) -> Evidence:
        """The labelled documents' vectors, and each member's Λ on them."""
        if (key := digest((self.objective, self.strategy.vector))) not in self._evidence:
            sizes = [len(group) for group in self.groups.values()]
            self._evidence[key] = Evidence(
                np.repeat(np.arange(len(sizes)), sizes),
                list(self.groups).index(self.target) if self.target in self.groups else -1,
                self.vectors(self.labelled),
                self.pool.competence(self.labelled, self.objective),
                *_kinship(self.pool, list(self.groups)),
            )
        return self._evidence[key]

    @cached_property
    def selector(self) -> Selector:
        """The evidence, with the distance learnt for each source."""
        return selection.fit_selector(self.evidence, self.strategy)

    def vectors(self, documents: Sequence[Document]) -> FloatArray:
        """Φ of each document, or whichever vector the strategy names."""
        kind = self.strategy.vector
        calls = [(document, self._basis, kind) for document in documents]
        keys = [self._basis.key(document, kind) for document in documents]
        return np.array(shared_all(document_vector, calls, keys))

    def choose(self, document: Document) -> Choice:
        """The document's neighbours, and the column of the member that they choose."""
        require_fitted(self, "pool")
        return self.selector.choose(self._basis.vector(document, self.strategy.vector)[None])[0]

    def choices(self, documents: Sequence[Document]) -> list[Choice]:
        """`choose` for each of a study's documents, whose vectors are kept in the cache."""
        return self.selector.choose(self.vectors(documents))

    def predict(self, document: Document) -> IntArray:
        """One chain label for each of the document's mentions."""
        member = self.choose(document).member
        return self.pool.partition(document, self.pool.members[member])

    def explain(self, document: Document) -> dict[str, Any]:
        """The `member` that `predict` uses, and the `neighbours` that chose it, nearest first.

        A neighbour's `objective` is the chosen member's Λ on it.
        """
        choice = self.choose(document)
        domain, setting = self.pool.members[choice.member]
        about = setting._asdict() if isinstance(setting, Setting) else {"resolver": setting}
        neighbours = [
            {
                "document": self._names[neighbour][0],
                "domain": self._names[neighbour][1],
                "distance": float(distance),
                "objective": float(self.evidence.competence[neighbour, choice.member]),
            }
            for neighbour, distance in zip(choice.neighbours, choice.distances, strict=True)
        ]
        return {"member": {"domain": domain, **about}, "neighbours": neighbours}

    def to_state(self) -> dict[str, Any]:
        require_fitted(self, "pool")
        self.training.check_storable()
        domains, families = zip(*self.pool.families, strict=True)
        if callable(self.strategy.aggregate) or not all(isinstance(f, Ensemble) for f in families):
            raise CorefAdaptError("a model file holds no code, so no members or rule of your own")
        weights = np.concatenate([family.weights for family in families])
        stored = ("groups", "target", "vectors", "competence")
        return {
            "options": {**asdict(self.strategy), "classifier": self.training.classifier},
            "objective": objective_name(self.objective),
            "seed": self.seed or 0,
            "ensemble": {"centroids": self._basis.centroids, "weights": weights},
            "evidence": {name: getattr(self.evidence, name) for name in stored},
            "labelled": self._names,
            "domains": list(domains),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        options, domains = dict(state["options"]), list(state["domains"])
        resolver = cls(training=Training(options.pop("classifier")), seed=state["seed"], **options)
        resolver.objective, resolver._names = state["objective"], state["labelled"]
        if domains[0] in domains[1:]:  # A source is itself called "target".
            domains[0] += "*"
        parts = np.split(state["ensemble"]["weights"], len(domains))
        ensembles = [Ensemble(state["ensemble"]["centroids"], weights) for weights in parts]
        resolver.pool = Pool.of(dict(zip(domains, ensembles, strict=True)))
        resolver._basis = Basis(ensembles[0].centroids, resolver.training.features)
        owners, kinds = _kinship(resolver.pool, domains)
        resolver.evidence = Evidence(**state["evidence"], owners=owners, kinds=kinds)
        return resolver

    def _settle(self, pool: Pool, groups: Groups) -> None:
        self.pool, self.groups = pool, groups
        self._names = [[document.name, document.domain] for document in self.labelled]
        # Every way of choosing among these members, with these neighbours, shares this.
        self._evidence: dict[str, Evidence] = {}
        for derived in ("evidence", "selector"):
            vars(self).pop(derived, None)


def _kinship(pool: Pool, groups: Sequence[str]) -> tuple[IntArray, IntArray]:
    """Each member's group, or -1, and a number that it shares with its like in other domains."""
    group_of = {name: group for group, name in enumerate(groups)}
    owners = [group_of.get(member.domain, -1) for member in pool.members]
    return np.array(owners), np.array(renumber(member.setting for member in pool.members))
