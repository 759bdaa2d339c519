"""The book's functions count by their trees. A reader's code has a lasting key only if it asks."""

import functools
import runpy
import threading
from dataclasses import dataclass, field

import pytest

from corefadapt.runtime import scope
from corefadapt.runtime.keys import Reader, digest

NOTEBOOK = """
LIMIT = 1
def helper(): return LIMIT + 10
def method(task, size=20):
    return [helper(), lambda: 30]
"""


@pytest.fixture
def read(tmp_path_factory, monkeypatch):
    """Read the method of a notebook, which is the book's own unless its source is another."""

    def read(old="", new="", in_the_book=True):
        root = tmp_path_factory.mktemp("book")
        (root / "notebooks").mkdir()
        (running := root / "running.py").write_text(NOTEBOOK.replace(old, new))
        (root / "notebooks" / "own.py").write_text(running.read_text() if in_the_book else NOTEBOOK)
        monkeypatch.setenv("COREFADAPT_BOOK", str(root))
        names = {"__name__": "__main__"}
        exec(compile(running.read_text(), running, "exec"), names)
        return Reader(names["method"])

    return read


@pytest.mark.parametrize(
    ("old", "new"), [("= 1", "= 2"), ("+ 10", "- 10"), ("20", "21"), ("30", "31")]
)
def test_any_edit_to_a_chapters_function_gives_another_lasting_key(read, old, new):
    edited = read(old, new)
    assert edited.lasting
    assert edited.hasher.digest() != read().hasher.digest()


@pytest.mark.parametrize("added", ["  # Why.\n", '\n    """What."""\n'])
def test_a_comment_or_a_docstring_keeps_the_key(read, added):
    commented = read("20):\n", f"20):{added}", in_the_book=False)
    assert commented.hasher.digest() == read().hasher.digest()


def test_a_function_that_calls_one_of_the_readers_has_no_lasting_key(read):
    assert not read("LIMIT + 10", "open('mine.txt').read()", in_the_book=False).lasting


@dataclass
class Mine:
    size: int = 1
    version: object = None
    part: object = field(default_factory=threading.Lock)


def test_a_readers_object_has_one_key_within_a_call_and_another_in_the_next():
    keys = []
    for _ in range(2):
        with scope.opened({}):
            assert digest(Mine()) == digest(Mine()) != digest(Mine(2))
            keys.append(digest(Mine()))
    assert len({*keys, digest(Mine()), digest(Mine())}) == 4


def test_a_version_vouches_for_an_object_and_for_all_that_it_holds():
    assert digest(Mine(version=1, part=Mine())) == digest(Mine(version=1, part=Mine()))
    others = [
        *(Mine(version=1), Mine(version=2), Mine(2, version=1)),
        *(Mine(version=1, part=lambda n: n + 1), Mine(version=1, part=lambda n: n - 1)),
    ]
    assert len(set(map(digest, others))) == len(others)
    assert not Reader([Mine(version=1), Mine()]).lasting


def test_a_readers_function_in_an_installed_package_is_not_taken_for_the_librarys():
    assert not Reader(pytest.approx).lasting
    assert Reader(runpy.run_path).lasting
    assert not Reader(functools.wraps(runpy.run_path)(lambda: 1)).lasting
