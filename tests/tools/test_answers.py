"""The table of entities, the cast, and the files that hold answers."""

import csv
import re
from dataclasses import replace

import pytest

from corefadapt import CorefAdaptError, Document, Mention, Text, entities, write
from corefadapt.lab import parse
from support.marking import marked

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")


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


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("{The site|a} is {eBay|a}.", "eBay"),
        ("{The craft|a} was {Apollo 11|a}.", "Apollo 11"),
        ("We watched {Doctor Who|a}.", "Doctor Who"),
        ("{The A* rule|a} won.", "The A* rule"),
    ],
)
def test_a_name_is_known_and_kept_whole(given, name):
    assert entities(marked(given))[0].name == name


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


def test_another_languages_pronoun_is_no_name():
    text = "Un soir, [son frère Étienne|e] frappa à la porte.\n[Il|e] avait une lettre."
    assert [entity.name for entity in entities(parse(text))] == ["son frère Étienne"]
