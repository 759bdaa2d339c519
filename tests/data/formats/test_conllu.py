"""CoNLL-U as people have it, and ours as UD's and CorefUD's own tools see it."""

import csv
import io
import warnings
from dataclasses import replace

import pytest
import udapi
from udapi.block.corefud.movehead import MoveHead
from udtools import Validator

from corefadapt.data import formats
from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.document import Mention
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from support.corpus_files import FORMATS, SENTENCES, STORY, content, make, save

pytestmark = pytest.mark.filterwarnings(
    "error::corefadapt.errors.CorefAdaptWarning", "ignore:.*none of which has a mention"
)

HEADER = "# newdoc id = d\n# global.Entity = eid-etype-head-other\n"


def table(*rows):
    """Rows given as "ID FORM HEAD MISC"."""
    lines = []
    for row in rows:
        number, word, head, misc = row.split()
        tag, relation = ("_", "_") if head == "_" else ("NOUN", "root" if head == "0" else "dep")
        graph = "1:dep" if "." in number else "_" if head == "_" else f"{head}:{relation}"
        lines.append("\t".join([number, word, "_", tag, "_", "_", head, relation, graph, misc]))
    return "\n".join([*lines, "", ""])


def baker(first="(e1-person-2", last="e1)", pronoun="(e1-person-1)"):
    """ "the baker" is one mention, whose head in the tree is "baker", and "she" another."""
    return table(f"1 the 2 Entity={first}", f"2 baker 0 Entity={last}", f"3 she 2 Entity={pronoun}")


@pytest.fixture
def load(tmp_path):
    def load(text, name="in.conllu"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return formats.read(tmp_path / name)

    return load


@pytest.fixture
def written(tmp_path):
    """Write documents, require the validator to pass them, and give the file."""

    def written(documents):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", CorefAdaptWarning)
            formats.write(documents, path := tmp_path / "out.conllu")
        assert not complaints(path)
        return path

    return written


def complaints(path):
    report = io.StringIO()
    state = Validator(lang="ud", level=2, check_coref=True, output=report).validate_files([path])
    return "" if state.passed() else report.getvalue()


def official_mentions(path):
    """What the official scorer compares by default: each entity's spans with their heads."""
    return {
        frozenset((tuple(w.address() for w in m.words), m.head.address()) for m in entity.mentions)
        for entity in udapi.Document(str(path)).coref_entities
    }


def quoted(document):
    return [[document.text.quote(mention) for mention in chain] for chain in document.chains()]


def heads(document):
    return [document.text.words[word] for word in document.heads.values()]


@pytest.mark.parametrize(
    ("header", "closing"),
    [("# global.Entity = entity-GRP-infstat\n", c) for c in ("4)", "person-4-new)")]
    + [("", "person-4-new)")],
)
def test_the_chain_id_may_be_the_second_field(header, closing, load, written):
    text = baker("(person-4-new", closing, "(person-4-giv)") + table("1 Al 0 Entity=(person-5-new)")
    corpus = load(header + text)
    assert quoted(corpus[0]) == [["the baker", "she"], ["Al"]]
    assert quoted(formats.read(written(corpus))[0]) == quoted(corpus[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("1 Al 0 ClusterId=c7|MentionSpan=1"), "ClusterId="),
        (table("1 Al 0 SpaceAfter=No|Coref=(3)"), "Coref="),
        (table("1 Al 0 (3)"), "bare brackets"),
        (table("1-2 du _ Entity=(e1)", "1 de 0 _", "2 le 1 _"), "multiword tokens"),
        (table("1 Al 0 _", "2 ran _ _"), "trees were not read"),
        (table("1 at 0 _", "2 home 1 _").replace("\tdep", "\tpobj"), "pobj"),
        (HEADER + baker("(e1-person-3"), "outside their mention"),
    ],
)
def test_what_is_passed_over_gets_a_note(text, cause, load):
    with pytest.warns(CorefAdaptWarning, match=f"{cause}.*: 1$"):
        load(text)


def test_columns_in_another_order_are_refused(load):
    with pytest.raises(CorefAdaptError, match="another order"):
        load("# global.columns = ID LEMMA FORM UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n" + baker())


def test_two_entity_attributes_on_a_word_are_both_read(load):
    (document,) = load(HEADER + baker(last="e1)|Entity=(e2)"))
    assert quoted(document) == [["the baker", "she"], ["baker"]]


@pytest.mark.parametrize("line", ["# newdoc_id = {}", "#newdoc id={}", "# newdoc id {}"])
def test_other_spellings_of_newdoc_still_part_documents(line, load):
    corpus = load("".join(f"{line.format(name)}\n{baker()}" for name in "ab"))
    assert [document.name for document in corpus] == ["a", "b"]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_spreadsheet_s_quotes_are_taken_off(quoting, load):
    words = table('1 " 2 _', "2 Hi 0 Entity=(e1)", '3 5" 2 _')
    clean = "".join(f'# newdoc id = the "{name}"\n{words}' for name in "ab")
    saved = io.StringIO()
    cells = (line.split("\t") for line in clean.splitlines())
    csv.writer(saved, "excel-tab", quoting=quoting).writerows(
        (row + [""] * 9)[:10] for row in cells
    )
    with pytest.warns(CorefAdaptWarning, match="spreadsheet"):
        corpus = load(saved.getvalue())
    assert list(corpus) == list(load(clean))
    assert corpus[1].text.words == ('"', "Hi", '5"')


