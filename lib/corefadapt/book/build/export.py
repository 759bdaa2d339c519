"""Writing a chapter's tasks, for a system that runs elsewhere."""

from dataclasses import replace
from pathlib import Path

from corefadapt.book.build.checks import Request, check_request
from corefadapt.book.build.schedule import run_stages
from corefadapt.book.build.stages import STAGES, select
from corefadapt.book.chapter.parameters import declared
from corefadapt.errors import check_choice
from corefadapt.runtime.files import new_folder, scratch_folder
from corefadapt.runtime.resources import ROOT


def export_tasks(stage: str, request: Request, folder: Path, root: Path = ROOT) -> int:
    """Run a stage until it has put every task to a reader's methods. Return their number."""
    chosen = select(STAGES, [stage])
    comparing = [own.name for own in STAGES if "methods" in declared(root, own.name)]
    check_choice("chapter that compares methods", stage, comparing)
    checked = check_request(request, root, [stage])
    with new_folder(folder) as target, scratch_folder() as staging:
        request = replace(request, mode={"tasks": str(target.absolute())})
        list(run_stages(chosen, request, checked, root, staging, staging))
        return len(list(target.glob("test/*")))
