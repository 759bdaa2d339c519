"""Inside the adaptive ensemble: what μ learns, and whose neighbours are chosen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from corefadapt.ensemble.distances import feature_weights, spread
from corefadapt.ensemble.members import MEMBERS
from corefadapt.ensemble.score_table import Objective
from corefadapt.ensemble.selection import Strategy
from corefadapt.study.trial import Trial


def learned_weights(trial: Trial, objective: Objective, strategy: Strategy) -> pd.DataFrame:
    """For each source: its matches, Γ's zeros, and the features to which μ gives no weight.

    `outcome` is "no match", "all ones" or "learned".
    """
    evidence = trial.evidence(objective, strategy.vector)
    rows = []
    for group, source in enumerate(trial.domains):
        if group == evidence.target:
            continue
        differences = evidence.matched_differences(group)
        gamma = spread(differences)
        weights = feature_weights(gamma, strategy.budget)
        outcome = "all ones" if weights.all() else "learned"
        rows.append(
            {
                "seed": trial.seed,
                "target": trial.target,
                "source": source,
                "matches": len(differences),
                "zeros": int((gamma == 0).sum()),
                "dropped": int((weights == 0).sum()),
                "share_dropped": 1 - weights @ gamma / gamma.sum() if gamma.any() else 0.0,
                "outcome": outcome if len(differences) else "no match",
            }
        )
    return pd.DataFrame(rows)


def nearest_neighbours(trial: Trial, objective: Objective, strategy: Strategy) -> pd.DataFrame:
    """For each test document: its nearest neighbour, and the member that was chosen."""
    labelled = trial.labelled_documents
    rows = []
    for document, choice in zip(
        trial.test_documents, trial.choose(objective, strategy), strict=True
    ):
        nearest = labelled[choice.neighbours[0]]
        rows.append(
            {
                "seed": trial.seed,
                "target": trial.target,
                "document": document.name,
                "mentions": len(document.mentions),
                "neighbour": nearest.name,
                "neighbour_domain": nearest.domain,
                "neighbour_mentions": len(nearest.mentions),
                "member_domain": trial.domains[choice.member // len(MEMBERS)],
                **MEMBERS[choice.member % len(MEMBERS)]._asdict(),
            }
        )
    return pd.DataFrame(rows)


def optimism(trials: Sequence[Trial], objective: Objective, strategy: Strategy) -> pd.DataFrame:
    """For each test document: the chosen member's Λ on the neighbours, and on the document.

    Each is given as a gain over the member that is best on all the labelled documents.
    """
    rows = []
    for trial in trials:
        known = trial.evidence(objective).competence
        unseen = trial.scored.competence(objective)[trial.test][:, trial.columns]
        steady = known.mean(axis=0).argmax()
        for scores, choice in zip(unseen, trial.choose(objective, strategy), strict=True):
            promised = known[choice.neighbours, choice.member] - known[choice.neighbours, steady]
            rows.append(
                {
                    "promised": float(np.mean(promised)),
                    "delivered": float(scores[choice.member] - scores[steady]),
                    "cost": MEMBERS[choice.member % len(MEMBERS)].cost,
                }
            )
    return pd.DataFrame(rows)
