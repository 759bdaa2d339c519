"""Scores and differences, each with its interval."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from corefadapt.report import theme
from corefadapt.study.links import error_rates


def curve_plot(
    panels: Mapping[str, pd.DataFrame], xlabel: str, ylabel: str, log: bool = False
) -> Figure:
    """A titled panel for each table of `intervals` by method and size."""
    height = 0.9 + 2.3 * len(panels)
    figure, axes = theme.subplots(len(panels), height=height, sharey=True, squeeze=False)
    looks = theme.method_styles(
        str(method) for scores in panels.values() for method in scores.index.unique(0)
    )
    for axis, title, scores in zip(axes.flat, theme.texts(panels), panels.values(), strict=True):
        for method, own in scores.groupby(level=0, sort=False):
            own, colour = 100 * own.droplevel(0).sort_index(), looks[str(method)]["color"]
            axis.plot(own.index, own["score"], **looks[str(method)])
            axis.fill_between(own.index, own["low"], own["high"], color=colour, alpha=0.15, lw=0)
        axis.set(title=title, ylabel=theme.wrapped(ylabel, 26), xticks=scores.index.unique(1))
        if log:
            axis.set_xscale("log", base=2)
            axis.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
    axes[-1, 0].set_xlabel(xlabel)
    lines = {line.get_label(): line for axis in axes.flat for line in axis.lines}
    figure.legend(handles=list(lines.values()), loc="outside upper center", ncols=2)
    return figure


def error_plot(links: Mapping[str, pd.DataFrame], by: str, label: str) -> Figure:
    """Each method's rates of missed and wrong links in each group, with 95% intervals."""
    groups = pd.concat(links.values()).groupby(by, observed=True).size().index.tolist()
    checks = {"missed": "Missed (% of gold links)", "wrong": "Wrong (% of predicted links)"}
    figure, panels = theme.subplots(2, height=1.7 + 0.56 * len(groups), sharex=True, sharey=True)
    looks = theme.method_styles(links)
    for axes, (check, title) in zip(panels, checks.items(), strict=True):
        for place, (method, rows) in enumerate(links.items()):
            rates = 100 * error_rates(rows[rows.check == check], [by]).reindex(groups).astype(float)
            heights = np.arange(len(groups)) + 0.7 * (place - (len(links) - 1) / 2) / len(links)
            axes.hlines(heights, rates.low, rates.high, color=looks[method]["color"])
            axes.plot(rates.rate, heights, linestyle="none", **looks[method])
        axes.set(xlabel=title, ylabel=label)
        axes.tick_params(labelbottom=True)
    panels[0].set_yticks(range(len(groups)), theme.texts(groups))
    panels[0].set(ylim=(max(len(groups), 1) - 0.5, -0.5), xlim=(0, None))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure
