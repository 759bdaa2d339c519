"""A trained model: a resolver, with a mention detector for text that has no mentions marked."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from corefadapt import model_file
from corefadapt.annotate import ensure_syntax
from corefadapt.annotate.plain import as_document
from corefadapt.annotate.typography import standardised
from corefadapt.checking import check_document, check_order, checked
from corefadapt.document import Document
from corefadapt.errors import CorefAdaptError, check_choice, note
from corefadapt.fitting import as_labels, fit_copy
from corefadapt.guidelines import marks_singletons
from corefadapt.mentions.detect import MentionDetector
from corefadapt.methods import METHODS, method_of, new_resolver, resolver_class
from corefadapt.ranker.resolver import Ranker
from corefadapt.resolver import FindsMentions, Resolver, Storable
from corefadapt.runtime.resources import DATA

if TYPE_CHECKING:
    from spacy.tokens import Doc

Readable: TypeAlias = "Document | str | Doc"

_BUNDLED = ("english",)
_RANKING = "recommended, ranker or neural"
_LEAST_PROBABILITY = 0.01


@dataclass(frozen=True, repr=False)
class Model:
    """What `train` and `load_model` return. `method` is the name it was trained under."""

    method: str
    _resolver: Resolver
    # None if the resolver finds its own mentions.
    _detector: MentionDetector | None = None
    # Links the found mentions, after adapting to a target that marks no singletons.
    _linker: Ranker | None = None

    def __repr__(self) -> str:
        return f"<Model {self.method}>"

    def resolve(self, document: Readable, mentions: str | None = None) -> Document:
        """The document with predicted chains in place of its own, or that of a string or `Doc`.

        With `mentions="gold"` its marked spans are linked. With "detect" the model finds the spans,
        and drops singletons if the documents it learnt from mark none. The default is "detect" for
        plain text, and otherwise "gold".
        """
        document, detects = _request(document, mentions)
        resolver, bare = self._prepare(document, detects)
        predicted = resolver.predict(bare) if bare.mentions else []
        labels = as_labels(predicted, bare, self.method).tolist()
        if detects and not self._finder().keeps_singletons:
            sizes = Counter(labels)
            linked = [index for index, label in enumerate(labels) if sizes[label] > 1]
            bare = bare.with_mentions(bare.mentions[index] for index in linked)
            labels = [labels[index] for index in linked]
        return replace(bare.with_labels(labels), text=document.text)

    def explain(self, document: Readable, mentions: str | None = None) -> dict[str, Any]:
        """The neighbours that the adaptive or grand ensemble consults, and the member it picks."""
        self._require("explain", "has no neighbours", "adaptive or grand-ensemble")
        resolver, bare = self._prepare(*_request(document, mentions))
        return resolver.explain(bare)

    def links(self, document: Readable, mentions: str | None = None) -> list[dict[str, Any]]:
        """The links of probability 0.01 or more, between [start, end) spans of words."""
        self._require("link_scores", "has no link probabilities", _RANKING)
        resolver, bare = self._prepare(*_request(document, mentions))
        links, spans = resolver.link_scores(bare), [[m.start, m.end] for m in bare.mentions]
        return [
            {"anaphor": spans[j], "antecedent": spans[i], "probability": round(float(chance), 4)}
            for j, i, chance in zip(links.anaphor, links.antecedent, links.probability, strict=True)
            if chance >= _LEAST_PROBABILITY
        ]

    def adapt(self, labelled: Iterable[Document], *, mentions_only: bool = False) -> "Model":
        """A new model, trained further on documents of the kind that you want to resolve.

        With `mentions_only` it learns which spans to find, and does not read the chains.
        """
        self._require("adapt", "cannot be adapted without its sources", _RANKING)
        documents = _annotated(labelled, "labelled", mentions_only)
        if not any(document.mentions for document in documents):
            raise CorefAdaptError("no labelled document marks a mention; give annotated documents")
        resolver: Any = self._resolver
        if self._detector is None:
            documents = ensure_syntax(documents) if _needs_syntax(resolver) else documents
            return Model(self.method, resolver.adapt(documents, mentions_only=mentions_only))
        documents = ensure_syntax(sorted(documents, key=_by_name))
        detector = self._detector.adapt(documents, mentions_only)
        if mentions_only:
            return replace(self, _detector=detector)
        return _assembled(self.method, resolver.adapt(documents), detector, documents)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file."""
        if method_of(self._resolver) is None or not isinstance(self._resolver, Storable):
            raise CorefAdaptError(
                f"cannot save a {self.method} model, because a model file holds no code; keep "
                f"the program that trains it, or choose from: {', '.join(METHODS)}"
            )
        state = {
            "method": self.method,
            "resolver": self._resolver.to_state(),
            "detector": self._detector and self._detector.to_state(),
            "linker": self._linker and self._linker.to_state(),
        }
        model_file.write_state(state, path)

    def _prepare(self, document: Document, detects: bool) -> tuple[Any, Document]:
        """The resolver to ask, and the document with the spans to link and without its answers."""
        document = standardised(document)
        if not detects and not document.mentions:
            note('a document marks no mentions, so none was linked; "detect" would find them')
        if _needs_syntax(self._resolver) or (detects and self._detector):
            (document,) = ensure_syntax([document])
        spans = self._finder().detect(document.text) if detects else document.mentions
        return (detects and self._linker) or self._resolver, document.with_mentions(spans)

    def _finder(self) -> FindsMentions:
        return self._detector or cast(FindsMentions, self._resolver)

    def _require(self, name: str, lack: str, methods: str) -> None:
        if not hasattr(self._resolver, name):
            raise CorefAdaptError(
                f"this {self.method} model {lack}; train with the method {methods}"
            )


