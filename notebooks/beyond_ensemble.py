# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Repairing the adaptive ensemble
#
# {cite:t}`yang2012` end with a list of things to try. Can any of them get more out of the same 208
# members? And how does their method compare with the older ensembles that they cite?
#
# You will learn:
#
# - which part of the selection rule matters most;
# - how to read an ablation from both ends;
# - whether it pays more to choose members better or to have a better member.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
targets = []  # The domains that take a turn as the target. Empty means all.
target_documents = 5  # How many of the target's documents are labelled.
metric = "conll"  # The metric to report, which is also the objective Λ.
shared_rankers = 0  # Source rankers for the domains to share. 0: two in quick, one each in full.
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
from dataclasses import asdict

import numpy as np
import pandas as pd

from corefadapt import load_corpus
from corefadapt.lab import (
    IMPROVED,
    AdaptiveEnsemble,
    SharedRanker,
    SourceOnly,
    TargetOnly,
    Training,
    TunedMentionPair,
    bagging,
    best_ranked,
    comparisons,
    contrast,
    ensemble_controls,
    evaluate,
    greedy_committee,
    leave_one_domain_out,
    metrics,
    results,
    say,
    show,
    start,
    table,
    theme,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="beyond_ensemble")
target_names = run.use(targets=targets)["targets"]
run.use(target_documents=target_documents, metric=metric, shared_rankers=shared_rankers)
run.use(methods=methods)
label = metrics.METRIC_LABELS[metric]
groups = shared_rankers or (2 if run.profile == "quick" else 0)
say(run.notice)
has_sources = len(run.corpus.domains) > 1
if not has_sources:
    say("**This corpus has one domain and so no sources: the experiments are left out.**")

# %% [markdown]
# ## The maximum and the mean
#
# Eq. 9 takes the highest single score among all neighbours and members. The alternative is the
# member with the highest *mean* over the neighbours. Here are both for one story of the sample.

# %%
(example,) = leave_one_domain_out(load_corpus("sample"), targets=["fiction"])
small = example.fit(AdaptiveEnsemble(k=5))
competence = small.evidence.competence[small.choose(example.test[0]).neighbours]
chosen = {"max": competence.max(axis=0).argmax(), "mean": competence.mean(axis=0).argmax()}

# %% tags=["hide-input"]
picked = {f"{rule}: {small.pool.members[m]}": competence[:, m] for rule, m in chosen.items()}
table(
    pd.DataFrame(picked, ["Nearest", "2nd", "3rd", "4th", "5th"]).T,
    "The member that each rule picks, and its CoNLL F1 on the five neighbours",
    percent=True,
)

# %% [markdown]
# The maximum rewards one brilliant result, however the member does elsewhere. The mean asks for
# five good ones.
#
# ## The options
#
# Each item of the paper's future work is an option of `AdaptiveEnsemble`.
#
# - `vector`: the paper takes the `sum` of a document's pair vectors. The alternatives are their
#   `mean`, and `indicators` 1 to 7 of {cite:t}`uryupina2012`.
# - `aggregate`: the paper's `max` over the neighbours, or the `mean`.
# - `k`: a number, or `auto`, which picks one from 1 to 100 by leave-one-out on the target's
#   labelled documents.
# - `distance`: the paper's `diagonal` $\mu$; `euclidean`, where $\mu = 1$; or a `full` matrix
#   $(I + S/s)^{-1}$, where $S$ is the scatter of the matched differences and $s$ the mean of its
#   diagonal.
# - No target labels: no target document is a neighbour, and no member is trained on one.
#
# We call one combination **improved**. It was the best of 36 on GUM's dev documents, and was fixed
# before any other document was scored. The splits and members are those of
# [the adaptation chapter](adaptation.ipynb).

# %%
improved = asdict(IMPROVED)
versions = {
    "adaptive": {},
    "adaptive+mean-vector": {"vector": "mean"},
    "adaptive+indicators": {"vector": "indicators"},
    "adaptive+five-neighbours": {"k": 5},
    "adaptive+mean-of-five": {"k": 5, "aggregate": "mean"},
    "adaptive+leave-one-out": {"k": "auto"},
    "adaptive+full-metric": {"distance": "full"},
    "grand-ensemble": {"distance": "euclidean"},
    "improved": improved,
    "improved+sum-vector": improved | {"vector": "sum"},
    "improved+indicators": improved | {"vector": "indicators"},
    "improved+maximum": improved | {"aggregate": "max"},
    "improved+five-neighbours": improved | {"k": 5},
    "improved+diagonal-metric": improved | {"distance": "diagonal"},
    "improved+full-metric": improved | {"distance": "full"},
}
tasks = leave_one_domain_out(run.corpus, target_documents, run.seeds, target_names)
# The domains that each target's ranker learns from, as in the chapter on the ranker.
grouped = leave_one_domain_out(run.corpus, 0, source_groups=groups)
teachers = {task.target: sorted({d.domain for d in task.sources}) for task in grouped}


