"""Closest-first and best-first clustering of pair confidences."""

from collections.abc import Sequence

import numpy as np
from numba import njit

from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.resolvers.pairs.table import PairTable
from corefadapt.runtime.arrays import FloatArray, IntArray

DECODERS = ("closest-first", "best-first")


def decode(table: PairTable, confidence: FloatArray, threshold: float, decoder: str) -> IntArray:
    """The partition that one decoder makes of the confidence in each of the table's rows."""
    check_choice("decoder", decoder, DECODERS)
    links = antecedents(table, confidence[None], [threshold])
    return chains(links[0, 0, DECODERS.index(decoder)])


def antecedents(table: PairTable, confidences: FloatArray, thresholds: Sequence[float]) -> IntArray:
    """Each mention's antecedent or -1: classifiers × thresholds × decoders × mentions.

    A link needs a confidence above the threshold. Best-first gives a tie to the closer mention.
    """
    if list(thresholds) != sorted(thresholds) or confidences.shape[1] != len(table.rows):
        raise CorefAdaptError("give rising thresholds, and one confidence per row of the table")
    return _antecedents(
        table.size,
        table.index,
        np.ascontiguousarray(confidences, np.float64),
        np.asarray(thresholds, np.float64),
    )


def chains(links: IntArray) -> IntArray:
    """Follow antecedents along the last axis. A chain's label is its first mention's index."""
    flat = links.reshape(int(np.prod(links.shape[:-1])), links.shape[-1])
    return _chains(np.ascontiguousarray(flat, np.int32)).reshape(links.shape)


@njit(cache=True)
def _antecedents(
    size: int, index: IntArray, confidences: FloatArray, thresholds: FloatArray
) -> IntArray:
    links = np.full((len(confidences), len(thresholds), 2, size), -1, np.int32)
    for classifier in range(len(confidences)):
        confidence = confidences[classifier]
        for anaphor in range(1, size):
            first_pair = anaphor * (anaphor - 1) // 2
            best, highest, passed = -1, thresholds[0], 0
            # Going backwards, only a new highest confidence can pass a new threshold.
            for candidate in range(anaphor - 1, -1, -1):
                value = confidence[index[first_pair + candidate]]
                if value > highest:
                    best, highest = candidate, value
                    while passed < len(thresholds) and value > thresholds[passed]:
                        links[classifier, passed, 0, anaphor] = candidate
                        passed += 1
            for threshold in range(passed):
                links[classifier, threshold, 1, anaphor] = best
    return links


@njit(cache=True)
def _chains(links: IntArray) -> IntArray:
    labels = np.empty(links.shape, np.int32)
    for row in range(links.shape[0]):
        for mention in range(links.shape[1]):
            antecedent = links[row, mention]
            labels[row, mention] = mention if antecedent < 0 else labels[row, antecedent]
    return labels
