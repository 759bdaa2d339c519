"""A text's mentions with what surrounds them: governors, turns and quoted speakers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from corefadapt.data import lexicons
from corefadapt.data.document import Mention, Syntax, Text
from corefadapt.resolvers.mentions import structure
from corefadapt.resolvers.mentions.attributes import Attributes, describe
from corefadapt.resolvers.mentions.categories import Animacy, Kind, Role
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.ranker.features.predication import predication
from corefadapt.runtime.arrays import BoolArray, IntArray

_SPEECH_VERBS = (
    "say ask tell reply answer add cry shout whisper write state explain exclaim continue call "
    "think mutter murmur note remark go yell insist declare respond observe return comment"
)
_ANCESTORS_KEPT = 6
_STEM_LETTERS = 5
_SLOTS_KEPT = 20
_WINDOW = 10


@dataclass(frozen=True, eq=False)
class Context:
    """The arrays have one entry per mention, with -1 for none."""

    text: Text
    syntax: Syntax
    children: list[list[int]]
    words: list[str]  # In lower case, as are the lemmas.
    lemmas: list[str]
    mentions: Attributes
    ancestors: IntArray  # The words above the head, nearest first.
    governor_lemma: IntArray
    word_before: IntArray
    word_after: IntArray
    possessor: IntArray  # The mention that owns this one.
    predication: IntArray
    predicated_of: IntArray  # A word.
    up_to_head: IntArray  # Numbers the words from the first content word to the head.
    turn: IntArray  # Counts the changes of speaker.
    previous_speaker: IntArray
    quoted_speaker: IntArray  # The mention said to utter the quotation around this one.
    stems: IdSets  # The head's opening letters, and those of words derived from it.
    all_stems: IdSets  # The opening letters of every content word.
    speaker_words: IdSets  # In the mentions' vocabulary.
    neighbours: IdSets  # The content words next to the mention in the tree.
    sentence_words: IdSets  # The content words within a short distance.
    definition: IdSets  # The words that define the head, in the mentions' vocabulary or beyond.
    slot: IdSets  # The mention's governor and relation, as one id.
    lemma_slots: IdSets  # The first few slots that its head's lemma fills anywhere.

    def __len__(self) -> int:
        return len(self.mentions)

    def paths(self, length: int) -> IntArray:
        """Each mention's head and then the words above it, `length` in all."""
        return np.column_stack([self.mentions.head, self.ancestors[:, : length - 1]])


def meeting(first: IntArray, second: IntArray) -> tuple[BoolArray, IntArray, IntArray]:
    """Whether each two paths meet, and the steps along each to the lowest word that they share."""
    length = first.shape[1]
    meets = (first[:, :, None] == second[:, None, :]) & (first[:, :, None] >= 0)
    meets = meets.reshape(len(first), length**2)
    one, other = np.divmod(meets.argmax(axis=1), length)
    return np.any(meets, axis=1), one, other


def number_values(values: Iterable[Hashable]) -> IntArray:
    """Number distinct values in order of first appearance."""
    seen: dict[Hashable, int] = defaultdict(count().__next__)
    return np.array([seen[value] for value in values], np.int64)


