"""The chain view: a text with its mentions bracketed, gold beside predicted.

It is one piece of HTML that loads nothing. Numbers, brackets and words carry all its meaning,
and colour only repeats them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import count
from typing import NamedTuple

from corefadapt.data.document import Document, Mention, Text, renumber
from corefadapt.errors import CorefAdaptError
from corefadapt.report.wording import printed, space_before

# Successive chains step round the colour wheel by the golden angle, so neighbours differ most.
_HUE_STEP = 137.5
# After this many chains the hues come round again.
HUES = 144
# How a page that stands alone begins.
HEAD = (
    '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
)
# What each side calls a link, and a mention, that the other side lacks.
_ERRORS = {"Gold": ("missed", "undetected"), "Predicted": ("wrong", "spurious")}
_HELP = (
    "Mentions of one entity share a number; a dotted mention has no partner. Point at a mention "
    "or tap it to light its chain. By keyboard, Tab enters and leaves the text, ↓ and ↑ move "
    "between mentions, and ← and → along a chain."
)
_ERROR_HELP = (
    " <b>✗ missed</b>: the prediction joins this mention to none of its gold antecedents. "
    "<b>✗ wrong</b>: it joins it only to earlier mentions of other entities. "
    "Choose the mention to see which link."
)


@dataclass(frozen=True, repr=False)
class View:
    """Something that notebooks display. `html` is its markup."""

    html: str
    title: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return f"<{self.title}>"


class _Mark(NamedTuple):
    """A mention's markup: what opens its first piece and a later one, and what closes them."""

    mention: Mention
    opening: str
    reopening: str
    pause: str
    closing: str

    def before(self, word: int) -> str:
        return self.opening if word == self.mention.start else self.reopening

    def after(self, end: int) -> str:
        return self.closing if end == self.mention.end else self.pause


def _chain_numbers(document: Document, taken: dict[Mention, int]) -> dict[Mention, int]:
    """The number of each mention's chain, which is 0 for a singleton.

    A chain that overlaps a numbered one borrows its number, if that is free.
    """
    sizes = Counter(document.labels)
    pairs = list(zip(document.labels, document.mentions, strict=True))
    overlaps = Counter((label, taken[m]) for label, m in pairs if sizes[label] > 1 and taken.get(m))
    numbers: dict[int, int] = {}
    for (label, number), _ in overlaps.most_common():
        if number not in numbers.values():
            numbers.setdefault(label, number)
    fresh = count(max(taken.values(), default=0) + 1)
    numbers |= {own: next(fresh) for own in sizes if sizes[own] > 1 and own not in numbers}
    return {mention: numbers.get(label, 0) for label, mention in pairs}


def _errors(document: Document, twins: dict[Mention, int], side: str) -> dict[int, tuple[str, str]]:
    """By a mention's place, its error and the rest of the phrase that explains it."""
    (of_link, of_mention), mentions = _ERRORS[side], document.mentions
    errors = {at: (of_mention, " mention") for at, m in enumerate(mentions) if m not in twins}
    latest, met = dict[int, Mention](), set[tuple[int, object]]()
    for at, (mention, chain) in enumerate(zip(mentions, document.labels, strict=True)):
        both = chain, twins.get(mention, mention)
        if chain in latest and both not in met:
            errors.setdefault(at, (of_link, f" link to “{document.text.quote(latest[chain])}”"))
        latest[chain] = mention
        met.add(both)
    return errors


def _marks(
    document: Document, numbers: dict[Mention, int], other: Document | None, side: str, anchor: str
) -> Iterator[_Mark]:
    twins = dict(zip(other.mentions, renumber(other.labels), strict=True)) if other else {}
    errors = _errors(document, twins, side) if other else {}
    # The first mention of a chain shows its type, and the cast links to it.
    firsts = {chain[0] for chain in document.chains() if chain[1:]}
    for place, chain in enumerate(renumber(document.labels)):
        mention, kind = document.mentions[place], document.types[place] if document.types else ""
        number, (error, more) = numbers[mention], errors.get(place, ("", ""))
        classes = "cv-mention" + " cv-alone" * (not number) + " cv-error" * bool(error)
        name = f"chain {number}" if number else "alone"
        title = ", ".join(filter(None, [name, kind, error + more]))
        start = f'<span class="{classes}" data-chain="{chain}" title="{escape(title)}"'
        target = f' id="{anchor}-{number}"' if anchor and mention in firsts else ""
        rest = f' data-twin="{twins[mention]}"' if mention in twins else ""
        rest += f' style="--hue:{hue(number)}" tabindex="-1"' if number else ' tabindex="-1"'
        typed = f" <i>{escape(kind)}</i>" if kind and mention in firsts else ""
        flag = f'<b class="cv-flag" data-more="{escape(more)}">✗ {error}</b>' if error else ""
        yield _Mark(
            mention,
            opening=f"{start}{target}{rest}>[",
            reopening=f"{start}{rest} data-continued>[…",
            pause=f"…]<sub>{number}</sub></span>" if number else "…]</span>",
            closing=f"]<sub>{number}{typed}</sub>{flag}</span>" if number else f"]{flag}</span>",
        )


