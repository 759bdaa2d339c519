"""Reading MUC-6: `<COREF>` tags in running text, linked by `REF`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corefadapt.data.document import Document, Mention, Span
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, such_as
from corefadapt.data.formats.entities import components
from corefadapt.data.formats.sgml import Tag, contents, strip_tags, tokenised
from corefadapt.data.formats.textfile import check_size, fault, numbered_lines, stem

_DOC_TAG = re.compile(r"(?i)(</?DOC(?:\s[^<>]*)?>)")
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


@dataclass
class _Markable:
    line: int
    attributes: dict[str, str]
    start: int
    end: int = 0


def read(path: Path, notes: Notes) -> Located:
    """The documents of a file, one at a time."""
    for index, (line, tagged) in enumerate(_tagged_documents(path, notes)):
        name = f"{stem(path)}-{index + 1}" if index else stem(path)
        yield line, _document(path, line, tagged, name, notes)


def _tagged_documents(path: Path, notes: Notes) -> Iterator[tuple[int, str]]:
    first = size = 0
    parts: list[str] = []
    for number, line in numbered_lines(path):
        for index, part in enumerate(_DOC_TAG.split(line + "\n")):
            is_tag = index % 2 == 1
            if is_tag and part[1] != "/":
                if first:
                    raise fault(path, first, "this <DOC> never closes; add </DOC> at its end")
                first, size, parts = number, 0, []
            elif not first:
                if is_tag or "<COREF" in part.upper():
                    raise fault(path, number, "this is in no document; add <DOC> before it")
                if strip_tags(part)[0].strip():
                    notes["lines outside every <DOC>, which were skipped"] += 1
            elif is_tag:
                yield first, "".join(parts)
                first = 0
            else:
                parts.append(part)
                size += len(part)
                check_size(path, first, size)
    if first:
        raise fault(path, first, "this <DOC> never closes; add </DOC> at its end")


def _document(path: Path, line: int, tagged: str, name: str, notes: Notes) -> Document:
    plain, tags = strip_tags(tagged, line)
    markables = _markables(path, tags)
    words = tokenised(plain, tags, [(m.start, m.end) for m in markables.values()])
    if not words.starts:
        raise fault(path, line, "the document here has no words; add some or remove it")
    links = []
    for key, markable in markables.items():
        target, kind = markable.attributes.get("REF"), markable.attributes.get("TYPE") or "IDENT"
        if target and not kind.upper().startswith("IDENT"):
            notes[such_as("links that are not identity, and were not followed", kind)] += 1
        elif target:
            links.append((key, target))
            if target not in markables:
                where = f'dangling REF="{target}" at {path.name}:{markable.line}'
                notes[such_as("links that name no ID", where)] += 1
    chains = components(links)
    marks: list[Mark] = []
    optional = []
    for key, markable in markables.items():
        span = words.words_in((markable.start, markable.end))
        if span is None:
            raise fault(path, markable.line, "the <COREF> holds no word; fill or remove it")
        minimal = _minimal(plain, markable, notes)
        marks.append((Mention(*span), chains.get(key, key), minimal and words.words_in(minimal)))
        status = markable.attributes.get("STATUS") or markable.attributes.get("STAT", "")
        if status.upper() == "OPT":
            optional.append(Mention(*span))
    for start, end in contents(tags, ["DOCNO"])[:1]:
        name = " ".join(plain[start:end].split()) or name
    return assemble(name, "", words.text, marks, notes, optional=optional)


def _markables(path: Path, tags: list[Tag]) -> dict[str, _Markable]:
    """The `<COREF>` elements by their ids, in the order they open."""
    markables: dict[str, _Markable] = {}
    stack: list[_Markable] = []
    for tag in tags:
        if tag.name != "COREF":
            continue
        if tag.closes:
            if not stack:
                raise fault(path, tag.line, "this </COREF> was never opened; add its <COREF>")
            stack.pop().end = tag.offset
            continue
        attributes = {key.upper(): "".join(value) for key, *value in _ATTRIBUTE.findall(tag.source)}
        key = attributes.get("ID", "")
        if not key or key in markables:
            raise fault(path, tag.line, "the ID is missing or repeated; give each <COREF> its own")
        markables[key] = _Markable(tag.line, attributes, tag.offset)
        stack.append(markables[key])
    if stack:
        raise fault(path, stack[0].line, "this <COREF> never closes; add </COREF> after its words")
    return markables


def _minimal(plain: str, markable: _Markable, notes: Notes) -> Span | None:
    """Where the `MIN` string lies in its mention. Of alternatives `a|b`, the first found counts."""
    wanted = markable.attributes.get("MIN", "").strip()
    if not wanted:
        return None
    inside = plain[markable.start : markable.end]
    for choice in filter(str.strip, wanted.split("|")):
        pattern = r"\s+".join(map(re.escape, choice.split()))
        if found := re.search(rf"(?<!\w){pattern}(?!\w)", inside) or re.search(pattern, inside):
            return markable.start + found.start(), markable.start + found.end()
    notes["MIN strings not found in their mention, which were ignored"] += 1
    return None
