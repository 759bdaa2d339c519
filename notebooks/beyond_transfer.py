# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What shifts?
#
# A resolver does worse on a new corpus. Is that because the text is different, or because other
# people annotated it by other rules? And does it fail to find the mentions, or to link them?
#
# The two causes can be taken apart. GUM's genres share one set of guidelines, so between them only
# the text changes. OntoGUM has GUM's own texts, so there only the guidelines do.
# {cite:t}`uryupina2012` set transfer between corpora aside for this reason. We measure it.
#
# You will learn:
#
# - whether the distance between two genres predicts how well one teaches the other;
# - how to split a loss between finding mentions and linking them;
# - which kinds of mention corpora disagree on.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's. The genres use the first, and other corpora three.
results_dir = "_build/results"  # Where result tables are written.
target_documents = 5  # How many documents of the target domain are labelled.
metric = "conll"  # The metric of the figures and comparisons.
curve_sizes = [0, 1, 2, 5, 10]  # The numbers of target documents on the learning curves.
shared_rankers = 0  # Source rankers for the domains to share. 0: two in quick, one each in full.
detector_documents = 0  # Source documents for a detector. 0 means 10 in quick and 60 in full.
target_corpora = []  # Names or paths. Empty: litbank, mudoco, ontogum and, in full, craft.
test_words = 0  # Words tested in each target corpus. 0 means 3,000 in quick and 12,000 in full.
# english, a model file, train or none. Empty: none in quick, and in full english for GUM.
network = ""
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd

from corefadapt import load_corpus
from corefadapt.lab import (
    Kind,
    LightRanker,
    PooledDetector,
    SharedRanker,
    SourceOnly,
    TargetOnly,
    Task,
    combined,
    comparisons,
    contrast,
    describe,
    distance_correlation,
    escape,
    evaluate,
    indicators,
    leave_one_domain_out,
    measure,
    metrics,
    own_split,
    plots,
    resolvers_of,
    results,
    say,
    shifts_of,
    show,
    start,
    table,
    theme,
    without_singletons,
)

run = start(corpus, profile, domains, seeds, results_dir, stage="beyond_transfer")
run.use(target_documents=target_documents, metric=metric, shared_rankers=shared_rankers)
run.use(detector_documents=detector_documents, test_words=test_words, network=network)
run.use(methods=methods)
named_targets = run.use(target_corpora=target_corpora)["target_corpora"]
sizes = run.use(curve_sizes=curve_sizes)["curve_sizes"]
seed, quick, all_runs = run.seeds[0], run.profile == "quick", []
label = metrics.METRIC_LABELS[metric]
say(run.notice)

# %% [markdown]
# ## One small case
#
# We train the ranker on five of the sample's news documents, and then on five of its stories.
# Each is tested on the remaining documents of both domains.

# %%
drawn = leave_one_domain_out(load_corpus("sample"), labelled=5, targets=["fiction", "news"])
five = {task.target: task.labelled for task in drawn}
rest = [document for task in drawn for document in task.test]

trained = [Task(own, [], rest, conditions={"trained on": name}) for name, own in five.items()]
small = evaluate({"ranker": SharedRanker()}, trained)
small_matrix = results.domain_scores(small, metric, by=["trained on"]).iloc[:-1]
table(small_matrix, f"{label} F1 (%) on model-written documents", percent=True)

# %% [markdown]
# ## Other text: every genre on every other
#
# Now the same for every pair of domains, with the light learner of {doc}`beyond_ranker`. Each
# source gives the same number of documents, those that it labels when it is the target. They are
# left out of every test, so the diagonal is a fair in-domain score.

# %%
domain_count = len(run.corpus.domains)
turns = leave_one_domain_out(run.corpus, target_documents, [seed])
if domain_count > 1:
    tested = [document for task in turns for document in task.test]
    conditions = [{"corpus": run.corpus.name, "source": task.target} for task in turns]
    tasks = [Task(t.labelled, [], tested, seed, c) for t, c in zip(turns, conditions, strict=True)]
    matrix_runs = evaluate({"one-source": LightRanker("source-only")}, tasks, experiment="matrix")

# %% tags=["hide-input"]
if domain_count > 1:
    at_home = matrix_runs["domain"] == matrix_runs["source"]
    all_runs.append(matrix_runs.assign(target_documents=target_documents * at_home))
    matrix = results.domain_scores(matrix_runs, metric, by=["source"]).iloc[:-1]
    matrix = matrix.sort_index().sort_index(axis=1)
    shown = 100 * matrix.rename_axis(index="Tested on", columns="Trained on")
    show(
        plots.heat_map(shown, "F1 points from the row's mean", against="row"),
        alt="A heat map of F1 for each target domain (rows) and source domain (columns).",
    )
    at_home = pd.Series({name: matrix.loc[name, name] for name in matrix})
    abroad = (matrix.sum(axis=1) - at_home) / (domain_count - 1)
    say(
        f"A domain's own documents give a mean F1 of {100 * at_home.mean():.1f}, and another "
        f"domain's give {100 * abroad.mean():.1f}. Its own are the best source for "
        f"{(at_home >= matrix.max(axis=1)).sum()} of the {domain_count} targets. The best source "
        f"on average is {escape(matrix.mean().idxmax())}."
    )
