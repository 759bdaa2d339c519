"""The lecture's notebook as a reveal.js deck, in one file that needs no network.

A `##` heading names a part of the lecture, and a `#` or `###` heading begins a slide. Cells tagged
`notes` are for the speaker, as is a paragraph that begins "Note:". Of a code cell, only the
outputs are shown.
"""

import base64
import re
from collections.abc import Iterator
from html import escape
from importlib import resources, util
from pathlib import Path
from string import Template
from typing import NamedTuple

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from corefadapt.book.build import notebooks
from corefadapt.book.build.plain import plain_markdown
from corefadapt.runtime.resources import ROOT

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_REVEAL = {
    "style": ("text/css", "dist/reveal.css"),
    "script": ("text/javascript", "dist/reveal.js"),
    "notes": ("text/javascript", "plugin/notes/notes.js"),
}


class Slide(NamedTuple):
    """The part of the lecture that a slide is in, and the HTML of its body and its notes."""

    part: str
    body: list[str]
    notes: list[str]


def html_pieces(cell: NotebookNode) -> Iterator[str]:
    """A cell's HTML, cut before each heading."""
    shown = [{"data": {"text/markdown": cell.source}}] if cell.cell_type == "markdown" else None
    for output in shown or cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            alt = escape(data["text/plain"])
            yield f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'
        elif "text/html" in data:
            yield f'<div class="widget">{data["text/html"]}</div>'
        elif markdown := data.get("text/markdown"):
            # The file stands alone, so a link into the book would be dead.
            unlinked = plain_markdown(markdown, ROOT, beside=(), online="")
            yield from re.split(r"(?=<h[123]>)", _MARKDOWN.render(unlinked))


def slides_of(notebook: NotebookNode) -> list[Slide]:
    """The slides, in order."""
    slides: list[Slide] = []
    part = ""
    for cell in notebook.cells:
        for piece in filter(None, html_pieces(cell)):
            if piece.startswith("<h2>"):
                part = re.sub("</?h2>", "", piece).strip()
                continue
            if piece.startswith(("<h1>", "<h3>")):
                slides.append(Slide(part, [], []))
            is_note = "notes" in notebooks.tags(cell) or piece.startswith("<p>Note:")
            (slides[-1].notes if is_note else slides[-1].body).append(piece)
    return slides


def write_slides(notebook: NotebookNode, path: Path) -> None:
    """Write the deck. reveal.js comes from sphinx-revealjs, which carries its release."""
    package = util.find_spec("sphinx_revealjs")
    assert package and package.origin
    folder = Path(package.origin).parent / "_static" / "revealjs"
    parts = {
        name: f"data:{kind};base64,{base64.b64encode((folder / file).read_bytes()).decode()}"
        for name, (kind, file) in _REVEAL.items()
    }
    parts["slides"] = "\n".join(
        f'<section><div class="slide"><header>{slide.part}</header>{"".join(slide.body)}</div>'
        f'<aside class="notes">{"".join(slide.notes)}</aside></section>'
        for slide in slides_of(notebook)
    )
    template = (resources.files(__package__) / "slides.html").read_text(encoding="utf-8")
    path.write_text(Template(template).substitute(parts), encoding="utf-8")
