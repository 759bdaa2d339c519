"""Plain text in which lines begin with who speaks, as in `Anna:` or `DR. OKAFOR:`."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace

from corefadapt.data import lexicons
from corefadapt.data.annotate.words import NAME_PARTICLES, TAGS, VERB_FORMS
from corefadapt.data.document import Text
from corefadapt.data.formats.prose import BLANK_LINE, split_text, standard_form

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\ ?[AaPp][Mm])?[\])]?"
_IN_NAME = r"[\w\u0300-\u036f.'’-]"
_LABEL = re.compile(
    rf"""(?<![^\r\n]) [^\S\r\n]* (?:{_TIME}[ \t-]*)? (?:[-*>]\ )? [*_]{{0,2}}
    (?P<name> [^\W\d_]{_IN_NAME}{{0,24}} (?:[^\S\r\n]{_IN_NAME}{{1,24}}){{0,3}} )
    (?:\ ?(?:{_TIME}|\([^()\r\n]{{1,30}}\)))? [*_]{{0,2}} \ ?: [*_]{{0,2}} (?=\s) [ \t]*""",
    re.VERBOSE,
)
# What people say to one another. A list of people may say "you" or "our" too, but not these.
_TALK = re.compile(
    r"(?i)\bi(?:['’]| [a-z])|\b(?-i:me|my|^My)\b|\?"
    r"|^\W*(?:you(?=[ '’])|yes|yeah|no|ok|okay|oh|well|hi|hello|hey|thanks?|sorry|please|good)\b"
)
_ADDRESS = re.compile(r"(?i)\b(?:you|your)\b|!")
_DESCRIPTION = re.compile(r"(?:He|She|His|Her|my|our)\b|(?:My|Our)(?: \w+){1,2}(?:\.|$)")
_LOWER_CASE = re.compile(r"(?<!\S)(?!(?:and|of|the|van|von|de)\b)[a-z]")
_LONGEST_VALUE = 5
# Those that the lexicon does not know for people.
_ROLES = {
    "q", "a", "b", "c", "mr", "mrs", "ms", "dr", "prof", "me", "assistant", "system", "bot",
    "agent", "moderator", "operator", "chair", "question", "answer",
}  # fmt: skip
_HEADINGS = {
    "note", "notes", "nb", "ps", "warning", "caution", "important", "tip", "hint", "example",
    "summary", "update", "edit", "source", "from", "to", "cc", "bcc", "subject", "date", "sent",
    "re", "title", "author", "by", "step", "todo", "fyi", "disclaimer", "pro", "pros", "con",
    "cons", "problem", "solution", "action", "decision", "result", "status", "goal", "reason",
}  # fmt: skip
# Turns begin at least this share of the paragraphs.
_LEAST_SHARE = 0.2


def as_transcript(original: str) -> Text | None:
    """The words of a transcript, each with its speaker, whose label is no word. Else None."""
    turns = _turns(original)
    if not turns:
        return None
    characters = list(original)
    for turn in turns:  # Blank lines of the same length keep the offsets, and end a sentence.
        characters[turn.start() : turn.end()] = "\n" * len(turn[0])
    text = split_text("".join(characters))
    spelt: dict[str, str] = {}
    names = ["", *(spelt.setdefault(_key(turn), _name(turn)) for turn in turns)]
    starts = [turn.start() for turn in turns]
    speakers = tuple(names[bisect_right(starts, start)] for start, _ in text.offsets)
    return replace(text, original=original, speakers=speakers)


def _turns(original: str) -> list[re.Match[str]]:
    labels = [label for label in _LABEL.finditer(original) if _could_be_name(label["name"])]
    spoken = _speech(original, labels)
    times = Counter(map(_key, labels))
    speakers = {key for key in map(_key, spoken) if _is_person(key)}
    # A surname such as STONE is known for a speaker's by coming back, and by what it says.
    speakers |= {
        _key(label)
        for label, said in spoken.items()
        if times[_key(label)] > 1 and (speakers or label["name"].isupper()) and _TALK.search(said)
    }
    speeches = [said for label, said in spoken.items() if _key(label) in speakers]
    talk = [said for said in speeches if not _DESCRIPTION.match(said)]
    # The fields of a heading may come first, under the speakers' own labels.
    opening = next((label.start() for label in spoken if _key(label) in speakers), 0)
    turns = [label for label in labels if _key(label) in speakers and label.start() >= opening]
    if len(turns) > len(speakers):
        on_first_names = all(lexicons.first_name_gender(key) is not None for key in speakers)
        converses = any(_TALK.search(said) or _ADDRESS.search(said) for said in talk) or (
            on_first_names and sum(said[0].isupper() for said in talk) >= 2 * len(speakers)
        )
    else:  # A list of people has each name once too, so it takes more to be sure.
        converses = 2 * sum(bool(_TALK.search(said)) for said in talk) >= len(turns)
    # Labels that keep coming back and are nobody's are the fields of a form.
    fields = sum(count for key, count in times.items() if count > 1 and key not in speakers)
    paragraphs = len(BLANK_LINE.findall(original)) + 1
    is_enough = len(turns) > 2 * fields and len(turns) >= _LEAST_SHARE * paragraphs
    return turns if len(speakers) > 1 and converses and is_enough else []


def _speech(original: str, labels: list[re.Match[str]]) -> dict[re.Match[str], str]:
    """The paragraph after each label, unless it only fills in a field, as `Chair: Jo` does."""
    spoken, previous = {}, ""
    ends = [*(label.start() for label in labels[1:]), len(original)]
    for label, end in zip(labels, ends, strict=False):
        said = BLANK_LINE.split(original[label.end() : end].strip(), 1)[0].strip()
        if said and (previous.endswith("?") or not _is_value(said.splitlines()[0].strip())):
            spoken[label] = said
        previous = said
    return spoken


def _is_value(line: str) -> bool:
    """Whether a line is only names and numbers, or a few words with no stop."""
    if _TALK.search(line) or _ADDRESS.search(line):
        return False
    is_fragment = len(line.split()) <= _LONGEST_VALUE
    if line.isupper():
        return is_fragment and not line.endswith(".")
    return not _LOWER_CASE.search(line) or (is_fragment and line[-1].isalnum())


def _name(label: re.Match[str]) -> str:
    return " ".join(map(standard_form, label["name"].split()))


def _key(label: re.Match[str]) -> str:
    return " ".join(_name(label).lower().replace(".", " ").split())


def _could_be_name(name: str) -> bool:
    words = name.split()
    has_capitals = all(not word[0].islower() or word in NAME_PARTICLES for word in words)
    return (has_capitals or not words[1:]) and words[0].lower().replace(".", "") not in _HEADINGS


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
