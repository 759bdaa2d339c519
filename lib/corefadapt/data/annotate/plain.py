"""Raw text: reading it, and keeping its typography away from resolvers."""

import os
from dataclasses import replace
from itertools import accumulate
from typing import Any

from corefadapt.data import lexicons
from corefadapt.data.annotate import model
from corefadapt.data.annotate.pipeline import ensure_syntax
from corefadapt.data.annotate.transcript import as_transcript
from corefadapt.data.document import Document, Text
from corefadapt.data.formats.markup import find_markup, without_code_blocks
from corefadapt.data.formats.prose import split_text, standard_form, text_of
from corefadapt.data.formats.textfile import stem, suffix, whole_text
from corefadapt.errors import CorefAdaptError, note
from corefadapt.runtime.files import expanded
from corefadapt.runtime.progress import name_some

# The name of a document that came as a string, and the domain of all plain text.
PLAIN = "text"
MARKDOWN = (".md", ".markdown")
_SPEAKERS_NAMED = 6


class EmptyText(CorefAdaptError):
    """A file has no words. In a folder, that need not stop the others."""


def read_plain_text(
    path: str | os.PathLike[str], *, parse: bool = True, speakers: bool = True
) -> Document:
    """A text file's words and sentences, and a transcript's `speakers`. It has no mentions.

    It has syntax if spaCy is installed, unless `parse` is false. A model that needs syntax and
    finds none supplies its own.
    """
    path = expanded(path)
    text = _split(whole_text(path, exact=True), speakers, path.name, suffix(path) in MARKDOWN)
    document = Document(stem(path), PLAIN, text)
    if not document.text.words:
        raise EmptyText(f"{path}: the file is empty; give a file with some text in it")
    return ensure_syntax([document])[0] if parse and model.find_model() else document


def as_document(given: Any, speakers: bool = True) -> Document:
    """The document for a string, a list of words, or a spaCy `Doc` or `Span`."""
    if isinstance(given, Document):
        return given
    if isinstance(given, str):
        text = _split(given, speakers, "the text")
    elif hasattr(given, "has_annotation") or hasattr(given, "as_doc"):
        text = _from_spacy(given if hasattr(given, "has_annotation") else given.as_doc(), speakers)
    elif isinstance(given, list | tuple) and all(str(word).split() == [word] for word in given):
        starts = accumulate((len(word) + 1 for word in given), initial=0)
        spans = [(start, start + len(word)) for start, word in zip(starts, given, strict=False)]
        text = split_text(" ".join(given), spans)
    else:
        raise CorefAdaptError(
            f"a model takes one document, not a {type(given).__name__} of this kind; pass a "
            "string, a list of words, a spaCy Doc or Span, or a Document, and loop over several"
        )
    if not text.words:
        raise EmptyText("the text has no words; give one that has some")
    return Document(PLAIN, PLAIN, text)


def _split(original: str, speakers: bool, name: str, is_markdown: bool = False) -> Text:
    prose = without_code_blocks(original, is_markdown)
    text = as_transcript(prose) if speakers else None
    if text:
        voices = name_some(list(filter(None, text.speakers)), _SPEAKERS_NAMED)
        note(
            f"{name} was read as a transcript, with the speakers {voices}; --no-speakers (in "
            "Python, speakers=False) reads it as prose"
        )
    return replace(text or split_text(prose), original=original)


def _from_spacy(doc: Any, speakers: bool) -> Text:
    """The caller's tokens, less white space, marks of emphasis and the labels of a transcript."""
    hidden = find_markup(doc.text).hidden
    tokens = ((token.idx, token.idx + len(token)) for token in doc if not token.is_space)
    words = [token for token in tokens if not hidden.issuperset(range(*token))]
    own = _split(doc.text, speakers, "the text")
    if own.speakers:
        voice = {
            place: who
            for span, who in zip(own.offsets, own.speakers, strict=True)
            for place in range(*span)
        }
        words = [word for word in words if word[0] in voice]
        text = text_of(doc.text, words, (own.offsets[word][0] for word in own.sentence_starts))
        return replace(text, speakers=tuple(voice[start] for start, _ in words))
    if doc.has_annotation("SENT_START"):
        return text_of(doc.text, words, (sentence.start_char for sentence in doc.sents))
    return split_text(doc.text, words)


def standardised(document: Document) -> Document:
    """Plain text with each word in its standard form, and no trace of how it was typed.

    A marked corpus is left alone, because stored models and results depend on its exact words.
    """
    if not document.text.original:
        return document
    words = list(map(standard_form, document.text.words))
    # An encoder sees no sentence breaks, and would read "Results Ada Roe" as one name.
    for start in document.text.sentence_starts[1:]:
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
