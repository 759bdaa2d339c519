"""What five labelled documents add to a model of GUM's train split, in CoNLL F1 on exact spans.

The model is given words, sentences and speakers, and finds the mentions. Scores are means over
three draws. Run `python -m benchmarks.adapting [--model FILE] [CORPUS...]`; it prints JSON lines.
"""

import argparse
import json
import random
import time
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from corefadapt import CorefAdaptWarning, Document, Model, load_corpus, load_model, metrics, train
from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.guidelines import marks_singletons
from corefadapt.metrics.significance import paired_bootstrap

TEST_SIZES = {"litbank": 15, "ontogum": 30, "mudoco": 300, "craft": 5}
DRAWS, LABELLED = 3, 5


def from_words(document: Document) -> Document:
    """Without its trees and entity tags, or the discontinuous mentions that no model finds."""
    chains = {m: n for m, n in zip(document.mentions, document.labels, strict=True) if not m.gaps}
    bare = replace(document, text=replace(document.text, syntax=None, entity_tags=()))
    return bare.with_mentions(chains).with_labels(chains.values())


def draw(name: str) -> tuple[list[Document], list[Document]]:
    """The documents to label and to test. OntoGUM's train split is the source's own text."""
    corpus = sorted(load_corpus(name), key=lambda document: document.name)
    random.Random(0).shuffle(corpus)
    test = [d for d in corpus if d.split in ("test", "")][: TEST_SIZES[name]]
    barred = ("test", "train") if name == "ontogum" else ("test",)
    return [d for d in corpus if d.split not in barred and d not in test][: DRAWS * LABELLED], test


def compare(source: Model, name: str) -> dict[str, Any]:
    """The source alone, the labelled documents alone and both, with 95% intervals of the gains."""
    pool, test = (ensure_syntax(map(from_words, part)) for part in draw(name))
    drop = not marks_singletons(test)

    def counts(model: Model) -> list[np.ndarray]:
        return [metrics.compare(d, model.resolve(d, "detect"), "exact", drop) for d in test]

    unadapted, runs, seconds = counts(source), [], 0.0
    for start in range(0, len(pool), LABELLED):
        labelled, started = pool[start : start + LABELLED], time.process_time()
        adapted = source.adapt(labelled)
        seconds += time.process_time() - started
        runs.append([counts(adapted), unadapted, counts(train(labelled, method=source.method))])
    table = np.transpose(runs, (2, 1, 0, 3))
    scores = 100 * metrics.f1(table.sum(axis=0), "conll").mean(axis=1)
    resampled = 100 * paired_bootstrap([table], "conll")
    intervals = np.quantile(resampled[:, :1] - resampled[:, 1:], (0.025, 0.975), axis=0).T
    return {
        "corpus": name,
        "labelled_words": sum(len(document.text.words) for document in pool) // DRAWS,
        **dict(zip(("adapted", "source", "target"), scores.round(1).tolist(), strict=True)),
        **dict(zip(("over_source", "over_target"), intervals.round(1).tolist(), strict=True)),
        "cpu_seconds_to_adapt": round(seconds / DRAWS, 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.adapting", description=__doc__)
    parser.add_argument("corpora", nargs="*", help=f"of {', '.join(TEST_SIZES)}; default: all")
    parser.add_argument("--model", help="a stored model of GUM; default: train recommended")
    options = parser.parse_args()
    if not set(options.corpora) <= set(TEST_SIZES):
        parser.error(f"choose corpora from: {', '.join(TEST_SIZES)}")
    warnings.simplefilter("ignore", CorefAdaptWarning)
    if options.model:
        model = load_model(options.model)
    else:
        model = train(document for document in load_corpus("gum") if document.split == "train")
    for corpus in options.corpora or TEST_SIZES:
        print(json.dumps(compare(model, corpus)), flush=True)
