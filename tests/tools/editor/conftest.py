import pytest

from corefadapt import write
from corefadapt.tools.cli import main
from support.driving import Tab


@pytest.fixture
def profile(browser):
    """Make a browser profile with no network. An error or a request in it fails the test."""
    problems, contexts = [], []

    def new(**options):
        desktop = {"viewport": {"width": 1280, "height": 800}}
        contexts.append(context := browser.new_context(offline=True, **desktop | options))
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("requestfailed", lambda request: problems.append(request.url))
        return context

    yield new
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page_of(tmp_path):
    """Run `label` on some documents, and give the page's path."""

    def make(*documents, name="page.html", options=()):
        write(documents, tmp_path / "input.jsonl")
        arguments = [tmp_path / "input.jsonl", "-o", tmp_path / name, "--model", "none", *options]
        assert main(["label", *map(str, arguments)]) == 0
        return tmp_path / name

    return make


@pytest.fixture
def opened(profile, page_of):
    """A tab on a page of some documents."""
    return lambda *documents, **options: Tab(profile(**options), page_of(*documents))
