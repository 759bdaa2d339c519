import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefadapt.resolvers.pairs.decode import DECODERS, antecedents, chains, decode
from corefadapt.resolvers.pairs.table import PairTable
from support import slow_paper

# Confidences that equal a threshold, or one another, are the hard cases.
LEVELS = np.array([0.1, 0.2, 0.3, 0.5, 0.6, 0.9])
THRESHOLDS = (0.2, 0.4, 0.5, 0.7)


def table_of(size, index):
    return PairTable(size, np.arange(len(LEVELS)), np.array(index, np.uint16))


@given(st.integers(0, 12), st.integers(0, 1000))
def test_one_pass_decodes_every_threshold_both_ways(size, seed):
    table = table_of(size, np.random.default_rng(seed).integers(6, size=size * (size - 1) // 2))
    confidence = {pair: LEVELS[row] for pair, row in slow_paper.pair_rows(table).items()}
    expected = [[slow_paper.cluster(size, confidence, t, d) for d in DECODERS] for t in THRESHOLDS]
    assert chains(antecedents(table, LEVELS[None], THRESHOLDS))[0].tolist() == expected


def test_the_decoders_part_when_the_closest_candidate_is_not_the_best():
    table = table_of(3, [0, 5, 4])
    assert decode(table, LEVELS, 0.5, "closest-first").tolist() == [0, 1, 1]
    assert decode(table, LEVELS, 0.5, "best-first").tolist() == [0, 1, 0]
