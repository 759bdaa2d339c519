# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What to do with a new corpus
#
# You have texts of a new kind, guidelines of your own, and a resolver that learnt from something
# else. This chapter gathers the last ones into a list of decisions, and then into commands.
#
# You will learn:
#
# - which decisions move the score, and which do not;
# - in what order to take them.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
metric = "conll"  # The metric of the figures and comparisons.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.lab import comparisons, headline, metrics, record, results, say, show, start

run = start(corpus, profile, domains, seeds, results_dir, stage="beyond")
run.use(metric=metric)
parts = "beyond_ranker", "beyond_transfer", "beyond_ensemble", "what_adapts", "what_to_label"
stages = {name: saved for name in parts if (saved := run.load(name)) is not None}
say(f"{run.notice} {record.provenance(run, stages)}")
if missing := ", ".join(f"`{name}`" for name in parts if name not in stages):
    say(f"**This run has no results from {missing}**, so what needs them is left out.")
runs = pd.concat([*stages.values()] or [pd.DataFrame()], ignore_index=True)
if stages:
    # In the results file, `corpus` is always the one that was tested on.
    shifted = runs["experiment"].isin(["ways", "budget", "all", "effort", "choice"])
    run.save("beyond", runs.assign(corpus=runs["corpus"].mask(shifted, runs["domain"])))
rung = headline.rung


def has(where):
    return set(where) <= set(runs) and not results.select(runs, where).empty


# %% [markdown]
# ## All the methods, on the same documents
#
# Here one genre at a time is the target of the others, under one set of guidelines. The oracle
# looks at the answers, so it is a bound and not a method.

# %% tags=["hide-input"]
if has(rung("recommended")) or has(rung("adaptive")):
    rungs = headline.ladder(runs, metric)
    axis = f"{metrics.METRIC_LABELS[metric]} F1, mean over target domains, with 95% interval"
    show(headline.ladder_plot(rungs, axis), alt=headline.describe_ladder(rungs))
    say(headline.setting(results.select(runs, rung(rungs["method"].iloc[0])), run.corpus))

# %% [markdown]
# ## The decisions
#
# Each decision is one {py:obj}`~corefadapt.lab.contrast`: its first condition less its second. They
# come from different experiments, so each has its own setting, which
# {py:obj}`~corefadapt.lab.headline.setting` reads from its rows. Compare a gain with zero, and not
# with the next one. A mean can hide much: stating helps only where the guidelines name types, as
# [the curves](what_adapts.ipynb#show-it) show.

# %%
from corefadapt.lab import contrast


def within(experiment, first, second, **where):
    return [{"experiment": experiment, "method": method, **where} for method in (first, second)]


best = "network" if has({"resolver": "network"}) else "ranker"
on_ways = {"experiment": "ways", "method": "continued"}
decisions = {
    "Take the network over the ranker": [on_ways | {"resolver": n} for n in ("network", "ranker")],
    "State the guidelines": within("ways", "stated", "source-only", resolver="network"),
    "Label some text too": within("ways", "stated+continued", "stated", resolver=best),
    "Continue a model, not start afresh": within(
        "ways", "continued", "target-only", resolver="ranker"
    ),
    "Mark chains, not more mentions": within("effort", "chains", "mentions", resolver=best),
    "Label the doubtful documents": within("choice", "uncertain", "random"),
    "Label when only the genre is new": within("end-to-end", "recommended", "source-only"),
    "Take a ranker over the ensemble": [rung("source-only"), rung("adaptive")],
    "Give the ranker an encoder": [rung("recommended+encoder"), rung("recommended")],
}
gains = {
    name: contrast(runs, *own, metric) for name, own in decisions.items() if all(map(has, own))
}

# %% tags=["hide-input"]
if gains:
    comparisons.show_contrasts(gains, "The gain from each decision, mean over targets", metric)
for name in gains:
    first, second = (results.select(runs, side) for side in decisions[name])
    rows = results.select(pd.concat([first, second]), {"seed": [*{*first.seed} & {*second.seed}]})
    say(f"**{name}.** {headline.setting(rows)}")

