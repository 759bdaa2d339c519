"""Digests of code by its syntax tree, so that comments, docstrings and layout do not count."""

import ast
import hashlib
import linecache
import warnings
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def _says_nothing(node: object) -> bool:
    """Whether this is a docstring, or another constant that stands alone."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _outline(node: object) -> object:
    """Unlike `ast.dump`, the same in every Python: each adds fields, which start out empty."""
    if isinstance(node, list):
        return [_outline(item) for item in node if not _says_nothing(item)]
    if isinstance(node, ast.JoinedStr):
        return "f", [_outline(part) for part in node.values if getattr(part, "value", None) != ""]
    if not isinstance(node, ast.AST):
        return node
    fields = ((name, _outline(value)) for name, value in ast.iter_fields(node))
    return type(node).__name__, sorted(field for field in fields if field[1] not in (None, []))


def tree_digest(tree: ast.AST) -> str:
    """A digest of what a module or a function does."""
    return hashlib.sha256(ascii(_outline(tree)).encode()).hexdigest()


def function_digest(code: CodeType) -> str | None:
    """`tree_digest` of a function, or None unless its source is at hand and is what is running."""
    linecache.checkcache(code.co_filename)
    return _digests_by_code("".join(linecache.getlines(code.co_filename))).get(code)


@cache
def is_defined_in(folder: Path, name: str, digest: str | None) -> bool:
    """Whether a Python file in the folder has a function with this name and `function_digest`."""
    opening = "lambda" if name == "<lambda>" else f"def {name}("
    sources = (path.read_text(encoding="utf-8") for path in folder.glob("*.py"))
    nodes = (node for text in sources if opening in text for node in ast.walk(ast.parse(text)))
    return any(isinstance(node, _FUNCTIONS) and tree_digest(node) == digest for node in nodes)


@lru_cache(maxsize=256)
def _digests_by_code(source: str) -> dict[CodeType, str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
            # A notebook compiles a statement at a time, which can give other bytecode.
            units = [module, *(ast.Module([statement], []) for statement in module.body)]
            codes = [compile(unit, "", "exec", dont_inherit=True) for unit in units]
    except (SyntaxError, ValueError):
        return {}
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
    trees = defaultdict(list)
    for node in ast.walk(module):
        if isinstance(node, _FUNCTIONS):
            line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            trees[getattr(node, "name", "<lambda>"), line].append(tree_digest(node))
    found = ((code, trees[code.co_name, code.co_firstlineno]) for code in codes)
    # Two lambdas on one line cannot be told apart.
    return {code: digests[0] for code, digests in found if len(digests) == 1}