else:
    say("The matrix is left out: it needs two domains.")

# %% [markdown]
# Could we have picked a good source without training on it? {doc}`corpus_stats` describes a
# domain by the centroid of ten indicators. For each target we rank the other domains by their
# distance from it and by their score on it, and average Spearman's $\rho$ over the targets. If
# nearer is better, $\rho$ is negative. The cells share domains, so the p-value comes from renaming
# the domains at random.

# %%
if domain_count > 3:
    vectors = {t.target: np.array(list(map(indicators.indicators, t.labelled))) for t in turns}
    between = indicators.centroid_distances(vectors)
    rho, p = distance_correlation(matrix, between)

# %% tags=["hide-input"]
if domain_count > 3:
    away = ~np.eye(domain_count, dtype=bool)
    leads = 100 * matrix.where(away).sub(matrix.where(away).mean(axis=1), axis=0).to_numpy()
    axes = "Distance between centroids", "F1 points above the mean source"
    show(
        plots.scatter_plot(between.to_numpy()[away], leads[away], *axes),
        alt="For each pair of domains, centroid distance against the source's relative score.",
    )
    finding = "A nearer source tends to be " + ("better" if rho < 0 else "worse")
    say(
        f"{finding if p < 0.05 else 'Distance cannot be shown to predict the score'}: "
        f"ρ is {rho:.2f} (p-value {comparisons.p_value(p)})."
    )
else:
    say("The test of distance is left out: it needs four domains.")

# %% [markdown]
# ## Other text: finding and linking
#
# Gold mentions may hide what needs adapting most. Here a detector finds the mentions, and a span
# counts only if it matches exactly. `source-only` has seen no target document. In
# `adapted-detector` only the detector has, and in `recommended` the ranker has too.
#
# The rankers are those of {doc}`beyond_ranker`, trained on gold mentions. To save time, the
# detectors learn from a draw of the source documents. A corpus that marks no singletons is scored
# without them.

# %%
detector = PooledDetector(detector_documents or (10 if quick else 60))
groups, ranker = shared_rankers or (2 if quick else 0), SharedRanker()
tasks = leave_one_domain_out(run.corpus, target_documents, [seed], source_groups=groups)

gold = evaluate({"recommended": ranker}, tasks)
linkers = {"recommended": ranker, "adapted-detector": SourceOnly(ranker)}
detected = evaluate(linkers, [task.detecting(detector) for task in tasks])
if domain_count > 1:
    unadapted = [task.detecting(SourceOnly(detector)) for task in tasks]
    detected = pd.concat([detected, evaluate({"source-only": SourceOnly(ranker)}, unadapted)])

# %% tags=["hide-input"]
all_runs.append(detected.assign(experiment="end-to-end"))
both = pd.concat([detected, gold])
table(
    results.domain_scores(both, metric, ["mentions", "method"]),
    f"{label} F1 (%), with detectors that saw at most {detector.source_documents} source documents",
    percent=True,
)
system = {"mentions": "detect", "method": "recommended"}
cost = contrast(both, system, system | {"mentions": "gold"}, metric)
say(f"Having to find the mentions changes the score by {comparisons.points(cost.difference)}.")
if domain_count > 1:
    first_step = contrast(detected, "adapted-detector", "source-only", metric)
    second_step = contrast(detected, "recommended", "adapted-detector", metric)
    say(
        f"In a new domain of the same corpus, {target_documents} documents add "
        f"{comparisons.points(first_step.difference)} points through the detector "
        f"({comparisons.span(first_step)}), and then {comparisons.points(second_step.difference)} "
        f"through the ranker ({comparisons.span(second_step)}). Compare that with what follows."
    )

# %% [markdown]
# ## Other guidelines
#
# | Target | Its text | Its guidelines, against GUM's |
# |---|---|---|
# | OntoGUM {cite:p}`zhu2021` | GUM's own | No singletons; no link from a predicate to its subject |
# | LitBank {cite:p}`bamman2020` | Novels | Only people, places, organisations and vehicles |
# | MuDoCo {cite:p}`martin2020` | Short dialogues with an assistant | A few types of entity |
# | CRAFT {cite:p}`cohen2017` | Biomedical articles | No singletons; discontinuous mentions |
#
# A model learns from the source's train split, and OntoGUM is drawn from outside it, so no test
# text was seen in training. The model gets words, sentences and speakers; the ranker also gets the
# target's trees, or a parser's if it has none. Each target counts as one domain, and is scored
# without singletons if it marks none.
#
# To see what the shift costs, we adapt the model on as much of the target as we have time for. We
# call that the **bound**. Then we give the source model half of it: the bound's mentions, or its
# links.

