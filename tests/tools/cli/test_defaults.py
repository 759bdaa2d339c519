"""With no options, the commands give the right result, say what they chose, and lose nothing."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from corefadapt import CorefAdaptError, load_corpus, load_model, write
from corefadapt.data.formats.inline import parse

FIXTURE = Path(__file__).parents[2] / "fixtures" / "model-v1"
RANKER, ADAPTIVE = FIXTURE / "recommended.model", FIXTURE / "adaptive.model"
INPUT = FIXTURE / "input.conllu"
STORY = "Ada opened the shop. She sold a lamp."
GERMAN = "Jonas kaufte ein Fahrrad. Er fuhr damit zu seiner Schwester."


def chains(path):
    return [document.chains() for document in load_corpus(path)]


def names(path):
    return [document.name for document in load_corpus(path)]


def test_a_keys_spans_are_not_handed_to_the_model(run):
    first, second = load_corpus(INPUT)
    write([first.with_mentions(first.mentions), second], "key.conllu")
    write([first.with_mentions([]), second.with_mentions([])], "bare.conllu")
    assert "finds its own" in run("resolve", RANKER, "key.conllu", "-o", "a.jsonl").err
    assert "found mentions" in run("resolve", RANKER, "bare.conllu", "-o", "b.jsonl").out
    assert chains("a.jsonl") == chains("b.jsonl")
    with pytest.warns(UserWarning, match="found its own"):
        assert load_model(RANKER).resolve(second).chains() == chains("b.jsonl")[1]


def test_spans_without_chains_are_linked(run):
    first, second = load_corpus(INPUT)
    write([first.with_mentions(first.mentions[::2]), second.with_mentions([])], "spans.conllu")
    assert "those are linked" in run("resolve", RANKER, "spans.conllu", "-o", "a.jsonl").err
    assert [d.mentions for d in load_corpus("a.jsonl")] == [first.mentions[::2], ()]


def corpus(path, *texts):
    write([replace(parse(text), name=f"d{n}") for n, text in enumerate(texts)], path)
    return path


def test_singletons_count_only_if_the_key_marks_some_anywhere(run):
    linked, more = "[Ada|a] lost [her|a] hat", "[Ada|a] lost [[her|a] hat]"
    key, right = corpus("key.jsonl", linked, linked), corpus("right.jsonl", more, more)

    def ceaf(*arguments):
        return json.loads(run("score", *arguments, "--json").out)["ceafm"]["precision"]

    assert "singletons were dropped" in run("score", key, right).err
    assert ceaf(key, right) == 1
    assert ceaf(key, right, "--keep-singletons") == pytest.approx(2 / 3)
    assert ceaf(corpus("mixed.jsonl", linked, more), right) == pytest.approx(5 / 6)
    assert json.loads(run("compare", key, right, key, "--json").out)["difference"] == 0
    assert (
        json.loads(run("compare", key, right, key, "--json", "--keep-singletons").out)["difference"]
        < 0
    )
    assert (
        "not allowed"
        in run("score", key, right, "--keep-singletons", "--drop-singletons", status=2).err
    )


def test_the_convention_on_singletons_is_told_and_can_be_stated(run, sample):
    write([document.without_singletons() for document in sample[:3]], "labels.conllu")
    for command in ["adapt", RANKER], ["train", "--source"]:
        assert "drops singletons, since 0 of" in run(*command, "labels.conllu", "-o", "m").err
        assert not load_model("m").keeps_singletons
        told = run(*command, "labels.conllu", "-o", "m", "--singletons", "keep").err
        assert "keeps singletons, as stated" in told
        assert load_model("m").keeps_singletons


def test_guidelines_are_stored_without_labels_and_types_need_a_model_that_has_them(run):
    run("adapt", RANKER, "-o", "m", "--singletons", "drop")
    for mentions in "gold", "detect":
        run("resolve", "m", INPUT, "-o", "a.jsonl", "--mentions", mentions)
        assert min(len(chain) for own in chains("a.jsonl") for chain in own) == 2
    assert "give LABELLED" in run("adapt", RANKER, "-o", "m", status=2).err
    refusal = run("resolve", "m", INPUT, "-o", "a.jsonl", "--types", "person", status=2).err
    assert "knows no entity types" in refusal
    assert refusal.count("\n") == 1


def test_another_language_is_refused_alone_and_passed_over_among_many(run):
    Path("texts").mkdir()
    Path("texts/de.txt").write_text(GERMAN)
    assert "English" in run("resolve", RANKER, "texts", "-o", "a.jsonl", status=2).err
    assert not Path("a.jsonl").exists()
    Path("texts/en.txt").write_text(STORY)
    assert "passed over de:" in run("resolve", RANKER, "texts", "-o", "a.jsonl").err
    assert names("a.jsonl") == ["en"]
    run("resolve", RANKER, "texts", "-o", "a.jsonl", "--any-language")
    assert names("a.jsonl") == ["de", "en"]
    with pytest.raises(CorefAdaptError, match="any_language=True"):
        load_model(RANKER).resolve(GERMAN)


@pytest.mark.parametrize("output", ["out.jsonl", "out.conllu", "out.conll", "out.csv", "out.html"])
def test_an_earlier_output_does_not_hide_a_folders_texts(run, output):
    Path("texts").mkdir()
    Path("texts/old.txt").write_text(STORY)
    Path("texts/README.md").write_text("These are stories.")
    arguments = ["resolve", RANKER, "texts", "-o", f"texts/{output}", "--links", "texts/l.jsonl"]
    run(*arguments)
    Path("texts/new.md").write_text(f"# A shop\n{STORY}")
    assert "2 document(s)" in run(*arguments).out


OUTPUTS = {
    "model": ["adapt", RANKER, "--singletons", "drop", "-o"],
    "links": ["resolve", RANKER, "a.txt", "-o", "spare.jsonl", "--links"],
    "neighbours": ["resolve", ADAPTIVE, "a.txt", "-o", "spare.jsonl", "--explain"],
    "corpus": ["convert", INPUT, "-o"],
}


@pytest.mark.parametrize("first", OUTPUTS)
def test_an_output_replaces_its_own_kind_and_no_other(run, first):
    Path("a.txt").write_text(STORY)
    for _ in range(2):
        run(*OUTPUTS[first], "mine.jsonl")
    before = Path("mine.jsonl").read_bytes()
    others = [arguments for kind, arguments in OUTPUTS.items() if kind != first]
    for arguments in others + [["train", "--source", INPUT, "-o"]] * (first != "model"):
        assert "would be replaced" in run(*arguments, "mine.jsonl", status=2).err
    assert Path("mine.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("index.html", "<!DOCTYPE html><title>My site</title>"),
        ("budget.csv", "month,cost\nMay,3\n"),
        ("log.jsonl", '{"event": "start"}\n'),
        ("labels.txt", "[Ada|a] lost [her|a] hat."),
    ],
)
def test_someone_elses_file_is_not_replaced_from_python_either(name, content, sample, tmp_path):
    (tmp_path / name).write_text(content)
    for attempt in (lambda path: write(sample[:1], path)), load_model(RANKER).save:
        with pytest.raises(CorefAdaptError, match="would be replaced"):
            attempt(tmp_path / name)
    assert (tmp_path / name).read_text() == content


def test_the_rewritten_text_never_replaces_its_input(run):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text(STORY)
    for given in "texts", "texts/a.txt":
        assert (
            "overwrite the input"
            in run("resolve", RANKER, given, "-o", "texts/a.txt", status=2).err
        )
    run("resolve", RANKER, "texts", "-o", "a.txt")
    assert Path("a.txt").read_text() == "Ada opened the shop. Ada sold a lamp."
