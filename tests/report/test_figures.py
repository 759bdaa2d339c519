"""What the figures and their captions say, and whether a phone can show them."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text
from pytest import approx

from corefadapt import CorefAdaptError
from corefadapt.lab import comparisons, headline, panels, plots, theme
from corefadapt.study.results import Contrast

GAP = Contrast(0.6, 0.5, 0.1, 0.05, 0.15, 0.01)
NAMES = [f"a domain's name {number}" for number in range(15)]


def curve(alone, stated):
    index = pd.MultiIndex.from_product([["continued", "stated+continued"], [0, 1000, 4000]])
    scores = pd.Series([*alone, stated, 0.9, 0.9], index)
    return pd.DataFrame({"score": scores, "low": scores - 0.01, "high": scores + 0.01})


def readings():
    index = pd.MultiIndex.from_product(
        [["soon", "selected"], ["muc", "b3"]], names=["set", "metric"]
    )
    return pd.DataFrame({"difference": [0.04, 0.03, 0.02, 0.01], "low": 0, "high": 0.05}, index)


def test_a_curve_is_ticked_where_it_was_measured():
    (axes,) = plots.curve_plot({"": curve([0.4, 0.5, 0.7], 0.5)}, "x", "y", log=True).axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0", "1,000", "4,000"]


def test_a_list_of_gains_marks_those_whose_interval_holds_zero():
    gaps = {"A": GAP, "B": GAP._replace(difference=-0.02, low=-0.05)}
    assert comparisons.listed(gaps) == "+10.0 on A, −2.0 on B (not clear)"
    assert comparisons.spread(gaps) == "−2.0 to +10.0"


def test_the_books_reading_is_marked_by_its_choices_and_not_by_its_place():
    ours = {"metric": "muc", "set": "selected"}
    top = plots.specification_curve(readings(), "Title", "Points", ours).axes[0]
    (marked,) = (dots for dots in top.collections if dots.get_label() == "the book's reading")
    assert marked.get_offsets()[:, 1].tolist() == approx([2])
    with pytest.raises(CorefAdaptError, match="0 readings"):
        plots.specification_curve(readings(), "Title", "Points", ours | {"set": "all"})


def test_two_methods_never_share_a_colour_and_one_method_keeps_its_own():
    methods = ["adaptive", "network", "continued", *(f"mine {n}" for n in range(10))]
    figure = comparisons.contrast_plot(dict.fromkeys([*methods, "adaptive, k = 3"], GAP))
    *colours, again = (to_hex(line.get_color()) for line in figure.axes[0].lines[:-1:2])
    assert len(set(colours)) == len(methods)
    assert again == colours[0]


FIGURES = {
    "contrasts": lambda: comparisons.contrast_plot({"word " * 30: GAP}, "An axis's name " * 6),
    "curves": lambda: plots.curve_plot(dict.fromkeys("abc", curve([0.4] * 3, 0.5)), "x", "y " * 20),
    "heat map": lambda: plots.heat_map(pd.DataFrame(80 * np.eye(15), NAMES, NAMES), "Label " * 9),
    "dendrogram": lambda: plots.dendrogram_map(pd.DataFrame(1 - np.eye(15), NAMES, NAMES)),
    "readings": lambda: plots.specification_curve(readings(), "A long title " * 5, "Points"),
    "diagram": lambda: plots.flow({"One": "a note", "Two": "another"}, "A remark", 0, 1),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_phone_shows_no_text_under_ten_pixels(name):
    figure = FIGURES[name]()
    figure.draw_without_rendering()
    smallest = min(text.get_size() for text in figure.findobj(Text) if text.get_text())
    assert smallest / 72 * 358 / max(figure.get_tightbbox().width, theme.WIDTH) >= 10


def rows(domain, documents, seeds, **columns):
    return pd.DataFrame(
        {"domain": domain, "document": document, "seed": seed, "method": "continued", **columns}
        for document in range(documents)
        for seed in range(seeds)
    )


def test_a_setting_is_read_from_the_rows_and_names_all_that_they_mix():
    shared = {"mentions": "detect", "target_words": 5000}
    novels = rows("novels", 30, 10, resolver="network", singletons="kept", **shared)
    assert headline.setting(novels) == (
        "*Resolver: network. Mentions: found. Singletons: kept. Labelled words: 5,000. Draws: 10. "
        "Test documents: 30 novels.*"
    )
    papers = rows("papers", 2, 3, resolver="ranker", singletons="dropped", **shared)
    assert headline.setting(pd.concat([novels, papers])) == (
        "*Resolver: network on novels; ranker on papers. Mentions: found. Singletons: dropped on "
        "papers; kept on novels. Labelled words: 5,000. Draws: 3 to 10. "
        "Test documents: 30 novels, 2 papers.*"
    )


def test_a_level_is_named_once_in_a_curves_legend():
    scores = curve([0.4, 0.5, 0.7], 0.5)
    (legend,) = plots.curve_plot({"": scores}, "x", "y").legends
    assert [text.get_text() for text in legend.texts] == list(scores.index.unique(0))


def test_more_panels_than_colours_are_all_drawn(monkeypatch):
    shown = []
    monkeypatch.setattr(panels, "show", lambda figure, *_: shown.append(figure))
    panels.show_panels({f"method {number}": {"GUM": GAP} for number in range(12)})
    assert [len(axes.patches) for axes in shown[0].axes] == [1] * 12
