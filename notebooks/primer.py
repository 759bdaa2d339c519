# %% [markdown]
# # A primer on coreference
#
# *The mayor thanked the inspectors. She said they had saved the bridge.* You knew at once who
# "she" and "they" were. How can a program know, and how do we tell whether it did well?
#
# A program can learn from labelled text which pairs of phrases go together, and join those pairs
# into groups. We judge its groups against the labelled ones with several scores, because any one
# score can be fooled. And what it learns holds only for text like that which it learnt from, so a
# new kind of text calls for *adapting* it.
#
# This chapter needs Python and basic machine learning, and no linguistics.
#
# You will learn:
#
# - what mentions and chains are;
# - how to build a resolver, the program that finds the chains, step by step;
# - how each metric is worked out, and how each can be fooled;
# - what domain shift is, and what a few labelled documents can do about it.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% tags=["hide-input", "setup"]
import numpy as np
import pandas as pd

from corefadapt.lab import interactive, plots, say, show, start, table, theme

run = start(corpus, profile, domains, seeds, results_dir, stage="primer")
say(run.notice)

# %% [markdown]
# The lessons use `sample`, a small model-written and model-labelled corpus that comes with the
# library. Only the figure of mention forms uses this run's corpus.
#
# ## Mentions and chains
#
# A **mention** is a stretch of words that refers to something: a name, a noun phrase or a pronoun.
# The thing it refers to is an **entity**. The mentions of one entity form a **chain**, and a chain
# of one mention is a **singleton**. Here is a story in a notation that you can type yourself,
# which {py:obj}`~corefadapt.lab.parse` reads.

# %%
from corefadapt.lab import chain_view, parse

story = parse("""
[Ada Byrne|ada] rang [[her|ada] brother|tom] from [the station].
[He|tom] said that it was raining, and [she|ada] laughed.
""")
chain_view(story)

# %% [markdown]
# Mentions can nest: "her" sits inside "her brother", and they are different people. Not every
# pronoun is a mention: the "it" of "it was raining" refers to nothing.
#
# Every mention is in exactly one chain, so the chains are a **partition** of the mentions. We
# store it as one integer label per mention. The numbers mean nothing; only their equality counts.

# %%
[(story.text.quote(m), label) for m, label in zip(story.mentions, story.labels, strict=True)]

# %% [markdown]
# The mentions and labels that come with a corpus are called **gold**: we treat them as the right
# answers. **Coreference resolution** is predicting the labels, and a **resolver** is a program that
# does it. Ours will be given the gold mentions. Finding them in raw text is a separate task,
# **mention detection**, which we meet at the end.
#
# ## A mention-pair resolver
#
# There are far too many partitions to score each one. {cite:t}`soon2001` ask a smaller question
# many times: *do these two mentions corefer?* The later mention is the **anaphor** and the
# earlier one a candidate **antecedent**.
#
# ### Step 1: make training pairs
#
# Most pairs do not corefer, and would swamp the rest. So take each anaphor with its closest true
# antecedent as a positive pair, and with each mention between the two as a negative pair.


# %%
def training_pairs(labels):
    for anaphor, label in enumerate(labels):
        if label in labels[:anaphor]:
            closest = max(m for m in range(anaphor) if labels[m] == label)
            for candidate in range(closest, anaphor):
                yield candidate, anaphor, candidate == closest


words = [story.text.quote(mention) for mention in story.mentions]
pairs = [(words[a], words[b], answer) for a, b, answer in training_pairs(story.labels)]
table(pd.DataFrame(pairs, columns=["candidate", "anaphor", "corefer"]), "The story's pairs")

# %% [markdown]
# ### Step 2: describe each pair
#
# A classifier needs numbers. {py:obj}`~corefadapt.lab.describe` reads the words and their syntax,
# and gives each mention's form, gender, number and so on. A **feature** compares two mentions. It
# never sees the labels. The features below use a few terms of grammar.
#
# - The **head noun** is the word that says what a phrase is about: *bridge* in *the oldest bridge
#   in town*. Phrases with the same head noun often name the same thing.
# - Two phrases are in **apposition** when they stand side by side for one entity: *Owen Pratt, a
#   baker*.
# - An **indefinite** phrase begins with *a*, *an* or *another*.
# - The **subject** is who or what does the action: *Ada* in *Ada rang her brother*.
# - **Number** is singular or plural, and people and animals are **animate**.

