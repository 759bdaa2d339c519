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
from corefadapt.lab import panels, say, start

run = start(corpus, profile, domains, seeds, results_dir, stage="index")
today = [run.load_or_borrow(stage) for stage in ("what_adapts", "what_shifts", "many_sources")]
central = [claim for claim in run.load_claims() if claim.central]
say(run.notice)


# %% tags=["remove-input", "answer"]
def fate(author):
    verdicts = [claim.wording for claim in central if claim.paper.startswith(author)]
    each = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    return (
        f"Their central claims{' in this quick run' * (profile == 'quick')}: {each or 'not run'}."
    )


buys = panels.what_each_buys(*today)
stating, *_, labelling = buys.values()
beyond = {
    name: gap.difference - stating[name].difference
    for name, gap in labelling.items()
    if name in stating
}
say(
    f"**Yang et al. (2012)** choose a resolver for each document. {fate('Yang')}\n\n"
    f"**Uryupina and Poesio (2012)** prefer a model for each domain to one for all. {fate('Ury')}"
    f"\n\n**Today,** with a neural network, first state the corpus's guidelines: that gains up to "
    f"{100 * max(gap.difference for gap in stating.values()):.0f} points. {list(buys)[-1]} then "
    f"adds {100 * min(beyond.values()):z.0f} to {100 * max(beyond.values()):z.0f}."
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
