"""What the folders of a corpus say: which files to read, and each document's domain and split."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from corefadapt.data.formats import brat, craft
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.detection import REMEDY, describe, detect, is_stray
from corefadapt.data.formats.textfile import plain_name, stem
from corefadapt.errors import CorefAdaptError

_SPLITS = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "development": "dev",
    "devtest": "dev",
    "eval": "dev",
    "test": "test",
}
# From most to least checked. A release has the same documents in several of them.
_ACE_PASSES = ("timex2norm", "adj", "fp1", "fp2")
# The folder that is the domain, where ACE and OntoNotes have it.
_DOMAIN_FOLDERS = {
    "ace": r".*/(bc|bn|cts|nw|un|wl|bnews|npaper|nwire)(?:/[^/]*)?$",
    "conll2012": r".*/english/annotations/([^/]+)",
}
_OTHER_LANGUAGES = {"arabic", "chinese"}
_ANNOTATION_ENDING = re.compile(r"(\.apf|\.sgm\.tmx\.rdc|_words)?\.xml$|\.ann$")
# What a system leaves in a folder, and nobody would miss.
_LITTER = (".git", ".DS_Store", "._", "__MACOSX", "Thumbs.db", "desktop.ini", ".stats_cache")
_PACKAGING = {*_SPLITS, *_ACE_PASSES, "data", "basedata", "mmax", "conll", "conllu"}
_ONTONOTES_NAME = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/")
_MUDOCO_FILE = re.compile(r"mudoco_([a-z]+)\.json\.")


def corpus_files(root: Path, notes: Notes) -> list[tuple[Path, str]]:
    """The files to read under a folder, each with its format. The notes count all the others."""
    paths = _without_craft_layers(files_under(root), notes)
    formats = {path: detect(path) for path in paths if not is_stray(path) and path.is_file()}
    found = {path: name for path, name in formats.items() if name}
    if not found:
        first = min(formats, key=lambda path: "unknown" in describe(path)[0], default=None)
        cause = "; {} is {}; {}".format(first.name, *describe(first)) if first else f"; {REMEDY}"
        raise CorefAdaptError(f"{root}: the folder has no corpus file{cause}")
    standoff = {
        _ANNOTATION_ENDING.sub("", plain_name(path).lower())
        for path, name in found.items()
        if name in ("ace", "mmax2", "brat")
    }
    for path in paths:
        if path not in found and not (standoff and _is_companion(path, standoff)):
            kind = describe(path)[0] if path in formats else "hidden, a copy, a README or the like"
            notes[f"files skipped as {kind.removeprefix('in ')}", path.relative_to(root)] += 1
    repeats = dict(_repeats(found, root))
    notes.update(f"{kind}, which were skipped" for kind in repeats.values())
    return [(path, name) for path, name in found.items() if path not in repeats]


def _is_companion(path: Path, documents: set[str]) -> bool:
    """Whether a file is part of one of these standoff documents, or of their project."""
    name = plain_name(path).lower()
    if name.endswith("_level.xml"):
        return any(name[: bar.start()] in documents for bar in re.finditer("_", name))
    if name.endswith(".txt"):
        return brat.annotation_of(path) is not None
    if name.endswith((".sgm", ".mmax")):
        return name.rpartition(".")[0] in documents
    return name.endswith((".dtd", ".xsl", ".conf", "common_paths.xml"))


def files_under(root: Path) -> list[Path]:
    """Every file, through linked folders. Hidden folders are listed, and not entered."""

    def refuse(error: OSError) -> None:
        raise CorefAdaptError(f"{error.filename}: cannot read ({error.strerror}); check the folder")

    paths = []
    visited = set()
    for folder, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        hidden = [name for name in folders if name.startswith((".", "__MACOSX"))]
        folders[:] = sorted(set(folders) - set(hidden))
        paths += [Path(folder, n) for n in sorted(names + hidden) if not n.startswith(_LITTER)]
    return paths


def _without_craft_layers(paths: list[Path], notes: Notes) -> list[Path]:
    """Of a CRAFT checkout keep the chains, whose reader finds the texts and words for itself."""
    folders = {path.parent for path in paths}
    tops = {folder.parent.parent for folder in folders if folder.match(craft.CHAINS)}
    inside = {folder for folder in folders if tops.intersection((folder, *folder.parents))}
    chains = {top / craft.CHAINS for top in tops}
    used = {top / part for top in tops for part in (craft.TEXTS, craft.TREES, craft.SPLITS)}
    unread = inside - chains - used
    notes["files of CRAFT's other layers, which were skipped"] += sum(
        path.parent in unread for path in paths
    )
    return [path for path in paths if path.parent in chains or path.parent not in inside]


def _repeats(found: dict[Path, str], root: Path) -> Iterator[tuple[Path, str]]:
    """The second copies and other languages that OntoNotes, ACE and ARRAU ship, with the kind."""
    names = {(path.parent, plain_name(path).lower()) for path in found}
    gold = {(folder, name.rpartition(".")[0]) for folder, name in names if "gold_conll" in name}
    folders = {folder for folder, _ in names}
    parts = {path: {part.lower() for part in _folders_between(path, root)} for path in found}
    every_part = set().union(*parts.values())
    has_rst = any(part.startswith("rst") for part in every_part)
    for path, file_format in found.items():
        name, folder = plain_name(path).lower(), path.parent
        if name.endswith("auto_conll") and (folder, name.rpartition(".")[0]) in gold:
            yield path, "auto_conll files beside gold ones"
        elif file_format == "ace" and folder.name in _ACE_PASSES:
            better = _ACE_PASSES[: _ACE_PASSES.index(folder.name)]
            if any(folder.with_name(other) in folders for other in better):
                yield path, "files of ACE's earlier annotation passes"
        released = file_format == "ace" or name.endswith("_conll")
        if released and "english" in every_part and parts[path] & _OTHER_LANGUAGES:
            yield path, "Arabic and Chinese files beside the English ones"
        if has_rst and "vpc" in parts[path] and file_format in ("mmax2", "conll_ua", "conll2012"):
            yield path, "files of ARRAU's VPC that repeat part of RST"


def domain_of(path: Path, root: Path, name: str, file_format: str) -> str:
    """The domain of a document whose file does not state one.

    In order: the corpus's usual layout, the sub-folder, and the name of what was asked for.
    """
    usual, parent = _DOMAIN_FOLDERS.get(file_format), path.absolute().parent.as_posix().lower()
    in_folders = re.match(usual, parent) if usual else None
    if found := _MUDOCO_FILE.match(path.name) or in_folders or _ONTONOTES_NAME.match(name):
        return found[1]
    # A language is the domain only where no other folder is.
    for folder in sorted(_folders_between(path, root), key=lambda name: name.lower() == "english"):
        if folder.lower() not in _PACKAGING:
            return folder
    if file_format == "conll_ua" and "/" in name[1:]:
        return name.lstrip("/").partition("/")[0]
    return (root.resolve().name or "all") if root.is_dir() else stem(root).split(".")[0] or "all"


def _folders_between(path: Path, root: Path) -> tuple[str, ...]:
    return path.relative_to(root).parts[:-1] if path.is_relative_to(root) else ()


def split_of(path: Path, root: Path) -> str:
    """The split that the folders or the file's name give, if any."""
    # As in `train.english.jsonlines` and `en_gum-corefud-train.conllu`, but not `night-train`.
    for word in (*_folders_between(path, root), *re.split(r"\.|ud-", path.name)):
        if word.lower() in _SPLITS:
            return _SPLITS[word.lower()]
    return ""
