"""The marks in raw text that are not words: Project Gutenberg's italics, and everyday Markdown.

Any text may be given, so a mark counts only where ordinary prose would not have it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from corefadapt.data.formats.wrapping import is_heading, word_breaks

# Each line end becomes a line feed, and every character keeps its place.
_CARRIAGE_RETURN = re.compile(r"\r(?=\r?\n)")
_LINE_ENDS = str.maketrans("\r\v\x85\u2028", "\n" * 4)
_NOT_PROSE = re.compile(
    r"""
      \A---\ *\n [a-z][\w-]*:.*\n (?:(?:[a-z][\w-]*:|[ \t]|-\ ).*\n)* ---\ *$  # Front matter.
    | <!-- (?:(?!<!--|-->)[\s\S])*+ -->
    | <(pre|code)\b (?:(?!</?\1\b)[\s\S])*+ </\1>
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPENING = 60
_INDENTED = re.compile(rf"(?: {{4}}|\t).{{0,{_OPENING}}}")
_SIGN_OF_CODE = re.compile(
    r"\w\((?!s\))|\w\[\w*\]|[\w\]] ?[-+*/:=!<>]?= ?\S|[{}]|```|\w --?[a-z]|[a-z]_[a-z]|</\w"
    r"|^\s*(?:[$#]|>>>|//|import|def|return|pip|sudo|git) |^\s*(?:for|if|while|with|class) .*:$"
)
# Not a backtick that stands for an apostrophe, or that opens a quotation.
_CODE_SPAN = re.compile(
    r"""(?<![^\W_])(?<![`\\]) (`++) (\ ?)
    [^\s] (?:(?!\n\s*\n|(?<!`)\1(?!`))[\s\S]){0,500}? (?<!\s) \2 (?<!`)\1 (?!`) (?=s?(?![^\W_]))""",
    re.VERBOSE,
)
_DEFINITION = re.compile(r'(?m)^ {0,3}\[([^][\n^]+)\]: +<?(?:https?:|[./#])\S*(?: +".*")? *$')
_QUOTE = re.compile(r" {0,3}(?:> ?)++(?![\d=])")
_HEADING = re.compile(r"( {0,3}#{1,6}[ \t]+).*?((?: #{1,6})?)")
_RULE = re.compile(r"[ \t]*([-=*])(?: *\1){2,}+")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*--)[-|: \t]+")
_ITEM = re.compile(r"[ \t]*(?:([-*+•][ \t]+(?:\[[ xX]\] )?)|\d{1,2}[.)][ \t]+)(?=\S)")
_TARGET = r"""\((?:[^\s()]|\([^\s()]*\))++(?:\ "[^"\n]*")?\)"""
_LINK = re.compile(
    rf"(?<![^\W_])\[(?P<words>[^][]*+)\](?:{_TARGET}|\[(?P<label>[^][\n]*+)\])", re.VERBOSE
)
_ASIDE = re.compile(rf"!\[[^][]*+\]{_TARGET}|\[\^\w+\]:?", re.VERBOSE)
# Addresses come first, as the marks in them are their own.
_INLINE = re.compile(
    r"""
      (?P<address><https?://[^\s<>]+>) | https?://[^\s<>]*[^\W_] | \\.
    | (?P<run>_+|\*+|~~+) | (?P<paragraph>\n[^\S\n]*\n|[\f\u2029])
    """,
    re.VERBOSE,
)
_WORD_AHEAD = re.compile(r"""(?:[-_*~`"'“‘«(\[$£€#@—…]|\.\.\.){0,9}[^\W_]""")


@dataclass
class Markup:
    """The places of characters that belong to no word, that part two, and that begin a sentence.

    `joins` are the hyphens and line breaks inside words.
    """

    hidden: set[int] = field(default_factory=set)
    spaces: set[int] = field(default_factory=set)
    breaks: set[int] = field(default_factory=set)
    joins: set[int] = field(default_factory=set)

    def hide(self, start: int, end: int) -> None:
        """Take a stretch out of the words."""
        self.hidden.update(range(start, end))

    def cut_out(self, text: str, start: int, end: int) -> None:
        """Hide a stretch that must not end up inside a word, as in `[cat](cat.html)s`."""
        self.hide(start, end)
        if text[end : end + 1].isalnum():
            self.spaces.add(end - 1)

    def blanked(self, text: str, filler: str) -> str:
        """The text with a filler in place of each hidden character."""
        characters = list(text)
        for place in self.hidden:
            characters[place] = filler
        return "".join(characters)


def without_code_blocks(original: str, is_markdown: bool = False) -> str:
    """The text with line feeds in place of its fenced and indented code."""
    indented = (is_markdown or _SIGN_OF_CODE.search(line) for line in _INDENTED.findall(original))
    if not ("```" in original or "~~~" in original or any(indented)):
        return original
    from markdown_it import MarkdownIt

    text = _with_line_feeds(original)
    starts = [0, *(end.end() for end in re.finditer("\n", text)), len(text)]
    characters = list(original)
    # How a line begins is all that decides its block, and the parser is slow on long ones.
    openings = "\n".join(line[:_OPENING] for line in text.split("\n"))
    for block in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(openings):
        if block.map and block.type in ("fence", "code_block"):
            start, end = (starts[line] for line in block.map)
            if is_markdown or _is_surely_code(text[start:end], block.markup):
                characters[start:end] = "\n" * (end - start)
    return "".join(characters)


