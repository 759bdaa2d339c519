"""Candidate mentions: each possible head word with a few readings of its boundaries.

Corpora disagree on whether a mention takes in an apposition, a relative clause or a possessive
ending. The candidates cover all of these, and the detector learns which a corpus wants.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate, takewhile
from typing import NamedTuple

from corefadapt.data.document import Span, Syntax, Text
from corefadapt.resolvers.mentions.structure import dependants

_NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "SYM", "X"})
_ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "appos", "compound", "vocative"})
_DEICTICS = frozenset({"here", "there", "now", "then", "today", "tomorrow", "yesterday", "ago"})
_CLAUSAL = frozenset({"cop", "aux", "nsubj", "csubj", "expl", "mark"})
_OUTSIDE = _CLAUSAL | {"discourse", "vocative", "parataxis", "reparandum", "dislocated", "orphan"}
_OUTSIDE_LEFT = _OUTSIDE | {"case", "cc", "advcl", "obl"}
_OUTSIDE_RIGHT = _OUTSIDE | {"conj", "appos", "list"}
_CHUNK_TAGS = frozenset({"NOUN", "PROPN", "NUM", "ADJ"})
_LONGEST_CHUNK = 8
_OPENING, _CLOSING, _QUOTES = frozenset("([{“‘"), frozenset(")]}”’"), frozenset('"')


class Reading(IntEnum):
    """The ways to draw a mention's boundaries around its head."""

    PHRASE = 0
    COORDINATION = 1
    APPOSITION = 2
    WIDER_LEFT = 3
    NARROWER_LEFT = 4
    WIDER_RIGHT = 5
    NARROWER_RIGHT = 6
    NO_POSTMODIFIER = 7
    WORD = 8
    CHUNK = 9
    NAME = 10
    QUOTED = 11


class Candidate(NamedTuple):
    """A span, its head, and one bit for each `Reading` that gives it.

    The last four fields are the head's dependents on either side of each boundary, or -1.
    """

    start: int
    end: int
    head: int
    readings: int
    outside_left: int
    inside_left: int
    inside_right: int
    outside_right: int


class _Tree:
    """A document's dependencies, with each word's dependents and the extent of its subtree."""

    def __init__(self, text: Text, syntax: Syntax) -> None:
        size = len(text.words)
        self.text, self.tags = text, syntax.upos
        self.relations = [relation.partition(":")[0] for relation in syntax.relations]
        self.children = [
            [word for word in own if self.relations[word] != "punct"] for own in dependants(syntax)
        ]
        order = [word for word, head in enumerate(syntax.heads) if head < 0]
        for word in order:  # The list grows as it is read, so heads come before dependents.
            order.extend(self.children[word])
        self.first, self.last = list(range(size)), list(range(size))
        for word in reversed(order):
            for child in self.children[word]:
                self.first[word] = min(self.first[word], self.first[child])
                self.last[word] = max(self.last[word], self.last[child])
        self.depth = [0, *accumulate((w in _OPENING) - (w in _CLOSING) for w in text.words)]
        self.quotes = [0, *accumulate(word in _QUOTES for word in text.words)]

    def span(self, head: int, left: list[int], right: list[int]) -> Span:
        """From the last of `left` to the last of `right`, with brackets and quotes paired up."""
        start = self.first[left[-1]] if left else head
        end = (self.last[right[-1]] if right else head) + 1
        start, end, words = min(start, head), max(end, head + 1), self.text.words
        for _ in range(2):
            unclosed = self.depth[end] - self.depth[start]
            odd = (self.quotes[end] - self.quotes[start]) % 2
            if not unclosed and not odd:
                break
            after, before = words[end] if end < len(words) else "", words[start - 1]
            if (unclosed > 0 and after in _CLOSING) or (odd and after in _QUOTES):
                end += 1
            elif start and ((unclosed < 0 and before in _OPENING) or (odd and before in _QUOTES)):
                start -= 1
        return start, end

    def may_head(self, word: int) -> bool:
        """Whether some corpus might mark a mention with this head."""
        tag, relation = self.tags[word], self.relations[word]
        if tag in _NOMINAL_TAGS:
            return True
        if tag == "DET":
            return relation != "det"
        if tag in ("ADJ", "VERB", "ADV"):
            return (
                relation in _ARGUMENTS
                or self.text.words[word].lower() in _DEICTICS
                or (tag == "ADJ" and self.text.words[word].istitle())
                or any(self.relations[child] == "det" for child in self.children[word])
            )
        return False