# %%
from corefadapt.lab import Determiner, Kind, Role, describe


def features(about, candidate, anaphor):
    def same(values):
        return values[candidate] == values[anaphor]

    def clash(values):  # 0 means unknown, which clashes with nothing.
        return values[candidate] != 0 and values[anaphor] != 0 and not same(values)

    pronoun = about.kind[anaphor] == Kind.PRONOUN.value
    return {
        "same head noun": not pronoun and same(about.head_lemma),
        "same pronoun (he, him, his)": pronoun and same(about.pronoun_family),
        "anaphor is a pronoun": pronoun,
        "anaphor is indefinite": about.determiner[anaphor] == Determiner.INDEFINITE.value,
        "candidate is a subject": about.role[candidate] == Role.SUBJECT.value,
        "genders clash": clash(about.gender),
        "numbers clash": clash(about.number),
        "only one is animate": clash(about.animacy),
        "one holds the other": about.parent[anaphor] == candidate,
        "in apposition": about.apposition[anaphor] == candidate,
        "sentences apart": min(about.sentence[anaphor] - about.sentence[candidate], 4),
    }


# %% [markdown]
# ### Step 3: train a classifier
#
# We train on half of each domain's documents and keep the other half for testing. The split is
# by document: pairs from one document are too alike to test each other.

# %%
from sklearn.linear_model import LogisticRegression

from corefadapt import load_corpus


def fit(documents):
    rows, answers = [], []
    for document in documents:
        about = describe(document.text, document.mentions)
        for candidate, anaphor, answer in training_pairs(document.labels):
            rows.append(features(about, candidate, anaphor))
            answers.append(answer)
    return LogisticRegression(max_iter=1000).fit(pd.DataFrame(rows, dtype=float), answers)


sample = load_corpus("sample").by_domain()
training = {domain: documents[::2] for domain, documents in sample.items()}
testing = {domain: documents[1::2] for domain, documents in sample.items()}
classifier = fit([document for group in training.values() for document in group])

# %% tags=["hide-input"]
weights = pd.Series(classifier.coef_[0], classifier.feature_names_in_).sort_values()
figure, axes = theme.subplots()
axes.barh(weights.index, weights, color=np.where(weights > 0, theme.BLUE, theme.ORANGE))
axes.set(xlabel="Weight (log-odds)")
show(figure, alt="Bars of the classifier's weight for each feature, from most to least favourable")

# %% [markdown]
# Look at the weight of *anaphor is indefinite*. A phrase such as *a bridge* usually brings in
# something new, so you might expect it to count strongly against coreference. But in step 1 a
# mention with no antecedent makes no training pairs. The only indefinites that the classifier meets
# as anaphors are those that do corefer, as in *Owen Pratt, a baker*.
#
# ### Step 4: turn pairs into chains
#
# The pairs' answers need not agree: A may match B, and B match C, while A clashes with C. A
# **decoder** settles this by giving each anaphor at most one antecedent, among the candidates whose
# probability passes a threshold $t$. **Closest-first** takes the nearest of them. **Best-first**
# {cite:p}`ng2002` takes the most probable. With no such candidate, the mention starts a new chain.


# %%
def resolve(document, classifier, threshold=0.5, decoder="best-first"):
    about, size = describe(document.text, document.mentions), len(document.mentions)
    anaphors, candidates = np.tril_indices(size, -1)
    rows = [features(about, a, b) for a, b in zip(candidates, anaphors, strict=True)]
    chance = np.zeros((size, size))
    chance[anaphors, candidates] = classifier.predict_proba(pd.DataFrame(rows, dtype=float))[:, 1]

    labels = list(range(size))
    for anaphor in range(size):
        nearest_first = np.flatnonzero(chance[anaphor] > threshold)[::-1]
        if len(nearest_first):
            best = chance[anaphor, nearest_first].argmax() if decoder == "best-first" else 0
            labels[anaphor] = labels[nearest_first[best]]
    return labels


