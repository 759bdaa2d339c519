import numpy as np

from corefadapt.ensemble.combining import BAGS, bag, greedy_selection
from corefadapt.ensemble.members import find_centroids, prepare, train_ensemble


def test_greedy_selection_finds_members_whose_errors_cancel():
    key = [0, 0, 1, 2, 3]
    links = np.array([[-1, -1, 1, 2, 3], [-1, 0, -1, 2, -1], [-1, 0, -1, -1, 3]])
    assert sorted(greedy_selection([links], [key], "b3")) == [1, 2]


def test_bags_differ_unless_there_is_one_document_to_draw(sample):
    examples = prepare(sample[:4])
    centroids = find_centroids(examples, 2, seed=0)
    assert len(np.unique(bag(examples, centroids, 1, seed=0).weights, axis=0)) > BAGS / 2
    alone = train_ensemble(examples[:1], centroids, costs=[1]).weights
    assert (bag(examples[:1], centroids, 1, seed=0).weights == alone).all()
