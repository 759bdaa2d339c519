"""Dask, on a real scheduler and two worker processes on the loopback interface."""

import os
import socket

import pandas as pd
import pytest

from corefadapt.data.document import Corpus
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.lab import AdaptiveEnsemble, HeadMatch, evaluate, leave_one_domain_out
from corefadapt.runtime import cache, parallel
from support import tasks
from support.tasks import run_tasks

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Each worker has a cache of its own, as it would on another machine."""
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    workers = {
        name: {
            "cls": distributed.Nanny,
            "options": {
                "nthreads": 1,
                "env": {"COREFADAPT_CACHE": str(tmp_path_factory.mktemp(name))},
                "local_directory": str(tmp_path_factory.mktemp("scratch")),
                **local,
            },
        }
        for name in ("one", "two")
    }
    scheduler = {"cls": distributed.Scheduler, "options": {"port": 0, "dashboard": False, **local}}
    with (
        distributed.SpecCluster(workers, scheduler, silence_logs=50) as machines,
        distributed.Client(machines, set_as_default=False) as client,
    ):
        client.wait_for_workers(2)
        yield client


@pytest.fixture
def use(tmp_path, monkeypatch):
    """Send tasks to an address, or to one local job, with an empty cache."""

    def choose(address):
        monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / ("remote" if address else "local")))
        monkeypatch.setenv("COREFADAPT_JOBS", "1")
        monkeypatch.setenv("COREFADAPT_SCHEDULER", address)

    return choose


def adaptation_table(sample):
    corpus = Corpus("two", tuple(sample.select("fiction", "news")))
    methods = {"adaptive": AdaptiveEnsemble(3, "b3"), "head-match": HeadMatch()}
    return evaluate(methods, leave_one_domain_out(corpus, seeds=(0, 1, 2)))


def test_both_workers_take_tasks(client, use, tmp_path):
    use(client.scheduler.address)
    (tmp_path / "met").mkdir()
    results = run_tasks(tasks.meet, [(n, str(tmp_path / "met")) for n in range(4)])
    assert {process for process, _ in results} == set(client.run(os.getpid).values())


def test_the_tables_equal_the_local_ones_even_if_a_worker_dies(client, use, sample, tmp_path):
    use("")
    local = adaptation_table(sample)
    use(client.scheduler.address)
    pd.testing.assert_frame_equal(adaptation_table(sample), local, check_exact=True)

    cache.trim(0)
    before = set(client.run(os.getpid).values())
    client.run(tasks.die_in_second_task, workers=sorted(client.nthreads())[:1])
    pd.testing.assert_frame_equal(adaptation_table(sample), local, check_exact=True)
    client.wait_for_workers(2)
    assert len(before & set(client.run(os.getpid).values())) == 1


def test_a_task_is_run_again_when_its_worker_dies(client, use, tmp_path):
    use(client.scheduler.address)
    calls = [(n, str(tmp_path / "died")) for n in range(12)]
    assert run_tasks(tasks.square_or_die_once, calls) == [n * n for n in range(12)]
    assert (tmp_path / "died").exists()


def test_a_workers_error_reaches_the_caller(client, use):
    use(client.scheduler.address)
    with pytest.raises(CorefAdaptError, match="task 1 was refused"):
        run_tasks(tasks.refuse, [(1,)])


def test_a_worker_with_other_code_is_refused(client, use, monkeypatch):
    use(client.scheduler.address)
    monkeypatch.setattr(cache, "source_version", lambda: "another")
    monkeypatch.setattr(parallel, "code_version", cache.code_version.__wrapped__)
    client.wait_for_workers(2)  # One may still be coming back from the dead.
    client.run(cache.code_version)
    with pytest.raises(CorefAdaptError, match="other versions"):
        run_tasks(tasks.refuse, [(1,)])


def test_a_cluster_of_one_thread_is_not_passed_over_in_silence(client, use, monkeypatch):
    use(client.scheduler.address)
    monkeypatch.setattr(distributed.Client, "nthreads", lambda *_, **__: {"only": 1})
    with pytest.warns(CorefAdaptWarning, match="add a worker"):
        assert run_tasks(abs, [(-1,)]) == [1]


def test_a_scheduler_that_does_not_answer_is_reported(monkeypatch):
    monkeypatch.setattr(parallel, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(CorefAdaptError, match="no Dask scheduler answers"):
            parallel.connect(f"tcp://127.0.0.1:{silent.getsockname()[1]}")
