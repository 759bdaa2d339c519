"""Linear classifiers from LIBLINEAR, trained on distinct rows that carry weights."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from corefadapt.errors import CorefAdaptError, check_choice
from corefadapt.runtime.arrays import BoolArray, FloatArray, IntArray

CLASSIFIERS = ("svm", "logistic")

_TOLERANCE = 0.01  # LIBLINEAR's default for solvers 0 and 2.
_TUBE = 1e6  # Wider than any scaled margin.


def dense_block(values: FloatArray) -> sparse.csr_matrix:
    """Every value in sparse form, without SciPy's slow search for those that are zero."""
    height, width = values.shape
    columns = np.tile(np.arange(width, dtype=np.int32), height)
    return sparse.csr_matrix((values.ravel(), columns, np.arange(height + 1) * width), values.shape)


def fit_linear(
    vectors: sparse.csr_matrix,
    positive: BoolArray,
    repeats: IntArray,
    costs: Sequence[float],
    classifier: str = "svm",
) -> FloatArray:
    """One weight vector for each cost C, with the bias last. Row i counts `repeats[i]` times.

    "svm" is the L2-loss SVM, `-s 2 -B 1`, and "logistic" is `-s 0 -B 1`.

    LIBLINEAR has no instance weights, and repeating rows is several times slower. But its
    L2-loss regression (`-s 11`) runs the same Newton solver on max(0, |y − w·x| − p)². Scale a
    row by √n and aim it at ±(√n + p): while p is large that loss is n·max(0, 1 ∓ w·x)², which
    is the SVM's loss for n copies of the row.
    """
    from liblinear import liblinear, liblinearutil

    check_choice("classifier", classifier, CLASSIFIERS)
    if positive.all() or not positive.any():
        raise CorefAdaptError(
            "the training documents need both coreferent and non-coreferent mention pairs; "
            "add documents that have chains"
        )
    if not np.isfinite(vectors.data).all():
        raise CorefAdaptError("a training vector holds NaN or infinity; check the features")
    rows = sparse.hstack([vectors, dense_block(np.ones((len(positive), 1)))], "csr", float)
    signs = np.where(positive, 1.0, -1.0)
    if classifier == "svm":
        scale = np.sqrt(repeats)
        rows.data *= np.repeat(scale, np.diff(rows.indptr))
        problem = liblinear.problem(signs * (scale + _TUBE), rows)
        # Solver 2 tightens its tolerance by the rarer class's share, so do the same.
        rarer = min(repeats[positive].sum(), repeats[~positive].sum()) / repeats.sum()
        options = f"-s 11 -p {_TUBE} -e {_TOLERANCE * rarer}"
    else:
        copies = np.repeat(np.arange(len(signs)), repeats)
        problem, options = liblinear.problem(signs[copies], rows[copies]), "-s 0"

    weights = np.empty((len(costs), rows.shape[1]))
    for position, cost in enumerate(costs):
        model = liblinearutil.train(problem, liblinear.parameter(f"{options} -c {cost} -q"))
        weights[position] = model.w[: rows.shape[1]]
    return weights
