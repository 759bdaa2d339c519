"""Where a reader could guess or skip, it reads rightly or says what it did."""

import json
import warnings
from pathlib import Path

import pytest

from corefadapt.data import formats
from corefadapt.data.formats.detection import is_stray
from corefadapt.errors import CorefAdaptError


@pytest.fixture
def load(tmp_path):
    """Write files, and give the documents of the first (or of `root`) and all that was said."""

    def load(files, root=None, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            path = tmp_path / (next(iter(files)) if root is None else root)
            documents = list(formats.iter_documents(path, **options))
        return documents, "".join(f"{warning.message}\n" for warning in warned)

    return load


def quoted(document):
    return [[document.text.quote(mention) for mention in chain] for chain in document.chains()]


def record(**changes):
    fields = {"doc_key": "d", "sentences": [["Jo", "saw", "Al"], ["He", "hid"]]}
    return json.dumps({**fields, "clusters": [[[2, 2], [3, 3]]], **changes}) + "\n"


@pytest.mark.parametrize("key", ["predicted_clusters", "pred_clusters", "clusters_pred"])
def test_predictions_are_read_in_place_of_the_gold_chains_except_in_a_key(load, key):
    files = {"out.jsonl": record(**{key: [[[0, 0], [3, 3]]]})}
    (response,), said = load(files)
    assert quoted(response) == [["Jo", "He"]]
    assert f'read from "{key}"' in said
    (gold,), said = load(files, as_key=True)
    assert quoted(gold) == [["Al", "He"]]
    assert f"not read, such as '{key}': 1" in said


def test_gold_chains_never_stand_in_for_missing_predictions(load):
    assert load({"a.jsonl": record(predicted_clusters=[])})[0][0].mentions == ()
    with pytest.raises(CorefAdaptError, match=":2: only some documents have predictions"):
        load({"a.jsonl": record(predicted_clusters=[]) + record(doc_key="e")})


@pytest.mark.parametrize(
    "pieces",
    ["[CLS] Jo ##sie hid [SEP] [CLS] She won [SEP]", "<s> Jo sie Ġhid </s> <s> ĠShe Ġwon </s>"],
)
def test_word_pieces_are_joined_into_words_or_refused(load, pieces):
    fields = {"sentences": [pieces.split()], "clusters": [[[1, 2], [6, 6]]]}
    with pytest.raises(CorefAdaptError, match="word pieces"):
        load({"a.jsonl": record(**fields)})
    line = record(
        **fields,
        subtoken_map=[0, 0, 0, 1, 1, 1, 2, 3, 3],
        sentence_map=[0, 0, 0, 0, 1, 1, 1, 1, 1],
        speakers=[["[SPL]", "a", "a", "a", "[SPL]", "[SPL]", "b", "b", "[SPL]"]],
    )
    (document,), said = load({"a.jsonl": line})
    text = document.text
    assert (text.words, text.sentence_starts) == (("Josie", "hid", "She", "won"), (0, 2))
    assert (quoted(document), text.speakers) == ([["Josie", "She"]], tuple("aabb"))
    assert said.endswith("joined into words: 1\n")


def test_an_index_may_have_a_decimal_point_but_no_fraction(load):
    assert quoted(load({"a.jsonl": record(clusters=[[[1.0, 2.0]]])})[0][0]) == [["saw Al"]]
    with pytest.raises(CorefAdaptError, match="is not a span"):
        load({"a.jsonl": record(clusters=[[[1.5, 2]]])})


def test_documents_without_words_are_kept_only_for_scoring(load):
    files = {"a.conllu": "1\t_\t_\tX\t_\t_\t0\troot\t_\tEntity=(e1)\n"}
    assert quoted(load(files, wordless=True)[0][0]) == [["_"]]
    with pytest.raises(CorefAdaptError, match="every word is an underscore"):
        load(files)


def conll(*rows, header="#begin document (d)"):
    return "\n".join([header, *rows, "#end document\n"])


@pytest.mark.parametrize(
    ("layout", "column"),
    [
        ("{word} Sam NN {cell}", 1),
        ("{n} {word} NN {cell}", 2),
        ("{n} {word} x NN _ _ {n} dep _ _ _ _ {cell}", 2),
        ("d {n} {word} NN {cell}", 3),
        ("d 0 7 {n} {word} NN {cell}", 5),
        ("Sam {word} {cell}", None),
        ("d 0 w{n} {word} NN {cell}", None),
    ],
)
def test_the_words_are_found_in_any_of_the_first_columns(load, layout, column):
    words = enumerate([("Jo", "(1)"), ("thinks", "-"), ("she", "(1)"), ("won", "-")])
    rows = [layout.format(n=n, word=word, cell=cell) for n, (word, cell) in words]
    (document,), said = load({"a.conll": conll(*rows)})
    assert (document.text.words[1], quoted(document)) == ("thinks", [["Jo", "she"]])
    assert f"from column {column}" in said if column else not said


@pytest.mark.parametrize(
    "layout",
    [
        "d 0 {n} {word} - -",
        "d 0 {n} {word} CD * - - - - * -",
        "d 0 {n} {word} CARD -",
        "d 0 {n} {word} {word} CD -",
        "{n} {word} CD -",
        "d {n} {word} NUM -",
    ],
)
@pytest.mark.parametrize("words", [("10", "20", "30"), ("1", "2", "3"), ("7", "7", "7")])
def test_words_that_are_all_numbers_are_not_taken_for_row_numbers(load, layout, words):
    rows = [layout.format(n=n, word=word) for n, word in enumerate(words)]
    assert load({"a.conll": conll(*rows)})[0][0].text.words == words


def test_brackets_may_be_joined_by_underscores(load):
    rows = "her (1_(set_2)", "old (3", "dog 3)_1)", "Jo (set_2)_(4", "too 4)"
    (document,), _ = load({"a.conll": conll(*rows)})
    assert quoted(document) == [["her old dog"], ["her", "Jo"], ["old dog"], ["Jo too"]]


def test_documents_with_no_name_take_the_files(load):
    documents, _ = load({"tale.conll": conll("0\tJo\t(1)", header="# begin document ") * 2})
    assert [(d.name, d.stand_in_name) for d in documents] == [("tale",) * 2, ("tale-2",) * 2]


def test_a_bare_id_is_ignored_only_inside_a_mention_of_its_chain(load):
    (document,), _ = load({"a.conll": conll("all (4", "of 4", "her 4|(5)", "pets 4)", "ran -")})
    assert quoted(document) == [["all of her pets"], ["her"]]
    with pytest.raises(CorefAdaptError, match=r":3: the last column is '-4'.*spreadsheet"):
        load({"a.conll": conll("Jo (4)", "she -4")})


UA = "# global.columns = ID FORM IDENTITY BRIDGING\n"


@pytest.mark.parametrize(
    "text",
    [
        conll('1\t""""\t-', "2\tHi\t(1)", '3\t","\t-', '4\t"\t-', header="#begin document (d)\t\t"),
        UA + '1\t""""\t_\t_\n2\tHi\t(EntityID=1)\t_\n3\t","\t_\t_\n4\t"\t_\t_\n',
    ],
)
def test_a_spreadsheets_quotes_are_taken_off(load, text):
    (document,), said = load({"a.tsv": text})
    assert document.text.words == ('"', "Hi", ",", '"')
    assert said.endswith("taken off: 2\n")


def test_a_conll_ua_bracket_closes_the_markable_that_it_names(load):
    rows = "1 a (EntityID=1|MarkableID=x _\n2 b (EntityID=2|MarkableID=y _\n3 c x) _\n4 d y) _\n"
    assert quoted(load({"a": UA + rows})[0][0]) == [["a b c"], ["b c d"]]
    with pytest.raises(CorefAdaptError, match=r':4: "z\)" closes here'):
        load({"a": UA + rows.replace("x)", "z)")})


def test_conll_ua_ids_may_start_again_with_each_sentence(load):
    sentence = "1 the (EntityID={}|MarkableID=m|Min=2 _\n2 cat ) _\n\n"
    (document,), _ = load({"a": UA + sentence.format(1) + sentence.format(2)})
    assert (document.minimal_spans, document.labels) == (((1, 2), (3, 4)), (0, 1))


def mmax(**levels):
    words = "".join(
        f'<word id="w{n}">{w}</word>' for n, w in enumerate(["Jo", "won", "It", "shows"])
    )
    files = {"d_words.xml": f"<words>{words}</words>"}
    for name, markables in levels.items():
        rows = (f'<markable id="markable_{n}" {text}/>' for n, text in enumerate(markables))
        files[f"d_{name}_level.xml"] = f"<markables>{''.join(rows)}</markables>"
    return files


@pytest.mark.parametrize(
    ("level", "chains"), [("clauses", [["Jo won", "It"]]), ("groups", [["It"]])]
)
def test_an_mmax2_antecedent_on_another_level_is_a_mention_unless_a_group(load, level, chains):
    pointer = f'span="w2" antecedent="{level}:markable_0"'
    (document,), said = load(mmax(coref=[pointer], **{level: ['span="w0..w1"']}))
    assert quoted(document) == chains
    assert ("split antecedents" in said) == (level == "groups")


def test_an_mmax2_chain_may_pass_through_another_level(load):
    own = ['span="w0"', 'span="w3" antecedent="other:markable_0"']
    (document,), _ = load(mmax(coref=own, other=['span="w2" antecedent="coref:markable_0"']))
    assert quoted(document) == [["Jo", "It", "shows"]]


MUC = '<DOC><COREF ID="1">Jo</COREF>, <COREF ID="2" {}>a cook</COREF></DOC>\n'
IN_SET = 'span="w0" coref_set="set_1"'


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        ({"a.conll": conll("0\tNew York\t(1)", "1\tis\t-", "2\tbig\t-")}, "such as a.conll:2: 1"),
        ({"a.conll": conll("x (3a)", "y -", "z (3a)")}, "one mention, such as 3a: 2"),
        ({"a.conll": conll("d 0 0 Hi UH (TOP*) - - - - * (1)")}, "not used as syntax: 1"),
        ({"a.conll": conll(*["no (1)"] * 301)}, "read as one sentence: 1"),
        ({"a.conll": conll("0\tJo\t(1)\t-", "1\tran\t-\t-")}, "such as (1) in a.conll: 1"),
        ({"a.jsonl": record(clusters=[], corefs=[[1]])}, "such as corefs in a.jsonl: 1"),
        ({"a.jsonl": record(clusters=[])}, "none of which has a mention: 1"),
        ({"a.conllu": "1\tJo" + "\t_" * 7 + "\tCoref=4\n"}, "such as Coref= in a.conllu: 1"),
        ({"a": UA + "1 it (EntityID=1-Pseudo) _\n"}, "not mentions: 1"),
        ({"a": UA + "1 it (EntityID=1|ElementOf=2) _\n"}, "not identity: 1"),
        ({"a": UA + "1 it (EntityID=1) (MarkableID=m)\n"}, "such as BRIDGING: 1"),
        ({"a": UA + "1 go _ _\n1.1 _ (EntityID=1) _\n"}, "were dropped: 1"),
        ({"a": UA + "1 go _ _ x\n"}, "such as a:2: 1"),
        ({"a.sgm": MUC.format('REF="1" TYPE="APPOS"')}, "such as APPOS: 1"),
        ({"a.sgm": MUC.format('REF="1"') + "The end.\n"}, "were skipped: 1"),
        ({"a.coref": "[Jo|j] won.\n#1 is [her|j] rank."}, "are comments: 1"),
        (mmax(coref=['span="w0" member="set_1"']), "such as member: 1"),
        (mmax(coref=[IN_SET], second=[IN_SET, IN_SET]), "such as second: 2"),
        (mmax(coref=[IN_SET, 'span="w2" antecedent="markable_0"']), "not followed: 1"),
        (mmax(coref=[IN_SET + ' reference="non_referring"']), "not mentions: 1"),
        (mmax(coref=[IN_SET]), "split at full stops: 1"),
    ],
)
def test_what_is_passed_over_or_guessed_is_counted(load, files, ending):
    assert load(files)[1].count(ending + "\n") == 1


