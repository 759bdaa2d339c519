import json
import re
import subprocess
import sys
import weakref
from pathlib import Path

import nbformat
import pytest

from corefadapt import load_corpus, write
from support.command import corefadapt

FIXTURE = Path(__file__).parents[2] / "fixtures" / "model-v1"
RANKER, ADAPTIVE = FIXTURE / "recommended.model", FIXTURE / "adaptive.model"
INPUT = FIXTURE / "input.conllu"


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_help_imports_no_heavy_library():
    program = "import sys, corefadapt.tools.cli as cli; cli.make_parser(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "pandas", "numba", "nbformat", "joblib"} & set(modules)
    assert "resolve" in corefadapt("--help").stdout


def test_a_users_error_is_one_line_with_file_line_and_status_2(tmp_path):
    (tmp_path / "a.coref").write_text("All is well.\n[Ada|a went out.\n")
    finished = corefadapt("stats", "a.coref", cwd=tmp_path)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert finished.stderr.startswith("a.coref:2: ")
    assert finished.stderr.count("\n") == 1


def test_stats_counts_a_small_file(run):
    Path("news").mkdir()
    Path("news/a.coref").write_text("[Ada|a] lost [[her|a] hat] .\n")
    counts = {"documents": 1, "tokens": 5, "mentions": 3, "entities": 2, "singletons": 1}
    assert json.loads(run("stats", ".", "--json").out) == counts | {"domains": {"news": counts}}
    assert run("stats", ".").out.splitlines()[-1].split() == ["total", "1", "5", "3", "2", "1"]


def test_score_gives_the_fractions_of_a_split_chain(run):
    for side, text in (
        ("key", "[a|x] [b|x] [c|x] [d|x] [e]"),
        ("sys", "[a|x] [b|x] [c|y] [d|y] e"),
    ):
        Path(side).mkdir()
        Path(side, "one.coref").write_text(text + "\n")
    scores = json.loads(run("score", "key", "sys", "--json").out)
    assert " ".join(scores) == "mentions muc b3 ceafm ceafe lea blanc rand conll"
    assert scores["mentions"] == pytest.approx({"recall": 0.8, "precision": 1, "f1": 8 / 9})
    assert scores["muc"] == pytest.approx({"recall": 2 / 3, "precision": 1, "f1": 0.8})
    assert scores["b3"]["recall"] == pytest.approx(2 / 5)
    assert scores["conll"] == pytest.approx(
        sum(scores[m]["f1"] for m in ("muc", "b3", "ceafe")) / 3
    )
    table = run("score", "key", "sys", "--drop-singletons").out.splitlines()
    assert table[3].split() == ["B3", "50.00", "100.00", "66.67"]


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a.jsonl", "a.jsonl.gz"])
def test_convert_keeps_the_chains(run, name):
    run("convert", INPUT, "-o", name)
    assert [d.chains() for d in load_corpus(name)] == [d.chains() for d in load_corpus(INPUT)]


def test_train_resolve_and_score_fit_together(run, sample):
    domains = sample.by_domain()
    write(domains["fiction"][:5], "one.conllu")
    write(domains["dialogue"][:5], "two.conllu")
    write(domains["news"][:3], "target.conllu")
    run("train", "--source", "one.conllu", "two.conllu", "--target", "target.conllu", "-o", "m")
    run("resolve", "m", INPUT, "-o", "out.conllu", "--links", "links.jsonl", "--mentions", "gold")
    assert json.loads(run("score", INPUT, "out.conllu", "--json").out)["muc"]["f1"] > 0.4
    for document, line in zip(load_corpus(INPUT), json_lines("links.jsonl"), strict=True):
        spans = [[mention.start, mention.end] for mention in document.mentions]
        assert line["links"]
        for link in line["links"]:
            assert spans.index(link["antecedent"]) < spans.index(link["anaphor"])
            assert 0.01 <= link["probability"] <= 1


def test_resolve_reports_neighbours_and_writes_a_page(run):
    run("resolve", ADAPTIVE, INPUT, "-o", "out.html", "--explain", "why.jsonl")
    assert Path("out.html").read_text().count('class="chain-view cv-paired') == 2
    reports = json_lines("why.jsonl")
    assert [report["document"] for report in reports] == [d.name for d in load_corpus(INPUT)]
    assert all(report["member"]["decoder"] and report["neighbours"] for report in reports)


def test_unmarked_input_has_no_spans_to_link_and_is_told_so(run):
    write((document.with_mentions([]) for document in load_corpus(INPUT)), "bare.conllu")
    arguments = ["resolve", RANKER, "bare.conllu", "-o", "a.conllu"]
    assert "use --mentions detect" in run(*arguments, "--mentions", "gold").err
    run(*arguments)
    assert json.loads(run("score", INPUT, "a.conllu", "--json").out)["ceafm"]["f1"] > 0.3


def test_train_notes_documents_given_twice(run):
    arguments = ["train", "--source", INPUT, "--method", "best-first", "-o", "m"]
    assert "more than one" not in run(*arguments).err
    assert "2 document(s), such as" in run(*arguments, "--target", INPUT).err
    assert "unknown corpus ''" in run(*arguments, "--target", "", status=2).err


