"""All that the network sees: a text's words, sentences and speakers, and the spans to link."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from corefadapt.data.document import Mention, Text, renumber
from corefadapt.resolvers.network.encoder.vectors import Checkpoint
from corefadapt.resolvers.network.voices import participants
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.parallel import job_count

# How many yes-or-no marks a word has, and which one says that it is within quotation marks.
MARKS, QUOTED = 9, 6
LONGEST_SPAN = 50
_SPELLING_WIDTH = 128
_DETERMINERS = {"the", "a", "an", "this", "that", "these", "those", "'s", "’s"}


class Words(NamedTuple):
    """One row a word. All but the first three are numbers that are only compared."""

    vectors: Tensor
    marks: Tensor
    spelling: Tensor
    form: Tensor
    sentence: Tensor
    speaker: Tensor
    named_speaker: Tensor
    turn: Tensor
    role: Tensor
    participant: Tensor

    def part(self, start: int, end: int) -> "Words":
        return Words(*(column[start:end] for column in self))


class Spans(NamedTuple):
    """Mentions in reading order. `words` lists each one's words, and `owner` whose they are."""

    first: Tensor
    last: Tensor
    words: Tensor
    owner: Tensor
    wording: Tensor
    bare_wording: Tensor
    initials: Tensor


def words_of(text: Text, checkpoint: Checkpoint) -> Words:
    """The encoder's vectors, and the plain facts that it blurs or cannot see."""
    lower = [word.lower() for word in text.words]
    speakers = text.speakers or ("",) * len(lower)
    speaker = renumber(speakers)
    named = {
        part.title(): number
        for name, number in dict(zip(speakers, speaker, strict=True)).items()
        for part in re.findall("[A-Z]{3,}|[A-Z]?[a-z]{2,}", name)
    }
    marks, turns, seen, quoted, turn = [], [], set(), False, 0
    for start, end in text.sentences():
        for at in range(start, end):
            word, was_quoted = text.words[at], quoted
            if word in ("“", "``", "”", "''"):
                quoted = word in ("“", "``")
            elif word == '"':
                quoted = at == start or (not quoted and at < end - 1)
            new_voice = at > 0 and speaker[at] != speaker[at - 1]
            turn += new_voice or quoted > was_quoted
            turns.append(turn)
            shape = word[:1].isupper(), word.isupper(), word.isalpha(), lower[at] in seen
            marks.append(
                (*shape, at == start, at == end - 1, quoted, new_voice, speakers[at] != "")
            )
            seen.add(lower[at])
    form = torch.tensor(renumber(lower))
    return Words(
        torch.from_numpy(checkpoint.network(job_count()).word_vectors(text.words)),
        torch.tensor(marks),
        torch.from_numpy(np.stack([_trigrams(word) for word in dict.fromkeys(lower)]))[form],
        form,
        torch.repeat_interleave(torch.tensor([end - start for start, end in text.sentences()])),
        torch.tensor(speaker),
        torch.tensor([named.get(word, -1) for word in text.words]),
        torch.tensor(turns),
        *torch.tensor(list(participants(lower, speaker, [own[QUOTED] for own in marks]))).T,
    )


def _trigrams(word: str) -> IntArray:
    """Hashed letter trigrams, so that "mutant" lies near "mutants"."""
    counts, padded = np.zeros(_SPELLING_WIDTH, np.int8), f"<{word[:40]}>"
    for at in range(len(padded) - 2):
        code = zlib.crc32(padded[at : at + 3].encode(errors="replace"))
        counts[code % _SPELLING_WIDTH] += 1 if code >> 31 else -1
    return counts


def spans_of(text: Text, mentions: Sequence[Mention], start: int = 0) -> Spans:
    """Where the mentions are, counting from `start`, and which have the same wording."""
    places = [mention.words() for mention in mentions]
    written = [[text.words[at] for at in own] for own in places]
    wordings = ["".join(words).lower() for words in written]
    bare = ["".join(w for w in map(str.lower, ws) if w not in _DETERMINERS) for ws in written]
    initials = [
        "".join(w[0] for w in ws[ws[0] == "The" :] if w.istitle()).lower() for ws in written
    ]
    strings = [*wordings, *(b or w for b, w in zip(bare, wordings, strict=True))]
    strings += [letters if len(letters) > 1 else " " for letters in initials]
    return Spans(
        torch.tensor([own[0] - start for own in places]),
        torch.tensor([own[-1] - start for own in places]),
        torch.tensor([at - start for own in places for at in own]),
        torch.tensor([number for number, own in enumerate(places) for _ in own]),
        *torch.tensor(renumber(strings)).view(3, -1),
    )
