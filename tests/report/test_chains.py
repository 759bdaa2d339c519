import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefadapt.data.document import Document, Mention, Text
from corefadapt.data.formats.inline import parse
from corefadapt.errors import CorefAdaptError
from corefadapt.report.chains import chain_view
from corefadapt.tools.chain_page import chain_page

GOLD = parse("[Ada|a] met [[her|a] brother|t].\n[He|t] had [a cold].")
LETTERS = Document("letters", "test", Text(tuple("abcdef"), (0, 4)))


def cells(markup, side="Gold"):
    """What a reader sees of one side, with no colour or styling."""
    found = re.findall(f'<div data-side="{side}">(.*?)</div>', markup)
    return [unescape(re.sub("<[^>]*>", "", cell)) for cell in found]


def test_chains_can_be_read_without_colour():
    assert cells(chain_view(GOLD).html) == ["[Ada]1 met [[her]1 brother]2.", "[He]2 had [a cold]."]


def test_errors_are_named_where_they_occur():
    markup = chain_view(GOLD, GOLD.with_labels([0, 1, 0, 0, 2])).html
    assert cells(markup)[1] == "[He]2✗ missed had [a cold]."
    assert cells(markup, "Predicted") == [
        "[Ada]1 met [[her]1 brother].",
        "[He]1✗ wrong had [a cold].",
    ]


def test_a_perfect_prediction_reads_the_same_whatever_its_labels():
    markup = chain_view(GOLD, GOLD.with_labels("zyzyx")).html
    assert cells(markup) == cells(markup, "Predicted")


def test_mentions_that_one_side_lacks_are_marked():
    gold, found = (LETTERS.with_mentions([Mention(n, n + 1)]) for n in (0, 1))
    markup = chain_view(gold, found).html
    assert cells(markup)[0] == "[a]✗ undetected b c d"
    assert cells(markup, "Predicted")[0] == "a [b]✗ spurious c d"


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        ([Mention(0, 2), Mention(1, 3)], ["[a [b…]] […c] d", "e f"]),
        ([Mention(0, 4, ((1, 3),))], ["[a…] b c […d]", "e f"]),
        ([Mention(3, 5)], ["a b c [d…]", "[…e] f"]),
    ],
    ids=["crossing", "discontinuous", "across sentences"],
)
def test_a_mention_that_cannot_nest_is_drawn_in_pieces(mentions, expected):
    assert cells(chain_view(LETTERS.with_mentions(mentions)).html) == expected


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(1, 6)).filter(lambda s: s[0] < s[1])))
def test_any_spans_keep_the_words_and_make_one_tab_stop(spans):
    markup = chain_view(LETTERS.with_mentions(Mention(*span) for span in spans)).html
    assert re.sub(r"[][… ]", "", "".join(cells(markup))) == "abcdef"
    assert markup.count('tabindex="0">') == min(len(spans), 1)
    assert len(re.findall(r'tabindex="-?\d">', markup)) == len(spans)
    assert markup.count("<span") == markup.count("</span>")


def test_words_speakers_and_names_are_escaped():
    nasty = '"><img src=x>'
    text = Text((nasty, nasty), speakers=(nasty, nasty))
    gold = Document(nasty, nasty, text, (Mention(0, 1), Mention(1, 2)), (0, 0))
    page = "".join(chain_page([(gold, gold.with_labels([0, 1]))]))
    assert "<img" not in page
    assert nasty in cells(page)[0]


def test_a_page_without_gold_marks_no_errors_and_loads_nothing():
    page = "".join(chain_page([(None, GOLD)]))
    assert cells(page, "Predicted")[1] == "[He]2 had [a cold]."
    assert not re.search(r"✗|https?:|src=|@import|url\(", page)


def test_two_different_texts_are_refused():
    with pytest.raises(CorefAdaptError, match="different words"):
        chain_view(GOLD, LETTERS)
