"""Look-ups in the bundled tables of nouns and first names. See data/lexicons/README.md."""

import gzip
from functools import cache, lru_cache
from typing import NamedTuple

from corefadapt.runtime.resources import DATA


class Noun(NamedTuple):
    """What WordNet says of a noun. All but the last two fields follow its first sense."""

    semantic_class: str
    gender: str
    supersense: int
    is_name: bool
    synsets: tuple[int, ...]
    related_words: tuple[str, ...]


@cache
def _lines(name: str) -> list[str]:
    return gzip.decompress((DATA / "lexicons" / name).read_bytes()).decode().splitlines()


@cache
def _table(name: str) -> dict[str, str]:
    # Rows stay unparsed until asked for, which keeps loading fast.
    return dict(line.split("\t", 1) for line in _lines(name))


@lru_cache(maxsize=50_000)
def noun(lemma: str) -> Noun | None:
    """The entry of a lower-case lemma, or of a name with underscores between its words."""
    row = _table("nouns.tsv.gz").get(lemma)
    if row is None:
        return None
    semantic_class, gender, supersense, is_name, synsets, related = row.split("\t")
    return Noun(
        semantic_class,
        gender,
        int(supersense),
        is_name == "1",
        tuple(map(int, synsets.split(","))),
        tuple(filter(None, related.split(","))),
    )


@cache
def hypernyms(synset: int) -> tuple[int, ...]:
    """Every synset above this one, its first parent's line first."""
    parents = [int(parent) for parent in _lines("hypernyms.tsv.gz")[synset].split()]
    return tuple(dict.fromkeys(s for parent in parents for s in (parent, *hypernyms(parent))))


def defining_words(lemma: str) -> list[str]:
    """The content words in the definitions of a common lemma's first senses."""
    words = _table("definitions.tsv.gz").get(lemma, "").partition("\t")[2]
    return words.split(",") if words else []


def verb_class(lemma: str) -> int:
    """The lexicographer file of a common verb's first sense, or 0."""
    return int(_table("definitions.tsv.gz").get(lemma, "0").partition("\t")[0])


def first_name_gender(word: str) -> str | None:
    """Give "m" or "f" for a lower-case first name, "" if it is either, None if it is no name."""
    return _table("first_names.tsv.gz").get(word)
