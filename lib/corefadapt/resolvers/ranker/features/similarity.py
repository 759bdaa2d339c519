"""Graded likeness of two mentions: in spelling, in rare words, and to a pretrained encoder."""

from collections.abc import Iterable
from functools import cache
from itertools import chain

import numba
import numpy as np

from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.network.encoder.vectors import MentionVectors
from corefadapt.resolvers.ranker.features.context import Context
from corefadapt.resolvers.ranker.features.mention import binned
from corefadapt.runtime.arrays import FloatArray, IntArray

_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV", "X")
# These bound the work for each pair, however long a mention or a sentence is.
_WORDS_SPELT, _WORDS_COMPARED = 12, 100
_LEAST_COSINE, _COSINE_STEPS = -0.1, 24


class Wording:
    """Sets of content lemmas and of letter triples, from which `features` describes any pairs."""

    def __init__(self, about: Context) -> None:
        lemma_ids, headed = about.lemma_ids[:-1], about.headed
        ids = np.where(np.isin(about.syntax.upos, _CONTENT), lemma_ids, -1).tolist()
        numbers: dict[str, int] = {}

        def content(groups: Iterable[list[int]]) -> IdSets:
            return IdSets.of(set(group[:_WORDS_COMPARED]) - {-1} for group in groups)

        @cache
        def triples_of(word: str) -> list[int]:
            padded = f" {word} "
            return [numbers.setdefault(padded[k : k + 3], len(numbers)) for k in range(len(word))]

        self.about, self.rarity = about, 1 / np.bincount(lemma_ids)
        self.words = content([ids[w] for w in span] for span, _ in headed)
        self.modifiers = content([ids[w] for w in span if w != head] for span, head in headed)
        self.premodifiers = content([ids[w] for w in span if w < head] for span, head in headed)
        self.sentences = content(ids[start:end] for start, end in about.text.sentences())
        spelt = ([about.forms[w] for w in span[:_WORDS_SPELT] if ids[w] >= 0] for span, _ in headed)
        self.triples = IdSets.of(chain(*map(triples_of, words)) for words in spelt)
        uses = np.bincount(self.triples.ids)
        self.triple_rarity = (1 + np.log((1 + len(about)) / (1 + uses))) ** 2

    def features(self, i: IntArray, j: IntArray) -> dict[str, IntArray]:
        first, second = self.about.sentence[i], self.about.sentence[j]
        same_head, apart = self.about.head_lemma[i] == self.about.head_lemma[j], first != second
        repeated = self.sentences.overlap(first, j, self.modifiers)
        return {
            "rare_words": _steps(self.words.cosine(i, j, self.rarity), 10),
            "spelling": _steps(self.triples.cosine(i, j, self.triple_rarity), 10),
            "like_sentences": _steps(self.sentences.cosine(first, second, self.rarity), 12) * apart,
            "premodifiers": (1 + self.premodifiers.inclusion(i, j)) * same_head,
            "modifiers_in_sentence": binned(repeated) * apart,
        }


def encoder_features(vectors: MentionVectors, i: IntArray, j: IntArray) -> dict[str, IntArray]:
    def likeness(rows: FloatArray) -> IntArray:
        return _steps((_dots(rows, i, j) - _LEAST_COSINE) / (1 - _LEAST_COSINE), _COSINE_STEPS)

    return {"head_vectors": likeness(vectors.heads), "span_vectors": likeness(vectors.spans)}


def _steps(shares: FloatArray, count: int) -> IntArray:
    """0 for nothing, and up to `count` for everything."""
    return np.ceil(np.clip(shares, 0, 1) * count).astype(np.uint8)


@numba.njit(cache=True, fastmath=True)
def _dots(rows: FloatArray, first: IntArray, second: IntArray) -> FloatArray:
    """Indexing with NumPy would copy two long rows for every pair."""
    dots = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        one, other, total = rows[first[pair]], rows[second[pair]], np.float32(0)
        for unit in range(len(one)):
            total += one[unit] * other[unit]
        dots[pair] = total
    return dots
