"""Figures for the primer and the error analysis."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from corefadapt.report import theme
from corefadapt.study.errors import error_rates

_PANELS = {"missed": "Missed (% of gold links)", "wrong": "Wrong (% of predicted links)"}


def transfer_plot(scores: pd.DataFrame) -> Figure:
    """Training domains × test domains, with the within-domain cells outlined."""
    figure, axes = theme.subplots(figsize=(5.0, 3.4))
    values = 100 * scores.to_numpy()
    image = axes.imshow(values, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        ink = "black" if image.norm(value) > 0.55 else "white"
        axes.text(column, row, f"{value:.1f}", ha="center", va="center", color=ink)
        if row == column:
            axes.add_patch(Rectangle((row - 0.4, row - 0.4), 0.8, 0.8, fill=False, ec=ink, lw=1.5))
    axes.set_xticks(range(len(scores.columns)), scores.columns)
    axes.set_yticks(range(len(scores)), scores.index)
    axes.set(xlabel="Tested on", ylabel="Trained on")
    axes.grid(False)
    figure.colorbar(image, label="CoNLL F1 (%)")
    return figure


def mention_mix_plot(shares: pd.DataFrame) -> Figure:
    """A stacked bar for each domain, from domains × forms."""
    figure, axes = theme.subplots(figsize=(6.5, 1.3 + 0.26 * len(shares)))
    lefts = shares.cumsum(axis=1) - shares
    for form in shares:
        axes.barh(shares.index, 100 * shares[form], left=100 * lefts[form], label=form, ec="white")
    axes.set(xlabel="Share of a document's mentions (%)", ylabel="Domain", xlim=(0, 100))
    figure.legend(loc="outside upper center", ncols=len(shares.columns))
    return figure


def error_plot(links: Mapping[str, pd.DataFrame], by: str, label: str) -> Figure:
    """Each method's rates of missed and wrong links in each group, with 95% intervals."""
    groups = pd.concat(links.values()).groupby(by, observed=True).size().index.tolist()
    figure, panels = theme.subplots(1, 2, (7.0, 1.4 + 0.36 * len(groups)), sharex=True, sharey=True)
    for axes, (check, title) in zip(panels, _PANELS.items(), strict=True):
        for place, (method, rows) in enumerate(links.items()):
            rates = 100 * error_rates(rows[rows.check == check], [by]).reindex(groups).astype(float)
            heights = np.arange(len(groups)) + 0.28 * (place - (len(links) - 1) / 2)
            colour = theme.colour(method)
            axes.hlines(heights, rates.low, rates.high, color=colour)
            axes.plot(rates.rate, heights, theme.MARKERS[place], color=colour, label=method)
        axes.set_xlabel(title)
    panels[0].set_yticks(range(len(groups)), groups)
    panels[0].set(ylabel=label, ylim=(max(len(groups), 1) - 0.5, -0.5), xlim=(0, None))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
