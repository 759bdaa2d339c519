from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from corefadapt.data.document import Mention, reading_order
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.ranker.features import encoding
from corefadapt.resolvers.ranker.features.context import Context
from corefadapt.resolvers.ranker.features.encoding import Encoding
from corefadapt.resolvers.ranker.features.entity import entity_features
from corefadapt.resolvers.ranker.features.predication import Predication
from support.trees import parsed


def single_words(*nouns):
    text = parsed(*(f"{noun}/NOUN/0/root" for noun in nouns))
    return Encoding(text, [Mention(index, index + 1) for index in range(len(nouns))])


def test_a_distant_mention_with_the_same_head_is_a_candidate():
    found = single_words("violin", *["day"] * 100, "violin")
    assert 0 in found.antecedent[found.anaphor == 101]


def test_the_number_of_candidates_does_not_grow_with_the_text():
    most = [np.diff(single_words(*["dog", "day"] * size).offsets).max() for size in (50, 500)]
    assert most[0] == most[1]


def test_blocks_change_no_feature(sample, monkeypatch):
    whole = Encoding(sample[0].text, sample[0].mentions)
    monkeypatch.setattr(encoding, "_ANAPHORS_PER_BLOCK", 7)
    assert np.array_equal(Encoding(sample[0].text, sample[0].mentions).pairs, whole.pairs)


def test_a_quotation_belongs_to_the_subject_who_says_it():
    text = parsed(
        "Bob/PROPN/2/nsubj waited/VERB/0/root",
        "“/PUNCT/3/punct I/PRON/3/nsubj won/VERB/6/ccomp ”/PUNCT/3/punct Ann/PROPN/6/nsubj "
        "say/VERB/0/root",
    )
    context = Context(text, [Mention(0, 1), Mention(3, 4), Mention(6, 7)])
    assert context.quoted_speaker.tolist() == [-1, 2, -1]


def test_a_complement_is_predicated_of_the_object():
    text = parsed("They/PRON/2/nsubj call/VERB/0/root it/PRON/2/obj home/NOUN/2/xcomp")
    context = Context(text, [Mention(3, 4)])
    assert (context.predication[0], context.predicated_of[0]) == (Predication.COMPLEMENT, 2)


def test_an_entity_is_described_as_it_stood_before_the_anaphor():
    found = single_words("dog", "dog", "cat", "dog", "dog")
    pair = np.flatnonzero((found.antecedent == 0) & (found.anaphor == 3))
    entity, parent = np.array([0, 0, 2, 0, 0]), np.array([-1, 0, -1, 1, 3])
    features = entity_features(found, np.full(10, 0.1), entity, parent, pair)
    names = ("earlier_size", "later_size", "entity_distance", "entity_probability")
    assert [features[name].item() for name in names] == [2, 2, 2, 0.2]


def test_a_pronouns_entity_is_counted_by_who_said_it():
    text = parsed(*["I/PRON/0/root"] * 3, "you/PRON/0/root")
    text = replace(text, speakers=("Ann", "Ann", "Bob", "Bob"))
    found = Encoding(text, [Mention(index, index + 1) for index in range(4)])
    pair = np.flatnonzero((found.antecedent == 0) & (found.anaphor == 3))
    entity, parent = np.array([0, 0, 0, 3]), np.array([-1, 0, 1, -1])
    features = entity_features(found, np.full(6, 0.1), entity, parent, pair)
    assert [features[name].item() for name in ("i_to_speaker", "i_to_others")] == [1 / 3, 2 / 3]


def test_coordinated_appositives_are_equated_and_so_are_their_heads_elsewhere():
    text = parsed(
        "Ann/PROPN/0/root nurse/NOUN/1/appos poet/NOUN/2/conj", "poet/NOUN/0/root Ann/PROPN/1/dep"
    )
    found = Encoding(text, [Mention(index, index + 1) for index in range(5)])

    def marked(name):
        chosen = found.pair_column(name) > 0
        return set(zip(found.antecedent[chosen], found.anaphor[chosen], strict=True))

    assert marked("equated") == {(0, 1), (0, 2), (1, 2)}
    assert marked("equated_elsewhere") == {(0, 3), (1, 4), (2, 4), (3, 4)}


@given(st.lists(st.sets(st.integers(0, 5)), min_size=1, max_size=5))
def test_the_cosine_of_two_sets_is_that_of_their_weighted_vectors(sets):
    weights = np.arange(1.0, 7.0)
    rows = np.array([[word in words for word in range(6)] for words in sets]) * np.sqrt(weights)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    first, second = np.indices((len(sets), len(sets))).reshape(2, -1)
    found = IdSets.of(sets).cosine(first, second, weights)
    np.testing.assert_allclose(found, (rows @ rows.T).ravel())


@settings(max_examples=25)
@given(st.data())
def test_any_spans_over_any_tree_give_values_that_fit_the_screens_table(data):
    word = st.builds(
        "{}/{}/{}/{}".format,
        st.sampled_from(["I", "it", '"', "as", "Mary", "dog", "."]),
        st.sampled_from(["NOUN", "PROPN", "PRON", "VERB", "PUNCT"]),
        st.integers(0, 6),
        st.sampled_from(["nsubj", "conj", "cop", "appos", "xcomp", "case", "nmod:poss"]),
    )
    text = parsed(" ".join(data.draw(st.lists(word, min_size=6, max_size=6))))
    spans = [Mention(start, end) for end in range(7) for start in range(end)]
    chosen = data.draw(st.sets(st.sampled_from(spans), min_size=1))
    found = Encoding(text, sorted(chosen, key=reading_order))
    assert found.mentions.max() < 32
    assert (found.antecedent < found.anaphor).all()
