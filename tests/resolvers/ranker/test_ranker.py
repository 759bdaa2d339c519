from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from pytest import approx

from corefadapt import metrics
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.ranker import model as ranker_model
from corefadapt.resolvers.ranker import trees as ranker_trees
from corefadapt.resolvers.ranker.decode import Links
from corefadapt.resolvers.ranker.kernels import softmax_gradient
from corefadapt.resolvers.ranker.resolver import Ranker, examples_of
from corefadapt.resolvers.ranker.screen import new_screen
from support.scoring import compare_corpora


@pytest.fixture(scope="module")
def ranker(sample):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranker_model, "_FEWEST_MENTIONS", 0)
        return Ranker(rounds=10).fit(sample[::2])


def test_the_softmax_counts_no_antecedent_and_every_correct_one():
    scores, correct = np.log([1.0, 2.0, 4.0, 3.0]), np.array([True, True, False, False])
    probability, gradient = softmax_gradient(scores, np.array([0, 0, 3, 4]), correct)
    assert probability == approx([1 / 8, 2 / 8, 4 / 8, 3 / 4])
    assert gradient == approx([1 / 8 - 1 / 3, 2 / 8 - 2 / 3, 4 / 8, 3 / 4])


def test_the_screens_gradient_is_the_slope_of_its_loss(sample):
    (example,) = examples_of([sample[0].with_mentions(sample[0].mentions[:6])])
    meanings = np.random.default_rng(0).normal(size=(6, 40)).astype(np.float32)
    example.encoding.meanings = meanings
    screen, encoding = new_screen([example], width=4), example.encoding
    table, rows = screen.table[0], screen._mention_rows(encoding)
    gradient = np.zeros_like(table)
    screen._pass(example, rows, 0, 6, gradient, np.zeros(len(table), bool))
    direction = 1e-3 * gradient / np.linalg.norm(gradient)

    def loss(step):
        scores = replace(screen, table=(table + step)[None]).scores(encoding)
        return np.log1p(np.bincount(encoding.anaphor, np.exp(scores))).sum()

    slope = (loss(direction) - loss(-direction)) / 2e-3
    assert slope == approx(np.linalg.norm(gradient), rel=0.02)


def test_trees_learn_the_same_from_batches_as_from_one_matrix(ranker, sample, monkeypatch):
    examples = examples_of([*sample[:3], sample[3].with_mentions(sample[3].mentions[:1])])
    lists = [ranker.model.shortlist(example.encoding) for example in examples]
    matrix = np.vstack([found.features() for found in lists])
    monkeypatch.setattr(ranker_trees._Batches, "batch_size", 7)
    (batched,) = ranker_trees.boost(lists, examples, 5, 0, min_sum_hessian_in_leaf=0.1)

    def at_once(_, correct, settings):
        return lightgbm.Dataset(matrix, correct, params=settings)

    monkeypatch.setattr(ranker_trees, "_binned", at_once)
    (whole,) = ranker_trees.boost(lists, examples, 5, 0, min_sum_hessian_in_leaf=0.1)
    assert len(set(whole.predict(matrix))) > 5
    assert batched.predict(matrix) == approx(whole.predict(matrix))


def test_a_mention_joins_the_entity_that_is_likeliest_in_sum():
    links = Links(np.array([0, 0, 1, 1, 4]), np.array([0, 0, 1, 2]), np.array([0.9, 0.3, 0.3, 0.4]))
    assert links.labels().tolist() == [0, 0, 1, 0]
    assert links.new_entity == approx([1, 0.1, 1, 0])


def test_eagerness_decides_a_doubtful_link():
    links = Links(np.array([0, 0, 1]), np.array([0]), np.array([0.3]))
    assert [links.labels(eagerness).tolist() for eagerness in (2, 3)] == [[0, 1], [0, 0]]


def test_the_ranker_beats_string_matching_on_unseen_documents(ranker, sample):
    def conll(resolve):
        responses = [document.with_labels(resolve(document)) for document in sample[1::2]]
        return metrics.f1(compare_corpora(sample[1::2], responses), "conll")

    strings = conll(lambda document: [document.text.quote(m).lower() for m in document.mentions])
    assert len(ranker.model.forests) == 1
    assert conll(ranker.predict) > strings + 0.05


def test_predictions_ignore_the_gold_chains(ranker, sample):
    blank = sample[1].with_mentions(sample[1].mentions)
    assert np.array_equal(ranker.predict(blank), ranker.predict(sample[1]))


def test_a_restored_ranker_gives_the_same_probabilities(ranker, sample):
    restored = Ranker.from_state(ranker.to_state())
    before, after = (r.link_scores(sample[1]).probability for r in (ranker, restored))
    assert np.array_equal(before, after)


def test_training_depends_on_the_seed_and_not_on_the_order_of_documents(sample):
    def probabilities(documents, seed):
        return Ranker(seed=seed).fit(documents).link_scores(sample[5]).probability.tolist()

    assert probabilities(sample[:2], 0) == probabilities(sample[1::-1], 0)
    assert probabilities(sample[:2], 0) != probabilities(sample[:2], 1)


@pytest.mark.parametrize("count", [0, 1])
def test_a_document_with_too_few_mentions_has_no_link(ranker, sample, count):
    document = sample[1].with_mentions(sample[1].mentions[:count])
    assert ranker.predict(document).tolist() == [0] * count


def test_a_ranker_refuses_to_work_without_chains_or_training(sample):
    with pytest.raises(CorefAdaptError, match="no two coreferent mentions"):
        Ranker().fit([sample[0].with_mentions(sample[0].mentions)])
    with pytest.raises(CorefAdaptError, match="call fit first"):
        Ranker().predict(sample[0])
