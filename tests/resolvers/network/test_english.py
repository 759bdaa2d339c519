"""The bundled models. Run as a script, this stores the chains of `english` after retraining."""

import json
import os
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from benchmarks import behaviours

from corefadapt import CorefAdaptError, entities, load_corpus, load_model, replace_pronouns, score
from corefadapt.data.datasets.registry import SOURCES
from corefadapt.lab import learnt_from
from corefadapt.resolvers.model import BUNDLED, model_path
from corefadapt.resolvers.network.encoder.source import MULTILINGUAL, REVISIONS, SUGGESTED
from corefadapt.runtime.files import sha256
from corefadapt.runtime.resources import DATA

FILE = DATA / "models" / "english.model"
CHAINS = Path(__file__).parents[2] / "fixtures" / "english-chains.json"
needs_encoder = pytest.mark.skipif(
    not os.environ.get("COREFADAPT_TEST_ENCODER"),
    reason="set COREFADAPT_TEST_ENCODER=1 once roberta-base and xlm-roberta-base are downloaded",
)
NAMES = {
    ("she", "her"): "Ada Sarah Priya Mei Fatima Olga Nadia Ingrid Chloe Amara",
    ("he", "his"): "John Tom Omar Kenji Luis Pavel Tobin Ravi Felix Kwame",
}
PATTERNS = (
    "{name} was tired. Then {subject} went home.",
    "{name} said {subject} would be late.",
    "{name} called {owner} mother.",
    "When {name} arrived, {subject} sat down.",
    "{name} lost {owner} keys.",
)


def resolved(sample):
    model = load_model(FILE)
    return [model.resolve(documents[0], "detect") for documents in sample.by_domain().values()]


@pytest.mark.parametrize("name", BUNDLED)
def test_each_is_small_and_holds_only_weights_settings_and_the_encoders_name(name):
    assert model_path(name).stat().st_size < 5_000_000
    with zipfile.ZipFile(model_path(name)) as archive:
        state = json.loads(archive.read("model.json"))["state"]["resolver"]
    assert all(list(weight) == ["$array"] for weight in state.pop("weights").values())
    encoder, revision, _, edition = state.pop("checkpoint")
    assert encoder == state.pop("encoder") == (MULTILINGUAL if name[0] == "m" else SUGGESTED)
    assert (revision, edition) == (REVISIONS[encoder], 2)
    assert (len(state.pop("entity_types")), state.pop("counted_types")) == (10, [])
    assert {state.pop("like"), *state.pop("corpora")} <= {"", *SOURCES}
    assert all(isinstance(setting, int) for setting in state.values())
    assert load_model(name).is_multilingual == (name == "multilingual")


@pytest.mark.parametrize("name", BUNDLED)
def test_the_record_of_training_documents_is_that_of_the_file(name):
    record = json.loads(model_path(name).with_suffix(".json").read_text())
    assert record["sha256"] == sha256(model_path(name))
    assert tuple(record["documents"]) == (load_model(name).corpora or ("gum",))


@pytest.mark.chapters
@pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")
def test_none_has_learnt_from_a_dev_or_test_text_of_any_corpus(mirror):
    seen = set().union(*map(learnt_from, BUNDLED))
    documents = [document for name in SOURCES for document in load_corpus(name)]
    held_out = [document for document in documents if document.split != "train"]
    assert len(seen) > 2000 < len(held_out)
    assert seen <= {d.name for d in documents} - {d.name for d in held_out}
    # Short dialogues repeat word for word within MuDoCo.
    texts = {d.text.words for d in documents if d.name in seen and len(d.text.words) > 100}
    assert not [document.name for document in held_out if document.text.words in texts]


@needs_encoder
def test_it_finds_the_stored_chains_but_for_rounding(sample):
    stored, found = json.loads(CHAINS.read_text()), resolved(sample)
    expected = [
        d.with_mentions(stored[d.name]["spans"]).with_labels(stored[d.name]["labels"])
        for d in found
    ]
    assert score(expected, found)["conll"] > 0.95


def worded(document):
    return [[document.text.quote(mention) for mention in chain] for chain in document.chains()]


@needs_encoder
def test_a_short_texts_one_pronoun_joins_its_one_name():
    model, unlinked = load_model(FILE), []
    for ((subject, owner), names), pattern in product(NAMES.items(), PATTERNS):
        for name in names.split():
            text = pattern.format(name=name, subject=subject, owner=owner)
            if not {(name, subject), (name, owner)} & set(map(tuple, worded(model.resolve(text)))):
                unlinked.append(text)
    assert len(unlinked) <= 2, unlinked


