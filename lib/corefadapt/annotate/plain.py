"""Reading raw text, with no tokens or sentences marked."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corefadapt.annotate.model import load_model, require_model
from corefadapt.annotate.pipeline import ensure_syntax
from corefadapt.document import Document, Text
from corefadapt.errors import CorefAdaptError

_WINDOW_WORDS = 2000


def _decode(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CorefAdaptError(f"{path}: cannot read ({error.strerror}); check the path") from error
    try:
        return content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise CorefAdaptError(f"{path}:{line}: this is not UTF-8 text; save it as UTF-8") from error


def _sentence_starts(model: Any, tokens: Any) -> Iterator[int]:
    """Segment a paragraph in windows, each starting at the last boundary found."""
    segment = model.get_pipe("senter") if "senter" in model.component_names else model
    start = 0
    while start < len(tokens):
        end = min(start + _WINDOW_WORDS, len(tokens))
        window = tokens if end - start == len(tokens) else tokens[start:end].as_doc()
        found = [start + sentence.start for sentence in segment(window).sents]
        start = found.pop() if end < len(tokens) and len(found) > 1 else end
        yield from found


def read_plain_text(path: str | os.PathLike[str]) -> Document:
    """Tokenise, segment and parse a text file with spaCy. The document has no mentions.

    A blank line ends a paragraph, and so a sentence. A single line break is only a space.
    """
    path = Path(path)
    content = _decode(path)
    if not content.strip():
        raise CorefAdaptError(f"{path}: the file is empty; give a file with some text in it")
    model = load_model(require_model(f"{path}: reading plain text"))
    words: list[str] = []
    starts: list[int] = []
    for paragraph in re.split(r"\n\s*\n", content):
        tokens = model.tokenizer(" ".join(paragraph.split()))
        starts += [len(words) + start for start in _sentence_starts(model, tokens)]
        words += [token.text for token in tokens]
    document = Document(path.stem, "text", Text(tuple(words), tuple(starts)))
    return ensure_syntax([document], "spacy")[0]
