# %% [markdown]
# # One domain, or all of them?
#
# Given labelled documents from several domains, should we train a model for each domain, or one
# model on their union? {cite:t}`uryupina2012` found that the answer depends on the features:
#
# 1. With knowledge-poor features, it makes no difference.
# 2. With a large set of rich features, domain models overfit.
# 3. With a selected half of those features, domain models win.
#
# You will learn:
#
# - how to find mentions under a corpus's own conventions;
# - whether each of the three conclusions holds here;
# - how to separate the effect of the domain from the effect of having more data;
# - whether the indicators of {doc}`corpus_stats` can choose training data better than chance.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each repeats everything. Empty: the profile's for the claims, and one for the rest.
results_dir = "_build/results"  # Where result tables are written.
mentions = "detect"  # detect: system mentions, as in the paper. gold: the annotated spans.
metric = "muc"  # The metric of the verdicts and the further experiments. The paper's is muc.
learner = "tree"  # tree or maxent. The other one is run as a check.
fold_count = 3  # The number of cross-validation folds.
match = "exact"  # How system mentions are scored: exact, or min for a corpus with minimal spans.
distance = "euclidean"  # Between indicator vectors: euclidean, cityblock, chebyshev or cosine.
merged_domains = 2  # How many of its nearest domains a domain is merged with.
neighbour_tests = 20  # How many test documents of each domain and fold get a model of their own.
domain_words = {"quick": 6000, "full": 0}  # About how many words a domain are drawn. 0 means all.
companion_words = {"quick": 3000, "full": 20000}  # The same for OntoGUM and MuDoCo.
# Which of the further experiments those two corpora get.
further_experiments = {"quick": [], "full": ["learner", "size", "selection", "merge", "neighbours"]}
methods = []  # Your own to compare: each module:Class, a model file or a folder of predictions.

# %% tags=["hide-input", "setup"]
import pandas as pd

from corefadapt.lab import comparisons, metrics, papers, plots, results, say, show, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="domain_vs_union")
run.use(mentions=mentions, metric=metric, learner=learner, fold_count=fold_count, match=match)
run.use(distance=distance, merged_domains=merged_domains, neighbour_tests=neighbour_tests)
given = run.use(domain_words=domain_words, companion_words=companion_words, methods=methods)
given |= run.use(further_experiments=further_experiments)
say(run.notice)
if not (several_domains := len(run.corpus.domains) > 1):
    say("**With one domain, the domain and the union are the same,** and get no verdict.")

# %% [markdown]
# ## The system, on one small document
#
# **Mentions.** The paper's system finds its own mentions, and so does ours. Each noun, name and
# pronoun offers a few spans: with or without an apposition, a relative clause or a conjunct. A
# classifier learns from the training documents which of them this corpus marks. That is how it
# learns to skip the *it* of *it rains*.
#
# **Features.** There are three sets: 12 after {cite:t}`soon2001`, 42 after the inventory of BART
# {cite:p}`versley2008,uryupina2011`, and a selected 21 of those. The paper does not say how it
# selected. We train on two thirds of the training documents, scramble each feature in turn on the
# other third, and keep the features whose scrambling hurts most. Ties go to the feature that tells
# more about the answer on its own.
#
# **Learner.** The paper uses Weka's J48. Our tree also splits by entropy, wants two pairs in each
# leaf, and prunes by C4.5's pessimistic error estimate at a confidence of 0.25. It differs in three
# ways. It uses information gain, not gain ratio. It splits a feature's values into two groups, not
# into a branch each. And it replaces subtrees by leaves, but never raises them.
#
# **Chains.** Training pairs are Soon's. Each mention links to the closest earlier one that the
# classifier gives a probability above one half.
#
# {py:obj}`~corefadapt.lab.PooledDetector` finds the mentions, {py:obj}`~corefadapt.lab.fit_tree` is
# the learner, and {py:obj}`~corefadapt.lab.DomainModels` holds the rest. Here they are on the
# bundled sample. We train on one fold, and resolve a test document with its domain's model and with
# the union's.

# %%
from dataclasses import replace

