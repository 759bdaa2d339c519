"""The page of findings as a PDF, which needs neither a browser nor TeX."""

import re
from copy import deepcopy
from pathlib import Path

from fpdf import FPDF, TextStyle
from matplotlib import get_data_path
from nbformat import NotebookNode, v4

from corefadapt.book.build.pages import take_provenance
from corefadapt.book.build.slides import html_pieces
from corefadapt.book.chapter.record import citation

_FACES = {"": "", "B": "-Bold", "I": "-Italic", "BI": "-BoldItalic"}
_SIZES = {"h1": 17, "h2": 14, "h3": 11}


class _Numbered(FPDF):
    def footer(self) -> None:
        self.set_y(-14)
        self.set_font("serif", size=8)
        self.cell(0, text=str(self.page_no()), align="C")


def write_paper(notebook: NotebookNode, path: Path) -> None:
    """Write the notebook's prose and outputs, on A4."""
    pdf, fonts = _Numbered(), Path(get_data_path(), "fonts", "ttf")
    for style, ending in _FACES.items():
        pdf.add_font("serif", style, fonts / f"DejaVuSerif{ending}.ttf")
    pdf.set_margins(22, 20)
    pdf.add_page()
    styles = {h: TextStyle("serif", "B", n, t_margin=4, b_margin=0.2) for h, n in _SIZES.items()}
    styles |= dict.fromkeys(("code", "pre"), TextStyle("serif", font_size_pt=8, t_margin=3))
    page, title = deepcopy(notebook), citation()["title"]
    page.cells.append(v4.new_markdown_cell(" ".join(take_provenance(page))))
    body = "".join(piece for cell in page.cells for piece in html_pieces(cell))
    for plain, laid_out in {
        "<h1>Findings</h1>\n<p>This page as a PDF</p>": f"<h1>{title}</h1>",
        f"<strong>{title}</strong><br />": "",
        "<img ": f'<br><img width="{pdf.epw * pdf.k:.0f}" ',
        "<table>": '<table align="left" cellpadding="1">',
        **{f"<{tag}>": f'<{tag} line-height="1.35">' for tag in ("p", "ul", "ol")},
        **{f"<{tag}>": f'<{tag} align="left">' for tag in ("th", "td")},
    }.items():
        body = body.replace(plain, laid_out)
    for part in re.split("(?=<table)", body):  # A table takes on the last font that was written.
        pdf.set_font("serif", size=9.5)
        pdf.write_html(part, tag_styles=styles, table_line_separators=True, li_prefix_color=0)
    pdf.output(str(path))
