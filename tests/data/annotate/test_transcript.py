from itertools import groupby

import pytest

from corefadapt import CorefAdaptWarning
from corefadapt.data.annotate.plain import as_document
from corefadapt.data.annotate.transcript import as_transcript


def turns(text):
    pairs = groupby(zip(text.speakers, text.words, strict=True), lambda pair: pair[0])
    return [(speaker, " ".join(word for _, word in own)) for speaker, own in pairs]


@pytest.mark.parametrize(
    ("label", "first", "second"),
    [
        ("{}: ", "Anna", "Ben"),
        ("{}: ", "DR. OKAFOR", "MS. LINDQVIST"),
        ("{}:\n", "Interviewer", "Speaker 2"),
        ("**{}:** ", "Q", "A"),
        ("[00:12:03] {}: ", "Nadia Kerr", "Joost van Dam"),
        ("  {} (laughing): ", "Zoë", "Tom"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
def test_each_word_gets_its_speaker_and_labels_are_no_words(label, first, second, end):
    said = (first, f"I am late{end}again"), (second, "You are")
    original = "".join(label.format(name) + words + end for name, words in said)
    text = as_transcript(original)
    assert turns(text) == [(first, "I am late again"), (second, "You are")]
    assert 4 in text.sentence_starts
    assert text.original == original
    assert tuple(original[start:end] for start, end in text.offsets) == text.words


def test_typography_changes_no_speaker():
    text = as_transcript("Zoe\u0308: I won.\nDR.\xa0O’NEIL: You did.\nZoë: Yes.")
    assert [name for name, _ in turns(text)] == ["Zoë", "DR. O'NEIL", "Zoë"]


def test_a_title_and_a_note_within_a_transcript_are_no_speakers():
    text = as_transcript("Minutes\nSTONE: I did.\nNote: loudly\nHILL: You?\nStone: Yes.\nHILL: Oh.")
    assert [name for name, _ in turns(text)] == ["", "STONE", "HILL", "STONE", "HILL"]
    assert turns(text)[1][1] == "I did . Note : loudly"


@pytest.mark.parametrize(
    "prose",
    [
        "I left early.\nNote: I was ill.\nWarning: you may be too.\nNote: we all are.",
        "From: Ada\nTo: Tom\nSubject: your keys\n\nI have them.",
        "Ada: a mathematician.\nTom: her brother.",
        "Step 1: you boil it.\nStep 2: you drain it.",
        "Problem: it leaks.\nSolution: seal it.\nProblem: it rusts.\nSolution: paint it.",
        "Ada wrote: I am late.\nTom replied: so am I.",
        "Getting Started: you install it.\nKnown Issues: it leaks.",
        "Anna: I am the only one to speak.",
        "Host: Ines Roe\nTreasurer: Will Hart\nInes Roe began. I will send you my notes.",
        "Chair: Ines.\nClerk: Al Hart.\n\nWe met.\n\nChair: Jo Lee.\nClerk: Al Hart.\n\nI left.",
        "Serves: 4\nCook: 20 minutes\nYou boil it.\n\nServes: 2\nCook: 5 minutes\nYou fry it.",
        "Ines Roe: She leads our lab, and you can ask her.\nAl Hart: He runs our shop.",
        "Ines Roe: Our founder, whom you can call.\nAl Hart: The head of our shop.",
        "Ines Roe: my boss. She is kind.\nAl Hart: My best friend.",
        "Ines Roe: We hired her in May.\nAl Hart: We hired him in June.",
        "Monday: I swam.\nFriday: I ran.\nMonday: I slept.\nFriday: I read.",
        "Pros: I like it.\nCons: I paid a lot.\nPros: I kept it.\nCons: I broke it.",
        "Buyer: The buyer pays.\nSeller: The seller ships.\nBuyer: The buyer signs.",
        "Chair: Ines Roe began at six.\nClerk: We have ten pounds.\nChair: It ended at nine.",
        "Prep: Mix it.\nCook: Bake it!\nServe: Cut it.\n\n"
        "Prep: Wash it.\nCook: Fry it until you smell it.\nServe: You can salt it.",
        "Sender: Ines Roe\nRecipient: Al Hart\nMessage: Can you ring?\n\n"
        "Sender: Al Hart\nRecipient: Ines Roe\nMessage: I will ring at five.",
        "Patient:\nInes Roe\nDoctor:\nDr. Hart\n\nI saw her today.",
    ],
)
def test_prose_with_colons_is_no_transcript(prose):
    assert as_transcript(prose) is None


@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        (
            "Judge: Your name?\nWitness: Ines Roe\nJudge: Age?\nWitness: 42",
            ["Judge", "Witness"] * 2,
        ),
        ("Host: Al Hart\nGuest: Jo\n\nHost: Why?\nGuest: It paid.", ["", "Host", "Guest"]),
        ("Host: Why?\nStone: I had to.\nHost: And?\nStone: It paid.", ["Host", "Stone"] * 2),
        ("Anna:\tWhere is Tom?\nBen:\tHe left.", ["Anna", "Ben"]),
        ("Jo: It left.\nAl: It was due.\nJo: It never is.\nAl: That is so.", ["Jo", "Al"] * 2),
        ("anna: i am late\nben: me too", ["anna", "ben"]),
    ],
)
def test_short_answers_are_turns_and_the_fields_above_them_are_not(talk, expected):
    assert [name for name, _ in turns(as_transcript(talk))] == expected


def test_reading_a_transcript_is_announced_and_can_be_turned_off():
    talk = "Anna: I won.\nBen: You did."
    with pytest.warns(CorefAdaptWarning, match="transcript.*Anna, Ben.*--no-speakers"):
        assert as_document(talk).text.speakers
    plain = as_document(talk, speakers=False).text
    assert (plain.speakers, plain.words[0]) == ((), "Anna")
