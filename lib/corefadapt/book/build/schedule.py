"""Running stages two at a time, so that cores stay busy while one loads, draws or waits."""

import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from nbformat import NotebookNode

from corefadapt.book.build.execute import Execution
from corefadapt.book.build.stages import Stage, longest_chain
from corefadapt.runtime.files import replacing
from corefadapt.runtime.parallel import SHARE_VARIABLE
from corefadapt.runtime.terminal import tell

# A kernel holds a corpus and its tables, so further cores go to workers, which hold less.
_MOST_AT_ONCE = 2


def _share_file(execution: Execution) -> Path:
    return execution.folder / f"{execution.stage}.jobs"


def _share_jobs(executions: Sequence[Execution], jobs: int) -> None:
    for position, execution in enumerate(executions):
        with replacing(_share_file(execution)) as scratch:
            scratch.write_text(str(len(range(position, jobs, len(executions)))))


def run_stages(
    stages: Sequence[Stage], prepare: Callable[[str], Execution], jobs: int
) -> Generator[tuple[str, NotebookNode], None, None]:
    """Yield each stage as it finishes, using `jobs` cores in all. A failure stops the rest."""
    lanes = min(jobs, _MOST_AT_ONCE)
    waiting = sorted(stages, key=lambda stage: -longest_chain(stage, stages) if lanes > 1 else 0)
    unfinished = {stage.name for stage in stages}
    running: dict[Future[NotebookNode], tuple[Execution, float]] = {}
    with ThreadPoolExecutor(lanes) as threads:
        try:
            while unfinished:
                ready = [stage for stage in waiting if unfinished.isdisjoint(stage.after)]
                starting = [prepare(stage.name) for stage in ready[: lanes - len(running)]]
                waiting = [stage for stage in waiting if stage not in ready[: len(starting)]]
                _share_jobs([*(execution for execution, _ in running.values()), *starting], jobs)
                for execution in starting:
                    tell(f"Running {execution.stage}")
                    execution.environment[SHARE_VARIABLE] = str(_share_file(execution))
                    running[threads.submit(execution.run)] = execution, time.monotonic()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    execution, started = running.pop(future)
                    notebook = future.result()
                    unfinished.remove(execution.stage)
                    tell(
                        f"Finished {execution.stage} in {time.monotonic() - started:.0f} s "
                        f"({len(stages) - len(unfinished)} of {len(stages)})"
                    )
                    yield execution.stage, notebook
        finally:
            for execution, _ in running.values():
                execution.stop()
