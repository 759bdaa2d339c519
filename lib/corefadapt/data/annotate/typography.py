"""Keeping the typography of plain text in the output, and away from parsers and resolvers."""

from dataclasses import replace

from corefadapt.data import lexicons
from corefadapt.data.document import Document
from corefadapt.data.formats.prose import standard_form


def standardised(document: Document, close_headings: bool = True) -> Document:
    """Plain text with each word in its standard form, and no trace of how it was typed.

    A marked corpus is left alone, because stored models and results depend on its exact words.
    """
    if not document.text.original:
        return document
    forms = {word: standard_form(word) for word in set(document.text.words)}
    words = [forms[word] for word in document.text.words]
    # An encoder sees no sentence breaks, and would read "Results Ada Roe" as one name.
    for start in document.text.sentence_starts[1:] if close_headings else ():
        if words[start].istitle() and _ends_heading(words[max(0, start - 2) : start]):
            words[start - 1] += ":"
    text = replace(document.text, words=tuple(words), original="", offsets=())
    return replace(document, text=text)


def _ends_heading(words: list[str]) -> bool:
    """Whether they end in a noun with a capital. A name must go on matching its other mentions."""
    if not words[-1][:1].isupper() or not words[-1].isalpha():
        return False
    lower = [word.lower() for word in words]
    noun = lexicons.noun(lower[-1]) or lexicons.noun(lower[-1].removesuffix("s"))
    has_name = any(lexicons.first_name_gender(word) is not None for word in lower)
    return bool(noun and not noun.is_name) and not has_name
