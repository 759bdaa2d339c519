"""The output folder, with builds that only write files."""

import json
import shutil
import subprocess
import sys
import threading

import nbformat
import pytest

from corefadapt.book.build import folder
from corefadapt.book.build.students import write_notebooks
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import write_recorded
from support.tasks import wait_until

STAMP = json.dumps({"run": {"corpus": "sample", "profile": "quick"}})
TABLE = "corpus,domain,method,f1\n"
SITE = {"html/.buildinfo": "", "html/index.html": "front"}
BUILD = SITE | {
    "html/_images/old.png": "figure",
    "executed/adaptation.ipynb": "{}",
    "results/adaptation.csv": TABLE,
    "results/adaptation.json": STAMP,
    "results/tables/adaptation/scores.tex": "table",
    "results/figures/adaptation/gain.pdf": "plot",
}


def put(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file() and ".corefadapt-" not in path.name)
    return {path.relative_to(out).as_posix(): path.read_text() for path in files}


def build(out, files, rerun=("adaptation", "index")):
    with folder.staging_folder(out, rerun) as staging:
        put(staging, files)
        folder.install(staging, out, rerun)


def test_a_rebuild_removes_its_outdated_files_and_none_of_the_users(tmp_path):
    names = ("html/thesis.html", "html/_images/me.png", "results/index.json", "failed/index.ipynb")
    mine = dict.fromkeys((*names, "results/tables/adaptation/mine.tex"), "mine")
    put(tmp_path, mine)
    build(tmp_path, BUILD)
    assert contents(tmp_path) == BUILD | mine
    later = SITE | {"executed/adaptation.ipynb": "[]", "results/figures/adaptation/gain.pdf": "new"}
    build(tmp_path, later)
    assert contents(tmp_path) == later | mine


def test_a_stage_that_is_not_rerun_keeps_its_tables_and_figures(tmp_path):
    build(tmp_path, BUILD)
    build(tmp_path, SITE, rerun=["index"])
    assert set(BUILD) - set(contents(tmp_path)) == {"html/_images/old.png"}


@pytest.mark.parametrize("built_before", [False, True])
@pytest.mark.parametrize(
    "name", ["html/index.html", "results/adaptation.csv", "executed/adaptation.ipynb"]
)
def test_a_users_file_in_the_way_is_refused_before_any_stage_runs(tmp_path, name, built_before):
    if built_before:
        build(tmp_path, BUILD)
    put(tmp_path, {name: TABLE + "mine"})
    before = contents(tmp_path)
    refusal = pytest.raises(CorefAdaptError, match=f"{name}; move that away")
    with refusal, folder.staging_folder(tmp_path, ["adaptation"], ["adaptation"]):
        pytest.fail("the stages would have run")
    assert contents(tmp_path) == before


def test_a_clash_that_could_not_be_foreseen_changes_nothing(tmp_path):
    put(tmp_path, {"html/_images/old.png": "mine"})
    with pytest.raises(CorefAdaptError, match=r"old\.png"):
        build(tmp_path, BUILD)
    assert contents(tmp_path) == {"html/_images/old.png": "mine"}


@pytest.mark.parametrize("built_before", [False, True])
def test_a_build_follows_a_notebook_that_ran_alone(tmp_path, built_before):
    if built_before:
        build(tmp_path, BUILD)
    for name in "adaptation.csv", "adaptation_claims.json", "tables/adaptation/scores.tex":
        write_recorded(tmp_path / "results", name, b"alone")
    build(tmp_path, BUILD)
    assert contents(tmp_path) == BUILD


def test_what_a_notebook_wrote_is_the_users_once_it_is_edited(tmp_path):
    for name in "adaptation.csv", "tables/adaptation/scores.tex":
        write_recorded(tmp_path / "results", name, TABLE.encode())
        put(tmp_path / "results", {name: TABLE + "edited"})
    with pytest.raises(CorefAdaptError, match=r"results/adaptation\.csv; move that away"):
        build(tmp_path, BUILD)
    (tmp_path / "results/adaptation.csv").unlink()
    build(tmp_path, BUILD)
    kept = {"results/tables/adaptation/scores-2.tex": TABLE + "edited"}
    assert contents(tmp_path) == BUILD | kept


def test_a_folder_without_a_list_keeps_its_files_however_like_ours_they_look(tmp_path):
    put(tmp_path, BUILD)
    with pytest.raises(CorefAdaptError, match=r"no record of writing.*use another --out"):
        build(tmp_path, BUILD)
    assert contents(tmp_path) == BUILD


def test_a_site_behind_a_symbolic_link_is_written_through(tmp_path):
    (tmp_path / "www").mkdir()
    (tmp_path / "out").mkdir()
    (tmp_path / "out/html").symlink_to(tmp_path / "www")
    build(tmp_path / "out", BUILD)
    build(tmp_path / "out", SITE)
    assert contents(tmp_path / "www") == {".buildinfo": "", "index.html": "front"}


def test_a_build_that_stops_while_it_installs_can_be_run_again(tmp_path, monkeypatch):
    build(tmp_path, BUILD)
    moves = [shutil.move] * 3
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(shutil, "move", lambda *paths: moves.pop()(*paths))
        build(tmp_path, dict.fromkeys(BUILD, "later"))
    build(tmp_path, BUILD)
    assert contents(tmp_path) == BUILD


def test_a_failed_notebook_goes_beside_the_users_and_goes_once_its_stage_passes(tmp_path):
    put(tmp_path, {"failed/index.ipynb": "mine"})
    assert folder.keep_failure(nbformat.v4.new_notebook(), "index", tmp_path).stem == "index-2"
    build(tmp_path, SITE)
    assert contents(tmp_path) == SITE | {"failed/index.ipynb": "mine"}


def test_a_killed_builds_staging_folder_is_removed_and_a_users_is_not(tmp_path):
    mine = {"staging-thesis01.tmp/results/a": "mine", "staging-area/results/a": "mine"}
    put(tmp_path, mine)
    program = (
        "import os, pathlib, sys; from corefadapt.book.build.folder import staging_folder\n"
        "with staging_folder(pathlib.Path(sys.argv[1])) as staging:\n"
        "    (staging / 'page').touch(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
    assert len(list(tmp_path.glob("*/page"))) == 1
    build(tmp_path, SITE)
    assert contents(tmp_path) == SITE | mine


def test_a_second_build_waits_and_leaves_the_first_ones_staging_folder(tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr(folder, "tell", said.append)
    second = threading.Thread(target=build, args=(tmp_path, SITE))
    with folder.staging_folder(tmp_path) as staging:
        second.start()
        wait_until(lambda: said)
        assert list(tmp_path.iterdir()) == [staging]
    second.join()
    assert contents(tmp_path) == SITE


def test_students_notebooks_do_not_go_through_a_link_that_is_in_the_way(tmp_path):
    (tmp_path / "primer.ipynb").symlink_to("on-another-disk.ipynb")
    with pytest.raises(CorefAdaptError, match="may hold answers"):
        write_notebooks(tmp_path, "sample", solutions=False)
    assert [path.name for path in tmp_path.iterdir()] == ["primer.ipynb"]
