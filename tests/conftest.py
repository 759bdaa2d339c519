import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared"
# As the command does, and before PyTorch loads: the tests share their cores.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--book", action="append", default=[], help="a built html/ folder to open in Chromium"
    )


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """Keep tests off the network and out of the user's cache."""
    os.environ["COREFADAPT_OFFLINE"] = "1"
    os.environ["COREFADAPT_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("COREFADAPT_DATA", None)


@pytest.fixture(autouse=True)
def no_store_left_open():
    """A run under the published profile opens its store for the whole process."""
    yield
    if published := sys.modules.get("corefadapt.study.published"):
        published.current = None


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora, format samples and scorer cases beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the real corpora and scorer cases in ../shared")
    return SHARED


@pytest.fixture
def mirror(shared, monkeypatch):
    """Make the named corpora available."""
    monkeypatch.setenv("COREFADAPT_DATA", str(shared / "corpora"))


@pytest.fixture(scope="session")
def sample():
    from corefadapt.data.datasets import load_corpus

    return load_corpus("sample")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on the path")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)
