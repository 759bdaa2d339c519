"""For each target: the source model, stating the guidelines, and the curve of labelled words."""

from collections.abc import Mapping
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

from corefadapt.metrics import METRIC_LABELS
from corefadapt.report import theme
from corefadapt.report.display import show
from corefadapt.study import results

# By target: the `score`, `low` and `high` of each line and number of words.
Curves = Mapping[str, pd.DataFrame]

_TITLES = {
    "litbank": "Novels (LitBank)",
    "mudoco": "Short dialogues (MuDoCo)",
    "craft": "Biomedical articles (CRAFT)",
    "ontogum": "GUM's genres, other rules (OntoGUM)",
}
_LINES = {"source-only": "continued", "stated": "stated+continued"}
_LEGEND = {"continued": "labels alone", "stated+continued": "guidelines stated, then labels"}
_ALL = "all"


def curves(runs: pd.DataFrame, metric: str = "conll") -> Curves:
    """The curves in the rows of `what_adapts`. The line `all` is the model of all the documents."""
    rows = results.select(runs, {"experiment": "budget"})
    bound = results.select(runs, {"experiment": "all", "method": "stated+continued"})
    rows = pd.concat([rows.replace({"method": _LINES}), bound.assign(method=_ALL)])
    targets = sorted(set(rows["domain"]), key=lambda name: ([*_TITLES, name].index(name), name))
    return {
        name: results.intervals(
            rows[rows["domain"] == name], ["method", "target_words"], metric, draws=True
        ).sort_index()
        for name in targets
    }


def worth(curve: pd.DataFrame) -> float:
    """The labelled words at which labels alone reach the score of stating, or NaN if they do not.

    Between two measured budgets, the line is straight on the figure's axis.
    """
    alone, goal = curve.loc["continued", "score"], curve["score"]["stated+continued", 0]
    if not (alone >= goal).any():
        return np.nan
    place = int((alone >= goal).argmax())
    ends = alone.iloc[max(place - 1, 0) : place + 1]
    if not ends.index[0]:
        return float(np.interp(goal, ends, ends.index))
    return float(np.exp(np.interp(goal, ends, np.log(ends.index))))


def show_curves(curves: Curves, metric: str = "conll") -> None:
    """Show a panel for each target: two abreast, or on a phone one above another."""
    scores = {target: curve["score"] for target, curve in curves.items()}
    steps = "; ".join(
        f"{target}: {100 * own['continued', 0]:.1f} as it comes, "
        f"{100 * own['stated+continued', 0]:.1f} with the guidelines stated, and "
        f"{100 * own['stated+continued'].iloc[-1]:.1f} with "
        f"{own['stated+continued'].index[-1]:,.0f} labelled words too"
        for target, own in scores.items()
    )
    alt = f"The score against the number of labelled words. {steps}."
    show(_figure(curves, metric, True), alt, _figure(curves, metric, False))


def _figure(curves: Curves, metric: str, wide: bool) -> Figure:
    columns = min(len(curves), 2) if wide else 1
    rows, legend_beside = ceil(len(curves) / columns), wide and columns == 1
    size = (7.2 if wide else theme.WIDTH, (0.4 if legend_beside else 0.9) + 2.4 * rows)
    figure, panels = theme.subplots(rows, columns, size, squeeze=False)
    # Every panel spans as many points, so that slopes can be compared.
    span = 130 * max(own["high"].max() - own["low"].min() for own in curves.values()) + 1
    most = max(12_000, *(1.6 * own.index.unique(1).max() for own in curves.values()))
    for axes, (target, own) in zip(panels.flat, curves.items(), strict=False):
        _draw(axes, 100 * own)
        axes.set_xlim(-300, most)
        middle = 50 * (own["high"].max() + own["low"].min())
        axes.set(title=_TITLES.get(target, theme.texts([target])[0]), xlabel="Labelled words")
        axes.set(ylabel=f"{METRIC_LABELS[metric]} F1", ylim=(middle - span / 2, middle + span / 2))
    for axes in panels.flat[len(curves) :]:
        axes.remove()
    entries = panels[0, 0].get_legend_handles_labels()
    if legend_beside:
        figure.legend(*entries, loc="outside right center")
    else:
        figure.legend(*entries, loc="outside upper center", ncols=3 if wide else 1)
    return figure


def _draw(axes: Axes, curve: pd.DataFrame) -> None:
    looks = theme.method_styles(curve.index.unique(0).drop(_ALL, errors="ignore"))
    for method, look in looks.items():
        own, look["label"] = curve.loc[method], _LEGEND.get(method, look["label"])
        # Where there is nothing to state, this line lies on the other, and must let it show.
        look |= {"linestyle": "--", "mfc": "none", "ms": 8} if method.startswith("stated") else {}
        axes.plot(own["score"], **look)
        axes.fill_between(own.index, own["low"], own["high"], color=look["color"], alpha=0.13, lw=0)
    source, stated = (curve["score"][line, 0] for line in _LEGEND)
    axes.annotate(f"{source:.1f}", (0, source), (-4, -15), "data", "offset points")
    if round(stated, 1) != round(source, 1):
        axes.annotate(f"{stated:.1f}", (0, stated), (-4, 8), "data", "offset points")
    for (_, words), (score, low, high) in curve[curve.index.isin([_ALL], 0)].iterrows():
        axes.vlines(words, low, high, color=theme.INK, linewidth=1)
        axes.plot(words, score, "*", color=theme.INK, ms=11, label="all other documents")
        axes.annotate(f"{score:.1f}", (words, score), (-8, 4), "data", "offset points", ha="right")
    axes.set_xscale("symlog", linthresh=1000, linscale=0.6)
    axes.set_xticks([0, 1_000, 10_000, 100_000, 1_000_000])
    axes.xaxis.set(major_formatter=EngFormatter(sep=""), minor_locator=NullLocator())
