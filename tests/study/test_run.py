from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from corefadapt.document import Corpus
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.metrics import count
from corefadapt.study.claims import Claim
from corefadapt.study.kernel import refuse_unknown_parameters
from corefadapt.study.results import Contrast, row
from corefadapt.study.run import start
from corefadapt.study.settings import choose_domains


def test_profiles_set_the_seeds_unless_they_are_given():
    assert start("sample").seeds == (0,)
    assert start("sample", "full").seeds == (0, 1, 2, 3, 4)
    assert start("sample", "full", seeds=7).seeds == (7,)
    assert start("sample", seeds="2, 1, 2").seeds == (2, 1)


def test_quick_takes_the_six_largest_domains(sample):
    sizes = {"a": 1, "b": 3, "c": 2, "d": 3, "e": 3, "f": 1, "g": 4, "h": 2}
    documents = [replace(sample[0], domain=name) for name, n in sizes.items() for _ in range(n)]
    corpus = Corpus("mine", tuple(documents))
    assert choose_domains(corpus, "quick").domains == list("bcdegh")
    assert choose_domains(corpus, "full").domains == list(sizes)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"profile": "fast"}, "choose from: quick, full"),
        ({"domains": "poems"}, "choose from: dialogue, fiction, howto, news"),
        ({"seeds": [-1]}, "whole numbers"),
        ({"seeds": 0.5}, "whole numbers"),
    ],
)
def test_a_bad_parameter_is_refused_with_the_choices(given, message):
    with pytest.raises(CorefAdaptError, match=message):
        start("sample", **given)


def test_the_sample_stands_in_only_when_no_corpus_was_asked_for(capsys):
    run = start()
    assert run.corpus.name == "sample"
    assert "GUM could not be had" in run.notice
    assert "GUM could not be had" in capsys.readouterr().err
    assert "GUM" not in start("sample").notice
    with pytest.raises(CorefAdaptError, match="gum"):
        start("gum")


def test_a_chosen_corpus_has_no_companions(mirror):
    assert start("sample").companion("litbank") is None


def test_a_companion_is_cut_before_it_is_parsed(sample, monkeypatch):
    bare = [replace(d, text=replace(d.text, syntax=None)) for d in sample]
    monkeypatch.setattr("corefadapt.study.run.load_corpus", lambda name: Corpus(name, tuple(bare)))

    def cut(whole):
        assert not any(document.text.syntax for document in whole)
        return Corpus(whole.name, whole.documents[:2])

    with pytest.warns(CorefAdaptWarning, match="surface rules"):
        companion = replace(start("sample"), named=False).companion("other", cut)
    assert [document.text.syntax.origin for document in companion] == ["rules", "rules"]


def test_the_notice_says_when_rules_stand_in(tmp_path, monkeypatch):
    monkeypatch.setattr("corefadapt.annotate.model.find_model", lambda: None)
    (tmp_path / "a.coref").write_text("[Ada|a] lost [[her|a] hat].\n")
    assert "Surface rules stand in" in start(str(tmp_path)).notice


def test_an_injected_parameter_must_be_one_that_the_notebook_declares():
    cells = ["", "k = 1\nseeds = []", "# Parameters\nk = 3\n", "start()"]
    refuse_unknown_parameters(cells)
    cells[2] += "sedes = [1]\n"
    with pytest.raises(CorefAdaptError, match="unknown parameter 'sedes'; choose from: k, seeds"):
        refuse_unknown_parameters(cells)


@pytest.fixture
def runs(sample):
    counts = count(np.array([0, 0, 1]), np.array([0, 0, 0]))
    conditions = [("NA", 1, 0.5, True), ("2001", "auto", np.nan, False)]
    return pd.DataFrame(
        row(replace(sample[0], domain=d), counts, corpus="c", method="m", seed=0, k=k, t=t, on=on)
        for d, k, t, on in conditions
    )


def test_saved_runs_come_back_with_their_types(runs, tmp_path):
    run = start("sample", results_dir=tmp_path)
    run.save("stage", runs)
    pd.testing.assert_frame_equal(run.load("stage"), runs)
    summary = pd.read_csv(tmp_path / "stage.csv")
    assert summary.query("metric == 'muc'").f1.tolist() == pytest.approx([2 / 3] * 2)


def test_results_and_claims_of_another_run_are_not_loaded(runs, tmp_path):
    run = start("sample", results_dir=tmp_path)
    claim = Claim("paper", "A beats B", "+2", Contrast(0.5, 0.4, 0.1, 0.05, 0.2, 0.01), "gain")
    run.save("stage", runs)
    run.save_claims("stage", [claim])
    assert run.load_claims() == [claim]
    for change in ({"domains": ["news"]}, {"seeds": [1]}):
        other = start("sample", results_dir=tmp_path, **change)
        assert (other.load("stage"), other.load_claims()) == (None, [])
