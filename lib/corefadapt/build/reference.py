"""The manual's tables of parameters, written from the notebooks' parameters cells."""

import json
from collections import Counter
from collections.abc import Iterable

from nbformat import NotebookNode

from corefadapt.build.parameters import Parameter, declared

PARAMETERS_MARKER = "<!-- tables of parameters -->"
_SHARED = ("corpus", "profile", "domains", "seeds", "results_dir")


def _table(parameters: Iterable[Parameter]) -> str:
    rows = ["| Parameter | Default | Meaning |", "|---|---|---|"]
    for parameter in parameters:
        value = parameter.default
        default = json.dumps(value) if isinstance(value, str | list) else value
        meaning = parameter.meaning.replace("|", r"\|").replace("<", r"\<")
        rows.append(f"| `{parameter.name}` | `{default}` | {meaning} |")
    return "\n".join(rows)


def parameter_tables(sources: dict[str, NotebookNode]) -> str:
    """Markdown: one table for the parameters that all stages share, and one for each stage."""
    by_stage = {stage: declared(notebook) for stage, notebook in sources.items()}
    shared = []
    for name in _SHARED:
        versions = [own[name] for own in by_stage.values() if name in own]
        usual = Counter(version.meaning for version in versions).most_common(1)
        shared += [version for version in versions if version.meaning == usual[0][0]][:1]
    sections = [f"## Shared by the stages\n\n{_table(shared)}"]
    for stage, own in by_stage.items():
        if extra := [parameter for name, parameter in own.items() if name not in _SHARED]:
            link = f"The chapter is {{doc}}`/notebooks/{stage}`."
            sections.append(f"## `{stage}`\n\n{link}\n\n{_table(extra)}")
    return "\n\n".join(sections)
