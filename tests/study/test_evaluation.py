import importlib
from dataclasses import dataclass, fields, replace

import pandas as pd
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from corefadapt import train
from corefadapt.data.document import Corpus, Document, Mention, Text
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.lab import (
    AdaptiveEnsemble,
    Feature,
    HeadMatch,
    MentionPair,
    Oracle,
    Ranker,
    Singletons,
    SourceOnly,
    TargetOnly,
    TunedMentionPair,
    ensemble_controls,
    evaluate,
    learning_curve,
    leave_one_domain_out,
    results,
)
from corefadapt.metrics import COUNT_NAMES, compare
from corefadapt.study.tasks import Found


@pytest.fixture(autouse=True)
def one_job(monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "1")


@pytest.fixture(scope="module")
def task(sample):
    domains = sample.by_domain()
    corpus = Corpus("small", (*domains["fiction"][:6], *domains["news"][:6]))
    return leave_one_domain_out(corpus, 3, targets=["news"])[0]


@dataclass
class Chains:
    """Deals the mentions into as many chains as its seed says."""

    seed: int | None = None

    def fit(self, sources, target):
        pass

    def predict(self, document):
        return [f"chain {n % self.seed}" for n in range(len(document.mentions))]


def test_a_resolver_is_a_row_for_each_document_and_gets_the_seed_that_it_leaves_open(task):
    mine = Chains()
    runs = evaluate({"open": mine, "fixed": Chains(2)}, [replace(task, seed=3)], note="x")
    assert runs.groupby("method").response_entities.agg(list).to_dict() == {
        "open": [3, 3, 3],
        "fixed": [2, 2, 2],
    }
    assert list(runs.document[:3]) == [document.name for document in task.test]
    columns = runs.loc[0, ["corpus", "domain", "seed", "target_documents", "mentions", "note"]]
    assert columns.tolist() == ["small", "news", 3, 3, "gold", "x"]
    assert mine.seed is None


def test_only_an_oracle_is_shown_the_answers(task):
    def peeking(given):
        yield "task", lambda d: next(t.labels for t in given.test if t.name == d.name)
        yield "document", lambda document: document.labels
        yield {"k": 1}, Oracle(lambda key, blank: key.labels), given.test[:1]

    runs = evaluate({"bound": peeking}, [task])
    assert results.mean_scores(runs, "muc").to_dict() == {"task": 0, "document": 0, "bound": 1}
    assert runs.query("method == 'bound'").k.tolist() == [1]


def test_found_mentions_owe_nothing_to_the_test_annotation(task):
    found = task.detecting().blank_tests()
    wiped = replace(task.detecting(), test=[document.with_mentions(()) for document in task.test])
    assert wiped.blank_tests() == found
    runs = evaluate({"alone": Singletons()}, [task.detecting()])
    assert runs[list(COUNT_NAMES)].to_numpy()[0] == approx(compare(task.test[0], found[0]))


def test_a_resolver_that_finds_its_own_mentions_is_left_to(task):
    class OneWord(Singletons):
        keeps_singletons = True

        def detect(self, text):
            return (Mention(0, 1),)

    runs = evaluate({"own": OneWord()}, [task.detecting()])
    assert set(runs.response_mentions) == {1}


def test_a_method_with_nothing_to_learn_from_has_no_rows(task):
    methods = {"target": TargetOnly(HeadMatch()), "source": SourceOnly(HeadMatch())}
    runs = evaluate(methods, learning_curve([task], [0, 2]))
    sizes = runs.groupby("method").target_documents.agg(set).to_dict()
    assert sizes == {"source": {0, 2}, "target": {2}}


def test_a_mistake_in_a_method_is_named(task):
    with pytest.raises(CorefAdaptError, match="give an instance"):
        evaluate({"mine": Chains}, [task])
    with pytest.raises(CorefAdaptError, match="short predicted 1 labels"):
        evaluate({"mine": lambda task: [("short", lambda document: [0])]}, [task])


def test_a_workers_note_reaches_the_user_from_the_cache_too(task):
    for _ in range(2):
        with pytest.warns(CorefAdaptWarning, match="k is 99"):
            evaluate({"wide": AdaptiveEnsemble(99)}, [task])


