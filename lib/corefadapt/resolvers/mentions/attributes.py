"""The attributes of a text's mentions, as arrays that pair features index."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from corefadapt.data import lexicons
from corefadapt.data.document import Mention, Text
from corefadapt.resolvers.mentions import structure
from corefadapt.resolvers.mentions.categories import DETERMINERS, Determiner, Kind
from corefadapt.resolvers.mentions.profile import Profile, name_words, profile
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.runtime.arrays import BoolArray, IntArray

_CONTENT_TAGS = {"NOUN", "PROPN", "ADJ", "VERB", "NUM", "X", "SYM"}
_MODIFYING = {"amod", "compound", "nummod", "nmod", "flat", "acl"}
_ARTICLES = {
    word
    for word, determiner in DETERMINERS.items()
    if determiner in (Determiner.DEFINITE, Determiner.INDEFINITE, Determiner.DEMONSTRATIVE)
} - {"another"}
_TRAILING = {"'s", "’s", "'", "’", ",", "."}


@dataclass(frozen=True, eq=False)
class Attributes:
    """One entry per mention. Nominal values are those of `mentions.categories`.

    Fields that hold ids index `vocabulary`, which is lower-case and belongs to this text alone.
    They can be compared with one another, and -1 means none.
    """

    start: IntArray
    end: IntArray
    sentence: IntArray
    head: IntArray  # The head word's index in the text.
    kind: IntArray
    pronoun_type: IntArray
    pronoun_family: IntArray  # Shared by he, him, his and himself; 0 if no pronoun.
    person: IntArray  # 1, 2 or 3.
    number: IntArray
    gender: IntArray
    animacy: IntArray
    semantic_class: IntArray
    determiner: IntArray
    role: IntArray
    coordinated: BoolArray  # "Ann and Bob".
    parent: IntArray  # The smallest mention around this one, or -1.
    maximal: IntArray  # The largest mention around this one, or itself.
    apposition: IntArray  # The mention that this one is in apposition to, or -1.
    copula: IntArray  # The subject that this mention is predicated of, or -1.
    quotation: IntArray  # The quotation's number, or 0 outside any.
    speaker: IntArray  # An id.
    head_word: IntArray  # An id.
    head_lemma: IntArray  # An id.
    string: IntArray  # An id.
    bare_string: IntArray  # The id of the string without articles, demonstratives or a final 's.
    name: IntArray  # The id of the proper nouns around the head.
    last_name: IntArray  # The id of the last of them.
    acronym: IntArray  # The id of the capitals that open its words, if two or more do.
    words: IdSets  # Content words, as lemmas.
    modifiers: IdSets  # Those that modify the head.
    proper_words: IdSets  # Proper nouns.
    numerals: IdSets
    synsets: IdSets  # The head noun's commonest WordNet senses.
    hypernyms: IdSets  # All synsets above those.
    vocabulary: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.start)

    @property
    def nested(self) -> BoolArray:
        return self.parent >= 0


def describe(text: Text, mentions: Sequence[Mention]) -> Attributes:
    """Work out the attributes of the mentions, in time linear in the text's length."""
    syntax = structure.syntax_of(text)
    children = structure.dependants(syntax)
    spans = [mention.words() for mention in mentions]
    heads = [structure.head_word(mention, syntax) for mention in mentions]
    profiles = [profile(text, s, h, children[h]) for s, h in zip(spans, heads, strict=True)]
    words = [word.lower() for word in text.words]
    lemmas = [
        word if lemma in ("", "_") else lemma.lower()
        for word, lemma in zip(words, syntax.lemmas, strict=True)
    ]
    names = [
        [words[word] for word in name_words(text, span, head)] if about.kind == Kind.NAME else []
        for span, head, about in zip(spans, heads, profiles, strict=True)
    ]
    nouns = [
        lexicons.noun("_".join(name)) or lexicons.noun(lemmas[head])
        if syntax.upos[head] in ("NOUN", "PROPN")
        else None
        for head, name in zip(heads, names, strict=True)
    ]
    senses = [noun.synsets if noun else () for noun in nouns]
    vocabulary: dict[str, int] = defaultdict(count().__next__)

    def ids(strings: Iterable[str]) -> IntArray:
        return np.array([vocabulary[string] if string else -1 for string in strings], np.int64)

    def lemma_sets(keep: Callable[[int, int], bool]) -> IdSets:
        return IdSets.of(
            [vocabulary[lemmas[word]] for word in span if keep(word, head)]
            for span, head in zip(spans, heads, strict=True)
        )

    def modifies(word: int, head: int) -> bool:
        relation = syntax.relations[word].partition(":")[0]
        is_content = syntax.upos[word] in _CONTENT_TAGS
        return is_content and syntax.heads[word] == head and relation in _MODIFYING

    head = np.array(heads, np.int64)
    parent, maximal = structure.enclosing(mentions)
    apposition, copula = structure.partners(heads, syntax, children)
    table = np.array(profiles, np.int8).reshape(len(mentions), len(Profile._fields))
    nominal: dict[str, Any] = dict(zip(Profile._fields, table.T.copy(), strict=True))
    nominal["coordinated"] = nominal["coordinated"].astype(bool)
    return Attributes(
        start=np.array([mention.start for mention in mentions], np.int64),
        end=np.array([mention.end for mention in mentions], np.int64),
        sentence=np.searchsorted(text.sentence_starts, head, side="right") - 1,
        head=head,
        **nominal,
        parent=parent,
        maximal=maximal,
        apposition=apposition,
        copula=copula,
        quotation=structure.quotations(text)[head],
        speaker=ids(text.speakers[h].lower() if text.speakers else "" for h in heads),
        head_word=ids(words[h] for h in heads),
        head_lemma=ids(lemmas[h] for h in heads),
        string=ids(" ".join(words[word] for word in span) for span in spans),
        bare_string=ids(_bare([words[word] for word in span]) for span in spans),
        name=ids(" ".join(name) for name in names),
        last_name=ids(name[-1] if name else "" for name in names),
        acronym=ids(_initials([text.words[word] for word in span]) for span in spans),
        words=lemma_sets(lambda word, head: word == head or syntax.upos[word] in _CONTENT_TAGS),
        modifiers=lemma_sets(modifies),
        proper_words=lemma_sets(lambda word, _: syntax.upos[word] == "PROPN"),
        numerals=lemma_sets(lambda word, _: syntax.upos[word] == "NUM"),
        synsets=IdSets.of(senses),
        hypernyms=IdSets.of([h for s in own for h in lexicons.hypernyms(s)] for own in senses),
        vocabulary=tuple(vocabulary),
    )


def _bare(words: list[str]) -> str:
    if len(words) > 1 and words[-1] in _TRAILING:
        words = words[:-1]
    bare = " ".join([word for word in words if word not in _ARTICLES] or words)
    # "U.S." is "US", but "1.5" is not "15".
    return bare.replace(".", "") if bare[:1].isalpha() else bare


def _initials(words: list[str]) -> str:
    capitals = [word[0] for word in words if word[:1].isupper() and word.lower() not in _ARTICLES]
    return "".join(capitals).lower() if len(capitals) > 1 else ""
