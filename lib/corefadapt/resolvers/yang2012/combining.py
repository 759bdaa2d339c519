"""Earlier ensembles that Yang et al. cite: bagging, ranking, and Munson's greedy selection."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corefadapt.data.document import Document
from corefadapt.metrics import count, f1
from corefadapt.resolvers.pairs.decode import decode
from corefadapt.resolvers.pairs.resolver import pairs_of
from corefadapt.resolvers.pairs.table import soon_pairs
from corefadapt.resolvers.yang2012.classifiers import Ensemble, train_ensemble
from corefadapt.resolvers.yang2012.pool import Member, Pool
from corefadapt.resolvers.yang2012.selection import best_on
from corefadapt.resolvers.yang2012.tuned import Predict, TunedMentionPair
from corefadapt.resolvers.yang2012.voting import mention_vote
from corefadapt.runtime.arrays import IntArray

BAGS = 10
FOUNDERS, GREEDY_STEPS = 3, 10


def bag(tuned: TunedMentionPair) -> Ensemble:
    """One classifier for each bootstrap resample of the documents, after Ng and Cardie (2003)."""
    # A resample with one class of pairs could not be trained on.
    usable = [d for d in tuned.documents if len(np.unique(soon_pairs(d.labels)[2])) == 2]
    random = np.random.default_rng(tuned.seed or 0)
    draws = random.integers(max(len(usable), 1), size=(BAGS, len(usable)))
    bags = [[usable[i] for i in draw] or tuned.documents for draw in draws]
    training = replace(tuned.training, costs=(tuned.setting.cost,))
    weights = [train_ensemble(each, tuned.ensemble.centroids, training).weights for each in bags]
    return replace(tuned.ensemble, weights=np.concatenate(weights))


def bagging(tuned: TunedMentionPair) -> Predict:
    """Decode the bagged classifiers' mean confidence as the tuned model would."""
    bagged, (_, threshold, decoder) = bag(tuned), tuned.setting

    def predict(document: Document) -> IntArray:
        pairs = pairs_of(document, tuned.training.features)
        return decode(pairs, bagged.confidences(pairs).mean(axis=0), threshold, decoder)

    return predict


def best_ranked(pool: Pool, tuning: Sequence[Document], metric: str) -> Predict:
    """The member that is best on some tuning documents, after Ng (2005)."""
    return pool.resolver(pool.members[best_on(pool.competence(tuning, metric), "mean")])


def greedy_committee(pool: Pool, tuning: Sequence[Document], metric: str) -> Predict:
    """The vote of members chosen from each domain's best with each decoder.

    The other members are near-copies of those.
    """
    best: dict[tuple[str, str], Member] = {}
    for column in np.argsort(-pool.competence(tuning, metric).mean(axis=0), kind="stable"):
        member = pool.members[column]
        if not isinstance(member.setting, str):
            best.setdefault((member.domain, member.setting.decoder), member)

    def links(document: Document, members: Sequence[Member]) -> IntArray:
        families = ((pool.family(member), member.setting) for member in members)
        return np.array([f.links(document)[f.settings.index(s)] for f, s in families])

    candidates = list(best.values())
    tried = [links(document, candidates) for document in tuning]
    chosen = [candidates[i] for i in greedy_selection(tried, [d.labels for d in tuning], metric)]
    return lambda document: mention_vote(links(document, chosen))


def greedy_selection(
    links: Sequence[IntArray], keys: Sequence[Sequence[int]], metric: str
) -> list[int]:
    """Keep adding the member that most helps the vote, after Munson et al. (2005).

    `links` holds members × mentions for each tuning document, the best members first. A member
    may be added twice. The result is the best committee met on the way.
    """

    def merit(committee: list[int]) -> float:
        votes = (mention_vote(document[committee]) for document in links)
        return float(f1(np.sum(list(map(count, keys, votes)), axis=0), metric))

    # Grown from one member, a committee would only copy it: a lone dissenter changes no vote.
    committees = [[0], list(range(min(FOUNDERS, len(links[0]))))]
    for _ in range(GREEDY_STEPS):
        committees.append(max(([*committees[-1], m] for m in range(len(links[0]))), key=merit))
    return max(committees, key=merit)