def test_a_small_domain_that_is_no_target_is_refused_for_the_stages_that_use_it(run, sample):
    domains = sample.by_domain()
    write([*domains["news"], *domains["fiction"][:4]], "uneven.conllu")
    book = ["book", "--corpus", "uneven.conllu", "-p", "target", "news", "--only", "adaptation"]
    for stage, needed in (("error_analysis", 6), ("ensemble_creation", 5)):
        printed = run(*book, "--only", stage, status=2).err
        assert f"needs {needed} documents a domain, and these have fewer: fiction (4)" in printed
    assert not Path("_build").exists()


def test_resolve_holds_few_documents_at_a_time(run, monkeypatch):
    from corefadapt.tools.cli import inputs as models

    seen, alive, stream = [], [], models.iter_corpus

    def watched(name):
        for document in stream(name):
            seen.append(weakref.ref(document.text))
            alive.append(sum(reference() is not None for reference in seen))
            yield document

    monkeypatch.setattr(models, "iter_corpus", watched)
    run("resolve", RANKER, "sample", "-o", "out.conllu", "--mentions", "gold")
    assert len(seen) > 30
    assert max(alive) <= 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("stats nowhere", "choose from: sample, gum"),
        ("convert sample -o a.xml", "choose from: .conllu, .conll, .jsonl, .html"),
        ("convert sample -o .", "this is a folder"),
        ("convert a.txt -o a.txt", "would overwrite the input"),
        ("convert sample -o a.txt/b.jsonl", "cannot write"),
        ("convert sample -o a.html.gz", "leave out .gz"),
        ("train --source sample -o a.txt/m", "cannot write"),
        ("train --source sample --method best -o m", "grand-ensemble"),
        ("resolve a.txt sample -o a.jsonl", "not a corefadapt model"),
        ("resolve missing sample -o a.jsonl", "cannot read the model"),
        ("resolve MODEL a.txt -o a.jsonl --mentions gold", "use --mentions detect"),
        (
            "resolve MODEL sample -o a.jsonl --explain why --mentions gold",
            "train with the method adaptive",
        ),
        ("resolve MODEL sample -o a.jsonl --links a.jsonl", "the same file"),
        ("book --corpus sample -p kk 3", "unknown parameter 'kk'"),
        ("book --corpus sample -p targets poems", "choose from: dialogue, fiction"),
        ("book --corpus sample -p objectives b4", "choose from: muc, b3"),
        ("book --corpus sample -p protocol papr", "choose from: .*paper"),
        ("book --corpus sample -p target_documents 50", "needs 51 documents"),
        ("book --corpus sample -p vector median", "choose from: sum, mean"),
        ("book --corpus sample -p objective b4", "unknown objective 'b4'"),
        ("book --corpus sample -p protocol rest", "unknown within_domain protocol"),
        ("book --corpus sample -p learner forest", "choose from: tree, maxent"),
        ("book --corpus sample -p distance far", "choose from: euclidean"),
        ("book --corpus sample -p shared_rankers 1", "give 0, or 2 or more"),
        ("book --corpus sample -p budgets 2,10", "from 1 to 9"),
        ("book --corpus sample -p k []", "such as 1,3,5"),
        ("book --corpus sample -p k 1 -p k 3", "write a list as a,b"),
        ("book --corpus sample -p corpus gum", "disagree"),
        ("book --only adaption", "choose from: ensemble_creation"),
        ("book --no-execute --corpus sample", "published run"),
        ("book --jobs 0", "1 or more"),
        ("notebooks -o lab --corpus nowhere", "choose from: sample"),
    ],
)
def test_a_mistake_gets_one_line_with_a_remedy_and_writes_nothing(run, arguments, message):
    Path("a.txt").write_text("Some words.")
    words = [RANKER if word == "MODEL" else word for word in arguments.split()]
    printed = run(*words, status=2).err
    assert re.search(message, printed)
    assert printed.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["a.txt"]


def test_cache_shows_its_size_and_clears(run, monkeypatch, tmp_path):
    from corefadapt.runtime.cache import cached

    monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / "cache"))
    cached("key", lambda: bytes(2_000_000))
    assert "computed results    2.0 MB" in run("cache").out
    assert "Removed 2.0 MB" in run("cache", "clear").out
    assert "computed results    0.0 MB" in run("cache", "size").out


def test_student_notebooks_use_the_sample_lack_solutions_and_are_never_overwritten(run):
    run("notebooks", "-o", "lab")
    run("notebooks", "-o", "key", "--solutions")
    lab, key = (nbformat.read(f"{name}/primer.ipynb", 4).cells for name in ("lab", "key"))
    solutions = [i for i, cell in enumerate(key) if "solution" in cell.metadata.get("tags", [])]
    assert len(solutions) >= 2
    assert [i for i in range(len(key)) if lab[i] != key[i]] == solutions
    assert {lab[i].source for i in solutions} == {"# Your answer\n"}
    assert any(cell.source.startswith('corpus = "sample"') for cell in lab)
    assert "may hold answers" in run("notebooks", "-o", "lab", status=2).err
