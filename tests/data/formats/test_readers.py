"""What is particular to each format, on files written out by its published rules."""

import pytest

from corefadapt.data import formats
from corefadapt.data.datasets import statistics
from corefadapt.data.formats import inline
from corefadapt.data.formats.tokens import sentence_starts, tokenise
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from support.corpus_files import STORY, content, edit, save
from support.licensed_layouts import write_ace2005, write_ace_document

pytestmark = pytest.mark.filterwarnings("ignore::corefadapt.errors.CorefAdaptWarning")


@pytest.fixture
def load(tmp_path):
    def load(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return formats.read(tmp_path / name)

    return load


def quoted(document):
    return [[document.text.quote(mention) for mention in chain] for chain in document.chains()]


def minimal(document):
    return [span and " ".join(document.text.words[slice(*span)]) for span in document.minimal_spans]


def row(number, word, head="_", misc="_"):
    return f"{number}\t{word}\t_\t_\t_\t_\t{head}\t_\t_\t{misc}\n"


def test_conllu_heads_index_the_document_and_a_speaker_holds_for_one_sentence(load):
    first = "# speaker = Ann\n" + row("1-2", "I'm") + row(1, "I", 2) + row(2, "'m", 0)
    (document,) = load("talk.conllu", first + "\n" + row(1, "Go", 0) + row(2, "on", 1))
    assert (document.name, document.text.words) == ("talk", ("I", "'m", "Go", "on"))
    assert document.text.syntax.heads == (1, -1, -1, 2)
    assert document.text.speakers == ("Ann", "Ann", "", "")


def test_conllu_attributes_hold_for_later_documents_and_earlier_comments_join_their_own(load):
    words = row(1, "the", misc="NamedEntity=x|Entity=(e1-2") + row(2, "cat", misc="Entity=e1)")
    text = f"# global.Entity = eid-head\n# newdoc id = a\n{words}\n"
    corpus = load("two.conllu", text + f"# meta::genre = pets\n# newdoc id = b\n{words}")
    assert [(d.name, d.domain, minimal(d)) for d in corpus] == [
        ("a", "two", ["cat"]),
        ("b", "pets", ["cat"]),
    ]


def test_a_conllu_mention_may_begin_on_an_empty_node(load):
    text = row(1, "saw") + row("1.1", "_", misc="Entity=(e1") + row(2, "two", misc="Entity=e1)")
    assert quoted(load("a.conllu", text)[0]) == [["two"]]


ONTONOTES = """\
#begin document (bc/show/00/show_0000); part 000
bc/show/00/show_0000   0   0    Ada    NNP  (TOP(S(NP*   -  -  -  Jo_Lee  (PERSON*  (ARG0*  (4
bc/show/00/show_0000   0   1  Byrne    NNP          *)   -  -  -  Jo_Lee         *)      *)  4)
bc/show/00/show_0000   0   2   left    VBD    (VP*)))  leave 01 - Jo_Lee         *     (V*)  -

bc/show/00/show_0000   0   0    Her   PRP$    (TOP(NP*   -  -  -       -         *   (4)(9
bc/show/00/show_0000   0   1      #     NN         *))   -  -  -       -  (CARDINAL)   9)
#end document
#begin document (bc/show/00/show_0000); part 001
bc/show/00/show_0000   1   0    Yes     UH      (TOP*)   -  -  -       -         *   _
#end document
"""


def test_ontonotes_parts_speakers_and_named_entities(load):
    first, second = load("show.v4_gold_conll", ONTONOTES)
    assert (first.name, second.name) == ("bc/show/00/show_0000", "bc/show/00/show_0000_part1")
    assert quoted(first) == [["Ada Byrne", "Her"], ["Her #"]]
    assert first.text.speakers == ("Jo_Lee",) * 3 + ("", "")
    assert first.text.entity_tags == ("PERSON", "PERSON", "", "", "CARDINAL")
    assert (first.domain, first.text.syntax) == ("bc", None)


def test_the_ontonotes_layout_gives_domain_and_split_and_gold_wins_over_auto(load, tmp_path):
    folder = "v4/data/development/data/english/annotations/mz/show/00"
    load(f"{folder}/show.v4_gold_conll", ONTONOTES)
    load(f"{folder}/show.v4_auto_conll", ONTONOTES.replace("Ada", "Auto"))
    corpus = formats.read(tmp_path)
    assert [(d.domain, d.split) for d in corpus] == [("mz", "dev")] * 2
    assert corpus[0].text.words[0] == "Ada"


@pytest.mark.parametrize(
    "rows", ["It (1)\nrains -\n", "d\t0\t0\tIt\t(1)\nd\t0\t1\trains\t\n", "0 It (1)\n1 rains _\n"]
)
def test_narrow_conll_files_and_an_empty_last_column(rows, load):
    (document,) = load("key", f"#begin document (d);\n{rows}#end document\n")
    assert (document.text.words, quoted(document)) == (("It", "rains"), [["It"]])


def test_jsonlines_spans_are_inclusive_and_unsorted(load):
    line = '{"doc_key": "nw/a_0", "x": 1, "sentences": [["A", "cat"], [], ["It"]], "clusters": '
    (document,) = load("dev.english.jsonlines", line + "[[[2, 2], [0, 1]]]}")
    assert quoted(document) == [["A cat", "It"]]
    assert (document.domain, document.split, document.text.sentence_starts) == ("nw", "dev", (0, 2))


def test_ace_offsets_count_headers_and_escapes_and_may_fall_inside_a_token(load, tmp_path):
    (tmp_path / "a.sgm").write_text(
        "<DOC>\n<DOCID>a</DOCID>\n"
        "<TURN><SPEAKER>Jo</SPEAKER>\nB&amp;Q & pro-Irish fans</TURN></DOC>"
    )
    # Without tags: "\na\nJo\n" is six characters, "B&amp;Q" seven, " & pro-" seven.
    mention = '<entity_mention><extent><charseq START="{}" END="{}">{}</charseq></extent>{}'
    head = '<head><charseq START="26" END="29">fans</charseq></head>'
    entities = [(6, 12, "B&amp;Q", ""), (20, 24, "Irish", ""), (16, 29, "pro-Irish fans", head)]
    body = "".join(f"<entity>{mention.format(*e)}</entity_mention></entity>" for e in entities)
    value = '<value><value_mention><extent><charseq START="3" END="4"/></extent></value_mention>'
    (document,) = load("a.apf.xml", f"<source_file>{body}{value}</value></source_file>")
    assert document.text.words == ("Jo", "B&Q", "&", "pro-", "Irish", "fans")
    assert quoted(document) == [["B&Q"], ["pro- Irish fans"], ["Irish"]]
    assert minimal(document) == [None, "fans", None]
    assert set(document.text.speakers) == {"Jo"}
    assert formats.read(tmp_path / "a.sgm")[0] == document


def test_one_annotation_pass_of_ace_2005_is_read(tmp_path):
    write_ace2005(tmp_path, {"bn": 2, "wl": 1}, [STORY])
    write_ace_document(tmp_path / "data/English/bn/fp1", STORY)
    write_ace_document(tmp_path / "data/Chinese/bn/adj", STORY)
    names = [(d.domain, d.name) for d in formats.read(tmp_path)]
    assert names == [("bn", "bn_0000"), ("bn", "bn_0001"), ("wl", "wl_0000")]


def test_ace_02_has_its_own_domains_and_needs_its_text(tmp_path):
    write_ace_document(tmp_path / "ace2_train" / "npaper", STORY, 2002)
    assert formats.read(tmp_path).domains == ["npaper"]
    (tmp_path / "ace2_train/npaper/story.sgm").unlink()
    with pytest.raises(CorefAdaptError, match=r"story\.sgm is missing"):
        formats.read(tmp_path)


MUC = """\
<DOC>
<DOCNO> 001 </DOCNO>
<TXT><p><s> <COREF ID="1" REF="3" STATUS="OPT">She</COREF> spoke, said
<COREF ID="3" MIN="chief">the chief of <COREF ID="4" STAT="OPT">Alder Inc.</COREF></COREF> </s>
<s> <COREF ID="5" REF="3">Her</COREF> firm's <COREF ID="6" REF="77">stock</COREF> rose. </s>
</p></TXT></DOC>
<DOC><DOCNO> 002 </DOCNO><TXT>Nothing happened. Nobody came.</TXT></DOC>
"""


def test_muc_follows_forward_links_and_reports_dangling_ones(load):
    with pytest.warns(CorefAdaptWarning, match='dangling REF="77" at keys.sgm:5'):
        first, second = load("keys.sgm", MUC)
    assert quoted(first) == [["She", "the chief of Alder Inc.", "Her"], ["Alder Inc."], ["stock"]]
    assert (first.optional, minimal(first)[1]) == ((0, 2), "chief")
    assert (second.name, second.text.sentence_starts) == ("002", (0, 3))


def test_mmax2_pointers_make_chains_and_non_referring_markables_are_dropped(tmp_path):
    words = save("mmax2", tmp_path)
    (tmp_path / "markables/story_coref_level.xml").write_text(
        '<markables xmlns="www.eml.org/NameSpaces/coref">'
        '<markable id="c" span="word_8" anaphor_antecedent="b"/>'
        '<markable id="b" span="word_3..word_4" min_ids="word_4" anaphor_antecedent="empty"/>'
        '<markable id="a" span="word_6" reference="non_referring"/></markables>'
    )
    (tmp_path / "story.mmax").write_text(
        f"<mmax_project><words>{words.name}</words></mmax_project>"
    )
    for path in (tmp_path, tmp_path / "story.mmax"):
        (document,) = formats.read(path)
        assert (quoted(document), minimal(document)) == ([["her brother", "He"]], ["brother", None])


def test_an_mmax2_span_must_name_words_that_exist(tmp_path):
    words = save("mmax2", tmp_path)
    line = edit(tmp_path / "markables/story_coref_level.xml", "..word_4", "..word_40")
    with pytest.raises(CorefAdaptError, match=rf"coref_level\.xml:{line}: .*out of range"):
        formats.read(words)


def test_arrau_domains_are_its_folders_and_vpc_is_left_out(tmp_path):
    save("mmax2", tmp_path / "RST_DTreeBank/train/MMAX")
    save("mmax2", tmp_path / "VPC/train/MMAX")
    with pytest.warns(CorefAdaptWarning, match="VPC.*: 1"):
        (document,) = formats.read(tmp_path)
    assert (document.domain, content(document)) == ("RST_DTreeBank", content(STORY))


UA = """\
# global.columns = ID FORM IDENTITY BRIDGING NOM_SEM
# newdoc id = Pear_Stories/one
1  It    (EntityID=1-Pseudo|MarkableID=a)  _
2  snows _  _  _

3  Two   (EntityID=2|MarkableID=b|Min=4|ElementOf=3  _
4  boys  )  _
5  all   (EntityID=3|MarkableID=c)  _
"""


def test_conll_ua_drops_pseudo_entities_and_element_of_is_not_identity(load):
    (document,) = load("pear.txt", UA)
    assert (quoted(document), minimal(document)) == ([["Two boys"], ["all"]], ["boys", None])
    assert document.domain == "Pear_Stories"


def test_the_bracket_notation():
    document = inline.parse(
        "# a comment\n@Dr Lee: [Ada|a] isn't [[her|a] brother]'s keeper.\n\\[sic\\] [She|a] left!"
    )
    assert " ".join(document.text.words) == "Ada is n't her brother 's keeper . [ sic ] She left !"
    assert quoted(document) == [["Ada", "her", "She"], ["her brother"]]
    assert document.text.speakers == ("Dr Lee",) * 8 + ("",) * 6


def test_tokens_and_sentences_of_running_text():
    text = 'Mr. Roe can\'t pay $1,200.50 in the U.S. today. "Why?" Well-off men can.'
    tokens = tokenise(text)
    words = [text[start:end] for start, end in tokens]
    assert " ".join(words) == (
        'Mr. Roe ca n\'t pay $ 1,200.50 in the U.S. today . " Why ? " Well-off men can .'
    )
    assert sentence_starts(text, tokens) == [0, 12, 16]


@pytest.mark.parametrize(
    ("folder", "documents", "files", "word"),
    [
        ("mmax2-corefpro", 14, "*/*_words.xml", b"<word "),
        ("conll2012-openboek", 2, "*.conll", b"\t0\t"),
        ("conll-ua", 2, "*.key", b""),
    ],
)
def test_public_samples_load(folder, documents, files, word, shared):
    root = shared / "formats" / folder
    lines = [line for path in root.glob(files) for line in path.read_bytes().split(b"\n")]
    rows = [line for line in lines if word in line and line.strip() and line[:1] != b"#"]
    counts = statistics(formats.read(root))
    assert (counts["documents"], counts["tokens"]) == (documents, len(rows))
    assert counts["entities"] < counts["mentions"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 < 3 but 9 > 2", "1 < 3 but 9 > 2"),
        ("x<y and y>z <3 <= 4>", "x < y and y > z < 3 < = 4 >"),
        ("<jo@a.org> <!-- a > b --> <br/>", "< jo@a.org >"),
        ("R&D & AT&AMP;T &lt; &notes; caf&eacute;", "R&D & AT&T < &notes; café"),
    ],
)
def test_only_tags_and_known_entities_are_markup_in_sgml(load, text, words):
    tagged = f'<DOC>\n<TXT>{text} <COREF ID="1" MIN="Jo|a > b">Jo</COREF></TXT>\n</DOC>\n'
    (document,) = load("a.sgml", tagged)
    assert (" ".join(document.text.words), quoted(document)) == (f"{words} Jo", [["Jo"]])
