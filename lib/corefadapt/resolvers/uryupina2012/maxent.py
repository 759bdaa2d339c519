"""Maximum entropy: logistic regression with one weight for each value of each feature."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from corefadapt.resolvers.pairs.table import VALUES, TrainingSet
from corefadapt.runtime.arrays import FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class MaxEnt:
    """p(coreferent | x) = sigmoid(bias + Σ_f weights[f, x_f])."""

    weights: FloatArray
    bias: float

    def predict(self, rows: IntArray) -> FloatArray:
        """The chance that each row is a coreferent pair."""
        margin = np.full(len(rows), self.bias)
        for weights, column in zip(self.weights, rows.T, strict=True):
            margin += weights.take(column)
        return expit(margin)


def logistic_regression(variance: float, **options: object) -> LogisticRegression:
    """scikit-learn's, under a Gaussian prior. Its 1.10 replaces `C` with `alpha`, the inverse."""
    learner = LogisticRegression(**options)
    prior = {"alpha": 1 / variance} if hasattr(learner, "alpha") else {"C": variance}
    return learner.set_params(**prior)


def fit_maxent(examples: TrainingSet, variance: float = 1.0) -> MaxEnt:
    """Fit the weights under a Gaussian prior of the given variance."""
    rows, answers, counts = examples
    weights, share = np.zeros((rows.shape[1], VALUES)), examples.coreferent_share
    if share in (0, 1) or (rows == rows[0]).all():
        return MaxEnt(weights, float(logit(share)))
    # Each feature's commonest value keeps the weight 0, which makes the matrix far sparser.
    usual = np.array([np.bincount(column, counts).argmax() for column in rows.T])
    row, feature = np.nonzero(rows != usual)
    cell = feature * VALUES + rows[row, feature]
    used = np.bincount(cell, minlength=weights.size) > 0
    design = sparse.csr_matrix(
        (np.ones(len(row)), (row, np.cumsum(used)[cell] - 1)), shape=(len(rows), used.sum())
    )
    learner = logistic_regression(variance, solver="newton-cholesky", tol=1e-5)
    learner.fit(design, answers, counts)
    weights.flat[np.flatnonzero(used)] = learner.coef_[0]
    return MaxEnt(weights, float(learner.intercept_[0]))