def variants(task):
    ensemble = task.fit(AdaptiveEnsemble(objective=metric))
    yield from ensemble_controls(ensemble, task)
    for name, options in versions.items():
        yield name, ensemble.using(**options)

    sources = {name: own for name, own in ensemble.groups.items() if name != ensemble.target}
    lent, tuning = ensemble.pool.select(sources), sorted(task.labelled, key=lambda d: d.name)
    taught = [document for document in task.sources if document.domain in teachers[task.target]]
    ranked = lent.adding("ranker", SharedRanker(), taught)
    for name in "adaptive", "improved":
        version = ensemble.using(**versions[name])
        yield f"{name}+no-target-labels", version.using(pool=lent, groups=sources)
        yield f"{name}+ranker", version.using(pool=ranked, groups={ensemble.target: tuning})
    yield "ranker-alone", ranked.resolver(ranked.members[-1])
    yield "ng-ranking", best_ranked(lent, tuning, metric)
    yield "munson", greedy_committee(lent, tuning, metric)

    tuned = task.fit(TargetOnly(TunedMentionPair("best-first", metric)))
    yield "best-first", tuned
    yield "closest-first", tuned.using("closest-first", metric)
    yield "bagging", bagging(tuned)
    pooled = task.fit(SourceOnly(TunedMentionPair(seed=0, training=Training().plain())))
    yield "pooled", pooled.using("best-first", metric)


if has_sources:
    runs = evaluate({"variants": variants}, tasks, experiment="ensembles")
    runs.loc[runs["method"].str.endswith(("no-target-labels", "pooled")), "target_documents"] = 0
    runs = run.with_yours(runs, tasks, experiment="ensembles")
    run.save("beyond_ensemble", runs)


# %% tags=["hide-input"]
def compare(first, second, **where):
    """One method less another."""
    return contrast(runs, {"method": first, **where}, {"method": second, **where}, metric)


def against(baseline, methods, caption):
    """Plot and tabulate several methods, given by label, against one."""
    if not has_sources:
        say("This comparison is left out: it needs a second domain.")
        return
    contrasts = {name: compare(method, baseline) for name, method in methods.items()}
    colours = {name: theme.colour(method.split("+")[0]) for name, method in methods.items()}
    axis = f"{label} points above {baseline}, with 95% interval"
    show(comparisons.contrast_plot(contrasts, axis, colours), alt=f"{caption}, as tabulated below.")
    table(comparisons.contrast_table(contrasts), f"{caption} ({label} F1, mean over targets)")


if has_sources:
    overall = compare("improved", "adaptive")
    say(
        f"The improved ensemble has `vector={IMPROVED.vector!r}`, "
        f"`aggregate={IMPROVED.aggregate!r}`, `k={IMPROVED.k!r}` and "
        f"`distance={IMPROVED.distance!r}`. "
        f"It changes the paper's {label} score by {comparisons.change(overall)}."
    )
    if (runs["split"] == "test").any():
        held_apart = compare("improved", "adaptive", split="test")
        say(f"On the corpus's test split alone the change is {comparisons.change(held_apart)}.")

# %% [markdown]
# ## One change at a time
#
# First we change one thing in the paper's version.

# %% tags=["hide-input"]
against(
    "adaptive",
    {
        "Mean vectors": "adaptive+mean-vector",
        "Indicator vectors": "adaptive+indicators",
        "Five neighbours, maximum": "adaptive+five-neighbours",
        "Five neighbours, mean": "adaptive+mean-of-five",
        "k by leave-one-out, maximum": "adaptive+leave-one-out",
        "A full metric": "adaptive+full-metric",
        "No learned metric": "grand-ensemble",
        "No target labels": "adaptive+no-target-labels",
        "The improved ensemble": "improved",
    },
    "Changes to the paper's version",
)

# %% [markdown]
# Then we change one thing in the improved version. An option can look useless from one end and
# matter from the other, when it needs a second option to work. The last row drops the neighbours
# altogether, and uses the one member that is best on all the labelled documents.

