"""What a few labels show of their guidelines: which known corpus's, and which types count."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate, pairwise
from math import log
from typing import NamedTuple

import numpy as np

from corefadapt.data.document import Mention
from corefadapt.data.guidelines import pooled
from corefadapt.resolvers.network.decode import entities
from corefadapt.resolvers.network.layers import Network
from corefadapt.resolvers.network.reading import Reading
from corefadapt.resolvers.network.training import Example
from corefadapt.runtime.arrays import BoolArray, FloatArray

REACH = 600
# So many words show what there is to see.
_ENOUGH = 6000
# Guidelines that leave out some types mostly keep these, as ACE's do.
_ACE = ("person", "place", "organization")
# Labels keep about this share of the found entities of a type that counts, and of another.
_USUAL, _STRAY = 0.6, 0.1
# Below this share, all the other types are left out. Labels without singletons keep less anyway.
_LEFT_OUT = {True: 0.38, False: 0.31}
# So many entities show a pattern. These log odds make a type an exception to it.
_FEW, _SURE = 12, 5


class Start(NamedTuple):
    """How well the network agrees with the labels, if it keeps these types. Empty means all."""

    fit: float
    types: tuple[str, ...]


class Answer(NamedTuple):
    """The network's own chains in a text, and the chances of each mention's chain's types."""

    chains: dict[Mention, int]
    types: dict[Mention, FloatArray]

    def of_types(self, counts: BoolArray) -> dict[Mention, int]:
        """Its chains of the types for which `counts` is true. It may know no types."""
        return {
            m: chain
            for m, chain in self.chains.items()
            if counts.all() or self.types[m] @ counts > 0.5
        }


def answer(reading: Reading) -> Answer:
    """What the network finds before it learns anything."""
    spans = reading.mentions(0.0)
    antecedents, chances, types = reading.judge(spans, REACH)
    labels = entities(antecedents, chances, {})
    found = labels.tolist(), pooled(types, labels)
    return Answer(*(dict(zip(spans, values, strict=True)) for values in found))


def start_from(
    network: Network,
    examples: Sequence[Example],
    known: Sequence[str],
    stated: Sequence[str],
    singletons: bool,
    links: bool,
) -> Start:
    """How the network suits the labels, under the mark that their words have."""
    sizes = accumulate((len(example.text.words) for example in examples), initial=0)
    some = [one for one, before in zip(examples, sizes, strict=False) if before < _ENOUGH]
    found = [answer(Reading(network, example.text, example.words)) for example in some]
    types = tuple(stated) or _types_that_count(some, found, known, singletons)
    counts = np.isin(known, types or known)
    return Start(_agreement(some, found, counts, singletons, links), types)


def _types_that_count(
    examples: Sequence[Example], answers: Sequence[Answer], known: Sequence[str], singletons: bool
) -> tuple[str, ...]:
    """The known types whose entities the labels keep, or none if they plainly leave out none."""
    seen, kept = Counter[str](), Counter[str]()
    for example, found in zip(examples, answers, strict=True):
        marked = defaultdict(list)
        for mention in example.chains:
            marked["end", mention.end].append(mention)
            # "his" opens "his hand", and is another thing.
            marked["start", mention.start] += [mention] * (mention.end - mention.start > 1)
        for chain in _grouped(found.chains, singletons) if known else ():
            near = ((m, marked["end", m.end] + marked["start", m.start]) for m in chain)
            seen[kind := known[int(found.types[chain[0]].argmax())]] += 1
            kept[kind] += any(alike(own, other) for own, others in near for other in others)

    def against(*kinds: str) -> float:
        """How much likelier the labels are if these types are left out, as log odds."""
        hits, total = (sum(counter[kind] for kind in kinds) for counter in (kept, seen))
        return hits * log(_STRAY / _USUAL) + (total - hits) * log((1 - _STRAY) / (1 - _USUAL))

    # Labels that mark other spans altogether say nothing about types.
    if min(map(against, known), default=0) > -_SURE / 2:
        return ()
    others = [kind for kind in known if kind not in _ACE]
    hits, total = (sum(counter[kind] for kind in others) for counter in (kept, seen))
    if total >= _FEW and hits < _LEFT_OUT[singletons] * total and against(*_ACE) < 0:
        return tuple(k for k in known if against(k) < (_SURE if k in _ACE else -_SURE))
    counted = tuple(k for k in known if seen[k] < _FEW or kept[k] > 1.5 * _STRAY * seen[k])
    return counted if len(counted) < len(known) else ()


def _agreement(
    examples: Sequence[Example],
    answers: Sequence[Answer],
    counts: BoolArray,
    singletons: bool,
    links: bool,
) -> float:
    """F1 over the spans and, with `links`, over each one's nearest antecedent too."""

    def facts(chains: Mapping[Mention, int]) -> set[Hashable]:
        groups = _grouped(chains, singletons)
        pairs = (pair for chain in groups for pair in pairwise(sorted(chain)) if links)
        return {*(mention for chain in groups for mention in chain), *pairs}

    sizes = np.zeros(2)
    for example, found in zip(examples, answers, strict=True):
        wanted = facts(example.chains) if links else set(example.chains)
        given = facts(found.of_types(counts))
        sizes += 2 * len(wanted & given), len(wanted) + len(given)
    return sizes[0] / max(1, sizes[1])


def _grouped(chains: Mapping[Mention, int], singletons: bool) -> list[list[Mention]]:
    groups = defaultdict(list)
    for mention, chain in chains.items():
        groups[chain].append(mention)
    return [group for group in groups.values() if singletons or len(group) > 1]


def alike(one: Mention, other: Mention) -> bool:
    """Whether they share half of their words."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared >= max(one.end, other.end) - min(one.start, other.start)