def hue(number: int) -> int:
    """The angle on the colour wheel of the chain with this number."""
    return round((70 + number * _HUE_STEP) % 360)


def new_speaker(text: Text, word: int) -> str:
    """Who begins a turn at this word, if anyone does."""
    is_turn = text.speakers and (word == 0 or text.speakers[word] != text.speakers[word - 1])
    return text.speakers[word] if is_turn else ""


def _sentences(document: Document, marks: Iterable[_Mark], side: str) -> Iterator[str]:
    """Each sentence's markup. A mention that HTML cannot nest is drawn in pieces joined by "…"."""
    text = printed(document.text)
    covering = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: (mark.mention.start, -mark.mention.end)):
        for start, end in mark.mention.pieces():
            for word in range(start, end):
                covering[word].append(mark)
    for start, end in text.sentences():
        speaker = new_speaker(text, start)
        parts = [f'<i class="cv-speaker">{escape(speaker)}:</i> '] if speaker else []
        stack: list[_Mark] = []
        for word in range(start, end):
            while stack != covering[word][: len(stack)]:
                parts.append(stack.pop().after(word))
            parts.append(escape(space_before(text, word)) if word > start else "")
            parts += [mark.before(word) for mark in covering[word][len(stack) :]]
            parts.append(escape(text.words[word]))
            stack = list(covering[word])
        parts += [mark.after(end) for mark in reversed(stack)]
        yield f'<div data-side="{side}">{"".join(parts)}</div>'


def view(
    gold: Document | None, predicted: Document | None, anchor: str = ""
) -> tuple[str, dict[Mention, int]]:
    """The markup, and each predicted mention's chain, whose start has the id ANCHOR-NUMBER."""
    if gold and predicted and gold.text.words != predicted.text.words:
        raise CorefAdaptError(
            f"{gold.name} and {predicted.name} have different words; compare two annotations "
            "of one text"
        )
    # The first side's sentences serve both, so that the rows line up.
    first = next(filter(None, (gold, predicted)))
    sides: dict[str, Iterator[str]] = {}
    numbers: dict[Mention, int] = {}
    for side, own, other in ("Gold", gold, predicted), ("Predicted", predicted, gold):
        if own:
            numbers = _chain_numbers(own, numbers)
            marks = _marks(own, numbers, other, side, anchor if side == "Predicted" else "")
            sides[side] = _sentences(first, marks, side)
    paired = len(sides) == 2
    heading = "".join(f"<div>{side}</div>" for side in sides)
    rows = map("".join, zip(*sides.values(), strict=True))
    body = "".join(f'<div class="cv-row">{row}</div>' for row in rows)
    markup = (
        f'<div class="chain-view{" cv-paired" * paired} tex2jax_ignore mathjax_ignore" '
        f'role="group" aria-label="Chains of {escape(first.name)}">'
        f'<div class="cv-help">{_HELP}{_ERROR_HELP * paired}</div>'
        + f'<div class="cv-row cv-heading">{heading}</div>' * paired
        + body.replace('tabindex="-1"', 'tabindex="0"', 1)  # The view is one tab stop.
        + "</div>"
    )
    return markup, numbers


def html_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A table, from the markup of each row's cells."""
    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def asset(name: str) -> str:
    """A style sheet or a script of this folder."""
    return (files(__package__) / name).read_text(encoding="utf-8")


# The style and the script that every view on a page shares.
ASSETS = f"<style>{asset('chains.css')}</style><script>{asset('chains.js')}</script>"


def chain_view(document: Document, predicted: Document | None = None) -> View:
    """Show a document's chains, and beside them a prediction with its errors marked."""
    markup = f"<div>{ASSETS}{view(document, predicted)[0]}</div>"
    return View(markup, f"Chain view of {document.name}")
