"""A mark for each document, member or feature."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from corefadapt.report import theme
from corefadapt.runtime.arrays import FloatArray


def scatter_plot(x: ArrayLike, y: ArrayLike, xlabel: str, ylabel: str, equal: str = "") -> Figure:
    """Dots about a line at zero. `equal` labels a line on which x and y are equal."""
    figure, axes = theme.subplots()
    axes.axhline(0, color=theme.GREY, linewidth=1)
    axes.scatter(x, y, s=12, color=theme.BLUE, alpha=0.5, linewidths=0)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    if equal:
        axes.axline((0, 0), slope=1, color=theme.INK, linestyle=":", label=equal)
        axes.legend()
    return figure


def strip_plot(documents: pd.DataFrame) -> Figure:
    """A panel for each column: a dot for each document, and a bar at each domain's median.

    The frame's index holds each document's domain.
    """
    sns, domains = theme.seaborn(), theme.texts(documents.index)
    height = documents.shape[1] * (0.6 + 0.17 * len(set(domains)))
    figure, panels = theme.subplots(documents.shape[1], height=height)
    for axes, (measure, values) in zip(panels, documents.items(), strict=True):
        data = {"x": values.to_numpy(), "y": domains, "order": sorted(set(domains)), "ax": axes}
        sns.stripplot(**data, orient="h", jitter=False, size=4, color=theme.BLUE, alpha=0.35)
        marks = {"marker": "|", "markersize": 10, "linestyle": "none", "color": theme.INK}
        sns.pointplot(**data, orient="h", estimator="median", errorbar=None, **marks)
        axes.set(xlabel=measure, ylabel="Domain")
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
        for label, (name, style) in zip(theme.texts(styles), styles.items(), strict=True):
            own = points[np.array(domains) == name]
            axes.scatter(*own.T, s=14, alpha=0.5, linewidths=0, **style)
            axes.scatter(*own.mean(axis=0), s=90, ec="white", zorder=3, label=label, **style)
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


def gamma_plot(gamma: FloatArray, weights: FloatArray) -> Figure:
    """The entries of Γ in rising order, marked by whether μ keeps them."""
    order = np.argsort(gamma, kind="stable")
    figure, axes = theme.subplots()
    for weight, colour, marker in ((1, theme.BLUE, "."), (0, theme.VERMILION, "x")):
        ranks = np.flatnonzero(weights[order] == weight)
        axes.plot(ranks, gamma[order][ranks], marker, color=colour, ms=4, label=f"μ = {weight}")
    axes.set_yscale("symlog", linthresh=max(gamma[gamma > 0].min(initial=1), 1e-12))
    axes.set(xlabel="Features, in order of Γ", ylabel="Γ")
    axes.legend()
    return figure
