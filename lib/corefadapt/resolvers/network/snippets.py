"""Passages of a sentence or three. A network that has read only whole documents fails on them."""

import random
from collections.abc import Sequence

from corefadapt.data.document import Document

# Training reads one with every so many words of a whole document.
WORDS_FOR_A_SNIPPET = 350
_MOST_SENTENCES = 3


def snippets(documents: Sequence[Document], count: int, seed: int) -> list[Document]:
    """Up to so many passages, cut at random."""
    generator, found = random.Random(seed), []
    places = [(d, first) for d in documents for first in range(len(d.text.sentence_starts))]
    generator.shuffle(places)
    for document, first in places[:count]:
        edges = (*document.text.sentence_starts, len(document.text.words))
        last = min(first + generator.randint(1, _MOST_SENTENCES), len(edges) - 1)
        found.append(document.excerpt(edges[first], edges[last]))
    return found