def _phrase_readings(tree: _Tree, head: int) -> Iterator[tuple[Reading, Span]]:
    relations = tree.relations
    before = [child for child in reversed(tree.children[head]) if child < head]
    after = [child for child in tree.children[head] if child > head]
    outside = _OUTSIDE_RIGHT
    if any(relations[child] == "cop" for child in tree.children[head]):
        outside = outside | {"advcl", "obl"}  # In "is a fool at times" these modify the clause.
    left = list(takewhile(lambda child: relations[child] not in _OUTSIDE_LEFT, before))
    right = list(takewhile(lambda child: relations[child] not in outside, after))

    yield Reading.PHRASE, tree.span(head, left, right)
    for reading, relation in (Reading.COORDINATION, "conj"), (Reading.APPOSITION, "appos"):
        places = [place for place, child in enumerate(after) if relations[child] == relation]
        if places:
            yield reading, tree.span(head, left, after[: places[-1] + 1])
            rest = after[places[-1] + 1 :]
            if shared := list(takewhile(lambda child: relations[child] not in outside, rest)):
                yield reading, tree.span(head, left, shared)
            if left and relations[left[-1]] == "advmod":
                yield reading, tree.span(head, left[:-1], after[: places[-1] + 1])
    if len(before) > len(left) and relations[before[len(left)]] in ("obl", "reparandum", "cc"):
        yield Reading.WIDER_LEFT, tree.span(head, before[: len(left) + 1], right)
    if left and relations[left[-1]] not in ("det", "amod"):
        yield Reading.NARROWER_LEFT, tree.span(head, left[:-1], right)
    if len(after) > len(right):
        yield Reading.WIDER_RIGHT, tree.span(head, left, after[: len(right) + 1])
    if right:
        yield Reading.NARROWER_RIGHT, tree.span(head, left, right[:-1])
        name = list(takewhile(lambda child: relations[child] == "flat", right))
        yield Reading.NO_POSTMODIFIER, tree.span(head, left, name)


def _surface_readings(tree: _Tree, head: int, sentence: Span) -> Iterator[tuple[Reading, Span]]:
    """Spans read off the tags alone, which survive a wrong parse."""
    tags, words = tree.tags, tree.text.words
    if tags[head] == "PRON" or not tree.children[head]:
        yield Reading.WORD, (head, head + 1)
    following = tags[head + 1] if head + 1 < sentence[1] else ""
    limit = max(sentence[0], head - _LONGEST_CHUNK)
    if tags[head] in ("NOUN", "PROPN", "NUM") and following not in ("NOUN", "PROPN"):
        start = head
        while start > limit and tags[start - 1] in _CHUNK_TAGS:
            start -= 1
        yield Reading.CHUNK, (start - (start > limit and tags[start - 1] == "DET"), head + 1)
    if tags[head] == "PROPN" and following != "PROPN":
        start = head
        while start > limit and tags[start - 1] == "PROPN":
            start -= 1
        yield Reading.NAME, (start, head + 1)
    start, end = tree.first[head], tree.last[head] + 1
    if sentence[0] < start and end < sentence[1] and words[start - 1] + words[end] in ('""', "“”"):
        yield Reading.QUOTED, (start - 1, end + 1)


def _candidate(tree: _Tree, head: int, span: Span, readings: int) -> Candidate:
    start, end = span
    edges = [-1, -1, -1, -1]
    for child in tree.children[head]:
        if child < start:
            edges[0] = child
        elif child < head and edges[1] < 0:
            edges[1] = child
        elif head < child < end:
            edges[2] = child
        elif child >= end:
            edges[3] = child
            break
    return Candidate(start, end, head, readings, *edges)


def candidates(text: Text, syntax: Syntax) -> list[Candidate]:
    """Every span that might be a mention, once each. Their number is linear in the words."""
    tree = _Tree(text, syntax)
    found: dict[Span, tuple[int, int]] = {}
    for sentence in text.sentences():
        heads = [word for word in range(*sentence) if tree.may_head(word)]
        # Phrases go first, so that a span belongs to its syntactic head where it has one.
        proposals = [(head, _phrase_readings(tree, head)) for head in heads]
        proposals += [(head, _surface_readings(tree, head, sentence)) for head in heads]
        for head, spans in proposals:
            for reading, span in spans:
                owner, readings = found.get(span, (head, 0))
                found[span] = owner, readings | 1 << reading
    return [_candidate(tree, head, span, readings) for span, (head, readings) in found.items()]
