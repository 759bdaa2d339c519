"""What the mention detector knows about a candidate. All of it comes from the `Text`."""

import zlib
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from corefadapt.data import lexicons
from corefadapt.data.document import Syntax, Text
from corefadapt.resolvers.mentions.detect_spans import Candidate, Reading, candidates
from corefadapt.resolvers.mentions.structure import syntax_of
from corefadapt.runtime.arrays import IntArray

_MIXER = np.uint32(0x9E3779B1)


class CandidateTable:
    """One row per candidate: its span, nominal `clues` as hash codes, and numeric `measures`.

    Candidates with the same `rivals` code are readings of one phrase, so at most one is right.
    """

    def __init__(self, text: Text) -> None:
        syntax = syntax_of(text)
        found = candidates(text, syntax)
        columns = np.array(found, dtype=np.int64).reshape(-1, len(Candidate._fields)).T
        head, ways = columns[2:4]
        self.spans = columns[:2].T.astype(np.int32)
        # "Ann and Bo" is a mention beside "Ann", and so may "Ann, my aunt" be.
        coordinated, apposed = ways >> Reading.COORDINATION & 1, ways >> Reading.APPOSITION & 1
        self.rivals = head * 4 + coordinated * 2 + apposed
        if found:
            self.clues = np.column_stack(_clues(text, syntax, columns))
            self.measures = np.column_stack(_measures(text, syntax, columns)).astype(np.float32)


def _codes(values: Iterable[str]) -> IntArray:
    """Hash codes that are the same in every process. Index -1 gives 0, for "no such word"."""
    codes = [zlib.crc32(value.encode(errors="replace")) for value in values]
    return np.array([*codes, 0], dtype=np.uint32)


def _joined(*columns: IntArray) -> IntArray:
    code = columns[0]
    for column in columns[1:]:
        code = code * _MIXER + column
    return code


def _frequency(codes: IntArray) -> IntArray:
    _, inverse, counts = np.unique(codes, return_inverse=True, return_counts=True)
    return counts[inverse]


def _dependents(syntax: Syntax, relation: IntArray) -> IntArray:
    """For each word, a code for the set of relations that its dependents bear."""
    links = np.unique(np.array(syntax.heads, dtype=np.int64) << 32 | relation[:-1])
    code = np.zeros_like(relation)
    np.add.at(code, links >> 32, links.astype(np.uint32))
    code[-1] = 0
    return code


def _clues(text: Text, syntax: Syntax, columns: IntArray) -> list[IntArray]:
    start, end, head, readings, outside_left, inside_left, inside_right, outside_right = columns
    word, lemma = _codes(w.lower() for w in text.words), _codes(syntax.lemmas)
    tag, relation = _codes(map(str.__add__, syntax.upos, syntax.xpos)), _codes(syntax.relations)
    entity = _codes(text.entity_tags or [""] * len(text.words))
    parent = np.array(syntax.heads)[head]
    reading, last = readings.astype(np.uint32), end - 1
    dependents = _dependents(syntax, relation)
    left = _joined(relation[outside_left], relation[inside_left])
    right = _joined(relation[inside_right], relation[outside_right])
    # Words say most about whether a phrase refers at all, so they are pooled over plain phrases.
    plain = reading & 1
    return [
        reading,
        _joined(reading, tag[head], relation[head]),
        _joined(reading, left),
        _joined(reading, right),
        _joined(plain, left, right),
        _joined(plain, dependents[head]),
        _joined(plain, relation[head]),
        _joined(plain, tag[head]),
        _joined(plain, word[head]),
        _joined(plain, lemma[head], relation[head]),
        _joined(plain, lemma[head], lemma[parent]),
        _joined(plain, lemma[parent], relation[head]),
        _joined(plain, tag[head], relation[head], tag[parent], relation[parent]),
        _joined(plain, relation[head], dependents[parent]),
        _joined(plain, word[start], word[last]),
        _joined(plain, word[start - 1], word[start], word[head]),
        _joined(plain, word[head], word[end]),
        _joined(plain, word[start - 1], tag[start]),
        _joined(plain, word[start], relation[inside_left]),
        _joined(plain, word[outside_left], relation[outside_left]),
        _joined(plain, word[inside_left], relation[inside_left]),
        _joined(plain, word[last], relation[inside_right]),
        _joined(plain, tag[last], word[end]),
        _joined(reading, relation[inside_right], tag[inside_right], tag[head]),
        _joined(reading, relation[outside_right], tag[outside_right], tag[head]),
        _joined(tag[start - 1], tag[start], tag[last], tag[end]),
        _joined(entity[start - 1], entity[start], entity[last], entity[end]),
    ]


def meaning_clues(text: Text) -> IntArray:
    """What kind of thing each candidate's head names, by WordNet.

    A few documents show too few nouns to tell that a corpus marks, say, only people and places.
    """
    table, syntax = candidate_table(text), syntax_of(text)
    lemmas, tags = [lemma.lower() for lemma in syntax.lemmas], syntax.upos
    nouns = [
        lexicons.noun(lemma) if tag in ("NOUN", "PROPN") else None
        for lemma, tag in zip(lemmas, tags, strict=True)
    ]
    sense = _joined(_codes(str(noun and noun.supersense) for noun in nouns), _codes(tags))
    kind = _codes(noun.semantic_class if noun else "" for noun in nouns)
    head, plain = table.rivals // 4, table.clues[:, 0] & 1
    return np.column_stack(
        [_joined(plain, sense[head]), _joined(plain, kind[head]), sense[head], _codes(lemmas)[head]]
    )


def _measures(text: Text, syntax: Syntax, columns: IntArray) -> list[IntArray]:
    """Length and repetition. A corpus without singletons marks only what is mentioned again."""
    start, end, head = columns[:3]
    word = _codes(w.lower() for w in text.words)
    lemma = _codes(lemma.lower() for lemma in syntax.lemmas)
    parent = np.array(syntax.heads)[head]
    capital = np.array([w[:1].isupper() for w in text.words])
    sentence = np.searchsorted(text.sentence_starts, head, side="right")
    sentence_ends = np.array([*text.sentence_starts, len(text.words)])
    return [
        end - start,
        head - start,
        end - head,
        _frequency(head),
        np.where(parent < 0, 0, parent - head),
        _frequency(lemma)[head],
        _frequency(_joined(word[start], word[end - 1], (end - start).astype(np.uint32))),
        _frequency(_joined(lemma[head], lemma[parent])),
        _frequency(_joined(word[:-1], word[1:]))[np.maximum(head - 1, 0)],
        capital[head],
        start - sentence_ends[sentence - 1],
        sentence_ends[sentence] - end,
    ]


# Studies refit the detector on the same texts, fold after fold. A table lives as long as its text.
_TABLES: WeakKeyDictionary[Text, CandidateTable] = WeakKeyDictionary()


def candidate_table(text: Text) -> CandidateTable:
    """Describe every candidate mention of a text."""
    if (table := _TABLES.get(text)) is None:
        table = _TABLES[text] = CandidateTable(text)
    return table
