"""A book of three one-cell stages, with the real configuration, for testing the build."""

import shutil

from corefadapt.book.build.stages import Stage
from corefadapt.runtime.resources import ROOT

STAGES = (Stage("first"), Stage("second", after=("first",)), Stage("index"))

_HEAD = """\
# %% [markdown]
# # The {name} stage
#
# Its score is $F_1$. `A chain` of MUC-6 has chain scores. Chains have a score: a chain, or muc.

# %% tags=["parameters"]
corpus = ""  # The corpus.
profile = "quick"  # The profile.
domains = []  # The domains.
results_dir = "_build/results"  # The folder.
{own}

# %%
from pathlib import Path

"""
_FIRST = """\
import sys
print("noise", file=sys.stderr)
assert size < 10, "too large"
Path(results_dir, "first.csv").write_text(str(size))
print(f"size is {size} in {results_dir}")

# %% tags=["solution"]
print("the answer")

# %% tags=["answer"]
from corefadapt.report.display import say
say(f"In short, {size}.")
"""
_SECOND = """\
print("second read", Path(results_dir, "first.csv").read_text(), "with", k)
"""
_INDEX = """\
from corefadapt.report import display
from corefadapt.report import theme
figure, axes = theme.subplots()
axes.plot([1, 2])
display.show(figure, alt='A line: it "rises" <steeply>')
display.say(display.escape("<b>{doc}`x` $5$ *a*"))
"""
_GLOSSARY = """\
# Glossary

```{glossary}
Chain
  Mentions.

Chain score
  A number.

MUC
  A metric.

Stage
  A notebook.
```
"""


def write_tiny_book(root):
    (root / "notebooks").mkdir(parents=True)
    for name, own, code in (
        ("first", "size = 1  # How large.", _FIRST),
        ("second", "k = [1, 3]  # Neighbours.", _SECOND),
        ("index", "", _INDEX),
    ):
        (root / "notebooks" / f"{name}.py").write_text(_HEAD.format(name=name, own=own) + code)
    shutil.copytree(ROOT / "book" / "_static", root / "book" / "_static")
    shutil.copy(ROOT / "_config.yml", root)
    (root / "book" / "references.bib").write_text("@misc{a, title={A}}\n")
    (root / "book" / "prose.md").write_text(
        "# Prose\n\n<!-- lists of parameters -->\n\n<!-- record of each stage -->\n"
    )
    (root / "book" / "glossary.md").write_text(_GLOSSARY)
    (root / "book" / "manual").mkdir()
    for name in ("installing", "parameters", "published"):
        (root / "book" / "manual" / f"{name}.md").write_text(f"# {name}\n")
    (root / "_toc.yml").write_text(
        "format: jb-book\nroot: notebooks/index\nchapters:\n"
        "- file: notebooks/first\n- file: notebooks/second\n- file: book/prose\n"
        "- file: book/glossary\n- file: book/manual/installing\n- file: book/manual/parameters\n"
        "- file: book/manual/published\n"
    )
    return root
