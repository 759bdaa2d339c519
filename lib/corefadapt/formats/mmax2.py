"""Reading MMAX2: a file of words, and a file of markables for each level of annotation."""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from corefadapt.document import Mention, Text
from corefadapt.formats import companions
from corefadapt.formats.assemble import Located, Mark, Notes, assemble, interned, join_pieces
from corefadapt.formats.links import components
from corefadapt.formats.textfile import BLANKS, fault, plain_name, stem
from corefadapt.formats.xmlfile import Element, parse_xml

_SETS = ("coref_set", "coref_class", "coref_chain", "coref_id")
_POINTERS = ("anaphor_antecedent", "antecedent", "single_phrase_antecedent")
_MENTION_LEVELS = ("coref", "primmark", "phrase", "markable")
_SENTENCE_LEVELS = ("sentence", "sentences", "utterance")
_UNSET = ("", "empty", "none")
_LEVEL_ENDING = "_level.xml"


class _Level(NamedTuple):
    name: str
    path: Path
    markables: list[Element]


def words_of(project: Path) -> Path | None:
    """The words file that a `.mmax` project names."""
    element = parse_xml(project).first("words")
    name = element.text.strip() if element else ""
    found = (companions.named(folder, name) for folder in _nearby(project.parent))
    return next(filter(None, found), None)


def read(path: Path, notes: Notes) -> Located:
    """The one document of a words file and its levels."""
    name = re.sub(r"(?i)_words$", "", stem(path))
    root = parse_xml(path)
    words, positions = _words(path, root)
    levels = _levels(path, name)
    level = _mention_level(levels)
    if level is None:
        raise fault(
            path,
            root.line,
            f"no level of {name} has chains; put {name}_coref_level.xml in this folder or in a "
            "folder `markables` beside it",
        )
    non_referring = {
        markable.attributes.get("span")
        for other in levels
        for markable in other.markables
        if _is_non_referring(markable) and other is not level
    }
    chains = _chains(level, notes)
    marks: list[Mark] = [
        (
            _mention(level.path, markable, positions),
            chains.get(markable.attributes["id"], markable.attributes["id"]),
            _minimal(level.path, markable, positions),
        )
        for markable in level.markables
        if not _is_non_referring(markable) and markable.attributes.get("span") not in non_referring
    ]
    text = Text(words, _sentence_starts(levels, words, positions))
    yield root.line, assemble(name, "", text, marks, notes)


def _words(path: Path, root: Element) -> tuple[tuple[str, ...], dict[str, int]]:
    elements = list(root.all("word"))
    if not elements:
        raise fault(path, root.line, "the document here has no words; add some or remove it")
    _check_ids(path, elements)
    words = interned(element.text.strip(BLANKS) or "_" for element in elements)
    return words, {element.attributes["id"]: index for index, element in enumerate(elements)}


def _check_ids(path: Path, elements: list[Element]) -> None:
    seen = {""}
    for element in elements:
        if (key := element.attributes.get("id", "")) in seen:
            raise fault(
                path,
                element.line,
                f"the id is missing or repeated; give each {element.tag} its own",
            )
        seen.add(key)


def _nearby(folder: Path) -> Iterator[Path]:
    """Where a project keeps its other files, nearest first."""
    parent = folder.resolve().parent
    yield folder
    for base in (folder, parent, *companions.sub_folders(parent)):
        for name in ("markables", "basedata"):
            if found := companions.named(base, name):
                yield found
    yield parent


def _levels(path: Path, name: str) -> list[_Level]:
    # The levels of a document `a_b` also start with `a_`.
    longer = tuple(
        rest.removesuffix("words.xml")
        for rest in companions.starting_with(path.parent, f"{name}_")
        if rest.endswith("_words.xml")
    )
    for folder in _nearby(path.parent):
        levels = [
            _Level(rest.removesuffix(_LEVEL_ENDING), file, list(parse_xml(file).all("markable")))
            for rest, file in companions.starting_with(folder, f"{name}_").items()
            if rest.endswith(_LEVEL_ENDING) and not rest.startswith(longer)
        ]
        if levels:
            return levels
    return []


def _mention_level(levels: list[_Level]) -> _Level | None:
    """The level with a set attribute, else with pointers, else with a usual name."""
    usual = [level for name in _MENTION_LEVELS for level in levels if level.name == name]
    for attributes in (_SETS, _POINTERS):
        for level in usual + levels:
            if any(
                key in markable.attributes for markable in level.markables for key in attributes
            ):
                return level
    return usual[0] if usual else None


def _is_non_referring(markable: Element) -> bool:
    return markable.attributes.get("reference") == "non_referring"


def _chains(level: _Level, notes: Notes) -> dict[Hashable, Hashable]:
    _check_ids(level.path, level.markables)
    by_id = {markable.attributes["id"]: markable for markable in level.markables}
    links: list[tuple[Hashable, Hashable]] = [
        (key, ("set", markable.attributes[name]))
        for key, markable in by_id.items()
        for name in _SETS
        if markable.attributes.get(name, "") not in _UNSET
    ]
    if links:
        return components(links)
    for key, markable in by_id.items():
        pointer = next((markable.attributes[n] for n in _POINTERS if n in markable.attributes), "")
        target = pointer.removeprefix(f"{level.name}:")
        if target in _UNSET or "bridging" in markable.attributes.get("type", ""):
            continue
        if target not in by_id:
            if ";" in target or ":" in target:
                notes["pointers to split antecedents, which are not identity"] += 1
                continue
            where = f"{plain_name(level.path)}:{markable.line}"
            notes[f"dangling pointer to {target} at {where}"] += 1
        links.append((key, target))
    return components(links)


def _mention(
    path: Path, markable: Element, positions: dict[str, int], attribute: str = "span"
) -> Mention:
    """Read `word_3`, `word_3..word_7`, or such pieces joined by commas."""
    pieces = []
    for piece in markable.attributes.get(attribute, "").split(","):
        first, _, last = piece.strip().partition("..")
        start, end = positions.get(first), positions.get(last or first)
        if start is None or end is None or start > end:
            raise fault(
                path,
                markable.line,
                f"the {attribute} {piece[:60]!r} is out of range; give ids from the words file, "
                "the earlier first",
            )
        pieces.append((start, end + 1))
    return join_pieces(pieces)


def _minimal(path: Path, markable: Element, positions: dict[str, int]) -> tuple[int, int] | None:
    if markable.attributes.get("min_ids", "") in _UNSET:
        return None
    return _mention(path, markable, positions, "min_ids")[:2]


def _sentence_starts(
    levels: list[_Level], words: tuple[str, ...], positions: dict[str, int]
) -> tuple[int, ...]:
    """From the sentence level, or after each full stop if there is none."""
    marked = [level for name in _SENTENCE_LEVELS for level in levels if level.name == name]
    if marked and marked[0].markables:
        _, path, markables = marked[0]
        starts = {_mention(path, markable, positions).start for markable in markables}
    else:
        starts = {index for index, word in enumerate(words[:-1], 1) if word in (".", "!", "?")}
    return tuple(sorted({0, *starts}))
