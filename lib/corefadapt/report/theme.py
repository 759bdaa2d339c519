"""One look for every figure, and one colour for each method.

The colours are Okabe and Ito's and Paul Tol's, which were designed for colour-blind readers.
Figures have an opaque white ground, so one image serves the light and the dark page. They are
narrow enough to be read on a phone, and so their panels are stacked.
"""

import re
import textwrap
import zlib
from collections.abc import Iterable
from importlib import import_module
from itertools import cycle
from typing import Any

import matplotlib as mpl
from cycler import cycler
from fontTools.subset import Options
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, INDIGO, OLIVE = "#CC79A7", "#56B4E9", "#332288", "#999933"
WINE, TEAL, PURPLE, FOREST = "#882255", "#44AA99", "#AA4499", "#117733"
INK, GREY, PALE = "#222222", "#767676", "#B3B3B3"

PALETTE = (BLUE, ORANGE, GREEN, VERMILION, PINK, SKY, INDIGO, OLIVE, WINE, TEAL)
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
# Enough for GUM's genres. The lengths differ, so a later series gets a new pair of the two.
_SERIES_COLOURS = (*PALETTE, INK, PURPLE, FOREST, "#DDCC77", "#663300", GREY)
_SERIES_MARKERS = (*MARKERS, "<", ">", "p", "*", "d", (4, 1, 0), (3, 1, 0), (8, 1, 0))
# In inches. A phone shows each as 80 pixels, and so 9-point text as 10.
WIDTH = 4.4
SEQUENTIAL = "cividis"
DIVERGING = "PuOr_r"

_METHODS = {
    "closest-first": SKY,
    "best-first": BLUE,
    "mention-vote": OLIVE,
    "cluster-vote": TEAL,
    "cluster-vote-tuned": FOREST,
    "adaptive": VERMILION,
    "grand-ensemble": ORANGE,
    "best-member": PURPLE,
    "improved": FOREST,
    "ranker-alone": INDIGO,
    "pooled": TEAL,
    "network": VERMILION,
    "bagging": TEAL,
    "munson": OLIVE,
    "ng-ranking": PINK,
    "random-neighbour": PINK,
    "oracle": INK,
    "singletons": PALE,
    "head-match": GREY,
    "ranker": INDIGO,
    "recommended": GREEN,
    "recommended+encoder": INDIGO,
    "domain": BLUE,
    "union": ORANGE,
    "target-only": SKY,
    "source-only": WINE,
    "continued": VERMILION,
    "stated": SKY,
    "stated+continued": BLUE,
    "paper": GREY,
    "ours": BLUE,
    "gold": INK,
    "detect": PINK,
}

mpl.rcParams.update(
    {
        "axes.axisbelow": True,
        "axes.edgecolor": GREY,
        "axes.grid": True,
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "figure.facecolor": "white",
        "font.size": 10,
        "grid.color": "#E8E8E8",
        "image.cmap": SEQUENTIAL,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "text.color": INK,
    }
)
# A PDF places each glyph itself, yet cutting these tables down to size is a third of saving it.
getattr(Options, "_drop_tables_default", []).extend(["GPOS", "GSUB", "GDEF", "MATH", "kern"])


def colour(name: str) -> str:
    """A method's colour. Any other name gets one from the palette, always the same."""
    return _METHODS.get(name) or PALETTE[zlib.crc32(name.encode()) % len(PALETTE)]


def _distinct_colours(names: Iterable[str]) -> dict[str, str]:
    """Each method's own colour, unless an earlier one in the same figure has taken it."""
    own = {name: colour(name) for name in names}
    spare = (shade for shade in _SERIES_COLOURS if shade not in own.values())
    chosen: dict[str, str] = {}
    for name, shade in own.items():
        chosen[name] = next(spare, shade) if shade in chosen.values() else shade
    return chosen


def method_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A distinct `color` and `marker`, and a `label`, for each method of one figure."""
    colours = _distinct_colours(names)
    return {
        name: {"color": colours[name], "marker": marker, "label": label}
        for name, marker, label in zip(colours, cycle(_SERIES_MARKERS), texts(colours))
    }


def texts(names: Iterable[object]) -> list[str]:
    """Names as labels. Matplotlib reads $ as mathematics, and hides a label that starts with _."""
    return [re.sub("^_", " _", str(name).replace("$", r"\$")) for name in names]


def seaborn() -> Any:
    """seaborn, whose second of loading a chapter without its plots is spared."""
    return import_module("seaborn")


def styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A distinct `color` and `marker` for each of several series, such as domains."""
    looks = zip(names, cycle(_SERIES_COLOURS), cycle(_SERIES_MARKERS))
    return {name: {"color": colour, "marker": marker} for name, colour, marker in looks}


def wrapped(text: str, characters: int = 46) -> str:
    """A label in lines that fit a figure's width."""
    return textwrap.fill(text, characters)


def subplots(
    nrows: int = 1, ncols: int = 1, figsize: Any = None, height: float = 3.2, **options: Any
) -> tuple[Figure, Any]:
    """Like `pyplot.subplots`, but the figure appears only when passed to `display.show`."""
    figure = Figure(figsize or (WIDTH, height), layout=options.pop("layout", "constrained"))
    return figure, figure.subplots(nrows, ncols, **options)
