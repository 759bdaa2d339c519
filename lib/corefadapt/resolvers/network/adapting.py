"""Training a network further on a few documents, without losing what they do not teach."""

from collections.abc import Collection, Sequence

import numpy as np

from corefadapt.data.document import Mention, reading_order, renumber
from corefadapt.data.guidelines import pooled
from corefadapt.resolvers.network.decode import entities
from corefadapt.resolvers.network.layers import Network
from corefadapt.resolvers.network.reading import Reading
from corefadapt.resolvers.network.training import Example, train

# The rate rises in proportion once the labels reject over this share of the spans that are found.
_RATE, _USUAL_REJECTED = 7e-4, 0.22
# It reads about this many words in all, within these numbers of epochs.
_WORDS, _EPOCHS = 110_000, (5, 16)
# A step on the shortest document takes as long as reading this many words.
_LEAST_COST = 150
# Short passages give more steps in the same time. Without singletons, they did worse.
_WORDS_A_STEP = {False: 750, True: 1200}
_REACH = 600


def continue_training(
    network: Network,
    examples: Sequence[Example],
    own_links: bool,
    own_types: bool,
    own_singletons: bool,
) -> None:
    """Train in place. Each `own_` has the network's present answers stand in for missing labels."""
    found = rejected = 0
    for example in examples:
        before = Reading(network, example.text, example.words)
        spans, chains = before.mentions(0.0), example.chains
        if own_links:
            labels = entities(*before.judge(list(chains), _REACH)[:2], {})
            chains.update(zip(chains, labels.tolist(), strict=True))
        if own_types:
            _guess_types(before, example, spans)
        for span in spans if own_singletons else ():
            chains.setdefault(span, -1 - len(chains))
        found, rejected = found + len(spans), rejected + len(set(spans) - chains.keys())
    size = sum(max(len(example.text.words), _LEAST_COST) for example in examples)
    epochs = int(np.clip(_WORDS // size, *_EPOCHS))
    rate = _RATE * max(1, rejected / max(1, found) / _USUAL_REJECTED)
    train(network, examples, epochs, rate, _WORDS_A_STEP[own_singletons])


def _guess_types(before: Reading, example: Example, found: Collection[Mention]) -> None:
    spans = sorted({*example.chains, *found}, key=reading_order)
    labels = np.array(renumber(example.chains.get(span, span) for span in spans), np.int64)
    for span, guess in zip(spans, pooled(before.judge(spans, _REACH).types, labels), strict=True):
        example.types.setdefault(span, guess)
