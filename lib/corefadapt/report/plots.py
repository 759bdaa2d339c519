"""The book's figures. Each function returns one for `show`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from corefadapt.errors import CorefAdaptError
from corefadapt.report import theme
from corefadapt.runtime.arrays import FloatArray

# Hopeless members score so low that they would flatten the colours of all the others.
_COLOUR_RANGE = 25
# About so many digits fit across a table.
_DIGITS = 36
_LUMINANCE = (0.2126, 0.7152, 0.0722)


def _cells(frame: pd.DataFrame, axes: Axes, **colours: Any) -> QuadMesh:
    """Draw a table as colours, with the first row on top."""
    rows, columns = frame.shape
    slant = 90 if columns > 5 else 25
    axes.set_xticks(np.arange(columns) + 0.5, theme.texts(frame.columns), size=9, rotation=slant)
    axes.set_yticks(np.arange(rows) + 0.5, theme.texts(frame.index), size=9)
    axes.set(xlabel=frame.columns.name, ylabel=frame.index.name, ylim=(rows, 0), frame_on=False)
    axes.grid(False)
    return axes.pcolormesh(frame.astype(float), **colours)


def _colour_bar(figure: Figure, cells: QuadMesh, label: str, **ends: Any) -> None:
    figure.colorbar(
        cells, ax=figure.axes, label=label, location="bottom", aspect=30, pad=0.03, **ends
    )


def heat_map(frame: pd.DataFrame, label: str, digits: int = 0, centred: bool = False) -> Figure:
    """A table, with its values written in if they fit. A diagonal of like against like is in bold.

    With `centred`, a colour shows the distance from its column's mean.
    """
    figure, axes = theme.subplots(height=2.5 + 0.22 * len(frame))
    if centred:
        cells = _cells(frame - frame.mean(), axes, cmap="PuOr_r")
        limit = max(np.abs(cells.get_clim()).max(), 1.0)
        cells.set_clim(-limit, limit)
    else:
        cells = _cells(frame, axes)
    _colour_bar(figure, cells, theme.wrapped(label, 36))
    if len(f"{frame.abs().max(axis=None):.{digits}f}") * frame.shape[1] > _DIGITS:
        return figure
    is_light = cells.to_rgba(np.asarray(cells.get_array()))[..., :3] ** 2.2 @ _LUMINANCE > 0.408
    is_square = list(frame.index) == list(frame.columns)
    for row, column in np.argwhere(frame.notna()):
        text = axes.text(column + 0.5, row + 0.5, f"{frame.iat[row, column]:.{digits}f}", size=9)
        text.set(ha="center", va="center", color=theme.INK if is_light[row, column] else "white")
        text.set_fontweight("bold" if is_square and row == column else "normal")
    return figure


def score_surface(settings: Sequence[tuple], scores: FloatArray, label: str) -> Figure:
    """Each member's score over C and t, with a star on each decoder's best."""
    members = pd.DataFrame(settings).assign(score=100 * scores)
    figure, panels = theme.subplots(2, height=6)
    top = members["score"].max()
    for axes, (decoder, own) in zip(panels, members.groupby("decoder", sort=False), strict=True):
        grid = own.pivot_table("score", "cost", "threshold")
        grid = grid.rename(index="{:g}".format, columns="{:g}".format)
        cells = _cells(grid, axes, vmin=top - _COLOUR_RANGE, vmax=top)
        row, column = np.unravel_index(grid.to_numpy().argmax(), grid.shape)
        axes.plot(column + 0.5, row + 0.5, "*", color="black", ms=11)
        axes.set(title=decoder, xlabel="Threshold t", ylabel="Cost C")
    _colour_bar(figure, cells, label, extend="min")
    return figure


def dendrogram_map(between: pd.DataFrame) -> Figure:
    """A heat map of the distances between domains, beside their average-linkage dendrogram."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    height = 2.4 + 0.17 * len(between)
    figure, (heat, tree) = theme.subplots(1, 2, height=height, width_ratios=(3, 1))
    links = hierarchy.linkage(squareform(between.to_numpy(), checks=False), "average")
    drawn = hierarchy.dendrogram(links, no_plot=True)
    # SciPy puts leaf i at 10 i + 5.
    tree.plot(np.transpose(drawn["dcoord"]), np.transpose(drawn["icoord"]) / 10, theme.INK, lw=1.2)
    cells = _cells(between.iloc[drawn["leaves"], drawn["leaves"]], heat)
    heat.set(xlabel="Domain", ylabel="")
    tree.set(ylim=heat.get_ylim(), xlim=(0, None), yticks=[], xlabel="Distance\nat joining")
    tree.spines["left"].set_visible(False)
    _colour_bar(figure, cells, "Distance between centroids")
    return figure


def curve_plot(
    panels: Mapping[str, pd.DataFrame], xlabel: str, ylabel: str, log: bool = False
) -> Figure:
    """A titled panel for each table of `intervals` by method and size. Size 0 alone is a level."""
    height = 0.9 + (2.3 if len(panels) < 4 else 1.8) * len(panels)
    figure, axes = theme.subplots(len(panels), height=height, sharey=True, squeeze=False)
    looks = theme.method_styles(
        str(method) for scores in panels.values() for method in scores.index.unique(0)
    )
    lines = {}
    for axis, title, scores in zip(axes.flat, theme.texts(panels), panels.values(), strict=True):
        for method, own in scores.groupby(level=0, sort=False):
            own, colour = 100 * own.droplevel(0).sort_index(), looks[str(method)]["color"]
            (lines[method],) = axis.plot(own.index, own["score"], **looks[str(method)])
            axis.fill_between(own.index, own["low"], own["high"], color=colour, alpha=0.15, lw=0)
            if list(own.index) == [0]:
                axis.axhline(own["score"].item(), color=colour, linestyle=":", linewidth=1)
        sizes = scores.index.unique(1)
        if log:
            axis.set_xscale("symlog", linthresh=sizes[sizes > 0].min(), linscale=0.5)
        axis.set(title=title, ylabel=theme.wrapped(ylabel, 26))
        axis.set_xticks(sizes, [f"{size:,.0f}" for size in sizes])
        axis.minorticks_off()
    axes[-1, 0].set_xlabel(xlabel)
    figure.legend(handles=list(lines.values()), loc="outside upper center", ncols=2)
    return figure


