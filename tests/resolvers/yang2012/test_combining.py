import numpy as np

from corefadapt.resolvers.yang2012.classifiers import COSTS, Training
from corefadapt.resolvers.yang2012.combining import BAGS, bag, greedy_selection
from corefadapt.resolvers.yang2012.tuned import TunedMentionPair
from corefadapt.resolvers.yang2012.voting import mention_vote


def test_greedy_selection_finds_members_whose_errors_cancel():
    key = [0, 0, 1, 2, 3]
    wrong_in_one_place = [[-1, 0, -1, 2, -1], [-1, 0, -1, 2, -1], [-1, 0, -1, -1, 3]]
    links = np.array([*wrong_in_one_place, [-1, -1, 1, 2, 3]])
    committee = greedy_selection([links], [key], "b3")
    assert committee == [0, 1, 2, 2]
    assert mention_vote(links[committee]).tolist() == [0, 0, 2, 3, 4]


def test_bags_differ_unless_there_is_one_document_to_draw(sample):
    def tuned(documents):
        return TunedMentionPair(training=Training(centroid_counts=[2])).fit(documents)

    assert len(np.unique(bag(tuned(sample[:4])).weights, axis=0)) > BAGS / 2
    alone = tuned(sample[:1])
    assert (bag(alone).weights == alone.ensemble.weights[COSTS.index(alone.setting.cost)]).all()
