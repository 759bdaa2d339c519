"""Reading the jsonlines of e2e-coref: one document a line, with spans whose ends are inclusive."""

import json
import math
import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

from corefadapt.data.document import Document, Mention, Span, Text, renumber
from corefadapt.data.formats.assemble import (
    Located,
    Mark,
    Notes,
    assemble,
    interned,
    join_pieces,
    per_word,
    report,
    such_as,
)
from corefadapt.data.formats.jsonlines_layouts import (
    from_fastcoref,
    from_preco,
    lists,
    whole_numbers,
)
from corefadapt.data.formats.textfile import BLANKS, fault, numbered_lines, stem
from corefadapt.errors import CorefAdaptError

_PREDICTED = re.compile(r"(pred|sys)[a-z]*_clusters|clusters_(pred|sys)[a-z]*")
# These describe the chains under `clusters`, and no others.
_OF_CLUSTERS = ("mention_details", "cluster_types", "cluster_names")
_READ = ("sentences", "clusters", "speakers", "entity_tags", *_OF_CLUSTERS)
_OFFSETS = ("word_offsets", "cluster_offsets")
_PIECE_MAPS = ("subtoken_map", "sentence_map")
_PIECE_MARK = re.compile(r"^(?:##|Ġ|▁)|^(?:\[CLS\]|\[SEP\]|</?s>)$")


def read(path: Path, notes: Notes, *, as_key: bool = False) -> Located:
    """The documents of a file, one at a time. Predictions win over gold chains, unless `as_key`."""
    chosen, count = set(), 0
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
        count += 1
        try:
            stand_in = f"{stem(path)}-{count}" if count > 1 else stem(path)
            document, key = _parse(record, stand_in, notes, as_key)
            chosen.add(key)
            if len(chosen) > 1:
                raise CorefAdaptError("only some documents have predictions; give them to all")
        except CorefAdaptError as error:
            raise fault(path, number, str(error)) from error
        yield number, document


def from_record(record: dict[str, Any]) -> Document:
    """The document that one JSON object of a `.jsonl` file stands for."""
    notes = Notes()
    document, _ = _parse(record, "text", notes, as_key=False)
    report(notes, document.name)
    return document


def _parse(given: object, stand_in: str, notes: Notes, as_key: bool) -> tuple[Document, str]:
    """The document of an object in any of the layouts, and the key that held its chains."""
    if not isinstance(given, dict):
        raise CorefAdaptError("not a JSON object; write each document as one object on one line")
    record = dict(given)
    is_preco = {"sentences", "mention_clusters"} <= set(record) and "clusters" not in record
    if is_preco:
        record = from_preco(record)
    key = _choose_chains(record, notes, as_key)
    is_fastcoref = "clusters" in record and _is_unsplit(record)
    if is_fastcoref:
        record = from_fastcoref(record, notes)
    if (is_preco or is_fastcoref) and "doc_key" not in record:
        if "id" not in record:
            document = _document(record | {"doc_key": stand_in}, notes)
            return replace(document, stand_in_name=stand_in), key
        record["doc_key"] = record["id"]
    return _document(record, notes), key


def _is_unsplit(record: dict) -> bool:
    """Beside our offsets or some other list of words, `text` is not what the spans count."""
    keys = set(record)
    return bool(keys & {"text", "tokens"}) and not keys & {"sentences", "words", "word_offsets"}


def _choose_chains(record: dict, notes: Notes, as_key: bool) -> str:
    """Put the chains to read under `clusters`, where e2e-coref's output has the gold ones."""
    predicted = next(filter(_PREDICTED.fullmatch, record), None)
    if predicted is None or (as_key and "clusters" in record):
        return "clusters"
    notes[f'documents whose chains were read from "{predicted}", and not from "clusters"'] += 1
    record["clusters"] = record.pop(predicted)
    record.update({key: [] for key in _OF_CLUSTERS}, done=False, drafted=True)
    return predicted


