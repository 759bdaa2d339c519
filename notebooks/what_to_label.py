# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What should one label?
#
# Labelling is the expensive part of adapting. Is it better to mark the chains of a few documents,
# or only the mentions of more? Does it matter which documents? And can one tell beforehand whether
# it will pay at all?
#
# You will learn:
#
# - how to compare two kinds of annotation at equal effort;
# - how to choose documents without their labels, and how to test that against chance;
# - what two labelled documents can tell you.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the target's documents. Empty means the profile's first three.
results_dir = "_build/results"  # Where result tables are written.
target_documents = 5  # How many documents of the target are labelled.
metric = "conll"  # The metric of the figures and comparisons.
mention_cost = 0.5  # The time to mark a document's mentions, as a share of that for its chains.
target_corpora = []  # Names or paths. Empty: litbank, mudoco, ontogum and, in full, craft.
test_words = 0  # Words tested in each target corpus. 0 means 3,000 in quick and 12,000 in full.
# english, a model file, train or none. Empty: none in quick, and in full english for GUM.
network = ""
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import cut_tree, ward

from corefadapt.lab import (
    AdaptedDetector,
    comparisons,
    contrast,
    escape,
    evaluate,
    holm,
    indicators,
    measure,
    metrics,
    own_split,
    resolvers_of,
    results,
    say,
    shifts_of,
    show,
    start,
    table,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="what_to_label")
run.use(target_documents=target_documents, metric=metric, test_words=test_words, network=network)
named_targets = run.use(target_corpora=target_corpora)["target_corpora"]
label = metrics.METRIC_LABELS[metric]
run.use(mention_cost=mention_cost, methods=methods)
quick, resolvers = run.profile == "quick", resolvers_of(run, network)
more = round(target_documents / mention_cost)
others = ["litbank", "mudoco", "ontogum"] + ([] if quick else ["craft"])
shifts = shifts_of(
    run,
    named_targets or [run.companion(name) for name in others],
    least_labelled=target_documents if quick else max(more, 10),
    test_words=test_words or (3_000 if quick else 12_000),
    labelled_words=8_000 if quick else 40_000,
    draws=3,
)
say(f"{run.notice} {shifts.notice}")
if "network" not in resolvers:
    say("**The network is left out of this run.** `-p network english` includes it.")


def report(runs, methods, baseline, caption):
    """Plot each method against the baseline, and return the contrasts over all targets."""
    gaps = {
        f"{method}: {name}, {target}": contrast(rows, method, baseline, metric)
        for method in methods
        for (name, target), rows in runs.groupby(["resolver", "domain"], sort=False)
    }
    axis = f"{label} points above {baseline}, with 95% interval"
    show(comparisons.contrast_plot(gaps, axis), alt=f"{caption}, for each resolver and target.")
    overall = {
        f"{method}: {name}": contrast(rows, method, baseline, metric)
        for method in methods
        for name, rows in runs.groupby("resolver", sort=False)
    }
    table(comparisons.contrast_table(overall), f"{caption} ({label} F1, mean over targets)")
    return overall


# %% [markdown]
# ## Mentions, or chains?
#
# {cite:t}`gandhi2023` timed their annotators, and found marking mentions nearly twice as fast as
# marking chains. We take that as the cost, so the same afternoon buys the chains of five documents
# or the mentions of ten. The source and the targets are those of {doc}`what_adapts`.

# %%
parts = []
for name, own in resolvers.items():
    spans_only = replace(own, mentions_only=True)
    parts += [
        evaluate({"chains": own}, shifts.labelling(target_documents), resolver=name),
        evaluate({"mentions": spans_only}, shifts.labelling(more), resolver=name),
    ]
# A method of your own is given the chains. If it only links, it gets the adapted ranker's mentions.
tasks = shifts.labelling(target_documents)
effort = run.with_yours(pd.concat(parts), tasks, AdaptedDetector(), resolver="ranker")
effort = effort.assign(experiment="effort")

