"""Short texts that teach `english` what GUM has too few examples of.

Some are made by the grammar in `lessons.toml`, and some are spliced from passages of GUM. None is
taken from the suite in `benchmarks/behaviours`, which measures what they teach.
"""

import re
import tomllib
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from corefadapt import Document, Mention, Model, Text

GRAMMAR = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_PRONOUNS = {"he", "him", "his", "she", "her"}
_SPEAKERS = {"i", "me", "my", "we", "us", "our", "you", "your"}


class _Writer:
    """One text. It remembers its people, and the alternatives that it has used."""

    def __init__(self, random: Random) -> None:
        own, other = random.sample("fm", 2)
        self.random, self.used, self.entries = random, set[str](), 0
        self.genders = {"A": own, "B": other, "C": own, "D": random.choice("fm")}
        self.short: dict[str, str] = {}
        self.has_full_names = random.random() < 0.7

    def pick(self, alternatives: str) -> str:
        choices = [choice.strip() for choice in re.split("[/\n]", alternatives.strip("\n"))]
        choice = self.random.choice([c for c in choices if c not in self.used] or choices)
        self.used.add(choice)
        return choice

    def expand(self, pattern: str) -> str:
        return re.sub(r"([@$])(\w+)(?:\.(\w+))?", self._part, pattern)

    def _part(self, found: re.Match[str]) -> str:
        sign, name, form = found.groups()
        if sign == "@":
            return f"[{name} {self._person(name, form or 'name')}]"
        if form:
            return self._person(name, form)
        choice = self.pick(GRAMMAR["words"][name])
        if name == "entry":
            self.entries += 1
            choice = re.sub("@([EF])", rf"@\g<1>{self.entries}", choice)
        return self.expand(choice)

    def _person(self, who: str, form: str) -> str:
        # Most of a list have one gender, which is what makes it hard.
        gender = self.genders.setdefault(who, self.genders[self.random.choice("AAAAB")])
        words, is_listed = GRAMMAR[gender], who[0] in "EF"
        if form == "short":
            return self.short[who]
        if form == "anyone":
            return f"the {self.pick(words['role'])}"
        if form != "name":
            return self.pick(words[form])
        first, last = self.pick(words["first"]), self.pick(GRAMMAR["words"]["surname"])
        titled, role = f"{self.pick(words['title'])} {last}", f"the {self.pick(words['role'])}"
        forms = [(first, first)] * 4 + [(f"{first} {last}", last), (titled, titled), (role, role)]
        if is_listed:
            forms = [(f"{first} {last}", last) if self.has_full_names else (first, first)]
        name, self.short[who] = self.random.choice(forms)
        return name


def _read(marked: str) -> tuple[Text, dict[Mention, str]]:
    words, starts, opened, chains = list[str](), [0], [], {}
    for token in re.findall(r"\[\w+|\]|[^\s\[\]]+", marked):
        if token.startswith("["):
            opened.append((len(words), token[1:]))
        elif token == "]":
            start, entity = opened.pop()
            chains[Mention(start, len(words))] = entity
        elif token == "|":
            starts.append(len(words))
        else:
            before = words[starts[-1] :]
            is_first = before in ([], ['"'], ["'"]) or before[-2:] == [":", '"']
            is_quoted = before[-2:] in ([",", '"'], [",", "'"]) and before.count(before[-1]) == 1
            words.append(token[0].upper() + token[1:] if is_first or is_quoted else token)
    return Text(tuple(words), tuple(starts)), chains


def _document(name: str, text: Text, chains: dict[Mention, Hashable]) -> Document:
    bare = Document(name, "lessons", text).with_mentions(chains)
    return replace(bare.with_labels(map(chains.get, bare.mentions)), done=True)


def by_rule(model: Model, lesson: str, count: int) -> Iterator[Document]:
    """So many texts of one lesson. The model marks the phrases that the grammar does not."""
    for number in range(count):
        writer = _Writer(Random(f"{lesson} {number}"))
        text, taught = _read(writer.expand(writer.pick(GRAMMAR["lessons"][lesson])))
        found = model.resolve(Document("", "", text), any_language=True)
        chains: dict[Mention, Hashable] = {m: chain for m, chain in taught.items() if chain != "0"}
        for mention, label in zip(found.mentions, found.labels, strict=True):
            if not any(_clash(mention, other) for other in chains if other in taught):
                chains[mention] = mention if mention in taught else label
        yield _document(f"{lesson} {number}", text, chains)


def _clash(found: Mention, taught: Mention) -> bool:
    """Whether they cross, or the found span is only another guess at the taught one's edges."""
    shared = min(found.end, taught.end) - max(found.start, taught.start)
    sizes = found.end - found.start, taught.end - taught.start
    is_near = found.start == taught.start and found.end - taught.end <= 1
    return shared > 0 and (shared < min(sizes) or shared == sizes[0] or is_near)


def spliced(documents: Sequence[Document], count: int) -> Iterator[Document]:
    """Texts of passages from different documents, in each of which a pronoun follows a name."""
    passages = [own for own in map(list, map(_about_someone, documents)) if own]
    for number in range(count):
        random, words, starts = Random(number), list[str](), list[int]()
        chains: dict[Mention, Hashable] = {}
        for passage in map(random.choice, random.sample(passages, random.randint(2, 5))):
            for chain in passage.chains():
                # Two passages may well name one country.
                quotes = [passage.text.quote(mention) for mention in chain]
                names = (q for q in quotes if q.istitle() and len(q) > len("They"))
                entity = next(names, (passage.name, chain[0]))
                chains |= {mention.moved(len(words)): entity for mention in chain}
            starts += [len(words) + start for start in passage.text.sentence_starts]
            words += passage.text.words
        yield _document(f"spliced {number}", Text(tuple(words), tuple(starts)), chains)


def _about_someone(document: Document) -> Iterator[Document]:
    edges = document.text.sentence_starts
    for start, end in zip(edges, edges[2:], strict=False):
        lower = {word.lower() for word in document.text.words[start:end]}
        if lower & _PRONOUNS and not lower & _SPEAKERS and end - start < 70:
            passage = document.excerpt(start, end)
            firsts = {passage.text.quote(chain[0]).lower() for chain in passage.chains()}
            if not firsts & {*_PRONOUNS, "they", "them", "their"}:
                yield passage
