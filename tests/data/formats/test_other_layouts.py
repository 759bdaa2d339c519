"""The JSON objects of fastcoref and PreCo, and values of other types than ours."""

import json

import pytest

from corefadapt import CorefAdaptError, CorefAdaptWarning, score
from corefadapt.data import formats
from corefadapt.data.annotate.plain import as_document
from support.corpus_files import make

TEXT = "😀 Ines's well-off aunt left. _She_ can't stay."
WORDS = "😀 Ines 's well-off aunt left . / _ She _ ca n't stay ."
AUNT = make(WORDS, [[(1, 5), (8, 9)]], name="aunt")
COOK = make("Jo hid . / He ran .", [[(0, 1), (3, 4)]], name="cook")
PRECO = {
    "id": "dev_7",
    "sentences": [["Jo", "saw", "a", "cat"], [" "], ["It", "hid"]],
    "mention_clusters": [[[0, 2, 4], [2, 0, 1]], [[0, 0, 1]]],
}


def fastcoref(text, *spans):
    strings = [[text[start:end] for start, end in spans]]
    return {"text": text, "clusters": [spans], "clusters_strings": strings}


OF_AUNT, OF_COOK = fastcoref(TEXT, (2, 22), (30, 33)), fastcoref("Jo hid. He ran.", (0, 2), (8, 10))


@pytest.fixture
def load(tmp_path):
    def load(*records):
        (tmp_path / "out.json").write_text("\n".join(map(json.dumps, records)))
        return formats.read(tmp_path / "out.json")

    return load


def quoted(document):
    return [list(map(document.text.quote, chain)) for chain in document.chains()]


def test_fastcoref_counts_the_characters_of_a_string(load):
    (document,) = load(OF_AUNT)
    assert quoted(document) == [["Ines 's well - off aunt", "She"]]
    assert document.text.original == TEXT


def test_fastcoref_counts_the_items_of_a_list(load):
    (document,) = load(fastcoref(list(COOK.text.words), (0, 1), (3, 4)))
    assert (document.text, document.chains()) == (COOK.text, COOK.chains())


def test_its_training_files_count_tokens_and_include_the_end(load):
    record = {"tokens": COOK.text.words, "speakers": list("aaabbb"), "clusters": [[[0, 0], [3, 3]]]}
    (document,) = load(record)
    assert (quoted(document), document.text.speakers) == ([["Jo", "He"]], tuple("aaabbb"))


@pytest.mark.parametrize(
    ("records", "how"), [((OF_AUNT, OF_COOK), "by order"), ((OF_COOK, OF_AUNT), "by their text")]
)
def test_texts_without_names_find_their_keys_in_any_order(load, records, how):
    with pytest.warns(CorefAdaptWarning, match=how):
        assert score([AUNT, COOK], load(*records))["conll"] == pytest.approx(1)


def test_a_text_that_was_not_resolved_counts_as_empty(load):
    with pytest.warns(CorefAdaptWarning) as said:
        assert score([AUNT, COOK], load(OF_COOK))["conll"] == pytest.approx(2 / 3)
    assert any(str(note.message).endswith("count as empty: aunt") for note in said)


def test_a_long_text_is_known_by_its_start(load):
    (document,) = load(fastcoref("Jo hid. He ran." + " " * 70_000, (0, 2), (8, 10)))
    assert quoted(document) == [["Jo", "He"]]


def test_a_null_span_is_dropped_with_a_note(load):
    with pytest.warns(CorefAdaptWarning, match="null.*: 1"):
        (document,) = load({"text": "Jo hid.", "clusters": [[None, [0, 2]]]})
    assert quoted(document) == [["Jo"]]


def test_preco_counts_within_sentences(load):
    with pytest.warns(CorefAdaptWarning, match="empty words"):
        (document,) = load(PRECO)
    assert (document.name, quoted(document)) == ("dev_7", [["Jo"], ["a cat", "It"]])


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (OF_COOK | {"text": "So Jo hid. He ran."}, "gives 'So' but"),
        (OF_COOK | {"clusters": [[[0, 99]]]}, "15 characters"),
        (OF_COOK | {"clusters": [["Jo", "He"]]}, "not a span"),
        (OF_COOK | {"text": 3}, "neither a string"),
        ({"text": " ", "clusters": []}, "no words"),
        (PRECO | {"mention_clusters": [[[2, 1, 3]]]}, "out of range"),
        (PRECO | {"mention_clusters": [[[2, 1]]]}, r"\[sentence, start, end\]"),
    ],
)
def test_a_fault_is_refused_with_its_line(load, record, cause):
    with pytest.raises(CorefAdaptError, match=f"out.json:1: .*{cause}"):
        load(record)


@pytest.mark.parametrize(("value", "read"), [(0, "0"), (2019, "2019"), (2.0, "2"), (1.5, "1.5")])
def test_a_domain_or_a_split_may_be_a_number(load, value, read):
    (document,) = load(formats.to_record(COOK) | {"domain": value, "split": value})
    assert (document.domain, document.split) == (read, read)


def test_whole_numbers_may_have_a_point(load):
    document = as_document("Jo  and Al hid.").with_mentions([(0, 3, ((1, 2),))])
    (read,) = load(json.loads(json.dumps(formats.to_record(document)), parse_int=float))
    assert (read, read.text.offsets) == (document, document.text.offsets)
