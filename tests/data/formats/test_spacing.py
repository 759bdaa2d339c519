"""Plain text comes back from a file with its spacing, its offsets and its speakers."""

import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import Validator

from corefadapt import CorefAdaptWarning
from corefadapt.data import formats
from corefadapt.data.annotate.plain import as_document
from support.corpus_files import edit


def again(document, path):
    with warnings.catch_warnings(action="ignore"):
        formats.write([document.with_mentions([(0, 1)])], path)
    with warnings.catch_warnings(action="error"):
        return formats.read(path)[0]


@given(*[st.text("aB .’\n\r\t\u2028\u00a0\u200b\U000e0067é😀|\\_*#=", max_size=15)] * 2)
def test_any_text_comes_back_from_conllu(tmp_path_factory, before, after):
    document = as_document(f"{before} Ada {after}")
    read = again(document, tmp_path_factory.mktemp("spacing") / "a.conllu").text
    assert (read.original, read.offsets) == (document.text.original, document.text.offsets)


@pytest.mark.parametrize("name", ["a.conllu", "a.jsonl"])
def test_speakers_come_back_with_the_text_even_within_a_sentence(name, tmp_path):
    document = as_document("\n Jo: **I** won, [see](a.org?b=c|d).\n\nAl: No. ", speakers=False)
    speakers = ("", "", *["Dr. Jo|é"] * 5, "Al", "", "Al", "Al")
    text = replace(document.text, speakers=speakers)
    read = again(replace(document, text=text), tmp_path / name).text
    assert (read, read.original, read.offsets) == (text, text.original, text.offsets)
    if name == "a.conllu":
        assert Validator(lang="ud", level=2).validate_files([tmp_path / name]).passed()


def test_a_corpus_that_only_has_space_after_gains_no_original(tmp_path):
    (tmp_path / "a.conllu").write_text(
        "1\t“\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1)|SpaceAfter=No\n", "utf-8"
    )
    text = formats.read(tmp_path / "a.conllu")[0].text
    assert (text.original, text.offsets) == ("", ())


def test_offsets_that_an_edit_has_outdated_are_left_with_a_note(tmp_path):
    again(as_document("Ada left."), path := tmp_path / "a.conllu")
    edit(path, "\tAda\t", "\tAdele\t")
    with pytest.warns(CorefAdaptWarning, match="TokenRange does not fit"):
        assert formats.read(path)[0].text.original == ""
