# %% [markdown]
# # One source, or many?
#
# {cite:t}`uryupina2012` held it futile to train on one corpus and test on another, and asked
# whether to pool a corpus's domains. {cite:t}`yang2012` let a few labelled documents choose among
# sources. We put both questions to [the network](network.ipynb), with whole corpora as the domains.
#
# You will learn:
#
# - how far a network carries from one corpus to another;
# - why pooling corpora needs a mark for each;
# - whether it pays to choose a source for a new corpus.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the labelled text. Empty means as many as draws says.
results_dir = "_build/results"  # Where result tables are written.
metric = "conll"  # The metric of the figures and comparisons.
network = ""  # A bundled model, a file or train. Empty means english-gum for GUM, or else train.
# The corpora beside the default one.
other_corpora = {"quick": ["litbank"], "full": ["ontogum", "litbank", "craft", "mudoco", "tne"]}
target_corpora = []  # Names or paths of corpora of your own, in their place.
source_words = {"quick": 4000, "full": 40000}  # How many words of each corpus are learnt from.
passes = {"quick": 8, "full": 24}  # How many times a network of one corpus reads them.
further_passes = 3  # How many times the first corpus's network reads them, to gain their marks.
labelled_words = {"quick": 1000, "full": 5000}  # How many words of a new one are labelled.
draws = {"quick": 1, "full": 5}  # How many times those words are drawn.
train_documents = {"quick": 16, "full": 0}  # How many of the train split are used. 0 means all.
test_share = 0.3  # The share that is tested, of a corpus with no test split.
most_tested = 500  # The most documents of a corpus that are tested.
test_words = {"quick": 3000, "full": 0}  # About how many of their words are tested. 0 means all.
methods = []  # Your own to compare: each module:Class, a model file or a folder of predictions.

# %% tags=["hide-input", "setup"]
import pandas as pd

from corefadapt.lab import comparisons, headline, metrics, named, results, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="many_sources")
run.use(metric=metric, network=network, methods=methods, further_passes=further_passes)
given = run.use(other_corpora=other_corpora, target_corpora=target_corpora, draws=draws)
given |= run.use(source_words=source_words, passes=passes, labelled_words=labelled_words)
given |= run.use(train_documents=train_documents)
testing = run.use(test_share=test_share, most_tested=most_tested, test_words=test_words)
label = metrics.METRIC_LABELS[metric]
say(run.notice)

# %% [markdown]
# ## Every source on every target
#
# We train a new network on as many words of each corpus, and test it on the test sets of
# {doc}`what_adapts`. Each is {py:obj}`~corefadapt.lab.told` the target's types, if the network
# knows any, and its rule on singletons. GUM, LitBank and TNE are scored with singletons, which
# penalises a source that marks none: {doc}`what_shifts` has OntoGUM to GUM without them.

# %%
from dataclasses import replace
from functools import partial

from corefadapt.lab import evaluate, own_split, shifts_of, told

resolver, home = run.network(network), own_split(run.corpus, given["train_documents"])
targets = run.targets(given["target_corpora"], given["other_corpora"]) or [run.made_up()]
types = {"litbank": ["person", "place", "organization"]}
shifts = shifts_of(run, home.sources, [run.corpus, *targets], **testing, types=types)
samples, drawn = shifts.as_sources(given["source_words"]), run.first_seeds(given["draws"])
tests = shifts.spending([0], drawn[:1])
single = replace(resolver, stored="", passes=given["passes"])


def stating(task, resolver):
    yield {}, told(resolver.fit(task.sources), task)


crossing = [
    replace(task, sources=own, conditions={**task.conditions, "source": source})
    for source, own in samples.items()
    for task in tests
]
crossed = evaluate({"other": partial(stating, resolver=single)}, crossing)
crossed.loc[crossed["source"] == crossed["domain"], "method"] = "own"

# %% tags=["hide-input"]
from corefadapt.lab import contrast, panels, plots, show

grid = 100 * results.domain_scores(crossed, metric, ["source"]).T.loc[[*samples], [*samples]]
shown = grid.rename(index=named, columns=named).rename_axis(index="Trained on", columns="Tested on")
show(plots.heat_map(shown, f"{label} F1 (%)", 1), alt="Every source's score on every target.")
table(shown, f"{label} F1 (%), with a row for each source. Compare within a column")
best_other = {name: grid[name].drop(name).idxmax() for name in samples}
crossings = {
    f"{named(name)}, from {named(source)}": contrast(
        results.select(crossed, {"domain": name}), {"source": source}, "own", metric
    )
    for name, source in best_other.items()
}
comparisons.tabulate(crossings, "The best other source on each test set, against own", metric)

