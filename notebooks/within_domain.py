# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The adaptive ensemble within one domain
#
# Does choosing a member for each document beat one well-tuned model? {cite:t}`yang2012` say so in
# their Tables 2 and 3. This chapter computes both tables afresh.
#
# You will learn:
#
# - how a document's neighbours choose its member;
# - how to compare two resolvers when there are few documents;
# - which controls show whether the neighbours are doing any work.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: every domain, five seeds.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
objectives = ["rand", "b3", "ceafm"]  # Λ: metrics, or your own as module:function.
k = [1, 3, 5]  # The numbers of neighbours. "auto" chooses by leave-one-out.
protocol = "cross-validation"  # cross-validation by document, or paper: Table 1's single split.
fold_count = 5  # The number of folds in cross-validation.
classifier = "svm"  # svm: the L2-loss SVM. logistic: logistic regression.
centroid_counts = [10, 20, 30, 40]  # The numbers of RBF centroids that validation chooses from.
vector = "sum"  # A document is the sum (eq. 3) or mean of its pairs' features, or its indicators.
aggregate = "max"  # A member's merit is its max (eq. 9) or its mean objective on the neighbours.

# %% tags=["hide-input"]
from dataclasses import replace

import pandas as pd

from corefadapt.datasets import load_corpus
from corefadapt.document import Corpus
from corefadapt.ensemble.members import MEMBERS, find_centroids, prepare, train_ensemble
from corefadapt.ensemble.score_table import objective_name
from corefadapt.ensemble.selection import Strategy
from corefadapt.ensemble.validation import Training
from corefadapt.metrics import METRIC_LABELS, METRICS
from corefadapt.report import comparisons, ensemble_plots
from corefadapt.report.display import escape, say, show, table
from corefadapt.report.papers import paper_table
from corefadapt.report.yang_tables import our_table, side_by_side, their_table
from corefadapt.study import results, splits
from corefadapt.study.knowledge import optimism
from corefadapt.study.run import start
from corefadapt.study.settings import as_list, as_numbers
from corefadapt.study.trial import find_objectives, sweep
from corefadapt.study.within_domain import within_domain_folds, within_domain_runs
from corefadapt.study.yang_claims import better_baseline, column, within_domain_claims

goals = find_objectives(as_list(objectives))
names = [objective_name(goal) for goal in goals]
strategies = [Strategy(size, vector, aggregate) for size in as_numbers(k)]
training = Training(classifier, tuple(as_numbers(centroid_counts)))
run = start(corpus, profile, domains, seeds, results_dir)
say(run.notice)

# %% [markdown]
# ## One document
#
# ```{admonition} Decision inference within a domain (section 4)
# :class: note
# 1. Score every member on every training document with the objective $\Lambda$.
# 2. Find the $k$ training documents whose $\Phi$ is nearest to the new document's.
# 3. Use the member with the highest $\Lambda$ on any of them (eq. 9):
#
# $$
# f^* = \arg\max_{D \in \mathcal{N},\, f \in \mathcal{F}} \Lambda\big(g(D); f(D)\big).
# $$
#
# Ties go to the nearer neighbour, then the smallest $C$, the smallest $t$, and closest-first.
# ```
#
# Here it is for one story from the bundled sample, with the others as training documents.

# %%
*known, new = prepare(load_corpus("sample").by_domain()["news"])
ensemble = train_ensemble(known, find_centroids(known, count=10, seed=0))
scores, vectors = sweep(ensemble, [*known, new])
competence = scores.competence([*known, new], "b3")

distances = ((vectors[:-1] - vectors[-1]) ** 2).sum(axis=1)
nearest = distances.argsort()[:3]
favourites = competence[nearest].argmax(axis=1)
table(
    pd.DataFrame(
        {
            "Neighbour": [known[i].name for i in nearest],
            "Its best member": [str(MEMBERS[member]) for member in favourites],
            "B³ there": competence[nearest, favourites],
            "B³ on the new story": competence[-1, favourites],
        }
    ),
    f"The three nearest neighbours of {new.name}",
    percent=True,
)

