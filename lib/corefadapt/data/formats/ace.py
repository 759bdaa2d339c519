"""Reading ACE 2005 and ACE-02: an XML file of character offsets into a tagged text."""

import re
from pathlib import Path

from corefadapt.data.document import Span
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, mention_at, words_in
from corefadapt.data.formats.sgml import checked_span, strip_tags, tokenised
from corefadapt.data.formats.textfile import fault, plain_name, whole_text
from corefadapt.data.formats.xmlfile import Element, parse_xml

_ENDING = re.compile(r"(?i)(\.apf|\.sgm\.tmx\.rdc)?\.xml$")
_QUOTED = re.compile(r'(?s)string\s*=\s*"(.*)"')


def annotation_of(path: Path) -> Path | None:
    """The annotation that goes with a `.sgm` file."""
    beside = companions.starting_with(path.parent, plain_name(path)[: -len("sgm")])
    return beside.get("apf.xml") or beside.get("sgm.tmx.rdc.xml")


def read(path: Path, notes: Notes) -> Located:
    """The one document of an annotation file. A mention's head is its minimal span."""
    root = parse_xml(path)
    name = _ENDING.sub("", plain_name(path))
    text_file = companions.named(path.parent, f"{name}.sgm")
    if text_file is None:
        raise root.blame(f"the text {name}.sgm is missing; put it in the same folder")
    plain, tags = strip_tags(whole_text(text_file))
    found = [
        (chain, _entity_type(entity), mention.line, *_extent_and_head(mention, plain))
        for chain, entity in enumerate(root.all("entity"))
        for mention in entity.all("entity_mention")
    ]
    text, offsets = tokenised(plain, tags, [extent for *_, extent, _ in found])
    if not offsets:
        raise fault(text_file, 1, "the text is empty; copy the file again")
    marks = []
    for chain, kind, line, extent, head in found:
        mention = mention_at(offsets, [extent], path, line)
        marks.append(Mark(mention, chain, head and words_in(offsets, head), type=kind))
    for layer in ("value", "timex2", "relation", "event"):
        unread = len(list(root.all(layer)))
        notes["annotations other than entities, which were not read", layer] += unread
    yield root.line, assemble(name, "", text, marks, notes)


def _entity_type(entity: Element) -> str:
    """ACE 2005 gives it as an attribute, and ACE-02 as an element."""
    element = entity.first("entity_type")
    return (element.text if element else entity.get("type")).strip().lower()


def _extent_and_head(mention: Element, plain: str) -> tuple[Span, Span | None]:
    extent, head = mention.first("extent"), mention.first("head")
    if extent is None:
        raise mention.blame("the entity_mention has no extent; add one")
    return _characters(extent, plain), _characters(head, plain) if head else None


def _characters(parent: Element, plain: str) -> Span:
    """The half-open span of a `charseq`, checked against the text that it quotes."""
    sequence = parent.first("charseq")
    if sequence is None:
        raise parent.blame(f"the {parent.tag} has no charseq; add one")
    span = sequence.number("start"), sequence.number("end") + 1
    in_comment = _QUOTED.search(sequence.comment or parent.comment)
    quoted = sequence.text.strip() or (in_comment[1] if in_comment else "")
    return checked_span(sequence, plain, span, quoted)
