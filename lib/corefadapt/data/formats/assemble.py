"""What every reader does last: turn words and marked spans into a document."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from corefadapt.data.document import Document, Mention, Span, Text, reading_order, renumber
from corefadapt.data.formats.textfile import fault
from corefadapt.errors import note

# A reader yields each document with the line it starts on. Its name and its domain are "" unless
# the file has them.
Located = Iterator[tuple[int, Document]]


class Notes(Counter[str | tuple[str, object]]):
    """How often each thing was skipped or repaired. A key is a kind, or a kind and an example."""

    def report(self, where: object) -> None:
        """Give one warning for each kind, with its count and its first example."""
        wording: dict[str, str] = {}
        totals = Counter[str]()
        for key, count in (+self).items():
            if isinstance(key, tuple):
                key = wording.setdefault(key[0], f"{key[0]}, such as {key[1]}")
            totals[key] += count
        for message, count in totals.items():
            note(f"{where}: {message}: {count}")


class Mark(NamedTuple):
    """A mention as a file has it. The `type` and the `name` are those of its chain."""

    mention: Mention
    chain: Hashable
    minimal: Span | None = None
    optional: bool = False
    type: str = ""
    name: str = ""


def assemble(
    name: str, domain: str, text: Text, marks: Sequence[Mark], notes: Notes, **fields: Any
) -> Document:
    """Build a document from marks in the file's order, and any other `fields` that it has."""
    first = {mark.mention: mark for mark in reversed(marks)}
    if repeats := len(marks) - len(first):
        notes["spans marked more than once, of which the first mark was kept"] += repeats
    mentions = tuple(sorted(first, key=reading_order))
    kept = [first[mention] for mention in mentions]
    minimal = tuple(mark.minimal for mark in kept)
    return Document(
        name,
        domain,
        text,
        mentions,
        labels=renumber(mark.chain for mark in kept),
        minimal_spans=minimal if any(minimal) else (),
        optional=tuple(index for index, mark in enumerate(kept) if mark.optional),
        types=per_word([mark.type for mark in kept]),
        names=per_word([mark.name for mark in kept]),
        **fields,
    )


def new_text(
    words: Sequence[str],
    starts: Iterable[int],
    speakers: Sequence[str] = (),
    tags: Sequence[str] = (),
) -> Text:
    """The text of these words. The `starts` of its sentences may repeat, and may leave out 0."""
    sentence_starts = tuple(sorted({0, *starts} - {len(words)}))
    return Text(interned(words), sentence_starts, per_word(speakers), entity_tags=per_word(tags))


def interned(strings: Iterable[str]) -> tuple[str, ...]:
    """Share equal strings: a corpus has few distinct words, and fewer tags."""
    return tuple(map(intern, strings))


def per_word(values: Sequence[str]) -> tuple[str, ...]:
    """Speakers, tags or types as a document holds them: nothing at all if every one is empty."""
    return interned(values) if any(values) else ()


def words_in(offsets: Sequence[Span], span: Span) -> Span | None:
    """Which of the words at these offsets a stretch of characters touches, if any."""
    first = bisect_right(offsets, span[0], key=itemgetter(1))
    end = bisect_left(offsets, (span[1],))
    return (first, end) if first < end and span[0] < span[1] else None


def mention_at(offsets: Sequence[Span], spans: Iterable[Span], path: Path, line: int) -> Mention:
    """The mention that a line of a file gives as stretches of characters."""
    pieces = [piece for span in spans if (piece := words_in(offsets, span))]
    if not pieces:
        raise fault(path, line, "the mention covers no word; correct or remove it")
    return Mention.covering(pieces)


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
