"""What a page that gathers other stages' results says of how those were made."""

from collections.abc import Sequence

from corefadapt.book.chapter.parameters import assignment, declared
from corefadapt.book.chapter.rules import for_profile, tidy
from corefadapt.book.chapter.run import Run
from corefadapt.runtime.resources import ROOT
from corefadapt.study.store import About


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
        own = declared(ROOT, stage).items()
        usual = {n: tidy(n, for_profile(p.default, run.profile)) for n, p in own}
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
