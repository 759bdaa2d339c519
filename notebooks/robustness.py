# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # How far can the verdicts be trusted?
#
# A replication that finds nothing may have misread the paper, or have code that could find nothing,
# or have tested the wrong data. A referee would ask about each. This chapter does.
#
# You will learn:
#
# - how to show every reasonable reading of a method at once;
# - how to test a method on an effect that you planted yourself;
# - how much a published average can owe to one of its rows.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's first three for the readings, and its first for the rest.
results_dir = "_build/results"  # Where result tables are written.
target_documents = 5  # How many of the target's documents are labelled.
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from corefadapt import Corpus
from corefadapt.lab import (
    AdaptiveEnsemble,
    DomainModels,
    Evidence,
    Strategy,
    TargetOnly,
    Training,
    TunedMentionPair,
    capped,
    comparisons,
    contrast,
    cross_validation,
    escape,
    evaluate,
    fit_selector,
    leave_one_domain_out,
    measure,
    only_types,
    papers,
    plots,
    results,
    say,
    show,
    start,
    table,
    uryupina_claims,
    yang_claims,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="robustness")
run.use(target_documents=target_documents, methods=methods)
quick, has_sources, points = run.profile == "quick", len(run.corpus.domains) > 1, comparisons.points
used_seeds, column = run.seeds if run.seeds_given else run.seeds[:3], yang_claims.column
say(run.notice)

# %% [markdown]
# ## Did we misread the paper?
#
# {cite:t}`yang2012` leave some steps open, and describe others in a way that could be a slip. The
# book [takes one reading](../book/departures.md) of each, which is the first in every row here.
#
# | Step | Readings |
# |---|---|
# | Classifier | An SVM, or logistic regression |
# | $\Phi$ | The sum of a document's pairs (eq. 3), or their mean |
# | Neighbours | One; or three, with the maximum (eq. 9) or the mean of their scores |
# | Ties | Of a document's equally good members, the first counts in a match (eq. 7), or all do |
# | $B$ | The paper's rule, or half of the features |
# | Distances | As learnt, or rescaled so that no source is nearer just for having fewer features |
#
# A **specification curve** runs every combination, and sorts them by the effect that they find.
# Only the classifier needs any training: the rest are look-ups in one table of scores. The
# objective and the metric are B³, mentions are gold, and singletons count.

# %%
NEIGHBOURS = {"1": (1, "max"), "3, max": (3, "max"), "3, mean": (3, "mean")}


