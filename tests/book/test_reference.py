"""The reference pages render from the code, and have every name that a page links to."""

import inspect
import re

import pytest
from bs4 import BeautifulSoup

import corefadapt
from corefadapt import lab
from corefadapt.book.build.render import render
from corefadapt.runtime.resources import ROOT

PAGES = sorted((ROOT / "book" / "reference").glob("*.md"))
SOURCES = [*(ROOT / "book").rglob("*.md"), *(ROOT / "notebooks").glob("*.py")]


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    """The text of each entry, by its full name, from a book of these pages' directives alone."""
    root = tmp_path_factory.mktemp("reference")
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    blocks = re.findall(r"```\{eval-rst\}.*?```", text, re.DOTALL)
    (root / "book" / "_static").mkdir(parents=True)
    for name in "_config.yml", "book/references.bib", "book/_static/icon.svg":
        (root / name).write_bytes((ROOT / name).read_bytes())
    (root / "book" / "all.md").write_text("\n\n".join(["# All", *blocks]), encoding="utf-8")
    (root / "_toc.yml").write_text("format: jb-book\nroot: book/all\n")
    render(root, {}, root, "", root / "out")
    page = BeautifulSoup((root / "out/html/book/all.html").read_bytes(), "html.parser")
    return {entry["id"]: entry.parent.text for entry in page.select("dl.py > dt[id]")}


def test_every_link_to_a_name_has_one_entry(entries):
    text = "".join(path.read_text(encoding="utf-8") for path in SOURCES)
    for name in set(re.findall(r"\{py:obj\}`~?([\w.]+)`", text)):
        found = [own for own in entries if own == name or (name[0] == "." and own.endswith(name))]
        assert len(found) == 1, name


@pytest.mark.parametrize("interface", [corefadapt, lab])
def test_every_public_name_has_an_entry(entries, interface):
    names = [name for name in interface.__all__ if not inspect.ismodule(getattr(interface, name))]
    assert [name for name in names if f"{interface.__name__}.{name}" not in entries] == []


def test_an_entry_has_its_source(entries):
    assert "def evaluate(" in entries["corefadapt.lab.evaluate"]
    assert "class Network(nn.Module):" in entries["corefadapt.resolvers.network.layers.Network"]
