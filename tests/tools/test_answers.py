"""The table of entities, the text without pronouns, and the cast."""

import csv
import re
from dataclasses import replace

import pytest

from corefadapt import CorefAdaptError, Document, Mention, Text, entities, replace_pronouns, write
from corefadapt.data.annotate.plain import as_document
from corefadapt.data.formats.inline import parse

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")


def marked(notation):
    """Plain text, in which {words|chain} are mentions. They may nest."""
    original, opened, spans = "", [], {}
    for piece in re.split(r"(\{|\|\w\})", notation):
        if piece == "{":
            opened.append(len(original))
        elif re.fullmatch(r"\|\w\}", piece):
            spans[opened.pop(), len(original)] = piece[1]
        else:
            original += piece
    document = as_document(original)
    starts, ends = map(list, zip(*document.text.offsets, strict=True))
    chains = {Mention(starts.index(a), ends.index(b) + 1): c for (a, b), c in spans.items()}
    bare = document.with_mentions(chains)
    return bare.with_labels(chains[mention] for mention in bare.mentions)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            " {Nadia Kerr|a}  left.\r\n\r\n{She|a} missed {{her|a} brother|b}.\n",
            " Nadia Kerr  left.\r\n\r\nNadia Kerr missed Nadia Kerr's brother.\n",
        ),
        ("{Ada|a} missed {her|a} brother.", "Ada missed Ada's brother."),
        ("{Ada|a} left. We saw {her|a} there.", "Ada left. We saw Ada there."),
        ("{Ada|a} won. We gave {her|a} {flowers|f}.", "Ada won. We gave Ada flowers."),
        (
            "{The dog|d} ran. We fed {it|d}. {It|d} ate.",
            "The dog ran. We fed the dog. The dog ate.",
        ),
        ("We got {a lamp|l} and sold {it|l}.", "We got a lamp and sold the lamp."),
        ("{The boys|b} lost {their|b} way.", "The boys lost the boys' way."),
        (
            "{Lisbon, where we met|l}, has {its|l} trams.",
            "Lisbon, where we met, has Lisbon's trams.",
        ),
        ("{Kerr|a} is {Nadia Kerr|a}. {She|a} won.", "Kerr is Nadia Kerr. Nadia Kerr won."),
        (
            "{Ada|a} rang {{her|a} son|b}. {He|b} ran.",
            "Ada rang Ada's son. Ada's son ran.",
        ),
        ("{Ada|a} left. _{She|a}_ ran.", "Ada left. _Ada_ ran."),
        ("{The _old_ mill|m} shut. We saw {it|m}.", "The _old_ mill shut. We saw the old mill."),
        ("_{Mr_. Roe|r} left. We saw {him|r}.", "_Mr_. Roe left. We saw Mr. Roe."),
        ("{The A* rule|r} won. We use {it|r}.", "The A* rule won. We use the A* rule."),
        ("{Ada|a} hurt {herself|a}, and {I|i} saw.", "Ada hurt herself, and I saw."),
        ("{She|a} is {a doctor|a}. {He|b} met {his|b} aunt.", "She is a doctor. He met his aunt."),
        ("Prices {rose|e}. {It|e} hurt.", "Prices rose. It hurt."),
    ],
)
def test_pronouns_become_names_and_all_else_stays(given, expected):
    assert replace_pronouns(marked(given)) == expected


def test_a_corpus_without_its_spacing_is_printed_a_sentence_a_line():
    assert replace_pronouns(parse("[Ada|a] left .\n[She|a] ran .")) == "Ada left.\nAda ran.\n"


def test_entities_have_names_counts_and_places_and_the_most_mentioned_come_first():
    document = marked("We saw {a tram|t}.\n{It|l} was {Lisbon|l}, and {the city|l} was {Lisbon|l}.")
    typed = replace(document, types=("object", *["place"] * 4))
    assert [
        (e.name, e.type, len(e.mentions), e.wordings, e.first_place) for e in entities(typed)
    ] == [
        ("Lisbon", "place", 4, ("Lisbon", "It", "the city"), "line 2, column 1"),
        ("a tram", "object", 1, ("a tram",), "line 1, column 8"),
    ]
    assert entities(replace(document, names=("Tram 28", *[""] * 4)))[1].name == "Tram 28"


def test_underscores_that_a_corpus_has_in_a_word_stay_in_its_name():
    document = Document("code", "code", Text(("__init__", "ran")), (Mention(0, 1),), (0,))
    assert entities(document)[0].name == "__init__"


@pytest.mark.parametrize("extension", ["txt", "csv", "html", "jsonl"])
def test_no_documents_do_not_empty_a_file(extension, tmp_path):
    write([marked("{Ada|a} said {she|a} won.")], path := tmp_path / f"out.{extension}")
    before = path.read_bytes()
    with pytest.raises(CorefAdaptError, match="no documents to write"):
        write([], path)
    assert path.read_bytes() == before


def test_a_speakers_chain_has_the_speakers_name():
    document = marked("Anna: {I|a} won.\nBen: {You|a} did, and {I|b} lost.")
    assert [entity.name for entity in entities(document)] == ["Anna", "Ben"]


def test_the_table_keeps_text_from_becoming_a_formula(tmp_path):
    document = replace(marked('{=SUM(1, "é")|a} and {@ada|b}'), name="-1")
    write([document], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["document"], row["wordings"]) for row in csv.DictReader(file)]
    assert rows == [("'-1", '\'=SUM(1, "é")'), ("'-1", "'@ada")]


def test_the_page_opens_with_the_cast_which_leads_to_the_chains(tmp_path):
    document = marked("{Tom|t} met {Ada <b>|a}. {She|a} saw {him|t}, and {she|a} left.")
    write([replace(document, types=("<i>",) * 5)], tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8").partition("<main>")[2]
    cast, _, text = page.partition('class="chain-view')
    assert re.findall(r'href="#(.*?)".*?<bdi>(.*?)</bdi>', cast) == [
        ("d1-2", "Ada &lt;b&gt;"),
        ("d1-1", "Tom"),
    ]
    assert re.findall(r' id="(.*?)"', text) == ["d1-1", "d1-2"]
    assert "<i>&lt;i&gt;</i>" in text


def test_several_strings_are_written_together(tmp_path):
    documents = [marked("{Ada|a} said {she|a} won."), marked("{Tom|a} said {he|a} lost.")]
    write(documents, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == (
        "==> text <==\nAda said Ada won.\n\n==> text-2 <==\nTom said Tom lost."
    )
