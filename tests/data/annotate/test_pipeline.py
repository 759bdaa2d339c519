from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefadapt.data.annotate import ensure_syntax, model
from corefadapt.data.document import Document, Text
from corefadapt.data.formats import read
from corefadapt.data.formats.inline import parse
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning

AWKWARD = "the her dog 's is was to of that who and , . ( ) \" Ada Byrne 3 old saw there not it -"
SENTENCES = st.lists(st.sampled_from([*AWKWARD.split(), "", " ", "雨"]), min_size=1, max_size=14)


def bare(document):
    return replace(document, text=replace(document.text, syntax=None, entity_tags=()))


def assert_one_tree_a_sentence(text):
    heads = text.syntax.heads
    assert len(heads) == len(text.syntax.lemmas) == len(text.words)
    for start, end in text.sentences():
        assert heads[start:end].count(-1) == 1
        reached = [heads.index(-1, start)]
        for word in reached:
            reached += [child for child in range(start, end) if heads[child] == word]
        assert sorted(reached) == list(range(start, end))


@settings(max_examples=500)
@given(SENTENCES)
def test_the_rules_make_a_tree_of_any_words(words):
    [document] = ensure_syntax([Document("d", "x", Text(tuple(words)))], "rules")
    assert_one_tree_a_sentence(document.text)


def test_spacy_makes_a_tree_of_any_words(spacy_model):
    @given(SENTENCES)
    def check(words):
        [document] = ensure_syntax([Document("d", "x", Text(tuple(words)))], "spacy")
        assert_one_tree_a_sentence(document.text)

    check()


def test_the_rules_find_what_the_features_read():
    [document] = ensure_syntax([parse("Mary Byrne, the mayor, is her friend's doctor.")], "rules")
    words, syntax = document.text.words, document.text.syntax
    arcs = {(w, r, words[h]) for w, r, h in zip(words, syntax.relations, syntax.heads, strict=True)}
    assert arcs >= {
        ("Byrne", "flat", "Mary"),
        ("mayor", "appos", "Mary"),
        ("Mary", "nsubj", "doctor"),
        ("is", "cop", "doctor"),
        ("her", "nmod:poss", "friend"),
        ("friend", "nmod:poss", "doctor"),
    }


def test_an_unsegmented_text_and_an_empty_one_keep_their_sentences():
    texts = Text(("the", "dog", "saw", "it") * 150), Text(())
    long, empty = ensure_syntax([Document("d", "x", text) for text in texts], "rules")
    assert_one_tree_a_sentence(long.text)
    assert empty.text.syntax.heads == ()


def test_without_spacy_the_rules_stand_in_and_say_so(no_spacy):
    with pytest.warns(CorefAdaptWarning, match="surface rules"):
        [document] = ensure_syntax([parse("It rained.")])
    assert document.text.syntax.origin == "rules"
    with pytest.raises(CorefAdaptError, match="spacy download"):
        ensure_syntax([parse("It rained.")], "spacy")


def test_existing_syntax_is_kept(sample):
    assert ensure_syntax(sample, "rules") == list(sample)


def test_an_unknown_parser_lists_the_choices():
    with pytest.raises(CorefAdaptError, match="auto, spacy, rules"):
        ensure_syntax([], "stanza")


def test_a_wrong_model_path_is_an_error_and_not_a_fallback(spacy_model, monkeypatch, tmp_path):
    monkeypatch.setenv("COREFADAPT_SPACY_MODEL", str(tmp_path))
    with pytest.raises(CorefAdaptError, match="holds no spaCy model"):
        ensure_syntax([parse("It rained.")])


def test_spacy_tags_entities_unless_the_corpus_has(spacy_model):
    plain = parse("We flew to Paris.")
    tagged = replace(plain, text=replace(plain.text, entity_tags=("", "", "", "LOC", "")))
    assert [d.text.entity_tags[3] for d in ensure_syntax([plain, tagged])] == ["GPE", "LOC"]


def test_a_text_is_parsed_once_whatever_its_name(spacy_model, monkeypatch):
    [first] = ensure_syntax([parse("The cache keeps this.", "one")])
    monkeypatch.setattr(model, "load_model", lambda folder: pytest.fail("parsed again"))
    [second] = ensure_syntax([parse("[The cache] keeps this.", "two")])
    assert second.text == first.text


def test_every_sample_document_has_syntax(sample):
    assert [len(documents) for documents in sample.by_domain().values()] == [10] * 4
    for document in sample:
        assert document.text.syntax, "run data/sample/make_syntax.py"
        assert_one_tree_a_sentence(document.text)


def test_the_samples_syntax_is_what_spacy_gives_today(spacy_model, sample):
    stored = [arc for d in sample for arc in arcs_of(d)]
    fresh = [arc for d in ensure_syntax(map(bare, sample)) for arc in arcs_of(d)]
    # Another processor may round a close decision the other way.
    assert agreement(stored, fresh) > 0.995, "run data/sample/make_syntax.py"


@pytest.mark.parametrize(("parser", "least"), [("spacy", 0.75), ("rules", 0.5)])
def test_the_trees_mostly_agree_with_gums(shared, request, parser, least):
    if parser == "spacy":
        request.getfixturevalue("spacy_model")
    [gold] = read(shared / "corpora/gum/dep/GUM_news_iodine.conllu")
    [parsed] = ensure_syntax([bare(gold)], parser)
    assert agreement(arcs_of(gold), arcs_of(parsed)) > least


def arcs_of(document):
    return list(zip(document.text.syntax.heads, document.text.syntax.relations, strict=True))


def agreement(first, second):
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)