# %%
resolvers = resolvers_of(run, network)
others = ["litbank", "mudoco", "ontogum"] + ([] if quick else ["craft"])
shifts = shifts_of(
    run,
    named_targets or [run.companion(name) for name in others],
    least_labelled=max(target_documents, 0 if quick else max(sizes)),
    test_words=test_words or (3_000 if quick else 12_000),
    labelled_words=8_000 if quick else 40_000,
    draws=3,
)


def halves(task, resolver):
    source, bound = resolver.fit(task.sources), resolver.fit(task.sources, task.labelled)
    yield "source-only", source
    yield "bound's finder", combined(finder=bound, linker=source)
    yield "bound's linker", combined(finder=source, linker=bound)
    yield "bound", bound


gaps = pd.concat(
    evaluate({name: partial(halves, resolver=own)}, shifts.labelling(), resolver=name)
    for name, own in resolvers.items()
)

# %% tags=["hide-input"]
all_runs.append(gaps.assign(experiment="gap"))
say(shifts.notice)
for name, rows in gaps.groupby("resolver", sort=False):
    steps = {
        f"{target}: {method}": contrast(own, method, "source-only", metric)
        for target, own in rows.groupby("domain")
        for method in ("bound's finder", "bound's linker", "bound")
    }
    colours = dict(zip(steps, cycle([theme.ORANGE, theme.BLUE, theme.GREY]), strict=False))
    show(
        comparisons.contrast_plot(steps, f"{label} points above the source {name}", colours),
        alt=f"For each target, what the {name} gains from the bound's finder, linker or both.",
    )
    scores = results.domain_scores(rows, metric).iloc[:-1]
    table(scores, f"{label} F1 (%) of the {name}, from words alone", percent=True)
    gains = scores.sub(scores["source-only"], axis=0)
    finding = gains.index[gains["bound's finder"] > gains["bound's linker"]]
    say(
        f"The {name}'s largest gap to the bound is on {escape(gains['bound'].idxmax())}: "
        f"{comparisons.points(gains['bound'].max())} points. "
        "Learning what to find is worth more than learning how to link on "
        f"{escape(', '.join(finding)) or 'no target'}."
    )

# %% [markdown]
# The two halves need not add up to the whole. A linker that has learnt to leave some phrases alone
# does part of a finder's work, since a target without singletons does not score them.
#
# ### With the mentions given
#
# Gold mentions remove the finding from the problem. What documents add then is all linking.

# %%
points = [size for size in sizes if not quick or size in (min(sizes), target_documents)]
given = [replace(task, detector=None, drop_singletons=False) for task in shifts.labelling(*points)]
linkers = {"recommended": resolvers["ranker"], "target-only": TargetOnly(resolvers["ranker"])}
linking = run.with_yours(evaluate(linkers, given, experiment="shift"), given, experiment="shift")

# %% tags=["hide-input"]
all_runs.append(linking)
by_size = results.domain_scores(linking, metric, ["method", "target_documents"]).iloc[:-1]
table(by_size.T.sort_index(), f"{label} F1 (%) of the ranker, with gold mentions", percent=True)
most_labelled = linking.groupby("domain")["target_documents"].transform("max")
at_most = linking[linking["target_documents"] == most_labelled]
comparisons.show_beside(at_most, run.yours, "recommended", "recommended", metric)
run.save("beyond_transfer", pd.concat(all_runs, ignore_index=True))

# %% [markdown]
# ### What the corpora disagree on
#
# The source model stands for the source's guidelines. We set the mentions that it finds in the
# target's test documents against those that the target marks, kind by kind. Part of any
# disagreement is the model's own error, so the source corpus's own test documents come first.


# %% tags=["hide-input"]
def kinds(document, other):
    """Each mention's kind, and whether the other side lacks it."""
    about, spans = describe(document.text, document.mentions), set(other.mentions)
    agents = np.isin(about.semantic_class, [1, 2, 3])  # People, organisations and places.
    nominal = np.where(agents, "other person or place", "other thing")
    forms = [about.kind == Kind.PRONOUN.value, about.kind == Kind.NAME.value]
    kind = np.select(forms, ["pronoun", "name"], nominal)
    return pd.DataFrame({"kind": kind, "lacking": [m not in spans for m in document.mentions]})


