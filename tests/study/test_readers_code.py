"""No edit to a reader's code, to its files or to the library leaves a stale row."""

import importlib
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from corefadapt import CorefAdaptError, CorefAdaptWarning, load_model, train
from corefadapt.lab import (
    Feature,
    HeadMatch,
    Ranker,
    SourceOnly,
    TargetOnly,
    Task,
    Training,
    TunedMentionPair,
    evaluate,
    measure,
    start,
)
from corefadapt.runtime.keys import digest
from corefadapt.runtime.resources import DATA, PACKAGE, ROOT

MINE = """
import importlib
from pathlib import Path

class Dealer:
    def fit(self, sources, target):
        self.from_file = int(Path(__file__).with_name("chains.txt").read_text())
    def predict(self, document):
        return [n % self.chains() for n in range(len(document.mentions))]

class ReadsFile(Dealer):
    def chains(self): return self.from_file

class Vouched(ReadsFile):
    version = 1

class ImportsLate(Dealer):
    def chains(self): return importlib.import_module("own_late").CHAINS
"""


@pytest.fixture
def tasks(sample, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    return [Task(sample[:2], [], sample[2:4], seed) for seed in (0, 1)]


@pytest.fixture
def edit(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / "cache"))
    (tmp_path / "own_mine.py").write_text(MINE)
    sys.modules.pop("own_mine", None)

    def edit(chains):
        (tmp_path / "chains.txt").write_text(str(chains))
        (tmp_path / "own_late.py").write_text(f"CHAINS = {chains}")
        sys.modules.pop("own_late", None)
        importlib.invalidate_caches()
        return importlib.import_module("own_mine")

    return edit


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_an_edited_file_or_module_is_read_again(tasks, edit, jobs, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", jobs)
    for chains in 2, 10:
        mine = edit(chains)
        methods = {"file": mine.ReadsFile(), "import": mine.ImportsLate()}
        runs = evaluate(methods | {"trained once": SourceOnly(mine.ReadsFile())}, tasks)
        assert set(runs.response_entities) == {chains}


def test_workers_see_a_value_that_was_assigned_after_the_import(tasks, edit, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "2")
    mine = edit(2)
    mine.ReadsFile.chains = lambda self: 3
    assert set(evaluate({"mine": mine.ReadsFile()}, tasks).response_entities) == {3}


def test_a_version_asks_for_the_cache_until_it_is_raised(tasks, edit):
    def found(mine):
        return set(evaluate({"mine": mine.Vouched()}, tasks).response_entities)

    assert found(edit(2)) == found(edit(3)) == {2}
    mine = edit(3)
    mine.Vouched.version = 2
    assert found(mine) == {3}


def test_a_measure_of_the_readers_is_taken_again(tasks, tmp_path):
    for text in "ab":
        (tmp_path / "note").write_text(text)
        assert set(measure(lambda _: [{"x": (tmp_path / "note").read_text()}], tasks).x) == {text}


def test_a_library_that_is_edited_and_reloaded_stores_nothing_under_the_old_code(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "lib" / "corefadapt")
    (tmp_path / "data").symlink_to(DATA)
    program = """
import importlib, pathlib, sys
from corefadapt import load_corpus
from corefadapt.lab import Task, evaluate
from corefadapt.resolvers.pairs import resolver

def linked(seed):
    task = Task([], [], load_corpus("sample")[:1], seed)
    runs = evaluate({"alone": resolver.Singletons()}, [task])
    return bool(runs.response_entities.item() < runs.response_mentions.item())

found = [linked(0)]
if sys.argv[1:]:
    path = pathlib.Path(resolver.__file__)
    path.write_text((source := path.read_text()).replace("np.arange(len(d", "np.zeros(len(d"))
    importlib.reload(resolver)
    found += [linked(0), linked(1)]
    path.write_text(source)
print(found + [linked(1)] * (not sys.argv[1:]))
"""
    own = {"PYTHONPATH": "lib", "COREFADAPT_CACHE": "cache", "PYTHONDONTWRITEBYTECODE": "1"}
    printed = [
        subprocess.run(
            [sys.executable, "-c", program, *editing], cwd=tmp_path, env=own, capture_output=True
        ).stdout
        for editing in (["edit"], [])
    ]
    assert printed == [b"[False, True, True]\n", b"[False, False]\n"]


def answering(answer):
    return lambda task: [("mine", lambda document: answer([0] * len(document.mentions)))]


@pytest.mark.parametrize(
    "answer",
    [
        *(np.array, tuple, iter, pd.Series, lambda ones: np.array(ones, float)),
        lambda ones: pytest.importorskip("torch").tensor(ones),
        lambda ones: list(pytest.importorskip("torch").tensor(ones)),
    ],
)
def test_labels_are_read_from_any_kind_of_sequence(tasks, answer):
    assert set(evaluate({"mine": answering(answer)}, tasks[:1]).response_entities) == {1}


@pytest.mark.parametrize(
    "answer",
    [
        lambda ones: dict(enumerate(ones)),
        lambda ones: set(range(len(ones))),
        lambda ones: "a" * len(ones),
        lambda ones: [None] * len(ones),
        lambda ones: np.full(len(ones), np.nan),
        lambda ones: np.linspace(0, 1, len(ones)),
        lambda ones: np.eye(len(ones)),
        lambda ones: [[n] for n in range(len(ones))],
    ],
)
def test_any_other_answer_is_refused(tasks, answer):
    with pytest.raises(CorefAdaptError, match="one label per mention"):
        evaluate({"mine": answering(answer)}, tasks[:1])


class Trains:
    def fit(self, sources, target):
        return train(sources)


class Finder:
    def fit(self, sources, target):
        pass

    def detect(self, text):
        return [(0, 1)]


def test_a_row_is_labelled_by_what_made_it(tasks, tmp_path, capsys):
    task, run = tasks[0].from_words(), start("sample")
    train(task.sources).save(tmp_path / "ready.model")
    run.use(methods=[Trains, HeadMatch, str(tmp_path / "ready.model")])
    own = evaluate({"main": HeadMatch()}, [task], resolver="network")
    runs = run.with_yours(own, [task], Finder())
    assert dict(zip(runs.method, runs.resolver, strict=True)) == {
        "main": "network",
        "Trains": "ranker",
        "HeadMatch": "HeadMatch",
        "ready": "ranker",
    }
    found = runs.groupby("method").response_mentions.sum()
    model = load_model(tmp_path / "ready.model")
    expected = sum(len(model.resolve(document, "detect").mentions) for document in task.test)
    assert (found["Trains"], found["ready"], found["HeadMatch"]) == (expected, expected, 2)
    said = capsys.readouterr().out
    assert ["HeadMatch only links" in said, "Trains only" in said] == [True, False]


def test_a_fit_that_gives_nothing_to_predict_with_is_refused(tasks):
    with pytest.raises(CorefAdaptError, match="cannot predict"):
        evaluate({"mine": Finder()}, [replace(tasks[0], seed=3)])


def test_a_readers_feature_in_the_librarys_training_is_seen_as_it_is_edited(
    sample, tmp_path, monkeypatch
):
    monkeypatch.setenv("COREFADAPT_JOBS", "2")
    monkeypatch.syspath_prepend(tmp_path)
    tasks, found = [Task([], sample[:3], sample[3:4], seed) for seed in (0, 1)], []
    for test in "a.head_lemma == b.head_lemma", "a.index > b.index":
        (tmp_path / "own_feature.py").write_text(f"def alike(a, b): return {test}")
        importlib.invalidate_caches()
        feature = Feature(importlib.reload(importlib.import_module("own_feature")).alike)
        method = TunedMentionPair(training=Training(features=[feature]).plain())
        found.append(evaluate({"mine": TargetOnly(method)}, tasks).response_entities.tolist())
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    alone = evaluate({"mine": TargetOnly(method)}, tasks).response_entities.tolist()
    assert found[0] != found[1] == alone


def test_a_method_that_cannot_be_sent_to_a_worker_runs_as_it_does_with_one_job(
    tasks, tmp_path, monkeypatch
):
    monkeypatch.setenv("COREFADAPT_JOBS", "2")
    with (tmp_path / "log").open("w") as log, pytest.warns(CorefAdaptWarning, match="one core"):
        measure(lambda task: [{"written": log.write(str(task.seed))}], tasks)
    assert (tmp_path / "log").read_text() == "01"


def test_an_encoders_folder_counts_by_its_files(tmp_path):
    pytest.importorskip("ctranslate2")
    folder = shutil.copytree(ROOT / "tests" / "fixtures" / "encoder", tmp_path / "encoder")
    before = digest(Ranker(str(folder)))
    assert digest(Ranker(str(folder))) == before != digest(Ranker(str(folder), trees=False))
    (folder / "model.safetensors").write_bytes(b"trained again")
    assert digest(Ranker(str(folder))) != before
