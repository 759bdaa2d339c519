"""The lines of CoNLL-U, cut into documents and split into fields."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from corefadapt.data.formats import textfile
from corefadapt.data.formats.textfile import BLANKS, NO_WORDS, check_size, fault
from corefadapt.errors import CorefAdaptError

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))

# The ten fields of a row, or the one of a comment or a blank line.
Line = list[str]

_WIDTH = len(COLUMNS)
_NEW_DOCUMENT = re.compile(r'"?#[ \t]*newdoc(?:_id)?\b')
_ANY_ROW = re.compile(r'"?[0-9]')
_OTHER_ID = re.compile(r"[0-9]+[-.][0-9]+")
_METADATA = re.compile(
    r"#[ \t]*(newdoc|global\.(?:Entity|columns)|meta::(?:genre|split|syntax)|speaker)"
    r"(?:(?<=newdoc)[ _]+id\b[ \t]*[=:]?|[ \t]*=)[ \t]*(.*)"
)


def documents_in(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, list]]:
    """Cut a file's lines before each group of comments that holds a `# newdoc`."""
    start, size = 1, 0
    own: list[str] = []
    for _, line in lines:
        if "newdoc" in line and _NEW_DOCUMENT.match(line):
            cut = len(own)
            while cut and own[cut - 1].startswith(("#", '"#')):
                cut -= 1
            if any(map(_ANY_ROW.match, own)):
                yield start, own[:cut]
                start, own, size = start + cut, own[cut:], 0
            elif any(map(_NEW_DOCUMENT.match, own)):
                raise fault(path, start, NO_WORDS)
        own.append(line)
        if (size := size + len(line) + 1) > textfile.MAX_DOCUMENT_CHARACTERS:
            check_size(path, start, size)
    yield start, own


class Rows:
    """A document that starts on `line`. Its nodes are its words and its empty nodes."""

    def __init__(self, text: str, path: Path, line: int = 1) -> None:
        self.source, self._path, self._line = text, path, line
        self.lines: list[Line] = [row.split("\t") for row in text.split("\n")]
        self.words: list[Line] = []
        self.nodes: list[Line] = []
        self.multiword_tokens: list[Line] = []
        self.metadata: dict[str, str] = {}
        self.speakers: dict[int, str] = {}
        self.starts = [0]  # Of the sentences. Extra blank lines give empty ones.
        for row in self.lines:
            if (len(row) == _WIDTH and row[ID].isdecimal()) or self._is_padded_word(row):
                self.words.append(row)
                self.nodes.append(row)

    def blame(self, row: Line, message: str) -> CorefAdaptError:
        """An error on the line of a row."""
        offset = next(index for index, other in enumerate(self.lines) if other is row)
        return fault(self._path, self._line + offset, message)

    def _is_padded_word(self, row: Line) -> bool:
        """Trim a line that is not a plain word, and take in whatever else it is."""
        text = "\t".join(row).rstrip(BLANKS)
        row[:] = [text] if text.startswith("#") else text.split("\t")
        if not text:
            self.starts.append(len(self.words))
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