@needs_encoder
@pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")
def test_each_speaker_has_a_chain_with_the_others_you():
    talk = "Ines: I lost my pen.\nDR. ROY: I have it. Do you want it?\nInes: I do. You are kind."
    people = load_model(FILE).with_guidelines(types="person").resolve(talk)
    assert worded(people) == [["I", "my", "you", "I"], ["I", "You"]]


@needs_encoder
def test_it_answers_with_names_and_types():
    found = load_model(FILE).resolve("Nadia Kerr moved to Lisbon. She missed her brother.")
    assert replace_pronouns(found).endswith("Nadia Kerr missed Nadia Kerr's brother.")
    named = [(entity.name, entity.type) for entity in entities(found)]
    assert named[:2] == [("Nadia Kerr", "person"), ("Lisbon", "place")]


@needs_encoder
def test_it_gets_the_sentences_that_any_reader_does():
    model = load_model(FILE)
    for name, cases in behaviours.cases("dev").items():
        assert sum(behaviours.is_right(model, case) for case in cases[::2]) >= 16, name


@needs_encoder
def test_it_marks_like_each_corpus_and_sees_which_one_labels_resemble(sample):
    model, text = load_model(FILE), "Ada is a doctor. She bought a lamp, and it broke."
    assert worded(model.resolve(text)) == [["Ada", "a doctor", "She"], ["a lamp", "it"]]
    assert worded(model.with_guidelines(like="ontogum").resolve(text))[0] == ["Ada", "She"]
    litbank = model.with_guidelines(like="litbank")
    assert "a lamp" not in str(worded(litbank.resolve(text)))
    labels = [replace(litbank.resolve(d, "detect"), done=True) for d in sample.select("news")[:2]]
    assert model.adapt(labels, passes=0).follows.like == "litbank"
    assert model.with_guidelines(like="tne").adapt(labels, passes=0).follows.like == "tne"


@needs_encoder
def test_labels_show_which_types_count_unless_the_user_says(sample):
    model = load_model("english-gum")
    found = [replace(model.resolve(d, "detect"), done=True) for d in sample.select("news")[1:]]
    people = [replace(d.keeping(kind == "person" for kind in d.types), types=()) for d in found]
    assert model.adapt(found, passes=0).follows.types == ()
    adapted = model.adapt(people, passes=1)
    # The sample has too few organisations to show that they are left out.
    kept = {"person", "organization"}
    assert {"person"} <= set(adapted.follows.types) <= kept
    assert {"person"} <= set(adapted.resolve(sample.select("news")[0], "detect").types) <= kept
    assert adapted.with_guidelines(types=()).follows.types == ()
    assert model.with_guidelines("place").adapt(people, passes=0).follows.types == ("place",)


@needs_encoder
@pytest.mark.parametrize(("name", "like"), [("english-gum", None), ("english", "ontogum")])
def test_a_few_labels_without_singletons_hardly_move_the_bar_for_a_span(sample, name, like):
    model = load_model(name).with_guidelines(singletons="drop", like=like)
    few = replace(sample.select("news")[0].excerpt(0, 40).without_singletons(), done=True)
    before, after = (
        {(d.name, span) for d in sample.select("news") for span in m._resolver.detect(d.text)}
        for m in (model, model.adapt([few], passes=0))
    )
    assert len(before ^ after) < len(before) / 200


@needs_encoder
def test_other_languages_go_to_multilingual():
    text = "L'homme a ouvert la porte de la maison. Il était fatigué, et il s'est couché."
    found = load_model("multilingual").resolve(text)
    assert worded(found)[0][:3] == ["L' homme", "Il", "il"]
    with pytest.raises(CorefAdaptError, match=r"looks like French.*use the model multilingual"):
        load_model(FILE).adapt([replace(found, done=True)])
    with pytest.raises(CorefAdaptError, match="replaced only in English"):
        replace_pronouns(found)


if __name__ == "__main__":
    chains = {
        d.name: {"spans": [[m.start, m.end] for m in d.mentions], "labels": d.labels}
        for d in resolved(load_corpus("sample"))
    }
    CHAINS.write_text(json.dumps(chains) + "\n")
