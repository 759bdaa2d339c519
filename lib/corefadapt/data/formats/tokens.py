"""Tokenising running English text, for the formats that mark characters and not words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from corefadapt.data.document import Span

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt|Capt|Inc|Corp|Co|Ltd|Bros|vs"
    "|Jan|Feb|Aug|Sept|Oct|Nov|Dec"
)
_ACCENTED = r"&[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash);"
_LETTER = rf"(?:[\w\u0300-\u036f\x85\u2028]|{_ACCENTED})"
_TOKEN = re.compile(
    rf"""
      (?!{_ACCENTED})&(?:[a-zA-Z]{{2,6}}|\#[0-9]{{1,7}});
    | https?://[^\s<>"]*[\w/]
    | (?:[A-Za-z]\.){{2,}} | (?:{_ABBREVIATIONS})\. | [B-HJ-Z]\.(?=\ [A-Z])
    | (?i:['’](?:s|re|ve|ll|d|m))(?!\w)
    | {_LETTER}+(?:(?:[-'’@]|&(?i:amp;)?|(?<=[0-9])[.,:/](?=[0-9])|\.(?=[a-z]{{2}})){_LETTER}+)*
    | \.{{2,}} | -{{2,}} | `` | ''
    | \S
    """,
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$|(?<=^can)not$")
_STOPS = frozenset(".!?")
_CLOSERS = frozenset([")", "]", "”", "’", "''", '"', "'", *_STOPS])


def tokenise(text: str, cuts: Iterable[int] = ()) -> list[Span]:
    """The character span of each token. No token runs over one of the `cuts`."""
    found = list(_TOKEN.finditer(text))
    clitics = (token.start() + c.start() for token in found if (c := _CLITIC.search(token[0])))
    return cut((token.span() for token in found), [*cuts, *clitics])


def cut(spans: Iterable[Span], places: Iterable[int]) -> list[Span]:
    """The spans, each in pieces if any of the places is inside it."""
    edges, pieces = sorted(set(places)), list[Span]()
    for start, end in spans:
        inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        pieces += pairwise([start, *inner, end])
    return pieces


def sentence_starts(text: str, tokens: list[Span]) -> list[int]:
    """The first token, and those that follow a full stop or a blank line."""
    starts = [0]
    stopped = False
    for index, ((before, previous_end), (start, end)) in enumerate(pairwise(tokens), 1):
        stopped = stopped or text[before:previous_end] in _STOPS
        if start == previous_end and text[start:end] in _CLOSERS:
            continue
        if (stopped and start > previous_end) or text.count("\n", previous_end, start) > 1:
            starts.append(index)
        stopped = False
    return starts
