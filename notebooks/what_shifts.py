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
# between corpora aside for this reason. We measure it, with [the network](network.ipynb).
#
# You will learn:
#
# - how to separate two causes with a two-by-two design;
# - why the design needs a cell in which nothing changes.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the labelled text. Empty means as many as draws says.
results_dir = "_build/results"  # Where result tables are written.
metric = "conll"  # The metric of the figures and comparisons.
labelled_words = 5000  # How many words are labelled in each cell of the two-by-two.
draws = {"quick": 1, "full": 5}  # How many times those words are drawn.
train_documents = {"quick": 16, "full": 0}  # How many of the train split are used. 0 means all.
test_share = 0.3  # The share that is tested, of a corpus with no test split.
most_tested = 500  # The most documents that are tested in one cell.
test_words = {"quick": 3000, "full": 0}  # About how many of their words are tested. 0 means all.
network = ""  # Each half trains a network of its own. With none, a build shows the published page.
methods = []  # Your own to compare: each module:Class, a model file or a folder of predictions.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.lab import comparisons, headline, metrics, results, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="what_shifts")
run.use(metric=metric, labelled_words=labelled_words, network=network, methods=methods)
sizes = run.use(draws=draws, train_documents=train_documents)
testing = run.use(test_share=test_share, most_tested=most_tested, test_words=test_words)
say(run.notice)

# %% [markdown]
# ## Two by two
#
# We halve the genres, into spoken and written where the corpus has both, and train a network on as
# many words of each half's train split. Each is then adapted and tested in four ways: on its **own
# genres** or the **new** ones, and under its **own guidelines** or **OntoGUM's**. All else is
# equal.
#
# - The budget of words and the draws are the same, from {py:obj}`~corefadapt.lab.shifts_of`.
# - Every cell is tested on the same held-out texts, with found mentions and without singletons. No
#   model has learnt from these texts under either set of guidelines.
# - The first cell is the control: further labels from the source's own domain.

# %%
from dataclasses import replace
from itertools import product

from corefadapt import Corpus
from corefadapt.lab import count_words, first_words, own_split, shifts_of

SPOKEN = {"conversation", "court", "dialogue", "interview", "podcast", "speech", "vlog"}
side = {name: "spoken" if name in SPOKEN else "written" for name in run.corpus.domains}
if len(set(side.values())) == 1:
    side = {name: f"half {place % 2 + 1}" for place, name in enumerate(side)}


def halves(documents):
    names = sorted(set(side.values()))
    return {name: [d for d in documents if side.get(d.domain) == name] for name in names}


home, ontogum = own_split(run.corpus, sizes["train_documents"]), run.companion("ontogum")
other = "other" if ontogum else "made-up"
guidelines = {"own": run.corpus, other: ontogum or [d.without_singletons() for d in run.corpus]}


def cells(words, seeds):
    size = min(map(count_words, halves(home.sources).values()))
    for (taught, own), rules in product(halves(home.sources).items(), guidelines):
        sources = first_words(replace(home, labelled=own), size).labelled
        targets = [Corpus(name, tuple(own)) for name, own in halves(guidelines[rules]).items()]
        for task in shifts_of(run, home.sources, targets, **testing).spending([words], seeds):
            about = {"genres": "own" if task.target == taught else "new", "guidelines": rules}
            about |= task.conditions | {"resolver": "network", "experiment": "two-by-two"}
            yield replace(task, sources=sources, conditions=about, drop_singletons=True)


# %%
from corefadapt.lab import AdaptedDetector, evaluate, marks_singletons

counted = [len(own) for part in (home.sources, home.test) for own in halves(part).values()]
if possible := len(counted) == 4 and min(counted) > 1 and marks_singletons(run.corpus):
    afresh, drawn = replace(run.network(network), stored=""), run.first_seeds(sizes["draws"])
    before = evaluate({"source-only": afresh}, cells(0, drawn[:1]))
    after = evaluate({"continued": afresh}, cells(labelled_words, drawn))
    ours = pd.concat([*(before.assign(seed=seed) for seed in drawn), after])
    # A method of your own gets the first draw.
    crossed = run.with_yours(ours, list(cells(labelled_words, drawn[:1])), AdaptedDetector())
    run.save("what_shifts", crossed)

# %% tags=["hide-input"]
from corefadapt.lab import contrast, two_by_two

answer = "The two-by-two is left out: it needs singletons, and genres that make two halves."
if possible:
    comparisons.show_contrasts(two_by_two.gains(ours, metric), "The gain from labels", metric)
    say(headline.setting(ours))
    effects = {n: comparisons.change(c) for n, c in two_by_two.effects(ours, metric).items()}
    own, new = ({"method": "source-only", "guidelines": "own", "genres": g} for g in ("own", "new"))
    cost = contrast(ours, new, own, metric)
    answer = (
        f"Beyond what labels add when nothing changes, they add {effects['guidelines']} under "
        f"{other} guidelines, and {effects['genres']} in new genres. Before any label, new genres "
        f"change the score by {comparisons.change(cost)}."
    )
    for method in run.yours:
        gaps = two_by_two.gains(crossed, metric, method, "continued")
        comparisons.show_contrasts(gaps, f"{method} against the continued network", metric)
say(answer)

# %% [markdown]
# Scores under different guidelines cannot be compared, but gains can. Without OntoGUM at hand, the
# other guidelines are made up, and merely drop the singletons. Adapting to guidelines without
# singletons also lowers the threshold for mentions, and [the next
# chapter](what_adapts.ipynb#other-ways-to-use-the-same-labels) measures that alone.
#
# {cite:t}`porada2024` warn that a drop between corpora measures differences in how coreference was
# defined as much as a failure to generalise. A phrase that one corpus marks and another leaves out
# is not a harder phrase. {doc}`what_adapts` asks how to teach the difference.
#
# ## What this cannot show
#
# - The two-by-two has one change of guidelines and one of text. Both are mild beside a move to
#   biomedical articles, where the two cannot be told apart.
# - Each half's source model was trained once, and its draws overlap. The genres of the labelled
#   text are mixed, as those of the test are.

# %% tags=["answer", "hide-input"]
say(f"**In short.** {answer}")

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: the scores behind the gains
#
# Tabulate each cell's score before and after labels. Which of them may be compared?

# %% tags=["solution"]
if possible:
    scores = results.mean_scores(ours, metric, ["guidelines", "genres", "method"])
    table(scores.unstack(sort=False), f"{metrics.METRIC_LABELS[metric]} F1 (%)", percent=True)
say("Those under the same guidelines: other guidelines make another key, which may be easier.")

# %% [markdown]
# ### Exercise 2: do labels change which phrases are marked?
#
# Count the mentions that each model proposes, for each one that the key has.

# %% tags=["solution"]
if possible:
    counts = ours.groupby(["guidelines", "method"])[["key_mentions", "response_mentions"]].sum()
    proposed = counts["response_mentions"] / counts["key_mentions"]
    table(proposed.unstack(), "Mentions proposed, for each marked one", 2)
say("A ratio far from 1 shows that the model and the key disagree on what counts as a mention.")
