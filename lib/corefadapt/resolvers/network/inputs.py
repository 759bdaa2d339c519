"""All that the network sees: a text's words, sentences and speakers, and the spans to link."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from corefadapt.data.document import Mention, Text, renumber
from corefadapt.resolvers.network.encoder.spacing import as_printed, as_written, in_quotation
from corefadapt.resolvers.network.encoder.vectors import Checkpoint
from corefadapt.resolvers.network.voices import OTHER, participants
from corefadapt.runtime.arrays import IntArray
from corefadapt.runtime.parallel import job_count

# How many yes-or-no marks a word has, and which one says that it is within quotation marks.
MARKS, QUOTED = 9, 6
LONGEST_SPAN = 50
_SPELLING_WIDTH, _LONGEST_SLIGHT = 128, 3
_DETERMINERS = {"the", "a", "an", "this", "that", "these", "those", "'s", "’s"}


class Words(NamedTuple):
    """One row a word. From `form` on they are numbers that are only compared.

    A `slight` word is no part of a mention's bare wording. `corpus` says whose guidelines to
    follow, and `passage` tells apart the texts that are trained on at once.
    """

    vectors: Tensor
    marks: Tensor
    spelling: Tensor
    slight: Tensor
    form: Tensor
    sentence: Tensor
    speaker: Tensor
    named_speaker: Tensor
    turn: Tensor
    role: Tensor
    participant: Tensor
    corpus: Tensor
    passage: Tensor

    def like(self, corpus: int) -> "Words":
        return self._replace(corpus=torch.full_like(self.corpus, corpus))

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
    encoder, is_first = checkpoint.network(job_count()), checkpoint.edition == 1
    quoted = list(in_quotation(text, '"' if is_first else '"«»„'))
    printed = as_written(text.words) if is_first else as_printed(text, quoted)
    marks, turns, seen, turn = [], [], set(), 0
    for start, end in text.sentences():
        for at in range(start, end):
            word, was_quoted = text.words[at], at > 0 and quoted[at - 1]
            new_voice = at > 0 and speaker[at] != speaker[at - 1]
            turn += new_voice or quoted[at] > was_quoted
            turns.append(turn)
            shape = word[:1].isupper(), word.isupper(), word.isalpha(), lower[at] in seen
            marks.append(
                (*shape, at == start, at == end - 1, quoted[at], new_voice, speakers[at] != "")
            )
            seen.add(lower[at])
    form, zeros = torch.tensor(renumber(lower)), torch.zeros(len(lower), dtype=torch.int64)
    # A network that leant on lists of English words would miss them in any other language.
    if encoder.is_multilingual:
        slight = [len(word) <= _LONGEST_SLIGHT for word in lower]
        roles = [(OTHER, -1)] * len(lower)
    else:
        slight = [word in _DETERMINERS for word in lower]
        roles = list(participants(lower, speaker, quoted))
    role, participant = torch.tensor(roles).T
    return Words(
        torch.from_numpy(encoder.word_vectors(printed, checkpoint.edition)),
        torch.tensor(marks),
        torch.from_numpy(np.stack([_trigrams(word) for word in dict.fromkeys(lower)]))[form],
        torch.tensor(slight),
        form,
        torch.repeat_interleave(torch.tensor([end - start for start, end in text.sentences()])),
        torch.tensor(speaker),
        torch.tensor([named.get(word, -1) for word in text.words]),
        torch.tensor(turns),
        role,
        participant,
        zeros,
        zeros,
    )


def _trigrams(word: str) -> IntArray:
    """Hashed letter trigrams, so that "mutant" lies near "mutants"."""
    counts, padded = np.zeros(_SPELLING_WIDTH, np.int8), f"<{word[:40]}>"
    for at in range(len(padded) - 2):
        code = zlib.crc32(padded[at : at + 3].encode(errors="replace"))
        counts[code % _SPELLING_WIDTH] += 1 if code >> 31 else -1
    return counts


def spans_of(text: Text, words: Words, mentions: Sequence[Mention]) -> Spans:
    """Where the mentions are, and which have the same wording."""
    places, slight = [mention.words() for mention in mentions], words.slight.numpy()
    written = [[text.words[at] for at in own] for own in places]
    wordings = ["".join(own).lower() for own in written]
    bare = ["".join(text.words[at].lower() for at in own if not slight[at]) for own in places]
    initials = [
        "".join(w[0] for w in ws[ws[0] == "The" :] if w.istitle()).lower() for ws in written
    ]
    strings = [*wordings, *(b or w for b, w in zip(bare, wordings, strict=True))]
    strings += [letters if len(letters) > 1 else " " for letters in initials]
    return Spans(
        torch.tensor([own[0] for own in places]),
        torch.tensor([own[-1] for own in places]),
        torch.tensor([at for own in places for at in own]),
        torch.tensor([number for number, own in enumerate(places) for _ in own]),
        *torch.tensor(renumber(strings)).view(3, -1),
    )