def _document(record: dict, notes: Notes) -> Document:
    for key in ("doc_key", "sentences", "clusters"):
        if key not in record:
            raise CorefAdaptError(
                f'the key "{key}" is missing; a document needs doc_key, sentences and clusters'
            )
    name = record["doc_key"]
    if type(name) not in (str, int) or name == "":
        raise CorefAdaptError('"doc_key" is not a name; give a string')
    words = _flat(record, "sentences")
    if not words:
        raise CorefAdaptError("the document here has no words; add some or remove it")
    lengths = [len(sentence) for sentence in record["sentences"] if sentence]
    starts = list(accumulate(lengths[:-1], initial=0))
    speakers = ["" if s in ("-", "_") else s for s in _per_word(record, "speakers", len(words))]
    tags = _per_word(record, "entity_tags", len(words))
    owners: Sequence[int] = range(len(words))
    used: tuple[str, ...] = _READ
    if _has_map(record, "subtoken_map", len(words)):
        notes["documents of word pieces, which were joined into words"] += 1
        owners, used = renumber(record["subtoken_map"]), _READ + _PIECE_MAPS
        words, firsts = _joined(words, owners)
        speakers, tags = ([values[i] for i in firsts if values] for values in (speakers, tags))
        starts = sorted({owners[start] for start in starts})
        if _has_map(record, "sentence_map", len(owners)):
            sentences = [record["sentence_map"][first] for first in firsts]
            starts = [0, *(i for i, (a, b) in enumerate(pairwise(sentences), 1) if a != b)]
    elif words[0] in ("[CLS]", "<s>") and words[-1] in ("[SEP]", "</s>"):
        raise CorefAdaptError('these are word pieces; give words, or a "subtoken_map" entry each')
    notes['empty words, which were read as "_"'] += words.count("")  # They count in MuDoCo's spans.
    words = [word or "_" for word in words]
    text = Text(interned(words), tuple(starts), per_word(speakers), entity_tags=per_word(tags))
    with suppress(KeyError, TypeError, ValueError, OverflowError):  # A misfit is noted below.
        original = record["text"]
        offsets = tuple((int(start), int(end)) for start, end in record["word_offsets"])
        edges = [0, *chain.from_iterable(offsets), len(original)]
        if [original[start:end] for start, end in offsets] == words and edges == sorted(edges):
            _check_unicode([original])
            text, used = replace(text, original=original, offsets=offsets), used + _OFFSETS
    if unread := [k for k, v in record.items() if k not in used and type(v) in (list, dict) and v]:
        notes[such_as("documents with annotation that was not read", ascii(unread[0]))] += 1
    marks, optional = _marks(record, owners)
    domain, split = (_label(record.get(key)) for key in ("domain", "split"))
    _check_unicode([str(name), domain, split])
    types, names = (_per_cluster(record, key) for key in ("cluster_types", "cluster_names"))
    document = assemble(
        str(name),
        domain,
        text,
        marks,
        notes,
        optional=optional,
        split=split,
        types=types,
        names=names,
    )
    return replace(document, done=_flag(record, "done"), drafted=_flag(record, "drafted"))


def _flag(record: dict, key: str) -> bool | None:
    if key in record and not isinstance(record[key], bool):
        given = json.dumps(record[key])[:40]
        raise CorefAdaptError(f'"{key}" is {given}; write true or false, without quotes')
    return record.get(key)


def _per_cluster(record: dict, key: str) -> dict[Hashable, str]:
    values, count = record.get(key), len(record["clusters"])
    if values in (None, []):
        return {}
    if not isinstance(values, list) or not all(isinstance(v, str | None) for v in values):
        raise CorefAdaptError(f'"{key}" is not a list of strings; correct it')
    if len(values) != count:
        raise CorefAdaptError(
            f'"{key}" has {len(values)} entries for {count} clusters; give one each, "" for none'
        )
    strings = [value or "" for value in values]
    _check_unicode(strings)
    return dict(enumerate(strings))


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


def _check_unicode(strings: list[str]) -> None:
    try:
        "".join(strings).encode()
    except UnicodeEncodeError as error:
        raise CorefAdaptError("a \\u escape is half of a surrogate pair; correct it") from error


def _flat(record: dict, key: str) -> list[str]:
    values = list(chain.from_iterable(lists(record[key], key)))
    if key == "speakers":
        values = [str(value) if type(value) is int else value or "" for value in values]
    if set(map(type, values)) - {str}:
        raise CorefAdaptError(f'"{key}" holds something other than strings; correct it')
    _check_unicode(values)
    return values


def _per_word(record: dict, key: str, count: int) -> list[str]:
    values = _flat(record, key) if record.get(key) else []
    if values and len(values) != count:
        raise CorefAdaptError(
            f'"{key}" has {len(values)} entries for {count} words; give one for each word'
        )
    return values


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


def _marks(record: dict, owners: Sequence[int]) -> tuple[list[Mark], list[Mention]]:
    """The marks and the optional mentions. `mention_details` holds what a span cannot."""
    details = record.get("mention_details", [])
    if not isinstance(details, list) or not all(isinstance(item, dict) for item in details):
        raise CorefAdaptError('"mention_details" is not a list of objects; correct it')
    by_place = {str(item.get("mention")).replace(".0", ""): item for item in details}
    marks: list[Mark] = []
    optional = []
    for label, cluster in enumerate(lists(record["clusters"], "clusters")):
        for index, span in enumerate(cluster):
            mention, minimal = Mention(*_span(span, owners)), None
            if details and (item := by_place.get(str([label, index]))):
                if pieces := lists(item.get("pieces", []), "pieces"):
                    mention = join_pieces(_span(piece, owners) for piece in pieces)
                if "minimal" in item:
                    minimal = _span(item["minimal"], owners)
                if item.get("optional"):
                    optional.append(mention)
            marks.append((mention, label, minimal))
    return marks, optional
