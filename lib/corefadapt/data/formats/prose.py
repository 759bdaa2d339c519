"""The words and sentences of raw text, split as GUM splits English.

The marked formats keep the older rules of `tokens`, on which their stored results depend.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse, pairwise

from corefadapt.data.document import Span, Text
from corefadapt.data.formats.markup import Markup, find_markup
from corefadapt.data.formats.tokens import cut
from corefadapt.data.formats.wrapping import OPENERS, WORD_BREAK

_TYPED = {
    **dict.fromkeys("‘’‚‛ʼ´`′", "'"),
    **dict.fromkeys("“”„‟«»″", '"'),
    **dict.fromkeys("\u2010\u2011\u2012–−", "-"),
    **dict.fromkeys("\n\r\v\x85\u2028", "\n"),
    **dict.fromkeys("\f\u2029", "\n\n"),
    **dict.fromkeys("।۔։።", "."),
    **{"؟": "?", "،": ","},
    **{"―": "—", "…": "...", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"},
}
# No sentence ends with one of these...
_TITLES = (
    "Mr|Mrs|Ms|Messrs|Mme|Mlle|Dr|Prof|St|Mt|Ft|Gen|Gov|Sen|Rep|Rev|Hon|Lt|Col|Maj|Sgt|Capt"
    r"|MR|MRS|DR|vs?|cf|viz|approx|[eE]\.g|i\.e"
)
# ...and these are abbreviations only before a number.
_NUMBERED = "nos?|vols?|pp?|figs?|eqs?|refs?|art|ch|sec|ca?|b|d|mar|apr|jun|jul"
_SHORT = "Jr|Sr|Inc|Corp|Co|Ltd|Bros|Ave|Dept|Esq|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|etc|al|Ph\\.D"
_PREFIXES = "anti|co|counter|cross|e|ex|inter|mid|mini|multi|neo|non|pan|post|pre|pro|re|semi|sub"
_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"—]*[\w/] | \w[\w.+-]{{0,63}}@\w[\w-]*(?:\.\w+)+
    | (?:{_TITLES}|{_SHORT})\.(?!\.\.) | (?i:{_NUMBERED})\.(?=\s*\d)
    | ^\d{{1,2}}(?:\.\d)*\.(?=[^\S\n]+\S) | (?:[A-Za-z]\.(?!\.\.)){{2,}} | [A-HJ-Z]\.(?=\s+\w)
    | (?i:'(?:s|re|ve|ll|d|m|em))(?![\w']) | (?i:[b-df-hj-np-tv-z]h?)-(?=\s)
    | \d+(?:[.,:/]\d+)*(?=(?:[ap]m|[kcm]?m|[km]?g)\b)
    | (?:[\#@](?=[^\W\d]) | (?i:{_PREFIXES})-(?=\w))?
      [^\W_]+(?:(?:['&_]|(?<=\d)[.,:/](?=\d)|\.(?=[a-z]{{2}}))[^\W_]+)*
    | \.+ | [!?]+ | -{{2,}} | '' | \*+ | _+ | =+
    | [\u2600-\u27bf\U0001f000-\U0001faff]+ | \S
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLITIC = re.compile(
    r"(?i)(?<=\w)(?:n't|'(?:s|re|ve|ll|d|m))(?=(?:'ve)?$)"
    r"|(?<=^can)not$|(?<=^gon|^wan)na$|(?<=^got|^out)ta$"
)
# French and Italian, as in "l'homme". English has such words too, but fewer than of its commonest.
_ELISION = re.compile(r"(?i)(?:[cdjlmnst]|un|\w*qu|(?:a|da|de|ne|su|que)ll|quest)'(?=[aeiouhyœ])")
_COMMONEST = frozenset(["the", "of", "and", "to", "is", "was", "he", "she", "it", "you", "with"])
# A stop takes with it the marks that close there, and footnotes such as "[3]".
_STOP = re.compile(
    r"""[.!?](?:["')\]*_]|[^\S\n]?\[\d[\d, -]{0,20}\])*\s+"""
    r"""(?![\s.,;:]|\[\d)(?=["'(\[*_]*(\w*))"""
)
# Who spoke, as in `"Go!" Ada said.`, unless it introduces the next quotation.
_SAID = re.compile(
    r"(?:(?:I|[A-Z][\w.]+)\s+){1,2}"
    r"(?:said|says?|ask(?:ed|s)?|called|cried|shouted|whispered|replied|exclaimed|demanded)\b"
    r"(?!\s*[,:]\s*[\"'])"
)
# What one word may hold and does not spell: the mark in `_Mr_.`, and a hyphen at a line's end.
UNSPELT = re.compile(rf"(?<=[^\W_])[_*~]{{1,3}}(?=\.$)|{WORD_BREAK}")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def _typed(character: str) -> str:
    """A character as a keyboard has it. Those that cannot be seen become nothing."""
    unseen = {"Cf": "", "Cc": " "}.get(unicodedata.category(character), character)
    return _TYPED.get(character, unseen)


def _is_accent(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


@lru_cache(maxsize=50_000)
def standard_form(word: str) -> str:
    """One spelling for all the typographic variants of a word."""
    typed = unicodedata.normalize("NFC", "".join(map(_typed, UNSPELT.sub("", word))))
    return {"--": "—", "---": "—", "''": '"'}.get(typed, typed)


def split_prose(text: str, *, has_markup: bool = True) -> tuple[list[Span], list[int]]:
    """The characters of each word, and the index of each sentence's first word.

    Typography changes neither. A blank line ends a sentence. Markup belongs to no word, and the
    layout of lines counts, unless `has_markup` is false.
    """
    # The rules read a copy with no typography and no accents. `origins` leads back from it.
    simple = {
        c: "".join(filterfalse(_is_accent, unicodedata.normalize("NFD", _typed(c))))
        for c in set(text)
    }
    pieces = [simple[character] for character in re.sub(r"\r(?=\r?\n)", " ", text)]
    for space in re.finditer(r"[^\S\n]»(?!\w)", text):  # French puts one inside its quotations.
        pieces[space.start()] = ""
    if has_markup:
        _apply(find_markup(text), pieces)
    plain = "".join(pieces)
    origins = [place for place, piece in enumerate(pieces) for _ in piece]
    tokens, spans = list(_tokens(plain)), []
    for start, end in tokens:
        last = origins[end - 1] + 1
        while last < len(text) and _is_accent(text[last]):
            last += 1
        spans.append((origins[start], last))
    return spans, sorted(_sentence_starts(plain, tokens))


def _apply(markup: Markup, pieces: list[str]) -> None:
    """Take the marks out, and put a blank line wherever they end a sentence."""
    for place in markup.hidden | markup.joins:
        pieces[place] = ""
    for place in markup.spaces:
        pieces[place] = " "
    for place in markup.breaks - {len(pieces)}:
        pieces[place] = "\n\n" + pieces[place]


def text_of(original: str, words: Iterable[Span], sentences: Iterable[int]) -> Text:
    """The text with these words. A sentence begins at or after each of these characters."""
    offsets = tuple(words)
    starts = {0, *(bisect_left(offsets, (place,)) for place in sentences)} - {len(offsets)}
    forms = tuple(original[start:end] for start, end in offsets)
    return Text(forms, tuple(sorted(starts)), original=original, offsets=offsets)


def split_text(original: str, words: Iterable[Span] | None = None) -> Text:
    """The sentences of raw text, and its words unless they are given."""
    spans, starts = split_prose(original)
    return text_of(original, spans if words is None else words, (spans[word][0] for word in starts))


def split_marked(original: str, cuts: Iterable[int]) -> Text:
    """The same for a text with spans, which may cover any character. No word runs over a cut."""
    spans, starts = split_prose(original, has_markup=False)
    return text_of(original, cut(spans, cuts), (spans[word][0] for word in starts))


def _tokens(plain: str) -> Iterator[Span]:
    matches = list(_TOKEN.finditer(plain))
    words = [match[0] for match in matches]
    elided = sum("'" in w and bool(_ELISION.match(w)) and not w.istitle() for w in words)
    elides = elided > sum(word.lower() in _COMMONEST for word in words)
    for match in matches:
        cuts = [clitic.start() for clitic in _CLITIC.finditer(match[0])]
        if elides and (elision := _ELISION.match(match[0])):
            cuts = [elision.end()]
        yield from pairwise([match.start(), *(match.start() + cut for cut in cuts), match.end()])


def _sentence_starts(plain: str, tokens: list[Span]) -> set[int]:
    starts = [start for start, _ in tokens]
    breaks = [0, *(blank.end() for blank in BLANK_LINE.finditer(plain))]
    for stop in _STOP.finditer(plain):
        word = plain[slice(*tokens[bisect_right(starts, stop.start()) - 1])]
        if _ends_sentence(word, stop):
            breaks.append(stop.end())
    return {bisect_left(starts, place) for place in breaks} - {len(tokens)}


def _ends_sentence(word: str, stop: re.Match[str]) -> bool:
    """Whether a stop, which is the end of `word`, is also the end of a sentence."""
    following, is_closed = stop[1], stop[0].rstrip()[-1] in "\"')"
    if word[0].isalnum():  # An abbreviation, or the number of an item in a list.
        is_title = word[0].isdigit() or re.fullmatch(_TITLES, word[:-1])
        return bool(re.fullmatch(OPENERS, following)) and not is_title
    if word == "." and not stop.string.endswith(". ", 0, stop.start()):
        return not (is_closed and following[:1].islower())
    return not (following[:1].islower() or (is_closed and _SAID.match(stop.string, stop.end())))
