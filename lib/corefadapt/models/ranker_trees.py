"""The second pass: LightGBM corrects the screen's scores on a shortlist of candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import lightgbm
import numpy as np

from corefadapt.arrays import FloatArray, IntArray
from corefadapt.features.ranking.encoding import Encoding
from corefadapt.features.ranking.entity import entity_features
from corefadapt.features.ranking.mention import repeats
from corefadapt.models.ranker_decode import link, probabilities
from corefadapt.models.ranker_kernels import softmax_gradient
from corefadapt.models.ranker_screen import Example

_LEAST_PROBABILITY = 0.005
_LONGEST_SHORTLIST = 8
_FEWEST_PAIRS = 100
SETTINGS = {
    "learning_rate": 0.12,
    "num_leaves": 95,
    "extra_trees": True,
    "min_data_in_leaf": 20,
    "min_sum_hessian_in_leaf": 1.5,
    "lambda_l2": 20.0,
    "feature_fraction": 0.13,
    "max_bin": 31,
    "bin_construct_sample_cnt": 50_000,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True, eq=False)
class Shortlist:
    """The pairs that the screen kept, grouped by anaphor. `kept` indexes the encoding's pairs."""

    kept: IntArray
    offsets: IntArray
    antecedent: IntArray
    scores: FloatArray
    features: FloatArray
    names: tuple[str, ...]

    def corrected(self, forest: lightgbm.Booster) -> "Shortlist":
        """The same pairs, with a forest's output added to their scores."""
        if not len(self.kept):
            return self
        return replace(self, scores=self.scores + forest.predict(self.features, num_threads=1))


def shortlist(encoding: Encoding, scores: FloatArray) -> Shortlist:
    """Keep each anaphor's likeliest candidates, and describe them and their entities."""
    probability, anaphor = probabilities(scores, encoding.offsets), encoding.anaphor
    entity, parent = link(probability, encoding.offsets, encoding.antecedent, 1.0)
    likely = np.flatnonzero(probability >= _LEAST_PROBABILITY)
    likely = likely[np.lexsort((-probability[likely], anaphor[likely]))]
    kept = likely[repeats(anaphor[likely])[0] < _LONGEST_SHORTLIST]
    i, j = encoding.antecedent[kept], anaphor[kept]
    columns = {
        "score": scores[kept],
        **entity_features(encoding, probability, entity, parent, kept),
    }
    # Casting while stacking spares a long document a copy in double precision.
    blocks = [column[:, None] for column in columns.values()]
    blocks += [encoding.pairs[kept], encoding.mentions[i], encoding.mentions[j]]
    own = (
        f"{role}_{name}" for role in ("antecedent", "anaphor") for name in encoding.mention_names
    )
    return Shortlist(
        kept,
        np.searchsorted(j, np.arange(len(encoding) + 1)),
        i,
        scores[kept],
        np.hstack(blocks, dtype=np.float32),
        (*columns, *encoding.pair_names, *own),
    )


def boost(
    lists: Sequence[Shortlist],
    examples: Sequence[Example],
    rounds: int,
    seed: int,
    **settings: float,
) -> tuple[lightgbm.Booster, ...]:
    """Fit a forest that adds to the shortlists' scores, or none if there are too few pairs."""
    sizes = [len(one.kept) for one in lists]
    if sum(sizes) < _FEWEST_PAIRS:
        return ()
    correct = np.concatenate([e.correct[one.kept] for one, e in zip(lists, examples, strict=True)])
    offsets = np.cumsum(np.concatenate([[0], *(np.diff(one.offsets) for one in lists)]))
    start = np.concatenate([one.scores for one in lists])
    weight = np.repeat([example.weight for example in examples], sizes)

    def objective(added: FloatArray, _: lightgbm.Dataset) -> tuple[FloatArray, FloatArray]:
        probability, gradient = softmax_gradient(start + added, offsets, correct)
        return weight * gradient, weight * probability * (1 - probability)

    rows = lightgbm.Dataset(
        [one.features for one in lists if len(one.kept)], correct, feature_name=list(lists[0].names)
    )
    parameters = {**SETTINGS, **settings, "objective": objective, "seed": seed}
    forest = lightgbm.train(parameters, rows, rounds)
    # Reloading drops the objective and the training data that it holds.
    return (lightgbm.Booster(model_str=forest.model_to_string()),)
