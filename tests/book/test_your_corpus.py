"""The stage that takes a reader's corpus as the target, under plain papermill."""

import os
from dataclasses import replace

import papermill
import pytest

from corefadapt import load_model, write
from corefadapt.lab import read_results, results
from corefadapt.tools.cli import main

pytestmark = [
    pytest.mark.chapters,
    pytest.mark.skipif(not os.environ.get("COREFADAPT_TEST_ENCODER"), reason="needs the encoder"),
]


def execute(documents, folder):
    write(documents, mine := folder / "mine.jsonl")
    assert main(["notebooks", "-o", str(folder / "lab")]) == 0
    given = {"corpus": str(mine), "results_dir": str(folder), "home_words": 1}
    papermill.execute_notebook(folder / "lab" / "your_corpus.ipynb", None, given)
    return results.select(read_results(folder, "your_corpus"), {"experiment": "main"})


def test_four_documents_are_each_tested_once_and_their_guidelines_pay(sample, tmp_path):
    labeller = load_model("english").with_guidelines(like="litbank")
    stories = [replace(labeller.resolve(d, "detect"), done=True) for d in sample.select("news")[:4]]
    rows = execute(stories, tmp_path)
    methods = "as-it-comes", "stated", "adapted"
    assert sorted(zip(rows.method, rows.document, strict=True)) == sorted(
        (method, story.name) for method in methods for story in stories
    )
    assert results.contrast(rows, "adapted", "as-it-comes").difference > 0.05


def test_three_are_too_few(sample, tmp_path):
    with pytest.raises(papermill.PapermillExecutionError, match="too little to test on: 3 "):
        execute(sample[:3], tmp_path)
