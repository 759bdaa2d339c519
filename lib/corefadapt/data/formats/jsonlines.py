"""The jsonlines of e2e-coref: one document a line, with spans whose ends are inclusive.

Extra keys hold what it cannot.
"""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

from corefadapt.data.document import Document, Mention, Span, Text, renumber
from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, new_text
from corefadapt.data.formats.jsonlines_layouts import (
    OF_CLUSTERS,
    lists,
    strings,
    to_usual,
    whole_numbers,
)
from corefadapt.data.formats.textfile import BLANKS, NO_WORDS, fault, numbered_lines
from corefadapt.errors import CorefAdaptError

_READ = ("sentences", "clusters", "speakers", "entity_tags", *OF_CLUSTERS)
_OFFSETS = ("word_offsets", "cluster_offsets")
_PIECE_MAPS = ("subtoken_map", "sentence_map")
_PIECE_MARK = re.compile(r"^(?:##|Ġ|▁)|^(?:\[CLS\]|\[SEP\]|</?s>)$")


def read(path: Path, notes: Notes, *, as_key: bool = False) -> Located:
    """The documents of a file, one at a time. Predictions win over gold chains, unless `as_key`."""
    chosen = set()
    for number, line in numbered_lines(path):
        if not line.strip(BLANKS):
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise fault(
                path,
                number,
                f"not JSON ({getattr(error, 'msg', 'too deep or too long')}); write each "
                "document as one object on one line",
            ) from error
        try:
            document, key = _parse(record, notes, as_key)
            chosen.add(key)
            if len(chosen) > 1:
                raise CorefAdaptError("only some documents have predictions; give them to all")
        except CorefAdaptError as error:
            raise fault(path, number, str(error)) from error
        yield number, document


def from_record(record: dict[str, Any]) -> Document:
    """The document that one JSON object of a `.jsonl` file stands for."""
    notes = Notes()
    document, _ = _parse(record, notes, as_key=False)
    notes.report(document.name or "text")
    return document if document.name else replace(document, name="text", stand_in_name="text")


def _parse(given: object, notes: Notes, as_key: bool) -> tuple[Document, str]:
    """The document of an object in any of the layouts, and the key that held its chains."""
    if not isinstance(given, dict):
        raise CorefAdaptError("not a JSON object; write each document as one object on one line")
    record = dict(given)
    key = to_usual(record, notes, as_key)
    text, owners = _text(record, notes)
    name, domain, split = (_label(record.get(key)) for key in ("doc_key", "domain", "split"))
    strings([name, domain, split], "doc_key")
    flags = {flag: record[flag] for flag in ("done", "drafted") if flag in record}
    for flag, value in flags.items():
        if not isinstance(value, bool):
            given = json.dumps(value)[:40]
            raise CorefAdaptError(f'"{flag}" is {given}; write true or false, without quotes')
    return assemble(name, domain, text, _marks(record, owners), notes, split=split, **flags), key


def _text(record: dict, notes: Notes) -> tuple[Text, Sequence[int]]:
    """The text, and the word that owns each of the items which the spans count."""
    words = strings(_flat(record, "sentences"), "sentences")
    if not words:
        raise CorefAdaptError(NO_WORDS)
    starts = list(accumulate(map(len, record["sentences"])))
    voices = [str(s) if type(s) is int else s or "" for s in _flat(record, "speakers")]
    speakers = _one_each(["" if s in ("-", "_") else s for s in voices], "speakers", words, "words")
    tags = _one_each(_flat(record, "entity_tags"), "entity_tags", words, "words")
    owners: Sequence[int] = range(len(words))
    used: tuple[str, ...] = _READ
    if _has_map(record, "subtoken_map", len(words)):
        notes["documents of word pieces, which were joined into words"] += 1
        owners, used = renumber(record["subtoken_map"]), _READ + _PIECE_MAPS
        words, firsts = _joined(words, owners)
        speakers, tags = ([values[i] for i in firsts] for values in (speakers, tags))
        starts = [owners[start] for start in starts if start < len(owners)]
        if _has_map(record, "sentence_map", len(owners)):
            sentences = [record["sentence_map"][first] for first in firsts]
            starts = [i for i, (a, b) in enumerate(pairwise(sentences), 1) if a != b]
    elif words[0] in ("[CLS]", "<s>") and words[-1] in ("[SEP]", "</s>"):
        raise CorefAdaptError('these are word pieces; give words, or a "subtoken_map" entry each')
    notes['empty words, which were read as "_"'] += words.count("")  # They count in MuDoCo's spans.
    words = [word or "_" for word in words]
    text = new_text(words, starts, speakers, tags)
    with suppress(KeyError, TypeError, ValueError, OverflowError):  # A misfit is noted below.
        original = record["text"]
        offsets = tuple((int(start), int(end)) for start, end in record["word_offsets"])
        edges = [0, *chain.from_iterable(offsets), len(original)]
        if [original[start:end] for start, end in offsets] == words and edges == sorted(edges):
            strings([original], "text")
            text, used = replace(text, original=original, offsets=offsets), used + _OFFSETS
    if unread := [k for k, v in record.items() if k not in used and type(v) in (list, dict) and v]:
        notes["documents with annotation that was not read", ascii(unread[0])] += 1
    return text, owners


def _flat(record: dict, key: str) -> list:
    return list(chain.from_iterable(lists(record.get(key) or [], key)))


