"""A Sphinx extension that links a term to the glossary at its first use in each chapter."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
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


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-resolved", _link_terms)
    return {"parallel_read_safe": True}
