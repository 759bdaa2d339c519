"""A page that stands alone: for each document, its cast and then its chain view."""

from collections.abc import Iterable, Iterator
from html import escape

from corefadapt.data.document import Document
from corefadapt.report.chains import ASSETS, HEAD, html_table, hue, view
from corefadapt.tools.entities import Entity, entities

_SHOWN, _WORDINGS = 10, 5
_COLUMNS = ("Name", "Type", "Count", "Wordings")


def chain_page(pairs: Iterable[tuple[Document | None, Document]]) -> Iterator[str]:
    """The page for each (gold or None, predicted) pair, a piece at a time."""
    yield f'{HEAD}<title>Coreference chains</title>{ASSETS}</head><body class="cv-page">'
    yield "<main><h1>Coreference chains</h1>\n"
    for place, (gold, predicted) in enumerate(pairs, 1):
        markup, numbers = view(gold, predicted, anchor=f"d{place}")
        rows = [_row(own, numbers[own.mentions[0]], f"d{place}") for own in entities(predicted)]
        shown = min(_SHOWN, len({*numbers.values()} - {0})) or _SHOWN
        yield f"<h2>{escape(predicted.name)}</h2>{_cast(rows, shown)}{markup}\n"
    yield "</main></body></html>\n"


def _cast(rows: list[list[str]], shown: int) -> str:
    if not rows:
        return "<p>No entity was found.</p>"
    table, rest = html_table(_COLUMNS, rows[:shown]), html_table(_COLUMNS, rows[shown:])
    if len(rows) > shown:
        table += f"<details><summary>{len(rows) - shown:,} more</summary>{rest}</details>"
    return f'<section class="cv-cast"><h3>Cast</h3>{table}</section>'


def _row(entity: Entity, number: int, anchor: str) -> list[str]:
    name = f"<bdi>{escape(entity.name)}</bdi>"
    if number:
        style = f'class="cv-name" style="--hue:{hue(number)}"'
        name = f'<a href="#{anchor}-{number}" {style}>{name}<sub>{number}</sub></a>'
    wordings = " · ".join(f"<bdi>{escape(own)}</bdi>" for own in entity.wordings[:_WORDINGS])
    more = " …" * (len(entity.wordings) > _WORDINGS)
    cells = name, escape(entity.type), f"{len(entity.mentions):,}", wordings + more
    return [f"<td>{cell}</td>" for cell in cells]
