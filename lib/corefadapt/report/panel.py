"""Controls above a view, with the markup for every setting stored in the page."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from html import escape

from corefadapt.report.chains import View, asset

_MOST_BUTTONS = 6


def _control(number: int, label: str, options: Sequence[object], chosen: int) -> str:
    label, names = escape(label), [escape(str(option)) for option in options]
    if len(names) > _MOST_BUTTONS:
        inputs = (
            f'<input type="range" name="c{number}" max="{len(names) - 1}" value="{chosen}" '
            f'aria-label="{label}" data-names="{escape(json.dumps(list(map(str, options))))}">'
            f"<small>{names[chosen]}</small>"
        )
    else:
        inputs = "".join(
            f'<label><input type="radio" name="c{number}" value="{place}"'
            f"{' checked' * (place == chosen)}>{name}</label>"
            for place, name in enumerate(names)
        )
    return f'<div role="group" aria-label="{label}"><b>{label}</b><span>{inputs}</span></div>'


def panel(
    title: str,
    controls: Sequence[tuple[str, Sequence[object]]],
    views: Mapping[tuple[int, ...], Sequence[str]],
    start: Sequence[int],
    partition: bool = False,
) -> View:
    """`views` gives the pieces of HTML for each choice of options, by their places.

    The first piece is read aloud when it changes. With `partition`, all that counts is which
    controls agree, and `views` needs only the choices that `renumber` gives.
    """
    places: dict[str, int] = {}
    index = {
        ",".join(map(str, choice)): [places.setdefault(piece, len(places)) for piece in pieces]
        for choice, pieces in views.items()
    }
    # Two views of a text share most of their sentences.
    blocks: dict[str, int] = {}
    recipes = [[blocks.setdefault(b, len(blocks)) for b in p.split("<div")] for p in places]
    packed = gzip.compress(json.dumps([index, recipes, list(blocks)]).encode(), 6, mtime=0)
    form = "".join(_control(n, *control, start[n]) for n, control in enumerate(controls))
    first, *rest = views[tuple(start)]
    return View(
        f'<div class="play tex2jax_ignore mathjax_ignore" role="group" aria-label="{escape(title)}"'
        f' data-views="{base64.b64encode(packed).decode()}"{" data-partition" * partition}>'
        f'<style>{asset("panel.css")}</style><form autocomplete="off">{form}</form>'
        f'<div class="play-piece" role="status">{first}</div>'
        + "".join(f'<div class="play-piece">{piece}</div>' for piece in rest)
        + f"<script>{asset('panel.js')}</script></div>",
        f"Interactive figure: {title}",
    )
