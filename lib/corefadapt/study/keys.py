"""The keys of stored results. A key says what was asked, and is the same on every machine.

A notebook's own code counts by its syntax tree, and the library's by its name and settings alone.
The library's behaviour is vouched for by `versions`, and checked by `corefadapt verify`.
"""

import hashlib
from dataclasses import fields, is_dataclass
from types import FunctionType
from typing import Any

from corefadapt.data.annotate.deferred import Unparsed
from corefadapt.data.document import Document, Text
from corefadapt.runtime.keys import Reader, closed_over
from corefadapt.study.tasks import Task
from corefadapt.study.versions import PARSER, families_of

_DIGITS = 16


def describe(value: object) -> tuple[str, set[str]]:
    """The key of a method, a task or some documents, and the families of methods that it uses."""
    reader = _Asking(value)
    return reader.hasher.hexdigest()[:_DIGITS], reader.families


class _Asking(Reader):
    def __init__(self, value: object) -> None:
        self.families = {"scoring"}
        super().__init__(value)

    def summary(self, value: Any) -> str:
        return _document_key(value) if isinstance(value, Document) else ""

    def parts(self, value: Any) -> object:
        module = type(value).__module__
        if not module.startswith("corefadapt."):
            return super().parts(value)
        self.families |= families_of(value, module)
        if isinstance(value, Task):
            documents = value.sources, value.labelled, value.test
            heads = [
                sorted(map(ascii, d.heads.values())) for d in value.test if value.match != "exact"
            ]
            scoring = value.match, value.drop_singletons, heads, *value.types
            # A network learns them too.
            types = [_types_key(d) for d in (*value.sources, *value.labelled)]
            return documents, _digest(types), value.seed, value.detector, scoring
        if isinstance(value, tuple):
            return list(value)
        names = [field.name for field in fields(value)] if is_dataclass(value) else vars(value)
        settings = ((name, getattr(value, name, None)) for name in sorted({*names, "checksum"}))
        # A new option that is empty by default then leaves every key as it was.
        return [(name, setting) for name, setting in settings if not _is_empty(setting)]

    def known(self, value: Any, module: str, name: str) -> object:
        self.families |= families_of(value, module)
        made = isinstance(value, FunctionType) and "<" in name
        return module.partition(".")[0], value.__name__, closed_over(value) if made else None


def _is_empty(setting: object) -> bool:
    return setting is None or (isinstance(setting, str | tuple | list | dict) and not setting)


def _document_key(document: Document) -> str:
    """What of a document can reach a result. It is kept with the document, which never changes."""
    if "_key" not in vars(document):
        spans = [(mention.start, mention.end, mention.gaps) for mention in document.mentions]
        about = document.name, document.domain, _text_key(document.text)
        answers = document.labels, document.minimal_spans, document.optional
        vars(document)["_key"] = _digest(about, spans, answers)
    return vars(document)["_key"]


def _types_key(document: Document) -> str:
    if "_types_key" not in vars(document):
        vars(document)["_types_key"] = _digest(document.types)
    return vars(document)["_types_key"]


def _text_key(text: Text) -> str:
    if "_key" not in vars(text):
        if isinstance(text, Unparsed):
            key = _digest(_text_key(text.bare), PARSER if text.parser == "spacy" else text.parser)
        else:
            tree = text.syntax
            tags = (tree.lemmas, tree.upos, tree.xpos, tree.feats, tree.relations) if tree else ()
            columns = map("\t".join, (text.words, text.speakers, text.entity_tags, *tags))
            key = _digest(*columns, text.sentence_starts, tree and tree.heads)
        vars(text)["_key"] = key
    return vars(text)["_key"]


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()
