"""The stages of the study, each a notebook, and the order in which they may run."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefadapt.errors import check_choice


@dataclass(frozen=True)
class Stage:
    """A notebook that waits for those in `after`, to use their results or what they cached.

    Its `parts` run whenever it does. `cost` is a rough share of the whole, in per cent, and only
    decides what starts first.
    """

    name: str
    cost: int = 1
    after: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()


_BEYOND = ("beyond_ranker", "beyond_transfer", "beyond_ensemble", "what_adapts", "what_to_label")
_CHAPTERS = (
    Stage("primer"),
    Stage("corpus_stats"),
    Stage("ensemble_creation", 5),
    Stage("cross_domain_learning", 6, after=("ensemble_creation",)),
    Stage("within_domain", 15, after=("cross_domain_learning",)),
    Stage("adaptation", 2, after=("within_domain",)),
    Stage("domain_vs_union", 10),
    Stage("robustness", 15, after=("adaptation", "domain_vs_union")),
    Stage("beyond_ranker", 40),
    Stage("beyond_transfer", 10, after=("beyond_ranker",)),
    Stage("what_adapts", 15, after=("beyond_transfer",)),
    Stage("what_to_label", 10, after=("what_adapts",)),
    Stage("beyond_ensemble", 4, after=("adaptation", "beyond_ranker")),
    Stage("beyond", after=_BEYOND, parts=_BEYOND),
    Stage("error_analysis", 3, after=("adaptation",)),
    Stage("network"),
    Stage("recipes", 2),
)
_ALL_CHAPTERS = tuple(stage.name for stage in _CHAPTERS)
RESULT_STAGES = ("within_domain", "adaptation", "domain_vs_union", "beyond")
_REPORTED = (*RESULT_STAGES, *_BEYOND, "ensemble_creation", "cross_domain_learning")

STAGES = (
    *_CHAPTERS,
    Stage("findings", after=_REPORTED),
    Stage("lecture", after=_REPORTED),
    Stage("run_record", after=(*_ALL_CHAPTERS, "findings", "lecture")),
    Stage("index", after=_REPORTED),
)


def select(stages: Sequence[Stage], only: Sequence[str]) -> list[Stage]:
    """The stages named, with their parts, in the book's order; all of them if none is named."""
    for name in only:
        check_choice("stage", name, [stage.name for stage in stages])
    wanted = {*only, *(part for stage in stages if stage.name in only for part in stage.parts)}
    return [stage for stage in stages if not only or stage.name in wanted]


def longest_chain(stage: Stage, stages: Sequence[Stage]) -> int:
    """The cost of a stage and of the dearest line of stages that wait for it."""
    waiting = [longest_chain(later, stages) for later in stages if stage.name in later.after]
    return stage.cost + max(waiting, default=0)
