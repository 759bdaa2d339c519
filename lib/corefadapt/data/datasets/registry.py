"""Where each open corpus is published, and the SHA-256 sum of each of its files."""

import json
from dataclasses import dataclass

from corefadapt.data.formats.craft import CHAINS, SPLITS, TEXTS, TREES
from corefadapt.runtime.resources import DATA


@dataclass(frozen=True)
class Source:
    """Files of a GitHub repository at one commit. A mirror keeps them under `folder`.

    The first of the `patterns` matches the documents, and the others what goes with them.
    """

    repository: str
    commit: str
    folder: str
    patterns: tuple[str, ...]
    file_format: str
    domain: str = ""

    @property
    def url(self) -> str:
        """The address that the files' paths are relative to."""
        return f"https://raw.githubusercontent.com/{self.repository}/{self.commit}"


_GUM = ("amir-zeldes/gum", "72ce5ac14978a324c2fd18d49484e65292cbe316", "gum")
_LITBANK = ("dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8", "litbank")
_MUDOCO = ("facebookresearch/mudoco", "da9f4e798baeb9cc48c460a80384f97560779dcd", "mudoco")
_CRAFT = ("UCDenver-ccp/CRAFT", "2abe82b8bb8089448b84937d5f61d8c218011322", "craft")
_TNE = ("yanaiela/TNE", "cf4a605366c29c39270b972c90421e3aeecf425e", "tne")
_NARC = ("ltgoslo/NARC", "276950354ad2001b51a64e69f435f78d6644842a", "narc")
_DEMOCRAT = ("boberle/coreference_databases", "e396e6fe353ddd6c9039294c13f1e86231cb39b1")
_OPENBOEK = ("andreasvc/openboek", "23f79692e336e073792cdf870341643c71335f4c", "openboek")
_BOKMAAL = "data/v1.0/annotation_bokmaal"
# A `.copyright` file names an article's authors and terms, so it travels with the text.
_CRAFT_FILES = (f"{CHAINS}/*.xml", f"{TEXTS}/*", f"{TREES}/*.conllu", f"{SPLITS}/craft-ids-*.txt")

GUM_SPLITS = "splits.md"
SOURCES = {
    "gum": Source(*_GUM, ("dep/*.conllu", GUM_SPLITS), "conllu"),
    "ontogum": Source(*_GUM, ("coref/ontogum/conllu/*.conllu", GUM_SPLITS), "conllu"),
    "litbank": Source(*_LITBANK, ("coref/conll/*.conll",), "conll2012", "fiction"),
    "mudoco": Source(*_MUDOCO, ("jsonlines_output/*.jsonlines",), "jsonlines"),
    "craft": Source(*_CRAFT, _CRAFT_FILES, "craft"),
    "tne": Source(*_TNE, ("data/*.jsonl.gz",), "tne"),
    "narc": Source(*_NARC, (f"{_BOKMAAL}/*.ann", f"{_BOKMAAL}/*.txt"), "narc", "norwegian"),
    "democrat": Source(
        *_DEMOCRAT, "democrat", ("democrat_dem1921/*.jsonlines",), "jsonlines", "french"
    ),
    "openboek": Source(*_OPENBOEK, ("coref/*.conll",), "conll2012", "dutch"),
}


def checksums(name: str) -> dict[str, str]:
    """The sum of each file of a corpus, by its path in the repository."""
    lines = (DATA / "registry" / f"{name}.sha256").read_text(encoding="utf-8").splitlines()
    return {path: digest for digest, path in (line.split(maxsplit=1) for line in lines)}


def chosen_splits(name: str) -> dict[str, str]:
    """The dev and test documents that this study fixed, if the corpus's own splits do not serve."""
    listed = json.loads((DATA / "registry" / "splits.json").read_bytes()).get(name, {})
    return {document: split for split, documents in listed.items() for document in documents}
