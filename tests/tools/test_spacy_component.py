"""The component in spaCy's processes and stored pipelines. A hang here is the failure."""

import subprocess
import sys
from pathlib import Path

import pytest

from corefadapt import CorefAdaptError, CorefAdaptWarning

spacy = pytest.importorskip("spacy")
pytest.importorskip("torch")

FIXTURES = Path(__file__).parents[1] / "fixtures"
NETWORK = FIXTURES / "model-v3" / "stated.model"
PROGRAM = """
import multiprocessing, sys, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    nlp = spacy.blank("en")
    nlp.add_pipe("corefadapt", config={"model": sys.argv[2]})
    spans = lambda doc: [(s.start, s.end, s.label_) for s in doc.spans["coref_mentions"]]
    here = spans(nlp(sys.argv[3]))
    there = [spans(doc) for doc in nlp.pipe([sys.argv[3]] * 2, n_process=2, batch_size=1)]
    assert here and there == [here] * 2
    print(*sys.modules)
"""


@pytest.fixture
def story(sample, monkeypatch):
    monkeypatch.setenv("COREFADAPT_ENCODER", str(FIXTURES / "encoder"))
    return " ".join(sample.by_domain()["fiction"][-1].text.words)


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("corefadapt", config={"model": str(NETWORK), **config})
    return nlp


def labelled(doc):
    return [(span.text, span.label_) for span in doc.spans["coref_mentions"]]


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_other_processes_give_the_same_spans_and_load_no_other_method(start, story, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, tmp_path / "program.py", start, NETWORK, story]
    modules = subprocess.check_output(command, text=True, timeout=240).split()
    assert not {"lightgbm", "numba", "sklearn"} & set(modules)


def test_a_stored_pipeline_carries_its_model_and_guidelines(story, tmp_path):
    (own := tmp_path / "own.model").write_bytes(NETWORK.read_bytes())
    nlp = pipeline(model=str(own), types=["thing"])
    expected = labelled(nlp(story))
    assert {label for _, label in expected} == {"thing"}
    nlp.to_disk(tmp_path / "pipeline")
    own.unlink()
    assert labelled(spacy.load(tmp_path / "pipeline")(story)) == expected


def test_an_unknown_type_is_refused_and_another_language_is_passed_over(story):
    with pytest.raises(CorefAdaptError, match="choose from: person, thing"):
        pipeline(types=["gene"])
    with pytest.warns(CorefAdaptWarning, match="passed over 'Jonas.*English"):
        docs = list(pipeline().pipe(["Jonas kaufte ein Fahrrad und fuhr damit nach Hause.", story]))
    assert [bool(labelled(doc)) for doc in docs] == [False, True]
