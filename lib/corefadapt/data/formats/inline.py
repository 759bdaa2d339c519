r"""A bracket notation that can be typed: `[Ada|a] fed [[her|a] cat].`

One sentence a line. A chain's name follows the bar, and a mention without one is a singleton. A
line may begin with `@Speaker: `, a line that begins with `#` is a comment, and a backslash makes
the next character ordinary.
"""

import re
from bisect import bisect_left
from functools import partial
from pathlib import Path

from corefadapt.data.document import Document, Mention
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, new_text
from corefadapt.data.formats.brackets import Matcher
from corefadapt.data.formats.textfile import BLANKS, fault, suffix, whole_text
from corefadapt.data.formats.tokens import tokenise

_SPEAKER = re.compile(r"@([^:\[\]]+):[ \t]+")
_NAMED = re.compile(r"\|\w+\]")
_PIECE = re.compile(r"\\(.)|(\[)|(?:\|([^\[\]|]*))?(\])|([^\\\[\]|]+)|(.)")
_INNERMOST = re.compile(r"(?<![\w\\])\[([^][|\n]+)\|(\w+)\](?![\w(])")
_NUMBERED = re.compile(r"[A-Za-z]|(?:[A-Z]|[a-z]{1,7}_?)?[0-9]+")
# Not "it" or "them", which can be the words of a link.
_PERSONAL = re.compile("i|me|my|you|your|we|our|he|him|his|she|her|hers|their|(?:him|her)self")
_UNOPENED = 'a "]" closes no mention; add its "[" or write "\\]"'
_UNCLOSED = 'a "[" opens here and never closes; add "]" or write "\\["'


def shows_chain(text: str) -> bool:
    """Whether text has a chain in this notation, and not just the `[a|b]` of links and options.

    One name must be on different words, and these must hold a personal pronoun, unless the name is
    a letter or a number and one of them is a phrase or "it".
    """
    wordings: dict[str, set[str]] = {}
    for words, name in _INNERMOST.findall(text):
        if words[0] not in "-<" and not _PERSONAL.fullmatch(name.lower()):
            wordings.setdefault(name, set()).add(words.strip().lower())
    return any(
        _PERSONAL.fullmatch(words)
        or (_NUMBERED.fullmatch(name) and (" " in words or words in ("it", "its", "they", "them")))
        for name, group in wordings.items()
        if len(group) > 1 and max(map(len, group)) > 2
        for words in group
    )


def parse(text: str, name: str = "example", domain: str = "example") -> Document:
    """The document that a string in the bracket notation describes."""
    notes = Notes()
    document = _document(text, name, domain, name, notes)
    notes.report(name)
    return document


def read(path: Path, notes: Notes) -> Located:
    """The one document of a `.coref` file."""
    if suffix(path) == ".txt":
        notes[".txt files that were read as the bracket notation"] += 1
    yield 1, _document(whole_text(path), "", "", path, notes)


def _document(text: str, name: str, domain: str, where: Path | str, notes: Notes) -> Document:
    words: list[str] = []
    speakers: list[str] = []
    starts: list[int] = []
    matcher = Matcher(partial(fault, where), _UNOPENED, _UNCLOSED)
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip(BLANKS)
        if not line or line[0] == "#":
            notes['lines with mentions that begin with "#", and so are comments'] += bool(
                _NAMED.search(line)
            )
            continue
        speaker = _SPEAKER.match(line)
        plain, brackets = _strip_brackets(line[speaker.end() if speaker else 0 :], where, number)
        tokens = tokenise(plain, (position for position, _ in brackets))
        for position, chain in brackets:
            word = len(words) + bisect_left(tokens, (position,))
            if chain is None:
                matcher.open(number, word)
                continue
            pair = matcher.close(number, word)
            pair.label = chain
            if pair.start == word:
                raise fault(where, number, "a mention has no words; fill or remove its brackets")
        starts.append(len(words))
        words += [plain[start:end] for start, end in tokens]
        speakers += [speaker[1].strip() if speaker else ""] * len(tokens)
    marks = [Mark(Mention(p.start, p.end), p.label or n) for n, p in enumerate(matcher.pairs())]
    if not words:
        raise fault(where, 1, "the document has no words; write one sentence on each line")
    return assemble(name, domain, new_text(words, starts, speakers), marks, notes)


def _strip_brackets(
    line: str, where: Path | str, number: int
) -> tuple[str, list[tuple[int, str | None]]]:
    """The plain text, and each bracket's place in it: None opens, and a chain's name closes."""
    parts: list[str] = []
    brackets: list[tuple[int, str | None]] = []
    length = 0
    for escaped, opening, chain, closing, ordinary, stray in _PIECE.findall(line):
        if stray:
            raise fault(
                where,
                number,
                f'a stray "{stray}"; end a mention with "|name]", or write "\\{stray}"',
            )
        if opening or closing:
            brackets.append((length, None if opening else chain.strip()))
        parts.append(escaped or ordinary)
        length += len(parts[-1])
    return "".join(parts), brackets
