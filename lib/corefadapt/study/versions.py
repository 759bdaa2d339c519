"""The version of each family of methods. A stored result with an older one is stale.

Raise a family's version whenever its methods would give other chains than before.
"""

from typing import Any, NamedTuple


class Family(NamedTuple):
    """`tolerance` is how far another processor's rounding may move a result's F1 on one task."""

    version: int
    tolerance: float


FAMILIES = {
    "scoring": Family(1, 1e-9),
    "pairs": Family(1, 0.001),
    "ensemble": Family(1, 0.001),
    "detector": Family(1, 0.01),
    "ranker": Family(1, 0.03),
    "encoder": Family(1, 0.03),
    "network": Family(4, 0.04),
}
# spaCy's model, which stands in a key for the syntax that it would supply.
PARSER = "en_core_web_sm 3.8.0"

_BY_MODULE = {
    "corefadapt.resolvers.pairs.": {"pairs"},
    "corefadapt.resolvers.uryupina2012.": {"pairs"},
    "corefadapt.resolvers.yang2012.": {"pairs", "ensemble"},
    "corefadapt.study.controls": {"pairs", "ensemble"},
    "corefadapt.resolvers.mentions.finder": {"detector"},
    "corefadapt.resolvers.ranker.": {"ranker"},
    "corefadapt.resolvers.network.encoder.": {"encoder"},
    "corefadapt.resolvers.network.resolver": {"encoder", "network"},
}


def families_of(value: Any, module: str) -> set[str]:
    """The families behind one of the library's objects, which `module` defines."""
    found = {name for start, own in _BY_MODULE.items() if module.startswith(start) for name in own}
    # Where its settings decide, a method names them itself.
    return found if isinstance(value, type) else found | set(getattr(value, "versioned_as", ()))
