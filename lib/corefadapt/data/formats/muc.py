"""Reading MUC-6: `<COREF>` tags in running text, linked by `REF`."""

import re
from functools import partial
from pathlib import Path

from corefadapt.data.document import Document, Span
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, components, mention_at
from corefadapt.data.formats.brackets import Matcher, Pair
from corefadapt.data.formats.sgml import Tag, contents, strip_tags, tokenised
from corefadapt.data.formats.textfile import NO_WORDS, check_size, fault, numbered_lines

_DOC_TAG = re.compile(r"(?i)(</?DOC(?:\s[^<>]*)?>)")
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_UNOPENED = "this </COREF> was never opened; add its <COREF>"
_UNCLOSED = "this <COREF> never closes; add </COREF> after its words"


def read(path: Path, notes: Notes) -> Located:
    """The documents of a file, one at a time."""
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
                yield first, _document(path, first, "".join(parts), notes)
                first = 0
            else:
                parts.append(part)
                size += len(part)
                check_size(path, first, size)
    if first:
        raise fault(path, first, "this <DOC> never closes; add </DOC> at its end")


def _document(path: Path, line: int, tagged: str, notes: Notes) -> Document:
    plain, tags = strip_tags(tagged, line)
    markables = _markables(path, tags)
    text, offsets = tokenised(plain, tags, [(m.start, m.end) for m in markables.values()])
    if not offsets:
        raise fault(path, line, NO_WORDS)
    links = []
    for key, markable in markables.items():
        target, kind = markable.label.get("REF"), markable.label.get("TYPE") or "IDENT"
        if target and not kind.upper().startswith("IDENT"):
            notes["links that are not identity, and were not followed", kind] += 1
        elif target:
            links.append((key, target))
            if target not in markables:
                where = f'dangling REF="{target}" at {path.name}:{markable.line}'
                notes["links that name no ID", where] += 1
    chains = components(links)
    marks = []
    for key, markable in markables.items():
        mention = mention_at(offsets, [(markable.start, markable.end)], path, markable.line)
        if minimal := _minimal(plain, markable, notes):
            minimal = mention_at(offsets, [minimal], path, markable.line)[:2]
        status = markable.label.get("STATUS") or markable.label.get("STAT", "")
        marks.append(Mark(mention, chains.get(key, key), minimal, status.upper() == "OPT"))
    names = (" ".join(plain[start:end].split()) for start, end in contents(tags, ["DOCNO"]))
    return assemble(next(names, ""), "", text, marks, notes)


def _markables(path: Path, tags: list[Tag]) -> dict[str, Pair]:
    """The `<COREF>` elements by their ids, in the order they open, labelled with attributes."""
    matcher = Matcher(partial(fault, path), _UNOPENED, _UNCLOSED)
    for tag in tags:
        if tag.name == "COREF" and tag.closes:
            matcher.close(tag.line, tag.offset)
        elif tag.name == "COREF":
            label = {key.upper(): "".join(value) for key, *value in _ATTRIBUTE.findall(tag.source)}
            matcher.open(tag.line, tag.offset, label.get("ID", ""), label)
    markables: dict[str, Pair] = {}
    for pair in matcher.pairs():
        if not pair.name or markables.setdefault(pair.name, pair) is not pair:
            raise fault(path, pair.line, "the ID is missing or repeated; give each <COREF> its own")
    return markables


def _minimal(plain: str, markable: Pair, notes: Notes) -> Span | None:
    """Where the `MIN` string lies in its mention. Of alternatives `a|b`, the first found counts."""
    wanted = markable.label.get("MIN", "").strip()
    if not wanted:
        return None
    inside = plain[markable.start : markable.end]
    for choice in filter(str.strip, wanted.split("|")):
        pattern = r"\s+".join(map(re.escape, choice.split()))
        if found := re.search(rf"(?<!\w){pattern}(?!\w)", inside) or re.search(pattern, inside):
            return markable.start + found.start(), markable.start + found.end()
    notes["MIN strings not found in their mention, which were ignored"] += 1
    return None
