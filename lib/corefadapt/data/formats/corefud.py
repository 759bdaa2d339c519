"""Reading the `Entity=` brackets of CorefUD, which sit in the MISC column of CoNLL-U.

A position in a bracket, such as its head, counts the mention's words and empty nodes from 1.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from urllib.parse import unquote

from corefadapt.data.document import Mention, Span
from corefadapt.data.formats.assemble import Mark, Notes
from corefadapt.data.formats.brackets import Matcher, Pair
from corefadapt.data.formats.conllu_rows import ID, MISC, Line, Rows

# In `other`, this says that a head of 1 only fills its place.
HEADLESS = "headless"
# In `other`, this comes before a type that CorefUD does not have. Its `etype` is then "other".
OWN_TYPE = "type:"
ENTITY = re.compile(r"Entity=(?<![^| ]Entity=)([^|]*[^| \r])")

_BRACKET = re.compile(r"(\(?)([^()]+|(?<=\())(\)?)|\)")
_OLD_NAMES = {"GRP": "eid", "entity": "etype"}
_TYPE_FIRST = re.compile(
    r"\((person|place|organization|animal|plant|object|substance|time|event|abstract|quantity)-\d"
)
_PIECE = re.compile(r"(.+)\[([0-9]{1,4})/([0-9]{1,4})\]")
_POSITIONS = re.compile(r"[0-9]{1,9}(,[0-9]{1,9})*")
_OTHER_NOTATION = re.compile(
    r"(?im)(?:^|\|)((?:cluster|coref|chain|entity|mention)[\w\[\]]*=|\(\d+\)?(?=$|\|))"
)

# "(" or "", a label, and ")" or "".
Bracket = tuple[str, str, str]


def attribute_names(declared: str) -> list[str]:
    """The fields that a `global.Entity` declares. The chain is the first, unless one is named."""
    names = [_OLD_NAMES.get(name, name) for name in declared.split("-")]
    return names if "eid" in names else ["eid", *names[1:]]


def undeclared_attributes(rows: Rows) -> str:
    """GUM's early releases put the type first, and have no `global.Entity`."""
    first = next(filter(None, (ENTITY.search(row[MISC]) for row in rows.nodes)), None)
    return "entity-GRP" if first and _TYPE_FIRST.match(first[1]) else ""


def brackets_of(row: Line) -> list[Bracket]:
    """The brackets on a row, in order."""
    value = "".join(ENTITY.findall(row[MISC]))
    return _BRACKET.findall(value) if value != "_" else []


def closed_chain(label: str, names: list[str]) -> str:
    """The chain of a closing bracket, which in those releases repeats every field."""
    fields, place = label.split("-"), names.index("eid")
    return fields[place] if len(fields) > max(place, 1) else label


def read_marks(rows: Rows, declared: str, notes: Notes) -> tuple[list[Mark], dict[Mention, int]]:
    """The mentions of a document in the order they open, and the heads that they state."""
    names = attribute_names(declared)
    head = names.index("head") if "head" in names else 0
    core = names.index("minspan") if "minspan" in names else head
    # With no empty nodes, which is usual, the nodes are the words.
    words_before: Sequence[int] = range(len(rows.nodes) + 1)
    if has_empty_nodes := len(rows.nodes) > len(rows.words):
        words_before = list(accumulate((row[ID].isdecimal() for row in rows.nodes), initial=0))

    def words_of(nodes: Sequence[int]) -> Sequence[int]:
        return [words_before[n] for n in nodes if words_before[n] < words_before[n + 1]]

    def span_at(field: int, fields: list[str], nodes: Sequence[int]) -> Span | None:
        numbers = _numbers(fields[field]) if field < len(fields) else []
        if not numbers or (field == head and numbers == [1] and HEADLESS in _items(fields)):
            return None
        if numbers[0] < 1 or numbers[-1] > len(nodes):
            notes["heads and minimal spans outside their mention, which were ignored"] += 1
            return None
        if not has_empty_nodes:
            return nodes[numbers[0] - 1], nodes[numbers[-1] - 1] + 1
        words = words_of([nodes[number - 1] for number in numbers])
        return (words[0], words[-1] + 1) if words else None

    pairs = _matched(rows, names)
    types = _types(pairs, names.index("etype")) if "etype" in names else {}
    marks: list[Mark] = []
    heads: dict[Mention, int] = {}
    for chain, (first, *others) in _joined(pairs, rows):
        fields = first.label
        nodes: Sequence[int] = range(first.start, first.end)
        mention = Mention(words_before[first.start], words_before[first.end])
        if others:
            nodes = sorted(set(nodes).union(*(range(piece.start, piece.end) for piece in others)))
            if words := words_of(nodes):
                mention = Mention.covering((word, word + 1) for word in words)
        if mention.start == mention.end:
            notes["mentions on empty nodes alone, which were dropped"] += 1
            continue
        span = span_at(core, fields, nodes) if core else None
        marks.append(Mark(mention, chain, span, type=types.get(chain, "")))
        if head and (span := span if core == head else span_at(head, fields, nodes)):
            heads.setdefault(mention, span[0])
    _note_unread(rows, bool(marks), notes)
    return marks, heads


