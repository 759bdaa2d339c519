# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What to do with five documents
#
# You have a few labelled documents of a new kind, and a resolver that learnt from something else.
# This chapter turns the last ones into advice, and then into commands. Each piece of advice is
# chosen by the comparison printed under it, so it can change with the corpus.
#
# You will learn:
#
# - which decisions move the score, and which do not;
# - when labelling target documents is worth the effort.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
metric = "conll"  # The metric of the figures and comparisons.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.lab import (
    claims,
    comparisons,
    contrast,
    escape,
    headline,
    metrics,
    record,
    results,
    say,
    show,
    start,
    table,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="beyond")
run.use(metric=metric)
label, rung = metrics.METRIC_LABELS[metric], headline.rung
say(run.notice)

parts = "beyond_ranker", "beyond_transfer", "beyond_ensemble", "what_adapts", "what_to_label"
stages = {name: run.load(name) for name in parts}
say(record.provenance(run, stages))
found = [saved for saved in stages.values() if saved is not None]
runs = pd.concat(found, ignore_index=True) if found else pd.DataFrame()
if found:
    # In the results file, `corpus` is always the one that was tested on.
    shifted = runs["experiment"].isin(["shift", "gap", "ways", "budget", "effort", "choice"])
    run.save("beyond", runs.assign(corpus=runs["corpus"].mask(shifted, runs["domain"])))
if len(run.corpus.domains) == 1:
    del stages["beyond_ensemble"]
    say("This corpus has one domain, so the advice that needs source domains is left out.")
if missing := [f"`{name}`" for name, saved in stages.items() if saved is None]:
    say(
        f"**This run has no results from {', '.join(missing)}**, so the advice that needs them is "
        "left out. `corefadapt book --only beyond` runs them all."
    )


def has(where):
    """Whether a condition was run."""
    return set(where) <= set(runs) and not results.select(runs, where).empty


# %% [markdown]
# ## All the methods, on the same documents
#
# Mentions are gold and singletons count. The oracle looks at the answers, so it is a bound and not
# a method.

# %% tags=["hide-input"]
if has(rung("recommended")) or has(rung("adaptive")):
    rungs = headline.ladder(runs, metric)
    show(
        headline.ladder_plot(rungs, f"{label} F1, mean over target domains, with 95% interval"),
        alt=headline.describe_ladder(rungs),
    )
    rows = {
        name: {
            metrics.METRIC_LABELS[m]: results.mean_scores(
                results.select(runs, rung(method)), m
            ).item()
            for m in ("muc", "b3", "ceafm", "ceafe", "lea", "conll")
        }
        for name, method in zip(rungs["label"], rungs["method"], strict=True)
    }
    table(pd.DataFrame(rows).T, "F1 under each metric, mean over target domains", percent=True)

# %% [markdown]
# ## The advice


# %% tags=["hide-input"]
def advise(first, second, names, large, small, none):
    """Take the advice that fits a gain of a point or more, a smaller gain, or no clear gain."""
    if has(first) and has(second):
        result = contrast(runs, first, second, metric)
        gained = comparisons.direction(result) > 0
        heading = none if not gained else large if result.difference >= claims.MARGIN else small
        evidence = f"{names[0][0].upper()}{names[0][1:]}, less {names[1]}"
        advice.append((f"**{heading}**", evidence, comparisons.change(result)))


advice = []
labelled = 0
if has(rung("recommended")):
    labelled = int(results.select(runs, rung("recommended"))["target_documents"].iloc[0])

advise(
    rung("source-only"),
    rung("adaptive"),
    ("the ranker with no target document", f"the paper's ensemble with {labelled}"),
    large="Start with a better model, not with a method of adaptation.",
    small="A better model helps a little.",
    none="A better model is not enough here.",
)
advise(
    rung("recommended+encoder"),
    rung("recommended"),
    ("the ranker with a pretrained encoder", "the ranker without one"),
    large="Add a pretrained encoder if you can afford its download and its time.",
    small="A pretrained encoder helps a little.",
    none="A pretrained encoder adds nothing that we can measure.",
)
curve = {"experiment": "curve", "target_documents": labelled}
advise(
    curve | {"method": "recommended"},
    curve | {"method": "target-only"},
    ("the ranker with its sources", f"the ranker on the {labelled} target documents alone"),
    large="Train on all the other domains that you have.",
    small="The other domains help a little.",
    none="The other domains add nothing that we can measure.",
)
advise(
    rung("recommended"),
    rung("source-only"),
    ("the adapted ranker", "the ranker trained on the sources alone"),
    large="Within one corpus, adapt on your labelled documents.",
    small="Within one corpus, adapting adds under a point.",
    none="Within one corpus, adapting adds nothing that we can measure.",
)

