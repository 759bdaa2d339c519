# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Learning which documents are alike
#
# To resolve a new document, {cite:t}`yang2012` look for labelled documents like it, in any domain.
# They learn what "like" means separately for each source domain. What does that step learn?
#
# You will learn:
#
# - how a document becomes a vector $\Phi$, and what that vector mostly measures;
# - how matched documents give $\Gamma$, and $\Gamma$ gives the feature weights $\mu$;
# - when the method has nothing to learn from, and who ends up as whose neighbour.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: every domain, five seeds.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
targets = []  # The domains that take a turn as the target. Empty means all.
target_documents = 5  # How many of the target's documents are labelled.
objectives = ["b3", "ceafm"]  # Λ: metrics, or your own as module:function.
protocol = "rest"  # rest: test on all unlabelled documents. paper: Table 1's split sizes.
classifier = "svm"  # svm: the L2-loss SVM. logistic: logistic regression.
centroid_counts = [10, 20, 30, 40]  # The numbers of RBF centroids that validation chooses from.
vector = "sum"  # A document is the sum (eq. 3) or mean of its pairs' features, or its indicators.
budget = None  # B in eq. 8. None is the paper's rule: the number of non-zero entries of Γ.

# %% tags=["hide-input"]
from dataclasses import replace

import numpy as np
import pandas as pd

from corefadapt.ensemble.distances import feature_weights, spread
from corefadapt.ensemble.members import MEMBERS
from corefadapt.ensemble.score_table import objective_name
from corefadapt.ensemble.selection import Strategy
from corefadapt.ensemble.validation import Training
from corefadapt.report import ensemble_plots
from corefadapt.report.display import escape, say, show, table
from corefadapt.study.adaptation import adaptation_tasks
from corefadapt.study.knowledge import learned_weights, nearest_neighbours
from corefadapt.study.run import start
from corefadapt.study.settings import as_list, as_numbers
from corefadapt.study.trial import find_objectives

objective = find_objectives(as_list(objectives))[0]
strategy = Strategy(k=1, vector=vector, budget=budget)
training = Training(classifier, tuple(as_numbers(centroid_counts)))
run = start(corpus, profile, domains, seeds, results_dir)
has_sources = len(run.corpus.domains) > 1
say(f"{run.notice} The objective here is the first of those given, `{objective_name(objective)}`.")
if not has_sources:
    say("**With one domain there is no source, so the parts that compare domains are left out.**")

# %% [markdown]
# ## The method
#
# ```{admonition} Cross-domain knowledge learning (section 3.2)
# :class: note
# 1. Represent a document by the sum of all its pairs' vectors, $\Phi = \sum \phi_{a,b}$ (eq. 3).
# 2. Find each labelled document's best member within its own domain's ensemble (eq. 6).
# 3. A source and a target document **match** if their best members are the same (eq. 7).
# 4. Sum the squared differences $\Delta = (\Phi_s - \Phi_t)^2$ over the matches, to get $\Gamma$.
# 5. Minimise $\mu'\Gamma$ with $0 \le \mu \le 1$ and $\sum \mu = B$ (eq. 8).
#
# The distance to a document of that source is then $\mu'\Delta$ (eq. 4).
# ```
#
# The paper leaves three things open. Members of different domains are never the same model, so we
# match on $C$, $t$ and the decoder. Ties for the best member go to the smallest $C$, then the
# smallest $t$, then closest-first. And $\mu = 1$ when nothing matches, and for the target's own
# documents.
#
# Step 5 needs no solver: the optimum puts 1 on the $B$ smallest entries of $\Gamma$. The paper
# sets $B$ to the number of non-zero entries. Here is what that does to five features.

# %%
differences = np.array([[0, 1, 30, 2, 0], [0, 2, 10, 3, 0]], float)
toy = pd.DataFrame({"Γ": spread(differences), "μ": feature_weights(spread(differences))})
table(toy.rename_axis("Feature").T, "Two matches. Γ has three non-zero entries, so B = 3.", 0)

# %% [markdown]
# The zeros are the smallest entries, so they use up the budget first. In effect **each feature on
# which the matches agree exactly switches off one on which they differ most**. If $\Gamma$ has no
# zero, nothing is switched off.
#
# ## The matches
#
# We now train an ensemble for each source, and one for each target's labelled documents.

# %% tags=["hide-input"]
tasks = adaptation_tasks(
    run.corpus, run.seeds, as_list(targets), target_documents, protocol, training
)
trial, weights, neighbours = None, [], []
for task in tasks:
    trial = trial or task.trial
    weights.append(learned_weights(task.trial, objective, strategy))
    for name, distance in (("learned μ", "diagonal"), ("μ = 1", "euclidean")):
        found = nearest_neighbours(task.trial, objective, replace(strategy, distance=distance))
        neighbours.append(found.assign(distance=name))
weights, neighbours = pd.concat(weights), pd.concat(neighbours)

evidence = trial.evidence(objective, vector)
best = pd.Series(evidence.best_members)
own = np.flatnonzero(evidence.groups == evidence.target)
table(
    pd.DataFrame(
        {
            "Document": [trial.labelled_documents[i].name for i in own],
            "Best member": [str(MEMBERS[best[i]]) for i in own],
            "Source documents that match": [(best.drop(own) == best[i]).sum() for i in own],
        }
    ),
    f"The labelled documents of the target {trial.target}, under seed {trial.seed}",
)

# %% [markdown]
# ## From $\Gamma$ to $\mu$

