# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Adapting to a new domain
#
# You have five labelled documents in a new domain, and many in others. {cite:t}`yang2012` report
# that their adaptive ensemble makes good use of the others, and that learning a distance for each
# source is part of the reason. This chapter computes their Tables 4 and 5 afresh.
#
# You will learn:
#
# - how the grand ensemble lends a source's resolvers to a target;
# - how to separate the gain from more data, the gain from choosing, and the gain from $\mu$;
# - how much the outcome depends on which five documents were labelled.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: every domain, five seeds.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
targets = []  # The domains that take a turn as the target. Empty means all.
target_documents = 5  # How many of the target's documents are labelled.
objectives = ["b3", "ceafm"]  # Λ: metrics, or your own as module:function.
k = [1, 3, 5]  # The numbers of neighbours. "auto" chooses by leave-one-out.
protocol = "rest"  # rest: test on all unlabelled documents. paper: Table 1's split sizes.
classifier = "svm"  # svm: the L2-loss SVM. logistic: logistic regression.
centroid_counts = [10, 20, 30, 40]  # The numbers of RBF centroids that validation chooses from.
vector = "sum"  # A document is the sum (eq. 3) or mean of its pairs' features, or its indicators.
aggregate = "max"  # A member's merit is its max (eq. 9) or its mean objective on the neighbours.
budget = None  # B in eq. 8. None is the paper's rule: the number of non-zero entries of Γ.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.datasets import load_corpus
from corefadapt.ensemble.members import MEMBERS
from corefadapt.ensemble.score_table import objective_name
from corefadapt.ensemble.selection import Strategy, fit_selector
from corefadapt.ensemble.validation import Training
from corefadapt.metrics import METRIC_LABELS, METRICS
from corefadapt.report import comparisons
from corefadapt.report.display import escape, say, show, table
from corefadapt.report.papers import paper_table
from corefadapt.report.yang_tables import our_table, side_by_side, their_table
from corefadapt.study import results
from corefadapt.study.adaptation import adaptation_runs, adaptation_tasks
from corefadapt.study.run import start
from corefadapt.study.settings import as_list, as_numbers
from corefadapt.study.trial import find_objectives
from corefadapt.study.yang_claims import PAPER_METRICS, adaptation_claims, better_baseline, column

goals = find_objectives(as_list(objectives))
names = [objective_name(goal) for goal in goals]
strategies = [Strategy(size, vector, aggregate, budget=budget) for size in as_numbers(k)]
training = Training(classifier, tuple(as_numbers(centroid_counts)))
run = start(corpus, profile, domains, seeds, results_dir)
tasks = adaptation_tasks(
    run.corpus, run.seeds, as_list(targets), target_documents, protocol, training
)
has_sources = len(run.corpus.domains) > 1
say(run.notice)
if not has_sources:
    say(
        "**This corpus has one domain, so there is no source.** The tables show only what the "
        "ensemble does with the target's documents, and the paper's claims are not tested."
    )

# %% [markdown]
# ## One document
#
# ```{admonition} Decision inference across domains (section 3.3)
# :class: note
# 1. Pool every domain's 208 members into the **grand ensemble**, and score all of them on all the
#    labelled documents.
# 2. Find the new document's $k$ nearest labelled documents, measuring the distance to each source
#    with [that source's $\mu$](cross_domain_learning.ipynb).
# 3. Use the member, from any domain, with the highest $\Lambda$ on one of them (eq. 9).
# ```
#
# On the bundled sample, with fiction as the target:

# %% tags=["hide-input"]
trial = next(adaptation_tasks(load_corpus("sample"), seeds=[0], targets=["fiction"])).trial
evidence = trial.evidence("b3")
selector = fit_selector(evidence, Strategy(k=3))
choice = selector.choose(trial.scored.vectors("sum")[trial.test])[0]

