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
from corefadapt.lab import claims, comparisons, headline, record, say, show, start, theme

run = start(corpus, profile, domains, seeds, results_dir, stage="findings")
tested = run.load_claims()
for paper in dict.fromkeys(claim.paper for claim in tested):
    say(comparisons.summary(paper, [claim for claim in tested if claim.paper == paper]))
say(run.notice)
say(record.provenance(run, ["ensemble_creation", "within_domain", "adaptation", "domain_vs_union"]))
COLOURS = {"replicated": theme.BLUE, "not replicated": theme.VERMILION, "inconclusive": theme.GREY}


def report(author):
    if not (own := [claim for claim in tested if claim.paper.startswith(author)]):
        return say("No chapter on this paper has been run with this corpus, profile and seeds.")
    say(comparisons.linked_claims(own))
    for stage in dict.fromkeys(claim.chapter for claim in own):
        if stage and (runs := run.load(stage)) is not None:
            say(f"The claims tested in `{stage}`: {headline.setting(runs, run.corpus)}")
    gaps = {f"{claim.statement}: {claim.wording}": claim.judged for claim in own}
    colours = {label: COLOURS[claim.verdict] for label, claim in zip(gaps, own, strict=True)}
    figure = comparisons.contrast_plot(gaps, "F1 points, with wide interval", colours)
    return show(figure, alt="The difference and interval behind each verdict in the table above.")


# %% [markdown]
# ## The adaptive ensemble
#
# These are the claims of {cite:t}`yang2012`. Each links to its evidence. "The tuned model" is the
# better of closest-first and best-first, and the adaptive ensemble has $k = 1$. A difference is the
# first method less the second, in F1 points. It is averaged over domains and over the paper's two
# metrics, so that a claim gets one verdict. The linked figures show one metric at a time.

# %% tags=["remove-input"]
report("Yang")

# %% [markdown]
# ## Domain or union
#
# These are the claims of {cite:t}`uryupina2012`. Their chapter also gives the verdicts on the other
# corpora. In the first three, the difference is the domain models' score less the union's. The
# paper's own effect is the mean over its three corpora.

# %% tags=["remove-input"]
report("Uryupina")

# %% [markdown]
# ## How a verdict is reached

# %% tags=["remove-input"]
say(claims.RULE)

# %% [markdown]
# With few domains the wide interval is very wide, and little can be decided. The chapters also give
# the ordinary 95% interval, which holds for the domains at hand.
#
# ## Claims without a verdict
#
# - That the best $k$ depends on the task is a description: see [Tables 4 and
#   5](adaptation.ipynb#tables-4-and-5).
# - So is it that the indicators reveal a corpus's domains: see [how far apart they
#   are](corpus_stats.ipynb#how-far-apart-are-the-domains).
# - Uryupina and Poesio left two proposals unmeasured, and [we try
#   them](domain_vs_union.ipynb#the-papers-two-proposals).
#
# ## What else we found
#
# - [Whether another reading changes a verdict](robustness.ipynb#did-we-misread-the-paper)
# - [The ensemble on short dialogues](robustness.ipynb#why-would-it-help-on-short-dialogues)
# - [More data or a better model](better_ensemble.ipynb#a-better-member)
# - [New text, against new guidelines](what_shifts.ipynb#two-by-two)
# - [Stating guidelines, against labelling](what_adapts.ipynb#show-it)
# - [Marking mentions, against marking chains](what_adapts.ipynb#mentions-or-chains)
#
# [Departures and limits](../book/departures.md) lists every way in which this study differs from
# the papers.
