"""Keeping the typography of plain text in the output, and away from parsers and resolvers."""

from dataclasses import replace

from corefadapt.data.document import Document
from corefadapt.data.formats.prose import standard_form


def standardised(document: Document) -> Document:
    """Plain text with each word in its standard form, and no trace of how it was typed.

    A marked corpus is left alone, because stored models and results depend on its exact words.
    """
    if not document.text.original:
        return document
    forms = {word: standard_form(word) for word in set(document.text.words)}
    words = tuple(forms[word] for word in document.text.words)
    return replace(document, text=replace(document.text, words=words, original="", offsets=()))
