import pytest
from pytest import approx

from corefadapt.data.document import Document, Mention, Text
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.metrics import compare, score
from support.scoring import compare_corpora


def document(spans, labels, name="d", words=12, **fields):
    mentions = tuple(Mention(*span) for span in spans)
    return Document(name, "x", Text(("w",) * words), mentions, tuple(labels), **fields)


KEY = document([(0, 4), (6, 7)], [0, 0], minimal_spans=((1, 2), None))


@pytest.mark.parametrize(
    ("span", "exact", "minimal"), [((0, 4), 1, 1), ((1, 3), 0, 1), ((2, 4), 0, 0), ((1, 5), 0, 0)]
)
def test_a_minimal_match_covers_the_minimal_span_and_stays_inside(span, exact, minimal):
    response = document([span, (6, 7)], [0, 0])
    assert score(compare(KEY, response), "muc").f1 == exact
    assert score(compare(KEY, response, "min"), "muc").f1 == minimal


def test_a_key_mention_is_matched_only_once():
    response = document([(0, 3), (1, 2), (6, 7)], [0, 0, 0])
    assert score(compare(KEY, response, "min"), "ceafm")[:2] == approx((1, 2 / 3))


def test_an_optional_mention_is_not_missed_but_counts_when_found():
    key = document([(0, 1), (2, 3), (4, 5)], [0, 0, 0], optional=(2,))
    assert score(compare(key, document([(0, 1), (2, 3)], [0, 0])), "muc") == (1, 1, 1)
    assert score(compare(key, key.with_labels([0, 0, 1])), "muc").recall == 0.5


def test_singletons_are_dropped_from_both_sides():
    key = document([(0, 1), (2, 3), (4, 5)], [0, 0, 1])
    response = document([(0, 1), (2, 3), (7, 8)], [0, 0, 1])
    assert score(compare(key, response), "b3").f1 == approx(2 / 3)
    assert score(compare(key, response, drop_singletons=True), "b3").f1 == 1


def test_a_document_missing_from_the_response_counts_as_empty():
    other = document([(0, 1), (2, 3)], [0, 0], name="other")
    with pytest.warns(CorefAdaptWarning, match="other"):
        assert score(compare_corpora([KEY, other], [KEY]), "muc")[:2] == (0.5, 1)


def test_a_stray_document_or_other_tokens_are_refused_by_name():
    with pytest.raises(CorefAdaptError, match="stray"):
        compare_corpora([KEY], [KEY, document([], [], name="stray")])
    with pytest.raises(CorefAdaptError, match="d: the key has 12 tokens and the response 9"):
        compare_corpora([KEY], [document([], [], words=9)])
