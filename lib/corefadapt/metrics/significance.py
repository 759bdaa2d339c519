"""Paired tests and intervals. The document is the unit: its seeds are not further documents."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from corefadapt.metrics import f1
from corefadapt.runtime.arrays import FloatArray, IntArray

RESAMPLES = 2000
# Scores that differ by less than this differ by rounding alone.
_TIE = 1e-9


def paired_t_test(first: ArrayLike, second: ArrayLike) -> float:
    """The two-sided p-value of Student's t-test on paired scores; NaN for fewer than two."""
    differences = np.subtract(first, second, dtype=float)
    if len(differences) < 2:
        return float("nan")
    standard_error = differences.std(ddof=1) / np.sqrt(len(differences))
    return t_interval(differences.mean(), standard_error, len(differences) - 1, 0.05)[1]


def t_interval(mean: float, error: float, freedom: int, alpha: float) -> tuple[float, float]:
    """Half the width of Student's 1 − alpha interval, and the two-sided p-value of the mean."""
    if error < _TIE:
        return 0.0, float(abs(mean) < _TIE)
    p_value = 2 * special.stdtr(freedom, -abs(mean) / error)
    return float(error * special.stdtrit(freedom, 1 - alpha / 2)), float(p_value)


def sign_test(first: ArrayLike, second: ArrayLike) -> float:
    """The two-sided p-value of the exact sign test. Ties are left out."""
    differences = np.subtract(first, second, dtype=float)
    wins, losses = int((differences > _TIE).sum()), int((differences < -_TIE).sum())
    if wins == losses:
        return 1.0
    return float(min(1.0, 2 * special.bdtr(min(wins, losses), wins + losses, 0.5)))


def holm(p_values: ArrayLike) -> FloatArray:
    """Adjust a family of p-values by Holm's step-down method. NaN marks a test not made."""
    raw = np.asarray(p_values, float)
    order = np.argsort(raw)[: np.count_nonzero(~np.isnan(raw))]
    adjusted = np.full_like(raw, np.nan)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def paired_bootstrap(
    domains: Sequence[FloatArray],
    metric: str,
    resamples: int = RESAMPLES,
    seed: int = 0,
    over_seeds: bool = False,
) -> FloatArray:
    """Score several systems on the same resamples of each domain's documents.

    Each domain is an array of counts, documents × systems × seeds × counts, with zeros where
    a seed did not test a document. A document is drawn with all its seeds. Counts are summed
    within a domain; F1 is averaged over seeds and then domains. With `over_seeds`, those are
    resampled too. Returns resamples × systems.
    """
    sizes: list[int] = []
    for counts in domains:
        sizes += [len(counts), counts.shape[2]] if over_seeds else [len(counts)]
    draws, scores = iter(_times_drawn(tuple(sizes), resamples, seed)), []
    for counts in domains:
        times = next(draws).astype(float)
        # With the resamples last in memory, each kind of count is one stretch of it.
        totals = np.tensordot(counts, times, (0, 1)).transpose(3, 0, 1, 2)
        weights = (np.tensordot(times, counts.any(axis=-1), 1) > 0) * 1.0
        if over_seeds:
            drawn = weights * next(draws)[:, None]
            weights = np.where(drawn.any(axis=-1, keepdims=True), drawn, weights)
        scores.append((f1(totals, metric) * weights).sum(-1) / np.maximum(weights.sum(-1), 1))
    return np.mean(scores, axis=0)


@lru_cache(maxsize=32)
def _times_drawn(sizes: tuple[int, ...], resamples: int, seed: int) -> list[IntArray]:
    """How often each resample takes each item of each set. Most comparisons have the same sets."""
    random = np.random.default_rng(seed)
    # Drawing one fewer than there are undoes the bootstrap's narrowness in small strata.
    draws = (random.multinomial(max(n - 1, 1), np.full(n, 1 / n), resamples) for n in sizes)
    return [own.astype(np.uint8) for own in draws]


def least_p_value(documents: int) -> float:
    """The chance that all the documents favour the same side, if neither side is better."""
    return min(1.0, 2 * 0.5**documents)


def summarise_bootstrap(differences: FloatArray, documents: int) -> tuple[float, float, float]:
    """The ends of the 95% interval, and the two-sided p-value, from resampled differences.

    Resampling a few documents overstates what they show. Five or fewer cannot rule out zero.
    """
    low, high = map(float, np.quantile(differences, [0.025, 0.975]))
    tail = min((differences <= _TIE).sum(), (differences >= -_TIE).sum())
    p_value = float(min(1.0, 2 * (tail + 1) / (len(differences) + 1)))
    return within_reason(low, high, p_value, least_p_value(documents))


def within_reason(low: float, high: float, p: float, least_p: float) -> tuple[float, float, float]:
    """An interval and a p-value that claim no more than `least_p` allows."""
    if least_p > 0.05:
        low, high = min(low, 0.0), max(high, 0.0)
    return low, high, max(p, least_p)
