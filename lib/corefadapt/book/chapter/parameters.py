"""A notebook's parameters: what it declares, and values typed on the command line."""

import ast
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from corefadapt.book.chapter.rules import as_list, as_number, for_profile
from corefadapt.errors import CorefAdaptError, check_choice

_NAMES = ("corpus", "domains", "targets", "encoder", "network", "methods", "target_corpora")
_CELL = re.compile(r'^# %% tags=\[[^]]*"parameters".*\n((?s:.*?))(?=^# %%|\Z)', re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    """One assignment of a parameters cell, with the comment beside or above it."""

    name: str
    default: object
    meaning: str


def source_of(root: Path, stage: str) -> str:
    """The text of a stage's notebook, in the percent format."""
    path = root / "notebooks" / f"{stage}.py"
    if not path.is_file():
        raise CorefAdaptError(f"{path}: the source of stage {stage} is missing; restore it")
    return path.read_text(encoding="utf-8")


def declared(root: Path, stage: str) -> dict[str, Parameter]:
    """The parameters in a stage's parameters cell."""
    source = "\n".join(_CELL.findall(source_of(root, stage)))
    lines, parameters, previous_end = source.splitlines(), {}, 0
    for node in ast.parse(source).body:
        end = node.end_lineno or node.lineno
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            beside = lines[end - 1].encode()[node.end_col_offset :].decode()
            comments = [*lines[previous_end : node.lineno - 1], beside]
            meaning = " ".join(filter(None, (comment.strip("# ") for comment in comments)))
            parameters[name] = Parameter(name, ast.literal_eval(node.value), meaning)
        previous_end = end
    return parameters


def assignment(name: str, value: object) -> str:
    """A setting as it would be typed in a parameters cell."""
    return f"{name} = {json.dumps(value) if isinstance(value, str | list | dict) else value}"


def _read_one(name: str, text: str, like: object) -> object:
    if name in _NAMES or (name, text) == ("k", "auto"):
        return text
    if isinstance(like, bool):
        check_choice(f"value of {name}", text.lower(), ("true", "false"))
        return text.lower() == "true"
    value = as_number(text)
    if isinstance(like, int | float) and not isinstance(value, int | type(like)):
        kind = "a whole number" if isinstance(like, int) else "a number"
        raise CorefAdaptError(f"{name} must be {kind}, such as {like}, not {text!r}")
    return value


def read_value(parameter: Parameter, text: str) -> object:
    """Give typed text the type of the parameter's default. A list is `a,b` or `[a, b]`."""
    default = for_profile(parameter.default, "full")
    if isinstance(default, list | tuple):
        like = default[0] if default else None
        if for_profile(parameter.default, "quick") and not as_list(text):
            example = ",".join(map(str, default))
            raise CorefAdaptError(f"{parameter.name} needs a value or several, such as {example}")
        return [_read_one(parameter.name, part, like) for part in as_list(text)]
    return _read_one(parameter.name, text, default)


def changed(used: Mapping[str, object], usual: Mapping[str, object]) -> str:
    """Markdown on those settings that are not the usual ones."""
    settings = (assignment(name, own) for name, own in used.items() if own != usual.get(name))
    return ", ".join(f"`{setting.replace('`', '')}`" for setting in settings)
