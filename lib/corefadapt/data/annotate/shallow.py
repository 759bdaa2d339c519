"""A rough dependency tree from tags alone, for when there is no parser.

It finds what the features read: noun phrases with their heads and possessors, subjects, objects,
appositions and copulas. How clauses attach to one another is a guess.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from corefadapt.data import lexicons
from corefadapt.data.annotate.tagging import tag_words
from corefadapt.data.annotate.tree import Tree, attach_punctuation
from corefadapt.data.annotate.words import SUBORDINATORS

# Each tag's universal class, and the letter that stands for it in the patterns below.
_CLASSES = {
    "DT": ("DET", "d"), "PRP": ("PRON", "p"), "PRP$": ("PRON", "m"), "WP": ("PRON", "p"),
    "WP$": ("PRON", "m"), "EX": ("PRON", "x"), "NN": ("NOUN", "n"), "NNS": ("NOUN", "n"),
    "NNP": ("PROPN", "n"), "CD": ("NUM", "c"), "JJ": ("ADJ", "j"), "POS": ("PART", "s"),
    "IN": ("ADP", "i"), "RP": ("ADP", "r"), "TO": ("PART", "t"), "CC": ("CCONJ", "&"),
    "MD": ("AUX", "v"), "RB": ("ADV", "r"), "WRB": ("ADV", "r"), "UH": ("INTJ", "u"),
    "SYM": ("SYM", "n"), "HYPH": ("PUNCT", "-"), ",": ("PUNCT", ","),
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), ("VERB", "v")),
}  # fmt: skip
_NOUN_PHRASE = re.compile(r"d{0,2}m?(?:[jcn][-s]?|(?<=j)[,&](?=j))*[nc]s?|[dm]j+|[pdm]")
_VERB_GROUP = re.compile(r"t?v(?:r*v)*")
_MODIFIERS = {"d": "det", "m": "nmod:poss", "j": "amod", "c": "nummod", "n": "compound"}
_LOOSE_WORDS = {"r": "advmod", "u": "discourse", "x": "expl", "&": "cc", "i": "mark", "j": "xcomp"}
_NUMBER = {"NN": "Number=Sing", "NNP": "Number=Sing", "NNS": "Number=Plur"}


class _Phrase(NamedTuple):
    start: int
    end: int
    head: int


def _noun_phrase(tree: Tree, letters: str, start: int, end: int) -> _Phrase:
    """Build "the old man 's dog" one possessor at a time."""
    cuts = [word + 1 for word in range(start, end - 1) if letters[word] == "s"]
    possessor = -1
    for first, stop in zip([start, *cuts], [*cuts, end], strict=True):
        head = stop - 1 - (letters[stop - 1] == "s")
        name = head
        while name > first and tree.xpos[name] == tree.xpos[name - 1] == "NNP":
            name -= 1
        if lexicons.first_name_gender(tree.words[name].lower()) is not None:
            head = name
        elif head > first and letters[head - 1 : head + 1] == "nc":
            head -= 1
        for word in range(first, stop):
            letter = letters[word]
            if word > head:
                tree.attach(word, head, "case" if letter == "s" else "flat")
            elif word < head:
                tree.attach(word, head, _MODIFIERS.get(letter, "cc" if letter == "&" else "punct"))
        if possessor >= 0:
            tree.attach(possessor, head, "nmod:poss")
        possessor = head
    if tree.upos[head] == "DET":
        tree.upos[head] = "PRON"
    return _Phrase(start, end, head)


def _verb_group(tree: Tree, letters: str, start: int, end: int) -> _Phrase:
    head = end - 1
    for word in range(start, head):
        tree.attach(word, head, {"v": "aux", "t": "mark", "r": "advmod"}[letters[word]])
        if letters[word] == "v":
            tree.upos[word] = "AUX"
            if tree.lemmas[word] == "be" and tree.xpos[head] == "VBN":
                tree.relations[word] = "aux:pass"
    return _Phrase(start, end, head)


def _link_noun(
    tree: Tree, letters: str, noun: _Phrase, previous: _Phrase | None, verbs: list[_Phrase]
) -> None:
    """Attach a noun phrase to the one before it, or to the nearest verb."""
    gap = letters[previous.end : noun.start] if previous else ""
    before = next((verb for verb in reversed(verbs) if verb.end <= noun.start), None)
    after = next((verb for verb in verbs if verb.start >= noun.end), None)
    has_verb = (
        after is not None
        and not letters[noun.end : after.start].strip("r")
        and tree.xpos[after.start] not in ("TO", "VBG", "VBN")
    )
    marker = noun.start - 1
    word_before = tree.words[marker].lower() if marker >= 0 else ""
    if marker >= 0 and letters[marker] == "i" and word_before not in SUBORDINATORS:
        tree.attach(marker, noun.head, "case")
        if previous and gap == "i" and (word_before == "of" or not before):
            tree.attach(noun.head, previous.head, "nmod")
        elif verb := before or after:
            tree.attach(noun.head, verb.head, "obl")
    elif previous and gap in ("&", ",&") and not (has_verb and before):
        tree.attach(noun.head, previous.head, "conj")
        tree.attach(marker, noun.head, "cc")
    elif previous and gap == "," and not has_verb and _in_apposition(tree, letters, previous, noun):
        tree.attach(noun.head, previous.head, "appos")
    elif after and (has_verb or not before):
        tree.attach(noun.head, after.head, "nsubj")
    elif before:
        tree.attach(noun.head, before.head, "obj")


def _in_apposition(tree: Tree, letters: str, first: _Phrase, second: _Phrase) -> bool:
    """A name beside a description, unless a list goes on after it."""
    is_list = re.match(",?&", letters[second.end :])
    return {tree.upos[first.head], tree.upos[second.head]} == {"PROPN", "NOUN"} and not is_list


def _link_clauses(tree: Tree, letters: str, verbs: list[_Phrase], root: int) -> None:
    for previous, verb in pairwise(verbs):
        gap = letters[previous.end : verb.start]
        if letters[verb.start] == "t":
            tree.attach(verb.head, previous.head, "xcomp")
        elif relative := [w for w in tree.children(verb.head, "nsubj") if tree.xpos[w] == "WP"]:
            noun = len(letters[: relative[0]].rstrip(",")) - 1
            is_relative = noun >= 0 and letters[noun] == "n"
            if is_relative and verb.head not in tree.ancestry(noun):
                tree.attach(verb.head, noun, "acl:relcl")
        elif "&" in gap[-3:]:
            tree.attach(verb.head, root, "conj")
        else:
            tree.attach(verb.head, previous.head, "advcl")


def _link_the_rest(tree: Tree, letters: str, verbs: list[_Phrase], root: int) -> None:
    for word in [w for w, head in enumerate(tree.heads) if head < 0 and w != root]:
        before = [verb.head for verb in verbs if verb.head < word][-1:]
        after = [verb.head for verb in verbs if verb.head > word][:1]
        nearby = after + before if letters[word] in "x&iu" else before + after
        head = next((verb for verb in nearby if word not in tree.ancestry(verb)), root)
        relation = "punct" if tree.upos[word] == "PUNCT" else _LOOSE_WORDS.get(letters[word], "dep")
        tree.attach(word, head, relation)
        if relation == "mark" and tree.words[word].lower() in SUBORDINATORS:
            tree.upos[word] = "SCONJ"


def _copulas(tree: Tree, verbs: list[_Phrase]) -> None:
    for verb in verbs:
        predicates = [w for w in tree.children(verb.head, "obj", "xcomp", "obl") if w > verb.head]
        if tree.lemmas[verb.head] != "be" or not predicates:
            continue
        if tree.children(verb.head, "expl"):
            tree.relations[predicates[0]] = "nsubj"
        else:
            tree.promote(predicates[0], "cop")
            tree.upos[verb.head] = "AUX"


def parse(words: Sequence[str]) -> Tree:
    """A UD-like tree over the words of one sentence."""
    tags, lemmas = tag_words(words)
    classes = [_CLASSES.get(tag, ("PUNCT", ".")) for tag in tags]
    letters, size = "".join(letter for _, letter in classes), len(words)
    tree = Tree(
        words=list(words),
        lemmas=lemmas,
        upos=[upos for upos, _ in classes],
        xpos=tags,
        feats=[_NUMBER.get(tag, "_") for tag in tags],
        heads=[-1] * size,
        relations=["root"] * size,
        entity_tags=[""] * size,
    )
    nouns = [_noun_phrase(tree, letters, *m.span()) for m in _NOUN_PHRASE.finditer(letters)]
    verbs = [_verb_group(tree, letters, *m.span()) for m in _VERB_GROUP.finditer(letters)]
    for previous, noun in zip([None, *nouns], nouns, strict=False):
        _link_noun(tree, letters, noun, previous, verbs)
    first_word = next((word for word in range(size) if tree.upos[word] != "PUNCT"), 0)
    root = tree.ancestry((verbs or nouns)[0].head if verbs or nouns else first_word)[-1]
    _link_clauses(tree, letters, verbs, root)
    _link_the_rest(tree, letters, verbs, root)
    _copulas(tree, verbs)
    attach_punctuation(tree)
    return tree
