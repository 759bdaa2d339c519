from dataclasses import replace

import pytest

from corefadapt.data.document import Corpus
from corefadapt.errors import CorefAdaptError
from corefadapt.study.tasks import (
    Task,
    cross_validation,
    learning_curve,
    leave_one_domain_out,
    transfer,
)


def names(documents):
    return sorted(document.name for document in documents)


def domains(documents):
    return sorted({document.domain for document in documents})


@pytest.mark.parametrize("pooled", [False, True])
def test_cross_validation_tests_each_document_once_and_trains_on_the_rest(sample, pooled):
    tasks = cross_validation(sample, 3, pooled=pooled)
    assert names(d for task in tasks for d in task.test) == names(sample)
    for task in tasks:
        assert names(task.sources + task.test) == names(sample.select(*domains(task.test)))
        assert len(domains(task.test)) == (4 if pooled else 1)


def test_a_target_has_every_other_domain_as_a_source_whatever_the_order_of_files(sample):
    (task,) = leave_one_domain_out(sample, 3, [7], ["news"])
    assert names(task.sources) == names(sample.select("dialogue", "fiction", "howto"))
    assert names(task.labelled + task.test) == names(sample.select("news"))
    assert [task] == leave_one_domain_out(Corpus("sample", sample[::-1]), 3, [7], ["news"])


def test_a_group_shares_sources_that_hold_none_of_its_domains(sample):
    sources = {t.target: domains(t.sources) for t in leave_one_domain_out(sample, source_groups=2)}
    assert sources["dialogue"] == sources["howto"] == ["fiction", "news"]
    assert sources["fiction"] == sources["news"] == ["dialogue", "howto"]


def test_the_points_of_a_curve_nest_and_share_their_test(sample):
    none, two, five = learning_curve(leave_one_domain_out(sample, 5, [0], ["news"]), [5, 0, 2, 9])
    assert (none.labelled, two.labelled) == ((), five.labelled[:2])
    assert none.test == two.test == five.test
    assert two.conditions["target_documents"] == 2


def test_a_corpus_with_the_same_texts_is_used_only_where_the_source_lacks_them(sample):
    (task,) = transfer(Corpus("source", sample[4:]), replace(sample, name="twin"), labelled=1)
    assert names(task.labelled + task.test) == names(sample[:4])
    assert task.target == "twin"


def test_a_bad_task_is_refused_with_its_cause(sample):
    with pytest.raises(CorefAdaptError, match="choose from: dialogue, fiction"):
        leave_one_domain_out(sample, targets=["poetry"])
    with pytest.raises(CorefAdaptError, match="needs 11 documents"):
        leave_one_domain_out(sample, 10)
    with pytest.raises(CorefAdaptError, match="needs 3 documents a domain"):
        cross_validation(Corpus("tiny", sample[:2]), 3)
    with pytest.raises(CorefAdaptError, match="both learnt from and tested"):
        Task(sample[:2], [], sample[1:3])
