"""The resolvers that `train` offers, by name. Each is imported only when it is used."""

import os
from importlib import import_module
from typing import Any

from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.resolvers.protocol import Resolver

# The module, the class and its options.
METHODS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "recommended": ("ranker.resolver", "Ranker", {}),
    "ranker": ("ranker.resolver", "Ranker", {"union": True}),
    "neural": ("network.resolver", "Neural", {}),
    "adaptive": ("yang2012.adaptive", "AdaptiveEnsemble", {}),
    "grand-ensemble": ("yang2012.adaptive", "AdaptiveEnsemble", {"distance": "euclidean"}),
    "closest-first": ("yang2012.tuned", "TunedMentionPair", {"decoder": "closest-first"}),
    "best-first": ("yang2012.tuned", "TunedMentionPair", {"decoder": "best-first"}),
}
_WITH_ENCODER = ("recommended", "ranker", "neural")


def resolver_class(method: str) -> Any:
    """The class behind a method's name."""
    check_choice("method", method, METHODS)
    module, name, _ = METHODS[method]
    return getattr(import_module(f"{__package__}.{module}"), name)


def method_of(resolver: Resolver) -> str | None:
    """The name of the method that this resolver is, if it is one. A subclass is none."""
    kind = type(resolver)
    names = [
        method
        for method, (module, name, options) in METHODS.items()
        if (kind.__module__, kind.__name__) == (f"{__package__}.{module}", name)
        and all(getattr(resolver, key, None) == value for key, value in options.items())
    ]
    return names[-1] if names else None


def new_resolver(method: str | Resolver, encoder: str | os.PathLike[str] | None = None) -> Resolver:
    """A resolver to fit: a named method with this pretrained encoder, or the object given."""
    if not isinstance(method, str):
        if isinstance(method, type) or not isinstance(method, Resolver):
            raise CorefAdaptError(
                f"the method is {method!r}; give a name, or an instance that has fit and predict"
            )
        if encoder is not None:
            raise CorefAdaptError("`encoder` goes with a method's name; give it to your resolver")
        return method
    kind, options = resolver_class(method), METHODS[method][2]
    if encoder is None:
        return kind(**options)
    if method not in _WITH_ENCODER:
        raise CorefAdaptError(f"{method} cannot use an encoder; choose {', '.join(_WITH_ENCODER)}")
    return kind(**options, encoder=os.fspath(encoder))
