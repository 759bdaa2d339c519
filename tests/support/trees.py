"""Tiny texts with dependency trees written out by word."""

from corefadapt.data.document import Syntax, Text


def parsed(*sentences: str, speakers: tuple[str, ...] = ()) -> Text:
    """Each word is `form/upos/head/relation`, with heads counted from 1 and 0 for the root."""
    rows, starts, said_by = [], [], []
    for number, sentence in enumerate(sentences):
        starts.append(len(rows))
        for word in sentence.split():
            form, upos, head, relation = word.split("/")
            rows.append((form, upos, starts[-1] + int(head) - 1 if int(head) else -1, relation))
            said_by += speakers[number : number + 1]
    words, upos, heads, relations = zip(*rows, strict=True)
    blank = ("_",) * len(words)
    lemmas = tuple(word.lower() for word in words)
    return Text(
        words, tuple(starts), tuple(said_by), Syntax(lemmas, upos, blank, blank, heads, relations)
    )
