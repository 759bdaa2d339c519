# %% [markdown]
# # Findings
#
# {download}`This page as a PDF </downloads/findings.pdf>`

# %% tags=["parameters", "remove-input"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% tags=["remove-input", "setup"]
from corefadapt.lab import claims, comparisons, headline, panels, record, results, say, start

run = start(corpus, profile, domains, seeds, results_dir, stage="findings")
adapts, shifts, sources = map(run.load_or_borrow, ("what_adapts", "what_shifts", "many_sources"))
run.save_claims("findings", tested := run.load_claims())
say(record.heading())
say(run.notice)
say("**The verdicts are those of a quick run,** and not the study's." * (profile == "quick"))
say(record.provenance(run, claims.CLAIMING_STAGES))

# %% [markdown]
# ## Abstract

# %% tags=["remove-input"]
by_target, listed, spread = comparisons.by_target, comparisons.listed, comparisons.spread
buys = panels.what_each_buys(adapts, shifts, sources)
found = results.select(shifts, {"experiment": "shifts", "mentions": "detect"})
kinds = found.groupby("kind", sort=False)
costs = {kind: by_target(own, "own", "source-only", by="shift") for kind, own in kinds}
pooled = results.select(sources, {"experiment": "pooled"})
plain, marked = (by_target(pooled, way, "own") for way in ("union", "marked-union"))
linking = by_target(results.select(adapts, {"experiment": "gold"}), "continued", "source-only")
main = panels.at_main_budget(adapts)
words = main["target_words"].max()
saying = by_target(main, "stated-by-rule", "source-only")
showing = by_target(main, "continued", "stated-by-rule")
say(
    "A coreference resolver finds the phrases of a text that name one thing. We rebuilt two "
    "methods of 2012 for adapting one to a new domain, tested their claims on open corpora, and "
    "asked their questions again of a neural network."
)
for paper in dict.fromkeys(claim.paper for claim in tested):
    say(comparisons.summary(paper, [claim for claim in tested if claim.paper == paper]))
each = "; ".join(f"{spread(own)} for {k.lower()}" for k, own in costs.items()).replace("+", "")
say(
    f"**Today.** In points of CoNLL F1, a change costs {each}. (The other languages have other "
    f"guidelines too.) With no labels, stating which types and spans count gains {spread(saying)}. "
    f"Labelling {words:,.0f} words gains {spread(showing)} more, but {spread(linking)} on linking "
    f"alone. Against a network for each corpus, one for all scores {spread(plain)}, or "
    f"{spread(marked)} if it is told which corpus a text is from."
)


def report(author):
    if not (own := [claim for claim in tested if claim.paper.startswith(author)]):
        return say("No chapter on this paper has been run with this corpus, profile and seeds.")
    say(comparisons.linked_claims(sorted(own, key=lambda claim: not claim.central)))
    rows = run.load(own[0].chapter)
    about = f"F1 points. Central claims: the first {sum(claim.central for claim in own)}."
    return say(headline.setting(rows, run.corpus, about))


# %% [markdown]
# ## The adaptive ensemble
#
# {cite:t}`yang2012`, in *Domain adaptation for coreference resolution: an adaptive ensemble
# approach*, train 208 variants of one classifier for each domain. For a new document they find the
# most similar labelled one, and use the variant that did best there. Across domains they also learn
# weights, μ, for what "similar" means. They tested this on ACE 2005 and MUC-6. We reconstruct their
# system, and take the genres of GUM {cite:p}`zeldes2017` as the domains.

# %% tags=["remove-input"]
report("Yang")

# %% [markdown]
# "The tuned model" is the one variant that does best on held-out documents, and "the grand
# ensemble" is the method without μ. Our figure is the mean of their two metrics, and its
# [wide interval](#how-a-verdict-is-reached) allows for all ten tests. Each claim links
# to its chapter, and [a further one](robustness.ipynb) tries every other reading of the paper.
#
# ## Domain or union
#
# {cite:t}`uryupina2012`, in *Domain-specific vs. uniform modeling for coreference resolution*, ask
# whether to train a model for each domain or one on their union. On ACE-02, ARRAU and OntoNotes the
# answer depended on the features. In the first three rows a figure is the domain models' score less
# the union's. Ours is in MUC, and is judged against the mean of their three. Our domains are far
# smaller than theirs, so [another chapter](robustness.ipynb#larger-domains) tries larger ones.