# %% [markdown]
# ## Own, union or marked union
#
# `union` learns from all those words together, so one phrase may be marked in one of its texts and
# not in another. `marked-union` is also told which corpus each text is from: a **mark** is two
# learnt vectors that shift and scale the words' states. It is the idea of {cite:t}`daume2007`, with
# shared weights and a few for each domain. {cite:t}`toshniwal2021` pool without one. The unions
# make fewer passes, so that every network reads as many words in all, and a union takes about as
# many steps as the mean single network.


# %%
from corefadapt.lab import AdaptedDetector

ENGLISH = "gum", "ontogum", "litbank", "craft", "mudoco", "tne"


def marking(task, resolver):
    yield {}, resolver.fit(task.sources).with_guidelines(like=task.target)


pooled = [replace(d, name=f"{name}_{d.name}") for name, own in samples.items() for d in own]
plain = replace(single, passes=max(1, round(single.passes / len(samples))))
marked, united = replace(plain, marks=(*samples,)), [replace(t, sources=pooled) for t in tests]
ways = {
    "union": partial(stating, resolver=plain),
    "marked-union": partial(marking, resolver=marked),
}
longer = {"long-union": partial(stating, resolver=single)}
pools = pd.concat([results.select(crossed, "own"), evaluate(ways | longer, united)])
if known := [task for task in tests if task.target in ENGLISH]:
    ready = partial(marking, resolver=replace(resolver, stored="english"))
    pools = pd.concat([pools, evaluate({"english": ready}, known)])
pools = run.with_yours(pools.assign(resolver="network"), united, AdaptedDetector())

# %% tags=["hide-input"]
scores = results.domain_scores(pools, metric).iloc[:-1].T.rename(columns=named)
table(scores, f"{label} F1 (%)", percent=True)
rivals = [("union", "own"), ("marked-union", "union"), ("marked-union", "own")]
gaps, by_target = {}, partial(comparisons.by_target, metric=metric)
for first, second in rivals + [(own, "marked-union") for own in run.yours]:
    gaps[f"{first} less {second}"] = by_target(pools, first, second)
panels.show_panels(gaps, metric)
for title, own in gaps.items():
    comparisons.tabulate(own, title.capitalize(), metric)
say(headline.setting(pools))

# %% [markdown]
# The ready model `english` is a marked union too, which learnt from over three times the text and
# for longer. Its row shows how much the small networks leave to gain.
#
# Is the plain union just undertrained? `long-union` makes as many passes as a single network. Or
# does it lose its singletons, which half of the corpora leave unmarked? We score it without them.

# %%
kept = [replace(t, drop_singletons=True) for t in united if not t.drop_singletons] or united
alone = [replace(task, sources=samples[task.target]) for task in kept]
linked = pd.concat([evaluate(ways, kept), evaluate({"own": longer["long-union"]}, alone)])
comparisons.tabulate(by_target(pools, "long-union", "own"), "Long-union less own", metric)
for way in ways:
    comparisons.tabulate(by_target(linked, way, "own"), f"No singletons: {way} less own", metric)

# %% [markdown]
# ## Choosing a source for a new corpus
#
# We leave out each corpus in turn, and train GUM's network on with a mark for each of the others.
# A few labelled documents of the new corpus then choose the mark under which the network agrees
# with them best, as `corefadapt adapt` does. The rival always takes GUM's mark in the same network.
# We test both before and after training on those labels. GUM and OntoGUM share their texts, so
# neither could be left out without the other, and then there would be no GUM to start from.


# %%
def every_mark(task, resolver):
    model = resolver.fit(task.sources)
    for mark in model.corpora:
        yield {"source": mark}, told(model.with_guidelines(like=mark), task)


def starts(task, resolver):
    model, labelled = resolver.fit(task.sources), [replace(d, done=True) for d in task.labelled]
    chosen, first = model.adapt(labelled, any_language=True), model.corpora[0]
    yield {"method": "chosen", "source": chosen.follows.like}, chosen
    if chosen.follows.like != first:
        chosen = model.with_guidelines(like=first).adapt(labelled, any_language=True)
    yield {"method": "first", "source": first}, chosen


