"""The types and names of chains, which files give by chain and documents hold by mention."""

from collections.abc import Hashable, Iterable, Sequence

from corefadapt.data.document import Document
from corefadapt.data.formats.assemble import Notes, such_as


def agreed_types(stated: Iterable[tuple[Hashable, str]], notes: Notes) -> dict[Hashable, str]:
    """Each chain's type, from those that its mentions state."""
    types: dict[Hashable, str] = {}
    for chain, kind in stated:
        if kind and types.setdefault(chain, kind) != kind:
            what = "mentions whose type is not the first in their chain, which was kept"
            notes[such_as(what, ascii(kind))] += 1
    return types


def by_chain(document: Document, values: Sequence[str]) -> dict[int, str]:
    """A document's types or names by label, in order of first mention, with "" for none."""
    found = dict.fromkeys(document.labels, "")
    for label, value in zip(document.labels, values, strict=False):
        found[label] = found[label] or value
    return found


def note_labelling_losses(document: Document, notes: Notes) -> None:
    """Count what only jsonlines holds."""
    if any(document.names):
        notes["documents written without the names of their chains, which .jsonl keeps"] += 1
    if document.done is False:
        notes['unfinished documents that will pass for done, as only .jsonl holds "done"'] += 1
