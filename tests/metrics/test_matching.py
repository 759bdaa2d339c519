"""Matching mentions by their heads, and documents by their names."""

import csv
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

import pytest
from pytest import approx

from corefadapt import load_corpus, score
from corefadapt.data.document import Mention, Syntax
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.metrics import matching
from support.corpus_files import make

pytestmark = pytest.mark.filterwarnings("error::corefadapt.errors.CorefAdaptWarning")

WORDS = "the old mill by the weir burned it"
BLANK = ("_",) * 8
TREE = Syntax(BLANK, BLANK, BLANK, BLANK, (2, 2, 6, 5, 5, 2, -1, 6), BLANK)


def linking(span, name="d", **fields):
    """A document in which "it" refers to this span."""
    return replace(make(WORDS, [[span, (7, 8)]], name), **fields)


def parsed(document):
    return replace(document, text=replace(document.text, syntax=TREE))


def muc(key, response, match="exact"):
    return score(key, response, match=match)["muc"]["f1"]


@pytest.mark.filterwarnings("ignore::corefadapt.errors.CorefAdaptWarning")
def test_every_case_of_the_corefud_scorer(shared):
    folder = shared / "scorer-cases/corefud"
    rows = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) > 100
    for (*files, match), group in groupby(rows, itemgetter("key", "response", "match")):
        scores = score(*(load_corpus(folder / name) for name in files), match=match)
        for row in group:
            found = scores[row["metric"]]
            assert found == approx({part: float(row[part]) for part in found}, abs=1e-6), row


@pytest.mark.parametrize(
    ("span", "head", "partial"),
    [((0, 6), 1, 1), ((1, 3), 1, 1), ((2, 7), 0, 0), ((0, 2), 0, 0), ((4, 6), 0, 0)],
)
@pytest.mark.parametrize("prepare", [parsed, lambda document: document])
def test_heads_come_from_the_tree_and_a_response_may_borrow_it(span, head, partial, prepare):
    key, response = [parsed(linking((0, 6)))], [prepare(linking(span))]
    assert (muc(key, response, "head"), muc(key, response, "partial")) == (head, partial)


def test_a_longer_span_matches_by_head_but_not_partially():
    key, response = [parsed(linking((0, 3)))], [linking((0, 6))]
    assert (muc(key, response, "head"), muc(key, response, "partial")) == (1, 0)


def test_a_marked_head_outranks_the_tree_and_an_equal_span_needs_no_head():
    key = [parsed(linking((0, 3), heads={Mention(0, 3): 1}))]
    assert muc(key, [linking((1, 2))], "head") == muc(key, [linking((0, 3))], "head") == 1
    assert muc(key, [linking((0, 3), heads={Mention(0, 3): 2})], "head") == 0


def test_with_no_head_and_no_tree_the_first_word_stands_in_with_a_note():
    with pytest.warns(CorefAdaptWarning, match="1 mention.*first word"):
        assert muc([linking((0, 3))], [linking((0, 1))], "partial") == 1


def test_matching_in_blocks_changes_nothing(sample, monkeypatch):
    key = sample[0]
    response = key.with_mentions((max(m.start, m.end - 2), m.end) for m in key.mentions)
    whole = score([key], [response], match="head")
    monkeypatch.setattr(matching, "_BLOCK", 1)
    assert score([key], [response], match="head") == whole != score([key], [response])


@pytest.mark.parametrize(("span", "right"), [((2, 3), 1), ((1, 3), 0), ((2, 5, ((3, 4),)), 1)])
def test_a_minimal_match_takes_no_word_of_a_gap(span, right):
    key = linking((0, 6, ((1, 2),)), minimal_spans=((2, 3), None))
    assert muc([key], [linking(span)], "min") == right


@pytest.mark.parametrize("theirs", [("a_01_1", "a_01_0"), ("(a_01); part 001", "(a_01); part 000")])
def test_parts_pair_under_other_tools_names_on_either_side(theirs):
    ours = [linking((0, 3), "a_01"), linking((4, 6), "a_01_part1")]
    others = [replace(d, name=name) for d, name in zip(ours[::-1], theirs, strict=True)]
    with pytest.warns(CorefAdaptWarning, match="same part"):
        assert muc(ours, others) == muc(others, ours) == 1


def test_unnamed_documents_pair_by_order_if_there_are_as_many():
    key, response = (
        [linking((n, 3), f"{file}{n}", stand_in_name=f"{file}{n}") for n in (0, 1)] for file in "kr"
    )
    with pytest.warns(CorefAdaptWarning, match="paired by order"):
        assert (muc(key, response), muc(key, response[::-1])) == (1, 0)
    with pytest.raises(CorefAdaptError, match="only if both sides have as many"):
        muc(key, response[:1])
    with pytest.raises(CorefAdaptError, match="not in the key"):
        muc([linking((0, 3), "one")], [linking((0, 3), "other")])


def test_different_words_get_a_note_and_hidden_ones_do_not():
    key = linking((0, 3))
    with pytest.warns(CorefAdaptWarning, match="different words.*word 3: 'mill' and 'barn'"):
        muc([key], [make(WORDS.replace("mill", "barn"), [], "d")])
    assert muc([key], [replace(key, text=replace(key.text, words=BLANK))]) == 1


def test_a_wordless_document_with_no_answer_is_skipped_unless_all_are_wordless():
    plain = parsed(linking((0, 3)))
    hidden = replace(plain, name="hidden", text=replace(plain.text, words=BLANK))
    with pytest.warns(CorefAdaptWarning, match="skipped: hidden"):
        assert muc([plain, hidden], [plain]) == muc([plain], [plain, hidden]) == 1
    with pytest.warns(CorefAdaptWarning, match="count as empty: hidden"):
        assert muc([replace(hidden, name="d"), hidden], [plain]) == approx(2 / 3)
