"""The rankers of the last chapter. Each is trained once, and shared by its stages and seeds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corefadapt import cache, metrics
from corefadapt.adaptation.continued import continue_model
from corefadapt.adaptation.recommended import should_pool, train_pooled
from corefadapt.arrays import FloatArray, IntArray
from corefadapt.document import Corpus, Document
from corefadapt.features.ranking.encoding import Encoding, encode
from corefadapt.models.ranker import ROUNDS, in_training_order
from corefadapt.models.ranker_model import RankingModel, train_model
from corefadapt.models.ranker_screen import Example
from corefadapt.parallel import run_tasks
from corefadapt.study.results import row

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Packed:
    """A ranker as its state, which is several times smaller to keep and to send to a worker."""

    state: dict[str, Any]

    @cached_property
    def fingerprint(self) -> str:
        return cache.digest(self.state)


def unpack(packed: Packed | None) -> RankingModel | None:
    return None if packed is None else RankingModel.from_state(packed.state)


def sources_of(corpus: Corpus, target: str) -> Corpus:
    """Every document outside the target domain."""
    return Corpus(corpus.name, tuple(d for d in corpus if d.domain != target))


def encoded(document: Document) -> Encoding:
    """A document's features, from the cache of the machine that asks."""
    text, mentions = document.text, document.mentions
    key = ("ranking features", text, repr(mentions))
    return cache.cached(key, lambda: encode(text, mentions))


def examples(documents: Iterable[Document]) -> list[Example]:
    usable = in_training_order(documents)
    return [Example.of(encoded(document), document.labels) for document in usable]


def train_on(documents: Corpus) -> Packed:
    return Packed(train_model(examples(documents), ROUNDS).to_state())


def source_models(corpus: Corpus) -> dict[str, Packed]:
    """For each domain, the ranker trained on all the others. One domain alone has none."""
    targets = corpus.domains if len(corpus.domains) > 1 else []
    tasks = [(sources_of(corpus, target),) for target in targets]
    return dict(zip(targets, run_tasks(train_on, tasks, "Source rankers"), strict=True))


def recommended_model(
    source_model: RankingModel | None, sources: Sequence[Document], target: Sequence[Document]
) -> RankingModel:
    """What `Recommended().fit(sources, target)` builds, without training on the sources again."""
    if source_model is None or should_pool(sources, target):
        return train_pooled(examples(sources), examples(target))
    return continue_model(source_model, examples(target))


def predict(model: RankingModel, document: Document) -> IntArray:
    if not document.mentions:
        return np.zeros(0, np.int64)
    return model.links(encoded(document)).labels()


def gold_counts(document: Document, labels: IntArray) -> FloatArray:
    return metrics.count(np.array(document.labels, np.int64), labels)


def scored(model: RankingModel, documents: Iterable[Document], **conditions: Any) -> list[Row]:
    """A row for each document, resolved with its gold mentions."""
    return [
        row(d, gold_counts(d, predict(model, d)), split=d.split or "none", **conditions)
        for d in documents
    ]


def ranker_labels(corpus: Corpus) -> dict[str, list[IntArray]]:
    """For each domain, what its source ranker predicts on its documents, sorted by name.

    The ranker has seen none of them, so it can join an ensemble under any seed.
    """
    domains, models = corpus.by_domain(), source_models(corpus)
    tasks = [(packed, domains[target]) for target, packed in models.items()]
    return dict(zip(models, run_tasks(_predict_all, tasks, "Source rankers' chains"), strict=True))


def _predict_all(packed: Packed, documents: Sequence[Document]) -> list[IntArray]:
    model = RankingModel.from_state(packed.state)
    return [predict(model, document) for document in documents]
