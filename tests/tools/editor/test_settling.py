"""Two wrong labellings settled into a key, in Chromium."""

import random
from dataclasses import replace

import pytest

from corefadapt import Mention, load_corpus, write
from corefadapt.tools.cli import main
from support.driving import KEY, PHONE, Tab, draft, records

A = draft(
    "[Nora|n] lent [her|n] sister [a long|l] ladder.\n"
    "[It|l] was wet, and [the sister|s] dropped [it|l].\n"
    "[Tom|t] saw [the girl|s] and [he|n] laughed.\n"
    "[A dog|d] barked until [it|d] was [hoarse]."
)
B = draft(
    "Nora lent [[her|n] sister|s] [a long ladder|l].\n"
    "[It|l] [was] wet, and [the sister|s] dropped [it|l].\n"
    "[Tom|t] saw [the girl|g] and [he|t] laughed.\n"
    "[A dog|l] barked until [it|l] was hoarse."
)
# Nora, her sister, the ladder, was, the girl, he, a dog, hoarse.
RIGHT = "abbaabab"


@pytest.fixture
def settling(profile, tmp_path):
    def open_page(a, b, **options):
        paths = [str(tmp_path / name) for name in ("a.jsonl", "b.jsonl", "agreed.html")]
        for documents, path in zip((a, b), paths, strict=False):
            write(documents, path)
        assert main(["label", *paths[:2], "-o", paths[2]]) == 0
        return Tab(profile(**options), tmp_path / "agreed.html")

    return open_page


def left(tab):
    return int(tab.page.inner_text("#dispute-count"))


@pytest.mark.parametrize("how", ["keys", "mouse", "touch"])
def test_each_difference_takes_one_action_and_survives_a_reload(settling, how):
    tab = settling([A], [B], **(PHONE if how == "touch" else {}))

    def do(key, command):
        button = tab.page.locator(f"[data-command={command}]")
        {"keys": lambda: tab.press(key), "mouse": button.click, "touch": button.tap}[how]()

    assert left(tab) == len(RIGHT)
    assert tab.page.locator(".disputed").first.inner_text() == "Nora"
    do("d", "dispute")
    for number, side in enumerate(RIGHT):
        do(side, f"take-{side}")
        if number in (3, len(RIGHT) - 1):
            tab.page.reload()
            assert left(tab) == len(RIGHT) - number - 1
    assert tab.page.locator(".disputed").count() == 0
    saved = tab.saved()
    assert saved.name == "agreed.jsonl"
    assert load_corpus(saved)[0].chains() == KEY.chains()
    assert set(records(saved)[0]) == set(records(saved.with_name("a.jsonl"))[0])


def test_a_side_can_be_undone_or_changed_later(settling):
    tab = settling([A], [B])
    before = tab.rows()
    tab.press("d b Control+z")
    assert (tab.rows(), left(tab)) == (before, len(RIGHT))
    tab.word("he").click()
    tab.press("b")
    assert tab.rows() != before
    tab.word("he").click()
    tab.press("a")
    assert left(tab) == len(RIGHT) - 1
    assert load_corpus(tab.saved())[0].chains() == A.chains()


def test_an_entity_that_one_side_lacks_is_taken_at_once(settling):
    without = KEY.keeping(label != KEY.labels[3] for label in KEY.labels)
    tab = settling([without], [KEY])
    tab.press("d Shift+B")
    assert left(tab) == 0
    assert load_corpus(tab.saved())[0].chains() == KEY.chains()


def test_taking_b_everywhere_gives_b_in_every_document(settling):
    def drawn(seed):
        generator = random.Random(seed)
        starts = (generator.randrange(12) for _ in range(14))
        bare = KEY.with_mentions(Mention(at, at + generator.randint(1, 2)) for at in starts)
        labelled = bare.with_labels(generator.randrange(4) for _ in bare.mentions)
        return replace(labelled, name=f"text {seed % 4}")

    a, b = list(map(drawn, range(4))), list(map(drawn, range(4, 8)))
    tab = settling(a, b)
    tab.press("d")
    for _ in range(left(tab)):
        tab.press("b")
    assert left(tab) == 0
    assert [d.chains() for d in load_corpus(tab.saved())] == [d.chains() for d in b]


def test_what_cannot_share_a_page_is_refused(tmp_path, capsys):
    write([KEY], tmp_path / "a.jsonl")
    write([draft("[Nora|n] hid [her|n] key.")], tmp_path / "b.jsonl")
    (tmp_path / "plain.txt").write_text("Nora hid her key.")
    for first, cause in ("a.jsonl", "into other words"), ("plain.txt", "this is plain text"):
        arguments = [tmp_path / first, tmp_path / "b.jsonl", "-o", tmp_path / "page.html"]
        assert main(["label", *map(str, arguments)]) == 2
        assert cause in capsys.readouterr().err
    assert not (tmp_path / "page.html").exists()


def test_differences_in_punctuation_alone_are_settled_together(settling):
    a = draft("[Ann ,|a] said [Tom|t] , hit [the dog|d]. [She|a] hit [him|t], not [it|d].")
    b = draft("[Ann|a] , said [Tom ,|t] hit the [dog|d]. [She|a] hit [him|t], not [it|d].")
    tab = settling([a], [b])
    tab.press("d p")
    assert (left(tab), tab.subject()) == (1, "the dog")
    (saved,) = load_corpus(tab.saved())
    assert [saved.text.quote(m) for m in saved.mentions[:3]] == ["Ann", "Tom", "the dog"]
