"""The text with each third-person pronoun replaced by its entity's name."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from corefadapt.data.annotate.tagging import tag_words
from corefadapt.data.annotate.words import VERB_FORMS
from corefadapt.data.document import Document, Mention
from corefadapt.report import wording as words

_POSSESSIVE = frozenset({"his", "hers", "its", "their", "theirs"})
# Not the reflexives: "Ada did it Ada" would say something else.
_PRONOUNS = _POSSESSIVE | {"he", "him", "she", "her", "it", "they", "them"}
_LONGEST_NAME = 12
_INDEFINITE = re.compile(r"(?i)^an? ")
_OPENING_MARKS = frozenset('"“‘')


def replace_pronouns(document: Document) -> str:
    """The text as it was, but for the pronouns whose entities have a name or a description."""
    return _Rewriter(document).text_with_names()


def rewritten_texts(documents: Iterable[Document]) -> Iterator[str]:
    """One document's text and nothing else, or several, each under a line with its name."""
    rest = iter(documents)
    first = list(islice(rest, 2))
    for number, document in enumerate(chain(first, rest)):
        if first[1:]:
            yield "\n\n" * bool(number) + f"==> {document.name} <==\n"
        yield replace_pronouns(document)


class _Rewriter:
    def __init__(self, document: Document) -> None:
        self.text, self.chains = words.printed(document.text), document.chains()
        self.sentence_starts = set(self.text.sentence_starts)
        self.given_names = dict(zip(document.mentions, document.names, strict=False))
        self.chain_at = {
            mention.start: number
            for number, mentions in enumerate(self.chains)
            for mention in mentions
            if self.text.quote(mention).lower() in _PRONOUNS
        }
        self.phrase_starts = {m.start for m in document.mentions if m.end - m.start > 1}
        self.mention_starts = {mention.start for mention in document.mentions}
        self.names: dict[int, str] = {}

    def text_with_names(self) -> str:
        parts: list[str] = []
        done = 0
        for at in sorted(self.chain_at):
            if name := self._replacement(at):
                start, end = self.text.offsets[at]
                is_capital = self.text.words[at][0].isupper()
                parts += (
                    self.text.original[done:start],
                    name[0].upper() + name[1:] if is_capital else name,
                )
                done = end
        return "".join([*parts, self.text.original[done:]])

    def _replacement(self, at: int) -> str:
        number = self.chain_at[at]
        if number not in self.names:
            self.names[number] = ""  # A name may hold a pronoun of its own chain.
            self.names[number] = self._name(self.chains[number])
        name, pronoun = self.names[number], self.text.words[at].lower()
        if not name or not (pronoun in _POSSESSIVE or (pronoun == "her" and self._owns(at))):
            return name
        return name + ("'" if pronoun.startswith("their") and name.endswith("s") else "'s")

    def _name(self, mentions: list[Mention]) -> str:
        """What stands for the chain in the middle of a sentence, or "" if nothing can."""
        text = self.text
        if known := self.given_names.get(mentions[0]) or words.speaker_of(text, mentions):
            return known
        best = words.naming_mention(text, [m for m in mentions if not self._only_describes(m)])
        if best is None or best.end - best.start > _LONGEST_NAME:
            return ""
        if not words.is_name(text, best) and not words.is_noun_phrase(text, best):
            return ""
        if best.start in self.chain_at and (owner := self._replacement(best.start)):
            return f"{owner} {words.wording(text, Mention(best.start + 1, best.end))}"
        name, first = words.wording(text, best), text.words[best.start]
        opens = best.start in self.sentence_starts or text.words[best.start - 1] in _OPENING_MARKS
        if opens and (first == "The" or (words.is_common(first) and not words.is_name(text, best))):
            name = name[0].lower() + name[1:]
        return _INDEFINITE.sub("the ", name)

    def _only_describes(self, mention: Mention) -> bool:
        """As in "She is a doctor", which must not become "The doctor is a doctor"."""
        before = (
            self.text.words[mention.start - 1].lower().replace("’", "'") if mention.start else ""
        )
        follows_be = before == "'s" or VERB_FORMS.get(before, ("", ""))[1] == "be"
        has_there = mention.start > 1 and self.text.words[mention.start - 2].lower() == "there"
        return follows_be and not has_there and not words.is_name(self.text, mention)

    def _owns(self, at: int) -> bool:
        """Whether this *her* is as in "her brother", and not as in "gave her flowers"."""
        if at in self.phrase_starts or at + 1 in self.mention_starts:
            return at in self.phrase_starts
        start = max(0, at - 2)
        return tag_words(self.text.words[start : at + 3])[0][at - start] == "PRP$"
