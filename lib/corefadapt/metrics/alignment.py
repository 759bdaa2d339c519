"""Score documents whose key and response may have different mentions."""

from collections import Counter

import numpy as np

from corefadapt.data.document import Document, Mention, renumber
from corefadapt.errors import CorefAdaptError, check_choice, note
from corefadapt.metrics.counts import COUNT_NAMES, count
from corefadapt.metrics.matching import MATCHES, match_mentions
from corefadapt.runtime.arrays import FloatArray


def compare(
    key: Document, response: Document, match: str = "exact", drop_singletons: bool = False
) -> FloatArray:
    """Align the mentions of two versions of a document, and count.

    With `match="min"`, a response mention also matches a key mention if it lies inside it and
    covers its minimal span; with "partial", if it lies inside it and covers its head; and with
    "head", mentions match by their heads alone. An optional key mention counts only if the
    response has it.
    """
    return count(*_aligned(key, response, match, drop_singletons))


def _aligned(
    key: Document, response: Document, match: str, drop_singletons: bool
) -> tuple[list[int], list[int]]:
    """Each side's label for every mention of either, with -1 for one that it lacks."""
    check_choice("match", match, MATCHES)
    if len(key.text.words) != len(response.text.words):
        raise CorefAdaptError(
            f"{key.name}: the key has {len(key.text.words)} tokens and the response "
            f"{len(response.text.words)}; both must be of the same text"
        )
    wanted, given = _chains(key, drop_singletons), _chains(response, drop_singletons)
    partners = match_mentions(key, response, wanted, given, match)
    for index in key.optional:
        if key.mentions[index] not in partners:
            wanted.pop(key.mentions[index], None)
    if drop_singletons and key.optional:
        wanted = _without_singletons(wanted)

    key_labels = list(wanted.values())
    response_labels = [
        given.pop(partners[mention]) if mention in partners else -1 for mention in wanted
    ]
    return key_labels + [-1] * len(given), response_labels + list(given.values())


def compare_pairs(
    pairs: list[tuple[Document, Document]], match: str, drop_singletons: bool
) -> FloatArray:
    """A row for each key and response: its counts, and last the number of mentions in both.

    A note says if the key lacks what `match` uses.
    """
    keys = [key for key, _ in pairs]
    if match == "min" and not any(any(key.minimal_spans) for key in keys):
        note("the key has no minimal spans, so mentions are matched exactly")
    if match in ("head", "partial"):
        # The key's tree serves the response too.
        sides = [
            d for pair in pairs if not pair[0].text.syntax for d in pair[: 1 + (match == "head")]
        ]
        if headless := sum(len(set(d.mentions) - d.known_heads().keys()) for d in sides):
            note(
                f"{headless} mention(s) have no head marked and no tree to give one, so their "
                "first word stood in; for scores that can be compared, give the key heads or trees"
            )
    labels = (np.array(_aligned(*pair, match, drop_singletons), np.int64) for pair in pairs)
    counts = [[*count(*both), (both >= 0).all(axis=0).sum()] for both in labels]
    return np.reshape(counts, (len(pairs), len(COUNT_NAMES) + 1))


def _chains(document: Document, drop_singletons: bool) -> dict[Mention, int]:
    chains = dict(zip(document.mentions, renumber(document.labels), strict=True))
    return _without_singletons(chains) if drop_singletons else chains


def _without_singletons(chains: dict[Mention, int]) -> dict[Mention, int]:
    sizes = Counter(chains.values())
    return {mention: label for mention, label in chains.items() if sizes[label] > 1}
