"""How the default model's time and memory grow with more documents, and with longer ones."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.pipeline import COMMAND
from corefadapt import formats
from corefadapt.datasets import load_corpus
from corefadapt.document import Document, Mention, Syntax, Text
from corefadapt.encoder.source import SUGGESTED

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
    with tempfile.TemporaryDirectory() as scratch:
        model, seconds, megabytes = f"{scratch}/model", {}, {}
        training = _cost(["train", "--source", "gum", "-o", model], scratch)
        for name, documents in inputs.items():
            formats.write(documents, Path(scratch, f"{name}.conllu"))
            command = ["resolve", model, f"{scratch}/{name}.conllu", "-o", f"{scratch}/out.jsonl"]
            costs = [_cost(command, scratch) for _ in range(repeats)]
            seconds[name], megabytes[name] = map(median, zip(*costs, strict=True))
    net = {name: value - seconds["one"] for name, value in seconds.items()}
    per_mention = {n: net[n] / len(inputs[n][0].mentions) for n in ("chapter", "novel")}
    return {
        "training_seconds": training[0],
        "training_megabytes": training[1],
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
    inputs = {"usual": gum[::10], "novel": [_joined(gum, NOVEL_TOKENS)]}
    found: dict[str, Any] = {"usual_tokens": sum(len(d.text.words) for d in inputs["usual"])}
    with tempfile.TemporaryDirectory() as scratch:

        def record(name: str, arguments: list[str], times: int = 1) -> None:
            costs = [_cost(arguments, scratch) for _ in range(times)]
            found[f"{name}_seconds"], found[f"{name}_megabytes"] = map(
                median, zip(*costs, strict=True)
            )

        model = f"{scratch}/model"
        record("training", ["train", "--source", "gum", "--encoder", SUGGESTED, "-o", model])
        for name, documents in inputs.items():
            formats.write(documents, Path(scratch, f"{name}.conllu"))
            command = ["resolve", model, f"{scratch}/{name}.conllu", "-o", f"{scratch}/out.jsonl"]
            record(name, command, repeats if name == "usual" else 1)
    return found


def _cost(arguments: list[str], scratch: str) -> tuple[float, float]:
    """The seconds and peak megabytes of a command."""
    start = time.perf_counter()
    with Path(scratch, "log").open("w+") as log:
        process = subprocess.Popen([COMMAND, *arguments], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            raise RuntimeError(f"corefadapt {arguments[0]} failed:\n{log.read()[-2000:]}")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e6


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
