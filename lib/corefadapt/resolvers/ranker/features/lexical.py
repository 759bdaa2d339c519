"""The words and tags in and around a mention, for the screen to learn a vector for each."""

import zlib

import numpy as np

from corefadapt.data import lexicons
from corefadapt.resolvers.mentions.categories import Kind
from corefadapt.resolvers.ranker.features.context import Context
from corefadapt.runtime.arrays import IntArray

_FUNCTION_RELATIONS = ("case", "mark", "aux", "cop")


def lexical_keys(context: Context) -> IntArray:
    """Checksums of the words and tags in and around each mention, one row per mention."""
    rows = [
        [
            zlib.crc32(f"{slot} {value}".encode(errors="replace"))
            for slot, value in enumerate(_lexical_values(context, mention))
        ]
        for mention in range(len(context))
    ]
    return np.array(rows, np.int64)


def _lexical_values(context: Context, mention: int) -> list[object]:
    about, syntax, words, lemmas = context.mentions, context.syntax, context.words, context.lemmas
    start, end, head = int(about.start[mention]), int(about.end[mention]), int(about.head[mention])
    governor, relation = syntax.heads[head], syntax.relations[head]

    def at(column: list[str] | tuple[str, ...], word: int) -> str:
        return column[word] if 0 <= word < len(column) else ""

    def below(word: int, *relations: str) -> str:
        children = context.children[word] if word >= 0 else ()
        return next((words[c] for c in children if syntax.relations[c] in relations), "")

    def frame(word: int) -> list[str]:
        clauses = ("ccomp", "xcomp", "csubj", "obj", "expl", "advcl")
        children = context.children[word] if word >= 0 else ()
        return sorted({syntax.relations[c] for c in children if syntax.relations[c] in clauses})

    entry = lexicons.noun(lemmas[head]) if syntax.upos[head] in ("NOUN", "PROPN") else None
    lineage = (entry.synsets[0], *lexicons.hypernyms(entry.synsets[0]))[::-1] if entry else ()
    form = words[head] if about.kind[mention] == Kind.PRONOUN else syntax.upos[head]
    return [
        lemmas[head],
        words[start],
        words[end - 1],
        at(words, start - 1),
        at(words, end),
        at(words, end + 1),
        at(syntax.xpos, start - 1),
        at(syntax.xpos, end),
        syntax.xpos[head],
        relation,
        at(lemmas, governor),
        (form, relation, at(lemmas, governor)),
        (form, at(words, end)),
        (form, at(words, start - 1)),
        (relation, at(syntax.xpos, governor)),
        at(syntax.relations, governor),
        frame(governor),
        below(head, *_FUNCTION_RELATIONS),
        below(governor, *_FUNCTION_RELATIONS),
        below(head, "amod", "nummod"),
        (relation, lexicons.verb_class(at(lemmas, governor)), at(syntax.upos, governor)),
        (about.determiner[mention].item(), syntax.xpos[head], relation),
        (about.determiner[mention].item(), lemmas[head]),
        below(governor, "advmod"),
        below(governor, "nsubj"),
        at(words, context.text.sentence_starts[about.sentence[mention]]),
        words[head][-3:],
        *(lineage[depth : depth + 1] for depth in (3, 5, 7)),
    ]
