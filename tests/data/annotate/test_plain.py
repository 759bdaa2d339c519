import gzip
import json
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

from corefadapt import load_corpus, load_model, write
from corefadapt.data.annotate import ensure_syntax, read_plain_text
from corefadapt.data.annotate.plain import as_document, standardised
from corefadapt.data.document import Document, Mention, Text
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.resolvers.model import Model
from corefadapt.tools.cli import main

FIXTURE = Path(__file__).parents[2] / "fixtures" / "model-v1"
RANKER = FIXTURE / "recommended.model"
STORY = 'Chloé Roe found a dog. She didn\'t keep it. "It\'s old," Chloé said. "I\'m sad."'
TYPESET = unicodedata.normalize(
    "NFD", "Chloé\xa0Roe found a dog. S\xadhe didn’t keep it. “It’s old,” Chloé said. “I’m sad.”"
)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    content = content.encode() if isinstance(content, str) else content
    path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return path


def resolve(name, output="out.jsonl", *more):
    return main(["resolve", str(RANKER), name, "-o", output, *more])


@pytest.mark.parametrize(
    ("name", "encoding", "newline"),
    [("a.txt", "utf-8", "\r"), ("a.TXT", "utf-8-sig", "\r\n"), ("a.txt.gz", "utf-16", "\n")],
)
def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not(no_spacy, name, encoding, newline):
    content = "\n\nA title\n\nZoë didn't\nwait. She left.".replace("\n", newline)
    document = read_plain_text(save(name, content.encode(encoding)))
    assert " ".join(document.text.words) == "A title Zoë did n't wait . She left ."
    assert (document.name, document.text.sentence_starts) == ("a", (0, 2, 7))
    assert document.text.syntax is None


def test_spacy_parses_unless_told_not_to_and_sees_no_typography(spacy_model):
    typed, typeset = read_plain_text(save("a.txt", STORY)), read_plain_text(save("b.txt", TYPESET))
    assert typed.text.syntax.origin == "spacy"
    assert typeset.text.syntax == typed.text.syntax
    assert "".join(typeset.text.words) == "".join(TYPESET.split())
    assert read_plain_text("a.txt", parse=False).text.syntax is None


def test_a_resolver_sees_where_a_heading_ends_and_names_stay_as_they_are():
    document = as_document("Findings\nInes Roe won.\n\nAbout Tom Stone\n\nShe rows.")
    assert " ".join(standardised(document).text.words) == (
        "Findings: Ines Roe won . About Tom Stone She rows ."
    )
    assert ":" not in "".join(ensure_syntax([document], "rules")[0].text.syntax.lemmas)


def test_a_marked_corpus_keeps_its_typography():
    document = Document("d", "text", Text(("“", "Cafe\u0301", "”")))
    assert standardised(document) == document
    assert ensure_syntax([document], "rules")[0].text.syntax.lemmas[0] == "“"


def test_a_ranker_without_spacy_says_so(no_spacy):
    with pytest.warns(CorefAdaptWarning, match="scores will be lower"):
        assert load_model(RANKER).resolve(read_plain_text(save("a.txt", STORY)), "detect").mentions


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        ("\ufeff \u200b\n", "empty"),
        (b"ok\ncaf\xe9", r"a\.txt:2: .*UTF-8"),
        (b"Not text\0\0", "save .* as UTF-8"),
    ],
)
def test_a_problem_names_its_cause(content, message):
    with pytest.raises(CorefAdaptError, match=message):
        read_plain_text("a.txt" if content is None else save("a.txt", content))


def test_typography_reaches_the_output_and_not_the_resolver(spacy_model):
    save("texts/a.txt", STORY)
    save("texts/b.txt", TYPESET)
    assert resolve("texts", "out.conllu", "--links", "links.jsonl") == 0
    typed, typeset = load_corpus("out.conllu")
    assert {"Chloé Roe", "She", "it"} <= {typed.text.quote(m) for m in typed.mentions}
    assert typeset.chains() == typed.chains()
    assert "n’t" in typeset.text.words
    assert typeset.text.syntax is not None
    first, second = map(json.loads, Path("links.jsonl").read_text().splitlines())
    assert first["links"] == second["links"]


def test_every_file_of_a_folder_is_resolved_or_counted(no_spacy, capsys):
    for name in ("a/note.txt", "b/note.TXT", "c.txt", "c.txt.gz", "d.txt.gz"):
        save(f"texts/{name}", "Ada left.")
    for name in ("README.txt", "README.md", "index.csv", ".drafts/old.txt", "._c.txt"):
        save(f"texts/{name}", "Not for resolving.")
    save("texts/blank.txt", "\n")
    Path("texts/e").symlink_to(save("elsewhere/linked.txt", "Ada left.").parent.resolve())
    assert resolve("texts") == 0
    names = [document.name for document in load_corpus("out.jsonl")]
    assert names == ["a/note", "b/note", "c.txt", "c.txt.gz", "d", "e/linked"]
    notes = capsys.readouterr().err
    assert "4 file(s) that are not .txt" in notes
    assert "1 file(s) that are empty were skipped, such as blank.txt" in notes
    assert notes.count("scores will be lower") == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_every_form_of_unicode_is_read(encoding):
    path = save("a.txt", "Zoë left".encode(encoding))
    assert read_plain_text(path, parse=False).text.words == ("Zoë", "left")


def test_each_text_that_cannot_be_read_is_named_and_stops_no_other(no_spacy, capsys):
    save("texts/a.txt", "Zoë didn’t go.".encode("cp1252"))
    save("texts/b.txt", b"Not text\0\0")
    save("texts/c.txt", gzip.compress(b"Ada left.")[:-9])
    assert resolve("texts") == 2
    capsys.readouterr()
    save("texts/d.txt", "Ada left.")
    assert resolve("texts") == 0
    assert [document.name for document in load_corpus("out.jsonl")] == ["d"]
    notes = capsys.readouterr().err
    assert all(f"passed over texts/{name}.txt:1" in notes for name in "abc")


def test_a_folder_of_empty_files_is_refused(capsys):
    save("texts/blank.txt", "")
    assert resolve("texts") == 2
    assert "every text file is empty" in capsys.readouterr().err
    assert not Path("out.jsonl").exists()


def test_plain_text_beside_a_corpus_is_reported(capsys):
    save("texts/note.txt", "Ada left.")
    write(load_corpus(FIXTURE / "input.conllu")[:1], "texts/corpus.conllu")
    assert resolve("texts") == 0
    assert "1 plain text file(s) were skipped" in capsys.readouterr().err


def test_a_neural_model_never_asks_for_spacy(monkeypatch):
    network = SimpleNamespace(
        needs_syntax=False,
        keeps_singletons=True,
        detect=lambda text: [(0, 1)],
        predict=lambda document: [0],
    )
    monkeypatch.setattr(
        "corefadapt.tools.cli.resolve.load_model", lambda _: Model("neural", network)
    )
    monkeypatch.setattr("corefadapt.data.annotate.model.find_model", pytest.fail)
    save("a.txt", "Ada left.")
    assert resolve("a.txt") == 0
    assert load_corpus("out.jsonl")[0].chains() == [[Mention(0, 1)]]
