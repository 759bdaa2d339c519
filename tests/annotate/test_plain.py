import pytest

from corefadapt.annotate import plain, read_plain_text
from corefadapt.errors import CorefAdaptError


def sentences(document):
    return [" ".join(document.text.words[start:end]) for start, end in document.text.sentences()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not(spacy_model, tmp_path, encoding):
    path = tmp_path / "story.txt"
    path.write_bytes("\n\nA title\r\n\r\nZoë didn't\r\nwait. She left.\n\n".encode(encoding))
    document = read_plain_text(path)
    assert sentences(document) == ["A title", "Zoë did n't wait .", "She left ."]
    assert (document.name, document.text.syntax.origin) == ("story", "spacy")


def test_windows_do_not_cut_sentences(spacy_model, tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "_WINDOW_WORDS", 17)
    path = tmp_path / "long.txt"
    path.write_text("The dog saw the cat. " * 12)
    assert sentences(read_plain_text(path)) == ["The dog saw the cat ."] * 12


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        (b" \n", "empty"),
        (b"ok\ncaf\xe9", r"a\.txt:2: .*UTF-8"),
        (b"Fine.", "needs spaCy"),
    ],
)
def test_a_problem_names_its_cause(no_spacy, tmp_path, content, message):
    path = tmp_path / "a.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(CorefAdaptError, match=message):
        read_plain_text(path)
