# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The record of this run
#
# What the results were computed from, and how long they took. With the same checksums, parameters,
# versions and kind of processor, a run should give the same tables. [Another processor may move
# them a little](../book/departures.md#limits).

# %% tags=["parameters", "remove-cell"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: all, five seeds. published: full, reused.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.

# %% tags=["remove-input"]
from corefadapt.lab import record, say, start, table

run = start(corpus, profile, domains, seeds, results_dir, stage="run_record")
say(run.notice)

# %% [markdown]
# ## Corpora
#
# A checksum is the start of a SHA-256 digest of the documents as they were read: words, syntax,
# mentions and chains.

# %% tags=["remove-input"]
table(record.checksums(run.corpus), f"The domains of {run.corpus.name}")
if sources := record.sources(run):
    say(f"Downloads are pinned to these commits, and each file is checked.\n\n{sources}")

# %% [markdown]
# ## Parameters and run times
#
# A parameter that is not listed had its [default](../book/manual/parameters.md).

# %% tags=["remove-input"]
say(f"Seeds: {', '.join(map(str, run.seeds))}.")
if build := record.read_build(run.results_dir):
    table(record.stage_times(build), "The stages of the build that made this page")
    say(record.describe_build(build))
else:
    say("No times were recorded. `corefadapt book` records them for the stages that it runs.")

# %% [markdown]
# ## The code behind each page
#
# A stage can be run and published alone, so pages may come from different commits. "dirty" means
# that the checkout had uncommitted changes. The digest covers the library's computing code, its
# lexicons and the versions of its numeric libraries. Under the published profile this is the code
# that drew the page, and [the stored results](../book/manual/published.md) may be older. The
# minutes are elapsed time, and depend on what was reused, the jobs and what else was running.
#
# <!-- code of each stage -->

# %% [markdown]
# ## Hardware and versions

# %% tags=["remove-input"]
table(record.machine(), "The machine that built this page")
table(record.versions(), "Software")
