"""Ways to choose a domain model's training documents, each with its random control."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corefadapt.data.document import Corpus, Document
from corefadapt.resolvers.fitting import shuffled
from corefadapt.resolvers.uryupina2012 import indicators
from corefadapt.resolvers.uryupina2012.domain_models import DomainModels, Places

_CURVE_STEP = 4


def first_words(order: Sequence[int], words: Sequence[int], budget: int) -> Places:
    """The first few documents of `order`: as many as come closest to `budget` words."""
    totals = np.cumsum([words[place] for place in order])
    return tuple(sorted(order[: int(np.abs(totals - budget).argmin()) + 1]))


def capped(corpus: Corpus, words_per_domain: int, seed: int, least_documents: int) -> Corpus:
    """A seeded draw of about so many words from each domain, in whole documents. 0 keeps all."""
    if not words_per_domain:
        return corpus
    kept: list[Document] = []
    for documents in corpus.by_domain().values():
        order = shuffled(documents, seed)
        words = [len(document.text.words) for document in order]
        count = len(first_words(range(len(order)), words, words_per_domain))
        kept += order[: max(count, least_documents)]
    return Corpus(corpus.name, tuple(kept))


@dataclass(frozen=True)
class Draws:
    """Training documents for one domain. `distance` is between vectors of indicators."""

    models: DomainModels
    domain: str
    distance: str = "euclidean"

    @property
    def own(self) -> Places:
        return self.models.domains[self.domain]

    def matched_union(self) -> Places:
        """As many words as the domain has, from the whole corpus."""
        return self._like_own(self._shuffled(self.models.union, "size", self.domain))

    def curves(self, longest: int) -> Iterator[tuple[str, Places]]:
        """Nested draws. Domain curves end at `longest`, so that each point covers every domain."""
        own = self._shuffled(self.own, "own curve", self.domain)
        mixed = self._shuffled(self.models.union, "mixed curve", self.domain)
        size = 1
        while size <= longest:
            yield "domain-curve", tuple(own[:size])
            yield "union-curve", tuple(mixed[:size])
            size *= 2
        # Large draws cost more and vary less, so all domains share them.
        common = self._shuffled(self.models.union, "shared curve")
        while 2 * size <= len(common):
            yield "union-curve", tuple(common[:size])
            size *= _CURVE_STEP

    def merges(self, count: int) -> Iterator[tuple[str, Places]]:
        """The domain with its `count` nearest domains, and with as many words from random ones."""
        models = self.models
        between = indicators.centroid_distances(models.indicators, self.distance)
        nearest = indicators.nearest_domains(between, self.domain)
        # One domain at least is left over, or the random choice would be no choice.
        if (count := min(count, len(nearest) - 1)) < 1:
            return
        added = tuple(place for other in nearest[:count] for place in models.domains[other])
        others = self._shuffled(sorted(nearest), "merge", self.domain)
        order = [place for other in others for place in models.domains[other]]
        yield "merge-nearest", self.own + added
        yield "merge-random", self.own + first_words(order, models.words, models.size(added))

    def neighbourhoods(self, document: Document) -> Iterator[tuple[str, Places]]:
        """A domain built for one test document from indicators 1 to 7, and a random one."""
        observed = indicators.observable_indicators(document.text, document.mentions)
        apart = indicators.distances(observed[None], self.models.observed, self.distance)[0]
        yield "nearest-documents", self._like_own(np.argsort(apart, kind="stable").tolist())
        random = self._shuffled(self.models.union, "neighbours", document.name)
        yield "random-documents", self._like_own(random)

    def _like_own(self, order: Sequence[int]) -> Places:
        return first_words(order, self.models.words, self.models.size(self.own))

    def _shuffled(self, items: Sequence, *purpose: str) -> list:
        """A seeded order, new in each fold, and the same whichever other experiments are run."""
        names = [document.name for document in self.models.documents]
        salt = zlib.crc32(ascii((names, purpose)).encode())
        order = np.random.default_rng([self.models.seed, salt]).permutation(len(items))
        return [items[place] for place in order]
