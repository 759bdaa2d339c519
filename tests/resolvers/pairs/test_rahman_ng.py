import numpy as np
import pytest

from corefadapt.data.document import Mention, Syntax, Text
from corefadapt.resolvers.mentions.attributes import describe
from corefadapt.resolvers.pairs.rahman_ng import RAHMAN_NG
from corefadapt.resolvers.pairs.table import feature_rows

# Word, tag, features, head and relation.
PARSE = """
Mary PROPN Number=Sing 6 nsubj|Byrne PROPN Number=Sing 0 flat|, PUNCT _ 4 punct|a DET _ 4 det
pilot NOUN Number=Sing 0 appos|, PUNCT _ 4 punct|sold VERB _ -1 root|her PRON _ 9 nmod:poss
old ADJ _ 9 amod|boats NOUN Number=Plur 6 obj|Byrne PROPN Number=Sing 13 nsubj|is AUX _ 13 cop
a DET _ 13 det|teacher NOUN Number=Sing -1 root|She PRON _ 15 nsubj|misses VERB _ -1 root
the DET _ 17 det|boats NOUN Number=Plur 15 obj
"""
SPANS = {
    "Mary Byrne": (0, 2),
    "a pilot": (3, 5),
    "her old boats": (7, 10),
    "her": (7, 8),
    "Byrne": (10, 11),
    "a teacher": (12, 14),
    "She": (14, 15),
    "the boats": (16, 18),
}


@pytest.fixture(scope="module")
def attributes():
    rows = [word.split() for word in PARSE.strip().replace("\n", "|").split("|")]
    words, tags, feats, heads, relations = zip(*rows, strict=True)
    syntax = Syntax(words, tags, ("_",) * len(words), feats, tuple(map(int, heads)), relations)
    return describe(Text(words, (0, 10, 14), syntax=syntax), [Mention(*s) for s in SPANS.values()])


@pytest.mark.parametrize(
    ("antecedent", "anaphor", "expected"),
    [
        ("Mary Byrne", "a pilot", {"apposition": "yes", "indefinite": "no", "names": "one"}),
        ("Mary Byrne", "a teacher", {"apposition": "no", "indefinite": "yes", "copula": "no"}),
        ("Byrne", "a teacher", {"copula": "yes", "sentence_distance": "0"}),
        ("Mary Byrne", "Byrne", {"alias": "yes", "substring_match": "yes", "string_match": "no"}),
        ("her old boats", "her", {"spans": "yes", "same_maximal_np": "yes"}),
        ("her", "She", {"pronoun_type_match": "compatible", "joined_nested": "yes → no"}),
        ("Mary Byrne", "She", {"number_and_gender": "compatible", "antecedent_subject": "yes"}),
        (
            "her old boats",
            "She",
            {"number_agreement": "incompatible", "joined_number": "plural → singular"},
        ),
        (
            "her old boats",
            "the boats",
            {"head_match": "yes", "modifier_match": "unknown", "sentence_distance": "2"},
        ),
    ],
)
def test_features_describe_the_pair(attributes, antecedent, anaphor, expected):
    first, second = (np.array([list(SPANS).index(name)]) for name in (antecedent, anaphor))
    row = feature_rows(attributes, first, second, RAHMAN_NG)[0]
    values = {f.name: f.values[value] for f, value in zip(RAHMAN_NG, row, strict=True)}
    assert {name: values[name] for name in expected} == expected
