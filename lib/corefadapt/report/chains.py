"""The chain view: a text with its mentions bracketed, gold beside predicted.

It is one piece of HTML that loads nothing. Numbers, brackets and words carry all its meaning,
and colour only repeats them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from itertools import count, pairwise
from typing import NamedTuple

from corefadapt.data.document import Document, Mention, Text, renumber
from corefadapt.errors import CorefAdaptError
from corefadapt.report.wording import printed

# Successive chains step round the colour wheel by the golden angle, so neighbours differ most.
_HUE_STEP = 137.5
# After this many chains the hues come round again.
HUES = 144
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
    """How one mention is shown. `number` is 0 for a singleton."""

    mention: Mention
    chain: int
    number: int
    twin: int | None
    error: str
    detail: str
    type: str
    # The first mention of a chain shows its type, and the cast links to it.
    leads: bool


def _chain_numbers(document: Document, taken: dict[Mention, int]) -> dict[int, int]:
    """Number the chains. One that overlaps a numbered chain borrows its number, if it is free."""
    sizes = Counter(document.labels)
    pairs = zip(document.labels, document.mentions, strict=True)
    overlaps = Counter((label, taken[m]) for label, m in pairs if sizes[label] > 1 and taken.get(m))
    numbers: dict[int, int] = {}
    used = set()
    for (label, number), _ in overlaps.most_common():
        if label not in numbers and number not in used:
            numbers[label] = number
            used.add(number)
    fresh = count(max(taken.values(), default=0) + 1)
    return {
        label: 0 if size == 1 else numbers.get(label) or next(fresh)
        for label, size in sizes.items()
    }


def _marks(
    document: Document, numbers: dict[int, int], other: Document | None, errors: tuple[str, str]
) -> list[_Mark]:
    """`errors` names a link, and then a mention, that the other side lacks."""
    twins = dict(zip(other.mentions, renumber(other.labels), strict=True)) if other else {}
    problems = {}
    if other:
        from corefadapt.study.links import check_links  # It loads pandas.

        opposite = [twins.get(mention, mention) for mention in document.mentions]
        for link in check_links(document.labels, opposite):
            if link.error:
                words = document.text.quote(document.mentions[link.antecedent])
                problems[link.anaphor] = errors[0], f"{errors[0]} link to “{words}”"
        for index, mention in enumerate(document.mentions):
            if mention not in twins:
                problems[index] = errors[1], f"{errors[1]} mention"
    types = document.types or [""] * len(document.mentions)
    firsts = {chain[0] for chain in document.chains() if chain[1:]}
    rows = zip(document.mentions, document.labels, renumber(document.labels), strict=True)
    return [
        _Mark(
            m,
            chain,
            numbers[label],
            twins.get(m),
            *problems.get(index, ("", "")),
            types[index],
            m in firsts,
        )
        for index, (m, label, chain) in enumerate(rows)
    ]


def hue(number: int) -> int:
    """The angle on the colour wheel of the chain with this number."""
    return round((70 + number * _HUE_STEP) % 360)


def _open(mark: _Mark, word: int, anchor: str) -> str:
    starts = word == mark.mention.start
    classes = "cv-mention" + " cv-alone" * (not mark.number) + " cv-error" * bool(mark.error)
    chain = f"chain {mark.number}" if mark.number else "alone"
    title = ", ".join(filter(None, [chain, mark.type, mark.detail]))
    return (
        f'<span class="{classes}" data-chain="{mark.chain}" title="{escape(title)}"'
        + (f' id="{anchor}-{mark.number}"' if anchor and starts and mark.leads else "")
        + (f' data-twin="{mark.twin}"' if mark.twin is not None else "")
        + (f' style="--hue:{hue(mark.number)}"' if mark.number else "")
        + (' tabindex="-1">[' if starts else ' tabindex="-1" data-continued>[…')
    )


def _close(mark: _Mark, word: int) -> str:
    ends = word == mark.mention.end
    flag = f'<b class="cv-flag" data-more="{escape(mark.detail.removeprefix(mark.error))}">'
    kind = f" <i>{escape(mark.type)}</i>" if ends and mark.leads and mark.type else ""
    return (
        ("]" if ends else "…]")
        + (f"<sub>{mark.number}{kind}</sub>" if mark.number else "")
        + (f"{flag}✗ {mark.error}</b>" if ends and mark.error else "")
        + "</span>"
    )


def spaces(text: Text, start: int, end: int) -> Iterator[str]:
    """What goes before each word of a sentence of a `printed` text."""
    yield ""
    yield from (text.original[a[1] : b[0]] for a, b in pairwise(text.offsets[start:end]))


def new_speaker(text: Text, word: int) -> str:
    """Who begins a turn at this word, if anyone does."""
    is_turn = text.speakers and (word == 0 or text.speakers[word] != text.speakers[word - 1])
    return text.speakers[word] if is_turn else ""


def _sentences(document: Document, marks: list[_Mark], anchor: str = "") -> Iterator[str]:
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
        for word, space in enumerate(spaces(text, start, end), start):
            while stack != covering[word][: len(stack)]:
                parts.append(_close(stack.pop(), word))
            parts.append(escape(space))
            parts += [_open(mark, word, anchor) for mark in covering[word][len(stack) :]]
            parts.append(escape(text.words[word]))
            stack = list(covering[word])
        yield "".join(parts + [_close(mark, end) for mark in reversed(stack)])


def view(
    gold: Document | None, predicted: Document | None, anchor: str = ""
) -> tuple[str, dict[int, int]]:
    """The markup, and the number of each predicted chain, whose start has the id ANCHOR-NUMBER."""
    if gold and predicted and gold.text.words != predicted.text.words:
        raise CorefAdaptError(
            f"{gold.name} and {predicted.name} have different words; compare two annotations "
            "of one text"
        )
    sides, taken, numbers = {}, {}, {}
    if gold:
        numbers = _chain_numbers(gold, {})
        marks = _marks(gold, numbers, predicted, ("missed", "undetected"))
        taken = {mark.mention: mark.number for mark in marks}
        sides["Gold"] = _sentences(gold, marks)
    if predicted:
        numbers = _chain_numbers(predicted, taken)
        marks = _marks(predicted, numbers, gold, ("wrong", "spurious"))
        # Gold's sentences serve both sides, so that the rows line up.
        sides["Predicted"] = _sentences(gold or predicted, marks, anchor)
    return _in_rows(sides, next(filter(None, (gold, predicted))).name), numbers


def _in_rows(sides: dict[str, Iterator[str]], name: str) -> str:
    paired = len(sides) == 2
    heading = "".join(f"<div>{side}</div>" for side in sides)
    rows = (
        "".join(
            f'<div data-side="{side}">{cell}</div>' for side, cell in zip(sides, row, strict=True)
        )
        for row in zip(*sides.values(), strict=True)
    )
    body = "".join(f'<div class="cv-row">{row}</div>' for row in rows)
    return (
        f'<div class="chain-view{" cv-paired" * paired} tex2jax_ignore mathjax_ignore" '
        f'role="group" aria-label="Chains of {escape(name)}">'
        f'<div class="cv-help">{_HELP}{_ERROR_HELP * paired}</div>'
        + f'<div class="cv-row cv-heading">{heading}</div>' * paired
        + body.replace('tabindex="-1"', 'tabindex="0"', 1)  # The view is one tab stop.
        + "</div>"
    )


def asset(name: str) -> str:
    """A style sheet or a script of this folder."""
    return (files(__package__) / name).read_text(encoding="utf-8")


# The style and the script that every view on a page shares.
ASSETS = f"<style>{asset('chains.css')}</style><script>{asset('chains.js')}</script>"


def chain_view(document: Document, predicted: Document | None = None) -> View:
    """Show a document's chains, and beside them a prediction with its errors marked."""
    markup = f"<div>{ASSETS}{view(document, predicted)[0]}</div>"
    return View(markup, f"Chain view of {document.name}")