union = {"experiment": "baselines", "method": "union"}
if has(union):
    rivals = {
        method: contrast(runs, union | {"method": method}, union, metric)
        for method in ("weighted-union", "augmented", "importance-weighted", "continued")
    }
    best = max(rivals, key=lambda method: rivals[method].difference)
    advise(
        union | {"method": best},
        union,
        (f"the best of four methods, `{best}`", "the plain union, with the light learner"),
        large="How you combine source and target matters.",
        small="How you combine source and target matters little.",
        none="No special way of combining source and target beats pooling them.",
    )

ways = {"experiment": "ways", "resolver": "ranker"}
for other in sorted(results.select(runs, ways)["domain"].unique()) if has(ways) else ():
    advise(
        ways | {"domain": other, "method": "continued"},
        ways | {"domain": other, "method": "source-only"},
        ("from words alone, the adapted ranker", "the one that saw none of its documents"),
        large=f"For other guidelines, such as {escape(other)}'s, do adapt.",
        small=f"On {escape(other)}, adapting helps a little.",
        none=f"On {escape(other)}, a few documents add nothing that we can measure.",
    )
continued = ways | {"method": "continued"}
advise(
    continued | {"resolver": "network"},
    continued,
    ("once both are adapted, the network", "the ranker"),
    large="Start from `english`, if you can install PyTorch.",
    small="The network is a little better than the ranker.",
    none="The ranker is as good a start as the network.",
)
advise(
    continued,
    ways | {"method": "target-only"},
    ("the adapted ranker", "one trained on those documents alone"),
    large="Continue a model; do not start afresh.",
    small="Continuing a model is a little better than starting afresh.",
    none="Starting afresh does as well as continuing a model.",
)
effort = {"experiment": "effort", "resolver": "ranker"}
advise(
    effort | {"method": "mentions"},
    effort | {"method": "chains"},
    ("the ranker that got mentions alone", "the one that got fewer documents, with their chains"),
    large="Mark only the mentions, in more documents.",
    small="Marking only the mentions, in more documents, gains a little.",
    none="Mark the chains too.",
)

detected = {"experiment": "end-to-end"}
advise(
    rung("recommended"),
    detected | {"method": "recommended"},
    ("the score on gold mentions", "the score on detected ones"),
    large="Plan for mention detection: gold mentions flatter every score above.",
    small="Detecting the mentions costs little.",
    none="Detecting the mentions costs nothing that we can measure.",
)
advise(
    detected | {"method": "adapted-detector"},
    detected | {"method": "source-only"},
    ("a detector that saw the target documents", "one that did not"),
    large="Give your labelled documents to the mention detector too.",
    small="Your labelled documents help the mention detector a little.",
    none="Your labelled documents do not measurably help the mention detector.",
)

if advice:
    heads = [("Advice", "The comparison behind it", f"{label}, with 95% interval"), ["---"] * 3]
    say("\n".join(f"| {' | '.join(row)} |" for row in heads + advice))

# %% tags=["answer", "hide-input"]
if has(ways):
    pays = {
        target: contrast(rows, "continued", "source-only", metric)
        for target, rows in results.select(runs, ways).groupby("domain")
    }
    clear = [target for target, gain in pays.items() if comparisons.direction(gain) > 0]
    say(
        "**In short.** Correct a ready model's output on a few of your texts, go on training it on "
        "those, and check it on others. For the ranker that clearly paid on "
        f"{len(clear)} of {len(pays)} other corpora. [The commands](#the-procedure) are below."
    )

# %% [markdown]
# ## The procedure
#
# **1. Draw five of your texts at random,** and save them as `.txt` files in `texts/`.
#
# **2. State your guidelines.** If you can [install the `neural` extra](../book/manual/neural.md),
# start from the bundled network, which needs no parser. Say which types of entity count, and
# whether one that is mentioned only once does. Put your own answers in place of these.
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
# fall. Then the stated guidelines have done the work, and more labelling will add little.
#
# The advice rests on English corpora. In `results/beyond.csv`, always select on the `experiment`
# column first: `main` and `ensembles` hold the figure above, and `baselines`, `curve`, `matrix`,
# `end-to-end` and `from-words` hold the rest of this corpus's. `shift`, `gap`, `ways`, `budget`,
# `effort`, `choice` and `published` are on the others.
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