def specification_curve(
    readings: pd.DataFrame, title: str, ylabel: str, ours: Mapping[str, object] | None = None
) -> Figure:
    """Contrasts in rising order, over a grid that marks the choices in each one's index.

    The reading that makes the choices in `ours` stands out.
    """
    readings = readings.sort_values("difference", kind="stable")
    effects, choices = 100 * readings, readings.index.to_frame(index=False)
    marked = np.all([choices[step] == (ours or {}).get(step) for step in choices], axis=0)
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


def scatter_plot(x: ArrayLike, y: ArrayLike, xlabel: str, ylabel: str, equal: str) -> Figure:
    """Dots about a line at zero. `equal` labels a line on which x and y are equal."""
    figure, axes = theme.subplots()
    axes.axhline(0, color=theme.GREY, linewidth=1)
    axes.scatter(x, y, s=12, color=theme.BLUE, alpha=0.5, linewidths=0)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.axline((0, 0), slope=1, color=theme.INK, linestyle=":", label=equal)
    axes.legend()
    return figure


def share_bars(shares: pd.DataFrame, xlabel: str) -> Figure:
    """A stacked bar for each domain, from domains × kinds."""
    figure, axes = theme.subplots(height=1.2 + 0.24 * len(shares))
    lefts, names = shares.cumsum(axis=1) - shares, theme.texts(shares.index)
    for kind in shares:
        axes.barh(names, 100 * shares[kind], left=100 * lefts[kind], label=kind, ec="white")
    axes.set(xlabel=theme.wrapped(xlabel, 36), ylabel="Domain", xlim=(0, 100))
    figure.legend(loc="outside upper center", ncols=len(shares.columns))
    return figure


def document_maps(vectors: Mapping[str, FloatArray], domains: Sequence[str]) -> Figure:
    """The documents on the first two principal components of each kind of vector.

    Each domain's centroid has a large marker.
    """
    figure, panels = theme.subplots(len(vectors), height=1.1 + 3.4 * len(vectors), squeeze=False)
    styles = theme.styles(sorted(set(domains)))
    for axes, (title, matrix) in zip(panels.flat, vectors.items(), strict=True):
        left, singular, _ = np.linalg.svd(matrix - matrix.mean(axis=0), full_matrices=False)
        points, shares = np.zeros((len(matrix), 2)), np.zeros(2)
        points[:, : len(singular)] = (left * singular)[:, :2]
        shares[: len(singular)] = singular[:2] ** 2 / ((singular**2).sum() or 1.0)
        for name, style in styles.items():
            own = points[np.array(domains) == name]
            axes.scatter(*own.T, s=14, alpha=0.5, linewidths=0, **style | {"label": None})
            axes.scatter(*own.mean(axis=0), s=90, ec="white", zorder=3, **style)
        axes.set(title=title, xlabel=f"First component ({shares[0]:.0%} of the variance)")
        axes.set(ylabel=f"Second ({shares[1]:.0%})", xticks=[], yticks=[])
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def member_spread(scores: Sequence[FloatArray], chosen: Sequence[float], label: str) -> Figure:
    """For each document, every member's score, the best one's and the tuned one's."""
    order = np.argsort([document.max() for document in scores])
    distinct = [100 * np.unique(scores[document]) for document in order]
    places = np.repeat(np.arange(len(order)), list(map(len, distinct)))
    figure, axes = theme.subplots()
    axes.plot(places, np.concatenate(distinct), "_", color=theme.PALE, ms=4, label="each member")
    best, tuned = [100 * scores[i].max() for i in order], [100 * chosen[i] for i in order]
    axes.plot(best, "^", color=theme.colour("oracle"), ms=4, label="best member")
    axes.plot(tuned, "o", color=theme.colour("best-first"), ms=4, label="tuned best-first")
    axes.set(xlabel="Test documents, by their best score", ylabel=label, xticks=[])
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def flow(steps: Mapping[str, str], remark: str = "", first: int = 0, last: int = 0) -> Figure:
    """A box for each step and its note. A `remark` stands beside the `first` to the `last`."""
    figure, axes = theme.subplots(height=0.72 * len(steps))
    for place, (step, note) in enumerate(steps.items()):
        colour = theme.VERMILION if remark and first <= place <= last else theme.BLUE
        axes.barh(place, 1, 0.72, color="white", edgecolor=colour, linewidth=1.5)
        axes.text(0.5, place - 0.13, step, ha="center", va="center", weight="bold")
        axes.text(0.5, place + 0.17, note, ha="center", va="center")
        if place:
            arrow = {"arrowstyle": "-|>", "color": theme.INK, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", (0.5, place - 0.36), (0.5, place - 0.64), arrowprops=arrow)
    beside = {"ha": "center", "va": "center", "rotation": 90, "color": theme.VERMILION}
    axes.text(1.06, (first + last) / 2, remark, **beside)
    axes.set(xlim=(-0.02, 1.1), ylim=(len(steps) - 0.55, -0.45))
    axes.set_axis_off()
    return figure
