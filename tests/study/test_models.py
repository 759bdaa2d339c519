from dataclasses import replace

import pytest

from corefadapt import load_model, train
from corefadapt.document import Corpus
from corefadapt.lab import (
    AdaptedDetector,
    Continued,
    Singletons,
    combined,
    shifts_of,
    start,
    without_singletons,
)
from corefadapt.neural.resolver import Neural
from corefadapt.runtime import sharing
from corefadapt.runtime.resources import ROOT


@pytest.fixture(scope="module")
def parts(sample):
    return sample[:4], [without_singletons(d) for d in sample[20:23]], sample[23]


def test_the_book_continues_a_model_as_the_commands_do(parts):
    sources, target, test = parts
    expected = train(sources).adapt(target).resolve(test, "detect")
    assert Continued().fit(sources, target).resolve(test, "detect") == expected


def test_a_plain_linker_is_given_the_continued_rankers_own_mentions(parts):
    sources, target, test = parts
    found = AdaptedDetector().fit(sources, target).detect(test.text)
    assert found == Continued().fit(sources, target)._finder().detect(test.text) != ()


def test_a_combined_model_has_the_finders_mentions_and_the_linkers_chains(parts):
    sources, _, test = parts
    finder = Continued().fit(sources)
    response = combined(finder, Singletons()).resolve(test, "detect")
    assert response.mentions == finder.resolve(test, "detect").mentions
    assert len(response.chains()) == len(response.mentions) > 0


def test_another_annotation_of_the_sources_texts_is_used_only_outside_its_train_split(
    sample, monkeypatch
):
    marked = [replace(d, split="train" if n < 30 else "test") for n, d in enumerate(sample)]
    run = replace(start("sample"), corpus=Corpus("source", tuple(marked)))
    twin = Corpus("twin", tuple(map(without_singletons, marked)))
    monkeypatch.setattr("corefadapt.chapter.shifts.corpus_for_stages", lambda name: twin)
    (task,) = shifts_of(run, ["twin"], 5).tasks
    assert len(task.sources) < 30
    assert {d.split for d in task.labelled + task.test} == {"test"}
    assert task.drop_singletons
    assert not any(document.mentions for document in task.blank_tests())


def test_a_network_comes_back_from_the_cache_as_it_went_in(parts, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    sources, target, test = parts
    network = Neural(str(ROOT / "tests" / "fixtures" / "encoder"), epochs=1)
    train(sources, method=network).save(path := tmp_path / "small.model")
    expected = load_model(path).adapt(target[:1]).links(test, "gold")
    continued = Continued("neural", str(path))
    computed = continued.fit(sources, target[:1])
    monkeypatch.setattr(sharing, "_small", sharing._Recent())
    monkeypatch.setattr(sharing, "_stateless", sharing._Recent())
    monkeypatch.setattr(Neural, "adapt", lambda *_, **__: pytest.fail("it was adapted again"))
    restored = continued.fit(sources, target[:1])
    assert computed.links(test, "gold") == restored.links(test, "gold") == expected != []
