"""What automatic syntax costs on GUM, against its gold trees.

Each resolver is trained on the train split and scored on dev and test, with the same source of
syntax on both. Run `python -m benchmarks.syntax`; it prints JSON.
"""

import json
import os
import tempfile
import time
import warnings
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd

from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.annotate.model import find_model
from corefadapt.data.datasets import load_corpus
from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptWarning
from corefadapt.metrics import COUNT_NAMES, count
from corefadapt.resolvers.mentions.detect import MentionDetector
from corefadapt.resolvers.ranker.resolver import Ranker
from corefadapt.resolvers.yang2012.tuned import TunedMentionPair
from corefadapt.study.results import contrast

RESOLVERS = {"best-first": TunedMentionPair, "ranker": partial(Ranker, rounds=60)}


def timed_parse(documents: list[Document], parser: str) -> tuple[list[Document], float]:
    """The documents with their syntax replaced, and the words parsed per CPU second."""
    bare = [replace(d, text=replace(d.text, syntax=None, entity_tags=())) for d in documents]
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, COREFADAPT_CACHE=empty):
        started = time.process_time()
        parsed = ensure_syntax(bare, parser)
        seconds = time.process_time() - started
    return parsed, sum(len(d.text.words) for d in documents) / seconds


def agreement(gold: list[Document], parsed: list[Document]) -> dict[str, float]:
    """Accuracy over all words, punctuation included. Labels must match with their subtypes."""

    def same(column: str) -> np.ndarray:
        ours, theirs = (
            np.concatenate([getattr(d.text.syntax, column) for d in side])
            for side in (parsed, gold)
        )
        return ours == theirs

    heads = same("heads")
    return {
        "upos": same("upos").mean(),
        "uas": heads.mean(),
        "las": same("relations")[heads].sum() / len(heads),
    }


def detection_f1(train: list[Document], test: list[Document]) -> float:
    """F1 on exact spans."""
    detector = MentionDetector().fit(train)
    found = [(set(detector.detect(d.text)), set(d.mentions)) for d in test]
    return 2 * sum(len(a & b) for a, b in found) / sum(len(a) + len(b) for a, b in found)


def split(documents: list[Document]) -> tuple[list[Document], list[Document]]:
    return [d for d in documents if d.split == "train"], [
        d for d in documents if d.split != "train"
    ]


def measure() -> dict:
    """Figures for each source of syntax. spaCy is left out if it is not installed."""
    with warnings.catch_warnings(action="ignore", category=CorefAdaptWarning):
        gold = list(load_corpus("gum"))
    gold_train, gold_test = split(gold)
    figures: dict = {"train_documents": len(gold_train), "test_documents": len(gold_test)}
    rows = []
    for source in ["gold", *(["spacy"] if find_model() else []), "rules"]:
        documents, speed = (gold, None) if source == "gold" else timed_parse(gold, source)
        train, test = split(documents)
        figures[source] = agreement(gold_test, test) | {
            "words_per_second": speed,
            "detection_f1": detection_f1(train, test),
        }
        for method, make in RESOLVERS.items():
            resolver = make().fit(train)
            conditions = {"method": method, "syntax": source}
            for d in test:
                counts = zip(COUNT_NAMES, count(d.labels, resolver.predict(d)), strict=True)
                rows.append({"domain": d.domain, "document": d.name, **conditions, **dict(counts)})
            runs = pd.DataFrame(rows).assign(corpus="gum", seed=0)
            change = contrast(runs, conditions, conditions | {"syntax": "gold"}, "conll")
            figures[source][method] = {
                "conll": change.first,
                "change": change.difference,
                "interval": [change.low, change.high],
            }
    return figures


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
