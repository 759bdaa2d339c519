import errno
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from corefadapt.data.document import Document, Mention, Text
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.runtime import cache
from corefadapt.runtime.sharing import shared
from support import tasks

DOCUMENT = Document("a", "news", Text(("Ada", "she")), (Mention(0, 1), Mention(1, 2)), (0, 0))


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COREFADAPT_JOBS", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)


def file_of(key, version=""):
    return cache.results_dir().joinpath(*cache.entry_path(key, version), "output.pkl")


def start_squares(count, log):
    program = f"from support import tasks; print(tasks.cached_squares({count}, {str(log)!r}))"
    return subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True)


def test_the_cache_keeps_under_its_limit_by_dropping_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setenv(cache.LIMIT_VARIABLE, "0.0001")
    for number in range(30):
        cache.cached(number, lambda: bytes(10_000))
        os.utime(file_of(number), (number, number))
        cache.cached(0, lambda: pytest.fail("what is in use was dropped"))
        assert cache.size() <= 100_000
    assert [file_of(n).exists() for n in (1, 29)] == [False, True]


@pytest.mark.parametrize("limit", ["0", "-1", "lots", "nan", "inf"])
def test_a_bad_limit_is_refused(limit, monkeypatch):
    monkeypatch.setenv(cache.LIMIT_VARIABLE, limit)
    with pytest.raises(CorefAdaptError, match="gigabytes above 0"):
        cache.cached("key", lambda: 1)


def test_values_come_back_as_they_were():
    table = np.asfortranarray(np.arange(6, dtype=np.uint8).reshape(2, 3))
    value = {"document": DOCUMENT, (1, None): [np.float32(0.5), {b"x"}, ()], "table": table}
    cache.cached("key", lambda: value)
    back = cache.cached("key", dict)
    assert repr(back) == repr(value)
    assert (back["document"], type(back["document"].mentions[0])) == (DOCUMENT, Mention)
    assert back["table"].flags.f_contiguous and back["table"].flags.writeable
    assert cache.results_dir().stat().st_mode & 0o077 == 0


def test_a_value_is_computed_once():
    assert cache.cached(("key",), lambda: None) is None
    assert cache.cached(("key",), lambda: "again") is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (DOCUMENT, DOCUMENT.with_labels((0, 1))),
        (DOCUMENT, replace(DOCUMENT, text=Text(("Ada", "he")))),
        (DOCUMENT, replace(DOCUMENT, domain="fiction")),
        (1, 1.0),
        (1, True),
        (1, "1"),
        (("ab", "c"), ("a", "bc")),
        ([[1], 2], [[1, 2]]),
        ({"k": 1}, {"k": 3}),
        (np.zeros((2, 3)), np.zeros((3, 2))),
        (np.zeros(2, np.int32), np.zeros(2, np.float32)),
        (np.arange(5000), np.where(np.arange(5000) == 2500, 0, np.arange(5000))),
        (tasks.logged_square, tasks.square_unless_held),
    ],
)
def test_different_inputs_never_share_an_entry(one, other):
    cache.cached(one, lambda: "one")
    assert cache.cached(other, lambda: "other") == "other"


def test_a_change_to_the_library_or_its_dependencies_changes_the_version(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "source_version", cache.source_version.__wrapped__)
    version = cache.code_version.__wrapped__
    package = shutil.copytree(
        Path(cache.__file__).parents[1],
        tmp_path / "copy",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    monkeypatch.setattr(cache, "PACKAGE", package)
    monkeypatch.setattr(cache, "_modules", cache._modules.__wrapped__)
    monkeypatch.setattr(cache, "library_is_edited", lambda: False)
    original = version()
    (package / "report" / "theme.py").write_text("")
    for path in package.rglob("*.py"):
        source = path.read_text().replace('"""The ', '"""Reworded: the ')
        path.write_text(f"# A comment.\n\n{source}\n# Another.\n")
    assert version() == original
    (package / "metrics" / "counts.py").write_text("")
    edited = version()
    monkeypatch.setattr("importlib.metadata.version", lambda name: "99")
    assert len({original, edited, version()}) == 3


def test_another_version_does_not_see_the_entry(monkeypatch):
    cache.cached("key", lambda: "old")
    monkeypatch.setattr(cache, "code_version", lambda: "later")
    assert cache.cached("key", lambda: "new") == "new"


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:20], lambda b: b[:-1], lambda b: b.replace(b"first", b"fjrst")],
    ids=["empty", "cut early", "cut late", "one byte"],
)
def test_a_damaged_entry_is_computed_again_and_repaired(damage):
    cache.cached("key", lambda: "first")
    path = file_of("key")
    path.write_bytes(damage(path.read_bytes()))
    assert cache.cached("key", lambda: "second") == "second"
    assert cache.cached("key", lambda: "third") == "second"


