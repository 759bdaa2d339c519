from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from corefadapt.document import Corpus
from corefadapt.study import beyond_ranker, beyond_transfer
from corefadapt.study.beyond_models import source_rankers
from corefadapt.study.splits import adaptation_split, shuffled


@pytest.fixture(autouse=True)
def one_job(monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "1")


@pytest.fixture(scope="module")
def small(sample):
    domains = sample.by_domain()
    return Corpus("small", (*domains["news"][:3], *domains["fiction"][:3]))


def test_every_method_is_tested_on_the_documents_that_the_split_leaves(small):
    runs = beyond_ranker.main_runs(small, source_rankers(small), [1], target_documents=1)
    expected = {
        d.name for own in small.by_domain().values() for d in adaptation_split(own, 1, 1).test
    }
    tested = runs.groupby("method").document.agg(set).to_dict()
    assert tested == dict.fromkeys(["recommended", "screens-only", "source-only"], expected)


def test_one_domain_is_resolved_from_its_labelled_documents_alone(small):
    news = small.select("news")
    assert set(beyond_ranker.main_runs(news, source_rankers(news), [0], 1).method) == {
        "recommended"
    }
    assert set(beyond_transfer.end_to_end_runs(news, source_rankers(news), 0, 2, 5).method) == {
        "recommended"
    }


def test_a_corpus_with_the_same_texts_is_tested_only_on_those_left_out_of_training(small):
    twin = replace(small, name="twin")
    runs = beyond_transfer.shift_runs(small, [twin], seed=0, sizes=[0], test_words=10_000)
    assert list(runs.document) == [shuffled(small, 0)[0].name]


def test_scores_that_fall_with_distance_have_a_correlation_of_minus_one():
    places = np.array([0, 1, 3, 7, 15, 31, 63])
    between = pd.DataFrame(abs(places[:, None] - places))
    rho, p_value = beyond_transfer.distance_correlation(1 - between / 100, between)
    assert rho == approx(-1)
    assert p_value < 0.01


def test_a_shared_source_ranker_has_seen_none_of_the_domains_it_serves(sample):
    corpus = Corpus("few", tuple(documents[0] for documents in sample.by_domain().values()))
    trained_on = {name: s.documents.domains for name, s in source_rankers(corpus, 2).items()}
    assert trained_on["dialogue"] == trained_on["howto"] == ["fiction", "news"]
    assert trained_on["fiction"] == trained_on["news"] == ["dialogue", "howto"]
