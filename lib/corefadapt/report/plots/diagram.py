"""Steps as boxes, one under another."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from corefadapt.report import theme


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
