from dataclasses import replace

import pytest

from corefadapt import load_model, train
from corefadapt.lab import (
    AdaptedDetector,
    Continued,
    Singletons,
    combined,
)
from corefadapt.resolvers.network.resolver import Neural
from corefadapt.runtime import sharing
from corefadapt.runtime.resources import ROOT


@pytest.fixture(scope="module")
def parts(sample):
    return sample[:4], [d.without_singletons() for d in sample[20:23]], sample[23]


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


def test_a_model_that_gets_only_mentions_is_told_the_targets_convention(parts):
    sources, target, test = parts
    assert Continued().fit(sources).keeps_singletons
    told, shown = (Continued(mentions_only=own).fit(sources, target) for own in (True, False))
    assert not told.keeps_singletons
    assert told._finder().detect(test.text) == shown._finder().detect(test.text)


def test_stating_guidelines_before_adapting_or_after_gives_the_same_guidelines(parts):
    pytest.importorskip("torch")
    sources, target, _ = parts
    typed = [replace(d, types=tuple("ab"[label % 2] for label in d.labels)) for d in sources]
    model = train(typed, method=Neural(str(ROOT / "tests" / "fixtures" / "encoder"), epochs=1))
    stated = {"types": ["a"], "singletons": "keep"}
    first = model.with_guidelines(**stated).adapt(target[:1])
    last = model.adapt(target[:1]).with_guidelines(**stated)
    assert first.follows == last.follows == (("a",), "keep", None)


def test_a_network_comes_back_from_the_cache_as_it_went_in(parts, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    sources, target, test = parts
    network = Neural(str(ROOT / "tests" / "fixtures" / "encoder"), epochs=1)
    train(sources, method=network).save(path := tmp_path / "small.model")
    expected = load_model(path).adapt(target[:1]).links(test, "gold")
    continued = Continued("neural", str(path))
    computed = continued.fit(sources, target[:1])
    monkeypatch.setattr(sharing, "_small", sharing.Recent(10**8))
    monkeypatch.setattr(Neural, "adapt", lambda *_, **__: pytest.fail("it was adapted again"))
    restored = continued.fit(sources, target[:1])
    assert computed.links(test, "gold") == restored.links(test, "gold") == expected != []
