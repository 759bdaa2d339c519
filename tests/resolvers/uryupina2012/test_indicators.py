import numpy as np
import pytest
from pytest import approx

from corefadapt.data.document import Document, Mention, Syntax, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.uryupina2012 import indicators as domains

# [Mary]0 left [London]1 and [she]0 sold [[her]0 table]2
WORDS = ("Mary", "left", "London", "and", "she", "sold", "her", "table")
SYNTAX = Syntax(
    lemmas=WORDS,
    upos=("PROPN", "VERB", "PROPN", "CCONJ", "PRON", "VERB", "PRON", "NOUN"),
    xpos=("NNP", "VBD", "NNP", "CC", "PRP", "VBD", "PRP$", "NN"),
    feats=("_",) * 8,
    heads=(1, -1, 1, 5, 5, 1, 7, 5),
    relations=("nsubj", "root", "obj", "cc", "nsubj", "conj", "nmod:poss", "obj"),
)
TEXT = Text(WORDS, syntax=SYNTAX, entity_tags=("PERSON", "", "GPE", "", "", "", "", ""))
MENTIONS = (Mention(0, 1), Mention(2, 3), Mention(4, 5), Mention(6, 8), Mention(6, 7))
DOCUMENT = Document("d", "d", TEXT, MENTIONS, (0, 1, 0, 2, 0))


def test_the_ten_indicators_of_one_sentence():
    forms, classes, chains = [2 / 5, 2 / 5, 1 / 5], [3 / 5, 0, 1 / 5], [3 / 5, 3 / 5, 2 / 5]
    assert domains.indicators(DOCUMENT) == approx([5 / 8, *forms, *classes, *chains])


def test_only_the_last_three_indicators_read_the_chains():
    alone = domains.indicators(DOCUMENT.with_labels(range(5)))
    assert alone[:7] == approx(domains.indicators(DOCUMENT)[:7])
    assert alone[7:] == approx([1, 1 / 5, 1])


def test_a_document_without_mentions_is_all_zeros():
    assert domains.indicators(DOCUMENT.with_mentions(())).tolist() == [0] * 10


@pytest.mark.parametrize(
    ("distance", "expected"), [("euclidean", 20 / 3), ("cityblock", 28 / 3), ("chebyshev", 16 / 3)]
)
def test_c_dom_is_the_mean_distance_to_the_centroid(distance, expected):
    # The centroid is (3, 4): one such step from the first two points, and two from the third.
    assert domains.homogeneity(np.array([[0, 0], [0, 0], [9, 12]]), distance) == approx(expected)


def test_nearest_domains_go_by_centroid_and_ties_by_name():
    points = {"a": [[-1, 0], [1, 0]], "d": [[3, 4]], "c": [[0, 4], [0, 6]], "b": [[6, 8]]}
    between = domains.centroid_distances({name: np.array(p) for name, p in points.items()})
    assert between["a"].to_dict() == approx({"a": 0, "b": 10, "c": 5, "d": 5})
    assert domains.nearest_domains(between, "a") == ["c", "d", "b"]


def test_an_unknown_distance_lists_the_choices():
    with pytest.raises(CorefAdaptError, match="euclidean, cityblock"):
        domains.homogeneity(np.eye(2), "crow")
