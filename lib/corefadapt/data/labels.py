"""Which labels can be learnt from.

Training takes every unmarked phrase for a phrase that the guidelines leave out. Text that nobody
has reached yet would teach a model to find nothing, so it is told from text with nothing to mark.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from corefadapt.data.checking import check_order, checked
from corefadapt.data.document import Document
from corefadapt.data.guidelines import marks_singletons
from corefadapt.errors import CorefAdaptError, note

# No document of GUM, OntoGUM, LitBank, MuDoCo or CRAFT ends with two of these after its last link.
_PRONOUNS = frozenset({"he", "him", "his", "she", "her", "they", "them", "their"})
# Nor with five times the gap that one in a hundred of its corpus's gaps between labels exceeds.
_RARE_GAP, _TIMES = 0.99, 5
# Without singletons, a dialogue of this many words may have nothing to mark.
_LEAST_WORDS = {True: 20, False: 60}
_NAMED = 8


def learnable(documents: Iterable[Document], role: str, spans_do: bool = False) -> list[Document]:
    """The finished documents and the labelled beginnings of the others, all marked as done.

    With `spans_do` they need no chains. A note names whatever is left out.
    """
    given = list(checked(documents, f"{role} documents"))
    for document in given:
        check_order(document)
    drafts = [document for document in given if document.done is False]
    given = [document for document in given if document.done is not False]
    if drafts and not given:
        raise CorefAdaptError(
            f"no {role} document is marked as done ({_names(drafts)}); check the drafts in the "
            "labelling page, mark each as done, and save again"
        )
    if drafts:
        note(f"skipped {len(drafts)} {role} document(s) not marked as done: {_names(drafts)}")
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
    if not any(document.mentions for document in documents):
        return documents
    ends = _labelled_ends(documents, marks_singletons(documents))
    if not spans_do:  # Spans may be marked to the end, and linked only part of the way.
        ends = list(map(min, ends, _labelled_ends([d.without_singletons() for d in documents])))
    kept, skipped, cut = [], [], []
    for document, end in zip(documents, ends, strict=True):
        if document.done or end == len(document.text.words):
            kept.append(document)
        elif end:
            kept.append(document.excerpt(0, end))
            cut.append(f"{document.name} ({end:,} of {len(document.text.words):,} words)")
        else:
            skipped.append(document)
    if skipped:
        lack = "labels" if not any(document.mentions for document in skipped) else "chains"
        note(f"skipped {len(skipped)} {role} document(s) with no {lack}: {_names(skipped)}")
    if cut:
        note(
            f"used {len(cut)} {role} document(s) only as far as the labels go: {_few(cut)}; if "
            'the rest has nothing to mark, give the document "done": true in jsonlines'
        )
    return [replace(document, done=True) for document in kept]


def _labelled_ends(documents: Sequence[Document], singletons: bool = False) -> list[int]:
    """For each document, the end of the sentence where labelling stopped, or else its own."""
    edges = [sorted({0, *(edge for m in d.mentions for edge in m[:2])}) for d in documents]
    gaps = np.concatenate([np.diff(own) for own in edges])
    longest = max(_LEAST_WORDS[singletons], _TIMES * np.quantile(gaps, _RARE_GAP))
    # An empty document is no surprise only among fuller ones that leave out singletons.
    empty_is_odd = singletons or 2 * sum(not d.mentions for d in documents) > len(documents)
    ends = []
    for document, (*_, last) in zip(documents, edges, strict=True):
        text = document.text
        rest = [word.lower() for word in text.words[last:]]
        stopped = len(rest) > longest or sum(word in _PRONOUNS for word in rest) > 1
        if stopped or (empty_is_odd and not last):
            ends.append(next((start for start in text.sentence_starts if start >= last), last))
        else:
            ends.append(len(text.words))
    return ends


def _names(documents: Sequence[Document]) -> str:
    return _few([document.name for document in documents])


def _few(names: Sequence[str]) -> str:
    more = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + (f" and {more:,} more" if more > 0 else "")
