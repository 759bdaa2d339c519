import warnings
from dataclasses import replace
from itertools import combinations

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st

from corefadapt.data import formats
from corefadapt.data.document import Document, Mention, Text, reading_order, renumber
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from support.corpus_files import SENTENCES, STORY, WRITTEN, content, make

ANNOTATED = """\
# newdoc id = gate
# global.Entity = eid-etype-head-infstat
# meta::salientEntities = e1 (5)
# meta::title = The gate
# sent_id = gate-1
# transition = establishment
# text = Ada's gate shut
1-2\tAda's\t_\t_\t_\t_\t_\t_\t_\t_
1\tAda\tAda\tPROPN\tNNP\t_\t3\tnmod:poss\t_\tEntity=(e2-object-3-new(e1-person-1-new
2\t's\t's\tPART\tPOS\t_\t1\tcase\t_\tEntity=e1)
3\tgate\tgate\tNOUN\tNN\t_\t4\tnsubj\t_\tBridge=e1<e2|Entity=e2)|Gloss=door
4\tshut\tshut\tVERB\tVBD\t_\t0\troot\t_\t_
4.1\tit\tit\tPRON\tPRP\t_\t_\t_\t4:obj\tEntity=(e2-object-1-giv)

"""


@st.composite
def documents(draw, gaps):
    words = draw(
        st.lists(st.text("aé#_-(1)|\u2028", min_size=1, max_size=3), min_size=1, max_size=9)
    )
    starts = {0, *draw(st.sets(st.integers(0, len(words) - 1), max_size=2))}
    edges = st.sets(st.integers(0, len(words)), min_size=2, max_size=5 if gaps else 2).map(sorted)
    spans = {
        Mention(e[0], e[-1], ((e[1], e[2]),) if len(e) > 3 else ())
        for e in draw(st.lists(edges, max_size=7))
    }
    labels = renumber(draw(st.integers(0, 2)) for _ in spans)
    text = Text(tuple(words), tuple(sorted(starts)))
    return Document("a story", "tales", text, tuple(sorted(spans, key=reading_order)), labels)


def round_trip(corpus, path):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        formats.write(corpus, path)
    return formats.read(path), [str(warning.message) for warning in said]


def tangled(document):
    """Whether two mentions of a chain overlap other than by plain nesting."""
    return any(
        second.start < first.end and (first.end < second.end or first.gaps or second.gaps)
        for chain in document.chains()
        for first, second in combinations(chain, 2)
    )


def udapi_chains(path):
    loaded = udapi.Document(str(path))
    positions = {node: index for index, node in enumerate(loaded.nodes)}
    return {
        frozenset(tuple(positions[w] for w in m.words if w in positions) for m in entity.mentions)
        for entity in loaded.coref_entities
    }


def own_chains(corpus):
    chains, offset = set(), 0
    for document in corpus:
        chains |= {
            frozenset(tuple(offset + w for a, b in m.pieces() for w in range(a, b)) for m in chain)
            for chain in document.chains()
        }
        offset += len(document.text.words)
    return chains


@pytest.mark.parametrize("kind", WRITTEN)
@given(data=st.data())
def test_writing_keeps_words_and_chains_or_says_why_not(kind, data, tmp_path_factory):
    document = data.draw(documents(gaps=kind != "conll"))
    (back,), said = round_trip([document], tmp_path_factory.getbasetemp() / f"trip.{kind}")
    assert (back.text.words, back.mentions) == (document.text.words, document.mentions)
    if back.text != document.text:
        assert kind == "conllu"
        for start in set(document.text.sentence_starts) ^ set(back.text.sentence_starts):
            assert any(mention.start < start < mention.end for mention in document.mentions)
        assert "sentences joined" in " ".join(said)
    if back.labels != document.labels:
        assert kind != "jsonl"
        assert tangled(document)
        assert "cannot express" in " ".join(said)
        assert all(any(set(c) <= set(old) for old in document.chains()) for c in back.chains())


@given(document=documents(gaps=True))
def test_udapi_finds_the_chains_that_were_written(document, tmp_path_factory):
    if tangled(document):
        document = document.with_labels(range(len(document.mentions)))
    path = tmp_path_factory.getbasetemp() / "udapi.conllu"
    corpus = [document, replace(document, name="again")]
    round_trip(corpus, path)
    assert udapi_chains(path) == own_chains(corpus)