def test_positions_count_empty_nodes_in_and_out(load, written):
    rows = ["1 one 2 Entity=(e1--3--2%2C3", "1.1 _ _ _", "2 cup 0 _", "3 more 2 Entity=e1)"]
    (document,) = load("# global.Entity = eid-etype-head-other-minspan\n" + table(*rows))
    assert (heads(document), document.minimal_spans) == (["cup"], ((1, 2),))
    path = written([document.with_mentions([Mention(0, 3)])])
    assert [mention.head.form for mention in udapi.Document(str(path)).coref_mentions] == ["cup"]


def test_a_marked_head_stays_with_a_given_mention_but_not_with_a_found_one(load, written):
    (document,) = load(HEADER + baker("(e1-person-1"))
    given = document.with_mentions(document.mentions)
    found = document.with_mentions(list(document.mentions))
    assert heads(formats.read(written([given]))[0]) == ["the", "she"]
    assert heads(formats.read(written([found]))[0]) == ["baker", "she"]


def test_with_no_tree_no_head_is_made_up(tmp_path):
    with pytest.warns(CorefAdaptWarning, match="without a head.*: 1$"):
        formats.write([STORY], tmp_path / "out.conllu")
    (back,) = formats.read(tmp_path / "out.conllu")
    assert back == STORY
    assert set(back.mentions) - set(back.heads) == {Mention(2, 4)}


def test_a_bare_newdoc_stays_bare_unless_the_document_is_renamed(load, written):
    first, second = load(2 * f"# newdoc\n# global.Entity = eid-etype-head\n{baker()}")
    lines = written([first, replace(second, name="mine")]).read_text().splitlines()
    assert [line for line in lines if "newdoc" in line] == ["# newdoc", "# newdoc id = mine"]


def test_the_validator_can_fail(tmp_path):
    text = "# global.Entity = eid-etype-head-minspan-other\n# sent_id = 1\n# text = the baker she\n"
    (tmp_path / "bad.conllu").write_text(text + baker())
    assert "spurious-global-entity" in complaints(tmp_path / "bad.conllu")


@pytest.mark.filterwarnings("ignore::corefadapt.errors.CorefAdaptWarning")
@pytest.mark.parametrize("parsed", [False, True])
@pytest.mark.parametrize("kind", FORMATS)
def test_output_from_every_format_is_valid(kind, parsed, tmp_path, written):
    corpus = list(formats.read(save(kind, tmp_path / "in")))
    corpus = ensure_syntax(corpus, "rules") if parsed else corpus
    (back,) = formats.read(written(corpus))
    assert (content(back), back.text.syntax) == (content(STORY), corpus[0].text.syntax)


@pytest.mark.parametrize("parsed", [False, True])
def test_broken_nested_and_sentence_crossing_mentions_are_valid(parsed, written):
    chains = [[(0, 4, ((1, 3),)), (5, 8)], [(0, 1), (2, 4)], [(3, 4), (3, 6)]]
    corpus = [make(SENTENCES, chains, name) for name in ("a b/c", "a_b_c")]
    path = written(ensure_syntax(corpus, "rules") if parsed else corpus)
    assert [document.chains() for document in formats.read(path)] == [corpus[0].chains()] * 2
    assert len(official_mentions(path)) == 6


def test_the_sample_is_valid(sample, written):
    assert formats.read(written(sample[::5])).documents == sample[::5]


def test_missing_texts_and_repeated_sentence_ids_are_put_right(load, written):
    text = "# sent_id = 1\n" + table("1-2 du _ SpaceAfter=No", "1 de _ _", "2 le _ _", "3 ! _ _")
    path = written([*load(text, "a.conllu"), *load(text, "b.conllu")])
    assert path.read_text().count("# text = du!\n") == 2
    assert [document.text.syntax for document in formats.read(path)] == [None, None]


@pytest.mark.parametrize("folder", ["dep", "coref/ontogum/conllu"])
def test_a_right_response_to_gum_is_the_key_to_the_official_scorer(folder, shared, written):
    path = shared / "corpora/gum" / folder / "GUM_bio_hadid.conllu"
    (key,) = formats.read(path)
    expected = official_mentions(path)
    for response in key, key.with_mentions(list(key.mentions)).with_labels(key.labels):
        output = written([response])
        assert official_mentions(output) == expected
        (back,) = formats.read(output)
        assert (back, back.heads) == (response, {})


def test_heads_from_the_tree_are_udapi_s(shared):
    path = shared / "corpora/gum/dep/GUM_news_iodine.conllu"
    theirs = udapi.Document(str(path))
    MoveHead().apply_on_document(theirs)
    position = {node: index for index, node in enumerate(theirs.nodes)}
    assert formats.read(path)[0].known_heads() == {
        Mention(position[m.words[0]], position[m.words[-1]] + 1): position[m.head]
        for m in theirs.coref_mentions
    }
