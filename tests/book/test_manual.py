"""Every `corefadapt` command that the manual prints, run as printed on small files."""

import os
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from corefadapt import load_corpus, train, write
from corefadapt.build import book, notebooks
from corefadapt.build.stages import STAGES, select
from corefadapt.chapter.parameters import declared
from corefadapt.cli import main
from corefadapt.runtime.resources import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")
HAS_ENCODER = bool(os.environ.get("COREFADAPT_TEST_ENCODER"))


def blocks(text):
    return re.findall(r"```sh\n(.*?)```", text.replace("\\\n", ""), re.DOTALL)


def commands(script):
    lines = (shlex.split(line, comments=True) for line in script.splitlines())
    # Four of the sample's documents stand in for GUM.
    return [
        ["source.conllu" if word == "gum" else word for word in line[1:]]
        for line in lines
        if line[:1] == ["corefadapt"]
    ]


PRINTED = {
    page.stem: found
    for page in [ROOT / "README.md", *sorted((ROOT / "book").rglob("*.md"))]
    # Those commands need GUM, and test_published.py runs them.
    if page.stem != "published"
    and (found := commands("".join(blocks(page.read_text(encoding="utf-8")))))
}


@pytest.fixture(scope="module")
def files(sample, tmp_path_factory):
    folder, domains = tmp_path_factory.mktemp("manual"), sample.by_domain()
    write([replace(d, split="train") for d in domains["news"][:4]], folder / "source.conllu")
    train(domains["news"][:4]).save(folder / "english")  # A ranker is quicker, and needs no extra.
    shutil.copy(folder / "english", folder / "mine.model")
    for name in "labelled", "spans", "new", "key", "mine":
        write(domains["fiction"][:2], folder / f"{name}.conllu")
    write(domains["fiction"][:2], folder / "theirs.jsonl")
    for name in "labelled", "held-out", "my-corpus":
        (folder / name).mkdir()
        shutil.copy(folder / "new.conllu", folder / name)
    for name in "story", "report":
        (folder / f"{name}.txt").write_text("Ada rang her brother. She was late.")
    for name in "first", "second":
        (folder / name).mkdir()
        (folder / name / "ladder.coref").write_text("[Nora|n] lent [[her|n] sister] [a ladder].")
    return folder


def check_book(request, out):
    """A build takes minutes, so only its stages and parameters are checked here."""
    known = {name for stage in select(STAGES, request.only) for name in declared(ROOT, stage.name)}
    assert set(request.parameters) <= known
    return Path(out).absolute()


@pytest.mark.parametrize("page", PRINTED)
def test_a_pages_commands_run_in_order(page, files, tmp_path, monkeypatch):
    if not HAS_ENCODER and {"--encoder", "neural"} & {w for line in PRINTED[page] for w in line}:
        pytest.skip("set COREFADAPT_TEST_ENCODER=1 once roberta-base is downloaded")
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "here"))
    monkeypatch.setattr(book, "build_book", check_book)
    if page == "cache-and-clusters":
        monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / "cache"))
    for line in PRINTED[page]:
        assert main(line) == 0, line


@pytest.mark.parametrize("branch", ["network", "ranker"])
def test_the_procedure_for_five_documents(branch, files, sample, tmp_path, monkeypatch, capsys):
    if branch == "network" and not HAS_ENCODER:
        pytest.skip("set COREFADAPT_TEST_ENCODER=1 once roberta-base is downloaded")
    cells = notebooks.read_source(ROOT, "beyond").cells
    network, ranker, draft, check = blocks("\n".join(cell.source for cell in cells))
    choice = network if branch == "network" else ranker
    start = re.search(r"START=(\S+)", choice)[1]
    monkeypatch.chdir(tmp_path)
    shutil.copy(files / "source.conllu", tmp_path)
    stories = sample.by_domain()["fiction"]
    for folder, own in ("texts", stories[:5]), ("held-out", stories[5:8]):
        Path(folder).mkdir()
        for number, story in enumerate(own):
            Path(folder, f"{number}.txt").write_text(" ".join(story.text.words[:90]), "utf-8")

    for line in commands((choice + draft).replace("$START", start)):
        assert main(line) == 0, line
    # The reader's corrections: these guidelines mark only pronouns.
    for path in Path().glob("*/*.ann"):
        kept = re.findall(
            r"(?im)^(T\d+)(\t.*\t(?:s?he|her|his|him|i|my))$", path.read_text("utf-8")
        )
        links = [f"*\tCoref {' '.join(name for name, _ in kept)}"] * (len(kept) > 1)
        path.write_text("\n".join([*map("".join, kept), *links]), "utf-8")
    assert len(load_corpus("labelled")) == 5
    for line in commands(check.replace("$START", start)):
        assert main(line) == 0, line
    assert float(re.search(r"overall +(\S+)", capsys.readouterr().out)[1]) > 5