unseen = testing["news"][0]
chain_view(unseen, unseen.with_labels(resolve(unseen, classifier)))

# %% [markdown]
# That is a whole resolver. Look at its errors, and ask what it would have needed to know. The
# study's resolvers have the same four steps, with more features and another classifier.
#
# ## Scoring a partition
#
# The gold partition is the **key** and the predicted one is the **response**. Accuracy on labels
# is meaningless, since the labels are arbitrary. The field has several metrics instead. We work
# each on the story's six mentions, for a response that has lumped four of them together.
#
# - **Key:** {Ada Byrne, her, she}, {her brother, He}, {the station}
# - **Response:** {Ada Byrne, her}, {her brother, the station, He, she}
#
# **Recall** asks how much of the key the response found, and **precision** how much of the response
# is right. One is the other with key and response swapped, and **F1** is their harmonic mean.
#
# **MUC** {cite:p}`vilain1995` counts links. A chain of $n$ mentions needs $n - 1$ links, and loses
# one for each extra piece that the other side cuts it into. The key needs three links and Ada's
# chain is cut once, so recall is $2/3$. The response has four links and its long chain is cut
# twice, so precision is $2/4$.
#
# **B³** {cite:p}`bagga1998` asks, for each mention, what share of its key chain is in its response
# chain. That is $2/3$ for *Ada Byrne* and *her*, $1/3$ for *she*, and $1$ for the other three.
# Recall is the mean, $7/9$. The other way round, the shares are $1$ for *Ada Byrne* and *her*,
# $2/4$ for *her brother* and *He*, and $1/4$ for the other two. Precision is $7/12$.
#
# **CEAF-e** {cite:p}`luo2005` pairs key and response chains one to one, as well as it can. A pair
# earns twice the mentions that it shares, over the sum of its two sizes. Ada's pair earns $4/5$,
# her brother's earns $4/6$, and the station is left over. Recall divides the sum by the key's three
# chains, $22/45$, and precision by the response's two, $11/15$.
#
# **LEA** {cite:p}`moosavi2016` finds the share of each chain's pairs that stay together, and
# weights it by the chain's size. A singleton earns 1 only if it stays alone. The key's chains
# keep $1/3$, $1$ and $0$, so recall is $3/6$. The response's keep $1$ and $1/6$, so precision is
# $4/9$.
#
# **BLANC** {cite:p}`recasens2011` scores the pairs that corefer and those that do not, and takes
# the mean. Recall is the mean of $2/4$ and $6/11$, and precision that of $2/7$ and $6/8$.
#
# The **CoNLL score** {cite:p}`pradhan2012` is the mean of MUC, B³ and CEAF-e. Its F1, like BLANC's,
# is the mean of its parts' F1. Check the fractions against
# {py:obj}`~corefadapt.lab.metrics.count` and {py:obj}`~corefadapt.lab.metrics.score`.

# %%
from corefadapt.lab import metrics

lumped = [0, 1, 0, 1, 1, 1]  # One label for each mention, in reading order.
counts = metrics.count(story.labels, lumped)
worked = {
    metrics.METRIC_LABELS[metric]: metrics.score(counts, metric)._asdict()
    for metric in ("muc", "b3", "ceafe", "lea", "blanc", "conll")
}
table(pd.DataFrame(worked).T, "The worked example", digits=3)

# %% [markdown]
# Two more metrics are one number each, as long as both sides have the same mentions. **CEAF-m** is
# the share of mentions that the paired chains have in common, $4/6$. The **Rand index**
# {cite:p}`rand1971` is the share of all pairs that the response gets right, $8/15$.
#
# ### Try it: regroup the mentions
#
# Mentions with the same number are in one chain. The figure starts from the response above. Repair
# it one mention at a time. Then put all six together, and then all six apart: which metrics are
# kindest to each?

# %%
interactive.regrouping(story, lumped)

