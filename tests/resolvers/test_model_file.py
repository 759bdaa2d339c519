import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

from corefadapt import CorefAdaptError, load_corpus, load_model, score
from corefadapt.resolvers.model_file import VERSION, read_state, write_state

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODEL = FIXTURES / "model-v1" / "adaptive.model"


def rewritten(folder, change):
    """A copy of the model whose members `change` has edited."""
    with zipfile.ZipFile(MODEL) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.json"] = json.loads(members["model.json"])
    change(members)
    with zipfile.ZipFile(folder / "changed", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return folder / "changed"


@pytest.mark.parametrize(("name", "place"), [("~/a.model", "home/a.model"), ("~a.model",) * 2])
def test_a_tilde_is_the_home_folder_or_else_part_of_a_name(name, place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    load_model(MODEL).save(name)
    assert list(tmp_path.rglob("*.model")) == [tmp_path / place]
    assert load_model(name).method == "adaptive"


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_model_of_each_format_version_still_makes_its_stored_predictions(version, monkeypatch):
    folder = FIXTURES / f"model-v{version}"
    monkeypatch.setenv("COREFADAPT_ENCODER", str(FIXTURES / "encoder"))
    documents = load_corpus(folder / "input.conllu")
    for method, expected in json.loads((folder / "chains.json").read_text()).items():
        model = load_model(folder / f"{method}.model")
        for kind, chains in expected.items():
            predicted = [model.resolve(document, kind).chains() for document in documents]
            assert json.loads(json.dumps(predicted)) == chains


def test_a_network_of_version_2_keeps_its_chains_and_can_be_adapted(monkeypatch):
    monkeypatch.setenv("COREFADAPT_ENCODER", str(FIXTURES / "encoder"))
    model = load_model(FIXTURES / "model-v2" / "network.model")
    stored = load_corpus(FIXTURES / "model-v2" / "network.jsonl")
    for own, least in (model, 0.96), (model.adapt(stored), 0.9):
        assert score(stored, [own.resolve(d, "detect") for d in stored])["conll"] > least
        assert own.types == ()


def test_a_state_comes_back_with_its_arrays_and_the_same_state_gives_the_same_bytes(tmp_path):
    state = {"a": [1, None, "é", {"w": np.arange(6, dtype=np.float32).reshape(2, 3)}]}
    for name in ("one", "two"):
        write_state(state, tmp_path / name)
    loaded = read_state(tmp_path / "one", dict)
    np.testing.assert_equal(loaded, state)
    assert loaded["a"][3]["w"].dtype == np.float32
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


@pytest.mark.parametrize("share", [0.001, 0.5, 0.999])
def test_a_truncated_model_is_refused(share, tmp_path):
    content = MODEL.read_bytes()
    (tmp_path / "cut").write_bytes(content[: int(len(content) * share)])
    with pytest.raises(CorefAdaptError, match="truncated or damaged"):
        load_model(tmp_path / "cut")


def test_a_changed_byte_is_refused_unless_it_changes_nothing(tmp_path):
    state, generator = {"weights": np.arange(50.0), "name": "x"}, random.Random(0)
    write_state(state, tmp_path / "model")
    original, refused = (tmp_path / "model").read_bytes(), 0
    for position in range(len(original)):
        content = bytearray(original)
        content[position] ^= generator.randrange(1, 256)
        (tmp_path / "model").write_bytes(content)
        try:
            np.testing.assert_equal(read_state(tmp_path / "model", dict), state)
        except CorefAdaptError:
            refused += 1
    assert refused > len(original) / 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m["model.json"].update(version=VERSION + 1), "newer.*upgrade corefadapt"),
        (lambda m: m["model.json"].update(format="other"), "not a corefadapt model"),
        (lambda m: m["model.json"]["state"].update(method="new"), "method 'new'.*upgrade"),
        (lambda m: m.pop("model.json"), "not a corefadapt model"),
        (lambda m: m.update({"model.json": [1]}), "not a corefadapt model"),
        (lambda m: m.pop("arrays/0.npy"), "damaged"),
        (lambda m: m["model.json"]["state"].pop("detector"), "damaged"),
        (lambda m: m["model.json"]["state"].update(resolver=[]), "damaged"),
    ],
)
def test_a_newer_foreign_or_incomplete_archive_is_refused(change, message, tmp_path):
    with pytest.raises(CorefAdaptError, match=message):
        load_model(rewritten(tmp_path, change))


def test_an_array_that_needs_pickle_is_neither_written_nor_read(tmp_path):
    objects, content = np.array([{}]), io.BytesIO()
    with pytest.raises(ValueError, match="allow_pickle"):
        write_state({"a": objects}, tmp_path / "model")
    np.save(content, objects)
    with pytest.raises(CorefAdaptError, match="damaged") as refusal:
        load_model(rewritten(tmp_path, lambda m: m.update({"arrays/0.npy": content.getvalue()})))
    assert "allow_pickle" in str(refusal.value.__cause__)


def test_another_kind_of_file_is_refused():
    with pytest.raises(CorefAdaptError, match="not a corefadapt model"):
        load_model(__file__)
