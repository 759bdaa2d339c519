# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Domain adaptation for coreference
#
# *Ada checked the engine. Then the pilot climbed in, and she was gone.* A program that works out
# that *Ada*, *the pilot* and *she* are one person is a **resolver**. It learns from text in which
# people have marked the answers, and does worse on a new collection, with other text and other
# rules for marking.
#
# **What can you just tell it, and what must you show it, at what cost in labels?**

# %% tags=["parameters", "remove-input"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% tags=["remove-input"]
from corefadapt.lab import headline, label_curves, results, say, start

run = start(corpus, profile, domains, seeds, results_dir, stage="index")
runs, crossed = run.load_or_borrow("what_adapts"), run.load_or_borrow("what_shifts")
crossed = results.select(crossed, {"method": ["source-only", "continued"]})
label_curves.show_curves(label_curves.curves(runs))
say(
    ":::{div} result-caption\nScores run from 0 to 100, each panel by its own rules, and bands are "
    f"95% intervals. {headline.setting(results.select(runs, {'experiment': 'budget'}))} The "
    f"controlled test has its own: {headline.setting(crossed)} {run.borrowing or run.notice}\n:::"
)

# %% tags=["remove-input"]
from corefadapt.lab import contrast, escape, two_by_two

rows = results.select(runs, {"experiment": "ways", "method": ["stated", "stated+continued"]})
ways = dict(list(results.select(runs, {"experiment": "ways"}).groupby("domain")))
told = {name: contrast(own, "stated", "source-only") for name, own in ways.items()}
shown = [contrast(own, "stated+continued", "stated").difference for own in ways.values()]
ends = " to ".join(dict.fromkeys(f"{100 * gain:z.0f}" for gain in (min(shown), max(shown))))
target = max(told, key=lambda name: told[name].difference)
telling = "**Telling it** adds nothing in this run: that takes guidelines with rules on types."
if told[target].low > 0:
    telling = (
        f"**Tell it** which kinds of thing to mark: on {escape(target)} that adds "
        f"{100 * told[target].difference:.0f} points, with no labels."
    )
extra = {name: 100 * gain.difference for name, gain in two_by_two.effects(crossed).items()}
rules = "made-up" if "made-up" in set(crossed["guidelines"]) else "new"
say(
    f"{telling} **Show it** the rest: {headline.labelled(rows)} then add {ends} points. In a "
    f"controlled test, labels are worth {extra['guidelines']:z.1f} points more under {rules} "
    f"rules, and {extra['genres']:z.1f} more on a new kind of text."
)

# %% [markdown]
# [Say it, or show it?](what_adapts.ipynb#show-it) and [the
# two-by-two](what_shifts.ipynb#two-by-two) have the evidence.

# %% [markdown]
# ## Ways in
#
# ::::{grid} 1 2 2 2
# :gutter: 2
#
# :::{grid-item-card} Read
# Start with [the primer](primer.ipynb). We also rebuilt two methods of 2012 and tested their
# claims: [the findings](findings.ipynb) say which hold.
# :::
#
# :::{grid-item-card} Re-execute, with your method
# One command puts [a method of your own](../book/manual/published.md#a-method-of-your-own) beside
# the published ones, and computes only yours.
# :::
#
# :::{grid-item-card} Adapt a model
# [Five steps](../book/manual/adapting.md#the-procedure) take the ready model to your texts and your
# guidelines.
# :::
#
# :::{grid-item-card} Teach
# There are [a lecture with slides, and a lab](../book/instructors.md), and every chapter has
# exercises.
# :::
# ::::
#
# Each chapter is a notebook, and its numbers were computed by the run that made the page. [The
# record of that run](../book/record.md) gives the versions and times.
