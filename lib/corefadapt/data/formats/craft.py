"""Reading CRAFT: Knowtator-2 chains of character spans, over the words of its treebank."""

import re
from collections.abc import Iterator
from pathlib import Path

from corefadapt.data.document import Span, Text
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, mention_at, new_text
from corefadapt.data.formats.sgml import checked_span
from corefadapt.data.formats.textfile import fault, numbered_lines, stem, whole_text
from corefadapt.data.formats.xmlfile import Element, parse_xml

CHAINS = "coreference-annotation/knowtator-2"
TEXTS = "articles/txt"
TREES = "structural-annotation/dependency/conllu"
SPLITS = "articles/ids"

_SPACE = re.compile(r"\s*")


def read(path: Path, notes: Notes) -> Located:
    """The one article of an annotation file, whose other files lie where CRAFT keeps them."""
    name, root, top = stem(path), parse_xml(path), path.absolute().parent.parent.parent
    plain = whole_text(companions.required(path, top / TEXTS, f"{name}.txt"))
    text, offsets = _words(companions.required(path, top / TREES, f"{name}.conllu"), plain)
    notes["articles whose trees are not UD, and were left out so as to be parsed afresh"] += 1
    marks = []
    for chain, member in _members(root, notes):
        spans = [
            checked_span(span, plain, (span.number("start"), span.number("end")), span.text)
            for span in member.all("span")
        ]
        mention = mention_at(offsets, spans, path, member.line)
        first, last = min(spans)[0], max(end for _, end in spans)
        if first > offsets[mention.start][0] or last < offsets[mention.end - 1][1]:
            notes["mentions that start or end inside a word, and were given all of it"] += 1
        marks.append(Mark(mention, chain))
    yield root.line, assemble(name, "biomedical", text, marks, notes, split=_split(top, name))


def _split(top: Path, name: str) -> str:
    for split in ("train", "dev", "test"):
        ids = companions.named(top / SPLITS, f"craft-ids-{split}.txt")
        if ids and name in whole_text(ids).split():
            return split
    return ""


def _words(path: Path, plain: str) -> tuple[Text, list[Span]]:
    """The treebank's words and sentences, found in the text one after another."""
    words: list[str] = []
    offsets: list[Span] = []
    starts, end = [], 0
    for number, line in numbered_lines(path):
        token, word, *_ = *line.split("\t", 2), ""
        if not token.isdecimal():
            continue
        start = _SPACE.match(plain, end).end()  # type: ignore[union-attr]
        if not word or not plain.startswith(word, start):
            raise fault(
                path,
                number,
                f"the word {word[:40]!r} is not next in the article, which has "
                f"{plain[start : start + 40]!r}; use both files exactly as they were released",
            )
        if token == "1":
            starts.append(len(offsets))
        end = start + len(word)
        words.append(word)
        offsets.append((start, end))
    if not offsets:
        raise fault(path, 1, "the document here has no words; copy the file again")
    return new_text(words, starts), offsets


def _members(root: Element, notes: Notes) -> Iterator[tuple[str, Element]]:
    """Each chain's name with each of its annotations."""
    annotations = {element.get("id"): element for element in root.all("annotation")}
    vertices = {v.get("id"): v.get("annotation") for v in root.all("vertex")}
    unused = set(annotations)
    for triple in root.all("triple"):
        subject, target = triple.get("subject"), triple.get("object")
        if triple.get("property") != "Coreferring strings":
            continue
        if not (key := vertices.get(target)) or key not in annotations:
            raise triple.blame(f"{target[:40]!r} names no annotation; correct it")
        unused -= {key, vertices.get(subject)}
        yield subject, annotations[key]
    notes["appositions and noun phrases in no chain, which are not mentions"] += len(unused)
