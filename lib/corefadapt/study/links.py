"""Errors as (anaphor, antecedent) rows that plain functions filter and group.

A mention's link is *missed* if it has gold antecedents and its predicted chain holds none of
them. It is *wrong* if the mention has predicted antecedents and its gold chain holds none of
them. These are exactly the errors that MUC's recall and precision count.
"""

from bisect import bisect
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from corefadapt.data.document import Document
from corefadapt.resolvers.mentions.attributes import Outlines
from corefadapt.resolvers.mentions.categories import Kind

MENTION_TYPES = tuple(kind.name.lower() for kind in Kind)
DISTANCES = ("0", "1", "2–3", "4–9", "10+")
_DISTANCE_EDGES = (1, 2, 4, 10)
_IDENTITY = ["domain", "document", "seed", "check", "anaphor"]


class Link(NamedTuple):
    """A mention, the closest earlier one in its chain, and whether the other side disagrees."""

    anaphor: int
    antecedent: int
    error: bool


def check_links(labels: Sequence[Hashable], other: Sequence[Hashable]) -> Iterator[Link]:
    """Check each link of one partition against another partition of the same mentions."""
    latest: dict[Hashable, int] = {}
    seen: set[tuple[Hashable, Hashable]] = set()
    for mention, both in enumerate(zip(labels, other, strict=True)):
        if both[0] in latest:
            yield Link(mention, latest[both[0]], both not in seen)
        latest[both[0]] = mention
        seen.add(both)


def link_table(document: Document, predicted: Sequence[int], seed: int = 0) -> pd.DataFrame:
    """A row for each gold link (`check` is "missed") and each predicted one ("wrong").

    Correct links stay in, with `error` false, so that a group's mean is its error rate.
    `distance` counts sentences.
    """
    return link_tables([(document, seed)], predicted)


def link_tables(tested: Iterable[tuple[Document, int]], predicted: Iterable[int]) -> pd.DataFrame:
    """`link_table` for many documents, each with a seed, whose labels follow one another."""
    rows, labels = [], iter(predicted)
    forms: dict[int, tuple[list[int], list[int]]] = {}
    for document, seed in list(tested):
        if id(document) not in forms:
            about = Outlines(document.text, document.mentions)
            forms[id(document)] = about.kind.tolist(), about.sentence.tolist()
        (kind, sentence), own = forms[id(document)], list(islice(labels, len(document.labels)))
        where = document.domain, document.name, seed
        for check, pair in ("missed", (document.labels, own)), ("wrong", (own, document.labels)):
            for j, i, error in check_links(*pair):
                apart = bisect(_DISTANCE_EDGES, sentence[j] - sentence[i])
                rows.append((check, j, i, error, kind[j], kind[i], apart, *where))
    numbers = ["anaphor_type", "antecedent_type", "distance"]
    links = pd.DataFrame(rows, columns=["check", *Link._fields, *numbers, *_IDENTITY[:3]])
    links = links.astype(dict.fromkeys(["anaphor", "antecedent", *numbers], int) | {"error": bool})
    return links.assign(
        anaphor_type=pd.Categorical.from_codes(links.anaphor_type, MENTION_TYPES),
        antecedent_type=pd.Categorical.from_codes(links.antecedent_type, MENTION_TYPES),
        distance=pd.Categorical.from_codes(links.distance, DISTANCES, ordered=True),
    )


def quote_links(links: pd.DataFrame, document: Document) -> pd.DataFrame:
    """One document's rows, with the mentions' words in place of their numbers."""
    words = [document.text.quote(mention) for mention in document.mentions]
    return links.assign(
        anaphor=[words[index] for index in links.anaphor],
        antecedent=[words[index] for index in links.antecedent],
    )


def error_rates(links: pd.DataFrame, by: Sequence[str], resamples: int = 1000) -> pd.DataFrame:
    """Each group's `links`, `errors` and `rate`, with a 95% interval from `low` to `high`.

    The interval resamples documents, each with all of its seeds. It is NaN for a group that
    comes from one document.
    """
    keys = list(dict.fromkeys([*by, "domain", "document"]))
    counts = links.groupby(keys, observed=True).error.agg(links="size", errors="sum")
    rows = []
    for group, part in counts.groupby(list(by), observed=True):
        sizes, errors = part.links.to_numpy(), part.errors.to_numpy()
        draws = np.random.default_rng(0).integers(len(part), size=(resamples, len(part)))
        rates = errors[draws].sum(axis=1) / sizes[draws].sum(axis=1)
        ends = np.quantile(rates, [0.025, 0.975]) if len(part) > 1 else (np.nan, np.nan)
        rows.append((*group, sizes.sum(), errors.sum(), errors.sum() / sizes.sum(), *ends))
    columns = [*by, "links", "errors", "rate", "low", "high"]
    return pd.DataFrame(rows, columns=columns).set_index(list(by))


def changes(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The errors of two resolvers, each with a `fate`: "repaired", "kept" or "introduced".

    Errors are matched by anaphor. A wrong link counts as repaired even if it is merely dropped.
    """
    old, new = (links[links.error].set_index(_IDENTITY) for links in (before, after))
    fates = np.where(old.index.isin(new.index), "kept", "repaired")
    introduced = new[~new.index.isin(old.index)].assign(fate="introduced")
    return pd.concat([old.assign(fate=fates), introduced]).reset_index()


def count_changes(changed: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """How many errors met each fate, and the `net` number removed."""
    fates = pd.DataFrame(
        {fate: changed.fate == fate for fate in ("kept", "repaired", "introduced")}
    )
    counts = fates.groupby([changed[column] for column in by], observed=True).sum()
    return counts.assign(net=counts.repaired - counts.introduced)