from corefadapt import load_corpus
from corefadapt.lab import DomainModels, chain_view, cross_validation

example = cross_validation(load_corpus("sample"), folds=3, pooled=True)[0]
key = min(example.test, key=lambda document: len(document.text.words))
example = replace(example, test=[key]).detecting()
(blank,) = example.blank_tests()  # The text with system mentions, and no chains.
small = DomainModels(example.sources, detector=example.detector)

responses = {}
for features, columns in small.feature_sets("tree").items():
    for method, places in ("domain", small.domains[key.domain]), ("union", small.union):
        resolve = small.resolver(places, columns, "tree")
        responses[features, method] = blank.with_labels(resolve(blank).tolist())

# %% tags=["hide-input"]
scores = {name: float(metrics.f1(metrics.compare(key, r), "muc")) for name, r in responses.items()}
table(pd.Series(scores).unstack(sort=False), "MUC F1 (%) on one document", percent=True)
chain_view(key, responses["selected", "union"])

# %% [markdown]
# Those are the chains of the union model with selected features. One document decides nothing, so
# we now do this for every document.
#
# ## The experiment
#
# The paper has one test set for each corpus. Our domains are too small for that, so we
# cross-validate by document. Each fold fits its own detector, selects its own features and trains
# its own models, all without its test documents. The resolvers train on the mentions that the
# fold's detector finds in its training documents. Where a corpus marks no singletons, they are
# dropped before scoring.
#
# The paper compares three corpora that differ in their guidelines and in how distinct their domains
# are. Ours are GUM {cite:p}`zeldes2017`; OntoGUM {cite:p}`zhu2021`, which has the same texts under
# OntoNotes' rules; and MuDoCo {cite:p}`martin2020`, short dialogues with a digital assistant. To
# run on ACE-02, ARRAU or OntoNotes, give your copy as `corpus`.
#
# The function below is the whole study. Its first experiment is the paper's, and the later
# sections explain the others.

# %%
from corefadapt.lab import Draws

FEATURE_SETS, other = ("soon", "all", "selected"), "maxent" if learner == "tree" else "tree"


def domain_or_union(task, experiments, longest_curve):
    models = DomainModels(task.sources, task.seed, task.detector)
    sets = models.feature_sets(learner)

    def trained(experiment, method, places, test, features=FEATURE_SETS, by=learner, own=None):
        """One model for each feature set, to be tried on these test documents."""
        about = {"experiment": experiment, "method": method, "learner": by}
        about["curve_documents"] = len(places) if experiment == "curve" else 0
        for name in features:
            yield about | {"features": name}, models.resolver(places, own or sets[name], by), test

    for domain in models.domains:
        draws, test = Draws(models, domain, distance), [d for d in task.test if d.domain == domain]
        for method, places in ("domain", draws.own), ("union", models.union):
            yield from trained("main", method, places, test)
            if "learner" in experiments:
                yield from trained("learner", f"{other}-{method}", places, test, by=other)
        if "size" in experiments:
            yield from trained("size", "matched-union", draws.matched_union(), test)
        if "selection" in experiments:
            own = models.selected(draws.own, learner)
            yield from trained("selection", "own-selection", draws.own, test, ["selected"], own=own)
        for method, places in draws.merges(merged_domains) if "merge" in experiments else ():
            yield from trained("merge", method, places, test, ["selected"])
        for method, places in draws.curves(longest_curve) if "curve" in experiments else ():
            yield from trained("curve", method, places, test, ["soon", "all"])
        for document in test[:neighbour_tests] if "neighbours" in experiments else ():
            for method, places in draws.neighbourhoods(document):
                yield from trained("neighbours", method, places, [document], ["selected"])


# %% [markdown]
# The other corpora run only beside the default one. {py:obj}`~corefadapt.lab.capped` cuts each of
# their domains to `companion_words`.

# %%
from functools import partial

from corefadapt.lab import capped

used_seeds = run.first_seeds(1)
cut = partial(capped, seed=used_seeds[0], least_documents=2 * fold_count)
corpora = {run.corpus.name: cut(run.corpus, given["domain_words"])}
for name in "ontogum", "mudoco":
    if companion := run.companion(name, partial(cut, words_per_domain=given["companion_words"])):
        corpora[name] = companion