# %% tags=["hide-input"]
overall = report(effort, ["mentions"], "chains", "Mentions against chains")
verdicts = {
    1: "mentions are the better buy",
    -1: "chains are the better buy",
    0: "neither is ahead",
}
on_effort = " ".join(
    f"For the {name.partition(': ')[2]}, {verdicts[comparisons.direction(gap)]}."
    for name, gap in overall.items()
)
say(on_effort)
beside_ranker = results.select(effort, {"resolver": "ranker"})
comparisons.show_beside(beside_ranker, run.yours, "chains", "the ranker with chains", metric)
short = effort.query("method == 'mentions' and target_documents < @more")["domain"].unique()
if len(short):
    say(f"This run had fewer than {more} documents to offer from {escape(', '.join(short))}.")

# %% [markdown]
# The comparison flatters mentions on a target without singletons. There a phrase is marked only if
# it is in a chain, which an annotator cannot know without following the chains.
#
# ## Which documents?
#
# Each rule picks from the same pool of up to 30 documents, and sees only their text. `uncertain`
# takes those whose links the source model is least sure of. `diverse` clusters the pool by the
# [indicators](corpus_stats.ipynb) of the mentions that the model finds, and takes the most central
# of each cluster. `random` is the draw used so far. To save time, only the ranker is adapted.


# %%
def doubt(model, document):
    """The mean entropy of the model's links, in nats for each mention that has any."""
    likely = pd.DataFrame(model.links(document, "detect"), columns=["anaphor", "probability"])
    entropy = -(likely["probability"] * np.log(likely["probability"].astype(float))).sum()
    return entropy / max(likely["anaphor"].map(tuple).nunique(), 1)


def spread_out(model, pool, count):
    found = [model.resolve(document, "detect") for document in pool]
    vectors = np.array([indicators.observable_indicators(d.text, d.mentions) for d in found])
    clusters = cut_tree(ward(vectors), count).ravel() if len(pool) > 1 else np.zeros(1)
    for cluster in np.unique(clusters):
        inside = np.flatnonzero(clusters == cluster)
        away = np.linalg.norm(vectors[inside] - vectors[inside].mean(axis=0), axis=1)
        yield pool[inside[away.argmin()]]


def choices(task, resolver):
    source, pool = resolver.fit(task.sources), task.labelled
    count = min(target_documents, len(pool))
    chosen = {
        "random": pool[:count],
        "uncertain": sorted(pool, key=lambda document: -doubt(source, document))[:count],
        "diverse": list(spread_out(source, pool, count)),
    }
    for rule, documents in chosen.items():
        in_order = [document for document in pool if document in documents]
        about = {
            "target_documents": count,
            "target_words": sum(len(d.text.words) for d in in_order),
        }
        yield {"method": rule, **about}, resolver.fit(task.sources, in_order)


pools = shifts.labelling(8 if quick else 30)
rules = {"rules": partial(choices, resolver=resolvers["ranker"])}
picked = evaluate(rules, pools, resolver="ranker", experiment="choice")

# %% tags=["hide-input"]
overall = report(picked, ["uncertain", "diverse"], "random", "Chosen against random documents")
corrected = holm([gap.p_value for gap in overall.values()])
winners = [
    n
    for (n, gap), p in zip(overall.items(), corrected, strict=True)
    if p < 0.05 and gap.difference > 0
]
on_choice = (
    f"Chance is beaten by {'; '.join(winners)}, though a rule may merely pick longer documents."
    if winners
    else "No rule for picking documents beats chance, so choose at random."
)
say(f"**{on_choice}** That allows for the number of tests. A random draw is also a fair test set.")
words = picked.groupby(["domain", "method", "resolver", "seed"])["target_words"].first()
table(words.groupby(["domain", "method"]).mean().unstack(), "Words to label", digits=0)

# %% [markdown]
# {cite:t}`yuan2022` choose single spans and not whole documents, and weigh what a label teaches
# against the cost of reading. Our rules are much coarser than theirs.
#
# ## Can one tell in advance?
#
# We try three signs. Two need no labels: the share of the target's words that the source lacks, and
# the source model's doubt. The third needs two labelled documents: how far the source model's score
# on them falls below its score at home. The gain to be foretold is the ranker's.


