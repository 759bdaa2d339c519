"""Whole models, which find mentions and link them, as methods of a study."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from corefadapt.data.document import Document
from corefadapt.data.guidelines import marks_singletons
from corefadapt.resolvers.fitting import by_name, fit_shared
from corefadapt.resolvers.model import Model, load_model, model_path, train
from corefadapt.runtime.files import sha256


@dataclass(frozen=True)
class Continued:
    """`train` on the sources and then `adapt` on the target, each done once for all tasks.

    A `stored` model, such as "english", stands for training on the sources. With no sources the
    target is learnt from scratch. `pseudo_singletons` matter for a target that marks none: the
    phrases that the model finds and the target leaves out then stay mentions, in no chain. Spans
    alone cannot show that convention, so with `mentions_only` the model is told it.
    """

    method: str = "recommended"
    stored: str = ""
    mentions_only: bool = False
    pseudo_singletons: bool = True

    @property
    def versioned_as(self) -> tuple[str, ...]:
        if self.method == "neural":
            return "encoder", "network"
        ranks = self.method in ("recommended", "ranker")
        return ("detector", "ranker") if ranks else ("detector", "pairs", "ensemble")

    @property
    def checksum(self) -> str:
        """It is part of every key, so that a model which is trained again is noticed."""
        return (self.stored and sha256(model_path(self.stored))) or ""

    @property
    def fingerprint(self) -> str:
        return repr((self, self.checksum))

    def fit(self, sources: Sequence[Document], target: Sequence[Document] = ()) -> Model:
        sources, target = _finished(sources), _finished(target)
        if not sources:
            return fit_shared(_Start(self.method), by_name(target))
        start = _Start(self.method, self.stored, self.checksum)
        if not target:
            return fit_shared(start, sources)
        # The ranker is left with its first linker, so it need not be adapted again.
        plain = not self.pseudo_singletons
        step = _Adapt(start, self.mentions_only, plain and self.method == "neural")
        adapted = fit_shared(step, sources, target)
        return replace(adapted, _linker=None) if plain else adapted


def _finished(documents: Sequence[Document]) -> list[Document]:
    """A task's labels are whole, however few, so every method learns from the same text."""
    return [replace(d, done=True) if d.done is None else d for d in documents]


@dataclass(frozen=True)
class _Start:
    method: str
    stored: str = ""
    checksum: str = ""

    def fit(self, sources: Sequence[Document], target: object) -> Model:
        return load_model(self.stored) if self.stored else train(sources, method=self.method)


@dataclass(frozen=True)
class _Adapt:
    start: _Start
    mentions_only: bool
    without_pseudo_singletons: bool

    def fit(self, sources: Sequence[Document], target: Sequence[Document]) -> Model:
        model = fit_shared(self.start, sources)
        if self.without_pseudo_singletons:
            network: Any = copy(model._resolver)
            network.pseudo_singletons = False
            model = replace(model, _resolver=network)
        if self.mentions_only:
            model = model.with_guidelines(singletons="keep" if marks_singletons(target) else "drop")
        return model.adapt(target, mentions_only=self.mentions_only)


def with_lower_threshold(model: Model) -> Model:
    """A network that has learnt nothing new, but finds mentions as one without singletons does."""
    network: Any = copy(model._resolver)
    network.keeps_singletons = False
    return replace(model, _resolver=network)


def combined(finder: Model, linker: Any) -> Model:
    """One model's mentions, linked by another model or by any fitted resolver."""
    linking = linker if isinstance(linker, Model) else Model("combined", linker)
    return replace(linking, _detector=finder._finder())  # type: ignore[arg-type]
