"""The text with names for third-person pronouns, wherever the result is sure to be good English.

A pronoun is replaced only if its entity already has a plain name (`_name`), the words beside it
show its role (`_role`), and the name agrees with it and means the same in that place (`_fits`).
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from corefadapt.data import lexicons
from corefadapt.data.annotate.language import other_language
from corefadapt.data.annotate.tagging import singular, tag_words
from corefadapt.data.annotate.words import TAGS, VERB_FORMS
from corefadapt.data.document import Document, Mention
from corefadapt.data.formats.prose import standard_form
from corefadapt.errors import CorefAdaptError, note
from corefadapt.report.wording import is_common, is_name, printed, trimmed, wording

# Not the reflexives: "Ada did it Ada" would say something else.
_FAMILIES = {"m": "he him his", "f": "she her hers", "n": "it its", "p": "they them their theirs"}
_PRONOUNS = {word: family for family, words in _FAMILIES.items() for word in words.split()}
_IN_FULL = {"'re": " are", "'ve": " have", "'ll": " will"}
# Where only a pronoun will do. It stands in angle brackets, among the words of its sentence.
_ONLY_PRONOUNS = (
    r"(\b(an?|the|word|pronoun|poor|lucky|silly|here|there)|[/-]) <",  # a she; here she comes
    r"> (all|both|each|alone|who\w*|which|\w+sel(f|ves)|own|very|every|[/-]|'s|'d) ",  # them all
    r"(he|him|his|her) or <|> or (s?he|him|his|her) |\bof <them>",  # he or she; the two of them
    r"(n't|'s|\b(is|was|be|so)) <it>|, \w+ <\w+> (not|now|then|[?,])",  # that's it; ..., does it?
    r"<(it|them)> (me|us|him|her|them) |\bit <(him|her|them)>",  # give it him
    r"<it>( [\w']+){0,6} (\w+ to|that|who|whether|if|when|how|why|what) ",  # it is hard to say
    r"<it>( \w+)? (rain|snow|time )|\b(mak\w+|made|g[eo]t|blew|damn) <it>",  # we made it
    r"> (majesty|highness|lordship|ladyship|word) ",
)
# After these verbs, *her* may be an object with more to come: "made her coffee", "let her work".
_TWO_OBJECTS = re.compile(
    "(mak|let|hav|see|hear|watch|help|feel|find|keep|leav|get|giv|tell|show|send|bring|buy|teach"
    "|pay|offer|hand|len[dt]|ow|ask|call|nam|elect|appoint|serv|promis|wish|cost|den[yi]|grant"
    "|award|fee?d|pour|cook|bak|read|writ|sell|consider)(e|e?s|ed|t?ing)?"
)
# With x for each noun or adjective: "the old mill", "Ada's son", "a cup on the shelf".
_DESCRIPTION = re.compile(
    r"(the|an?(?!.* of)|my|your|our|his|her|its|their|(x )+'s)( x| -| 's)* x"
    r"(?P<limit> (of|in|on|at|from|over|with|for|near|by|about)( the| an?)?( x)+)?"
)
_RELATIVE = frozenset({"former", "latter", "rest", "other", "same", "certain", "one", "few"})
_DENIALS = frozenset({"not", "n't", "never", "no", "nobody", "without"})
# WordNet's animals, artefacts, writings, food, groups, places, people, plants and possessions.
_CONCRETE = frozenset({5, 6, 10, 13, 14, 15, 18, 20, 21})
_QUOTATION = re.compile(
    r"""(?s)(?<!\w)(?:["“«].*?(?:["”»]|\n\s*\n|\Z)|['‘]\w.*?(?:(?<!s)['’](?!\w)|\n\s*\n|\Z))"""
)
# In words: the longest name, and how far back a reader remembers a description.
_LONGEST_NAME, _MEMORY = 8, 150


def replace_pronouns(document: Document) -> str:
    """The text with names for pronouns wherever that is safe. A warning counts those left."""
    return "".join(rewritten_texts([document]))


def rewritten_texts(documents: Iterable[Document]) -> Iterator[str]:
    """One document's text and nothing else, or several, each under a line with its name."""
    rest = iter(documents)
    first = list(islice(rest, 2))
    pronouns = replaced = 0
    for number, document in enumerate(chain(first, rest)):
        if language := other_language(document.text.words):
            raise CorefAdaptError(
                f"{document.name}: this looks like {language}, and pronouns are replaced only in "
                "English; write .html, .csv or .jsonl"
            )
        if first[1:]:
            yield "\n\n" * bool(number) + f"==> {document.name} <==\n"
        rewriter = _Rewriter(document)
        yield rewriter.text_with_names()
        pronouns += sum(word in _PRONOUNS for word in rewriter.lower)
        replaced += len(rewriter.replaced)
    if left := pronouns - replaced:
        note(f"third-person pronouns left, as no name was sure to fit: {left:,} of {pronouns:,}")


class _Name(NamedTuple):
    phrase: str
    head: str
    source: Mention
    is_proper: bool


