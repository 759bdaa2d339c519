# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Is it the text, or the guidelines?
#
# A resolver does worse on a new corpus. Is that because the text is different, or because other
# people annotated it by other rules? The two can be taken apart. GUM's genres share one set of
# guidelines, and OntoGUM has GUM's own texts under another. {cite:t}`uryupina2012` set transfer
# between corpora aside for this reason. We measure it.
#
# You will learn:
#
# - how to separate two causes with a two-by-two design;
# - whether the distance between two genres predicts how well one teaches the other;
# - which kinds of mention corpora disagree on.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's. The two-by-two uses five, and the rest the first.
results_dir = "_build/results"  # Where result tables are written.
labelled_words = 5000  # How many words are labelled in each cell of the two-by-two.
target_documents = 5  # How many documents are labelled when a single genre is the target.
metric = "conll"  # The metric of the figures and comparisons.
shared_rankers = 0  # Source rankers for the domains to share. 0: two in quick, one each in full.
detector_documents = 0  # Source documents for a genre's detector. 0: 60, and in quick no detector.
target_corpora = []  # Names or paths. Empty: litbank, mudoco and, in full, ontogum and craft.
test_words = 0  # Words examined in each target corpus. 0 means 3,000 in quick and 12,000 in full.
# With none the two-by-two trains rankers, and otherwise networks. Empty means none in quick.
network = ""
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from corefadapt.lab import comparisons, headline, metrics, plots, results, say, show, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="beyond_transfer")
run.use(labelled_words=labelled_words, target_documents=target_documents, metric=metric)
run.use(shared_rankers=shared_rankers, detector_documents=detector_documents)
run.use(test_words=test_words, network=network, methods=methods)
named_targets = run.use(target_corpora=target_corpora)["target_corpora"]
seed, quick, label = run.seeds[0], run.profile == "quick", metrics.METRIC_LABELS[metric]
say(run.notice)

# %% [markdown]
# ## One small case
#
# We train the ranker on five of the sample's news documents, and then on five of its stories.
# Each is tested on the remaining documents of both domains.

# %%
from corefadapt import load_corpus
from corefadapt.lab import SharedRanker, Task, evaluate, leave_one_domain_out

drawn = leave_one_domain_out(load_corpus("sample"), labelled=5, targets=["fiction", "news"])
five = {task.target: task.labelled for task in drawn}
rest = [document for task in drawn for document in task.test]

trained = [Task(own, [], rest, conditions={"trained on": name}) for name, own in five.items()]
small = evaluate({"ranker": SharedRanker()}, trained)
small_matrix = results.domain_scores(small, metric, by=["trained on"]).iloc[:-1]
table(small_matrix, f"{label} F1 (%) on model-written documents", percent=True)

# %% [markdown]
# ## Two by two
#
# We halve the genres, into spoken and written where the corpus has both, and train a source model
# on as many words of each half's train split. Each model is then adapted and tested in four ways:
# on its **own genres** or the **new** ones, and under its **own guidelines** or **OntoGUM's**. All
# else is equal.
#
# - The resolver, the budget of words and the draws are the same, from
#   {py:obj}`~corefadapt.lab.shifts_of`.
# - Every cell is tested on the same held-out texts, with found mentions and without singletons. No
#   model has learnt from these texts under either set of guidelines.
# - The first cell is the control: further labels from the source's own domain.

# %%
from dataclasses import replace
from itertools import product

from corefadapt import Corpus
from corefadapt.lab import count_words, first_words, own_split, resolvers_of, shifts_of

SPOKEN = {"conversation", "court", "dialogue", "interview", "podcast", "speech", "vlog"}
side = {name: "spoken" if name in SPOKEN else "written" for name in run.corpus.domains}
if len(set(side.values())) == 1:
    side = {name: f"half {place % 2 + 1}" for place, name in enumerate(side)}


def halves(documents):
    names = sorted(set(side.values()))
    return {name: [d for d in documents if side.get(d.domain) == name] for name in names}


home, resolvers = own_split(run), resolvers_of(run, network)
best = list(resolvers)[-1]
rewritten = run.companion("ontogum") or [d.without_singletons() for d in run.corpus]
guidelines = {"own": run.corpus, "other": rewritten}
made_up = not isinstance(rewritten, Corpus)


