"""Our results and those of Yang et al. (2012) in the layout of their Tables 2 to 5."""

from collections.abc import Sequence

import pandas as pd

from corefadapt.metrics import METRIC_LABELS
from corefadapt.report.papers import paper_table
from corefadapt.study.results import domain_scores, select

_KEYS = ["method", "objective", "k"]
_BASELINES = {
    "closest-first": "Sc",
    "best-first": "Sb",
    "mention-vote": "Em",
    "cluster-vote": "Ec",
}


def our_table(runs: pd.DataFrame, metric: str, objectives: Sequence[str]) -> pd.DataFrame:
    """Domains × the paper's columns. S_c and S_b are tuned for `metric`, if it is an objective."""
    tuned_for = metric if metric in objectives else objectives[0]
    baselines = select(runs, {"method": list(_BASELINES), "objective": ["", tuned_for]})
    ensembles = select(runs, {"method": ["grand-ensemble", "adaptive"], "objective": [*objectives]})
    return _headed(domain_scores(pd.concat([baselines, ensembles]), metric, _KEYS), objectives)


def their_table(name: str, metric: str) -> pd.DataFrame:
    """The paper's "yang_within" or "yang_adaptation" figures, in the same layout."""
    figures = select(paper_table(name), {"metric": metric})
    wide = figures.pivot_table("f1", "domain", _KEYS, sort=False)
    return _headed(wide, ["rand", "b3", "ceafm"])


def side_by_side(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Our table, with the paper's average under our mean."""
    average = theirs.loc[["Average"]].reindex(columns=ours.columns)
    return pd.concat([ours, average.rename(index={"Average": "Their average"})])


def _headed(scores: pd.DataFrame, objectives: Sequence[str]) -> pd.DataFrame:
    methods = [*_BASELINES, "grand-ensemble", "adaptive"]
    across_domains = "grand-ensemble" in scores.columns.get_level_values("method")

    def position(key: tuple[str, str, object]) -> tuple[int, int]:
        return methods.index(key[0]), objectives.index(key[1]) if key[1] else 0

    def heading(method: str, objective: str, k: object) -> tuple[str, str]:
        if method in _BASELINES:
            return "Target only" if across_domains else "Baselines", _BASELINES[method]
        if across_domains:
            return "Grand ensemble" if method == "grand-ensemble" else "Adaptive", f"k={k}"
        return f"Λ = {METRIC_LABELS.get(objective, objective)}", f"k={k}"

    order = sorted(scores.columns, key=position)
    headings = pd.MultiIndex.from_tuples([heading(*key) for key in order])
    return scores[order].set_axis(headings, axis=1).rename_axis(index=None)
