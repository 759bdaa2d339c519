import warnings
from collections import Counter

import pytest

from corefadapt.data.datasets import CorpusUnavailable, load_corpus, statistics
from corefadapt.data.datasets.sample import sample_vectors
from corefadapt.data.formats import inline
from corefadapt.errors import CorefAdaptError

MASKED = "all underscores, which were skipped: 18"


@pytest.mark.parametrize(
    ("name", "expected", "said"),
    [
        ("gum", (15, 237, 233_926, 65_473), [MASKED]),
        ("ontogum", (15, 237, 233_926, 30_712), [MASKED, "first mark was kept: 7"]),
        ("litbank", (1, 100, 210_532, 29_103), []),
        ("mudoco", (6, 7_341, 301_902, 67_008), ["first mark was kept: 5"]),
        ("craft", (1, 63, 553_285, 79_084), ["parsed afresh: 63", "first mark was kept: 3"]),
        ("tne", (4, 1_509, 238_897, 53_699), []),
        ("narc", (1, 357, 257_658, 77_570), []),
        ("democrat", (1, 93, 58_794, 15_348), []),
        ("openboek", (1, 9, 103_522, 23_633), []),
    ],
)
def test_the_named_corpora_have_their_known_sizes(name, expected, said, mirror):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        corpus = load_corpus(name)
    counts = statistics(corpus)
    sizes = (len(counts["domains"]), counts["documents"], counts["tokens"], counts["mentions"])
    assert sizes == expected
    assert all(any(part in str(warning.message) for warning in warned) for part in said)
    assert {d.split for d in corpus} == {"train", "dev", "test"}
    if name == "tne":
        assert {d.domain for d in corpus if d.split == "test"} == {"books", "forum", "reviews"}
    if name == "gum":
        assert (counts["entities"], counts["singletons"]) == (34_017, 24_813)
    if name == "craft":
        assert counts["entities"] == 16_699
        assert Counter(d.split for d in corpus) == {"train": 39, "dev": 7, "test": 17}


def test_the_sample_has_four_domains_and_syntax(sample):
    assert [len(documents) >= 8 for documents in sample.by_domain().values()] == [True] * 4
    assert all(len(d.text.syntax.heads) == len(d.text.words) for d in sample)


def test_statistics_count_each_domain():
    corpus = [inline.parse("[Jo|j] fed [[her|j] cat].", "a", "x"), inline.parse("Hello", "b", "y")]
    first = {"documents": 1, "tokens": 5, "mentions": 3, "entities": 2, "singletons": 1}
    counts = statistics(corpus)
    assert counts["domains"]["x"] == first
    assert (counts["documents"], counts["tokens"]) == (2, 6)


@pytest.mark.parametrize("name", ["gumm", ""])
def test_an_unknown_corpus_lists_the_names(name):
    with pytest.raises(CorefAdaptError, match="sample, gum, ontogum, litbank, mudoco"):
        load_corpus(name)


def test_offline_a_named_corpus_is_unavailable():
    with pytest.raises(CorpusUnavailable, match="COREFADAPT_OFFLINE"):
        load_corpus("gum")


def test_every_word_of_the_sample_has_a_vector(sample):
    shapes = {name: rows.shape for name, rows in sample_vectors().items()}
    assert shapes == {document.name: (len(document.text.words), 96) for document in sample}
