import numpy as np
import pytest
import torch

from corefadapt.data.document import Mention, Text
from corefadapt.resolvers.network.decode import entities, uncrossed
from corefadapt.resolvers.network.layers import possible_spans
from corefadapt.resolvers.network.reading import passages


def test_a_span_may_nest_in_a_better_one_but_not_cross_it():
    best, crosses_end, crosses_start, inside, around = (2, 5), (4, 7), (0, 3), (2, 4), (1, 5)
    spans = [Mention(*span) for span in (best, crosses_end, crosses_start, inside, around)]
    assert uncrossed(spans) == [Mention(*around), Mention(*best), Mention(*inside)]


def test_an_entitys_mentions_pool_their_probability():
    antecedents = np.array([[0, 0], [0, 0], [0, 1], [0, 2]])
    chances = np.array([[1, 0, 0], [0.1, 0.9, 0], [0.4, 0.3, 0.3], [0.6, 0.2, 0.2]])
    assert entities(antecedents, chances, {}).tolist() == [0, 0, 0, 3]


def test_each_speaker_has_one_entity_of_their_own_whatever_the_probabilities():
    antecedents = np.array([[0], [0], [1], [2], [3]])
    chances = np.array([[1, 0], [0, 1], [0, 1], [1, 0], [0, 1]])
    assert entities(antecedents, chances, {1: 7, 2: 8, 3: 7}).tolist() == [0, 0, 2, 0, 0]


def test_possible_spans_stay_within_a_sentence():
    first, last = possible_spans(torch.tensor([0, 0, 1]))
    assert list(zip(first.tolist(), last.tolist(), strict=True)) == [(0, 0), (0, 1), (1, 1), (2, 2)]


@pytest.mark.parametrize(("starts", "cut"), [((0, 18, 30), 18), ((0,), 20)])
def test_passages_end_with_a_sentence_if_one_is_near(starts, cut):
    assert passages(Text(("a",) * 40, starts), 20) == [(0, cut), (cut, 40)]
