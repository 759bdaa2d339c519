"""The `Entity=` brackets of CorefUD, which sit in the MISC column of CoNLL-U."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from corefadapt.document import Mention, Span
from corefadapt.errors import CorefAdaptError
from corefadapt.formats.assemble import Mark, Notes, join_pieces

# The words that a row covers (none, for an empty node) and its Entity value.
Cell = tuple[int, int, str]
Blame = Callable[[Cell, str], CorefAdaptError]

_PIECE = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")
_OFFSETS = re.compile(r"[0-9]{1,9}(,[0-9]{1,9})*")


def read_marks(cells: Iterable[Cell], attributes: str, blame: Blame, notes: Notes) -> list[Mark]:
    """Match the brackets of a document, and list its mentions in the order they open."""
    core = minimal_attribute(attributes)
    marks: list = []
    stacks: dict[str, list[tuple[int, Cell, Span | None]]] = {}
    irregular = False
    for cell in cells:
        before, after, value = cell
        closing, *openings = value.split("(")
        if closing:
            irregular |= _close(closing, cell, stacks, marks, blame)
        for opening in openings:
            label, closes_here, closing = opening.partition(")")
            fields = label.split("-")
            chain = fields[0]
            if not chain:
                raise blame(cell, f'a bracket in "Entity={value}" has no chain id; add one')
            offsets = minimal_offsets(fields[core]) if 0 < core < len(fields) else None
            minimal = (before + offsets[0], before + offsets[1]) if offsets else None
            if not closes_here:
                stacks.setdefault(chain, []).append((len(marks), cell, minimal))
                marks.append(None)
                continue
            mention = _mention(Mention, (before, after, ()))
            if before == after or chain[-1] == "]":
                irregular = True
            elif minimal:
                minimal = (before, after)
            marks.append((mention, chain, minimal))
            if closing:
                irregular |= _close(closing, cell, stacks, marks, blame)
    if any(stacks.values()):
        _, cell, chain = min((*stack[0][:2], chain) for chain, stack in stacks.items() if stack)
        raise blame(
            cell, f'chain {chain} opens here and never closes; add "{chain})" on its last word'
        )
    return _join_discontinuous(marks, blame, notes) if irregular else marks


# Skips the Python-level constructor of a named tuple, which is most of its cost.
_mention = tuple.__new__


def _close(closing: str, cell: Cell, stacks: dict, marks: list, blame: Blame) -> bool:
    """Close each chain in a run such as `e1)e2)`. Say if one is a piece or has no word."""
    *chains, rest = closing.split(")")
    if rest:
        raise blame(cell, f'"{rest}" in "Entity={cell[2]}" has no bracket; add "(" or ")"')
    irregular = False
    end = cell[1]
    for chain in chains:
        stack = stacks.get(chain)
        if not stack:
            raise blame(
                cell, f'chain {chain} closes here but is not open; add "({chain}" on its first word'
            )
        slot, (start, _, _), minimal = stack.pop()
        if minimal and minimal[1] > end and chain[-1] != "]":
            minimal = None
        marks[slot] = (_mention(Mention, (start, end, ())), chain, minimal)
        if start == end or chain[-1] == "]":
            irregular = True
    return irregular


def minimal_attribute(attributes: str) -> int:
    """Which field of an opening bracket gives the minimal span, or 0 if none does."""
    names = attributes.split("-")
    return next((names.index(name) for name in ("minspan", "head") if name in names), 0)


@lru_cache(maxsize=4096)
def minimal_offsets(value: str) -> Span | None:
    """The stretch that a list of positions such as `2,3` covers within its mention."""
    if not _OFFSETS.fullmatch(value):
        return None
    positions = [int(position) for position in value.split(",")]
    return (min(positions) - 1, max(positions)) if min(positions) > 0 else None


def _join_discontinuous(marks: list[Mark], blame: Blame, notes: Notes) -> list[Mark]:
    """Join the pieces `e5[1/2]` and `e5[2/2]`, and drop the mentions that have no word."""
    groups: list[tuple[str, list[Span], Span | None]] = []
    waiting: dict[tuple[str, int, int], list[list[Span]]] = {}
    for (start, end, _), label, minimal in marks:
        piece = _PIECE.fullmatch(str(label))
        chain, number, total = (piece[1], int(piece[2]), int(piece[3])) if piece else (label, 1, 1)
        chain = str(chain)
        if number == 1:
            pieces: list[Span] = []
            groups.append((chain, pieces, minimal))
        elif waiting.get((chain, number, total)):
            pieces = waiting[chain, number, total].pop()
        else:
            raise blame(
                (start, start + 1, ""), f"{label} has no piece {number - 1} before it; add it"
            )
        pieces.append((start, end))
        if number < total:
            waiting.setdefault((chain, number + 1, total), []).append(pieces)
    for (chain, number, total), unfinished in waiting.items():
        if unfinished:
            start = unfinished[0][0][0]
            raise blame(
                (start, start + 1, ""),
                f"the mention of {chain} here lacks its piece [{number}/{total}]; add it",
            )
    joined: list[Mark] = []
    for chain, pieces, minimal in groups:
        if spoken := [(start, end) for start, end in pieces if start < end]:
            mention = join_pieces(spoken)
            joined.append(
                (mention, chain, minimal and _among_pieces(minimal, pieces[0][0], mention))
            )
        else:
            notes["mentions on empty nodes alone, which were dropped"] += 1
    return joined


def _among_pieces(minimal: Span, origin: int, mention: Mention) -> Span | None:
    """Move a minimal span over the gaps: its positions count the mention's own words only."""
    words = [word for start, end in mention.pieces() for word in range(start, end)]
    chosen = words[minimal[0] - origin : minimal[1] - origin]
    return (chosen[0], chosen[-1] + 1) if chosen else None
