import numpy as np
import pytest
from liblinear import liblinearutil
from pytest import approx
from scipy import sparse

from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.yang2012.svm import fit_linear

RANDOM = np.random.default_rng(0)
VECTORS = sparse.csr_matrix(RANDOM.random((80, 6)))
POSITIVE = VECTORS @ np.array([3, -2, 1, 0, 0, 0]) + RANDOM.normal(0, 0.5, 80) > 1.5
REPEATS = RANDOM.integers(1, 30, 80)


@pytest.mark.parametrize(("classifier", "solver"), [("svm", 2), ("logistic", 0)])
@pytest.mark.parametrize("cost", [0.001, 1, 10000])
def test_weighted_rows_give_liblinears_answer_for_repeated_rows(classifier, solver, cost):
    copies = np.repeat(np.arange(80), REPEATS)
    options = f"-s {solver} -B 1 -c {cost} -q"
    model = liblinearutil.train(np.where(POSITIVE, 1, -1)[copies], VECTORS[copies], options)
    weights, bias = model.get_decfun(model.get_labels().index(1))
    fitted = fit_linear(VECTORS, POSITIVE, REPEATS, [cost], classifier)[0]
    assert fitted == approx([*weights, bias], abs=1e-5)


@pytest.mark.parametrize("classifier", ["svm", "logistic"])
@pytest.mark.parametrize("first", [True, False])
def test_a_positive_margin_means_coreferent_whichever_class_comes_first(classifier, first):
    positive = np.array([first, not first])
    vectors = sparse.csr_matrix(np.where(positive, 1.0, -1.0)[:, None])
    assert fit_linear(vectors, positive, np.ones(2, int), [1], classifier)[0, 0] > 0


def test_one_class_and_nan_are_refused():
    with pytest.raises(CorefAdaptError, match="both coreferent and non-coreferent"):
        fit_linear(VECTORS, np.ones(80, bool), REPEATS, [1])
    with pytest.raises(CorefAdaptError, match="NaN"):
        fit_linear(VECTORS * np.nan, POSITIVE, REPEATS, [1])
