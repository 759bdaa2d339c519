"""`corefadapt train` and `adapt`."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

import numpy as np
from tqdm import tqdm

from corefadapt import metrics
from corefadapt import model as models
from corefadapt.cli.corpora import check_output
from corefadapt.datasets import load_corpus
from corefadapt.document import Document
from corefadapt.errors import CorefAdaptError, note
from corefadapt.guidelines import marks_singletons
from corefadapt.runtime.parallel import configure
from corefadapt.runtime.terminal import tell

_FOLDS = 5
_SECONDS_BETWEEN_LINES = 20


@contextmanager
def _step(description: str) -> Iterator[None]:
    """Announce a long step and keep telling its time, since trees are grown in silence."""
    finished = Event()

    def tick() -> None:
        seconds = 0
        while not finished.wait(_SECONDS_BETWEEN_LINES):
            seconds += _SECONDS_BETWEEN_LINES
            tqdm.write(f"Still at work after {seconds} s", sys.stderr)

    tell(description)
    Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _note_repeats(documents: list[Document]) -> None:
    times = Counter((document.name, document.text.words) for document in documents)
    if names := [name for (name, _), count in times.items() if count > 1]:
        note(
            f"{len(names)} document(s), such as {names[0]}, are in more than one of the corpora "
            "given, and are learnt from each time"
        )


def _of_split(name: str, split: str | None) -> list[Document]:
    documents = [document for document in load_corpus(name) if split in (None, document.split)]
    if split and not documents:
        raise CorefAdaptError(f"{name} has no {split} split; leave out --split")
    return documents


def train(options: Namespace) -> None:
    """Train a model and write it."""
    targets = [options.target] if options.target is not None else []
    check_output(options.output, *options.source, *targets)
    configure(options.jobs, options.scheduler)
    sources = [d for name in dict.fromkeys(options.source) for d in _of_split(name, options.split)]
    target = [document for name in targets for document in load_corpus(name)]
    _note_repeats(sources + target)
    sizes = f"{len(sources)} source and {len(target)} target documents"
    with _step(f"Training {options.method} on {sizes}"):
        model = models.train(sources, target, method=options.method, encoder=options.encoder)
    model.save(options.output)
    print(f"Wrote {options.output}")


def _folds(labelled: list[Document], mentions_only: bool) -> list[list[Document]]:
    """Deal the documents out, those that teach first, so that every fold has some to learn from."""

    def teaches(d: Document) -> bool:
        return bool(d.mentions) if mentions_only else len(set(d.labels)) < len(d.labels)

    if sum(map(teaches, labelled)) < 2:
        raise CorefAdaptError(
            f"--estimate needs two documents with {'mentions' if mentions_only else 'chains'}, one "
            "to learn from and one to test; label another, or leave it out"
        )
    ordered = sorted(labelled, key=lambda d: (not teaches(d), d.domain, d.name))
    return [ordered[first::_FOLDS] for first in range(min(_FOLDS, len(ordered)))]


def _estimate(model: models.Model, folds: list[list[Document]], mentions_only: bool) -> None:
    """Print the score on each fold's found mentions, before and after adapting to the others."""
    drop = not mentions_only and not marks_singletons([d for fold in folds for d in fold])

    def counts(key: Document, resolver: models.Model) -> np.ndarray:
        pair = key, resolver.resolve(key, "detect")
        # With every mention alone, CEAF-m is the F1 of the spans.
        key, response = (d.with_mentions(d.mentions) if mentions_only else d for d in pair)
        return metrics.compare(key, response, "exact", drop)

    rows = []
    for number, fold in enumerate(folds, 1):
        with _step(f"Estimating, fold {number} of {len(folds)}"):
            others = [document for other in folds if other is not fold for document in other]
            adapted = model.adapt(others, mentions_only=mentions_only)
            rows += [(counts(key, model), counts(key, adapted)) for key in fold]
    metric, name = ("ceafm", "Mention F1") if mentions_only else ("conll", "CoNLL F1")
    before, after = 100 * metrics.f1(np.sum(rows, axis=0), metric)
    gains = np.diff(metrics.f1(rows, metric))
    print(f"{name}{' without singletons' * drop}, by {len(folds)}-fold cross-validation:")
    print(f"  without adapting {before:5.1f}\n  with adapting    {after:5.1f}")
    print(f"Of {len(rows)} documents, {(gains > 0).sum()} gain and {(gains < 0).sum()} lose.")


def adapt(options: Namespace) -> None:
    """Adapt a stored model, and write the new one."""
    check_output(options.output, options.model, options.labelled)
    model, labelled = models.load_model(options.model), list(load_corpus(options.labelled))
    folds = _folds(labelled, options.mentions_only) if options.estimate else []
    with _step(f"Adapting {options.model} to {len(labelled)} document(s)"):
        adapted = model.adapt(labelled, mentions_only=options.mentions_only)
    adapted.save(options.output)
    print(f"Wrote {options.output}", flush=True)
    if folds:
        _estimate(model, folds, options.mentions_only)
