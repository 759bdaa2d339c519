# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Findings
#
# Every claim of the two papers that this book tests, with the paper's figure, ours, and a verdict.
# The papers' figures come from ACE, MUC-6, OntoNotes and ARRAU. Ours come from other corpora and a
# reconstruction of their systems, so "not replicated" means *not found here*. It does not mean
# that a paper's own experiment was wrong.

# %% tags=["parameters", "remove-input"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% tags=["remove-input"]
from corefadapt.lab import (
    claims,
    comparisons,
    headline,
    record,
    say,
    show,
    start,
    theme,
    uryupina_claims,
    yang_claims,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="findings")
tested = run.load_claims()
papers = {
    module.PAPER: [claim for claim in tested if claim.paper == module.PAPER]
    for module in (yang_claims, uryupina_claims)
}
for paper, own in papers.items():
    say(comparisons.summary(paper, own))
say(run.notice)
say(record.provenance(run, ["ensemble_creation", "within_domain", "adaptation", "domain_vs_union"]))

COLOURS = {"replicated": theme.BLUE, "not replicated": theme.VERMILION, "inconclusive": theme.GREY}


def report(paper, stage):
    """One paper's claims as a table and a figure, with the setting of its main stage."""
    if not (own := papers[paper]):
        say("No chapter on this paper has been run with this corpus, profile and seeds.")
        return
    if (runs := run.load(stage)) is not None:
        say(headline.setting(runs, run.corpus))
    say(comparisons.linked_claims(own))
    contrasts = {f"{claim.statement}: {claim.wording}": claim.judged for claim in own}
    colours = {label: COLOURS[claim.verdict] for label, claim in zip(contrasts, own, strict=True)}
    show(
        comparisons.contrast_plot(
            contrasts, "Difference in F1 points, with wide interval", colours
        ),
        alt=f"The difference and interval behind each verdict on {paper}, as in the table above.",
    )


# %% [markdown]
# ## The adaptive ensemble
#
# These are the claims of {cite:t}`yang2012`. Each links to its evidence. "The tuned model" is the
# better of closest-first and best-first, and the adaptive ensemble has $k = 1$. A difference is the
# first method less the second, in F1 points. It is averaged over domains and over the paper's two
# metrics, so that a claim gets one verdict.

# %% tags=["remove-input"]
report(yang_claims.PAPER, "adaptation")

# %% [markdown]
# ## Domain or union
#
# These are the claims of {cite:t}`uryupina2012`. Their chapter also gives the verdicts on the other
# corpora. In the first three, the difference is the domain models' score less the union's. The
# paper's own effect is the mean over its three corpora.

# %% tags=["remove-input"]
report(uryupina_claims.PAPER, "domain_vs_union")

# %% [markdown]
# ## How a verdict is reached

# %% tags=["remove-input"]
say(claims.RULE)

# %% [markdown]
# With few domains the wide interval is very wide, and little can be decided. The chapters also give
# the ordinary 95% interval, which holds for the domains at hand.
#
# Two claims are descriptions, and get no verdict. That the best $k$ depends on the task is
# examined under [adaptation](adaptation.ipynb). That the indicators reveal a corpus's domains is
# examined with [the corpus statistics](corpus_stats.ipynb). Nor do the two proposals that Uryupina
# and Poesio left unmeasured, which [their chapter](domain_vs_union.ipynb) tries.
#
# [How far the verdicts can be trusted](robustness.ipynb) tries other readings, and conditions
# nearer the papers'. [Departures and limits](../book/departures.md) lists every way in which this
# study differs from them. [What to do with five documents](beyond.ipynb) says what works instead.