# %% [markdown]
# ### Fooling the metrics
#
# Why so many? Each has a blind spot. Here are three "resolvers" that never read the text, beside
# ours. Counts add up across documents, so we sum them and score once.

# %%
test_documents = [document for group in testing.values() for document in group]


def total_counts(documents, resolver):
    return sum(metrics.count(document.labels, resolver(document)) for document in documents)


def f1_scores(counts):
    return {
        label: metrics.score(counts, metric).f1 for metric, label in metrics.METRIC_LABELS.items()
    }


blind = {
    "every mention alone": lambda document: np.arange(len(document.mentions)),
    "one big chain": lambda document: np.zeros(len(document.mentions), int),
    "neighbours in twos": lambda document: np.arange(len(document.mentions)) // 2,
}
resolvers = blind | {"our resolver": lambda document: resolve(document, classifier)}
scores = pd.DataFrame({n: f1_scores(total_counts(test_documents, r)) for n, r in resolvers.items()})
table(scores.T, "F1 (%) on the sample's test documents", percent=True)

# %% tags=["hide-input"]
alone, merged = scores["every mention alone"], scores["one big chain"]
say(f"One chain earns {merged['MUC']:.0%} on MUC, and linking nothing {alone['Rand']:.0%} on Rand.")

# %% [markdown]
# | Metric | Its blind spot |
# |---|---|
# | MUC | Merging two chains of any size costs one link, and singletons count for nothing. |
# | B³ | Every mention is in its own chain, so linking nothing has perfect precision. |
# | CEAF-m | A chain that is left unpaired earns nothing, even if all its links are right. |
# | CEAF-e | A singleton weighs as much as the main character. |
# | LEA | One missed link in the middle of a long chain costs half its credit. |
# | Rand | Nearly all pairs do not corefer, so saying "no" to all of them is nearly always right. |
# | BLANC | Half the score comes from those easy pairs. |
#
# So report several metrics, always beside a baseline, and say whether singletons were scored.
#
# ## Domain shift
#
# A **domain** is a kind of text: news, dialogue, fiction. A classifier assumes that its test data
# look like its training data. **Domain shift** is when they do not, and it comes in two forms.
# The *inputs* can change: dialogue is full of pronouns. And the *rule* can change: in a manual
# "you" stays one person, but in a dialogue it changes with every turn.
#
# We train our resolver on one domain and test it on each.

# %%
classifiers = {domain: fit(documents) for domain, documents in training.items()}


def conll(model, documents, **options):
    counts = total_counts(documents, lambda document: resolve(document, model, **options))
    return metrics.score(counts, "conll").f1


transfer = pd.DataFrame(
    {
        target: {source: conll(model, documents) for source, model in classifiers.items()}
        for target, documents in testing.items()
    }
)

# %% tags=["hide-input"]
grid = 100 * transfer.rename_axis(index="Trained on", columns="Tested on")
show(plots.heat_map(grid, "CoNLL F1 (%)", 1), alt="CoNLL scores by training domain and test domain")
wins = (transfer.idxmax() == transfer.columns).sum()
say(f"A domain's own classifier, in bold, is the best one for {wins} of the {len(transfer)}.")

# %% [markdown]
# Compare cells within a column: columns differ because some domains are simply harder. Each cell
# rests on five short documents, so a gap of a few points may be chance. The later chapters use
# more text and give intervals.
#
# A shift in the inputs can be seen without training anything. Here is the mix of mention forms in
# this run's corpus.

# %% tags=["hide-input"]
from corefadapt.lab import indicators

marked = [document for document in run.corpus if document.mentions]
forms = pd.DataFrame(map(indicators.indicators, marked), columns=indicators.INDICATORS)
mix = forms.groupby([d.domain for d in marked])[["pronouns", "names", "nominals"]].mean()
bars = plots.share_bars(mix.sort_values("pronouns"), "Share of a document's mentions (%)")
show(bars, alt="Stacked bars of the share of pronouns, names and nominals by domain")

