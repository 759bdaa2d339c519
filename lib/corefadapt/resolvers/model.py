"""A trained model: what finds mentions, what links them, and the guidelines that it was told."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.annotate.language import check_language
from corefadapt.data.annotate.plain import as_document, standardised
from corefadapt.data.checking import check_document
from corefadapt.data.document import Document
from corefadapt.data.guidelines import Guidelines, marks_singletons, with_types
from corefadapt.data.labels import has_chain, learnable
from corefadapt.errors import CorefAdaptError, check_choice, check_count, note
from corefadapt.resolvers import model_file
from corefadapt.resolvers.fitting import as_labels, by_domain_and_name, fit_copy
from corefadapt.resolvers.methods import METHODS, method_of, new_resolver, resolver_class
from corefadapt.resolvers.protocol import FindsMentions, Resolver
from corefadapt.runtime.arrays import FloatArray
from corefadapt.runtime.files import expanded
from corefadapt.runtime.parallel import job_count
from corefadapt.runtime.resources import DATA

# The detector and the ranker load LightGBM, whose OpenMP runtime can clash with PyTorch's.
if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

    from corefadapt.resolvers.mentions.detect import MentionDetector
    from corefadapt.resolvers.network.resolver import Neural
    from corefadapt.resolvers.ranker.resolver import Ranker

Readable: TypeAlias = "Document | str | Sequence[str] | Doc | Span"
Corpora: TypeAlias = Iterable[Document] | Mapping[str, Iterable[Document]]

BUNDLED = ("english", "english-gum", "multilingual")
_RANKING = "recommended, ranker or neural"
_LEAST_PROBABILITY = 0.01
_LARGEST, _FASTEST = np.finfo(np.float16).max, 0.1


@dataclass(frozen=True, repr=False)
class Model:
    """What `train` and `load_model` return. `method` is the name it was trained under."""

    method: str
    _resolver: Any
    # None if the resolver finds its own mentions.
    _detector: "MentionDetector | None" = None
    # Links the found mentions, after adapting to a target that marks no singletons.
    _linker: "Ranker | None" = None
    guidelines: Guidelines = field(default_factory=Guidelines)

    def __repr__(self) -> str:
        types, singletons, like = self.follows
        parts = like and f"like {like}", ", ".join(types), f"{singletons}s singletons"
        return f"<Model {self.method}: {'; '.join(filter(None, parts))}>"

    @property
    def follows(self) -> Guidelines:
        """The `types`, `singletons` and `like` that it goes by: as stated, or else as learnt."""
        types = self.guidelines.types or getattr(self._resolver, "counted_types", ())
        like = self._resolver.like if self.corpora else None
        return Guidelines(types, "keep" if self.keeps_singletons else "drop", like)

    @property
    def corpora(self) -> tuple[str, ...]:
        """The corpora that it can mark `like`. Only a network that learnt from several has any."""
        return tuple(filter(None, self._resolver.corpora)) if self.method == "neural" else ()

    @property
    def is_multilingual(self) -> bool:
        """Whether it reads other languages than English."""
        return getattr(self._resolver, "is_multilingual", False)

    @property
    def weights(self) -> dict[str, FloatArray]:
        """A copy of a network's weights, by name."""
        self._require("with_weights", "has no weights to read", "neural")
        return {name: w.astype(np.float32) for name, w in self._resolver._weights.items()}

    def with_weights(self, weights: Mapping[str, FloatArray]) -> "Model":
        """A network with these of its `weights` replaced. They are kept in half precision."""
        own = self.weights
        for name, values in weights.items():
            check_choice("weight", name, own)
            if np.shape(values) != own[name].shape or not (np.abs(values) < _LARGEST).all():
                raise CorefAdaptError(f"{name} takes {own[name].shape} finite numbers; give those")
        return replace(self, _resolver=self._resolver.with_weights(weights))

    @property
    def types(self) -> tuple[str, ...]:
        """The types of entity that it can tell apart. Only a network has any."""
        return self._resolver.entity_types if hasattr(self._resolver, "type_chances") else ()

    @property
    def keeps_singletons(self) -> bool:
        """Whether it reports an entity that is mentioned once: as stated, or else as learnt."""
        stated = self.guidelines.keeps_singletons
        return self._finder().keeps_singletons if stated is None else stated

    def with_guidelines(
        self,
        types: Iterable[str] | str | None = None,
        singletons: str | None = None,
        like: str | None = None,
    ) -> "Model":
        """A model that reports only these `types`, and will "keep" or "drop" `singletons`.

        `like` has it mark as one of its `corpora` does. What is left out stays as it was, and
        `types=()` allows them all again.
        """
        stated, resolver = self.guidelines, self._resolver
        if like is not None:
            if not self.corpora:
                raise CorefAdaptError(
                    f"this model cannot mark like {like}; use `english`, or a network that has "
                    "learnt from several corpora"
                )
            check_choice("corpus to mark like", like, self.corpora)
            stated, resolver = stated._replace(like=like), resolver.marking_like(like)
        if singletons is not None:
            check_choice("convention on singletons", singletons, ("keep", "drop"))
            stated = stated._replace(singletons=singletons)
        if types is not None:
            stated = stated._replace(types=self._known(types))
            if self.method == "neural" and not stated.types:
                resolver = copy(resolver)
                resolver.counted_types = ()
        return replace(self, guidelines=stated, _resolver=resolver)

    def resolve(
        self,
        document: Readable,
        mentions: str | None = None,
        *,
        speakers: bool = True,
        any_language: bool = False,
    ) -> Document:
        """The document with predicted chains in place of its own, or that of a string or `Doc`.

        With `mentions="gold"` its marked spans are linked, and with "detect" the model finds them.
        By default it finds them, unless the document has spans and no chain. `speakers=False`
        reads a transcript as prose. A model for English refuses other text, unless `any_language`.
        The result is a draft, which training passes over until it is marked as `done`.
        """
        document, detects = self._request(document, mentions, speakers, any_language)
        resolver, bare = self._prepare(document, detects)
        predicted = resolver.predict(bare) if bare.mentions else []
        found = bare.with_labels(as_labels(predicted, bare, self.method).tolist())
        if self.types and bare.mentions:
            chances = resolver.type_chances(bare)
            found = with_types(found, chances, self.types, self.follows.types)
        if not self.keeps_singletons and (detects or self.guidelines.singletons):
            found = found.without_singletons()
        return replace(found, text=document.text, done=False, drafted=True)

    def explain(
        self, document: Readable, mentions: str | None = None, **reading: bool
    ) -> dict[str, Any]:
        """The neighbours that the adaptive or grand ensemble consults, and the member it picks."""
        self._require("explain", "has no neighbours", "adaptive or grand-ensemble")
        resolver, bare = self._prepare(*self._request(document, mentions, **reading))
        return resolver.explain(bare)

    def links(
        self, document: Readable, mentions: str | None = None, **reading: bool
    ) -> list[dict[str, Any]]:
        """The links of probability 0.01 or more, between [start, end) spans of words."""
        self._require("link_scores", "has no link probabilities", _RANKING)
        resolver, bare = self._prepare(*self._request(document, mentions, **reading))
        links, spans = resolver.link_scores(bare), [[m.start, m.end] for m in bare.mentions]
        return [
            {"anaphor": spans[j], "antecedent": spans[i], "probability": round(float(chance), 4)}
            for j, i, chance in zip(links.anaphor, links.antecedent, links.probability, strict=True)
            if chance >= _LEAST_PROBABILITY
        ]

    def adapt(
        self,
        labelled: Corpora,
        *,
        mentions_only: bool = False,
        any_language: bool = False,
        rate: float | None = None,
        passes: int | None = None,
        seed: int | None = None,
    ) -> "Model":
        """A new model, trained further on documents of the kind that you want to resolve.

        With `mentions_only` it learns which spans to find, and does not read the chains. Stated
        guidelines go on applying, and a network reads the others from the labels: see `follows`.
        It chooses its `rate` and `passes` too, unless they are given; `passes=0` trains nothing.
        Given several corpora by name, it learns to mark `like` each.
        """
        self._require("adapt", "cannot be adapted without its sources", _RANKING)
        corpora = _by_corpus(labelled, "labelled", mentions_only)
        documents = [document for own in corpora.values() for document in own]
        if not any(document.mentions for document in documents):
            raise CorefAdaptError("no labelled document marks a mention; give annotated documents")
        for document in () if any_language else documents:
            check_language(document, self.is_multilingual)
        told = _pace(rate, passes, seed)
        if told or "" not in corpora:
            self._require("adapt_to_corpora", "takes one corpus, at its own pace", "neural")
        resolver, stated = self._resolver, self.guidelines.keeps_singletons
        if "" not in corpora:
            if mentions_only:
                raise CorefAdaptError("`mentions_only` takes one corpus; give its documents")
            adapted = resolver.adapt_to_corpora(corpora, **told)
            return replace(self, _resolver=adapted, guidelines=self.guidelines._replace(like=None))
        if self._detector is None:
            documents = ensure_syntax(documents) if _needs_syntax(resolver) else documents
            told |= {} if stated is None else {"keeps_singletons": stated}
            if self.method == "neural":
                told |= {"like": self.guidelines.like, "types": self.guidelines.types}
            adapted = resolver.adapt(documents, mentions_only=mentions_only, **told)
            return replace(self, _resolver=adapted)
        documents = ensure_syntax(by_domain_and_name(documents))
        detector = self._detector.adapt(documents, mentions_only, stated)
        if mentions_only:
            return replace(self, _detector=detector)
        return replace(self, _resolver=resolver.adapt(documents))._finding(detector, documents)

    def fit(self, sources: Iterable[Document], target: Iterable[Document] = ()) -> "Model":
        """Itself: as a method in `evaluate`, a ready model learns nothing from the task."""
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, which may replace a model and nothing else."""
        if method_of(self._resolver) is None:
            raise CorefAdaptError(
                f"cannot save a {self.method} model, because a model file holds no code; keep "
                f"the program that trains it, or choose from: {', '.join(METHODS)}"
            )
        state = {
            "method": self.method,
            "resolver": self._resolver.to_state(),
            "detector": self._detector and self._detector.to_state(),
            "linker": self._linker and self._linker.to_state(),
            "guidelines": self.guidelines._asdict(),
        }
        model_file.write_state(state, path)

    def _known(self, types: Iterable[str] | str) -> tuple[str, ...]:
        spelt = {name.lower(): name for name in self.types}
        names = [name.strip() for name in (types.split(",") if isinstance(types, str) else types)]
        if names and not spelt:
            raise CorefAdaptError(
                f"this {self.method} model knows no entity types; use `english`, or a network "
                "that has learnt from documents with types"
            )
        known = [name if name in self.types else spelt.get(name.lower(), name) for name in names]
        for name in known:
            check_choice("entity type", name, self.types)
        return tuple(dict.fromkeys(known))

    def _request(
        self,
        given: Readable,
        mentions: str | None,
        speakers: bool = True,
        any_language: bool = False,
    ) -> tuple[Document, bool]:
        """The document to resolve, and whether to find its mentions."""
        document = as_document(given, speakers)
        check_document(document)
        if not any_language:
            check_language(document, self.is_multilingual)
        if mentions is not None:
            check_choice("kind of mentions", mentions, ("gold", "detect"))
            return document, mentions == "detect"
        if has_chain(document):
            note(
                'a document has chains, so the model found its own mentions; "gold" links the spans'
            )
        elif document.mentions:
            note('a document has spans and no chains, so they were linked; "detect" finds others')
        return document, has_chain(document) or not document.mentions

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
        return self._detector or self._resolver

    def _finding(self, detector: "MentionDetector", target: list[Document]) -> "Model":
        """If the target marks no singletons, its ranker has learnt that every mention has a link.
        That is false of found mentions, so a second ranker reads it with the false alarms added.
        One document cannot show those, since the detector has learnt it."""
        linker, ranks = None, isinstance(self._resolver, resolver_class("ranker"))
        if ranks and len(target) > 1 and not detector.keeps_singletons:
            linker = self._resolver.adapt(detector.with_false_alarms(target))
        return replace(self, _detector=detector, _linker=linker)

    def _require(self, name: str, lack: str, methods: str) -> None:
        if not hasattr(self._resolver, name):
            raise CorefAdaptError(
                f"this {self.method} model {lack}; train with the method {methods}"
            )


def _pace(rate: float | None, passes: int | None, seed: int | None) -> dict[str, Any]:
    if rate is not None and not 0 < rate <= _FASTEST:
        raise CorefAdaptError(f"the rate is {rate}; give a number above 0 and up to {_FASTEST}")
    check_count("the number of passes", passes or 0, 0)
    check_count("the seed", seed or 0, 0)
    given = {"rate": rate, "passes": passes, "seed": seed}
    return {name: value for name, value in given.items() if value is not None}


def _needs_syntax(resolver: Resolver) -> bool:
    return getattr(resolver, "needs_syntax", True)


def _annotated(documents: Iterable[Document], role: str, spans_do: bool = False) -> list[Document]:
    return [standardised(document) for document in learnable(documents, role, spans_do)]


def _by_corpus(given: Corpora, role: str, spans_do: bool = False) -> dict[str, list[Document]]:
    """Each corpus is screened by itself, since each has its own guidelines."""
    named = given if isinstance(given, Mapping) else {"": given}
    return {name: _annotated(own, role, spans_do) for name, own in named.items()}


def train(
    sources: Corpora,
    target: Iterable[Document] = (),
    *,
    method: str | Resolver = "recommended",
    encoder: str | os.PathLike[str] | None = None,
    singletons: str | None = None,
    like: str | None = None,
) -> Model:
    """Learn from annotated source documents, and any from the domain to be resolved.

    `method` is a name, or your own object with `fit` and `predict`, of which a copy is fitted.
    `encoder` is a pretrained RoBERTa or XLM-R: a folder, or a name on the Hugging Face Hub.
    `singletons` is "keep" or "drop"; by default the model follows the target, or else the sources.
    The sources may be several corpora by name, and a network then learns to mark `like` each.
    It follows the first, unless that is given.
    """
    resolver = new_resolver(method, encoder)
    name = method if isinstance(method, str) else method_of(method) or type(method).__name__
    model = Model(name, resolver).with_guidelines(singletons=singletons)
    corpora, new = _by_corpus(sources, "source"), _annotated(target, "target")
    old = [document for own in corpora.values() for document in own]
    if not old and not new:
        raise CorefAdaptError("there are no documents to train on; give an annotated corpus")
    if like is not None:
        if name != "neural" or "" in corpora:
            raise CorefAdaptError("`like` needs the method neural, and several sources by name")
        check_choice("corpus to mark like", like, corpora)
    if name == "neural" and old:
        model = replace(model, _resolver=copy(cast("Neural", resolver)).fit_corpora(corpora))
        model = model.with_guidelines(like=like)
        return model.adapt(new, any_language=True) if new else model
    if _needs_syntax(resolver):
        old, new = ensure_syntax(old), ensure_syntax(new)
    model = replace(model, _resolver=fit_copy(resolver, old, new))
    if isinstance(model._resolver, FindsMentions):
        return model
    return _with_detector(model, ensure_syntax(old), ensure_syntax(new))


def _with_detector(model: Model, old: list[Document], new: list[Document]) -> Model:
    from corefadapt.resolvers.mentions.detect import MentionDetector

    stated = model.guidelines.keeps_singletons
    keeps = marks_singletons(new) if stated is None else stated
    # Only a ranker can be taught to leave alone the singletons that the target does not mark.
    if not (old and new and (isinstance(model._resolver, resolver_class("ranker")) or keeps)):
        alone = new and keeps != marks_singletons(old + new)
        return replace(model, _detector=MentionDetector().fit(new if alone else old + new, stated))
    new = by_domain_and_name(new)
    return model._finding(MentionDetector().fit(old).adapt(new, keeps_singletons=stated), new)


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a model that `Model.save` or `corefadapt train` wrote, or a bundled one.

    Those are "english", "english-gum" and "multilingual".
    """
    return model_file.read_state(model_path(path), _restore)


