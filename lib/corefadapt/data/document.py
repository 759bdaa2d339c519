"""Documents, mentions and corpora. A partition is one integer label per mention.

A document keeps what a resolver may see (`Text`, and the spans) apart from the answers, and
feature code takes only the former, so gold annotation cannot reach a feature.
"""

import hashlib
from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import NamedTuple, overload

from corefadapt.errors import CorefAdaptError, check_choice

Span = tuple[int, int]


class Mention(NamedTuple):
    """The words from `start` up to but not including `end`, counted through the document.

    `gaps` are the half-open stretches that a discontinuous mention leaves out.
    """

    start: int
    end: int
    gaps: tuple[Span, ...] = ()

    @classmethod
    def covering(cls, pieces: Iterable[Span]) -> "Mention":
        """The one mention that covers these stretches, which may touch or overlap."""
        (start, end), *rest = sorted(pieces)
        gaps = []
        for piece_start, piece_end in rest:
            if piece_start > end:
                gaps.append((end, piece_start))
            end = max(end, piece_end)
        return cls(start, end, tuple(gaps))

    def pieces(self) -> list[Span]:
        """The unbroken stretches of the mention, in order."""
        edges = [self.start, *(edge for gap in self.gaps for edge in gap), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def words(self) -> list[int]:
        """The position of each of its words."""
        return [word for start, end in self.pieces() for word in range(start, end)]

    def moved(self, by: int) -> "Mention":
        """The same mention, so many words later."""
        gaps = tuple((start + by, end + by) for start, end in self.gaps)
        return Mention(self.start + by, self.end + by, gaps)


def reading_order(mention: Mention) -> tuple[int, int, tuple[Span, ...]]:
    """Sort by position alone, a mention before those nested in it."""
    return mention.start, -mention.end, mention.gaps


def renumber(chain_ids: Iterable[Hashable]) -> tuple[int, ...]:
    """Label chains 0, 1, 2... in order of first mention."""
    seen: dict[Hashable, int] = {}
    return tuple(seen.setdefault(chain, len(seen)) for chain in chain_ids)


def _places(start: int, end: int, without: Container[int]) -> dict[int, int]:
    """Where each word of an excerpt stands in it."""
    kept = (word for word in range(start, end) if word not in without)
    return {word: place for place, word in enumerate(kept)}


def _picked(indices: Iterable[int], values: tuple) -> tuple:
    """Some entries of a field that has one for each word or mention, or else is empty."""
    return tuple(values[index] for index in indices) if values else ()


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


@dataclass(frozen=True)
class Syntax:
    """Universal Dependencies annotation, one entry per word.

    `heads` index the document's words, with -1 for a root. `origin` is "corpus", "spacy" or
    "rules".
    """

    lemmas: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    feats: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]
    origin: str = "corpus"

    def head_of(self, mention: Mention) -> int:
        """The word that the rest of a mention hangs from, or else the first to hang outside it."""
        inside = set(mention.words())
        tops = sorted(word for word in inside if self.heads[word] not in inside)
        common = set(tops)
        for word in tops if len(tops) > 1 else ():
            path = set()
            while word >= 0 and word not in path:
                path.add(word)
                word = self.heads[word]
            common &= path
        return min(common or tops or inside)


