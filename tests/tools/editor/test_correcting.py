"""From a wrong draft to a key in Chromium, by each kind of input."""

import json

import pytest

from corefadapt import write
from corefadapt.tools.cli import main
from support.driving import KEY, PHONE, WRONG, centre, records


@pytest.fixture
def conll(tmp_path, capsys):
    write([KEY], tmp_path / "key.jsonl")

    def score(response):
        capsys.readouterr()
        assert main(["score", str(tmp_path / "key.jsonl"), str(response), "--json"]) == 0
        return round(100 * json.loads(capsys.readouterr().out)["conll"], 2)

    return score


def test_by_mouse(opened, conll, tmp_path):
    tab = opened(WRONG)
    assert conll(tmp_path / "input.jsonl") < 60
    tab.drag(tab.word("her"), tab.word("sister"))
    tab.drag(tab.word("sister"), tab.word("sister", 1))
    tab.word("long").click()
    x, y = centre(tab.page.locator("#end-handle"))
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(centre(tab.word("ladder"))[0], y, steps=3)
    tab.page.mouse.up()
    tab.word("wet").click()
    tab.button("Delete chain").click()
    tab.word("saw").click()
    tab.button("Delete").click()
    tab.word("he").click()
    tab.drag(tab.word("he"), tab.word("Tom"))
    tab.word("girl").click()
    tab.button("Merge…").click()
    tab.page.locator("#numbered .go", has_text="her sister").click()
    tab.word("dog").click()
    tab.button("Split here").click()
    tab.page.get_by_label("Name").fill("Rex")
    tab.page.get_by_role("combobox", name="Type").select_option("animal")
    tab.page.get_by_role("checkbox", name="Done").click()

    tab.page.reload()
    saved = tab.saved()
    assert conll(saved) == 100
    (record,) = records(saved)
    assert record["done"] is True
    assert (record["cluster_names"][-1], record["cluster_types"][-1]) == ("Rex", "animal")


def test_by_keyboard_alone(opened, conll):
    tab = opened(WRONG)
    tab.press("ArrowDown*2 Shift+ArrowRight n")
    assert tab.subject() == "her sister"
    tab.press("ArrowDown*2 ] ArrowDown*2 Shift+Delete")
    tab.press("ArrowDown l ArrowUp*4 Enter")
    tab.press("ArrowDown*3 Delete ArrowDown m c s i s Enter")
    tab.press("ArrowDown c t o m Enter")
    tab.press("ArrowDown s r R e x Enter t a n Enter f")
    tab.press("Delete Control+z Control+Shift+z Control+z")

    tab.page.reload()
    saved = tab.saved(lambda: tab.press("Control+s"))
    assert conll(saved) == 100
    (record,) = records(saved)
    assert record["done"] is True
    assert (record["cluster_names"][-1], record["cluster_types"][-1]) == ("Rex", "animal")


@pytest.mark.chapters
def test_by_touch_at_a_phones_width(opened, conll):
    tab = opened(WRONG, **PHONE)

    def tap(*steps):
        for step in steps:
            (tab.button(step) if isinstance(step, str) else step).tap()
            assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390

    tap(tab.word("sister"), tab.word("lent"), "Start a word later")
    tap("Link to…", tab.word("sister", 1))
    tap(tab.word("long"))
    tab.slide(tab.page.locator("#end-handle"), tab.word("long"), tab.word("ladder"))
    assert tab.subject() == "a long ladder"
    tap(tab.word("wet"), "Chains", "Delete chain", "Chains")
    tap(tab.word("dog"), "Chains", "Split here", "Chains")
    tap(tab.word("saw"), "Delete")
    tap(tab.word("he"), "Link to…", tab.word("Tom"))
    tap(tab.word("girl"), "Chains", "Merge…", tab.word("sister", 1))
    assert conll(tab.saved(tab.button("Save").tap)) == 100
