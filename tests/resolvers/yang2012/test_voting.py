from collections import Counter

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from corefadapt.data.document import renumber
from corefadapt.resolvers.pairs.decode import chains
from corefadapt.resolvers.yang2012.voting import SHARES, cluster_vote, mention_vote


def random_links(seed):
    return np.random.default_rng(seed).integers(-1, np.arange(12), (10, 12))


@pytest.mark.parametrize("seed", range(10))
def test_each_mention_takes_the_antecedent_with_most_votes(seed):
    labels = []
    for mention, votes in enumerate(map(Counter, random_links(seed).T.tolist())):
        winner = max(votes, key=lambda option: (votes[option], option == -1, option))
        labels.append(mention if winner == -1 else labels[winner])
    assert mention_vote(random_links(seed)).tolist() == labels


@pytest.mark.parametrize("seed", range(10))
def test_clusters_merge_where_more_than_the_share_of_members_agree(seed):
    partitions = chains(random_links(seed))
    together = sum(labels[:, None] == labels for labels in partitions)
    for share, labels in zip(SHARES, cluster_vote(partitions, SHARES), strict=True):
        expected = connected_components(together > round(10 * share))[1]
        assert renumber(labels) == renumber(expected)
