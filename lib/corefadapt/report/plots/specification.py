"""One effect under every reading of a method."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from corefadapt.errors import CorefAdaptError
from corefadapt.report import theme


def specification_curve(
    readings: pd.DataFrame, title: str, ylabel: str, ours: Mapping[str, object] | None = None
) -> Figure:
    """Contrasts in rising order, over a grid that marks the choices in each one's index.

    The reading that makes the choices in `ours` stands out.
    """
    readings = readings.sort_values("difference", kind="stable")
    effects, choices = 100 * readings, readings.index.to_frame(index=False)
    marked = np.full(len(choices), bool(ours))
    for step in choices if ours else ():
        marked &= (choices[step] == (ours or {})[step]).to_numpy()
    if ours and marked.sum() != 1:
        raise CorefAdaptError(f"{marked.sum()} readings have the choices {dict(ours)}; name one")
    rows = [(step, value) for step in choices for value in sorted(choices[step].unique())]
    heights = (2.0, 0.17 * len(rows))
    figure, (top, grid) = theme.subplots(
        2, height=1.1 + sum(heights), sharex=True, height_ratios=heights
    )
    places, colours = np.arange(len(choices)), np.where(marked, theme.VERMILION, theme.BLUE)
    top.axhline(0, color=theme.GREY, linewidth=1)
    top.vlines(places, effects["low"], effects["high"], colours, alpha=np.where(marked, 1, 0.35))
    for own, size, label in (~marked, 8, "another reading"), (marked, 36, "the book's reading"):
        if own.any():
            top.scatter(places[own], effects["difference"][own], size, colours[own], label=label)
    top.set_ylabel(f"{ylabel},\nwith 95% interval")
    for row, (step, value) in enumerate(rows):
        taken = (choices[step] == value).to_numpy()
        grid.scatter(places[taken], np.full(taken.sum(), row), 40, colours[taken], marker="|")
    grid.set_yticks(range(len(rows)), [f"{step}: {value}" for step, value in rows], fontsize=9)
    grid.set(xticks=[], xlabel="Readings, in order of effect", ylim=(len(rows) - 0.4, -0.6))
    figure.suptitle(theme.wrapped(title), size=11)
    figure.legend(loc="outside lower center", ncols=2)
    return figure
