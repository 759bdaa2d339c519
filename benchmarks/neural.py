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
from corefadapt import CorefAdaptWarning, Document, Model, formats, load_corpus, load_model, metrics
from corefadapt.encoder.source import SUGGESTED
from corefadapt.guidelines import marks_singletons


def conll(model: Model, test: Sequence[Document], mentions: str = "detect") -> list[float]:
    """The score with singletons, and without."""
    resolved = [model.resolve(document, mentions) for document in test]
    counts = [metrics.compare_corpora(test, resolved, "exact", drop) for drop in (False, True)]
    return (100 * metrics.f1(counts, "conll")).round(1).tolist()


def gum(split: str) -> dict[str, Any]:
    model, test = load_model("english"), [d for d in load_corpus("gum") if d.split == split]
    with _encoding_once():
        return {mentions: conll(model, test, mentions) for mentions in ("detect", "gold")}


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


def novel() -> dict[str, Any]:
    """Plain text of 200,000 words, and a tenth of it."""
    sizes = {"tenth": NOVEL_TOKENS // GROWTH, "whole": NOVEL_TOKENS}
    return {name: _resolving("english", size) for name, size in sizes.items()}


def ranker() -> dict[str, float]:
    """The same tenth, for spaCy and a ranker with the encoder. It learns from a small corpus."""
    with tempfile.TemporaryDirectory() as scratch:
        _cost("train", "--source", "sample", "--encoder", SUGGESTED, "-o", f"{scratch}/model")
        return _resolving(f"{scratch}/model", NOVEL_TOKENS // GROWTH)


def _resolving(model: str, size: int) -> dict[str, float]:
    words = [word for document in load_corpus("litbank") for word in document.text.words]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "novel.txt").write_text(" ".join(words[:size]), encoding="utf-8")
        return _cost("resolve", model, f"{scratch}/novel.txt", "-o", f"{scratch}/out.jsonl")


def _cost(*arguments: str) -> dict[str, float]:
    def cpu_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, cost = cpu_seconds(), cost_of([COMMAND, *arguments])
    measured = cost._asdict() | {"cpu_seconds": cpu_seconds() - before}
    return {unit: round(value, 1) for unit, value in measured.items()}


def _encoding_once() -> Any:
    """Several models read the same test documents with the same frozen encoder."""
    from corefadapt.encoder.network import Network

    return patch.object(Network, "word_vectors", cache(Network.word_vectors))


PARTS: dict[str, Callable[[], dict[str, Any]]] = {
    **{f"gum_{split}": partial(gum, split) for split in ("dev", "test")},
    **{corpus: partial(adapted, corpus) for corpus in ("litbank", "ontogum", "craft")},
    **{part.__name__: part for part in (adapting, novel, ranker, training)},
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
