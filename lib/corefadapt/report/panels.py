"""Several gains for each of some targets, side by side, and the study's headline among them."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from corefadapt.metrics import METRIC_LABELS
from corefadapt.report import theme
from corefadapt.report.comparisons import by_target, listed, points
from corefadapt.report.display import show
from corefadapt.study.results import Contrast, select

# By a panel's title, and then by a row's name. A row may be missing from some panels.
Panels = Mapping[str, Mapping[str, Contrast]]

CAPTION = (
    "CoNLL points gained over a network that learnt from GUM, with 95% intervals. The bars do not "
    "add up: labels also teach what stating does. NARC is Norwegian, Democrat French and OpenBoek "
    "Dutch, and there the labels' gain is on top of the multilingual model's. Choosing is among "
    "other corpora than the target, with the types stated on both sides. A blank was not run."
)


def show_panels(given: Mapping[str, Mapping[str, Contrast | float]], metric: str = "conll") -> None:
    """Show a panel of bars for each kind of gain: in a row, or on a phone two abreast.

    A gain is a contrast, or a difference that has no interval.
    """
    panels = {
        title: {
            name: gap if isinstance(gap, Contrast) else Contrast(gap, 0, gap, gap, gap, 1)
            for name, gap in gains.items()
        }
        for title, gains in given.items()
    }
    alt = " ".join(f"{title}: {listed(gains)}." for title, gains in panels.items())
    label = f"{METRIC_LABELS[metric]} points"
    wide = _figure(panels, label, len(panels), 7.2)
    show(wide, alt, _figure(panels, label, min(2, len(panels)), theme.WIDTH))


def _figure(panels: Panels, label: str, columns: int, width: float) -> Figure:
    names = list(dict.fromkeys(name for gains in panels.values() for name in gains))
    labels = [theme.wrapped(name, round(4.2 * width)) for name in theme.texts(names)]
    rows, lines = -(-len(panels) // columns), max(len(own.splitlines()) for own in labels)
    size = width, 0.3 + rows * (0.75 + (0.1 + 0.15 * lines) * len(names))
    figure, grid = theme.subplots(rows, columns, size, sharex=True, sharey=True, squeeze=False)
    for number, (title, gains) in enumerate(panels.items()):
        axes, colour = grid.flat[number], theme.PALETTE[number % len(theme.PALETTE)]
        for name, gap in gains.items():
            place, end = names.index(name), 100 * max(0, gap.difference, gap.high)
            axes.barh(place, 100 * gap.difference, 0.7, color=colour)
            axes.plot([100 * gap.low, 100 * gap.high], [place] * 2, color=theme.INK, lw=1)
            axes.text(end, place, f" {points(gap.difference)}", va="center", size=9)
        axes.axvline(0, color=theme.GREY, lw=1)
        axes.set_title(theme.wrapped(theme.texts([title])[0], 18), size=10)
        axes.grid(False)
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    low, high = grid[0, 0].get_xlim()
    grid[0, 0].set(xlim=(low, high + 0.4 * (high - low)), ylim=(len(names) - 0.5, -0.5))
    grid[0, 0].set_yticks(range(len(names)), labels)
    figure.supxlabel(label, size=10)
    return figure


def at_main_budget(adapts: pd.DataFrame) -> pd.DataFrame:
    """The rows of `what_adapts`'s curves with no labels, or at the budget that it tests on gold."""
    budgets = select(adapts, {"experiment": "gold"})[["domain", "target_words"]]
    return select(adapts, {"experiment": "budget"}).merge(budgets.drop_duplicates())


def what_each_buys(adapts: pd.DataFrame, shifts: pd.DataFrame, sources: pd.DataFrame) -> Panels:
    """Gains over the source network, from `what_adapts`, `what_shifts` and `many_sources`."""
    ways = ["source-only", "stated-by-rule", "continued"]
    english = select(at_main_budget(adapts), {"method": ways})
    words = english["target_words"].max()
    abroad = select(shifts, {"experiment": "languages", "target_words": [0, words]})
    abroad = abroad[abroad["domain"].isin(abroad["domain"][abroad["target_words"] > 0])]
    abroad.loc[abroad["target_words"] > 0, "method"] += "+labels"
    rows = pd.concat([english, sources])
    return {
        "Stating its types and spans": by_target(rows, "stated-by-rule", "source-only"),
        "Choosing the nearest known corpus": by_target(rows, "chosen-mark", "first-mark"),
        "A model that knows the corpus or language": by_target(rows, "english", "source-only")
        | by_target(abroad, "multilingual", "english-encoder"),
        f"Labelling {words:,.0f} words": by_target(rows, "continued", "source-only")
        | by_target(abroad, "multilingual+labels", "multilingual"),
    }
