# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Recipes for papermill
#
# How do you ask the study a question of your own? Run one notebook with other parameters.
#
# You will learn:
#
# - how to change the target, the objective, the number of labelled documents and the corpus;
# - how to gather several runs into one plot.
#
# The recipes use `sample`, whatever corpus the rest of the book ran on, so they need no network.
# Add `-p corpus gum` for results that mean something.

# %% tags=["parameters"]
corpus = ""  # A name, file or folder. Empty means gum, or sample if gum cannot be had.
profile = "quick"  # quick: six domains, one seed. full: every domain, five seeds.
domains = []  # The domains to use. Empty means the profile's.
seeds = []  # Empty means the profile's.
results_dir = "_build/results"  # Where result tables are written.
budgets = [2, 5]  # The numbers of labelled target documents in the sweep.

# %% tags=["remove-cell"]
from corefadapt.study.kernel import prepare_kernel

prepare_kernel()

# %% [markdown]
# ## Get the notebooks
#
# This writes them to `lab/`, set to use `sample`.
#
# ```sh
# corefadapt notebooks -o lab
# ```
#
# ## Another target
#
# `-p` sets one [parameter](../book/manual/parameters.md), and a misspelt one is refused. The scores
# go to `adaptation.csv` in `results_dir`.
#
# ```sh
# papermill lab/adaptation.ipynb target.ipynb \
#     -p targets dialogue -p results_dir target
# ```
#
# ## Another objective
#
# The objective is the metric by which members are tuned and chosen. `-y` takes YAML, for lists.
#
# ```sh
# papermill lab/adaptation.ipynb objective.ipynb \
#     -y "{objectives: [lea], k: [1, 2], targets: [news]}" -p results_dir objective
# ```
#
# ## Another budget of labelled documents
#
# ```sh
# papermill lab/adaptation.ipynb budget.ipynb \
#     -p target_documents 3 -p targets news -p results_dir budget
# ```
#
# ## Another corpus
#
# Any file or folder will do. Here a converted copy of `sample` plays the part of yours.
#
# ```sh
# corefadapt convert sample -o mine.conllu
# papermill lab/adaptation.ipynb corpus.ipynb \
#     -p corpus mine.conllu -p targets news -p results_dir corpus
# ```
#
# To see any of these as a page of the book, give the same `-p` options to
# `corefadapt book --only adaptation`.
#
# ## A sweep
#
# From Python, run the notebook once for each budget, and read the counts that it saves.

# %%
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import papermill

from corefadapt.report import theme
from corefadapt.report.display import say, show, table
from corefadapt.study.results import interval
from corefadapt.study.settings import as_list

fixed = {"domains": ["fiction", "news"], "targets": "news", "objectives": "b3", "k": 1}
quietly = {"progress_bar": False, "extra_arguments": ["--IPKernelApp.log_level=ERROR"]}
runs = {}
with tempfile.TemporaryDirectory() as scratch:
    lab = Path(scratch)
    command = [sys.executable, "-m", "corefadapt", "notebooks", "-o", lab]
    subprocess.run(command, check=True, capture_output=True)
    for budget in sorted(map(int, as_list(budgets))):
        folder = lab / f"budget-{budget}"
        parameters = fixed | {"target_documents": budget, "results_dir": str(folder)}
        papermill.execute_notebook(lab / "adaptation.ipynb", None, parameters, **quietly)
        runs[budget] = pd.read_csv(folder / "adaptation_documents.csv")

# %% [markdown]
# A larger budget leaves fewer documents to test on. Compare the runs on those that they all tested.

# %%
common = set.intersection(*(set(frame.document) for frame in runs.values()))
scores = pd.DataFrame(
    [
        (method, budget, *interval(frame[frame.document.isin(common)], {"method": method}, "b3"))
        for method in ("best-first", "adaptive")
        for budget, frame in runs.items()
    ],
    columns=["method", "budget", "B³", "low", "high"],
)

figure, axes = theme.subplots(figsize=(6, 3.2))
for offset, (method, rows) in zip((-0.04, 0.04), scores.groupby("method"), strict=True):
    places, colour = rows.budget + offset, theme.colour(method)
    axes.plot(places, 100 * rows["B³"], "o-" if offset < 0 else "s--", color=colour, label=method)
    axes.vlines(places, 100 * rows.low, 100 * rows.high, color=colour)
axes.set(xlabel="Labelled news documents", ylabel="B³ F1, with 95% interval", xticks=list(runs))
figure.legend(loc="outside upper center", ncols=2)
show(
    figure, alt="B³ of two methods on the sample's news, against the number of labelled documents."
)
table(scores, "The sweep, on sample", percent=True)
say(
    f"Each point rests on {len(common)} short, model-labelled documents and one seed. "
    "The plot shows how to run a sweep, and is not a finding."
)

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: another metric, without another run
#
# The saved counts serve every metric. Tabulate the MUC score of the runs above.

# %% tags=["solution"]
muc = {
    budget: interval(frame[frame.document.isin(common)], {"method": "adaptive"}, "muc")
    for budget, frame in runs.items()
}
muc_table = pd.DataFrame(muc, ["MUC", "low", "high"]).T.rename_axis("budget")
table(muc_table, "The adaptive ensemble", percent=True)

# %% [markdown]
# ### Exercise 2: a paired comparison
#
# Two overlapping intervals do not show that the methods are equal. At the largest budget, compare
# them document by document with `corefadapt.study.results.contrast`.

# %% tags=["solution"]
from corefadapt.report.comparisons import describe
from corefadapt.study.results import contrast

paired = contrast(runs[max(runs)], {"method": "adaptive"}, {"method": "best-first"}, "b3")
say(describe(paired, "the adaptive ensemble", "best-first"))
