"""A document's entities by name: the cast, and the table that a spreadsheet opens."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import mode
from typing import NamedTuple

from corefadapt.data.annotate.language import other_language
from corefadapt.data.document import Document, Mention
from corefadapt.report.wording import Places, naming_mention, printed, wording
from corefadapt.runtime.files import text_cell

_SELF = frozenset({"i", "me", "my", "mine", "myself"})


class Entity(NamedTuple):
    """One chain. `wordings` are its distinct phrases, the commonest first. `type` may be ""."""

    name: str
    type: str
    mentions: tuple[Mention, ...]
    wordings: tuple[str, ...]
    first_place: str


def entities(document: Document) -> list[Entity]:
    """The document's entities, the most mentioned first."""
    text = printed(document.text)
    types = dict(zip(document.mentions, document.types, strict=False))
    names = dict(zip(document.mentions, document.names, strict=False))
    places, found = Places(document.text), []
    # With no list of its pronouns, another language's "Il" or "Hun" would pass for a name.
    after_marks = (at for at, word in enumerate(text.words, 1) if not word[-1:].isalnum())
    starts = (*text.sentence_starts, *after_marks) if other_language(text.words) else ()
    openers = {Mention(at, at + 1) for at in starts}
    for chain in sorted(document.chains(), key=len, reverse=True):
        first = chain[0]
        best = naming_mention(text, [m for m in chain if m == first or m not in openers])
        # Whoever most often calls the entity *I* is it.
        selves = [m for m in chain if text.speakers and text.quote(m).lower() in _SELF]
        speaker = mode(text.speakers[m.start] for m in selves) if selves else ""
        name = names.get(first) or speaker or wording(text, best or first)
        wordings = Counter(wording(text, mention) for mention in chain).most_common()
        kind, place = types.get(first, ""), places.of(first)
        found.append(Entity(name, kind, tuple(chain), tuple(dict(wordings)), place))
    return found


def entity_table(documents: Iterable[Document]) -> Iterator[str]:
    """CSV with a row for each entity. Its byte-order mark tells a spreadsheet that it is UTF-8."""
    yield "\ufeffdocument,name,type,mentions,wordings,first_place\r\n"
    for document in documents:
        rows = io.StringIO()
        for name, kind, mentions, wordings, place in entities(document):
            cells = document.name, name, kind, str(len(mentions)), " | ".join(wordings), place
            csv.writer(rows).writerow(map(text_cell, cells))
        yield rows.getvalue()
