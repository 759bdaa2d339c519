"""Paired comparisons as sentences, tables and plots. Differences are in F1 points."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from corefadapt.metrics import METRIC_LABELS
from corefadapt.metrics.significance import holm
from corefadapt.report import theme
from corefadapt.report.display import escape, show, table
from corefadapt.study import results
from corefadapt.study.claims import Claim
from corefadapt.study.results import Contrast, Where


def points(value: float) -> str:
    """A difference in F1 as signed points. A tiny one keeps the digit that shows its sign."""
    digits = 3 if 0 < abs(value) < 0.00005 else 2 if 0 < abs(value) < 0.0005 else 1
    return f"{100 * value:+.{digits}f}".replace("-", "−")


def span(contrast: Contrast) -> str:
    """A contrast's interval in points."""
    if np.isnan(contrast.low):
        return "none: too few documents"
    return f"{points(contrast.low)} to {points(contrast.high)}"


def p_value(value: float) -> str:
    """A p-value to three places."""
    return "–" if np.isnan(value) else "< 0.001" if value < 0.001 else f"{value:.3f}"


def corrected(p_values: Sequence[float]) -> list[str]:
    """A family of p-values after Holm's correction, to three places."""
    return [p_value(value) for value in holm(p_values)]


def direction(contrast: Contrast) -> int:
    """1 or -1 if the interval lies wholly above or below zero, and otherwise 0."""
    return int(contrast.low > 0) - int(contrast.high < 0)


def describe(contrast: Contrast, first: str, second: str) -> str:
    """One sentence that says no more than the interval allows."""
    relation = {1: "is better than", -1: "is worse than", 0: "cannot be told apart from"}
    return (
        f"{first[:1].upper()}{first[1:]} {relation[direction(contrast)]} {second}: "
        f"{100 * contrast.first:.1f} against {100 * contrast.second:.1f}, a difference of "
        f"{points(contrast.difference)} (95% interval {span(contrast)})."
    )


def change(contrast: Contrast) -> str:
    """A difference with its interval, for use inside a sentence."""
    return f"{points(contrast.difference)} points ({span(contrast)})"


def meaning(contrast: Contrast, gain: str, unclear: str, loss: str) -> str:
    """Whichever of three phrases the interval supports."""
    return (unclear, gain, loss)[direction(contrast)]


def contrast_table(contrasts: Mapping[str, Contrast]) -> pd.DataFrame:
    """One row a comparison. The p-values are corrected together, by Holm's method."""
    p_values = corrected([contrast.p_value for contrast in contrasts.values()])
    rows = [
        {
            "Score": f"{100 * contrast.first:.1f}",
            "Against": f"{100 * contrast.second:.1f}",
            "Difference": points(contrast.difference),
            "95% interval": span(contrast),
            "p (Holm)": p,
        }
        for contrast, p in zip(contrasts.values(), p_values, strict=True)
    ]
    return pd.DataFrame(rows, list(contrasts))


def claims_table(claims: Sequence[Claim]) -> pd.DataFrame:
    """Each claim with the paper's figure, our difference in points, and the verdict."""
    return pd.DataFrame(
        {
            "Claim": claim.statement,
            "Their figure": claim.theirs,
            "Ours": points(claim.contrast.difference),
            "95% interval": span(claim.contrast),
            "Wide interval": span(claim.wide) if claim.wide else "–",
            "Direction": claim.direction or "–",
            "Size": claim.size,
            "Verdict": claim.wording,
        }
        for claim in claims
    )


def linked_claims(claims: Sequence[Claim]) -> str:
    """`claims_table` in Markdown, where each claim links to the chapter that tests it."""
    order = ["Claim", "Verdict", "Ours", "Wide interval", "Their figure", "Direction", "Size"]
    frame = claims_table(claims)[order].map(escape)
    frame["Claim"] = [
        f"[{text}]({claim.chapter}.ipynb)" if claim.chapter else text
        for text, claim in zip(frame["Claim"], claims, strict=True)
    ]
    rows = [frame.columns, ["---"] * frame.shape[1], *frame.to_numpy()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def summary(paper: str, claims: Sequence[Claim]) -> str:
    """One sentence of Markdown on a paper's central claims, or on all if none was tested."""
    sentence = in_a_sentence([claim for claim in claims if claim.central] or claims)
    return sentence and f"**{escape(paper)}.** {sentence}"


def in_a_sentence(claims: Sequence[Claim]) -> str:
    """What became of some claims, each of which is named."""
    leads = {
        "replicated": "we find that",
        "not replicated in size": "we find, at under half the reported size, that",
        "not replicated": "we do not find that",
        "inconclusive": "we cannot tell whether",
    }
    clauses = []
    for wording, lead in leads.items():
        own = [c.statement[0].lower() + c.statement[1:] for c in claims if c.wording == wording]
        joint = f", {'and' if lead.startswith('we find') else 'or'} {lead.split()[-1]} "
        clauses += [f"{lead} {joint.join(map(_unfronted, own))}"] if own else []
    return "W" + "; ".join(clauses)[1:] + "." if clauses else ""


def _unfronted(statement: str) -> str:
    """Move an opening "with X," to the end, where it needs no comma."""
    return " ".join(reversed(statement.split(", ", 1)))


def contrast_plot(
    contrasts: Mapping[str, Contrast],
    xlabel: str = "Difference in F1 points, with 95% interval",
    colours: Mapping[str, str] | None = None,
) -> Figure:
    """One dot and interval for each difference. A hollow dot's interval includes zero.

    `colours` maps a label to its colour. By default a label's first word names the method.
    """
    labels = [textwrap.fill(label, 48) for label in contrasts]
    line_height = 0.1 + 0.17 * max((len(label.splitlines()) for label in labels), default=1)
    figure, axes = theme.subplots(figsize=(7, 0.9 + line_height * len(contrasts)))
    axes.axvline(0, color=theme.GREY, linewidth=1)
    for position, (label, contrast) in enumerate(contrasts.items()):
        colour = (colours or {}).get(label) or theme.colour(label.split()[0].strip(",:"))
        axes.plot([100 * contrast.low, 100 * contrast.high], [position] * 2, color=colour, lw=2)
        face = colour if direction(contrast) else "white"
        axes.plot(100 * contrast.difference, position, "o", color=colour, markerfacecolor=face)
    if not all(map(direction, contrasts.values())):
        axes.set_title("○ the interval includes zero", loc="right", size=8, color=theme.GREY)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel=xlabel, ylim=(len(labels) - 0.4, -0.6))
    return figure


def show_beside(
    runs: pd.DataFrame, methods: Iterable[str], rival: Where, name: str, metric: str
) -> None:
    """Plot and tabulate a reader's methods, if there are any, against a rival of this name."""
    if gaps := {method: results.contrast(runs, method, rival, metric) for method in methods}:
        label = METRIC_LABELS[metric]
        figure = contrast_plot(gaps, f"{label} points above {name}, with 95% interval")
        show(figure, alt=f"Each added method's difference from {name}, as tabulated below.")
        table(contrast_table(gaps), f"The added methods against {name} ({label} F1)")
