"""Pictures of how domains differ, and of what training on one of them is worth."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from corefadapt.arrays import FloatArray
from corefadapt.metrics import METRIC_LABELS
from corefadapt.report import theme
from corefadapt.study import results


def spread_plot(documents: pd.DataFrame) -> Figure:
    """A panel for each column: a dot for each document, and a bar at each domain's median.

    The frame's index holds each document's domain.
    """
    names = sorted(set(documents.index))
    rows = documents.index.map(names.index).to_numpy()
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(rows))
    size = (8.0, 1.3 + 0.28 * len(names))
    figure, axes = theme.subplots(1, documents.shape[1], size, sharey=True)
    for axis, (measure, values) in zip(axes, documents.items(), strict=True):
        axis.scatter(values, rows + jitter, s=9, color=theme.BLUE, alpha=0.5, linewidths=0)
        medians = values.groupby(level=0).median()[names]
        axis.scatter(medians, range(len(names)), marker="|", s=170, color=theme.INK)
        axis.set_xlabel(str(measure))
    axes[0].set_yticks(range(len(names)), names, parse_math=False)
    axes[0].set(ylabel="Domain", ylim=(len(names) - 0.4, -0.6))
    return figure


def centroid_plot(centroids: pd.DataFrame) -> Figure:
    """Domains × indicators in per cent, each coloured by its distance from the column's mean."""
    figure, axis = theme.subplots(figsize=(7.5, 2.0 + 0.3 * len(centroids)))
    gaps = 100 * (centroids - centroids.mean()).to_numpy()
    limit = max(np.abs(gaps).max(), 1.0)
    image = axis.imshow(gaps, cmap=theme.DIVERGING, vmin=-limit, vmax=limit, aspect="auto")
    for (row, column), value in np.ndenumerate(centroids.to_numpy()):
        ink = "white" if abs(gaps[row, column]) > 0.6 * limit else theme.INK
        axis.text(column, row, f"{100 * value:.0f}", ha="center", va="center", color=ink, size=9)
    axis.set_xticks(range(centroids.shape[1]), centroids.columns, rotation=35, ha="right")
    axis.set_yticks(range(len(centroids)), centroids.index, parse_math=False)
    axis.set(xlabel="Indicator (%)", ylabel="Domain")
    axis.grid(False)
    figure.colorbar(image, label="Points from the mean")
    return figure


def distance_plot(between: pd.DataFrame) -> Figure:
    """A heat map of the distances between domains, beside their average-linkage dendrogram."""
    size = (8.0, 2.4 + 0.22 * len(between))
    figure, (heat, tree) = theme.subplots(1, 2, size, width_ratios=(3, 1.3))
    links = hierarchy.linkage(squareform(between.to_numpy(), checks=False), "average")
    drawn = hierarchy.dendrogram(links, no_plot=True)
    for places, heights in zip(drawn["icoord"], drawn["dcoord"], strict=True):
        # SciPy puts leaf i at 10 i + 5.
        tree.plot(heights, (np.array(places) - 5) / 10, color=theme.INK, linewidth=1.2)
    ordered = between.iloc[drawn["leaves"], drawn["leaves"]]
    image = heat.imshow(ordered, aspect="auto")
    ticks = range(len(ordered))
    heat.set_xticks(ticks, ordered.columns, rotation=45, ha="right", parse_math=False)
    heat.set_yticks(ticks, ordered.index, parse_math=False)
    heat.set(xlabel="Domain", ylabel="Domain")
    heat.grid(False)
    tree.set(ylim=heat.get_ylim(), yticks=[], xlabel="Distance at joining")
    tree.set_xlim(left=0)
    tree.spines["left"].set_visible(False)
    figure.colorbar(image, ax=tree, label="Distance between centroids")
    return figure


def document_map(vectors: Mapping[str, FloatArray]) -> Figure:
    """Documents and centroids on the first two principal components of the indicators."""
    everything = np.vstack(list(vectors.values()))
    centre = everything.mean(axis=0)
    variances, directions = np.linalg.eigh((everything - centre).T @ (everything - centre))
    shares = variances / (variances.sum() or 1.0)
    figure, axis = theme.subplots(figsize=(7.5, 4.8))
    for name, style in theme.styles(vectors).items():
        points = (vectors[name] - centre) @ directions[:, [-1, -2]]
        axis.scatter(*points.T, s=14, alpha=0.45, linewidths=0, **style)
        label = name.replace("$", r"\$")
        axis.scatter(
            *points.mean(axis=0), s=110, edgecolors="white", zorder=3, label=label, **style
        )
    axis.set_xlabel(f"First component ({shares[-1]:.0%} of the variance)")
    axis.set_ylabel(f"Second component ({shares[-2]:.0%})")
    figure.legend(loc="outside right upper")
    return figure


def learning_curves(runs: pd.DataFrame, metric: str, training_documents: pd.Series) -> Figure:
    """Score against training documents, with bootstrap intervals, for one corpus's runs.

    Each curve ends at the main experiment, whose mean size by method is `training_documents`.
    """
    curves = results.select(runs, {"experiment": "curve"})
    names = list(curves.features.unique())
    figure, axes = theme.subplots(1, len(names), (7.5, 3.6), sharey=True, squeeze=False)
    for axis, features in zip(axes[0], names, strict=True):
        for method, marker in ("domain", "o"), ("union", "s"):
            own = results.select(curves, {"method": f"{method}-curve", "features": features})
            points = {
                size: results.interval(group, {}, metric)
                for size, group in own.groupby("curve_documents")
            }
            main = {"method": method, "features": features}
            points[training_documents[method]] = results.interval(runs, main, metric)
            sizes = sorted(points)
            score, low, high = 100 * np.array([points[size] for size in sizes]).T
            axis.plot(sizes, score, marker=marker, color=theme.colour(method), label=method)
            axis.fill_between(sizes, low, high, color=theme.colour(method), alpha=0.15, linewidth=0)
        axis.set_xscale("log", base=2)
        axis.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
        axis.set(title=f"Features: {features}", xlabel="Training documents")
    axes[0, 0].set_ylabel(f"{METRIC_LABELS[metric]} F1 (%)")
    axes[0, 0].legend(title="Drawn from", loc="lower right")
    return figure
