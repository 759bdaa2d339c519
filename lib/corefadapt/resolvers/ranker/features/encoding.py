"""A text's mentions as the arrays that the ranker trains on and scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corefadapt.data.document import Mention, Text
from corefadapt.resolvers.network.encoder.vectors import Encoder
from corefadapt.resolvers.ranker.features.candidates import find_candidates
from corefadapt.resolvers.ranker.features.construction import (
    construction_features,
    constructions_of,
)
from corefadapt.resolvers.ranker.features.context import context_of
from corefadapt.resolvers.ranker.features.lexical import lexical_keys
from corefadapt.resolvers.ranker.features.mention import mention_features
from corefadapt.resolvers.ranker.features.pair import pair_features
from corefadapt.resolvers.ranker.features.similarity import (
    encoder_features,
    wording_features,
    wording_of,
)
from corefadapt.runtime.arrays import BoolArray, FloatArray, IntArray

_ANAPHORS_PER_BLOCK = 2048


@dataclass(frozen=True, eq=False)
class Encoding:
    """The candidate pairs of anaphor `m` are rows `offsets[m]` to `offsets[m + 1]`."""

    mention_names: tuple[str, ...]
    mentions: IntArray  # Mentions × features.
    lexical: IntArray  # Mentions × slots.
    pair_names: tuple[str, ...]
    pairs: IntArray  # Pairs × features.
    offsets: IntArray
    antecedent: IntArray
    speaker: IntArray
    quoted_speaker: IntArray
    possessor: IntArray
    sentence: IntArray
    head_lemma: IntArray
    meanings: FloatArray  # Mentions × axes of a pretrained encoder, or × 0 without one.

    def __len__(self) -> int:
        return len(self.mentions)

    @property
    def anaphor(self) -> IntArray:
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def mention_column(self, name: str) -> IntArray:
        return self.mentions[:, self.mention_names.index(name)]

    def pair_column(self, name: str) -> IntArray:
        return self.pairs[:, self.pair_names.index(name)]

    def corefer(self, labels: Sequence[int] | IntArray) -> BoolArray:
        """Whether the two mentions of each pair share a label."""
        chain = np.asarray(labels)
        return chain[self.antecedent] == chain[self.anaphor]


def encode(
    text: Text, mentions: Sequence[Mention], encoder: Encoder | None = None, threads: int = 1
) -> Encoding:
    """Find candidates and features for one or more mentions, given in reading order."""
    vectors = encoder.vectors(text, mentions, threads) if encoder else None
    context = context_of(text, mentions)
    wording, constructions = wording_of(context, mentions), constructions_of(context)
    candidates = find_candidates(context)
    anaphor = np.repeat(np.arange(len(context)), candidates.sizes)
    blocks = []
    for first in range(0, len(context), _ANAPHORS_PER_BLOCK):
        last = min(first + _ANAPHORS_PER_BLOCK, len(context))
        rows = slice(candidates.offsets[first], candidates.offsets[last])
        i, j = candidates.ids[rows], anaphor[rows]
        pairs = {
            **pair_features(context, i, j),
            **wording_features(context, wording, i, j),
            **construction_features(context, constructions, i, j),
            **(encoder_features(vectors, i, j) if vectors else {}),
        }
        blocks.append(np.array(list(pairs.values()), np.uint8).T)
    own = mention_features(context)
    return Encoding(
        tuple(own),
        np.ascontiguousarray(np.array(list(own.values()), np.uint8).T),
        lexical_keys(context),
        tuple(pairs),
        np.ascontiguousarray(np.concatenate(blocks)),
        candidates.offsets,
        candidates.ids.astype(np.int32),
        context.mentions.speaker,
        context.quoted_speaker,
        context.possessor,
        context.mentions.sentence,
        context.mentions.head_lemma,
        vectors.meanings if vectors else np.zeros((len(context), 0), np.float32),
    )
