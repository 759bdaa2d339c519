"""A text's mentions with what surrounds them: governors, turns and quoted speakers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from corefadapt.data import lexicons
from corefadapt.data.document import Mention, Text, renumber
from corefadapt.resolvers.mentions.attributes import Attributes
from corefadapt.resolvers.mentions.categories import Animacy, Kind, Role
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.ranker.features.predication import predication
from corefadapt.runtime.arrays import IntArray

_SPEECH_VERBS = (
    "say ask tell reply answer add cry shout whisper write state explain exclaim continue call "
    "think mutter murmur note remark go yell insist declare respond observe return comment"
)
_ANCESTORS_KEPT = 6
_STEM_LETTERS = 5
_SLOTS_KEPT = 20
_WINDOW = 10


class Context(Attributes):
    """The mentions' attributes, and their surroundings. In the arrays, -1 means none."""

    def __init__(self, text: Text, mentions: Sequence[Mention]) -> None:
        super().__init__(text, mentions)
        self.lemmas = [lemma.lower() for lemma in self.syntax.lemmas]
        # The extra entries make the id and the governor of "no word" be none.
        word_ids = np.array([*renumber(self.forms), -1])
        self.lemma_ids = np.array([*renumber(self.lemmas), -1])
        governors = np.array([*self.syntax.heads, -1])
        path = [self.head]
        while len(path) <= _ANCESTORS_KEPT:
            path.append(governors[path[-1]])
        self.path = np.column_stack(path)  # The head, and then the words above it.
        self.ancestors = self.path[:, 1:]
        self.governor_lemma = self.lemma_ids[path[1]]
        self.word_before, self.word_after = word_ids[self.start - 1], word_ids[self.end]

        owners = np.flatnonzero((self.role == Role.POSSESSOR) & self.nested)
        self.possessor = np.full(len(self), -1)  # The mention that owns this one.
        self.possessor[self.parent[owners]] = owners
        predications = [predication(head, self.syntax, self.children) for _, head in self.headed]
        self.predication, self.predicated_of = np.array(predications).T

        changes = np.diff(self.speaker, prepend=-2) != 0
        self.turn = np.cumsum(changes) - 1
        self.previous_speaker = np.append(-1, self.speaker[changes])[self.turn]
        self.quoted_speaker = _quoted_speakers(self)
        self._add_words_around(mentions)
        self._add_own_words(mentions)

    def meeting(self, i: IntArray, j: IntArray, length: int) -> tuple[IntArray, ...]:
        """The pairs that are in one sentence, whether their paths of this `length` meet, and the
        steps along each to the lowest word that they share."""
        near = np.flatnonzero(self.sentence[i] == self.sentence[j])
        first, second = self.path[i[near], :length, None], self.path[j[near], None, :length]
        meets = ((first == second) & (first >= 0)).reshape(len(near), length**2)
        return near, np.any(meets, axis=1), *np.divmod(meets.argmax(axis=1), length)

    def _content(self, words: Iterable[int]) -> list[int]:
        tags = self.syntax.upos
        return [w for w in words if w >= 0 and tags[w] in ("NOUN", "PROPN", "VERB", "ADJ")]

    def _add_words_around(self, mentions: Sequence[Mention]) -> None:
        syntax, lemmas, ids = self.syntax, self.lemmas, self.lemma_ids.tolist()

        def in_tree(mention: Mention, head: int) -> list[int]:
            governor = syntax.heads[head]
            sisters = self.children[governor] if governor >= 0 else ()
            near = self._content([governor, *self.children[head], *sisters])
            return [ids[word] for word in near if not mention.start <= word < mention.end]

        def nearby(mention: Mention) -> list[int]:
            before = range(max(0, mention.start - _WINDOW), mention.start)
            after = range(mention.end, min(len(lemmas), mention.end + _WINDOW))
            return [ids[word] for word in self._content([*before, *after])]

        self.neighbours = IdSets.of(map(in_tree, mentions, self.head.tolist()))
        self.sentence_words = IdSets.of(map(nearby, mentions))
        # A slot is a governor with a relation. A lemma keeps the first few that it fills anywhere.
        slots = renumber(zip((ids[head] for head in syntax.heads), syntax.relations, strict=True))
        filled: dict[str, set[int]] = defaultdict(set)
        for word in self._content(range(len(lemmas))):
            if syntax.heads[word] >= 0 and len(filled[lemmas[word]]) < _SLOTS_KEPT:
                filled[lemmas[word]].add(slots[word])
        self.slot = IdSets.of([slots[head]] for _, head in self.headed)
        self.lemma_slots = IdSets.of(filled[lemmas[head]] for _, head in self.headed)

    def _add_own_words(self, mentions: Sequence[Mention]) -> None:
        lemmas, heads = self.lemmas, self.head.tolist()
        stem_ids: dict[str, int] = defaultdict(count().__next__)
        known = {word: index for index, word in enumerate(self.vocabulary)}

        def between(start: int, end: int) -> tuple[str, ...]:
            return tuple(lemmas[word] for word in self._content(range(start, end)))

        def stems(forms: Iterable[str]) -> list[int]:
            return [stem_ids[form[:_STEM_LETTERS]] for form in forms]

        def with_derived(head: int) -> tuple[str, ...]:
            entry = lexicons.noun(lemmas[head]) if self.syntax.upos[head] == "NOUN" else None
            return (lemmas[head], *(entry.related_words if entry else ()))

        def defining(head: int, kind: int) -> list[int]:
            words = lexicons.defining_words(lemmas[head]) if kind != Kind.PRONOUN else []
            return [known.setdefault(word, len(known)) for word in words]

        self.head_set = IdSets(np.arange(len(self) + 1), self.head_lemma)
        self.up_to_head = np.array(renumber(map(between, self.start, self.head + 1)))
        self.stems = IdSets.of(stems(with_derived(head)) for head in heads)
        self.all_stems = IdSets.of(stems(between(m.start, m.end)) for m in mentions)
        speakers = (self.vocabulary[speaker] if speaker >= 0 else "" for speaker in self.speaker)
        self.speaker_words = IdSets.of(_named_in(speaker, known) for speaker in speakers)
        # These come last, since they add to the words that are known.
        self.definition = IdSets.of(map(defining, heads, self.kind.tolist()))


