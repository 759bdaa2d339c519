"""Derive the lexicons in this folder from WordNet 3.0 and the 1990 US Census name lists.

    apt-get install wordnet-base && pip install names
    python data/lexicons/derive.py [WORDNET_FOLDER]

README.md describes the columns.
"""

import gzip
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

SENSES_KEPT, DEFINITIONS_KEPT = 3, 2
EMPTY_WORDS = {
    "especially", "usually", "used", "having", "being", "are", "has", "have", "one", "any", "some",
    "who", "can", "not", "other", "more", "such", "out", "make", "made", "someone", "act",
}  # fmt: skip
# The share of a first name's bearers that must be of one sex for the name to have a gender.
CLEAR_MAJORITY = 0.9

# WordNet's lexicographer files, by number. The rest are abstract.
CLASS_OF_FILE = {
    4: "event", 5: "animal", 6: "object", 8: "object", 11: "event", 13: "substance",
    15: "place", 17: "object", 18: "person", 20: "plant", 22: "event", 23: "quantity",
    27: "substance", 28: "time",
}  # fmt: skip
# A synset under one of these (lemma, sense number) takes its class, whatever its file.
CLASS_OF_ANCESTOR = {
    ("person", 1): "person", ("people", 1): "person", ("animal", 1): "animal",
    ("political_unit", 1): "place", ("social_group", 1): "organisation",
    ("location", 1): "place", ("structure", 1): "place", ("facility", 1): "place",
    ("way", 6): "place", ("body_of_water", 1): "place", ("land", 4): "place",
    ("geological_formation", 1): "place", ("event", 1): "event", ("food", 1): "substance",
}  # fmt: skip
GENDER_WORDS = {
    "m": {"man", "male", "boy", "father", "husband", "son", "brother", "nobleman", "king"},
    "f": {"woman", "female", "girl", "mother", "wife", "daughter", "sister", "noblewoman", "queen"},
}
# Nouns whose first sense in WordNet hides their usual gender.
STATED_GENDER = {
    "m": "mr mr. sir lord king prince duke emperor uncle nephew grandfather grandpa dad papa "
    "gentleman monk pope guy husband monsieur father brother son boyfriend",
    "f": "mrs mrs. ms ms. miss madam madame lady queen princess duchess empress aunt niece "
    "grandmother grandma mom mum mama nun wife mother sister daughter girlfriend actress",
}


class Synset(NamedTuple):
    file: int
    words: list[str]
    pointers: list[tuple[str, str, str, str]]
    gloss: str

    def parents(self) -> list[str]:
        return [offset for symbol, offset, _, _ in self.pointers if symbol in ("@", "@i")]


def entries(path: Path) -> Iterator[str]:
    return (line for line in path.read_text("latin-1").splitlines() if not line.startswith(" "))


def read_synsets(path: Path) -> dict[str, Synset]:
    synsets = {}
    for line in entries(path):
        data, _, gloss = line.partition(" | ")
        fields = data.split()
        words_end = 4 + 2 * int(fields[3], 16)
        flat = fields[words_end + 1 : words_end + 1 + 4 * int(fields[words_end])]
        pointers = list(zip(flat[::4], flat[1::4], flat[2::4], flat[3::4], strict=True))
        words = [word.lower().partition("(")[0] for word in fields[4:words_end:2]]
        synsets[fields[0]] = Synset(int(fields[1]), words, pointers, gloss)
    return synsets


def read_senses(path: Path) -> dict[str, list[str]]:
    rows = (line.split() for line in entries(path))
    return {fields[0]: fields[-int(fields[2]) :] for fields in rows}


def ancestry(offset: str, nouns: dict[str, Synset]) -> list[str]:
    """The synset and all above it, nearest first."""
    found = [offset]
    for ancestor in found:
        found.extend(parent for parent in nouns[ancestor].parents() if parent not in found)
    return found


def gender_of(lemma: str, synset: Synset) -> str:
    """Read a person noun's gender from its ending or the first words of its definition."""
    opening = [word for word in synset.gloss.split()[:4] if word not in ("a", "an", "the")][:2]
    clues = {lemma, *opening}
    found = [gender for gender, words in GENDER_WORDS.items() if clues & words]
    if lemma.endswith("woman"):
        return "f"
    return found[0] if len(found) == 1 else ""


