"""The store gives back what was asked, and nothing else."""

import lzma
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import pytest

from corefadapt.errors import CorefAdaptError
from corefadapt.lab import (
    AdaptiveEnsemble,
    Continued,
    HeadMatch,
    Ranker,
    Task,
    Training,
    ensure_syntax,
    evaluate,
    measure,
    parse,
)
from corefadapt.study import published, store, versions
from corefadapt.study.keys import describe
from corefadapt.study.published import Store, raised

(STORY,) = ensure_syntax(
    [parse("[Ada|a] met [Bo|b]. [She|a] thanked [him|b] for [it].", "story")], "rules"
)
REWORDED = replace(STORY, text=replace(STORY.text, words=("Eve", *STORY.text.words[1:])))
OTHER = parse("[Cy|c] left. [He|c] ran.", "other")
TASK = Task([OTHER], [], [STORY])


@dataclass
class Deal:
    chains: int = 2
    version = 1

    def fit(self, sources, target):
        pass

    def predict(self, document):
        return [n % self.chains for n in range(len(document.mentions))]


def dealing(task, chains=2):
    yield {"method": "dealt", "chains": chains}, Deal(chains)


def lengths(task):
    return [{"name": d.name, "mentions": len(d.mentions)} for d in task.test]


dealing.version = lengths.version = 1


def defined(source):
    names = {"__name__": "__main__", "Deal": Deal}
    exec(source, names)
    return names["method"]


@pytest.fixture
def reopen(tmp_path, monkeypatch):
    """Open the store as a new run would, with an empty cache."""
    monkeypatch.setenv("COREFADAPT_JOBS", "1")

    def reopen(**options):
        monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / f"{len(list(tmp_path.iterdir()))}"))
        published.current = Store(tmp_path / "store", "stage", **options)
        return published.current

    return reopen


@pytest.fixture
def stored(reopen, tmp_path):
    """Published rows. The stage's table has them relabelled, and lacks those of `heads`."""
    writing = reopen(publishing=True)
    runs = evaluate({"deal": Deal(), "function": dealing, "heads": HeadMatch()}, [TASK], k=1)
    measure(lengths, [TASK])
    store.save_runs(tmp_path, "stage", runs[1::-1].assign(domain="all"), {"run": {}})
    writing.rewrite(writing.computed, (tmp_path / "stage_documents.csv").read_bytes())
    return runs


def test_stored_results_come_back_and_nothing_is_computed(stored, reopen):
    reading = reopen()
    runs = evaluate({"deal": Deal(), "function": dealing, "heads": HeadMatch()}, [TASK], k=1)
    pd.testing.assert_frame_equal(runs, stored)
    assert measure(lengths, [TASK]).values.tolist() == [["story", 5, 0]]
    assert (len(reading.reused), len(reading.computed)) == (4, 0)


def test_counts_that_are_in_the_table_are_not_kept_twice(stored, reopen):
    entries = {entry["label"]: entry for entry in reopen().check()[0].values()}
    places = [entries[label]["results"][0][2] for label in ("deal", "function", "heads")]
    assert [type(place) for place in places] == [int, int, list]


@pytest.mark.parametrize(
    ("method", "task"),
    [
        (Deal(3), TASK),
        (partial(dealing, chains=3), TASK),
        (Deal(), replace(TASK, seed=1)),
        (Deal(), replace(TASK, drop_singletons=True)),
        (Deal(), replace(TASK, match="partial")),
        (Deal(), replace(TASK, sources=[], labelled=[OTHER])),
        (Deal(), replace(TASK, sources=[OTHER.with_labels([0, 1])])),
        (Deal(), replace(TASK, test=[STORY.with_labels([0, 0, 0, 1, 2])])),
        (Deal(), replace(TASK, test=[STORY.with_mentions(STORY.mentions[1:])])),
        (Deal(), replace(TASK, test=[REWORDED])),
        (Deal(), replace(TASK, test=[replace(STORY, name="tale")])),
        (Deal(), TASK.from_words()),
    ],
)
def test_another_setting_seed_or_document_is_a_miss(stored, reopen, method, task):
    reading = reopen()
    evaluate({"deal": method}, [task])
    assert (len(reading.reused), len(reading.computed)) == (0, 1)


def test_an_edited_class_with_a_raised_version_is_a_miss(stored, reopen, monkeypatch):
    monkeypatch.setattr(Deal, "version", 2)
    monkeypatch.setattr(Deal, "predict", lambda self, document: [0] * len(document.mentions))
    reopen()
    assert evaluate({"deal": Deal()}, [TASK]).response_entities.tolist() == [1]


def test_an_edited_notebook_function_is_a_miss(reopen):
    for chains in 2, 3:
        reopen(publishing=True)
        method = defined(f"def method(task): yield 'x', Deal({chains})")
        assert evaluate({"x": method}, [TASK]).response_entities.tolist() == [chains]


