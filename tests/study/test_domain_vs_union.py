from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from corefadapt import metrics
from corefadapt.document import Corpus, Document, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.report.papers import paper_table
from corefadapt.study import domain_vs_union as study
from corefadapt.study import domain_vs_union_tables as tables
from corefadapt.study import results
from corefadapt.study.domain_vs_union_conditions import Protocol, document_plan, domain_plan
from corefadapt.study.domain_vs_union_training import Training, first_words
from corefadapt.study.splits import Split

KEY = [0, 0, 0]
RIGHT, HALF_RIGHT = metrics.count(KEY, KEY), metrics.count(KEY, [0, 0, 1])


@pytest.fixture(scope="module")
def split(sample):
    train, test = study.corpus_folds(study.capped(sample, 1, 0, 6), seed=0, count=2)[0]
    return Split(train, test[::6])


@pytest.fixture(scope="module")
def outcome(split):
    return study.run_fold(split, Protocol(), 0, 1)


def made_runs(outcomes):
    """Runs in which each document of a domain is a win, loss or tie for the domain model."""
    sides = {"w": (RIGHT, HALF_RIGHT), "l": (HALF_RIGHT, RIGHT), "t": (RIGHT, RIGHT)}
    rows = [
        results.row(Document(f"{name}{n}", name, Text(())), counts, method=method, features=f)
        for name, letters in outcomes.items()
        for n, letter in enumerate(letters)
        for method, counts in zip(("domain", "union"), sides[letter], strict=True)
        for f in tables.FEATURE_SETS
    ]
    return pd.DataFrame(rows).assign(corpus="made", seed=0, experiment="main")


def test_every_document_is_tested_once_and_never_in_a_fold_that_trains_on_it(sample):
    folds = study.corpus_folds(sample, seed=0, count=3)
    assert sorted(d.name for fold in folds for d in fold.test) == sorted(d.name for d in sample)
    for train, test in folds:
        assert {d.name for d in train} == {d.name for d in sample} - {d.name for d in test}


def test_detection_selection_and_models_do_not_depend_on_the_other_test_documents(split, outcome):
    alone = study.run_fold(Split(split.train, split.test[1:]), Protocol(), 0, 1)
    assert alone.selections.equals(outcome.selections)
    for mine, together in zip(alone[:2], outcome[:2], strict=True):
        kept = together[together.document != split.test[0].name]
        assert mine.equals(kept.reset_index(drop=True))


def test_wiping_the_test_annotation_changes_no_response_or_selection(split, monkeypatch):
    def responses(test):
        seen = []
        monkeypatch.setattr(metrics, "compare", lambda _, given, *a: seen.append(given) or RIGHT)
        protocol = Protocol(experiments=("selection", "merge", "neighbours"))
        return seen, study.run_fold(Split(split.train, test), protocol, 0, 1).selections.to_dict()

    annotated = responses(split.test)
    assert any(len(response.chains()) < len(response.mentions) for response in annotated[0])
    assert annotated == responses([document.with_mentions(()) for document in split.test])


def test_only_the_main_experiment_uses_the_papers_method_names(outcome):
    runs = outcome.runs
    assert (runs.method.isin(["domain", "union"]) == (runs.experiment == "main")).all()
    assert set(runs.experiment) == {"main", *Protocol().experiments}
    assert set(outcome.selections.groupby("domain").size()) == {21}


def test_controls_match_their_treatments_in_size(split):
    training, key = Training(split.train, "gold", 0), split.test[0]
    plan = [
        *domain_plan(training, key.domain, Protocol(), 1),
        *document_plan(training, key.name, key.domain, training.observed[-1], Protocol()),
    ]
    chosen = {condition.method: recipe.documents for condition, recipe in plan}
    assert {split.train[place].domain for place in chosen["domain"]} == {key.domain}
    assert len(chosen["union"]) == len(split.train)
    assert len(split.train) - 1 in chosen["nearest-documents"]
    assert set(chosen["domain"]) < set(chosen["merge-nearest"]) & set(chosen["merge-random"])
    for first, second in [
        ("domain", "matched-union"),
        ("domain", "nearest-documents"),
        ("domain", "random-documents"),
        ("merge-nearest", "merge-random"),
    ]:
        gap = training.size(chosen[first]) - training.size(chosen[second])
        assert abs(gap) <= max(training.words) / 2


def test_a_draw_stops_closest_to_its_budget_and_is_never_empty():
    assert first_words([2, 0, 1], [10, 10, 30], 42) == (0, 2)
    assert first_words([2, 0, 1], [10, 10, 30], 1) == (2,)


def test_table_4_leaves_ties_out_of_the_sign_test_and_skips_small_domains():
    scores = tables.table4(made_runs({"a": "wwwwwwtt", "b": "wwwww", "c": "tttttl"}), "muc")
    # The union finds 10 of domain a's 16 links, with no wrong one. In all there are 11 wins to 1.
    assert scores.loc["a", "soon"].tolist() == approx([1, 20 / 26, 2 / 2**6])
    assert scores["soon", "p"].tolist() == approx([1 / 32, np.nan, 1, 26 / 2**12], nan_ok=True)
    shown = tables.starred(scores)["all", "p"].tolist()
    assert shown == ["0.031**", "not applicable", "1.000", "0.006**"]


def test_the_verdicts_follow_the_runs():
    def verdicts(letters):
        found = tables.conclusions(made_runs({"a": letters}), paper_table("uryupina_table4"), "muc")
        assert "−2.39 on ACE-02" in found[1].theirs
        return [claim.verdict == "replicated" for claim in found]

    assert verdicts("tttttt") == [True, False, False]
    assert verdicts("llllll") == [False, True, False]
    assert verdicts("wwwwww") == [False, False, True]


def test_documents_without_mentions_can_be_trained_and_tested_on(split):
    train = [replace(split.train[0].with_mentions(()), domain="empty"), *split.train[:2]]
    test = [replace(split.test[0].with_mentions(()), domain="empty")]
    runs = study.run_fold(Split(train, test), Protocol(mentions="gold"), 0, 1).runs
    assert not metrics.f1(runs[list(metrics.COUNT_NAMES)].to_numpy(), "muc").any()


def test_bad_choices_and_small_domains_are_refused_at_once(sample):
    with pytest.raises(CorefAdaptError, match="tree, maxent"):
        Protocol(learner="j48")
    with pytest.raises(CorefAdaptError, match="folds must be a whole number of 2 or more"):
        Protocol(folds=1)
    with pytest.raises(CorefAdaptError, match="needs 3 documents a domain"):
        study.run_study([(Corpus("tiny", sample[:2]), Protocol())], [0])
