"""Telling a file's format from its first lines."""

import re
from pathlib import Path

from corefadapt.data.formats.brat import annotation_of
from corefadapt.data.formats.inline import shows_chain
from corefadapt.data.formats.textfile import plain_name, stem, suffix, text_stream

REMEDY = "give CoNLL-U, CoNLL-2012, jsonlines, ACE, MUC, MMAX2, CoNLL-UA, CRAFT, brat or brackets"
_SNIFFED_CHARACTERS = 1 << 16

# In order: the first sign found decides. These are how a file begins...
_OPENINGS = {
    "jsonlines": re.compile(r'\{(?:"text": |.*"(?:doc_key|sentences|clusters)"[ \t]*:)'),
    "ace": re.compile(r"<(?s:.{0,2000}?)(?<=<)source_file\b"),
    "craft": re.compile(r"<(?s:.{0,2000}?)(?<=<)knowtator-project\b"),
    "mmax2": re.compile(r"<(?s:.{0,2000}?)(?<=<)words\b[^<>]*>\s*<(?:word\s|!--)"),
    "muc": re.compile(r"(?i)<(?s:.*?)(?<=<)COREF\s"),
}
# ...and these are lines that it has, each with a word that is quicker to look for.
_LINES = {
    "conll-ua": ("IDENTITY", re.compile(r"\n#[ \t]*global\.columns[ \t]*=.*\bIDENTITY\b")),
    "conll2012": ("begin document", re.compile(r"\n#[ \t]*begin document\b")),
    "conllu": ("", re.compile(r"\n(?:[0-9][-.0-9]*(?:\t[^\t\n]*){9}|#[ \t]*(?:newdoc|sent_id)\b)")),
}
# How files begin that are not read, with what to call them.
_UNREAD = {
    r"#FORMAT=WebAnno": "WebAnno TSV",
    r"T[0-9]+\t\S+ [0-9]+ [0-9]+": "brat standoff whose name does not end in .ann",
    r"ID\tText\tPronoun": "GAP's table of pronouns",
    r"<DOC DOCNO=": "OntoNotes' own .coref, not its CoNLL-2012 release",
    r"<(?s:.{0,200}?)(?<=<)xmi:XMI": "UIMA XMI",
    r'\{(?!.*"(?:doc_key|sentences|clusters)")".*\}[ \t]*\n': "JSON with no doc_key or sentences",
    r'\[\s*\{\s*"|\{[ \t]*\n\s*"': "JSON that is not one object on each line",
    r"version https://git-lfs": "a Git LFS pointer, not the file itself",
    "PK\x03\x04|BZh[1-9]1AY|.7zXZ\0": "an archive or an Office file",
    ".?\0.\0": "not UTF-8 text",
}
# Attributes, keys, brackets and tags that mark coreference in one format or another.
_NOTATION = re.compile(
    r'(?i)(?<=[\s|"])(?:[a-z_]{0,20}(?:coref|cluster|chain|mention|antecedent)\w{0,20}|entity(?:id)?)'
    r'(?:=|(?=": ?\[[^]]))|(?<=\s)\([0-9]+\)?(?=\t| [ _*-]|\r?\n)'
)
# A damaged file with one of these extensions goes to its reader, which says what is wrong.
_EXTENSIONS = {
    ".conllu": "conllu",
    ".conllua": "conll-ua",
    ".jsonl": "jsonlines",
    ".jsonlines": "jsonlines",
    ".coref": "inline",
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
    if any(re.match(sign, text) for sign in _UNREAD):
        return None
    for name, pattern in _OPENINGS.items():
        if pattern.match(text):
            return name
    for name, (word, pattern) in _LINES.items():
        if word in text and pattern.search("\n" + text):
            return name
    extension = suffix(path)
    if extension.endswith("conll"):
        return "conll2012"
    # A MUC document may have no mention, but ACE's texts look the same and are not documents.
    if extension != ".sgm" and re.match(r"(?is)\s*<DOC>.*<DOCNO>", text):
        return "muc"
    if extension == ".txt" and shows_chain(text):
        return "inline"
    if plain_name(path).lower().endswith((".apf.xml", ".rdc.xml")):
        return "ace"
    if plain_name(path).lower().endswith("_words.xml"):
        return "mmax2"
    return _EXTENSIONS.get(extension)


def describe(path: Path) -> tuple[str, str]:
    """What a file is that no reader takes, and the remedy."""
    text = opening_text(path).lstrip()
    if not text:
        return "empty", "fill or remove it"
    for sign, name in _UNREAD.items():
        if re.match(sign, text):
            return f"{name}, which is not read", REMEDY
    if suffix(path) == ".sgm":
        return "a text with no annotation", f"put {stem(path)}.apf.xml beside it"
    if suffix(path) in (".txt", ".md"):
        return "plain text, with no mentions marked", (
            "to find its chains, run `corefadapt resolve MODEL FILE --mentions detect -o OUTPUT`; "
            "if it is in the bracket notation, end its name in .coref"
        )
    return "in an unknown format", REMEDY


def unread_notation(path: Path) -> str | None:
    """The first sign of coreference in a file that gave no mentions."""
    found = _NOTATION.search(opening_text(path))
    return found[0] if found else None
