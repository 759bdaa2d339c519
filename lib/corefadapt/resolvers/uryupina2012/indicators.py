"""How alike documents and domains are, by the indicators of Uryupina and Poesio (2012), §2.2."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from corefadapt.data.document import Document, Mention, Text
from corefadapt.errors import check_choice
from corefadapt.resolvers.mentions.attributes import Attributes, Outlines
from corefadapt.resolvers.mentions.categories import Kind, SemanticClass
from corefadapt.runtime.arrays import FloatArray

INDICATORS = (
    "mentions per token",
    "pronouns",
    "names",
    "nominals",
    "persons",
    "organisations",
    "places",
    "chains",
    "longest chain",
    "singletons",
)
# The first seven need no coreference annotation.
OBSERVABLE = 7
DISTANCES = ("euclidean", "cityblock", "chebyshev", "cosine")

_KINDS = (Kind.PRONOUN, Kind.NAME, Kind.NOMINAL)
_CLASSES = (SemanticClass.PERSON, SemanticClass.ORGANISATION, SemanticClass.PLACE)


def observable_indicators(
    text: Text, mentions: Sequence[Mention], attributes: Attributes | None = None
) -> FloatArray:
    """Indicators 1 to 7: mentions per token, then the share of each form and of three classes.

    Pass the mentions' `attributes` if they are at hand. Without mentions, all are 0.
    """
    if not mentions:
        return np.zeros(OBSERVABLE)
    about = attributes or Outlines(text, mentions)
    forms = [np.mean(about.kind == kind) for kind in _KINDS]
    classes = [np.mean(about.semantic_class == name) for name in _CLASSES]
    return np.array([len(mentions) / len(text.words), *forms, *classes])


def chain_indicators(labels: Sequence[int]) -> FloatArray:
    """Indicators 8 to 10: chains, the longest chain's size and singletons, each per mention."""
    sizes = list(Counter(labels).values())
    return np.array([len(sizes), max(sizes, default=0), sizes.count(1)]) / max(len(labels), 1)


def indicators(document: Document) -> FloatArray:
    """All ten indicators. The last three read the gold chains: use training documents only."""
    observable = observable_indicators(document.text, document.mentions)
    return np.concatenate([observable, chain_indicators(document.labels)])


def distances(first: FloatArray, second: FloatArray, distance: str = "euclidean") -> FloatArray:
    """The distance from each row of `first` to each row of `second`."""
    check_choice("distance", distance, DISTANCES)
    # A document without mentions has no direction, so its cosine distance is taken to be 1.
    return np.nan_to_num(cdist(first, second, distance), nan=1.0)


def homogeneity(vectors: FloatArray, distance: str = "euclidean") -> float:
    """C_dom: the mean distance from the documents to their centroid. Lower is more uniform."""
    return float(distances(vectors, vectors.mean(axis=0, keepdims=True), distance).mean())


def centroid_distances(
    vectors: Mapping[str, FloatArray], distance: str = "euclidean"
) -> pd.DataFrame:
    """Domains × domains, from each domain's documents × indicators."""
    centroids = np.array([rows.mean(axis=0) for rows in vectors.values()])
    between = distances(centroids, centroids, distance)
    np.fill_diagonal(between, 0.0)
    return pd.DataFrame(between, index=list(vectors), columns=list(vectors))


def nearest_domains(between: pd.DataFrame, domain: str) -> list[str]:
    """The other domains, nearest first by `centroid_distances`. Ties go by name."""
    others = between[domain].drop(domain)
    return sorted(others.index, key=lambda other: (others[other], other))
