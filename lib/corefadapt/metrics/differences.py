"""Where two labellings of one text differ, and the second with some of those differences mended.

The kinds follow Kummerfeld and Klein (2013). Nothing depends on the order of the two, except that
`missing` becomes `extra`, and `split` becomes `merged`.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from statistics import mode
from typing import NamedTuple

from corefadapt.data.annotate.words import TAGS
from corefadapt.data.document import Document, Mention, Text, reading_order, renumber

KINDS = ("missing", "extra", "boundary", "split", "merged")
Partners = dict[Mention, Mention]


class Difference(NamedTuple):
    """Mentions of A and their counterparts in B. A missing or an extra one has none."""

    kind: str
    a: tuple[Mention, ...]
    b: tuple[Mention, ...]


def differences(a: Document, b: Document, paired: Partners | None = None) -> list[Difference]:
    """Every difference between two labellings of the same words, kind by kind."""
    paired, (in_a, in_b) = paired or counterparts(a, b), map(chain_of, (a, b))
    back = {other: own for own, other in paired.items()}
    found = [Difference("missing", (m,), ()) for m in a.mentions if m not in paired]
    found += [Difference("extra", (), (m,)) for m in b.mentions if m not in back]
    found += [Difference("boundary", (m,), (n,)) for m, n in paired.items() if m != n]
    found += [Difference("split", *both) for both in _divided(a, paired, in_b)]
    return found + [Difference("merged", *both[::-1]) for both in _divided(b, back, in_a)]


def counterparts(a: Document, b: Document) -> Partners:
    """Each mention of A that B has too, with the same span or with one that stands for it."""
    in_a, in_b = chain_of(a), chain_of(b)
    paired = {mention: mention for mention in in_a if mention in in_b}
    meeting = {(in_a[mention], in_b[mention]) for mention in paired}
    at_word: dict[int, tuple[list[Mention], list[Mention]]] = defaultdict(lambda: ([], []))
    for side, document in enumerate((a, b)):
        for mention in set(document.mentions) - paired.keys():
            for word in mention.words():
                at_word[word][side].append(mention)
    ranked = []
    for own, other in {pair for sides in at_word.values() for pair in product(*sides)}:
        words, others = set(own.words()), set(other.words())
        share = len(words & others) / len(words | others)
        is_in_chain = (in_a[own], in_b[other]) in meeting
        is_near = share >= 0.5 or own.start == other.start or own.end == other.end
        is_part = _is_part(a.text, own, other) or _is_part(a.text, other, own)
        if is_in_chain or (is_near and not is_part):
            # Ties go by the two spans in order, whichever side has which.
            ranked.append((not is_in_chain, -share, sorted((own, other)), own, other))
    used = set(paired)
    for *_, own, other in sorted(ranked):
        if used.isdisjoint((own, other)):
            paired[own] = other
            used |= {own, other}
    return {mention: paired[mention] for mention in a.mentions if mention in paired}


def mended(
    a: Document, b: Document, chosen: Iterable[Difference], paired: Partners | None = None
) -> Document:
    """B, with A's way at each of these differences. With all of them it is A."""
    by_kind = defaultdict(list)
    for difference in chosen:
        by_kind[difference.kind].append(difference)
    in_a, chains = chain_of(a), chain_of(b)
    for _, _, others in by_kind["split"]:
        chains |= dict.fromkeys(others, mode(chains[m] for m in others))
    paired = (paired or counterparts(a, b)) if by_kind["merged"] or by_kind["missing"] else {}
    # Mending splits may have moved mentions, so a merged chain is divided as it stands now.
    in_b, members = chain_of(b), defaultdict(list)
    for own, other in paired.items():
        members[chains[other]].append(own)
    for chain in {in_b[others[0]] for _, _, others in by_kind["merged"]} & members.keys():
        largest = mode(in_a[own] for own in members[chain])
        chains |= {paired[m]: (chain, in_a[m]) for m in members[chain] if in_a[m] != largest}
    votes: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    for own, other in paired.items():
        votes[in_a[own]][chains[other]] += 1
    for _, (own,), _ in by_kind["missing"]:
        likeliest = votes[in_a[own]].most_common(1)
        chains[own] = likeliest[0][0] if likeliest else ("new", in_a[own])
    for _, (own,), (other,) in by_kind["boundary"]:
        chains[own] = chains.pop(other)
    for _, _, (other,) in by_kind["extra"]:
        del chains[other]
    spans = tuple(sorted(chains, key=reading_order))
    return Document(b.name, b.domain, b.text, spans, renumber(map(chains.__getitem__, spans)))


def chain_of(document: Document) -> dict[Mention, Hashable]:
    """Each mention's label."""
    return dict(zip(document.mentions, document.labels, strict=True))


def _divided(
    document: Document, paired: Partners, elsewhere: dict[Mention, Hashable]
) -> Iterator[tuple[tuple[Mention, ...], tuple[Mention, ...]]]:
    for chain in document.chains():
        own = tuple(mention for mention in chain if mention in paired)
        others = tuple(paired[mention] for mention in own)
        if len({elsewhere[other] for other in others}) > 1:
            yield own, others


def _is_part(text: Text, inner: Mention, outer: Mention) -> bool:
    """Whether English words show it to be another thing, as "her" is in "her son"."""
    if inner.start < outer.start or inner.end > outer.end:
        return False

    def tag(word: int) -> str:
        form = text.words[word].lower().replace("’", "'")
        return "POS" if form == "'s" else TAGS.get(form, "")

    is_owner = inner.end < outer.end and tag(inner.end - 1) in ("PRP$", "POS")
    leads = inner.end + 1 < outer.end and tag(inner.end) in ("POS", "CC")
    follows = inner.start - 1 > outer.start and tag(inner.start - 1) in ("IN", "CC")
    return is_owner or leads or follows