def test_many_faults_of_one_kind_give_one_note(load):
    _, said = load({"a.sgm": MUC.format('REF="8"') + MUC.format('REF="9"')})
    assert said.count("\n") == 1
    assert said.endswith('REF="8" at a.sgm:1: 2\n')


def test_folders_named_like_those_of_a_licensed_corpus_are_read(load):
    folders = ["adj", "arabic", "chinese", "english", "fp1", "rstudio", "vpc"]
    documents, said = load({f"{name}/{name}.coref": "[Jo|j] won." for name in folders}, "")
    assert ([d.name for d in documents], said) == (folders, "")
    assert [d.domain for d in documents[1:4]] == folders[1:4]


def test_the_files_that_a_folder_does_not_read_are_counted(load):
    names = ["english/a.gold_conll", "english/a.auto_conll", "chinese/b.gold_conll"]
    names += ["c.conll.bak", ".d.conll", ".drafts/e.conll", ".DS_Store", ".git/f.conll"]
    documents, said = load(dict.fromkeys(names, conll("Jo (1)")), "")
    assert len(documents) == 1
    assert [line.split(": ", 1)[1] for line in said.splitlines()] == [
        "files skipped as hidden, a copy, a README or the like, such as .d.conll: 3",
        "Arabic and Chinese files beside the English ones, which were skipped: 1",
        "auto_conll files beside gold ones, which were skipped: 1",
    ]


