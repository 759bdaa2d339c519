"""The book's page to practise on. A crude rule drafts it, so there is plenty to correct.

This is a Sphinx extension, which `_config.yml` names.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from corefadapt.data.datasets import load_corpus
from corefadapt.data.document import Document
from corefadapt.data.guidelines import Guidelines
from corefadapt.resolvers.mentions.attributes import Attributes, describe
from corefadapt.resolvers.mentions.categories import Kind
from corefadapt.tools.editor.drafts import Draft, doubts
from corefadapt.tools.editor.page import labelling_page

_DOMAINS = ("fiction", "news", "dialogue")
# Each candidate is this much less likely than the next nearer one.
_DECAY = 0.4


def setup(app: Any) -> dict[str, bool]:
    Path(app.srcdir, "book", "_static", "practice.html").write_text(practice_page(), "utf-8")
    return {"parallel_read_safe": True}


def practice_page() -> str:
    """A labelling page on three documents of `sample`. It needs no model and no network."""
    by_domain = load_corpus("sample").by_domain()
    drafts = [_drafted(by_domain[domain][0]) for domain in _DOMAINS]
    return labelling_page(drafts, "practice.jsonl", Guidelines(singletons="keep"))


def _drafted(document: Document) -> Draft:
    """Put each marked span in the chain of its nearest candidate, and doubt it for the others."""
    spans, about = document.mentions, describe(document.text, document.mentions)
    labels: list[int] = []
    links = []
    for anaphor, span in enumerate(spans):
        candidates = [early for early in reversed(range(anaphor)) if _fits(about, early, anaphor)]
        weights = _DECAY ** np.arange(len(candidates))
        for early, chance in zip(candidates, (weights / weights.sum()).tolist(), strict=True):
            links += [{"anaphor": span[:2], "antecedent": spans[early][:2], "probability": chance}]
        labels.append(labels[candidates[0]] if candidates else anaphor)
    draft = replace(document.with_labels(labels), done=False, drafted=True)
    return Draft(draft, doubts(draft, links))


def _fits(about: Attributes, early: int, anaphor: int) -> bool:
    """A noun needs the same head word, and a pronoun only has to agree."""
    if about.kind[anaphor] != Kind.PRONOUN:
        return about.head_word[early] == about.head_word[anaphor]
    features = about.person, about.number, about.gender, about.animacy
    return all(0 in own[[early, anaphor]] or own[early] == own[anaphor] for own in features)
