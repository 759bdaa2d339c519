import pytest

from corefadapt.data.annotate.language import OtherLanguage, check_language
from corefadapt.data.annotate.plain import as_document


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Jonas kaufte ein Fahrrad. Er fuhr damit zu seiner Schwester.", "German"),
        ("JONAS KAUFTE EIN FAHRRAD UND FUHR DAMIT ZU SEINER SCHWESTER.", "German"),
        ("Marie a appelé sa mère.", "French"),
        ("Juan dijo que llegaría tarde.", "Spanish"),
        ("Pieter is in de winkel. Hij was moe en we gingen naar huis.", "Dutch"),
        ("Маша позвонила маме, потому что она опаздывала.", "Russian"),
        ("Маша позвонила маме.", "another language"),
        ("Kari kjøpte en sykkel, og hun syklet hjem til søsteren sin.", "Norwegian"),
        ("花子は母に電話した。", "Japanese"),
    ],
)
def test_another_language_is_refused_in_one_line_with_the_way_to_insist(text, language):
    with pytest.raises(OtherLanguage, match=rf"^text: .*{language}.*multilingual.*--any-language"):
        check_language(as_document(text), is_multilingual=False)


@pytest.mark.parametrize(
    "text",
    [
        "Hi",
        "12:30, 14:45",
        "I murmured.",
        "calling paige",
        "ac, anterior cristae; lc, lateral cristae; pc, posterior cristae; sac, saccular macula",
        "spaghetti carbonara, tiramisu, panna cotta, gnocchi, bruschetta",
        "giuseppe verdi, luigi pirandello, alessandro manzoni, giacomo leopardi",
        "Na na, na na na.",
        "Scale bar = 10 μm.",
        "amox 500mg tds, r/v 2wks, bloods fri",
        "Giuseppe Verdi, Luigi Pirandello, Alessandro Manzoni, Giacomo Leopardi",
        "Ludwig van der Rohe met Juan de la Cruz.",
        "“Je ne regrette rien, absolument rien du tout dans cette vie,” she said.",
        "Marie wrote 'je ne regrette rien du tout dans cette vie' on her wall.",
        "Ada \x00 left \ud800 early.",
    ],
)
def test_terse_notes_names_and_quotations_pass(text):
    assert check_language(as_document(text), is_multilingual=False) is None