# %% tags=["remove-input"]
report("Uryupina")

# %% [markdown]
# ## The same questions today
#
# Our [network](network.ipynb) finds mentions and links them from bare words, over a frozen RoBERTa
# {cite:p}`liu2019` or its multilingual kin, XLM-R. It first learns from GUM. The English targets
# are OntoGUM (GUM's texts under other guidelines), LitBank (novels), CRAFT (biomedicine), MuDoCo
# (short dialogues) and TNE (news, books and the web). Scores are CoNLL F1, from 0 to 100. Lines are
# 95% intervals, and a gain is "not clear" if its interval holds zero.
#
# ### What does a shift cost?
#
# We train a small network on each side of a shift, and test both on the new side. Then we adapt the
# first with a few labels. [The chapter](what_shifts.ipynb) has the controls. The next section's
# network has learnt from more text, so its gains differ.

# %% tags=["remove-input"]
won = by_target(found, "continued", "source-only", by="shift")
cost = by_target(found, "own", "source-only", by="shift")
panels.show_panels({"The shift costs": cost, "Labels gain": won})
say(headline.setting(found, also="The other languages' corpora have other guidelines too."))

# %% [markdown]
# ### State, choose or label?
#
# A new corpus's guidelines say which types of entity count and where a span ends, so we can
# [state them](what_adapts.ipynb#say-it): filter the network's answers by type, and trim its spans
# by rule. A few labelled documents can choose a known corpus to imitate. Or they can be trained on.

# %% tags=["remove-input"]
panels.show_panels(buys)
say(f"*{panels.CAPTION}*")
say(
    f"Beyond stating and a rule, the labels gain {listed(showing)}. Given the gold mentions, so "
    f"that only linking is left to learn, they gain {listed(linking)}."
)

# %% [markdown]
# ### One source, or many?
#
# We train networks of one size on each of six English corpora and on their union, with and without
# a learnt mark that says which corpus a text is from. [The chapter](many_sources.ipynb) also has
# every source on every target.

# %% tags=["remove-input"]
longer = by_target(pooled, "long-union", "own")
panels.show_panels({"A plain union": plain, "Plain, trained longer": longer, "Marked": marked})
say(headline.setting(pooled, also="Points above the network of that corpus alone."))
if chosen := by_target(sources, "chosen", "first"):
    say(f"Adapting from a chosen corpus, and not always from GUM, gains {listed(chosen)}.")

# %% [markdown]
# ## What to do with a new corpus
#
# 1. **Start from a model that reads its language.** If it follows a known corpus's guidelines,
#    select that corpus with [`--like`](../book/manual/adapting.md#stating-guidelines).
# 2. **State its guidelines,** and compare a few of its spans with the model's. A convention such as
#    "no determiners" takes a few lines to apply.
# 3. **Label some thousands of words, and adapt.** Keep some documents apart, and check the gain on
#    those: [one command](your_corpus.ipynb) does so.
# 4. **If you pool corpora, say which is which.**
#
# ## Limits
#
# - The papers' corpora need a licence, and our features are reconstructions. So "not replicated"
#   means *not found here*, and not that a paper's own experiment was wrong.
# - We have two shifts of text, and one pair of guidelines on the same texts. No corpus separates a
#   language from its guidelines.
# - Each source network was trained once, on a CPU, over a frozen encoder. Fine-tuned systems score
#   higher, and may adapt differently.
# - The way of adapting was designed on these corpora, and revised after test scores had been seen.
#   [Departures and limits](../book/departures.md) lists every difference from the papers.
#
# ## How a verdict is reached

# %% tags=["remove-input"]
say(claims.RULE)

# %% [markdown]
# ## How to cite

# %% tags=["remove-input"]
say(record.bibtex())
