"""What a word is said to be: "she is a doctor", "they call it home", "as a nurse, he..."."""

from enum import IntEnum

from corefadapt.data.document import Syntax

_HEDGES = {"not", "n't", "n’t", "never", "no", "if", "whether", "may", "might", "would", "could"}
_RELATIVE_PRONOUNS = {"who", "which", "that"}
# Conjuncts share a subject, but a tree with a cycle must not be climbed for ever.
_MOST_STEPS = 3


class Predication(IntEnum):
    NONE = 0
    COPULA = 1
    PREPOSITIONAL = 2
    COMPLEMENT = 3
    AS = 4
    EXTRAPOSED = 5


def subject_of(word: int, syntax: Syntax, children: list[list[int]]) -> int:
    """The subject of a predicate, shared with an earlier one if it has none; or -1."""
    for _ in range(_MOST_STEPS):
        subject = _child(word, syntax, children, "nsubj", "csubj")
        relation = syntax.relations[word]
        if relation.startswith("acl") and (
            subject < 0 or syntax.lemmas[subject].lower() in _RELATIVE_PRONOUNS
        ):
            return syntax.heads[word]
        if subject >= 0 or syntax.heads[word] < 0:
            return subject
        if relation not in ("conj", "xcomp", "advcl", "parataxis"):
            break
        word = syntax.heads[word]
    return -1


def predication(word: int, syntax: Syntax, children: list[list[int]]) -> tuple[Predication, int]:
    """How a word is predicated, and of which word."""
    if syntax.relations[word] == "conj" and _child(word, syntax, children, "cop", "nsubj") < 0:
        word = syntax.heads[word] if syntax.heads[word] >= 0 else word
    governor, relation = syntax.heads[word], syntax.relations[word].partition(":")[0]
    marker = _child(word, syntax, children, "case", "mark")
    if governor >= 0 and relation in ("csubj", "ccomp", "advcl"):
        expletive = _child(governor, syntax, children, "expl")
        if expletive >= 0:
            return Predication.EXTRAPOSED, expletive
    if _child(word, syntax, children, "cop") >= 0:
        has_preposition = marker >= 0 and syntax.relations[marker] == "case"
        kind = Predication.PREPOSITIONAL if has_preposition else Predication.COPULA
        return kind, subject_of(word, syntax, children)
    follows_as = marker >= 0 and syntax.lemmas[marker].lower() == "as"
    if governor < 0 or not (follows_as or relation == "xcomp"):
        return Predication.NONE, -1
    target = governor if relation == "nmod" else _child(governor, syntax, children, "obj", "iobj")
    if target < 0 or target > word:
        target = subject_of(governor, syntax, children)
    return Predication.AS if follows_as else Predication.COMPLEMENT, target


def is_hedged(word: int, words: list[str], children: list[list[int]]) -> bool:
    """Whether a word is negated, or stands under a modal or a condition."""
    return word >= 0 and any(words[child] in _HEDGES for child in children[word])


def _child(word: int, syntax: Syntax, children: list[list[int]], *relations: str) -> int:
    found = (c for c in children[word] if syntax.relations[c].partition(":")[0] in relations)
    return next(found, -1)
