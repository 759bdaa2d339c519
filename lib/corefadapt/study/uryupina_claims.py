"""The claims of Uryupina and Poesio (2012), each as a comparison."""

import pandas as pd

from corefadapt.data.document import Corpus
from corefadapt.study import results
from corefadapt.study.claims import Claim
from corefadapt.study.results import Contrast, Where
from corefadapt.study.tasks import count_words

PAPER = "Uryupina and Poesio (2012)"
# The number of claims in this file, for which every interval is corrected.
FAMILY = 5
_CONCLUSIONS = {
    "soon": ("With knowledge-poor features, domain and union models score the same", "none"),
    "all": ("With all features, domain models overfit and lose to the union", "loss"),
    "selected": ("With selected features, domain models beat the union", "gain"),
}


def method_contrast(
    runs: pd.DataFrame, first: str, second: str, features: str, metric: str
) -> Contrast:
    """`first` less `second`, with one feature set."""
    sides = [{"method": method, "features": features} for method in (first, second)]
    return results.contrast(runs, sides[0], sides[1], metric)


def small_domains(corpus: Corpus) -> list[str]:
    """The half of the domains with the fewest words."""
    words = {domain: count_words(own) for domain, own in corpus.by_domain().items()}
    return sorted(sorted(words, key=words.__getitem__)[: (len(words) + 1) // 2])


def conclusions(runs: pd.DataFrame, theirs: pd.DataFrame, metric: str) -> list[Claim]:
    """The paper's three conclusions, tested on one corpus. `theirs` is the paper's Table 4."""
    whole = theirs[theirs.domain == "whole"].set_index(["features", "method", "corpus"]).f1
    whole = whole.sort_index()
    claims = []
    for features, (statement, expects) in _CONCLUSIONS.items():
        gaps = whole[features, "domain"] - whole[features, "union"]
        own, union = ({"method": method, "features": features} for method in ("domain", "union"))
        claims.append(_claim(runs, {metric: (own, union)}, statement, gaps, expects))
    return claims


def feature_claims(runs: pd.DataFrame, theirs: pd.DataFrame, metric: str) -> list[Claim]:
    """The paper's claims about feature sets, tested on one corpus's domain models."""
    whole = results.select(theirs, {"domain": "whole", "method": "domain"})
    scores = whole.pivot_table("f1", "corpus", "features")
    claims = []
    for statement, first, second, expects in (
        ("All the rich features do worse than Soon's twelve", "all", "soon", "loss"),
        ("A selected half does better than all the features", "selected", "all", "gain"),
    ):
        one, other = ({"method": "domain", "features": features} for features in (first, second))
        gaps = scores[first] - scores[second]
        claims.append(_claim(runs, {metric: (one, other)}, statement, gaps, expects))
    return claims


def _claim(
    runs: pd.DataFrame,
    sides: dict[str, tuple[Where, Where]],
    statement: str,
    gaps: pd.Series,
    expects: str,
) -> Claim:
    """The paper's effect is the mean of its three corpora's `gaps`."""
    each = ", ".join(f"{100 * gap:+.2f} on {corpus}" for corpus, gap in gaps.items())
    figure, effect = f"MUC: {each}".replace(" -", " −"), float(gaps.mean())
    ours, wide = results.joint_contrasts(runs, sides, FAMILY)
    central = (statement, expects) in _CONCLUSIONS.values()
    section = "domain-against-union" if central else "the-feature-sets"
    return Claim(
        PAPER, statement, figure, ours, expects, wide, effect, "domain_vs_union", central, section
    )
