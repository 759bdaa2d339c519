"""What a file that is already there holds, so that an output replaces only its own kind."""

import os
import re
from pathlib import Path

from corefadapt.data.formats.detection import detect, first_found, opening_text
from corefadapt.data.formats.textfile import suffix
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.files import expanded

MODEL, PAGE, EDITOR = "a model", "a page of chains", "a labelling page"
LINKS, NEIGHBOURS = "a list of links", "a list of neighbours"
TABLE, TEXT = "a table of entities", "plain text"
_CORPORA = {"conllu": "CoNLL-U", "conll2012": "CoNLL-2012", "jsonlines": "jsonlines"}
OF_EXTENSION = {
    ".conllu": "CoNLL-U",
    ".conll": "CoNLL-2012",
    ".jsonl": "jsonlines",
    ".html": PAGE,
    ".csv": TABLE,
    ".txt": TEXT,
    ".jsonlines": "jsonlines",
}
# How each of our own files begins.
_OPENINGS = {
    MODEL: r"(?s)PK.{10,28}model\.json",
    PAGE: r"(?s)<!DOCTYPE html>.{0,400}<title>Coreference chains</title>",
    EDITOR: r'(?s)<!DOCTYPE html>.{0,400}<meta name="generator" content="corefadapt label"',
    LINKS: r'\{"document": "(?:[^"\\]|\\.)*", "links":',
    NEIGHBOURS: r'\{"document": "(?:[^"\\]|\\.)*", "(?:member|neighbours)":',
    TABLE: r"document,name,type,",
}


def check_replaceable(path: str | os.PathLike[str], kind: str) -> None:
    """Refuse to write a file of this kind where there is one of another."""
    path = expanded(path)
    is_stream = str(path).startswith(("/dev/std", "/dev/fd/"))
    if is_stream or not os.path.isfile(path) or not path.stat().st_size:  # noqa: PTH113
        return
    if (found := _kind_of(path)) != kind:
        raise CorefAdaptError(
            f"{path}: this file holds {found}, and would be replaced by {kind}; choose another "
            "name, or remove it first"
        )


def _kind_of(path: Path) -> str:
    opening = opening_text(path)
    if kind := first_found(_OPENINGS, opening, re.match):
        return kind
    if name := detect(path):
        return _CORPORA.get(name, f"a corpus ({name})")
    is_text = suffix(path) == ".txt" and "\0" not in opening
    return TEXT if is_text else "something else"
