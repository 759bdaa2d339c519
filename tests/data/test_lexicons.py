import pytest

from corefadapt.data import lexicons


@pytest.mark.parametrize(
    ("lemma", "semantic_class", "gender"),
    [
        ("aunt", "person", "f"),
        ("doctor", "person", ""),
        ("company", "organisation", ""),
        ("new_york", "place", ""),
        ("dog", "animal", ""),
    ],
)
def test_a_noun_has_the_class_and_gender_of_its_usual_sense(lemma, semantic_class, gender):
    assert lexicons.noun(lemma)[:2] == (semantic_class, gender)


def test_an_animal_is_above_a_dog_and_not_below_it():
    dog, animal = (lexicons.noun(lemma).synsets[0] for lemma in ("dog", "animal"))
    assert animal in lexicons.hypernyms(dog)
    assert dog not in lexicons.hypernyms(animal)


def test_first_names_have_a_gender_only_when_most_bearers_share_it():
    genders = [lexicons.first_name_gender(word) for word in ("mary", "john", "pat", "teapot")]
    assert genders == ["f", "m", "", None]


def test_a_word_outside_wordnet_has_no_entry():
    assert (lexicons.noun("zzz"), lexicons.defining_words("zzz")) == (None, [])
    assert lexicons.verb_class("zzz") == 0
