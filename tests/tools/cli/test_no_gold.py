"""What `resolve` writes does not depend on the input's chains, or on anything stored with them."""

import re
from pathlib import Path

import pytest

from corefadapt import load_corpus, train, write
from corefadapt.resolvers.methods import METHODS
from corefadapt.resolvers.network.resolver import Neural
from corefadapt.tools.cli import main

ENCODER = Path(__file__).parents[2] / "fixtures" / "encoder"
ATTRIBUTES = "GRP-etype-infstat-salience-centering-minspan-link-identity"


def with_gum_annotation(path, document):
    """The file with GUM's kinds of annotation, each made to give the chains away."""
    opened, closed = {}, {}
    for index, (mention, label) in enumerate(zip(document.mentions, document.labels, strict=True)):
        status = "giv:act" if label in document.labels[:index] else "new"
        kind = ("person", "place", "object")[label % 3]
        bracket = f"({label + 1}-{kind}-{status}-sssss-cf{label + 1}-1-coref-Thing_{label}"
        if mention.end - mention.start == 1:
            bracket += ")"
        else:
            closed[mention.end - 1] = f"{label + 1})" + closed.get(mention.end - 1, "")
        opened[mention.start] = opened.get(mention.start, "") + bracket
    lines, word = [], 0
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("# global.Entity"):
            line = f"# global.Entity = {ATTRIBUTES}\n# meta::salientEntities = 1 (5*), 2 (3)"
        elif line.startswith("# sent_id"):
            line += "\n# transition = continue"
        elif line[:1].isdecimal():
            columns, _, misc = line.rpartition("\t")
            items = [item for item in misc.split("|") if item.startswith("NER=")]
            if brackets := opened.get(word, "") + closed.get(word, ""):
                items += ["Bridge=1<2", f"Entity={brackets}", "SplitAnte=1<3,2<3"]
            line, word = f"{columns}\t{'|'.join(items) or '_'}", word + 1
        lines.append(f"{line}\n")
    return "".join(lines)


@pytest.mark.parametrize("method", METHODS)
def test_untyped_singletons_give_the_same_file(method, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    domains = sample.by_domain()
    document = domains["news"][-1]
    if method == "neural":
        # The tiny encoder knows no English, so its network finds chains only in a text it has read.
        pytest.importorskip("torch")
        train([document], method=Neural(str(ENCODER), epochs=200)).save("model")
    else:
        train(domains["fiction"][:3], domains["news"][:2], method=method).save("model")
    write([document.with_mentions(document.mentions)], "alone.conllu")
    write([document.with_mentions([])], "unmarked.conllu")
    Path("gold.conllu").write_text(with_gum_annotation(Path("alone.conllu"), document), "utf-8")
    (gold,) = load_corpus("gold.conllu")
    assert gold.chains() == document.chains()
    assert all(gold.minimal_spans)

    def resolved(name, mentions):
        # A cache of its own, so that one input's result cannot stand in for another's.
        monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / f"cache-{name}"))
        arguments = ["model", f"{name}.conllu", "-o", "out.conllu", "--mentions", mentions]
        assert main(["resolve", *arguments]) == 0
        assert any(len(chain) > 1 for chain in load_corpus("out.conllu")[0].chains())
        # A response states heads only if its input does, and GUM's attributes have none.
        return re.sub(r"(\(e\d+)--\d+", r"\1", Path("out.conllu").read_text(encoding="utf-8"))

    assert resolved("gold", "gold") == resolved("alone", "gold")
    assert resolved("gold", "detect") == resolved("unmarked", "detect")