# %% [markdown]
# With $k = 1$ the first row decides. With $k = 3$ the row with the highest score *there* decides,
# which tends to be the easiest neighbour. The last column is never seen by the method.
#
# ## The experiment
#
# The paper tests on a fifth of each domain. A small domain would then have two or three test
# documents, so by default we cross-validate, and every document is tested once for each seed.
# Within each training set a further fifth is held out, to choose the number of centroids and to
# tune the baselines. All mentions are gold, and singletons count.
#
# | Method | In the results | What it does |
# |---|---|---|
# | Sc, Sb | `closest-first`, `best-first` | One member, with $C$ and $t$ tuned for the metric |
# | Em | `mention-vote` | Members vote for each mention's antecedent, or for none |
# | Ec | `cluster-vote` | Clusters merge if over half the members join two of their mentions |
# | Adaptive | `adaptive` | The member that the neighbours choose |
#
# The paper only cites its two voting schemes, so these are our readings of them.

# %%
folds = within_domain_folds(run.corpus, run.seeds, protocol, fold_count, training)
runs = within_domain_runs(run.corpus.name, folds, goals, strategies)


# The paper also has one single-domain task, MUC-6. LitBank takes its place.
def as_one_domain(litbank):
    excerpts = splits.shuffled(litbank, 0)[: 10 if profile == "quick" else None]
    return Corpus("litbank", tuple(replace(document, domain="litbank") for document in excerpts))


novels = None
if task := run.companion("litbank", as_one_domain):
    novel_folds = within_domain_folds(task, run.seeds, protocol, fold_count, training)
    novels = within_domain_runs("litbank", novel_folds, goals, strategies)
    say(f"LitBank joins as a single-domain task, with {len(task)} excerpts from novels.")
else:
    say("LitBank, which stands in for the paper's MUC-6 task, is left out of this run.")
run.save("within_domain", pd.concat([runs, novels]))

# %% tags=["hide-input"]
goal = "b3" if "b3" in names else names[0]
metric = goal if goal in METRICS else "conll"
label = METRIC_LABELS[metric]
adaptive = column("adaptive", goal, strategies[0].k)
baseline = better_baseline(runs, goal, metric)

rivals = {f"adaptive, k = {s.k}": column("adaptive", goal, s.k) for s in strategies}
rivals |= {name: column(name) for name in ("mention-vote", "cluster-vote", "head-match")}
for name in ("cluster-vote-tuned", "random-neighbour", "best-member", "oracle"):
    rivals[name] = column(name, goal)
gaps = {name: results.contrast(runs, rival, baseline, metric) for name, rival in rivals.items()}
show(
    comparisons.contrast_plot(
        gaps, f"{label} points above tuned {baseline['method']}, with 95% interval"
    ),
    alt="Each method's difference from the better tuned baseline, with its interval.",
)

# %% [markdown]
# The figure includes controls that the paper lacks. `random-neighbour` is the adaptive ensemble
# with a training document drawn at random. `best-member` uses the one member that is best on the
# whole training set. `oracle` picks each test document's best member with its answers, so no
# selector can beat it. `head-match` links mentions with the same head word, and
# `cluster-vote-tuned` is Ec with its share chosen on the validation documents.

# %%
alone = results.interval(runs, column("singletons"), metric)[0]
table(
    comparisons.contrast_table(gaps).assign(
        **{
            "t-test p (Holm)": comparisons.corrected(
                [results.t_test(runs, rival, baseline, metric) for rival in rivals.values()]
            )
        }
    ),
    f"{label} F1 against tuned {baseline['method']}. Leaving every mention alone scores "
    f"{100 * alone:.1f}.",
)

# %% [markdown]
# Intervals come from a paired bootstrap over each domain's documents. The last column is the
# paper's test, a paired t-test on the documents' scores. Both sets of p-values are corrected for
# the number of rows. The two can disagree: the t-test weighs every document alike, while our score
# weighs a document by its mentions and every domain alike. The bootstrap has 2,000 resamples, so
# its p-value cannot fall below 0.001 before the correction.
#
# ## Tables 2 and 3
#
# Counts are summed over a domain's test documents, and F1 is averaged over seeds. The paper's
# figures are for MUC-6 and ACE 2005, whose texts and guidelines differ from the open corpora's.
# Compare the gaps between columns, not the levels.

