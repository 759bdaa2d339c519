"""The bundled `english` model: its scores before and after adapting, and what it costs to run.

Scores are CoNLL F1 on exact spans, with found mentions, from words, sentences and speakers. Run
`python -m benchmarks.neural [PART...]`; it prints JSON lines.
"""

import argparse
import json
import resource
import tempfile
import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.adapting import LABELLED, draw, from_words
from benchmarks.commands import COMMAND, cost_of
from benchmarks.resolving import GROWTH, NOVEL_TOKENS
from corefadapt import CorefAdaptWarning, Document, Model, load_corpus, load_model, metrics
from corefadapt.data import formats
from corefadapt.data.guidelines import marks_singletons
from corefadapt.resolvers.network.encoder.source import SUGGESTED
from corefadapt.resolvers.network.training import snippets


def conll(model: Model, test: Sequence[Document], mentions: str = "detect") -> list[float]:
    """The score with singletons, and without."""
    resolved = [model.resolve(document, mentions) for document in test]
    pairs = list(zip(test, resolved, strict=True))
    counts = [
        sum(metrics.compare(*pair, "exact", drop) for pair in pairs) for drop in (False, True)
    ]
    return (100 * metrics.f1(counts, "conll")).round(1).tolist()


def _gum(split: str) -> list[Document]:
    return [document for document in load_corpus("gum") if document.split == split]


def gum(split: str) -> dict[str, Any]:
    model, test = load_model("english"), _gum(split)
    with _encoding_once():
        return {mentions: conll(model, test, mentions) for mentions in ("detect", "gold")}


def passages() -> dict[str, float]:
    """Dev passages of one to three sentences, each read alone."""
    return {"without_singletons": conll(load_model("english"), snippets(_gum("dev"), 600, 0))[1]}


def types() -> dict[str, float]:
    """The share of the dev split's gold mentions whose predicted chain has their type."""
    model = load_model("english")
    pairs = (zip(d.types, model.resolve(d, "gold").types, strict=True) for d in _gum("dev"))
    return {"right": round(100 * np.mean([a == b for own in pairs for a, b in own]), 1)}


def stated() -> dict[str, float]:
    """LitBank with no labels. Its guidelines mark people, places and organisations."""
    model = load_model("english").with_guidelines(types="person,place,organization")
    return {"litbank": conll(model, [from_words(d) for d in draw("litbank")[1]])[0]}


def adapted(corpus: str) -> dict[str, Any]:
    """Three draws of five documents. Singletons are scored if the corpus marks them."""
    pool, test = ([from_words(document) for document in part] for part in draw(corpus))
    model, column = load_model("english"), int(not marks_singletons(test))
    draws = [pool[start : start + LABELLED] for start in range(0, len(pool), LABELLED)]
    with _encoding_once():
        before, after = conll(model, test), [conll(model.adapt(d), test)[column] for d in draws]
    return {
        "labelled_words": sum(len(document.text.words) for document in pool) // len(draws),
        "unadapted": before[column],
        "adapted": round(float(np.mean(after)), 1),
        "draws": after,
    }


def training() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        source = ["--source", "gum", "--split", "train"]
        return _cost("train", *source, "--method", "neural", "-o", f"{scratch}/model")


def adapting() -> dict[str, float]:
    labelled = draw("litbank")[0][:LABELLED]
    with tempfile.TemporaryDirectory() as scratch:
        formats.write(labelled, f"{scratch}/labelled.jsonl")
        cost = _cost("adapt", "english", f"{scratch}/labelled.jsonl", "-o", f"{scratch}/model")
    return {"words": sum(len(document.text.words) for document in labelled), **cost}


def first() -> dict[str, float]:
    """One sentence, as the median of five runs after one that fills the caches."""
    runs = [_resolving("english", 12) for _ in range(6)][1:]
    return {unit: float(np.median([run[unit] for run in runs])) for unit in runs[0]}


def novel() -> dict[str, Any]:
    """Plain text of 200,000 words, as each kind of answer, and a tenth of it."""
    whole = {kind: _resolving("english", NOVEL_TOKENS, kind) for kind in ("html", "csv", "txt")}
    return {"tenth": _resolving("english", NOVEL_TOKENS // GROWTH), **whole}


def ranker() -> dict[str, float]:
    """The same tenth, for spaCy and a ranker with the encoder. It learns from a small corpus."""
    with tempfile.TemporaryDirectory() as scratch:
        _cost("train", "--source", "sample", "--encoder", SUGGESTED, "-o", f"{scratch}/model")
        return _resolving(f"{scratch}/model", NOVEL_TOKENS // GROWTH)


def _resolving(model: str, size: int, kind: str = "jsonl") -> dict[str, float]:
    words = [word for document in load_corpus("litbank") for word in document.text.words]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "novel.txt").write_text(" ".join(words[:size]), encoding="utf-8")
        return _cost("resolve", model, f"{scratch}/novel.txt", "-o", f"{scratch}/out.{kind}")


def _cost(*arguments: str) -> dict[str, float]:
    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, cost = cpu_seconds(), cost_of([COMMAND, *arguments])
    measured = cost._asdict() | {"cpu_seconds": cpu_seconds() - before}
    return {unit: round(value, 1) for unit, value in measured.items()}


def _encoding_once() -> Any:
    """Several models read the same test documents with the same frozen encoder."""
    from corefadapt.resolvers.network.encoder.network import Network

    return patch.object(Network, "word_vectors", cache(Network.word_vectors))


PARTS: dict[str, Callable[[], dict[str, Any]]] = {
    **{f"gum_{split}": partial(gum, split) for split in ("dev", "test")},
    **{corpus: partial(adapted, corpus) for corpus in ("litbank", "ontogum", "craft")},
    **{part.__name__: part for part in (passages, types, stated)},
    **{part.__name__: part for part in (first, adapting, novel, ranker, training)},
}


def measure() -> dict[str, Any]:
    return {name: part() for name, part in PARTS.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.neural", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: all")
    chosen = parser.parse_args().parts or list(PARTS)
    if not set(chosen) <= set(PARTS):
        parser.error(f"choose parts from: {', '.join(PARTS)}")
    warnings.simplefilter("ignore", CorefAdaptWarning)
    for name in chosen:
        print(json.dumps({name: PARTS[name]()}), flush=True)
