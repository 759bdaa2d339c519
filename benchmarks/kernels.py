"""The member sweep and the metrics, against a plain NumPy and SciPy scorer, and against scorch."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scorch import scores
from threadpoolctl import threadpool_limits

from benchmarks.timing import summary
from corefadapt.data.datasets import load_corpus
from corefadapt.data.document import Document
from corefadapt.metrics import count, f1
from corefadapt.metrics.counts import count_partitions
from corefadapt.resolvers.pairs.decode import chains
from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG
from corefadapt.resolvers.pairs.resolver import pairs_of
from corefadapt.resolvers.pairs.table import PairTable, one_hot
from corefadapt.resolvers.yang2012.classifiers import (
    COSTS,
    Ensemble,
    Setting,
    find_centroids,
    train_ensemble,
)
from corefadapt.resolvers.yang2012.pool import distinct_partitions
from corefadapt.runtime.arrays import FloatArray, IntArray

SCORCH = {
    "muc": scores.muc,
    "b3": scores.b_cubed,
    "ceafm": scores.ceaf_m,
    "ceafe": scores.ceaf_e,
    "blanc": scores.blanc,
}
SWEPT = ("muc", "b3", "ceafm")

Work = Callable[[], FloatArray]


def member_sweep(repeats: int) -> dict[str, Any]:
    """Decode and score 208 members on the first document of every third GUM genre."""
    ensemble, documents = _ensemble_and_documents()
    examples = [(document.labels, pairs_of(document)) for document in documents[::3]]

    def fast() -> FloatArray:
        # The steps of `pool.sweep`, without its memory of the latest documents.
        swept = []
        for key, pairs in examples:
            partitions, index = distinct_partitions(chains(ensemble.decode(pairs)))
            counts = count_partitions(key, partitions)
            swept.append(np.column_stack([f1(counts, metric) for metric in SWEPT])[index])
        return np.array(swept)

    def plain(scorer: Callable[..., list[float]], form: Callable) -> FloatArray:
        keys = [(form(key), pairs) for key, pairs in examples]
        return np.array(
            [
                [scorer(key, form(labels), SWEPT) for labels in _plain_sweep(ensemble, pairs)]
                for key, pairs in keys
            ]
        )

    baselines = partial(plain, numpy_f1, _dense), partial(plain, _scorch_f1, _clusters)
    return _race(fast, *baselines, repeats) | {"documents": len(examples)}


def scoring(repeats: int) -> dict[str, Any]:
    """Five metrics for each GUM document's chains against a mention-pair model's."""
    ensemble, _ = _ensemble_and_documents()
    member = Setting(1.0, 0.5, "best-first")
    labels = [(d.labels, ensemble.partition(d, member)) for d in load_corpus("gum")]

    def fast() -> FloatArray:
        counts = np.array([count(key, response) for key, response in labels])
        return np.column_stack([f1(counts, metric) for metric in SCORCH])

    def with_numpy() -> FloatArray:
        return np.array([numpy_f1(*pair, list(SCORCH)) for pair in arrays])

    def with_scorch() -> FloatArray:
        return np.array([_scorch_f1(*pair, list(SCORCH)) for pair in clusters])

    arrays = [(_dense(key), _dense(response)) for key, response in labels]
    clusters = [(_clusters(key), _clusters(response)) for key, response in labels]
    return _race(fast, with_numpy, with_scorch, repeats) | {"documents": len(labels)}


def numpy_f1(key: IntArray, response: IntArray, metrics: Sequence[str]) -> list[float]:
    """Each F1 from the table of overlaps between two partitions, labelled from 0 with no gaps."""
    size, wanted, given = len(key), np.bincount(key), np.bincount(response)
    cells = np.bincount(key * len(given) + response, minlength=len(wanted) * len(given))
    table = cells.reshape(len(wanted), len(given))
    rows, columns = table.nonzero()
    shared = table[rows, columns]

    def dice(common: float, in_key: float, in_response: float) -> float:
        return 2 * common / (in_key + in_response) if common else 0.0

    def aligned(weights: np.ndarray) -> float:
        return weights[linear_sum_assignment(weights, maximize=True)].sum()

    def b3() -> float:
        recall, precision = ((shared**2 / n).sum() / size for n in (wanted[rows], given[columns]))
        return dice(recall * precision, recall, precision)

    def blanc() -> float:
        both, ours, theirs = ((n * (n - 1) // 2).sum() for n in (shared, wanted, given))
        pairs = size * (size - 1) // 2
        apart = dice(pairs - ours - theirs + both, pairs - ours, pairs - theirs)
        return (dice(both, ours, theirs) + apart) / 2

    formulas = {
        "muc": lambda: dice(size - len(shared), size - len(wanted), size - len(given)),
        "b3": b3,
        "ceafm": lambda: aligned(table) / size,
        "ceafe": lambda: dice(aligned(2 * table / np.add.outer(wanted, given)), *table.shape),
        "blanc": blanc,
    }
    return [formulas[metric]() for metric in metrics]


def _scorch_f1(
    key: list[set[int]], response: list[set[int]], metrics: Sequence[str]
) -> list[float]:
    return [SCORCH[metric](key, response)[2] for metric in metrics]


def _race(fast: Work, with_numpy: Work, with_scorch: Work, repeats: int) -> dict[str, Any]:
    """The CPU time of each baseline over ours. It fails unless all three give the same answers."""

    def seconds(work: Work) -> float:
        start = time.process_time()
        result = work()
        elapsed = time.process_time() - start
        np.testing.assert_allclose(result, expected, rtol=0, atol=1e-6)
        return elapsed

    with threadpool_limits(1):
        expected = fast()  # This also loads the compiled kernels.
        rounds = [[*map(seconds, (fast, with_numpy, with_scorch))] for _ in range(repeats)]
    against_numpy = summary([(plain, ours) for ours, plain, _ in rounds])
    return {
        "ratio_numpy": against_numpy["ratio"],
        "numpy_seconds": against_numpy["baseline_seconds"],
        **summary([(slow, ours) for ours, _, slow in rounds]),
    }


def _ensemble_and_documents() -> tuple[Ensemble, list[Document]]:
    genres = load_corpus("gum").by_domain()
    training = genres["news"][1:]
    ensemble = train_ensemble(training, find_centroids(training, 20, seed=0))
    return ensemble, [documents[0] for documents in genres.values()]


def _dense(labels: Any) -> IntArray:
    return np.unique(labels, return_inverse=True)[1]


def _clusters(labels: Any) -> list[set[int]]:
    clusters: dict[int, set[int]] = {}
    for mention, label in enumerate(labels):
        clusters.setdefault(label, set()).add(mention)
    return list(clusters.values())


def _plain_sweep(ensemble: Ensemble, pairs: PairTable) -> list[list[int]]:
    """Each member's labels: score the distinct rows with NumPy, and loop over the mentions."""
    centroids = ensemble.centroids.astype(float)
    nominal = one_hot(pairs.rows, RAHMAN_NG).toarray().astype(float)
    distances = len(RAHMAN_NG) - 2 * nominal @ centroids.T + (centroids**2).sum(axis=1)
    vectors = np.column_stack([nominal, np.exp(-distances / len(RAHMAN_NG)), np.ones(len(nominal))])
    confidences = (1 / (1 + np.exp(-ensemble.weights @ vectors.T)))[:, pairs.index]

    results = []
    for cost, threshold, decoder in ensemble.settings:
        confidence, labels = confidences[COSTS.index(cost)], [0]
        for anaphor in range(1, pairs.size):
            first = anaphor * (anaphor - 1) // 2
            backwards = confidence[first : first + anaphor][::-1]
            back = (backwards if decoder == "best-first" else backwards > threshold).argmax()
            labels.append(labels[anaphor - 1 - back] if backwards[back] > threshold else anaphor)
        results.append(labels)
    return results
