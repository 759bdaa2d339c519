"""The attributes of a text's mentions, as arrays that pair features index."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count

import numpy as np

from corefadapt.data import lexicons
from corefadapt.data.document import Mention, Text
from corefadapt.resolvers.mentions import categories, structure
from corefadapt.resolvers.mentions.categories import DETERMINERS, Determiner, Kind, Profile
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


class Outlines:
    """Each mention's place and its nominal values, which are those of `mentions.categories`."""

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

    def __init__(self, text: Text, mentions: Sequence[Mention]) -> None:
        self.text = text
        self.syntax = syntax = structure.syntax_of(text)
        self.children = children = structure.dependants(syntax)
        spans = [mention.words() for mention in mentions]
        heads = [structure.head_word(mention, syntax) for mention in mentions]
        self.headed = headed = list(zip(spans, heads, strict=True))

        profiles = [categories.profile(text, syntax, s, head, children[head]) for s, head in headed]
        table = np.array(profiles, np.int8).reshape(len(mentions), len(Profile._fields))
        vars(self).update(zip(Profile._fields, table.T.copy(), strict=True))
        self.coordinated = self.coordinated.astype(bool)

        self.start = np.array([mention.start for mention in mentions], np.int64)
        self.end = np.array([mention.end for mention in mentions], np.int64)
        self.head = np.array(heads, np.int64)  # The head word's index in the text.
        self.sentence = np.searchsorted(text.sentence_starts, self.head, side="right") - 1


class Attributes(Outlines):
    """All that is known of each mention, with one entry for each.

    Strings are held as ids, which index `vocabulary`. That is lower-case and belongs to this text
    alone. Ids can be compared with one another, and -1 means none.
    """

    def __init__(self, text: Text, mentions: Sequence[Mention]) -> None:
        super().__init__(text, mentions)
        syntax, children, headed = self.syntax, self.children, self.headed
        spans, heads = [span for span, _ in headed], self.head.tolist()
        self.forms = forms = [word.lower() for word in text.words]
        self.parent, self.maximal = structure.enclosing(mentions)
        self.nested = self.parent >= 0
        self.apposition, self.copula = structure.partners(heads, syntax, children)
        self.quotation = structure.quotations(text)[self.head]

        lemmas = [
            form if lemma in ("", "_") else lemma.lower()
            for form, lemma in zip(forms, syntax.lemmas, strict=True)
        ]
        names = [
            categories.name_words(text, syntax, span, head) if kind == Kind.NAME else []
            for (span, head), kind in zip(headed, self.kind.tolist(), strict=True)
        ]
        vocabulary: dict[str, int] = defaultdict(count().__next__)

        def ids(strings: Iterable[str]) -> IntArray:
            return np.array([vocabulary[string] if string else -1 for string in strings], np.int64)

        def lemmas_if(keep: Callable[[int, int], bool]) -> IdSets:
            return IdSets.of(
                [vocabulary[lemmas[word]] for word in span if keep(word, head)]
                for span, head in headed
            )

        def modifies(word: int, head: int) -> bool:
            relation = syntax.relations[word].partition(":")[0]
            is_content = syntax.upos[word] in _CONTENT_TAGS
            return is_content and syntax.heads[word] == head and relation in _MODIFYING

        self.speaker = ids(text.speakers[h].lower() if text.speakers else "" for h in heads)
        self.head_word = ids(forms[h] for h in heads)
        self.head_lemma = ids(lemmas[h] for h in heads)
        self.string = ids(" ".join(forms[word] for word in span) for span in spans)
        self.bare_string = ids(_bare([forms[word] for word in span]) for span in spans)
        self.name = ids(" ".join(name) for name in names)  # The proper nouns around the head.
        self.last_name = ids(name[-1] if name else "" for name in names)
        self.acronym = ids(_initials([text.words[word] for word in span]) for span in spans)
        self.words = lemmas_if(lambda w, head: w == head or syntax.upos[w] in _CONTENT_TAGS)
        self.modifiers = lemmas_if(modifies)
        self.proper_words = lemmas_if(lambda word, _: syntax.upos[word] == "PROPN")
        self.numerals = lemmas_if(lambda word, _: syntax.upos[word] == "NUM")
        self.vocabulary = tuple(vocabulary)

        senses = [
            _senses(name, lemmas[head]) if syntax.upos[head] in ("NOUN", "PROPN") else ()
            for head, name in zip(heads, names, strict=True)
        ]
        self.synsets = IdSets.of(senses)
        self.hypernyms = IdSets.of(chain(*map(lexicons.hypernyms, own)) for own in senses)

    def __len__(self) -> int:
        return len(self.start)


def describe(text: Text, mentions: Sequence[Mention]) -> Attributes:
    """Work out the attributes of the mentions, in time linear in the text's length."""
    return Attributes(text, mentions)


def _senses(name: list[str], lemma: str) -> tuple[int, ...]:
    """The commonest WordNet senses of a name, or else of its head noun."""
    noun = lexicons.noun("_".join(name)) or lexicons.noun(lemma)
    return noun.synsets if noun else ()


def _bare(words: list[str]) -> str:
    """Without articles, demonstratives or a final 's."""
    if len(words) > 1 and words[-1] in _TRAILING:
        words = words[:-1]
    bare = " ".join([word for word in words if word not in _ARTICLES] or words)
    # "U.S." is "US", but "1.5" is not "15".
    return bare.replace(".", "") if bare[:1].isalpha() else bare


def _initials(words: list[str]) -> str:
    """The capitals that open the words, if two or more do."""
    capitals = [word[0] for word in words if word[:1].isupper() and word.lower() not in _ARTICLES]
    return "".join(capitals).lower() if len(capitals) > 1 else ""
