"""brat standoff, in and out."""

import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefadapt import CorefAdaptError, CorefAdaptWarning, Mention, load_corpus, score, write
from corefadapt.data.annotate.plain import as_document

TEXT = "Ada  Byrne’s cat left.\nShe met the\nmayor, a friend of hers."
SPANS = [
    "T1\tMention 0 10\tAda  Byrne",
    "T2\tPerson 23 26\tShe",
    "T3\tMention 31 34;35 40\tthe mayor",
    "T4\tMention 42 58\ta friend of hers",
    "T5\tMention 54 58\thers",
]
CHAINS = [["Ada Byrne", "She", "hers"], ["the mayor"], ["a friend of hers"]]
LINKED = [*SPANS, "*\tCoref T1 T2 T5"]


def saved(folder, lines, text=TEXT, ending="\n"):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes("".join(line + ending for line in lines).encode())
    return folder


def chains(document):
    return [list(map(document.text.quote, chain)) for chain in document.chains()]


@pytest.mark.parametrize("place", ["", "a.ann", "a.txt"])
@pytest.mark.parametrize(
    "links",
    [
        ["*\tCoref T1 T2 T5"],
        ["*\tAlias T1 T2 T5"],
        ["*\tSame_as T1 T2", "R1\tAlias Arg1:T5 Arg2:T2"],
        ["*\tCoref T1 T2", "*\tCoreference T5 T2"],
        ["R1\tCoref Arg1:T2 Arg2:T1\t", "R2\tcoref Anaphor:T5 Antecedent:T2"],
    ],
)
def test_chains_are_equivalences_or_relations(tmp_path, links, place):
    with warnings.catch_warnings(action="error"):
        (document,) = load_corpus(saved(tmp_path, links + SPANS) / place)
    assert (document.name, chains(document)) == ("a", CHAINS)


@pytest.mark.parametrize("line", ["R1\tAppos Arg1:T4 Arg2:T3", "*\tApposition T3 T4"])
def test_other_relations_join_nothing_and_are_named(tmp_path, line):
    with pytest.warns(CorefAdaptWarning, match="other than Coref.*Appos"):
        assert chains(load_corpus(saved(tmp_path, [*LINKED, line]))[0]) == CHAINS


@pytest.mark.parametrize("text", [TEXT.replace("\n", "\r\n"), f"\ufeff{TEXT}", f"{TEXT}\n\n"])
def test_a_text_that_an_editor_saved_again_still_fits(tmp_path, text):
    assert chains(load_corpus(saved(tmp_path, LINKED, text, "\r\n"))[0]) == CHAINS


def test_a_text_whose_accents_were_decomposed_still_fits(tmp_path):
    lines = ["T1\tMention 0 3\tZoë", "T2\tMention 9 12\tShe", "*\tCoref T1 T2"]
    (document,) = load_corpus(saved(tmp_path, lines, "Zoe\u0308 hid. She ran."))
    assert chains(document) == [["Zoë", "She"]]


def test_a_word_is_cut_where_a_mention_ends_inside_it(tmp_path):
    (document,) = load_corpus(saved(tmp_path, ["T1\tMention 0 2\tUS"], "USborn Ada"))
    assert (document.text.words, chains(document)) == (("US", "born", "Ada"), [["US"]])


