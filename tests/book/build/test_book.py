import os
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup

from corefadapt.book.build import notebooks, pages
from corefadapt.book.build.book import build_book, read_book
from corefadapt.book.build.checks import Request
from corefadapt.errors import CorefAdaptError
from support.tiny_book import STAGES, write_tiny_book


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A finished build with no corpus asked for, and none to be had."""
    root = write_tiny_book(tmp_path_factory.mktemp("tiny"))
    build_book(Request({"size": "2", "k": "5"}, jobs=2), root / "out", root, STAGES)
    return root


@pytest.fixture
def root(original, tmp_path):
    ignored = shutil.ignore_patterns("mathjax", "locales", "vendor")
    return shutil.copytree(original, tmp_path / "copy", ignore=ignored)


def build(root, only=(), jobs=1, **parameters):
    request = Request({"corpus": "sample", **parameters}, only, jobs)
    build_book(request, root / "out", root, STAGES)


def page(root, name):
    return BeautifulSoup((root / "out" / "html" / f"{name}.html").read_text(), "html.parser")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def append(path, text):
    path.write_text(path.read_text() + text)


def test_a_parameter_reaches_the_stage_that_declares_it_and_the_page_says_so(original):
    assert (original / "out" / "results" / "first.csv").read_text() == "2"
    assert "This run set size = 2." in page(original, "notebooks/first").text
    assert "second read 2 with [5]" in page(original, "notebooks/second").text


def test_pages_hold_no_standard_error_and_no_machine_path(original):
    first = page(original, "notebooks/first")
    assert first.select_one(".stream").text.strip() == "size is 2 in results"
    assert str(original) not in (original / "out" / "executed" / "first.ipynb").read_text()


def test_a_note_is_a_paragraph_of_literal_text(root):
    append(
        root / "notebooks" / "first.py",
        """
