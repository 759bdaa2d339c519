"""No work is lost: drafts in the browser, warnings, and saved files."""

import shutil

import pytest

from corefadapt import write
from support.driving import KEY, WRONG, Tab, draft, records

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.chapters
EDIT = "ArrowDown Delete"


def test_a_draft_survives_a_closed_tab_and_stays_unsaved(profile, page_of):
    context, path = profile(), page_of(WRONG)
    tab = Tab(context, path)
    before = tab.rows()
    tab.press(EDIT)
    edited = tab.rows()
    tab.page.close()
    again = Tab(context, path)
    assert again.rows() == edited != before
    assert again.page.inner_text("#standing") == "Not yet saved to a file"


def test_leaving_warns_only_of_unsaved_work(opened):
    tab = opened(WRONG)
    tab.press(f"{EDIT} Control+z")
    tab.page.reload()
    assert tab.warnings == []
    tab.press(EDIT)
    tab.page.reload()
    assert tab.warnings == ["beforeunload"]
    tab.saved()
    tab.page.reload()
    assert tab.warnings == ["beforeunload"]


def test_a_name_that_is_still_being_typed_is_saved(opened):
    tab = opened(WRONG)
    tab.press("ArrowDown r N o")
    assert records(tab.saved(lambda: tab.press("Control+s")))[0]["cluster_names"][0] == "No"


def test_pages_keep_their_drafts_apart_and_a_moved_page_is_offered_its_own(profile, page_of):
    context, path = profile(), page_of(WRONG)
    first = Tab(context, path)
    before = first.rows()
    first.press(EDIT)
    copy = Tab(context, shutil.copy(path, path.with_name("copy.html")))
    assert copy.rows() == before
    copy.button("Copy it here").click()
    assert copy.rows() == first.rows() != before

    remade = Tab(context, page_of(draft("[Jo|j] hid [her|j] key.")))
    assert remade.rows() == ["[Jo]1 hid [her]1 key."]
    assert remade.page.get_by_role("alert").count() == 0


def test_two_tabs_of_one_page_do_not_overwrite_each_other(profile, page_of):
    context, path = profile(), page_of(WRONG)
    first, second = Tab(context, path), Tab(context, path)
    first.press(EDIT)
    expect(second.page.locator(".row").first).to_contain_text("Nora lent")
    second.press(EDIT)
    expect(first.page.locator(".row").first).to_contain_text("Nora lent her sister")


@pytest.mark.parametrize(
    "failure",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })",
        "Storage.prototype.setItem = (key, value) => { if (value) throw new Error('full'); }",
    ],
    ids=["forbidden", "full"],
)
def test_a_browser_that_cannot_store_says_so_and_still_saves(profile, page_of, failure):
    (context := profile()).add_init_script(failure)
    tab = Tab(context, page_of(WRONG))
    tab.press(EDIT)
    assert "cannot store your draft" in tab.page.get_by_role("alert").inner_text()
    assert sum(map(len, records(tab.saved())[0]["clusters"])) == len(WRONG.mentions) - 1


def test_a_saved_file_opens_again_and_asks_before_it_replaces_work(opened, tmp_path):
    tab = opened(WRONG)
    write([KEY], tmp_path / "key.jsonl")
    tab.open(tmp_path / "key.jsonl")
    expect(tab.page.locator("#status")).to_contain_text("Opened key.jsonl")
    assert tab.rows()[0] == "[Nora]1 lent [[her]1 sister]2 [a long ladder]3."

    tab.press(EDIT)
    tab.open(tmp_path / "key.jsonl")
    tab.button("Keep my work").click()
    assert tab.rows()[0].startswith("Nora lent")
    tab.open(tmp_path / "key.jsonl")
    tab.button("Replace it").click()
    assert tab.rows()[0].startswith("[Nora]1 lent")


def test_a_file_of_other_documents_is_refused_by_name(opened, tmp_path):
    tab = opened(WRONG)
    before = tab.rows()
    write([KEY, draft("[Jo] hid.", "minutes")], tmp_path / "other.jsonl")
    tab.open(tmp_path / "other.jsonl")
    expect(tab.page.get_by_role("alert")).to_contain_text(
        "other.jsonl was not opened. It has “minutes”"
    )
    assert tab.rows() == before
