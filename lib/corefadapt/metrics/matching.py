"""Which mention of a response stands for which mention of the key."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np

from corefadapt.data.document import Document, Mention

MATCHES = ("exact", "min", "head", "partial")
# An assignment takes the square of its mentions in memory, so a book is cut into such blocks.
_BLOCK = 2000

Partners = dict[Mention, Mention]


def match_mentions(
    key: Document,
    response: Document,
    wanted: Collection[Mention],
    given: Collection[Mention],
    match: str,
) -> Partners:
    """The partner among `given` of each of `wanted` that has one. Equal spans pair first."""
    same = [mention for mention in wanted if mention in given]
    if match in ("head", "partial"):
        key_heads = key.known_heads()
    if match == "head":
        heads = response.known_heads()
        same = [m for m in same if len({key_heads.get(m), heads.get(m)} - {None}) < 2]
    partners = dict(zip(same, same, strict=True))
    if match == "exact":
        return partners
    unmatched, unused = set(wanted) - set(same), set(given) - set(same)
    if match == "min":
        return partners | _by_minimal_span(key, unmatched, unused)
    if match == "partial":
        anchors = {mention: mention.words() for mention in unused}
    else:
        # A response with no heads and no tree borrows the key's tree.
        borrowed = key.with_mentions(unused - heads.keys()).known_heads() | heads
        anchors = {mention: [borrowed.get(mention, mention.start)] for mention in unused}
    for block in _blocks(unmatched | unused):
        partners |= _by_head(
            {m: key_heads.get(m, m.start) for m in block if m in unmatched},
            {m: anchors[m] for m in block if m in unused},
            inside_only=match == "partial",
        )
    return partners


def _by_head(
    heads: dict[Mention, int], anchors: dict[Mention, list[int]], inside_only: bool
) -> Partners:
    """Pair key mentions with response mentions that have their heads among their anchors.

    The choice is one to one, and covers the greatest total share of the key mentions' words.
    """
    from scipy.optimize import linear_sum_assignment  # Slow to import, and seldom needed.

    wanted, given = list(heads), list(anchors)
    columns = defaultdict(list)
    for column, mention in enumerate(given):
        for word in anchors[mention]:
            columns[word].append(column)
    share = np.zeros((len(wanted), len(given)))
    for row, mention in enumerate(wanted):
        inside = set(mention.words())
        for column in columns[heads[mention]]:
            words = set(given[column].words())
            if words <= inside or not inside_only:
                share[row, column] = len(words & inside) / len(inside)
    chosen = zip(*linear_sum_assignment(-share), strict=True)
    return {wanted[row]: given[column] for row, column in chosen if share[row, column]}


def _blocks(mentions: set[Mention]) -> Iterator[list[Mention]]:
    """Runs that share no word, in the order by which the official scorer settles ties."""
    block: list[Mention] = []
    reach = 0
    for mention in sorted(mentions, key=lambda m: (m.start, m.end, len(m.words()), m.gaps)):
        if len(block) >= _BLOCK and mention.start >= reach:
            yield block
            block = []
        block.append(mention)
        reach = max(reach, mention.end)
    yield block


def _by_minimal_span(key: Document, unmatched: set[Mention], unused: set[Mention]) -> Partners:
    """Pair a mention with one that it lies in and whose minimal span it has, the closest first."""
    starting_at = defaultdict(list)
    for mention in unused:
        starting_at[mention.start].append((mention, set(mention.words())))
    candidates = []
    for wanted, minimal in zip(key.mentions, key.minimal_spans, strict=False):
        if minimal and wanted in unmatched:
            inside = set(wanted.words())
            core = inside.intersection(range(*minimal))
            candidates += [
                (len(inside) - len(words), wanted, given)
                for start in range(wanted.start, minimal[0] + 1)
                for given, words in starting_at[start]
                if core and core <= words <= inside
            ]
    partners: Partners = {}
    for _, wanted, given in sorted(candidates):
        if wanted not in partners and given in unused:
            partners[wanted] = given
            unused.remove(given)
    return partners
