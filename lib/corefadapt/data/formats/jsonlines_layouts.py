"""fastcoref's and PreCo's JSON objects, put in the layout of e2e-coref."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Any

from corefadapt.data.document import Span
from corefadapt.data.formats.assemble import Notes
from corefadapt.data.formats.prose import split_marked, split_prose
from corefadapt.data.formats.sgml import Tokenised
from corefadapt.errors import CorefAdaptError

Record = dict[str, Any]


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


def from_preco(record: Record) -> Record:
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

    rest = dict(record)
    clusters = lists(rest.pop("mention_clusters"), "mention_clusters")
    return rest | {
        # A sentence of one space stands between paragraphs.
        "sentences": [[""] if sentence == [" "] else sentence for sentence in sentences],
        "clusters": [list(map(span, cluster)) for cluster in clusters],
    }


def from_fastcoref(record: Record, notes: Notes) -> Record:
    """fastcoref's training files may have `tokens`. Its output has `text`, and quotes its spans."""
    is_output = "text" in record and ("clusters_strings" in record or not record.get("tokens"))
    return _from_text(record, notes) if is_output else _from_tokens(record)


def _from_tokens(record: Record) -> Record:
    """The spans count the tokens, and include their end."""
    rest = dict(record)
    words = rest.pop("tokens")
    if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise CorefAdaptError('"tokens" is not a list of words; correct it')
    if rest.get("speakers"):
        rest["speakers"] = [rest["speakers"]]
    return rest | {"sentences": _in_sentences(words, _sentence_starts(words))}


def _from_text(record: Record, notes: Notes) -> Record:
    """`text` is a string or a list of words. The spans slice it, whichever it is."""
    rest = dict(record)
    given = rest.pop("text")
    if not (isinstance(given, str | list) and all(isinstance(item, str) for item in given)):
        raise CorefAdaptError('"text" is neither a string nor a list of words; correct it')
    quotes = lists(rest.pop("clusters_strings", None) or [], "clusters_strings")
    clusters = [
        list(_slices(given, cluster, quotes[index] if index < len(quotes) else []))
        for index, cluster in enumerate(lists(rest["clusters"], "clusters"))
    ]
    if isinstance(given, list):
        words, starts = given, _sentence_starts(given)
    else:
        text = split_marked(given, chain.from_iterable(chain.from_iterable(clusters)))
        words, starts = list(text.words), list(text.sentence_starts)
        tokenised = Tokenised.of(text)
        clusters = [list(filter(None, map(tokenised.words_in, spans))) for spans in clusters]
        rest |= {"text": given, "word_offsets": text.offsets}
    kept = sum(map(len, clusters))
    notes["spans that are null or cover no word, which were dropped"] += (
        sum(map(len, record["clusters"])) - kept
    )
    return rest | {
        "sentences": _in_sentences(words, starts),
        "clusters": [[[start, end - 1] for start, end in spans] for spans in clusters],
    }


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
