import pytest

from corefadapt.data.document import Corpus, Document, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.study.tasks import cross_validation, fixed_split, require_sizes


def domain(size, name="news"):
    return [Document(f"{name}{i}", name, Text(())) for i in range(size)]


def folds(documents, seed):
    return cross_validation(Corpus("own", tuple(documents)), seeds=[seed])


def paper_sizes(*domains):
    task = fixed_split(Corpus("own", tuple(d for own in domains for d in own)))[0]
    return len(task.sources), len(task.test)


def names(documents):
    return sorted(document.name for document in documents)


def test_cross_validation_tests_each_document_once_and_never_trains_on_it():
    documents = domain(13)
    splits = folds(documents, seed=3)
    assert names(d for split in splits for d in split.test) == names(documents)
    assert all(names(split.sources + split.test) == names(documents) for split in splits)


@pytest.mark.parametrize(
    ("train", "test"), [(48, 12), (181, 45), (31, 8), (85, 21), (39, 10), (95, 24)]
)
def test_the_papers_split_has_the_sizes_of_its_table_1(train, test):
    assert paper_sizes(domain(train + test), domain(3, "other")) == (train, test)


def test_muc6_is_halved():
    assert paper_sizes(domain(60)) == (30, 30)


def test_a_draw_depends_on_the_seed_and_not_on_file_order():
    documents = domain(12)
    assert folds(documents, 0) == folds(documents[::-1], 0) != folds(documents, 1)


def test_a_small_domain_is_refused_with_the_ones_that_would_do():
    with pytest.raises(CorefAdaptError, match=r"blogs \(3\); set `domains` to some of: news"):
        require_sizes({"news": domain(9), "blogs": domain(3, "blogs")}, 6, "this")
