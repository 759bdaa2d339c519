import os
import subprocess
import sys
from pathlib import Path

import pytest

from corefadapt.errors import CorefAdaptError
from support import tasks
from support.tasks import run_tasks


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_each_task_runs_once_and_comes_back_with_its_position(jobs, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", jobs)
    log = tmp_path / "log"
    numbers = [3, 1, 2, 7, 5, 6, 4]
    squares = run_tasks(tasks.logged_square, [(n, str(log)) for n in numbers])
    assert squares == [n * n for n in numbers]
    assert sorted(map(int, log.read_text().split())) == sorted(numbers)


def test_two_jobs_are_two_processes_of_one_thread_each(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "2")
    processes, threads = zip(
        *run_tasks(tasks.meet, [(n, str(tmp_path)) for n in range(4)]), strict=True
    )
    assert len(set(processes) - {os.getpid()}) == 2
    assert set().union(*threads) == {1}


def test_workers_end_when_their_parent_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "2")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    log = tmp_path / "log"
    (tmp_path / "log.hold").touch()
    program = (
        "from support import tasks;"
        f"tasks.run_tasks(tasks.square_unless_held, [(3, {str(log)!r})] * 2)"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as run:
        tasks.wait_until(lambda: log.exists() and log.read_text().count("3") == 2)
        run.kill()
        # The workers share the pipe, so it closes only when the last has gone.
        assert run.communicate(timeout=60)[0] == b""


def test_a_workers_error_reaches_the_caller(monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", "2")
    with pytest.raises(CorefAdaptError, match="was refused"):
        run_tasks(tasks.refuse, [(1,), (2,)])


@pytest.mark.parametrize("jobs", ["0", "-1", "many"])
def test_a_bad_job_count_is_refused(jobs, monkeypatch):
    monkeypatch.setenv("COREFADAPT_JOBS", jobs)
    with pytest.raises(CorefAdaptError, match="whole number of 1 or more"):
        run_tasks(tasks.refuse, [(1,)])
