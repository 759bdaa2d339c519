"""The study's main result in one figure: each step from the paper's baseline to the ranker."""

import textwrap
from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from corefadapt.document import Corpus
from corefadapt.guidelines import marks_singletons
from corefadapt.report import theme
from corefadapt.study import results

# By target, and then by resolver.
Gains = Mapping[str, Mapping[str, results.Contrast]]

# Each rung's label, experiment and method.
_RUNGS = (
    ("Mention-pair model, target only", "ensembles", "best-first"),
    ("Mention-pair model, other domains only", "ensembles", "pooled"),
    ("The paper's adaptive ensemble", "ensembles", "adaptive"),
    ("The improved adaptive ensemble", "ensembles", "improved"),
    ("Oracle over the paper's members", "ensembles", "oracle"),
    ("Ranker, other domains only", "main", "source-only"),
    ("Ranker, adapted (recommended)", "main", "recommended"),
    ("The same with a pretrained encoder", "main", "recommended+encoder"),
)
_RANKERS = ("source-only", "screens-only", "recommended")
_TREES = {"corpus": "the corpus's own", "spacy": "spaCy's", "rules": "made by surface rules"}


def rung(method: str) -> dict[str, str]:
    """The condition that selects one of the figure's methods from the `beyond` runs."""
    return {"experiment": next((e for _, e, m in _RUNGS if m == method), "main"), "method": method}


def ladder(runs: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The `score`, `low` and `high` of each rung that was run, on the domains that all share."""
    main = results.select(runs, {"experiment": "main"})["method"].unique()
    added = [m for m in main if m.removesuffix("+encoder") not in _RANKERS]
    labels = {m: label for label, _, m in _RUNGS} | {m: f"{m}, added by you" for m in added}
    parts = {(label, m): results.select(runs, rung(m)) for m, label in labels.items()}
    parts = {key: part for key, part in parts.items() if len(part)}
    shared = {"domain": sorted(set.intersection(*(set(p["domain"]) for p in parts.values())))}
    rows = [
        (label, method, *results.interval(part, shared, metric))
        for (label, method), part in parts.items()
    ]
    return pd.DataFrame(rows, columns=["label", "method", "score", "low", "high"])


def setting(runs: pd.DataFrame, corpus: Corpus) -> str:
    """What to know before quoting a score on this corpus: mentions, trees, singletons and seeds."""
    runs = results.select(runs, {"corpus": corpus.name})
    found = "mentions" in runs and (runs["mentions"] == "detect").any()
    origins = {document.text.syntax.origin for document in corpus if document.text.syntax}
    singletons = "are scored" if marks_singletons(corpus) else "are not marked"
    seeds = runs["seed"].nunique()
    return (
        f"Mentions are {'found by the system' if found else 'gold'}, the trees are "
        f"{' and '.join(_TREES.get(origin, origin) for origin in sorted(origins))}, singletons "
        f"{singletons}, and there {'is one seed' if seeds == 1 else f'are {seeds} seeds'}."
    )


def describe_ladder(rungs: pd.DataFrame) -> str:
    """The figure in words, for its alt text."""
    scores = (f"{r['label']}, {100 * r['score']:.1f}" for r in rungs.to_dict("records"))
    return f"Mean F1 with 95% intervals. {'; '.join(scores)}."


def ladder_plot(rungs: pd.DataFrame, xlabel: str) -> Figure:
    """A dot, interval and value for each rung."""
    figure, axes = theme.subplots(figsize=(7, 0.9 + 0.42 * len(rungs)))
    for position, step in enumerate(rungs.to_dict("records")):
        colour, score = theme.colour(step["method"]), 100 * step["score"]
        axes.plot([100 * step["low"], 100 * step["high"]], [position] * 2, color=colour, lw=2)
        axes.plot(score, position, "D" if step["method"] == "oracle" else "o", color=colour)
        axes.annotate(
            f"{score:.1f}", (score, position), (0, 6), "data", "offset points", ha="center"
        )
    axes.set_yticks(range(len(rungs)), rungs["label"])
    axes.set(xlabel=xlabel, ylim=(len(rungs) - 0.5, -0.8))
    return figure


def describe_gains(gains: Gains) -> str:
    """`gains_plot` in words, for its alt text."""
    steps = (
        f"{target}, {name}: {100 * gain.second:.1f} to {100 * gain.first:.1f}"
        for target, own in gains.items()
        for name, gain in own.items()
    )
    return f"The score before and after adapting. {'; '.join(steps)}."


def gains_plot(gains: Gains, labelled: int) -> Figure:
    """For each target and resolver, an arrow from the score before adapting to the score after."""
    names = sorted({name for own in gains.values() for name in own}, reverse=True)
    figure, axes = theme.subplots(figsize=(7, 1.2 + 0.55 * len(gains)))
    for place, (name, colour) in enumerate(zip(names, (theme.BLUE, theme.VERMILION), strict=False)):
        axes.plot([], [], theme.MARKERS[place] + "-", color=colour, label=name)
        for row, gain in (
            (row, own[name]) for row, own in enumerate(gains.values()) if name in own
        ):
            height = row + 0.32 * (place - (len(names) - 1) / 2)
            before, after = (100 * gain.second, height), (100 * gain.first, height)
            axes.plot(*before, theme.MARKERS[place], color=colour, ms=5)
            axes.plot(*after)  # So that the axis reaches it.
            arrow = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", after, before, arrowprops=arrow)
            gained = f"{100 * gain.difference:+.1f}".replace("-", "−")
            axes.annotate(gained, max(before, after), (7, -3), textcoords="offset points", size=9)
    axes.set_yticks(range(len(gains)), [textwrap.fill(t, 28) for t in theme.texts(gains)])
    axes.margins(x=0.12)
    axes.set(
        xlabel=f"CoNLL F1, before and after {labelled} documents", ylim=(len(gains) - 0.5, -0.5)
    )
    figure.legend(loc="outside upper center", ncols=len(names))
    return figure
