import numpy as np
import pytest

from corefadapt.data.document import Mention, Syntax, Text
from corefadapt.resolvers.mentions.attributes import describe
from corefadapt.resolvers.pairs.rich import RICH
from corefadapt.resolvers.pairs.table import (
    TrainingSet,
    document_examples,
    feature_rows,
    pair_table,
    pool,
    training_set,
)
from corefadapt.resolvers.uryupina2012.selection import importance, information, select_half
from corefadapt.resolvers.uryupina2012.tree import fit_tree

ROWS = """She PRON PRP 1 nsubj|fed VERB VBD -1 root|the DET DT 4 det|black ADJ JJ 4 amod
dog NOUN NN 1 obj|The DET DT 7 det|white ADJ JJ 7 amod|dog NOUN NN 8 nsubj|bit VERB VBD -1 root
the DET DT 10 det|animal NOUN NN 8 obj"""
SHE, BLACK_DOG, WHITE_DOG, ANIMAL = range(4)


@pytest.mark.parametrize(
    ("antecedent", "anaphor", "expected"),
    [
        (
            SHE,
            BLACK_DOG,
            {
                "coarse_types": "pronoun → nominal",
                "antecedent_type": "pronoun, subject",
                "anaphor_type": "nominal, definite",
                "antecedent_head_tag": "PRP",
                "anaphor_head_tag": "NN",
                "c_command": "yes",
                "first_mention": "yes",
                "mention_distance": "1",
                "fuzzy_match": "none",
            },
        ),
        (
            BLACK_DOG,
            WHITE_DOG,
            {
                "left_match": "no",
                "right_match": "yes",
                "minimal_span_match": "yes",
                "fuzzy_match": "half or more",
                "modifier_clash": "yes",
                "synonyms": "no",
                "salience": "2-3 times",
                "first_mention": "no",
                "same_speaker": "incompatible",
            },
        ),
        (BLACK_DOG, ANIMAL, {"hypernymy": "anaphor is wider", "mention_distance": "2"}),
        (SHE, ANIMAL, {"c_command": "no", "mention_distance": "3-5", "quotation": "neither"}),
    ],
)
def test_rich_features_of_pairs_in_two_sentences(antecedent, anaphor, expected):
    entries = (row.split() for row in ROWS.replace("\n", "|").split("|"))
    words, upos, xpos, heads, relations = zip(*entries, strict=True)
    syntax = Syntax(words, upos, xpos, ("_",) * 11, tuple(map(int, heads)), relations)
    text = Text(words, (0, 5), ("A",) * 5 + ("B",) * 6, syntax)
    about = describe(text, [Mention(0, 1), Mention(2, 5), Mention(5, 8), Mention(9, 11)])
    row = feature_rows(about, np.array([antecedent]), np.array([anaphor]), RICH)[0]
    values = {feature.name: feature.values[code] for feature, code in zip(RICH, row, strict=True)}
    assert {name: values[name] for name in expected} == expected


def test_there_are_42_features_and_each_varies_within_its_values(sample):
    rows = np.vstack([pair_table(d.text, d.mentions, RICH).rows for d in sample])
    assert len({feature.name for feature in RICH}) == 42
    for feature, column in zip(RICH, rows.T, strict=True):
        assert column.min() < column.max() < len(feature.values), feature.name


def test_pooled_examples_equal_those_read_from_whole_pair_tables(sample):
    def counted(examples):
        return sorted(zip(*(field.tolist() for field in examples), strict=True))

    documents = sample[:3]
    parts = [document_examples(describe(d.text, d.mentions), d.labels, RICH) for d in documents]
    tables = [pair_table(d.text, d.mentions, RICH[8:12]) for d in documents]
    expected = training_set(tables, [d.labels for d in documents])
    assert counted(pool(parts, range(8, 12))) == counted(expected)


def test_features_that_the_learner_ignores_are_ranked_by_mutual_information():
    rows = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], np.uint8)
    examples = TrainingSet(rows, rows[:, 1] == 1, np.ones(4, int))
    assert information(examples) == pytest.approx([0, np.log(2)])
    assert select_half([examples], lambda _: lambda rows: np.zeros(len(rows))) == [1]


def test_a_rounding_error_does_not_rank_one_feature_above_another():
    rows = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], np.uint8)
    examples = TrainingSet(rows, rows[:, 1] == 1, np.ones(4, int))

    def barely_uses_the_first(given):
        return 0.5 + 1e-14 * (given[:, 0] != rows[:, 0]) * np.where(examples.coreferent, -1, 1)

    assert importance(barely_uses_the_first, examples, seed=0)[0] > 0
    assert select_half([examples], lambda _: barely_uses_the_first) == [1]


def test_selection_keeps_the_features_that_decide_the_answer():
    random = np.random.default_rng(0)
    documents = [
        TrainingSet(rows, (rows[:, 4] == 1) & (rows[:, 2] + rows[:, 5] > 0), np.ones(200, int))
        for rows in random.integers(0, 2, (6, 200, 6), np.uint8)
    ]
    chosen = select_half(documents, lambda examples: fit_tree(examples).predict)
    assert chosen[0] == 4
    assert set(chosen) == {2, 4, 5}
