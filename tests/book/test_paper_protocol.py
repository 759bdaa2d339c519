"""The manual's ACE 2005 and MUC-6 recipe, on generated files with those layouts and sizes."""

import re
import shlex
from dataclasses import replace
from itertools import cycle

import pandas as pd
import pytest

from corefadapt import Document, Text
from corefadapt.runtime.resources import ROOT
from support.command import corefadapt
from support.licensed_layouts import write_ace2005, write_muc6

pytestmark = pytest.mark.chapters
# Yang et al. (2012), Table 1: all documents, and those tested.
ACE = {
    "bc": (60, 12),
    "bn": (226, 45),
    "cts": (39, 8),
    "nw": (106, 21),
    "un": (49, 10),
    "wl": (119, 24),
}


def opening(document, sentences=3):
    """A document's first sentences, so that 659 of them take seconds."""
    end = document.text.sentence_starts[sentences]
    kept = [
        pair for pair in zip(document.mentions, document.labels, strict=True) if pair[0].end <= end
    ]
    text = Text(document.text.words[:end], document.text.sentence_starts[:sentences])
    return Document(document.name, "", text, *zip(*kept, strict=True))


@pytest.fixture
def recipe(tmp_path):
    """Run the manual's command for a corpus, with one seed, and return each stage's counts."""
    manual = (ROOT / "book" / "manual" / "published.md").read_text().replace("\\\n", "")

    def run(corpus):
        (command,) = re.findall(rf"^corefadapt (book --corpus {corpus} .*)", manual, re.MULTILINE)
        cheaply = ["-p", "seeds", "0", "-p", "k", "1", "--jobs", "1"]
        finished = corefadapt(*shlex.split(command), *cheaply, cwd=tmp_path)
        assert finished.returncode == 0, finished.stderr
        paths = tmp_path.glob("*-book/results/*_documents.csv")
        return {path.name.removesuffix("_documents.csv"): pd.read_csv(path) for path in paths}

    return run


def test_ace_2005_is_tested_on_the_sizes_of_table_1(recipe, sample, tmp_path):
    sizes = {domain: total for domain, (total, _) in ACE.items()}
    write_ace2005(tmp_path / "ace2005", sizes, [opening(document) for document in sample])
    stages = recipe("ace2005")
    within, adapted = stages["within_domain"], stages["adaptation"]
    tested = within.groupby("domain").document.nunique().to_dict()
    assert tested == {domain: size for domain, (_, size) in ACE.items()}
    assert set(adapted.document) == set(within.document)
    assert set(adapted.target_documents) == {5}


def test_muc_6_is_halved(recipe, sample, tmp_path):
    documents = zip(range(60), cycle(sample), strict=False)
    write_muc6(
        tmp_path / "muc6" / "keys.sgm", [replace(opening(d), name=f"9{n}") for n, d in documents]
    )
    assert recipe("muc6")["within_domain"].document.nunique() == 30
