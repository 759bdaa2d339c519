"""The README's findings are those of the published run."""

import re

from corefadapt.lab import contrast, headline, read_results, results, yang_claims
from corefadapt.runtime.resources import ROOT

PUBLISHED = ROOT / "data" / "results"
TARGETS = "litbank", "mudoco", "craft", "ontogum"


def published(stage):
    return read_results(PUBLISHED, stage)


def test_every_figure_of_the_findings_is_a_published_one():
    def score(runs, where, metric="conll"):
        return results.mean_scores(results.select(runs, where), metric).item()

    adapts, ranker = published("what_adapts"), published("beyond_ranker")
    ways = results.select(adapts, {"experiment": "ways", "resolver": "network"})
    genres = results.select(published("beyond_transfer"), {"experiment": "end-to-end"})
    ensembles = published("beyond_ensemble")
    trees = {"corpus": "gum", "experiment": "main", "features": "selected"}
    trees = results.select(published("domain_vs_union"), trees)
    dialogues = {"experiment": "corpora", "corpus": "mudoco"}
    dialogues = results.select(published("robustness"), dialogues)
    alone = yang_claims.better_baseline(dialogues, "b3", "b3")
    words_alone = {"experiment": "from-words", "mentions": "detect", "trees": "automatic"}
    expected = [
        *(
            score(ways, {"domain": target, "method": method})
            for target in TARGETS
            for method in ("source-only", "continued")
        ),
        contrast(genres, "recommended", "source-only").difference,
        *(score(ensembles, headline.rung(m)) for m in ("adaptive", "best-first", "pooled")),
        *(score(ranker, headline.rung(m)) for m in ("source-only", "recommended+encoder")),
        contrast(dialogues, "adaptive", alone, "b3").difference,
        contrast(dialogues, "grand-ensemble", "adaptive", "b3").difference,
        contrast(trees, "union", "domain", "muc").difference,
        *(score(ranker, words_alone | {"method": name}) for name in ("ranker", "network")),
    ]

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    findings = readme.partition("## Findings")[2].partition("\n## ")[0]
    assert re.findall(r"\d+\.\d+", findings) == [f"{100 * value:.1f}" for value in expected]
