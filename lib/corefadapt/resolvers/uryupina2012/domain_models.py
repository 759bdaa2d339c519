"""Uryupina and Poesio's (2012) resolver, trained on any choice of one fold's documents."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from corefadapt.data.document import Document
from corefadapt.resolvers.fitting import fit_shared, seeded
from corefadapt.resolvers.mentions.attributes import describe
from corefadapt.resolvers.pairs.decode import decode
from corefadapt.resolvers.pairs.resolver import pairs_of
from corefadapt.resolvers.pairs.rich import RICH
from corefadapt.resolvers.pairs.soon import SOON
from corefadapt.resolvers.pairs.table import PairTable, TrainingSet, document_examples, pool
from corefadapt.resolvers.uryupina2012.indicators import chain_indicators, observable_indicators
from corefadapt.resolvers.uryupina2012.maxent import fit_maxent
from corefadapt.resolvers.uryupina2012.selection import Predictor, select_half
from corefadapt.resolvers.uryupina2012.tree import fit_tree
from corefadapt.runtime.arrays import FloatArray, IntArray
from corefadapt.runtime.keys import digest
from corefadapt.runtime.sharing import shared

# One pair table serves every feature set, each of which is a choice of its columns.
FEATURES = RICH + tuple(feature for feature in SOON if feature not in RICH)
LEARNERS: dict[str, Callable[[TrainingSet], Predictor]] = {
    "tree": lambda examples: fit_tree(examples).predict,
    "maxent": lambda examples: fit_maxent(examples).predict,
}
# A pair is linked if the classifier finds coreference more likely than not, as J48 would.
THRESHOLD = 0.5

Columns = tuple[int, ...]
Places = tuple[int, ...]


class DomainModels:
    """The training pairs of some documents, and the models that any of them give.

    A choice of documents is a tuple of their places: `union`, or one of `domains`. With a
    `detector`, the pairs are those of the mentions that it finds.
    """

    features = FEATURES

    def __init__(self, documents: Sequence[Document], seed: int = 0, detector: Any = None) -> None:
        self.documents, self.seed = list(documents), seed
        self.words = [len(document.text.words) for document in documents]
        self.union = tuple(range(len(documents)))
        self.domains = {
            domain: tuple(place for place in self.union if documents[place].domain == domain)
            for domain in sorted({document.domain for document in documents})
        }
        detector = seeded(detector, seed)
        self.examples, self.observed = shared(_read_pairs, self.documents, detector)
        self.fingerprint = digest((self.documents, seed, detector))
        self._fit = cache(self.fit)

    @cached_property
    def indicators(self) -> dict[str, FloatArray]:
        """Each domain's documents × the ten indicators. `observed` has the first seven."""
        chains = [chain_indicators(document.labels) for document in self.documents]
        vectors = np.hstack([self.observed, chains])
        return {domain: vectors[list(places)] for domain, places in self.domains.items()}

    def size(self, places: Places) -> int:
        """The number of words in some documents."""
        return sum(self.words[place] for place in places)

    def selected(self, places: Places, learner: str) -> Columns:
        """The better half of the rich features for these documents, the best first."""
        return shared(_select, self, places, learner)

    def feature_sets(self, learner: str) -> dict[str, Columns]:
        """The three feature sets. The half is selected once, on the whole corpus."""
        return {
            "soon": tuple(FEATURES.index(feature) for feature in SOON),
            "all": tuple(range(len(RICH))),
            "selected": self.selected(self.union, learner),
        }

    def pairs(self, places: Places, columns: Columns) -> TrainingSet:
        """These documents' training pairs, with these features."""
        return pool([self.examples[place] for place in places], columns)

    def fit(self, places: Places, columns: Columns, learner: str) -> Predictor:
        """Train a classifier. It scores rows that have these columns."""
        return LEARNERS[learner](self.pairs(places, columns))

    def resolver(
        self, places: Places, columns: Columns, learner: str
    ) -> Callable[[Document], IntArray]:
        """That classifier with closest-first linking. It is trained when it is first used."""

        def predict(document: Document) -> IntArray:
            table = pairs_of(document, FEATURES)
            chance = self._fit(places, columns, learner)(_rows(table, columns))
            return decode(table, chance, THRESHOLD, "closest-first")

        return predict


@lru_cache(maxsize=4)
def _rows(table: PairTable, columns: Columns) -> IntArray:
    return table.rows.take(columns, axis=1)


def _read_pairs(documents: list[Document], detector: Any) -> tuple[list[TrainingSet], FloatArray]:
    finder = detector and fit_shared(detector, documents)
    examples, observed = [], []
    for document in documents:
        spans = finder.detect(document.text) if finder else document.mentions
        attributes = describe(document.text, spans)
        # A span that the corpus lacks is in no chain.
        gold = dict(zip(document.mentions, document.labels, strict=True))
        examples.append(document_examples(attributes, [gold.get(m, -1) for m in spans], FEATURES))
        observed.append(observable_indicators(document.text, spans, attributes))
    return examples, np.array(observed)


def _select(models: DomainModels, places: Places, learner: str) -> Columns:
    parts = [models.examples[place] for place in places]
    rich = [part._replace(rows=part.rows[:, : len(RICH)]) for part in parts]
    return tuple(select_half(rich, LEARNERS[learner], models.seed))
