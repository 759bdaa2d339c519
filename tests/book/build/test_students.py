"""What leaves the book: notebooks for Jupyter, and each chapter's results."""

import re
import shlex
import shutil

import nbformat
import pandas as pd
import pytest

from corefadapt.book.build.downloads import write_downloads
from corefadapt.book.build.stages import STAGES
from corefadapt.book.build.students import binder_link, for_jupyter, repository, write_notebooks
from corefadapt.errors import CorefAdaptError
from corefadapt.lab import read_results, results
from corefadapt.runtime.resources import ROOT
from corefadapt.tools.cli import main


def test_a_students_notebook_has_no_myst_and_no_dead_link(tmp_path):
    for path in write_notebooks(tmp_path, "sample", solutions=False):
        cells = nbformat.read(path, 4).cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert re.findall(r"\{[a-z:]+\}`|(?:```|:::)\{", prose) == []
        targets = re.findall(r"\]\((?!https?:)([^)]+)\)", prose)
        assert [target for target in targets if not (tmp_path / target).is_file()] == []


@pytest.mark.parametrize("stage", [stage.name for stage in STAGES])
def test_a_downloaded_notebook_has_no_myst(stage):
    prose = "\n".join(c.source for c in for_jupyter(ROOT, stage).cells if c.cell_type == "markdown")
    assert re.findall(r"\{[a-z:]+\}`|```\{|:::", prose) == []


def test_a_students_checks_show_no_solution(tmp_path):
    write_notebooks(tmp_path, "sample", solutions=False)
    code = [c.source for c in nbformat.read(tmp_path / "primer.ipynb", 4).cells]
    checks = [code[n + 1] for n, source in enumerate(code) if source == "# Your answer\n"]
    assert len(checks) == 5
    for source in checks:
        assert re.fullmatch(
            r'from .* import check\s+check\(globals\(\), "primer", "[\w ]+"\)', source
        )


def test_the_findings_download_holds_the_verdicts(tmp_path):
    write_downloads(ROOT, "findings", ROOT / "data" / "results", tmp_path)
    shutil.unpack_archive(tmp_path / "downloads" / "findings-results.zip", tmp_path)
    verdicts = pd.read_csv(tmp_path / "findings_verdicts.csv", index_col="Claim")["Verdict"]
    assert len(verdicts) == 15
    claim = "With selected features, domain models beat the union"
    assert verdicts[claim] == "not replicated but reversed"


def test_an_address_with_a_password_never_reaches_a_page(monkeypatch):
    monkeypatch.setenv("COREFADAPT_REPOSITORY", "https://example.org/owner/name.git")
    assert repository() == "https://example.org/owner/name"
    monkeypatch.setenv("COREFADAPT_REPOSITORY", "https://ada:secret@example.org/owner/name")
    with pytest.raises(CorefAdaptError, match="no user or password"):
        repository()


@pytest.mark.parametrize(
    ("address", "offered"),
    [("https://github.com/owner/name.git", True), ("https://example.org/a/b", False), ("", False)],
)
def test_a_page_offers_binder_only_for_a_repository_on_github(
    tmp_path, monkeypatch, address, offered
):
    monkeypatch.setenv("COREFADAPT_REPOSITORY", address)
    section = write_downloads(ROOT, "primer", None, tmp_path)
    assert ("(https://mybinder.org/v2/gh/owner/name/HEAD?" in section) == offered
    assert ("Binder" in section) == offered


def test_the_binder_links_name_the_notebooks_that_its_set_up_writes(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFADAPT_REPOSITORY", "https://github.com/owner/name")
    monkeypatch.chdir(tmp_path)
    (command,) = re.findall("(?m)^corefadapt (.+)", (ROOT / ".binder" / "postBuild").read_text())
    main(shlex.split(command))
    links = filter(None, (binder_link(stage.name) for stage in STAGES))
    opened = {tmp_path / link.partition("urlpath=lab/tree/")[2] for link in links}
    assert opened == set(tmp_path.rglob("*.ipynb")) != set()


@pytest.mark.parametrize("stage", ["ensemble_creation", "adaptation"])
def test_a_download_has_f1_beside_its_counts_and_opens_unpacked(stage, tmp_path):
    write_downloads(ROOT, stage, ROOT / "data" / "results", tmp_path)
    shutil.unpack_archive(tmp_path / "downloads" / f"{stage}-results.zip", tmp_path / "unpacked")
    scores = pd.read_csv(tmp_path / "unpacked" / f"{stage}.csv")
    expected = results.summarise(read_results(tmp_path / "unpacked", stage))
    assert scores["f1"].tolist() == pytest.approx(expected["f1"].tolist())
