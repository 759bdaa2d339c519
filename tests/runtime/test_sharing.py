import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from corefadapt.runtime.sharing import reused, shared_all


def logged(number, log):
    with Path(log).open("a") as file:
        print(number, file=file)
    time.sleep(0.02)
    return -number


logged.version = 1


def test_workers_that_need_the_same_do_each_part_once(tmp_path):
    calls = [(number, str(tmp_path / "log")) for number in range(6)]
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda _: shared_all(logged, calls), range(3)))
    assert found == [[0, -1, -2, -3, -4, -5]] * 3
    assert sorted((tmp_path / "log").read_text().split()) == list("012345")


def test_reusing_reads_what_was_shared_and_stores_nothing(tmp_path):
    log = str(tmp_path / "log")
    shared_all(logged, [(1, log)], keys=[(log, "one")])
    for number, key in (1, "one"), (2, "two"), (2, "two"):
        assert reused(logged, (number, log), (log, key)) == -number
    assert Path(log).read_text().split() == ["1", "2", "2"]
