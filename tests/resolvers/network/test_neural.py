import pickle
import sys
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from corefadapt import CorefAdaptError, load_model, train
from corefadapt.data.document import Document, Mention, Text, reading_order
from corefadapt.resolvers.network import adapting, reading, resolver
from corefadapt.resolvers.network.encoder.network import Network as EncoderNetwork
from corefadapt.resolvers.network.resolver import Neural
from corefadapt.runtime.keys import digest

TINY = str(Path(__file__).parents[2] / "fixtures" / "encoder")
without_singletons = Document.without_singletons


@pytest.fixture(scope="module")
def stories(sample):
    return sample.by_domain()["fiction"][:2]


@pytest.fixture(scope="module")
def model(stories):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resolver, "_RATE", 0.02)
        return train(stories, method=Neural(TINY, epochs=40))


@pytest.fixture(scope="module")
def fitted(model):
    return model._resolver


@pytest.fixture
def brief_adapting(monkeypatch):
    pace = adapting.pace
    monkeypatch.setattr(adapting, "pace", lambda *about: pace(*about)._replace(passes=2))


def test_training_moves_probability_to_the_right_antecedents(fitted, stories):
    def share_right(network):
        links, labels = network.link_scores(stories[0]), np.array(stories[0].labels)
        right = labels[links.anaphor] == labels[links.antecedent]
        return links.probability[right].sum() / links.probability.sum()

    assert share_right(fitted) > share_right(Neural(TINY, epochs=1).fit(stories)) + 0.05


def test_no_gold_annotation_reaches_the_network(fitted, stories):
    story = stories[0]
    text = story.text
    words_alone = Text(text.words, text.sentence_starts, text.speakers)
    assert text.syntax
    bare = Document("other", "other", words_alone).with_mentions(story.mentions)
    for given, blind in zip(fitted.link_scores(story), fitted.link_scores(bare), strict=True):
        np.testing.assert_array_equal(given, blind)
    assert fitted.detect(text) == fitted.detect(words_alone) != ()


def test_gold_spans_do_not_change_what_is_found(model, stories):
    found = model.resolve(stories[0], "detect")
    assert found == model.resolve(stories[0].with_mentions([]), "detect")
    assert list(found.mentions) == sorted(found.mentions, key=reading_order)


def test_training_reads_no_syntax_and_follows_its_seed(stories):
    plain = [replace(d, text=replace(d.text, syntax=None, entity_tags=())) for d in stories]
    state = torch.random.get_rng_state()
    first, again, other = (
        digest(Neural(TINY, epochs=1, seed=seed).fit(documents)._weights)
        for seed, documents in ((0, stories), (0, plain), (1, stories))
    )
    assert first == again != other
    assert torch.equal(state, torch.random.get_rng_state())


def test_a_saved_pickled_or_copied_model_gives_the_same_links(model, stories, tmp_path):
    model.save(tmp_path / "model")
    links = model.links(stories[0], "detect")
    assert links
    for twin in load_model(tmp_path / "model"), pickle.loads(pickle.dumps(model)), deepcopy(model):
        assert twin.links(stories[0], "detect") == links


def test_links_point_backwards_and_share_at_most_all_the_probability(fitted, stories):
    links = fitted.link_scores(stories[0])
    assert (links.antecedent < links.anaphor).all()
    assert 0.5 < np.bincount(links.anaphor, links.probability).max() <= 1 + 1e-5


@pytest.mark.parametrize("count", [0, 1, 4])
def test_any_span_can_be_learnt_and_linked(fitted, stories, count, brief_adapting):
    odd = [Mention(0, 90), Mention(2, 9, ((4, 7),)), Mention(2, 9), Mention(95, 96)][:count]
    document = stories[0].with_mentions(odd).with_labels([0] * count)
    adapted = fitted.adapt([document, stories[1]])
    assert all(np.isfinite(weight).all() for weight in adapted._weights.values())
    assert len(adapted.predict(document)) == count


def test_a_text_of_one_word_can_be_learnt_and_resolved():
    document = Document("one", "one", Text(("Hi",))).with_mentions([Mention(0, 1)])
    network = Neural(TINY, epochs=1).fit([], [document])
    assert network.predict(document).tolist() == [0]
    assert set(network.detect(document.text)) <= {Mention(0, 1)}


def test_a_long_text_can_link_to_the_same_wording_beyond_the_last_batch(fitted, monkeypatch):
    monkeypatch.setattr(reading, "_MENTIONS_AT_ONCE", 4)
    monkeypatch.setattr(fitted, "_reach", 4)
    words = ("Ada", *(f"w{number}" for number in range(18)), "Ada")
    document = Document("d", "d", Text(words)).with_mentions((at, at + 1) for at in range(20))
    links = fitted.link_scores(document)
    assert sorted(links.antecedent[links.anaphor == 19]) == [0, *range(12, 19)]


def test_finding_and_linking_encode_a_text_once(model, sample, monkeypatch):
    calls, encode = [], EncoderNetwork.word_vectors
    monkeypatch.setattr(EncoderNetwork, "word_vectors", lambda *a: calls.append(1) or encode(*a))
    assert model.resolve(sample[-1], "detect").mentions
    assert len(calls) == 1


def test_adapting_makes_a_new_resolver_with_the_targets_convention(fitted, stories, brief_adapting):
    before = digest(fitted)
    adapted = fitted.adapt([without_singletons(story) for story in stories])
    assert (fitted.keeps_singletons, adapted.keeps_singletons) == (True, False)
    assert digest(fitted) == before
    assert digest(adapted._weights) != digest(fitted._weights)


def test_pseudo_singletons_keep_mentions_that_a_target_leaves_out(fitted, stories, monkeypatch):
    monkeypatch.setattr(adapting, "_RATES", (0.02, 0.02))
    target, forgetful = [without_singletons(stories[0])], deepcopy(fitted)
    forgetful.pseudo_singletons = False
    left_out = set(stories[0].mentions) - set(target[0].mentions)
    kept, forgot = (
        len(left_out & set(network.adapt(target).detect(stories[0].text)))
        for network in (fitted, forgetful)
    )
    assert kept > forgot


def test_adapting_on_mentions_alone_never_reads_their_chains(fitted, stories, brief_adapting):
    one_chain = stories[0].with_labels([0] * len(stories[0].mentions))
    first, second = (fitted.adapt([d], mentions_only=True) for d in (stories[0], one_chain))
    assert digest(first) == digest(second) != digest(fitted)


def test_misuse_is_explained(stories):
    with pytest.raises(CorefAdaptError, match="call `fit` first"):
        Neural(TINY).predict(stories[0])
    with pytest.raises(CorefAdaptError, match="no document marks a mention"):
        Neural(TINY).fit([stories[0].with_mentions([])])


@pytest.mark.parametrize("package", ["torch", "ctranslate2"])
def test_a_missing_package_is_named_with_its_remedy(package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(CorefAdaptError, match=rf"needs {package};.*\[neural\].*CPU build"):
        Neural()
