# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Domain adaptation for coreference
#
# *Ada checked the engine. Then the pilot climbed in, and she was gone.* You saw at once that *Ada*,
# *the pilot* and *she* are one person. A program that works this out is a **coreference resolver**.
# It learns from text in which people have marked the answers, and it does worse on other kinds of
# text. **If you can mark only a few documents of the new kind, what should you do?**
#
# Two papers gave answers in 2012. This book builds both methods, tests them on open collections of
# marked text, and then looks for what works best. Scores run from 0 to 100, and a difference comes
# with its 95% interval in brackets.

# %% tags=["parameters", "remove-input"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% [markdown]
# ## Adapting pays when the rules for marking change
#
# Collections disagree on what to mark. One marks only people and places, and another leaves out
# whatever is named just once. We trained a resolver on one collection, let it learn from a few
# documents of another, and gave it new documents of that other kind, as bare words. Only where the
# rules stay the same did it also get the collection's own parse trees.

# %% tags=["remove-input"]
from corefadapt.lab import (
    comparisons,
    contrast,
    escape,
    headline,
    record,
    results,
    say,
    show,
    start,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="index")
rung, runs, tested = headline.rung, run.load("beyond"), run.load_claims()
NOT_RUN = "The chapters that give this answer have not been run on this corpus with these settings."
KINDS = {
    "craft": "Biomedical articles (CRAFT)",
    "litbank": "Novels (LitBank)",
    "mudoco": "Short dialogues (MuDoCo)",
    "ontogum": "The same texts, marked by other rules (OntoGUM)",
}


def rows_of(experiment):
    return (
        None
        if runs is None or experiment not in set(runs["experiment"])
        else runs[runs["experiment"] == experiment]
    )


gains, ways, genres = {}, rows_of("ways"), rows_of("end-to-end")
if genres is not None and "source-only" in set(genres["method"]):
    same_rules = contrast(genres, "recommended", "source-only")
    gains["Another kind of text, marked by the same rules"] = {"ranker": same_rules}
for (target, name), rows in () if ways is None else ways.groupby(["domain", "resolver"]):
    own = gains.setdefault(KINDS.get(target, target), {})
    own[name] = contrast(rows, "continued", "source-only")
if ways is None:
    say(NOT_RUN)
else:
    labelled = int(ways["target_documents"].max())
    show(headline.gains_plot(gains, labelled), alt=headline.describe_gains(gains))
    say(
        f"Each arrow is what {labelled} marked documents do to the score. The *ranker* is the "
        "library's default resolver"
        + ", and the *network* its neural one"
        * ("network" in set(ways["resolver"]))
        + f". They first learnt from the collection **{escape(run.corpus.name)}**, and find the "
        "phrases to link themselves. Each row is scored by its own rules, so compare arrows and "
        "not rows. "
        "[What adapts?](what_adapts.ipynb) gives the setting, the intervals and the other methods."
    )

# %% [markdown]
# ## Should each document get its own resolver?
#
# {cite:t}`yang2012` train hundreds of small resolvers, and pick one for each new document by
# looking at the marked documents most like it. They call this the *adaptive ensemble*.


# %% tags=["remove-input"]
def verdict(paper):
    own = [claim for claim in tested if claim.paper.startswith(paper)]
    say(comparisons.in_a_sentence([claim for claim in own if claim.central] or own) or NOT_RUN)


verdict("Yang")
if rows_of("main") is not None or rows_of("ensembles") is not None:
    rungs = headline.ladder(runs, "conll")
    if {"adaptive", "pooled", "source-only"} <= set(rungs["method"]):
        ensemble, data, model, adapting = (
            comparisons.change(contrast(runs, rung(first), rung(second)))
            for first, second in (
                ("adaptive", "best-first"),
                ("pooled", "best-first"),
                ("source-only", "pooled"),
                ("recommended", "source-only"),
            )
        )
        say(
            "The figure starts from a simple resolver that has only a few documents of the new "
            f"kind, the *target*. The adaptive ensemble changes its score by {ensemble}. Training "
            f"the same simple resolver on all the other kinds instead changes it by {data}. A "
            f"better design, the ranker, adds {model} to that, and the target's documents then "
            f"add {adapting}."
        )
    show(
        headline.ladder_plot(rungs, "CoNLL F1, mean over target domains, with 95% interval"),
        alt=headline.describe_ladder(rungs),
    )
    say(
        "Here every kind of text is marked by the same rules. *Gold* means given to the resolver, "
        "as people marked it, and the *oracle* looks at the answers. "
        + headline.setting(results.select(runs, rung(rungs["method"].iloc[0])), run.corpus)
    )

# %% [markdown]
# ## One resolver for each kind of text, or one for all?
#
# {cite:t}`uryupina2012` compare a resolver for each *domain*, or kind of text, with one for their
# *union*. They report that the answer depends on the features that the resolver is given.

# %% tags=["remove-input"]
verdict("Uryupina")
say(
    "The papers used other, licensed collections, so a claim that fails here may hold on theirs. "
    + "Our main one is GUM, which has many genres of English. " * (run.corpus.name == "gum")
    + run.notice
)
gathered = ["ensemble_creation", "within_domain", "adaptation", "domain_vs_union"]
say(record.changes(run, [*gathered, "beyond_ranker", "beyond_ensemble", "what_adapts"]))

# %% [markdown]
# ## Where to go
#
# | If you want to | Read |
# |---|---|
# | See what holds | [Findings](findings.ipynb), and [how far to trust them](robustness.ipynb) |
# | Learn the subject | [The primer](primer.ipynb), then the chapters in order |
# | Decide what to do in a new domain | [What to do with five documents](beyond.ipynb) |
# | Resolve a text now, with no training | [The ready model](../book/manual/neural.md) |
# | Run the study or the resolver on your data | [Your own corpus](../book/manual/own-corpus.md) |
# | Change a parameter and look again | [Recipes](recipes.ipynb) |
# | Teach from it | [For instructors](../book/instructors.md) |
#
# Each chapter is a notebook, and its numbers were computed by the run that made the page.
# [The record of that run](run_record.ipynb) gives the versions, checksums and times.