def test_the_types_that_a_network_would_learn_are_part_of_a_key():
    typed = replace(TASK, sources=[replace(OTHER, types=("person",) * 2)])
    assert describe(typed)[0] != describe(TASK)[0]


def test_a_bundled_model_counts_by_its_checksum(monkeypatch):
    before = describe(Continued("neural", "english"))[0]
    monkeypatch.setattr("corefadapt.study.models.sha256", lambda path: "retrained")
    assert describe(Continued("neural", "english"))[0] != before


def test_a_name_a_condition_and_a_tests_types_are_no_part_of_a_key(stored, reopen):
    reading, typed = reopen(), replace(STORY, types=("person",) * 5)
    runs = evaluate({"renamed": Deal()}, [replace(TASK, test=[typed], conditions={"x": 1})])
    assert (runs.method.item(), runs.x.item(), len(reading.computed)) == ("renamed", 1, 0)


def test_each_setting_of_a_library_method_has_its_own_key():
    methods = [
        *(AdaptiveEnsemble(), AdaptiveEnsemble(3), AdaptiveEnsemble(seed=0)),
        *(AdaptiveEnsemble(training=Training(costs=[1])), AdaptiveEnsemble(objective="b3")),
        AdaptiveEnsemble(training=Training(features=Training().features[:-1])),
        AdaptiveEnsemble(training=Training(features=Training().features[::-1])),
        *(Continued(), Continued(mentions_only=True), Continued("neural", "english")),
    ]
    assert len({describe(method)[0] for method in methods}) == len(methods)


@pytest.mark.parametrize(
    ("method", "families"),
    [
        (Deal(), ""),
        (AdaptiveEnsemble(), "pairs ensemble"),
        (Ranker("some/encoder"), "ranker encoder"),
        (partial(dealing, chains=Continued()), "ranker detector"),
        (partial(dealing, chains=Continued("neural", "english")), "network encoder"),
    ],
)
def test_a_key_knows_the_families_behind_it(method, families):
    assert describe(method)[1] == {"scoring", *families.split()}


def test_a_key_is_the_same_in_another_process():
    program = (
        "from corefadapt.lab import AdaptiveEnsemble; from corefadapt.study.keys import describe;"
        "print(describe(AdaptiveEnsemble())[0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.strip() == describe(AdaptiveEnsemble())[0]


def test_a_raised_version_makes_a_result_stale_and_it_is_used_until_refreshed(
    stored, reopen, monkeypatch
):
    monkeypatch.setitem(versions.FAMILIES, "pairs", versions.Family(99, 0))
    for options, computed, stale in (
        ({}, [], {"pairs"}),
        ({"publishing": True, "refresh": True}, ["heads"], set()),
        ({}, [], set()),
    ):
        opened = reopen(**options)
        evaluate({"deal": Deal(), "heads": HeadMatch()}, [TASK])
        assert [job.label for job in opened.computed.values()] == computed
        assert set().union(*map(raised, opened.entries.values())) == stale


def test_a_publishing_run_that_stops_keeps_what_it_finished_and_a_reader_stores_nothing(reopen):
    def fragile(task):
        assert task.seed == 0
        yield "x", Deal()

    for options, kept in ({}, 0), ({"publishing": True}, 1):
        reopen(**options)
        with pytest.raises(AssertionError):
            evaluate({"x": fragile}, [TASK, replace(TASK, seed=1)])
        assert len(reopen().entries) == kept


def test_the_store_is_told_what_is_missing_before_it_is_computed(stored, reopen):
    told = []
    reading = reopen(
        watch=lambda jobs: told.append(([j.label for j in jobs], len(reading.computed)))
    )
    evaluate({"deal": Deal(), "new": Deal(4)}, [TASK])
    assert told == [(["new"], 0), ([], 1)]


def _edited(content):
    return lzma.compress(lzma.decompress(content).replace(b",5,", b",6,"))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("documents.csv.xz", _edited),
        ("documents.csv.xz", lambda content: content[:-20]),
        ("documents.csv.xz", None),
        ("keys.json.xz", lambda content: b""),
        ("keys.json.xz", lambda content: lzma.compress(b"[]")),
        ("keys.json.xz", lambda c: lzma.compress(lzma.decompress(c).replace(b"[0],0]", b"[0],9]"))),
        ("keys.json.xz", None),
        ("pending/a-b.json", lambda content: b'{"label": "x"'),
    ],
)
def test_a_damaged_store_is_refused_with_the_file_and_the_remedy(stored, reopen, name, damage):
    path = reopen().folder / f"stage_{name}"
    path.parent.mkdir(exist_ok=True)
    content = path.read_bytes() if path.exists() else b""
    path.write_bytes(damage(content)) if damage else path.unlink()
    with pytest.raises(CorefAdaptError, match=f"stage_{name}: .* damaged .* restore data/results"):
        evaluate({"deal": Deal()}, [TASK])
