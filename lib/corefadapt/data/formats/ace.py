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
    text_file = companions.required(path, path.parent, f"{name}.sgm")
    plain, tags = strip_tags(whole_text(text_file))
    found = [
        (chain, mention, _characters(mention, "extent", plain))
        for chain, entity in enumerate(root.all("entity"))
        for mention in entity.all("entity_mention")
    ]
    text, offsets = tokenised(plain, tags, [extent for *_, extent in found])
    if not offsets:
        raise fault(text_file, 1, "the text is empty; copy the file again")
    marks, types = [], list(map(_entity_type, root.all("entity")))
    for chain, element, extent in found:
        mention, head = mention_at(offsets, [extent], path, element.line), None
        if element.first("head"):
            head = words_in(offsets, _characters(element, "head", plain))
        marks.append(Mark(mention, chain, head, type=types[chain]))
    for layer in ("value", "timex2", "relation", "event"):
        unread = len(list(root.all(layer)))
        notes["annotations other than entities, which were not read", layer] += unread
    yield root.line, assemble(name, "", text, marks, notes)


def _entity_type(entity: Element) -> str:
    """ACE 2005 gives it as an attribute, and ACE-02 as an element."""
    element = entity.first("entity_type")
    return (element.text if element else entity.get("type")).strip().lower()


def _characters(mention: Element, part: str, plain: str) -> Span:
    """The half-open span of a mention's extent or head, checked against the text that it quotes."""
    if not (parent := mention.first(part)) or not (sequence := parent.first("charseq")):
        raise mention.blame(f"the entity_mention has no {part} with a charseq; add one")
    span = sequence.number("start"), sequence.number("end") + 1
    in_comment = _QUOTED.search(sequence.comment or parent.comment)
    quoted = sequence.text.strip() or (in_comment[1] if in_comment else "")
    return checked_span(sequence, plain, span, quoted)
