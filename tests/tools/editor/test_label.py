"""`corefadapt label`, its drafts, and what the other commands make of a saved file."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from corefadapt import load_corpus, load_model, write
from corefadapt.data.formats import to_record
from corefadapt.tools.cli import main
from corefadapt.tools.editor.drafts import Doubt, doubts
from corefadapt.tools.editor.page import GUM_TYPES
from support.driving import KEY, draft, records

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.CorefAdaptWarning")
FIXTURES = Path(__file__).parents[2] / "fixtures"
RANKER, SAVED = FIXTURES / "model-v1" / "recommended.model", FIXTURES / "labels-v1" / "saved.jsonl"
STORY = "Ada rang her brother. She was late, and he was cross."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("story.txt").write_text(STORY)


def run(*arguments):
    return main(list(map(str, arguments)))


def labelled(*arguments):
    """The data in the page that these arguments make."""
    assert run("label", *arguments, "-o", "page.html") == 0
    page = Path("page.html").read_text(encoding="utf-8")
    return json.loads(re.search('id="data" type="application/json">(.*?)</script>', page)[1])


@pytest.mark.chapters
def test_text_gets_the_models_draft_which_is_not_done():
    data = labelled("story.txt", "--model", RANKER, "--singletons", "drop")
    model = load_model(RANKER).with_guidelines(singletons="drop")
    (record,) = (source["record"] for source in data["documents"])
    assert record["clusters"] == to_record(model.resolve(STORY))["clusters"] != []
    assert (record["done"], record["text"], data["file_name"]) == (False, STORY, "page.jsonl")
    assert record["drafted"] is True


def test_labelling_from_scratch_does_not_import_pytorch():
    program = (
        "import sys; from corefadapt.tools.cli import main; "
        "main('label story.txt -o a.html --model none'.split()); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert '"clusters":[]' in Path("a.html").read_text(encoding="utf-8")


def test_the_types_are_the_stated_ones_or_gums_and_always_the_documents_own():
    write([replace(KEY, types=("tool",) * len(KEY.mentions))], "typed.jsonl")
    assert labelled("typed.jsonl")["types"] == [*GUM_TYPES, "tool"]
    assert labelled("typed.jsonl", "--types", "gene, drug")["types"] == ["gene", "drug", "tool"]


def test_a_labelled_file_keeps_its_chains_and_is_done_where_training_would_say_so():
    stopped = draft("[Jo|j] hid [her|j] key.\nThen she ran, and he saw her.", "stopped")
    silent = [replace(document, done=None) for document in (replace(KEY, name="whole"), stopped)]
    write([KEY, *silent], "key.jsonl")
    found = [source["record"] for source in labelled("key.jsonl")["documents"]]
    assert [r["clusters"] for r in found] == [r["clusters"] for r in records(Path("key.jsonl"))]
    assert [record["done"] for record in found] == [False, True, False]


def test_a_transcripts_labels_are_shown_as_speakers():
    Path("talk.txt").write_text("Anna: Did you see it?\nTom: I did. It ran.\nAnna: Good.")
    (source,) = labelled("talk.txt", "--model", "none")["documents"]
    assert [row["speaker"] for row in source["rows"]] == ["Anna", "Tom", "", "Anna"]


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ([20_001], "0: 20,001 words, and the labelling page takes 20,000"),
        ([400_000], "0.txt: over 1,000,000 bytes"),
        ([17_000] * 6, "pass 100,000 words at 5"),
    ],
)
def test_too_much_is_refused_before_a_model_is_read(sizes, message, capsys):
    Path("texts").mkdir()
    for number, size in enumerate(sizes):
        Path(f"texts/{number}.txt").write_text("go " * size)
    assert run("label", "texts", "-o", "page.html", "--model", "missing.model") == 2
    assert message in capsys.readouterr().err
    assert not Path("page.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "labels.jsonl"], "end its name with .html"),
        (["-o", "mine.html"], "would be replaced by a labelling page"),
        (["-o", "new.html", "--model", "missing.model"], "give --model none"),
    ],
)
def test_a_mistake_is_explained_and_harms_nothing(arguments, message, capsys):
    Path("mine.html").write_text("<p>Mine")
    assert run("label", "story.txt", *arguments) == 2
    assert message in capsys.readouterr().err
    assert {path.name for path in Path().iterdir()} == {"story.txt", "mine.html"}
    assert Path("mine.html").read_text() == "<p>Mine"


def test_a_mention_is_doubted_by_the_probability_of_its_whole_chain():
    document = draft("[Ann|a] met [Jo|j] and [she|a] thanked [her|a] [friend|f].")
    ann, jo, she, her, friend = (mention[:2] for mention in document.mentions)
    chances = {
        (she, ann): 0.55, (she, jo): 0.4,
        (her, ann): 0.45, (her, she): 0.45,
        (friend, she): 0.25, (friend, ann): 0.2, (friend, jo): 0.3,
        (jo, (1, 2)): 0.45,
    }  # fmt: skip
    links = [{"anaphor": a, "antecedent": b, "probability": p} for (a, b), p in chances.items()]
    assert doubts(document, links) == [Doubt(she, 0.55, jo), Doubt(friend, 0.25, ann)]


def test_a_file_that_the_first_page_saved_is_still_read():
    ladder, talk, letters = load_corpus(SAVED)
    quotes = [[ladder.text.original[slice(*ladder.text.characters(m))] for m in chain]
              for chain in ladder.chains()]  # fmt: skip
    assert quotes == [["Zoe\u0308", "her"], ["her sister", "she"], ["a ladder", "it"]]
    assert (ladder.names[0], ladder.types[0]) == ("Zoë 😀", "person")
    assert (ladder.done, talk.done, letters.done) == (True, False, True)
    assert talk.text.speakers[0] == "Anna"
    assert letters.mentions[0].pieces() == [(0, 1), (3, 4)]
    assert [source["record"] for source in labelled(SAVED)["documents"]] == records(SAVED)


def test_a_file_that_says_how_its_labels_began_is_still_read():
    saved = FIXTURES / "labels-v2" / "saved.jsonl"
    assert [(d.done, d.drafted) for d in load_corpus(saved)] == [(True, True), (True, False)]
    assert [source["record"] for source in labelled(saved)["documents"]] == records(saved)
    assert {document.drafted for document in load_corpus(SAVED)} == {None}


@pytest.mark.chapters
@pytest.mark.parametrize(
    "command", [["adapt", RANKER], ["train", "--method", "ranker", "--source"]], ids=lambda c: c[0]
)
def test_training_passes_over_unfinished_documents_and_needs_a_finished_one(command, capsys):
    write([replace(document, done=False) for document in load_corpus(SAVED)], "drafts.jsonl")
    assert run(*command, "drafts.jsonl", "-o", "mine.model") == 2
    assert "is marked as done (ladder, talk, letters)" in capsys.readouterr().err
    assert run(*command, SAVED, "-o", "mine.model") == 0
    assert "not marked as done: talk\n" in capsys.readouterr().err
