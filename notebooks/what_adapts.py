# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What adapts?
#
# You have a resolver that learnt from one corpus, and five labelled documents of another. There are
# many ways to use them. Which works, and how much of the gap does it close?
#
# You will learn:
#
# - how continued training compares with starting afresh, and with pooling the documents;
# - what goes wrong on a target that marks no singletons, and how to mend it;
# - how to tell a weak method from a gap that is not there.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the target's documents. Empty means the profile's first three.
results_dir = "_build/results"  # Where result tables are written.
target_documents = 5  # How many documents of the target are labelled.
metric = "conll"  # The metric of the figures and comparisons.
curve_sizes = [0, 1, 2, 5, 10]  # The numbers of target documents on the learning curves.
target_corpora = []  # Names or paths. Empty: litbank, mudoco, ontogum and, in full, craft.
test_words = 0  # Words tested in each target corpus. 0 means 3,000 in quick and 12,000 in full.
# english, a model file, train or none. Empty: none in quick, and in full english for GUM.
network = ""
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial

import pandas as pd

from corefadapt.lab import (
    AdaptedDetector,
    AdaptiveEnsemble,
    TargetOnly,
    Task,
    combined,
    comparisons,
    contrast,
    escape,
    evaluate,
    metrics,
    own_split,
    papers,
    plots,
    resolvers_of,
    results,
    say,
    shifts_of,
    show,
    shuffled,
    start,
    table,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="what_adapts")
run.use(target_documents=target_documents, metric=metric, test_words=test_words, network=network)
named_targets = run.use(target_corpora=target_corpora)["target_corpora"]
run.use(methods=methods)
label = metrics.METRIC_LABELS[metric]
sizes, quick = run.use(curve_sizes=curve_sizes)["curve_sizes"], run.profile == "quick"
resolvers = resolvers_of(run, network)
say(run.notice)
if "network" not in resolvers:
    say("**The network is left out of this run.** `-p network english` includes it.")

# %% [markdown]
# ## The ways
#
# The source and the targets are those of {doc}`beyond_transfer`. Models find their own mentions.

# %%
others = ["litbank", "mudoco", "ontogum"] + ([] if quick else ["craft"])
shifts = shifts_of(
    run,
    named_targets or [run.companion(name) for name in others],
    least_labelled=max(target_documents, 0 if quick else max(sizes)),
    test_words=test_words or (3_000 if quick else 12_000),
    labelled_words=8_000 if quick else 40_000,
    draws=3,
)
say(shifts.notice)

# %% [markdown]
# | Method | What it does with the labelled documents |
# |---|---|
# | `source-only` | Nothing |
# | `target-only` | Trains on them from scratch |
# | `continued` | Goes on training the source model on them. This is `corefadapt adapt` |
# | `finder-only`, `linker-only` | Takes half of `continued`, and the other half from the source |
# | `no-pseudo-singletons` | As `continued`, but takes the target's silence at its word |
# | `self-training` | Ignores their labels, and continues on the source model's own predictions |
# | `union` | Pools them with 40 source documents, and trains from scratch |
# | `adaptive` | Links `continued`'s mentions with the ensemble of {cite:t}`yang2012` |
#
# A target without singletons does not say that an unmarked phrase is no mention, only that nothing
# else refers to it. A model that takes it for no mention forgets what mentions look like. So
# `continued` keeps such phrases as **pseudo-singletons**: mentions in no chain.
#
# Training from scratch is slow, so `target-only`, `union` and `adaptive` are run only beside the
# ranker, and the last two only in the full profile. The ensemble compares all pairs of mentions,
# and is left out where documents have over 5,000 words.


# %%
def ways(task, resolver):
    source, adapted = resolver.fit(task.sources), resolver.fit(task.sources, task.labelled)
    yield "source-only", source
    yield "continued", adapted
    yield "finder-only", combined(finder=adapted, linker=source)
    yield "linker-only", combined(finder=source, linker=adapted)
    if task.drop_singletons:
        literal = replace(resolver, pseudo_singletons=False)
        yield "no-pseudo-singletons", literal.fit(task.sources, task.labelled)
    guesses = [source.resolve(document, "detect") for document in task.labelled]
    if any(len(guess.chains()) < len(guess.mentions) for guess in guesses):
        yield "self-training", source.adapt(guesses)
    if resolver.method == "neural":
        return
    yield "target-only", task.fit(TargetOnly(resolver))
    if not quick:
        yield "union", resolver.fit([*task.sources[:40], *task.labelled])
        if max(len(d.text.words) for d in (*task.labelled, *task.test)) <= 5000:
            yield "adaptive", combined(finder=adapted, linker=task.fit(AdaptiveEnsemble()))


