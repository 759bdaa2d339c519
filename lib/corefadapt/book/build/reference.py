"""The manual's lists of parameters, which are written from the notebooks."""

import re
from collections import Counter
from collections.abc import Iterable

from corefadapt.book.chapter.parameters import Parameter, assignment

PARAMETERS_MARKER = "<!-- lists of parameters -->"
_SHARED = ("corpus", "profile", "domains", "seeds", "results_dir")


def _entries(parameters: Iterable[Parameter]) -> str:
    return "\n\n".join(
        f"`{assignment(parameter.name, parameter.default)}`\n: "
        + re.sub(r"[*<`$]", r"\\\g<0>", parameter.meaning)
        for parameter in parameters
    )


def parameter_lists(by_stage: dict[str, dict[str, Parameter]]) -> str:
    """Markdown: one list of the parameters that all stages share, and one for each stage."""
    shared = []
    for name in _SHARED:
        versions = [own[name] for own in by_stage.values() if name in own]
        usual = Counter(version.meaning for version in versions).most_common(1)
        shared += [version for version in versions if version.meaning == usual[0][0]][:1]
    sections = [f"## Shared by the stages\n\n{_entries(shared)}"]
    for stage, own in by_stage.items():
        if extra := [parameter for name, parameter in own.items() if name not in _SHARED]:
            link = f"The chapter is {{doc}}`/notebooks/{stage}`."
            sections.append(f"## {stage}\n\n{link}\n\n{_entries(extra)}")
    return "\n\n".join(sections)
