"""A row for each value and its interval. Labels stand above their rows, so a phone has room."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from corefadapt.report import theme

# In inches: a line of a label, and the band that holds a dot.
_LINE, _BAND = 0.155, 0.21
_STRIPES = "#F0F0F0", "white"


class Row(NamedTuple):
    """A value from 0 to 1, the ends of its interval, and how it is `printed`."""

    label: str
    value: float
    low: float
    high: float
    printed: str
    colour: str


def row_plot(rows: Sequence[Row], xlabel: str, title: str = "", from_zero: bool = False) -> Figure:
    """With `from_zero` there is a line at zero, and a dot is hollow if its interval reaches it."""
    labels = [theme.wrapped(label, 50) for label in theme.texts(row.label for row in rows)]
    heights = [_BAND + _LINE * len(label.splitlines()) for label in labels]
    hollow = [from_zero and not (row.low > 0 or row.high < 0) for row in rows]
    xlabel = theme.wrapped(xlabel) + "\n○ the interval includes zero" * any(hollow)
    title = theme.wrapped(theme.texts([title])[0])
    around = 0.3 + 0.18 * len(xlabel.splitlines() + title.splitlines())
    figure, axes = theme.subplots(height=around + sum(heights))
    text = {"transform": axes.get_yaxis_transform(), "va": "top", "size": 9.5}
    top = 0.0
    for place, (row, label, height) in enumerate(zip(rows, labels, heights, strict=True)):
        axes.axhspan(top, top + height, color=_STRIPES[place % 2], linewidth=0, zorder=0)
        axes.text(0.01, top + 0.035, label, **text)
        axes.text(0.99, top + 0.035, row.printed, ha="right", weight="bold", **text)
        top += height
        middle, face = top - 0.45 * _BAND, "white" if hollow[place] else row.colour
        if from_zero:  # Short, so as to cross no label.
            axes.vlines(0, top - 0.9 * _BAND, top, color=theme.INK, linewidth=1)
        axes.plot([100 * row.low, 100 * row.high], [middle] * 2, color=row.colour, lw=2)
        axes.plot(100 * row.value, middle, "o", color=row.colour, mfc=face)
    axes.spines["left"].set_visible(False)
    axes.set(title=title, xlabel=xlabel, yticks=[], ylim=(top, 0))
    return figure
