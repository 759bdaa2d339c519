"""The losses, and the loop that both trains a new network and adapts a trained one."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from corefadapt.data.document import Document, Mention, Text, reading_order, renumber
from corefadapt.resolvers.network.inputs import LONGEST_SPAN, Words, spans_of
from corefadapt.resolvers.network.layers import IMPOSSIBLE, Network, with_none
from corefadapt.resolvers.network.reading import passages
from corefadapt.runtime.arrays import FloatArray
from corefadapt.runtime.memory import collector_paused
from corefadapt.runtime.progress import track

_WEIGHT_DECAY = 0.1
# Shares of the steps: the first, and the last.
_WARM_UP, _AVERAGED = 0.05, 0.1
# The linker also learns from wrong spans, down to these log odds, that they have no antecedent.
_LEAST_ODDS = -1.0
_ROUGH_SHARE, _TYPE_SHARE = 0.3, 0.5
_FAR = 10**9
_FEW_WORDS = 300
_MOST_SENTENCES = 3


class Example(NamedTuple):
    """A text, the chain of each of its mentions, and the probabilities of the types of some."""

    text: Text
    words: Words
    chains: dict[Mention, int]
    types: dict[Mention, FloatArray]

    def like(self, corpus: int) -> "Example":
        return self._replace(words=self.words.like(corpus))


Passage = tuple[Example, int, int]


def snippets(documents: Sequence[Document], count: int, seed: int) -> list[Document]:
    """Up to so many short passages, on which a network that knows only whole documents fails."""
    generator, found = random.Random(seed), []
    places = [(d, first) for d in documents for first in range(len(d.text.sentence_starts))]
    generator.shuffle(places)
    for document, first in places[:count]:
        edges = (*document.text.sentence_starts, len(document.text.words))
        last = min(first + generator.randint(1, _MOST_SENTENCES), len(edges) - 1)
        found.append(document.excerpt(edges[first], edges[last]))
    return found


def new_network(examples: Sequence[Example], types: int, corpora: int) -> Network:
    """An untrained network, which standardises vectors as these examples need."""
    vectors = torch.cat([example.words.vectors[::10] for example in examples]).float()
    network = Network(vectors.shape[1], types, corpora)
    network.mean, network.deviation = vectors.mean(0), vectors.std(0, correction=0) + 0.01
    return network


@contextmanager
def _quick_products(words: int) -> Iterator[None]:
    """Multiply in 16 bits where that saves time: if the processor can, and not for few words."""
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium" if words > _FEW_WORDS else before)
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


def train(
    network: Network, passes: Sequence[Sequence[Example]], rate: float, words_a_step: int
) -> None:
    """Train in place, and end with a running average of the last steps' weights.

    Each step reads a passage of one of a pass's examples, or several that are short.
    """
    steps = [step for examples in passes for step in _steps(examples, words_a_step)]
    with collector_paused():  # The first optimiser imports PyTorch's whole compiler.
        optimiser = torch.optim.AdamW(
            network.parameters(), rate, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
        )
    decay = 1 - 1 / max(1, _AVERAGED * len(steps))
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay))
    network.train()
    for done, step in enumerate(track(steps, "training the network", len(steps))):
        progress = (done + 1) / len(steps)
        optimiser.param_groups[0]["lr"] = rate * min(progress / _WARM_UP, 1, 2.1 - 2 * progress)
        optimiser.zero_grad()
        example = _together(step)
        with _quick_products(size := len(example.text.words)):
            # For each hundred words, so that a step's size does not depend on its passage's.
            (passage_loss(network, example) * 100 / size).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        average.update_parameters(network)
    network.load_state_dict(average.module.state_dict())
    network.eval()


def _steps(examples: Sequence[Example], words: int) -> Iterator[list[Passage]]:
    """The passages in a random order. A step takes more of them until it is half full."""
    parts = [(one, *passage) for one in examples for passage in passages(one.text, words)]
    step: list[Passage] = []
    for index in torch.randperm(len(parts)):
        step.append(parts[index])
        if 2 * sum(end - start for _, start, end in step) >= words:
            yield step
            step = []
    if step:
        yield step


def _together(step: Sequence[Passage]) -> Example:
    """One example that holds these passages. No span or link can join two of them."""
    written: list[str] = []
    parts, chains, types = [], {}, {}
    for number, (example, start, end) in enumerate(step):
        for mention, chain in example.chains.items():
            if start <= mention.start and mention.end <= end:
                moved = mention.moved(len(written) - start)
                chains[moved] = number, chain
                if mention in example.types:
                    types[moved] = example.types[mention]
        part = example.words.part(start, end)
        apart = {name: getattr(part, name) + number * _FAR for name in ("form", "sentence")}
        parts.append(part._replace(passage=part.passage + number, **apart))
        written += example.text.words[start:end]
    words = Words(*map(torch.cat, zip(*parts, strict=True)))
    labels = dict(zip(chains, renumber(chains.values()), strict=True))
    return Example(Text(tuple(written)), words, labels, types)


def passage_loss(network: Network, example: Example) -> Tensor:
    """The loss of one step's text: its spans, its links and its types."""
    words, chains, size = example.words, example.chains, len(example.text.words)
    marked = torch.zeros(size, LONGEST_SPAN)
    for mention in chains:
        if mention.end - mention.start <= LONGEST_SPAN and not mention.gaps:
            marked[mention.start, mention.end - mention.start - 1] = 1
    states = network.read(words)
    first, last, odds = network.find(words, states)
    wanted = marked[first, last - first]
    loss = functional.binary_cross_entropy_with_logits(odds, wanted, reduction="sum")
    if chains:
        best = odds.topk(size // 2).indices
        best = best[odds[best] > _LEAST_ODDS]
        found = map(Mention, first[best].tolist(), (last[best] + 1).tolist())
        mentions = sorted({*chains, *found}, key=reading_order)
        spans = spans_of(example.text, words, mentions)
        labels = torch.tensor([chains.get(m, _FAR - number) for number, m in enumerate(mentions)])
        right = (labels[:, None] == labels).tril(-1)
        kept, rough, scores, types = network.link(words, states, spans)
        loss += _ROUGH_SHARE * _link_loss(rough, right) + _link_loss(scores, right.gather(1, kept))
        if typed := [number for number, m in enumerate(mentions) if m in example.types]:
            wanted = torch.from_numpy(np.stack([example.types[mentions[n]] for n in typed]))
            loss += _TYPE_SHARE * functional.cross_entropy(types[typed], wanted, reduction="sum")
    return loss


def _link_loss(scores: Tensor, right: Tensor) -> Tensor:
    """Minus the log of the probability given to all right antecedents together, or to none."""
    right = torch.cat([~right.any(1, keepdim=True), right], 1)
    scores = with_none(scores)
    return (scores.logsumexp(1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1)).sum()
