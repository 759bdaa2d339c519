"""Penn Treebank tags and lemmas from word lists, suffixes and the neighbouring words."""

import re
from collections.abc import Sequence

from corefadapt.data import lexicons
from corefadapt.data.annotate.words import SINGULARS, TAGS, VERB_FORMS

_MARKS = {
    **dict.fromkeys(("(", "[", "{", "-lrb-", "-lsb-", "-lcb-"), "-LRB-"),
    **dict.fromkeys((")", "]", "}", "-rrb-", "-rsb-", "-rcb-"), "-RRB-"),
    **dict.fromkeys(("“", "``", "‘", "`"), "``"),
    **dict.fromkeys(("”", "''", '"', "'"), "''"),
    **dict.fromkeys(".?!", "."),
    **dict.fromkeys("$£€%", "SYM"),
    ",": ",",
    "-": "HYPH",
}
_ADJECTIVE = re.compile(r"..(al|ous|ful|ive|ic|able|ible|less|ish|ant|ent|ary|est|ian|y)$")
_SUBJECT_PRONOUNS = frozenset({"i", "you", "he", "she", "it", "we", "they", "who"})
_BEFORE_NOUN = frozenset({"DT", "PRP$", "POS", "JJ", "WP$"})
_IN_NOUN_PHRASE = frozenset({"NN", "NNS", "NNP", "JJ", "CD"})
_OBJECT_START = frozenset({"DT", "PRP$", "PRP"})


def singular(word: str) -> str:
    """The lemma of a lower-case plural, preferring a form that WordNet knows."""
    if word in SINGULARS:
        return SINGULARS[word]
    forms = [re.sub("s$", "", word), re.sub("ies$", "y", word), re.sub("es$", "", word)]
    return next((form for form in forms if lexicons.noun(form)), forms[0])


def _alone(word: str, lower: str, opens_sentence: bool) -> str:
    """The likeliest tag of a word, out of context."""
    if lower in _MARKS or not any(character.isalnum() for character in word):
        return _MARKS.get(lower) or TAGS.get(lower, ":")
    capital = word[0].isupper() and not opens_sentence
    if lower in TAGS and not (capital and (TAGS[lower] in ("JJ", "MD", "NN") or word == "US")):
        return TAGS[lower]
    if word[0].isdigit():
        return "CD"
    if lower in VERB_FORMS and not capital:
        return VERB_FORMS[lower][0]
    entry = lexicons.noun(lower)
    if capital:
        return "NNP"
    if lower.endswith("ed") and entry is None:
        return "VBD"
    if lower.endswith("ing"):
        return "VBG"
    if lower.endswith("ly") and entry is None:
        return "RB"
    is_plural = lower.endswith("s") and not lower.endswith(("ss", "us", "is"))
    is_common = (entry and not entry.is_name) or (is_plural and lexicons.noun(singular(lower)))
    is_first_name = lexicons.first_name_gender(lower) is not None
    # Any two of these signs make a name.
    if word[0].isupper() + is_first_name + (not is_common) >= 2:
        return "NNP"
    if is_plural:
        return "NNS" if is_common else "VBZ"
    if entry is None:
        return "JJ" if _ADJECTIVE.search(lower) else "NN"
    return "NN"


def _in_context(lower: list[str], tags: list[str], index: int) -> str:
    """Correct a tag, given final tags to its left and first guesses to its right."""
    word, tag = lower[index], tags[index]
    place = index - 1
    while place > 0 and tags[place] == "RB":
        place -= 1
    before, word_before = (tags[place], lower[place]) if place >= 0 else ("", "")
    after = tags[index + 1] if index + 1 < len(tags) else "."
    auxiliary = VERB_FORMS.get(word_before, ("", ""))[1]
    if word == "'s":
        return "POS" if before.startswith("NN") else "VBZ"
    if word == "'" and word_before.endswith("s") and before.startswith("NN"):
        return "POS"
    if word == "her" and after not in _IN_NOUN_PHRASE:
        return "PRP"
    if word == "that" and before.startswith(("NN", "VB", "JJ")):
        if before.startswith("NN") and after.startswith(("VB", "MD")):
            return "WP"
        return "DT" if after in ("NN", ".", ",") else "IN"
    if word == "there" and after.startswith(("VB", "MD")):
        return "EX"
    if word == "to" and after in ("VB", "NN"):
        # A supposed noun is better read as a verb if it takes an object, or is no known noun.
        takes_object = index + 2 < len(tags) and tags[index + 2] in _OBJECT_START | {"RP"}
        if after == "VB" or takes_object or lexicons.noun(lower[index + 1]) is None:
            return "TO"
    if word == "like" and (word_before in ("i", "you", "we", "they") or before == "MD"):
        return "VB"
    if word in TAGS:
        return tag
    if tag.startswith("VB") and VERB_FORMS.get(word, ("", ""))[1] not in ("be", "have"):
        if before in _BEFORE_NOUN and word_before not in ("this", "that", "all", "both"):
            modifies = tag != "VB" and after in _IN_NOUN_PHRASE
            return "JJ" if modifies or tag in ("VBD", "VBN") else "NNS" if tag == "VBZ" else "NN"
        if tag == "VBD" and auxiliary in ("be", "have"):
            return "VBN"
    if tag in ("NN", "NNS"):
        has_subject = word_before in _SUBJECT_PRONOUNS and not (
            word_before in ("it", "you") and place > 0 and tags[place - 1].startswith(("VB", "IN"))
        )
        if before in ("MD", "TO") or has_subject or word_before in ("n't", "do", "did"):
            return "VB" if tag == "NN" else "VBZ"
        if after in _OBJECT_START and before not in _BEFORE_NOUN | {"IN", "CD"}:
            return "VB" if tag == "NN" else "VBZ"
    return tag


def _lemma(word: str, lower: str, tag: str) -> str:
    if tag == "NNS":
        return singular(lower)
    if tag.startswith("VB"):
        return "be" if lower == "'s" else VERB_FORMS.get(lower, ("", lower))[1]
    return word if tag == "NNP" or word == "I" else lower


def tag_words(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The tag and the lemma of each word of a sentence."""
    lower = [word.lower().replace("’", "'") for word in words]
    tags: list[str] = []
    for word, form in zip(words, lower, strict=True):
        tags.append(_alone(word, form, not tags or tags[-1] in ("``", "''", ":", ".", "-LRB-")))
    for index in range(len(words)):
        tags[index] = _in_context(lower, tags, index)
    return tags, list(map(_lemma, words, lower, tags))