@dataclass(frozen=True)
class Text:
    """All that a resolver may see, apart from the spans.

    `speakers` and `entity_tags` (named-entity types such as "PERSON") are empty, or have one
    entry per word with "" for none. Words that were split from a string keep it as `original`, and
    `offsets` has the half-open span of each in it.
    """

    words: tuple[str, ...]
    sentence_starts: tuple[int, ...] = (0,)
    speakers: tuple[str, ...] = ()
    syntax: Syntax | None = None
    entity_tags: tuple[str, ...] = ()
    original: str = field(default="", compare=False, repr=False)
    offsets: tuple[Span, ...] = field(default=(), compare=False, repr=False)

    def sentences(self) -> list[Span]:
        """The half-open span of each sentence."""
        ends = (*self.sentence_starts[1:], len(self.words))
        return list(zip(self.sentence_starts, ends, strict=False))

    def quote(self, mention: Mention) -> str:
        """The words of a mention, joined by spaces."""
        return " ".join(self.words[word] for word in mention.words())

    def characters(self, mention: Mention) -> Span:
        """Where a mention starts and ends in `original`."""
        if not self.offsets:
            raise CorefAdaptError("these words have no offsets; read plain text or brat standoff")
        return self.offsets[mention.start][0], self.offsets[mention.end - 1][1]

    def excerpt(self, start: int, end: int, without: Container[int] = ()) -> "Text":
        """These words, from the start of a sentence, as a text of their own."""
        place, tree = _places(start, end, without), self.syntax
        of = partial(_picked, place)
        if tree:
            tags = of(tree.lemmas), of(tree.upos), of(tree.xpos), of(tree.feats)
            heads = tuple(place.get(head, -1) for head in of(tree.heads))
            tree = Syntax(*tags, heads, of(tree.relations), tree.origin)
        starts = tuple(place[first] for first in self.sentence_starts if first in place)
        words, speakers, entity_tags = of(self.words), of(self.speakers), of(self.entity_tags)
        return Text(words, starts, speakers, tree, entity_tags, self.original, of(self.offsets))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the content, for cache keys."""
        return _digest(*(getattr(self, part.name) for part in fields(self)))


@dataclass(frozen=True, repr=False)
class Document:
    """A text with its mentions, in reading order, and the chain label of each.

    The other fields serve scoring, splitting and writing only. `minimal_spans` is empty or has one
    entry per mention; `optional` indexes the mentions that a response may leave out; `split` is the
    corpus's own "train", "dev" or "test", if it has one. `source` holds the CoNLL-U lines the
    document was read from, so that writing it back keeps their other annotation. `heads` has the
    head words that the corpus marks. `stand_in_name` is the name given to a document that had none.

    `types` and `names` are empty, or give each mention those of its chain, with "" for none. Like
    the labels they are answers. `done` is whether a person has finished labelling, if they said.
    `drafted` is whether the chains began as a model's answer, if that is known.
    """

    name: str
    domain: str
    text: Text
    mentions: tuple[Mention, ...] = ()
    labels: tuple[int, ...] = ()
    minimal_spans: tuple[Span | None, ...] = ()
    optional: tuple[int, ...] = ()
    split: str = ""
    source: str = field(default="", compare=False)
    heads: Mapping[Mention, int] = field(default_factory=dict, compare=False)
    stand_in_name: str = field(default="", compare=False)
    types: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    done: bool | None = None
    drafted: bool | None = None

    def __post_init__(self) -> None:
        if len(self.labels) != len(self.mentions):
            raise CorefAdaptError(
                f"{self.name}: {len(self.labels)} labels for {len(self.mentions)} mentions; "
                "give one label per mention"
            )

    def __repr__(self) -> str:
        return (
            f"<Document {self.name} ({self.domain}): {len(self.text.words)} words, "
            f"{len(self.mentions)} mentions, {len(set(self.labels))} entities>"
        )

    def chains(self) -> list[list[Mention]]:
        """The mentions of each entity, singletons included, in order of first mention."""
        grouped: dict[int, list[Mention]] = {}
        for mention, label in zip(self.mentions, self.labels, strict=True):
            grouped.setdefault(label, []).append(mention)
        return list(grouped.values())

    def by_chain(self, values: Sequence[str]) -> dict[int, str]:
        """Its types or names by label, in order of first mention, with "" for none."""
        found = dict.fromkeys(self.labels, "")
        for label, value in zip(self.labels, values, strict=False):
            found[label] = found[label] or value
        return found

    def known_heads(self) -> dict[Mention, int]:
        """Each mention's head: as marked, else the tree's, else the end of its minimal span."""
        if syntax := self.text.syntax:
            return {
                m: self.heads[m] if m in self.heads else syntax.head_of(m) for m in self.mentions
            }
        spans = zip(self.mentions, self.minimal_spans, strict=False)
        words = {m: m.start for m in self.mentions if m.end - m.start == 1}
        return {m: span[1] - 1 for m, span in spans if span} | words | dict(self.heads)

    def with_labels(self, labels: Iterable[Hashable]) -> "Document":
        """The same mentions under another partition, whose chains have no types or names."""
        return replace(self, labels=renumber(labels), types=(), names=())

    def with_mentions(self, mentions: Iterable[Mention]) -> "Document":
        """The same text with these mentions, each alone, and none of the gold annotation.

        Given its own `mentions`, it keeps their heads. Spans found afresh get none, even if right.
        """
        ordered = tuple(sorted({Mention(*mention) for mention in mentions}, key=reading_order))
        return replace(
            self,
            mentions=ordered,
            labels=tuple(range(len(ordered))),
            minimal_spans=(),
            optional=(),
            heads=self.heads if mentions is self.mentions else {},
            types=(),
            names=(),
            done=None,
            drafted=None,
        )

    def keeping(self, wanted: Iterable[bool]) -> "Document":
        """The document with some of its mentions, which keep their chains, types and names."""
        kept = [index for index, is_wanted in enumerate(wanted) if is_wanted]
        of, optional = partial(_picked, kept), set(self.optional)
        return replace(
            self,
            mentions=of(self.mentions),
            labels=renumber(of(self.labels)),
            minimal_spans=of(self.minimal_spans),
            optional=tuple(new for new, old in enumerate(kept) if old in optional),
            types=of(self.types),
            names=of(self.names),
        )

    def without_singletons(self) -> "Document":
        """The document with only the entities that are mentioned twice or more."""
        sizes = Counter(self.labels)
        return self.keeping(sizes[label] > 1 for label in self.labels)

    def excerpt(self, start: int, end: int, without: Container[int] = ()) -> "Document":
        """These words, from the start of a sentence, with their mentions' chains and types.

        `without` holds the words of sentences to leave out. Chains run on across them.
        """
        place = _places(start, end, without)
        inside = self.keeping(place.keys() >= set(range(m.start, m.end)) for m in self.mentions)
        mentions = tuple(m.moved(place[m.start] - m.start) for m in inside.mentions)
        text = self.text.excerpt(start, end, without)
        return Document(self.name, self.domain, text, mentions, inside.labels, types=inside.types)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the content, for cache keys."""
        parts = (getattr(self, part.name) for part in fields(self) if part.name != "text")
        return _digest(self.text.fingerprint, *parts)


@dataclass(frozen=True, repr=False)
class Corpus(Sequence[Document]):
    """A named sequence of documents."""

    name: str
    documents: tuple[Document, ...]

    def __len__(self) -> int:
        return len(self.documents)

    @overload
    def __getitem__(self, index: int) -> Document: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Document, ...]: ...
    def __getitem__(self, index: int | slice) -> Document | tuple[Document, ...]:
        return self.documents[index]

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self)} documents in {len(self.domains)} domains>"

    @property
    def domains(self) -> list[str]:
        """The domains' names, sorted."""
        return sorted({document.domain for document in self})

    def by_domain(self) -> dict[str, list[Document]]:
        """The documents of each domain, sorted by name so that file order changes nothing."""
        grouped: dict[str, list[Document]] = {domain: [] for domain in self.domains}
        for document in sorted(self, key=lambda document: document.name):
            grouped[document.domain].append(document)
        return grouped

    def select(self, *domains: str) -> "Corpus":
        """The documents of the given domains."""
        known = self.domains
        for domain in domains:
            check_choice("domain", domain, known)
        return Corpus(self.name, tuple(d for d in self if d.domain in domains))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the content, for cache keys and the record of a run."""
        return _digest(self.name, [document.fingerprint for document in self])
