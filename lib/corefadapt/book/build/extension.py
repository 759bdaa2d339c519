"""The book's Sphinx extension: links to the glossary, and sources in the reference.

A term is linked at its first use in each chapter. A source is folded into autodoc's entry, since
viewcode would render a page for each module, which takes as long as the rest of the book.
"""

import inspect
import re
import sys
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.ext.autodoc.mock import MockFinder
from sphinx.util.nodes import make_refnode

_NOT_PROSE = (nodes.reference, nodes.literal, nodes.math, nodes.raw, nodes.image, nodes.title)


def _prose(node: nodes.Node) -> Iterator[nodes.Text]:
    """The running text that is on show: no heading, link, code or folded cell."""
    for child in node.children:
        if isinstance(child, nodes.Text):
            if isinstance(node, nodes.paragraph | nodes.strong | nodes.emphasis):
                yield child
        elif not isinstance(child, _NOT_PROSE) and "tag_hide-cell" not in child["classes"]:
            yield from _prose(child)


def _pattern(term: str) -> str:
    """A term in the singular or plural. Only an abbreviation must keep its capitals."""
    words = re.escape(term).replace(r"\ ", r"\s").replace("'", "['’]")
    words = re.sub("y$", "(?:y|ies)", words)
    return f"({words})" if term[:3].isupper() else f"((?i:{words}s?))"


def _link_terms(app: Sphinx, page: nodes.document, name: str) -> None:
    objects = app.env.get_domain("std").get_objects()
    places = {term: (home, anchor) for term, _, kind, home, anchor, _ in objects if kind == "term"}
    if not places or not name.startswith("notebooks/"):
        return
    # Longest first, so that "domain adaptation" is not taken for "domain".
    terms = sorted(places, key=len, reverse=True)
    pattern = re.compile(rf"(?<![\w-])(?:{'|'.join(map(_pattern, terms))})(?![\w-])")
    linked = {link.get("refuri", "").partition("#")[2] for link in page.findall(nodes.reference)}
    for text in list(_prose(page)):
        parts: list[nodes.Node] = []
        done = 0
        for use in pattern.finditer(text):
            home, anchor = places[terms[(use.lastindex or 0) - 1]]
            if anchor not in linked:
                linked.add(anchor)
                link = make_refnode(app.builder, name, home, anchor, nodes.Text(use[0]))
                link["classes"].append("glossary-link")
                parts += [nodes.Text(text[done : use.start()]), link]
                done = use.end()
        if parts:
            # By identity: docutils would replace the first equal text.
            place = [id(child) for child in text.parent.children].index(id(text))
            text.parent[place : place + 1] = [*parts, nodes.Text(text[done:])]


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
    app.connect("doctree-resolved", _link_terms)
    return {"parallel_read_safe": True}