neighbours = [trial.labelled_documents[i] for i in choice.neighbours]
table(
    pd.DataFrame(
        {
            "Neighbour": [document.name for document in neighbours],
            "Domain": [document.domain for document in neighbours],
            "Best B³ of any member": evidence.competence[choice.neighbours].max(axis=1),
        }
    ),
    f"The three nearest neighbours of {trial.test_documents[0].name}",
    percent=True,
)
lender, member = divmod(choice.member, len(MEMBERS))
say(
    f"The highest of these belongs to the member trained on {trial.domains[lender]} with "
    f"{MEMBERS[member]}, so that member resolves the story."
)

# %% [markdown]
# ## The experiment
#
# Each domain is the target in turn, and all the others are its sources. Every seed draws the
# labelled target documents afresh. Mentions are gold, and singletons count. The baselines are:
#
# - **Sc and Sb** (`closest-first`, `best-first`), trained and tuned on the target's labelled
#   documents alone;
# - the **grand ensemble** (`grand-ensemble`), which is the full method with $\mu = 1$.
#
# We add `best-member`, the one member that is best on average over all the labelled documents;
# `random-neighbour`, which asks a labelled document drawn at random; and `oracle`, each test
# document's best member, found with its answers.

# %%
runs = adaptation_runs(run.corpus.name, tasks, goals, strategies)
run.save("adaptation", runs)

goal, first_k = names[0], strategies[0].k
metric = goal if goal in METRICS else "conll"
label = METRIC_LABELS[metric]
alone = better_baseline(runs, goal, metric)
rivals = {
    f"{method}, k = {strategy.k}": column(method, goal, strategy.k)
    for method in ("grand-ensemble", "adaptive")
    for strategy in strategies
}
rivals |= {name: column(name, goal) for name in ("random-neighbour", "best-member", "oracle")}
rivals["head-match"] = column("head-match")
gaps = {name: results.contrast(runs, rival, alone, metric) for name, rival in rivals.items()}
show(
    comparisons.contrast_plot(
        gaps, f"{label} points above target-only {alone['method']}, with 95% interval"
    ),
    alt="Each method's difference from the better target-only baseline, with its interval.",
)
t_tests = [results.t_test(runs, rival, alone, metric) for rival in rivals.values()]
table(
    comparisons.contrast_table(gaps).assign(**{"t-test p (Holm)": comparisons.corrected(t_tests)}),
    f"{label} F1 against target-only {alone['method']}, mean over targets",
)

# %% [markdown]
# The first p-value is the bootstrap's, and the second the paper's t-test. They
# [weigh documents differently](within_domain.ipynb), so a gain that comes from a few long documents
# can pass the first and fail the second.
#
# ## Tables 4 and 5
#
# As in the paper, the objective is the metric reported. Its figures are for ACE 2005, whose texts
# and guidelines differ from the open corpora's. Compare the gaps between columns, not the levels.

# %%
for name in names:
    shown = name if name in METRICS else "conll"
    ours = our_table(runs, shown, [name])
    caption = f"{METRIC_LABELS[shown]} F1 on {run.corpus.name}, with Λ = {name}"
    if name in PAPER_METRICS:
        ours = side_by_side(ours, their_table("yang_adaptation", name))
        caption = f"Table {4 + PAPER_METRICS.index(name)}: {caption}"
    table(ours, caption, percent=True)

# %% [markdown]
# The paper's own tables are below.

# %% tags=["hide-output"]
for number, shown in enumerate(PAPER_METRICS, start=4):
    caption = f"Table {number} of Yang et al. (2012), their figures: {METRIC_LABELS[shown]} F1"
    table(their_table("yang_adaptation", shown), caption, percent=True)

# %% [markdown]
# ## The paper's claims
#
# The [findings](findings.ipynb) give the rule behind each verdict. We test $k = 1$, which was fixed
# beforehand: the best of three values of $k$ would be a choice made on the test documents.

# %%
claims = adaptation_claims(runs, paper_table("yang_adaptation")) if has_sources else []
run.save_claims("adaptation", claims)
if claims:
    table(comparisons.claims_table(claims), "Differences in F1 points, mean over targets")
