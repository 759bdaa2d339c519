"""Laying mentions out as brackets, for the two column formats."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from corefadapt.data.document import Mention, reading_order, renumber
from corefadapt.data.formats.assemble import Notes


class Bracket(NamedTuple):
    """A piece of a mention that opens, closes or does both on a word. `piece` counts from 0."""

    mention: int
    piece: int
    opens: bool
    closes: bool


def expressible_labels(
    mentions: Sequence[Mention], labels: Sequence[int], notes: Notes, *, overlap: int
) -> tuple[int, ...]:
    """Give a chain of its own to each mention whose brackets would be read back wrongly.

    A closing bracket ends the latest open mention of its chain, so two of one chain cannot cross
    by more than `overlap` words.
    """
    chains: list[object] = list(labels)
    open_mentions: dict[int, list[Mention]] = defaultdict(list)
    for index in sorted(range(len(mentions)), key=lambda index: reading_order(mentions[index])):
        mention, earlier = mentions[index], open_mentions[labels[index]]
        earlier[:] = [other for other in earlier if other.end > mention.start]
        if any(_clash(other, mention, overlap) for other in earlier):
            chains[index] = ("alone", index)
            notes[
                "mentions that cross another of their chain, which brackets cannot express; each "
                "was written as a chain of its own (.jsonl keeps them)"
            ] += 1
        else:
            earlier.append(mention)
    return renumber(chains)


def _clash(first: Mention, second: Mention, overlap: int) -> bool:
    if first.gaps and second.gaps:
        return True
    pairs = (sorted(pair) for pair in product(first.pieces(), second.pieces()))
    return any(a < c < b - overlap and b < d for (a, b), (c, d) in pairs)


def brackets_by_word(mentions: Sequence[Mention]) -> dict[int, list[Bracket]]:
    """The brackets on each word, in an order that nests: closing, then opening, outermost first."""
    pieces = sorted(
        (start, -end, index, number)
        for index, mention in enumerate(mentions)
        for number, (start, end) in enumerate(mention.pieces())
    )
    by_word: dict[int, list[Bracket]] = defaultdict(list)
    for start, negated_end, index, number in reversed(pieces):
        if (last := -negated_end - 1) > start:
            by_word[last].append(Bracket(index, number, opens=False, closes=True))
    for start, negated_end, index, number in pieces:
        by_word[start].append(Bracket(index, number, opens=True, closes=-negated_end == start + 1))
    for brackets in by_word.values():
        # With nothing left open, a one-word mention goes inside those that end on it.
        if not any(bracket.opens and not bracket.closes for bracket in brackets):
            brackets.sort(key=lambda bracket: not bracket.opens)
    return by_word
