"""Entity types are learnt as a target, and stated guidelines choose among them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from corefadapt import CorefAdaptError, load_corpus, load_model, score
from corefadapt.data.formats.inline import parse
from corefadapt.data.guidelines import with_types
from corefadapt.lab import Task, contrast, evaluate
from corefadapt.resolvers.network import adapting
from corefadapt.resolvers.network.voices import (
    LIKELY_HEARER,
    ONLY_HEARER,
    OTHER,
    SPEAKER,
    participants,
)

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(autouse=True)
def tiny_encoder(monkeypatch):
    monkeypatch.setenv("COREFADAPT_ENCODER", str(FIXTURES / "encoder"))


@pytest.fixture
def story():
    return load_corpus(FIXTURES / "model-v3" / "input.conllu")[0]


@pytest.fixture
def model():
    stored = load_model(FIXTURES / "model-v3" / "stated.model")
    return stored.with_guidelines(types=(), singletons="keep")


def share_right(model, key):
    return np.mean(np.equal(model.resolve(key, "gold").types, key.types))


def test_types_are_learnt_and_gold_ones_reach_no_prediction(model, story):
    assert share_right(model, story) > 0.9
    swapped = tuple("thing" if kind == "person" else "person" for kind in story.types)
    for mentions in "gold", "detect":
        expected = model.resolve(story, mentions)
        assert set(expected.types) == {"person", "thing"}
        for types in swapped, ():
            assert model.resolve(replace(story, types=types, source=""), mentions) == expected


def test_a_chain_takes_the_type_that_its_mentions_give_most_probability():
    document = parse("[a|x] [b|x] [c|x] [d] [e]")
    chances = np.array([[4, 6, 0], [4, 6, 0], [10, 0, 0], [3, 3, 4], [1, 2, 7]]) / 10
    known = ["person", "place", "time"]
    assert with_types(document, chances, known, ()).types == (*["person"] * 3, "time", "time")
    stated = with_types(document, chances, known, ["person", "place"])
    assert (stated.mentions, stated.types) == (document.mentions[:4], ("person",) * 4)


def test_stated_types_keep_whole_chains_and_survive_a_file(model, story, tmp_path):
    every = model.resolve(story, "detect")
    model.with_guidelines(types=" Person").save(tmp_path / "people")
    people = load_model(tmp_path / "people").resolve(story, "detect")
    assert people == every.keeping(kind == "person" for kind in every.types) != every
    with pytest.raises(CorefAdaptError, match=r"'gene'; choose from: person, thing$"):
        model.with_guidelines(types="person,gene")


def test_a_model_with_guidelines_is_a_row_like_any_other(model, story, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    people = story.keeping(kind == "person" for kind in story.types)
    methods = {"every": model, "stated": model.with_guidelines(types="person")}
    runs = evaluate(methods, [Task((), (), [people]).from_words()])
    expected = [
        score([people], [own.resolve(story, "detect")], drop_singletons=True)["conll"]
        for own in methods.values()
    ]
    found = contrast(runs, "every", "stated")
    assert [found.first, found.second] == pytest.approx(expected)
    assert found.difference < 0


def test_adapting_keeps_types_and_guidelines_that_the_labels_do_not_give(model, story):
    adapted = model.with_guidelines(types="person").adapt([replace(story, types=())])
    assert adapted.guidelines == (("person",), "keep", None)
    assert share_right(adapted.with_guidelines(types=()), story) > 0.9


def test_adapting_learns_a_type_of_the_users_own(model, story, monkeypatch):
    monkeypatch.setattr(adapting, "_RATES", (0.05, 0.05))
    own = replace(story, types=tuple(kind.replace("person", "hero") for kind in story.types))
    adapted = model.adapt([own])
    assert adapted.types == ("person", "thing", "hero")
    assert share_right(adapted, own) > 0.8 > share_right(model, own)


def test_i_is_the_speaker_and_you_whoever_is_answered():
    words, quoted = ["i", "you", "your", "me", "i", "it"], [False] * 4 + [True, False]
    assert list(participants(words, [0, 0, 1, 1, 1, 1], quoted)) == [
        (SPEAKER, 0), (ONLY_HEARER, 1), (ONLY_HEARER, 0), (SPEAKER, 1), (OTHER, -1), (OTHER, -1),
    ]  # fmt: skip
    among_three = participants(["you"] * 3, [0, 1, 2], [False] * 3)
    assert list(among_three) == [(LIKELY_HEARER, 1), (LIKELY_HEARER, 0), (LIKELY_HEARER, 1)]
