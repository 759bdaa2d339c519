"""What to know before quoting a result: its setting."""

import pandas as pd

from corefadapt.data.document import Corpus
from corefadapt.data.guidelines import marks_singletons
from corefadapt.report.display import escape, named
from corefadapt.study import results

_TREES = {"corpus": "the corpus's own", "spacy": "spaCy's", "rules": "made by surface rules"}


def setting(runs: pd.DataFrame, corpus: Corpus | None = None, also: str = "") -> str:
    """A caption for these rows' scores, which names every setting that they mix.

    Given a `corpus`, it describes the rows on that one, and its trees.
    """
    runs = results.select(runs, {"corpus": corpus.name}) if corpus else runs
    runs = runs.assign(domain=runs["domain"].map(named))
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
    if "target_words" in runs and runs["target_words"].notna().all():
        taught = runs[runs["target_words"] > 0]
        results_of = [c for c in ("domain", "resolver", "method", "target_words") if c in runs]
        draws = taught.groupby(results_of)["seed"].nunique()
        parts["Labelled words"] = _range(taught["target_words"])
        parts["Draws"] = _range(draws)
        parts["Test documents"] = ", ".join(f"{n:,} {escape(name)}" for name, n in tested.items())
    else:
        parts |= {"Seeds": str(runs["seed"].nunique()), "Test documents": f"{tested.sum():,}"}
    sentences = [also, *(f"{name}: {value}." for name, value in parts.items() if value)]
    return f"*{' '.join(sentences).strip()}*"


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
