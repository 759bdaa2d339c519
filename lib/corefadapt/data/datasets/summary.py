"""The sizes of a corpus and of its domains."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from corefadapt.data.document import Document

_COUNTS = ("documents", "tokens", "mentions", "entities", "singletons")


def statistics(corpus: Iterable[Document]) -> dict[str, Any]:
    """Count documents, tokens, mentions, entities and singletons, in all and under `domains`."""
    domains: dict[str, Counter[str]] = defaultdict(Counter)
    for document in corpus:
        sizes = list(Counter(document.labels).values())
        counts = (1, len(document.text.words), len(document.mentions), len(sizes), sizes.count(1))
        domains[document.domain].update(dict(zip(_COUNTS, counts, strict=True)))
    overall = {name: sum(totals[name] for totals in domains.values()) for name in _COUNTS}
    return {**overall, "domains": {name: dict(domains[name]) for name in sorted(domains)}}
