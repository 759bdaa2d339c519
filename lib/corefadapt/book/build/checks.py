"""Refusing a bad request before any notebook is executed."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from corefadapt.book.build.stages import Stage
from corefadapt.book.chapter.parameters import declared, distribute
from corefadapt.book.chapter.rules import apply_rule, as_domains, as_list
from corefadapt.book.chapter.settings import FALLBACK_NOTICE, check_settings, require_network
from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.datasets import NAMED_CORPORA
from corefadapt.data.document import Corpus
from corefadapt.resolvers.network.encoder.source import EncoderUnavailable
from corefadapt.runtime import parallel
from corefadapt.runtime.terminal import tell
from corefadapt.study.published import Store
from corefadapt.study.tasks import cross_validation, fixed_split, leave_one_domain_out

Values = dict[str, Any]
_PATHS = ("corpus", "encoder", "network")


@dataclass(frozen=True)
class Request:
    """What to execute. `parameters` are as typed, and include any corpus and profile."""

    parameters: dict[str, str] = field(default_factory=dict)
    only: Sequence[str] = ()
    jobs: int = 1
    scheduler: str = ""
    # What is wanted besides the pages: see `account.mode`.
    mode: dict[str, Any] = field(default_factory=dict)


class Checked(NamedTuple):
    """Each stage's values, and why sample stands in for GUM if it does."""

    values: dict[str, Values]
    fallback: str


def _absolute(given: str) -> str:
    path = os.path.expanduser(given)  # noqa: PTH111 (pathlib can raise)
    is_name = given in (*NAMED_CORPORA, "", "none", "train")
    return given if is_name or not Path(path).exists() else str(Path(path).absolute())


def _check_sizes(values: Values, corpus: Corpus) -> None:
    """Make a stage's tasks, which refuse a domain that is too small."""
    protocol = values.get("protocol", "rest")
    if "fold_count" in values and protocol == "paper":
        fixed_split(corpus)
    elif "fold_count" in values:
        cross_validation(corpus, values["fold_count"])
    elif values.get("target_documents"):
        targets = values.get("targets", ())
        leave_one_domain_out(corpus, values["target_documents"], (), targets, protocol)


def check_request(request: Request, root: Path, stages: Sequence[str]) -> Checked:
    """Read the typed parameters for these stages, and refuse any that one of them would."""
    typed, corpus = request.parameters, request.parameters.get("corpus", "")
    # The notebooks run in another folder.
    typed = typed | {name: _absolute(typed[name]) for name in _PATHS if name in typed}
    known = {stage: declared(root, stage) for stage in stages}
    values = distribute(typed, known)
    for own in (own for own in values.values() if "target_corpora" in own):
        own["target_corpora"] = [_absolute(str(each)) for each in as_list(own["target_corpora"])]
    profile = typed.get("profile", "quick")
    settings = check_settings(corpus, profile, typed.get("domains"), typed.get("seeds"))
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
        if profile == "published":
            Store(root / "data" / "results", stage).check()
    if request.scheduler:
        parallel.connect(request.scheduler).close()
    # Parsed and cached once here, or two stages side by side would both do it.
    ensure_syntax(settings.corpus)
    return Checked(values, settings.fallback)


def can_run(stage: Stage, request: Request) -> bool:
    """Whether to run a stage, or else to show it as published for want of the network."""
    profile, network = request.parameters.get("profile", "quick"), request.parameters.get("network")
    if not stage.needs_network or (profile == "published" and network is None):
        return True
    try:
        if profile == "quick" and network is None and stage.name not in request.only:
            raise EncoderUnavailable("the quick book has no network; `-p network english` adds it")
        require_network(network or "")
    except EncoderUnavailable as error:
        if network not in (None, "none"):
            raise
        tell(f"Not running {stage.name}: {error}")
        return False
    return True
