import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from corefadapt.data.annotate import ensure_syntax
from corefadapt.data.formats.inline import parse
from corefadapt.metrics import count, score
from corefadapt.study.links import (
    changes,
    check_links,
    count_changes,
    error_rates,
    link_table,
    quote_links,
)

[STORY] = ensure_syntax(
    [parse("[Mary|m] met [a dog|d].\n[It|d] barked.\nRain fell.\n[She|m] fed [the dog|d].")],
    "rules",
)
MERGED, ALONE = [0, 0, 0, 0, 0], [0, 1, 2, 3, 4]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=5, max_size=20))
def test_the_error_rates_are_what_muc_leaves_short_of_one(pairs):
    key, response = zip(*pairs, strict=True)
    muc = score(count(key, response), "muc")
    for expected, sides in (muc.recall, (key, response)), (muc.precision, (response, key)):
        errors = [link.error for link in check_links(*sides)]
        assert 1 - sum(errors) / len(errors) == approx(expected)


def test_a_missed_link_names_the_closest_gold_antecedent():
    rows = quote_links(link_table(STORY, ALONE), STORY)
    assert rows[["anaphor", "antecedent", "anaphor_type", "distance"]].to_numpy().tolist() == [
        ["It", "a dog", "pronoun", "1"],
        ["She", "Mary", "pronoun", "2–3"],
        ["the dog", "It", "nominal", "2–3"],
    ]
    assert set(rows.check) == {"missed"}
    assert rows.error.all()


def test_merging_two_chains_is_one_wrong_link():
    errors = link_table(STORY, MERGED).query("error")
    assert errors[["check", "anaphor", "antecedent"]].to_numpy().tolist() == [["wrong", 1, 0]]


def test_a_document_with_no_mentions_has_no_links():
    assert link_table(STORY.with_mentions([]), []).empty


def test_errors_are_repaired_kept_or_introduced():
    changed = changes(link_table(STORY, ALONE), link_table(STORY, [0, 1, 1, 1, 4]))
    assert count_changes(changed, ["check"]).to_dict("index") == {
        "missed": {"kept": 2, "repaired": 1, "introduced": 0, "net": 1},
        "wrong": {"kept": 0, "repaired": 0, "introduced": 1, "net": -1},
    }


def test_intervals_resample_documents_and_not_seeds():
    seeds = pd.concat([link_table(STORY, ALONE, seed) for seed in range(3)])
    assert error_rates(seeds, ["check"]).low.isna().all()
    perfect = link_table(STORY, STORY.labels).assign(document="other")
    rates = error_rates(pd.concat([seeds, perfect]), ["check"]).loc["missed"]
    assert rates.tolist() == [12, 9, 0.75, 0, 1]
