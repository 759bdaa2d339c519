"""Words and spaces in other languages than English, and around quotation marks."""

import pytest

from corefadapt import CorefAdaptError, Document
from corefadapt.data.annotate.language import check_language
from corefadapt.data.formats.prose import split_text
from corefadapt.resolvers.network.encoder.spacing import as_printed, in_quotation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L'homme qu’elle aime s'appelle Luc.", "L' homme qu’ elle aime s' appelle Luc ."),
        ("Aujourd'hui l'Europe dort. L'Asie non.", "Aujourd'hui l' Europe dort . | L' Asie non ."),
        ("« Ça va. » Il rit.", "« Ça va . » | Il rit ."),
        ("Parla dell'arte con un'amica.", "Parla dell' arte con un' amica ."),
        ("वह आया। वह सो गया।", "वह आया । | वह सो गया ।"),
        ("D'Arcy smiled.", "D'Arcy smiled ."),
        ("It was a coup d'état, he'd say.", "It was a coup d'état , he 'd say ."),
    ],
)
def test_elided_words_stand_alone_except_in_english(text, expected):
    split = split_text(text)
    assert " | ".join(" ".join(split.words[a:b]) for a, b in split.sentences()) == expected


@pytest.mark.parametrize(
    "text",
    [
        '"Go," she said. "The boys\' toys aren\'t here."',
        "He said: 'No, not \"those\".' She called it 'fine' (twice).",
        "Il dit qu'elle aime l'homme.",
    ],
)
def test_the_encoder_reads_a_text_as_it_was_typed(text):
    split = split_text(text)
    assert "".join(as_printed(split, list(in_quotation(split, '"')))) == f" {text}"


def test_a_multilingual_model_refuses_only_text_without_spaces():
    def check(text):
        check_language(Document("note", "", split_text(text)), is_multilingual=True)

    check("他 昨天 去 了 北京 。 他 很 高兴 。")
    check("Hij opende de deur van het huis, en ging naar binnen.")
    with pytest.raises(CorefAdaptError, match="note: this has no spaces between its words"):
        check("他昨天去了北京参加一个重要的会议。他对这次会议的结果非常满意。")
