# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Error analysis
#
# A score says how much is wrong. It does not say what. Which links does a resolver miss, which
# does it invent, and which of those errors does adaptation repair? We list the errors of two
# resolvers link by link. A change of resolver tends to repair some errors and bring in others, and
# the score shows only the balance.
#
# You will learn:
#
# - to turn two partitions into a table of missed and wrong links;
# - to follow one document through the adaptive ensemble;
# - to break errors down by mention type, distance and domain;
# - to tell a net gain from a mere exchange of errors.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
target_documents = 5  # How many documents of the target domain are labelled.
objectives = ["conll"]  # Λ: a metric, or your own as module:function. The first is used.
k = [3]  # The number of neighbours. The first is used.
methods = []  # Your own to compare: each module:Class, a model file or a folder of predictions.

# %% tags=["hide-input"]
import pandas as pd

from corefadapt.lab import comparisons, escape, interactive, plots, say, show, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="error_analysis")
given = run.use(objectives=objectives, k=k)
goal, size = given["objectives"][0], given["k"][0]
run.use(target_documents=target_documents, methods=methods)
say(run.notice)

# %% [markdown]
# ## The experiment
#
# Two resolvers compete. **Best-first** is one mention-pair model, tuned on a few labelled documents
# of the target domain alone. The **adaptive** ensemble of {cite:t}`yang2012` also has the other
# domains, its sources. As in the [adaptation chapter](adaptation.ipynb), each domain is the target
# in turn, and the resolvers are given the gold mentions.

# %%
from corefadapt.lab import (
    AdaptiveEnsemble,
    TargetOnly,
    TunedMentionPair,
    evaluate,
    leave_one_domain_out,
)

compared = {
    "best-first": TargetOnly(TunedMentionPair("best-first", goal)),
    "adaptive": AdaptiveEnsemble(size, goal),
}
tasks = leave_one_domain_out(run.corpus, target_documents, run.seeds)
runs = run.with_yours(evaluate(compared, tasks), tasks)
run.save("error_analysis", runs)
comparisons.show_beside(runs, run.yours, "adaptive", "adaptive", "muc")

# %% [markdown]
# Scores are not enough here, so {py:obj}`~corefadapt.lab.measure` keeps each resolver's chains, and
# {py:obj}`~corefadapt.lab.links.link_tables` turns them into a row for each link.

# %%
from functools import partial

from corefadapt.lab import links, measure


def chains_found(task, method):
    model = task.fit(method)
    labels = [pd.Series(model.predict(d.with_mentions(d.mentions))) for d in task.test]
    return {"label": [label for own in labels for label in own.factorize()[0]]}


tested = [(document, task.seed) for task in tasks for document in task.test]
checked = {
    name: links.link_tables(tested, measure(partial(chains_found, method=method), tasks)["label"])
    for name, method in (compared | run.yours).items()
    if hasattr(method, "fit")
}
gold_links = checked["adaptive"].query("check == 'missed'")
changed = links.changes(checked["best-first"], checked["adaptive"])

# %% tags=["answer", "hide-input"]
kept, repaired, new = ((changed.fate == fate).sum() for fate in ("kept", "repaired", "introduced"))
say(
    f"**In short.** Of a target-only model's {kept + repaired:,} errors, the adaptive ensemble "
    f"repairs **{repaired:,}** and keeps {kept:,}. It also makes **{new:,}** new ones."
)

# %% [markdown]
# ## One document, followed through
#
# To see what is being counted, we turn to the bundled `sample`, whose text is model-written and may
# be shown. The target is fiction, with five labelled stories. Here is best-first on a sixth.

# %%
from corefadapt import load_corpus
from corefadapt.lab import chain_view

(example,) = leave_one_domain_out(load_corpus("sample"), targets=["fiction"])
story, baseline = example.test[0], example.fit(compared["best-first"])
chain_view(story, story.with_labels(baseline.predict(story)))

# %% [markdown]
# ### Errors as links
#
# Best-first is our baseline. We record each of its errors as an (anaphor, antecedent) pair, in the
# manner of {cite:t}`martschat2014`.
#
# - A link is **missed** when a mention has gold antecedents and its predicted chain holds none of
#   them. The pair is the mention and its closest gold antecedent.
# - A link is **wrong** when a mention has predicted antecedents and its gold chain holds none of
#   them. The pair is the mention and the closest one before it in its predicted chain.
#
# A mention put in the wrong chain can be both. The share of gold links missed is exactly one minus
# MUC's recall, and the share of predicted links that are wrong is one minus its precision.
# {py:obj}`~corefadapt.lab.links.link_table` lists them.