tasks = shifts.labelling(target_documents)
runs = pd.concat(
    evaluate({name: partial(ways, resolver=own)}, tasks, resolver=name)
    for name, own in resolvers.items()
)
# A method of your own that only links gets the mentions of the ranker's `continued` finder.
runs = run.with_yours(runs, tasks, AdaptedDetector(), resolver="ranker")

# %% tags=["hide-input"]
all_runs = [runs.assign(experiment="ways")]
for name, rows in runs.groupby("resolver", sort=False):
    scores = results.domain_scores(rows, metric).iloc[:-1].T.rename_axis(index=None, columns=None)
    gains = 100 * (scores - scores.loc["source-only"]).drop("source-only")
    show(
        plots.heat_map(gains, f"{label} points above the source {name}", digits=1, against="zero"),
        alt=f"What each method adds to the source {name} on each target, as tabulated below.",
    )
    table(scores, f"{label} F1 (%) of the {name}, from words alone", percent=True)
    changes = {
        t: contrast(own, "continued", "source-only", metric) for t, own in rows.groupby("domain")
    }
    table(comparisons.contrast_table(changes), f"The {name}: continued against source-only")
    clear = [target for target, gain in changes.items() if comparisons.direction(gain) > 0]
    firsts = (scores.idxmax() == "continued").sum()
    say(
        f"Continued training clearly helps the {name} on "
        f"{escape(', '.join(clear)) or 'no target'}, and has "
        f"the highest score on {firsts} of {len(changes)}."
    )
    for method, other, sentence in (
        ("self-training", "source-only", "With no labels, its own predictions are worth"),
        ("continued", "target-only", "With labels, starting from the source model is worth"),
    ):
        if {method, other} <= set(scores.index):
            worth = contrast(rows, method, other, metric)
            say(f"{sentence} {comparisons.points(worth.difference)} ({comparisons.span(worth)}).")
    if "no-pseudo-singletons" in scores.index:
        kept = contrast(rows, "continued", "no-pseudo-singletons", metric)
        say(
            f"Where no singletons are marked, pseudo-singletons are worth "
            f"{comparisons.points(kept.difference)} points ({comparisons.span(kept)})."
        )
beside_ranker = results.select(runs, {"resolver": "ranker"})
comparisons.show_beside(beside_ranker, run.yours, "continued", "the continued ranker", metric)

# %% [markdown]
# Set these beside three findings with other models. {cite:t}`xia2021` found that continued training
# helps, and most when target documents are few. {cite:t}`gandhi2023` found that adapting the finder
# matters more than adapting the linker. {cite:t}`toshniwal2021` trained one model on three corpora,
# and augmented the data to make up for their differing annotation, as pseudo-singletons do here.
#
# ## How much is enough?
#
# Five dialogues are not five articles, so the curves count words. Each ends at the bound of
# {doc}`beyond_transfer`. If the end is near the start there was no gap to close. If it is far above
# the point at five documents, more labelling would pay.

# %%
fewer = [2] if quick else [size for size in sizes if 0 < size < target_documents]
budgets = shifts.labelling(*fewer, target_documents, 10**6)
curves = evaluate(resolvers, budgets, experiment="budget")
curves = run.with_yours(curves, budgets, AdaptedDetector(), experiment="budget")

# %% tags=["hide-input"]
all_runs.append(curves)
words = curves.groupby(["domain", "target_documents"])["target_words"].transform("mean")
panels = {
    target: results.intervals(rows, ["method", "words"], metric)
    for target, rows in curves.assign(words=words).groupby("domain")
}
show(
    plots.curve_plot(panels, "Labelled words", f"{label} F1 (%), with 95% interval", log=True),
    alt="For each target, the score against the number of labelled words.",
)
summary = {}
for (target, name), rows in runs.groupby(["domain", "resolver"], sort=False):
    start_at, few = results.mean_scores(rows, metric)[["source-only", "continued"]]
    curve = panels[target].loc[name, "score"].sort_index()
    summary[target, name] = {
        "No document": start_at,
        f"{target_documents} documents": few,
        "Their words": round(rows.groupby("seed")["target_words"].first().mean()),
        "The bound": curve.iloc[-1],
        "Its words": round(curve.index[-1]),
    }
