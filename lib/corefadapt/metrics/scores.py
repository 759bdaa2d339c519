"""Recall, precision and F1 from counts, as the CoNLL reference scorer defines them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corefadapt.errors import check_choice
from corefadapt.metrics.counts import COUNT_NAMES
from corefadapt.runtime.arrays import FloatArray

METRIC_LABELS = {
    "muc": "MUC",
    "b3": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "lea": "LEA",
    "blanc": "BLANC",
    "rand": "Rand",
    "conll": "CoNLL",
}
METRICS = tuple(METRIC_LABELS)

# Recall's numerator and denominator, then precision's.
_FRACTIONS = {
    "b3": ("b3_recalled", "key_mentions", "b3_correct", "response_mentions"),
    "ceafm": ("ceafm_aligned", "key_mentions", "ceafm_aligned", "response_mentions"),
    "ceafe": ("ceafe_aligned", "key_entities", "ceafe_aligned", "response_entities"),
    "lea": ("lea_recalled", "key_mentions", "lea_correct", "response_mentions"),
    "links": ("common_links", "key_links", "common_links", "response_links"),
    "nonlinks": ("common_nonlinks", "key_nonlinks", "common_nonlinks", "response_nonlinks"),
}


class Score(NamedTuple):
    """Each from 0 to 1. Rand is one number, so its three are equal."""

    recall: float
    precision: float
    f1: float


def score(counts: ArrayLike, metric: str) -> Score:
    """One metric from the counts of a document, or from a sum of them."""
    check_choice("metric", metric, METRICS)
    return Score(*map(float, _evaluate(np.asarray(counts), metric)))


def f1(counts: ArrayLike, metric: str) -> FloatArray:
    """The F1 of each vector of counts along the last axis."""
    check_choice("metric", metric, METRICS)
    return _evaluate(np.asarray(counts), metric)[2]


def _evaluate(counts: FloatArray, metric: str) -> tuple[FloatArray, ...]:
    def column(name: str) -> FloatArray:
        return counts[..., COUNT_NAMES.index(name)].astype(np.float64)

    if metric == "conll":
        parts = [_evaluate(counts, part) for part in ("muc", "b3", "ceafe")]
        return tuple((muc + b3 + ceafe) / 3 for muc, b3, ceafe in zip(*parts, strict=True))
    if metric == "blanc":
        # A kind of link that the key lacks is left out of the mean (Luo et al., 2014).
        has_links, has_nonlinks = column("key_links") > 0, column("key_nonlinks") > 0
        return tuple(
            _ratio(links * has_links + nonlinks * has_nonlinks, 1.0 * has_links + has_nonlinks)
            for links, nonlinks in zip(
                _evaluate(counts, "links"), _evaluate(counts, "nonlinks"), strict=True
            )
        )
    if metric == "rand":
        return (_ratio(column("common_links") + column("common_nonlinks"), column("pairs")),) * 3
    if metric == "muc":
        recall, precision = (
            _ratio(column("muc_links"), column(f"{side}_mentions") - column(f"{side}_entities"))
            for side in ("key", "response")
        )
    else:
        recalled, wanted, correct, given = map(column, _FRACTIONS[metric])
        recall, precision = _ratio(recalled, wanted), _ratio(correct, given)
    return recall, precision, _ratio(2 * recall * precision, recall + precision)


def _ratio(numerator: FloatArray, denominator: FloatArray) -> FloatArray:
    """A fraction, taken as 0 when there is nothing to count."""
    zeros = np.zeros(np.shape(numerator))
    return np.divide(numerator, denominator, out=zeros, where=denominator > 0)[()]
