"""Reading MMAX2: a file of words, and a file of markables for each level of annotation."""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from corefadapt.data.document import Mention, Text
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import (
    Located,
    Mark,
    Notes,
    assemble,
    interned,
    join_pieces,
    such_as,
)
from corefadapt.data.formats.entities import components
from corefadapt.data.formats.textfile import BLANKS, fault, stem
from corefadapt.data.formats.xmlfile import Element, parse_xml

_SETS = ("coref_set", "coref_class", "coref_chain", "coref_id")
_POINTERS = ("anaphor_antecedent", "antecedent", "single_phrase_antecedent")
_MENTION_LEVELS = ("coref", "primmark", "phrase", "markable")
_SENTENCE_LEVELS = ("sentence", "sentences", "utterance")
_UNSET = ("", "empty", "none")
_LINK = re.compile(r"(?:\w+:)?(?:set|markable)_[0-9]")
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
    chains, borrowed = _chains(level, levels, notes)
    marks: list[Mark] = []
    for owner, markable in [*((level, markable) for markable in level.markables), *borrowed]:
        if _is_non_referring(markable) or markable.attributes.get("span") in non_referring:
            notes["non-referring markables, which are not mentions"] += 1
            continue
        key = f"{owner.name}:{markable.attributes['id']}"
        mention = _mention(owner.path, markable, positions)
        marks.append((mention, chains.get(key, key), _minimal(owner.path, markable, positions)))
    for other in levels:
        if other is not level and other.name not in _SENTENCE_LEVELS:
            unread = len(other.markables) - sum(owner is other for owner, _ in borrowed)
            notes[such_as("markables of other levels, which were not read", other.name)] += unread
    text = Text(words, _sentence_starts(levels, words, positions, notes))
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


def _chains(
    level: _Level, levels: list[_Level], notes: Notes
) -> tuple[dict[Hashable, Hashable], list[tuple[_Level, Element]]]:
    """The chain of each `level:id`, and the antecedents that lie on other levels."""
    _check_ids(level.path, level.markables)
    known = {f"{on.name}:{m.attributes.get('id')}": (on, m) for on in levels for m in on.markables}
    sets: list[tuple[Hashable, Hashable]] = []
    pointers: list[tuple[str, str]] = []
    queue = [key for key, (owner, _) in known.items() if owner is level]
    for key in queue:
        owner, markable = known[key]
        links = {n: v for n, v in markable.attributes.items() if v not in _UNSET and n != "id"}
        sets += [(key, ("set", links.pop(n))) for n in _SETS if n in links and owner is level]
        pointer = next((links.pop(name) for name in _POINTERS if name in links), None)
        for name in (name for name, value in links.items() if _LINK.match(value)):
            notes[such_as("links in attributes that are not read", name)] += 1
        if pointer is None:
            continue
        target = pointer if ":" in pointer else f"{owner.name}:{pointer}"
        if ";" in pointer or pointer.startswith("group") or "bridging" in links.get("type", ""):
            notes["pointers to split antecedents or for bridging, which are not identity"] += 1
            continue
        if target not in known:
            where = f"{pointer} at {owner.path.name}:{markable.line}"
            notes[such_as("dangling pointers", where)] += 1
        elif known[target][0] is not level and target not in queue:
            queue.append(target)
        pointers.append((key, target))
    chains = components(sets or pointers)
    if sets:
        notes["pointers from one set to another, which were not followed"] += sum(
            chains.get(key, key) != chains.get(target, target) for key, target in pointers
        )
    return chains, [pair for key, pair in known.items() if key in chains and pair[0] is not level]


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
    levels: list[_Level], words: tuple[str, ...], positions: dict[str, int], notes: Notes
) -> tuple[int, ...]:
    """From the sentence level, or after each full stop if there is none."""
    marked = [level for name in _SENTENCE_LEVELS for level in levels if level.name == name]
    if marked and marked[0].markables:
        _, path, markables = marked[0]
        starts = {_mention(path, markable, positions).start for markable in markables}
    else:
        notes["documents with no sentence level, which were split at full stops"] += 1
        starts = {index for index, word in enumerate(words[:-1], 1) if word in (".", "!", "?")}
    return tuple(sorted({0, *starts}))