@pytest.mark.parametrize("part", [*fields(Document), *fields(Text)], ids=lambda part: part.name)
def test_a_change_to_any_part_of_a_document_misses_the_cache(task, part):
    document, other = task.test[0], task.sources[0]
    values = {"text": other.text, "labels": document.labels[::-1]}
    values["mentions"] = document.mentions[::-1]
    change = {part.name: values.get(part.name, "changed")}
    if part in fields(Text):
        change = {"text": replace(document.text, **change)}
    assert replace(document, **change).fingerprint != document.fingerprint
    assert replace(document).fingerprint == document.fingerprint


def test_corrected_heads_are_scored_again(task):
    key = next(d for d in task.test if any(m.end - m.start > 1 for m in d.mentions))
    lasts = {key.name: sorted({Mention(m.end - 1, m.end) for m in key.mentions})}

    def matched(head):
        marked = replace(key, heads={mention: head(mention) for mention in key.mentions})
        own = replace(task, test=[marked], detector=Found(lasts), match="head")
        return evaluate({"alone": Singletons()}, [own])["b3_recalled"].item()

    assert matched(lambda mention: mention.end - 1) > matched(lambda mention: mention.start)


def test_workers_run_a_class_as_it_now_stands(task, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "2")
    monkeypatch.syspath_prepend(tmp_path)
    source = (
        "class Mine:\n  chains = {}\n  def fit(self, *_): pass\n"
        "  def predict(self, d): return [n % self.chains for n in range(len(d.mentions))]"
    )
    for chains in (2, 10):
        (tmp_path / "edited.py").write_text(source.format(chains))
        importlib.invalidate_caches()
        module = importlib.reload(importlib.import_module("edited"))
        runs = evaluate({"mine": module.Mine()}, [task, replace(task, seed=1)])
        assert set(runs.response_entities) == {chains}


def test_a_scikit_learn_classifier_learns_from_an_extra_feature(task):
    def same_head(antecedent, anaphor):
        return antecedent.head_lemma == anaphor.head_lemma

    def never(antecedent, anaphor):
        return antecedent.index > anaphor.index

    tree = DecisionTreeClassifier()
    methods = {f.__name__: MentionPair(tree, (Feature(f),)) for f in (same_head, never)}
    scores = results.mean_scores(evaluate(methods, [task]), "muc")
    assert scores["same_head"] > 0.2 > scores["never"]


@pytest.mark.parametrize(
    ("name", "method"), [("adaptive", AdaptiveEnsemble()), ("recommended", Ranker())]
)
def test_the_book_and_train_run_the_same_method(task, name, method):
    model, fitted = train(task.sources[::-1], task.labelled[::-1], method=name), task.fit(method)
    for document in task.test:
        expected = document.with_labels(fitted.predict(document).tolist())
        assert model.resolve(document, "gold").labels == expected.labels


def ensembles(task):
    ensemble = task.fit(AdaptiveEnsemble(objective="ceafm"))
    yield "adaptive", ensemble
    yield "improved", ensemble.using(k="auto", vector="mean", aggregate="mean", distance="full")
    yield "best-first", task.fit(TargetOnly(TunedMentionPair(objective="ceafm")))
    yield from ensemble_controls(ensemble, task)


def test_no_choice_of_member_beats_the_oracle(task):
    runs = evaluate({"ensembles": ensembles}, [task]).query("method != 'best-first'")
    aligned = runs.pivot(index="document", columns="method", values="ceafm_aligned")
    assert aligned.shape == (3, 5)
    assert aligned.le(aligned["oracle"], axis=0).all(axis=None)
    assert aligned.lt(aligned["oracle"], axis=0).any(axis=None)


def test_no_other_test_document_reaches_a_documents_result(task, monkeypatch, tmp_path):
    together = evaluate({"ensembles": ensembles}, [task])
    monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path))
    kept, *others = task.test
    spoiled = replace(task, test=[kept, *(d.with_mentions(d.mentions[::3]) for d in others)])
    again = evaluate({"ensembles": ensembles}, [spoiled])
    own = together.document == kept.name
    pd.testing.assert_frame_equal(together[own], again[own], check_exact=True)
