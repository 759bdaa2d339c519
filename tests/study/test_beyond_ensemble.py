import pytest

from corefadapt.document import Corpus
from corefadapt.metrics import count
from corefadapt.study.adaptation import adaptation_tasks
from corefadapt.study.beyond_ensemble import ensemble_runs, without_target_labels
from corefadapt.study.results import domain_scores


@pytest.fixture
def task(sample, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    domains = sample.by_domain()
    corpus = Corpus("small", (*domains["fiction"][:6], *domains["news"][:6]))
    return next(adaptation_tasks(corpus, [0], ["news"], target_documents=3))


def test_without_target_labels_no_target_document_or_member_is_on_offer(task):
    trial = without_target_labels(task.trial)
    assert {document.domain for document in trial.labelled_documents} == {"fiction"}
    assert trial.columns.tolist() == list(range(208))


def test_a_perfect_ranker_is_chosen_and_a_useless_one_is_not(task, sample):
    def scores(predict):
        counts = {d.name: count(d.labels, predict(d)) for d in sample}
        runs = ensemble_runs("small", [task], "conll", counts)
        assert set(runs.groupby("method").size()) == {3}
        return domain_scores(runs, "conll").loc["Mean"]

    assert scores(lambda d: d.labels)["improved+ranker"] == pytest.approx(1)
    useless = scores(lambda d: [0] * len(d.labels))
    assert useless["improved+ranker"] > useless["ranker-alone"] + 0.2