table(pd.DataFrame.from_dict(summary, orient="index"), f"{label} F1 (%) by budget", percent=True)

# %% [markdown]
# ## Beside published systems
#
# These are on each corpus's own test split. The first is scored as the CorefUD shared tasks score
# GUM, by head and without singletons. On the others our models are adapted on a draw of documents
# from outside the test split, and spans must match exactly.

# %%
official = []
if run.corpus.name == "gum" and not (quick or shifts.made_up or named_targets):
    home = own_split(run).from_words()
    official.append(replace(home, match="head", drop_singletons=True))
    for other in filter(None, map(run.companion, ("ontogum", "craft"))):
        labelled = shuffled([d for d in other if d.split == "dev"], run.seeds[0])[:target_documents]
        test = [d for d in other if d.split == "test"]
        official.append(Task(home.sources, labelled, test, 0, {"corpus": other.name}).from_words())

# %% tags=["hide-input"]
published = papers.paper_table("published_scores").rename(columns={"conll": "CoNLL"})
if official:
    ours = evaluate(resolvers, official, experiment="published").assign(domain="all")
    all_runs.append(ours)
    scores = results.mean_scores(ours, "conll", ["corpus", "method"]).unstack(sort=False)
    table(scores, "Ours: CoNLL F1 (%), with the corpus's words and sentences", percent=True)
else:
    say("Our scores need the full profile on GUM, and are left out of this run.")
table(published, "Theirs, as they report them: CoNLL F1 (%)", percent=True)
run.save("what_adapts", pd.concat(all_runs, ignore_index=True))

# %% [markdown]
# No row of theirs has our setting. We use GUM 11.1 without its Reddit genre, and only the openly
# licensed articles of CRAFT's test split. Our models learn from GUM's train split and a few target
# documents, with a frozen encoder or none, and never propose a discontinuous mention. The ranker
# reads GUM's gold trees. Read the two tables for scale, and not as a ranking.
#
# ## What this cannot show
#
# - The intervals resample test documents, with the draws that tested them. A few draws say little
#   about how much the choice of labelled documents matters.
# - The ways of adapting were designed on other documents of these same corpora.
# - The ranker's source model is trained once. So is the network's.

# %% tags=["answer", "hide-input"]
best_name = list(resolvers)[-1]
reached = pd.DataFrame.from_dict(summary, orient="index").xs(best_name, level=1) * 100
say(
    f"**In short.** Going on training the source model on {target_documents} documents has the "
    f"highest score on {firsts} of {len(reached)} targets. It takes the {best_name}:\n\n"
    + "\n".join(
        f"- on {escape(target)}, from {row['No document']:.1f} to "
        f"{row[f'{target_documents} documents']:.1f}, where the bound is {row['The bound']:.1f}"
        for target, row in reached.iterrows()
    )
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: recall or precision?
#
# Does continued training raise the ranker's B³ recall, or its precision? What does that say of what
# it learnt?

# %% tags=["solution"]
totals = results.select(runs, {"resolver": "ranker"}).groupby(["domain", "method"])
totals = totals[list(metrics.COUNT_NAMES)].sum()
for target in totals.index.unique("domain"):
    before, after = (
        metrics.score(totals.loc[target, m], "b3") for m in ("source-only", "continued")
    )
    recall, precision = after.recall - before.recall, after.precision - before.precision
    lesson = "what to leave out" if precision > recall else "what else to mark and link"
    say(
        f"On {escape(target)} recall moves by {comparisons.points(recall)} and precision by "
        f"{comparisons.points(precision)}, so the larger part of the change is in {lesson}."
    )

# %% [markdown]
# ### Exercise 2: why can self-training not learn a guideline?
#
# Answer before you run anything. Then count the mentions that each model proposes.

# %% tags=["solution"]
proposed = (
    totals["response_mentions"].unstack().filter(["source-only", "self-training", "continued"])
)
proposed["marked"] = totals["key_mentions"].xs("source-only", level="method")
table(proposed, "Mentions proposed in the test documents", digits=0)
say(
    "A guideline is a fact about the annotators, and is nowhere in the text. Self-training sees "
    "only the text and the source's own habits, so nothing pulls its count towards the target's."
)
