"""A document's pair table, and mention-pair resolvers with one classifier or none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np

from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.fitting import spans_key
from corefadapt.resolvers.pairs.decode import decode
from corefadapt.resolvers.pairs.feature import Feature, FeatureSet
from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG, head_match
from corefadapt.resolvers.pairs.table import PairTable, one_hot, pair_table, training_set
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.keys import digest
from corefadapt.runtime.sharing import reused, shared_all

_digest_once = cache(digest)
# Many resolvers are put to one document in turn.
_latest: dict[object, PairTable] = {}


def features_key(features: FeatureSet) -> str:
    """A digest of some features. A user's may change between calls, with a global that it reads."""
    ours = all(feature.compute.__module__.startswith("corefadapt.") for feature in features)
    return _digest_once(features) if ours else digest(features)


def pairs_of(document: Document, features: FeatureSet = RAHMAN_NG) -> PairTable:
    """The features of every pair, from the text and the spans alone."""
    key = spans_key(document) + features_key(features)
    table = _latest.get(key) or reused(_table, (document, features), key)
    _latest.clear()
    return _latest.setdefault(key, table)


def labelled_pairs(documents: Sequence[Document], features: FeatureSet) -> list[PairTable]:
    """`pairs_of` each training document, kept in the cache for the next model."""
    named = features_key(features)
    keys = [spans_key(document) + named for document in documents]
    return shared_all(_table, [(document, features) for document in documents], keys)


def _table(document: Document, features: FeatureSet) -> PairTable:
    try:
        return pair_table(document.text, document.mentions, features)
    except CorefAdaptError as error:
        raise CorefAdaptError(f"{document.name}: {error}") from error


@dataclass(frozen=True)
class MentionPair:
    """Any scikit-learn classifier with `predict_proba`, on Soon's pairs of all the documents."""

    classifier: Any
    features: FeatureSet = RAHMAN_NG
    threshold: float = 0.5
    decoder: str = "best-first"

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        from sklearn.base import clone

        documents = [*sources, *target]
        tables = labelled_pairs(documents, self.features)
        rows, coreferent, repeats = training_set(tables, [d.labels for d in documents])
        # Not every classifier takes weights.
        copies = np.repeat(np.arange(len(rows)), repeats)
        vectors = one_hot(rows[copies], self.features).toarray()
        return replace(self, classifier=clone(self.classifier).fit(vectors, coreferent[copies]))

    def predict(self, document: Document) -> IntArray:
        pairs = pairs_of(document, self.features)
        if not len(pairs.rows):
            return np.arange(pairs.size)
        chance = self.classifier.predict_proba(one_hot(pairs.rows, self.features).toarray())[:, 1]
        return decode(pairs, chance, self.threshold, self.decoder)


@dataclass(frozen=True)
class HeadMatch:
    """Link each mention to the closest one with the same head word. It learns nothing."""

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        return self

    def predict(self, document: Document) -> IntArray:
        pairs = pairs_of(document)
        matches = pairs.rows[:, RAHMAN_NG.index(Feature(head_match))]
        return decode(pairs, matches.astype(float), 0.5, "closest-first")


@dataclass(frozen=True)
class Singletons:
    """Link nothing: the score to be had without trying."""

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Self:
        return self

    def predict(self, document: Document) -> IntArray:
        return np.arange(len(document.mentions))
