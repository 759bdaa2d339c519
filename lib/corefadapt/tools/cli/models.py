"""`corefadapt train` and `adapt`."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import numpy as np
from tqdm import tqdm

from corefadapt.data import kinds
from corefadapt.data.datasets import load_corpus
from corefadapt.data.document import Document
from corefadapt.data.formats.textfile import stem
from corefadapt.data.guidelines import count_singletons
from corefadapt.data.labels import has_chain, learnable, names_of
from corefadapt.errors import CorefAdaptError, note
from corefadapt.resolvers import model as models
from corefadapt.runtime.terminal import tell
from corefadapt.tools.cli.inputs import in_language
from corefadapt.tools.output import check_output

_FOLDS = 5
# A key that the old model scores this well on is its own output: one document, or all together.
# Spans alone agree more readily than chains.
_COPIED = {"conll": (0.97, 0.95), "ceafm": (0.995, 0.98)}
# A model may well get so few mentions right.
_FEW = 20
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


def _tell_guidelines(model: models.Model, labelled: list[Document], is_adapted: bool) -> None:
    """Say what the model goes by, and whether that was stated or read from the labels."""
    (types, _, like), stated = model.follows, model.guidelines
    if like:
        why = "which the labels resemble most" if is_adapted else "by default"
        why = f"{why}; --like takes {', '.join(model.corpora)}"
        verb = "started" if is_adapted else "marks"
        tell(f"The model {verb} like {like}, {'as stated' if stated.like else why}")
    if types:
        why = "as stated" if stated.types else "as the labels do; --types changes that"
        tell(f"The model keeps only the types {', '.join(types)}, {why}")
    elif model.types and is_adapted:
        tell("The model keeps all types that it finds, as the labels do; --types changes that")
    verb, other = ("keeps", "drop") if model.keeps_singletons else ("drops", "keep")
    alone, entities = count_singletons(labelled)
    reason = f"since {alone:,} of the {entities:,} labelled entities are mentioned once"
    learnt = f"{reason if labelled else 'as it did'}; --singletons {other} changes that"
    tell(f"The model {verb} singletons, {'as stated' if model.guidelines.singletons else learnt}")


def train(options: Namespace) -> None:
    """Train a model and write it."""
    targets = [options.target] if options.target is not None else []
    check_output(options.output, kinds.MODEL, *options.source, *targets)
    workers = {"COREFADAPT_JOBS": options.jobs, "COREFADAPT_SCHEDULER": options.scheduler}
    os.environ.update({name: str(value) for name, value in workers.items() if value is not None})
    given = list(dict.fromkeys(options.source))
    # A corpus goes by its file's name, unless two share one.
    names = [stem(Path(path).absolute()) for path in given] if given[1:] else [""]
    corpora = {
        name: learnable(_of_split(path, options.split), "source")
        for name, path in zip(names if len(set(names)) == len(given) else given, given, strict=True)
    }
    sources = [document for own in corpora.values() for document in own]
    target = [document for name in targets for document in load_corpus(name)]
    target = learnable(target, "target")
    _note_repeats(sources + target)
    sizes = f"{len(sources)} source and {len(target)} target documents"
    with _step(f"Training {options.method} on {sizes}"):
        model = models.train(
            corpora,
            target,
            method=options.method,
            encoder=options.encoder,
            singletons=options.singletons,
            like=options.like,
        )
    model.save(options.output)
    followed = corpora.get(model.follows.like or "", sources)
    _tell_guidelines(model, target or followed, is_adapted=bool(target))
    print(f"Wrote {options.output}")


def _teaches(document: Document, mentions_only: bool) -> bool:
    return bool(document.mentions) if mentions_only else has_chain(document)


def _estimate(model: models.Model, labelled: list[Document], only: bool, drop: bool) -> None:
    """Print the score on each fold's found mentions, before and after adapting to all the rest."""
    from corefadapt import metrics  # It loads SciPy, which adapting alone does not need.

    # With every mention alone, CEAF-m is the F1 of the spans.
    metric, name = ("ceafm", "Mention F1") if only else ("conll", "CoNLL F1")

    def counts(key: Document, resolver: models.Model) -> np.ndarray:
        pair = key, resolver.resolve(key, "detect", any_language=True)
        key, response = (d.with_mentions(d.mentions) if only else d for d in pair)
        return metrics.compare(key, response, "exact", drop)

    def f1(rows: Iterable[np.ndarray]) -> float:
        return float(metrics.f1(sum(rows), metric))

    # Labels that began as a model's draft lean its way, so they teach and are never the key.
    one, together = _COPIED[metric]
    old = {d: counts(d, model) for d in labelled if not d.drafted}
    old = {d: row for d, row in old.items() if len(d.mentions) < _FEW or f1([row]) < one}
    if not any(_teaches(d, only) for d in old) or f1(old.values()) >= together:
        print(
            "No estimate: the labels began as a model's draft, or all but repeat the old model's "
            "output. Label a few more texts from a blank start, with `corefadapt label TEXTS "
            "--model none -o blank.html`, and give a folder that holds both saved files."
        )
        return
    if others := [d for d in labelled if d not in old]:
        note(f"the estimate does not score drafts, or what repeats the model: {names_of(others)}")
    # Those that teach are dealt first, so that every fold leaves some to learn from.
    keys = sorted(old, key=lambda d: (not _teaches(d, only), d.domain, d.name))
    folds = [set(keys[first::_FOLDS]) for first in range(min(_FOLDS, len(keys)))]
    new: dict[Document, np.ndarray] = {}
    for number, fold in enumerate(folds, 1):
        with _step(f"Estimating, fold {number} of {len(folds)}"):
            rest = [document for document in labelled if document not in fold]
            adapted = model.adapt(rest, mentions_only=only, any_language=True)
            new |= {key: counts(key, adapted) for key in fold}
    before, after = 100 * f1(old.values()), 100 * f1(new.values())
    gains = np.array([f1([new[key]]) - f1([old[key]]) for key in new])
    how = f"by {len(folds)}-fold cross-validation" if len(folds) > 1 else "on one held-out document"
    print(f"{name}{' without singletons' * drop}, {how}:")
    print(f"  without adapting {before:5.1f}\n  with adapting    {after:5.1f}")
    print(f"Of {len(new)} documents, {(gains > 0).sum()} gain and {(gains < 0).sum()} lose.")


