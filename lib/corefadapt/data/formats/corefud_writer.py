"""Writing CorefUD's `Entity=` brackets into the lines of CoNLL-U documents."""

import re
from collections.abc import Mapping
from itertools import count, islice
from urllib.parse import quote

from corefadapt.data.document import Document, Mention
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.brackets import brackets_by_word, expressible_labels
from corefadapt.data.formats.conllu_rows import ID, MISC, Line
from corefadapt.data.formats.corefud import (
    ENTITY,
    HEADLESS,
    OWN_TYPE,
    Bracket,
    attribute_names,
    brackets_of,
    closed_chain,
)

# UD's validator wants these first and in this order, though the last may be left out.
_LEADING = ["eid", "etype", "head", "other"]
# The only values of `etype` that it accepts.
_TYPES = re.compile(
    "|person|place|organization|animal|plant|object|substance|time|number|abstract|event|other"
)
_LOST = "documents that lost Entity attributes: a file has one global.Entity"
_LINK_KEYS = ("Bridge=", "SplitAnte=", "Split=")
_CHAIN_COMMENT = re.compile(r"#\s*(meta::salientEntities|transition)\b")
_ID_IN_LINK = re.compile(r"(?<=[=,<])(?=[^,<])")


def set_misc(row: Line, stale: tuple[str, ...], item: str) -> None:
    """Remove the attributes with these beginnings from a row, and add one."""
    items = (old.strip(" ") for old in row[MISC].split("|"))
    kept = [old for old in items if old not in ("_", "") and not old.startswith(stale)]
    row[MISC] = "|".join([item, *kept] if item else kept) or "_"


class Chains:
    """The chains of a whole file, which has one `global.Entity` and ids that never recur."""

    def __init__(self, notes: Notes) -> None:
        self.names: list[str] = []
        self._ids: set[str] = set()
        self._documents = 0
        self._notes = notes

    def write(
        self, lines: list[Line], document: Document, original: Document | None, declared: str
    ) -> None:
        """Put a document's chains in its lines, which may hold those of `original`."""
        self._documents += 1
        names = attribute_names(declared)
        if original and declared and _chains(original) == _chains(document):
            extra = [name for name in names if name not in _LEADING]
            valid = names in (_LEADING + extra, _LEADING[:3] + extra)
            self.names = self.names or (names if valid else _LEADING + extra)
            self._keep([line for line in lines if len(line) > 1], names)
        else:
            self.names = self.names or [*_LEADING, "minspan"]
            # The official scorer takes a key's unstated head to be its first word, and so fails a
            # response that states a better one.
            headless = (
                original
                and not original.heads
                and (original.mentions or (declared and "head" not in names))
            )
            self._replace(lines, document, {} if headless else self._heads(document))

    def _keep(self, rows: list[Line], names: list[str]) -> None:
        """Lay the brackets out as the file declares, and prefix ids that it has used already."""
        brackets = [brackets_of(row) for row in rows]
        labels = (label for found in brackets for opens, label, _ in found if opens)
        ids = {_values(label, names)["eid"].partition("[")[0] for label in labels}
        prefix = ""
        while not self._ids.isdisjoint(prefix + chain for chain in ids):
            prefix += f"d{self._documents}."
        self._ids.update(prefix + chain for chain in ids)
        if set(names) - set(self.names):
            self._notes[_LOST] += 1

        for row, found in zip(rows, brackets, strict=True):
            value = ""
            for opens, label, closes in _in_valid_order(found, names):
                if opens:
                    values = _values(label, names)
                    value += "(" + self._label(values | {"eid": prefix + values["eid"]}) + closes
                else:
                    value += prefix + closed_chain(label, names) + closes
            items = row[MISC].split("|")
            for index, item in enumerate(items):
                if value and ENTITY.match(item):
                    items[index] = f"Entity={value}"
                elif item.startswith(_LINK_KEYS):
                    items[index] = _ID_IN_LINK.sub(prefix, item)
            row[MISC] = "|".join(dict.fromkeys(items))

    def _replace(self, lines: list[Line], document: Document, heads: Mapping[Mention, int]) -> None:
        """Replace all that describes the old chains: brackets, bridging, salience and centring."""
        lines[:] = [line for line in lines if not _CHAIN_COMMENT.match(line[0])]
        rows = [line for line in lines if len(line) > 1]
        for row in rows:
            set_misc(row, ("Entity=", *_LINK_KEYS), "")
        nodes = [row for row in rows if "-" not in row[ID]]
        node_of = [node for node, row in enumerate(nodes) if row[ID].isdecimal()]
        mentions = document.mentions
        types = {c: _type_fields(kind) for c, kind in document.by_chain(document.types).items()}
        needed = set().union(*types.values(), ["minspan"] if document.minimal_spans else [])
        if needed - set(self.names):
            self._notes[_LOST] += 1
        labels = expressible_labels(mentions, document.labels, self._notes, overlap=1)
        ids = self._new_ids(max(labels, default=-1) + 1)
        for word, brackets in brackets_by_word(mentions).items():
            value = ""
            for index, piece, opens, closes in brackets:
                total = len(mentions[index].gaps) + 1
                label = ids[labels[index]] + (f"[{piece + 1}/{total}]" if total > 1 else "")
                if opens:
                    positions = _positions(document, index, heads, node_of)
                    label = "(" + self._label(
                        {"eid": label} | types[document.labels[index]] | positions
                    )
                value += label + ")" * closes
            set_misc(nodes[node_of[word]], (), f"Entity={value}")

    def _heads(self, document: Document) -> Mapping[Mention, int]:
        heads = document.heads or document.known_heads()
        self._notes[
            "mentions written without a head, as none is marked and no tree gives one; "
            "CorefUD's tools will take the first word"
        ] += sum(m not in heads and m.end - m.start > 1 for m in document.mentions)
        return heads

    def _label(self, values: dict[str, str]) -> str:
        """An opening bracket. It cannot skip its head, and udapi needs one on every piece."""
        goes_on = any(values.get(name) for name in self.names[3:]) or values["eid"].endswith("]")
        if goes_on and not values.get("head"):
            other = ",".join(filter(None, [HEADLESS, values.get("other")]))
            values = values | {"head": "1", "other": other}
        return "-".join(values.get(name, "") for name in self.names).rstrip("-")

    def _new_ids(self, chains: int) -> list[str]:
        numbered = (f"e{number}" for number in count(len(self._ids) + 1))
        ids = list(islice((chain for chain in numbered if chain not in self._ids), chains))
        self._ids.update(ids)
        return ids


