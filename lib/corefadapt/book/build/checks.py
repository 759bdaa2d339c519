"""Refusing a bad request before any notebook is executed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from corefadapt.book.build.stages import Stage
from corefadapt.book.chapter.parameters import declared, read_value
from corefadapt.book.chapter.rules import apply_rule
from corefadapt.book.chapter.settings import OWN, check_settings, require_network
from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.document import Corpus
from corefadapt.errors import check_choice
from corefadapt.resolvers.network.encoder.source import EncoderUnavailable
from corefadapt.runtime import parallel
from corefadapt.runtime.terminal import tell
from corefadapt.study.published import Store
from corefadapt.study.tasks import cross_validation, fixed_split, leave_one_domain_out


@dataclass(frozen=True)
class Request:
    """What to execute. `parameters` are as typed, and include any corpus and profile."""

    parameters: dict[str, str] = field(default_factory=dict)
    only: Sequence[str] = ()
    jobs: int = 1
    scheduler: str = ""
    # What is wanted besides the pages: see `account.mode`.
    mode: dict[str, Any] = field(default_factory=dict)
    # `check_request` adds each stage's values, and why sample stands in for GUM if it does.
    values: dict[str, dict[str, Any]] = field(default_factory=dict)
    fallback: str = ""


def _check_sizes(values: dict[str, Any], corpus: Corpus) -> None:
    """Make a stage's tasks, which refuse a domain that is too small."""
    protocol = values.get("protocol", "rest")
    if "fold_count" in values and protocol == "paper":
        fixed_split(corpus)
    elif "fold_count" in values:
        cross_validation(corpus, values["fold_count"])
    elif values.get("target_documents"):
        targets = values.get("targets", ())
        leave_one_domain_out(corpus, values["target_documents"], (), targets, protocol)


def check_request(request: Request, root: Path, stages: Sequence[str]) -> Request:
    """Read the typed parameters for these stages, and refuse any that one of them would."""
    typed = request.parameters
    known = {stage: declared(root, stage) for stage in stages}
    for name in typed:
        check_choice("parameter", name, sorted(set().union(*known.values()) - {"results_dir"}))
    values = {
        stage: {name: read_value(own[name], text) for name, text in typed.items() if name in own}
        for stage, own in known.items()
    }
    profile = typed.get("profile", "quick")
    corpus, _, fallback = check_settings(
        typed.get("corpus"), profile, typed.get("domains"), typed.get("seeds")
    )
    # Checked now, because a stage may not start for many minutes.
    for stage in stages:
        ready = {name: apply_rule(name, own, stage, corpus) for name, own in values[stage].items()}
        _check_sizes({name: own.default for name, own in known[stage].items()} | ready, corpus)
        if profile == "published":
            Store(root / "data" / "results", stage).check()
    if request.scheduler:
        parallel.connect(request.scheduler).close()
    # Parsed and cached once here, or two stages side by side would both do it.
    ensure_syntax(corpus if set(stages) != {OWN} else ())
    return replace(request, values=values, fallback=fallback)


def can_run(stage: Stage, request: Request) -> bool:
    """Whether to run a stage, or else to show it as published for want of the network."""
    profile, network = request.parameters.get("profile", "quick"), request.parameters.get("network")
    if not stage.needs_network or (profile == "published" and network is None):
        return True
    try:
        if profile == "quick" and network is None and stage.name not in request.only:
            raise EncoderUnavailable("the quick book has no network; `--only` runs this stage")
        # The language of a reader's own corpus decides which encoder it needs.
        require_network(network or ("multilingual" if stage.name == OWN else ""))
    except EncoderUnavailable as error:
        if network not in (None, "none"):
            raise
        tell(f"Not running {stage.name}: {error}")
        return False
    return True
