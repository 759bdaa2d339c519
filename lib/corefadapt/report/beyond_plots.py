"""Figures for the chapters on the mention ranker."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from corefadapt.metrics import METRIC_LABELS
from corefadapt.report import theme
from corefadapt.study import results


def curve_plot(panels: Mapping[str, pd.DataFrame], metric: str) -> Figure:
    """For each titled set of runs, each method's score against the number of target documents."""
    size = (max(5.5, 2.7 * len(panels)), 3.6)
    figure, axes = theme.subplots(1, len(panels), size, sharey=True, squeeze=False)
    for axis, (title, runs) in zip(axes[0], panels.items(), strict=True):
        for method, marker in zip(runs.method.unique(), theme.MARKERS, strict=False):
            sizes = sorted(runs.target_documents[runs.method == method].unique())
            cases = ({"method": method, "target_documents": size} for size in sizes)
            score, low, high = 100 * np.array([results.interval(runs, c, metric) for c in cases]).T
            axis.plot(sizes, score, marker=marker, color=theme.colour(method), label=method)
            axis.fill_between(sizes, low, high, color=theme.colour(method), alpha=0.15, lw=0)
        axis.set_title(title, parse_math=False)
        axis.set(xlabel="Labelled target documents", xticks=runs.target_documents.unique())
    axes[0, 0].set_ylabel(f"{METRIC_LABELS[metric]} F1 (%), with 95% interval")
    axes[0, -1].legend(loc="lower right")
    return figure


def transfer_plot(matrix: pd.DataFrame) -> Figure:
    """Targets × sources in per cent, each coloured by its distance from the target's mean."""
    figure, axis = theme.subplots(figsize=(7.5, 2.2 + 0.3 * len(matrix)))
    gaps = 100 * matrix.sub(matrix.mean(axis=1), axis=0).to_numpy()
    limit = max(np.abs(gaps).max(), 1.0)
    image = axis.imshow(gaps, cmap=theme.DIVERGING, vmin=-limit, vmax=limit, aspect="auto")
    for (target, source), score in np.ndenumerate(100 * matrix.to_numpy()):
        ink = "white" if abs(gaps[target, source]) > 0.6 * limit else theme.INK
        weight = "bold" if target == source else "normal"
        axis.annotate(
            f"{score:.0f}", (source, target), ha="center", va="center", color=ink, weight=weight
        )
    ticks = range(len(matrix))
    axis.set_xticks(ticks, matrix.columns, rotation=45, ha="right", parse_math=False)
    axis.set_yticks(ticks, matrix.index, parse_math=False)
    axis.set(xlabel="Trained on", ylabel="Tested on")
    axis.grid(False)
    figure.colorbar(image, label="F1 points from the row's mean")
    return figure


def distance_scatter(matrix: pd.DataFrame, between: pd.DataFrame) -> Figure:
    """A dot for each pair of domains: their distance, against the source's lead over the others."""
    others = ~np.eye(len(matrix), dtype=bool)
    scores = 100 * matrix.to_numpy()[others].reshape(len(matrix), -1)
    distances = between.loc[matrix.index, matrix.index].to_numpy()[others]
    figure, axis = theme.subplots(figsize=(6, 3.6))
    axis.axhline(0, color=theme.GREY, linewidth=1)
    lead = scores - scores.mean(axis=1, keepdims=True)
    axis.scatter(distances, lead.ravel(), s=16, color=theme.BLUE, alpha=0.6, linewidths=0)
    axis.set(xlabel="Distance between centroids", ylabel="F1 points above the mean source")
    return figure
