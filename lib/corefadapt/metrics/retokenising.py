"""Putting two tokenisations of one text on the same words, so that their spans can be compared."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from corefadapt.data.document import Document, Mention, Syntax, Text


def on_same_words(key: Document, response: Document) -> tuple[Document, Document]:
    """Both documents on the key's words, cut where a response mention starts or ends inside one.

    Documents that do not spell the same text come back as they are. Of two splits of one string,
    characters that either leaves out, such as marks of emphasis, count in neither.
    """
    if key.text.words == response.text.words:
        return key, response
    wanted, given = (list(map(_visible, document.text.words)) for document in (key, response))
    if key.text.original and key.text.original == response.text.original:
        wanted, given = _shared(key.text, response.text), _shared(response.text, key.text)
    if wanted == given or (whole := "".join(wanted)) != "".join(given):
        return key, response
    ours, theirs = ([0, *accumulate(map(len, words))] for words in (wanted, given))
    cuts = {theirs[edge] for m in response.mentions for piece in m.pieces() for edge in piece}
    edges = sorted({*ours, *cuts})
    place = {edge: index for index, edge in enumerate(edges)}
    # A response's edge inside a word of the key is needed only if it bounds a mention.
    old, other = ([place.get(e, bisect_right(edges, e) - 1) for e in own] for own in (ours, theirs))
    owners = [bisect_right(ours, edge) - 1 for edge in edges[:-1]]
    words = tuple(whole[start:end] for start, end in pairwise(edges))
    starts = tuple(sorted({old[start] for start in key.text.sentence_starts} - {len(words)}))
    text = Text(words, starts, syntax=key.text.syntax and _tree(key.text.syntax, owners, old))
    pair = _moved(key, text, old), _moved(response, text, other)
    return pair if all(map(_is_sound, pair)) else (key, response)


def _is_sound(document: Document) -> bool:
    """Whether no mention has lost all its words, or all that told it from another."""
    kept = {mention for mention in document.mentions if mention.start < mention.end}
    return len(kept) == len(document.mentions)


def spelling(text: Text) -> str:
    """What every tokenisation of a text has in common."""
    return "".join(map(_visible, text.words))


def _visible(word: str) -> str:
    """A word without spaces and unseen characters, which tokenisers treat differently."""
    letters = unicodedata.normalize("NFD", word)
    return "".join(c for c in letters if unicodedata.category(c)[0] not in "CZ") or word.strip()


def _shared(text: Text, other: Text) -> list[str]:
    """The characters of each word that are in a word of the other text too."""
    covered = {place for start, end in other.offsets for place in range(start, end)}
    return [
        "".join(text.original[place] for place in range(start, end) if place in covered)
        for start, end in text.offsets
    ]


def _tree(syntax: Syntax, owners: Sequence[int], first: Sequence[int]) -> Syntax:
    """The later parts of a word hang from its first. Only heads matter to scoring."""
    parents = [-1 if head < 0 else min(first[head], len(owners) - 1) for head in syntax.heads]
    heads = tuple(parents[w] if first[w] == i else first[w] for i, w in enumerate(owners))
    blank = ("_",) * len(heads)
    return Syntax(blank, blank, blank, blank, heads, blank, syntax.origin)


def _moved(document: Document, text: Text, place: Sequence[int]) -> Document:
    def move(mention: Mention) -> Mention:
        gaps = tuple((place[start], place[end]) for start, end in mention.gaps)
        return Mention(place[mention.start], place[mention.end], gaps)

    return replace(
        document,
        text=text,
        mentions=tuple(map(move, document.mentions)),
        minimal_spans=tuple(s and (place[s[0]], place[s[1]]) for s in document.minimal_spans),
        heads={move(mention): place[head] for mention, head in document.heads.items()},
    )
