"""How the default model's time and memory grow with more documents, and with longer ones."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from benchmarks.commands import COMMAND, Cost, cost_of
from corefadapt.data import formats
from corefadapt.data.datasets import load_corpus
from corefadapt.data.document import Document, Mention, Syntax, Text
from corefadapt.resolvers.network.encoder.source import SUGGESTED

GROWTH = 10
NOVEL_TOKENS = 200_000


def measure(repeats: int) -> dict[str, Any]:
    """Run `train` on all of GUM, and `resolve` on inputs of two sizes.

    The time to resolve one short document is taken off, so that start-up cannot hide growth.
    """
    gum = load_corpus("gum")
    novel = _joined(gum, NOVEL_TOKENS)
    usual = gum[::10]
    inputs = {
        "one": [load_corpus("sample")[0]],
        "usual": usual,
        "many": [replace(d, name=f"{d.name}-{n}") for n in range(GROWTH) for d in usual],
        "chapter": [_joined(gum, NOVEL_TOKENS // GROWTH)],
        "novel": [novel],
    }
    costs = _costs([], {name: (documents, repeats) for name, documents in inputs.items()})
    seconds = {name: cost.seconds for name, cost in costs.items()}
    megabytes = {name: cost.megabytes for name, cost in costs.items()}
    net = {name: value - seconds["one"] for name, value in seconds.items()}
    per_mention = {n: net[n] / len(inputs[n][0].mentions) for n in ("chapter", "novel")}
    return {
        "training_seconds": seconds["training"],
        "training_megabytes": megabytes["training"],
        "documents_time_growth": net["many"] / net["usual"],
        "documents_memory_growth": megabytes["many"] / megabytes["usual"],
        "length_time_growth": GROWTH * per_mention["novel"] / per_mention["chapter"],
        "usual_seconds": seconds["usual"],
        "novel_tokens": len(novel.text.words),
        "novel_seconds": seconds["novel"],
        "novel_megabytes": megabytes["novel"],
    }


def with_encoder(repeats: int) -> dict[str, Any]:
    """Training on all of GUM with the suggested encoder, and resolving with it."""
    gum = load_corpus("gum")
    inputs = {"usual": (gum[::10], repeats), "novel": ([_joined(gum, NOVEL_TOKENS)], 1)}
    return {"usual_tokens": sum(len(d.text.words) for d in gum[::10])} | {
        f"{name}_{unit}": value
        for name, cost in _costs(["--encoder", SUGGESTED], inputs).items()
        for unit, value in cost._asdict().items()
    }


def _costs(
    training_options: list[str], inputs: Mapping[str, tuple[Sequence[Document], int]]
) -> dict[str, Cost]:
    """The cost of training on GUM, and the median cost of resolving each input so many times."""
    with tempfile.TemporaryDirectory() as scratch:
        model, path = f"{scratch}/model", f"{scratch}/input.conllu"
        train = [COMMAND, "train", "--source", "gum", *training_options, "-o", model]
        costs = {"training": cost_of(train)}
        for name, (documents, repeats) in inputs.items():
            formats.write(documents, path)
            resolve = [COMMAND, "resolve", model, path, "-o", f"{scratch}/out.jsonl"]
            runs = [cost_of(resolve) for _ in range(repeats)]
            costs[name] = Cost(*map(median, zip(*runs, strict=True)))
    return costs


def _joined(documents: Sequence[Document], tokens: int) -> Document:
    """One long document, made of as many of these as it takes to reach `tokens`."""
    words: list[str] = []
    starts: list[int] = []
    mentions: list[Mention] = []
    columns: dict[str, list[Any]] = {
        name: [] for name in ("lemmas", "upos", "xpos", "feats", "heads", "relations")
    }
    for document in documents:
        offset, syntax = len(words), document.text.syntax
        if offset >= tokens or syntax is None:
            break
        shifted = replace(syntax, heads=tuple(h + offset if h >= 0 else h for h in syntax.heads))
        for name, values in columns.items():
            values += getattr(shifted, name)
        words += document.text.words
        starts += [start + offset for start in document.text.sentence_starts]
        mentions += [Mention(m.start + offset, m.end + offset) for m in document.mentions]
    syntax = Syntax(**{name: tuple(values) for name, values in columns.items()})
    text = Text(tuple(words), tuple(starts), syntax=syntax)
    return Document("long", "long", text).with_mentions(mentions)
