"""Results as they are quoted: the steps from the paper's baseline to the ranker, and a setting."""

import pandas as pd
from matplotlib.figure import Figure

from corefadapt.data.document import Corpus
from corefadapt.data.guidelines import marks_singletons
from corefadapt.report import theme
from corefadapt.report.display import escape
from corefadapt.report.plots.rows import Row, row_plot
from corefadapt.study import results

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


def setting(runs: pd.DataFrame, corpus: Corpus | None = None) -> str:
    """What to know before quoting these rows' scores. It names every setting that they mix.

    Given a `corpus`, it describes the rows on that one, and its trees.
    """
    runs = results.select(runs, {"corpus": corpus.name}) if corpus else runs
    tested = runs.groupby("domain")["document"].nunique()
    parts = {
        "Resolver": _by_domain(runs, "resolver"),
        "Mentions": _by_domain(runs.replace({"mentions": {"detect": "found"}}), "mentions"),
        "Singletons": _by_domain(runs, "singletons"),
    }
    if corpus:
        origins = sorted({d.text.syntax.origin for d in corpus if d.text.syntax})
        parts["Trees"] = " and ".join(_TREES.get(origin, origin) for origin in origins)
        parts["Singletons"] = parts["Singletons"] if marks_singletons(corpus) else "not marked"
    if results.are_draws(runs, {}):
        taught = runs[runs["target_words"] > 0]
        results_of = [c for c in ("domain", "resolver", "method", "target_words") if c in runs]
        draws = taught.groupby(results_of)["seed"].nunique()
        parts["Labelled words"] = _range(taught["target_words"]) or "none"
        parts["Draws"] = _range(draws)
        parts["Test documents"] = ", ".join(f"{n:,} {escape(name)}" for name, n in tested.items())
    else:
        parts |= {"Seeds": str(runs["seed"].nunique()), "Test documents": f"{tested.sum():,}"}
    return f"*{' '.join(f'{name}: {value}.' for name, value in parts.items() if value)}*"


def labelled(runs: pd.DataFrame) -> str:
    """How much text was labelled in those of these rows that had any."""
    return f"{_range(runs['target_words'][runs['target_words'] > 0])} labelled words"


def _by_domain(runs: pd.DataFrame, column: str) -> str:
    """A column's value, or each of its values with the domains that have it."""
    if column not in runs:
        return ""
    where = runs.groupby(column)["domain"].unique()
    if len(where) == 1 or len({tuple(sorted(own)) for own in where}) == 1:
        return " and ".join(map(escape, where.index))
    return "; ".join(f"{value} on {escape(', '.join(sorted(own)))}" for value, own in where.items())


def _range(values: pd.Series) -> str:
    ends = sorted({values.min(), values.max()}) if len(values) else ()
    return " to ".join(f"{value:,.0f}" for value in ends)


def describe_ladder(rungs: pd.DataFrame) -> str:
    """The figure in words, for its alt text."""
    scores = (f"{r['label']}, {100 * r['score']:.1f}" for r in rungs.to_dict("records"))
    return f"Mean F1 with 95% intervals. {'; '.join(scores)}."


def ladder_plot(rungs: pd.DataFrame, xlabel: str) -> Figure:
    """A dot, interval and value for each rung."""
    looks = theme.method_styles(rungs["method"])
    rows = [
        Row(label, score, low, high, f"{100 * score:.1f}", looks[method]["color"])
        for label, method, score, low, high in rungs.itertuples(index=False)
    ]
    return row_plot(rows, xlabel)