def disagreements(task, resolver):
    model, keys = task.fit(resolver), [document for document in task.test if document.mentions]
    found = [model.resolve(document, "detect") for document in keys]
    found = list(map(without_singletons, found)) if task.drop_singletons else found
    for side, pairs in ("unmarked", (found, keys)), ("missed", (keys, found)):
        rows = pd.concat(kinds(*pair) for pair in zip(*pairs, strict=True) if pair[0].mentions)
        for kind, share in rows.groupby("kind")["lacking"].mean().items():
            yield {"side": side, "kind": kind, "share": 100 * share}


home = own_split(run)
draws = {run.corpus.name: replace(home, test=home.test[: 4 if quick else None])}
draws |= dict(sorted({t.target: replace(t, labelled=[]) for t in reversed(shifts.tasks)}.items()))
shares = measure(partial(disagreements, resolver=resolvers["ranker"]), draws.values())
shares = shares.pivot_table("share", ["side", "task"], "kind").rename_axis(columns=None)
unmarked, missed = (
    shares.loc[side].rename(index=list(draws).__getitem__).rename_axis(None)
    for side in ("unmarked", "missed")
)
show(
    plots.heat_map(unmarked, "% of the model's mentions that are not marked"),
    alt="For each corpus and kind of mention, the share of the model's that the corpus leaves out.",
)
show(
    plots.heat_map(missed, "% of the marked mentions that the model misses"),
    alt="For each corpus and kind of mention, the share of the corpus's that the model misses.",
)
extra = (unmarked.iloc[1:] - unmarked.iloc[0]).stack()
(where, what), most = extra.idxmax(), extra.max()
say(
    f"The model's surplus grows most for the kind *{what}* in {escape(where)}: "
    f"{unmarked.loc[where, what]:.0f}% of those that it finds are not marked there, against "
    f"{unmarked.loc[where, what] - most:.0f}% at home."
)

# %% [markdown]
# {cite:t}`porada2024` warn that a drop between corpora measures differences in how coreference
# was defined as much as a failure to generalise. A phrase that one corpus marks and another leaves
# out is not a harder phrase. {doc}`what_adapts` asks how few documents can teach the difference.

# %% [markdown]
# ## What this cannot show
#
# - The genres rest on one draw of documents. Set `seeds` to try another.
# - The matrix holds the number of documents fixed, but some genres have more mentions a document.
# - LitBank, MuDoCo and CRAFT change text and guidelines at once, and there we cannot split the
#   two. The ranker's scores on them also include a parser's mistakes.
# - The bound is what we could afford, and more of the target would raise it.
# - Scores on different corpora cannot be compared. A corpus with many singletons is easier.

# %% tags=["answer", "hide-input"]
gaps_by_target = ", ".join(
    f"{comparisons.points(gain)} on {escape(target)}" for target, gain in gains["bound"].items()
)
in_genre = ""
if domain_count > 1:
    both_steps = contrast(detected, "recommended", "source-only", metric)
    in_genre = (
        f"When only the text changes, {target_documents} labelled documents add "
        f"{comparisons.change(both_steps)} to the ranker. "
    )
say(
    f"**In short.** {in_genre}When the guidelines change, learning from as much of the target as "
    f"we could afford gains the {list(resolvers)[-1]} {gaps_by_target}. Finding the mentions is "
    f"the larger part on {escape(', '.join(finding)) or 'none of them'}."
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: two sources for the price of one
#
# Train on three stories and two news documents of the sample. Does the mixture do better on both
# domains than either source does away from home?

# %% tags=["solution"]
mixed = Task(five["fiction"][:3] + five["news"][:2], [], rest)
scores = results.domain_scores(evaluate({"ranker": SharedRanker()}, [mixed]), metric)
table(small_matrix.assign(mixed=scores["ranker"]), f"{label} F1 (%)", percent=True)
away = {"fiction": small_matrix.loc["fiction", "news"], "news": small_matrix.loc["news", "fiction"]}
ahead = [name for name, score in away.items() if scores["ranker"][name] > score]
say(
    f"The mixture is ahead of the other domain's model on {' and '.join(ahead) or 'neither'}. It "
    "has no more documents, so any lead comes from having seen a little of the test's kind."
)

# %% [markdown]
# ### Exercise 2: change the guidelines
#
# Remove the singletons from the sample's news test documents, as OntoNotes would. What happens to
# the score of a ranker that was trained with them?


# %% tags=["solution"]
news = replace(drawn[1], sources=[], conditions={"singletons": "kept"})
changed = replace(
    news, test=map(without_singletons, news.test), conditions={"singletons": "removed"}
)
by_version = evaluate({"ranker": SharedRanker()}, [news, changed])
kept, removed = 100 * results.mean_scores(by_version, metric, ["singletons"])
say(
    f"The same ranker on the same texts scores {kept:.1f} with them and {removed:.1f} without. "
    "Singletons are easy points, but they are also wrong antecedents, so removing them can move a "
    "score either way. Scores under two conventions cannot be compared."
)
