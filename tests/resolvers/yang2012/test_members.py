import math

import numpy as np
import pytest
from pytest import approx
from sklearn.cluster import KMeans

from corefadapt.errors import CorefAdaptError
from corefadapt.metrics import count, f1
from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG
from corefadapt.resolvers.pairs.resolver import pairs_of
from corefadapt.resolvers.pairs.table import PairTable
from corefadapt.resolvers.yang2012.classifiers import (
    COSTS,
    Training,
    find_centroids,
    train_ensemble,
)
from corefadapt.resolvers.yang2012.distances import Basis, document_vector
from corefadapt.resolvers.yang2012.pool import Pool, find_objective
from corefadapt.resolvers.yang2012.rbf import sample_pairs
from support import slow_paper


@pytest.fixture(scope="module")
def examples(sample):
    return sample.by_domain()["news"][:5]


@pytest.fixture(scope="module")
def ensemble(examples):
    return train_ensemble(examples[1:], find_centroids(examples[1:], 10, seed=0))


@pytest.fixture(scope="module")
def vectors(examples, ensemble):
    rows = slow_paper.pair_rows(pairs_of(examples[0]))
    return {pair: slow_paper.phi(row, ensemble.centroids) for pair, row in rows.items()}


def test_a_documents_vector_is_the_sum_of_its_expanded_pairs(examples, ensemble, vectors):
    fast = document_vector(examples[0], Basis(ensemble.centroids, RAHMAN_NG))
    assert fast == approx(sum(vectors.values()), rel=1e-5)


def test_all_208_members_decode_and_score_as_the_paper_says(examples, ensemble, vectors):
    example = examples[0]
    confidences = [
        {pair: 1 / (1 + math.exp(-(w[:-1] @ phi + w[-1]))) for pair, phi in vectors.items()}
        for w in ensemble.weights
    ]
    expected = [
        slow_paper.cluster(
            len(example.mentions), confidences[COSTS.index(cost)], threshold, decoder
        )
        for cost, threshold, decoder in ensemble.settings
    ]
    assert len(set(ensemble.settings)) == 208
    assert ensemble.partitions(example).tolist() == expected
    assert [ensemble.partition(example, m).tolist() for m in ensemble.settings] == expected
    scores = [f1(count(example.labels, labels), "b3") for labels in expected]
    assert Pool.of({"news": ensemble}).competence(examples, "b3")[0] == approx(scores)


def test_the_grids_are_put_in_order_and_name_the_members(examples, ensemble):
    training = Training(costs=[1, 0.1], thresholds=[0.5, 0.3])
    small = train_ensemble(examples[1:], ensemble.centroids, training)
    assert len(small.settings) == 8
    assert small.settings[0] == (0.1, 0.3, "closest-first")
    for setting in small.settings:
        own, papers = (each.partition(examples[0], setting) for each in (small, ensemble))
        assert own.tolist() == papers.tolist()


def test_a_users_function_can_be_the_objective(examples, ensemble):
    table = Pool.of({"news": ensemble})
    own = table.competence(examples, lambda key, response: f1(count(key, response), "lea"))
    assert own == approx(table.competence(examples, "lea"), abs=1e-6)


def test_remembered_scores_belong_to_their_metric_members_and_key(examples, ensemble):
    other = train_ensemble(examples[:2], ensemble.centroids)
    relabelled = examples[0].with_labels([0] * len(examples[0].mentions))
    Pool.of({"news": ensemble}).competence(examples[:2], "b3")
    pool, documents = Pool.of({"other": other, "news": ensemble}), [relabelled, *examples[:3]]
    for metric in "b3", "muc":
        counts = [[count(d.labels, labels) for labels in pool.partitions(d)] for d in documents]
        assert pool.competence(documents, metric) == approx(f1(counts, metric), abs=1e-6)


def test_an_objective_is_imported_by_name_or_refused_with_the_choices():
    assert find_objective("sklearn.metrics:rand_score")([0, 0], [1, 1]) == 1
    with pytest.raises(CorefAdaptError, match="muc, b3, ceafm"):
        find_objective("bcubed")


def test_pairs_are_sampled_evenly_from_all_documents():
    tables = [
        PairTable(0, np.array([[value]]), np.zeros(size, int))
        for value, size in enumerate([3000, 0, 9000])
    ]
    counts = np.bincount(sample_pairs(tables, seed=0).ravel())
    assert counts.sum() == 2000
    assert counts == approx([500, 0, 1500], abs=60)


@pytest.mark.parametrize("seed", range(3))
def test_centroids_do_not_depend_on_the_order_in_which_distances_are_summed(
    examples, seed, monkeypatch
):
    # Another processor sums in another order. Reversing the columns does that on this one.
    expected, fit = find_centroids(examples, 40, seed), KMeans.fit

    def fit_reversed(self, points):
        fit(self, points[:, ::-1])
        self.cluster_centers_ = self.cluster_centers_[:, ::-1]

    monkeypatch.setattr(KMeans, "fit", fit_reversed)
    assert find_centroids(examples, 40, seed) == approx(expected, abs=1e-6)