def context_of(text: Text, mentions: Sequence[Mention]) -> Context:
    syntax, about = structure.syntax_of(text), describe(text, mentions)
    children = structure.dependants(syntax)
    words = [word.lower() for word in text.words]
    lemmas = [lemma.lower() for lemma in syntax.lemmas]
    heads = about.head.tolist()
    # The extra entry makes the governor of "no word" be no word.
    governors = np.array([*syntax.heads, -1])
    ancestors = [governors[about.head]]
    while len(ancestors) < _ANCESTORS_KEPT:
        ancestors.append(governors[ancestors[-1]])
    word_ids, lemma_ids = (np.append(number_values(forms), -1) for forms in (words, lemmas))
    possessor = np.full(len(about), -1)
    owners = np.flatnonzero((about.role == Role.POSSESSOR) & about.nested)
    possessor[about.parent[owners]] = owners
    changes = np.diff(about.speaker, prepend=-2) != 0
    turn = np.cumsum(changes) - 1
    known = {word: index for index, word in enumerate(about.vocabulary)}
    defined = dict(known)
    stem_ids: dict[str, int] = defaultdict(count().__next__)

    def stems(forms: Iterable[str]) -> list[int]:
        return [stem_ids[form[:_STEM_LETTERS]] for form in forms]

    def derived(head: int) -> tuple[str, ...]:
        entry = lexicons.noun(lemmas[head]) if syntax.upos[head] == "NOUN" else None
        return (lemmas[head], *(entry.related_words if entry else ()))

    def content(indices: Iterable[int]) -> list[int]:
        return [i for i in indices if i >= 0 and syntax.upos[i] in ("NOUN", "PROPN", "VERB", "ADJ")]

    def neighbours(mention: Mention, head: int) -> list[int]:
        governor = syntax.heads[head]
        near = [governor, *children[head], *(children[governor] if governor >= 0 else ())]
        return [lemma_ids[w] for w in content(near) if not mention.start <= w < mention.end]

    def nearby(mention: Mention) -> list[int]:
        before = range(max(0, mention.start - _WINDOW), mention.start)
        after = range(mention.end, min(len(words), mention.end + _WINDOW))
        return [lemma_ids[word] for word in content([*before, *after])]

    slots = number_values(zip(lemma_ids[governors[:-1]].tolist(), syntax.relations, strict=True))
    filled: dict[str, set[int]] = defaultdict(set)
    for word in content(range(len(words))):
        if syntax.heads[word] >= 0 and len(filled[lemmas[word]]) < _SLOTS_KEPT:
            filled[lemmas[word]].add(slots[word])
    predications = np.array([predication(head, syntax, children) for head in heads])
    speakers = (about.vocabulary[speaker] if speaker >= 0 else "" for speaker in about.speaker)
    return Context(
        text,
        syntax,
        children,
        words,
        lemmas,
        about,
        ancestors=np.column_stack(ancestors),
        governor_lemma=lemma_ids[ancestors[0]],
        word_before=word_ids[about.start - 1],
        word_after=word_ids[about.end],
        possessor=possessor,
        predication=predications[:, 0],
        predicated_of=predications[:, 1],
        up_to_head=number_values(
            tuple(lemmas[word] for word in content(range(mention.start, head + 1)))
            for mention, head in zip(mentions, heads, strict=True)
        ),
        turn=turn,
        previous_speaker=np.append(-1, about.speaker[changes])[turn],
        quoted_speaker=_quoted_speakers(about, syntax, lemmas),
        stems=IdSets.of(stems(derived(head)) for head in heads),
        all_stems=IdSets.of(
            stems(lemmas[word] for word in content(range(mention.start, mention.end)))
            for mention in mentions
        ),
        speaker_words=IdSets.of(_named_in(speaker, known) for speaker in speakers),
        neighbours=IdSets.of(map(neighbours, mentions, heads)),
        sentence_words=IdSets.of(map(nearby, mentions)),
        definition=IdSets.of(
            [
                defined.setdefault(word, len(defined))
                for word in lexicons.defining_words(lemmas[head])
            ]
            if kind != Kind.PRONOUN
            else []
            for head, kind in zip(heads, about.kind.tolist(), strict=True)
        ),
        slot=IdSets(np.arange(len(about) + 1), slots[about.head]),
        lemma_slots=IdSets.of(filled[lemmas[head]] for head in heads),
    )


def _named_in(speaker: str, known: dict[str, int]) -> list[int]:
    """The known words that open or close a speaker's label, which may run its words together."""
    ends = range(3, len(speaker) + 1)
    parts = (part for size in ends for part in (speaker[:size], speaker[-size:]))
    return [known[part] for part in parts if part in known]


def _quoted_speakers(about: Attributes, syntax: Syntax, lemmas: list[str]) -> IntArray:
    """Give each quotation to the nearest subject outside it, preferring one that speaks."""
    speech_verbs = set(_SPEECH_VERBS.split())
    subjects: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for mention in np.flatnonzero(about.quotation == 0).tolist():
        governor = syntax.heads[about.head[mention]]
        speaks = governor >= 0 and lemmas[governor] in speech_verbs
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
