import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from ctranslate2.specs import TransformerEncoderModelSpec
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from corefadapt import CorefAdaptError, load_model, metrics, train
from corefadapt.data.document import Corpus
from corefadapt.lab import Ranker, evaluate, leave_one_domain_out, start
from corefadapt.resolvers.fitting import shuffled
from corefadapt.resolvers.network.encoder import source, vectors
from corefadapt.resolvers.network.encoder.convert import convert
from corefadapt.resolvers.network.encoder.network import Network, windows
from corefadapt.resolvers.network.encoder.spacing import as_written
from support.command import corefadapt

TINY = Path(__file__).parents[2] / "fixtures" / "encoder"


@pytest.fixture(scope="module")
def network():
    return Network(TINY, source.checksum(TINY), 1)


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copytree(TINY, tmp_path / "encoder"))


def plain_roberta(ids, layers):
    stored = load_file(TINY / source.WEIGHTS)
    weights = {name.removeprefix("roberta."): w.astype(float) for name, w in stored.items()}

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": 2 + np.arange(len(ids)), "token_type": 0}
    x = sum(weights[f"embeddings.{kind}_embeddings.weight"][row] for kind, row in rows.items())
    x = norm(x, "embeddings")
    for own in (f"encoder.layer.{layer}" for layer in range(layers)):
        query, key, value = (
            linear(x, f"{own}.attention.self.{part}").reshape(len(ids), 2, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = softmax(query @ key.swapaxes(1, 2) / np.sqrt(query.shape[2]), axis=2) @ value
        mixed = linear(mixed.swapaxes(0, 1).reshape(x.shape), f"{own}.attention.output.dense")
        x = norm(x + mixed, f"{own}.attention.output")
        inner = linear(x, f"{own}.intermediate.dense")
        inner = inner * (1 + erf(inner / np.sqrt(2))) / 2
        x = norm(x + linear(inner, f"{own}.output.dense"), f"{own}.output")
    return x


def test_the_converted_network_computes_what_roberta_does(network):
    vocabulary = json.loads((TINY / source.TOKENIZER).read_text())["model"]["vocab"]
    states = plain_roberta([0, *(vocabulary[piece] for piece in "ĠAdaĠran."), 2], layers=2)
    expected = [states[1:5].mean(axis=0), states[5:9].mean(axis=0), states[9]]
    np.testing.assert_allclose(network.word_vectors([" Ada", " ran", "."]), expected, atol=0.1)


def test_no_weight_can_overflow_a_processor_that_adds_products_in_sixteen_bits(
    monkeypatch, tmp_path
):
    saved = {}
    monkeypatch.setattr(
        TransformerEncoderModelSpec, "save", lambda model, _: saved.update(model.variables())
    )
    convert(TINY / source.WEIGHTS, source.read_config(TINY), 2, tmp_path)
    weights = [w.numpy() for name, w in saved.items() if re.search(r"linear_\d/weight$", name)]
    assert len(weights) == 8
    assert all(2 * 255 * np.abs(weight.astype(int)).max() < 2**15 for weight in weights)


@given(st.lists(st.integers(1, 8), min_size=1, max_size=400))
def test_each_word_lies_whole_in_the_one_window_that_it_is_taken_from(sizes):
    ends = np.cumsum(sizes * 3)
    starts, taken = ends - sizes * 3, []
    for first, own in windows(starts, ends, 318, 56):
        assert first <= starts[own][0] < ends[own][-1] <= first + 318
        taken += range(own.start, own.stop)
    assert taken == list(range(len(ends)))


def test_odd_words_get_vectors_and_threads_change_none(network):
    words = ["", "x" * 5000, "</s>", "\ud800", "日本", "-", ""] * 60
    found = network.word_vectors(words)
    assert np.isfinite(found).all()
    assert np.array_equal(found, Network(TINY, source.checksum(TINY), 2).word_vectors(words))


def test_words_are_spaced_as_in_print():
    words = ["She", "did", "n’t", "(", "re", "-", "read", ")", "."]
    assert "".join(as_written(words)) == " She didn’t (re-read)."


def test_a_model_uses_its_encoder_reads_no_chains_and_survives_a_file(sample, tmp_path):
    model, document = train(sample[:2], encoder=TINY), sample[5]
    model.save(tmp_path / "model")
    links = model.links(document, "gold")
    assert links != train(sample[:2]).links(document, "gold")
    assert links == load_model(tmp_path / "model").links(document.with_mentions(document.mentions))


def test_a_moved_encoder_is_found_by_the_variable_and_a_changed_one_is_refused(
    sample, copy, monkeypatch
):
    model = train(sample[:2], encoder=copy)
    expected, moved = model.links(sample[5]), copy.rename(copy.with_name("moved"))
    vectors.unload()
    with pytest.raises(CorefAdaptError, match="COREFADAPT_ENCODER can name where"):
        model.resolve(sample[5])
    monkeypatch.setenv("COREFADAPT_ENCODER", str(moved))
    assert model.links(sample[5]) == expected
    vectors.unload()
    (moved / source.CONFIG).write_text((moved / source.CONFIG).read_text().replace("1e-05", "0.1"))
    with pytest.raises(CorefAdaptError, match="not the one that the model was trained with"):
        model.resolve(sample[5])


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (source.WEIGHTS, None, "has no model.safetensors"),
        (source.WEIGHTS, "cut", "damaged or incomplete"),
        (source.TOKENIZER, "{", "damaged or incomplete"),
        (source.CONFIG, "[]", "not a model's configuration"),
        (source.CONFIG, '{"model_type": "roberta"}', "pad_token_id missing or unusual"),
        (source.CONFIG, '{"model_type": "bert"}', "is a bert; use a RoBERTa"),
    ],
)
def test_a_faulty_encoder_is_refused(file, content, message, copy):
    (copy / file).unlink()
    if content:
        (copy / file).write_text(content)
    with pytest.raises(CorefAdaptError, match=message):
        vectors.open_encoder(copy)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--encoder", "corefadapt/absent"], "COREFADAPT_OFFLINE forbids"),
        (["--encoder", "~nobody-here/a--b"], "neither a folder nor a name"),
        (["--encoder", TINY, "--method", "adaptive"], "adaptive cannot use an encoder"),
    ],
)
def test_the_command_explains_an_encoder_that_it_cannot_use(options, message, tmp_path):
    done = corefadapt("train", "--source", "sample", *options, "-o", tmp_path / "model")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr


def test_without_the_extra_only_the_books_default_encoder_is_passed_over(monkeypatch):
    monkeypatch.setattr(source, "PACKAGES", ("not_installed",))
    assert start("sample", "full").encoder(source.SUGGESTED) is None
    with pytest.raises(CorefAdaptError, match=r"needs not_installed.*\[encoder\]"):
        start("sample").use(encoder=str(TINY))


def test_the_study_scores_the_model_that_train_builds(sample, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    domains = sample.by_domain()
    small = Corpus("small", (*domains["fiction"][:2], *domains["news"][:2]))
    runs = evaluate(
        {"recommended+encoder": Ranker(vectors.open_encoder(TINY))},
        leave_one_domain_out(small, 1),
    )
    *labelled, tested = shuffled(domains["news"][:2], 0)
    predicted = train(domains["fiction"][:2], labelled, encoder=TINY).resolve(tested, "gold")
    row = runs[(runs.method == "recommended+encoder") & (runs.document == tested.name)]
    np.testing.assert_allclose(
        row[list(metrics.COUNT_NAMES)].iloc[0], metrics.compare(tested, predicted)
    )


def test_the_variable_does_not_displace_the_encoder_asked_for(sample, copy, monkeypatch):
    (copy / source.CONFIG).write_text((copy / source.CONFIG).read_text() + " ")
    monkeypatch.setenv("COREFADAPT_ENCODER", str(copy))
    found = vectors.open_encoder(TINY).vectors(sample[0].text, sample[0].mentions)
    assert len(found.meanings) == len(sample[0].mentions)


def test_weights_that_numpy_cannot_hold_are_refused(copy):
    weights = copy / source.WEIGHTS
    content = weights.read_bytes()
    size = int.from_bytes(content[:8], "little")
    header = content[8 : 8 + size].replace(b'"F16"', b'"BF16"')
    weights.write_bytes(len(header).to_bytes(8, "little") + header + content[8 + size :])
    with pytest.raises(CorefAdaptError, match="are BF16; save them as float32"):
        vectors.open_encoder(copy)


def test_other_axes_give_another_cache_key():
    encoder = vectors.open_encoder(TINY)
    assert replace(encoder, name="moved").fingerprint == encoder.fingerprint
    assert replace(encoder, axes=-encoder.axes).fingerprint != encoder.fingerprint
