"""Automatic syntax that is worked out only if something reads it."""

from collections.abc import Container, Iterable
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

from corefadapt.data.annotate import model
from corefadapt.data.annotate.pipeline import ensure_syntax
from corefadapt.data.document import Document, Text
from corefadapt.runtime.keys import digest

_PARSED = ("syntax", "entity_tags")


class Unparsed(Text):
    """The `bare` text, which `parser` parses when its syntax or its tags are first asked for."""

    bare: Text
    parser: str

    def __new__(cls, **parts: Any) -> Any:
        # `dataclasses.replace` passes every field, and should give an ordinary text.
        return Text(**parts) if parts else object.__new__(cls)

    @cached_property
    def parsed(self) -> Text:
        # Where spaCy is missing, "auto" says so and takes the rules.
        parser = "auto" if self.parser == "spacy" else self.parser
        return ensure_syntax([Document("", "", self.bare)], parser)[0].text

    syntax = property(lambda self: self.parsed.syntax)
    entity_tags = property(lambda self: self.parsed.entity_tags)

    @cached_property
    def fingerprint(self) -> str:
        folder = model.find_model() if self.parser == "spacy" else None
        return digest((self.bare, folder and model.model_version(folder)))

    def excerpt(self, start: int, end: int, without: Container[int] = ()) -> Text:
        return _deferred(self.bare.excerpt(start, end, without), self.parser)


def _deferred(bare: Text, parser: str) -> Text:
    text = object.__new__(Unparsed)
    kept = {f.name: getattr(bare, f.name) for f in fields(bare) if f.name not in _PARSED}
    vars(text).update(kept, bare=bare, parser=parser)
    return text


def parsed_on_demand(documents: Iterable[Document], parser: str) -> list[Document]:
    """Like `ensure_syntax` with "spacy" or "rules", but nothing is parsed yet."""
    return [d if _origin(d.text) else replace(d, text=_deferred(d.text, parser)) for d in documents]


def syntax_origins(documents: Iterable[Document]) -> set[str]:
    """Where these documents' syntax comes from: any of "corpus", "spacy" and "rules"."""
    return {_origin(document.text) for document in documents} - {""}


def _origin(text: Text) -> str:
    if isinstance(text, Unparsed):
        return text.parser
    return text.syntax.origin if text.syntax else ""
