"""The comparisons in rows that cross `genres`, own or new, with `guidelines`, own or not."""

import pandas as pd

from corefadapt.study.results import Contrast, contrast, contrast_of_gains


def _cells(runs: pd.DataFrame) -> dict[str, dict[str, str]]:
    other = "made-up" if (runs["guidelines"] == "made-up").any() else "other"
    return {
        "Nothing changes": {"genres": "own", "guidelines": "own"},
        "New genres": {"genres": "new", "guidelines": "own"},
        f"{other.capitalize()} guidelines": {"genres": "own", "guidelines": other},
        "Both change": {"genres": "new", "guidelines": other},
    }


def gains(
    runs: pd.DataFrame, metric: str = "conll", first: str = "continued", second: str = "source-only"
) -> dict[str, Contrast]:
    """In each cell, one method less another."""
    return {
        name: contrast(
            runs, cell | {"method": first}, cell | {"method": second}, metric, draws=True
        )
        for name, cell in _cells(runs).items()
    }


def effects(runs: pd.DataFrame, metric: str = "conll") -> dict[str, Contrast]:
    """How much more labels add if only the `genres` or the `guidelines` change, than if neither."""
    control, genres, guidelines, _ = (
        [cell | {"method": method} for method in ("continued", "source-only")]
        for cell in _cells(runs).values()
    )
    return {
        "genres": contrast_of_gains(runs, genres + control, metric, draws=True),
        "guidelines": contrast_of_gains(runs, guidelines + control, metric, draws=True),
    }
