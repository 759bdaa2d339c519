# %% [markdown]
# # The corpus and its domains
#
# Domain adaptation assumes that domains differ in ways that matter. Do they here? We describe each
# document by ten ratios, such as its share of pronouns, and ask whether domains lie further from
# one another than documents lie from the middle of their own domain.
#
# You will learn:
#
# - what text each of the book's corpora holds, and what its makers marked;
# - how large each domain is, beside the domains that the two papers used;
# - how ten ratios describe a document's coreference;
# - how to tell a distinct domain from a mere label.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
distance = "euclidean"  # Between indicator vectors: euclidean, cityblock, chebyshev or cosine.

# %% tags=["hide-input", "setup"]
import numpy as np
import pandas as pd

from corefadapt.lab import escape, named, papers, plots, results, say, show, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="corpus_stats")
run.use(distance=distance)
run.save("corpus_stats")
say(run.notice)

# %% [markdown]
# ## The corpora
#
# A **corpus** is a set of documents whose mentions and chains have been marked. The papers' own
# corpora need a licence, so the book uses open ones. Two corpora can differ in their text, and
# also in their *guidelines*: the rules for what to mark.
#
# **GUM** {cite:p}`zeldes2017`, the Georgetown University Multilayer corpus, is the main one. It
# marks entities of every kind, even those that are mentioned once, and has checked syntax. We take
# each of its genres as a domain. Of the less plain names, *bio* is biographies, *court* hearings,
# *speech* political speeches, *voyage* travel guides and *whow* how-to guides.
#
# **OntoGUM** {cite:p}`zhu2021` is GUM's text converted to the guidelines of OntoNotes, a widely
# used licensed corpus. An entity that is mentioned once is not marked, and fewer kinds of link
# count. Going from GUM to OntoGUM changes the guidelines and nothing else.
#
# **LitBank** {cite:p}`bamman2020` has about 2,000 words from each of 100 works of English fiction.
# It marks only people, organisations, vehicles and three kinds of place, and its main characters
# make very long chains. It is one domain.
#
# **MuDoCo** {cite:p}`martin2020` has thousands of short written dialogues between a user and a
# digital assistant. Its domains are the user's tasks: calling, messaging, music, news, reminders
# and weather.
#
# **CRAFT** {cite:p}`cohen2017` is whole biomedical research articles, of which we use the 63 that
# are openly licensed. They are by far the longest documents here, and their entities are genes,
# cells and mice more often than people. Like OntoGUM, it leaves out what is mentioned once. It is
# one domain.
#
# **TNE** {cite:p}`elazar2022` marks short base noun phrases, under one scheme in news, books,
# reviews and forum posts. **NARC** {cite:p}`maehlum2022` is Norwegian, **Democrat**
# {cite:p}`landragin2016` French and **OpenBoek** {cite:p}`vancranenburgh2022` Dutch.
#
# **sample** comes with the library: ten short documents each of dialogue, fiction, how-to guides
# and news, under guidelines close to GUM's. It is model-written and model-labelled, so it serves
# for teaching and supports no finding.
#
# The [manual](../book/manual/formats.md#named-corpora) gives the corpora's sizes, makers and
# licences. The rest of this chapter describes the corpus of this run.
#
# ## How much data there is
#
# A *mention* is a stretch of words that refers to something. The mentions of one *entity* form a
# chain, and an entity that is mentioned once is a *singleton*.
#
# Table 1 of {cite:t}`yang2012` counts each domain's training and test documents. Here is that
# table for this corpus, split in their proportions, and then theirs. A domain of fewer than three
# documents is not split.

# %%
from corefadapt.lab import Task, fixed_split, statistics

grouped = run.corpus.by_domain()
large = run.corpus.select(*(name for name, documents in grouped.items() if len(documents) >= 3))
splits = {name: Task(documents, [], []) for name, documents in grouped.items()}
splits |= {task.target: task for task in fixed_split(large, split_seed=run.seeds[0])}

# %% tags=["hide-input"]
sizes = pd.DataFrame(statistics(run.corpus)["domains"]).T
sizes.insert(0, "train", [len(splits[name].sources) for name in sizes.index])
sizes.insert(1, "test", [len(splits[name].test) for name in sizes.index])
table(results.with_row(sizes, "Total", sizes.sum()), f"Ours: {named(run.corpus.name)}")
yang = papers.paper_table("yang_table1").set_index("domain").rename_axis(None)
table(yang, "Theirs: documents in MUC-6 and ACE 2005 (Yang et al., Table 1)")

# %% [markdown]
# One split leaves a small domain very few test documents. The later chapters cross-validate, so
# that every document is tested.
#
# ## Ten indicators
#
# {cite:t}`uryupina2012` describe a document by ten ratios. The first is mentions per token, and
# the others are per mention. Indicators 2 to 7 take each mention's form and class from the syntax
# and from fixed word lists. Indicators 8 to 10 read the gold chains, so they may be computed on
# training documents only. This chapter counts the annotated mentions.
#
# A domain's *centroid* $c$ is the mean of the {py:obj}`~corefadapt.lab.indicators.indicators` $v_d$
# of its documents. The figure gives each centroid, from the training documents of the split above.

# %%
from corefadapt.lab import indicators

