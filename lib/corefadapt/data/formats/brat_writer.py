"""Writing a folder that brat opens as it is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from corefadapt.data.document import Document, Mention, Text
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.brat_types import GENERIC, span_type
from corefadapt.data.formats.entities import by_chain, draft_marks, note_labelling_losses

_ANNOTATION = """\
[entities]
{types}

[relations]
Coref\tArg1:<ENTITY>, Arg2:<ENTITY>
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""
_VISUAL = """\
[labels]

[drawing]
SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken
ARC_DEFAULT\tcolor:black, arrowHead:triangle-5
"""
# brat's own splitter would end sentences inside mentions.
_TOOLS = """\
[options]
Tokens\ttokenizer:whitespace
Sentences\tsplitter:newline
Validation\tvalidate:all
Annotation-log\tlogfile:<NONE>
"""
# An annotation is one line, so brat wants a span cut wherever Python would end one.
_WITHIN_A_LINE = re.compile(r"\S(?:[^\t\n-\r\x1c-\x1e\x85\u2028\u2029]*\S)?")
_UNSAFE = re.compile(r'[\0-\x1f<>:"\\|?*]|(?<![^/])[./]|/$')


def render(documents: Iterable[Document], notes: Notes) -> Iterator[tuple[str, str]]:
    """Each file's path in the folder, and its content."""
    kinds = {GENERIC}
    for document in documents:
        text = document.text if document.text.original else _spelt_out(document.text)
        name = _UNSAFE.sub("_", document.name) or "_"
        notes["documents whose names were changed to make names of files"] += name != document.name
        notes["documents with speakers, which brat does not hold"] += bool(text.speakers)
        note_labelling_losses(document, notes)
        kinds.update(map(span_type, set(document.types)))
        yield f"{name}.txt", text.original
        yield f"{name}.ann", "".join(_annotations(document, text))
        if marks := draft_marks(document):  # brat shows an error for a comment in the .ann file.
            yield f"{name}.draft.conf", "".join(f"{mark}\n" for mark in marks)
    yield "annotation.conf", _ANNOTATION.format(types="\n".join(sorted(kinds)))
    yield "visual.conf", _VISUAL
    yield "tools.conf", _TOOLS


def _annotations(document: Document, text: Text) -> Iterator[str]:
    names = {mention: f"T{number}" for number, mention in enumerate(document.mentions, 1)}
    types = by_chain(document, document.types)
    for mention, label in zip(document.mentions, document.labels, strict=True):
        stretches = (text.characters(Mention(*piece)) for piece in mention.pieces())
        parts = [part for own in stretches for part in _WITHIN_A_LINE.finditer(text.original, *own)]
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        quoted = " ".join(part[0] for part in parts)
        yield f"{names[mention]}\t{span_type(types[label])} {offsets}\t{quoted}\n"
    # Not equivalences: deleting one of their arcs in brat takes both its ends out of the chain.
    links = (link for chain in document.chains() for link in pairwise(chain))
    for number, (earlier, later) in enumerate(links, 1):
        yield f"R{number}\tCoref Arg1:{names[later]} Arg2:{names[earlier]}\n"


def _spelt_out(text: Text) -> Text:
    """A corpus's words with spaces between them, and a blank line after each sentence."""
    ends = {end - 1 for _, end in text.sentences()}
    parts, offsets, place = [], [], 0
    for index, word in enumerate(word.strip() or "_" for word in text.words):
        parts.append(word + ("\n\n" if index in ends else " "))
        offsets.append((place, place + len(word)))
        place += len(parts[-1])
    return replace(text, original="".join(parts), offsets=tuple(offsets))
