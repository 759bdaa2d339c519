"""What a single line break means. It is a space, unless it ends a heading or divides a word."""

import re
from collections.abc import Iterator

from corefadapt.data import lexicons
from corefadapt.data.document import Span

WORD_BREAK = r"[-\u2010\xad][ \t]*(?:\r*\n|[\r\v\x85\u2028])[ \t>]*"
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])"
_BROKEN = re.compile(rf"({WORD_BREAK})({_LETTERS}+)(-?)")
_FIRST_HALF = re.compile(rf"(?<![^\W_])(-?)({_LETTERS}+)\Z")
_ENDING = re.compile(r"(?:s|e[sdrn]|(?<=w)n|ly|est|ing|ness)$")
# Common words that the lexicon lacks, and whose halves it has.
_UNLISTED = re.compile(
    r"between|within|cannot|furthermore|(?:some|any|every)(?:thing|one|body|where)|(?:there|where)fore"
    r"|(?:what|when|where|how)ever|\w+(?:self|selves|less|ably|ibly)"
)
# As in "ex-wife", "tied-up" and "pre- and post-war".
_OWN_HYPHEN = re.compile(
    r"^(?:\w|co|ex|non|self|anti|well|high|low|long|short|full|half|one|two|\w+[fnrx]ty)-"
    r"|-(?:and|or|to|ups?|born|made|like|led|run|wide|free|era)$"
)
_PREFIXES = {"in", "no", "on", "pre", "re", "so"}
# A line that ends with one of these goes on.
_LEADING = re.compile(
    r"a|an|the|and|or|but|nor|as|than|that|if|when|while|because|of|in|on|at|by|for|from|to|with"
    r"|into|about|after|before|between|my|your|his|her|its|our|their|is|are|was|were|has|have|had"
    r"|said|says|told|met|saw|[a-z]+ed|.*['’]s|Mr|Mrs|Ms|Dr|Miss|Sir"
)
# These are no part of a name, so with a capital they begin a sentence.
OPENERS = (
    "A|After|An|And|As|At|But|For|He|Her|His|However|I|If|In|It|Its|My|Our|She|So|That|The|Their"
    "|Then|There|These|They|This|We|What|When|You"
)
_IN_TITLES = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with"}
_FIRST_WORD = re.compile(r"""[ \t"“‘'*_]*(\w+)(:?)""")
_LONGEST_HEADING = 10
# Text is wrapped at these widths, and fills this share of a line at least.
_NARROWEST, _WIDEST, _FULL = 40, 80, 0.8


def is_heading(line: str, following: str, width: int, is_wrapped: bool) -> bool:
    """Whether a line that begins a sentence stands alone, though it has no stop.

    Wrapping to the paragraph's `width` would have left no room for the next word. It `is_wrapped`
    if one of its lines begins in lower case.
    """
    words, first = line.strip(" \t*_").split(), _FIRST_WORD.match(following)
    if not first or not first[1][0].isupper() or not 0 < len(words) <= _LONGEST_HEADING:
        return False
    if not (words[-1][-1].isalnum() or words[-1][-1] == ")") or _LEADING.fullmatch(words[-1]):
        return False
    is_title = not any(word[0].islower() and word not in _IN_TITLES for word in words)
    begins_afresh = first[2] or first[1] == words[-1] or re.fullmatch(OPENERS, first[1])
    may_be_one_name = _is_first_name(words[-1]) or not is_title
    if _is_first_name(first[1]):  # A name begins there, and "April" alone on a line is no part.
        may_be_one_name = _is_first_name(words[-1]) and len(words) > 1
    if words[-1].istitle() and may_be_one_name and not begins_afresh:
        return False
    width = min(max(width, _NARROWEST * (is_title and not is_wrapped)), _WIDEST)
    is_field = bool(first[2]) and ": " in line
    return is_field or len(f"{line} {first[1]}") <= _FULL * width


def _is_first_name(word: str) -> bool:
    return lexicons.first_name_gender(word.lower().lstrip("[(*_")) is not None


def unbroken(word: str) -> str:
    """A word without the hyphen and the line break that divide it."""
    return word if word.isprintable() else re.sub(WORD_BREAK, "", word)


def word_breaks(text: str) -> Iterator[Span]:
    """Each hyphen, with its line break, that only divides a word. A compound keeps its own."""
    vocabulary: set[str] = set()
    for found in _BROKEN.finditer(text):
        half = _FIRST_HALF.search(text, max(0, found.start() - 40), found.start())
        if half is None:
            continue
        vocabulary = vocabulary or set(re.findall(r"\w+(?:-\w+)*", text.lower()))
        same_case = found[2].islower() or (half[2] + found[2]).isupper()
        is_chained = bool(half[1] or found[3])
        is_one = same_case and _is_one(half[2], found[2], is_chained, vocabulary)
        if is_one or found[1][0] == "\xad":
            yield found.span(1)


def _is_one(left: str, right: str, is_chained: bool, vocabulary: set[str]) -> bool:
    """Whether two halves are one word, by the text's own spelling or else by the lexicon's."""
    is_name, left, right = left.istitle(), left.lower(), right.lower()
    if f"{left}-{right}" in vocabulary or left + right in vocabulary:
        return left + right in vocabulary
    if _is_word(f"{left}-{right}") or _is_word(left + right):
        return not _is_word(f"{left}-{right}")
    if is_chained or _OWN_HYPHEN.search(f"{left}-{right}"):
        return False
    # A short word may be a syllable by chance, and many a surname is two words.
    if len(right) < 5:
        return is_name or not (_is_word(left) and _is_word(right))
    return not (_is_word(right) and (len(left) > 3 or left in _PREFIXES or _is_word(left)))


def _is_word(word: str) -> bool:
    forms = {word}
    if (stem := _ENDING.sub("", word)) != word:
        forms |= {stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem)}
    is_listed = any(lexicons.noun(f) or lexicons.defining_words(f) for f in forms if len(f) > 2)
    return is_listed or bool(_UNLISTED.fullmatch(word))
