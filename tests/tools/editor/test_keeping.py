"""No work is lost: drafts in the browser, warnings, and saved files."""

import json
import shutil
from dataclasses import replace

import pytest

from corefadapt import write
from corefadapt.tools.cli import main
from support.driving import KEY, WRONG, Tab, draft, records

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.chapters
EDIT = "ArrowDown Delete"
# The key under which the first release's page stored its draft of "Jo hid her key."
STORED_UNDER = "corefadapt-label/1/ad88f06cc2afd442cce7/019bd847bb7e79d32cb3"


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


def copy_of(path, name):
    return shutil.copy(path, path.with_name(name))


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize("saves", [False, True])
def test_the_newest_work_is_the_one_offered(profile, page_of, order, saves):
    context, path = profile(), page_of(WRONG)
    older, newer = (Tab(context, copy_of(path, f"{name}.html")) for name in order)
    older.press(EDIT)
    newer.press(f"{EDIT} {EDIT}")
    if saves:
        newer.saved()
    tab = Tab(context, path)
    tab.button("Copy it here").click()
    assert tab.rows() == newer.rows() != older.rows()
    tab.press(EDIT)
    tab.page.reload()
    assert tab.page.get_by_role("alert").count() == 0


def test_the_offer_outlasts_an_edit_and_asks_before_it_replaces_it(profile, page_of):
    context, path = profile(), page_of(WRONG)
    other = Tab(context, copy_of(path, "other.html"))
    other.press(f"{EDIT} {EDIT}")
    tab = Tab(context, path)
    tab.press(EDIT)
    mine = tab.rows()
    for answer, rows in ("Keep my work", mine), ("Replace it", other.rows()):
        tab.page.reload()
        tab.button("Copy it here").click()
        assert "replace your newer work on “story”" in tab.page.get_by_role("alert").inner_text()
        assert tab.rows() == mine
        tab.button(answer).click()
        assert tab.rows() == rows


def test_a_dismissed_offer_returns_only_with_more_work(profile, page_of):
    context, path = profile(), page_of(WRONG)
    other = Tab(context, copy_of(path, "other.html"))
    other.press(EDIT)
    tab = Tab(context, path)
    tab.button("Dismiss").click()
    tab.page.reload()
    assert tab.page.get_by_role("alert").count() == 0
    other.press(EDIT)
    tab.page.reload()
    expect(tab.button("Copy it here")).to_be_visible()


def test_a_download_that_fails_leaves_the_draft_unsaved(profile, page_of, tmp_path):
    context, path = profile(accept_downloads=False), page_of(WRONG)
    tab = Tab(context, path)
    tab.press(f"{EDIT} Control+s")
    assert "Saved" not in tab.page.inner_text("#status")
    assert tab.page.inner_text("#standing") == "Check your downloads"
    moved = Tab(context, copy_of(path, "moved.html"))
    moved.button("Copy it here").click()
    assert moved.rows() == tab.rows()
    write([KEY], tmp_path / "key.jsonl")
    tab.open(tmp_path / "key.jsonl")
    expect(tab.button("Keep my work")).to_be_visible()


def test_opening_the_download_shows_that_the_work_is_safe(opened):
    tab = opened(WRONG)
    tab.press(EDIT)
    tab.open(tab.saved())
    expect(tab.page.locator("#standing")).to_have_text("No unsaved changes")


@pytest.mark.parametrize("sentences", [100, 900])
def test_a_reload_keeps_the_document_and_the_place(opened, sentences):
    long = draft("\n".join(f"[Jo|j] hid [key{n}] there." for n in range(sentences)), "long")
    tab = opened(WRONG, long)
    tab.press(">")
    tab.word("key70").click()
    tab.word("key90").scroll_into_view_if_needed()
    tab.page.reload()
    assert (tab.page.input_value("#documents"), tab.subject()) == ("long", "key70")
    expect(tab.word("key90")).to_be_in_viewport()


def test_work_that_began_as_a_draft_says_so_in_any_page(profile, page_of):
    context = profile()
    blank = Tab(context, page_of(WRONG.with_mentions([]), name="blank.html"))
    assert records(blank.saved())[0]["drafted"] is False
    corrected = Tab(context, page_of(replace(WRONG, drafted=True)))
    corrected.press(EDIT)
    assert records(corrected.saved())[0]["drafted"] is True
    blank.page.reload()
    blank.button("Copy it here").click()
    assert records(blank.saved())[0]["drafted"] is True


def test_a_draft_that_the_first_page_stored_comes_back_whole(profile, tmp_path):
    (text := tmp_path / "story.txt").write_text("Jo hid her key.")
    assert main(["label", str(text), "--model", "none", "-o", str(tmp_path / "page.html")]) == 0
    context = profile()
    tab = Tab(context, tmp_path / "page.html")
    mentions = [{"start": at, "end": at + 1, "chain": 1} for at in (0, 2)]
    labelling = {"mentions": mentions, "about": {1: {"name": "Jo", "type": ""}}, "done": True}
    tab.page.evaluate(
        "([key, value]) => localStorage.setItem(key + location.pathname, value)",
        [STORED_UNDER, json.dumps({"labelling": labelling, "unsaved": True})],
    )
    tab.page.reload()
    assert tab.rows() == ["[Jo]1 hid [her]1 key."]
    moved = Tab(context, copy_of(tab.path, "moved.html"))
    moved.button("Copy it here").click()
    (record,) = records(moved.saved())
    assert (record["cluster_names"], record["done"]) == (["Jo"], True)
