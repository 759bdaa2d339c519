"""The types and names of chains, and the mark of being finished, through each format."""

import json
import re
import warnings
from dataclasses import replace

import pytest
import udapi
from udtools import Validator

from corefadapt import CorefAdaptError, CorefAdaptWarning
from corefadapt.data import formats
from corefadapt.data.annotate.plain import as_document
from support.corpus_files import STORY, content, save

RECORD = {"doc_key": "a", "sentences": [["Jo", "hid", "it"]], "clusters": [[[2, 2]], [[0, 0]]]}
ODD_TYPES = ["PER", "other", "Mention", "gene-2", "a (b|c), d=é:%41", "_x0041_", "😀\tx\n", "-"]


def typed(*kinds):
    return replace(STORY, types=tuple(kinds[label] for label in STORY.labels))


def again(document, path, **options):
    with warnings.catch_warnings(action="ignore"):
        formats.write([document], path, **options)
    return formats.read(path)[0]


def test_a_record_holds_types_and_names_by_chain_and_the_text():
    plain = as_document(" Jo  hid it.\nShe left\n").with_mentions([(0, 1), (2, 3), (4, 5)])
    document = replace(
        plain.with_labels([0, 1, 0]),
        types=("person", "", "person"),
        names=("", "Key", ""),
        done=False,
    )
    record = formats.to_record(document)
    assert record == json.loads(json.dumps(record))
    assert (record["cluster_types"], record["cluster_names"]) == (["person", ""], ["", "Key"])
    assert record["done"] is False
    read = formats.from_record(record)
    assert (read, read.text.original) == (document, " Jo  hid it.\nShe left\n")
    assert read.text.offsets == document.text.offsets


def test_nothing_is_written_or_read_for_a_document_without_them():
    record = formats.to_record(typed("", "", ""))
    assert not {"cluster_types", "cluster_names", "done"} & set(record)
    assert formats.from_record(record | {"cluster_types": ["", None, ""]}) == STORY


def test_types_follow_their_clusters_into_reading_order():
    document = formats.from_record(RECORD | {"cluster_types": ["object", "person"], "done": True})
    assert (document.types, document.done) == (("person", "object"), True)


def test_gold_types_and_names_stay_off_predicted_clusters(tmp_path):
    gold = {"cluster_types": ["object", "person"], "cluster_names": ["", "Jo"]}
    path = tmp_path / "a.jsonl"
    path.write_text(json.dumps(RECORD | gold | {"predicted_clusters": [[[0, 0]], [[1, 1]]]}))
    with pytest.warns(CorefAdaptWarning, match="predicted_clusters"):
        (response,) = formats.read(path)
    assert (response.types, response.names) == ((), ())
    with warnings.catch_warnings(action="ignore"):
        (key,) = formats.iter_documents(path, as_key=True)
    assert key.names == ("Jo", "")


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        *(({"done": value}, "write true or false") for value in ("false", 0, 1, None)),
        ({"cluster_types": ["person"]}, "1 entries for 2 clusters"),
        ({"cluster_names": "Jo"}, "not a list of strings"),
    ],
)
def test_a_wrong_value_is_refused(extra, cause):
    with pytest.raises(CorefAdaptError, match=cause):
        formats.from_record(RECORD | extra)


@pytest.mark.parametrize("kind", ["place", *ODD_TYPES])
def test_any_type_comes_back_from_valid_conllu(kind, tmp_path):
    document, path = typed("person", kind, ""), tmp_path / "a.conllu"
    read = again(document, path)
    assert (read.types, content(read)) == (document.types, content(STORY))
    assert STORY.mentions[1] not in read.heads
    assert Validator(lang="ud", level=2, check_coref=True).validate_files([path]).passed()
    seen = [entity.etype or "" for entity in udapi.Document(str(path)).coref_entities]
    assert seen == ["person", "place" if kind == "place" else "other", ""]


@pytest.mark.parametrize("own", [(), ("animal",) * len(STORY.mentions)])
def test_the_types_of_a_source_stay_off_predictions_even_if_these_are_right(own, tmp_path):
    gold = again(typed("person", "person", "place"), tmp_path / "gold.conllu")
    predicted = replace(gold.with_labels(gold.labels), types=own)
    assert again(predicted, tmp_path / "out.conllu").types == own
    assert "person" not in (tmp_path / "out.conllu").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["place", *ODD_TYPES])
def test_any_type_comes_back_from_brat_and_is_declared(kind, tmp_path):
    document, folder = typed("person", kind, ""), tmp_path / "out"
    assert again(document, folder, format="brat").types == document.types
    used = set(re.findall(r"(?m)^T\d+\t([\w-]+) ", (folder / "story.ann").read_text("utf-8")))
    assert len(used) == 3
    assert {"person", "Mention"} <= used <= set((folder / "annotation.conf").read_text().split())


def test_ace_gives_types_in_lower_case(tmp_path):
    assert set(formats.read(save("ace2005", tmp_path))[0].types) == {"per"}


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "brat"])
def test_what_a_format_cannot_hold_gets_a_note(name, tmp_path):
    document = replace(typed("person", "", ""), names=typed("Zoë", "", "").types, done=False)
    with pytest.warns(CorefAdaptWarning) as said:
        formats.write([document], tmp_path / name, format="brat" if name == "brat" else None)
    notes = " ".join(str(note.message) for note in said)
    assert "without the names" in notes
    assert formats.read(tmp_path / name)[0].done is False
    assert ("without the types" in notes) == (name == "a.conll")
