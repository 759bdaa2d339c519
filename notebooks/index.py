# %% [markdown]
# # Domain adaptation for coreference
#
# A resolver works out that *Ada* and *she* are one person. How do you carry it to a new corpus?

# %% tags=["parameters", "remove-input"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% tags=["remove-input", "setup"]
from corefadapt.lab import comparisons, panels, say, start

run = start(corpus, profile, domains, seeds, results_dir, stage="index")
today = [run.load_or_borrow(stage) for stage in ("what_adapts", "what_shifts", "many_sources")]
central = [claim for claim in run.load_claims() if claim.central]
say(run.notice)


# %% tags=["remove-input", "answer"]
def fate(author, words):
    own = [claim for claim in central if claim.paper.startswith(author)]
    if not (lead := next((claim for claim in own if words in claim.statement), None)):
        return "This run did not test that."
    return (
        f"{'This quick run finds' if profile == 'quick' else 'We find'} "
        f"{comparisons.points(lead.judged.difference)} points: {lead.wording}. Of their {len(own)} "
        f"central claims, {sum(c.verdict == 'replicated' for c in own) or 'none'} held."
    )


buys = panels.what_each_buys(*today)
stating, *_, labelling = buys.values()
stated = [100 * gap.difference for gap in stating.values()]
beyond = [100 * (labelling[name].difference - gap.difference) for name, gap in stating.items()]
say(
    "**Yang et al. (2012)** report that choosing a resolver for each document beats training on "
    f"the new domain alone. {fate('Yang', 'Adaptation')}\n\n**Uryupina and Poesio (2012)** report "
    f"that, with selected features, a model for each domain beats one for all. "
    f"{fate('Uryupina', 'selected')}\n\n**Today,** telling a neural network which types and spans "
    f"a corpus marks gains {min(stated):z.0f} to {max(stated):z.0f} points. {list(buys)[-1]} "
    f"adds {min(beyond):z.0f} to {max(beyond):z.0f} more."
)

# %% tags=["remove-input"]
panels.show_panels(buys)
say(f"*{panels.CAPTION} {run.borrowing}".strip() + "*")

# %% [markdown]
# ## Ways in
#
# - **Read.** [Findings](findings.ipynb) is the study in ten minutes, and says how to cite it. If
#   coreference is new to you, start with [the primer](primer.ipynb).
# - **Re-execute.** One command puts [your method](../book/manual/published.md#a-method-of-your-own)
#   beside the published ones, and computes only yours.
# - **Adapt a model.** [Five steps](../book/manual/adapting.md#the-procedure) take the ready model
#   to your texts and your guidelines.
# - **Teach.** There are [a lecture with slides, and a lab](../book/instructors.md), and every
#   chapter has exercises.
