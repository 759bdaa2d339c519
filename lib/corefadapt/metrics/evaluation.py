"""Every metric at once, for a response against a key."""

from collections.abc import Iterable
from typing import Any

from corefadapt.checking import checked
from corefadapt.document import Document
from corefadapt.metrics import scores
from corefadapt.metrics.alignment import compare_corpora

_SINGLE_NUMBERS = ("rand", "conll")


def score(
    key: Iterable[Document],
    response: Iterable[Document],
    *,
    match: str = "exact",
    drop_singletons: bool = False,
) -> dict[str, Any]:
    """Score predicted documents against the gold ones of the same names.

    `muc`, `b3`, `ceafm`, `ceafe`, `lea` and `blanc` each have `recall`, `precision` and `f1`.
    `rand` and `conll` are numbers. All run from 0 to 1.
    """
    key, response = checked(key, "key", unique=True), checked(response, "response", unique=True)
    counts = compare_corpora(key, response, match, drop_singletons)
    every = {metric: scores.score(counts, metric) for metric in scores.METRICS}
    return {m: value.f1 if m in _SINGLE_NUMBERS else value._asdict() for m, value in every.items()}
