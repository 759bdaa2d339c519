"""Which document of a response answers which document of the key."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from corefadapt.data.document import Document
from corefadapt.errors import CorefAdaptError, note
from corefadapt.metrics.retokenising import on_same_words, spelling

_LISTED = 5


def pair_documents(
    key: Iterable[Document],
    response: Iterable[Document],
    role: str = "response",
    retokenises: bool = True,
) -> list[tuple[Document, Document]]:
    """Each document of the key with its answer, which is empty if the response lacks it.

    Documents pair by name, then by another spelling of a part's name, and then, where a file
    gives them no names, by their text or else by order.
    """
    keys = {document.name: document for document in key}
    spare = {document.name: document for document in response}
    same_text = _by_text(list(keys.values()), list(spare.values()))
    answers = {name: spare.pop(other) for name, other in same_text.items()}
    _tell(
        "have no name in their file, and were paired by their text",
        [name for name, other in same_text.items() if name != other],
    )
    answers |= {name: spare.pop(name) for name in keys if name in spare and name not in answers}
    respelt = _by_spelling([name for name in keys if name not in answers], list(spare))
    answers |= {name: spare.pop(other) for name, other in respelt.items()}
    _tell("were paired with the same part under another name", [*map(" = ".join, respelt.items())])

    unanswered = [document for name, document in keys.items() if name not in answers]
    strays = list(spare.values())
    # GUM ships some texts as underscores, and nothing can have resolved those.
    if not all(map(_is_wordless, keys.values())):
        skipped = [d.name for d in unanswered + strays if _is_wordless(d) and d.text.syntax]
        _tell("with underscores for words are on one side only, and were skipped", skipped)
        unanswered, strays = ([d for d in s if d.name not in skipped] for s in (unanswered, strays))
    in_order = list(zip(unanswered, strays, strict=False))
    if len(unanswered) == len(strays) and all(any(map(_is_unnamed, pair)) for pair in in_order):
        answers |= {wanted.name: given for wanted, given in in_order}
        _tell("have no name in their file, and were paired by order", [d.name for d in unanswered])
    elif strays:
        raise CorefAdaptError(
            f"{strays[0].name}: this document is in the {role} but not in the key; "
            "remove it, or give it the name it has in the key"
            + " (documents with no name pair by order only if both sides have as many)"
            * any(map(_is_unnamed, unanswered + strays))
        )
    else:
        _tell(f"missing from the {role} count as empty", [d.name for d in unanswered])
        answers |= {document.name: document.with_mentions(()) for document in unanswered}

    pairs = [(own, answers[name]) for name, own in keys.items() if name in answers]
    pairs = [on_same_words(*pair) for pair in pairs] if retokenises else pairs
    _tell(
        f"have different words in the key and the {role}, and were scored by position all the same",
        [difference for pair in pairs if (difference := _first_difference(*pair))],
    )
    return pairs


def _tell(what: str, names: Sequence[str]) -> None:
    if names:
        listed = [*names[:_LISTED], *["..."] * (len(names) > _LISTED)]
        note(f"{len(names)} document(s) {what}: {', '.join(listed)}")


def _spellings(name: str) -> list[str]:
    """What e2e-coref and the CoNLL scorer call a part that is read here as `d` or `d_part1`."""
    later = re.fullmatch(r"(.+)_part([0-9]{1,9})", name)
    whole, part = (later[1], int(later[2])) if later else (name, 0)
    return [f"{whole}_{part}", f"{whole}_{part:03}", f"({whole}); part {part:03}"]


def _by_spelling(wanted: list[str], given: list[str]) -> dict[str, str]:
    """The name that the response has for each part, whichever side spells it the other way."""
    free = set(given)
    ours = {other: name for name in given for other in _spellings(name)}
    found = {}
    for name in wanted:
        for other in (*_spellings(name), ours.get(name, "")):
            if other in free and name not in found:
                found[name] = other
                free.remove(other)
    return found


def _by_text(key: list[Document], response: list[Document]) -> dict[str, str]:
    """The response's name for each text that one side leaves unnamed, unless order pairs them."""
    if not any(map(_is_unnamed, key + response)):
        return {}
    wanted, given = ([spelling(d.text) for d in side] for side in (key, response))
    if wanted == given:
        return {}
    counts, others = Counter(wanted), Counter(given)
    answers = dict(zip(given, response, strict=True))
    return {
        own.name: answers[text].name
        for own, text in zip(key, wanted, strict=True)
        if counts[text] == others[text] == 1
        and not _is_wordless(own)
        and (_is_unnamed(own) or _is_unnamed(answers[text]))
    }


def _is_unnamed(document: Document) -> bool:
    return document.name == document.stand_in_name


def _is_wordless(document: Document) -> bool:
    return not any(word.strip("_") for word in document.text.words)


def _first_difference(key: Document, response: Document) -> str:
    """Underscores stand for hidden words, and for the spaces that a column cannot hold."""
    wanted, given = key.text.words, response.text.words
    if wanted != given and len(wanted) == len(given):
        for position, words in enumerate(zip(wanted, given, strict=True), 1):
            one, other = (re.sub(r"[_\s]", "", normalize("NFC", word)) for word in words)
            if one and other and one != other:
                return f"{key.name} (word {position}: {words[0]!r} and {words[1]!r})"
    return ""
