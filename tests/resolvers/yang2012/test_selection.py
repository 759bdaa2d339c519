import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.yang2012.distances import feature_weights, full_metric
from corefadapt.resolvers.yang2012.selection import Evidence, Strategy, best_on, fit_selector
from support import slow_paper


def random_evidence(seed):
    """Three domains, where few members are ever best, so that there are matches and ties."""
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(18, 8))
    vectors[:, [2, 5]] = 1
    competence = np.zeros((18, 3, 208))
    competence[:, :, [3, 40, 77, 90, 150, 207]] = random.integers(1, 6, (18, 3, 6))
    return Evidence(
        np.repeat([0, 1, 2], [3, 3, 12]),
        0,
        vectors,
        competence.reshape(18, -1),
        *np.divmod(np.arange(624), 208),
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("k", [1, 3, 5])
def test_selection_follows_equations_4_to_9(seed, k):
    evidence = random_evidence(seed)
    documents = list(zip(evidence.groups, evidence.vectors, evidence.competence, strict=True))
    domains = [
        [(v, slow_paper.best_member(s.reshape(3, -1)[g])) for g, v, s in documents if g == domain]
        for domain in range(3)
    ]
    weights = [np.ones(8), *(slow_paper.mu(source, domains[0]) for source in domains[1:])]
    labelled = [(vector, weights[group], scores) for group, vector, scores in documents]
    queries = np.random.default_rng(seed + 100).normal(size=(6, 8))

    selector = fit_selector(evidence, Strategy(k))
    assert np.array([m.weights for m in selector.metrics.values()]) == approx(np.array(weights))
    for query, choice in zip(queries, selector.choose(queries), strict=True):
        assert (list(choice.neighbours), choice.member) == slow_paper.choose(query, labelled, k)


@pytest.mark.parametrize("budget", [1, 4, 9])
def test_the_closed_form_solves_the_linear_programme(budget):
    gamma = np.random.default_rng(budget).random(9)
    optimum = linprog(gamma, A_eq=np.ones((1, 9)), b_eq=[budget], bounds=(0, 1))
    assert feature_weights(gamma, budget) == approx(optimum.x)


def test_a_tie_matches_only_when_all_best_members_count():
    # The target's document is best served by kinds 0 and 1 alike, and the source's by kind 1.
    competence = np.array([[1.0, 1, 0, 0], [0, 0, 0, 1]])
    vectors = np.array([[0.0, 0], [3, 4]])
    evidence = Evidence(np.arange(2), 0, vectors, competence, *np.divmod(np.arange(4), 2))
    assert evidence.matched_differences(1, "first").tolist() == []
    assert evidence.matched_differences(1, "all").tolist() == [[3, 4]]


def test_a_rescaled_source_is_no_nearer_for_having_fewer_features():
    evidence = random_evidence(0)
    target, source = (evidence.vectors[evidence.groups == group] for group in (0, 2))

    def mean(**options):
        return fit_selector(evidence, Strategy(**options)).metrics[2].between(target, source).mean()

    assert mean(budget=3) < mean(distance="euclidean") == approx(mean(budget=3, rescaled=True))


def test_the_papers_budget_drops_one_large_entry_for_each_zero():
    assert feature_weights(np.array([5.0, 0, 9, 1])).tolist() == [1, 1, 0, 1]
    assert feature_weights(np.array([5.0, 2, 9, 1])).all()
    assert feature_weights(np.zeros(4)).all()


def test_the_full_metric_is_the_inverse_of_the_regularised_scatter():
    random = np.random.default_rng(0)
    differences, (first, second) = random.normal(size=(3, 5)), random.normal(size=(2, 5))
    scatter = differences.T @ differences
    matrix = np.linalg.inv(np.eye(5) + scatter / scatter.diagonal().mean())
    distance = full_metric(differences).between(first[None], second[None])
    assert distance.item() == approx((first - second) @ matrix @ (first - second))


def test_the_maximum_lets_the_easiest_neighbour_decide_and_the_mean_does_not():
    competence = np.array([[0.95, 0.9], [0.3, 0.6], [0.4, 0.6]])
    assert (best_on(competence, "max"), best_on(competence, "mean")) == (0, 1)


def test_leave_one_out_widens_the_neighbourhood_only_when_neighbours_mislead():
    def chosen_k(competence):
        padded = np.pad(competence, [(0, 0), (0, 208 - competence.shape[1])])
        evidence = Evidence(
            np.zeros(30, int),
            0,
            (np.arange(30.0) // 2)[:, None],
            padded,
            np.zeros(208, int),
            np.arange(208),
        )
        return fit_selector(evidence, Strategy("auto", aggregate="mean")).k

    twins_share_a_best_member = np.repeat(np.eye(15), 2, axis=0)
    each_has_its_own = np.column_stack([np.eye(30), np.full(30, 0.3)])
    assert chosen_k(twins_share_a_best_member) == 1
    assert chosen_k(each_has_its_own) >= 5


@pytest.mark.parametrize("options", [{"k": 0}, {"k": 1.5}, {"vector": "x"}, {"budget": -1}])
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(CorefAdaptError, match=next(iter(options))):
        Strategy(**options)