# %%
shown = ["check", "anaphor", "antecedent", "anaphor_type", "distance"]
before = links.link_table(story, baseline.predict(story))
table(links.quote_links(before[before.error], story)[shown], "The baseline's errors on the story")

# %% [markdown]
# ### Its neighbours, and the member they choose
#
# The adaptive ensemble holds many mention-pair models, its **members**, for each domain. It sums
# the features of the story's pairs into one vector and finds the $k$ nearest labelled documents. It
# knows how well every member does on those. The member with the highest score on any one of them
# resolves the story.

# %%
ensemble = example.fit(compared["adaptive"])
explanation = ensemble.explain(story)
table(pd.DataFrame(explanation["neighbours"]), "The neighbours, and the chosen member's scores", 2)
explanation["member"]

# %% [markdown]
# ### Try it: choose differently
#
# The figure shows the chosen member's chains, and lets you change how it is chosen. The
# **objective** is the score by which members are judged on the neighbours. With **μ** on, the
# distance to a source's documents counts only the features that were learnt to matter for that
# source; with it off, it counts them all. Neighbours are listed nearest first. Is a story's
# nearest neighbour a story?
#
# Then move the member's threshold **t**. A lower one lets more links through, so chains merge. A
# higher one splits them.

# %%
interactive.choosing(ensemble, example.test[:3])

# %% [markdown]
# ## Where the errors are
#
# One story proves nothing, so we go back to the corpus. Each test document counts once for each
# seed that tests it. `checked` holds each resolver's table of links, and `gold_links` the rows of
# the ensemble's that could be missed.
#
# ### By mention type
#
# A mention is a pronoun, a name, or a nominal: any other phrase, such as "the bridge". In each
# figure, lower is better, and the bars are 95% intervals from resampling documents.

# %% tags=["hide-input"]
alt = "Rates of missed and wrong links under each resolver, by "
show(plots.error_plot(checked, "anaphor_type", "Anaphor"), f"{alt} the type of the anaphor")
rates = links.error_rates(gold_links, ["anaphor_type"]).rate
say(f"The ensemble misses most for the {rates.idxmax()}: {rates.max():.0%} of those links.")

# %% [markdown]
# ### By distance
#
# Distance is the number of sentences from the anaphor back to the antecedent, with 0 for the same
# sentence.

# %% tags=["hide-input"]
show(plots.error_plot(checked, "distance", "Sentences apart"), f"{alt} distance")

# %% [markdown]
# ### By domain

# %% tags=["hide-input"]
show(plots.error_plot(checked, "domain", "Target domain"), f"{alt} target domain")

# %% [markdown]
# ## What adaptation repairs
#
# Two resolvers can have the same error rate and different errors. So we match errors by their
# anaphor. An error of the baseline is **kept** or **repaired**. An error that only the ensemble
# makes is **introduced**. The net gain is the repaired less the introduced.

# %%
for by in "anaphor_type", "distance":
    table(links.count_changes(changed, ["check", by]), f"From best-first to adaptive, by {by}")

# %% [markdown]
# ## What this shows, and what it cannot
#
# Read the two kinds of error together. Lowering a threshold repairs missed links and introduces
# wrong ones without any new knowledge, and a wrong link counts as repaired when it is merely
# dropped. Only a fall in both is a plain gain.
#
# Every member has the same features. Choosing among them can change how those features are
# weighed, but cannot supply what they lack, such as knowing that "the crossing" is a bridge.
#
# Links are MUC's view, with its blind spot: one wrong link that merges two long chains counts the
# same as one between two singletons. The counts pool all documents, so long ones weigh more. The
# groups overlap, too: pronouns tend to be near their antecedents, so an effect of distance may be
# an effect of type. For a test of the overall difference, see the
# [adaptation chapter](adaptation.ipynb).
#
# ## Exercises
#
# ### Exercise 1: both ends of the link
#
# Group the ensemble's missed links by the type of the anaphor *and* of the antecedent. Is the pair
# with the highest rate also the one with the most errors? Which would you work on first? Put its
# two types in `first_job`, as in `("name", "pronoun")`, and run the check that follows.

