import re
import shutil
from dataclasses import replace

import pytest

import corefadapt
from corefadapt import (
    CorefAdaptError,
    CorefAdaptWarning,
    Document,
    Mention,
    Text,
    load_model,
    score,
    train,
)
from corefadapt.data.annotate.model import find_model
from corefadapt.resolvers import model as models
from corefadapt.resolvers.methods import METHODS
from corefadapt.resolvers.ranker.resolver import Ranker
from corefadapt.resolvers.yang2012.tuned import TunedMentionPair
from corefadapt.runtime.resources import ROOT

STORED = ROOT / "tests" / "fixtures" / "model-v1" / "recommended.model"


class SameWords:
    def fit(self, sources, target=()):
        self.seen = len(sources)
        return self

    def predict(self, document):
        return [document.text.quote(mention).lower() for mention in document.mentions]


class Capitals(SameWords):
    needs_syntax = keeps_singletons = False

    def detect(self, text):
        return tuple(Mention(i, i + 1) for i, word in enumerate(text.words) if word.istitle())


@pytest.fixture(scope="module")
def parts(sample):
    domains = sample.by_domain()
    return domains["fiction"][:6], domains["news"][:5], domains["news"][5:]


@pytest.mark.parametrize("method", [method for method in METHODS if method != "neural"])
def test_each_method_beats_no_links_survives_saving_and_ignores_the_gold(method, parts, tmp_path):
    sources, target, tests = parts
    model = train(sources, target, method=method)
    predicted = [model.resolve(document, "gold") for document in tests]
    alone = [document.with_mentions(document.mentions) for document in tests]
    assert score(tests, predicted)["conll"] > score(tests, alone)["conll"] + 0.1
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert [loaded.resolve(document) for document in alone] == predicted
    with pytest.warns(CorefAdaptWarning, match="marks no mentions"):
        assert loaded.resolve(tests[0].with_mentions([]), "gold").mentions == ()


def test_detected_singletons_are_dropped_if_the_target_marks_none(parts):
    sources, target, tests = parts
    model = train(sources, map(Document.without_singletons, target), method="best-first")
    sizes = [len(chain) for d in tests for chain in model.resolve(d, "detect").chains()]
    assert min(sizes) == 2


def test_a_users_resolver_is_copied_fitted_and_given_a_detector(parts, tmp_path):
    sources, _, tests = parts
    mine = SameWords()
    model = train(sources[:2], method=mine)
    assert (model.method, vars(mine)) == ("SameWords", {})
    for mentions in ("gold", "detect"):
        chains = model.resolve(tests[0], mentions).chains()
        assert max(map(len, chains)) > 1
        assert all(len({tests[0].text.quote(m).lower() for m in c}) == 1 for c in chains)
    with pytest.raises(CorefAdaptError, match="cannot save a SameWords model"):
        model.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("labels", [[0], None])
def test_a_resolver_must_give_one_label_per_mention(labels, parts, monkeypatch):
    monkeypatch.setattr(Capitals, "predict", lambda *_: labels)
    with pytest.raises(CorefAdaptError, match="one label per mention"):
        train(parts[0], method=Capitals()).resolve(parts[2][0])


@pytest.mark.parametrize("method", [SameWords, object(), None])
def test_what_is_no_resolver_is_refused(method, parts):
    with pytest.raises(CorefAdaptError, match="an instance that has fit and predict"):
        train(parts[0], method=method)


def test_an_object_of_a_named_method_is_saved_under_that_name(parts, tmp_path):
    train(parts[0][:2], method=TunedMentionPair("closest-first")).save(tmp_path / "model")
    assert load_model(tmp_path / "model").method == "closest-first"


def test_a_resolver_that_finds_mentions_needs_no_detector_or_parser(parts, monkeypatch):
    monkeypatch.delattr(models, "ensure_syntax")
    document = Document("a", "b", Text(("Ada", "met", "Bo", "and", "Ada", "left")))
    found = train(parts[0], method=Capitals()).resolve(document, "detect")
    assert found.chains() == [[Mention(0, 1), Mention(4, 5)]]


@pytest.mark.skipif(find_model() is None, reason="needs spaCy and en_core_web_sm")
def test_the_mentions_of_plain_text_are_detected_by_default(tmp_path):
    (tmp_path / "a.txt").write_text("Ada Byrne found a dog. She took it to her house.")
    model, document = load_model(STORED), corefadapt.read_plain_text(tmp_path / "a.txt")
    assert model.resolve(document) == model.resolve(document, "detect")
    assert model.resolve(document).mentions
    assert model.resolve(document.with_mentions([Mention(0, 2)])).mentions == (Mention(0, 2),)


def test_english_is_the_bundled_model_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(models, "DATA", tmp_path)
    (tmp_path / "models").mkdir()
    shutil.copy(STORED, "models/english.model")
    assert load_model("english").method == "recommended"
    shutil.copy(STORED.with_name("adaptive.model"), "english")
    assert load_model("english").method == "adaptive"


def test_a_missing_package_is_not_called_damage(monkeypatch):
    def refuse(_):
        raise CorefAdaptError("install it")

    monkeypatch.setattr(Ranker, "from_state", refuse)
    with pytest.raises(CorefAdaptError, match=r"recommended\.model: install it"):
        load_model(STORED)


def test_a_span_or_a_list_of_words_is_resolved_and_anything_else_is_explained():
    spacy = pytest.importorskip("spacy")
    model, story = load_model(STORED), "Ada Byrne found a dog. She took it home."
    doc = spacy.blank("en")(f"It rained. {story}")
    expected = model.resolve(story).chains()
    assert model.resolve(doc[3:]).chains() == expected != []
    assert model.resolve([token.text for token in doc[3:]]).chains() == expected
    for wrong in [story, story], [["Ada", "left"]], story.encode(), None:
        with pytest.raises(CorefAdaptError, match="pass a string, a list of words"):
            model.resolve(wrong)


def test_training_needs_chains(parts):
    sources, target, _ = parts
    with pytest.raises(CorefAdaptError, match="no target document has a chain"):
        train(sources, [replace(target[0], mentions=(), labels=())])
    with pytest.raises(CorefAdaptError, match="no documents"):
        train([])
    with pytest.raises(CorefAdaptError, match="load_corpus"):
        train("sample")


def test_the_manual_describes_every_public_name_and_its_examples_run(tmp_path, monkeypatch):
    manual = (ROOT / "book" / "manual" / "api.md").read_text(encoding="utf-8")
    for name in corefadapt.__all__:
        assert getattr(corefadapt, name).__doc__
        assert f"`{name}" in manual
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert len(corefadapt.load_corpus("predicted.conllu")) == 5
