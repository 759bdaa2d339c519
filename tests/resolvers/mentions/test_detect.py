import json
from dataclasses import replace

import numpy as np
import pytest

from corefadapt.data.datasets import load_corpus
from corefadapt.data.document import Document, Mention, Syntax, Text
from corefadapt.data.guidelines import marks_singletons
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.mentions.detect import MentionDetector
from corefadapt.resolvers.mentions.detect_spans import candidates


def parsed(rows):
    """One sentence from "word TAG head relation" entries, with heads counted from 1."""
    words, tags, heads, relations = zip(*(row.split() for row in rows.split("|")), strict=True)
    blank, links = ("_",) * len(words), tuple(int(head) - 1 for head in heads)
    return Text(words, syntax=Syntax(words, tags, blank, blank, links, relations))


def offered(text):
    return {text.quote(Mention(c.start, c.end)) for c in candidates(text, text.syntax)}


def exact_f1(detector, documents):
    found = [set(detector.detect(document.text)) for document in documents]
    correct = sum(len(f & set(d.mentions)) for f, d in zip(found, documents, strict=True))
    return 2 * correct / (sum(map(len, found)) + sum(len(d.mentions) for d in documents))


@pytest.fixture(scope="module")
def detector(sample):
    return MentionDetector().fit(sample[::2])


def test_an_apposition_is_offered_apart_and_together_without_its_preposition():
    text = parsed(
        "Write VERB 0 root|to ADP 3 case|Ann PROPN 1 obl|, PUNCT 6 punct|my PRON 6 nmod:poss|"
        "aunt NOUN 3 appos|. PUNCT 1 punct"
    )
    assert offered(text) >= {"Ann", "my", "my aunt", "Ann , my aunt"}
    assert not any(span.startswith(("to", ",")) or span.endswith(".") for span in offered(text))


def test_a_predicate_leaves_out_its_clause_and_a_conjunct_its_conjunction():
    text = parsed(
        "They PRON 3 nsubj|are AUX 3 cop|cats NOUN 0 root|and CCONJ 5 cc|dogs NOUN 3 conj"
    )
    assert offered(text) >= {"They", "cats", "dogs", "cats and dogs"}
    assert not any("are" in span for span in offered(text))


def test_a_bracket_opened_inside_a_span_is_closed():
    text = parsed("tea NOUN 0 root|( PUNCT 3 punct|hot ADJ 1 amod|) PUNCT 3 punct")
    assert offered(text) == {"tea", "tea ( hot )"}


def test_a_very_deep_tree_gives_a_bounded_number_of_candidates_per_word():
    text = parsed("|".join(f"box NOUN {head} nmod" for head in range(3000)))
    assert len(candidates(text, text.syntax)) <= 4 * 3000


def test_the_detector_learns_a_convention_of_marking_no_pronouns(sample, detector):
    def pronouns(text, mentions):
        return [m for m in mentions if m.end == m.start + 1 and text.syntax.upos[m.start] == "PRON"]

    without = [d.with_mentions(set(d.mentions) - set(pronouns(d.text, d.mentions))) for d in sample]
    found = [
        sum(len(pronouns(d.text, fitted.detect(d.text))) for d in sample[1::2])
        for fitted in (detector, MentionDetector().fit(without[::2]))
    ]
    assert found[0] > 100
    assert found[1] == 0


def test_two_short_documents_are_enough_to_find_most_mentions(sample):
    assert exact_f1(MentionDetector().fit([sample[0], sample[-1]]), sample[1:-1]) > 0.6


def test_a_detector_survives_a_trip_through_json(sample, detector):
    stored = json.dumps(
        detector.to_state(), default=lambda array: {"a": array.tolist(), "t": array.dtype.str}
    )
    state = json.loads(stored, object_hook=lambda d: np.array(d["a"], d["t"]) if "t" in d else d)
    assert MentionDetector.from_state(state).detect(sample[1].text) == detector.detect(
        sample[1].text
    )


def test_a_stray_singleton_does_not_make_a_convention():
    def document(labels):
        mentions = tuple(Mention(i, i + 1) for i in range(len(labels)))
        return Document("d", "d", Text(("w",) * len(labels)), mentions, tuple(labels))

    assert marks_singletons([document([0, 0, 1])])
    assert not marks_singletons([document([*range(50), *range(50), 99])])


def test_a_text_without_candidates_has_no_mentions(detector):
    assert detector.detect(parsed("Go VERB 0 root|! PUNCT 1 punct")) == ()
    assert detector.detect(Text((), (), syntax=Syntax((), (), (), (), (), ()))) == ()


def test_misuse_is_refused_with_a_remedy(sample, detector):
    with pytest.raises(CorefAdaptError, match="call fit first"):
        MentionDetector().detect(sample[0].text)
    with pytest.raises(CorefAdaptError, match="ensure_syntax"):
        detector.detect(replace(sample[0].text, syntax=None))
    with pytest.raises(CorefAdaptError, match="train on annotated documents"):
        MentionDetector().fit([sample[0].with_mentions(())])


@pytest.mark.filterwarnings("ignore::corefadapt.errors.CorefAdaptWarning")
def test_exact_span_f1_on_the_gum_test_set_is_at_least_88(mirror):
    gum = load_corpus("gum")
    detector = MentionDetector().fit([document for document in gum if document.split == "train"])
    assert detector.keeps_singletons
    assert exact_f1(detector, [document for document in gum if document.split == "test"]) >= 0.88
