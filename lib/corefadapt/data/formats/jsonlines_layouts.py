"""The JSON objects of fastcoref, PreCo and e2e-coref's output, put in the usual layout."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Any

from corefadapt.data.document import Span
from corefadapt.data.formats.assemble import Notes, words_in
from corefadapt.data.formats.prose import split_marked, split_prose
from corefadapt.errors import CorefAdaptError

_PREDICTED = re.compile(r"(pred|sys)[a-z]*_clusters|clusters_(pred|sys)[a-z]*")
# These describe the chains under `clusters`, and no others.
OF_CLUSTERS = ("mention_details", "cluster_types", "cluster_names")
_OTHER_WORDS = {"sentences", "words", "word_offsets"}


def to_usual(record: dict, notes: Notes, as_key: bool) -> str:
    """Give an object `doc_key`, `sentences` and `clusters`, and say which key held its chains."""
    is_other = {"sentences", "mention_clusters"} <= set(record) and "clusters" not in record
    if is_other:
        _from_preco(record)
    key = "clusters"  # e2e-coref's output has the gold chains there.
    predicted = next(filter(_PREDICTED.fullmatch, record), None)
    if predicted and not (as_key and key in record):
        key = predicted
        notes[f'documents whose chains were read from "{key}", and not from "clusters"'] += 1
        record["clusters"] = record.pop(key)
        record.update({stale: [] for stale in OF_CLUSTERS}, done=False, drafted=True)
    # Beside our offsets or some other list of words, `text` is not what the spans count.
    keys = set(record)
    if "clusters" in keys and keys & {"text", "tokens"} and not keys & _OTHER_WORDS:
        _from_fastcoref(record, notes)
        is_other = True
    if is_other:
        record.setdefault("doc_key", record.get("id", ""))
    for needed in ("doc_key", "sentences", "clusters"):
        if needed not in record:
            raise CorefAdaptError(
                f'the key "{needed}" is missing; a document needs doc_key, sentences and clusters'
            )
    if type(record["doc_key"]) not in (str, int) or (record["doc_key"] == "" and not is_other):
        raise CorefAdaptError('"doc_key" is not a name; give a string')
    return key


def strings(value: Any, key: str) -> list[str]:
    """The value of a key that must be a list of strings."""
    if not isinstance(value, list) or set(map(type, value)) - {str}:
        raise CorefAdaptError(f'"{key}" is not a list of strings; correct it')
    try:
        "".join(value).encode()
    except UnicodeEncodeError as error:
        raise CorefAdaptError("a \\u escape is half of a surrogate pair; correct it") from error
    return value


def lists(value: object, key: str) -> list[list]:
    """The value of a key that must be a list of lists."""
    if not isinstance(value, list) or not all(isinstance(item, list) for item in value):
        raise CorefAdaptError(f'"{key}" is not a list of lists; correct it')
    return value


def whole_numbers(value: Any, *parts: str) -> list[int]:
    """The numbers of a span, which must have these parts. R and pandas may write 3 as 3.0."""
    fits = isinstance(value, list) and len(value) == len(parts)
    if not (fits and all(type(n) in (int, float) and n % 1 == 0 for n in value)):
        raise CorefAdaptError(f"{str(value)[:40]} is not a span; write [{', '.join(parts)}]")
    return list(map(int, value))


def _from_preco(record: dict) -> None:
    """PreCo gives a mention as its sentence, its first word there, and the word after its last."""
    sentences = lists(record["sentences"], "sentences")
    before = list(accumulate(map(len, sentences), initial=0))

    def span(value: object) -> list[int]:
        sentence, start, end = whole_numbers(value, "sentence", "start", "end")
        if not (0 <= sentence < len(sentences) and 0 <= start < end <= len(sentences[sentence])):
            raise CorefAdaptError(
                f"the span {value} is out of range; sentences and their words count from 0, and "
                "the end is excluded"
            )
        return [before[sentence] + start, before[sentence] + end - 1]

    clusters = lists(record.pop("mention_clusters"), "mention_clusters")
    record["clusters"] = [list(map(span, cluster)) for cluster in clusters]
    # A sentence of one space stands between paragraphs.
    record["sentences"] = [[""] if sentence == [" "] else sentence for sentence in sentences]


def _from_fastcoref(record: dict, notes: Notes) -> None:
    """fastcoref's training files may have `tokens`. Its output has `text`, and quotes its spans."""
    if "text" in record and ("clusters_strings" in record or not record.get("tokens")):
        _from_text(record, notes)
        return
    words = strings(record.pop("tokens"), "tokens")  # The spans count these, and include their end.
    if record.get("speakers"):
        record["speakers"] = [record["speakers"]]
    record["sentences"] = _in_sentences(words, _sentence_starts(words))


def _from_text(record: dict, notes: Notes) -> None:
    """`text` is a string or a list of words. The spans slice it, whichever it is."""
    given = record.pop("text")
    if not (isinstance(given, str | list) and all(isinstance(item, str) for item in given)):
        raise CorefAdaptError('"text" is neither a string nor a list of words; correct it')
    quotes = lists(record.pop("clusters_strings", None) or [], "clusters_strings")
    clusters = [
        list(_slices(given, cluster, quotes[index] if index < len(quotes) else []))
        for index, cluster in enumerate(lists(record["clusters"], "clusters"))
    ]
    if isinstance(given, list):
        words, starts = given, _sentence_starts(given)
    else:
        text = split_marked(given, chain.from_iterable(chain.from_iterable(clusters)))
        words, starts = list(text.words), list(text.sentence_starts)
        clusters = [[w for s in spans if (w := words_in(text.offsets, s))] for spans in clusters]
        record.update(text=given, word_offsets=text.offsets)
    dropped = sum(map(len, record["clusters"])) - sum(map(len, clusters))
    notes["spans that are null or cover no word, which were dropped"] += dropped
    record["sentences"] = _in_sentences(words, starts)
    record["clusters"] = [[[start, end - 1] for start, end in spans] for spans in clusters]


def _slices(given: str | list[str], spans: list, quotes: list) -> Iterator[Span]:
    unit = "characters" if isinstance(given, str) else "words"
    for index, value in enumerate(spans):
        if value is None:  # fastcoref found a mention on its own padding.
            continue
        start, end = whole_numbers(value, "start", "end")
        if not 0 <= start < end <= len(given):
            raise CorefAdaptError(
                f'the span {value} is out of range; with no "sentences", spans count the '
                f'{len(given)} {unit} of "text" from 0, and the end is excluded'
            )
        if index < len(quotes) and quotes[index] != given[start:end]:
            raise CorefAdaptError(
                f'the span {value} gives {str(given[start:end])[:60]!r} but "clusters_strings" has '
                f'{str(quotes[index])[:60]!r}; restore "text" as fastcoref wrote it'
            )
        yield start, end


def _in_sentences(words: list[str], starts: list[int]) -> list[list[str]]:
    return [words[start:end] for start, end in pairwise([*starts, len(words)])]


def _sentence_starts(words: list[str]) -> list[int]:
    """Where the rules for plain text would begin the sentences of these words."""
    places = list(accumulate((len(word) + 1 for word in words), initial=0))
    spans, starts = split_prose(" ".join(words), has_markup=False)
    return sorted({0, *(bisect_right(places, spans[start][0]) - 1 for start in starts)})
