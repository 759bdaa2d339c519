"""A Sphinx extension that folds each function's and class's source into autodoc's entry for it.

viewcode would render a page for each module, which takes as long as the rest of the book.
"""

import inspect
import re
import sys
from typing import Any

from sphinx.application import Sphinx
from sphinx.ext.autodoc.mock import MockFinder


def _amend(app: Sphinx, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    # "name: meaning" at the start of a line describes an argument.
    lines[:] = [re.sub(r"^[a-z_]+: ", r":param \g<0>", line) for line in lines]
    if kind == "data":
        lines.clear()  # The docstring is that of the value's type.
    if kind in ("function", "class", "exception"):
        lines += ["", f".. dropdown:: Source, in {thing.__module__}", ""]
        lines += ["  .. code-block:: python", "    :class: no-search", ""]
        lines += [f"    {line}" for line in inspect.getsource(thing).splitlines()]


def _skip(app: Sphinx, kind: str, name: str, thing: Any, skip: bool, options: Any) -> bool:
    """Of a class's members, only the methods and properties that have a docstring are listed."""
    is_method = inspect.isroutine(thing) or isinstance(thing, property)
    return skip or (kind == "class" and not (is_method and thing.__doc__))


def _mock(app: Sphinx) -> None:
    """autodoc mocks only while it imports a module, and `lab` imports each name later."""
    sys.meta_path.insert(0, MockFinder(app.config.autodoc_mock_imports))


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("builder-inited", _mock)
    app.connect("autodoc-skip-member", _skip)
    app.connect("autodoc-process-docstring", _amend)
    return {"parallel_read_safe": True}
