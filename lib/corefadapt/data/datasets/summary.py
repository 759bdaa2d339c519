"""The sizes of a corpus and of its domains."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from corefadapt.data.document import Document

_COUNTS = ("documents", "tokens", "mentions", "entities", "singletons")


def statistics(corpus: Iterable[Document]) -> dict[str, Any]:
    """Count documents, tokens, mentions, entities and singletons, in all and under `domains`."""
    domains: dict[str, dict[str, int]] = {}
    for document in corpus:
        sizes = list(Counter(document.labels).values())
        counts = (1, len(document.text.words), len(document.mentions), len(sizes), sizes.count(1))
        totals = domains.setdefault(document.domain, dict.fromkeys(_COUNTS, 0))
        for name, count in zip(_COUNTS, counts, strict=True):
            totals[name] += count
    overall = {name: sum(totals[name] for totals in domains.values()) for name in _COUNTS}
    return {**overall, "domains": dict(sorted(domains.items()))}