def _one_each(values: Any, key: str, items: list, unit: str) -> list[str]:
    """The strings of a key that has one for each of some items, or else has none."""
    if values in (None, []):
        return [""] * len(items)
    if isinstance(values, list) and None in values:
        values = [value or "" for value in values]
    if len(strings(values, key)) != len(items):
        raise CorefAdaptError(
            f'"{key}" has {len(values)} entries for {len(items)} {unit}; give one each, "" for none'
        )
    return values


def _has_map(record: dict, key: str, count: int) -> bool:
    """Whether the key gives each of so many pieces a number, in order."""
    values = record.get(key)
    fits = isinstance(values, list) and len(values) == count and set(map(type, values)) == {int}
    return fits and values == sorted(record[key])


def _joined(pieces: list[str], owners: Sequence[int]) -> tuple[list[str], list[int]]:
    """The words that the pieces spell, and the first piece of each that is not a mere mark."""
    words, firsts = [""] * (owners[-1] + 1), [0] * (owners[-1] + 1)
    for index, (piece, owner) in enumerate(zip(pieces, owners, strict=True)):
        if not words[owner]:
            firsts[owner] = index
        words[owner] += _PIECE_MARK.sub("", piece)
    return words, firsts


def _label(value: object) -> str:
    """A domain or a split, which may be a number. pandas writes 3 as 3.0, and none as NaN."""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    return str(value) if isinstance(value, str | int) else ""


def _span(value: Any, owners: Sequence[int]) -> Span:
    """The words of a span whose items, words or pieces, belong to these `owners`."""
    count = len(owners)
    first, last = whole_numbers(value, "first word", "last word")
    if not 0 <= first <= last < count:
        raise CorefAdaptError(
            f"the span {value} is out of range; words count from 0 to {count - 1} through the "
            "document, and the end is inclusive"
        )
    return owners[first], owners[last] + 1


def _marks(record: dict, owners: Sequence[int]) -> list[Mark]:
    """The mentions. `mention_details` holds what a span cannot."""
    details = record.get("mention_details", [])
    if not isinstance(details, list) or not all(isinstance(item, dict) for item in details):
        raise CorefAdaptError('"mention_details" is not a list of objects; correct it')
    by_place = {str(item.get("mention")).replace(".0", ""): item for item in details}
    clusters, marks = lists(record["clusters"], "clusters"), []
    types = _one_each(record.get("cluster_types"), "cluster_types", clusters, "clusters")
    names = _one_each(record.get("cluster_names"), "cluster_names", clusters, "clusters")
    for label, cluster in enumerate(clusters):
        for index, span in enumerate(cluster):
            item = by_place.get(str([label, index]), {}) if details else {}
            mention = Mention(*_span(span, owners))
            if item and (pieces := lists(item.get("pieces", []), "pieces")):
                mention = Mention.covering(_span(piece, owners) for piece in pieces)
            minimal = _span(item["minimal"], owners) if "minimal" in item else None
            optional = bool(item.get("optional"))
            marks.append(Mark(mention, label, minimal, optional, types[label], names[label]))
    return marks


def render(documents: Iterable[Document], notes: Notes) -> Iterator[str]:
    """One line for each document."""
    for document in documents:
        notes["discontinuous mentions, which other jsonlines readers will see unbroken"] += sum(
            bool(mention.gaps) for mention in document.mentions
        )
        # ASCII escapes keep U+2028 from splitting the line in other people's readers.
        yield json.dumps(to_record(document)) + "\n"


def to_record(document: Document) -> dict[str, Any]:
    """The JSON object that stands for a document in a `.jsonl` file. It holds no syntax."""
    text, chains = document.text, document.chains()
    fields = {
        "doc_key": document.name,
        "domain": document.domain,
        "split": document.split,
        "sentences": _by_sentence(text, text.words),
        "speakers": _by_sentence(text, [s or "-" for s in text.speakers or [""] * len(text.words)]),
        "entity_tags": _by_sentence(text, text.entity_tags) if text.entity_tags else [],
        "clusters": [[[m.start, m.end - 1] for m in chain] for chain in chains],
        "mention_details": list(_details(document, chains)),
    }
    record: dict[str, Any] = {k: value for k, value in fields.items() if value or k == "clusters"}
    for key, values in ("cluster_types", document.types), ("cluster_names", document.names):
        if any(values):
            record[key] = list(document.by_chain(values).values())
    flags = {"done": document.done, "drafted": document.drafted}
    record |= {key: flag for key, flag in flags.items() if flag is not None}
    if text.original:
        record["text"] = text.original
        record["word_offsets"] = list(map(list, text.offsets))
        record["cluster_offsets"] = [[list(text.characters(m)) for m in chain] for chain in chains]
    return record


def _by_sentence(text: Text, values: Sequence[str]) -> list[list[str]]:
    return [list(values[start:end]) for start, end in text.sentences()]


def _details(document: Document, chains: list[list[Mention]]) -> Iterator[dict]:
    """What a span cannot hold, for each mention that has any."""
    places = {m: [n, place] for n, chain in enumerate(chains) for place, m in enumerate(chain)}
    optional = set(document.optional)
    for index, mention in enumerate(document.mentions):
        item: dict[str, object] = {}
        if mention.gaps:
            item["pieces"] = [[start, end - 1] for start, end in mention.pieces()]
        if document.minimal_spans and (minimal := document.minimal_spans[index]):
            item["minimal"] = [minimal[0], minimal[1] - 1]
        if index in optional:
            item["optional"] = True
        if item:
            yield {"mention": places[mention], **item}