def _restore(state: dict[str, Any]) -> Model:
    if state["method"] not in METHODS:
        raise model_file.UnknownContent(f"the method {state['method']!r}")
    state = model_file.upgrade(state)
    resolver = resolver_class(state["method"]).from_state(state["resolver"])
    model = Model(state["method"], resolver)
    model = model.with_guidelines(**{k: own for k, own in state["guidelines"].items() if own})
    if isinstance(resolver, FindsMentions):
        return model
    from corefadapt.resolvers.mentions.detect import MentionDetector

    linker = state["linker"] and resolver_class("ranker").from_state(state["linker"])
    return replace(model, _detector=MentionDetector.from_state(state["detector"]), _linker=linker)


def read_ahead(model: Model, documents: Iterable[Document]) -> Iterator[Document]:
    """The documents. While a network resolves one, other cores encode the next few."""
    if not hasattr(model._resolver, "expect") or job_count() < 2:
        yield from documents
        return
    waiting = deque[Document]()
    with ThreadPoolExecutor(job_count()) as pool:
        for document in documents:
            model._resolver.expect(standardised(document).text, pool)
            waiting.append(document)
            if len(waiting) > 2 * job_count():
                yield waiting.popleft()
        yield from waiting


def model_path(name: str | os.PathLike[str]) -> Path:
    """The file of a bundled model, unless there is a file of that name."""
    bundled = name in BUNDLED and not Path(name).is_file()
    return DATA / "models" / f"{name}.model" if bundled else expanded(name)