def _chains(document: Document) -> tuple:
    return document.chains(), document.minimal_spans, document.heads, document.types


def _type_fields(kind: str) -> dict[str, str]:
    if _TYPES.fullmatch(kind):
        return {"etype": kind}
    escaped = quote(kind, safe="", errors="replace").replace("-", "%2D")
    return {"etype": "other", "other": OWN_TYPE + escaped}


def _values(label: str, names: list[str]) -> dict[str, str]:
    fields = label.split("-", len(names) - 1) if names[-1] != "eid" else label.split("-")
    return dict(zip(names, fields, strict=False))


def _in_valid_order(brackets: list[Bracket], names: list[str]) -> list[Bracket]:
    """Closing, opening and then one-word brackets; but if none opens, the one-word ones first."""
    if len(brackets) < 2:
        return brackets
    opened = {_values(label, names)["eid"] for _, label, closes in brackets if not closes}
    if any(closed_chain(label, names) in opened for opens, label, _ in brackets if not opens):
        return brackets  # Their order says which of a chain's mentions ends here.
    return sorted(brackets, key=lambda b: (b[0], b[2]) if opened else (not b[0],))


def _positions(
    document: Document, index: int, heads: Mapping[Mention, int], node_of: list[int]
) -> dict[str, str]:
    """A mention's head and minimal span, counting its words and empty nodes from 1."""
    mention = document.mentions[index]
    places: dict[int, str] = {}
    before = 0
    for start, end in mention.pieces():
        places |= {w: str(before + node_of[w] - node_of[start] + 1) for w in range(start, end)}
        before = int(places[end - 1])
    span = document.minimal_spans[index] if document.minimal_spans else None
    minimal = [places[word] for word in range(*span or (0,)) if word in places]
    return {"head": places.get(heads.get(mention, -1), ""), "minspan": ",".join(minimal)}
