from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefadapt.data.document import Mention, Text
from corefadapt.errors import CorefAdaptError
from corefadapt.resolvers.mentions.attributes import describe
from corefadapt.resolvers.mentions.categories import Determiner, Gender, Kind, Role, SemanticClass
from corefadapt.resolvers.mentions.sets import IdSets
from corefadapt.resolvers.mentions.structure import quotations
from support.trees import parsed

TEXT = parsed(
    "Mary/PROPN/8/nsubj ,/PUNCT/4/punct his/PRON/4/nmod:poss aunt/NOUN/1/appos ,/PUNCT/1/punct "
    "is/AUX/8/cop a/DET/8/det doctor/NOUN/0/root",
    "The/DET/2/det doctor/NOUN/3/nsubj left/VERB/0/root",
)
MENTIONS = [Mention(0, 1), Mention(2, 4), Mention(2, 3), Mention(6, 8), Mention(8, 10)]


def test_each_mention_has_its_form_gender_and_role():
    about = describe(TEXT, MENTIONS)
    assert about.head.tolist() == [0, 3, 2, 7, 9]
    assert about.sentence.tolist() == [0, 0, 0, 0, 1]
    assert about.kind[:3].tolist() == [Kind.NAME, Kind.NOMINAL, Kind.PRONOUN]
    assert about.gender[:4].tolist() == [Gender.FEMALE, Gender.FEMALE, Gender.MALE, Gender.UNKNOWN]
    assert about.role[:4].tolist() == [
        Role.SUBJECT,
        Role.APPOSITIVE,
        Role.POSSESSOR,
        Role.PREDICATE,
    ]
    assert about.determiner[3:].tolist() == [Determiner.INDEFINITE, Determiner.DEFINITE]


def test_appositives_predicates_and_nested_mentions_point_at_their_partners():
    about = describe(TEXT, MENTIONS)
    assert about.apposition.tolist() == [-1, 0, -1, -1, -1]
    assert about.copula.tolist() == [-1, -1, -1, 0, -1]
    assert about.parent.tolist() == [-1, -1, 1, -1, -1]
    assert about.maximal.tolist() == [0, 1, 1, 3, 4]


def test_bare_strings_ignore_articles():
    about = describe(TEXT, MENTIONS)
    assert about.bare_string[3] == about.bare_string[4]
    assert about.string[3] != about.string[4]


def test_an_acronym_matches_its_name_with_or_without_stops():
    text = parsed("United/PROPN/2/compound States/PROPN/0/root", "U.S./PROPN/0/root")
    about = describe(text, [Mention(0, 2), Mention(2, 3)])
    assert about.acronym[0] == about.bare_string[1]


def test_an_entity_tag_overrules_the_lexicon():
    tagged = replace(TEXT, entity_tags=("ORG",) + ("",) * 10)
    assert describe(TEXT, MENTIONS).semantic_class[0] == SemanticClass.PERSON
    assert describe(tagged, MENTIONS).semantic_class[0] == SemanticClass.ORGANISATION


def test_straight_quotation_marks_open_and_close_in_turn():
    words = ['"', "Go", '"', "she", "said", '"', "now", '"']
    text = parsed(" ".join(f"{word}/X/0/root" for word in words))
    assert quotations(text).tolist() == [0, 1, 0, 0, 0, 0, 2, 0]


def test_a_text_may_have_no_mention_but_must_have_syntax():
    assert len(describe(TEXT, [])) == 0
    with pytest.raises(CorefAdaptError, match="ensure_syntax"):
        describe(Text(("Hello",)), [])


@given(st.lists(st.sets(st.integers(0, 9)), min_size=1, max_size=5))
def test_overlaps_are_the_sizes_of_intersections(groups):
    first, second = np.indices((len(groups), len(groups))).reshape(2, -1)
    expected = [len(one & other) for one in groups for other in groups]
    assert IdSets.of(groups).overlap(first, second).tolist() == expected