def test_mmax2_levels_whose_words_are_missing_are_counted(load):
    files = {**mmax(coref=[IN_SET]), "lost_coref_level.xml": "<markables/>", "words.dtd": "x"}
    assert "unknown format, such as lost_coref_level.xml: 1\n" in load(files, "")[1]


def test_only_a_readme_or_a_licence_is_stray():
    stray = ["README", "readme.txt", "Licence.TXT", "LICENSE-data.txt", "README_FIRST.txt"]
    stories = ["licensing_deal.txt", "Licence to kill.txt", "license_plate.txt", "readme.coref"]
    assert [name for name in stray + stories if is_stray(Path(name))] == stray


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Type [yes|no], and again [yes|no].", False),
        ("Answer [Y|n] or [a|b] or [0|1].", False),
        ("Choose [Save|Quit]. See [[Ada Byrne|Ada]].", False),
        ("Read [the terms|terms] and [our prices|prices], and sign [them|terms].", False),
        ("Ask [Jo Lee|jlee] or [Jo|jlee], in [[Rome|city]] or [[Old Rome|city]].", False),
        ("See [the bug|APP12] and [this old bug|APP12].", False),
        ("Usage: cp [-f FILE|x] [-o FILE|x] [it|en] [fr|en]", False),
        ("Match [he|she], [him|her] and [his|her], or [I|i]t and [T|t]he.", False),
        ("| a | b |\n|--|--|\n| [On|1] | [Off|0] |", False),
        ("[The lamp|a] fell, and [it|a] broke.", True),
        ("[Ada Byrne|c1] left. [[The cook|c1]'s cat] stayed.", True),
        ("[he|1] hid [his|1] hat.", True),
        ("[The cook|baker] knew that [she|baker] won.", True),
    ],
)
def test_a_bar_in_brackets_does_not_make_prose_the_bracket_notation(load, text, marked):
    if marked:
        assert "read as the bracket notation: 1" in load({"a.txt": text})[1]
    else:
        with pytest.raises(CorefAdaptError, match=r"plain text.*\.coref"):
            load({"a.txt": text})


