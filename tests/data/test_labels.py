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
