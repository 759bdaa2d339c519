"""Where mentions sit: in the dependency tree, in one another, and in quotations."""

from collections.abc import Sequence

import numpy as np

from corefadapt.data.document import Mention, Syntax, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.arrays import IntArray

# A quotation that runs on for longer has probably lost its closing mark.
_LONGEST_QUOTATION = 400
_OPENING, _CLOSING = {"“", "``", "«", "‘", "`"}, {"”", "''", "»"}
_HEAD_PREFERENCE = {"NOUN": 3, "PROPN": 3, "PRON": 2, "NUM": 2, "VERB": 2, "ADJ": 1, "PUNCT": -1}


def syntax_of(text: Text) -> Syntax:
    """The text's syntax, which it must have."""
    if text.syntax is None:
        raise CorefAdaptError(
            "this text has no syntax; pass its document through "
            "corefadapt.data.annotate.ensure_syntax first"
        )
    return text.syntax


def dependants(syntax: Syntax) -> list[list[int]]:
    """The words that each word governs, in order."""
    children: list[list[int]] = [[] for _ in syntax.heads]
    for word, head in enumerate(syntax.heads):
        if head >= 0:
            children[head].append(word)
    return children


def head_word(mention: Mention, syntax: Syntax) -> int:
    """The word governed from outside the mention.

    A span that is no subtree has several. The first noun among them wins, unless it only
    modifies the next.
    """
    words = mention.words()
    inside = set(words)
    tops = [word for word in words if syntax.heads[word] not in inside] or words

    def preference(word: int) -> tuple[int, bool]:
        modifies = syntax.relations[word] in ("compound", "nmod:poss")
        return _HEAD_PREFERENCE.get(syntax.upos[word], 0), not modifies

    return max(tops, key=preference)


def enclosing(mentions: Sequence[Mention]) -> tuple[IntArray, IntArray]:
    """The smallest mention around each one (or -1), and the largest (or itself)."""
    parent, maximal = np.full(len(mentions), -1), np.arange(len(mentions))
    still_open: list[int] = []
    for index in sorted(range(len(mentions)), key=lambda m: (mentions[m].start, -mentions[m].end)):
        while still_open and mentions[still_open[-1]].end < mentions[index].end:
            still_open.pop()
        if still_open:
            parent[index], maximal[index] = still_open[-1], still_open[0]
        still_open.append(index)
    return parent, maximal


def partners(
    heads: Sequence[int], syntax: Syntax, children: list[list[int]]
) -> tuple[IntArray, IntArray]:
    """For each mention, the one it is in apposition to and the one it is predicated of, or -1."""
    # Of two mentions with one head, the later is the smaller: "Ann" in "Ann and Bob".
    headed_by = {head: index for index, head in enumerate(heads)}
    apposition, copula = np.full(len(heads), -1), np.full(len(heads), -1)
    for index, head in enumerate(heads):
        if syntax.relations[head] == "appos":
            apposition[index] = headed_by.get(syntax.heads[head], -1)
        relations = {syntax.relations[child].partition(":")[0]: child for child in children[head]}
        if "cop" in relations and "nsubj" in relations and "case" not in relations:
            copula[index] = headed_by.get(relations["nsubj"], -1)
    return apposition, copula


def quotations(text: Text) -> IntArray:
    """Number each word's quotation from 1, with 0 outside any."""
    syntax, starts = syntax_of(text), set(text.sentence_starts)
    numbers = np.zeros(len(text.words), np.int64)
    count, opened_at, single = 0, -1, False
    for index, word in enumerate(text.words):
        is_open = opened_at >= 0 and index - opened_at < _LONGEST_QUOTATION
        opens, closes = word in _OPENING, word in _CLOSING
        if word == '"':
            tag = syntax.xpos[index] if syntax.origin == "corpus" else ""
            guess = not is_open and index + 1 not in starts
            opens = {"``": True, "''": False}.get(tag, guess)
            closes = not opens
        elif word in ("'", "’") and syntax.xpos[index] != "POS":
            opens = word == "'" and not is_open and (index in starts or syntax.xpos[index] == "``")
            closes = single and not opens
        if opens and not (is_open and word in ("‘", "`") and not single):
            count, opened_at, single = count + 1, index, word in ("‘", "`", "'")
        elif closes:
            opened_at = -1
        elif is_open:
            numbers[index] = count
    return numbers
