"""The published rows change only when someone means them to.

After computing an experiment anew, put its new digest in the fixture.
"""

import hashlib
import json

import pytest

from corefadapt.lab import read_results, results
from corefadapt.runtime.resources import ROOT

FROZEN = json.loads((ROOT / "tests" / "fixtures" / "published-rows.json").read_text())


def digest(rows):
    """Of the values alone: the order of rows and columns does not count, nor an empty column."""
    rows = rows.dropna(axis=1, how="all").sort_index(axis=1)
    numbers = rows.select_dtypes("number").astype(float).round(6).to_numpy().tolist()
    names = rows.select_dtypes(exclude="number").fillna("").to_numpy().tolist()
    lines = sorted(map(repr, zip(names, numbers, strict=True)))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


@pytest.mark.parametrize("part", FROZEN, ids=lambda part: part["stage"])
def test_a_stage_has_the_rows_that_were_published(part):
    rows = results.select(read_results(ROOT, part["stage"]), part["where"])
    assert (len(rows), digest(rows)) == (part["rows"], part["digest"])