@pytest.mark.parametrize("root", [None, ""])
@pytest.mark.parametrize(
    ("name", "text", "called"),
    [
        ("a.tsv", "#FORMAT=WebAnno TSV 3.3\n\n1-1\t0-2\tJo" + "\t_" * 8, "WebAnno TSV"),
        ("a.coref", '<DOC DOCNO="a">\n<TEXT>Hi</TEXT></DOC>', "OntoNotes' own"),
        ("a.json", '[{"doc_key": "a"}]', "not one object on each line"),
        ("a.jsonl", '{"text": "Hi"}\n', "no doc_key"),
        ("a.conllu", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.conll", "J\0o\0".encode("utf-8-sig"), "not UTF-8"),
    ],
)
def test_a_format_that_is_not_read_is_named(load, name, text, called, root):
    with pytest.raises(CorefAdaptError, match=called):
        load({name: text}, root)


def test_lettered_ids_are_the_pieces_of_one_mention_of_their_chain(load):
    rows = "red (3a)", "and -", "blue (3b", "cells 3b)|(3a)", "hid -", "them (3)", "all (31)"
    (document,), _ = load({"a.conll": conll(*rows)})
    assert quoted(document) == [["red cells", "blue cells", "them"], ["all"]]


def test_trees_that_are_not_universal_are_no_syntax(load):
    rows = "1 sat _ _ _ _ 0 ROOT _ _", "2 at _ _ _ _ 1 prep _ _", "3 home _ _ _ _ 2 pobj _ _"
    (document,), said = load({"a.conllu": "\n".join(rows).replace(" ", "\t")})
    assert document.text.syntax is None
    assert "not UD" in said
