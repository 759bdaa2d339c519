"""Editing a user's code must change its key, wherever the edit is."""

import importlib
import re
import subprocess
import sys

import pytest

from corefadapt.runtime.keys import digest

HELPER = "LIMIT = 1\ndef helper(): return LIMIT + 10\n"
LATE = "VALUE = 20\n"
MINE = """
import functools
import threading
from dataclasses import dataclass
from sklearn.linear_model import LogisticRegression
from own_helper import helper

TABLE = {"a": 30}
LOCK = threading.Lock()

class Base:
    inherited = 40
    def base(self): return 50

@dataclass
class Options:
    size: int = 130

@functools.cache
def memoised(): return 60

class Mine(Base):
    attribute = 70
    __slots__ = ("slot",)
    def __init__(self):
        super().__init__()
        self.own, self.slot, self.me = 80, 140, self
        self.classifier, self.options = LogisticRegression(tol=0.5), Options()
    @staticmethod
    def static(): return 90
    @property
    def derived(self): return 100
    def predict(self, default=110):
        import own_late
        with LOCK:
            return [helper(), TABLE, memoised(), own_late.VALUE, lambda: 120, Mine]
"""


@pytest.fixture
def key_of(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def key(old="", new=""):
        for name, source in (("own_helper", HELPER), ("own_late", LATE), ("own_mine", MINE)):
            (tmp_path / f"{name}.py").write_text(re.sub(rf"\b{old}\b", new, source))
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        return digest(importlib.import_module("own_mine").Mine())

    return key


@pytest.mark.parametrize("old", ["LIMIT = 1", "tol=0.5", *map(str, range(10, 150, 10))])
def test_any_edit_gives_a_new_key(key_of, old):
    assert key_of(old, f"{old}1") != key_of()


def test_the_same_code_has_the_same_key_in_another_process(key_of, tmp_path):
    expected = key_of()
    program = "import own_mine, corefadapt.runtime.keys as k; print(k.digest(own_mine.Mine()))"
    shown = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert shown.stdout.decode().strip() == expected == key_of()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import threading", "import threading  # For the lock.\n\n"),
        ("attribute = 70", '"""Mine."""\n    attribute = (70)'),
        ("import own_late", '"""Predict."""\n        import own_late'),
    ],
)
def test_a_comment_a_docstring_or_another_layout_keeps_the_key(key_of, old, new):
    assert key_of(old, new) == key_of()


def test_an_operator_counts(key_of):
    assert key_of(r"LIMIT \+ 10", "LIMIT - 10") != key_of()


def test_a_file_that_is_edited_and_not_imported_again_does_not_lend_its_key(key_of, tmp_path):
    edited = key_of(r"LIMIT \+ 10", "LIMIT - 10")
    key_of()
    (tmp_path / "own_helper.py").write_text(HELPER.replace("+", "-"))
    assert digest(sys.modules["own_mine"].Mine()) != edited


def test_two_lambdas_on_one_line_have_two_keys():
    first, second = lambda n: n + 1, lambda n: n - 1
    assert digest(first) != digest(second)