# %%
for number, shown in ((2, "b3"), (3, "ceafm")):
    theirs = their_table("yang_within", shown)
    ours = side_by_side(our_table(runs, shown, names), theirs)
    if novels is not None:
        ours.loc["LitBank"] = our_table(novels, shown, names).loc["litbank"]
    caption = f"Table {number} on {run.corpus.name}: {METRIC_LABELS[shown]} F1"
    table(ours, caption, percent=True)

# %% [markdown]
# The paper's own tables are below, in the same order of columns.

# %% tags=["hide-output"]
for number, shown in ((2, "b3"), (3, "ceafm")):
    caption = f"Table {number} of Yang et al. (2012), their figures: {METRIC_LABELS[shown]} F1"
    table(their_table("yang_within", shown), caption, percent=True)

# %% [markdown]
# ## The paper's claims
#
# The [findings](findings.ipynb) give the rule behind each verdict.

# %% tags=["hide-input"]
claims = within_domain_claims(runs, paper_table("yang_within"))
run.save_claims("within_domain", claims)
if claims:
    table(comparisons.claims_table(claims), "Differences in F1 points, mean over domains")
else:
    say("The claims are about the objectives `b3` and `ceafm`, and this run used neither.")

method = f"the adaptive ensemble with k = {strategies[0].k}"
main = results.contrast(runs, adaptive, baseline, metric)
chance = results.contrast(runs, adaptive, column("random-neighbour", goal), metric)
say(
    f"In {label} on {escape(run.corpus.name)}:\n\n"
    f"- {comparisons.describe(main, method, 'the tuned model')}\n"
    f"- {comparisons.describe(chance, 'asking the nearest documents', 'asking a random one')}"
)
if novels is not None:
    tuned = better_baseline(novels, goal, metric)
    on_novels = results.contrast(novels, adaptive, tuned, metric)
    say(comparisons.describe(on_novels, f"on LitBank, {method}", "the tuned model"))

# %% [markdown]
# ## Does a neighbour's favourite travel?
#
# The method assumes that a member which shines on a neighbour will shine on the new document. We
# can check this directly. For each test document, take the chosen member's lead over
# `best-member`, once on the neighbour and once on the document.

# %%
gains = optimism([fold.trial for fold in folds], goals[names.index(goal)], strategies[0])
show(
    ensemble_plots.optimism_plot(gains, "points"),
    alt="The chosen member's gain on the neighbour, plotted against its gain on the test document.",
)
say(
    f"On the neighbours the chosen members gain {comparisons.points(gains['promised'].mean())} "
    f"points on average. On the test documents they gain "
    f"{comparisons.points(gains['delivered'].mean())}. The oracle stands "
    f"{comparisons.points(gaps['oracle'].difference)} from the tuned model, which is all the room "
    "there is."
)

# %% [markdown]
# The first gain is the best of 208 scores on a document that the members were trained on, so it
# holds luck and overfitting as well as any real fit to the document's style. Only the real part can
# carry over to the second.
#
# This chapter cannot say what happens on ACE. Our features are a reconstruction, and a corpus with
# more documents in a domain offers nearer neighbours. If you hold ACE 2005,
# [the manual](../book/manual/own-corpus.md) shows how to run the paper's protocol on it.
#
# ## Exercises
#
# ### Exercise 1: Average the neighbours
#
# Eq. 9 lets one neighbour decide. Choose the member with the best *mean* on five neighbours
# instead, and compare the two. `within_domain_runs` only looks scores up, so nothing is retrained.

# %% tags=["solution"]
both = pd.concat(
    within_domain_runs(run.corpus.name, folds, ["conll"], [Strategy(5, aggregate=way)]).assign(
        aggregate=way
    )
    for way in ("mean", "max")
)
mean, maximum = ({"method": "adaptive", "aggregate": way} for way in ("mean", "max"))
say(comparisons.describe(results.contrast(both, mean, maximum, "conll"), "the mean", "the maximum"))

# %% [markdown]
# ### Exercise 2: A metric that flatters
#
# Score `singletons` and the tuned model under every metric. Which metrics reward doing nothing?

# %% tags=["solution"]
doing = {"singletons": column("singletons"), "tuned": baseline}
table(
    pd.DataFrame(
        {
            name: {
                METRIC_LABELS[m]: results.domain_scores(results.select(runs, where), m).iloc[-1, 0]
                for m in METRICS
            }
            for name, where in doing.items()
        }
    ).T,
    percent=True,
)
