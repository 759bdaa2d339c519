"""Emphasis and Markdown in raw text."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefadapt import read_plain_text, score
from corefadapt.data.annotate.plain import as_document
from corefadapt.data.document import Document
from corefadapt.data.formats.prose import split_marked, split_text, standard_form


def shown(original):
    """The words, with a slash between sentences."""
    text = split_text(original)
    assert text.words == tuple(original[start:end] for start, end in text.offsets)
    words = list(map(standard_form, text.words))
    return " / ".join(" ".join(words[start:end]) for start, end in text.sentences())


@pytest.mark.parametrize("mark", ["_", "__", "*", "**", "***", "~~"])
@pytest.mark.parametrize(
    "pattern",
    [
        "Ines left. {She} took {it}.",
        "It was {the old\nharbour master\r\nhimself} who came.",
        "“{Never!}” she said. {Ines}’s dog {didn't} bark--{it} slept.",
        "{He left. She stayed.} They wrote ({often}).",
        "{Mr}. Roe met {Dr.} Lee in the {U.S.} Army.",
        "{“Go,”} said {Élise}; {'tis} {$5}.",
        "{I}, {a} man of {my_word}?",
    ],
)
def test_emphasis_changes_no_word_and_no_sentence(pattern, mark):
    marked, plain = (pattern.replace("{", m).replace("}", m) for m in (mark, ""))
    assert shown(marked) == shown(plain)


@pytest.mark.parametrize(
    "text",
    [
        "Set max_line_length and _private to 2 * 3 * 4, or 2*3*4.",
        "Sign ____ here, ___ there and __ below, Mr. B___.",
        "Pass *args and **kwargs to *.txt or *.md (*) (*).",
        "Prices* rose 5%* in _May\n\nand fell_ in June.",
        "See http://a.org/_b_/c and notes [3][4], or f[i](x).",
        "`Go,' she said, `now.' I don`t.",
        "He came home\n- or so she said - in\n1984. It is\n#1 and\n> 9.",
        "One scene\n\n~~~\n\nAnother\n\n~~~\n\n______",
        "Use [the guide|guide] or a | b.",
    ],
)
def test_marks_that_are_not_markup_stay(text):
    assert split_text(text) == split_marked(text, ())


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# The plan\nInes wrote it\n## Next ##\nShe left",
            "The plan / Ines wrote it / Next / She left",
        ),
        ("The plan\n=====\nInes wrote it\n\n* * *\nEnd", "The plan / Ines wrote it / End"),
        (
            "Bring\n- a *red* map\n  of Rome\n  * [x] ink\n+ tea",
            "Bring / a red map of Rome / ink / tea",
        ),
        ("Steps:\n1. Call Jo\n2. Pay her", "Steps : / 1. Call Jo / 2. Pay her"),
        ("Jo wrote\n> I am\n> _very\n> late_\n>\n> Al", "Jo wrote / I am very late / Al"),
        ('Ask [Jo\nLee](http://a.org/Jo_(cook) "Jo") and **[Al](al.md)**.', "Ask Jo Lee and Al ."),
        ("See [the map][m].[^1] ![A map](m.png)\n\n[m]: https://a.org", "See the map ."),
        ("[![CI](a.svg)](a.html) Two [cat](cat.html)s", "Two cat s"),
        (
            "Run `make` at <https://a.org>:\n```sh\nmake *all*\n\nls\n```\nIt ends",
            "Run at https://a.org : / It ends",
        ),
        ("| Who | Job |\n|:--|---|\n| Jo|a cook |", "Who / Job / Jo / a cook"),
        ("---\ntitle: A\ntags:\n  - b\n---\nJo <!-- not\nAl --> left", "Jo left"),
        ("**Bold and *both***, _**too**_", "Bold and both , too"),
    ],
)
def test_markdown_gives_its_prose(text, expected, ending):
    assert shown(text.replace("\n", ending)) == expected


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    text = read_plain_text(tmp_path / name, parse=False).text
    assert text.original == content
    return " ".join(text.words)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "code",
    [
        "\n\n    for row in it:\n        show(row)\n\n",
        "\n\n\tit = rows[0]\n\n",
        "\n~~~python\nit\n~~~\n",
        "\n~~~\nit.close()\n~~~\n",
        "\n````\n```\nit\n```\n````\n",
        "\n> ```\n> it\n> ```\n\n",
        "\n```\nAnna: I won.\nBen: You did.\n```\n",
        " `it` ",
        " <code>it</code> ",
        '\n<pre class="sh"><code>\nit\n\nit\n</code></pre>\n',
        " **`close(it)`** ",
        " ``say `it` twice`` ",
        " `` `it` `` ",
        " `take it\nor leave it` ",
    ],
)
def test_code_is_not_words(tmp_path, name, code, ending):
    assert read(tmp_path, name, f"Run{code}It ends".replace("\n", ending)) == "Run It ends"


@pytest.mark.parametrize("block", ["    She kept it.", "\tShe kept it.", "~~~\nShe kept it.\n~~~"])
def test_what_reads_as_prose_is_code_only_in_a_markdown_file(tmp_path, block):
    assert read(tmp_path, "a.md", f"Jo\n\n{block}\n") == "Jo"
    assert "She kept it" in read(tmp_path, "a.txt", f"Jo\n\n{block}\n")


def test_the_later_paragraphs_of_an_item_are_no_code(tmp_path):
    assert read(tmp_path, "a.md", "- Jo\n\n    She left\n\n      it\n") == "Jo She left"


@given(st.text("a_*`[]()!#>-|. \n\r\u0301", max_size=25))
def test_words_stay_in_order_and_hold_no_space(original):
    text = split_text(original)
    edges = [edge for span in text.offsets for edge in span]
    assert edges == sorted(edges)
    assert all(word.split() == [word] for word in map(standard_form, text.words) if word)


@pytest.mark.parametrize(
    "unit", ["a-\n", "A\n", "_a ", "[a](", "[", "<!--", "<pre>", "`a ", "```a\n", "- ", "# ", " "]
)
def test_marks_that_never_close_take_no_long_time(unit):
    start = time.process_time()
    assert split_text(f"Jo\n{unit * 20_000}x").words[0] == "Jo"
    assert time.process_time() - start < 5


def test_a_text_scores_against_its_copy_in_which_the_marks_are_words():
    original = "**Ines** left. _She_ ran."
    raw = as_document(original).with_mentions([(0, 1), (3, 4)]).with_labels([0, 0])
    marked = Document("text", "", split_marked(original, ()))
    assert marked.text.words[5:8] == ("_", "She", "_")
    marked = marked.with_mentions([(1, 2), (5, 8)]).with_labels([0, 0])
    assert score([raw], [marked])["conll"] == score([marked], [raw])["conll"] == pytest.approx(1)