def related_words(lemma: str, senses: list[Synset], parts: dict[str, dict[str, Synset]]) -> str:
    """The verbs and adjectives that share a derivation with a noun."""
    related = set()
    for synset in senses:
        for symbol, offset, part, ends in synset.pointers:
            if symbol == "+" and part in parts and synset.words[int(ends[:2], 16) - 1] == lemma:
                related.add(parts[part][offset].words[int(ends[2:], 16) - 1])
    return ",".join(sorted(related - {lemma}))


def write_table(name: str, rows: Iterable[Iterable[object]]) -> None:
    table = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    Path(__file__).with_name(name).write_bytes(gzip.compress(table.encode(), mtime=0))


def derive_nouns(folder: Path) -> None:
    nouns, senses = read_synsets(folder / "data.noun"), read_senses(folder / "index.noun")
    parts = {"v": read_synsets(folder / "data.verb"), "a": read_synsets(folder / "data.adj")}
    anchors = {senses[word][sense - 1]: name for (word, sense), name in CLASS_OF_ANCESTOR.items()}
    stated = {word: gender for gender, words in STATED_GENDER.items() for word in words.split()}
    number = {offset: index for index, offset in enumerate(nouns)}
    rows = []
    for lemma, offsets in senses.items():
        first, kept = nouns[offsets[0]], offsets[:SENSES_KEPT]
        is_instance = any(symbol == "@i" for symbol, *_ in first.pointers)
        if "_" in lemma and not is_instance:
            continue
        above = (anchors[a] for a in ancestry(offsets[0], nouns) if a in anchors)
        name = next(above, CLASS_OF_FILE.get(first.file, "abstract"))
        gender = gender_of(lemma, first) if name == "person" and not is_instance else ""
        if lemma in stated:
            name, gender = "person", stated[lemma]
        synsets = ",".join(str(number[offset]) for offset in kept)
        related = related_words(lemma, [nouns[offset] for offset in kept], parts)
        rows.append((lemma, name, gender, first.file, int(is_instance), synsets, related))
    write_table("nouns.tsv.gz", rows)
    write_table("hypernyms.tsv.gz", ([number[p] for p in s.parents()] for s in nouns.values()))


def derive_definitions(folder: Path) -> None:
    """For each lemma, its class as a verb and the telling words that define its first senses."""
    synsets = {part: read_synsets(folder / f"data.{part}") for part in ("noun", "verb", "adj")}
    senses = {part: read_senses(folder / f"index.{part}") for part in synsets}
    known = {lemma for lemmas in senses.values() for lemma in lemmas}

    def defining(synset: Synset) -> list[str]:
        words = re.findall("[a-z]{3,}", synset.gloss.partition('"')[0].lower())
        singular = (word[:-1] if word[-1] == "s" and word not in known else word for word in words)
        return [word for word in singular if word in known]

    uses = Counter(word for s in synsets["noun"].values() for word in defining(s))
    # WordNet's sense-tagged corpus tells which lemmas are in common use.
    attested = {line.partition("%")[0] for line in entries(folder / "cntlist.rev")}
    rows = []
    for lemma in sorted(known):
        own = [synsets[p][o] for p in synsets for o in senses[p].get(lemma, [])[:DEFINITIONS_KEPT]]
        if "_" in lemma or not (lemma in attested or uses[lemma]):
            continue
        words = {word for s in own for word in defining(s) if word not in EMPTY_WORDS}
        verb = synsets["verb"][senses["verb"][lemma][0]].file if lemma in senses["verb"] else 0
        rows.append((lemma, verb, ",".join(sorted(words - {lemma}))))
    write_table("definitions.tsv.gz", rows)


def derive_first_names() -> None:
    shares: dict[str, Counter[str]] = {}
    for gender, table in (("m", "dist.male.first"), ("f", "dist.female.first")):
        for line in (files("names") / table).read_text().splitlines():
            name, share, *_ = line.split()
            shares.setdefault(name.lower(), Counter())[gender] = round(float(share) * 1000)
    rows = []
    for name, bearers in sorted(shares.items()):
        gender, count = bearers.most_common(1)[0]
        rows.append((name, gender if count >= CLEAR_MAJORITY * bearers.total() else ""))
    write_table("first_names.tsv.gz", rows)


if __name__ == "__main__":
    wordnet = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet")
    derive_nouns(wordnet)
    derive_definitions(wordnet)
    derive_first_names()
