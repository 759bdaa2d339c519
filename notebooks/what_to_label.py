# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What should one label?
#
# Labelling is the expensive part of adapting. Is it better to mark the chains of a little text, or
# only the mentions of more? And does it matter which text?
#
# You will learn:
#
# - how to compare two kinds of annotation at equal effort;
# - how to choose text without its labels, and how to test that against chance.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Each draws the labelled text. Empty means one draw in quick, and five in full.
results_dir = "_build/results"  # Where result tables are written.
labelled_words = 5000  # How many words of each target have their chains marked.
target_documents = None  # If given, mentions and chains are compared on so many documents instead.
metric = "conll"  # The metric of the figures and comparisons.
mention_cost = 0.5  # The time to mark a document's mentions, as a share of that for its chains.
target_corpora = []  # Names or paths. Empty: litbank and, in full, mudoco, ontogum and craft.
test_words = 0  # Words tested in each target corpus. 0 means 3,000 in quick and all in full.
# english, a model file, train or none. Empty: none in quick, and in full english for GUM.
network = ""
methods = []  # Your own to compare: each module:Class, or a folder of predictions.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.lab import comparisons, contrast, escape, headline, holm, results, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="what_to_label")
run.use(labelled_words=labelled_words, target_documents=target_documents, metric=metric)
run.use(test_words=test_words, network=network, mention_cost=mention_cost, methods=methods)
named_targets = run.use(target_corpora=target_corpora)["target_corpora"]
say(run.notice)

# %% [markdown]
# ## Mentions, or chains?
#
# {cite:t}`gandhi2023` timed their annotators, and found marking mentions nearly twice as fast as
# marking chains. We take that as the cost, so the same afternoon buys the chains of some text or
# the mentions of twice as much. The source, the targets and their test sets are those of
# {doc}`what_adapts`, from {py:obj}`~corefadapt.lab.shifts_of`. The quick profile takes LitBank
# alone, unless you name others.
#
# Chains show whether a corpus marks singletons, and spans alone do not. So
# {py:obj}`~corefadapt.lab.Continued` tells that convention to the model that gets only mentions.
# Both arms then have it, and the network gets pseudo-singletons in both. Without chains, the ranker
# adapts only its detector.

# %%
from dataclasses import replace

from corefadapt.lab import AdaptedDetector, evaluate, resolvers_of, shifts_of

resolvers = resolvers_of(run, network)
best = list(resolvers)[-1]
named_targets = named_targets or ([run.companion("litbank")] if run.is_tour else ())
shifts = shifts_of(run, named_targets, test_words=test_words)


def bought(cost, draws):
    if target_documents:
        return shifts.labelling(round(target_documents / cost), draws=draws)
    return shifts.spending(round(labelled_words / cost), draws=draws)


arms = []
for name, own in resolvers.items():
    draws, spans_only = 5 if name == "network" else 3, replace(own, mentions_only=True)
    arms.append(evaluate({"chains": own}, bought(1, draws), resolver=name))
    arms.append(evaluate({"mentions": spans_only}, bought(mention_cost, draws), resolver=name))
# A method of your own is given the chains. If it only links, it gets the adapted ranker's mentions.
effort = run.with_yours(pd.concat(arms), bought(1, 3), AdaptedDetector(), resolver="ranker")

# %% tags=["hide-input"]
say(shifts.notice)
if small := [
    t.target for t in bought(1, 1) if t.labelled in [m.labelled for m in bought(mention_cost, 1)]
]:
    say(f"**Both arms got the same text on {escape(', '.join(small))},** so effort is not equal.")
gaps = {
    f"{name}: {target}": contrast(rows, "mentions", "chains", metric)
    for (name, target), rows in effort.groupby(["resolver", "domain"])
}
comparisons.show_contrasts(gaps, "Mentions alone, less chains", metric)
say(headline.setting(effort))
beside_ranker = results.select(effort, {"resolver": "ranker"})
comparisons.show_beside(beside_ranker, run.yours, "chains", "the ranker with chains", metric)

# %% [markdown]
# The comparison flatters mentions on a target without singletons. There a phrase is marked only if
# it is in a chain, which an annotator cannot know without following the chains.
#
# ## Which text?
#
# Each rule spends the same number of words, with {py:obj}`~corefadapt.lab.first_words`. `random` is
# the draw used so far. `uncertain` reads six times the budget, and takes the documents whose links
# the source model is least sure of. `openings` spreads the budget, and takes at most 500 words of
# each document.

