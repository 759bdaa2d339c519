"""The papers' tables and claims, from runs whose outcome is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from corefadapt import metrics
from corefadapt.data.document import Document, Text
from corefadapt.report import comparisons, papers
from corefadapt.report.papers import paper_table
from corefadapt.study import uryupina_claims, yang_claims
from corefadapt.study.claims import Claim
from corefadapt.study.results import Contrast, joint_contrasts
from support.runs import row

KEY = [0, 0, 0]
RIGHT, HALF_RIGHT = metrics.count(KEY, KEY), metrics.count(KEY, [0, 0, 1])
WRONG = metrics.count(KEY, [0, 1, 2])


def made_runs(outcomes):
    """Runs in which each document of a domain is a win, loss or tie for the domain model."""
    sides = {"w": (RIGHT, HALF_RIGHT), "l": (HALF_RIGHT, RIGHT), "t": (RIGHT, RIGHT)}
    rows = [
        row(Document(f"{name}{n}", name, Text(())), counts, method=method, features=f)
        for name, letters in outcomes.items()
        for n, letter in enumerate(letters)
        for method, counts in zip(("domain", "union"), sides[letter], strict=True)
        for f in ("soon", "all", "selected")
    ]
    return pd.DataFrame(rows).assign(corpus="made", seed=0, experiment="main")


def test_table_4_leaves_ties_out_of_the_sign_test_and_skips_small_domains():
    scores = papers.table4(made_runs({"a": "wwwwwwtt", "b": "wwwww", "c": "tttttl"}), "muc")
    # The union finds 10 of domain a's 16 links, with no wrong one. In all there are 11 wins to 1.
    assert scores.loc["a", "soon"].tolist() == approx([1, 20 / 26, 2 / 2**6])
    assert scores["soon", "p"].tolist() == approx([1 / 32, np.nan, 1, 26 / 2**12], nan_ok=True)
    shown = papers.starred(scores)["all", "p"].tolist()
    assert shown == ["0.031**", "not applicable", "1.000", "0.006**"]


def test_the_verdicts_follow_the_runs():
    def verdicts(letters):
        found = uryupina_claims.conclusions(
            made_runs({"a": letters}), paper_table("uryupina_table4"), "muc"
        )
        assert "−2.39 on ACE-02" in found[1].theirs
        return [claim.verdict == "replicated" for claim in found]

    assert verdicts("tttttt") == [True, False, False]
    assert verdicts("llllll") == [False, True, False]
    assert verdicts("wwwwww") == [False, False, True]


def runs_of(*results, **columns):
    """Each result has the same counts on six documents."""
    rows = [
        row(Document(f"d{n}", "a", Text(())), c, **where) for where, c in results for n in range(6)
    ]
    return pd.DataFrame(rows).assign(corpus="made", seed=0, **columns)


def verdicts(claims):
    return [(claim.verdict, np.sign(claim.contrast.difference)) for claim in claims]


def test_adaptation_is_judged_against_the_better_baseline():
    column = yang_claims.column
    runs = runs_of(
        (column("closest-first", "b3"), WRONG),
        (column("best-first", "b3"), HALF_RIGHT),
        (column("grand-ensemble", "b3", 1), HALF_RIGHT),
        (column("adaptive", "b3", 1), RIGHT),
    )
    claims = yang_claims.adaptation_claims(runs, paper_table("yang_adaptation"))
    assert verdicts(claims) == [("replicated", 1), ("not replicated", 0), ("replicated", 1)]
    assert claims[0].contrast.difference == approx(1 - metrics.f1(HALF_RIGHT, "b3"))


def test_a_claim_within_a_domain_is_tested_only_if_both_its_columns_were_run():
    column = yang_claims.column
    runs = runs_of(
        (column("best-first", "ceafm"), HALF_RIGHT),
        (column("mention-vote"), RIGHT),
        (column("adaptive", "ceafm", 1), RIGHT),
        (column("best-member", "ceafm"), WRONG),
    )
    claims = yang_claims.within_domain_claims(runs, paper_table("yang_within"))
    assert verdicts(claims) == [("replicated", 1), ("not replicated", -1), ("replicated", 1)]
    assert claims[2].theirs == "argued, not measured"


def test_the_claims_on_features_compare_the_right_rows():
    counts = {"soon": HALF_RIGHT, "all": WRONG, "selected": WRONG}
    runs = runs_of(*(({"features": name}, c) for name, c in counts.items()), method="domain")
    claims = uryupina_claims.feature_claims(runs, paper_table("uryupina_table4"), "muc")
    assert verdicts(claims) == [("replicated", -1), ("not replicated", 0)]


@pytest.mark.parametrize(
    ("low", "high", "direction", "wording"),
    [
        (3, 5, "as claimed", "replicated"),
        (0.2, 1.2, "as claimed", "not replicated in size"),
        (-0.2, 1.6, "unclear", "not replicated"),
        (-3, -1, "reversed", "not replicated but reversed"),
        (-1, 9, "unclear", "inconclusive"),
        (0.5, 3.5, "as claimed", "inconclusive"),
    ],
)
@pytest.mark.parametrize(("expects", "sign"), [("gain", 0.01), ("loss", -0.01)])
def test_direction_and_size_are_judged_apart(low, high, direction, wording, expects, sign):
    wide = Contrast(0, 0, sign * (low + high) / 2, *sorted((sign * low, sign * high)), 0)
    narrow = wide._replace(low=wide.difference, high=wide.difference)
    claim = Claim("paper", "statement", "six points", narrow, expects, wide, effect=sign * 6)
    assert (claim.direction, claim.wording) == (direction, wording)


def test_the_wide_interval_covers_the_choice_of_domains():
    runs = made_runs({"a": "w" * 6, "b": "w" * 6, "c": "l" * 6}).query("features == 'soon'")
    sides = {"muc": ({"method": "domain"}, {"method": "union"})}
    narrow, wide = joint_contrasts(runs, sides)
    # The domains' gaps are 1/3, 1/3 and -1/3, and Student's t for two degrees is 4.303.
    assert (narrow.low, narrow.high) == approx((1 / 9, 1 / 9))
    assert wide.high - wide.difference == approx(4.303 * 2 / 9, rel=1e-3)
    assert joint_contrasts(runs, sides, family=5)[1].low < wide.low < 0


def test_a_sentence_says_no_more_than_the_interval():
    def sentence(low, high):
        return comparisons.describe(Contrast(0.5, 0.4, 0.1, low, high, 0), "a", "b")

    assert sentence(0.01, 0.2).startswith("A is better than b: 50.0 against 40.0")
    assert "is worse than" in sentence(-0.2, -0.01)
    assert "cannot be told apart" in sentence(-0.01, 0.2)
    assert "too few documents" in sentence(np.nan, np.nan)
