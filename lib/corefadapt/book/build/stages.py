"""The stages of the study, each a notebook, and the order in which they may run."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.study.claims import CLAIMING_STAGES
from corefadapt.study.store import RENAMED


@dataclass(frozen=True)
class Stage:
    """A notebook that waits for those in `after`, to use their results or what they cached."""

    name: str
    after: tuple[str, ...] = ()
    needs_network: bool = False


_TODAY = ("what_shifts", "what_adapts", "many_sources")
# Of the stages that are ready, the earlier starts first, so the longest line of them leads.
STAGES = (
    Stage("ensemble_creation"),
    Stage("cross_domain_learning", ("ensemble_creation",)),
    Stage("within_domain", ("cross_domain_learning",)),
    Stage("adaptation", ("within_domain",)),
    Stage("ranker"),
    Stage("domain_vs_union"),
    Stage("robustness", ("adaptation", "domain_vs_union")),
    Stage("what_shifts", needs_network=True),
    Stage("what_adapts", needs_network=True),
    Stage("many_sources", ("what_adapts",), needs_network=True),
    Stage("your_corpus", needs_network=True),
    Stage("better_ensemble", ("adaptation", "ranker")),
    Stage("primer"),
    Stage("recipes"),
    Stage("error_analysis", ("adaptation",)),
    Stage("lecture", (*CLAIMING_STAGES, "better_ensemble", *_TODAY)),
    Stage("corpus_stats"),
    Stage("network"),
    Stage("findings", (*CLAIMING_STAGES, *_TODAY)),
    Stage("index", (*CLAIMING_STAGES, *_TODAY)),
)


def select(stages: Sequence[Stage], only: Sequence[str]) -> list[Stage]:
    """The stages named, or all of them if none is."""
    for name in only:
        if name in RENAMED:
            raise CorefAdaptError(f"the stage {name} is now {RENAMED[name]}")
        check_choice("stage", name, [stage.name for stage in stages])
    return [stage for stage in stages if not only or stage.name in only]
