"""Two labellings of a text as a list of choices between them, for the page to settle one by one.

A split or merged chain is a choice for each of its parts, since either side may be right about
some. A part is a set of mentions that both sides keep together, and it follows a larger one.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from corefadapt.data.document import Document, Mention
from corefadapt.errors import CorefAdaptError
from corefadapt.metrics.differences import chain_of, counterparts
from corefadapt.tools.editor.drafts import Draft

# A mention as A has it and as B does. Either may be None.
Item = tuple[Mention | None, Mention | None]
# So many mentions are enough to find a chain by, whichever others are deleted.
_PARTNERS = 8


def disputed(a: Document, b: Document) -> Draft:
    """A's labelling, not yet done, with each `Dispute` as types.d.ts describes it."""
    if len(a.text.words) != len(b.text.words):
        raise CorefAdaptError(
            f"{a.name}: the two split it into other words, so one page cannot show both; label "
            "or resolve the first file itself, or list the differences with `corefadapt diff`"
        )
    paired, chains = counterparts(a, b), (chain_of(a), chain_of(b))
    shared: dict[Hashable, list[Item]] = defaultdict(list)
    for own, other in paired.items():
        shared[chains[0][own], chains[1][other]].append((own, other))
    parts = sorted(shared.values(), key=len, reverse=True)
    parts += [[(mention, None)] for mention in a.mentions if mention not in paired]
    parts += [[(None, mention)] for mention in sorted({*b.mentions} - {*paired.values()})]
    # Each chain's parts, the largest first.
    members: dict[Hashable, list[list[Item]]] = defaultdict(list)
    for part in parts:
        for side, mention in enumerate(part[0]):
            members[side, mention and chains[side][mention]].append(part)
    about: list[dict[str, Any]]
    about = [{"type": d.by_chain(d.types), "name": d.by_chain(d.names)} for d in (a, b)]

    def side_of(part: list[Item], side: int) -> dict[str, Any] | None:
        if (mention := part[0][side]) is None:
            return None
        chain = chains[side][mention]
        others = members[side, chain][:_PARTNERS]
        # Only an entity that the other side lacks altogether has no part that all must follow.
        others = others[:1] if all(others[0][0]) else others
        partners = [item for other in others if other is not part for item in other[:_PARTNERS]]
        found = {"extent": _extent(mention), "partners": list(map(_extents, partners))}
        return found | {"about": {field: own[chain] for field, own in about[side].items()}}

    found: list[dict[str, Any]] = []
    for part in parts:
        sides = [side_of(part, 0), side_of(part, 1)]
        if not all(sides):
            side = int(not sides[0])
            chain = side, chains[side][next(filter(None, part[0]))]
            entity = {} if all(members[chain][0][0]) else {"entity": str(chain)}
            found.append(_dispute(("missing", "extra")[side], part, sides) | entity)
        elif any(follows := [bool(side and side["partners"]) for side in sides]):
            kind = "link" if all(follows) else "split" if follows[0] else "merged"
            found.append(_dispute(kind, part, sides))
        for item in part:
            if all(item) and item[0] != item[1]:
                pairs = zip(sides, _extents(item), strict=True)
                found.append(
                    _dispute("boundary", [item], [{**s, "extent": e} for s, e in pairs if s])
                )
    found.sort(key=lambda own: (own["mentions"][0][0]["start"], -own["mentions"][0][0]["end"]))
    drafted = bool(a.drafted or b.drafted) or a.drafted
    return Draft(replace(a, done=False, drafted=drafted), (), found)


def _dispute(kind: str, part: list[Item], sides: list[Any]) -> dict[str, Any]:
    return {"kind": kind, "mentions": list(map(_extents, part)), "sides": sides}


def _extents(item: Item) -> list[dict[str, Any]]:
    return [_extent(mention) for mention in dict.fromkeys(item) if mention]


def _extent(mention: Mention) -> dict[str, Any]:
    pieces = {"pieces": mention.pieces()} if mention.gaps else {}
    return {"start": mention.start, "end": mention.end, **pieces}