# %%
from corefadapt import Corpus
from corefadapt.lab import PooledDetector, evaluate, marks_singletons, with_found_mentions


def folds(used, seeds):
    finder = PooledDetector() if mentions == "detect" else None
    return [
        replace(t, detector=finder, match=match, drop_singletons=not marks_singletons(t.sources))
        for t in cross_validation(used, fold_count, seeds, pooled=True)
    ]


every, tasks, parts = ["learner", "size", "selection", "merge", "neighbours", "curve"], {}, []
for name, used in corpora.items():
    tasks[name] = folds(used, used_seeds)
    experiments = every if name == run.corpus.name else given["further_experiments"]
    longest = min(map(len, used.by_domain().values())) * (fold_count - 1) // fold_count
    study = partial(domain_or_union, experiments=experiments, longest_curve=longest)
    parts.append(evaluate({"domain or union": study}, tasks[name]))

# The profile's other seeds repeat what the verdicts rest on.
if other_seeds := run.seeds[len(used_seeds) :]:
    study = partial(domain_or_union, experiments=["learner"], longest_curve=0)
    parts.append(evaluate({"domain or union": study}, folds(corpora[run.corpus.name], other_seeds)))
runs = pd.concat(parts, ignore_index=True)

# A method of your own is trained in both ways too, and links the mentions that each fold finds.
found_in = {name: with_found_mentions(own) for name, own in tasks.items()}
both_ways = []
for task in (task for own in found_in.values() for task in own):
    both_ways.append(replace(task, conditions={**task.conditions, "experiment": "yours-union"}))
    for domain, own in Corpus("", task.sources).by_domain().items():
        about = {**task.conditions, "experiment": "yours-domain"}
        test = [document for document in task.test if document.domain == domain]
        both_ways.append(replace(task, sources=own, test=test, conditions=about))
runs = run.with_yours(runs, both_ways, curve_documents=0)
run.save("domain_vs_union", runs)

# %% tags=["hide-input"]
if mentions == "detect":
    spans = pd.DataFrame(
        (name, len(gold.mentions), len(found.mentions), len({*gold.mentions} & {*found.mentions}))
        for name in corpora
        for task in found_in[name]
        for gold, found in zip(task.test, task.blank_tests(), strict=True)
    )
    spans = spans.groupby(0, sort=False).sum().rename_axis(None)
    shares = pd.DataFrame({"precision": spans[3] / spans[2], "recall": spans[3] / spans[1]})
    table(shares, "Mention detection: exact spans in test documents (%)", percent=True)

# %% [markdown]
# ## Domain against union
#
# Each point is the domain models' score less the union model's, averaged over domains. Its line is
# a 95% interval from resampling documents. A hollow point's interval includes zero.

# %%
from itertools import product

from corefadapt.lab import contrast, headline, named, uryupina_claims

by_corpus = {name: results.select(runs, {"corpus": name}) for name in corpora}
main, method_contrast = by_corpus[run.corpus.name], uryupina_claims.method_contrast

main_contrasts = {
    f"{named(name)}, {features}": method_contrast(rows, "domain", "union", features, metric)
    for name, rows in by_corpus.items()
    for features in FEATURE_SETS
}
for name, method in product(corpora, run.yours):
    sides = ({"method": method, "experiment": f"yours-{scope}"} for scope in ("domain", "union"))
    main_contrasts[f"{named(name)}, {method}"] = contrast(by_corpus[name], *sides, metric)

# %% tags=["hide-input"]
comparisons.show_contrasts(main_contrasts, "Domain less union", metric)
say(headline.setting(main, run.corpus, "Other corpora have the first seed. On the first corpus:"))
on_unions = results.select(main, {"experiment": ["main", "yours-union"]})
theirs = {"method": "union", "features": "selected"}
comparisons.show_beside(on_unions, run.yours, theirs, "the union with selected features", metric)

