"""CorefUD's brackets matched by sorting, several times faster than one by one.

Only well-formed, continuous mentions are handled. Anything else gives None, and is left to
`corefud.read_marks`, which defines the format and explains its errors.
"""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from corefadapt.arrays import BoolArray, IntArray
from corefadapt.document import Mention, Span
from corefadapt.formats import stretches
from corefadapt.formats.assemble import MARKED_TWICE, Chains, Notes
from corefadapt.formats.corefud import minimal_attribute, minimal_offsets
from corefadapt.formats.stretches import NEWLINE, Bytes

_KEY = b"Entity="
_OPEN, _CLOSE = b"()"


class _Brackets(NamedTuple):
    """Each `(label`, `(label)` and `label)` in order: where the label is, and on which word."""

    starts: IntArray
    ends: IntArray
    words: IntArray
    opens: BoolArray
    closes: BoolArray


def read_plain_chains(misc: Bytes, attributes: str, notes: Notes) -> Chains | None:
    """The chains in a MISC column, given as one line for each word."""
    values, words = _entity_values(misc)
    if not len(words):
        return (), (), ()
    # A second `Entity=` on a word, an empty value, or blanks after one.
    is_repeated = (words[1:] == words[:-1]).any()
    if is_repeated or (values[(values == NEWLINE).nonzero()[0] - 1] <= ord(" ")).any():
        return None
    if (brackets := _brackets(values, words)) is None:
        return None
    opens = brackets.opens
    # The sentinel stands for every dash that a label lacks.
    dashes = np.append((values == ord("-")).nonzero()[0], len(values))
    first_dashes = dashes.searchsorted(brackets.starts)
    id_ends = np.where(opens, np.minimum(dashes[first_dashes], brackets.ends), brackets.ends)
    if ((id_ends == brackets.starts) | (values[id_ends - 1] == ord("]"))).any():
        return None
    chains = stretches.keys(values, brackets.starts, id_ends)
    if (last_words := _last_words(brackets, chains)) is None:
        return None

    starts, ends = brackets.words[opens], last_words[opens] + 1
    # Reading order, in which a span keeps its first mark.
    _, order = np.unique(starts * ends.max() - ends, return_index=True)
    if len(order) < len(starts):
        notes[MARKED_TWICE] += len(starts) - len(order)
    minimal: tuple[Span | None, ...] = ()
    if field := minimal_attribute(attributes):
        before = first_dashes[opens] + (field - 1)
        label_ends = brackets.ends[opens]
        offsets = _offsets(
            values,
            np.minimum(dashes.take(before, mode="clip") + 1, label_ends),
            np.minimum(dashes.take(before + 1, mode="clip"), label_ends),
        )
        minimal = _minimal_spans(offsets, starts, ends, brackets.closes[opens], order)
    spans = zip(starts[order].tolist(), ends[order].tolist(), repeat(()))
    # Skips the Python-level constructor of a named tuple, which is most of its cost.
    mentions = tuple(map(tuple.__new__, repeat(Mention), spans))
    return mentions, _by_first_mention(chains[opens][order]), minimal


def _entity_values(misc: Bytes) -> tuple[Bytes, IntArray]:
    """The value of each `Entity=` as a line, and the word that it is on."""
    ends = ((misc == ord("|")) | (misc == NEWLINE)).nonzero()[0]
    starts = stretches.starts_after(ends)
    items = stretches.starting_with(misc, starts, _KEY)
    words = _lines_before(misc[ends])[items]
    return stretches.as_lines(misc, starts[items] + len(_KEY), ends[items]), words


def _lines_before(separators: Bytes) -> IntArray:
    ends_line = separators == NEWLINE
    return ends_line.cumsum() - ends_line


def _brackets(values: Bytes, words: IntArray) -> _Brackets | None:
    """Cut the values at their brackets. None if some text has no bracket."""
    ends = ((values == _OPEN) | (values == _CLOSE) | (values == NEWLINE)).nonzero()[0]
    starts = stretches.starts_after(ends)
    separators = values[ends]
    opens, closes = values[starts - 1] == _OPEN, separators == _CLOSE
    is_label = opens | closes
    if ((starts < ends) & ~is_label).any():
        return None
    labels = is_label.nonzero()[0]
    lines = _lines_before(separators)[labels]
    return _Brackets(starts[labels], ends[labels], words[lines], opens[labels], closes[labels])


def _by_first_mention(chains: IntArray) -> tuple[int, ...]:
    """As `document.renumber` does."""
    _, firsts, index = np.unique(chains, return_index=True, return_inverse=True)
    return tuple(firsts.argsort().argsort()[index].tolist())


def _last_words(brackets: _Brackets, chains: IntArray) -> IntArray | None:
    """The word on which each opening bracket closes. None unless all of them pair up.

    Among the brackets of one chain at one depth, opening and closing ones take turns.
    """
    halves = (brackets.opens != brackets.closes).nonzero()[0]
    halves = halves[chains[halves].argsort(kind="stable")]
    closes = brackets.closes[halves]
    depths = np.where(closes, -1, 1).cumsum()
    if len(halves) and (depths.min() < 0 or depths[-1]):
        return None
    paired = halves[(depths + closes).argsort(kind="stable")]
    opening, closing = paired[::2], paired[1::2]
    if (chains[opening] != chains[closing]).any():
        return None
    last_words = brackets.words.copy()
    last_words[opening] = brackets.words[closing]
    return last_words


def _offsets(values: Bytes, starts: IntArray, ends: IntArray) -> IntArray:
    """`corefud.minimal_offsets` of each stretch, as two rows, with an end of 0 for None."""
    single = np.maximum(stretches.numbers(values, starts, ends), 0)
    offsets = np.array([single - 1, single])
    if len(lists := ((single == 0) & (starts < ends)).nonzero()[0]):
        texts = stretches.strings(values, starts[lists], ends[lists])
        offsets.T[lists] = [minimal_offsets(text) or (0, 0) for text in texts]
    return offsets


def _minimal_spans(
    offsets: IntArray, starts: IntArray, ends: IntArray, one_word: BoolArray, order: IntArray
) -> tuple[Span | None, ...]:
    """The span that each pair of offsets gives, if it is within its mention, put in `order`."""
    low, high = offsets
    first = np.where(one_word, starts, starts + low)
    last = np.where(one_word, ends, starts + high)
    missing = ((high == 0) | (last > ends))[order].nonzero()[0]
    if len(missing) == len(order):
        return ()
    spans: list[Span | None] = list(zip(first[order].tolist(), last[order].tolist(), strict=True))
    for mention in missing.tolist():
        spans[mention] = None
    return tuple(spans)
