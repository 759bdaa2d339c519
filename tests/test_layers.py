"""Imports run one way, and the chapters use only the public interface."""

import ast
import re
import subprocess
import sys
from operator import attrgetter

import pytest

import corefadapt
from corefadapt import lab
from corefadapt.runtime.resources import ROOT

# For each folder, its parts in order. A part may import itself and those on earlier lines.
LAYERS = {
    "": """
        errors / runtime / data / metrics / resolvers / study / report / book / tools lab / __main__
    """,
    "data": """
        document lexicons / checking guidelines / labels / formats / annotate kinds / datasets
    """,
    "resolvers": """
        protocol fitting / mentions / pairs / uryupina2012 / yang2012 network / ranker /
        methods model_file / model
    """,
    "book": "chapter / build",
}
PACKAGE = ROOT / "lib" / "corefadapt"
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.py"))


def imports(path):
    """Each (module, name) of ours that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "corefadapt":
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((a.name, "") for a in node.names if a.name.startswith("corefadapt"))


@pytest.mark.parametrize("folder", LAYERS)
def test_each_part_imports_only_from_those_before_it(folder):
    rank = {part: n for n, line in enumerate(LAYERS[folder].split("/")) for part in line.split()}
    top, prefix, wrong = PACKAGE / folder, f"corefadapt.{folder}".rstrip(".") + ".", []
    for path in set(top.rglob("*.py")) - {top / "__init__.py"}:
        part = path.relative_to(top).parts[0].removesuffix(".py")
        for imported in map(".".join, imports(path)):
            other = imported.removeprefix(prefix).partition(".")[0]
            if other not in (part, "__version__", "corefadapt") and rank[other] >= rank[part]:
                wrong.append(f"{path.relative_to(PACKAGE)} imports {other}")
    assert wrong == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_chapter_imports_only_from_the_two_interfaces(path):
    public = {"corefadapt": corefadapt.__all__, "corefadapt.lab": lab.__all__}
    assert [name for module, name in imports(path) if name not in public.get(module, ())] == []


def test_every_name_of_the_lab_exists():
    assert [name for name in lab.__all__ if not getattr(lab, name)] == []


def test_the_lab_imports_nothing_until_it_is_asked():
    program = "import sys, corefadapt.lab; print({'numpy', 'pandas'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_the_api_page_promises_few_names_and_only_real_ones():
    page = (ROOT / "book" / "manual" / "api.md").read_text(encoding="utf-8")
    tables = re.findall(r"^\| (`.*?) \|", page.partition("## Experiments")[2], re.MULTILINE)
    promised = set(re.findall(r"`(\w[\w.]*)[^`]*`", " ".join(tables)))
    assert [name for name in promised if not attrgetter(name)(lab)] == []
    assert 30 < len(promised) <= 50
