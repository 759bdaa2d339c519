"""CRAFT, on a checkout of one invented article."""

import pytest

from corefadapt.data import formats
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning

TEXT = "Red and grey mice ran.\n\nThe red-mice slept [1|2]."
SENTENCES = ("Red and grey mice ran .", "The red-mice slept [1|2] .")
SPANS = {"chain": [(0, 3), (13, 17)], "a": [(0, 3), (13, 17)], "b": [(24, 31)], "alone": [(8, 17)]}


@pytest.fixture
def checkout(tmp_path):
    annotations = "".join(
        f'<annotation id="{key}">'
        + "".join(f'<span start="{a}" end="{b}">{TEXT[a:b]}</span>' for a, b in spans)
        + f'</annotation><vertex id="v{key}" annotation="{key}"/>\n'
        for key, spans in SPANS.items()
    )
    links = [("chain", "a", "Coreferring strings"), ("chain", "b", "Coreferring strings")]
    triples = "".join(
        f'<triple subject="v{subject}" object="v{target}" property="{kind}"/>\n'
        for subject, target, kind in [*links, ("a", "alone", "APPOS Head")]
    )
    project = f"<knowtator-project>\n{annotations}{triples}</knowtator-project>"
    files = {
        "articles/txt/7.txt": TEXT,
        "articles/ids/craft-ids-train.txt": "77\n",
        "articles/ids/craft-ids-dev.txt": "6\n7\n",
        "coreference-annotation/knowtator-2/7.xml": project,
        "concept-annotation/CL/knowtator-2/7.xml": project,
        "structural-annotation/dependency/conllu/7.conllu": "\n".join(
            "".join(f"{n}\t{w}\t_\t_\t_\t_\t0\tpobj\t_\t_\n" for n, w in enumerate(s.split(), 1))
            for s in SENTENCES
        ),
    }
    for name, text in files.items():
        (tmp_path / "CRAFT" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "CRAFT" / name).write_text(text, newline="\r\n")
    return tmp_path / "CRAFT"


@pytest.mark.parametrize(
    "part", ["", "..", "coreference-annotation", "coreference-annotation/knowtator-2/7.xml"]
)
def test_an_article_has_its_chains_and_split_and_no_tree(checkout, part):
    with pytest.warns(CorefAdaptWarning) as warned:
        (document,) = formats.read(checkout / part)
    text = document.text
    assert [[text.quote(m) for m in c] for c in document.chains()] == [["Red mice", "The red-mice"]]
    assert (document.name, document.domain, document.split) == ("7", "biomedical", "dev")
    assert (text.sentence_starts, text.syntax) == ((0, 6), None)
    said = "\n".join(str(warning.message) for warning in warned)
    for ending in ("parsed afresh: 1", "not mentions: 1", "all of it: 1"):
        assert ending in said
    assert ("other layers, which were skipped: 1" in said) == (part in ("", ".."))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("articles/txt/7.txt", "grey", "gray", r"7.conllu:3: the word 'grey' is not next"),
        ("articles/txt/7.txt", "Red ", "Red  ", r"7.xml:3: .* give ' mic' but .* quotes 'mice'"),
        ("coreference-annotation/knowtator-2/7.xml", '"31"', '"99"', "7.xml:4: .* out of range"),
        ("coreference-annotation/knowtator-2/7.xml", 'id="vb"', "", "7.xml:7: 'vb' names no"),
    ],
)
def test_files_that_disagree_are_refused(checkout, name, old, new, message):
    (checkout / name).write_text((checkout / name).read_text().replace(old, new))
    with pytest.raises(CorefAdaptError, match=message):
        formats.read(checkout)


def test_a_missing_text_is_named(checkout):
    (checkout / "articles/txt/7.txt").unlink()
    with pytest.raises(CorefAdaptError, match=r"articles/txt/7\.txt is missing"):
        formats.read(checkout)