# %%
def unlabelled_signs(task):
    source, known = (
        ranker.fit(task.sources),
        {w.lower() for d in task.sources for w in d.text.words},
    )
    new_words = [word.lower() not in known for d in task.labelled for word in d.text.words]
    doubts = [doubt(source, document) for document in task.labelled[:2]]
    yield {"target": task.target, "new words": np.mean(new_words), "doubt": np.mean(doubts)}


def ranker_scores(tasks):
    """The ranker's score on each task."""
    numbered = [replace(task, conditions={"task": n}) for n, task in enumerate(tasks)]
    rows = evaluate({"ranker": ranker}, numbered).assign(domain="")
    return results.mean_scores(rows, metric, ["task"])


ranker, home = resolvers["ranker"], own_split(run).from_words()
before = ranker_scores(replace(task, labelled=[]) for task in tasks)
on_two = ranker_scores(replace(task, labelled=[], test=task.labelled[:2]) for task in tasks)
at_home = ranker_scores(replace(home, drop_singletons=task.drop_singletons) for task in tasks)
signs = measure(unlabelled_signs, tasks).set_index("task")
signs["fall on two documents"] = at_home - on_two
signs["gain"] = ranker_scores(tasks) - before

# %% tags=["hide-input"]
run.save("what_to_label", pd.concat([effort, picked], ignore_index=True))
means = signs.groupby("target").mean()
table(means, "Each sign and the gain, times 100, mean over draws", percent=True)
if len(means) < 3:
    say("With fewer than three targets, no sign can be judged.")
else:
    agreement = means.corr("spearman")["gain"].drop("gain")
    in_order = ", ".join(f"*{sign}*" for sign in agreement.index[agreement > 0.999])
    say(
        "Over the targets, Spearman's ρ with the gain is "
        + ", ".join(f"{rho:+.1f} for *{sign}*" for sign, rho in agreement.items())
        + (f". The order of the gains is matched by {in_order}." if in_order else ".")
        + f" Chance alone matches the order of {len(means)} targets once in "
        f"{np.prod(range(1, len(means) + 1))} tries, so **this cannot establish any of the signs.**"
    )

# %% [markdown]
# Once you have labelled the documents there is no need to guess: `corefadapt adapt --estimate`
# cross-validates on them.
#
# ## What this cannot show
#
# - The cost of mentions is another study's, measured on other annotators and texts. Correcting a
#   model's output may cost less than either kind of annotation.
# - A handful of targets cannot show how a sign behaves on the next one.

# %% tags=["answer", "hide-input"]
say(
    f"**In short.** We set marking whole chains against marking only mentions, in more documents. "
    f"{on_effort} {on_choice} Our targets are too few to show that any sign foretells the gain."
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: if mentions were no cheaper
#
# Suppose that `mention_cost = 1`: the same documents, with and without their chains. What are
# the chains themselves worth to the ranker?

# %% tags=["solution"]
both = {"chains": ranker, "mentions": replace(ranker, mentions_only=True)}
worth = contrast(evaluate(both, tasks), "chains", "mentions", metric)
say(
    f"The chains add {comparisons.points(worth.difference)} points ({comparisons.span(worth)}). "
    "That is what the extra documents have to make up before mentions alone can pay."
)

# %% [markdown]
# ### Exercise 2: a rule that cannot lose
#
# A rule that always picks the longest documents would look good here. Why is that no evidence for
# it, and how would you make the comparison fair?

# %% tags=["solution"]
lengths = sorted(len(document.text.words) for document in pools[0].labelled)
say(
    f"In the first pool the longest document has {lengths[-1]:,} words and the shortest "
    f"{lengths[0]:,}. The rule would buy more annotation at the same price in documents. A fair "
    "comparison gives every rule the same number of words, or of an annotator's minutes."
)
