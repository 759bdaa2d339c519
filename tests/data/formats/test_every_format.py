"""The rules that hold for every reader."""

import gzip
import os
import random
import re
import subprocess
import sys
import tracemalloc
import warnings
from contextlib import nullcontext
from dataclasses import replace

import pytest

from corefadapt.data import formats
from corefadapt.data.formats import textfile
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from support.corpus_files import (
    FORMATS,
    SENTENCES,
    STORY,
    WRITTEN,
    content,
    edit,
    files_under,
    make,
    save,
)
from support.licensed_layouts import write_conll_ua, write_muc6

pytestmark = pytest.mark.filterwarnings("error::corefadapt.errors.CorefAdaptWarning")
every_format = pytest.mark.parametrize("kind", FORMATS)

RESAVED = {
    "clean": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr cr lf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n").encode(),
    "trailing space": lambda text: text.replace("\n", " \t\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def only(path):
    (document,) = formats.read(path)
    return document


def refusal(path):
    with pytest.raises(CorefAdaptError) as caught:
        formats.read(path)
    return str(caught.value)


@every_format
@pytest.mark.parametrize("change", RESAVED)
def test_a_file_saved_another_way_reads_the_same(kind, change, tmp_path):
    path = save(kind, tmp_path)
    for file in files_under(tmp_path):
        # White space added to an ACE text would move the characters that its offsets count.
        if not (file.suffix == ".sgm" and change in ("blank lines", "trailing space")):
            file.write_bytes(RESAVED[change](file.read_bytes().decode()))
    assert content(only(path)) == content(STORY)


@every_format
@pytest.mark.parametrize("ending", ["", ".gz"])
def test_upper_case_extensions_odd_paths_and_stray_files_change_nothing(kind, ending, tmp_path):
    folder = tmp_path / "mes données (2)"
    save(kind, folder)
    for file in files_under(folder):
        name, dot, extension = file.name.partition(".")
        data = gzip.compress(file.read_bytes()) if ending else file.read_bytes()
        file.unlink()
        file.with_name(name + dot + extension.upper() + ending).write_bytes(data)
    (folder / "README").write_text("#begin document is how CoNLL files start\n")
    (folder / ".DS_Store").write_bytes(b"\0\0\0\1Bud1\xff")
    (folder / "log.jsonlines").write_text('{"step": 1}\n')
    (folder / "notes.txt").write_text("Checked on Monday.\n")
    with pytest.warns(
        CorefAdaptWarning,
    ) as warned:
        assert content(only(folder)) == content(STORY)
    skipped = [str(warning.message).rpartition("such as ")[2] for warning in warned]
    assert skipped == ["README: 1", "log.jsonlines: 1", "notes.txt: 1"]


def test_the_locale_changes_nothing(tmp_path):
    paths = [str(save(kind, tmp_path / kind)) for kind in FORMATS]
    script = (
        "import sys; from corefadapt.data.formats import read, write\n"
        "for path in sys.argv[1:]:\n"
        "    write(read(path), path + '.conllu')\n"
        "    print(ascii(read(path + '.conllu')[0].text.words[0]))"
    )
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", script, *paths], env=ascii_only)
    assert output.split() == [rb"'Zo\xeb'"] * len(FORMATS)


@pytest.mark.parametrize("kind", [kind for kind in FORMATS if kind != "inline"])
def test_the_format_comes_from_the_content(kind, tmp_path):
    path = save(kind, tmp_path)
    if kind in (*WRITTEN, "muc", "ua"):
        path = path.rename(path.with_suffix(".txt"))
    assert content(only(path)) == content(STORY)


LEGAL = {
    "line separators in a word": make("a\u2028b c\x85d .", [[(0, 1), (1, 2)]]),
    "nested in its own chain": make(SENTENCES, [[(0, 4), (0, 1), (2, 4), (2, 3)]]),
    "across sentences": make(SENTENCES, [[(5, 8), (0, 1)]]),
    "no mention": make(SENTENCES, []),
    "only singletons": make(SENTENCES, [[(0, 1)], [(2, 4)]]),
}


@every_format
@pytest.mark.parametrize("case", LEGAL)
def test_unusual_but_legal_documents_load(kind, case, tmp_path):
    if (kind, case) == ("conllu", "across sentences"):  # Its writer would join the sentences.
        path = save(kind, tmp_path, make(SENTENCES, [[(0, 1), (5, 6), (7, 8)]]))
        edit(path, "(e1--1)\n7\t.", "(e1\n7\t.")
        edit(path, "(e1--1)\n2\twaved", "e1)\n2\twaved")
    else:
        path = save(kind, tmp_path, LEGAL[case])
    said = pytest.warns(CorefAdaptWarning, match="none of which has a mention: 1")
    with said if case == "no mention" else nullcontext():
        assert content(only(path)) == content(LEGAL[case])


@pytest.mark.parametrize("kind", [*WRITTEN, "ace2005", "ace02", "mmax2"])
def test_spans_may_cross(kind, tmp_path):
    document = make(SENTENCES, [[(0, 3)], [(1, 5)]])
    assert content(only(save(kind, tmp_path, document))) == content(document)


@pytest.mark.parametrize("kind", ["conllu", "mmax2", "ua"])
def test_a_discontinuous_mention_is_one_mention(kind, tmp_path):
    document = only(save(kind, tmp_path, make(SENTENCES, [[(0, 4, ((1, 2),)), (7, 8)]])))
    assert [document.text.quote(m) for m in document.chains()[0]] == ["Zoë her brother", "He"]


@every_format
def test_a_span_marked_twice_keeps_its_first_mark_and_joins_no_chains(kind, tmp_path):
    plain = make(SENTENCES, [[(0, 1), (2, 4)], [(7, 8)], [(10, 11)]])
    first, twice, third, last = plain.mentions
    marked = replace(
        plain, mentions=(first, twice, twice, third, last, last), labels=(0, 0, 1, 1, 2, 3)
    )
    if kind == "conll":  # Its writer would not mark a span twice.
        path = save(kind, tmp_path, plain)
        for old, new in [("\t(0\n", "\t(0|(1\n"), ("\t0)\n", "\t1)|0)\n"), ("(2)", "(2)|(3)")]:
            edit(path, old, new)
    else:
        path = save(kind, tmp_path, marked)
    with pytest.warns(CorefAdaptWarning, match="marked more than once.*: 2$") as warned:
        assert content(only(path)) == content(plain)
    assert len(warned) == 1


DAMAGE = [
    ("conllu", "(e3--1)", "(e3--1", "never closes"),
    ("conllu", "(e3--1)", "e3)", "not open"),
    ("conllu", "\tmet\t_", "\tmet", "has 9 columns"),
    ("conllu", "met\t_\tX\t_\t_\t1", "met\t_\tX\t_\t_\t8", "out of range"),
    ("conllu", "met\t_\tX\t_\t_\t1", "met\t_\tX\t_\t_\t2", "cycle"),
    ("conllu", "2\tmet", "3\tmet", "expected word 2"),
    ("conllu", "(e3--1)", "(e3[1/2]--1)", "lacks its piece"),
    ("conll", "(2)", "(2", "never closes"),
    ("conll", "(2)", "2)", "not open"),
    ("conll", "\tmet\t-\t*", "\tmet", "has 10 columns"),
    ("conll", "(2)", "2", "must hold brackets"),
    ("jsonl", "[5, 5]", "[5, 12]", "out of range"),
    ("jsonl", "[5, 5]", "[-1, 5]", "out of range"),
    ("jsonl", "[5, 5]", "[5, 5", "not JSON"),
    ("jsonl", '"clusters"', '"chains"', '"clusters" is missing'),
    ("ace2005", 'END="', 'END="99', "out of range"),
    ("ace2005", ">Zoë<", ">Zoe<", "quotes 'Zoe'"),
    ("ace2005", "</extent>", "</head>", "not well formed"),
    ("ace02", "<end>", "<end>99", "out of range"),
    ("ace02", '"Zoë"', '"Zoe"', "quotes 'Zoe'"),
    ("muc", "He</COREF>", "He", "never closes"),
    ("muc", "waved", "waved</COREF>", "never opened"),
    ("ua", "m3)", "m3", "never closes"),
    ("ua", "met  _  _", "met  _  )", "nothing is open"),
    ("ua", "met  _  _  _  _", "met  _", "has 3 columns"),
    ("ua", "m3)", "m3|Min=99)", "out of range"),
    ("inline", "He|c1]", "He", "never closes"),
    ("inline", "waved", "waved]", "closes no mention"),
]


@pytest.mark.parametrize(("kind", "old", "new", "cause"), DAMAGE)
def test_damage_is_refused_with_file_line_and_cause(kind, old, new, cause, tmp_path):
    path = save(kind, tmp_path)
    line = edit(path, old, new)
    message = refusal(path)
    assert message.startswith(f"{path}:{line}: ")
    assert cause in message


@every_format
def test_undecodable_bytes_are_refused_at_their_line(kind, tmp_path):
    path = save(kind, tmp_path)
    data = path.read_bytes()
    place = data.rindex(b"Zo")
    path.write_bytes(data[:place] + b"\xff" + data[place:])
    line = data.count(b"\n", 0, place) + 1
    assert refusal(path).startswith(f"{path}:{line}: byte 0xff is not valid UTF-8")


@every_format
def test_a_repeated_document_name_is_refused(kind, tmp_path):
    first, second = (save(kind, tmp_path / folder) for folder in "ab")
    message = refusal(tmp_path)
    assert re.match(
        rf"{re.escape(str(second))}:\d+: the document name 'story' is repeated", message
    )
    assert str(first) in message


@every_format
def test_an_empty_file_is_refused(kind, tmp_path):
    path = save(kind, tmp_path)
    path.write_bytes(b"\n")
    assert refusal(path).startswith(f"{path}:1: the file is empty")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("table.csv", b"a,b\n1,2\n", "unknown format"),
        ("picture.png", b"\x89PNG\r\n\x1a\n\0", "unknown format"),
        ("story.txt", b"Ada fed her cat.\n", "--mentions detect"),
        # The bytes are part of the test's name, so they must not hold the time.
        ("cut.conllu.gz", gzip.compress(b"# newdoc\n" * 99, mtime=0)[:-9], "gzip data is damaged"),
    ],
)
def test_other_files_are_refused(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    assert cause in refusal(tmp_path / name)


def test_an_empty_folder_and_a_missing_file_are_refused(tmp_path):
    assert "has no corpus file" in refusal(tmp_path)
    assert "No such file" in refusal(tmp_path / "absent.conllu")


@every_format
def test_the_domain_is_metadata_then_the_sub_folder_and_can_be_overridden(kind, tmp_path):
    save(kind, tmp_path / "train" / "letters")
    assert only(tmp_path).domain == ("tales" if kind in WRITTEN else "letters")
    assert only(tmp_path).split == "train"
    assert formats.read(tmp_path, domain="mine").domains == ["mine"]


@every_format
def test_a_document_beyond_the_limit_is_refused(kind, tmp_path, monkeypatch):
    path = save(kind, tmp_path)
    monkeypatch.setattr(textfile, "MAX_DOCUMENT_CHARACTERS", 40)
    assert "over 40 characters" in refusal(path)


@pytest.mark.parametrize("kind", WRITTEN)
def test_a_whole_novel_loads(kind, tmp_path):
    sentences = 10_000
    novel = make(
        " / ".join(["She read on and on until the lamp burned low again ."] * sentences),
        [[(12 * n, 12 * n + 1) for n in range(sentences)]],
    )
    assert content(only(save(kind, tmp_path, novel))) == content(novel)


@pytest.mark.parametrize("kind", [*WRITTEN, "muc", "ua"])
def test_memory_does_not_grow_with_the_documents_of_one_file(kind, tmp_path):
    long = make(" / ".join(["x" * 2000 + " ."] * 4), [[(0, 1)]])
    writer = {"muc": write_muc6, "ua": write_conll_ua}.get(kind, lambda p, d: formats.write(d, p))
    peaks = []
    for count in (80, 240):
        path = tmp_path / f"{count}.{kind}"
        writer(path, (replace(long, name=f"d{n}") for n in range(count)))
        tracemalloc.start()
        assert sum(1 for _ in formats.iter_documents(path)) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 160 * 2000  # A quarter of the words that were added.


@pytest.mark.parametrize("kind", ["ace2005", "mmax2"])
@pytest.mark.parametrize("definition", ['"ha"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_never_expanded(kind, definition, tmp_path):
    path = save(kind, tmp_path)
    path.with_name("secret.txt").write_text("hidden")
    text = re.sub("<!DOCTYPE.*\n", "", path.read_text(encoding="utf-8"))
    declaration = f"?>\n<!DOCTYPE x [<!ENTITY a {definition}>]>"
    path.write_text(text.replace("?>", declaration).replace("Zoë", "&a;"), encoding="utf-8")
    assert refusal(path).startswith(f"{path}:2: the XML entity 'a' is not expanded")


def test_a_dtd_is_never_read(tmp_path):
    path = save("ace2005", tmp_path)
    (tmp_path / "apf.v5.1.1.dtd").write_text('<!ENTITY a "Zoë">', encoding="utf-8")
    edit(path, "Zoë", "&a;")
    assert "'a' is not expanded" in refusal(path)


def mutate(data, generator):
    pieces = re.split(rb"(\W)", data)
    place = generator.randrange(len(pieces))
    oddities = [b"", b"(", b")", b"[", b"]", b"\t", b"\n", b"-1", b"9" * 30, b"\xff", b"<", b'"']
    match generator.randrange(5):
        case 0:
            return data[: generator.randrange(len(data) + 1)]
        case 1:
            lines = data.split(b"\n")
            lines[generator.randrange(len(lines))] = generator.choice([b"", *lines])
            return b"\n".join(lines)
        case 2:
            pieces[place] = generator.choice(pieces)
        case _:
            pieces[place] = generator.choice([*oddities, b"null", b"0", b"|", b"\0", b" ", b"#"])
    return b"".join(pieces)


@every_format
def test_a_mutated_file_gives_a_sound_corpus_or_a_located_message(kind, tmp_path):
    warnings.simplefilter("ignore", CorefAdaptWarning)
    folder = tmp_path / "corpus"
    path = save(kind, folder, make(SENTENCES, [[(0, 1), (2, 3), (5, 8)], [(2, 4), (10, 11)]]))
    originals = {file: file.read_bytes() for file in files_under(folder)}
    generator = random.Random(0)
    outcomes = set()
    for turn in range(int(os.environ.get("MUTATIONS", 150))):
        file = generator.choice(list(originals))
        file.write_bytes(mutate(mutate(originals[file], generator), generator))
        try:
            corpus = formats.read(path)
        except CorefAdaptError as error:
            assert re.match(rf"{re.escape(str(folder))}\S+:\d+: ", str(error))
            outcomes.add("refused")
        else:
            output = tmp_path / f"out.{WRITTEN[turn % 3]}"
            formats.write(corpus, output)
            lengths = [[len(d.text.words) for d in c] for c in (corpus, formats.read(output))]
            assert lengths[0] == lengths[1]
            outcomes.add("read")
        file.write_bytes(originals[file])
    assert outcomes == {"read", "refused"}
