"""What a command costs in time and memory, with the processes that it starts."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

import psutil

COMMAND = str(Path(sys.executable).with_name("corefadapt"))
_SECONDS_BETWEEN_SAMPLES = 0.25


class Cost(NamedTuple):
    """`megabytes` is the peak of the resident memory, summed over the processes."""

    seconds: float
    megabytes: float
    cpu_seconds: float = 0.0


def cost_of(command: list[str], environment: dict[str, str] | None = None) -> Cost:
    """Run a command, which must succeed."""
    variables = _with_our_programs(environment or {})
    ended, start = Event(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as log, ThreadPoolExecutor(1) as watcher:
        process = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
        sampled = watcher.submit(_sample, psutil.Process(process.pid), ended)
        try:
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        finally:
            ended.set()
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed:\n{log.read()[-2000:]}")
    # Sampling can miss a brief peak, which the system records for the largest single process.
    # That record starts at this process's own peak, so it says nothing unless it is higher.
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    unit = 1 if sys.platform == "darwin" else 1024
    largest = usage.ru_maxrss * unit if usage.ru_maxrss > own else 0
    peak, cpu = sampled.result()
    return Cost(seconds, max(peak, largest) / 1e6, max(cpu, usage.ru_utime + usage.ru_stime))


def seconds_in_turns(runs: Sequence[tuple[list[str], dict[str, str], float]]) -> list[float]:
    """How long each command takes, if they have the machine in turns of so many seconds.

    A shared machine's speed drifts by a third within minutes, and so all meet the same drift.
    """
    seconds, begun, ended = [0.0] * len(runs), dict[int, psutil.Popen](), set[int]()
    try:
        while len(ended) < len(runs):
            for place in sorted(set(range(len(runs))) - ended):
                (command, variables, turn), start = runs[place], time.perf_counter()
                if place not in begun:
                    begun[place] = psutil.Popen(command, env=_with_our_programs(variables))
                _signal_all(begun[place], signal.SIGCONT)
                try:
                    if begun[place].wait(turn):
                        raise RuntimeError(f"{' '.join(command)} failed")
                    ended.add(place)
                except psutil.TimeoutExpired:
                    _signal_all(begun[place], signal.SIGSTOP)
                seconds[place] += time.perf_counter() - start
    finally:
        for process in begun.values():
            _signal_all(process, signal.SIGKILL)
    return seconds


def _signal_all(root: psutil.Process, number: int) -> None:
    with suppress(psutil.NoSuchProcess):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)


def _with_our_programs(environment: dict[str, str]) -> dict[str, str]:
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {**os.environ, "PATH": path, **environment}


def _sample(root: psutil.Process, ended: Event) -> tuple[int, float]:
    """The peak bytes, and the CPU time, which the system omits for a worker that is killed."""
    peak, cpu = 0, {}
    while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
        with suppress(psutil.Error):  # A process may end while it is read.
            processes = [root, *root.children(True)]
            peak = max(peak, sum(process.memory_info().rss for process in processes))
            cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
    return peak, sum(cpu.values())