# %% tags=["solution"]
both_ends = links.error_rates(gold_links, ["anaphor_type", "antecedent_type"])
table(both_ends, "Missed links by both types (rate and interval in %)", percent=True)
hardest, first_job = both_ends.rate.idxmax(), both_ends.errors.idxmax()
say(
    f"{'Yes' if hardest == first_job else 'No'}. The highest rate is for a {hardest[0]} that "
    f"refers back to a {hardest[1]}. The most errors, {both_ends.errors.max():,} of "
    f"{both_ends.errors.sum():,}, are for a {first_job[0]} that refers back to a {first_job[1]}. "
    "Work on those first: the score depends on the number of errors, and a high rate on a rare "
    "kind of link costs little."
)

# %% tags=["hide-cell"] mystnb={"code_prompt_show": "Show check"}
missed = gold_links.groupby(["anaphor_type", "antecedent_type"], observed=True).error.sum()
interactive.check(globals(), first_job=missed.idxmax())

# %% [markdown]
# ### Exercise 2: distance, with type held fixed
#
# Far links may look hard, or easy, only because few of them are pronouns'. Make the figure by
# distance again for pronouns alone. Does distance still matter? Put the share of pronouns' links
# that the ensemble misses at two sentences or more, from 0 to 1, in `far_pronouns`.

# %% tags=["solution"]
pronouns = {method: rows[rows.anaphor_type == "pronoun"] for method, rows in checked.items()}
own = gold_links[gold_links.anaphor_type == "pronoun"]
(near_all, far_all), (near_pronouns, far_pronouns) = (
    (rows.error[rows.distance <= "1"].mean(), rows.error[rows.distance > "1"].mean())
    for rows in (gold_links, own)
)
if len(own):
    show(
        plots.error_plot(pronouns, "distance", "Sentences apart"),
        alt="Rates of missed and wrong links by sentence distance, for pronouns alone",
    )
if pd.isna(far_pronouns - near_pronouns):
    say("This corpus lacks either near or far links of pronouns, so it cannot tell.")
else:
    gap, overall = far_pronouns - near_pronouns, far_all - near_all
    say(
        f"Over all types, the ensemble misses {near_all:.0%} of the near links (the same sentence "
        f"or the one before) and {far_all:.0%} of the far ones. For pronouns alone it misses "
        f"{near_pronouns:.0%} and {far_pronouns:.0%}. "
        + (
            "With the type held fixed, distance makes under five points of difference."
            if abs(gap) < 0.05
            else f"So far links are {'harder' if gap > 0 else 'easier'} even within one type, and "
            + (
                "the mix of types is not the whole cause."
                if gap * overall > 0
                else "the mix of types had hidden it."
            )
        )
    )

# %% tags=["hide-cell"] mystnb={"code_prompt_show": "Show check"}
far = gold_links.query("anaphor_type == 'pronoun' and distance not in ['0', '1']")
if len(far):
    interactive.check(globals(), far_pronouns=far.error.mean())

# %% [markdown]
# ### Exercise 3: the stubborn errors
#
# Find the links that both resolvers miss in the stories of `example.test`, and put their number in
# `both_miss`. Read them, and sort them by what a resolver would need to know.

# %% tags=["solution"]
from corefadapt.lab import describe

found = []
for document in example.test:
    old, new = (links.link_table(document, m.predict(document)) for m in (baseline, ensemble))
    rows = links.changes(old, new).query("fate == 'kept' and check == 'missed'")
    person = describe(document.text, document.mentions).person[rows.anaphor]
    found.append(links.quote_links(rows, document).assign(person=person))
stubborn = pd.concat(found, ignore_index=True)
both_miss = len(stubborn)

stubborn["need"] = "which nouns can name one thing, or who has been given which name"
stubborn.loc[stubborn.anaphor_type == "pronoun", "need"] = "which candidate fits the sense"
stubborn.loc[stubborn.person < 3, "need"] = "who is speaking, and to whom"
say(f"Both resolvers miss {both_miss} links. A rough sort, by the anaphor's form, gives this.")
for need, rows in stubborn.groupby("need"):
    first = rows.iloc[0]
    say(
        f"For {len(rows)}, such as *{escape(first.anaphor)}* for *{escape(first.antecedent)}*, a "
        f"resolver must know **{need}**."
    )
say("The features say little about these things, and a choice among members cannot add to them.")

# %% tags=["hide-cell"] mystnb={"code_prompt_show": "Show check"}
misses = (
    links.link_table(d, baseline.predict(d)).query("check == 'missed'").error
    & links.link_table(d, ensemble.predict(d)).query("check == 'missed'").error
    for d in example.test
)
interactive.check(globals(), both_miss=sum(rows.sum() for rows in misses))
