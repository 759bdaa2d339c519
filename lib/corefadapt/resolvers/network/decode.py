"""From probabilities to mentions and entities."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from corefadapt.data.document import Mention, reading_order
from corefadapt.runtime.arrays import FloatArray, IntArray


def uncrossed(best_first: Iterable[Mention]) -> list[Mention]:
    """In reading order, the spans that cross no better one. They may nest."""
    covering: dict[int, list[Mention]] = defaultdict(list)
    kept = []
    for span in best_first:
        if any(m.start < span.start and m.end < span.end for m in covering[span.start]):
            continue
        if any(m.start > span.start and m.end > span.end for m in covering[span.end - 1]):
            continue
        kept.append(span)
        for word in range(span.start, span.end):
            covering[word].append(span)
    return sorted(kept, key=reading_order)


def entities(antecedents: IntArray, chances: FloatArray, voices: Mapping[int, int]) -> IntArray:
    """Put each mention in the entity whose mentions together are its likeliest antecedent.

    The first column of `chances` is for starting a new entity. `voices` gives the speaker whom
    some mentions stand for, and each speaker has one entity of their own. A label is the number
    of the entity's first mention.
    """
    labels = np.arange(len(antecedents))
    entity_of: dict[int, int] = {}
    for mention in sorted({*np.flatnonzero(chances[:, 0] < 0.5).tolist(), *voices}):
        entity = labels[antecedents[mention]]
        totals = (entity[:, None] == entity) @ chances[mention, 1:]
        if mention in voices:
            totals[np.isin(entity, list(entity_of.values()))] = 0
        if totals.max() > chances[mention, 0]:
            labels[mention] = entity[totals.argmax()]
        if mention in voices:
            labels[mention] = entity_of.setdefault(voices[mention], labels[mention])
    return labels
