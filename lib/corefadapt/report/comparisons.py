"""Paired comparisons as sentences, tables and plots. Differences are in F1 points."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from corefadapt.metrics import METRIC_LABELS
from corefadapt.metrics.significance import holm
from corefadapt.report import theme
from corefadapt.report.display import escape, named, show, table
from corefadapt.study import results
from corefadapt.study.claims import Claim
from corefadapt.study.results import Contrast, Where

# In inches: a line of a plot's label, and the band that holds a dot.
_LINE, _BAND = 0.155, 0.21
_STRIPES = "#F0F0F0", "white"


def points(value: float) -> str:
    """A difference in F1 as signed points. A tiny one keeps the digit that shows its sign."""
    digits = 3 if 0 < abs(value) < 0.00005 else 2 if 0 < abs(value) < 0.0005 else 1
    return f"{100 * value:+.{digits}f}".replace("-", "−")


def span(contrast: Contrast) -> str:
    """A contrast's interval in points."""
    if np.isnan(contrast.low):
        return "none: too few documents"
    return f"{points(contrast.low)} to {points(contrast.high)}"


def corrected(p_values: Sequence[float]) -> list[str]:
    """A family of p-values after Holm's correction, to three places."""
    return ["–" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}" for p in holm(p_values)]


def describe(contrast: Contrast, first: str, second: str) -> str:
    """One sentence that says no more than the interval allows."""
    relation = meaning(contrast, "is better than", "cannot be told apart from", "is worse than")
    return (
        f"{first[:1].upper()}{first[1:]} {relation} {second}: "
        f"{100 * contrast.first:.1f} against {100 * contrast.second:.1f}, a difference of "
        f"{points(contrast.difference)} (95% interval {span(contrast)}, "
        f"on {contrast.documents:,} documents)."
    )


def change(contrast: Contrast) -> str:
    """A difference with its interval, for use inside a sentence."""
    return f"{points(contrast.difference)} points ({span(contrast)})"


def listed(contrasts: Mapping[str, Contrast]) -> str:
    """Each difference and its name, for use inside a sentence. An unclear one is marked."""
    return ", ".join(
        f"{points(gap.difference)} on {escape(name)}"
        + meaning(gap, "", " (not clear)" * bool(gap.difference and gap.low < gap.high), "")
        for name, gap in contrasts.items()
    )


def spread(contrasts: Mapping[str, Contrast]) -> str:
    """The least and the greatest difference, for use inside a sentence."""
    gaps = sorted(gap.difference for gap in contrasts.values())
    return " to ".join(dict.fromkeys(map(points, (gaps[0], gaps[-1]))))


def by_target(
    runs: pd.DataFrame, first: str, second: str, metric: str = "conll", by: str = "domain"
) -> dict[str, Contrast]:
    """One method less another, on each target that has both. Each seed is taken for a draw."""
    return {
        named(name): results.contrast(rows, first, second, metric, draws=True)
        for name, rows in results.select(runs, {"method": [first, second]}).groupby(by, sort=False)
        if rows["method"].nunique() == len({first, second})
    }


def judged(claim: Claim) -> str:
    """Markdown on a claim's verdict, with the interval that it rests on."""
    return (
        f"The paper's claim is **{claim.wording}**: we measure {points(claim.judged.difference)} "
        f"points, with a wide interval of {span(claim.judged)}."
    )


def meaning(contrast: Contrast, gain: str, unclear: str, loss: str) -> str:
    """Whichever of three phrases the interval supports."""
    return gain if contrast.low > 0 else loss if contrast.high < 0 else unclear


def contrast_table(contrasts: Mapping[str, Contrast]) -> pd.DataFrame:
    """One row a comparison. The p-values are corrected together, by Holm's method."""
    gaps = contrasts.values()
    columns = {
        "Score": [f"{100 * gap.first:.1f}" for gap in gaps],
        "Against": [f"{100 * gap.second:.1f}" for gap in gaps],
        "Difference": [points(gap.difference) for gap in gaps],
        "95% interval": [span(gap) for gap in gaps],
        "p (Holm)": corrected([gap.p_value for gap in gaps]),
        "Documents": [f"{gap.documents:,}" for gap in gaps],
    }
    return pd.DataFrame(columns, list(contrasts))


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
    """The heart of `claims_table` in Markdown. Each claim links to the whole, in its chapter."""
    rows = [["Claim", "Their figure", "Ours, with wide interval", "Verdict"], ["---"] * 4]
    for claim in claims:
        link = f"[{escape(claim.statement)}]({claim.chapter}.ipynb#{claim.section})"
        ours = f"{points(claim.judged.difference)} ({span(claim.judged)})"
        rows.append([link, escape(claim.theirs), ours, claim.wording])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def summary(paper: str, claims: Sequence[Claim]) -> str:
    """One sentence of Markdown on a paper's central claims, or on all if none was tested."""
    claims = [claim for claim in claims if claim.central] or claims
    leads = {
        "replicated": "we find that",
        "not replicated in size": "we find, at under half the reported size, that",
        "not replicated but reversed": "we find the opposite of the claim that",
        "not replicated": "we do not find that",
        "inconclusive": "we cannot tell whether",
    }
    clauses = []
    for wording, lead in leads.items():
        own = [c.statement[0].lower() + c.statement[1:] for c in claims if c.wording == wording]
        # An opening "with X," moves to the end, where it needs no comma.
        own = [" ".join(reversed(statement.split(", ", 1))) for statement in own]
        joint = f", {'and' if lead.startswith('we find') else 'or'} {lead.split()[-1]} "
        clauses += [f"{lead} {joint.join(own)}"] if own else []
    return f"**{escape(paper)}.** W{'; '.join(clauses)[1:]}." if clauses else ""


