"""The network. It reads the words, scores every span as a mention, and scores antecedents.

Linking follows Lee et al. (2018): a cheap score for all pairs keeps a few antecedents for a
costlier one. Having none scores 0.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefadapt.resolvers.network.inputs import LONGEST_SPAN, MARKS, QUOTED, Spans, Words
from corefadapt.resolvers.network.voices import OTHER, ROLES

ANTECEDENTS = 24
IMPOSSIBLE = -1e4
_STEPS = torch.tensor([0, 1, 2, 3, 4, 6, 9, 14, 22, 40, 80, 160])
_BUCKETS = len(_STEPS) + 1
_LIKENESSES = 9
_DROPOUT = 0.3125
# A mark has few weights, so it may learn this much faster than the rest.
_MARK_GAIN = 4
_FEW_MENTIONS, _FEW_WORDS = 10, 30
_WORDS_A_ROW = (60, 140)


class Links(NamedTuple):
    """A row an anaphor. `rough` has a column a mention, and the others one a kept antecedent.

    `types` has a column for each type of entity.
    """

    antecedents: Tensor
    rough: Tensor
    scores: Tensor
    types: Tensor


class Network(nn.Module):
    """`inputs` is the width of the encoder's vectors, on which the other widths depend.

    `types` is the number of types of entity that it tells apart, which may be 0. Each of the
    `corpora` has a **mark**: one vector that shifts the words' states, and one that scales them.
    """

    mean: Tensor
    deviation: Tensor

    def __init__(self, inputs: int, types: int, corpora: int = 1) -> None:
        super().__init__()
        width = min(256, 2 * inputs)
        half, quarter = width // 2, width // 4
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("deviation", torch.ones(inputs))

        self.word = nn.Linear(inputs, width)
        self.marks = nn.Linear(MARKS, width)
        self.readers = nn.ModuleList(
            nn.LSTM(width, half, batch_first=True, bidirectional=True) for _ in range(2)
        )
        self.norm = nn.LayerNorm(width)

        self.opening = nn.Linear(width, half + quarter)
        self.closing = nn.Linear(width, half + quarter)
        self.length = nn.Parameter(torch.zeros(LONGEST_SPAN, half))
        self.is_mention = nn.Linear(half, 1)
        nn.init.constant_(self.is_mention.bias, -4)

        self.headedness = nn.Linear(width, 1)
        self.mention = nn.Linear(3 * width + inputs, 2 * width)
        self.size = nn.Parameter(torch.zeros(_BUCKETS, 2 * width))
        self.as_anaphor = nn.Linear(2 * width, 2 * half)
        self.as_antecedent = nn.Linear(2 * width, 2 * half)
        self.emphasis = nn.Parameter(torch.ones(inputs))
        self.rough_likeness = nn.Parameter(torch.ones(_LIKENESSES))
        self.rough_distance = nn.Parameter(-0.3 * torch.arange(float(_BUCKETS)))
        self.pair = nn.Linear(half + _LIKENESSES + 3 * _BUCKETS + 9, half)
        self.deeper = nn.Linear(half, quarter)
        self.is_link = nn.Linear(quarter, 1)

        # These start at zero, so a network that was stored without them computes as it did.
        self.type_weight = nn.Parameter(torch.zeros(types, 2 * width + inputs))
        self.type_bias = nn.Parameter(torch.zeros(types))
        self.same_type = nn.Parameter(torch.zeros(half))
        self.voices = nn.Parameter(torch.zeros(2 * len(ROLES) ** 2, 1 + half))
        self.corpus_marks = nn.Parameter(torch.zeros(corpora, 2, width))

    def load(self, weights: dict[str, Tensor]) -> None:
        """Take stored weights. A type that they lack starts out as the least likely."""
        own = self.state_dict()
        weights = {name: own[name] for name in ("same_type", "voices", "corpus_marks")} | weights
        for name, fresh in ("type_weight", own["type_weight"]), ("type_bias", own["type_bias"] - 4):
            known = weights.get(name, fresh[:0])
            weights[name] = torch.cat([known.float(), fresh[len(known) :]])
        self.load_state_dict(weights)

    def read(self, words: Words) -> Tensor:
        """A state for each word, in its context."""
        vectors = self._drop(self._standard(words.vectors))
        shift, scale = _rows(_MARK_GAIN * self.corpus_marks, words.corpus).unbind(1)
        states = self.word(vectors) + self.marks(words.marks.float()) + shift
        size = len(states)
        for reader in self.readers:
            states = states + 2 * reader(self._in_rows(self._drop(states)))[0].flatten(0, 1)[:size]
        return self.norm(states) * (1 + scale)

    def find(self, words: Words, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each possible span's first word, last word, and log odds of being a mention."""
        first, last = possible_spans(words.sentence)
        states, half = self._drop(states), self.length.shape[1]
        opening, closing = self.opening(states), self.closing(states)
        hidden = _rows(opening[:, :half], first) + _rows(closing[:, :half], last)
        hidden = hidden.add_(_rows(self.length, last - first)).relu_()
        fit = (_rows(opening[:, half:], first) * _rows(closing[:, half:], last)).sum(1)
        return first, last, self.is_mention(hidden)[:, 0] + fit / 4

    def link(self, words: Words, states: Tensor, spans: Spans, first: int = 0) -> Links:
        """Score the antecedents and the types of each mention from the `first` on."""
        mentions, head, likeness = self._describe(words, states, spans, first)
        types = functional.linear(
            torch.cat([mentions, self._drop(head) / 4], 1), self.type_weight, self.type_bias
        )
        query, own = self.as_anaphor(mentions[first:]).chunk(2, 1)
        key, other = self.as_antecedent(mentions).chunk(2, 1)
        order = torch.arange(len(mentions))
        distance, voices = order[first:, None] - order, _voices(words, spans, first)
        rough = query @ key.T / key.shape[1] ** 0.5 + likeness @ self.rough_likeness
        rough = rough + _rows(self.rough_distance, _bucket(distance))
        rough = rough + 8 * _rows(self.voices[:, 0], voices)
        passage = words.passage[spans.first]
        barred = (distance <= 0) | (passage[first:, None] != passage)
        rough = rough.masked_fill(barred, IMPOSSIBLE)
        kept_rough, kept = rough.topk(min(ANTECEDENTS, len(order)))

        kept_likeness = likeness.gather(1, kept[..., None].expand(-1, -1, _LIKENESSES))
        placing = _placing(words, spans, kept, first)
        facts = [query[:, None] * _rows(key, kept), 2 * kept_likeness, placing]
        chances = types.detach().softmax(1)
        same_type = (chances[first:, None] * _rows(chances, kept)).sum(2, keepdim=True)
        hidden = self.pair(torch.cat(facts, 2)) + own[:, None]
        hidden += _rows(other, kept)
        hidden.addcmul_(same_type, self.same_type, value=2)
        hidden += _rows(self.voices[:, 1:], voices.gather(1, kept))
        scores = kept_rough + self.is_link(self.deeper(hidden.relu_()).relu())[..., 0]
        scores = scores.masked_fill(barred.gather(1, kept), IMPOSSIBLE)
        return Links(kept, rough, scores, types[first:])

    def _describe(
        self, words: Words, states: Tensor, spans: Spans, first: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each mention's vector and its head's, and how those from the `first` are like each."""
        count, inside = len(spans.first), _rows(states, spans.words)

        def total(rows: Tensor) -> Tensor:
            return rows.new_zeros(count, rows.shape[1]).index_add(0, spans.owner, rows)

        # With no parser, a softmax over the mention's words stands in for its head.
        weight = self.headedness(inside).clamp(-20, 20).exp()
        weight = weight / _rows(total(weight), spans.owner)
        frozen = self._standard(words.vectors[spans.words])
        head = total(weight * frozen)
        edges = _rows(states, spans.first), _rows(states, spans.last)
        mentions = self.mention(self._drop(torch.cat([*edges, total(weight * inside), head], 1)))
        mentions = functional.gelu(mentions + _rows(self.size, _bucket(spans.last - spans.first)))

        forms = words.form[spans.words].unique(return_inverse=True)[1]
        empty = torch.zeros(count, int(forms.max()) + 1)
        heads = empty.index_put((spans.owner, forms), weight[:, 0], accumulate=True)
        has = empty.index_put((spans.owner, forms), torch.tensor(1.0))
        heads, rare = functional.normalize(heads, eps=1e-3), has / has.sum(0).sqrt()
        # A word that no anaphor has adds nothing to the products.
        used = has[first:].any(0)
        heads, has, rare = heads[:, used], has[:, used], functional.normalize(rare, p=1)[:, used]
        spelling = functional.normalize(words.spelling[spans.words].float())
        wording, bare, initials = spans.wording, spans.bare_wording, spans.initials
        likeness = [
            _cosines(
                _centred(head, words.passage[spans.first], _FEW_MENTIONS) * self.emphasis, first
            ),
            _cosines(total(_centred(frozen, words.passage[spans.words], _FEW_WORDS)), first),
            _cosines(total(weight * spelling), first),
            heads[first:] @ heads.T,
            rare[first:] @ has.T,
            has[first:] @ rare.T,
            wording[first:, None] == wording,
            bare[first:, None] == bare,
            (initials[first:, None] == bare) | (bare[first:, None] == initials),
        ]
        return self._drop(mentions), head, torch.stack(likeness, 2)

    def _in_rows(self, states: Tensor) -> Tensor:
        """One row. In training it is cut at random into several, which an LSTM reads at once."""
        if not self.training:
            return states[None]
        rows = max(1, len(states) // int(torch.randint(*_WORDS_A_ROW, ())))
        return functional.pad(states, (0, 0, 0, -len(states) % rows)).unflatten(0, (rows, -1))

    def _standard(self, vectors: Tensor) -> Tensor:
        return (vectors.float() - self.mean) / self.deviation

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout from random bytes. PyTorch's own would take a tenth of the training time."""
        if not self.training:
            return values
        noise = torch.empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = noise.view(torch.uint8)[: values.numel()].view(values.shape) >= int(256 * _DROPOUT)
        return values * (kept / (1 - _DROPOUT))


def possible_spans(sentence: Tensor) -> tuple[Tensor, Tensor]:
    """The first and last word of every span that is short enough and within one sentence."""
    padded = torch.cat([sentence, torch.full((LONGEST_SPAN - 1,), -1)])
    first, extra = (padded.unfold(0, LONGEST_SPAN, 1) == sentence[:, None]).nonzero().T
    return first, first + extra


def with_none(scores: Tensor) -> Tensor:
    """Add a first column, for having no antecedent."""
    return functional.pad(scores, (1, 0))


def _placing(words: Words, spans: Spans, kept: Tensor, first: int) -> Tensor:
    """How far apart two mentions are, whether they nest, and who says them."""
    start, last, own = spans.first, spans.last, (slice(first, None), None)
    sentence, turn, speaker = words.sentence[start], words.turn[start], words.speaker[start]
    named, quoted = words.named_speaker[last], words.marks[start, QUOTED]
    order, turns = torch.arange(len(start)), turn[own] - turn[kept]
    gaps = [order[own] - kept, sentence[own] - sentence[kept], start[own] - last[kept]]
    facts = [
        last[own] <= last[kept],
        last[own] == last[kept],
        speaker[own] == speaker[kept],
        speaker[own] == named[kept],
        named[own] == speaker[kept],
        quoted[own] == quoted[kept],
        *(turns == apart for apart in range(3)),
    ]
    steps = [_bucket(gap)[..., None] >= torch.arange(_BUCKETS) for gap in gaps]
    return torch.cat([*steps, torch.stack(facts, 2)], 2).float()


def _voices(words: Words, spans: Spans, first: int) -> Tensor:
    """A number for each pair: the roles of the two, and whether they stand for one speaker."""
    role = words.role[spans.first].where(spans.first == spans.last, OTHER)
    who = words.participant[spans.first].where(role != OTHER, words.named_speaker[spans.last])
    same = (who[first:, None] == who) & (who >= 0)
    return (role[first:, None] * len(ROLES) + role) * 2 + same


def _bucket(distances: Tensor) -> Tensor:
    return torch.bucketize(distances, _STEPS)


def _centred(rows: Tensor, passage: Tensor, few: int) -> Tensor:
    """Take away what a text's rows share. Two rows less their own mean would be opposites."""
    sizes = passage.bincount()
    totals = rows.new_zeros(len(sizes), rows.shape[1]).index_add(0, passage, rows)
    return rows - _rows(totals / (sizes[:, None] + few), passage)


def _cosines(rows: Tensor, first: int) -> Tensor:
    unit = functional.normalize(rows, eps=1e-3)
    return unit[first:] @ unit.T


def _rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a gradient that is several times faster."""
    return table.index_select(0, indices.flatten()).view(*indices.shape, *table.shape[1:])
