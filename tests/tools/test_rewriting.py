"""A pronoun gives way to a name only where the result is good English with the same meaning."""

import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from corefadapt import CorefAdaptWarning, entities, replace_pronouns, write
from corefadapt.data.formats.inline import parse
from support.marking import marked

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")

LINES = Path(__file__).with_name("hard_sentences.tsv").read_text(encoding="utf-8").splitlines()
HARD = [line.replace("\\n", "\n").split("\t") for line in LINES if not line.startswith("#")]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (
            " {Nadia Kerr|a}  left.\r\n\r\n{She|a} missed {{her|a} brother|b}.\n",
            " Nadia Kerr  left.\r\n\r\nNadia Kerr missed Nadia Kerr's brother.\n",
        ),
        ("{Ada|a} missed {her|a} brother.", "Ada missed Ada's brother."),
        ("{Ada|a} left. We saw {her|a} there.", "Ada left. We saw Ada there."),
        ("{Ada|a} won. We gave {her|a} the cup.", "Ada won. We gave Ada the cup."),
        (
            "{The dog|d} ran. We fed {it|d}. {It|d} ate.",
            "The dog ran. We fed the dog. The dog ate.",
        ),
        ("We got {a lamp|l} and sold {it|l}.", "We got a lamp and sold the lamp."),
        ("{The boys|b} fed {their|b} dog.", "The boys fed the boys' dog."),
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
        (
            "{The lift|l} stuck. {It|l} needs new ropes.",
            "The lift stuck. The lift needs new ropes.",
        ),
        ("We got {the pots|p}. {They|p}'re heavy.", "We got the pots. The pots are heavy."),
        ("{iTunes|i} crashed. {It|i} froze.", "iTunes crashed. iTunes froze."),
        ("{A boy|b} rang. {He|b} is called {Kit|b}.", "A boy rang. The boy is called Kit."),
        ("{My aunt|a} rang. {She|a} is ill.", "My aunt rang. My aunt is ill."),
        ("{Ada|a} hurt {herself|a}, and {I|i} saw.", "Ada hurt herself, and I saw."),
        ("{She|a} is {a doctor|a}. {He|b} met {his|b} aunt.", "She is a doctor. He met his aunt."),
        ("Prices {rose|e}. {It|e} hurt.", "Prices rose. It hurt."),
    ],
)
def test_pronouns_become_names_and_all_else_stays(given, expected):
    assert replace_pronouns(marked(given)) == expected


def test_a_corpus_without_its_spacing_is_printed_a_sentence_a_line():
    assert replace_pronouns(parse("[Ada|a] left .\n[She|a] ran .")) == "Ada left.\nAda ran.\n"


@pytest.mark.parametrize(
    "given",
    [
        "{It|a} is plain {that we lost|a}.",
        "{A client|a} wrote. {They|a} want more.",
        "{Nobody|a} said that {they|a} knew.",
        "{Ada|a} rang. The gift made {her|a} glad.",
        "{Ada|a} asked. We let {{her|a} work|w} late.",
        "{Ada|a} won. We gave {her|a} {flowers|f}.",
        "{The boys|b} lost {their|b} way.",
        '"{My van|v} is stuck," said Ada. Tom towed {it|v}.',
        "We found {a map of {her|a} farm|m}. {It|m} was torn.",
        "Ben: How is {your aunt|a}?\nAda: {She|a} is well.\nBen: I am glad.",
        "{Ada|a} came. {The woman who lost {{her|a} bag|b}|a} wept.",
        "{A man|a} met {another man|b}. {He|a} bowed.",
        "{MILL OWNER|a} FINED\n\nThe court heard {him|a} out.",
        "Only {Ada|a} thinks {she|a} won.",
        "{Ada|a} left. We thanked {him|a}.",
        "{The new|a} `Parser` is slow. {It|a} reads lines.",
        "{A few guests|a} stayed. {They|a} helped.",
        "{A dog|a} is loyal. {It|a} needs walks.",
        "{A dog|a} needs walks. {It|a} sleeps late.",
    ],
)
def test_a_pronoun_stays_where_a_name_could_garble(given):
    document = marked(given)
    assert replace_pronouns(document) == document.text.original


@pytest.mark.parametrize("row", HARD, ids=lambda row: row[0][:30])
def test_hard_model_written_sentences(row):
    document = marked(row[0])
    assert replace_pronouns(document) == (row[1] if row[1:] else document.text.original)


def test_a_name_given_to_a_chain_is_used():
    document = replace(marked("{She|a} ran, and we lost {her|a}."), names=("Ada", "Ada"))
    assert replace_pronouns(document) == "Ada ran, and we lost Ada."


def test_one_warning_counts_the_pronouns_left_in_all_documents(tmp_path):
    documents = [marked("{Ada|a} left. {She|a} ran. It rained."), marked("He hid his hat.")]
    with pytest.warns(CorefAdaptWarning, match="left.*: 3 of 4") as caught:
        write(documents, tmp_path / "out.txt")
    assert len(caught) == 1


def test_there_is_no_warning_if_none_is_left():
    with warnings.catch_warnings(action="error"):
        replace_pronouns(marked("{Ada|a} left. {She|a} ran."))


def test_most_of_the_samples_pronouns_are_replaced(sample, tmp_path):
    with pytest.warns(CorefAdaptWarning) as caught:
        write(sample, tmp_path / "out.txt")
    left, _, pronouns = str(caught[0].message).split()[-3:]
    assert int(left) < int(pronouns) / 2


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("We met {Anne-\nMarie Roe|a}", "Anne-Marie Roe"),
        ("We met [{Ada](ada.md) Roe|a}", "Ada Roe"),
        ("We met {the [new cook|a}](https://a.org/cook)", "the new cook"),
        ("We met {the old[^1] <!-- who? --> cook|a}", "the old cook"),
        ("> We met {the old\n> cook|a}", "the old cook"),
        ("We met {the `my_func` helper|a}", "the `my_func` helper"),
        ("We met {the **old** `x*y` helper|a}", "the old `x*y` helper"),
    ],
)
def test_a_name_keeps_its_inline_code_and_no_other_markup(typed, name):
    """The phrases are model-written."""
    document = marked(typed + ". We thanked {her|a}.")
    assert replace_pronouns(document).endswith(f". We thanked {name}.")
    assert entities(document)[0].name == name
