"""What every reader does last: turn marked spans into a document."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from sys import intern

from corefadapt.data.document import Document, Mention, Span, Text, reading_order, renumber
from corefadapt.errors import note

# A mention, its chain and its minimal span.
Mark = tuple[Mention, Hashable, Span | None]
# How often each thing was skipped or repaired, so that a whole corpus gives one warning of a kind.
Notes = Counter[str]
# A reader yields each document with the line it starts on. The domain is "" unless the file has it.
Located = Iterator[tuple[int, Document]]


def assemble(
    name: str,
    domain: str,
    text: Text,
    marks: Sequence[Mark],
    notes: Notes,
    *,
    optional: Iterable[Mention] = (),
    split: str = "",
    source: str = "",
    unnamed: bool = False,
    types: Mapping[Hashable, str] | None = None,
    names: Mapping[Hashable, str] | None = None,
) -> Document:
    """Build a document from marks in the file's order. If `unnamed`, the name is the file's.

    `types` and `names` go by the chains of the marks.
    """
    first = {mark[0]: mark for mark in reversed(marks)}
    if repeats := len(marks) - len(first):
        notes["spans marked more than once, of which the first mark was kept"] += repeats
    ordered = [first[mention] for mention in sorted(first, key=reading_order)]
    mentions, chains, minimal = zip(*ordered, strict=True) if ordered else ((), (), ())
    spare = set(optional)
    return Document(
        name,
        domain,
        text,
        mentions,
        renumber(chains),
        minimal if any(minimal) else (),
        tuple(i for i, mention in enumerate(mentions) if mention in spare) if spare else (),
        split,
        source,
        stand_in_name=name if unnamed else "",
        types=per_word([types.get(chain, "") for chain in chains]) if types else (),
        names=per_word([names.get(chain, "") for chain in chains]) if names else (),
    )


def join_pieces(pieces: Iterable[Span]) -> Mention:
    """The one mention that covers these stretches, which may touch or overlap."""
    (start, end), *rest = sorted(pieces)
    gaps = []
    for piece_start, piece_end in rest:
        if piece_start > end:
            gaps.append((end, piece_start))
        end = max(end, piece_end)
    return Mention(start, end, tuple(gaps))


def interned(strings: Iterable[str]) -> tuple[str, ...]:
    """Share equal strings: a corpus has few distinct words, and fewer tags."""
    return tuple(map(intern, strings))


def per_word(values: Sequence[str]) -> tuple[str, ...]:
    """Speakers, tags or types as a document holds them: nothing at all if every one is empty."""
    return interned(values) if any(values) else ()


def such_as(kind: str, example: object) -> str:
    """A note that is counted with the others of its kind. The first example is shown."""
    return f"{kind}\0{example}"


def report(notes: Notes, where: object) -> None:
    """Give one warning for each kind of note, with its count."""
    wording: dict[str, str] = {}
    totals = Notes()
    for key, count in (+notes).items():
        totals[wording.setdefault(key.partition("\0")[0], key.replace("\0", ", such as "))] += count
    for message, count in totals.items():
        note(f"{where}: {message}: {count}")
