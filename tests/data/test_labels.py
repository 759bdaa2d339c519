"""Text that nobody has labelled yet is told from text that has nothing to mark."""

import warnings
from dataclasses import replace

import pytest

from corefadapt import CorefAdaptError, CorefAdaptWarning, load_corpus
from corefadapt.data.formats.inline import parse
from corefadapt.data.guidelines import marks_singletons
from corefadapt.data.labels import learnable

pytestmark = pytest.mark.filterwarnings("error::corefadapt.CorefAdaptWarning")


def first_third(document):
    return document.keeping(m.end <= len(document.text.words) // 3 for m in document.mentions)


def sizes(documents):
    return [(document.name, len(document.text.words)) for document in documents]


@pytest.fixture(params=["fiction", "howto", "news", "dialogue"])
def five(request, sample):
    return sample.by_domain()[request.param][:5]


@pytest.mark.parametrize("singletons", [True, False])
def test_documents_without_labels_are_skipped_by_name(five, singletons):
    done = [d if singletons else d.without_singletons() for d in five[:2]]
    with pytest.warns(CorefAdaptWarning, match=f"3 labelled .* no labels: {five[2].name}, "):
        kept = learnable([*done, *(d.with_mentions([]) for d in five[2:])], "labelled")
    assert sizes(kept) == sizes(done)


def test_labels_that_stop_are_used_to_the_end_of_their_sentence(five):
    begun = [first_third(document) for document in five]
    with pytest.warns(CorefAdaptWarning, match="only as far as the labels go"):
        kept = learnable(begun, "labelled", spans_do=True)
    for whole, part in zip(begun, kept, strict=True):
        last = max(mention.end for mention in whole.mentions)
        size = min(start for start in whole.text.sentence_starts if start >= last)
        assert part.text.words == whole.text.words[:size]
        assert part.chains() == whole.chains()
        assert part.text.syntax.heads == whole.text.syntax.heads[:size]
    assert learnable(kept, "labelled", spans_do=True) == kept


def test_spans_that_were_never_linked_teach_spans_alone(five):
    given = [*five[:4], five[4].with_mentions(five[4].mentions)]
    with pytest.warns(CorefAdaptWarning, match=f"no chains: {five[4].name}"):
        assert sizes(learnable(given, "labelled")) == sizes(five[:4])
    assert sizes(learnable(given, "labelled", spans_do=True)) == sizes(five)


def test_a_short_dialogue_without_a_chain_is_evidence():
    texts = "Call [Jo|a] . Calling [her|a] .", "Who is calling ? Sam Reed . Answer the call ."
    given = [replace(parse(text), name=text) for text in texts]
    assert sizes(learnable(given, "labelled")) == sizes(given)


def test_the_mark_of_being_done_decides(sample):
    empty, draft = replace(sample[1].with_mentions([]), done=True), replace(sample[2], done=False)
    with pytest.warns(CorefAdaptWarning, match=f"not marked as done: {draft.name}"):
        assert sizes(learnable([sample[0], empty, draft], "labelled")) == sizes(sample[:2])
    with pytest.raises(
        CorefAdaptError, match=f"no labelled document is marked as done.*{draft.name}"
    ):
        learnable([draft], "labelled")


@pytest.mark.parametrize(("name", "most_lost"), [("litbank", 0), ("mudoco", 1), ("sample", 0)])
def test_finished_corpora_are_used_whole(name, most_lost, mirror):
    with warnings.catch_warnings(action="ignore"):
        corpus = load_corpus(name)
        lost = set(sizes(corpus)) - set(sizes(learnable(corpus, "source")))
    assert len(lost) <= most_lost


@pytest.mark.parametrize(
    ("alone", "linked", "marks"),
    [(0, 5, False), (1, 8, False), (4, 96, False), (1, 2, True), (6, 42, True), (7, 41, True)],
)
def test_a_few_strays_are_no_convention(alone, linked, marks):
    text = " ".join(["[it]"] * alone + [f"[it|c{n}] [it|c{n}]" for n in range(linked)])
    assert marks_singletons([parse(text)]) == marks


def skipping(document, first, last):
    """The document with no labels in these sentences, and the words of the others."""
    start, end = (document.text.sentence_starts[number] for number in (first, last + 1))
    labelled = document.keeping(not start <= m.start < end for m in document.mentions)
    return labelled, document.text.words[:start] + document.text.words[end:]


def quoted(document):
    return [list(map(document.text.quote, chain)) for chain in document.chains()]


@pytest.mark.parametrize("singletons", [True, False])
@pytest.mark.parametrize(("first", "last"), [(0, 3), (2, 5)], ids=["start", "middle"])
def test_a_skipped_stretch_is_left_out_and_named(five, first, last, singletons):
    given, words = zip(*(skipping(document, first, last) for document in five), strict=True)
    given = [document if singletons else document.without_singletons() for document in given]
    with pytest.warns(CorefAdaptWarning, match=rf"left out: {five[0].name} \(sentences \d+-\d+ of"):
        kept = learnable(given, "labelled", spans_do=singletons)
    for whole, part, rest in zip(given, kept, words, strict=True):
        assert part.text.words == rest if singletons else len(part.text.words) <= len(rest)
        assert quoted(part) == quoted(whole)


def test_trees_chains_and_the_name_of_the_gap_fit_the_sentences_that_are_left(sample):
    whole = sample.by_domain()["fiction"][0]
    labelled, _ = skipping(whole, 1, 3)
    with pytest.warns(CorefAdaptWarning, match=r"\(sentences 2-4 of "):
        (part,) = learnable([replace(labelled, drafted=True)], "labelled")

    def heads(document):
        return [document.text.words[head] for head in document.known_heads().values()]

    assert (heads(part), quoted(part), part.drafted) == (heads(labelled), quoted(labelled), True)
    assert sizes(learnable([replace(labelled, done=True)], "labelled")) == sizes([whole])


def test_pronouns_show_a_gap_in_a_short_text_whose_labels_have_none():
    document = parse("[Jo|j] came in .\nShe saw Sam , and he waved to her .\n[Jo|j] sat down .")
    with pytest.warns(CorefAdaptWarning, match="sentences 2 of 3"):
        (part,) = learnable([document], "labelled")
    assert (len(part.text.words), quoted(part)) == (8, [["Jo", "Jo"]])


def test_guidelines_that_mark_no_people_leave_no_gap_where_only_people_are():
    people = "She told him that they knew her , and he said so .\n" * 8
    document = parse(f"She loves [Rome|r] .\n{people}He left [Rome|r] and [Italy] .")
    assert sizes(learnable([document], "labelled")) == sizes([document])


@pytest.mark.parametrize("name", ["gum", "ontogum", "litbank", "craft", "sample"])
def test_six_finished_documents_seem_to_have_no_skipped_stretch(name, mirror):
    with warnings.catch_warnings(action="ignore"):
        corpus = load_corpus(name)
        for first in range(0, len(corpus), 6):
            six = corpus[first : first + 6]
            for whole, part in zip(six, learnable(six, "labelled"), strict=True):
                assert part.text.words == whole.text.words[: len(part.text.words)]
