"""Training a network further on labelled text, without losing what the labels do not teach."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from corefadapt.data.document import reading_order, renumber
from corefadapt.data.guidelines import pooled
from corefadapt.resolvers.network.decode import entities
from corefadapt.resolvers.network.layers import Network
from corefadapt.resolvers.network.reading import Reading
from corefadapt.resolvers.network.suiting import REACH, alike, answer
from corefadapt.resolvers.network.training import Example
from corefadapt.runtime.arrays import BoolArray

# The least and the most of each part of the pace. Shorter steps would forget far links.
_RATES, _WORDS_A_STEP = (1e-4, 1.8e-3), (1200, 1600)


class Pace(NamedTuple):
    """How far the training goes."""

    rate: float
    passes: int
    words_a_step: int


def pace(words: int, fit: float) -> Pace:
    """The pace that so many labelled words warrant, if the start agrees with them this well.

    Caution pays where the start fits already, and where few words could mislead it: they may
    fit badly by chance. The first steps overshoot, so a higher rate needs more of them to settle.
    """
    rate = float(np.clip(min(9e-5 * (1 - fit) * words**0.5, 1e-6 * words), *_RATES))
    passes = round(min(max(5, 850 / words**0.5), max(12, words / 25)))
    return Pace(rate, passes, int(np.clip(words // 25, *_WORDS_A_STEP)))


def fill_in(
    network: Network, example: Example, counts: BoolArray, own_links: bool, own_singletons: bool
) -> None:
    """Let the network's present answers stand in for what the labels are silent on.

    That is the types that they do not give, and the entities of the types that do not count. So
    the finder need not forget those. With `own_singletons` all other found spans stay too.
    """
    before, chains = Reading(network, example.text, example.words), example.chains
    found = answer(before)
    if own_links:
        labels = entities(*before.judge(list(chains), REACH)[:2], {})
        chains.update(zip(chains, labels.tolist(), strict=True))
    if len(network.type_bias):
        spans = sorted({*chains, *found.chains}, key=reading_order)
        labels = np.array(renumber(chains.get(span, span) for span in spans), np.int64)
        for span, guess in zip(
            spans, pooled(before.judge(spans, REACH).types, labels), strict=True
        ):
            guess = (guess + 1e-6) * counts if span in chains else guess
            example.types.setdefault(span, guess / guess.sum())
    counted = found.of_types(counts)
    for span, chain in found.chains.items():
        if span not in counted and span not in chains:
            chains[span], example.types[span] = -1 - chain, found.types[span]
    # A found span that is nearly a labelled one is no other entity: it has the wrong edges.
    by_edge = defaultdict(list)
    for missed in chains.keys() - found.chains.keys():
        by_edge["start", missed.start].append(missed)
        by_edge["end", missed.end].append(missed)
    for span in found.chains if own_singletons else ():
        if not any(alike(span, m) for m in by_edge["start", span.start] + by_edge["end", span.end]):
            chains.setdefault(span, -1 - len(found.chains) - len(chains))
