from dataclasses import replace

import pytest

from corefadapt import CorefAdaptError, Document, Mention, Text, score, train, write
from corefadapt.data.checking import check_document

WORDS = ("Ada", "left", ".", "She", "ran")


def document(text=None, mentions=((0, 1), (3, 4)), make=Mention):
    spans = tuple(make(*span) for span in mentions)
    return Document("note", "news", text or Text(WORDS, (0, 3)), spans, (0,) * len(spans))


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (document(Text("Ada left")), "no words"),
        (document(Text(WORDS, (3,))), "begin at 0"),
        (document(Text(WORDS, (0, 5))), "below the 5 words"),
        (document(Text(WORDS, speakers=("A", "B"))), "2 speakers for 5 words"),
        (document(mentions=[(3, 3)]), "from 3 to 3 is empty"),
        (document(mentions=[(4, 6)]), "out of range"),
        (document(make=lambda *span: span), "not a Mention"),
    ],
)
def test_a_faulty_document_is_refused_with_its_name_and_the_cause(faulty, cause):
    with pytest.raises(CorefAdaptError, match=f"note: .*{cause}"):
        check_document(faulty)


def test_training_refuses_mentions_out_of_order(sample):
    backwards = replace(sample[0], mentions=sample[0].mentions[::-1])
    with pytest.raises(CorefAdaptError, match="out of order"):
        train([backwards])


def test_plain_pairs_serve_as_mentions():
    assert document().with_mentions([(3, 4), (0, 1)]).mentions == document().mentions


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ("sample", "load_corpus"),
        (document(), r"in \[ \]"),
        ([document(mentions=[(4, 9)])], "range"),
    ],
)
def test_every_entry_point_explains_what_it_takes(given, remedy, tmp_path):
    for call in (train, lambda x: score(x, x), lambda x: write(x, tmp_path / "out.jsonl")):
        with pytest.raises(CorefAdaptError, match=remedy):
            call(given)
    assert not list(tmp_path.iterdir())


def test_a_repeated_name_is_not_scored():
    with pytest.raises(CorefAdaptError, match="repeated in the response"):
        score([document()], [document(), document()])
