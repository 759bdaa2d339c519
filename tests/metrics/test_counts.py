import csv
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linear_sum_assignment

from corefadapt.data import formats
from corefadapt.errors import CorefAdaptError
from corefadapt.metrics import METRICS, count, f1, score
from corefadapt.metrics.counts import count_partitions
from support.scoring import compare_corpora


def labellings(lowest=-1):
    labels = st.integers(lowest, 6)
    return st.lists(st.tuples(labels, labels), min_size=2, max_size=40).map(
        lambda pairs: tuple(map(list, zip(*pairs, strict=True)))
    )


def entities(labels):
    return [{i for i, x in enumerate(labels) if x == label} for label in set(labels) - {-1}]


def fraction(numerator, denominator):
    return numerator / denominator if denominator else 0


def slow_muc(key, response):
    def parts(entity):
        return sum(bool(entity & r) for r in response) + len(entity.difference(*response))

    return fraction(sum(len(k) - parts(k) for k in key), sum(len(k) - 1 for k in key))


def slow_b3(key, response):
    overlaps = sum(len(k & r) ** 2 / len(k) for k in key for r in response)
    return fraction(overlaps, sum(map(len, key)))


def slow_ceaf(similarity):
    def recall(key, response):
        matrix = np.array([[similarity(k, r) for r in response] for k in key], ndmin=2)
        best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
        return fraction(best, sum(similarity(k, k) for k in key))

    return recall


def slow_lea(key, response):
    def links(entity):
        return set(combinations(sorted(entity), 2)) or {tuple(entity)}

    found = set().union(*map(links, response))
    resolved = sum(len(k) * len(links(k) & found) / len(links(k)) for k in key)
    return fraction(resolved, sum(map(len, key)))


SLOW_RECALL = {
    "muc": slow_muc,
    "b3": slow_b3,
    "ceafm": slow_ceaf(lambda k, r: len(k & r)),
    "ceafe": slow_ceaf(lambda k, r: 2 * len(k & r) / (len(k) + len(r))),
    "lea": slow_lea,
}


@pytest.mark.parametrize("metric", SLOW_RECALL)
@settings(max_examples=150)
@given(labellings())
def test_each_metric_agrees_with_its_definition_on_sets(metric, labels):
    key, response = map(entities, labels)
    result = score(count(*labels), metric)
    assert result.recall == approx(SLOW_RECALL[metric](key, response))
    assert result.precision == approx(SLOW_RECALL[metric](response, key))


@pytest.mark.parametrize("metric", ["ceafm", "ceafe"])
def test_the_sparse_assignment_is_optimal_on_large_tangled_partitions(metric):
    random = np.random.default_rng(0)
    for _ in range(100):
        key, response = (random.integers(0, random.integers(2, 40), 150) for _ in range(2))
        expected = SLOW_RECALL[metric](entities(key), entities(response))
        assert score(count(key, response), metric).recall == approx(expected)


@given(labellings(lowest=0))
def test_rand_is_the_share_of_pairs_judged_alike(labels):
    key, response = labels
    pairs = combinations(range(len(key)), 2)
    agreement = np.mean([(key[a] == key[b]) == (response[a] == response[b]) for a, b in pairs])
    assert f1(count(key, response), "rand") == approx(agreement)


@given(labellings())
def test_scores_lie_between_0_and_1_and_ignore_the_names_of_labels(labels):
    key, response = labels
    counts = count(key, response)
    assert all(0 <= f1(counts, metric) <= 1 + 1e-12 for metric in METRICS)
    assert count(key, [1000 - 7 * x if x >= 0 else x for x in response]) == approx(counts)


@given(labellings(lowest=0))
def test_a_perfect_response_scores_1(labels):
    key = [*labels[0], labels[0][0]]
    assert [f1(count(key, key), metric) for metric in METRICS] == approx([1] * len(METRICS))


@given(labellings(), labellings())
def test_adding_counts_equals_scoring_the_documents_side_by_side(one, other):
    joined = [a + [x + 10 if x >= 0 else x for x in b] for a, b in zip(one, other, strict=True)]
    for metric in SLOW_RECALL:
        assert score(count(*one) + count(*other), metric) == approx(score(count(*joined), metric))


def test_lea_matches_the_example_of_moosavi_and_strube():
    result = score(count([0, 0, 0, 1, 1, 1, 1, -1, -1], [0, 0, 1, 1, -1, 2, 2, 2, 2]), "lea")
    assert (result.recall, result.precision) == approx((5 / 21, 1 / 3))


def test_counting_many_responses_equals_counting_each():
    responses = np.array([[0, 0, 2, 2], [0, 0, 2, 2], [0, 1, 1, 1], [0, 0, 2, 2]])
    expected = np.array([count([0, 0, 0, 1], response) for response in responses])
    assert count_partitions([0, 0, 0, 1], responses) == approx(expected)


def test_a_document_with_no_mention_adds_nothing():
    assert not count([], []).any()


def test_partitions_of_different_lengths_are_refused():
    with pytest.raises(CorefAdaptError, match="2 labels and the response 1"):
        count([0, 0], [0])


@pytest.mark.filterwarnings("ignore::corefadapt.errors.CorefAdaptWarning")
def test_every_case_of_the_reference_scorer_is_matched(shared):
    folder = shared / "scorer-cases"
    with (folder / "expected.tsv").open() as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    counts = {
        files: compare_corpora(*(formats.read(folder / name) for name in files))
        for files in {(case["key"], case["response"]) for case in cases}
    }
    assert len(cases) == 190
    for case in cases:
        expected = [float(case[part]) for part in ("recall", "precision", "f1")]
        result = score(counts[case["key"], case["response"]], case["metric"])
        assert list(result) == approx(expected, abs=1e-6), case
