"""Publishing a tiny book, executing it again, and verifying its store."""

import re
import shutil

import pytest

from corefadapt.book.build import notebooks, pages
from corefadapt.book.build.book import build_book
from corefadapt.book.build.checks import Request
from corefadapt.book.build.publish import publish
from corefadapt.book.build.verify import verify
from corefadapt.errors import CorefAdaptError
from corefadapt.study import versions
from corefadapt.study.published import Store
from support.tiny_book import STAGES, write_tiny_book

CHAPTER = """\
# %% [markdown]
# # The first stage

# %% tags=["parameters"]
profile = "quick"  # The profile.
results_dir = "_build/results"  # The folder.
sizes = [1, 2]  # How many chains.

# %%
import os
from functools import partial

from corefadapt.lab import Task, evaluate, start

run = start("sample", profile, results_dir=results_dir, stage="first")


def dealt(task, size):
    drift = int(os.getenv("DRIFT", 0))
    yield f"{size} chains", lambda d: [n % (size + drift) for n in range(len(d.mentions))]


tasks = [Task([], [], run.corpus[:2], seed) for seed in (0, 1)]
run.save("first", evaluate({f"size {n}": partial(dealt, size=n) for n in sizes}, tasks))
"""


@pytest.fixture(scope="module", autouse=True)
def without_gum(sample):
    """The build loads its corpus before any stage runs, and this book needs only the sample."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corefadapt.book.chapter.settings.corpus_for_stages", lambda name: sample)
        patch.setenv("COREFADAPT_JOBS", "1")
        yield


@pytest.fixture(scope="module")
def original(tmp_path_factory, without_gum):
    root = write_tiny_book(tmp_path_factory.mktemp("published"))
    (root / "notebooks" / "first.py").write_text(CHAPTER)
    publish(["first", "index"], root=root, stages=STAGES)
    return root


@pytest.fixture
def root(original, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(original, tmp_path / "copy")


def edit(root, old, new):
    (root / "notebooks" / "first.py").write_text(CHAPTER.replace(old, new))


def said(path):
    shown = notebooks.outputs(notebooks.read_executed(path))
    return " ".join(output.get("data", {}).get("text/markdown", "") for output in shown)


def verified(root, minutes=1):
    lines = []
    return verify([], minutes, lines.append, root, STAGES), "\n".join(lines)


def test_publishing_stores_the_pages_the_counts_and_their_keys(original):
    folder = original / "data" / "results"
    names = {path.name for path in folder.iterdir() if path.is_file()}
    assert names == {"first.json", "first_documents.csv.xz", "first_keys.json.xz", "headline.png"}
    assert "0 were reused from the published run and 4 were" in said(
        original / "notebooks/first.ipynb"
    )


def test_a_change_of_prose_computes_nothing_and_leaves_the_store_as_it_was(root):
    edit(root, "def dealt(task, size):", 'def dealt(task, size):\n    """Deal them out."""')
    before = {path: path.read_bytes() for path in root.glob("data/results/*.xz")}
    publish(["first"], root=root, stages=STAGES)
    assert "4 were reused from the published run and 0 were" in said(root / "notebooks/first.ipynb")
    assert {path: path.read_bytes() for path in before} == before


def test_publishing_again_drops_what_is_no_longer_asked_for(root):
    edit(root, "[1, 2]", "[2, 3]")
    publish(["first"], root=root, stages=STAGES)
    entries = Store(root / "data" / "results", "first").entries
    assert {entry["label"] for entry in entries.values()} == {"size 2", "size 3"}


def test_an_output_with_a_machine_path_is_not_published(root):
    edit(root, "tasks = [", "print('/home/ada/corpus')\ntasks = [")
    with pytest.raises(CorefAdaptError, match="shows the path /home/ada"):
        publish(["first"], root=root, stages=STAGES)
    assert "/home/ada" not in (root / "notebooks" / "first.ipynb").read_text()


def test_a_reader_computes_only_what_is_new_and_is_told_of_other_code(root, capfd):
    about = root / "data" / "results" / "first.json"
    about.write_text(about.read_text().replace('"code": "', '"code": "other'))
    request = Request({"profile": "published", "sizes": "2,3"}, ["first"])
    build_book(request, root / "out", root, STAGES)
    page = (root / "out/html/notebooks/first.html").read_text()
    assert "2 were reused from the published run and 2 were computed (size 3)" in page
    assert "the library differs" in capfd.readouterr().err
    assert "the library differs" not in page
    assert pages.PUBLISHED in (root / "out/html/notebooks/index.html").read_text()
    assert not list(root.glob("data/results/*_pending"))


def test_verify_passes_after_a_comment_and_fails_when_behaviour_drifts(root, monkeypatch):
    edit(root, "    drift =", "    # Not part of the key.\n    drift =")
    passed, report = verified(root)
    assert passed
    assert "first, size 2 (scoring): 2 of 2" in report
    monkeypatch.setenv("DRIFT", "1")
    passed, report = verified(root)
    assert not passed
    assert re.search(r"DIFFERENT: stage first .*size \d on <Task", report)


def test_the_mentions_that_are_stored_for_readers_linkers_are_verified_too(root):
    finding = (
        "from corefadapt.lab import PooledDetector\n"
        "found = [Task(run.corpus[2:4], [], run.corpus[:1], detector=PooledDetector())]\n"
        "run.with_yours(run.load('first'), found)\n"
    )
    (root / "notebooks" / "first.py").write_text(CHAPTER + finding)
    publish(["first"], root=root, stages=STAGES)
    passed, report = verified(root, minutes=3)
    assert passed
    assert "first, found mentions (detector): 1 of 1" in report


def test_verify_fails_if_the_chapter_asks_for_other_results(root):
    edit(root, "n % (size + drift)", "n % size")
    passed, report = verified(root)
    assert not passed
    assert "asks for results that are not stored: size 1, size 2" in report


def test_verify_fails_if_it_could_check_nothing_and_lists_stale_results_apart(root, monkeypatch):
    passed, report = verified(root, minutes=1e-9)
    assert not passed
    assert "first (out of time): size" in report
    monkeypatch.setitem(versions.FAMILIES, "scoring", versions.Family(99, 0))
    passed, report = verified(root)
    assert not passed
    assert "Stale, and so not checked:\n  first: 4 from an earlier version" in report
