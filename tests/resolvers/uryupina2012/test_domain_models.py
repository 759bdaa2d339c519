import pytest

from corefadapt.resolvers.uryupina2012.domain_models import DomainModels
from corefadapt.resolvers.uryupina2012.draws import Draws, capped, first_words


@pytest.fixture(scope="module")
def models(sample):
    return DomainModels(capped(sample, 1, 0, 3))


def test_half_the_rich_features_are_selected(models):
    sizes = {name: len(set(columns)) for name, columns in models.feature_sets("tree").items()}
    assert sizes == {"soon": 12, "all": 42, "selected": 21}


def test_controls_match_their_treatments_in_size(models):
    draws = Draws(models, "fiction")
    chosen = {"domain": draws.own, "matched-union": draws.matched_union()}
    chosen |= dict([*draws.merges(2), *draws.neighbourhoods(models.documents[-1])])
    assert {models.documents[place].domain for place in chosen["domain"]} == {"fiction"}
    assert models.union[-1] in chosen["nearest-documents"]
    assert set(chosen["domain"]) < set(chosen["merge-nearest"]) & set(chosen["merge-random"])
    for first, second in [
        ("domain", "matched-union"),
        ("domain", "nearest-documents"),
        ("domain", "random-documents"),
        ("merge-nearest", "merge-random"),
    ]:
        gap = models.size(chosen[first]) - models.size(chosen[second])
        assert abs(gap) <= max(models.words) / 2


def test_a_draw_stops_closest_to_its_budget_and_is_never_empty():
    assert first_words([2, 0, 1], [10, 10, 30], 42) == (0, 2)
    assert first_words([2, 0, 1], [10, 10, 30], 1) == (2,)


def test_a_model_of_documents_without_mentions_links_nothing(sample):
    empty = DomainModels([sample[0].with_mentions(()), *sample[1:3]])
    labels = empty.resolver((0,), empty.feature_sets("tree")["all"], "tree")(sample[3])
    assert len(set(labels)) == len(sample[3].mentions)
