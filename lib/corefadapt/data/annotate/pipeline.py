"""Giving documents syntax, each at most once."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from corefadapt.data.annotate import model, shallow
from corefadapt.data.annotate.model import INSTALL_ADVICE
from corefadapt.data.annotate.tree import Tree, join
from corefadapt.data.document import Document, Syntax, Text
from corefadapt.data.formats.prose import standard_form
from corefadapt.errors import CorefAdaptError, check_choice, note
from corefadapt.runtime import cache
from corefadapt.runtime.progress import track

PARSERS = ("auto", "spacy", "rules")
# A longer "sentence" is unsegmented text. Parsing it in pieces keeps time and memory linear.
_LONGEST_PIECE = 200
_PIECES_A_REPORT = 500

Annotation = tuple[Syntax, tuple[str, ...]]
Parser = Callable[[Iterable[Sequence[str]]], Iterator[Tree]]


def _for_parser(text: Text) -> Text:
    """Plain text without its typography. The words of a marked corpus stay as they are."""
    return replace(text, words=tuple(map(standard_form, text.words))) if text.original else text


def _pieces(text: Text) -> Iterator[list[Sequence[str]]]:
    for start, end in text.sentences():
        cuts = range(start, end, _LONGEST_PIECE)
        yield [text.words[cut : min(cut + _LONGEST_PIECE, end)] for cut in cuts]


def _annotate(texts: list[Text], parse: Parser, origin: str) -> Iterator[Annotation]:
    # One stream through all the texts, so that short ones share a batch.
    stream = [piece for text in texts for pieces in _pieces(text) for piece in pieces]
    starts = range(0, len(stream), _PIECES_A_REPORT)
    reported = track(starts, "Parsing", len(starts)) if len(starts) > 1 else starts
    trees = parse(piece for at in reported for piece in stream[at : at + _PIECES_A_REPORT])
    for text in texts:
        yield join(([next(trees) for _ in pieces] for pieces in _pieces(text)), origin)


@functools.cache
def _version(folder: Path) -> str:
    """Parsing is slow, so its results outlive changes to the rest of the library."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return cache.digest((cache.trees_version(sources), model.model_version(folder)))


def _cached_spacy(texts: list[Text], folder: Path) -> list[Annotation]:
    version = _version(folder)
    paths = [cache.entry_path(ascii((t.words, t.sentence_starts)), version) for t in texts]
    found = [cache.load(path) for path in paths]
    missing = [index for index, value in enumerate(found) if value is cache.MISSING]
    fresh = _annotate(
        [texts[index] for index in missing], functools.partial(model.parse, folder), "spacy"
    )
    for index, annotation in zip(missing, fresh, strict=True):
        cache.store(paths[index], annotation)
        found[index] = annotation
    return found


def ensure_syntax(documents: Iterable[Document], parser: str = "auto") -> list[Document]:
    """The documents, each with syntax over its own words and sentences.

    Those that have syntax keep it. For the rest, `parser` is "spacy", "rules" or "auto", which
    takes spaCy if it is installed and otherwise warns. spaCy also tags named entities, where the
    corpus has none, and its output is cached.
    """
    check_choice("parser", parser, PARSERS)
    result = list(documents)
    bare = [index for index, document in enumerate(result) if document.text.syntax is None]
    if not bare:
        return result
    texts = [_for_parser(result[index].text) for index in bare]
    if folder := parser != "rules" and model.find_model():
        annotations: Iterable[Annotation] = _cached_spacy(texts, folder)
    elif parser == "spacy":
        raise CorefAdaptError(f'parser="spacy" needs spaCy and its English model; {INSTALL_ADVICE}')
    else:
        if parser == "auto":
            note(
                "the text has no syntax and spaCy's English model is not installed, so surface "
                f"rules stand in and scores will be lower; {INSTALL_ADVICE}"
            )
        annotations = _annotate(texts, functools.partial(map, shallow.parse), "rules")
    for index, (syntax, tags) in zip(bare, annotations, strict=True):
        text = result[index].text
        tags = text.entity_tags if any(text.entity_tags) or not folder else tags
        result[index] = replace(result[index], text=replace(text, syntax=syntax, entity_tags=tags))
    return result
