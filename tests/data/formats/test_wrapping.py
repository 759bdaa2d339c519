"""Line breaks that end a heading, and those that divide a word."""

import textwrap

import pytest

from corefadapt import load_corpus, write
from corefadapt.data.annotate.plain import as_document
from corefadapt.data.formats.prose import split_text, standard_form

STORY = (
    "Last spring Ines Roe moved to New York with Professor Alan Hart, and the Hudson Rowing Club "
    "asked Mary Ann Evans to meet them. Then Ines Roe thanked Alan Hart."
)


def shown(original):
    text = split_text(original)
    words = list(map(standard_form, text.words))
    return " / ".join(" ".join(words[start:end]) for start, end in text.sentences())


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "heading",
    ["Findings", "CHAPTER 2", "About Ines", "The Road to Rome", "What came next", "**Findings**"],
)
def test_a_heading_is_a_sentence_of_its_own(heading, ending):
    text = split_text(f"It began.\n{heading}\nInes Roe won the long race.".replace("\n", ending))
    assert text.words[text.sentence_starts[-1]] == "Ines"
    assert len(text.sentence_starts) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ines Roe\nAlan Hart\nJo Park", "Ines Roe / Alan Hart / Jo Park"),
        ("Host: Ines Roe\nClerk: Al Hart", "Host : Ines Roe / Clerk : Al Hart"),
        ("Findings\nDr. Roe won.", "Findings / Dr. Roe won ."),
        ("The cup went to Ines\nRoe.", "The cup went to Ines Roe ."),
        ("We moved to New\nYork in the spring of that long year.", None),
        ("The club thanked\nInes Roe for all that she had done that year.", None),
    ],
)
def test_a_name_runs_over_a_line_break_only_inside_a_sentence(text, expected):
    assert shown(text) == (expected or shown(text.replace("\n", " ")))


@pytest.mark.parametrize("width", range(20, 100, 3))
def test_wrapping_changes_nothing(width):
    assert shown(textwrap.fill(STORY, width)) == shown(STORY)


@pytest.mark.parametrize("gap", ["-\n", "-\r\n", "- \n  ", "\u2010\n", "\xad\n"])
@pytest.mark.parametrize(
    "word", ["be|cause", "Fitz|gerald", "car|pet", "Skid|more", "some|thing", "RE|PORT", "Zo|ë"]
)
def test_a_word_divided_at_the_end_of_a_line_is_one_word(word, gap):
    assert shown(f"a {word.replace('|', gap)}’s") == f"a {word.replace('|', '')} 's"


@pytest.mark.parametrize(
    "compound",
    ["well-\nknown", "twenty-\nfive", "Anne-\nMarie", "mother-in-\nlaw", "Zorb-\nbased", "MP-\n3"],
)
def test_a_compound_keeps_its_hyphen(compound):
    assert shown(compound) == shown(compound.replace("\n", ""))


def test_the_texts_own_spelling_decides():
    assert shown("Stone-\nbridge met Stonebridge") == "Stonebridge met Stonebridge"
    assert shown("Ji-\nwoo met Ji-woo") == "Ji - woo met Ji - woo"


@pytest.mark.parametrize("name", ["a.conllu", "a.jsonl", "a.conll", "a.csv"])
def test_a_divided_word_is_written_whole_and_its_text_is_kept(name, tmp_path):
    document = as_document("Ines Fitz-\ngerald left. She ran.")
    document = document.with_mentions([(0, 2), (4, 5)]).with_labels([0, 0])
    write([document], tmp_path / name)
    if name in ("a.conllu", "a.jsonl"):
        text = load_corpus(tmp_path / name)[0].text
        assert (text.original, text.words) == (document.text.original, document.text.words)
    assert name == "a.jsonl" or "Fitzgerald" in (tmp_path / name).read_text()


@pytest.mark.parametrize(("lines", "starts"), [("April\nMaria", (0, 1)), ("Maria\nLopez", (0,))])
def test_a_first_name_alone_on_a_line_is_a_heading_only_before_another(lines, starts):
    assert split_text(f"{lines} joined the firm.").sentence_starts == starts
