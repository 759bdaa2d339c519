"""Reading ACE 2005 and ACE-02: an XML file of character offsets into a tagged text."""

import re
from pathlib import Path

from corefadapt.data.document import Mention, Span
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, such_as
from corefadapt.data.formats.entities import agreed_types
from corefadapt.data.formats.sgml import check_quote, strip_tags, tokenised
from corefadapt.data.formats.textfile import fault, plain_name, whole_text
from corefadapt.data.formats.xmlfile import Element, parse_xml

_ENDING = re.compile(r"(?i)(\.apf|\.sgm\.tmx\.rdc)?\.xml$")
_QUOTED = re.compile(r'(?s)string\s*=\s*"(.*)"')


def annotation_of(text_file: Path) -> Path | None:
    """The annotation that goes with a `.sgm` file."""
    beside = companions.starting_with(text_file.parent, plain_name(text_file)[: -len("sgm")])
    return beside.get("apf.xml") or beside.get("sgm.tmx.rdc.xml")


def read(path: Path, notes: Notes) -> Located:
    """The one document of an annotation file. A mention's head is its minimal span."""
    root = parse_xml(path)
    name = _ENDING.sub("", plain_name(path))
    text_file = companions.named(path.parent, f"{name}.sgm")
    if text_file is None:
        raise fault(path, root.line, f"the text {name}.sgm is missing; put it in the same folder")
    plain, tags = strip_tags(whole_text(text_file))
    entities = list(root.all("entity"))
    found = [
        (chain, mention, *_extent_and_head(path, mention, plain))
        for chain, entity in enumerate(entities)
        for mention in entity.all("entity_mention")
    ]
    words = tokenised(plain, tags, [extent for _, _, extent, _ in found])
    if not words.starts:
        raise fault(text_file, 1, "the text is empty; copy the file again")
    marks: list[Mark] = []
    for chain, mention, extent, head in found:
        span = words.words_in(extent)
        if span is None:
            raise fault(path, mention.line, "the mention covers no word; correct its offsets")
        marks.append((Mention(*span), chain, head and words.words_in(head)))
    for layer in ("value", "timex2", "relation", "event"):
        kind = such_as("annotations other than entities, which were not read", layer)
        notes[kind] += len(list(root.all(layer)))
    types = agreed_types(enumerate(map(_entity_type, entities)), notes)
    yield root.line, assemble(name, "", words.text, marks, notes, types=types)


def _entity_type(entity: Element) -> str:
    """ACE 2005 gives it as an attribute, and ACE-02 as an element."""
    element = entity.first("entity_type")
    return (element.text if element else entity.attributes.get("type", "")).strip().lower()


def _extent_and_head(path: Path, mention: Element, plain: str) -> tuple[Span, Span | None]:
    extent, head = mention.first("extent"), mention.first("head")
    if extent is None:
        raise fault(path, mention.line, "the entity_mention has no extent; add one")
    return _characters(path, extent, plain), _characters(path, head, plain) if head else None


def _characters(path: Path, parent: Element, plain: str) -> Span:
    """The half-open span of a `charseq`, checked against the text that it quotes."""
    sequence = parent.first("charseq")
    if sequence is None:
        raise fault(path, parent.line, f"the {parent.tag} has no charseq; add one")
    span = sequence.number(path, "start"), sequence.number(path, "end") + 1
    in_comment = _QUOTED.search(sequence.comment or parent.comment)
    quoted = sequence.text.strip() or (in_comment[1] if in_comment else "")
    check_quote(path, sequence.line, plain, span, quoted)
    return span
