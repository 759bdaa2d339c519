"""What the page starts from: documents, and the links in them that a model doubted."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from corefadapt.data.document import Document, Span
from corefadapt.data.labels import has_chain, learnable
from corefadapt.resolvers.model import Model

# A mention is doubted if the model gives its own choice a lower probability than this.
SURE = 0.7
_WITH_PROBABILITIES = ("recommended", "ranker", "neural")


class Doubt(NamedTuple):
    """`rival` is a mention of the chain that the model found next likeliest, if there is one."""

    mention: Span
    chance: float
    rival: Span | None


class Draft(NamedTuple):
    """A document to correct."""

    document: Document
    doubts: Sequence[Doubt] = ()
    disputes: Sequence[dict[str, Any]] = ()


def drafted(document: Document, model: Model | None) -> Draft:
    """The model's chains, or none without a model. Nobody has checked them, so it is not done."""
    if model is None:
        return Draft(replace(document, done=False, drafted=False))
    found = model.resolve(document, "detect", any_language=True)
    if model.method not in _WITH_PROBABILITIES:
        return Draft(found)
    return Draft(found, doubts(found, model.links(document, "detect", any_language=True)))


def as_labelled(documents: Sequence[Document]) -> list[Draft]:
    """The documents' own chains. One that does not say is done if training would use all of it."""
    silent = [document for document in documents if document.done is None]
    with warnings.catch_warnings(action="ignore"):
        usable = learnable(silent, "labelled") if any(map(has_chain, silent)) else []
    sizes = {document.name: len(document.text.words) for document in usable}
    return [
        Draft(replace(d, done=sizes.get(d.name) == len(d.text.words)) if d.done is None else d)
        for d in documents
    ]


def doubts(document: Document, links: Iterable[dict[str, Any]]) -> list[Doubt]:
    """The mentions whose place is uncertain, given links as `Model.links` returns them.

    A mention's chance is that of its links into its own chain. For a chain's first mention it is
    what all its links leave of 1. Links to mentions that the guidelines left out do not count.
    """
    chain_of = {m[:2]: label for m, label in zip(document.mentions, document.labels, strict=True)}
    firsts = {chain_of[chain[0][:2]]: chain[0][:2] for chain in document.chains()}
    chances: dict[Span, Counter[Any]] = defaultdict(Counter)
    for link in links:
        if (chain := chain_of.get(tuple(link["antecedent"]))) is not None:
            chances[tuple(link["anaphor"])][chain] += link["probability"]
    found = []
    for span, chain in chain_of.items():
        others = chances[span]
        own = others.pop(chain, 0.0)
        chance = max(0.0, 1 - others.total()) if span == firsts[chain] else own
        if chance < SURE:
            rival = firsts[others.most_common(1)[0][0]] if others else None
            found.append(Doubt(span, round(chance, 2), rival))
    return found