@pytest.mark.parametrize(
    ("lines", "text", "message"),
    [
        (SPANS, f"Dear {TEXT}", r"a.ann:1: the offsets give 'Dear Ada  '"),
        (["T1\tMention 50 900"], TEXT, "a.ann:1: the offsets"),
        ([*SPANS, "*\tCoref T1 T9"], TEXT, "a.ann:6: 'T9' names no span"),
        ([*SPANS, "T1\tMention 0 3\tAda"], TEXT, "a.ann:6: T1 is used twice"),
        (["T1\tMention 3 5\t"], TEXT, "covers no word"),
        (["T1\tMention 0\tAda"], TEXT, "no line of brat"),
        ([], " ", "a.txt is empty"),
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, lines, text, message):
    with pytest.raises(CorefAdaptError, match=message):
        load_corpus(saved(tmp_path, lines, text))


@pytest.mark.parametrize("quote", ["the mayor", "themayor", "the\\nmayor", "the\nmayor"])
def test_a_span_may_run_over_a_line_break(tmp_path, quote):
    lines = [f"T3\tMention 31 40\t{quote}" if line[:2] == "T3" else line for line in LINKED]
    assert chains(load_corpus(saved(tmp_path, lines))[0]) == CHAINS


def test_a_repeated_line_is_read_once(tmp_path):
    with pytest.warns(CorefAdaptWarning, match="repeated lines.*: 6"):
        assert chains(load_corpus(saved(tmp_path, LINKED * 2))[0]) == CHAINS


def test_of_two_spans_on_the_same_words_the_linked_one_counts(tmp_path):
    (document,) = load_corpus(saved(tmp_path, ["T9\tMention 23 26\tShe", *LINKED]))
    assert chains(document) == CHAINS


@pytest.mark.parametrize(("unit", "ada", "she"), [("UTF-16", 4, 16), ("bytes", 7, 21)])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_offsets_may_count_other_units(tmp_path, unit, ada, she, ending):
    lines = [f"T1\tX {ada} {ada + 3}\tAda", f"T2\tX {she} {she + 3}\tShe", "*\tCoref T1 T2"]
    with pytest.warns(CorefAdaptWarning, match=f"count {unit}"):
        (document,) = load_corpus(saved(tmp_path, lines, f"😀é Ada ran 🐈.{ending}She hid."))
    assert chains(document) == [["Ada", "She"]]


def typed_spans(*kinds):
    places = ["0 10\tAda  Byrne", "23 26\tShe", "35 40\tmayor"] * 2
    return [f"T{n}\t{kind} {places[n]}" for n, kind in enumerate(kinds)]


@pytest.mark.parametrize(
    ("kinds", "types"),
    [
        (["PROP_PER", "PRON_PER", "NOM_ORG", "Ada-0", "Ada-0", "mayor-1"], ("PER", "PER", "ORG")),
        (["chain1", "chain1", "chain2"], ()),
        (["7", "7", "person"], ("", "", "person")),
    ],
)
def test_numbered_types_are_chains(tmp_path, kinds, types):
    with pytest.warns(CorefAdaptWarning, match="numbered span types") as said:
        (document,) = load_corpus(saved(tmp_path, typed_spans(*kinds)))
    assert (chains(document), document.types) == ([["Ada Byrne", "She"], ["mayor"]], types)
    assert len(said) == 1


@pytest.mark.parametrize("kinds", [("person",) * 3, ("PER", "PER", "CO2")])
def test_types_of_entity_join_nothing(tmp_path, kinds):
    with pytest.warns(CorefAdaptWarning, match="no links"):
        (document,) = load_corpus(saved(tmp_path, typed_spans(*kinds)))
    assert (document.labels, document.types) == ((0, 1, 2), kinds)


def test_links_are_written_as_relations_beside_the_configuration(tmp_path):
    write(load_corpus(saved(tmp_path, LINKED)), folder := tmp_path / "new", format="brat")
    lines = (folder / "a.ann").read_text().splitlines()
    assert lines[5:] == ["R1\tCoref Arg1:T2 Arg2:T1", "R2\tCoref Arg1:T5 Arg2:T2"]
    assert {path.stem for path in folder.glob("*.conf")} == {"annotation", "tools", "visual"}


def test_an_annotation_without_its_text_is_refused(tmp_path):
    (saved(tmp_path, SPANS) / "a.txt").unlink()
    with pytest.raises(CorefAdaptError, match=r"a\.txt is missing"):
        load_corpus(tmp_path)


@given(st.text("aB .,’\n\r\t\u2028\u00a0é😀[|]", max_size=30), st.randoms(use_true_random=False))
def test_any_text_comes_back_byte_for_byte_with_its_chains(tmp_path_factory, text, random):
    document = as_document(f"Ada {text}")
    edges = range(len(document.text.words) + 1)
    document = document.with_mentions(sorted(random.sample(edges, 2)) for _ in range(4))
    document = document.with_labels(random.randrange(2) for _ in document.mentions)
    write([document], folder := tmp_path_factory.mktemp("brat"), format="brat")
    assert (folder / "text.txt").read_bytes() == f"Ada {text}".encode()
    (again,) = load_corpus(folder)
    assert again == replace(document, domain=again.domain)


def test_a_corpus_without_offsets_is_spelt_out_and_scores_as_itself(tmp_path, sample):
    with warnings.catch_warnings(action="ignore"):
        write(sample, tmp_path / "new", format="brat")
    with warnings.catch_warnings(action="error"):
        assert score(sample, load_corpus(tmp_path / "new"))["conll"] == pytest.approx(1)


def test_corrections_are_never_overwritten_and_a_failure_leaves_nothing(tmp_path):
    document = as_document("Ada left.").with_mentions([Mention(0, 1)])
    (folder := tmp_path / "mine").mkdir()
    with pytest.raises(CorefAdaptError, match="may hold your work"):
        write([replace(document, name="a")], saved(folder, LINKED), format="brat")
    assert chains(load_corpus(folder)[0]) == CHAINS
    with pytest.raises(CorefAdaptError, match="two documents would be"):
        write([replace(document, name=n) for n in ("a:", "a?")], tmp_path / "new", format="brat")
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("name", ["../up", "/top", "a/../../b", ".hidden", "end/"])
def test_no_name_leads_out_of_the_folder(tmp_path, name):
    document = replace(as_document("Ada left.").with_mentions([Mention(0, 1)]), name=name)
    with pytest.warns(CorefAdaptWarning, match="names were changed"):
        write([document], tmp_path / "new", format="brat")
    assert list(tmp_path.iterdir()) == [tmp_path / "new"]
    assert len(load_corpus(tmp_path / "new")) == 1
