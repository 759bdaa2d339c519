"""A document's words as they are printed, and what to call an entity."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from corefadapt.data import lexicons
from corefadapt.data.annotate.tagging import tag_words
from corefadapt.data.annotate.words import NAME_PARTICLES, TAGS
from corefadapt.data.document import Mention, Text
from corefadapt.data.formats.prose import UNSPELT, standard_form

_NO_SPACE_BEFORE = frozenset({*".,;:!?)%”", "'s", "n't", "'re", "'ve", "'ll", "'d", "'m", "'"})
_NO_SPACE_AFTER = frozenset("($“")
_PRONOUNS = {word for word, tag in TAGS.items() if tag.startswith(("PRP", "WP", "DT"))}
# A name ends before what only adds to it: `Lisbon, where she lives` is Lisbon.
_ASIDES = frozenset({",", "(", "—", ";", ":", "who", "whom", "whose", "which", "that", "where"})
_IN_NAMES = NAME_PARTICLES | {"of", "the", "and", "for", "-", "'s", "&", ".", ","}
# Of all that stands between two words, only spaces and inline code belong to a phrase.
_IN_PHRASE = re.compile(r"(?s)\s|(`++).+?(?<!`)\1(?!`)")


class Places:
    """Where mentions begin: by line and column if the text was read so, or by sentence and word."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._lines = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text.original))]

    def of(self, mention: Mention) -> str:
        if self._text.original:
            at = self._text.offsets[mention.start][0]
            line = bisect_right(self._lines, at)
            return f"line {line}, column {at - self._lines[line - 1] + 1}"
        starts = self._text.sentence_starts
        sentence = bisect_right(starts, mention.start)
        return f"sentence {sentence}, word {mention.start - starts[sentence - 1] + 1}"


def printed(text: Text) -> Text:
    """The text with an `original`: the one that it was read from, or a guess at its spacing."""
    if text.original:
        return text
    parts: list[str] = []
    offsets, length = [], 0
    for start, end in text.sentences():
        quoted, glued = False, True
        for at in range(start, end):
            word = text.words[at]
            closes = word.lower().replace("’", "'") in _NO_SPACE_BEFORE or (word == '"' and quoted)
            space = "\n" if at == start > 0 else "" if glued or closes or word == "-" else " "
            quoted ^= word == '"'
            glued = word in _NO_SPACE_AFTER or word == "-" or (word == '"' and quoted)
            parts += space, word
            length += len(space) + len(word)
            offsets.append((length - len(word), length))
    return replace(text, original="".join(parts) + "\n", offsets=tuple(offsets))


def space_before(text: Text, word: int) -> str:
    """What stands between a word of a `printed` text and the one before it."""
    return text.original[text.offsets[word - 1][1] : text.offsets[word][0]]


def wording(text: Text, mention: Mention) -> str:
    """A mention of a `printed` text, on one line and without its markup."""
    parts: list[str] = []
    for start, end in mention.pieces():
        for word in range(start, end):
            gap = space_before(text, word) if word > start else " "
            gap = "" if parts and parts[-1].endswith("-") and "\n" in gap else gap
            parts.append("".join(kept[0] for kept in _IN_PHRASE.finditer(gap)))
            parts.append(UNSPELT.sub("", text.original[slice(*text.offsets[word])]))
    return " ".join("".join(parts).split()) or text.quote(mention)


def naming_mention(text: Text, chain: Sequence[Mention]) -> Mention | None:
    """The words that best name a chain: its fullest proper name, or its first description."""
    phrases = [trimmed(text, m) for m in chain if text.quote(m).lower() not in _PRONOUNS]
    if names := {p: text.words[p.start : p.end] for p in phrases if is_name(text, p)}:
        # A name that is used once may have been linked by mistake, so common words weigh more.
        times = Counter(word for words in names.values() for word in set(words))
        return max(names, key=lambda name: sum(times[word] for word in names[name]))
    return next((p for p in phrases if _is_noun_phrase(text, p)), phrases[0] if phrases else None)


def is_name(text: Text, mention: Mention) -> bool:
    """Whether a phrase is written as a proper name, and not just at the start of a sentence."""
    words = [standard_form(word) for word in text.words[mention.start : mention.end]]
    words = words[words[0].lower() == "the" :]
    capitals = [word != word.lower() for word in words]  # Anywhere, as in eBay.
    if not words or not (capitals[0] and (capitals[-1] or words[-1].isdigit())):
        return False
    others = (word for word in words if word == word.lower() and not word.isdigit())
    if not _IN_NAMES.issuperset(others) or TAGS.get(words[0].lower()) in ("PRP$", "DT"):
        return False
    opens = not mention.start or not text.words[mention.start - 1][-1:].isalnum()
    return len(words) > 1 or not opens or not is_common(words[0])


def is_common(word: str) -> bool:
    """Whether a word would have no capital in the middle of a sentence."""
    lower = word.lower()
    if word == "I" or (word.isupper() and word[1:]):
        return False
    if lower in TAGS and TAGS[lower] != "MD":
        return True
    noun = lexicons.noun(lower) or lexicons.noun(lower.removesuffix("s"))
    return bool(noun and not noun.is_name) and lexicons.first_name_gender(lower) is None


def _is_noun_phrase(text: Text, mention: Mention) -> bool:
    """Whether it could stand where a pronoun does. An event may be marked on its verb."""
    start = max(0, mention.start - 3)
    tags = tag_words(text.words[start : mention.end + 1])[0][mention.start - start :]
    tags = tags[: mention.end - mention.start]
    is_clause = tags[0] == "PRP" and "CC" not in tags
    return not is_clause and not all(tag.startswith(("VB", "MD", "RB", "RP")) for tag in tags)


def trimmed(text: Text, mention: Mention) -> Mention:
    """A mention without what only adds to it, and without a possessive ending."""
    start, end = mention.pieces()[0]
    words = [standard_form(word) for word in text.words[start:end]]
    # A list is one name, commas and all.
    asides = _ASIDES - {","} if "and" in words[-3:] else _ASIDES
    size = next((at for at, word in enumerate(words) if at and word in asides), len(words))
    return Mention(start, start + size - (size > 1 and words[size - 1] in ("'s", "'")))
