import re
import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefadapt.data.formats.markup import find_markup
from corefadapt.data.formats.prose import split_prose, standard_form


def shown(text, form=str):
    """The words, with a bar between sentences."""
    spans, starts = split_prose(text)
    words = [form(text[start:end]) for start, end in spans]
    return " | ".join(" ".join(words[a:b]) for a, b in pairwise([*starts, len(words)]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, cannot, shouldn't've", "I ca n't , can not , should n't 've"),
        ("O'Neil's gonna see the boys' dog", "O'Neil 's gon na see the boys ' dog"),
        ("a well-off co-founder's e-mail", "a well - off co-founder 's e-mail"),
        ("$1,200.50 for 5kg at 9:30pm", "$ 1,200.50 for 5 kg at 9:30 pm"),
        ("Ask a.b@c.org (http://c.org/a-b).", "Ask a.b@c.org ( http://c.org/a-b ) ."),
        ("Dr. J. Roe left the U.S. The end.", "Dr. J. Roe left the U.S. | The end ."),
        ("The U.S. Army, e.g. The Corps", "The U.S. Army , e.g. The Corps"),
        ("See Fig. 2. I said no. Go.", "See Fig. 2 . | I said no . | Go ."),
        ('"Why?" she asked. "Go!" Ada said.', '" Why ? " she asked . | " Go ! " Ada said .'),
        ('"Why?" Ada left.', '" Why ? " | Ada left .'),
        ("It fell.[3] It rose. [4] Yes", "It fell . [ 3 ] | It rose . [ 4 ] | Yes"),
        ("Well... no . . . maybe. ok", "Well ... no . . . maybe . | ok"),
        ("1. The plan\n \nIt is\nshort", "1. The plan | It is short"),
        (" \u200b\n", ""),
    ],
)
def test_words_and_sentences(text, expected):
    assert shown(text) == expected


TYPED = "Élise's fiancé didn't re-read it--no... \"It's É. Zola's,\" I said.\n\nA title\n\nEnd\nit."
VARIANTS = {
    "curly": lambda text: re.sub('"(.*)"', r"“\1”", text).replace("'", "’"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "typeset": lambda text: text.replace("--", "—").replace("...", "…").replace("fi", "ﬁ"),
    "no-break": lambda text: text.replace(" ", "\xa0").replace("e-", "e\u2011"),
    "invisible": lambda text: "\ufeff" + text.replace("i", "i\xad").replace(" ", "\u200b "),
    "cr": lambda text: text.replace("\n", "\r"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "separators": lambda text: text.replace("\n\n", "\u2029").replace("\n", "\u2028"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_typography_changes_no_word_and_no_sentence(variant):
    assert shown(VARIANTS[variant](TYPED), standard_form) == (
        "Élise 's fiancé did n't re-read it — no ... | \" It 's É. Zola 's , \" I said . "
        "| A title | End it ."
    )


def test_a_word_keeps_its_accents_and_inner_marks():
    assert shown("\u200bcafe\u0301’s so\xadfa") == "cafe\u0301 ’s so\xadfa"


@given(st.text("aAS1n't.…ﬁ’\"[]-@ \n\r\u0301\u200b한") | st.text())
def test_words_are_in_order_and_hold_every_visible_character_but_markup(text):
    spans, starts = split_prose(text)
    assert all(start < end for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    inside = {place for span in spans for place in range(*span)}
    markup = find_markup(text)
    for place, character in enumerate(text):
        if character.isspace():
            assert place not in inside
        elif not unicodedata.category(character).startswith(("M", "Cc", "Cf")):
            assert place in inside or place in markup.hidden | markup.spaces
    assert starts[:1] == ([0] if spans else [])
    assert all(a < b for a, b in pairwise([*starts, len(spans)]))


def running_text(path):
    """A GUM document as raw text, with the characters of its words and of its sentences."""
    text, words, sentences = "", [], []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        text += "\n\n" if "# newpar" in block else " "
        start = end = len(text)
        text += re.search("^# text = (.*)", block, re.M)[1]
        for word in re.findall(r"^\d+\t([^\t]+)", block, re.M):
            end = text.index(word, end) + len(word)
            words.append((end - len(word), end))
        sentences.append((start, end))
    return text, words, sentences


def test_words_and_sentences_agree_with_gums_dev_split(shared):
    gum = shared / "corpora" / "gum"
    listed = (gum / "splits.md").read_text().partition("## dev")[2].partition("##")[0]
    counts = np.zeros((2, 2))
    for name in re.findall(r"GUM_(?!reddit)\w+", listed):
        text, *gold = running_text(gum / "dep" / f"{name}.conllu")
        words, starts = split_prose(text)
        sentences = [(words[a][0], words[b - 1][1]) for a, b in pairwise([*starts, len(words)])]
        for row, ours, theirs in zip(counts, (words, sentences), gold, strict=True):
            row += 2 * len(set(ours) & set(theirs)), len(ours) + len(theirs)
    assert 100 * counts[:, 0] / counts[:, 1] == pytest.approx([99.8, 95.5], abs=0.05)