def contrast_plot(
    contrasts: Mapping[str, Contrast],
    xlabel: str = "Difference in F1 points, with 95% interval",
    title: str = "",
) -> Figure:
    """One dot and interval for each difference. A hollow dot's interval includes zero.

    A label names its method first, up to any comma or colon, and each method has a colour of its
    own. Labels stand above their rows, so that a phone has room.
    """
    methods = {label: re.split("[,:]", label)[0] for label in contrasts}
    looks = theme.method_styles(methods.values())
    colours = {label: looks[own]["color"] for label, own in methods.items()}
    labels = {name: theme.wrapped(theme.texts([name])[0], 50) for name in contrasts}
    heights = {name: _BAND + _LINE * len(label.splitlines()) for name, label in labels.items()}
    hollow = [name for name, gap in contrasts.items() if not (gap.low > 0 or gap.high < 0)]
    xlabel = theme.wrapped(xlabel) + "\n○ the interval includes zero" * bool(hollow)
    title = theme.wrapped(theme.texts([title])[0])
    around = 0.3 + 0.18 * len(xlabel.splitlines() + title.splitlines())
    figure, axes = theme.subplots(height=around + sum(heights.values()))
    text = {"transform": axes.get_yaxis_transform(), "va": "top", "size": 9.5}
    top = 0.0
    for place, (name, gap) in enumerate(contrasts.items()):
        axes.axhspan(top, top + heights[name], color=_STRIPES[place % 2], linewidth=0, zorder=0)
        axes.text(0.01, top + 0.035, labels[name], **text)
        axes.text(0.99, top + 0.035, points(gap.difference), ha="right", weight="bold", **text)
        top += heights[name]
        middle, face = top - 0.45 * _BAND, "white" if name in hollow else colours[name]
        # The line at zero is in pieces, so as to cross no label.
        axes.vlines(0, top - 0.9 * _BAND, top, color=theme.INK, linewidth=1)
        axes.plot([100 * gap.low, 100 * gap.high], [middle] * 2, color=colours[name], lw=2)
        axes.plot(100 * gap.difference, middle, "o", color=colours[name], mfc=face)
    axes.spines["left"].set_visible(False)
    axes.set(title=title, xlabel=xlabel, yticks=[], ylim=(top, 0))
    return figure


def show_contrasts(
    contrasts: Mapping[str, Contrast], caption: str, metric: str, t_tests: Sequence[float] = ()
) -> None:
    """Plot some differences, and tabulate them with the p-values of any `t_tests`."""
    label = METRIC_LABELS[metric]
    each = "; ".join(f"{name}, {points(gap.difference)}" for name, gap in contrasts.items())
    figure = contrast_plot(contrasts, f"{label} points, with 95% interval", title=caption)
    show(figure, alt=f"{caption}, in points of {label}. {each}.")
    tabulate(contrasts, caption, metric, t_tests)


def tabulate(
    contrasts: Mapping[str, Contrast], caption: str, metric: str, t_tests: Sequence[float] = ()
) -> None:
    """`show_contrasts`, without the plot."""
    also = {"t-test p (Holm)": corrected(t_tests)} if t_tests else {}
    table(contrast_table(contrasts).assign(**also), f"{caption} ({METRIC_LABELS[metric]} F1)")


def show_beside(
    runs: pd.DataFrame, methods: Iterable[str], rival: Where, name: str, metric: str, **how: bool
) -> None:
    """Plot and tabulate a reader's methods, if there are any, against a rival of this name."""
    if gaps := {own: results.contrast(runs, own, rival, metric, **how) for own in methods}:
        show_contrasts(gaps, f"The added methods against {name}", metric)