def adapt(options: Namespace) -> None:
    """State a stored model's guidelines, adapt it, and write the new one."""
    only = options.mentions_only
    if options.labelled is None and (
        only or options.estimate or not (options.types or options.singletons or options.like)
    ):
        raise CorefAdaptError(
            "give LABELLED documents to learn from, or only --like, --types or --singletons"
        )
    check_output(options.output, kinds.MODEL, models.model_path(options.model), options.labelled)
    given = [] if options.labelled is None else load_corpus(options.labelled)
    labelled = learnable(given, "labelled", only)
    model = adapted = models.load_model(options.model).with_guidelines(
        options.types, options.singletons, options.like
    )
    if not options.any_language:
        labelled = list(in_language(labelled, model.is_multilingual))
    if options.estimate and sum(_teaches(document, only) for document in labelled) < 2:
        raise CorefAdaptError(
            f"--estimate needs two documents with {'mentions' if only else 'chains'}, one to "
            "learn from and one to test; label another, or leave it out"
        )
    if given:
        with _step(f"Adapting {options.model} to {len(labelled)} document(s)"):
            adapted = model.adapt(labelled, mentions_only=only, any_language=True)
    adapted.save(options.output)
    _tell_guidelines(adapted, [] if only else labelled, is_adapted=bool(given))
    print(f"Wrote {options.output}", flush=True)
    if options.estimate:
        _estimate(model, labelled, only, drop=not only and not adapted.keeps_singletons)
