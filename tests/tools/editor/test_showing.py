"""What the page shows, what can be picked in it, and what it hands back."""

import random
from dataclasses import replace

import pytest

from corefadapt import Document, Mention, Text, load_corpus
from corefadapt.data.annotate.plain import as_document
from corefadapt.data.formats import to_record
from corefadapt.tools.editor.practice import practice_page
from support.driving import KEY, PHONE, WRONG, Tab, centre, draft, records

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = [
    pytest.mark.chapters,
    pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning"),
]
LETTERS = Document("letters", "test", Text(tuple("abcdefg"), (0, 5)))


def test_awkward_text_stays_text_and_its_offsets_count_characters(opened):
    original = "😀 Zoe\u0308 wrote </script><!-- <img src=x> to 👩\u200d🔬 Ann.\r\n\u2028"
    original += '"שלום עולם טוב," Ann said.'
    name = "</script><b>"
    tab = opened(document := replace(as_document(original), name=name))
    assert tab.page.locator("[data-word]").all_text_contents() == list(document.text.words)
    for word in tab.word("Zoe\u0308"), tab.word("Ann", 1), tab.word("שלום"):
        word.click()
        tab.press("n")
    tab.page.get_by_label("Name").fill("<img src=x>😀")
    tab.press("Enter")
    assert tab.page.locator("img").count() == 0
    places = [centre(tab.word(word))[0] for word in ("טוב", "עולם", "שלום", "said")]
    assert places == sorted(places)

    saved = tab.saved()
    (record,), (back,) = records(saved), load_corpus(saved)
    quotes = [original[start:end] for ((start, end),) in record["cluster_offsets"]]
    assert quotes == ["Zoe\u0308", "שלום", "Ann"]
    assert (back.name, back.text.original, back.names[1]) == (name, original, "<img src=x>😀")
    assert record == to_record(back)


def test_what_cannot_be_edited_comes_back_unchanged(opened):
    mentions = Mention(0, 4, ((1, 3),)), Mention(1, 3), Mention(5, 7)
    given = replace(
        LETTERS.with_mentions(mentions).with_labels("xyx"),
        minimal_spans=((3, 4), None, (6, 7)),
        optional=(1,),
        split="dev",
        done=False,
    )
    tab = opened(given)
    assert tab.rows() == ["[a…]1 [b c] […d]1 e", "[f g]1"]
    tab.press("ArrowDown ]")
    assert "cannot be resized" in tab.page.inner_text("#status")
    assert records(tab.saved()) == [to_record(given)]


def test_nested_and_crossing_mentions_can_each_be_picked(opened):
    spans = [(0, 3), (1, 2), (1, 5)]
    tab = opened(LETTERS.with_mentions(Mention(*span) for span in spans))
    clicked, stepped = [], []
    for _ in spans:
        tab.word("b").click()
        clicked.append(tab.subject())
    tab.press("Escape")
    for _ in spans:
        tab.press("ArrowDown")
        stepped.append(tab.subject())
    assert (clicked, stepped) == (["b", "a b c", "b c d e"], ["a b c", "b c d e", "b"])
    tab.button("[a b c]").click()
    assert tab.subject() == "a b c"


def test_the_list_leads_along_a_chain_and_dragging_merges_or_links(opened):
    tab = opened(KEY)
    sister, ladder = (tab.page.locator("#numbered .go").nth(at) for at in (1, 2))
    visited = []
    for _ in range(4):
        sister.click()
        visited.append(tab.subject())
    assert visited == ["her sister", "the sister", "the girl", "her sister"]
    tab.page.locator("#members button").last.click()
    assert tab.subject() == "the girl"
    tab.drag(ladder, sister)
    assert tab.rows()[1] == "[It]2 was wet, and [the sister]2 dropped [it]2."
    tab.drag(tab.word("he"), tab.word("Nora"))
    assert tab.rows()[2] == "[Tom]4 saw [the girl]2 and [he]1 laughed."


def test_a_run_of_random_keys_is_undone_to_the_draft_and_redone(opened):
    tab = opened(WRONG, draft("[Jo|j] hid [her|j] key.", "other"))
    before, keys = tab.rows(), "ArrowDown*2 ArrowDown ArrowUp Shift+ArrowRight n a g s m [ ] { } f"
    chance = random.Random(0)
    tab.press(" ".join(chance.choices([*keys.split(), "Delete", ">", "Escape"], k=80)))
    edited = records(tab.saved())
    assert edited[0]["clusters"] != to_record(WRONG)["clusters"]
    tab.press("Control+z*80")
    assert (tab.rows(), tab.button("Undo").is_disabled()) == (before, True)
    assert records(tab.saved()) == records(tab.path.with_name("input.jsonl"))
    tab.press("Control+y*80")
    assert records(tab.saved()) == edited


def test_a_long_document_is_right_far_from_the_edit(opened):
    lines = (f"[Ann|a] met [guest {n}|g{n}] and [his|g{n}] dog there." for n in range(400))
    tab = opened(draft("\n".join(lines)))
    tab.press("ArrowDown . s End ArrowUp")
    expect(tab.page.locator(".picked")).to_be_in_viewport()
    expect(tab.page.locator("#numbered .current")).to_be_in_viewport()
    expect(tab.page.locator(".row").nth(200)).to_contain_text("[Ann]402 met")
    tab.page.locator("#lists").evaluate("(box) => (box.scrollTop = box.scrollHeight / 2)")
    expect(tab.page.locator("#numbered .go", has_text="guest 203")).to_be_in_viewport()

    tab.page.set_viewport_size(PHONE["viewport"])
    tab.press("ArrowUp*2")
    tab.button("Chains").click()
    expect(tab.page.locator("#members .current")).to_contain_text("Ann met guest 399")
    expect(tab.page.locator("#members .current")).to_be_in_viewport()


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_the_practice_page_leads_through_its_doubts(profile, tmp_path, device):
    (tmp_path / "practice.html").write_text(practice_page(), encoding="utf-8")
    tab = Tab(profile(**device), tmp_path / "practice.html")
    count = int(tab.page.inner_text("#doubt-count"))
    assert count == tab.page.locator("#rows .doubt").count() > 3
    tab.page.click("#doubts")
    for _ in range(count):
        expect(tab.page.locator(".picked.doubted").first).to_be_in_viewport()
        tab.button("Looks right").click()
    assert tab.page.locator("#rows .doubt").count() == 0
    assert "No doubt is left" in tab.page.inner_text("#status")


def test_every_control_has_a_name_and_the_selection_is_announced(opened):
    tab = opened(KEY)
    tab.press("ArrowDown*2")
    assert "her sister: chain 2, her sister, 3 mentions" in tab.page.text_content("#spoken")
    tree = tab.page.locator("body").aria_snapshot()
    lines = [line.strip(" -:") for line in tree.splitlines()]
    assert not {"button", "textbox", "combobox", "checkbox", "application"} & set(lines)
    tab.press("?")
    shown = tab.page.locator("#keys kbd").all_inner_texts()
    assert {"N", "L", "M", "S", "Del", "Ctrl+Z", "Ctrl+S"} <= set(shown)
    tab.press("Escape")
    expect(tab.page.get_by_role("application")).to_be_focused()
