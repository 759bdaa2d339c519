"""From a corpus's words back to text as it is printed, which is what an encoder learnt from."""

import re
from collections.abc import Iterator, Sequence

from corefadapt.data.document import Text
from corefadapt.data.formats.prose import standard_form

_CLITICS = {"n't", "'s", "'re", "'m", "'ve", "'ll", "'d", "'", "%", "-", "/", *".,;:?!)]”"}
_OPENERS = {"-", "/", *"([“$"}
# As in "l'homme", "jusqu'à" and "dell'arte", and in "dit-il".
_ELIDED = re.compile(r"(?i)(?:[cdjlmnst]|un|\w*qu|\w*ll)'")
_HYPHENED = re.compile(r"-[^\W\d_].*")


def as_written(words: Sequence[str]) -> list[str]:
    """Each word with the space that would stand before it, if no quotation mark is straight."""
    return [
        word if word.lower().replace("’", "'") in _CLITICS or before in _OPENERS else f" {word}"
        for before, word in zip(("", *words), words, strict=False)
    ]


def as_printed(text: Text, quoted: Sequence[bool]) -> list[str]:
    """`as_written`, in the words' standard forms, with each quotation mark against its words."""
    words = ['"' if word == "``" else standard_form(word) for word in text.words]
    printed, is_joined, in_single = [], False, False
    for at, spaced in enumerate(as_written(words)):
        word, opens = words[at], words[at] == '"' and quoted[at]
        if word == "'":
            opens = in_single = _opens_single(text.words, at, in_single)
        if is_joined or (word == '"' and not opens) or _HYPHENED.fullmatch(word):
            spaced = word
        elif opens and word == "'":
            spaced = f" {word}"
        printed.append(spaced)
        is_joined = opens or bool(_ELIDED.fullmatch(word))
    return printed


def _opens_single(words: Sequence[str], at: int, in_single: bool) -> bool:
    if words[at] != "'":
        return words[at] in "‘`"
    may_be_possessive = at > 0 and words[at - 1].endswith("s")
    has_word_after = at + 1 < len(words) and words[at + 1][:1].isalnum()
    return has_word_after and not in_single and not may_be_possessive


def in_quotation(text: Text, straight: str) -> Iterator[bool]:
    """Whether each word is within double quotation marks. The `straight` ones open or close."""
    quoted = False
    for start, end in text.sentences():
        for at, word in enumerate(text.words[start:end], start):
            if word in ("“", "``", "”", "''"):
                quoted = word in ("“", "``")
            elif len(word) == 1 and word in straight:
                quoted = at == start or (not quoted and at < end - 1)
            yield quoted