def _is_surely_code(block: str, fence: str) -> bool:
    """Outside Markdown, a story may indent its paragraphs and part its scenes with tildes."""
    lines = [line.rstrip() for line in block.split("\n") if line.strip()]
    if fence:
        if len(lines) < 2 or not lines[-1].endswith(fence):
            return False
        if "`" in fence or re.search(r"~\w+$", lines[0]):
            return True
        lines = lines[1:-1]
    signs = sum(bool(_SIGN_OF_CODE.search(line[: 2 * _OPENING])) for line in lines)
    return 2 * signs >= max(len(lines), 1)


def _with_line_feeds(original: str) -> str:
    return _CARRIAGE_RETURN.sub(" ", original).translate(_LINE_ENDS)


def find_markup(original: str) -> Markup:
    """The markup of a text."""
    prose, markup = without_code_blocks(original), Markup()
    if prose != original:
        code = [place for place, character in enumerate(original) if character != prose[place]]
        markup.hidden.update(code)
        markup.breaks.update(place for place in code if place - 1 not in markup.hidden)
    text = _with_line_feeds(prose)
    spans = [span.span() for span in _CODE_SPAN.finditer(text)]
    # To the marks round it, inline code is like a word.
    text = _CODE_SPAN.sub(lambda span: "x" * len(span[0]), text)
    definitions = list(_DEFINITION.finditer(text))
    for block in (*_NOT_PROSE.finditer(text), *definitions):
        markup.cut_out(text, *block.span())
    lines = _unquoted_lines(markup.blanked(text, " "), markup)
    for _, paragraph in groupby(lines, lambda line: bool(line[1])):
        _mark_blocks(list(paragraph), markup)
    _mark_links(markup.blanked(text, " "), {found[1].lower() for found in definitions}, markup)
    _mark_emphasis(markup.blanked(text, "-"), markup)  # Other marks count as punctuation.
    for span in spans:
        markup.cut_out(text, *span)
    for start, end in word_breaks(text):
        if end not in markup.hidden and start - 1 not in markup.hidden:
            markup.joins.update(range(start, end))
    return markup


def _unquoted_lines(text: str, markup: Markup) -> Iterator[tuple[int, str]]:
    """Each line with its place, less the `>` of a quotation and any spaces at its end."""
    place = depth = 0
    for line in text.split("\n"):
        quote = found[0] if (found := _QUOTE.match(line)) else ""
        markup.hide(place, place + len(quote))
        if quote.count(">") > depth:
            markup.breaks.add(place)
        yield place + len(quote), line[len(quote) :].rstrip()
        place, depth = place + len(line) + 1, quote.count(">")


def _mark_blocks(lines: list[tuple[int, str]], markup: Markup) -> None:
    """Headings, rules, the cells of tables and the items of lists, in one paragraph."""
    is_table = any(_TABLE_RULE.fullmatch(line) for _, line in lines)
    # Wrapping can put one dash or number at the start of a line, in the middle of a sentence.
    is_list = sum(bool(_ITEM.match(line)) for _, line in lines) > 1
    after_stop, width = True, max(len(line) for _, line in lines)
    is_wrapped = any(line[:1].islower() for _, line in lines)
    for (start, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=True):
        end = start + len(line)
        if _RULE.fullmatch(line) or _TABLE_RULE.fullmatch(line):
            markup.hide(start, end)
            markup.breaks.add(end)
        elif heading := _HEADING.fullmatch(line):
            markup.hide(start, start + heading.end(1))
            markup.hide(start + heading.start(2), end)
            markup.breaks.update((start, end))
        elif is_table and "|" in line:
            bars = [start + bar.start() for bar in re.finditer(r"(?<!\\)\|", line)]
            markup.hidden.update(bars)
            markup.breaks.update((start, *bars, end))
        elif (item := _ITEM.match(line)) and (is_list or after_stop):
            if item[1]:  # A number stays, as a word of GUM's.
                markup.hide(start, start + item.end())
            markup.breaks.add(start)
        elif after_stop and is_heading(line, following, width, is_wrapped):
            markup.breaks.add(end)
        after_stop = end in markup.breaks or line.rstrip("*_\"”’')").endswith(tuple(".:!?"))


def _mark_links(text: str, labels: set[str], markup: Markup) -> None:
    """Leave the words of a link, and nothing of an image or of a footnote's mark."""
    for aside in _ASIDE.finditer(text):
        markup.cut_out(text, *aside.span())
    for link in _LINK.finditer(markup.blanked(text, " ")):
        if link["label"] is None or (link["label"] or link["words"]).lower() in labels:
            markup.hidden.add(link.start())
            markup.cut_out(text, link.end("words"), link.end())


def _mark_emphasis(text: str, markup: Markup) -> None:
    """Hide the marks that pair up round words within a paragraph."""
    opened: dict[str, list[int]] = {}
    for found in _INLINE.finditer(text):
        start, end = found.span()
        if found["paragraph"]:
            opened.clear()
        elif found["address"]:
            markup.hidden.update((start, end - 1))
        elif found["run"] and end - start <= 3:
            before, after = text[start - 1 : start], text[end : end + 1]
            waiting = opened.setdefault(text[start], [])
            may_close = not (before.isspace() or before in "([" or after.isalnum())
            if may_close and len(waiting) >= end - start:
                markup.hide(start, end)
                markup.hidden.update(waiting.pop() for _ in range(start, end))
            elif not before.isalnum() and _WORD_AHEAD.match(text, end):
                waiting += range(start, end)
