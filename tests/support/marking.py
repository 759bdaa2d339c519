"""Plain text with given chains."""

import re

from corefadapt import Mention
from corefadapt.data.annotate.plain import as_document


def marked(notation):
    """Plain text, in which {words|chain} are mentions. They may nest."""
    original, opened, spans = "", [], {}
    for piece in re.split(r"(\{|\|\w\})", notation):
        if piece == "{":
            opened.append(len(original))
        elif re.fullmatch(r"\|\w\}", piece):
            spans[opened.pop(), len(original)] = piece[1]
        else:
            original += piece
    document = as_document(original)
    starts, ends = map(list, zip(*document.text.offsets, strict=True))
    chains = {Mention(starts.index(a), ends.index(b) + 1): c for (a, b), c in spans.items()}
    bare = document.with_mentions(chains)
    return bare.with_labels(chains[mention] for mention in bare.mentions)