# %% tags=["hide-input"]
against(
    "improved",
    {
        "Summed vectors": "improved+sum-vector",
        "Indicator vectors": "improved+indicators",
        "The maximum": "improved+maximum",
        "Five neighbours": "improved+five-neighbours",
        "A diagonal metric": "improved+diagonal-metric",
        "A full metric": "improved+full-metric",
        "No target labels": "improved+no-target-labels",
        "One member for all documents": "best-member",
    },
    "Changes to the improved version",
)
if has_sources:
    by_document = compare("improved", "best-member")
    on_choosing = comparisons.meaning(
        by_document,
        "Once repaired, choosing by document beats using one good member for all",
        "Even once repaired, choosing by document does not clearly beat one good member for all",
        "Even once repaired, choosing by document loses to one good member for all",
    )
    say(f"{on_choosing}, at {comparisons.change(by_document)}.")

# %% [markdown]
# Without target labels, one trace of the target remains. Its labelled documents are among those
# from which the shared centroids are sampled and their number is validated.
#
# ## The ensembles that the paper cites
#
# - **Bagging** {cite:p}`breiman1996` trains ten classifiers on resamples of the target's labelled
#   documents, and decodes their mean confidence as the tuned best-first model would.
# - **Ranking** after {cite:t}`ng2005`, as Yang et al. describe it, uses the member that is best on
#   a tuning set. The members are the sources', and the tuning set is the target's documents.
# - **Greedy selection** after {cite:t}`munson2005` takes each source's best member with each
#   decoder. It starts from the best three, and keeps adding the one that most improves their vote
#   on the tuning set. The vote stands in for their average of the members' outputs.

# %% tags=["hide-input"]
against(
    "adaptive",
    {
        "Target-only best-first": "best-first",
        "One model on the pooled sources": "pooled",
        "Bagging": "bagging",
        "Ranking on a tuning set": "ng-ranking",
        "Greedy selection": "munson",
        "The improved ensemble": "improved",
        "The oracle": "oracle",
        **{name: name for name in run.yours},
    },
    "Other ensembles",
)

# %% [markdown]
# ## A better member
#
# No way of choosing among these members can pass their oracle. So we add one more member:
# [the ranker](beyond_ranker.ipynb), trained on the sources. It would look too good on documents
# that it was trained on, so the neighbours are now the target's labelled documents alone, and its
# rivals are the sources' members.

# %% tags=["hide-input"]
against(
    "oracle",
    {
        "The improved ensemble": "improved",
        "The paper's rule, with the ranker": "adaptive+ranker",
        "The improved rule, with the ranker": "improved+ranker",
        "The ranker alone": "ranker-alone",
    },
    "The ranker as a member, against the oracle of the mention-pair members",
)
if has_sources:
    better_member = compare("ranker-alone", "adaptive")
    around = compare("improved+ranker", "ranker-alone")
    say(
        "Putting the ensemble around the ranker "
        + comparisons.meaning(around, "improves it", "does not clearly improve it", "harms it")
        + f", at {comparisons.change(around)}."
    )

# %% [markdown]
# All of this is with gold mentions. The comparisons are many, so trust the corrected p-values over
# a single interval that just clears zero.

# %% tags=["answer", "hide-input"]
if has_sources:
    say(
        "**In short.** Choosing better changes the paper's score by "
        f"{comparisons.change(overall)}. {on_choosing}. Replacing all the members by one stronger "
        f"resolver changes the score by {comparisons.change(better_member)}."
    )

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: How many neighbours?
#
# On the sample task, score the mean rule for several values of $k$. With every labelled document
# as a neighbour, which method of this chapter does it become?

# %% tags=["solution"]
sizes = 1, 3, 10, len(small.labelled)
by_size = {f"k = {size}": AdaptiveEnsemble(size, vector="mean", aggregate="mean") for size in sizes}
sweep = evaluate(by_size, [example])
table(results.domain_scores(sweep, "conll").iloc[:1], "CoNLL F1", percent=True)
say("With every document as a neighbour it is `best-member`: distance no longer plays a part.")

# %% [markdown]
# ### Exercise 2: How much of the oracle is luck?
#
# Let the oracle choose among more and more members, drawn at random. Does its score level off?

# %% tags=["solution"]
scores = small.pool.competence(example.test, "conll")
random = np.random.default_rng(0)
oracle = {
    f"{size} members": np.mean(
        [random.permutation(scores.T)[:size].max(axis=0).mean() for _ in range(20)]
    )
    for size in (10, 30, 100, 300, scores.shape[1])
}
table(pd.Series(oracle, name="Oracle"), "Mean CoNLL F1 of a document's best member", percent=True)
first, *_, before_last, last = oracle.values()
say(
    f"It gains {comparisons.points(last - first)} points in all, and "
    f"{comparisons.points(last - before_last)} at the last step. The members added are no better "
    "than the first ten. The oracle rises because the best of more tries is higher, so part of its "
    "lead is luck that no selector could foresee."
)
