# %% [markdown]
# # Domain adaptation for coreference: a lecture
#
# What can you tell a model, and what must you show it?

# %% [markdown] tags=["notes"]
# {download}`Open the slides </downloads/slides.html>`, which are made from this page. Each small
# heading is a slide, and the grey text is the speaker's notes. The figures are those of the run
# that built this book. [The plan](../book/instructors.md#the-lecture-60-minutes) gives the aims and
# the lab.

# %% tags=["parameters", "remove-input"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% tags=["remove-input", "notes", "setup"]
from corefadapt.lab import comparisons, escape, named, plots, results, say, show, start

run = start(corpus, profile, domains, seeds, results_dir, stage="lecture")
NOT_RUN = "The chapter behind this slide was not part of this run."
SOURCE = f"Computed on {escape(named(run.corpus.name))}, with the {profile} profile."
SOURCE += " The sample is model-labelled." if run.corpus.name == "sample" else ""
say(run.notice)

# %% [markdown]
# ## Mentions and chains (0–8)
#
# ### Who is “she”?
#
# *Ada Byrne rang her brother from the station. He said that it was raining, and she laughed.*
#
# > **Ask.** Which phrases name the same thing?

# %% [markdown] tags=["notes"]
# Take answers, and write the groups on the board. Everyone agrees at once, and nobody can say quite
# how they knew.

# %% [markdown]
# ### Mentions make chains

# %% tags=["remove-input"]
from corefadapt.lab import chain_view, parse

story = parse("""
[Ada Byrne|ada] rang [[her|ada] brother|tom] from [the station].
[He|tom] said that it was raining, and [she|ada] laughed.
""")
chain_view(story)

# %% [markdown]
# > **Ask.** Is the “it” of “it was raining” a mention?

# %% [markdown] tags=["notes"]
# No: it refers to nothing. Name the terms: mention, entity, chain. *The station* is a singleton,
# and *her* nests inside *her brother*. Point at a mention to light its chain.

# %% [markdown]
# ### Someone chose what to mark
#
# - One corpus marks every entity.
# - Another leaves out those that are named once.
# - A third marks only people, places and the like.

# %% [markdown] tags=["notes"]
# These are GUM, OntoGUM and LitBank. Ask which phrases of the story each would mark. Keep the point
# for the last part: guidelines are nowhere in the text.

# %% [markdown]
# ## From pairs to chains (8–20)
#
# ### A resolver in four steps

# %% tags=["remove-input"]
steps = {
    "1. Make pairs": "(Ada Byrne, she)  (the station, she)",
    "2. Describe each": "Same gender? How far apart?",
    "3. Classify each": "0.9    0.1",
    "4. Join them into chains": "{Ada Byrne, her, she}",
}
show(plots.flow(steps), alt=f"Four steps, one after another: {'; '.join(steps)}.")

# %% [markdown] tags=["notes"]
# There are too many partitions to score, so we ask a small question many times. The two
# probabilities are made up. Students build exactly this in the lab.

# %% [markdown]
# ### Most pairs do not corefer
#
# *Ada Byrne, her brother, her, the station, He, she*
#
# Train on each mention's **closest** antecedent, and on the mentions in between.
#
# > **Ask.** Which training pairs does “she” give?

# %% [markdown] tags=["notes"]
# One positive pair, with *her*. Then two negative ones, with *the station* and *He*. A mention with
# no antecedent gives none.

# %% [markdown]
# ### Pairs can disagree
#
# **A:** *Ms Byrne*
#
# **B:** *Byrne*
#
# **C:** *he*
#
# > **Ask.** A matches B, and B matches C, but A clashes with C. What now?

# %% [markdown] tags=["notes"]
# A decoder gives each mention at most one antecedent: the closest, or the best. That always makes
# chains, and it does not see the clash. Models that score whole entities do.

# %% [markdown]
# ## Metrics (20–32)
#
# ### MUC counts links
#
# **Key:** {Ada, her, she} {her brother, He} {the station}
#
# **Response:** {Ada, her} {her brother, the station, He, she}
#
# > **Ask.** How many of the key's three links survive?

# %% [markdown] tags=["notes"]
# Two, since Ada's chain is cut once: recall is 2/3. Swap the sides for precision: four links, cut
# twice, 2/4. Work it on the board.

# %% [markdown]
# ### B³ asks each mention
#
# **Key:** {Ada, her, she} {her brother, He} {the station}
#
# **Response:** {Ada, her} {her brother, the station, He, she}
#
# What share of a mention's true chain is in its predicted one?
#
# > **Ask.** What is that share for “she”? And for “He”?

# %% [markdown] tags=["notes"]
# 1/3 for *she* and 1 for *He*. *Ada* and *her* get 2/3 each, and the other two get 1. Recall is the
# mean, 7/9.

# %% [markdown]
# ### Every metric can be fooled
#
# > **Ask.** What does one big chain score? Vote, then regroup.

# %% tags=["remove-input"]
from corefadapt.lab import interactive

interactive.regrouping(story, [0, 1, 0, 1, 1, 1])

# %% [markdown] tags=["notes"]
# Put all six in chain 1: MUC's recall is perfect. Then put all six apart: Rand stays high. So
# report several metrics, beside a baseline.

# %% [markdown]
# ## Domain shift (32–38)
#
# ### Kinds of text differ

# %% tags=["remove-input"]
import pandas as pd