def _named_in(speaker: str, known: dict[str, int]) -> list[int]:
    """The known words that open or close a speaker's label, which may run its words together."""
    ends = range(3, len(speaker) + 1)
    parts = (part for size in ends for part in (speaker[:size], speaker[-size:]))
    return [known[part] for part in parts if part in known]


def _quoted_speakers(about: Context) -> IntArray:
    """Give each quotation to the nearest subject outside it, preferring one that speaks."""
    speech_verbs = set(_SPEECH_VERBS.split())
    subjects: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for mention in np.flatnonzero(about.quotation == 0).tolist():
        governor = about.ancestors[mention, 0]
        speaks = governor >= 0 and about.lemmas[governor] in speech_verbs
        may_speak = about.kind[mention] == Kind.NAME or about.animacy[mention] == Animacy.ANIMATE
        if about.role[mention] == Role.SUBJECT and (speaks or may_speak):
            subjects[about.sentence[mention]].append((mention, speaks))
    quoted: dict[int, list[int]] = defaultdict(list)
    for mention in np.flatnonzero(about.quotation).tolist():
        quoted[about.quotation[mention]].append(mention)
    speaker = np.full(len(about), -1)
    for members in quoted.values():
        first, last = about.sentence[members[0]], about.sentence[members[-1]]
        options = [
            (
                2 * (not first <= sentence <= last) + 3 * (not speaks) + (sentence > last),
                min(abs(mention - members[0]), abs(mention - members[-1])),
                mention,
            )
            for sentence in range(first - 1, last + 2)
            for mention, speaks in subjects.get(sentence, ())
        ]
        if options:
            speaker[members] = min(options)[-1]
    return speaker
