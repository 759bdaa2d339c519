"""Run the editing model's own tests, which need Node.js and no browser."""

import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest


def test_the_editing_model():
    playwright = find_spec("playwright")  # It brings a Node.js of its own.
    bundled = playwright and shutil.which("node", path=Path(playwright.origin).with_name("driver"))
    node = bundled or shutil.which("node") or pytest.skip("needs Node.js")
    command = [node, "--test-reporter=tap", Path(__file__).with_name("model.test.mjs")]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "\n# fail 0\n" in ended.stdout
