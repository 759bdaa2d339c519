"""Strings, spaCy's documents and offsets, and scoring across tokenisers."""

import json
import re

import pytest

from corefadapt import Document, Mention, Text, load_corpus, read_plain_text, score, train, write
from corefadapt.errors import CorefAdaptError
from corefadapt.report.chains import chain_view

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")
STORY = "  Ada Byrne’s brother  called.\r\n\r\n“I’m late,” he said , and\nshe didn’t mind.\n"


@pytest.fixture(scope="module")
def model(sample):
    return train(sample.by_domain()["fiction"][:4])


def quoted(document):
    return [[STORY[slice(*document.text.characters(m))] for m in c] for c in document.chains()]


def test_a_string_resolves_as_its_file_does_with_offsets_into_it(model, tmp_path):
    (tmp_path / "story.txt").write_bytes(STORY.encode())
    found, from_file = model.resolve(STORY), model.resolve(read_plain_text(tmp_path / "story.txt"))
    assert {"he", "she"} <= {words for chain in quoted(found) for words in chain}
    assert quoted(from_file) == quoted(found)
    with pytest.raises(CorefAdaptError, match="no words"):
        model.resolve(" \n")


def test_the_outputs_keep_offsets_and_spacing(model, tmp_path):
    found = model.resolve(STORY)
    write([found], tmp_path / "out.jsonl")
    record = json.loads((tmp_path / "out.jsonl").read_text())
    assert record["text"] == load_corpus(tmp_path / "out.jsonl")[0].text.original == STORY
    assert [[STORY[a:b] for a, b in chain] for chain in record["cluster_offsets"]] == quoted(found)

    write([found], tmp_path / "out.conllu")
    written = (tmp_path / "out.conllu").read_text(encoding="utf-8")
    ranges = re.findall(r"TokenRange=(\d+):(\d+)", written)
    assert tuple(STORY[int(a) : int(b)] for a, b in ranges) == found.text.words
    assert "# text = “I’m late,” he said , and she didn’t mind." in written
    assert "said , and" in chain_view(found.with_mentions([])).html


def test_the_component_marks_the_callers_own_tokens(model, tmp_path):
    spacy = pytest.importorskip("spacy")
    model.save(tmp_path / "own.model")
    nlp = spacy.blank("en")
    expected = quoted(model.resolve(nlp(STORY)))
    nlp.add_pipe("corefadapt", config={"model": str(tmp_path / "own.model")})
    doc = nlp(STORY)
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(STORY)]
    assert len(doc.spans["coref_mentions"]) == sum(map(len, expected))
    groups = [[s.text for s in group] for key, group in doc.spans.items() if "clusters" in key]
    assert groups == [chain for chain in expected if len(chain) > 1] != []
    assert not nlp(" ").spans["coref_mentions"]


def tokenised(words, *spans):
    document = Document("d", "d", Text(tuple(words.split())))
    return document.with_mentions(Mention(*span) for span in spans).with_labels([0] * len(spans))


KEY = tokenised("Anglo-Saxons did n't lose their way", (0, 1), (4, 5))


@pytest.mark.parametrize(
    ("response", "recall", "precision"),
    [
        (tokenised("Anglo - Saxons didn't lose their way", (0, 3), (5, 6)), 1, 1),
        # As many words as the key, though not the same ones.
        (tokenised("Anglo- Saxons didn't lose their way", (0, 2), (4, 5)), 1, 1),
        (tokenised("Anglo - Saxons didn't lose their way", (2, 3), (5, 6)), 1 / 2, 1 / 2),
        (tokenised("Anglo - Saxons didn't lose their way", (0, 3), (2, 3), (5, 6)), 1, 2 / 3),
    ],
)
def test_spans_are_compared_by_their_characters(response, recall, precision):
    for key, given, expected in (KEY, response, recall), (response, KEY, precision):
        assert score([key], [given])["ceafm"]["recall"] == pytest.approx(expected)


def test_another_text_is_still_refused():
    with pytest.raises(CorefAdaptError, match="the same text"):
        score([KEY], [tokenised("Normans lost their way", (0, 1), (2, 3))])