# %% [markdown]
# The next tables are the paper's Table 4. `p` comes from a two-sided sign test on per-document
# scores, with ties left out. As in the paper, two stars mark $p < 0.05$, with no correction for the
# number of tests: expect one cell in twenty to be starred by chance. Fewer than six documents
# cannot reach that level, so there the test is not applicable. The last row pools all documents.

# %% tags=["hide-input"]
for name, rows in by_corpus.items():
    for shown, label in ("muc", "MUC F1"), ("conll", "the CoNLL mean"):
        table(papers.starred(papers.table4(rows, shown)), f"Ours: {label} (%) on {named(name)}")
their_table = papers.paper_table("uryupina_table4")
cells = [f"{100 * row.f1:.2f}{'**' * row.significant}" for row in their_table.itertuples()]
axes = ["corpus", "domain"], ["features", "method"]
cells = their_table.assign(cell=cells).pivot_table("cell", *axes, "first", sort=False)
table(cells.sort_index(level=0, sort_remaining=False), "Theirs: MUC F1 (%) on other corpora")

# %% [markdown]
# ## The three conclusions
#
# The [findings](findings.ipynb#how-a-verdict-is-reached) give the rule behind each verdict. Every
# difference, theirs and ours, is domain less union.

# %% tags=["hide-input"]
verdicts = {}
for name, rows in by_corpus.items() if several_domains else ():
    verdicts[name] = uryupina_claims.conclusions(rows, their_table, metric)
    table(comparisons.claims_table(verdicts[name]), f"Verdicts on {named(name)}")

# %% [markdown]
# ## The feature sets
#
# The second verdict tests only that domain models lose; the matched union below asks why. That
# conclusion also has another half. In the paper, all 42 features did worse than Soon's 12 on two
# corpora of three, and selection won back some or all of the loss. Does that happen here?

# %%
feature_contrasts = {
    f"{named(name)}, {method}: {first} − {second}": contrast(
        rows, {"method": method, "features": first}, {"method": method, "features": second}, metric
    )
    for name, rows in by_corpus.items()
    for method in ("domain", "union")
    for first, second in (("all", "soon"), ("selected", "all"))
}
comparisons.tabulate(feature_contrasts, "Feature sets compared", metric)

# %% tags=["hide-input"]
on_features = uryupina_claims.feature_claims(main, their_table, metric)
table(comparisons.claims_table(on_features), "Verdicts on the first corpus's domain models")
run.save_claims("domain_vs_union", verdicts.get(run.corpus.name, []) + on_features)

# %% [markdown]
# ## Is it the domain, or the amount of data?
#
# The union always has more data, which the paper does not control for. The *matched union* is a
# random draw from the whole corpus with as many words as the domain. If domain models beat it,
# their data is better word for word. If the whole union beats it, more data helps.


# %%
def contrasts_of(*methods, feature_sets=FEATURE_SETS):
    """Compare each pair of methods, on every corpus that ran them."""
    return {
        f"{first} − {second}: {named(name)}, {features}": method_contrast(
            rows, first, second, features, metric
        )
        for name, rows in by_corpus.items()
        for first, second in methods
        for features in feature_sets
        if {first, second} <= set(rows.method)
    }


matched = contrasts_of(("domain", "matched-union"), ("union", "matched-union"))
comparisons.show_contrasts(matched, "Against a union of the domain's size", metric)

# %% tags=["hide-input"]
trained_on = len(corpora[run.corpus.name]) * (fold_count - 1) / fold_count
ends = {"domain": trained_on / len(run.corpus.domains), "union": trained_on}
on_curves = {"experiment": ["main", "curve"], "features": ["soon", "all"], "seed": [*used_seeds]}
curves = results.select(main, on_curves).copy()
curves["size"] = curves["method"].map(ends).fillna(curves["curve_documents"])
curves["method"] = curves["method"].str.removesuffix("-curve")
curves = curves.drop_duplicates(["method", "size", "features", "document", "seed"])
panels = {
    f"Features: {name}": results.intervals(own, ["method", "size"], metric)
    for name, own in curves.groupby("features", sort=False)
}
show(
    plots.curve_plot(panels, "Training documents", f"{metrics.METRIC_LABELS[metric]} F1", log=True),
    alt="The score against the number of training documents, from the domain or from the union.",
)