# %%
from collections import defaultdict
from functools import partial

from scipy.stats import entropy

from corefadapt.lab import first_words


def doubt(model, document):
    """The mean entropy of a mention's antecedent, or of its having none, in nats."""
    chances = defaultdict(list)
    for link in model.links(document, "detect", any_language=True):
        chances[tuple(link["anaphor"])].append(link["probability"])
    entropies = [entropy([*own, max(0, 1 - sum(own))]) for own in chances.values()]
    return sum(entropies) / max(len(entropies), 1)


def choices(task, resolver, words, looked_at):
    source, candidates = resolver.fit(task.sources), first_words(task, looked_at).labelled
    by_doubt = sorted(candidates, key=lambda document: -doubt(source, document))
    for rule, chosen in (
        ("uncertain", first_words(replace(task, labelled=by_doubt), words)),
        ("openings", first_words(task, words, each=500)),
    ):
        yield {"method": rule, **chosen.conditions}, resolver.fit(task.sources, chosen.labelled)


sizes = {
    "words": labelled_words,
    "looked_at": (2 if run.profile == "quick" else 6) * labelled_words,
}
rules = {"rules": partial(choices, resolver=resolvers[best], **sizes)}
pools = shifts.spending(25 * labelled_words, draws=3)
by_chance = evaluate({"random": resolvers[best]}, shifts.spending(labelled_words, draws=3))
picked = pd.concat([by_chance, evaluate(rules, pools)]).assign(resolver=best, experiment="choice")
run.save("what_to_label", pd.concat([effort.assign(experiment="effort"), picked]))

# %% tags=["hide-input"]
by_rule = {
    f"{rule}: {target}": contrast(rows, rule, "random", metric)
    for rule in ("uncertain", "openings")
    for target, rows in picked.groupby("domain")
}
comparisons.show_contrasts(by_rule, "Chosen less random text", metric)
say(headline.setting(picked))

# %% [markdown]
# Dialogues are shorter than 500 words, so on MuDoCo `openings` is the random draw. In the quick
# profile `uncertain` reads twice the budget. {cite:t}`yuan2022` choose single spans and not whole
# documents, and weigh what a label teaches against the cost of reading. Our rules are much coarser
# than theirs.
#
# ## What this cannot show
#
# - The cost of mentions is another study's, measured on other annotators and texts. Correcting a
#   model's output may cost less than either kind of annotation.
# - The comparisons are many and the draws few, so trust the corrected p-values over one interval
#   that just clears zero.
# - A few targets cannot show whether anything foretells the gain on a fifth. Once you have labelled
#   some text, `corefadapt adapt --estimate` cross-validates on it.

# %% tags=["answer", "hide-input"]
own = {name.partition(": ")[2]: gap for name, gap in gaps.items() if name.startswith(best)}
ahead = {side: [t for t in own if comparisons.direction(own[t]) == side] for side in (-1, 1)}
chains, spans = (escape(", ".join(targets)) or "no target" for targets in ahead.values())
buy = f"For the {best}, chains are clearly the better buy on {chains}, and mentions on {spans}."
corrected = holm([gap.p_value for gap in by_rule.values()])
wins = sum(gap.low > 0 and p < 0.05 for gap, p in zip(by_rule.values(), corrected, strict=True))
say(
    f"**In short.** {'This run cannot compare the two at equal effort.' if small else buy} "
    f"Choosing the text clearly beats a random draw in {wins} of {len(by_rule)} tries."
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: if mentions were no cheaper
#
# Suppose that `mention_cost = 1`: the same text, with and without its chains. What are the chains
# themselves worth to the ranker, in the first draw?

# %% tags=["solution"]
ranker = resolvers["ranker"]
both = {"chains": ranker, "mentions": replace(ranker, mentions_only=True)}
worth = contrast(evaluate(both, bought(1, 1)), "chains", "mentions", metric)
say(
    f"The chains change its score by {comparisons.change(worth)}. Any gain is what the extra text "
    "has to make up. A loss suggests that its linker fits a little text too closely."
)

# %% [markdown]
# ### Exercise 2: why count words?
#
# Had every rule been given five documents, one that picks the longest would look good. How many
# documents does each rule take for the same words?

# %% tags=["solution"]
taken = picked.pivot_table("target_documents", "domain", "method")
table(taken, "Documents labelled, as a mean over the draws")
say("A document is no unit of effort. Words are nearer, and an annotator's minutes nearer still.")
