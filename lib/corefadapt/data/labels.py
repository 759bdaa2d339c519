"""Which labels can be learnt from.

Training takes every unmarked phrase for a phrase that the guidelines leave out. Text that nobody
has reached yet would teach a model to find nothing, so it is told from text with nothing to mark.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from corefadapt.data.checking import check_order, checked
from corefadapt.data.document import Document
from corefadapt.data.guidelines import marks_singletons
from corefadapt.errors import CorefAdaptError, note
from corefadapt.runtime.progress import name_some

# No document of GUM, OntoGUM, LitBank, MuDoCo or CRAFT ends with two of these after its last link.
_PRONOUNS = frozenset({"he", "him", "his", "she", "her", "they", "them", "their"})
# Nor with five times the gap that one in a hundred of its corpus's gaps between labels exceeds.
_RARE_GAP, _TIMES = 0.99, 5
# Without singletons, a dialogue of this many words may have nothing to mark.
_LEAST_WORDS = {True: 20, False: 60}
# Finished documents have bare stretches too. A skipped one has at least this many words that the
# labels mark elsewhere, and this share of its words are such.
_LEAST_TELLING, _TELLING_SHARE = 2, 0.03
# Together such stretches are this share of a document, unless one has this many telling words.
_LEAST_SHARE, _SURE_TELLING = {True: 0.1, False: 0.18}, 20
# Without singletons, a dialogue of this many words leaves most words bare, but not _PRONOUNS.
_SHORT = 100
_PERSONAL = _PRONOUNS | {"i", "me", "my", "we", "us", "our", "you", "your"}
_NAMED = 8


def learnable(documents: Iterable[Document], role: str, spans_do: bool = False) -> list[Document]:
    """The finished documents and the labelled sentences of the others, all marked as done.

    With `spans_do` they need no chains. A note names whatever is left out.
    """
    given = list(checked(documents, f"{role} documents"))
    for document in given:
        check_order(document)
    drafts = [document for document in given if document.done is False]
    given = [document for document in given if document.done is not False]
    if drafts and not given:
        raise CorefAdaptError(
            f"no {role} document is marked as done ({names_of(drafts)}); a model's draft is not "
            "yet labels, so check it in the page of `corefadapt label`, tick Done, and save"
        )
    if drafts:
        note(f"skipped {len(drafts)} {role} document(s) not marked as done: {names_of(drafts)}")
    if given and not spans_do and not any(map(has_chain, given)):
        raise CorefAdaptError(
            f"no {role} document has a chain of two mentions; give annotated documents, or learn "
            "from spans alone with `adapt --mentions-only`"
        )
    return _as_far_as_labelled(given, role, spans_do)


def has_chain(document: Document) -> bool:
    """Whether any two of its mentions are linked."""
    return len(set(document.labels)) < len(document.labels)


def _as_far_as_labelled(documents: list[Document], role: str, spans_do: bool) -> list[Document]:
    if all(d.done for d in documents) or not any(d.mentions for d in documents):
        return documents
    left_out = _unlabelled(documents, marks_singletons(documents))
    if not spans_do:  # Spans may be marked throughout, and linked only in part.
        unlinked = _unlabelled([document.without_singletons() for document in documents], False)
        left_out = map(set.union, left_out, unlinked)
    kept, skipped, cut = [], [], []
    for document, words in zip(documents, left_out, strict=True):
        size = len(document.text.words)
        if document.done or not words:
            kept.append(document)
        elif len(words) < size:
            kept.append(replace(document.excerpt(0, size, words), drafted=document.drafted))
            cut.append(f"{document.name} ({_sentences(document, words)})")
        else:
            skipped.append(document)
    if skipped:
        lack = "labels" if not any(document.mentions for document in skipped) else "chains"
        note(f"skipped {len(skipped)} {role} document(s) with no {lack}: {names_of(skipped)}")
    if cut:
        note(
            f"used {len(cut)} {role} document(s) only as far as the labels go, and left out: "
            f"{name_some(cut, _NAMED)}; if that has nothing to mark, tick Done in "
            "`corefadapt label`"
        )
    return [replace(document, done=True) for document in kept]


def _unlabelled(documents: Sequence[Document], singletons: bool) -> Iterator[set[int]]:
    """For each document, the words of the sentences that labelling passed over or never reached."""
    edges = [sorted({0, *(edge for m in d.mentions for edge in m[:2])}) for d in documents]
    gaps = np.concatenate([np.diff(own) for own in edges])
    longest = max(_LEAST_WORDS[singletons], _TIMES * np.quantile(gaps, _RARE_GAP))
    # An empty document is no surprise only among fuller ones that leave out singletons.
    empty_is_odd = singletons or 2 * sum(not d.mentions for d in documents) > len(documents)
    telling = _usually_marked(documents)
    for document, (*_, last) in zip(documents, edges, strict=True):
        text, words = document.text, _passed_over(document, telling, singletons)
        rest = [word.lower() for word in text.words[last:]]
        stopped = len(rest) > longest or sum(word in _PRONOUNS for word in rest) > 1
        if stopped or (empty_is_odd and not last):
            end = next((start for start in text.sentence_starts if start >= last), last)
            words.update(range(end, len(text.words)))
        yield words


def _forms(document: Document) -> list[str]:
    """The words in lower case. Guidelines that mark one personal pronoun mark them all."""
    return ["I" if word in _PERSONAL else word for word in map(str.lower, document.text.words)]


def _bare_stretches(document: Document) -> list[set[int]]:
    """The words of each run of sentences with no mention."""
    marked = {word for mention in document.mentions for word in range(mention.start, mention.end)}
    runs = groupby((range(*span) for span in document.text.sentences()), marked.isdisjoint)
    return [set().union(*sentences) for is_bare, sentences in runs if is_bare]


def _usually_marked(documents: Sequence[Document]) -> set[str]:
    """The words that mostly end a mention, in the sentences that have any."""
    ends, seen = Counter({"I": 1}), Counter[str]()  # Pronouns count until labels show otherwise.
    for document in documents:
        forms, bare = _forms(document), set().union(*_bare_stretches(document))
        ends.update(forms[end - 1] for end in {mention.end for mention in document.mentions})
        seen.update(form for word, form in enumerate(forms) if word not in bare)
    return {form for form, count in ends.items() if 2 * count > seen[form]}


def _passed_over(document: Document, telling: set[str], singletons: bool) -> set[int]:
    """The words of the bare stretches that should have had mentions."""
    tells = [form in telling for form in _forms(document)]
    if not singletons and len(tells) <= _SHORT:
        tells = ["I" in telling and word.lower() in _PRONOUNS for word in document.text.words]
    likely, sure = set[int](), set[int]()
    for stretch in _bare_stretches(document):
        count = sum(tells[word] for word in stretch)
        if count >= max(_LEAST_TELLING, _TELLING_SHARE * len(stretch)):
            likely |= stretch
        if count >= _SURE_TELLING:
            sure |= stretch
    return likely | sure if len(likely) >= _LEAST_SHARE[singletons] * len(tells) else sure


def _sentences(document: Document, words: set[int]) -> str:
    """The sentences that these words fill, such as "sentences 1, 4-9 of 12"."""
    starts = document.text.sentence_starts
    numbers = {number for number, start in enumerate(starts, 1) if start in words}
    firsts, lasts = (sorted(n for n in numbers if n + step not in numbers) for step in (-1, 1))
    runs = [f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True)]
    listed = name_some(runs, _NAMED)
    return f"sentences {listed} of {len(starts)}" if runs else "the end of its last sentence"


def names_of(documents: Sequence[Document]) -> str:
    """The first few names, for a message."""
    return name_some([document.name for document in documents], _NAMED)