# %%
from corefadapt.book.chapter.kernel import prepare_kernel
from corefadapt.errors import note
prepare_kernel()
note("<b>a_b_c</b> has $2 or $3")
""",
    )
    build(root, ["first"])
    paragraphs = page(root, "notebooks/first").select(".cell_output p")
    assert "Note: <b>a_b_c</b> has $2 or $3" in [paragraph.text for paragraph in paragraphs]


def test_a_solution_is_a_closed_drop_down_that_ran(original):
    solution = page(original, "notebooks/first").select_one(".tag_solution details")
    assert not solution.has_attr("open")
    assert "Show solution" in solution.summary.text
    assert solution.select_one(".cell_output").text.strip() == "the answer"


def test_a_figure_keeps_its_alt_text_and_escaped_names_stay_literal(original):
    front = page(original, "notebooks/index")
    assert front.select_one(".cell_output img")["alt"] == 'A line: it "rises" <steeply>'
    assert front.select_one(".cell_output p").text == "<b>{doc}`x` $5$ *a*"


@pytest.mark.parametrize("name", ["notebooks/index", "notebooks/first", "book/prose"])
def test_every_page_says_that_the_sample_stood_in(original, name):
    assert "GUM could not be had" in page(original, name).text


def test_a_page_opens_with_its_answer_and_links_each_term_once(original):
    first = page(original, "notebooks/first")
    assert first.select_one(".cell").text.strip() == "In short, 2."
    links = [(a.text, a["href"].partition("#")[2]) for a in first.select("a.glossary-link")]
    assert links == [
        ("chain scores", "term-Chain-score"),
        ("Chains", "term-Chain"),
    ]
    assert not first.select("h1 a.glossary-link")


def test_a_page_offers_its_notebook_and_its_results(original):
    folder = original / "out" / "html" / "notebooks"
    notebook, tables = (
        folder / link["href"] for link in page(original, "notebooks/first").select("a.download")
    )
    assert "size = 1" in notebook.read_text()
    assert zipfile.ZipFile(tables).read("first.csv") == b"2"


def test_the_manual_lists_the_parameters_cells(original):
    terms = page(original, "book/prose").select("article dt")
    entries = [(term.text, term.find_next("dd").text.strip()) for term in terms]
    assert ("size = 1", "How large.") in entries
    assert entries.count(('profile = "quick"', "The profile.")) == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sise": "3"}, "unknown parameter 'sise'; choose from: corpus, domains, k, profile, size"),
        ({"size": "big"}, "size must be a whole number"),
        ({"k": "1,0"}, "k, unless it is 'auto', must be a whole number of 1 or more"),
        ({"domains": "news,poems"}, "unknown domain 'poems'; choose from: dialogue, fiction"),
        ({"corpus": "gun"}, "unknown corpus 'gun'.*choose from: sample, gum"),
        ({"corpus": "gum"}, "COREFADAPT_"),
        ({"profile": "slow"}, "choose from: quick, full"),
        ({"only": ["third"]}, "unknown stage 'third'; choose from: first, second, index"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(tmp_path, given, message):
    with pytest.raises(CorefAdaptError, match=message):
        build(write_tiny_book(tmp_path), **given)
    assert not (tmp_path / "out").exists()


def test_a_failure_names_the_cell_stops_other_stages_and_keeps_the_last_book(root):
    append(root / "notebooks" / "index.py", "import threading; threading.Event().wait()\n")
    before = contents(root / "out")
    with pytest.raises(CorefAdaptError, match=r"stage first failed in code cell 2 .*too large"):
        build(root, jobs=2, size="10")
    after = contents(root / "out")
    assert b"too large" in after.pop(root / "out" / "failed" / "first.ipynb")
    listing = root / "out" / ".corefadapt-files"
    assert after | {listing: b""} == before | {listing: b""}


def test_a_dead_kernel_is_reported_with_its_cell(root):
    append(root / "notebooks" / "first.py", "\n# %%\nimport os; os._exit(1)\n")
    with pytest.raises(CorefAdaptError, match=r"stage first failed in code cell 5 .*kernel died"):
        build(root, only=["first"])


def test_a_warning_from_sphinx_fails_the_build_and_keeps_the_last_book(root):
    append(root / "book" / "prose.md", "\nSee {doc}`nowhere`.\n")
    before = contents(root / "out")
    with pytest.raises(CorefAdaptError, match=r"book/prose.md:\d+: WARNING.*nowhere"):
        build(root, only=["first"], size="3")
    assert contents(root / "out") == before


def test_only_runs_one_stage_on_the_kept_results_and_marks_the_other_pages(root):
    (root / "out" / "executed" / "index.ipynb").unlink()
    (root / "out" / "results" / "mine.txt").write_text("notes")
    (root / "out" / "results" / "index.json").write_text("mine too")
    build(root, only=["second"], jobs=2, k="7")
    first, second = page(root, "notebooks/first").text, page(root, "notebooks/second").text
    assert "second read 2 with [7]" in second
    assert "not run" not in second
    assert pages.NOT_RUN not in second
    assert "could not be had" not in second
    assert pages.KEPT in first
    assert "size is 2" in first
    assert pages.NOT_RUN in page(root, "notebooks/index").text
    left = {path.name for path in (root / "out" / "results").iterdir()}
    assert left == {"first.csv", "mine.txt", "index.json"}


def test_another_sphinx_site_is_not_replaced(tmp_path):
    (tmp_path / "out" / "html").mkdir(parents=True)
    for name in (".buildinfo", "thesis.html"):
        (tmp_path / "out" / "html" / name).write_text("mine")
    with pytest.raises(CorefAdaptError, match="did not write"):
        read_book(tmp_path / "out", write_tiny_book(tmp_path), STAGES)
    assert list(contents(tmp_path / "out").values()) == [b"mine", b"mine"]


def test_kernels_and_workers_find_the_users_modules_which_shadow_no_package(root, monkeypatch):
    (root / "extra").mkdir()
    (root / "extra" / "helper.py").write_text("TWO = 2")
    (root / "mine.py").write_text("import helper, tabulate\ndef f(n): return helper.TWO * n")
    for package in ("tabulate", "joblib", "random"):
        (root / f"{package}.py").write_text("raise SystemError('shadowed')")
    monkeypatch.chdir(root)
    monkeypatch.setenv("PYTHONPATH", "extra", prepend=os.pathsep)
    append(
        root / "notebooks" / "first.py",
        "import os; os.chdir(results_dir)\n"
        "import mine; from corefadapt.runtime.parallel import as_finished\n"
        "raise ValueError([n for _, n in sorted(as_finished(mine.f, [(1,), (2,)]))])\n",
    )
    with pytest.raises(CorefAdaptError, match=r"ValueError: \[2, 4\]"):
        build(root, only=["first"], jobs=2)


def test_a_page_of_another_release_is_not_used(root):
    path = root / "out" / "executed" / "index.ipynb"
    earlier = notebooks.read_executed(path)
    earlier.metadata[notebooks.RECORD] = {"parameters": {}, "seconds": 1}
    earlier.cells[0].source += "\n\nSee [a chapter that is gone](beyond.ipynb)."
    notebooks.write(earlier, path)
    build(root, only=["first"])
    assert pages.NOT_RUN in page(root, "notebooks/index").text
    assert pages.KEPT in page(root, "notebooks/second").text
