"""TNE: a document a line, with spaCy's tokens, base noun phrases and no sentences."""

import json
from dataclasses import replace
from pathlib import Path

from corefadapt.data.formats.assemble import Located, Mark, Notes, assemble, mention_at
from corefadapt.data.formats.prose import split_prose, text_of
from corefadapt.data.formats.textfile import numbered_lines

_DOMAINS = {"wiki_": "news", "reddit": "forum", "imdb": "reviews"}


def read(path: Path, notes: Notes) -> Located:
    """The documents of one of the pinned files. Tokens of white space are no words."""
    for number, line in numbered_lines(path):
        record = json.loads(line)
        original, tokens, end = record["text"], [], 0
        for token in record["tokens"]:
            start = original.index(token, end)
            tokens.append((start, end := start + len(token)))
        words = [(start, end) for start, end in tokens if original[start:end].strip()]
        spans, starts = split_prose(original, has_markup=False)
        text = text_of(original, words, (spans[start][0] for start in starts))
        marks = []
        for entity in record["coref"]:
            for phrase in map(record["nps"].get, entity["members"]):
                span = tokens[phrase["first_token"]][0], tokens[phrase["last_token"]][1]
                marks.append(Mark(mention_at(words, [span], path, number), entity["id"]))
        source = record["metadata"]["source"]
        domain = next((name for sign, name in _DOMAINS.items() if sign in source), "books")
        bare = replace(text, original="", offsets=())
        yield number, assemble(record["id"], domain, bare, marks, notes, done=True)