# %% [markdown]
# Each curve ends at the model of the main experiment. The detector is the same at every point, so
# the curves show what the resolver alone gains. Bands are 95% intervals over test documents.
#
# ## Another learner, and selection for each domain
#
# The paper saw the same trends with maximum entropy. We repeat the comparison with the other
# learner, on the same three feature sets.
#
# The paper also selected features once for a corpus, and left selection for each domain as future
# work. `own-selection` is a domain model whose features were selected on that domain alone.

# %%
checks = contrasts_of((f"{other}-domain", f"{other}-union"))
checks |= contrasts_of(("own-selection", "domain"), feature_sets=["selected"])
table(comparisons.contrast_table(checks), "Two variations")

# %% [markdown]
# ## The paper's two proposals
#
# The paper ends with two ideas that it does not test. Both use the selected features here.
#
# **Merge a small domain with its neighbours.** We add the domains whose centroids are nearest, by
# all ten indicators of the training documents. The control adds as many words from domains taken in
# random order. *Small* means the half of the domains with the fewest words.
#
# **Build a domain for each document.** We train on the documents nearest to the test document by
# indicators 1 to 7, up to the size of its own domain. The control draws as many words at random.
#
# The paper measured neither, so they get no verdict. To be of use, a proposal must beat the plain
# union as well as its control. With fewer than three domains there is no choice of neighbours, and
# merging is left out.

# %%
proposals = {}
for name, rows in by_corpus.items():
    smaller = uryupina_claims.small_domains(corpora[name])
    for subset, first, control in (
        (results.select(rows, {"domain": smaller}), "merge-nearest", "merge-random"),
        (rows, "nearest-documents", "random-documents"),
    ):
        for second in (control, "union") if first in set(subset.method) else ():
            gap = method_contrast(subset, first, second, "selected", metric)
            proposals[f"{first}, less {second}: {named(name)}"] = gap
comparisons.show_contrasts(proposals, "Each proposal against its rivals", metric)

# %% [markdown]
# ## What this cannot show

# %% tags=["hide-input"]
from corefadapt.lab import count_words

their_words = papers.paper_table("uryupina_table1").query("domain != 'whole'")["tokens"].median()
our_words = count_words(tasks[run.corpus.name][0].sources)
say(
    f"A domain model here trains on about {our_words / len(run.corpus.domains):,.0f} words, and "
    f"the paper's median domain has {their_words:,.0f}. Read our verdicts as being about domains "
    "of our size. [A later chapter](robustness.ipynb#larger-domains) tries larger ones."
)

# %% [markdown]
# This is not a re-run of the paper's experiment. The corpora, the detector and the tree differ, and
# the feature lists are reconstructions. Only the wide intervals cover the choice of domains. None
# covers the choice of training documents, to which trees are sensitive: several `seeds` average
# over it.

# %% tags=["answer", "hide-input"]
if several_domains:
    best_case = verdicts[run.corpus.name][-1]
    advice = comparisons.meaning(
        best_case.judged, "On each domain", "We cannot tell", "On the union"
    )
    size = matched[f"union − matched-union: {named(run.corpus.name)}, selected"]
    say(
        f"**In short. {advice}.** Do domain models beat the union, given selected features? "
        f"{comparisons.judged(best_case)} The union's greater size alone is worth "
        f"{comparisons.points(size.difference)}."
    )

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: how many stars survive a correction?
#
# Table 4 makes many tests. Apply the correction of {cite:t}`holm1979` to its per-domain p-values.
# Put the number that stay under 0.05 in `survivors`.

# %% tags=["solution"] answers="survivors"
from corefadapt.lab import holm

p_values = papers.table4(main, "muc").iloc[:-1].xs("p", axis=1, level=1).to_numpy().ravel()
survivors = (holm(p_values) < papers.ALPHA).sum()
say(
    f"Of {pd.notna(p_values).sum()} tests, {(p_values < papers.ALPHA).sum()} are starred, and "
    f"{survivors} after the correction. Chance alone would star about one test in twenty."
)