else:
    say("The claims need source domains, k = 1, and the objective `b3` or `ceafm`.")

# %% [markdown]
# ## Where a gain would come from
#
# The method differs from the target-only model in three ways, and the controls take them one at a
# time. The steps add up to the whole difference.

# %%
steady = column("best-member", goal)
grand, adaptive = (column(method, goal, first_k) for method in ("grand-ensemble", "adaptive"))
steps = [
    (steady, alone, "the best single member of the grand ensemble", "the target-only model"),
    (grand, steady, "choosing a member for each document", "using that one member"),
    (adaptive, grand, "learning μ", "leaving it at 1"),
]
say(
    f"In {label}, with k = {first_k}:\n\n"
    + "\n".join(
        f"1. {comparisons.describe(results.contrast(runs, one, other, metric), this, that)}"
        for one, other, this, that in steps
    )
)

# %% tags=["hide-input"]
by_target = our_table(runs, metric, [goal]).drop("Mean")
winners = by_target["Adaptive"].idxmax(axis=1).value_counts()
if len(strategies) > 1 and len(by_target) > 1:
    say(
        "The paper also observes that the best k depends on the target. Here the highest score "
        "goes to "
        + ", ".join(f"{size} for {times}" for size, times in winners.items())
        + f" of the {len(by_target)} targets. Chance alone would also share out the wins."
    )
if has_sources:
    theirs = their_table("yang_adaptation", "b3").drop("Average")
    their_gains = theirs["Adaptive", "k=1"] - theirs["Target only"].max(axis=1)
    our_gains = by_target["Adaptive", f"k={first_k}"] - by_target["Target only"].max(axis=1)
    points, largest = comparisons.points, their_gains.idxmax()
    say(
        f"Against the better of Sc and Sb for each target, our gains run from "
        f"{points(our_gains.min())} ({escape(our_gains.idxmin())}) to {points(our_gains.max())} "
        f"({escape(our_gains.idxmax())}). The paper's B³ gain with k = 1 leans on one target: it "
        f"is {points(their_gains[largest])} on {largest}, and "
        f"{points(their_gains.drop(largest).mean())} on average over the other five."
    )

# %% [markdown]
# A baseline that is tuned on a fifth of five documents is tuned on one, and can be badly unlucky.
# How large the gain from adaptation looks can thus depend on the baseline's luck as well as on
# the method. [The chapter on $\mu$](cross_domain_learning.ipynb) shows what the third step has to
# work with, and [a later one](beyond_ensemble.ipynb) tries to repair the second.
#
# The intervals cover the choice of test documents in these domains. They do not cover other
# domains, other guidelines, or mentions found by a system.
#
# ## Exercises
#
# ### Exercise 1: The luck of the draw
#
# For each target and seed, find the gap between Sc and Sb. They share a classifier and differ only
# in their decoder and tuning. How does the largest gap compare with the gains above?

# %% tags=["solution"]
tuned = results.select(runs, {"method": ["closest-first", "best-first"], "objective": goal})
scores = results.summarise(tuned).query("metric == @metric")
draws = scores.pivot_table("f1", ["domain", "seed"], "method")
luck = (draws["best-first"] - draws["closest-first"]).abs()
say(f"The median gap is {100 * luck.median():.1f} points and the largest {100 * luck.max():.1f}.")

# %% [markdown]
# ### Exercise 2: Write your own objective
#
# The objective can be any function of the key's and the response's labels. Write one that cares
# only about getting the *number* of entities right, and see which member it picks for the sample
# story.


# %% tags=["solution"]
def entity_count(key, response):
    return -abs(len(set(key)) - len(set(response)))


own = trial.choose(entity_count, Strategy(k=3))[0]
story = trial.test_documents[0]
say(
    f"It picks {MEMBERS[own.member % len(MEMBERS)]}, which finds "
    f"{len(set(trial.partition(0, own.member)))} entities where there are {len(story.chains())}."
)
