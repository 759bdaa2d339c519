"""A text's mentions as the arrays that the ranker trains on and scores."""

from collections.abc import Mapping, Sequence

import numpy as np

from corefadapt.data.document import Mention, Text
from corefadapt.resolvers.network.encoder.vectors import Encoder
from corefadapt.resolvers.ranker.features.candidates import find_candidates
from corefadapt.resolvers.ranker.features.construction import Constructions
from corefadapt.resolvers.ranker.features.context import Context
from corefadapt.resolvers.ranker.features.mention import lexical_keys, mention_features
from corefadapt.resolvers.ranker.features.pair import pair_features
from corefadapt.resolvers.ranker.features.similarity import Wording, encoder_features
from corefadapt.runtime.arrays import IntArray

_ANAPHORS_PER_BLOCK = 2048


class Encoding:
    """The candidates and features of one or more mentions, given in reading order.

    `mentions`, `lexical` and `meanings` have a row for each mention, and the last a column for each
    axis of the encoder, if any. The `pairs` of anaphor `m` are `offsets[m]` to `offsets[m + 1]`.
    """

    def __init__(
        self, text: Text, spans: Sequence[Mention], encoder: Encoder | None = None, threads: int = 1
    ) -> None:
        vectors = encoder.vectors(text, spans, threads) if encoder else None
        about = Context(text, spans)
        own = mention_features(about)
        self.mention_names, self.mentions = tuple(own), _table(own)
        self.lexical = np.array([lexical_keys(about, m) for m in range(len(about))], np.int64)
        self.meanings = vectors.meanings if vectors else np.zeros((len(about), 0), np.float32)
        self.speaker, self.quoted_speaker = about.speaker, about.quoted_speaker
        self.possessor, self.sentence = about.possessor, about.sentence
        self.head_lemma = about.head_lemma

        self.offsets, candidates = find_candidates(about)
        self.antecedent = candidates.astype(np.int32)
        wording, constructions = Wording(about), Constructions(about)
        cuts, blocks = self.offsets[_ANAPHORS_PER_BLOCK:-1:_ANAPHORS_PER_BLOCK], []
        for i, j in zip(np.split(candidates, cuts), np.split(self.anaphor, cuts), strict=True):
            pairs = {
                **pair_features(about, i, j),
                **wording.features(i, j),
                **constructions.features(i, j),
                **(encoder_features(vectors, i, j) if vectors else {}),
            }
            blocks.append(_table(pairs))
        self.pair_names, self.pairs = tuple(pairs), np.concatenate(blocks)

    def __len__(self) -> int:
        return len(self.mentions)

    @property
    def anaphor(self) -> IntArray:
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def mention_column(self, name: str) -> IntArray:
        return self.mentions[:, self.mention_names.index(name)]

    def pair_column(self, name: str) -> IntArray:
        return self.pairs[:, self.pair_names.index(name)]


def _table(columns: Mapping[str, object]) -> IntArray:
    return np.ascontiguousarray(np.array(list(columns.values()), np.uint8).T)