# %% tags=["answer", "hide-input"]
if pays := [name.lower() for name, gain in gains.items() if gain.low > 0.01]:
    say(f"**In short.** Each of these is clearly worth a point or more: {'; '.join(pays)}.")

# %% [markdown]
# ## The procedure
#
# **1. Draw five of your texts at random,** of about a thousand words each, and save them as `.txt`
# files in `texts/`. If yours are shorter, take more. If they are long, take the opening of each:
# in the published run, one article alone made the ranker worse.
#
# **2. State your guidelines.** If you can [install the `neural` extra](../book/manual/neural.md),
# start from the bundled network, which needs no parser. Say which types of entity count, and
# whether one that is mentioned only once does. Put your own answers in place of these. If the
# types are all that differ, this may be enough: look at the draft before you label.
#
# ```sh
# corefadapt adapt english --types person,place,organization --singletons drop -o start.model
# ```
#
# If not, train the ranker. It knows no types and needs no extra, but is far better on plain text
# with [the `spacy` one](../book/manual/syntax.md).
#
# ```sh
# corefadapt train --source gum --singletons drop -o start.model
# ```
#
# **3. Correct its draft** in [the labelling page](../book/manual/labelling.md). Open `labels.html`
# in a browser, and tick **Done** as you finish each text. Press **Save**, and move `labels.jsonl`
# from your downloads to this folder.
#
# ```sh
# corefadapt label texts --model start.model -o labels.html
# ```
#
# **4. Adapt, and see whether it helped.** `--estimate` scores each text with a model that learnt
# from the other four.
#
# ```sh
# corefadapt adapt start.model labels.jsonl --estimate -o mine.model
# ```
#
# **5. Resolve your texts,** with `mine.model` if the score rose and with `start.model` if not. Give
# the folder that holds the rest of them in place of `texts`.
#
# ```sh
# corefadapt resolve mine.model texts -o chains.html
# ```
#
# Five documents can show only a large gain. Labels that began as the old model's draft also lean
# its way, so the estimate understates what adapting adds, and after light corrections the score may
# fall.
#
# The advice rests on English corpora. In `results/beyond.csv`, always select on the `experiment`
# column first: `main` and `ensembles` hold the figure above, and `baselines`, `curve`, `matrix`,
# `end-to-end`, `from-words`, `two-by-two` and `published` hold the rest of this corpus's. `ways`,
# `budget`, `all`, `effort` and `choice` are on the others.
#
# ## Exercises
#
# ### Exercise 1: Does the order hold everywhere?
#
# In how many target domains is `recommended` ahead of the paper's adaptive ensemble?

# %% tags=["solution"]
if has(rung("recommended")) and has(rung("adaptive")):
    ranker, paper = (
        results.domain_scores(results.select(runs, rung(method)), metric)[method].iloc[:-1]
        for method in ("recommended", "adaptive")
    )
    lead = (ranker - paper).dropna()
    say(
        f"In {(lead > 0).sum()} of {len(lead)}, by {comparisons.points(lead.min())} "
        f"to {comparisons.points(lead.max())} points. A lead in most domains is better evidence "
        "than a mean, which one domain can carry."
    )
else:
    say("This needs the results of both `beyond_ranker` and `beyond_ensemble`.")

# %% [markdown]
# ### Exercise 2: Is five enough to test on?
#
# Suppose that you keep five documents for testing. Draw five at random many times, and see how much
# the score of `recommended` moves in the domain that has most test documents.

# %% tags=["solution"]
from corefadapt.lab import escape

if has(rung("recommended")):
    tested = results.select(runs, rung("recommended") | {"seed": run.seeds[0]})
    largest = tested["domain"].value_counts().idxmax()
    counts = results.select(tested, {"domain": largest})[list(metrics.COUNT_NAMES)]
    draws = [counts.sample(5, replace=True, random_state=n).sum() for n in range(200)]
    low, high = 100 * pd.Series(metrics.f1(pd.DataFrame(draws), metric)).quantile([0.025, 0.975])
    say(
        f"In {escape(largest)}, 95% of the draws score between {low:.1f} and {high:.1f}. So five "
        "documents give only a rough score. Compare two models on the same five, as `compare` "
        "does, and much of that spread cancels."
    )
else:
    say("This needs the results of `beyond_ranker`.")
