"""The lines of one CoNLL-U document, split into fields."""

import re
from pathlib import Path

from corefadapt.data.formats.textfile import BLANKS, fault
from corefadapt.errors import CorefAdaptError

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))

# The ten fields of a row, or the one of a comment or a blank line.
Line = list[str]

_WIDTH = len(COLUMNS)
_OTHER_ID = re.compile(r"[0-9]+[-.][0-9]+")
_METADATA = re.compile(
    r"#[ \t]*(newdoc|global\.(?:Entity|columns)|meta::(?:genre|split|syntax)|speaker)"
    r"(?:(?<=newdoc)[ _]+id\b[ \t]*[=:]?|[ \t]*=)[ \t]*(.*)"
)


class Rows:
    """A document that starts on `line`. Its nodes are its words and its empty nodes."""

    def __init__(self, text: str, path: Path, line: int = 1) -> None:
        self._path, self._line = path, line
        self.lines: list[Line] = [row.split("\t") for row in text.split("\n")]
        self.words: list[Line] = []
        self.nodes: list[Line] = []
        self.multiword_tokens: list[Line] = []
        self.metadata: dict[str, str] = {}
        self.speakers: dict[int, str] = {}
        self._breaks = {0}
        for row in self.lines:
            if (len(row) == _WIDTH and row[ID].isdecimal()) or self._is_padded_word(row):
                self.words.append(row)
                self.nodes.append(row)
        self.sentence_starts = tuple(sorted(self._breaks - {len(self.words)}))

    def blame(self, row: Line, message: str) -> CorefAdaptError:
        """An error on the line of a row."""
        offset = next(index for index, other in enumerate(self.lines) if other is row)
        return fault(self._path, self._line + offset, message)

    def _is_padded_word(self, row: Line) -> bool:
        """Trim a line that is not a plain word, and take in whatever else it is."""
        text = "\t".join(row).rstrip(BLANKS)
        row[:] = [text] if text.startswith("#") else text.split("\t")
        if not text:
            self._breaks.add(len(self.words))
        elif text[0] == "#":
            if found := _METADATA.match(text):
                self.metadata.setdefault(found[1], found[2])
                if found[1] == "speaker":
                    self.speakers[len(self.words)] = found[2]
        elif len(row) != _WIDTH:
            raise self.blame(
                row,
                f"the row has {len(row)} columns; CoNLL-U needs 10, separated by tabs, "
                'with "_" for none',
            )
        elif _OTHER_ID.fullmatch(row[ID]):
            (self.nodes if "." in row[ID] else self.multiword_tokens).append(row)
        elif not row[ID].isdecimal():
            raise self.blame(
                row,
                f"{row[ID][:40]!r} is not a word id; write 3, 3-4 or 3.1 "
                "(a spreadsheet may have made it a date)",
            )
        return row[ID].isdecimal()