@pytest.mark.parametrize("relabel", [False, True])
def test_udapi_agrees_on_gum_documents(relabel, shared, tmp_path):
    names = ["GUM_interview_ants", "GUM_bio_hadid"]
    corpus = [formats.read(shared / f"corpora/gum/dep/{name}.conllu")[0] for name in names]
    if relabel:
        corpus[1] = corpus[1].with_labels(label // 2 for label in corpus[1].labels)
    back, _ = round_trip(corpus, tmp_path / "gum.conllu")
    assert list(back) == corpus
    assert udapi_chains(tmp_path / "gum.conllu") == own_chains(corpus)


@pytest.mark.parametrize("kind", [*WRITTEN, "jsonl.gz"])
def test_domain_split_speakers_and_entity_tags_survive(kind, tmp_path):
    speakers, tags = ("Ann",) * 7 + ("",) * 5, ("PERSON", "", "ORG", "ORG", "ORG", *[""] * 7)
    text = replace(STORY.text, speakers=speakers, entity_tags=tags)
    corpus = [replace(STORY, text=text, split="dev"), replace(STORY, name="story_part2")]
    back, said = round_trip(corpus, tmp_path / f"out.{kind}")
    assert list(back) == corpus
    assert ["without a head" in note for note in said] == [True] * (kind == "conllu")


def test_conllu_keeps_syntax_and_where_it_came_from(sample, tmp_path):
    corpus = sample[:3]
    assert corpus[0].text.syntax.origin == "spacy"
    assert round_trip(corpus, tmp_path / "out.conllu")[0].documents == corpus


def test_jsonlines_keeps_minimal_spans_and_optional_mentions(tmp_path):
    document = replace(STORY, minimal_spans=(None, (3, 4), *[None] * 4), optional=(2,))
    assert round_trip([document], tmp_path / "out.jsonl")[0][0] == document


@pytest.mark.parametrize(
    ("kind", "document", "loss"),
    [
        ("conll", make(SENTENCES, [[(0, 4, ((1, 2),))]]), "made unbroken"),
        ("conll", make(SENTENCES, [[(0, 4, ((1, 2),)), (0, 4)]]), "left out"),
        ("conll", replace(STORY, text=replace(STORY.text, speakers=("A B",) * 12)), "spaces"),
        ("conll", replace(STORY, optional=(0,)), "optional"),
        ("conllu", replace(STORY, optional=(0,)), "optional"),
        ("conllu", make("a\tb", []), "tabs"),
    ],
)
def test_the_writer_says_what_the_format_cannot_hold(kind, document, loss, tmp_path):
    with pytest.warns(CorefAdaptWarning, match=loss):
        formats.write([document], tmp_path / f"out.{kind}")


@pytest.fixture
def annotated(tmp_path):
    (tmp_path / "in.conllu").write_text(ANNOTATED)
    with pytest.warns(CorefAdaptWarning, match="empty nodes alone.*: 1"):
        return formats.read(tmp_path / "in.conllu")[0]


def test_unchanged_conllu_keeps_every_line(annotated, tmp_path):
    formats.write([annotated], tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text().replace("# meta::genre = in\n", "") == ANNOTATED


def test_new_chains_replace_all_old_chain_annotation_and_nothing_else(annotated, tmp_path):
    formats.write([annotated.with_labels([0, 0])], tmp_path / "out.conllu")
    written = (tmp_path / "out.conllu").read_text()
    for stale in ("Bridge", "salient", "transition", "person", "giv", "e2"):
        assert stale not in written
    for kept in ("Gloss=door", "meta::title", "1-2\tAda's", "4:obj\t_", "nmod:poss"):
        assert kept in written
    assert "Entity=(e1--3--3(e1--1--1\n" in written


def test_chain_ids_of_different_inputs_are_kept_apart(annotated, tmp_path):
    formats.write([annotated, replace(annotated, name="again")], tmp_path / "out.conllu")
    assert len(udapi.Document(str(tmp_path / "out.conllu")).coref_entities) == 4
    assert "Bridge=d2.e1<d2.e2" in (tmp_path / "out.conllu").read_text()


def test_conll_keeps_its_header_and_columns_and_gives_its_tags_to_conllu(tmp_path):
    rows = "#begin document (x); part 1\nx\t1\t0\tIt\tPRP\t(TOP*)\t{}\n\n#end document\n"
    (tmp_path / "in.conll").write_text(rows.format("(7)"))
    corpus = formats.read(tmp_path / "in.conll")
    formats.write(corpus, tmp_path / "out.conll")
    formats.write(corpus, tmp_path / "out.conllu")
    assert (tmp_path / "out.conll").read_text().endswith(rows.format("(0)"))
    assert "1\tIt\t_\tX\tPRP\t" in (tmp_path / "out.conllu").read_text()


def test_a_name_with_spaces_stays_in_one_column(tmp_path):
    document = replace(STORY, name="my short story")
    assert content(round_trip([document], tmp_path / "out.conll")[0][0]) == content(document)
    lines = (tmp_path / "out.conll").read_text(encoding="utf-8").splitlines()
    assert {len(line.split()) for line in lines if line and line[0] != "#"} == {12}


@pytest.mark.parametrize(
    ("corpus", "name", "cause"),
    [
        ([STORY, STORY], "out.conllu", "repeated"),
        ([], "out.jsonl", "no documents"),
        ([make("a", [[(0, 2)]])], "out.conll", "out of range"),
        ([STORY], "out.xml", "choose from: .conllu, .conll, .jsonl"),
    ],
)
def test_a_failed_write_leaves_the_folder_as_it_was(corpus, name, cause, tmp_path):
    (tmp_path / name).write_text("earlier")
    with pytest.raises(CorefAdaptError, match=cause):
        formats.write(corpus, tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_an_input_is_never_the_output(tmp_path):
    source = tmp_path / "corpus" / "a.conllu"
    formats.write([STORY], source)
    (tmp_path / "link.conllu").symlink_to(source)
    for output, given_as in [(source, source), (tmp_path / "link.conllu", source.parent)]:
        with pytest.raises(CorefAdaptError, match="would overwrite the input"):
            formats.check_output(output, "gum", given_as)
    formats.check_output(source.with_name("new.conllu"), "gum", source)