class _Rewriter:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, printed(document.text)
        # The padding lets a rule look past either end.
        self.lower = [standard_form(word).lower() for word in self.text.words] + ["."] * 2
        self.sentences = [span for span in self.text.sentences() for _ in range(*span)]
        self.phrase_ends = {mention.start: mention.end for mention in sorted(document.mentions)}
        self.heads: dict[str, list[tuple[Mention, int]]] = defaultdict(list)
        self.replaced: dict[int, str] = {}
        self._choose_replacements()

    def text_with_names(self) -> str:
        parts: list[str] = []
        done = 0
        for at, phrase in self.replaced.items():
            start, end = self.text.offsets[at]
            if self.text.words[at].istitle() and phrase.split()[0].islower():
                phrase = phrase[0].upper() + phrase[1:]
            if verb := _IN_FULL.get(self.lower[at + 1]):
                phrase, end = phrase + verb, self.text.offsets[at + 1][1]
            elif self.lower[at + 1] == ".":
                phrase = phrase.removesuffix(".")  # "Acme Inc." needs no second stop.
            parts += self.text.original[done:start], phrase
            done = end
        return "".join([*parts, self.text.original[done:]])

    def _choose_replacements(self) -> None:
        """Read from left to right, so that nothing is named before the text names it."""
        document, text = self.document, self.text
        quotes = [edge for quote in _QUOTATION.finditer(text.original) for edge in quote.span()]
        given = dict(zip(document.labels, document.names, strict=False))
        names: dict[int, _Name] = {}
        latest: dict[int, Mention] = {}
        for mention, label in sorted(zip(document.mentions, document.labels, strict=True)):
            at, last, name = mention.start, latest.get(label), names.get(label)
            latest[label] = last if last and last.end > mention.end else mention
            if bisect_right(quotes, text.offsets[at][0]) % 2:
                continue  # A quotation is someone's exact words, and its names are that person's.
            if own := given.get(label, "").strip():
                name = _Name(own, own.split()[-1].lower(), mention, True)
            if (word := text.quote(mention).lower()) not in _PRONOUNS:
                new = self._name(mention, is_first=last is None)
                head = new.head if new else self.lower[trimmed(text, mention).end - 1]
                self.heads[head].append((mention, label))
                # The latest serves, unless it is only a description or a part of a proper name.
                keeps = name and name.is_proper and new and new.phrase in name.phrase
                if new and not keeps and (new.is_proper or not (name and name.is_proper)):
                    names[label] = new
            elif name:
                role = self._role(at, last if last and last.end > self.sentences[at][0] else None)
                if role and _agrees(name, word, role) and self._fits(name, label, at):
                    is_plural = "their" in word or (word == "its" and _is_plural(name.head))
                    ending = "'" if is_plural and name.head.endswith("s") else "'s"
                    self.replaced[at] = name.phrase + ending * (role == "owner")

    def _name(self, mention: Mention, is_first: bool) -> _Name | None:
        """A proper name, or a short description that picks the entity out wherever it stands."""
        text, core = self.text, trimmed(self.text, mention)
        start, end, _ = core
        words, phrase, before = self.lower[start:end], wording(text, core), self.lower[start - 1]
        first, _, rest = phrase.partition(" ")
        opening, closing = self.sentences[start]
        around = text.words[max(opening, start - 9) : min(closing, end + 9)]
        is_heading = not any(word.islower() and word not in TAGS for word in around)
        # The ending of McDonald's is part of the name.
        loses_ending = self.lower[end] == "'s" and end + 1 == self.phrase_ends[start]
        is_part = before in ("the", "a", "an", "only", "or", "nor")  # "Only Ada did her work".
        loses_code = text.original.startswith(" `", text.offsets[end - 1][1])  # "The new `Parser`".
        if mention.gaps or is_heading or loses_ending or loses_code or is_part:
            return None
        if is_name(text, core):
            if TAGS.get(words[0]) == "JJ" and not lexicons.noun("_".join(words)):
                return None  # "Poor Edith", but not "New York".
            return _Name(f"the {rest}" if first == "The" else phrase, words[-1], core, True)
        shape = _DESCRIPTION.fullmatch(" ".join("x" if _is_content(w) else w for w in words))
        if not shape or _RELATIVE.intersection(words) or {"VBD", "VBZ"} & {*tag_words(words)[0]}:
            return None
        head = words[-1 - (shape["limit"] or "").count(" ")]
        if _is_plural(head) and end < mention.end and self.lower[end].isalpha():
            return None  # "The students who failed" are not all of the students.
        if not is_first and (before in (",", "as", "'s") or _lemma(before) in ("be", "become")):
            return None  # It only describes: "she is the winner".
        if words[0] in ("a", "an"):
            exists = is_first and _DENIALS.isdisjoint(self.lower[max(opening, start - 9) : start])
            # "A dog needs walks" is about no dog in particular. Its verb may pass for a noun.
            is_general = tag_words(self.lower[start : end + 1])[0][-1] in ("VBZ", "NNS")
            first = "the" if exists and not is_general and text.words[end - 1].islower() else ""
        elif words[0] in _PRONOUNS:
            first = self.replaced.get(start, "")
        elif words[0] in TAGS or is_common(text.words[start]):
            first = words[0] if words[0] in ("the", "my", "your", "our") else ""
        return _Name(f"{first} {rest}", head, core, False) if first else None

    def _role(self, at: int, earlier: Mention | None) -> str:
        """Give "owner", "other", or "" if in doubt. The sentence may have the entity `earlier`."""
        (start, end), lower, written = self.sentences[at], self.lower, self.text.words
        word, after, left = lower[at], lower[at + 1], lower[max(start, at - 2) : at]
        opens = not any(map(str.isalpha, left))
        is_title = at + 1 < end and written[at + 1].istitle()
        if written[at] not in (word, word.title() * opens) or is_title:
            return ""
        context = " ".join([*left, f"<{word}>", *lower[at + 1 : min(end, at + 9)], ""])
        if any(re.search(pattern, context) for pattern in _ONLY_PRONOUNS):
            return ""
        if earlier and not any(map(str.isalpha, lower[earlier.end : at])):
            return ""  # "My brother, he left", or a pronoun inside its own entity's mention.
        if word in ("he", "she", "they"):
            has_verb = _is_content(after) or TAGS.get(after) in ("MD", "RB") or after in _IN_FULL
            return "other" if has_verb else ""
        is_owner, phrase_end = word not in ("it", "him", "them"), self.phrase_ends[at]
        if word == "her" and _is_content(after):
            # As the object of her own verb she would be *herself*.
            has_own_verb = earlier and earlier.end == at - 1
            is_subject = earlier and (earlier.start == start or lower[earlier.start] == "she")
            heads_phrase = phrase_end > at + 1 and not _TWO_OBJECTS.fullmatch(_lemma(lower[at - 1]))
            if not (heads_phrase or (has_own_verb and is_subject)):
                return ""
        elif word == "her":
            is_adverb = TAGS.get(after) == "RB" and after != "back" and lower[at + 2] in ".,;!?"
            ends = after in ".,;:!?" or TAGS.get(after) in ("DT", "IN", "RP", "CC", "PRP$", "WRB")
            if not (ends or is_adverb) or lower[at + 2] == "-" or phrase_end > at + 1:
                return ""
            is_owner = False
        # Beside its own entity it is often a set phrase: "lost his temper", "took it with her".
        if is_owner:
            owned = lower[at + 1 : max(phrase_end, at + 2)]
            nouns = (lexicons.noun(singular(own)) for own in owned if TAGS.get(own) != "JJ")
            noun = next(filter(None, nouns), None)
            return "owner" if not earlier or (noun and noun.supersense in _CONCRETE) else ""
        is_reflexive = earlier and (earlier.end == at - 1 or TAGS.get(lower[at - 1]) == "IN")
        return "" if is_reflexive else "other"

    def _fits(self, name: _Name, label: int, at: int) -> bool:
        """Whether the name would mean this entity here, and no other."""
        source, (start, end) = name.source, self.sentences[at]
        words, first = set(name.phrase.lower().split()) - {"the"}, self.lower[source.start]
        if len(words) > _LONGEST_NAME or name.head in self.lower[at : min(end, at + _MEMORY)]:
            return False  # "She is Anna".
        if first in ("a", "an") and source.start >= start and self.lower[at] not in ("it", "them"):
            return False  # "A man lost the man's hat" has two men.
        # *My brother* and *Mum* depend on who speaks, and a new line may have a new speaker.
        is_personal = first in ("my", "your", "our") or is_common(name.phrase)
        if (is_personal or not name.is_proper) and at - source.end > _MEMORY:
            return False
        between = self.text.offsets[source.start][0], self.text.offsets[at][0]
        if is_personal and self.text.original.count("\n", *between):
            return False
        near = takewhile(lambda own: at - own[0].start < _MEMORY, reversed(self.heads[name.head]))
        rivals = (set(self.lower[other.start : other.end]) for other, own in near if own != label)
        return not any(words <= rival and "and" not in rival for rival in rivals)


def _agrees(name: _Name, pronoun: str, role: str) -> bool:
    """Whether the name has the pronoun's number and gender, and can take any ending it needs."""
    words, family = name.phrase.lower().split(), _PRONOUNS[pronoun]
    is_list = "and" in words and "of" not in words and family != "n"
    if role == "owner" and (is_list or "'s " in name.phrase or not words[-1].endswith(name.head)):
        return False
    # A name such as Voltara Systems is one thing, but the Smiths are several.
    is_family = family == "p" and words[0] == "the" and name.head.endswith("s")
    is_plural = is_list or (is_family if name.is_proper else _is_plural(name.head))
    gender = lexicons.first_name_gender(words[0]) if name.is_proper else ""
    return is_plural == (family == "p") and {gender, family} != {"m", "f"}


def _is_content(word: str) -> bool:
    return word[:1].isalnum() and TAGS.get(word, "NN") in ("NN", "NNS", "JJ", "CD")


def _is_plural(noun: str) -> bool:
    has_ending = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    return TAGS.get(noun) == "NNS" or (has_ending and bool(lexicons.noun(singular(noun))))


def _lemma(verb: str) -> str:
    return VERB_FORMS.get(verb, ("", verb))[1]
