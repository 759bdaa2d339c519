"""Telling a file's format from its first lines."""

import re
from collections.abc import Callable
from pathlib import Path

from corefadapt.data.formats.brat import annotation_of
from corefadapt.data.formats.inline import shows_chain
from corefadapt.data.formats.textfile import plain_name, stem, suffix, text_stream

REMEDY = "give CoNLL-U, CoNLL-2012, jsonlines, ACE, MUC, MMAX2, CoNLL-UA, CRAFT, brat or brackets"
_SNIFFED_CHARACTERS = 1 << 16

# The first sign found decides. The text is searched with a line feed before it.
_SIGNS = {
    "jsonlines": r'\A\n\{(?:"text": |.*"(?:doc_key|sentences|clusters)"[ \t]*:)',
    "ace": r"\A\n<(?s:.{0,2000}?)(?<=<)source_file\b",
    "craft": r"\A\n<(?s:.{0,2000}?)(?<=<)knowtator-project\b",
    "mmax2": r"\A\n<(?s:.{0,2000}?)(?<=<)words\b[^<>]*>\s*<(?:word\s|!--)",
    "muc": r"(?i)\A\n<(?s:.*?)(?<=<)COREF\s",
    "conll_ua": r"\n#[ \t]*global\.columns[ \t]*=.*\bIDENTITY\b",
    "conll2012": r"\n#[ \t]*begin document\b",
    "conllu": r"\n(?:[0-9][-.0-9]*(?:\t[^\t\n]*){9}|#[ \t]*(?:newdoc|sent_id)\b)",
}
# How files begin that are not read, with what to call them.
_UNREAD = {
    "WebAnno TSV": r"#FORMAT=WebAnno",
    "brat standoff whose name does not end in .ann": r"T[0-9]+\t\S+ [0-9]+ [0-9]+",
    "GAP's table of pronouns": r"ID\tText\tPronoun",
    "OntoNotes' own .coref, not its CoNLL-2012 release": r"<DOC DOCNO=",
    "UIMA XMI": r"<(?s:.{0,200}?)(?<=<)xmi:XMI",
    "JSON with no doc_key or sentences": r'\{(?!.*"(?:doc_key|sentences|clusters)")".*\}[ \t]*\n',
    "JSON that is not one object on each line": r'\[\s*\{\s*"|\{[ \t]*\n\s*"',
    "a Git LFS pointer, not the file itself": r"version https://git-lfs",
    "an archive or an Office file": "PK\x03\x04|BZh[1-9]1AY|.7zXZ\0",
    "not UTF-8 text": ".?\0.\0",
}
# Attributes, keys, brackets and tags that mark coreference in one format or another.
NOTATION = re.compile(
    r'(?i)(?<=[\s|"])(?:[a-z_]{0,20}(?:coref|cluster|chain|mention|antecedent)\w{0,20}|entity(?:id)?)'
    r'(?:=|(?=": ?\[[^]]))|(?<=\s)\([0-9]+\)?(?=\t| [ _*-]|\r?\n)'
)
# A damaged file whose name ends so goes to its reader, which says what is wrong.
_ENDINGS = {
    "conll2012": r"\.[^.]*conll$",
    "conllu": r"\.conllu$",
    "conll_ua": r"\.conllua$",
    "jsonlines": r"\.jsonl(ines)?$",
    "inline": r"\.coref$",
    "ace": r"\.(apf|rdc)\.xml$",
    "mmax2": r"_words\.xml$",
}
_COPY_ENDINGS = ("~", ".bak", ".orig", "_skel")
_PROSE_EXTENSIONS = (".md", ".rst", ".html", ".htm", ".py", ".ipynb", ".pdf", ".dtd", ".xsl")
_NOTICE = re.compile(r"(?:(?i:readme|licen[cs]e)|(?:README|LICEN[CS]E)[-_][^.]*)(?i:\.txt)?")


def is_stray(path: Path) -> bool:
    """Whether the name alone shows that a file in a folder is not part of the corpus."""
    name = path.name.lower()
    if _NOTICE.fullmatch(path.name):
        return True
    return name.startswith(".") or name.endswith(_COPY_ENDINGS) or suffix(path) in _PROSE_EXTENSIONS


def opening_text(path: Path, encoding: str = "") -> str:
    """The start of the file, decoded leniently."""
    with text_stream(path, encoding, errors="replace") as stream:
        return stream.read(_SNIFFED_CHARACTERS)


def detect(path: Path) -> str | None:
    """The format's name, or None if the file has no known one."""
    # The text of a brat document may look like anything, and its annotation may be empty.
    if suffix(path) == ".ann" or annotation_of(path):
        return "brat" if suffix(path) == ".ann" else None
    text = opening_text(path).lstrip().replace("\r", "\n")
    if first_found(_UNREAD, text, re.match):
        return None
    name = first_found(_SIGNS, "\n" + text) or first_found(_ENDINGS, plain_name(path).lower())
    # A MUC document may have no mention, but ACE's texts look the same and are not documents.
    if not name and suffix(path) != ".sgm" and re.match(r"(?is)<DOC>.*<DOCNO>", text):
        return "muc"
    return name or ("inline" if suffix(path) == ".txt" and shows_chain(text) else None)


def first_found(signs: dict[str, str], text: str, find: Callable = re.search) -> str | None:
    """The name of the first of these patterns that the text has."""
    return next((name for name, sign in signs.items() if find(sign, text)), None)


def describe(path: Path) -> tuple[str, str]:
    """What a file is that no reader takes, and the remedy."""
    text = opening_text(path).lstrip()
    if not text:
        return "empty", "fill or remove it"
    if name := first_found(_UNREAD, text, re.match):
        return f"{name}, which is not read", REMEDY
    if suffix(path) == ".sgm":
        return "a text with no annotation", f"put {stem(path)}.apf.xml beside it"
    if suffix(path) in (".txt", ".md"):
        return "plain text, with no mentions marked", (
            "to find its chains, run `corefadapt resolve MODEL FILE --mentions detect -o OUTPUT`; "
            "if it is in the bracket notation, end its name in .coref"
        )
    return "in an unknown format", REMEDY
