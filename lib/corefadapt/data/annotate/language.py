"""Refusing text that is not English, on which every model would answer with confident nonsense."""

import re

import pycld2

from corefadapt.data import lexicons
from corefadapt.data.annotate.typography import standardised
from corefadapt.data.annotate.words import NAME_PARTICLES, TAGS, VERB_FORMS
from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptError

_WORDS_READ, _STRETCHES = 300, 5
_QUOTATION = re.compile(r"""\"[^"]*"|(?<!\S)' .*? '(?!\S)""")
_ADDRESS = re.compile(r"\S*(?:@|://|www\.)\S*")
_LETTERS = re.compile(r"[^\W\d_]+")
# Fewer words than this, names apart, say little. With ten times as many, CLD2 needs no help.
_FEW_WORDS = 4
_ENGLISH_SHARE = 0.5


class NotEnglish(CorefAdaptError):
    """Among many texts, this one need not stop the others."""


def check_english(document: Document) -> None:
    """Refuse a document that is plainly in another language."""
    if language := _other_language(standardised(document).text.words):
        raise NotEnglish(
            f"{document.name}: this looks like {language}, and the models are for English; to "
            "resolve it anyway, give --any-language (in Python, any_language=True)"
        )


def _other_language(words: tuple[str, ...]) -> str:
    step = max(_WORDS_READ, len(words) // _STRETCHES)
    text = " ".join(w for at in range(0, len(words), step) for w in words[at : at + _WORDS_READ])
    text = _ADDRESS.sub(" ", text.lower() if text.isupper() and words[2 * _FEW_WORDS :] else text)
    # CLD2 is misled by names, quotations and the briefest texts, so each gets a second opinion.
    own = _LETTERS.findall(_QUOTATION.sub(" ", text)) or _LETTERS.findall(text)
    language = _identified(own, guess=len(own) > _FEW_WORDS)
    common = [word for word in own if not word[0].isupper() and word not in NAME_PARTICLES]
    if not language or not _identified(common, guess=True):
        return ""
    letters = "".join(own)
    if len(common) < _FEW_WORDS and 2 * sum(map(str.isascii, letters)) > len(letters):
        return ""
    is_english = len(common) < 10 * _FEW_WORDS and (
        sum(map(_is_english, common)) >= _ENGLISH_SHARE * len(common)
    )
    return "" if is_english else language


def _identified(words: list[str], guess: bool) -> str:
    """The name of the words' language, or "" for English or if it cannot be told."""
    name, code, *_ = pycld2.detect(" ".join(words), isPlainText=True, bestEffort=guess)[2][0]
    return "" if code in ("en", "sco", "un") else name.replace("_", " ").title()


def _is_english(word: str) -> bool:
    if word in TAGS or word in VERB_FORMS:
        return True
    is_noun = lexicons.noun(word) or lexicons.noun(word.removesuffix("s"))
    return len(word) > 3 and bool(is_noun or word.endswith(("ed", "ing", "ly")))
