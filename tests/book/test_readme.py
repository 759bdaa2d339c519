"""The README's findings are those of the published run."""

import re

from corefadapt.lab import contrast, label_curves, read_results, results, two_by_two
from corefadapt.runtime.resources import ROOT

PUBLISHED = ROOT / "data" / "results"
TARGETS = "mudoco", "ontogum", "craft"


def published(stage):
    return read_results(PUBLISHED, stage)


def test_every_figure_of_the_findings_is_a_published_one():
    def score(runs, where, metric="conll"):
        return results.mean_scores(results.select(runs, where), metric).item()

    adapts, ranker = published("what_adapts"), published("ranker")
    ways = results.select(adapts, {"experiment": "ways", "resolver": "network"})
    crossed = two_by_two.gains(published("what_shifts"))
    ensembles = published("better_ensemble")
    trees = {"corpus": "gum", "experiment": "main", "features": "selected"}
    trees = results.select(published("domain_vs_union"), trees)
    dialogues = results.select(published("robustness"), {"experiment": "dialogues"})
    tuned = results.select(dialogues, {"method": ["closest-first", "best-first"]})
    alone = results.mean_scores(tuned, "b3").idxmax()
    words_alone = {"experiment": "from-words", "mentions": "detect", "trees": "automatic"}
    expected = [
        *(
            score(ways, {"domain": "litbank", "method": method})
            for method in ("source-only", "stated", "stated+continued")
        ),
        *(
            score(ways, {"domain": target, "method": method})
            for target in TARGETS
            for method in ("stated", "stated+continued")
        ),
        crossed["Other guidelines"].difference,
        *(score(ensembles, m) for m in ("adaptive", "best-first", "pooled")),
        *(
            score(ranker, {"experiment": "main", "method": m})
            for m in ("source-only", "recommended+encoder")
        ),
        *(contrast(dialogues, m, alone, "b3").difference for m in ("adaptive", "pooled")),
        contrast(trees, "union", "domain", "muc").difference,
        *(score(ranker, words_alone | {"method": name}) for name in ("ranker", "network")),
    ]

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    findings = readme.partition("## Findings")[2].partition("\n## ")[0]
    assert re.findall(r"\d+\.\d+", findings) == [f"{100 * value:.1f}" for value in expected]
    assert crossed["New genres"].low < 0 < crossed["New genres"].high
    words = label_curves.worth(label_curves.curves(adapts)["litbank"])
    assert f"about {round(words, -3):,.0f} labelled words" in findings
