"""A trained model: a resolver, with a mention detector for text that has no mentions marked."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from corefadapt import model_file
from corefadapt.annotate import ensure_syntax
from corefadapt.checking import check_document, check_order, checked
from corefadapt.document import Document
from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.mentions.detect import MentionDetector, marks_singletons
from corefadapt.methods import METHODS, Resolver, new_resolver, resolver_class

_LEAST_PROBABILITY = 0.01


@dataclass(frozen=True, repr=False)
class Model:
    """What `train` and `load_model` return. `method` is the name it was trained under."""

    method: str
    _resolver: Resolver
    _detector: MentionDetector

    def __repr__(self) -> str:
        return f"<Model {self.method}>"

    def resolve(self, document: Document, mentions: str = "gold") -> Document:
        """The document with predicted chains in place of its own.

        With `mentions="gold"` its marked spans are linked. With "detect" the model finds the spans,
        and drops singletons if the documents it learnt from mark none.
        """
        bare = self._prepare(document, mentions)
        labels = self._resolver.predict(bare).tolist() if bare.mentions else []
        if mentions == "detect" and not self._detector.keeps_singletons:
            sizes = Counter(labels)
            linked = [index for index, label in enumerate(labels) if sizes[label] > 1]
            bare = bare.with_mentions(bare.mentions[index] for index in linked)
            labels = [labels[index] for index in linked]
        return replace(bare.with_labels(labels), text=document.text)

    def explain(self, document: Document, mentions: str = "gold") -> dict[str, Any]:
        """The neighbours that the adaptive or grand ensemble consults, and the member it picks."""
        explain = self._offered("explain", "neighbours", "adaptive or grand-ensemble")
        return explain(self._prepare(document, mentions))

    def links(self, document: Document, mentions: str = "gold") -> list[dict[str, Any]]:
        """A ranker's links of probability 0.01 or more, between [start, end) spans of words."""
        link_scores = self._offered("link_scores", "link probabilities", "recommended or ranker")
        bare = self._prepare(document, mentions)
        links, spans = link_scores(bare), [[m.start, m.end] for m in bare.mentions]
        return [
            {"anaphor": spans[j], "antecedent": spans[i], "probability": round(float(chance), 4)}
            for j, i, chance in zip(links.anaphor, links.antecedent, links.probability, strict=True)
            if chance >= _LEAST_PROBABILITY
        ]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file."""
        state = {
            "method": self.method,
            "resolver": self._resolver.to_state(),
            "detector": self._detector.to_state(),
        }
        model_file.write_state(state, path)

    def _prepare(self, document: Document, mentions: str) -> Document:
        """The document with syntax and the spans to link, and without its answers."""
        check_choice("kind of mentions", mentions, ("gold", "detect"))
        if isinstance(document, Iterable):
            raise CorefAdaptError("a model takes one document; for a corpus, loop over it")
        check_document(document)
        (parsed,) = ensure_syntax([document])
        spans = self._detector.detect(parsed.text) if mentions == "detect" else parsed.mentions
        return parsed.with_mentions(spans)

    def _offered(self, name: str, what: str, methods: str) -> Any:
        if not hasattr(self._resolver, name):
            raise CorefAdaptError(
                f"a {self.method} model has no {what} to report; train with the method {methods}"
            )
        return getattr(self._resolver, name)


def train(
    sources: Iterable[Document],
    target: Iterable[Document] = (),
    *,
    method: str = "recommended",
    encoder: str | os.PathLike[str] | None = None,
) -> Model:
    """Learn from annotated source documents, and any from the domain to be resolved.

    `encoder` is a pretrained RoBERTa for a ranker: a folder, or a name on the Hugging Face Hub.
    """
    resolver = new_resolver(method, encoder)
    source_documents = ensure_syntax(checked(sources, "sources"))
    target_documents = ensure_syntax(checked(target, "target"))
    for role, documents in (("source", source_documents), ("target", target_documents)):
        if documents and not any(len(set(d.labels)) < len(d.labels) for d in documents):
            raise CorefAdaptError(
                f"no {role} document has a chain of two mentions; train on annotated documents"
            )
    examples = source_documents + target_documents
    if not examples:
        raise CorefAdaptError("there are no documents to train on; give an annotated corpus")
    for document in examples:
        check_order(document)
    resolver.fit(source_documents, target_documents)
    # Sources that differ from the target on singletons would teach the wrong idea of a mention.
    if target_documents and marks_singletons(target_documents) != marks_singletons(examples):
        examples = target_documents
    return Model(method, resolver, MentionDetector().fit(examples))


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a model that `Model.save` or `corefadapt train` wrote."""

    def restore(state: dict[str, Any]) -> Model:
        if state["method"] not in METHODS:
            raise model_file.UnknownContent(f"the method {state['method']!r}")
        resolver = resolver_class(state["method"]).from_state(state["resolver"])
        return Model(state["method"], resolver, MentionDetector.from_state(state["detector"]))

    return model_file.read_state(path, restore)
