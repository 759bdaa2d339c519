"""Seeded splits of one domain's documents. They depend on names and the seed, not file order."""

from collections.abc import Sequence
from typing import NamedTuple

from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.fitting import shuffled

# The training and test sizes of Yang et al. (2012), Table 1, are this share of each ACE domain,
# rounded, and half of MUC-6.
_PAPER_TEST_SHARE = 0.2
_MUC6_DOCUMENTS = 60


class Split(NamedTuple):
    """Documents to learn from, and documents to test on."""

    train: list[Document]
    test: list[Document]


def folds(documents: Sequence[Document], seed: int, count: int = 5) -> list[Split]:
    """Cross-validation by document: each is tested exactly once."""
    order = shuffled(documents, seed)
    return [
        Split([d for i, d in enumerate(order) if i % count != fold], order[fold::count])
        for fold in range(count)
    ]


def paper_test_size(documents: int) -> int:
    """How many of a domain's documents the paper's protocol tests on."""
    return max(1, round(documents * _PAPER_TEST_SHARE))


def paper_split(documents: Sequence[Document], seed: int, single_domain: bool = False) -> Split:
    """One split with the sizes of Yang et al. (2012), Table 1.

    A fifth of a domain is tested. A corpus with MUC-6's shape, one domain of 60 documents, is
    halved. The paper lists no documents and repeats its runs on one split, so callers pass the
    same seed for every run.
    """
    halve = single_domain and len(documents) == _MUC6_DOCUMENTS
    tested = len(documents) // 2 if halve else paper_test_size(len(documents))
    order = shuffled(documents, seed)
    return Split(order[:-tested], order[-tested:])


def require_sizes(domains: dict[str, list[Document]], needed: int, protocol: str) -> None:
    """Refuse at once if any domain is too small, and list those that are large enough."""
    small = [f"{name} ({len(docs)})" for name, docs in domains.items() if len(docs) < needed]
    if small:
        valid = [name for name, documents in domains.items() if len(documents) >= needed]
        remedy = (
            f"set `domains` to some of: {', '.join(valid)}"
            if valid
            else "no domain has that many, so add documents or ask for fewer"
        )
        raise CorefAdaptError(
            f"{protocol} needs {needed} documents a domain, and these have fewer: "
            f"{', '.join(small)}; {remedy}"
        )
