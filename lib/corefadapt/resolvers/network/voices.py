"""Whom *I* and *you* stand for, as far as the turns of a conversation show it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from corefadapt.data.document import Text, renumber

# A word's role. Between two speakers *you* is the other. Among more, or alone, it is a guess.
OTHER, SPEAKER, ONLY_HEARER, LIKELY_HEARER = ROLES = range(4)
_FIRST_PERSON = {"i", "me", "my", "mine", "myself", "i'm", "i'll", "i've", "i'd"}
_SECOND_PERSON = {"you", "your", "yours", "yourself", "you're", "you'll", "you've", "you'd"}


def participants(
    lower: Sequence[str], speaker: Sequence[int], quoted: Sequence[bool]
) -> Iterator[tuple[int, int]]:
    """Each word's role, and the number of the speaker whom it stands for, or -1."""
    turns = [(who, len(list(words))) for who, words in groupby(speaker)]
    hearer = ONLY_HEARER if len(set(speaker)) == 2 else LIKELY_HEARER
    # A turn answers the one before it. The first is for whoever speaks next, if anyone does.
    answered = [turns[1][0] if turns[1:] else 1, *(who for who, _ in turns)]
    heard_by = [who for who, (_, size) in zip(answered, turns, strict=False) for _ in range(size)]
    for word, own, other, is_quoted in zip(lower, speaker, heard_by, quoted, strict=True):
        if word in _FIRST_PERSON and not is_quoted:
            yield SPEAKER, own
        elif word in _SECOND_PERSON and not is_quoted:
            yield hearer, other
        else:
            yield OTHER, -1


def certain_speakers(text: Text, quoted: Sequence[bool]) -> dict[int, int]:
    """In a conversation, the speaker whom each *I* stands for, and between two each *you*."""
    spoken = [at for at, speaker in enumerate(text.speakers) if speaker]
    speaker = renumber(text.speakers[at] for at in spoken)
    if len(set(speaker)) < 2:
        return {}
    lower = [text.words[at].lower() for at in spoken]
    roles = zip(spoken, participants(lower, speaker, [quoted[at] for at in spoken]), strict=True)
    return {at: who for at, (role, who) in roles if role in (SPEAKER, ONLY_HEARER)}
