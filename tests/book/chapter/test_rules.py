from dataclasses import replace

import pytest

from corefadapt.book.chapter.rules import apply_rule, as_domains
from corefadapt.data.document import Corpus
from corefadapt.errors import CorefAdaptError

KNOWN = ["law", "law, civil", "news", "[x]", "2005"]


@pytest.mark.parametrize(
    ("typed", "chosen"),
    [
        ("law, civil", ["law, civil"]),
        ("news,law, civil,law", ["news", "law, civil", "law"]),
        ('["law, civil", "news"]', ["law, civil", "news"]),
        (["law, civil", "law"], ["law, civil", "law"]),
        ("[x]", ["[x]"]),
        (2005, ["2005"]),
    ],
)
def test_a_domain_can_be_chosen_whatever_its_name_holds(typed, chosen):
    assert as_domains(typed, KNOWN) == chosen


def test_a_resolver_is_named_after_its_class_and_never_after_another_row():
    typed = "corefadapt.lab:HeadMatch,corefadapt.resolvers.pairs.resolver:HeadMatch"
    found = apply_rule("methods", typed, "", None)
    assert {name: type(each).__name__ for name, each in found.items()} == {
        "HeadMatch": "HeadMatch",
        "HeadMatch*": "HeadMatch",
    }
    assert list(apply_rule("methods", {"oracle": found["HeadMatch"]}, "", None)) == ["oracle*"]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("methods", "nowhere:Mine", "cannot import the resolver"),
        ("methods", "json:JSONDecoder", "needs the methods fit and predict"),
        ("members", "corefadapt.lab:MentionPair", "name an instance"),
        ("features", "bart", "rahman-ng, soon, rich"),
        ("features", "math:pi", "is no feature"),
        ("thresholds", "0.5,2", "between 0 and 1"),
        ("costs", [], "is empty"),
        ("further_experiments", "size,neighbors", "choose from: learner, size"),
    ],
)
def test_a_bad_value_is_refused_with_the_remedy(name, value, message):
    with pytest.raises(CorefAdaptError, match=message):
        apply_rule(name, value, "", None)


def test_feature_sets_and_a_users_function_are_joined():
    features = apply_rule("features", "soon,operator:eq", "", None)
    assert (len(features), features[-1].name) == (13, "eq")


def test_the_bundled_model_is_not_tested_on_what_it_learnt_from(sample):
    seen = Corpus("mine", (replace(sample[0], name="GUM_academic_art"),))
    assert "english" in apply_rule("methods", "english", "adaptation", sample)
    with pytest.raises(CorefAdaptError, match="english learnt from documents that adaptation"):
        apply_rule("methods", "english", "adaptation", seen)
