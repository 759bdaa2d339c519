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
    "With knowledge-poor features, domain and union models score the same": ("soon", "none"),
    "With all features, domain models lose to the union": ("all", "loss"),
    "With selected features, domain models beat the union": ("selected", "gain"),
}
_ON_FEATURES = {
    "All the rich features do worse than Soon's twelve": ("all", "soon", "loss"),
    "A selected half does better than all the features": ("selected", "all", "gain"),
}


def _side(method: str, features: str) -> Where:
    return {"method": method, "features": features}


def method_contrast(
    runs: pd.DataFrame, first: str, second: str, features: str, metric: str
) -> Contrast:
    """`first` less `second`, with one feature set."""
    return results.contrast(runs, _side(first, features), _side(second, features), metric)


def small_domains(corpus: Corpus) -> list[str]:
    """The half of the domains with the fewest words."""
    words = {domain: count_words(own) for domain, own in corpus.by_domain().items()}
    return sorted(sorted(words, key=words.__getitem__)[: (len(words) + 1) // 2])


def conclusions(runs: pd.DataFrame, theirs: pd.DataFrame, metric: str) -> list[Claim]:
    """The paper's three conclusions, tested on one corpus. `theirs` is the paper's Table 4."""
    return [
        _claim(runs, theirs, metric, statement, expects, _side("domain", own), _side("union", own))
        for statement, (own, expects) in _CONCLUSIONS.items()
    ]


def feature_claims(runs: pd.DataFrame, theirs: pd.DataFrame, metric: str) -> list[Claim]:
    """The paper's claims about feature sets, tested on one corpus's domain models."""
    return [
        _claim(runs, theirs, metric, statement, expects, _side("domain", a), _side("domain", b))
        for statement, (a, b, expects) in _ON_FEATURES.items()
    ]


def _claim(
    runs: pd.DataFrame, theirs: pd.DataFrame, metric: str, text: str, expects: str, *sides: Where
) -> Claim:
    """The paper's effect is the mean of the gaps between the two `sides` on its three corpora."""
    whole = results.select(theirs, {"domain": "whole"}).set_index("corpus").sort_index()
    gaps = results.select(whole, sides[0]).f1 - results.select(whole, sides[1]).f1
    each = ", ".join(f"{100 * gap:+.2f} on {corpus}" for corpus, gap in gaps.items())
    figure, effect = f"MUC: {each}".replace(" -", " −"), float(gaps.mean())
    ours, wide = results.joint_contrasts(runs, {metric: (sides[0], sides[1])}, FAMILY)
    central = text in _CONCLUSIONS
    section = "the-three-conclusions" if central else "the-feature-sets"
    return Claim(
        PAPER, text, figure, ours, expects, wide, effect, "domain_vs_union", central, section
    )
