"""`score` and `compare` on files."""

import json
from dataclasses import replace

import pytest
from pytest import approx

from corefadapt import load_corpus, write
from corefadapt.tools.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.errors.CorefAdaptWarning")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert main(command.split()) == 0
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in command else output

    return run


@pytest.fixture
def systems(run, sample):
    """A is right on the news and links nothing elsewhere. B never links."""
    domains = sample.by_domain()
    key = [*domains["news"][:6], *domains["howto"][:5], domains["fiction"][0]]
    alone = [document.with_mentions(document.mentions) for document in key]
    write(key, "key.conllu")
    write(key[:6] + alone[6:], "a.jsonl")
    write(alone[::-1], "b.conll")
    write(key[:6], "news.conllu")
    write(alone[:6], "news-b.conllu")


@pytest.mark.parametrize("options", ["", "--drop-singletons --match head"])
def test_compare_gives_the_difference_of_two_scores(options, run, systems):
    found = run(f"compare key.conllu a.jsonl b.conll --json {options}")
    a, b = (run(f"score key.conllu {name} --json {options}") for name in ("a.jsonl", "b.conll"))
    assert list(found) == ["difference", "low", "high", "p", "domains"]
    assert found["difference"] == approx(a["conll"] - b["conll"])
    assert 0 < found["low"] < found["difference"] < found["high"] < 1
    assert found["p"] < 0.05
    news = run(f"score news.conllu news-b.conllu --json {options}")
    assert found["domains"]["news"]["difference"] == approx(1 - news["conll"])
    assert found["domains"]["howto"] == {"difference": 0, "low": 0, "high": 0, "p": 1}
    assert found["domains"]["fiction"] == {"difference": 0, "low": None, "high": None, "p": None}


def test_compare_is_antisymmetric_and_prints_a_table(run, systems):
    forward = run("compare key.conllu a.jsonl b.conll --json")
    back = run("compare key.conllu b.conll a.jsonl --json")
    assert (back["low"], back["high"]) == approx((-forward["high"], -forward["low"]))
    lines = run("compare key.conllu a.jsonl b.conll").splitlines()
    assert [line.split()[0] for line in lines] == ["domain", "fiction", "howto", "news", "overall"]
    assert "one document" in lines[1]
    assert f"{100 * forward['difference']:+.2f}" in lines[-1]


def test_scoring_needs_no_words(run, sample):
    text = replace(sample[0].text, words=("_",) * len(sample[0].text.words))
    write([replace(sample[0], text=text)], "hidden.conllu")
    assert run("score hidden.conllu hidden.conllu --json --match partial")["conll"] == 1


def test_files_with_a_bare_newdoc_pair_by_order(run, sample, tmp_path):
    write(sample[:2], "key.conllu")
    lines = (tmp_path / "key.conllu").read_text(encoding="utf-8").splitlines()
    bare = "\n".join("# newdoc" if "newdoc" in line else line for line in lines)
    (tmp_path / "key.conllu").write_text(bare, encoding="utf-8")
    write(load_corpus("key.conllu"), "response.conllu")
    assert run("score key.conllu response.conllu --json")["conll"] == 1
