"""Plain text in which lines begin with who speaks, as in `Anna:` or `DR. OKAFOR:`."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace

from corefadapt.data import lexicons
from corefadapt.data.annotate.words import NAME_PARTICLES, TAGS, VERB_FORMS
from corefadapt.data.document import Text
from corefadapt.data.formats.prose import split_text, standard_form

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\ ?[AaPp][Mm])?[\])]?"
_IN_NAME = r"[\w\u0300-\u036f.'’-]"
_LABEL = re.compile(
    rf"""(?<![^\r\n]) [^\S\r\n]* (?:{_TIME}[ \t-]*)? (?:[-*>]\ )? [*_]{{0,2}}
    (?P<name> [^\W\d_]{_IN_NAME}{{0,24}} (?:[^\S\r\n]{_IN_NAME}{{1,24}}){{0,3}} )
    (?:\ ?(?:{_TIME}|\([^()\r\n]{{1,30}}\)))? [*_]{{0,2}} \ ?: [*_]{{0,2}} (?=\s)""",
    re.VERBOSE,
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_CONVERSING = re.compile(r"(?i)\b(?:i|me|my|you|your|we|our)\b|\?")
# Those that the lexicon does not know for people.
_ROLES = {
    "q", "a", "b", "c", "mr", "mrs", "ms", "dr", "prof", "me", "assistant", "system", "bot",
    "agent", "moderator", "operator", "chair",
}  # fmt: skip
_HEADINGS = {
    "note", "notes", "nb", "ps", "warning", "caution", "important", "tip", "hint", "example",
    "summary", "update", "edit", "source", "from", "to", "cc", "bcc", "subject", "date", "sent",
    "re", "title", "author", "by", "step", "todo", "fyi", "disclaimer",
}  # fmt: skip
# Turns begin at least this share of the paragraphs.
_LEAST_SHARE = 0.2


def as_transcript(original: str) -> Text | None:
    """The words of a transcript, each with its speaker, whose label is no word. Else None."""
    turns = _turns(original)
    if not turns:
        return None
    pieces: list[str] = []
    done = 0
    for turn in turns:  # Blank lines of the same length keep the offsets, and end a sentence.
        pieces += original[done : turn.start()], "\n" * len(turn[0])
        done = turn.end()
    text = split_text("".join([*pieces, original[done:]]))
    spelt: dict[str, str] = {}
    names = ["", *(spelt.setdefault(_key(turn), _name(turn)) for turn in turns)]
    starts = [turn.start() for turn in turns]
    speakers = tuple(names[bisect_right(starts, start)] for start, _ in text.offsets)
    return replace(text, original=original, speakers=speakers)


def _turns(original: str) -> list[re.Match[str]]:
    labels = [label for label in _LABEL.finditer(original) if _could_be_name(label["name"])]
    ends = [*(label.start() for label in labels[1:]), len(original)]
    times = Counter(map(_key, labels))
    conversing = {
        _key(label)
        for label, end in zip(labels, ends, strict=False)
        if _CONVERSING.search(original, label.end(), end)
    }
    # A surname such as STONE is known for a speaker's by coming back, and by what it says.
    speakers = {k for k in times if _is_person(k) or (times[k] > 1 and k in conversing)}
    turns = [label for label in labels if _key(label) in speakers]
    paragraphs = len(_BLANK_LINE.findall(original)) + 1
    # A list of characters has each name once, and says neither I nor you.
    talks = len(turns) > len(speakers) or bool(speakers & conversing)
    return turns if len(speakers) > 1 and talks and len(turns) >= _LEAST_SHARE * paragraphs else []


def _name(label: re.Match[str]) -> str:
    return " ".join(map(standard_form, label["name"].split()))


def _key(label: re.Match[str]) -> str:
    return " ".join(_name(label).lower().replace(".", " ").split())


def _could_be_name(name: str) -> bool:
    words = name.split()
    written = (
        all(not word[0].islower() or word in NAME_PARTICLES for word in words) or not words[1:]
    )
    return written and words[0].lower().replace(".", "") not in _HEADINGS


def _is_person(key: str) -> bool:
    """Whether a label has a first name, a title or a role, or a word that we do not know."""
    words = re.findall(r"[^\W\d_]+", key)
    nouns = [lexicons.noun(word) or lexicons.noun(word.removesuffix("s")) for word in words]
    unknown = [w for w, noun in zip(words, nouns, strict=True) if not noun and w not in TAGS]
    return (
        words[0] in _ROLES
        or lexicons.first_name_gender(words[0]) is not None
        or any(noun and noun.semantic_class == "person" for noun in nouns)
        or any(word not in VERB_FORMS and not word.endswith(("ed", "ing")) for word in unknown)
    )
