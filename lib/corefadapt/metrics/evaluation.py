"""Every metric for one response, and the difference between two."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from corefadapt.data.checking import checked
from corefadapt.data.document import Document
from corefadapt.data.guidelines import count_singletons
from corefadapt.errors import CorefAdaptError, note
from corefadapt.metrics import scores
from corefadapt.metrics.alignment import compare_pairs
from corefadapt.metrics.counts import COUNT_NAMES
from corefadapt.metrics.pairing import pair_documents
from corefadapt.metrics.significance import paired_bootstrap, summarise_bootstrap
from corefadapt.runtime.arrays import FloatArray

_SINGLE_NUMBERS = ("rand", "conll")
# OntoGUM's key has no singletons by its guidelines, and one entity in 500 by accident.
_MOST_STRAYS = 0.02


def score(
    key: Iterable[Document],
    response: Iterable[Document],
    *,
    match: str = "exact",
    drop_singletons: bool | None = None,
) -> dict[str, Any]:
    """Score predicted documents against the gold ones of the same names.

    `mentions`, `muc`, `b3`, `ceafm`, `ceafe`, `lea` and `blanc` each have `recall`, `precision` and
    `f1`. `rand` and `conll` are numbers. All run from 0 to 1. `match` is "exact", "min", "head" or
    "partial"; the CorefUD shared tasks use "head" with `drop_singletons`. By default singletons
    are dropped if the key marks none.
    """
    key = list(checked(key, "key", unique=True))
    pairs = pair_documents(key, checked(response, "response", unique=True))
    counts = _counts(pairs, match, drop_singletons).sum(axis=0)
    # Were every mention alone, CEAF-m would align just those that are in both.
    alone = counts.copy()
    alone[COUNT_NAMES.index("ceafm_aligned")] = counts[-1]
    every = {"mentions": scores.score(alone, "ceafm")}
    every |= {metric: scores.score(counts, metric) for metric in scores.METRICS}
    return {m: value.f1 if m in _SINGLE_NUMBERS else value._asdict() for m, value in every.items()}


def compare_systems(
    key: Iterable[Document],
    a: Iterable[Document],
    b: Iterable[Document],
    *,
    match: str = "exact",
    drop_singletons: bool | None = None,
) -> dict[str, Any]:
    """The CoNLL F1 of response `a` less that of `b`, each as `score` gives it.

    The result has `difference`, the ends `low` and `high` of its 95% interval, and `p`, from a
    paired bootstrap over documents. `domains` has the same for each domain of the key. One
    document gives no interval, and then the last three are None.
    """
    key = list(checked(key, "key", unique=True))
    sides = []
    for role, response in ("response A", a), ("response B", b):
        pairs = pair_documents(key, checked(response, role, unique=True), role)
        rows = _counts(pairs, match, drop_singletons)
        sides.append({(d.domain, d.name): row for (d, _), row in zip(pairs, rows, strict=True)})
    domains: dict[str, list[FloatArray]] = {}
    # Sorted, so that the order of the files changes nothing.
    for place in sorted(sides[0].keys() & sides[1].keys()):
        domains.setdefault(place[0], []).append(np.array([side[place] for side in sides]))
    every = [counts for part in domains.values() for counts in part]
    if not every:
        raise CorefAdaptError("the key has no documents to compare on; give at least one")
    by_domain = {domain: _difference(part) for domain, part in domains.items()}
    return {**_difference(every), "domains": by_domain}


def has_no_singletons(key: Iterable[Document]) -> bool:
    """Whether a key is scored without singletons by default."""
    alone, entities = count_singletons(key)
    return alone <= _MOST_STRAYS * entities


def _counts(
    pairs: list[tuple[Document, Document]], match: str, drop_singletons: bool | None
) -> FloatArray:
    if drop_singletons is None:
        drop_singletons = has_no_singletons(keys := [key for key, _ in pairs])
        alone = count_singletons(keys)[0]
        if drop_singletons and count_singletons(d for pair in pairs for d in pair)[0]:
            note(
                f"the key marks no singletons{f' but {alone} stray(s)' * bool(alone)}, so "
                "singletons were dropped, as in published scores; --keep-singletons (in Python, "
                "drop_singletons=False) counts them, as the reference scorer does"
            )
    return compare_pairs(pairs, match, drop_singletons)


def _difference(documents: list[FloatArray]) -> dict[str, float | None]:
    counts = np.array(documents)
    difference = float(np.subtract(*scores.f1(counts.sum(axis=0), "conll")))
    if len(counts) < 2:
        return {"difference": difference, "low": None, "high": None, "p": None}
    resampled = np.subtract(*paired_bootstrap([counts[:, :, None]], "conll").T)
    low, high, p_value = summarise_bootstrap(resampled, len(counts))
    return {"difference": difference, "low": low, "high": high, "p": p_value}
