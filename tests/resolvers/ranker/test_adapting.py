from dataclasses import replace

import numpy as np
import pytest

from corefadapt import metrics
from corefadapt.resolvers.ranker import baselines, resolver
from corefadapt.resolvers.ranker.baselines import light_screen
from corefadapt.resolvers.ranker.continued import continue_model
from corefadapt.resolvers.ranker.model import RankingModel
from corefadapt.resolvers.ranker.resolver import Ranker, examples_of, should_pool
from corefadapt.runtime import scope
from support.scoring import compare_corpora


def without_pronoun_links(document):
    """The same text under guidelines that leave every pronoun alone."""
    upos = document.text.syntax.upos
    return document.with_labels(
        mention if upos[mention.end - 1] == "PRON" else label
        for mention, label in zip(document.mentions, document.labels, strict=True)
    )


def conll(model, documents):
    responses = [
        d.with_labels(model.links(examples_of([d])[0].encoding).labels()) for d in documents
    ]
    return metrics.f1(compare_corpora(documents, responses), "conll")


def test_continued_training_learns_other_guidelines(sample):
    model = RankingModel((light_screen(examples_of(sample[::3])),))
    target, test = ([without_pronoun_links(d) for d in sample[start::3]] for start in (1, 2))
    adapted = continue_model(model, examples_of(target))
    assert len(adapted.forests) == 1
    assert conll(adapted, test) > conll(model, test) + 0.1


def test_augmentation_keeps_conflicting_guidelines_apart(sample):
    target, test = ([without_pronoun_links(d) for d in sample[start::8]] for start in (1, 2))
    old, new = examples_of(sample[::4] + sample[3::4]), examples_of(target)
    pooled, apart = (
        conll(RankingModel((light_screen(baselines.training_set(way, old, new)),)), test)
        for way in ("union", "augmented")
    )
    assert apart > pooled + 0.05


def test_importance_weights_favour_the_targets_own_genre(sample):
    domains = sample.by_domain()
    sources = examples_of(domains["dialogue"][:5] + domains["news"][:5])
    weights = baselines.importance_weights(sources, examples_of(domains["dialogue"][5:]))
    assert weights[:5].min() > weights[5:].max()


@pytest.mark.parametrize(
    ("sources", "target", "pooled"),
    [(500, 5, False), (500, 200, True), (3, 1, True), (3, 0, False)],
)
def test_only_a_small_target_beside_large_sources_is_left_to_the_end(
    sample, sources, target, pooled
):
    assert should_pool([sample[0]] * sources, [sample[0]] * target) == pooled


@pytest.mark.parametrize("fewest", [0, 3000])
def test_the_study_builds_the_model_that_users_get(sample, monkeypatch, fewest):
    monkeypatch.setattr(resolver, "_FEWEST_SOURCE_MENTIONS", fewest)
    sources, test = sample[:3], sample[21]
    target = [replace(sample[20], mentions=sample[20].mentions[:9], labels=sample[20].labels[:9])]
    with scope.opened({}):
        studied = Ranker().fit(sources, target).model
    assert np.array_equal(
        studied.links(examples_of([test])[0].encoding).probability,
        Ranker().fit(sources, target).link_scores(test).probability,
    )