def _items(fields: list[str]) -> list[str]:
    return ",".join(fields).split(",")


def _types(pairs: list[Pair], place: int) -> dict[str, str]:
    """Each chain's type: the first that its mentions state, as in udapi."""
    types = {}
    for pair in reversed(pairs):
        if place < len(pair.label) and (kind := pair.label[place]):
            if kind == "other":
                own = (item for item in _items(pair.label) if item.startswith(OWN_TYPE))
                kind = unquote(next(own, kind).removeprefix(OWN_TYPE))
            types[pair.name.partition("[")[0]] = kind
    return types


@lru_cache(maxsize=4096)
def _numbers(positions: str) -> list[int]:
    positions = positions.replace("%2C", ",")  # udapi escapes the commas.
    return sorted(map(int, positions.split(","))) if _POSITIONS.fullmatch(positions) else []


def _note_unread(rows: Rows, has_marks: bool, notes: Notes) -> None:
    notes["Entity= on multiword tokens, which was ignored; move it to their words"] += sum(
        bool(brackets_of(row)) for row in rows.multiword_tokens
    )
    if not has_marks and (seen := _OTHER_NOTATION.search("\n".join(r[MISC] for r in rows.words))):
        notation = seen[1] if seen[1].endswith("=") else "bare brackets"
        notes[
            f"documents with no mention whose MISC has {notation}, a notation that is not read; "
            "write coreference as the Entity= brackets of CorefUD 1.0"
        ] += notation != "Entity="


def _matched(rows: Rows, names: list[str]) -> list[Pair]:
    """The nodes between each two brackets, labelled with the fields of the first."""
    place = names.index("eid")
    matcher = Matcher(lambda node, message: rows.blame(rows.nodes[node], message))
    for node, row in enumerate(rows.nodes):
        for opens, label, closes in brackets_of(row) if "Entity=" in row[MISC] else ():
            if opens:
                fields = label.split("-")
                if place >= len(fields) or not fields[place]:
                    raise rows.blame(row, f'the bracket "({label}" has no chain id; add one')
                matcher.open(node, node, fields[place], fields)
            elif label and not closes:
                raise rows.blame(row, f'"{label}" in Entity= has no bracket; add "(" or ")"')
            if closes or not opens:
                matcher.close(node, node + 1, None if opens else closed_chain(label, names))
    return matcher.pairs()


def _joined(pairs: list[Pair], rows: Rows) -> list[tuple[str, list[Pair]]]:
    """Each mention's chain and pieces, such as `e5[1/2]` and `e5[2/2]`."""
    joined = []
    waiting: dict[tuple[str, int, int], list[list[Pair]]] = {}
    for pair in pairs:
        chain, number, total = pair.name, 1, 1
        if chain[-1] == "]" and (piece := _PIECE.fullmatch(chain)):
            chain, number, total = piece[1], int(piece[2]), int(piece[3])
        if number == 1:
            joined.append((chain, pieces := [pair]))
        elif waiting.get((chain, number, total)):
            pieces = waiting[chain, number, total].pop()
            pieces.append(pair)
        else:
            cause = f"{pair.name} has no piece {number - 1} before it"
            raise rows.blame(rows.nodes[pair.start], f"{cause}; add it")
        if number < total:
            waiting.setdefault((chain, number + 1, total), []).append(pieces)
    for (chain, number, total), unfinished in waiting.items():
        if unfinished:
            cause = f"the mention of {chain} here lacks its piece [{number}/{total}]"
            raise rows.blame(rows.nodes[unfinished[0][0].start], f"{cause}; add it")
    return joined
