"""Finding the text that a brat annotation's offsets count, and how they count it."""

import re
from itertools import accumulate
from pathlib import Path
from unicodedata import normalize

from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.brat_lines import Marked
from corefadapt.data.formats.textfile import exact_text, fault, stem

# What tools count in place of characters, with the encoding and the bytes in one.
_UNITS = {"UTF-16 units": ("utf-16-le", 2), "bytes": ("utf-8", 1)}
_SPACING = re.compile(r"\s|\\[nr]")


def fitted(path: Path, marked: dict[str, Marked], notes: Notes) -> tuple[str, dict[str, Marked]]:
    """The text as it was annotated, and its spans in characters.

    Git and editors change line ends, accents and byte-order marks.
    """
    source = companions.named(path.parent, f"{stem(path)}.txt")
    if source is None:
        raise fault(path, 1, f"{stem(path)}.txt is missing; put the text beside its annotation")
    saved = exact_text(source)
    unix = re.sub(r"\r*\n", "\n", saved)
    accents = normalize("NFC", saved), normalize("NFD", saved)
    for text in dict.fromkeys(
        [saved, unix, unix.replace("\n", "\r\n"), *accents, f"\ufeff{saved}"]
    ):
        if all(_fits(own, text) for own in marked.values()):
            return text, marked
        for unit in _UNITS:
            moved = _in_characters(marked, text, *_UNITS[unit])
            if all(_fits(own, text) for own in moved.values()):
                notes[f"texts whose offsets count {unit}, and were read so"] += 1
                return text, moved
    line, _, pieces, quoted = next(own for own in marked.values() if not _fits(own, saved))
    raise fault(
        path,
        line,
        f"the offsets give {saved[pieces[0][0] : pieces[-1][1]][:60]!r} but the annotation quotes "
        f"{quoted[:60]!r}; restore {source.name} as it was when it was annotated",
    )


def _fits(own: Marked, text: str) -> bool:
    """Tools quote a line break as a space, as nothing or as an escape."""
    inside = all(0 <= start < end <= len(text) for start, end in own.pieces)
    actual = "".join(text[start:end] for start, end in own.pieces)
    return inside and (not own.quoted or _SPACING.sub("", actual) == _SPACING.sub("", own.quoted))


def _in_characters(
    marked: dict[str, Marked], text: str, encoding: str, width: int
) -> dict[str, Marked]:
    units = accumulate((len(character.encode(encoding)) // width for character in text), initial=0)
    places = {unit: place for place, unit in enumerate(units)}
    return {
        name: own._replace(pieces=[(places.get(a, -1), places.get(b, -1)) for a, b in own.pieces])
        for name, own in marked.items()
    }
