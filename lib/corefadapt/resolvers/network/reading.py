"""A trained network at work on a text of any length, in time and memory linear in it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from corefadapt.data.document import Mention, Text
from corefadapt.resolvers.network.decode import uncrossed
from corefadapt.resolvers.network.inputs import QUOTED, Words, spans_of
from corefadapt.resolvers.network.layers import ANTECEDENTS, Network, with_none
from corefadapt.resolvers.network.voices import certain_speakers
from corefadapt.runtime.arrays import FloatArray, IntArray

_WORDS_AT_ONCE = 2000
_MENTIONS_AT_ONCE = 600
# The reach shrinks, as far as one batch, in a text that would otherwise have more pairs to score.
_MOST_PAIRS = 20_000_000


class Judged(NamedTuple):
    """A row a mention: its possible antecedents, the probabilities of none and of each, and
    those of its types."""

    antecedents: IntArray
    chances: FloatArray
    types: FloatArray


class Reading:
    """The states of one text's words, which serve both to find mentions and to link them."""

    @torch.no_grad()
    def __init__(self, network: Network, text: Text, words: Words) -> None:
        self.network, self.text, self.words = network, text, words
        self._passages = passages(text, _WORDS_AT_ONCE)
        self._states = torch.cat([network.read(words.part(*part)) for part in self._passages])

    @torch.no_grad()
    def mentions(self, least_odds: float) -> list[Mention]:
        """The spans with at least these log odds of being mentions, in reading order."""
        found = []
        for start, end in self._passages:
            first, last, odds = self.network.find(
                self.words.part(start, end), self._states[start:end]
            )
            best = odds.argsort(descending=True, stable=True)[: int((odds > least_odds).sum())]
            starts, ends = (start + first[best]).tolist(), (start + last[best] + 1).tolist()
            found += uncrossed(map(Mention, starts, ends))
        return found

    def voices(self, mentions: Sequence[Mention]) -> dict[int, int]:
        """The speaker whom a mention surely stands for, by the mention's number."""
        who = certain_speakers(self.text, self.words.marks[:, QUOTED].tolist())
        words = ((n, m.start) for n, m in enumerate(mentions) if m.end - m.start == 1)
        return {number: who[at] for number, at in words if at in who}

    @torch.no_grad()
    def judge(self, mentions: Sequence[Mention], reach: int) -> Judged:
        """Score the mentions' links and types.

        A batch of mentions can look back at `reach` earlier ones, and at any distance to the
        last mention that has the same wording or the same last word as one of its own.
        """
        reach = min(reach, max(_MENTIONS_AT_ONCE, _MOST_PAIRS // max(1, len(mentions))))
        types = np.zeros((len(mentions), len(self.network.type_bias)), np.float32)
        antecedents = np.zeros((len(mentions), ANTECEDENTS), np.int64)
        chances = np.zeros((len(mentions), 1 + ANTECEDENTS), np.float32)
        keys = [(self.text.quote(m).lower(), self.text.words[m.end - 1]) for m in mentions]
        latest: dict[str, int] = {}
        for start in range(0, len(mentions), _MENTIONS_AT_ONCE):
            batch = range(start, min(start + _MENTIONS_AT_ONCE, len(mentions)))
            far = {latest[key] for number in batch for key in keys[number] if key in latest}
            seen = np.array(sorted({*far, *range(max(0, start - reach), batch.stop)}))
            spans = spans_of(self.text, self.words, [mentions[number] for number in seen])
            links = self.network.link(self.words, self._states, spans, len(seen) - len(batch))
            kept, scores = links.antecedents, links.scores
            types[batch] = links.types.softmax(1).numpy()
            antecedents[batch, : kept.shape[1]] = seen[kept.numpy()]
            chances[batch, : 1 + kept.shape[1]] = with_none(scores).softmax(1).numpy()
            latest |= {key: number for number in batch for key in keys[number]}
        return Judged(antecedents, chances, types)


def passages(text: Text, size: int) -> list[tuple[int, int]]:
    """Cut a text into stretches of about `size` words, between sentences if there are any."""
    length, starts = len(text.words), torch.tensor(text.sentence_starts)
    parts = max(1, round(length / size))
    cuts = []
    for ideal in (length * part // parts for part in range(1, parts)):
        nearest = int(starts[(starts - ideal).abs().argmin()])
        cuts.append(nearest if abs(nearest - ideal) < size // 4 else ideal)
    return list(pairwise([0, *cuts, length]))
