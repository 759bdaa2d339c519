"""Writing a chapter's tasks, for a system that runs elsewhere."""

from pathlib import Path

from corefadapt.book.build.checks import check_request
from corefadapt.book.build.stages import STAGES
from corefadapt.book.build.stepping import step_through
from corefadapt.book.chapter.parameters import declared
from corefadapt.errors import check_choice
from corefadapt.runtime.files import new_folder, scratch_folder
from corefadapt.runtime.resources import ROOT
from corefadapt.study.outside import export


def export_tasks(stage: str, typed: dict[str, str], folder: Path, root: Path = ROOT) -> int:
    """Write the tasks that a stage puts to a reader's methods. Return their number."""
    comparing = [own.name for own in STAGES if "methods" in declared(root, own.name)]
    check_choice("chapter that compares methods", stage, comparing)
    values = check_request(typed, root, [stage]).values[stage]
    with new_folder(folder) as target, scratch_folder() as results:
        runs = step_through(root, stage, values | {"results_dir": str(results)})
        # By the time that a chapter saves its results, it has offered every task.
        saved = next(run for run in runs if (results / f"{stage}.json").exists())
        return export(saved.offered, target)
