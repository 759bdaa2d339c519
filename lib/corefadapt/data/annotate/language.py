"""Refusing text in a language that a model cannot read, where it would give confident nonsense."""

import re
from functools import cache
from typing import Any

from corefadapt.data import lexicons
from corefadapt.data.annotate.words import NAME_PARTICLES, TAGS, VERB_FORMS
from corefadapt.data.document import Document
from corefadapt.data.formats.prose import standard_form
from corefadapt.errors import CorefAdaptError

_WORDS_READ, _STRETCHES = 300, 5
_QUOTATION = re.compile(r"""\"[^"]*"|(?<!\S)' .*? '(?!\S)""")
_ADDRESS = re.compile(r"\S*(?:@|://|www\.)\S*")
_LETTERS = re.compile(r"[^\W\d_]+")
# Fewer words than this, names apart, say little.
_FEW_WORDS = 4
_ENGLISH_SHARE = 0.5
# Another language must be this many times as likely as English.
_LEAST_ODDS = 10_000
# It is named if it is likelier than all its relatives together.
_LIKELY = 0.5
# Longer than words are in Chinese and Japanese, and in Thai, Lao, Burmese and Khmer.
_UNSPACED = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]{8,}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{24,}"
)
_UNSPACED_SHARE = 0.3


class OtherLanguage(CorefAdaptError):
    """Among many texts, this one need not stop the others."""


def check_language(document: Document, is_multilingual: bool) -> None:
    """Refuse a document that is plainly not English, or for a multilingual model has no spaces."""
    anyway = "--any-language (in Python, any_language=True) takes it anyway"
    if is_multilingual:
        text = " ".join(document.text.words[:_WORDS_READ])
        if sum(map(len, _UNSPACED.findall(text))) > _UNSPACED_SHARE * len(text):
            raise OtherLanguage(
                f"{document.name}: this has no spaces between its words; split it into words "
                f"first, or {anyway}"
            )
    elif language := other_language(document.text.words):
        raise OtherLanguage(
            f"{document.name}: this looks like {language}, and the model is for English; use the "
            f"model multilingual, or {anyway}"
        )


def other_language(words: tuple[str, ...]) -> str:
    """The name of the language that these words are plainly in, or "" if it may be English."""
    step = max(_WORDS_READ, len(words) // _STRETCHES)
    read = (word for at in range(0, len(words), step) for word in words[at : at + _WORDS_READ])
    text = " ".join(map(standard_form, read))
    text = _ADDRESS.sub(" ", text.lower() if text.isupper() and words[2 * _FEW_WORDS :] else text)
    # English may hold names and quotations from any language.
    own = _LETTERS.findall(_QUOTATION.sub(" ", text)) or _LETTERS.findall(text)
    common = [word for word in own if not word[0].isupper() and word not in NAME_PARTICLES]
    letters = "".join(own)
    if len(set(common)) < _FEW_WORDS and 2 * sum(map(str.isascii, letters)) > len(letters):
        return ""
    # So English seldom waits for the identifier, which takes a second to load.
    if sum(map(_is_english, common)) >= _ENGLISH_SHARE * len(common):
        return ""
    chances, without_names = (dict(_identifier().rank(" ".join(some))) for some in (own, common))
    code = max(chances, key=chances.__getitem__)
    is_sure = all(odds[code] > _LEAST_ODDS * odds["en"] for odds in (chances, without_names))
    if not is_sure or code == "zxx":  # That is its code for numbers and markup.
        return ""
    from babel import Locale

    name = Locale("en").languages.get(code) if chances[code] > _LIKELY else None
    return name or "another language"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _is_english(word: str) -> bool:
    if word in TAGS or word in VERB_FORMS:
        return True
    is_noun = lexicons.noun(word) or lexicons.noun(word.removesuffix("s"))
    return len(word) > 3 and bool(is_noun or word.endswith(("ed", "ing", "ly")))
