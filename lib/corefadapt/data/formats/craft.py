"""Reading CRAFT: Knowtator-2 chains of character spans, over the words of its treebank."""

import re
from collections.abc import Iterator
from pathlib import Path

from corefadapt.data.document import Span, Text
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, interned, join_pieces
from corefadapt.data.formats.sgml import Tokenised, check_quote
from corefadapt.data.formats.textfile import fault, numbered_lines, stem, whole_text
from corefadapt.data.formats.xmlfile import Element, parse_xml

CHAINS = "coreference-annotation/knowtator-2"
TEXTS = "articles/txt"
TREES = "structural-annotation/dependency/conllu"
SPLITS = "articles/ids"

_SPACE = re.compile(r"\s*")


def read(path: Path, notes: Notes) -> Located:
    """The one article of an annotation file, whose other files lie where CRAFT keeps them."""
    name, root = stem(path), parse_xml(path)
    plain = whole_text(_companion(path, TEXTS, f"{name}.txt"))
    words = _words(_companion(path, TREES, f"{name}.conllu"), plain)
    notes["articles whose trees are not UD, and were left out so as to be parsed afresh"] += 1
    marks: list[Mark] = []
    for chain, member in _members(path, root, notes):
        spans = [_characters(path, span, plain) for span in member.all("span")]
        pieces = [piece for span in spans if (piece := words.words_in(span))]
        if not pieces:
            raise fault(path, member.line, "the mention covers no word; correct its offsets")
        mention = join_pieces(pieces)
        first, last = min(spans)[0], max(end for _, end in spans)
        if first > words.starts[mention.start] or last < words.ends[mention.end - 1]:
            notes["mentions that start or end inside a word, and were given all of it"] += 1
        marks.append((mention, chain, None))
    yield root.line, assemble(name, "biomedical", words.text, marks, notes, split=_split(path))


def _folder(path: Path, part: str) -> Path:
    return path.absolute().parent.parent.parent / part


def _companion(path: Path, part: str, name: str) -> Path:
    if found := companions.named(_folder(path, part), name):
        return found
    raise fault(path, 1, f"{part}/{name} is missing; keep the folders of CRAFT as they are")


def _split(path: Path) -> str:
    for split in ("train", "dev", "test"):
        ids = companions.named(_folder(path, SPLITS), f"craft-ids-{split}.txt")
        if ids and stem(path) in whole_text(ids).split():
            return split
    return ""


def _words(path: Path, plain: str) -> Tokenised:
    """The treebank's words and sentences, found in the text one after another."""
    words: list[str] = []
    sentences, starts, ends = [], [], [0]
    for number, line in numbered_lines(path):
        token, word, *_ = *line.split("\t", 2), ""
        if not token.isdecimal():
            continue
        start = _SPACE.match(plain, ends[-1]).end()  # type: ignore[union-attr]
        if not word or not plain.startswith(word, start):
            raise fault(
                path,
                number,
                f"the word {word[:40]!r} is not next in the article, which has "
                f"{plain[start : start + 40]!r}; use both files exactly as they were released",
            )
        if token == "1" or not words:
            sentences.append(len(words))
        words.append(word)
        starts.append(start)
        ends.append(start + len(word))
    if not words:
        raise fault(path, 1, "the document here has no words; copy the file again")
    return Tokenised(Text(interned(words), tuple(sentences)), starts, ends[1:])


def _members(path: Path, root: Element, notes: Notes) -> Iterator[tuple[str, Element]]:
    """Each chain's name with each of its annotations."""
    annotations = {element.attributes.get("id"): element for element in root.all("annotation")}
    vertices = {v.attributes.get("id"): v.attributes.get("annotation") for v in root.all("vertex")}
    unused = set(annotations)
    for triple in root.all("triple"):
        subject, target = (triple.attributes.get(end, "") for end in ("subject", "object"))
        if triple.attributes.get("property") != "Coreferring strings":
            continue
        if (key := vertices.get(target)) not in annotations:
            raise fault(path, triple.line, f"{target[:40]!r} names no annotation; correct it")
        unused -= {key, vertices.get(subject)}
        yield subject, annotations[key]
    notes["appositions and noun phrases in no chain, which are not mentions"] += len(unused)


def _characters(path: Path, span: Element, plain: str) -> Span:
    start, end = (span.number(path, edge) for edge in ("start", "end"))
    check_quote(path, span.line, plain, (start, end), span.text)
    return start, end