def test_a_killed_run_resumes_where_it_stopped(tmp_path):
    log, hold = tmp_path / "log", tmp_path / "log.hold"
    hold.touch()
    with start_squares(5, log) as run:
        tasks.wait_until(lambda: log.exists() and "3" in log.read_text())
        run.kill()
    hold.unlink()
    assert tasks.cached_squares(5, str(log)) == [0, 1, 4, 9, 16]
    assert log.read_text().split() == ["0", "1", "2", "3", "3", "4"]


def test_two_runs_at_once_both_finish_and_leave_whole_entries(tmp_path):
    log, hold = tmp_path / "log", tmp_path / "log.hold"
    hold.touch()
    runs = [start_squares(60, log) for _ in range(2)]
    tasks.wait_until(lambda: log.exists() and "3" in log.read_text().split())
    hold.unlink()
    squares = [n * n for n in range(60)]
    assert [run.communicate()[0] for run in runs] == [f"{squares}\n"] * 2
    assert sorted(map(int, log.read_text().split())) == list(range(60))
    assert tasks.cached_squares(60, str(log)) == squares


def test_a_full_disk_loses_neither_the_result_nor_earlier_entries():
    resource = pytest.importorskip("resource")
    cache.cached("small", lambda: "kept")
    before, limits = cache.size(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.warns(CorefAdaptWarning, match="free some space"):
        # The kernel then refuses the write part-way, as it does when the disk fills.
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            value = cache.cached("large", lambda: b"x" * 100_000)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert value == b"x" * 100_000
    assert cache.size() == before
    assert cache.cached("small", lambda: "lost") == "kept"


def test_a_cache_that_cannot_be_made_only_costs_time(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "mkdir", full)
    with pytest.warns(CorefAdaptWarning, match="COREFADAPT_CACHE"):
        assert shared(tasks.logged_square, 3, str(tmp_path / "log")) == 9


def test_clearing_keeps_the_users_files_in_the_same_folder():
    cache.cached("key", lambda: "value", "1")
    entry, results = file_of("key", "1"), cache.results_dir()
    mine = [results / "thesis.csv", entry.parent.with_name("notes"), results / "ab" / ("ab" * 32)]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine" * 20)
    assert cache.size() == entry.stat().st_size
    cache.trim(0)
    assert {path for path in results.rglob("[!.]*") if path.is_file()} == set(mine)


def test_clearing_removes_results_and_keeps_downloads():
    download = cache.cache_dir() / "corpora" / "file"
    download.parent.mkdir(parents=True)
    download.write_bytes(b"12345")
    cache.cached("key", lambda: bytes(10_000))
    assert 10_000 < cache.size() < 10_400
    cache.trim(0)
    assert (cache.size(), download.read_bytes()) == (0, b"12345")
    assert cache.cached("key", lambda: "new") == "new"


def test_a_value_that_cannot_be_stored_is_still_given():
    assert cache.cached("key", lambda: lambda: 1)() == 1
    assert cache.size() == 0


class OnlyHere:
    """A class of a script's, which its workers and the next script lack."""


def test_an_entry_of_a_class_that_this_process_lacks_is_computed_again(monkeypatch):
    cache.cached("key", OnlyHere)
    monkeypatch.delattr(sys.modules[__name__], "OnlyHere")
    assert cache.cached("key", lambda: "again") == "again"


def test_the_size_of_a_cache_that_cannot_be_made_is_refused_in_words(tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(CorefAdaptError, match="set COREFADAPT_CACHE"):
        cache.size()
