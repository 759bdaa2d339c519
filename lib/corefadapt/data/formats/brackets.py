"""Mentions as brackets: pairing those that are read, and laying out those that are written."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from corefadapt.data.document import Mention, reading_order, renumber
from corefadapt.data.formats.assemble import Notes
from corefadapt.errors import CorefAdaptError


@dataclass(slots=True)
class Pair:
    """Two brackets and the span between them. The first is on `line`, and has the `label`."""

    name: str
    line: int
    start: int
    label: Any
    end: int = 0


@dataclass
class Matcher:
    """Pairs brackets as they come, and refuses the odd ones with `blame(line, message)`."""

    blame: Callable[[int, str], CorefAdaptError]
    unopened: str = 'chain {0} closes here but is not open; add "({0}" on its first word'
    unclosed: str = 'chain {0} opens here and never closes; add "{0})" on its last word'
    waiting: list[Pair] = field(default_factory=list)
    _pairs: list[Pair] = field(default_factory=list)

    def open(self, line: int, start: int, name: str = "", label: Any = None) -> None:
        """Begin a pair."""
        self._pairs.append(pair := Pair(name, line, start, label))
        self.waiting.append(pair)

    def close(self, line: int, end: int, name: str | None = None) -> Pair:
        """End the latest open pair of this name, or of any."""
        for back, pair in enumerate(reversed(self.waiting), 1):
            if name is None or name == pair.name:
                pair.end = end
                return self.waiting.pop(-back)
        raise self.blame(line, self.unopened.format((name or "")[:40]))

    def pairs(self) -> list[Pair]:
        """All of them, in the order they opened."""
        if self.waiting:
            raise self.blame(self.waiting[0].line, self.unclosed.format(self.waiting[0].name))
        return self._pairs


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