def cells(words, draws):
    size = min(map(count_words, halves(home.sources).values()))
    for (taught, own), rules in product(halves(home.sources).items(), guidelines):
        sources = first_words(replace(home, labelled=own), size).labelled
        targets = [Corpus(name, tuple(own)) for name, own in halves(guidelines[rules]).items()]
        for task in shifts_of(run, targets).spending(words, draws=draws):
            about = {"genres": "own" if task.target == taught else "new", "guidelines": rules}
            about |= task.conditions
            yield replace(task, sources=sources, conditions=about, drop_singletons=True)


# %%
from corefadapt.lab import AdaptedDetector, marks_singletons

counted = [len(own) for part in (home.sources, home.test) for own in halves(part).values()]
crossed = None
if len(counted) == 4 and min(counted) > 1 and marks_singletons(run.corpus):
    afresh, tasks = replace(resolvers[best], stored=""), list(cells(labelled_words, 5))
    before = evaluate({"source-only": afresh}, cells(0, 1))
    repeated = [before.assign(seed=seed) for seed in sorted({task.seed for task in tasks})]
    crossed = pd.concat([*repeated, evaluate({"continued": afresh}, tasks)]).assign(resolver=best)
    # A method of your own gets the first draw. If it only links, it gets a ranker's mentions.
    crossed = run.with_yours(
        crossed, list(cells(labelled_words, 1)), AdaptedDetector(), resolver="ranker"
    )
    crossed["guidelines"] = crossed["guidelines"].replace(
        "other", "made-up" if made_up else "other"
    )

# %% tags=["hide-input"]
from corefadapt.lab import contrast, two_by_two

answer = "The two-by-two is left out: it needs singletons, and genres that make two halves."
if crossed is not None:
    comparisons.show_contrasts(two_by_two.gains(crossed, metric), "The gain from labels", metric)
    say(headline.setting(results.select(crossed, {"method": ["source-only", "continued"]})))
    effects = {n: comparisons.change(c) for n, c in two_by_two.effects(crossed, metric).items()}
    answer = (
        f"Beyond what labels add when nothing changes, they add {effects['guidelines']} under "
        f"{'made-up' if made_up else 'other'} guidelines, and {effects['genres']} in new genres."
    )
    own, new = ({"method": "source-only", "guidelines": "own", "genres": g} for g in ("own", "new"))
    cost = contrast(crossed, new, own, metric)
    answer += f" Before any label, new genres change the score by {comparisons.change(cost)}."
    for method in run.yours:
        own = two_by_two.gains(crossed, metric, method, "continued")
        comparisons.show_contrasts(own, f"{method} against the continued {best}", metric)
say(answer)

# %% [markdown]
# Scores under different guidelines cannot be compared, but gains can. Without OntoGUM at hand, the
# other guidelines are made up, and merely drop the singletons. Adapting to guidelines without
# singletons also lowers the threshold for mentions, and [the next
# chapter](what_adapts.ipynb#other-ways-to-use-the-same-labels) measures that alone.
#
# ## One genre at a time
#
# A whole half is a large shift. The usual one is smaller: a model of all the other genres meets one
# new one. Here a {py:obj}`~corefadapt.lab.PooledDetector` finds the mentions and the ranker links
# them, with the corpus's trees. In `adapted-detector` only the detector has seen the target's
# documents, and in `recommended` the ranker has too. The quick profile leaves this out.

# %%
from corefadapt.lab import PooledDetector, SourceOnly

by_genre = None
if len(run.corpus.domains) > 1 and (detector_documents or not quick):
    detector, ranker = PooledDetector(detector_documents or 60), SharedRanker()
    groups = shared_rankers or (2 if quick else 0)
    tasks = leave_one_domain_out(run.corpus, target_documents, [seed], source_groups=groups)
    linkers = {"recommended": ranker, "adapted-detector": SourceOnly(ranker)}
    unadapted = [task.detecting(SourceOnly(detector)) for task in tasks]
    by_genre = pd.concat(
        [
            evaluate(linkers, [task.detecting(detector) for task in tasks]),
            evaluate({"source-only": SourceOnly(ranker)}, unadapted),
        ]
    )
    gains = {method: contrast(by_genre, method, "source-only", metric) for method in linkers}
    comparisons.show_contrasts(gains, "Above source-only, mean over genres", metric)
    say(headline.setting(by_genre, run.corpus))

