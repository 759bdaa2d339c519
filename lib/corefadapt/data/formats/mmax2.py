"""Reading MMAX2: a file of words, and a file of markables for each level of annotation."""

import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from corefadapt.data.document import Mention
from corefadapt.data.formats import companions
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, components, new_text
from corefadapt.data.formats.textfile import BLANKS, NO_WORDS, stem
from corefadapt.data.formats.xmlfile import Element, parse_xml

_SETS = ("coref_set", "coref_class", "coref_chain", "coref_id")
_POINTERS = ("anaphor_antecedent", "antecedent", "single_phrase_antecedent")
_MENTION_LEVELS = ("coref", "primmark", "phrase", "markable")
_SENTENCE_LEVELS = ("sentence", "sentences", "utterance")
_UNSET = ("", "empty", "none")
_LINK = re.compile(r"(?:\w+:)?(?:set|markable)_[0-9]")
_LEVEL_ENDING = "_level.xml"

# The markables of each level, by its name.
_Levels = dict[str, list[Element]]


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
    if not (elements := _by_id(root.all("word"))):
        raise root.blame(NO_WORDS)
    words = [element.text.strip(BLANKS) or "_" for element in elements.values()]
    positions = {key: index for index, key in enumerate(elements)}
    levels = _levels(path, name)
    if (level := _mention_level(levels)) is None:
        raise root.blame(
            f"no level of {name} has chains; put {name}_coref_level.xml in this folder or in a "
            "folder `markables` beside it"
        )
    own = {f"{level}:{key}": markable for key, markable in _by_id(levels[level]).items()}
    others = {f"{on}:{m.get('id')}": m for on in levels if on != level for m in levels[on]}
    non_referring = {m.get("span") for m in others.values() if _is_non_referring(m)}
    chains = _chains(own, others, notes)
    borrowed = {key: markable for key, markable in others.items() if key in chains}
    marks = []
    for key, markable in (own | borrowed).items():
        if _is_non_referring(markable) or markable.get("span") in non_referring:
            notes["non-referring markables, which are not mentions"] += 1
            continue
        mention, minimal = _mention(markable, "span", positions), None
        if markable.get("min_ids") not in _UNSET:
            minimal = _mention(markable, "min_ids", positions)[:2]
        marks.append(Mark(mention, chains.get(key, key), minimal))
    for other, markables in levels.items():
        if other not in (level, *_SENTENCE_LEVELS):
            unread = len(markables) - sum(key.startswith(f"{other}:") for key in borrowed)
            notes["markables of other levels, which were not read", other] += unread
    if sentences := next((levels[name] for name in _SENTENCE_LEVELS if name in levels), []):
        starts = [_mention(markable, "span", positions).start for markable in sentences]
    else:
        notes["documents with no sentence level, which were split at full stops"] += 1
        starts = [index for index, word in enumerate(words, 1) if word in (".", "!", "?")]
    yield root.line, assemble(name, "", new_text(words, starts), marks, notes)


def _by_id(elements: Iterable[Element]) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in elements:
        if not (key := element.get("id")) or key in found:
            raise element.blame(f"the id is missing or repeated; give each {element.tag} its own")
        found[key] = element
    return found


def _nearby(folder: Path) -> Iterator[Path]:
    """Where a project keeps its other files, nearest first."""
    parent = folder.resolve().parent
    yield folder
    for base in (folder, parent, *companions.sub_folders(parent)):
        for name in ("markables", "basedata"):
            if found := companions.named(base, name):
                yield found
    yield parent


def _levels(path: Path, name: str) -> _Levels:
    # The levels of a document `a_b` also start with `a_`.
    longer = tuple(
        rest.removesuffix("words.xml")
        for rest in companions.starting_with(path.parent, f"{name}_")
        if rest.endswith("_words.xml")
    )
    for folder in _nearby(path.parent):
        levels = {
            rest.removesuffix(_LEVEL_ENDING): list(parse_xml(file).all("markable"))
            for rest, file in companions.starting_with(folder, f"{name}_").items()
            if rest.endswith(_LEVEL_ENDING) and not rest.startswith(longer)
        }
        if levels:
            return levels
    return {}


def _mention_level(levels: _Levels) -> str | None:
    """The level with a set attribute, else with pointers, else with a usual name."""
    usual = [name for name in _MENTION_LEVELS if name in levels]
    for attributes in (_SETS, _POINTERS):
        for name in [*usual, *levels]:
            if any(key in markable.attributes for markable in levels[name] for key in attributes):
                return name
    return usual[0] if usual else None


def _is_non_referring(markable: Element) -> bool:
    return markable.get("reference") == "non_referring"


def _chains(own: dict[str, Element], others: dict[str, Element], notes: Notes) -> dict:
    """The chain of each `level:id` of our own, and of their antecedents on other levels."""
    sets: list[tuple[str, Hashable]] = []
    pointers: list[tuple[str, str]] = []
    known, queue = own | others, list(own)
    for key in queue:
        markable = known[key]
        links = {n: v for n, v in markable.attributes.items() if v not in _UNSET and n != "id"}
        sets += [(key, ("set", links.pop(n))) for n in _SETS if n in links and key in own]
        pointer = next((links.pop(name) for name in _POINTERS if name in links), None)
        for name in (name for name, value in links.items() if _LINK.match(value)):
            notes["links in attributes that are not read", name] += 1
        if pointer is None:
            continue
        target = pointer if ":" in pointer else f"{key.partition(':')[0]}:{pointer}"
        if ";" in pointer or pointer.startswith("group") or "bridging" in links.get("type", ""):
            notes["pointers to split antecedents or for bridging, which are not identity"] += 1
            continue
        if target not in known:
            notes["dangling pointers", f"{pointer} at {markable.path.name}:{markable.line}"] += 1
        elif target in others and target not in queue:
            queue.append(target)
        pointers.append((key, target))
    chains = components(sets or pointers)
    if sets:
        notes["pointers from one set to another, which were not followed"] += sum(
            chains.get(key, key) != chains.get(target, target) for key, target in pointers
        )
    return chains


def _mention(markable: Element, attribute: str, positions: dict[str, int]) -> Mention:
    """Read `word_3`, `word_3..word_7`, or such pieces joined by commas."""
    pieces = []
    for piece in markable.get(attribute).split(","):
        first, _, last = piece.strip().partition("..")
        start, end = positions.get(first), positions.get(last or first)
        if start is None or end is None or start > end:
            raise markable.blame(
                f"the {attribute} {piece[:60]!r} is out of range; give ids from the words file, "
                "the earlier first"
            )
        pieces.append((start, end + 1))
    return Mention.covering(pieces)
