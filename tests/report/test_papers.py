import pytest
from pytest import approx

from corefadapt.errors import CorefAdaptError
from corefadapt.report.papers import paper_table

CONDITION = ["metric", "method", "objective", "k"]


@pytest.mark.parametrize(("name", "columns"), [("yang_within", 26), ("yang_adaptation", 16)])
def test_yangs_averages_are_the_means_of_their_columns(name, columns):
    table = paper_table(name)
    printed = table[table.domain == "Average"].set_index(CONDITION).f1.sort_index()
    computed = table[table.domain != "Average"].groupby(CONDITION).f1.mean()
    assert len(printed) == columns
    assert computed.to_numpy() == approx(printed.to_numpy(), abs=0.001)


@pytest.mark.parametrize("metric", ["b3", "ceafm"])
def test_the_best_objective_is_the_metric_itself_as_yang_et_al_say(metric):
    averages = paper_table("yang_within").query("domain == 'Average' and metric == @metric")
    best = averages.loc[averages.f1.idxmax()]
    assert (best.objective, best.k) == (metric, 1)


def test_yangs_splits_add_up():
    table = paper_table("yang_table1")
    assert (table.train + table.test).tolist() == table.total.tolist()


@pytest.mark.parametrize("corpus", ["ACE-02", "OntoNotes"])
def test_uryupinas_domains_add_up_to_the_whole(corpus):
    table = paper_table("uryupina_table1").query("corpus == @corpus").set_index("domain")
    assert table.mentions.drop("whole").sum() == table.mentions["whole"]


def test_a_starred_figure_is_the_higher_of_its_pair():
    table = paper_table("uryupina_table4")
    higher = table.groupby(["corpus", "domain", "features"]).f1.transform("max")
    assert table.significant.sum() == 12
    assert (table.f1 == higher)[table.significant].all()


def test_every_pair_of_domains_has_one_distance():
    sizes = paper_table("uryupina_table3").groupby("corpus").size()
    assert sizes.to_dict() == {"ACE-02": 3, "ARRAU": 15, "OntoNotes": 10}


def test_an_unknown_table_lists_the_known_ones():
    with pytest.raises(CorefAdaptError, match="yang_within"):
        paper_table("yang")
