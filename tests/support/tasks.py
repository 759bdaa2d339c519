"""Tasks that worker processes can import."""

import os
import time
from pathlib import Path

from threadpoolctl import threadpool_info

from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.parallel import as_finished
from corefadapt.runtime.sharing import shared


def wait_until(condition, seconds=120):
    """Poll until the condition holds. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def run_tasks(function, calls):
    """The results in the order of the calls."""
    return [result for _, result in sorted(as_finished(function, calls))]


def cached_squares(count, log):
    return [shared(square_unless_held, number, log) for number in range(count)]


def logged_square(number, log):
    with Path(log).open("a") as file:
        file.write(f"{number}\n")
    return number * number


def square_unless_held(number, log):
    """Task 3 blocks for as long as the file LOG.hold exists."""
    square = logged_square(number, log)
    if number == 3:
        wait_until(lambda: not Path(f"{log}.hold").exists())
    return square


square_unless_held.version = logged_square.version = 1


def square_or_die_once(number, marker):
    """The first worker to reach task 5 dies without cleaning up."""
    if number == 5 and not Path(marker).exists():
        Path(marker).touch()
        os._exit(1)
    return number * number


def meet(number, folder):
    """Finish only once two processes have started a task, and describe this one."""
    (Path(folder) / str(os.getpid())).touch()
    wait_until(lambda: len(list(Path(folder).iterdir())) >= 2)
    return os.getpid(), {pool["num_threads"] for pool in threadpool_info()}


def refuse(number):
    raise CorefAdaptError(f"task {number} was refused")


def die_in_second_task():
    """Run on a worker: it finishes one more task, and dies as it starts the next."""
    from corefadapt.runtime import parallel

    run_one = parallel.run_one

    def last_task(*call):
        parallel.run_one = lambda *_: os._exit(1)
        return run_one(*call)

    parallel.run_one = last_task