from corefadapt.lab import indicators

marked = [document for document in run.corpus if document.mentions]
forms = pd.DataFrame(map(indicators.indicators, marked), columns=indicators.INDICATORS)
mix = forms.groupby([d.domain for d in marked])[["pronouns", "names", "nominals"]].mean()
mix = mix.sort_values("pronouns")
mix = mix.drop(mix.index[3:-3])  # The three at each end.
show(plots.share_bars(mix, "Share of mentions (%)"), alt="The forms of mentions, by domain.")

# %% [markdown] tags=["notes"]
# This is a shift in the inputs. It can be seen with no model and no chains.

# %% [markdown]
# ### The rule can change too
#
# *“**You** loosen the nut, then **you** lift the wheel.”*
#
# *“Did **you** ring?” “No, did **you**?”*
#
# > **Ask.** Which feature means something else in dialogue?

# %% [markdown] tags=["notes"]
# “Same pronoun.” In a guide it is nearly always right, and in dialogue it fails whenever the
# speaker changes. Define source, target and domain adaptation here.

# %% [markdown]
# ## The adaptive ensemble (38–45)
#
# ### A resolver for each document

# %% tags=["remove-input"]
steps = {
    "Train many resolvers a domain": "with different settings",
    "Score each on every labelled text": "in every domain",
    "Find the new text's nearest": "by features, with learnt weights μ",
    "Use the resolver that won there": "for this text only",
}
show(plots.flow(steps), alt=f"Four steps, one after another: {'; '.join(steps)}.")

# %% [markdown] tags=["notes"]
# This is the method of Yang et al. (2012). The weights μ say which features count towards
# "nearest". Without them, μ = 1, the method is called the grand ensemble.

# %% [markdown]
# ### What must be true for it to work?
#
# A resolver that won on one text must do well on its neighbour.
#
# > **Ask.** Should a story's nearest neighbour be a story?

# %% [markdown] tags=["notes"]
# Not necessarily: the method needs only that they share a best resolver. But the best of so many
# scores on one document is partly luck. Ask what control would show that: a random neighbour, or
# one resolver for all.

# %% [markdown]
# ## Does it replicate? (45–52)
#
# ### What bought the points?

# %% tags=["remove-input"]
if (runs := run.load("better_ensemble")) is not None:
    names = {"adaptive": "The adaptive ensemble", "pooled": "One model of the other domains"}
    gaps = {name: results.contrast(runs, method, "best-first") for method, name in names.items()}
    figure = comparisons.contrast_plot(gaps, "CoNLL points above the target's documents alone")
    show(figure, alt="What the ensemble gains, and what one pooled model does.")
    say(SOURCE)
else:
    say(NOT_RUN)

# %% [markdown] tags=["notes"]
# The paper has only the first row. The second is the baseline that it lacks: one model of all the
# other domains, with no target document. Mentions are gold here.

# %% [markdown]
# ### The paper's claims, tested again

# %% tags=["remove-input"]
tested = {c.statement: c.judged for c in run.load_claims() if c.central and "Yang" in c.paper}
if tested:
    figure = comparisons.contrast_plot(tested, "F1 points, with wide interval")
    show(figure, alt="Our difference and interval for each central claim on the ensemble.")
    say(f"μ weighs the features of a distance. {SOURCE}")
else:
    say(NOT_RUN)

# %% [markdown] tags=["notes"]
# Read one row aloud. Our corpora are not the paper's, so a claim that fails here may hold there.

# %% [markdown]
# ### No evidence is not evidence of none
#
# Suppose that a paper reports a gain of 2 points.
#
# - One replication finds 0, from −0.2 to +0.2.
# - Another finds 0, from −3 to +3.
#
# > **Ask.** How does “inconclusive” differ from “no effect”?

# %% [markdown] tags=["notes"]
# The numbers are made up. Only the narrow interval rules out the paper's effect. The wide one is
# inconclusive.

# %% [markdown]
# ## When adapting pays (52–60)
#
# ### Is it the text, the guidelines or the language?

# %% tags=["remove-input"]
from corefadapt.lab import panels

today = [run.load_or_borrow(stage) for stage in ("what_adapts", "what_shifts", "many_sources")]
found = results.select(today[1], {"experiment": "shifts", "mentions": "detect"})
ways = {"The shift costs": "own", "Labels gain": "continued"}
gaps = {t: comparisons.by_target(found, way, "source-only", by="shift") for t, way in ways.items()}
panels.show_panels(gaps)
say("Small networks, trained on either side of each shift and tested on the new side.")

# %% [markdown] tags=["notes"]
# Take a vote before you show it. The other languages' corpora also have other guidelines.

# %% [markdown]
# ### State, choose or label?

# %% tags=["remove-input"]
panels.show_panels(panels.what_each_buys(*today))
say("Points above a network that follows GUM, on each corpus's own test set.")

# %% [markdown] tags=["notes"]
# Only the last panel trains on your labels. Ask why stating does nothing for some corpora.

# %% [markdown]
# ### What to take away
#
# - State what you can. It costs no labels.
# - Label some text for the rest.
# - Trust a gain only beside a baseline and an interval.
#
# > **Ask.** What can five documents teach that two hundred others cannot?

# %% [markdown] tags=["notes"]
# The guidelines: a fact about the annotators, which no amount of other text holds. In the lab,
# students invent one and try to teach it.