texts, parts = {document.name for document in run.corpus}, []
for name in (own.name for own in targets if texts.isdisjoint(d.name for d in own)):
    pool = replace(resolver, passes=further_passes, marks=tuple(n for n in samples if n != name))
    others = [document for document in pooled if document.domain != name]
    taught = [t for t in shifts.spending([given["labelled_words"]], drawn) if t.target == name]
    new = [replace(task, sources=others) for task in (*tests, *taught) if task.target == name]
    marks = evaluate({"mark": partial(every_mark, resolver=pool)}, new[:1])
    adapted = evaluate({"starts": partial(starts, resolver=pool)}, new[1:])
    for (method, seed), mark in adapted.groupby(["method", "seed"])["source"].first().items():
        parts.append(marks[marks["source"] == mark].assign(method=f"{method}-mark", seed=seed))
    parts += marks, adapted, evaluate({"first-alone": resolver}, taught)
saved = {"crossed": results.select(crossed, "other"), "pooled": pools, "no-singletons": linked}
saved |= {"left-out": (left_out := pd.concat(parts))} if parts else {}
saved = pd.concat(own.assign(experiment=name) for name, own in saved.items())
run.save("many_sources", saved.fillna({"resolver": "network"}))

# %% tags=["hide-input"]
if parts:
    by_mark = results.domain_scores(results.select(left_out, "mark"), metric, ["source"]).iloc[:-1]
    by_mark = 100 * by_mark.rename(index=named, columns=named)
    picks = results.select(left_out, "chosen-mark").drop_duplicates(["domain", "seed"])
    for name, own in picks.groupby("domain")["source"]:
        times = own.value_counts().items()
        by_mark.loc[named(name), "Chosen"] = ", ".join(f"{named(mark)} {n}" for mark, n in times)
    table(by_mark, f"{label} F1 (%) under each mark, and in how many draws the labels chose it")
    gaps = {
        "Choosing, before training": by_target(left_out, "chosen-mark", "first-mark"),
        "Choosing, after training": by_target(left_out, "chosen", "first"),
        "Knowing the other corpora at all": by_target(left_out, "chosen", "first-alone"),
    }
    panels.show_panels(gaps, metric)
    for title, own in gaps.items():
        comparisons.tabulate(own, title, metric)
    say(headline.setting(left_out))
else:
    say("This needs a corpus with texts of its own, and is left out of this run.")

# %% [markdown]
# In the last comparison the rival is GUM's own network, adapted as in {doc}`what_adapts`. So that
# gain also holds whatever the other corpora taught.
#
# ## What this cannot show
#
# - **The networks are small, and each was trained once.** The intervals cover the test documents,
#   and in the last section the draws. Trust no gap of a point or two between two networks.
# - At an equal number of steps a union sees each text few times, which favours the single networks.
#   `long-union` removes that at six times the cost, and we did not train a marked one as long.
# - Corpora differ in text and in guidelines at once. GUM and OntoGUM are the exception: the plain
#   union reads their texts twice, with labels that disagree. TNE is learnt from news, and tested on
#   other kinds of text.
# - Yang et al. choose a resolver for each document. We choose one for a whole corpus, among five,
#   and choosing can gain only where the table has a better mark than GUM's. Four corpora cannot say
#   how often a new one has so near a neighbour.

# %% tags=["answer", "hide-input"]
lost = comparisons.spread(crossings)
plainly, marking_adds = (by_target(pools, *pair) for pair in rivals[:2])
say(
    f"**In short.** Against a corpus's own network, the best from another corpus stands at {lost} "
    f"points, and a plain union at {comparisons.spread(plainly)}. A mark for each corpus changes "
    f"the union's score by {comparisons.spread(marking_adds)}. Training the plain one for longer "
    f"leaves it at {comparisons.listed(by_target(pools, 'long-union', 'own'))}."
)
if parts:
    before, after, _ = map(comparisons.spread, gaps.values())
    say(f"Choosing a source for a new corpus gains {before}, and after training on it {after}.")

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: is transfer symmetric?
#
# Subtract each column's own score from the first table. For which two corpora does the loss depend
# most on the direction?

# %% tags=["solution"]
gaps = shown - [shown.loc[name, name] for name in shown]
source, target = (gaps - gaps.T).stack().idxmin()
there, back = gaps.loc[source, target], gaps.loc[target, source]
say(f"From {source} to {target} the score moves by {there:+.0f}, and the other way by {back:+.0f}.")
