"""Reading brat standoff: X.ann marks the characters of X.txt."""

from collections.abc import Hashable, Iterator
from pathlib import Path

from corefadapt.data.document import Mention, Text
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, join_pieces, such_as
from corefadapt.data.formats.brat_lines import Marked, annotations
from corefadapt.data.formats.brat_offsets import fitted
from corefadapt.data.formats.brat_types import GENERIC, entity_type, names_chain
from corefadapt.data.formats.entities import agreed_types
from corefadapt.data.formats.links import components
from corefadapt.data.formats.prose import split_marked
from corefadapt.data.formats.sgml import Tokenised
from corefadapt.data.formats.textfile import fault, stem, suffix


def annotation_of(path: Path) -> Path | None:
    """The .ann file beside a text, if there is one."""
    return companions.named(path.parent, f"{stem(path)}.ann") if suffix(path) == ".txt" else None


def read(path: Path, notes: Notes, root: Path | None = None) -> Located:
    """One document, which is named by its place under `root` as plain texts are."""
    marked, links = annotations(path, notes)
    original, marked = fitted(path, marked, notes)
    edges = (edge for own in marked.values() for piece in own.pieces for edge in piece)
    text = split_marked(original, edges)
    if not text.words:
        raise fault(path, 1, f"{stem(path)}.txt is empty; fill it, or remove both files")
    mentions = dict(_mentions(path, marked, text))
    if not mentions:
        notes[such_as("texts in which nothing is marked", path.name)] += 1
    chains = components(links) or _chains_by_type(marked, mentions, notes)
    # Of two spans on the same words, the one in a chain counts and the other may give its type.
    marks: list[Mark] = [(m, chains[name], None) for name, m in mentions.items() if name in chains]
    linked = {mention: chain for mention, chain, _ in reversed(marks)}
    marks += [(m, name, None) for name, m in mentions.items() if m not in linked]
    stated = (
        (linked.get(mentions[name], name), entity_type(own.kind))
        for name, own in marked.items()
        if links or name not in chains
    )
    folder = path.parent.relative_to(root) if root and root.is_dir() else Path()
    name = (folder / stem(path)).as_posix()
    yield 1, assemble(name, "", text, marks, notes, types=agreed_types(stated, notes))


def _mentions(path: Path, marked: dict[str, Marked], text: Text) -> Iterator[tuple[str, Mention]]:
    words = Tokenised.of(text)
    for name, own in marked.items():
        pieces = [found for piece in own.pieces if (found := words.words_in(piece))]
        if not pieces:
            raise fault(path, own.line, "the mention covers no word; correct its offsets")
        yield name, join_pieces(pieces)


def _chains_by_type(
    marked: dict[str, Marked], mentions: dict[str, Mention], notes: Notes
) -> dict[Hashable, Hashable]:
    """The chains of a file with no links, if most mentions have a type such as `Ada-0`."""
    numbered = {name: own.kind for name, own in marked.items() if names_chain(own.kind)}
    if 2 * len({mentions[name] for name in numbered}) > len(set(mentions.values())):
        example = next(iter(numbered.values()))[:40]
        notes[such_as("texts whose chains were read from numbered span types", example)] += 1
        return {name: ("type", kind) for name, kind in numbered.items()}
    kinds = [own.kind for own in marked.values() if own.kind != GENERIC]
    notes[
        "texts with no links, in which each span is an entity alone; link them with Coref, or "
        "number the types that name chains, as in Ada-1"
    ] += len(set(kinds)) < len(kinds)
    return {}
