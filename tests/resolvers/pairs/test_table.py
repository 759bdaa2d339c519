from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefadapt.data.document import Mention, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.mentions.attributes import describe
from corefadapt.resolvers.pairs import table as module
from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG
from corefadapt.resolvers.pairs.soon import SOON
from corefadapt.resolvers.pairs.table import (
    distinct_rows,
    feature_rows,
    one_hot,
    pair_position,
    pair_table,
    soon_pairs,
    training_set,
)


def test_the_feature_sets_have_their_papers_sizes():
    assert len({feature.name for feature in RAHMAN_NG}) == len(RAHMAN_NG) == 39
    assert len({feature.name for feature in SOON}) == len(SOON) == 12


@pytest.mark.parametrize("block", [100, 200_000])
def test_the_table_holds_the_features_of_every_pair(sample, monkeypatch, block):
    monkeypatch.setattr(module, "_BLOCK_PAIRS", block)
    text, mentions = sample[0].text, sample[0].mentions
    table = pair_table(text, mentions, RAHMAN_NG)
    first, second = np.array(list(combinations(range(len(mentions)), 2))).T
    direct = feature_rows(describe(text, mentions), first, second, RAHMAN_NG)
    assert (table.rows[table.index[pair_position(first, second)]] == direct).all()
    assert len(table.rows) == len(np.unique(direct, axis=0))


def test_each_feature_sets_exactly_one_of_its_own_columns(sample):
    sizes = np.array([len(feature.values) for feature in RAHMAN_NG])
    for document in sample:
        rows = pair_table(document.text, document.mentions, RAHMAN_NG).rows
        assert (rows < sizes).all()
        columns = one_hot(rows, RAHMAN_NG).toarray()
        assert (np.add.reduceat(columns, sizes.cumsum() - sizes, axis=1) == 1).all()


@pytest.mark.parametrize("features", [RAHMAN_NG, SOON[:8], SOON[:1]])
def test_the_product_equals_multiplying_the_one_hot_rows(sample, features):
    rows = pair_table(sample[0].text, sample[0].mentions, features).rows
    vectors = one_hot(rows, features)
    matrix = np.random.default_rng(0).integers(-9, 9, (vectors.shape[1], 5))
    assert (module.one_hot_product(rows, features, matrix) == vectors @ matrix).all()


def test_one_classifier_alone_gets_the_very_sums_that_it_gets_among_others(sample):
    rows = pair_table(sample[0].text, sample[0].mentions, RAHMAN_NG).rows
    matrix = np.random.default_rng(0).normal(size=(one_hot(rows, RAHMAN_NG).shape[1], 3))
    together, alone = (module.one_hot_product(rows, RAHMAN_NG, m) for m in (matrix, matrix[:, 1:2]))
    assert (alone == together[:, 1:2]).all()


def test_rows_too_wide_for_one_integer_are_still_told_apart():
    rows = np.full((3, 40), 255, np.uint8)
    rows[1, 0] = 0
    assert distinct_rows(rows)[1].tolist() == [0, 1, 0]


@given(st.lists(st.integers(-1, 4), max_size=15))
def test_soons_pairs_are_the_closest_antecedent_and_the_mentions_between(labels):
    expected = []
    for b, label in enumerate(labels):
        if earlier := [a for a in range(b) if labels[a] == label != -1]:
            expected += [(a, b, a == earlier[-1]) for a in range(earlier[-1], b)]
    assert list(zip(*soon_pairs(labels), strict=True)) == expected


def test_the_training_set_counts_each_pair_once(sample):
    documents = sample[:3]
    tables = [pair_table(d.text, d.mentions, SOON) for d in documents]
    expected = Counter(
        (tuple(table.rows[table.index[pair_position(a, b)]]), answer)
        for table, document in zip(tables, documents, strict=True)
        for a, b, answer in zip(*soon_pairs(document.labels), strict=True)
    )
    training = training_set(tables, [d.labels for d in documents])
    assert {(tuple(r), y): n for r, y, n in zip(*training, strict=True)} == expected


def test_a_document_too_long_for_all_pairs_is_refused():
    mentions = [Mention(i, i + 1) for i in range(5001)]
    with pytest.raises(CorefAdaptError, match="at most 5,000"):
        pair_table(Text(("it",) * 5001), mentions, SOON)
