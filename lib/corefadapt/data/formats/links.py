"""Chains from links between mentions."""

from collections.abc import Hashable, Iterable


def components(links: Iterable[tuple[Hashable, Hashable]]) -> dict[Hashable, Hashable]:
    """Map each linked item to one representative of its connected component."""
    parents: dict[Hashable, Hashable] = {}

    def root(item: Hashable) -> Hashable:
        while (parent := parents.setdefault(item, item)) != item:
            parents[item] = parents[parent]
            item = parent
        return item

    for first, second in links:
        first_root, second_root = root(first), root(second)
        parents[first_root] = second_root
    return {item: root(item) for item in parents}