def _request(given: Readable, mentions: str | None) -> tuple[Document, bool]:
    """The document to resolve, and whether to find its mentions."""
    document = as_document(given)
    if isinstance(document, Iterable):
        raise CorefAdaptError("a model takes one document; for a corpus, loop over it")
    check_document(document)
    if mentions is None:
        # An annotated corpus may have documents with no mentions, and they must stay empty.
        return document, bool(document.text.original) and not document.mentions
    check_choice("kind of mentions", mentions, ("gold", "detect"))
    return document, mentions == "detect"


def _by_name(document: Document) -> tuple[str, str]:
    return document.domain, document.name


def _needs_syntax(resolver: Resolver) -> bool:
    return getattr(resolver, "needs_syntax", True)


def _annotated(documents: Iterable[Document], role: str, spans_do: bool = False) -> list[Document]:
    """The documents, refused if they have no chains and their spans will not do."""
    found = list(checked(documents, f"{role} documents"))
    if found and not spans_do and not any(len(set(d.labels)) < len(d.labels) for d in found):
        raise CorefAdaptError(
            f"no {role} document has a chain of two mentions; give annotated documents, or learn "
            "from spans alone with `adapt --mentions-only`"
        )
    for document in found:
        check_order(document)
    return [standardised(document) for document in found]


def _assembled(
    method: str, resolver: Resolver, detector: MentionDetector, target: list[Document]
) -> Model:
    """If the target marks no singletons, its ranker has learnt that every mention has a link.
    That is false of found mentions, so a second ranker reads it with the false alarms added."""
    if isinstance(resolver, Ranker) and not detector.keeps_singletons:
        return Model(method, resolver, detector, resolver.adapt(detector.with_false_alarms(target)))
    return Model(method, resolver, detector)


def train(
    sources: Iterable[Document],
    target: Iterable[Document] = (),
    *,
    method: str | Resolver = "recommended",
    encoder: str | os.PathLike[str] | None = None,
) -> Model:
    """Learn from annotated source documents, and any from the domain to be resolved.

    `method` is a name, or your own object with `fit` and `predict`, of which a copy is fitted.
    `encoder` is a pretrained RoBERTa: a folder, or a name on the Hugging Face Hub.
    """
    resolver = new_resolver(method, encoder)
    name = method if isinstance(method, str) else method_of(method) or type(method).__name__
    old, new = _annotated(sources, "source"), _annotated(target, "target")
    if not old and not new:
        raise CorefAdaptError("there are no documents to train on; give an annotated corpus")
    if _needs_syntax(resolver):
        old, new = ensure_syntax(old), ensure_syntax(new)
    resolver = fit_copy(resolver, old, new)
    if isinstance(resolver, FindsMentions):
        return Model(name, cast(Resolver, resolver))
    old, new = ensure_syntax(old), ensure_syntax(new)
    # Only a ranker can be taught to leave alone the singletons that the target does not mark.
    if not (old and new and (isinstance(resolver, Ranker) or marks_singletons(new))):
        alone = new and marks_singletons(new) != marks_singletons(old + new)
        return Model(name, resolver, MentionDetector().fit(new if alone else old + new))
    new.sort(key=_by_name)
    return _assembled(name, resolver, MentionDetector().fit(old).adapt(new), new)


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a model that `Model.save` or `corefadapt train` wrote, or the bundled `english`."""

    def restore(state: dict[str, Any]) -> Model:
        if state["method"] not in METHODS:
            raise model_file.UnknownContent(f"the method {state['method']!r}")
        resolver = resolver_class(state["method"]).from_state(state["resolver"])
        if isinstance(resolver, FindsMentions):
            return Model(state["method"], cast(Resolver, resolver))
        detector = MentionDetector.from_state(state["detector"])
        linker = state.get("linker") and Ranker.from_state(state["linker"])
        return Model(state["method"], resolver, detector, linker)

    return model_file.read_state(model_path(path), restore)


def model_path(name: str | os.PathLike[str]) -> Path:
    """The file of a bundled model, unless there is a file of that name."""
    bundled = name in _BUNDLED and not Path(name).is_file()
    return DATA / "models" / f"{name}.model" if bundled else Path(name)
