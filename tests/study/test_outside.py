"""A system that runs elsewhere gets tasks without keys, and its answers are scored or refused."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from corefadapt import load_corpus, write
from corefadapt.errors import CorefAdaptError
from corefadapt.lab import Singletons, evaluate, leave_one_domain_out, results, start
from corefadapt.metrics import COUNT_NAMES
from corefadapt.study.outside import Predictions, export, task_name


@pytest.fixture
def task(sample, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    return leave_one_domain_out(sample, targets=["news"])[0]


@pytest.fixture
def answers(task, tmp_path):
    export([task], tmp_path / "tasks")
    return shutil.copytree(tmp_path / "tasks" / "test", tmp_path / "system")


def scored(folder, task):
    return evaluate({"system": Predictions.of(folder)}, [task])


@pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")
def test_an_export_has_the_labelled_chains_and_none_of_the_keys(task, tmp_path):
    export([task, task.from_words(), task], tmp_path)
    given, bare = pd.read_csv(tmp_path / "tasks.csv").itertuples()
    for part in "sources", "labelled":
        read = load_corpus(tmp_path / getattr(given, part))
        assert [d.chains() for d in read] == [d.chains() for d in getattr(task, part)]
    assert [d.chains() for d in load_corpus(tmp_path / given.test)] == [
        [[mention] for mention in d.mentions] for d in task.test
    ]
    assert [d.mentions for d in load_corpus(tmp_path / bare.test)] == [()] * 5
    assert (given.mentions, bare.mentions, bare.sources) == ("gold", "detect", given.sources)


def test_the_test_files_as_they_are_score_as_linking_nothing(task, answers):
    alone = evaluate({"system": Singletons()}, [task])
    pd.testing.assert_frame_equal(scored(answers, task), alone)


@pytest.mark.parametrize("from_words", [False, True])
def test_right_answers_score_full_marks_and_an_edit_is_noticed(task, tmp_path, from_words):
    task, folder = task.from_words() if from_words else task, tmp_path / "system"
    write(task.test, folder / "all.conllu")
    assert results.mean_scores(scored(folder, task), "conll").item() == 1
    write([d.with_mentions(d.mentions) for d in task.test], folder / f"{task_name(task)}.jsonl")
    assert results.mean_scores(scored(folder, task), "muc").item() == 0


def test_a_compressed_answer_is_read_and_a_backup_is_not(task, answers):
    (backup,) = answers.iterdir()
    write(task.test, f"{backup}.gz")
    with pytest.raises(CorefAdaptError, match="answer the same task; keep one"):
        scored(answers, task)
    shutil.copy(backup, f"{backup}.bak")
    backup.rename(f"{backup}~")
    assert results.mean_scores(scored(answers, task), "conll").item() == 1


def test_two_folders_of_one_name_are_two_systems(task, answers, tmp_path):
    write(task.test, tmp_path / "v2" / "system" / "all.jsonl")
    run = start("sample")
    run.use(methods=f"{answers},{tmp_path / 'v2' / 'system'}")
    runs = evaluate({"system": Singletons()}, [task])
    scores = results.mean_scores(run.with_yours(runs, [task]), "muc")
    assert scores.to_dict() == {"system": 0, f"{tmp_path.name}/system": 0, "v2/system": 1}


def test_a_given_mention_that_is_left_out_stays_alone(task, answers):
    expected = scored(answers, task)[list(COUNT_NAMES)]
    write([d.with_mentions(d.mentions[:1]) for d in task.test], next(answers.iterdir()))
    assert scored(answers, task)[list(COUNT_NAMES)].equals(expected)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda records: records.pop(), "the document {} is missing"),
        (lambda records: records[-1]["sentences"][0].reverse(), "the words of {} are not"),
        (lambda records: records[-1]["clusters"].append([[0, 30]]), r"in {}, \[0, 30\] is not"),
        (lambda records: records.append(records[0] | {"doc_key": "stray"}), "stray is not a test"),
    ],
)
def test_a_mismatch_is_refused_by_name(task, answers, edit, message):
    (path,) = answers.iterdir()
    records = list(map(json.loads, path.read_text().splitlines()))
    edit(records)
    path.write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(CorefAdaptError, match=f"{path.name}: {message.format(task.test[-1].name)}"):
        scored(answers, task)


def test_answers_to_another_task_are_not_taken(task, answers):
    fewer = replace(task, labelled=task.labelled[:2])
    with pytest.raises(CorefAdaptError, match=f"{task_name(fewer)}.jsonl is missing"):
        scored(answers, fewer)


def test_a_run_gives_a_linker_the_finders_mentions_and_an_outside_system_none(task, tmp_path):
    task, run = task.from_words(), start("sample")
    write(task.test, tmp_path / "theirs" / "all.jsonl")
    yours = run.use(methods={"alone": Singletons(), "": str(tmp_path / "theirs")})["methods"]
    runs = run.with_yours(evaluate({"alone": Singletons()}, [task]), [task], FirstWord())
    found = runs.groupby("method").response_mentions.sum().to_dict()
    assert found == {"alone": 0, "alone*": 5, "theirs": sum(len(d.mentions) for d in task.test)}
    assert set(yours) == {"alone*", "theirs"}


class FirstWord:
    def fit(self, sources, target):
        pass

    def detect(self, text):
        return [(0, 1)]
