"""The screen: a small network that scores every candidate antecedent cheaply.

A pair's score is w · relu(a + b + ab + p), where a and b sum the vectors of the two mentions'
features and p those of the pair's. Unlike trees, it can afford a vector for each common word.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.ranker.features.encoding import Encoding
from corefadapt.resolvers.ranker.kernels import OUTPUT_ROWS, ROLES, descend, screen_pass
from corefadapt.runtime.arrays import BoolArray, FloatArray, IntArray

EPOCHS, WIDTH = 5, 64
_RATE = 0.004
_FEWEST_STEPS, _MOST_EPOCHS = 900, 30
_MENTION_VALUES = 32
_PAIR_VALUES = 256
# A batch is a run of one document's mentions, so a step takes several to be more varied.
_BATCH, _BATCHES_PER_STEP = 32, 3
_SCORING_BATCH = 512
# A word gets a vector if this share of the documents have it, which must be from four to ten.
_LEAST_SHARE, _FEWEST_DOCUMENTS, _ALWAYS_ENOUGH = 0.05, 4, 10
# The shares of a mention's plain and lexical features that training hides.
_DROPOUT = (0.05, 0.3)
# A mention's many features let the network memorise it, so their weights decay; a pair's do not.
_DECAY, _DECAY_EVERY = 0.9, 16
_INITIAL_SPREAD, _INITIAL_SCALE = 0.06, 0.3


@dataclass(frozen=True, eq=False)
class Example:
    """A training document. `copy` chooses its domain's own weights, if the screen has any."""

    encoding: Encoding
    correct: BoolArray
    weight: float = 1.0
    copy: int = 0

    @classmethod
    def of(cls, encoding: Encoding, labels: Sequence[int]) -> "Example":
        chain = np.asarray(labels)
        return cls(encoding, chain[encoding.antecedent] == chain[encoding.anaphor])