def readings(task, classifier):
    training = Training(classifier)
    alone = TunedMentionPair(objective="b3", training=training)
    tuned = task.fit(TargetOnly(alone) if task.labelled else alone)
    for decoder in "closest-first", "best-first":
        yield decoder, tuned.using(decoder, "b3")
    ensemble = task.fit(AdaptiveEnsemble(objective="b3", training=training))
    budgets = {"paper": None, "half": ensemble.evidence.vectors.shape[1] // 2}
    for vector, (neighbours, (k, rule)) in product(["sum", "mean"], NEIGHBOURS.items()):
        chooser, about = ensemble.using(vector=vector, k=k, aggregate=rule), {"Φ": vector}
        about["neighbours"] = neighbours
        yield about | {"method": "grand-ensemble"}, chooser.using(distance="euclidean")
        learning = product(["first", "all"], budgets, ["as learnt", "rescaled"])
        for ties, budget, scale in learning if task.labelled else ():
            learnt = chooser.using(ties=ties, budget=budgets[budget], rescaled=scale == "rescaled")
            steps = {"method": "adaptive", "ties": ties, "B": budget, "distances": scale}
            yield about | steps, learnt


def read_every_way(tasks, classifiers, experiment):
    return pd.concat(
        evaluate({"readings": partial(readings, classifier=c)}, tasks, classifier=c)
        for c in classifiers
    ).assign(experiment=experiment)


adapting = leave_one_domain_out(run.corpus, target_documents, used_seeds)
across = read_every_way(adapting[:2] if quick else adapting, ["svm", "logistic"], "across")
folds = cross_validation(run.corpus, 5, used_seeds[:1])
within = read_every_way(folds, ["svm"] if quick else ["svm", "logistic"], "within")

# %% tags=["hide-input"]
all_runs, SHARED = [across, within], ["classifier", "Φ", "neighbours"]
STEPS = [*SHARED, "ties", "B", "distances"]


def curve(runs, method, steps, rival):
    """For each reading of a method, its contrast in B³ with the rival that goes with it."""
    found = {}
    for classifier, own in runs.groupby("classifier", sort=False):
        tuned = results.mean_scores(results.select(own, {"method": TUNED}), "b3").idxmax()
        for reading, rows in results.select(own, method).groupby(steps, sort=False):
            shared = dict(zip(SHARED, (classifier, *reading[1:]), strict=False))
            other = results.select(own, tuned if rival == "tuned" else shared | {"method": rival})
            found[reading] = contrast(pd.concat([rows, other]), method, other.method.iloc[0], "b3")
    return pd.DataFrame(found.values(), pd.MultiIndex.from_tuples(found, names=steps))


TUNED, LEARNING = ["closest-first", "best-first"], "Learning μ beats μ = 1"
curves = {
    "Within a domain, choosing beats tuning": curve(within, "grand-ensemble", SHARED, "tuned")
}
if has_sources:
    curves["Adapting beats the target alone"] = curve(across, "adaptive", STEPS, "tuned")
    curves[LEARNING] = curve(across, "adaptive", STEPS, "grand-ensemble")
for claim, own in curves.items():
    show(
        plots.specification_curve(own, claim, "B³ points"),
        alt=f"{claim}: the gain under each of {len(own)} readings, summed up in the next table.",
    )
their_tables = {name: papers.their_table(f"yang_{name}", "b3") for name in ("within", "adaptation")}
inside, outside = (own.loc["Average"] for own in their_tables.values())
their_gains = [
    inside["Adaptive, Λ = B³", "k=1"] - inside["Baselines"].max(),
    outside["Adaptive", "k=1"] - outside["Target only"].max(),
    outside["Adaptive", "k=1"] - outside["Grand ensemble", "k=1"],
]
summary = {
    claim: {
        "Their gain": points(theirs),
        "Our reading": points(own["difference"].iloc[0]),
        "Lowest": points(own["difference"].min()),
        "Highest": points(own["difference"].max()),
        "Readings": len(own),
        "Clear gains": int((own["low"] > 0).sum()),
        "Clear losses": int((own["high"] < 0).sum()),
        "Reach half of theirs": int((own["difference"] >= theirs / 2).sum()),
    }
    for (claim, own), theirs in zip(curves.items(), their_gains, strict=False)
}
summary = pd.DataFrame.from_dict(summary, orient="index")
table(summary, "B³ points under every reading. A clear result's 95% interval excludes zero")
if quick:
    say("The quick profile adapts to two targets only, and within a domain tries only the SVM.")
unstable = summary.index[(summary["Clear gains"] > 0) & (summary["Clear losses"] > 0)]
say(
    "Some readings find a clear gain and others a clear loss for: "
    + "; ".join(f"*{claim}*" for claim in unstable)
    + ". There the sign belongs to the reading, and only the size says anything of the paper."
    if len(unstable)
    else "No claim has both a reading with a clear gain and one with a clear loss."
)

# %% [markdown]
# Do not pick the best reading from such a curve. It was found on the test documents, and the best
# of many noisy estimates is too high.
#
# {cite:t}`uryupina2012` leave less open. Their claims can be read with either learner and under any
# metric, and [their chapter](domain_vs_union.ipynb) has saved the counts for all of these.

# %% tags=["hide-input"]
saved = run.load("domain_vs_union")
if saved is None or not has_sources:
    say("This needs several domains, and the results of `domain_vs_union` for this run.")
else:
    saved = results.select(saved, {"corpus": run.corpus.name, "experiment": ["main", "learner"]})
    saved = saved.assign(method=saved["method"].str.rpartition("-")[2])
    found = {
        (*reading, metric): contrast(rows, "domain", "union", metric)
        for reading, rows in saved.groupby(["features", "learner"], sort=False)
        for metric in ("muc", "b3", "ceafe", "conll")
    }
    index = pd.MultiIndex.from_tuples(found, names=["features", "learner", "metric"])
    either = pd.DataFrame(found.values(), index)
    show(
        plots.specification_curve(either, "Domain models beat the union", "F1 points"),
        alt="Domain models less the union, for each feature set, learner and metric.",
    )
    chosen = either.loc["selected"]
    say(
        f"With selected features, where the paper finds that domain models win, they clearly do in "
        f"{(chosen['low'] > 0).sum()} of {len(chosen)} readings, and clearly lose in "
        f"{(chosen['high'] < 0).sum()}."
    )

# %% [markdown]
# ## Could our code find the effect?
#
# A thermometer that always reads zero would also report no fever. So we run a **positive control**:
# data in which the method's assumption is true by construction.
#
# Each made-up document has 20 random features. Two of them decide its *style*, one of four, and
# each style has a favourite member. Its scores are those of a real document, drawn at random, so
# the noise is real. Then we add `strength` points to its style's favourite. The code that chooses
# members and learns $\mu$ is the library's own. We measure what the nearest neighbour's choice
# gains over a random neighbour's, which is nothing if features say nothing about members.

# %%
CHOOSERS = {
    "μ = 1": Strategy(distance="euclidean"),
    "learnt μ, the paper's B": Strategy(),
    "learnt μ, B = 2": Strategy(budget=2),
}


def planted(real, strength, labelled, seed, tested=200):
    """Each chooser's gain over a random neighbour, with a source of so many labelled documents."""
    favourites = real.mean(axis=0).argsort()[::-1][:40:10]
    random, known = np.random.default_rng(seed), labelled + target_documents
    features = random.normal(size=(known + tested, 20))
    style = 2 * (features[:, 0] > 0) + (features[:, 1] > 0)
    scores = real[random.integers(len(real), size=len(features))]
    scores[np.arange(len(scores)), favourites[style]] += strength / 100

    groups, members = np.repeat([0, 1], [target_documents, labelled]), np.arange(real.shape[1])
    both = np.tile(scores, 2)  # The target and the source have the same members.
    owners, kinds = np.repeat([0, 1], len(members)), np.tile(members, 2)
    evidence = Evidence(groups, 0, features[:known], both[:known], owners, kinds)
    by_chance = both[known:, both[:known].argmax(axis=1)].mean()
    for name, strategy in CHOOSERS.items():
        chosen = [c.member for c in fit_selector(evidence, strategy).choose(features[known:])]
        gain = both[known:][np.arange(tested), chosen].mean() - by_chance
        yield {"labelled": labelled, "chooser": name, "strength": strength, "gain": gain}


def planted_trials(task, repeats):
    real = task.fit(AdaptiveEnsemble(objective="b3")).pool.competence(task.test, "b3")
    for cell in product(STRENGTHS, SIZES, range(repeats)):
        yield from planted(real, *cell)


STRENGTHS, SIZES = [0, 2, 5, 10, 20], [10, 50, 250]
unseen = replace(folds[0], test=[d for d in run.corpus if d not in folds[0].sources])
trials = measure(partial(planted_trials, repeats=10 if quick else 100), [unseen])

# %% tags=["hide-input"]
cells = trials.groupby(["labelled", "chooser", "strength"], sort=False)["gain"]
reach = stats.t.ppf(0.975, cells.size() - 1) * cells.sem()
control = pd.DataFrame({"score": cells.mean(), "low": cells.mean() - reach})
control = control.assign(high=cells.mean() + reach).sort_index()
panels = {f"{size} labelled documents": control.loc[size] for size in SIZES}
show(
    plots.curve_plot(panels, "Planted strength (points)", "B³ points above a random neighbour"),
    alt="The gain of each way of choosing against the planted strength, for three sizes of source.",
)
paired = trials.assign(trial=cells.cumcount()).pivot_table(
    "gain", ["labelled", "strength", "trial"], "chooser"
)
steps = {"Choosing by neighbour": paired["μ = 1"]}
steps |= {f"Then {name}": paired[name] - paired["μ = 1"] for name in list(CHOOSERS)[1:]}


def weakest(gains):
    """The least strength from which on the mean gain is clear, and half a point or more."""
    by_strength = gains.groupby("strength")
    mean = by_strength.mean()
    enough = mean.index[((mean >= 0.005) & (mean > 2 * by_strength.sem()))[::-1].cummin()[::-1]]
    return f"{enough[0]} points" if len(enough) else f"over {STRENGTHS[-1]}"


needed = pd.DataFrame({n: gains.groupby("labelled").apply(weakest) for n, gains in steps.items()})
table(needed.rename_axis("Labelled documents"), "The strength at which a step gains half a point")
recovered = control.loc[SIZES[-1]].xs(STRENGTHS[-1], level="strength")
choice, by_rule, by_two = (recovered.loc[name, "score"] for name in CHOOSERS)
finds = recovered.loc["μ = 1", "low"] > 0
say(
    f"**The code {'finds' if finds else 'does not find'} a planted effect.** At the greatest "
    f"strength and size, choosing gains {points(choice)} points. Learning μ adds "
    f"{points(by_two - choice)} if it is told to keep two features, and {points(by_rule - choice)} "
    "under the paper's rule."
)

# %% [markdown]
# The paper's rule sets $B$ to the number of non-zero entries of $\Gamma$. When every feature varies
# that keeps them all, so $\mu = 1$ and two of the lines coincide. On real text the rule drops only
# as many features as never vary.
#
# ### Where do real corpora stand?
#
# We measure the same gain on real documents, and read off the strength that would give it. The
# random neighbour comes from the nearest one's domain, so that only the choice within it counts.
# The full profile adds GUM's texts under other guidelines, short dialogues, and GUM with only the
# types of entity that ACE marks. That narrows the key. No resolver is shown the types.


# %%
def adaptation(task):
    tuned = task.fit(TargetOnly(TunedMentionPair(objective="b3")))
    for decoder in TUNED:
        yield column(decoder, "b3"), tuned.using(decoder, "b3")
    ensemble = task.fit(AdaptiveEnsemble(objective="b3"))
    yield column("adaptive", "b3", 1), ensemble
    yield column("grand-ensemble", "b3", 1), ensemble.using(distance="euclidean")

    evidence, random = ensemble.evidence, np.random.default_rng(task.seed)
    nearest = ensemble.using(distance="euclidean").choices(task.test)
    for document, choice in zip(task.test, nearest, strict=True):
        peers = np.flatnonzero(evidence.groups == evidence.groups[choice.neighbours[0]])
        member = ensemble.pool.members[evidence.competence[random.choice(peers)].argmax()]
        yield column("random-peer", "b3"), ensemble.pool.resolver(member), [document]


def companion(name, words, domain=""):
    """Another corpus in the full profile, cut to so many words a domain, or nothing."""

    def cut(whole):
        merged = tuple(replace(d, domain=domain or d.domain) for d in whole)
        return capped(Corpus(name, merged), words, 0, 2 * target_documents)

    return () if quick else run.companion(name, cut) or ()


ace = ()
if not quick and run.corpus.name == "gum":
    ace = [only_types(d, {"person", "organization", "place"}) for d in run.corpus]
corpora = {run.corpus.name: run.corpus, "gum, ACE's types": ace}
corpora |= {"ontogum": companion("ontogum", 0), "mudoco": companion("mudoco", 5_000)}
tasks = [
    task
    for name, own in corpora.items()
    if own
    for task in leave_one_domain_out(Corpus(name, tuple(own)), target_documents, used_seeds[:1])
]
elsewhere = evaluate({"adaptation": adaptation}, tasks, objective="", k=0, experiment="corpora")
elsewhere = run.with_yours(elsewhere, tasks, objective="", k=0, experiment="corpora")

# %% tags=["hide-input"]
all_runs.append(elsewhere)
placed, verdicts = {}, {}
for name, rows in elsewhere.groupby("corpus", sort=False):
    gain = contrast(rows, "grand-ensemble", "random-peer", "b3")
    a_domain = len(corpora[name]) // rows["domain"].nunique()
    size = min(SIZES, key=lambda size: abs(np.log(size / a_domain)))
    scale = np.maximum.accumulate(control.loc[size].loc["μ = 1", "score"])
    strength, most = (np.interp(own, scale, STRENGTHS) for own in (gain.difference, gain.high))
    placed[name] = {
        "Documents a domain": a_domain,
        "Gain": points(gain.difference),
        "95% interval": comparisons.span(gain),
        "Strength": f"{strength:.0f}{'+' * bool(strength == STRENGTHS[-1])}",
        "At most": f"{most:.0f}{'+' * bool(most == STRENGTHS[-1])}",
    }
    if has_sources or name != run.corpus.name:
        alone = yang_claims.better_baseline(rows, "b3", "b3")
        verdicts[f"adapting: {name}"] = contrast(rows, "adaptive", alone, "b3")
        verdicts[f"μ: {name}"] = contrast(rows, "adaptive", "grand-ensemble", "b3")
        verdicts |= {f"{own}: {name}": contrast(rows, own, alone, "b3") for own in run.yours}
table(pd.DataFrame.from_dict(placed, orient="index"), "The nearest neighbour against a random one")

# %% [markdown]
# The scale is rough, since it depends on how many features are noise. Read the last column too:
# with few documents a domain, even a strong relation gives a gain too small to rule out. So a null
# result says that the method does not pay at this size. It does not say that there is no relation.
# And where a corpus's interval lies above zero, its documents do tell something about their best
# members. A verdict on another corpus says nothing against that.
#
# ## How strong was the papers' own evidence?
#
# We hold their tables to the standard of ours: each domain's gain, an interval over the domains,
# and the mean without the domain that gains most. All these figures are computed from theirs.

# %% tags=["hide-input"]
gains = {}
for metric, label in ("b3", "B³"), ("ceafm", "CEAF"):
    theirs = papers.their_table("yang_within", metric).drop("Average")
    own = theirs[f"Adaptive, Λ = {label}{'-m' * (metric == 'ceafm')}", "k=1"]
    gains[f"Choosing within a domain ({label})"] = own - theirs["Baselines"].max(axis=1)
    theirs = papers.their_table("yang_adaptation", metric).drop("Average")
    own = theirs["Adaptive", "k=1"]
    gains[f"Adapting ({label})"] = own - theirs["Target only"].max(axis=1)
    gains[f"Learning μ ({label})"] = own - theirs["Grand ensemble", "k=1"]
fourth = papers.paper_table("uryupina_table4").query("domain != 'whole'")
fourth = fourth.pivot_table("f1", ["features", "corpus", "domain"], "method")
for features in "soon", "all", "selected":
    gap = (fourth["domain"] - fourth["union"]).loc[features]
    gains[f"Domain less union, {features} (MUC)"] = gap.set_axis(map(" ".join, gap.index))
again = {}
for claim, gap in gains.items():
    low, high = stats.ttest_1samp(gap, 0).confidence_interval()
    again[claim] = {
        "Domains": len(gap),
        "Mean": points(gap.mean()),
        "95% interval": f"{points(low)} to {points(high)}",
        "Largest gain": gap.idxmax(),
        "Mean without it": points(gap.drop(gap.idxmax()).mean()),
    }
table(pd.DataFrame.from_dict(again, orient="index"), "Their tables, analysed again (F1 points)")
baselines = their_tables["adaptation"]["Target only"]
apart, adapted = (baselines["Sc"] - baselines["Sb"]).abs(), again["Adapting (CEAF)"]
say(
    f"Their gain from adapting leans on one domain: without {adapted['Largest gain']} it is "
    f"{adapted['Mean without it']} in CEAF. Their two baselines share a classifier, yet on "
    f"{apart.idxmax()} they differ by {100 * apart.max():.0f} points of B³. A baseline tuned on so "
    "little can simply fail, and then any method looks good beside it."
)

# %% [markdown]
# ## Did we test the wrong data?
#
# ACE marks only people, organisations, places and a few other types, while GUM marks everything.
# Here are the two claims on adapting, on each of the corpora above. Like adapting, a method of your
# own is set against the target's documents alone.

# %% tags=["hide-input"]
if verdicts:
    show(
        comparisons.contrast_plot(dict(sorted(verdicts.items())), "B³ points, with 95% interval"),
        alt="For each corpus, adapting less the target alone, and learning μ less μ = 1.",
    )
    table(comparisons.contrast_table(dict(sorted(verdicts.items()))), "B³ F1 on each corpus")

# %% [markdown]
# {cite:t}`uryupina2012` claim a gain only for large domains, and GUM's genres are small. So we make
# large ones, each pair under guidelines that are alike: GUM's spoken and written genres; all of
# MuDoCo; LitBank beside GUM with ACE's types; and CRAFT beside OntoGUM, which both follow
# OntoNotes. We also keep GUM's genres, with ACE's types. Mentions are found, as in the paper.


# %%
def domain_or_union(task):
    models = DomainModels(task.sources, task.seed, task.detector)
    for features, columns in models.feature_sets("tree").items():
        for domain, own in models.domains.items():
            test = [document for document in task.test if document.domain == domain]
            for method, places in ("domain", own), ("union", models.union):
                about = {"method": method, "features": features}
                yield about, models.resolver(places, columns, "tree"), test


def as_domain(documents, name, words=110_000):
    return capped(Corpus(name, tuple(replace(d, domain=name) for d in documents)), words, 0, 3)


SPOKEN, large = {"conversation", "court", "interview", "podcast", "speech", "vlog"}, {}
if ace:
    medium = [replace(d, domain="spoken" if d.domain in SPOKEN else "written") for d in run.corpus]
    large = {"gum, spoken and written": medium, "gum, ACE's types": ace}
    large["mudoco, whole"] = companion("mudoco", 0)
    for other, name, ours in ("litbank", "gum", ace), ("craft", "ontogum", corpora["ontogum"]):
        if ours and (theirs := companion(other, 110_000, other)):
            large[f"{other} and {name}"] = [*theirs, *as_domain(ours, name)]
tasks = [
    task.detecting()
    for name, own in large.items()
    if own
    for task in cross_validation(Corpus(name, tuple(own)), 3, used_seeds[:1], pooled=True)
]
if tasks:
    sized = evaluate({"domain or union": domain_or_union}, tasks, experiment="large")

# %% tags=["hide-input"]
wins = []
if tasks:
    all_runs.append(sized)
    gaps = {
        f"{features}: {name}": uryupina_claims.method_contrast(
            rows, "domain", "union", features, "muc"
        )
        for features in ("soon", "all", "selected")
        for name, rows in sized.groupby("corpus", sort=False)
    }
    show(
        comparisons.contrast_plot(gaps, "Domain less union (MUC points), with 95% interval"),
        alt="Domain models less the union, for each feature set and each corpus of large domains.",
    )
    words = pd.DataFrame(
        (task.conditions["corpus"], d.domain, len(d.text.words) / 3)
        for task in tasks
        for d in task.sources
    )
    median = words.groupby([0, 1], sort=False)[2].sum().groupby(0, sort=False).median()
    their_sizes = papers.paper_table("uryupina_table1").query("domain != 'whole'")["tokens"]
    median["Theirs"] = their_sizes.median()
    table(median.rename("Words").rename_axis(None), "Training words in the median domain", digits=0)
    tried = list(sized["corpus"].unique())
    wins = [name for name in tried if comparisons.direction(gaps[f"selected: {name}"]) > 0]
    say(
        f"With selected features, domain models clearly win on {escape('; '.join(wins)) or 'none'} "
        "of these. Two corpora never share their guidelines exactly, so a win on a pair of them "
        "may come from the guidelines and not from the text."
    )
else:
    say("The large domains need the full profile on GUM, and are left out of this run.")
run.save("robustness", pd.concat(all_runs, ignore_index=True))

# %% tags=["answer", "hide-input"]
reached = summary["Reach half of theirs"]
helped = [
    name.removeprefix("adapting: ")
    for name, gain in verdicts.items()
    if name.startswith("adapting: ") and comparisons.direction(gain) > 0
]
say(
    "\n".join(
        [
            "**In short.**\n",
            *(
                f"- *{claim}*: {reached[claim]} of {row['Readings']} readings reach half of the "
                f"paper's gain, and they run from {row['Lowest']} to {row['Highest']} points."
                for claim, row in summary.iterrows()
            ),
            f"- The code {'finds' if finds else 'does not find'} an effect that we plant.",
            *[f"- The ensemble beats the target's documents alone on {escape('; '.join(helped))}."]
            * bool(helped),
            *[
                f"- Under conditions nearer the second paper's, its domain models win in "
                f"{len(wins)} of {len(large)} cases."
            ]
            * bool(tasks),
        ]
    )
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: which choice matters most?
#
# For the last of the curves on the ensemble, find the step whose readings differ most in their mean
# gain.

# %% tags=["solution"]
claim, last = list(curves.items())[-1]
swings = {step: np.ptp(last.groupby(step)["difference"].mean()) for step in last.index.names}
step = max(swings, key=swings.get)
say(
    f"For *{claim}* it is **{step}**, which moves the mean by {100 * swings[step]:.1f} points. "
    "That is the step that a paper on the method most needs to state."
)

# %% [markdown]
# ### Exercise 2: a control that must fail
#
# A positive control needs a negative one. What should every chooser gain at a strength of zero?
# Check it.

# %% tags=["solution"]
idle = trials.query("strength == 0")["gain"]
say(
    f"Nothing, since features and scores are then independent. The mean is {points(idle.mean())} "
    f"points, and single trials run from {points(idle.min())} to {points(idle.max())}. That spread "
    "is what one experiment of this size can show by luck."
)
