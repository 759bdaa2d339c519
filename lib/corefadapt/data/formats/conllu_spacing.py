"""The spacing and offsets of plain text in CoNLL-U's MISC column, in UDPipe's notation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from corefadapt.data.document import Text
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.wrapping import unbroken

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": r"\\"}
_CHARACTERS = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\[strnp\\]|\\u((?:10|[1-9A-F])?[0-9A-F]{4})")


def place_of(text: Text, word: int) -> str:
    """A word's offsets, and whatever lies between it and its neighbours."""
    (start, end), is_last = text.offsets[word], word + 1 == len(text.words)
    after = text.original[end : None if is_last else text.offsets[word + 1][0]]
    spaces = {
        "SpacesAfter": after * (after != " " or is_last),
        "SpacesBefore": text.original[: 0 if word else start],
        "Typed": text.words[word] * (unbroken(text.words[word]) != text.words[word]),
    }
    items = ["SpaceAfter=No"] * (not after and not is_last)
    for name in filter(spaces.get, spaces):
        escaped = (c if c.isalnum() else _ESCAPES.get(c, rf"\u{ord(c):04X}") for c in spaces[name])
        items.append(f"{name}={''.join(escaped)}")
    return "|".join([*items, f"TokenRange={start}:{end}"])


def with_original(text: Text, misc: Sequence[str], notes: Notes) -> Text:
    """The text with the string that it was split from, if every word's `TokenRange` fits that.

    `SpaceAfter` alone is not enough: corpora have it, and their words must reach models unchanged.
    """
    parts, offsets, place = [], [], 0
    for index, (form, cell) in enumerate(zip(text.words, misc, strict=True), 1):
        items = dict(item.strip(" \r").partition("=")[::2] for item in cell.split("|"))
        usual = "" if items.get("SpaceAfter") == "No" or index == len(misc) else " "
        before = _unescaped(items.get("SpacesBefore", ""))
        typed = _unescaped(items.get("Typed", ""))
        word, start = typed if unbroken(typed) == form else form, place + len(before)
        if items.get("TokenRange") != f"{start}:{start + len(word)}":
            notes["documents whose TokenRange does not fit their words, and was not read"] += 1
            return text
        parts.append(before + word + _unescaped(items.get("SpacesAfter", usual)))
        offsets.append((start, start + len(word)))
        place += len(parts[-1])
    original = "".join(parts)
    words = tuple(original[start:end] for start, end in offsets)
    return replace(text, words=words, original=original, offsets=tuple(offsets))


def _unescaped(spaces: str) -> str:
    return _ESCAPE.sub(lambda e: chr(int(e[1], 16)) if e[1] else _CHARACTERS[e[0]], spaces)