# %% [markdown]
# ### Try it: adapt to new guidelines
#
# Labelling chains is slow, so a new domain rarely has more than a few labelled documents.
# **Domain adaptation** asks how to combine those few from the **target** domain with the many
# from other, **source** domains.
#
# The sharpest shift is often in the **guidelines**, the rules that a corpus's makers followed.
# LitBank marks only some kinds of entity, such as people and places, and OntoGUM marks no
# singletons. All of the sample follows one set of guidelines, so we make such a shift ourselves.
# We relabel the fiction to mark only its *characters*: people who are mentioned more than once.
# A word list decides who is a person, and makes a few mistakes.

# %%
from dataclasses import replace

from corefadapt.lab import SemanticClass


def is_marked(chain, about):
    return len(chain) > 1 and SemanticClass.PERSON in about.semantic_class[chain]


def relabel(document):
    about, labels = describe(document.text, document.mentions), np.array(document.labels)
    kept = [m for m in range(len(labels)) if is_marked(np.flatnonzero(labels == labels[m]), about)]
    new = document.with_mentions(document.mentions[m] for m in kept).with_labels(labels[kept])
    return replace(new, done=True)  # A sentence with no label has nothing to mark.


# %% [markdown]
# Now we put our small resolver aside for the one that {py:obj}`~corefadapt.train` makes, which also
# finds the mentions. It learns from the other three domains, is adapted on up to five relabelled
# documents, and is tested on five more. Step through the numbers of labelled documents, and scroll
# the text. A *spurious* mention is one that the guidelines do not mark, and an *undetected* one is
# marked but not found.

# %%
from corefadapt import score, train

target = "fiction"
relabelled = [relabel(document) for document in sample[target]]
labelled, held_out = relabelled[:5], relabelled[5:]

source_model = train([d for domain in sample if domain != target for d in sample[domain]])
models = {0: source_model} | {n: source_model.adapt(labelled[:n]) for n in (1, 2, 5)}
responses = {n: [model.resolve(d, "detect") for d in held_out] for n, model in models.items()}
interactive.adapting(held_out, responses)

# %% [markdown]
# If guidelines mark no singletons, as these do not, a model's singletons are left out of its score.


# %%
def conll_of(responses):
    return score(held_out, responses)["conll"]


before, after = (100 * conll_of(responses[n]) for n in (0, 5))
say(f"Five labelled documents take the score from **{before:.1f}** to **{after:.1f}**.")

# %% [markdown]
# We made this shift to be easy to see, and five short test documents make each step uncertain.
# The rest of the book measures adaptation on real corpora, and tests two papers' ways to do it.
#
# ## Exercises
#
# In the notebook that you can download, a cell after each exercise checks your answer.
#
# ### Exercise 1: move the threshold
#
# Resolve the test documents with $t$ = 0.1, 0.3, 0.5, 0.7 and 0.9. Predict first what happens to
# MUC's recall and precision. Put the threshold with the best MUC F1 in `best_t`. Why would it be
# cheating to report its score?

# %% tags=["solution"] answers="best_t"
by_threshold = {}
for t in (0.1, 0.3, 0.5, 0.7, 0.9):
    counts = total_counts(test_documents, lambda d, t=t: resolve(d, classifier, t))
    by_threshold[t] = metrics.score(counts, "muc")._asdict()
by_threshold = pd.DataFrame(by_threshold).T
best_t, low, high = by_threshold.f1.idxmax(), by_threshold.loc[0.1], by_threshold.loc[0.9]
table(by_threshold.rename(index="t = {}".format), "MUC (%) by threshold", percent=True)
say(
    f"A higher threshold makes fewer links. Recall goes from {low.recall:.0%} to "
    f"{high.recall:.0%}, and precision from {low.precision:.0%} to {high.precision:.0%}. F1 is "
    f"best at $t$ = {best_t}, but we learnt that from the test documents, so its score flatters "
    "the resolver. Choose the threshold on documents held out from training."
)


# %% [markdown]
# ### Exercise 2: score by hand
#
# Another response to the story is {Ada Byrne, her, she, He}, {her brother}, {the station}. Work out
# its B³ on paper, and put the two numbers in `b3_recall` and `b3_precision`.

