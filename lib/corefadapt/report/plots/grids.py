"""Tables as colours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from corefadapt.report import theme
from corefadapt.resolvers.yang2012.classifiers import Setting
from corefadapt.runtime.arrays import FloatArray

# Hopeless members score so low that they would flatten the colours of all the others.
_COLOUR_RANGE = 25
_BAR: dict[str, Any] = {"location": "bottom", "aspect": 30, "pad": 0.03}
# About so many digits fit across a table.
_DIGITS = 36


def _draw(frame: pd.DataFrame, axes: Axes, label: str, **options: Any) -> None:
    labels = {"xticklabels": theme.texts(frame.columns), "yticklabels": theme.texts(frame.index)}
    options = {"cmap": theme.SEQUENTIAL, "cbar_kws": _BAR | {"label": label}} | labels | options
    theme.seaborn().heatmap(frame.astype(float), ax=axes, **options)
    axes.grid(False)
    axes.tick_params("y", rotation=0, labelsize=9)
    axes.tick_params("x", rotation=90 if frame.shape[1] > 5 else 25, labelsize=9)


def heat_map(frame: pd.DataFrame, label: str, digits: int = 0, against: str = "") -> Figure:
    """A table, with its values written in if they fit. A diagonal of like against like is in bold.

    With `against` "row" or "column", a colour shows the distance from that one's mean, and with
    "zero" from 0.
    """
    figure, axes = theme.subplots(height=2.5 + 0.22 * len(frame))
    colours, options = frame, dict[str, Any]()
    if against:
        centres = {"row": frame.mean(axis=1).to_numpy()[:, None], "column": frame.mean(), "zero": 0}
        colours = frame - centres[against]
        limit = max(colours.abs().max(axis=None), 1.0)
        options = {"cmap": theme.DIVERGING, "vmin": -limit, "vmax": limit}
    if len(f"{frame.abs().max(axis=None):.{digits}f}") * frame.shape[1] <= _DIGITS:
        options |= {"annot": frame, "fmt": f".{digits}f", "annot_kws": {"size": 9}}
    _draw(colours, axes, theme.wrapped(label, 36), **options)
    for text in axes.texts if list(frame.index) == list(frame.columns) else ():
        text.set_weight("normal" if np.ptp(text.get_position()) else "bold")
    return figure


def score_surface(settings: Sequence[Setting], scores: FloatArray, label: str) -> Figure:
    """Each member's score over C and t, with a star on each decoder's best."""
    members = pd.DataFrame(settings).assign(score=100 * scores)
    figure, panels = theme.subplots(2, height=6)
    top = members["score"].max()
    for axes, (decoder, own) in zip(panels, members.groupby("decoder", sort=False), strict=True):
        grid = own.pivot_table("score", "cost", "threshold")
        grid = grid.rename(index="{:g}".format, columns="{:g}".format)
        _draw(grid, axes, label, vmin=top - _COLOUR_RANGE, vmax=top, cbar=False)
        row, column = np.unravel_index(grid.to_numpy().argmax(), grid.shape)
        axes.plot(column + 0.5, row + 0.5, "*", color="black", ms=11)
        axes.set(title=decoder, xlabel="Threshold t", ylabel="Cost C")
    figure.colorbar(panels[0].collections[0], ax=panels, label=label, extend="min", **_BAR)
    return figure


def dendrogram_map(between: pd.DataFrame) -> Figure:
    """A heat map of the distances between domains, beside their average-linkage dendrogram."""
    height = 2.4 + 0.17 * len(between)
    figure, (heat, tree) = theme.subplots(1, 2, height=height, width_ratios=(3, 1))
    links = hierarchy.linkage(squareform(between.to_numpy(), checks=False), "average")
    drawn = hierarchy.dendrogram(links, no_plot=True)
    for places, heights in zip(drawn["icoord"], drawn["dcoord"], strict=True):
        # SciPy puts leaf i at 10 i + 5.
        tree.plot(heights, np.array(places) / 10, color=theme.INK, linewidth=1.2)
    _draw(between.iloc[drawn["leaves"], drawn["leaves"]], heat, "", cbar=False)
    heat.set(xlabel="Domain", ylabel="")
    tree.set(ylim=heat.get_ylim(), xlim=(0, None), yticks=[], xlabel="Distance\nat joining")
    tree.spines["left"].set_visible(False)
    figure.colorbar(
        heat.collections[0], ax=(heat, tree), label="Distance between centroids", **_BAR
    )
    return figure
