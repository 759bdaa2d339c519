import pytest

from corefadapt.data.annotate.tree import Tree
from corefadapt.data.annotate.universal import to_universal

UPOS = {"NN": "NOUN", "NNP": "PROPN", "PRP": "PRON", "VB": "VERB", "VBZ": "VERB", "JJ": "ADJ"}


def convert(sentence):
    """From ClearNLP word/tag/head/label, with heads from 1, to UD word/head word/label."""
    words, tags, heads, labels = zip(*(entry.split("/") for entry in sentence.split()), strict=True)
    tree = Tree(
        words=list(words),
        lemmas=["be" if word == "is" else word for word in words],
        upos=[UPOS.get(tag, "X") for tag in tags],
        xpos=list(tags),
        feats=["_"] * len(words),
        heads=[int(head) - 1 for head in heads],
        relations=list(labels),
        entity_tags=["PERSON" if tag == "NNP" else "" for tag in tags],
    )
    to_universal(tree)
    arcs = zip(words, tree.heads, tree.relations, strict=True)
    return " ".join(f"{w}/{words[head] if head >= 0 else ''}/{label}" for w, head, label in arcs)


@pytest.mark.parametrize(
    ("clear", "universal"),
    [
        (
            "she/PRP/2/nsubj is/VBZ/0/ROOT head/NN/2/attr of/IN/3/prep state/NN/4/pobj ././2/punct",
            "she/head/nsubj is/head/cop head//root of/state/case state/head/nmod ./head/punct",
        ),
        (
            "he/PRP/2/nsubj is/VBZ/0/ROOT in/IN/2/prep town/NN/3/pobj",
            "he/town/nsubj is/town/cop in/town/case town//root",
        ),
        (
            "get/VB/0/ROOT out/IN/1/prep of/IN/2/prep bed/NN/3/pobj",
            "get//root out/bed/case of/bed/case bed/get/obl",
        ),
        (
            "tea/NN/0/ROOT ,/,/1/punct jam/NN/1/conj and/CC/3/cc bread/NN/3/conj",
            "tea//root ,/jam/punct jam/tea/conj and/bread/cc bread/tea/conj",
        ),
        (
            "Dr/NNP/3/compound Ada/NNP/3/compound Byrne/NNP/5/poss 's/POS/3/case cat/NN/0/ROOT",
            "Dr/Ada/nmod:desc Ada/cat/nmod:poss Byrne/Ada/flat 's/Ada/case cat//root",
        ),
        (
            "there/EX/2/expl is/VBZ/0/ROOT hope/NN/2/attr",
            "there/is/expl is//root hope/is/nsubj",
        ),
        (
            "it/PRP/2/nsubj is/VBZ/0/ROOT best/JJ/2/acomp to/TO/5/aux wait/VB/2/xcomp",
            "it/best/expl is/best/cop best//root to/wait/mark wait/best/csubj",
        ),
        (
            "let/VB/0/ROOT him/PRP/3/nsubj go/VB/1/ccomp",
            "let//root him/let/obj go/let/xcomp",
        ),
    ],
    ids=["copula", "place", "two prepositions", "list", "name", "there", "it", "small clause"],
)
def test_trees_take_the_shape_of_the_ud_guidelines(clear, universal):
    assert convert(clear) == universal
