"""The array code that reads CoNLL-U, against plain loops and known answers."""

import random
from collections import Counter

import numpy as np
import pytest

from corefadapt import formats
from corefadapt.document import Mention
from corefadapt.errors import CorefAdaptError
from corefadapt.formats import conllu, stretches
from corefadapt.formats.assemble import Notes, chains_of
from corefadapt.formats.conllu_rows import attribute
from corefadapt.formats.corefud import read_marks
from corefadapt.formats.corefud_arrays import read_plain_chains


def cut(fields):
    data = stretches.encode("".join(f"{field}\t" for field in fields))
    ends = np.flatnonzero(data == ord("\t"))
    return data, stretches.starts_after(ends), ends


def by_arrays(misc, attributes, notes):
    return read_plain_chains(stretches.encode("\n".join([*misc, ""])), attributes, notes)


def by_loop(misc, attributes, notes):
    cells = attribute(misc, "Entity=")
    return chains_of(read_marks(cells, attributes, lambda _, m: CorefAdaptError(m), notes), notes)


def random_misc(rng):
    ids = rng.choice([["1", "2", "é"], ["e123456781", "e123456782"]])
    positions = ["1", "2", "0", "", "x", "1,3", "03", "12"]
    misc, waiting = [], []
    for left in reversed(range(rng.randint(1, 8))):
        rng.shuffle(waiting)
        closed = rng.randint(0, len(waiting)) if left else len(waiting)
        value = "".join(f"{waiting.pop()})" for _ in range(closed))
        for chain in rng.choices(ids, k=rng.randint(0, 3)):
            value += "(" + "-".join([chain, *rng.choices(positions, k=rng.randint(0, 3))])
            if left and rng.random() < 0.5:
                waiting.append(chain)
            else:
                value += ")"
        misc.append(rng.choice(["Entity={}", "NoEntity=(9|Entity={}|A=b"]).format(value))
    return [field if "Entity=|" not in field and field != "Entity=" else "_" for field in misc]


def test_numbers_are_ascii_digits_and_at_most_nine():
    fields = ["0", "42", "007", "999999999", "1234567890", "", "_", "3-4", "1.1", "4x", "٣"]
    assert stretches.numbers(*cut(fields)).tolist() == [0, 42, 7, 999999999] + [-2] * 7


@pytest.mark.parametrize("skipped", ["", "x" * 100])
def test_strings_are_cut_from_dense_and_sparse_text(skipped):
    data, starts, ends = cut([skipped, "naïve", skipped, "", skipped, "語"])
    assert stretches.strings(data, starts[1::2], ends[1::2]) == ["naïve", "", "語"]


@pytest.mark.parametrize("other", ["a\0", "ab", "", "aaaaaaaa", "aaaaaaaaa"])
def test_keys_are_equal_only_for_equal_text(other):
    first, second, third = stretches.keys(*cut(["a", other, "a"]))
    assert first == third != second


def test_nested_brackets_of_one_chain_close_innermost_first():
    misc = ["Entity=(a-2", "Entity=(a-1(b-1)", "Entity=a)", "Entity=a)"]
    assert by_arrays(misc, "eid-head", Notes()) == (
        (Mention(0, 4), Mention(1, 3), Mention(1, 2)),
        (0, 0, 1),
        ((1, 2), (1, 2), (1, 2)),
    )


@pytest.mark.parametrize("attributes", ["", "eid-head", "eid-etype-head-minspan"])
def test_arrays_agree_with_the_loop(attributes):
    rng = random.Random(0)
    for _ in range(300):
        misc, notes, expected_notes = random_misc(rng), Notes(), Notes()
        assert by_arrays(misc, attributes, notes) == by_loop(misc, attributes, expected_notes)
        assert notes == expected_notes


@pytest.mark.parametrize(
    "values",
    [
        ["(a"],
        ["a)"],
        ["a)", "(a"],
        ["(a", "b)"],
        ["(a)b"],
        ["(-x)"],
        ["(a[1/2])", "(a[2/2])"],
        ["(a ", "a )"],
        ["(a)|Entity=(b)"],
    ],
)
def test_unusual_brackets_are_left_to_the_loop(values):
    notes = Notes()
    assert by_arrays([f"Entity={value}" for value in values], "eid", notes) is None
    assert notes == Counter()


def test_words_are_right_when_the_lexicon_overflows(tmp_path, monkeypatch):
    monkeypatch.setattr(conllu, "_LEXICON_ENTRIES", 2)
    words = ("a", "b", "c", "a", "d" * 300, "b")
    path = tmp_path / "words.conllu"
    path.write_text("".join(f"1\t{w}\t{w}s\tX\tX\t_\t0\troot\t_\t_\n\n" for w in words))
    (document,) = formats.read(path)
    assert document.text.words == words
    assert document.text.syntax.lemmas == tuple(f"{word}s" for word in words)