vectors = {
    name: np.array([indicators.indicators(document) for document in split.sources])
    for name, split in splits.items()
}
means = {name: rows.mean(axis=0) for name, rows in vectors.items()}
centroids = pd.DataFrame(means, indicators.INDICATORS).T

# %% tags=["hide-input"]
shown = 100 * centroids.rename_axis(index="Domain", columns="Indicator (%)")
alt = "The ten indicators of each domain, coloured by their distance from the mean over domains."
show(plots.heat_map(shown, "Points from the mean", centred=True), alt)

# %% [markdown]
# ## How uniform is a domain?
#
# The paper's measure is the mean distance from a domain's documents to its centroid:
#
# $$C_{dom} = \frac{1}{|D|} \sum_{d \in D} \lVert v_d - c \rVert.$$
#
# A small value means a uniform domain. The paper does not name its distance. We use the Euclidean
# one unless the `distance` parameter says otherwise. $C_{dom}$ depends on the annotation scheme,
# so compare it only within a corpus. The code is
# {py:obj}`~corefadapt.lab.indicators.homogeneity`.

# %%
everything = np.vstack(list(vectors.values()))
spreads = pd.Series({name: indicators.homogeneity(own, distance) for name, own in vectors.items()})
whole = indicators.homogeneity(everything, distance)

# %% tags=["hide-input"]
ours = results.with_row(spreads.to_frame("C_dom"), "Whole corpus", pd.Series({"C_dom": whole}))
table(ours, f"Ours: the training documents of {named(run.corpus.name)}", digits=2)
theirs = papers.paper_table("uryupina_table1").set_index(["corpus", "domain"])
theirs = theirs.rename(columns={"mean_length": "mean length", "spread": "C_dom"})
table(theirs, "Theirs: ARRAU, ACE-02 and OntoNotes (Uryupina and Poesio, Table 1)", digits=2)

# %% [markdown]
# ## How far apart are the domains?
#
# The paper's Table 3 gives the distance between each two centroids. The dendrogram joins the
# closest groups first, by their mean distance. The code is
# {py:obj}`~corefadapt.lab.indicators.centroid_distances`. With one domain there is nothing to show.

# %%
between = indicators.centroid_distances(vectors, distance)
pairs = between.where(np.triu(np.ones(between.shape, bool), 1)).stack().dropna()

# %% tags=["hide-input"]
if len(pairs):
    alt = "The distances between domain centroids, with a dendrogram that groups the closest."
    show(plots.dendrogram_map(between), alt)
    table(between, "Ours: distances between centroids", digits=2)
theirs = papers.paper_table("uryupina_table3").groupby("corpus").distance
table(theirs.agg(["min", "mean", "max"]), "Theirs, summarised from their Table 3", digits=2)

# %% [markdown]
# ## What this shows
#
# Two domains stand apart if their centroids are further from each other than a typical document is
# from its own. Otherwise their documents mingle, and the two names are little more than labels.

# %% tags=["answer", "hide-input"]
if len(pairs):
    closest, furthest = (" and ".join(map(escape, p)) for p in (pairs.idxmin(), pairs.idxmax()))
    say(
        f"**In short.** Of {len(pairs)} pairs of domains, {(pairs > spreads.mean()).sum()} stand "
        f"apart. The most alike are {closest}, and the least alike are {furthest}."
    )

# %% [markdown]
# The indicators see the mix of mentions and the shape of chains. They see nothing of topic or
# vocabulary. Nor do they show that a difference matters to a resolver: {doc}`domain_vs_union`
# tests that. With few documents, a centroid leans towards each of them, which makes $C_{dom}$ too
# small and the distances between centroids too large.
#
# ## Exercises
#
# ### Exercise 1: documents in the wrong domain
#
# The paper notes that a document can be closer to another domain than to its own. What share of
# the test documents are nearest to their own domain's centroid? Use indicators 1 to 7 only, since
# a test document's chains are unknown. Put the share in `at_home`.

# %% tags=["solution"] answers="at_home"
tests = [document for split in splits.values() for document in split.test]
known = centroids.to_numpy()[:, : indicators.OBSERVABLE]
placed = 0
for document in tests:
    observed = indicators.observable_indicators(document.text, document.mentions)
    nearest = indicators.distances(observed[None], known, distance).argmin()
    placed += centroids.index[nearest] == document.domain
at_home = placed / max(len(tests), 1)
say(
    f"{placed} of {len(tests)} test documents ({at_home:.0%}) are nearest to their own domain, "
    f"where guessing would place {1 / len(centroids):.0%}. Any others would be sent to another "
    "domain's resolver by a method that chooses by these ratios."
)

# %% [markdown]
# ### Exercise 2: does the distance matter?
#
# Find each domain's nearest neighbour under each of the four distances in `indicators.DISTANCES`.
# For how many domains do all four agree? Put the number in `agreed`.

# %% tags=["solution"] answers="agreed"
neighbours = {}
for measure in indicators.DISTANCES:
    gaps = indicators.centroid_distances(vectors, measure)
    neighbours[measure] = {
        name: "".join(indicators.nearest_domains(gaps, name)[:1]) for name in vectors
    }
neighbours = pd.DataFrame(neighbours)
agreed = (neighbours.nunique(axis=1) == 1).sum()
table(neighbours, "Each domain's nearest domain")
say(
    f"All four agree for {agreed} of the {len(vectors)} domains. For any others, the nearest "
    "domain depends on a choice that the paper leaves open."
)
