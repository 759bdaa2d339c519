"""Graded likeness of two mentions: in spelling, in rare words, and to a pretrained encoder."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numba
import numpy as np

from corefadapt.data.document import Mention
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.network.encoder.vectors import MentionVectors
from corefadapt.resolvers.ranker.features.context import Context, number_values
from corefadapt.resolvers.ranker.features.mention import binned
from corefadapt.runtime.arrays import FloatArray, IntArray

_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV", "X")
# These bound the work for each pair, however long a mention or a sentence is.
_WORDS_SPELT, _WORDS_COMPARED = 12, 100
_LEAST_COSINE, _COSINE_STEPS = -0.1, 24


@dataclass(frozen=True, eq=False)
class Wording:
    """Sets of content lemmas, or of letter triples. `sentences` has one set per sentence."""

    words: IdSets
    modifiers: IdSets
    premodifiers: IdSets
    sentences: IdSets
    rarity: FloatArray
    triples: IdSets
    triple_rarity: FloatArray


def wording_of(context: Context, mentions: Sequence[Mention]) -> Wording:
    about, lemma_ids = context.mentions, number_values(context.lemmas)
    ids = np.where(np.isin(context.syntax.upos, _CONTENT), lemma_ids, -1).tolist()
    spans = [mention.words() for mention in mentions]
    headed = list(zip(spans, about.head.tolist(), strict=True))
    numbers: dict[str, int] = {}

    def content(groups: Iterable[list[int]]) -> IdSets:
        return IdSets.of(set(group[:_WORDS_COMPARED]) - {-1} for group in groups)

    @cache
    def triples_of(word: str) -> list[int]:
        padded = f" {word} "
        return [numbers.setdefault(padded[k : k + 3], len(numbers)) for k in range(len(word))]

    triples = IdSets.of(
        [
            triple
            for word in span[:_WORDS_SPELT]
            if ids[word] >= 0
            for triple in triples_of(context.words[word])
        ]
        for span in spans
    )
    return Wording(
        words=content([ids[word] for word in span] for span in spans),
        modifiers=content([ids[word] for word in span if word != head] for span, head in headed),
        premodifiers=content([ids[word] for word in span if word < head] for span, head in headed),
        sentences=content(ids[start:end] for start, end in context.text.sentences()),
        rarity=1 / np.bincount(lemma_ids),
        triples=triples,
        triple_rarity=(1 + np.log((1 + len(about)) / (1 + np.bincount(triples.ids)))) ** 2,
    )


def wording_features(
    context: Context, wording: Wording, i: IntArray, j: IntArray
) -> dict[str, IntArray]:
    about = context.mentions
    first, second = about.sentence[i], about.sentence[j]
    same_head, apart = about.head_lemma[i] == about.head_lemma[j], first != second
    repeated = wording.sentences.overlap(first, j, wording.modifiers)
    return {
        "rare_words": _steps(wording.words.cosine(i, j, wording.rarity), 10),
        "spelling": _steps(wording.triples.cosine(i, j, wording.triple_rarity), 10),
        "like_sentences": _steps(wording.sentences.cosine(first, second, wording.rarity), 12)
        * apart,
        "premodifiers": (1 + wording.premodifiers.inclusion(i, j)) * same_head,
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
