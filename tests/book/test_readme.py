"""The README's findings are those of the published run."""

import re

from pytest import approx

from corefadapt.lab import comparisons, contrast, panels, read_results, results
from corefadapt.runtime.resources import ROOT


def published(stage, **where):
    return results.select(read_results(ROOT, stage), where)


def ends(*compared, **how):
    gaps = [gap.difference for gap in comparisons.by_target(*compared, **how).values()]
    return min(gaps), max(gaps)


def test_every_figure_of_the_findings_is_a_published_one():
    ensembles = results.mean_scores(published("better_ensemble"), "conll")
    trees = published("domain_vs_union", corpus="gum", experiment="main", features="selected")
    adapts = published("what_adapts", experiment="budget", target_words=[0, 5000])
    shifts = published("what_shifts", experiment="shifts", mentions="detect")
    pooled = published("many_sources", experiment="pooled")
    expected = [
        *ensembles[["adaptive", "best-first", "pooled"]],
        contrast(trees, "union", "domain", "muc").difference,
        *ends(adapts, "stated-by-rule", "source-only"),
        *ends(adapts, "continued", "stated-by-rule"),
        *(
            end
            for kind in ("Text", "Guidelines", "Language")
            for end in ends(shifts[shifts["kind"] == kind], "own", "source-only", by="shift")
        ),
        *(-ends(pooled, union, "own")[0] for union in ("union", "marked-union")),
    ]

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    findings = readme.partition("## Findings")[2].partition("\n## ")[0]
    assert re.findall(r"\d+\.\d+", findings) == [f"{100 * value:.1f}" for value in expected]


def test_the_headline_figure_takes_english_corpora_from_the_english_model():
    stages = "what_adapts", "what_shifts", "many_sources"
    _, _, ready, _ = panels.what_each_buys(*map(published, stages)).values()
    english = results.domain_scores(published("many_sources", method="english"), "conll")["english"]
    assert [ready["OntoGUM"].first, ready["TNE"].first] == approx(list(english[["ontogum", "tne"]]))
    assert list(ready)[-3:] == ["NARC", "Democrat", "OpenBoek"]