@dataclass(frozen=True, eq=False)
class Screen:
    """`table` is copies × rows × width. Copy 0 is shared by all domains."""

    vocabulary: IntArray
    table: FloatArray
    scale: FloatArray

    def scores(self, encoding: Encoding) -> FloatArray:
        """The log-odds of each candidate pair against "no antecedent"."""
        rows, unused = self._mention_rows(encoding), np.zeros(0, bool)
        runs = range(0, len(encoding), _SCORING_BATCH)
        example = Example(encoding, unused, weight=0.0)
        no_gradient = np.zeros((0, 0), np.float32)
        return np.concatenate(
            [self._pass(example, rows, m, _SCORING_BATCH, no_gradient, unused) for m in runs]
        )

    def to_state(self) -> dict[str, Any]:
        """The rows that training met, of a screen with one copy."""
        rows = np.flatnonzero(self.scale != np.float32(_INITIAL_SCALE))
        return {
            "vocabulary": self.vocabulary,
            "size": len(self.scale),
            "rows": rows,
            "weights": self.table[0, rows].astype(np.float16),
            "scale": self.scale[rows],
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Screen":
        table = np.zeros((1, state["size"], state["weights"].shape[1]), np.float32)
        scale = np.full(state["size"], _INITIAL_SCALE, np.float32)
        table[0, state["rows"]], scale[state["rows"]] = state["weights"], state["scale"]
        return cls(state["vocabulary"], table, scale)

    def for_copy(self, copy: int) -> "Screen":
        """The screen that one domain sees: the shared weights plus its own."""
        table = self.table[[0, copy]].sum(axis=0, keepdims=True) if copy else self.table[:1]
        return Screen(self.vocabulary, table, self.scale[: table.shape[1]])

    def trained(
        self, examples: Sequence[Example], epochs: int, rate: float, seed: int = 0
    ) -> "Screen":
        """A copy trained further, with dropout and at a rate that falls to nothing."""
        screen = replace(self, table=self.table.copy(), scale=self.scale.copy())
        table = screen.table.reshape(-1, screen.table.shape[-1])
        gradient, touched = np.zeros_like(table), np.zeros(len(table), bool)
        random = np.random.default_rng(seed)
        rows = [self._mention_rows(example.encoding) for example in examples]
        batches = [(e, m) for e, own in enumerate(rows) for m in range(0, len(own), _BATCH)]
        shape = examples[0].encoding
        dropout = np.repeat(_DROPOUT, (shape.mentions.shape[1], shape.lexical.shape[1]))
        mention_part = screen.table[:, _first_mention_row(shape) :]
        word_part = screen.table[:, _first_word_row(shape) :]
        # Words are dropped often, so they must weigh more in training than they will in use.
        word_part /= 1 - _DROPOUT[1]
        for epoch in range(epochs):
            kept = [own * (random.random(own.shape, np.float32) >= dropout) for own in rows]
            for step, batch in enumerate(random.permutation(len(batches)), 1):
                index, first = batches[batch]
                screen._pass(examples[index], kept[index], first, _BATCH, gradient, touched)
                if step % _BATCHES_PER_STEP and step < len(batches):
                    continue
                current = rate * (1 - (epoch + (step - 1) / len(batches)) / epochs)
                descend(table, gradient, touched, screen.scale, current)
                if step % (_DECAY_EVERY * _BATCHES_PER_STEP) == 0:
                    mention_part *= 1 - _DECAY_EVERY * _DECAY * current
        word_part *= 1 - _DROPOUT[1]
        # A value that training never met should add nothing, rather than its random start.
        met = screen.scale != np.float32(_INITIAL_SCALE)
        table[~met] = 0
        # Rounding here makes a saved screen, which has half precision, the same as this one.
        table[met] = table[met].astype(np.float16)
        return screen

    def _mention_rows(self, encoding: Encoding) -> IntArray:
        """The first of each feature's rows, or 0 for an unknown word."""
        # The compiled pass checks no bounds.
        if self.table.shape[1] != _first_word_row(encoding) + ROLES * len(self.vocabulary):
            raise CorefAdaptError("this ranker was trained with other features; train it again")
        values = encoding.mentions + _MENTION_VALUES * np.arange(encoding.mentions.shape[1])
        plain = _first_mention_row(encoding) + ROLES * values
        places = np.searchsorted(self.vocabulary, encoding.lexical)
        known = np.append(self.vocabulary, -1)[places] == encoding.lexical
        lexical = (_first_word_row(encoding) + ROLES * places) * known
        return np.hstack([plain, lexical]).astype(np.int32)

    def _pass(
        self,
        example: Example,
        mention_rows: IntArray,
        first: int,
        count: int,
        gradient: FloatArray,
        touched: BoolArray,
    ) -> FloatArray:
        encoding, (_, rows, width) = example.encoding, self.table.shape
        offsets = encoding.offsets[first : first + count + 1]
        pairs = slice(offsets[0], offsets[-1])
        return screen_pass(
            self.table.reshape(-1, width),
            np.array([0, example.copy * rows] if example.copy else [0]),
            mention_rows,
            encoding.meanings,
            _first_meaning_row(encoding),
            np.arange(OUTPUT_ROWS, _first_mention_row(encoding), _PAIR_VALUES),
            encoding.pairs[pairs],
            offsets - offsets[0],
            encoding.antecedent[pairs],
            example.correct[pairs],
            first,
            gradient,
            touched,
            float(example.weight),
        )


def train_screen(
    examples: Sequence[Example],
    seed: int = 0,
    epochs: int = EPOCHS,
    width: int = WIDTH,
    later: Sequence[Example] = (),
) -> Screen:
    """Train from scratch. A small training set is read more often, to get enough steps.

    The screen also makes room for the words of the examples that it will read `later`.
    """
    batches = sum(math.ceil(len(example.encoding) / _BATCH) for example in examples)
    epochs = max(epochs, min(_MOST_EPOCHS, _FEWEST_STEPS // batches))
    return new_screen([*examples, *later], width, seed).trained(examples, epochs, _RATE, seed)


def new_screen(examples: Sequence[Example], width: int, seed: int = 0) -> Screen:
    """An untrained screen that knows the words found in several of the examples."""
    words = np.concatenate([np.unique(example.encoding.lexical) for example in examples])
    distinct, documents = np.unique(words, return_counts=True)
    needed = max(_FEWEST_DOCUMENTS, min(_LEAST_SHARE * len(examples), _ALWAYS_ENOUGH))
    vocabulary, shape = distinct[documents >= needed], examples[0].encoding
    plain = _first_word_row(shape)
    copies = 1 + max(example.copy for example in examples)
    table = np.zeros((copies, plain + ROLES * len(vocabulary), width), np.float32)
    random = np.random.default_rng(seed)
    table[0, :plain] = random.normal(0, _INITIAL_SPREAD, (plain, width))
    table[0, :OUTPUT_ROWS] = random.normal(0, width**-0.5, (OUTPUT_ROWS, width))
    return Screen(vocabulary, table, np.full(copies * table.shape[1], _INITIAL_SCALE, np.float32))


def _first_mention_row(encoding: Encoding) -> int:
    return OUTPUT_ROWS + _PAIR_VALUES * encoding.pairs.shape[1]


def _first_word_row(encoding: Encoding) -> int:
    return _first_meaning_row(encoding) + ROLES * encoding.meanings.shape[1]


def _first_meaning_row(encoding: Encoding) -> int:
    return _first_mention_row(encoding) + ROLES * _MENTION_VALUES * encoding.mentions.shape[1]
