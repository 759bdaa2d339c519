"""The book's figures. Each function returns one for `show`."""

from corefadapt.report.plots.diagram import flow
from corefadapt.report.plots.grids import dendrogram_map, heat_map, score_surface
from corefadapt.report.plots.intervals import curve_plot, error_plot
from corefadapt.report.plots.points import (
    document_maps,
    gamma_plot,
    member_spread,
    scatter_plot,
    share_bars,
    strip_plot,
)
from corefadapt.report.plots.specification import specification_curve

__all__ = [
    "curve_plot",
    "dendrogram_map",
    "document_maps",
    "error_plot",
    "flow",
    "gamma_plot",
    "heat_map",
    "member_spread",
    "scatter_plot",
    "score_surface",
    "share_bars",
    "specification_curve",
    "strip_plot",
]
