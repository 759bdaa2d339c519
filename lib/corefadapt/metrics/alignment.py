"""Score documents whose key and response may have different mentions."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from corefadapt.arrays import FloatArray
from corefadapt.document import Document, Mention, renumber
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning, check_choice
from corefadapt.metrics.counts import COUNT_NAMES, count

MATCHES = ("exact", "min")


def compare(
    key: Document, response: Document, match: str = "exact", drop_singletons: bool = False
) -> FloatArray:
    """Align the mentions of two versions of a document, and count.

    With `match="min"`, a response mention also matches a key mention if it lies inside it and
    covers its minimal span. An optional key mention counts only if the response has it.
    """
    check_choice("match", match, MATCHES)
    if len(key.text.words) != len(response.text.words):
        raise CorefAdaptError(
            f"{key.name}: the key has {len(key.text.words)} tokens and the response "
            f"{len(response.text.words)}; both must use the same tokens"
        )
    wanted, given = _chains(key, drop_singletons), _chains(response, drop_singletons)
    partners = {mention: mention for mention in wanted if mention in given}
    if match == "min":
        partners |= _minimal_matches(key, wanted.keys() - partners, given.keys() - partners)
    for index in key.optional:
        if key.mentions[index] not in partners:
            wanted.pop(key.mentions[index], None)
    if drop_singletons and key.optional:
        wanted = _without_singletons(wanted)

    key_labels = list(wanted.values())
    response_labels = [
        given.pop(partners[mention]) if mention in partners else -1 for mention in wanted
    ]
    return count(key_labels + [-1] * len(given), response_labels + list(given.values()))


def compare_corpora(
    key: Iterable[Document],
    response: Iterable[Document],
    match: str = "exact",
    drop_singletons: bool = False,
) -> FloatArray:
    """Pair documents by name, and sum their counts."""
    keys = {document.name: document for document in key}
    responses = {document.name: document for document in response}
    for name in responses:
        if name not in keys:
            raise CorefAdaptError(
                f"{name}: this document is in the response but not in the key; "
                "remove it, or give it the name it has in the key"
            )
    if missing := [name for name in keys if name not in responses]:
        warnings.warn(
            f"{len(missing)} document(s) missing from the response count as empty: "
            + ", ".join(missing[:5] + ["..."] * (len(missing) > 5)),
            CorefAdaptWarning,
            stacklevel=2,
        )
    if match == "min" and not any(any(document.minimal_spans) for document in keys.values()):
        warnings.warn(
            "the key has no minimal spans, so mentions are matched exactly",
            CorefAdaptWarning,
            stacklevel=2,
        )
    total = np.zeros(len(COUNT_NAMES))
    for name, document in keys.items():
        answer = responses[name] if name in responses else document.with_mentions(())
        total += compare(document, answer, match, drop_singletons)
    return total


def _chains(document: Document, drop_singletons: bool) -> dict[Mention, int]:
    chains = dict(zip(document.mentions, renumber(document.labels), strict=True))
    return _without_singletons(chains) if drop_singletons else chains


def _without_singletons(chains: dict[Mention, int]) -> dict[Mention, int]:
    sizes = Counter(chains.values())
    return {mention: label for mention, label in chains.items() if sizes[label] > 1}


def _minimal_matches(
    key: Document, unmatched: set[Mention], unused: set[Mention]
) -> dict[Mention, Mention]:
    """Pair off the mentions left after exact matching, the closest in length first."""
    starting_at = defaultdict(list)
    for mention in unused:
        starting_at[mention.start].append(mention)
    candidates = [
        ((wanted.end - wanted.start) - (given.end - given.start), wanted, given)
        for wanted, minimal in zip(key.mentions, key.minimal_spans, strict=False)
        if minimal is not None and wanted in unmatched
        for start in range(wanted.start, minimal[0] + 1)
        for given in starting_at[start]
        if minimal[1] <= given.end <= wanted.end
    ]
    partners: dict[Mention, Mention] = {}
    for _, wanted, given in sorted(candidates):
        if wanted not in partners and given in unused:
            partners[wanted] = given
            unused.remove(given)
    return partners
