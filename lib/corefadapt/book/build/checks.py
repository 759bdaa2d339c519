"""Refusing a bad request before any notebook is executed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from corefadapt.book.chapter.parameters import declared, distribute
from corefadapt.book.chapter.rules import apply_rule, as_domains, as_list
from corefadapt.book.chapter.settings import FALLBACK_NOTICE, check_settings
from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.datasets import NAMED_CORPORA
from corefadapt.data.datasets.registry import SOURCES
from corefadapt.data.document import Corpus
from corefadapt.runtime import cluster
from corefadapt.runtime.terminal import tell
from corefadapt.study.published import Store
from corefadapt.study.tasks import cross_validation, fixed_split, leave_one_domain_out

Values = dict[str, Any]
_PATHS = ("corpus", "encoder", "network")


class Checked(NamedTuple):
    """Each stage's values, why sample stands in for GUM if it does, and a corpus's `download`."""

    values: dict[str, Values]
    fallback: str
    download: str


def _absolute(given: str) -> str:
    path = os.path.expanduser(given)  # noqa: PTH111 (pathlib can raise)
    is_name = given in (*NAMED_CORPORA, "", "none", "train")
    return given if is_name or not Path(path).exists() else str(Path(path).absolute())


def _check_sizes(values: Values, corpus: Corpus) -> None:
    """Make a stage's tasks, which refuse a domain that is too small."""
    protocol = values.get("protocol", "rest")
    if "fold_count" in values:
        fixed_split(corpus) if protocol == "paper" else cross_validation(
            corpus, values["fold_count"]
        )
    elif values.get("target_documents"):
        targets = values.get("targets", ())
        leave_one_domain_out(corpus, values["target_documents"], (), targets, protocol)


def check_request(
    typed: dict[str, str], root: Path, stages: Sequence[str], scheduler: str = ""
) -> Checked:
    """Read the typed parameters for these stages, and refuse any that one of them would."""
    corpus = typed.get("corpus", "")
    # The notebooks run in another folder.
    typed = typed | {name: _absolute(typed[name]) for name in _PATHS if name in typed}
    known = {stage: declared(root, stage) for stage in stages}
    values = distribute(typed, known)
    for own in (own for own in values.values() if "target_corpora" in own):
        own["target_corpora"] = [_absolute(str(each)) for each in as_list(own["target_corpora"])]
    settings = check_settings(
        corpus, typed.get("profile", "quick"), typed.get("domains"), typed.get("seeds")
    )
    if settings.fallback:
        tell(f"{FALLBACK_NOTICE}\n  {settings.fallback}")
    # Checked now, because a stage may not start for many minutes.
    for stage in stages:
        for name, what in (("domains", "domain"), ("targets", "target")):
            if name in values[stage]:
                values[stage][name] = as_domains(typed[name], settings.corpus.domains, what)
        for name, value in values[stage].items():
            apply_rule(name, value, stage, settings.corpus)
        defaults = {name: parameter.default for name, parameter in known[stage].items()}
        _check_sizes(defaults | values[stage], settings.corpus)
        if settings.profile == "published":
            Store(root / "data" / "results", stage).check()
    if scheduler:
        cluster.connect(scheduler).close()
    # Parsed and cached once here, or two stages side by side would both do it.
    ensure_syntax(settings.corpus)
    name = corpus or settings.corpus.name
    return Checked(values, settings.fallback, name if name in SOURCES else "")