# %% tags=["solution"] answers="b3_recall b3_precision"
b3_recall = (1 + 1 + 1 + 1 / 2 + 1 / 2 + 1) / 6
b3_precision = (3 / 4 + 3 / 4 + 3 / 4 + 1 / 4 + 1 + 1) / 6
say(
    f"Recall is {b3_recall:.2f}: *He* and *her brother* each keep half of their key chain, and the "
    f"others keep all of theirs. Precision is {b3_precision:.2f}: three quarters of the long chain "
    "is right for each of Ada's mentions, and one quarter for *He*."
)

# %% [markdown]
# ### Exercise 3: one error, two prices
#
# A key has two chains of ten mentions and two singletons. One response merges the two long
# chains. Another merges the two singletons. Which metrics give the two the same F1, and why? Put
# their names, as the tables spell them, in the list `tied`.

# %% tags=["solution"] answers="tied"
key = [0] * 10 + [1] * 10 + [2, 3]
mergers = {"long chains merged": [0] * 20 + [2, 3], "singletons merged": [*key[:-1], 2]}
prices = pd.DataFrame({name: f1_scores(metrics.count(key, m)) for name, m in mergers.items()})
table(prices, "F1 (%) after one wrong link", percent=True)
tied = list(prices.index[np.isclose(prices.iloc[:, 0], prices.iloc[:, 1])])
say(
    f"The two errors cost the same under {' and '.join(tied)}. MUC sees one wrong link either way. "
    "CEAF-e weighs every chain alike, and sees two chains of equal size merged either way. The "
    "others count mentions or pairs, and so charge more for merging the long chains, as a reader "
    "would."
)

# %% [markdown]
# ### Exercise 4: a rule that shifts
#
# Pair each *you* or *your* in the sample with the next one in its document. In how-to guides, and
# in dialogue, how often do the two corefer? What one fact about a pair would settle it in dialogue?
# Put the share that corefer in dialogue in `in_dialogue`.

# %% tags=["solution"] answers="in_dialogue"
from itertools import pairwise

rows = []
for document in sample["howto"] + sample["dialogue"]:
    about = describe(document.text, document.mentions)
    quotes = [document.text.quote(mention).lower() for mention in document.mentions]
    for a, b in pairwise(m for m, quote in enumerate(quotes) if quote in ("you", "your")):
        corefer = document.labels[a] == document.labels[b]
        rows.append((document.domain, about.speaker[a] == about.speaker[b], corefer))
yous = pd.DataFrame(rows, columns=["domain", "same speaker", "corefer"])
rate = yous.groupby("domain").corefer.mean()
by_speaker = yous.query("domain == 'dialogue'").groupby("same speaker").corefer.mean()
in_dialogue = rate["dialogue"]
say(
    f"The two corefer {rate['howto']:.0%} of the time in how-to guides, which address one reader, "
    f"and {in_dialogue:.0%} of the time in dialogue. So a resolver that learnt the feature "
    '"same pronoun" from guides trusts it too much in dialogue. What it lacks is who is speaking: '
    f"there the rate is {by_speaker[True]:.0%} when one speaker says both, and "
    f"{by_speaker[False]:.0%} when the speaker changes."
)

# %% [markdown]
# ### Exercise 5: are the sources needed?
#
# Train a model on the five labelled documents alone, and test it as we tested the adapted ones.
# Put its CoNLL score in `target_only`. Does adapting beat both of its ingredients?

# %% tags=["solution"] answers="target_only"
small_model = train(labelled)
target_only = conll_of([small_model.resolve(d, "detect") for d in held_out])
rivals = {"the sources alone": before, "the target alone": 100 * target_only, "adapting": after}
say(
    "The scores are "
    + ", ".join(f"{value:.1f} for {name}" for name, value in rivals.items())
    + f". The best here is **{max(rivals, key=rivals.get)}**. The sources have far more examples "
    "of links, but only the target shows the new guidelines. A claim that adaptation works needs "
    "both of these baselines, and more test documents than five."
)
