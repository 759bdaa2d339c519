"""The running text of ACE, MUC and CRAFT: from tags and character offsets to words."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable
from html.entities import html5
from typing import NamedTuple

from corefadapt.data.document import Span, Text
from corefadapt.data.formats.assemble import new_text
from corefadapt.data.formats.tokens import sentence_starts, tokenise
from corefadapt.data.formats.xmlfile import Element

# Anything else after a "<" is text, as in `a < b`, `x<y and y>z` or `<ada@example.org>`.
_TAG = re.compile(
    r"""
      <(?:/\s*)?[A-Za-z][\w:-]*+
      (?: (?:\s+[\w:-]+\s*=\s*(?:"[^"\n]*"|'[^'\n]*'|[^\s<>"']+))*+ \s*/? | \s+[\w:-]+\s*=[^<>]* )>
    | <(?i:COREF)\s[^<>]*> | <!--(?:(?!<!--|-->)[\s\S])*+--> | <[!?][A-Za-z][^<>]*>
    """,
    re.VERBOSE,
)
_TAG_NAME = re.compile(r"</?\s*[\w-]*")
_ENTITY = re.compile(r"&#?\w+;")
# Filing data, which is not part of the text unless a mention lies in it.
_FILING = {"DOCID", "DOCNO", "DOCTYPE", "DATETIME", "DATE_TIME", "ENDTIME", "END_TIME"}
_INLINE = {"COREF", "ENAMEX", "TIMEX", "NUMEX"}


class Tag(NamedTuple):
    """A tag as written, its line, and its offset in the text that is left without tags."""

    name: str
    closes: bool
    offset: int
    line: int
    source: str


def strip_tags(tagged: str, line: int = 1) -> tuple[str, list[Tag]]:
    """The text without its tags, and those tags. Nothing is unescaped."""
    tags = []
    removed = done = 0
    for match in _TAG.finditer(tagged):
        line += tagged.count("\n", done, match.start())
        done = match.start()
        name = _TAG_NAME.findall(match[0])[0].upper()
        tags.append(Tag(name.lstrip("</").strip(), "/" in name, done - removed, line, match[0]))
        removed += len(match[0])
    return _TAG.sub("", tagged), tags


def contents(tags: list[Tag], names: Iterable[str]) -> list[Span]:
    """The stretches between each opening tag with one of these names and its closing tag."""
    wanted = set(names)
    opened: dict[str, int] = {}
    spans = []
    for tag in tags:
        if tag.name in wanted and not tag.closes:
            opened[tag.name] = tag.offset
        elif tag.name in opened:
            spans.append((opened.pop(tag.name), tag.offset))
    return spans


def unescape(text: str) -> str:
    """Turn `&amp;` into `&`, and leave a bare `&` alone."""
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    # `html.unescape` would take the start of `&notes;` for `&not`.
    is_known = entity[0][1] == "#" or entity[0][1:] in html5
    return (html.unescape(entity[0]).strip() if is_known else "") or entity[0]


def checked_span(element: Element, plain: str, span: Span, quoted: str) -> Span:
    """Refuse a span of characters that is not in the text, or is not what its file quotes."""
    actual = plain[slice(*span)]
    if not span[0] < span[1] <= len(plain):
        cause = f"are out of range for a text of {len(plain)} characters"
    elif quoted and quoted != actual and _bare(quoted) != _bare(actual):
        cause = f"give {actual[:60]!r} but the annotation quotes {quoted[:60]!r}"
    else:
        return span
    raise element.blame(
        f"the offsets from {span[0]} {cause}; use the text exactly as it was released"
    )


def _bare(text: str) -> str:
    return "".join(unescape(text).split())


def tokenised(plain: str, tags: list[Tag], marked: list[Span]) -> tuple[Text, list[Span]]:
    """The text and its words' offsets. Any word in which a mention starts or ends is cut."""
    edges = [edge for span in marked for edge in span]
    structure = [tag.offset for tag in tags if tag.name not in _INLINE]
    for start, end in contents(tags, _FILING):
        if not any(start < last and first < end for first, last in marked):
            plain = plain[:start] + " " * (end - start) + plain[end:]
    tokens = tokenise(plain, edges + structure)
    starts = [start for start, _ in tokens]
    breaks = [bisect_left(starts, offset) for offset in structure]
    # Where the corpus marks its sentences, full stops are not consulted.
    if not any(tag.name == "S" for tag in tags):
        breaks += sentence_starts(plain, tokens)
    words = [unescape(plain[start:end]) for start, end in tokens]
    return new_text(words, breaks, _speakers(plain, tags, starts)), tokens


def _speakers(plain: str, tags: list[Tag], starts: list[int]) -> list[str]:
    """Give the words of each turn or post to its speaker or poster."""
    speakers = [""] * len(starts)
    names = sorted(contents(tags, ("SPEAKER", "POSTER")))
    for start, end in contents(tags, ("TURN", "POST")):
        index = bisect_left(names, (start, start))
        if index < len(names) and names[index][1] <= end:
            name = " ".join(unescape(plain[slice(*names[index])]).split())
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            speakers[first:last] = [name] * (last - first)
    return speakers
