from collections import Counter
from dataclasses import replace

import pytest

from corefadapt.data.document import renumber
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning
from corefadapt.metrics import count, f1
from corefadapt.resolvers.yang2012.adaptive import AdaptiveEnsemble
from corefadapt.resolvers.yang2012.tuned import TunedMentionPair


@pytest.fixture(scope="module")
def parts(sample):
    domains = sample.by_domain()
    return (
        domains["news"][:4] + domains["howto"][:4],
        domains["fiction"][:3],
        domains["fiction"][3:],
    )


@pytest.fixture(
    scope="module",
    params=[
        TunedMentionPair("closest-first"),
        AdaptiveEnsemble(),
        AdaptiveEnsemble("auto", vector="indicators", aggregate="mean", distance="full"),
    ],
)
def resolver(request, parts):
    return request.param.fit(*parts[:2])


def test_a_resolver_beats_leaving_every_mention_alone(resolver, parts):
    resolved = sum(count(d.labels, resolver.predict(d)) for d in parts[2])
    alone = sum(count(d.labels, range(len(d.labels))) for d in parts[2])
    assert f1(resolved, "conll") > f1(alone, "conll") + 0.15


def test_predictions_do_not_change_when_the_answers_are_hidden(resolver, parts):
    for document in parts[2]:
        blind = replace(document.with_mentions(document.mentions), name="x", domain="y", source="")
        assert resolver.predict(blind).tolist() == resolver.predict(document).tolist()


def test_a_restored_resolver_predicts_the_same(resolver, parts):
    restored = type(resolver).from_state(resolver.to_state())
    for document in parts[2]:
        assert restored.predict(document).tolist() == resolver.predict(document).tolist()


@pytest.mark.parametrize("size", [0, 1])
def test_a_document_without_pairs_is_resolved(resolver, parts, size):
    document = parts[2][0]
    assert resolver.predict(document.with_mentions(document.mentions[:size])).tolist() == [0] * size


def test_a_labelled_document_is_its_own_nearest_neighbour(parts):
    document = parts[1][0]
    resolver = AdaptiveEnsemble(objective="b3").fit(*parts[:2])
    (neighbour,) = resolver.explain(document)["neighbours"]
    assert (neighbour["document"], neighbour["distance"]) == (document.name, 0)
    achieved = f1(count(document.labels, resolver.predict(document)), "b3")
    assert neighbour["objective"] == pytest.approx(achieved)


def test_any_resolver_can_be_a_member(sample, parts):
    answers = {document.name: document.labels for document in sample}

    class Perfect:
        def fit(self, sources, target):
            self.domains = {document.domain for document in sources}

        def predict(self, document):
            assert len(set(document.labels)) == len(document.labels), "it was shown the chains"
            return answers[document.name] if self.domains == {"news"} else document.labels

    resolver = AdaptiveEnsemble(5, aggregate="mean", members={"Mine": Perfect()}).fit(parts[0])
    document = parts[2][0]
    assert resolver.explain(document)["member"] == {"domain": "news", "resolver": "Mine"}
    assert renumber(resolver.predict(document)) == renumber(document.labels)
    with pytest.raises(CorefAdaptError, match="holds no code"):
        resolver.to_state()


def test_a_rule_of_ones_own_chooses_the_member(parts):
    resolver = AdaptiveEnsemble(2, aggregate=lambda competence: 209).fit(parts[0])
    chosen = {"domain": "news", "cost": 0.001, "threshold": 0.2, "decoder": "best-first"}
    assert resolver.explain(parts[2][0])["member"] == chosen
    with pytest.raises(CorefAdaptError, match="column number"):
        resolver.using(aggregate=lambda competence: 416).predict(parts[2][0])


def test_more_neighbours_than_documents_get_a_note(parts):
    with pytest.warns(CorefAdaptWarning, match="k is 99, but there are fewer labelled"):
        explained = AdaptiveEnsemble(99).fit(*parts[:2]).explain(parts[2][0])
    assert len(explained["neighbours"]) == 11


def test_the_balanced_pool_takes_as_many_from_each_source_as_from_the_target(parts, monkeypatch):
    def pool(**options):
        def stop(documents, *_):
            raise LookupError(Counter(document.domain for document in documents))

        monkeypatch.setattr("corefadapt.resolvers.yang2012.adaptive.validated_centroids", stop)
        with pytest.raises(LookupError) as raised:
            AdaptiveEnsemble(**options).fit(*parts[:2])
        return raised.value.args[0]

    assert pool() == {"fiction": 3, "howto": 3, "news": 3}
    assert pool(centroid_pool="all") == {"fiction": 3, "howto": 4, "news": 4}


@pytest.mark.parametrize("resolver_class", [AdaptiveEnsemble, TunedMentionPair])
def test_misuse_is_explained(resolver_class, parts):
    with pytest.raises(CorefAdaptError, match="call `fit`"):
        resolver_class().predict(parts[2][0])
    with pytest.raises(CorefAdaptError, match="add labelled documents"):
        resolver_class().fit([])
    with pytest.raises(CorefAdaptError, match="add documents that have chains"):
        resolver_class().fit([d.with_mentions(d.mentions) for d in parts[1]])