# %% tags=["hide-input"]
matched = [evidence.matched_differences(group) for group in range(len(trial.domains))]
source = int(np.argmax([len(differences) for differences in matched]))
gamma = spread(matched[source])
if gamma.any():
    mu = feature_weights(gamma, budget)
    show(
        ensemble_plots.gamma_plot(gamma, mu),
        alt="The entries of gamma in rising order, marked by whether they get weight one or zero.",
    )
    say(
        f"This is Γ between {escape(trial.target)} and {escape(trial.domains[source])}, the source "
        f"with most matches ({len(matched[source])}). {(gamma == 0).sum()} of its {len(gamma)} "
        f"entries are zero, and μ switches off {(mu == 0).sum()} features. Those hold "
        f"{1 - mu @ gamma / gamma.sum():.2%} of Γ's total."
    )
else:
    say("No source document matches one of this target's, so there is no Γ to show.")

# %% [markdown]
# A zero in $\Gamma$ is usually a one-hot column that neither document ever sets, such as a pair of
# two rare semantic classes. So $B$ depends on how the features are coded, which the paper does not
# give. The `budget` parameter sets it directly.
#
# ## How often is there something to learn?

# %% tags=["hide-input"]
if has_sources:
    dropped = weights.pivot_table("dropped", "target", "source")
    show(
        ensemble_plots.heat_map(dropped, "Features switched off, mean over seeds"),
        alt="A heat map of the number of features that get no weight, for each target and source.",
    )
    outcomes = weights["outcome"].value_counts(normalize=True)
    say(
        f"Of the {len(weights):,} combinations of target, source and seed, "
        f"**{outcomes.get('no match', 0):.0%} have no match at all**. In "
        f"{outcomes.get('all ones', 0):.0%} there are matches but μ is still all ones, and in "
        f"{outcomes.get('learned', 0):.0%} it switches something off."
    )
    if len(learned := weights[weights["outcome"] == "learned"]):
        say(
            f"Where it does, it rests on a median of {learned['matches'].median():.0f} matched "
            f"pair(s), and removes a median of {learned['share_dropped'].median():.2%} of the "
            "distance between them."
        )

# %% [markdown]
# ## What $\Phi$ measures
#
# A document with $n$ mentions has $n(n-1)/2$ pairs, and $\Phi$ sums over all of them. Dividing by
# that number keeps the mix of pairs and drops the length.

# %%
documents = trial.scored.documents
vectors = {"Sum over pairs (eq. 3)": trial.scored.vectors("sum")}
vectors["Mean over pairs"] = trial.scored.vectors("mean")
if len(documents) > 2:
    show(
        ensemble_plots.document_maps(vectors, [document.domain for document in documents]),
        alt="Two maps of the documents by domain, from summed and from averaged pair features.",
    )
pair_counts = [len(example.pairs.index) for example in trial.scored.examples]
size = np.linalg.norm(trial.scored.vectors("sum"), axis=1)
say(
    f"The correlation between the length of Φ and a document's number of pairs is "
    f"{np.corrcoef(size, pair_counts)[0, 1]:.3f}."
)

# %% [markdown]
# ## Who is whose neighbour

# %% tags=["hide-input"]
if has_sources:
    with_mu = neighbours[neighbours["distance"] == "learned μ"]
    shares = pd.crosstab(
        with_mu["target"].to_numpy(), with_mu["neighbour_domain"].to_numpy(), normalize="index"
    )
    shares = shares.reindex(columns=run.corpus.domains, fill_value=0)
    show(
        ensemble_plots.heat_map(
            100 * shares.rename_axis(index="target", columns="domain of the nearest neighbour"),
            "% of the target's test documents",
        ),
        alt="A heat map of the domain that each target's nearest neighbours come from.",
    )

    unlearned = weights[weights["outcome"] != "learned"].set_index(["seed", "target", "source"])

    def summary(found):
        sources = pd.MultiIndex.from_frame(found[["seed", "target", "neighbour_domain"]])
        from_target = found["neighbour_domain"] == found["target"]
        return {
            "The neighbour is from the target": from_target.mean(),
            "It is from a source whose μ was learned": (
                ~from_target & ~sources.isin(unlearned.index)
            ).mean(),
            "It is within a tenth of the document's length": (
                abs(found["neighbour_mentions"] / found["mentions"].clip(lower=1) - 1) < 0.1
            ).mean(),
            "The member was trained on the neighbour's domain": (
                found["member_domain"] == found["neighbour_domain"]
            ).mean(),
        }

    table(
        pd.DataFrame({name: summary(found) for name, found in neighbours.groupby("distance")}),
        "Test documents (%) by their nearest neighbour",
        percent=True,
    )

# %% [markdown]
# Read the table with two mechanisms in mind. Switching features off can only shrink a distance, so
# a source with a learned $\mu$ moves closer to **every** document, while the target and the
# unmatched sources stay where they were. And a neighbour belongs to the training data of its own
# domain's members, which gives them an advantage in eq. 9 that a new document does not share.
#
# None of this says whether the choices are good. [The adaptation chapter](adaptation.ipynb) scores
# them.
#
# ## Exercises
#
# ### Exercise 1: Check the closed form
#
# Solve eq. 8 for the five-feature example with `scipy.optimize.linprog`.

# %% tags=["solution"]
from scipy.optimize import linprog

solved = linprog(toy["Γ"], A_eq=np.ones((1, 5)), b_eq=[np.count_nonzero(toy["Γ"])], bounds=(0, 1))
table(toy.assign(linprog=solved.x).rename_axis("Feature").T, digits=0)

# %% [markdown]
# ### Exercise 2: Which vector knows the domain?
#
# For each kind of vector, how often is a document's nearest other document from its own domain?

# %% tags=["solution"]
from scipy.spatial import KDTree

domain_of = np.array([document.domain for document in documents])
for name, matrix in vectors.items():
    nearest = KDTree(matrix).query(matrix, k=2)[1][:, 1]
    say(f"{name}: {np.mean(domain_of[nearest] == domain_of):.0%}.")
