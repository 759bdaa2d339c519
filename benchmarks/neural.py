"""What the network, `diff` and the stage `your_corpus` cost to run.

Run `python -m benchmarks.neural [PART...]`; it prints JSON lines.
"""

import argparse
import json
import resource
import tempfile
import warnings
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.adapting import LABELLED, draw
from benchmarks.commands import COMMAND, cost_of
from benchmarks.resolving import GROWTH, NOVEL_TOKENS
from corefadapt import CorefAdaptWarning, Document, Text, load_corpus
from corefadapt.data import formats
from corefadapt.lab import about_so_many
from corefadapt.resolvers.network.encoder.source import SUGGESTED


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


def tiny_files(count: int = 5000) -> dict[str, float]:
    """A folder with one sentence of LitBank in each file."""
    texts = (document.text for document in load_corpus("litbank"))
    sentences = (t.words[a:b] for t in texts for a, b in t.sentences() if 5 <= b - a <= 20)
    with tempfile.TemporaryDirectory() as scratch:
        for number, words in enumerate(islice(cycle(sentences), count)):
            Path(scratch, f"{number}.txt").write_text(" ".join(words), encoding="utf-8")
        return _cost("resolve", "english", scratch, "-o", f"{scratch}/out.jsonl")


def diff() -> dict[str, Any]:
    """`score` and `diff` on a novel, whose response has every fifth mention wrong in some way."""
    words, starts, key, response = list[str](), list[int](), {}, {}
    for document in load_corpus("litbank"):
        for number, own in enumerate(zip(document.mentions, document.labels, strict=True)):
            span, chain = own[0].moved(len(words)), (document.name, own[1])
            key[span], wider = chain, span._replace(start=max(0, span.start - 1))
            wrong = {0: {}, 5: {wider: chain}, 10: {span: (document.name, 0)}}
            response |= wrong.get(number % 15, {span: chain})
        starts += [len(words) + start for start in document.text.sentence_starts]
        words += document.text.words
    novel = Document("novel", "fiction", Text(tuple(words), tuple(starts)))
    with tempfile.TemporaryDirectory() as scratch:
        files = [f"{scratch}/{name}.jsonl" for name in ("key", "response")]
        for chains, file in zip((key, response), files, strict=True):
            spans = novel.with_mentions(chains)
            formats.write([spans.with_labels(map(chains.get, spans.mentions))], file)
        _cost("score", *files)  # It compiles the scorer.
        return {command: _cost(command, *files) for command in ("score", "diff")}


def your_corpus() -> dict[str, float]:
    """The whole command on 30,000 words of LitBank that no model has learnt from."""
    unseen = about_so_many([d for d in load_corpus("litbank") if d.split != "train"], 30_000)
    with tempfile.TemporaryDirectory() as scratch:
        formats.write(unseen, mine := f"{scratch}/mine.jsonl")
        return _cost("book", "--only", "your_corpus", "--corpus", mine, "--out", f"{scratch}/book")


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


PARTS: dict[str, Callable[[], dict[str, Any]]] = {
    part.__name__: part for part in (first, tiny_files, adapting, novel, ranker, diff, your_corpus)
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
