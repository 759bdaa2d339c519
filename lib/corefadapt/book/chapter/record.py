"""How a run was made: settings, seeds, checksums, run times, hardware and versions."""

import json
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
import psutil

from corefadapt import __version__
from corefadapt.book.chapter.parameters import assignment, declared
from corefadapt.book.chapter.rules import tidy
from corefadapt.book.chapter.run import Run
from corefadapt.data.annotate.deferred import syntax_origins
from corefadapt.data.annotate.model import installed_model
from corefadapt.data.datasets.registry import SOURCES
from corefadapt.data.document import Corpus
from corefadapt.runtime.cache import code_version
from corefadapt.runtime.resources import ROOT
from corefadapt.study.keys import describe
from corefadapt.study.store import About

_PACKAGES = (
    "numpy", "scipy", "pandas", "scikit-learn", "numba", "lightgbm", "liblinear-official", "spacy",
    "ctranslate2", "joblib", "matplotlib", "papermill", "jupytext", "jupyter-book",
)  # fmt: skip
_DIGITS = 16


def checksums(corpus: Corpus) -> pd.DataFrame:
    """Each domain's size, the origin of its syntax, and a digest of its content."""
    parts = {name: Corpus(name, tuple(group)) for name, group in corpus.by_domain().items()}
    return pd.DataFrame(
        [
            (len(part), ", ".join(sorted(syntax_origins(part))), describe(part.documents)[0])
            for part in parts.values()
        ],
        list(parts),
        ["Documents", "Syntax from", "Checksum"],
    )


def sources(run: Run) -> str:
    """A Markdown list of the downloadable corpora that this run may draw on."""
    return "\n".join(
        f"- `{name}`: {source.repository}, commit `{source.commit}`"
        for name, source in SOURCES.items()
        if name == run.corpus.name or not (run.named or run.fallback)
    )


def _recorded(run: Run, stages: Sequence[str]) -> dict[str, About]:
    return {stage: found[1] for stage in stages if (found := run.about(stage))}


def provenance(run: Run, stages: Sequence[str]) -> str:
    """Markdown on how many seeds each of these stages had, and on any setting that was changed."""
    seeds = []
    for stage, about in _recorded(run, stages).items():
        counts = {part: len(own) for part, own in about.get("seeds", {}).items()}
        if len(set(counts.values())) == 1:
            seeds.append(f"`{stage}` {max(counts.values())}")
        elif counts:
            seeds.append(f"`{stage}` " + ", ".join(f"{n} for `{p}`" for p, n in counts.items()))
    counted = f"The number of seeds behind each stage's results: {'; '.join(seeds)}."
    return "\n\n".join(filter(None, [counted * bool(seeds), changes(run, stages)]))


def changes(run: Run, stages: Sequence[str]) -> str:
    """A warning in Markdown if any of these stages ran with other settings than the paper's."""
    lines = []
    for stage, about in _recorded(run, stages).items():
        usual = {n: tidy(n, p.default) for n, p in declared(ROOT, stage).items()}
        changed = [
            f"`{assignment(name, value).replace('`', '')}`"
            for name, value in about["settings"].items()
            if value != usual.get(name) and name != "methods"  # An added method changes no verdict.
        ]
        if changed:
            lines.append(f"- `{stage}` ran with {', '.join(changed)}.")
    return bool(lines) * (
        "**Not all of this rests on the paper's settings,** which are the defaults, "
        "so a verdict here may not be one on the paper's method.\n\n" + "\n".join(lines)
    )


def read_build(results_dir: Path) -> dict[str, Any] | None:
    """What the build recorded of its stages, if it has run any."""
    path = results_dir / "build.json"
    build = json.loads(path.read_text(encoding="utf-8")) if path.is_file() else None
    return build if build and build["stages"] else None


def stage_times(build: dict[str, Any]) -> pd.DataFrame:
    """Each stage's seconds and the parameters that it was given."""
    rows = {
        f"{stage} (earlier build)" if about["kept"] else stage: (
            about["seconds"],
            ", ".join(f"{name} = {value}" for name, value in about["parameters"].items()) or None,
        )
        for stage, about in build["stages"].items()
    }
    return pd.DataFrame(list(rows.values()), list(rows), ["Seconds", "Parameters set"])


def describe_build(build: dict[str, Any]) -> str:
    """The build's elapsed time, and why the stages' times are not a benchmark."""
    return (
        f"Up to this page, the build took {build['seconds'] / 60:.1f} minutes with "
        f"`--jobs {build['jobs']}`{' and a Dask cluster' * build['cluster']}. "
        + "Stages ran two at a time, so their times add up to more. " * (build["jobs"] > 1)
        + "A stage is quicker when its results are published or in the cache."
    )


def machine() -> pd.DataFrame:
    """The processor, cores, memory and system. Nothing here names the host or its user."""
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            processor = named[1]
    facts = {
        "Processor": processor,
        "Cores": joblib.cpu_count(),
        "Memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "System": f"{platform.system()} on {platform.machine()}",
    }
    return pd.Series(facts).to_frame("Value")


def versions() -> pd.DataFrame:
    """Python, corefadapt with a digest of its source, and the libraries behind the results."""
    found = {
        "Python": platform.python_version(),
        "corefadapt": f"{__version__} ({code_version()[:_DIGITS]})",
    }
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    if model := installed_model():
        found["spaCy's model"] = model
    return pd.Series(found).to_frame("Version")
