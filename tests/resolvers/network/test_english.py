"""The bundled model. Run as a script, this file stores its chains after retraining."""

import json
import os
import zipfile
from itertools import product
from pathlib import Path

import pytest

from corefadapt import entities, load_corpus, load_model, replace_pronouns, score
from corefadapt.resolvers.network.encoder.source import SUGGESTED, SUGGESTED_REVISION
from corefadapt.runtime.resources import DATA

FILE = DATA / "models" / "english.model"
CHAINS = Path(__file__).parents[2] / "fixtures" / "english-chains.json"
needs_encoder = pytest.mark.skipif(
    not os.environ.get("COREFADAPT_TEST_ENCODER"),
    reason="set COREFADAPT_TEST_ENCODER=1 once roberta-base is downloaded",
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


def test_it_is_small_and_holds_only_weights_and_the_encoders_name():
    assert FILE.stat().st_size < 10_000_000
    with zipfile.ZipFile(FILE) as archive:
        state = json.loads(archive.read("model.json"))["state"]["resolver"]
    assert all(list(weight) == ["$array"] for weight in state.pop("weights").values())
    name, *sums = state.pop("checkpoint")
    assert name == state.pop("encoder") == SUGGESTED
    assert [len(bytes.fromhex(digits)) for digits in sums] == [20, 32]
    assert len(state.pop("entity_types")) == 10
    assert all(isinstance(setting, int) for setting in state.values())
    assert load_model(FILE).method == "neural"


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


def test_training_takes_the_encoders_revision_that_it_uses():
    assert load_model(FILE)._resolver._checkpoint.revision == SUGGESTED_REVISION


if __name__ == "__main__":
    chains = {
        d.name: {"spans": [[m.start, m.end] for m in d.mentions], "labels": d.labels}
        for d in resolved(load_corpus("sample"))
    }
    CHAINS.write_text(json.dumps(chains) + "\n")
