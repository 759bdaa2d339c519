"""The reference pages' entries: signature, docstring and source.

They are read from the source files. Importing the library for autodoc, and a page for each module
from viewcode, would take longer than all the rest of the book.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from corefadapt.errors import CorefAdaptError

_MARKER = re.compile(r"<!-- source of (.+) -->")
_LINKED = re.compile(r"\{py:obj\}`~([\w.]+)\.(\w+)`")
_LIBRARY = Path(__file__).parents[2]


@cache
def _read(module: str) -> tuple[list[str], ast.Module] | None:
    stem = _LIBRARY.joinpath(*module.split("."))
    for path in (stem.with_suffix(".py"), stem / "__init__.py"):
        if path.is_file():
            text = path.read_text(encoding="utf-8")
            return text.splitlines(), ast.parse(text)
    return None


@cache
def _names(module: str) -> dict[str, ast.AST]:
    """Each name of a module's, with the statement that defines it or imports it from ours."""
    names: dict[str, ast.AST] = {}
    for node in read[1].body if (read := _read(module)) else ():
        for inner in node.body if isinstance(node, ast.If) else [node]:
            if isinstance(inner, ast.FunctionDef | ast.ClassDef):
                names[inner.name] = inner
            elif isinstance(inner, ast.ImportFrom) and _read(inner.module or ""):
                names |= {alias.name: inner for alias in inner.names}
            elif isinstance(inner, ast.Assign | ast.AnnAssign):
                target = inner.targets[0] if isinstance(inner, ast.Assign) else inner.target
                names |= dict.fromkeys(re.findall(r"\w+", ast.unparse(target)), inner)
    return names


def _find(module: str, name: str) -> tuple[str, ast.AST]:
    """The module in which a name is defined, and its definition, which may be a whole module."""
    node = _names(module).get(name)
    if isinstance(node, ast.ImportFrom) and node.module != module:
        return _find(node.module or "", name)
    if node and not isinstance(node, ast.ImportFrom):
        return module, node
    if read := _read(f"{module}.{name}"):
        return f"{module}.{name}", read[1]
    raise CorefAdaptError(f"a reference page lists {module}.{name}, which does not exist")


def _docstring(node: ast.AST) -> str:
    has_one = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Module)
    text = (has_one and ast.get_docstring(node)) or ""  # type: ignore[arg-type]
    text = re.sub(r"(`[^`]*`)|[*<$_\\]", lambda found: found[1] or f"\\{found[0]}", text)
    # "name: meaning" at the start of a line describes an argument.
    return re.sub(
        r"^([a-z\\_]+): ", lambda m: f"- `{m[1].replace(chr(92), '')}`: ", text, flags=re.M
    )


def _signature(node: ast.AST) -> str:
    """The arguments and their defaults. The types are in the source."""
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            if isinstance(member, ast.FunctionDef) and member.name == "__init__":
                return _signature(member)
        fields = [field.target for field in node.body if isinstance(field, ast.AnnAssign)]
        return f"({', '.join(map(ast.unparse, fields))})" if fields else ""
    if not isinstance(node, ast.FunctionDef):
        return ""
    arguments = ast.parse(f"def f({ast.unparse(node.args)}): ...").body[0].args  # type: ignore[attr-defined]
    for argument in ast.walk(arguments):
        argument.annotation = None  # type: ignore[attr-defined]
    return f"({re.sub('^self(, )?', '', ast.unparse(arguments))})"


def _entry(public: str, name: str, home: str, node: ast.AST) -> str:
    """One name, which `home` defines and users import from `public`."""
    kind = {ast.FunctionDef: "function", ast.ClassDef: "class"}.get(type(node), "data")
    methods = [
        f"- `.{m.name}{'' if m.decorator_list else _signature(m)}`: {summary}"
        for m in (node.body if isinstance(node, ast.ClassDef) else ())
        if isinstance(m, ast.FunctionDef) and m.name[0] != "_"
        if (summary := " ".join(_docstring(m).partition("\n\n")[0].split()))
    ]
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))  # type: ignore[union-attr]
    lines = _read(home)[0][first - 1 : node.end_lineno]  # type: ignore[attr-defined, index]
    return "\n".join(
        [
            *(f"``````{{py:{kind}}} {name}{_signature(node)}", f":module: {public}", ""),
            *(_docstring(node), "", *methods, ""),
            f"<details><summary>Source, in {home}</summary>\n",
            *("`````{code-block} python", ":class: no-search", "", *lines, "`````"),
            "\n</details>\n\n``````\n",
        ]
    )


def _interface(public: str, used: set[str]) -> Iterator[str]:
    """The entries of an interface. Of the names in a module that it offers, only those `used`."""
    names = sorted(import_module(public).__all__, key=str.casefold)
    found = {name: _find(public, name) for name in names}
    modules = {name: at for name, at in found.items() if isinstance(at[1], ast.Module)}
    for name, (home, node) in found.items():
        if name not in modules:
            yield f"### {name}\n\n{_entry(public, name, home, node)}"
    for name, (module, node) in modules.items():
        yield f"## {name}\n\n{_docstring(node)}\n"
        is_package = _LIBRARY.joinpath(*module.split(".")).is_dir()
        for member, statement in _names(module).items():
            is_own = is_package or not isinstance(statement, ast.ImportFrom)
            if is_own and f"{name}.{member}" in used:
                yield _entry(f"{public}.{name}", member, *_find(module, member))


def with_listings(page: str, root: Path) -> str:
    """A page with `<!-- source of X -->` replaced by the entries of X.

    X is `corefadapt`, `corefadapt.lab`, or `the links`, for the names that the page links to.
    """

    def entries(marker: re.Match[str]) -> str:
        if marker[1] == "the links":
            linked = dict.fromkeys(_LINKED.findall(page))
            return "\n".join(_entry(home, name, *_find(home, name)) for home, name in linked)
        users = [root / "book" / "manual" / "api.md", *root.glob("notebooks/*.py")]
        used = re.findall(r"\b(?=(\w+\.\w+))", "".join(path.read_text("utf-8") for path in users))
        return "\n".join(_interface(marker[1], set(used)))

    return _MARKER.sub(entries, page)
