"""What a page that gathers other stages' results says of how those were made."""

from collections.abc import Sequence

from corefadapt.book.chapter.parameters import changed, declared
from corefadapt.book.chapter.rules import for_profile, tidy
from corefadapt.book.chapter.run import Run
from corefadapt.runtime.resources import ROOT


def provenance(run: Run, stages: Sequence[str]) -> str:
    """Markdown on how many seeds each of these stages had, and on any setting that was changed."""
    seeds, changes = [], []
    for stage in stages:
        if not (found := run.about(stage)):
            continue
        counts = {part: len(own) for part, own in found[1].get("seeds", {}).items()}
        if len(set(counts.values())) == 1:
            seeds.append(f"`{stage}` {max(counts.values())}")
        elif counts:
            seeds.append(f"`{stage}` " + ", ".join(f"{n} for `{p}`" for p, n in counts.items()))
        known = declared(ROOT, stage).values()
        usual = {own.name: tidy(own.name, for_profile(own.default, run.profile)) for own in known}
        # An added method changes no verdict.
        if settings := changed(found[1]["settings"] | {"methods": usual.get("methods")}, usual):
            changes.append(f"- `{stage}` ran with {settings}.")
    counted = f"The number of seeds behind each stage's results: {'; '.join(seeds)}."
    warning = (
        "\n\n**Not all of this rests on the paper's settings,** which are the defaults, "
        "so a verdict here may not be one on the paper's method.\n\n" + "\n".join(changes)
    )
    return counted * bool(seeds) + warning * bool(changes)