# %% [markdown]
# ## Every genre on every other
#
# Now each genre is the only source, with the {py:obj}`~corefadapt.lab.LightRanker` and gold
# mentions. Each gives the same number of documents, which are left out of every test, so the
# diagonal is a fair in-domain score.
#
# Could we have picked a good source without training on it? For each target we rank the other
# genres by [their distance](corpus_stats.ipynb) from it and by their score on it. If nearer is
# better, Spearman's $\rho$ is negative. {py:obj}`~corefadapt.lab.distance_correlation` gets its
# p-value by renaming the genres at random.

# %%
from corefadapt.lab import LightRanker, distance_correlation, indicators

turns = leave_one_domain_out(run.corpus, target_documents, [seed])
tested = [document for task in turns for document in task.test]
conditions = [{"corpus": run.corpus.name, "source": task.target} for task in turns]
tasks = [Task(t.labelled, [], tested, seed, c) for t, c in zip(turns, conditions, strict=True)]
pairs = evaluate({"one-source": LightRanker("source-only")}, tasks)
matrix = (
    results.domain_scores(pairs, metric, by=["source"]).iloc[:-1].sort_index().sort_index(axis=1)
)

vectors = {t.target: np.array(list(map(indicators.indicators, t.labelled))) for t in turns}
if len(turns) > 3:
    rho, p = distance_correlation(matrix, indicators.centroid_distances(vectors))

# %% tags=["hide-input"]
pairs["target_documents"] = target_documents * (pairs["domain"] == pairs["source"])
parts = {"two-by-two": crossed, "end-to-end": by_genre, "matrix": pairs}
run.save("beyond_transfer", pd.concat(parts, names=["experiment"]).reset_index(0))
shown = 100 * matrix.rename_axis(index="Tested on", columns="Trained on")
show(
    plots.heat_map(shown, "F1 points from the row's mean", against="row"),
    alt="A heat map of F1 for each target domain (rows) and source domain (columns).",
)
wins = (matrix.idxmax(axis=1) == matrix.index).sum()
say(f"A genre is its own best source in {wins} of {len(matrix)} cases.")
if len(turns) > 3:
    say(f"Between distance and score, ρ is {rho:.2f} (p-value {comparisons.p_value(p)}).")

# %% [markdown]
# ## What the corpora disagree on
#
# The ranker's source model stands for the source's guidelines. We set the mentions that it finds in
# each target's test documents against those that the target marks, kind by kind. Part of any
# disagreement is the model's own error, so the source corpus's own test documents come first.

# %%
from functools import partial

from corefadapt.lab import Kind, describe, measure, without_singletons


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


shifts = shifts_of(run, named_targets, test_words=test_words or (0 if quick else 12_000))
examined = [replace(home, test=home.test[: 4 if quick else None]), *shifts.spending(0, draws=1)]
shares = measure(partial(disagreements, resolver=resolvers["ranker"]), examined)

# %% tags=["hide-input"]
names = [run.corpus.name, *(task.target for task in examined[1:])]
for fault, what in ("unmarked", "the model's mentions"), ("missed", "the marked mentions"):
    grid = shares[shares["side"] == fault].pivot_table("share", "task", "kind")
    grid = grid.rename(index=names.__getitem__).rename_axis(index=None, columns=None)
    show(
        plots.heat_map(grid.T, f"% of {what} that are {fault}"),
        alt=f"By corpus and kind, the share of {what} that are {fault}.",
    )

# %% [markdown]
# {cite:t}`porada2024` warn that a drop between corpora measures differences in how coreference was
# defined as much as a failure to generalise. A phrase that one corpus marks and another leaves out
# is not a harder phrase. {doc}`what_adapts` asks how to teach the difference.
#
# ## What this cannot show
#
# - The two-by-two has one change of guidelines and one of text. Both are mild beside a move to
#   biomedical articles, where the two cannot be told apart.
# - Each half's source model was trained once, and its draws overlap. The
#   genres of the labelled text are mixed, as those of the test are.
# - The last three sections rest on one draw of documents. Set `seeds` to try another.

# %% tags=["answer", "hide-input"]
say(f"**In short.** {answer}")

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
news = replace(drawn[1], sources=[], conditions={"version": "kept"})
changed = replace(news, test=map(without_singletons, news.test), conditions={"version": "removed"})
by_version = evaluate({"ranker": SharedRanker()}, [news, changed])
kept, removed = 100 * results.mean_scores(by_version, metric, ["version"])
say(
    f"The same ranker on the same texts scores {kept:.1f} with them and {removed:.1f} without. "
    "Singletons are easy points, but they are also wrong antecedents, so removing them can move a "
    "score either way. Scores under two conventions cannot be compared."
)
