"""Figures to play with, and the check of an exercise's answer.

Python computes every value, and the page only looks them up.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from itertools import product
from numbers import Real
from typing import Any

from corefadapt import metrics
from corefadapt.data.document import Document, renumber
from corefadapt.data.guidelines import marks_singletons
from corefadapt.errors import CorefAdaptError
from corefadapt.metrics.evaluation import score
from corefadapt.report.chains import View, chain_view
from corefadapt.report.display import say
from corefadapt.report.panel import panel

_LABELS = metrics.METRIC_LABELS
_SIZES, _OBJECTIVES = (1, 3, 5), ("conll", "muc", "b3", "ceafe")
_DISTANCES = {"on": "diagonal", "off": "euclidean"}


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A float is a share, and is shown in per cent over a bar."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f'<td style="--share:{value:.0%}">{100 * value:.1f}</td>'
        return f"<td>{escape(str(value))}</td>"

    head = "".join(f"<th>{name}</th>" for name in header)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def regrouping(document: Document, response: Sequence[int]) -> View:
    """Put each of a few mentions in a chain, starting from `response`, and see the scores."""
    words = [document.text.quote(mention) for mention in document.mentions]
    if not len(response) == len(words) <= 6:
        raise CorefAdaptError("give a document of at most six mentions, and a label for each")

    def chains(labels: Sequence[int]) -> str:
        groups = document.with_labels(labels).chains()
        return escape(" ".join(f"{{{', '.join(map(document.text.quote, g))}}}" for g in groups))

    partitions: list[tuple[int, ...]] = [()]
    for _ in words:
        partitions = [(*p, label) for p in partitions for label in range(len(set(p)) + 1)]
    views = {}
    for labels in partitions:
        counts = metrics.count(document.labels, labels)
        rows = [(label, *metrics.score(counts, metric)) for metric, label in _LABELS.items()]
        views[labels] = [
            f"<b>Key:</b> {chains(document.labels)}<br><b>Response:</b> {chains(labels)}",
            _table(["Metric (%)", "Recall", "Precision", "F1"], rows),
        ]
    controls = [(word, range(1, len(words) + 1)) for word in words]
    return panel("Regroup the mentions", controls, views, renumber(response), partition=True)


def choosing(ensemble: Any, documents: Sequence[Document]) -> View:
    """See what a fitted `AdaptiveEnsemble` chooses for each document, and move the member's t."""
    pool, thresholds = ensemble.pool, ensemble.training.thresholds
    partitions = [dict(zip(pool.members, pool.partitions(d), strict=True)) for d in documents]

    @cache
    def outcome(place: int, labels: tuple[int, ...]) -> tuple[str, str]:
        document = documents[place]
        conll = metrics.f1(metrics.count(document.labels, labels), "conll")
        return (
            f"<b>{len(set(labels))}</b> chains, where the key has {len(document.chains())}, and "
            f"scores <b>{100 * conll:.1f}</b> CoNLL F1.",
            chain_view(document, document.with_labels(labels)).html,
        )

    views: dict[tuple[int, ...], list[str]] = {}
    for (i, k), (j, goal), (m, distance) in product(
        enumerate(_SIZES), enumerate(_OBJECTIVES), enumerate(_DISTANCES.values())
    ):
        variant = ensemble.using(goal, k=k, distance=distance)
        for place, choice in enumerate(variant.choices(documents)):
            member, merit = pool.members[choice.member], variant.evidence.competence
            near = [(variant.labelled[n], merit[n, choice.member]) for n in choice.neighbours]
            neighbours = _table(
                ["Neighbour", "Domain", f"Member's {_LABELS[goal]}"],
                [(d.name, d.domain, float(value)) for d, value in near],
            )
            for step, t in enumerate([member.setting.threshold, *thresholds]):
                moved = member._replace(setting=member.setting._replace(threshold=t))
                result, chains = outcome(place, renumber(partitions[place][moved].tolist()))
                summary = f"Chosen: <b>{escape(str(member))}</b>. At t = {t:g} it makes {result}"
                views[place, i, j, m, step] = [summary, neighbours, chains]
    controls: list[tuple[str, Sequence[object]]] = [
        ("Document", [document.name for document in documents]),
        ("k", _SIZES),
        ("Objective", [_LABELS[goal] for goal in _OBJECTIVES]),
        ("μ", list(_DISTANCES)),
        ("t", ["as chosen", *thresholds]),
    ]
    return panel("Choose a member", controls, views, (0, 1, 0, 0, 0))


def adapting(key: Sequence[Document], responses: Mapping[int, Sequence[Document]]) -> View:
    """Step through the responses of models that had different numbers of labelled documents."""
    views: dict[tuple[int, ...], list[str]] = {}
    for step, response in enumerate(responses.values()):
        pairs = list(zip(key, response, strict=True))
        marked, found = (sum(len(d.mentions) for d in side) for side in (key, response))
        right = sum(len({*gold.mentions} & {*guess.mentions}) for gold, guess in pairs)
        conll = score(key, response, drop_singletons=not marks_singletons(key))["conll"]
        summary = (
            f"The {len(key)} test documents mark {marked} mentions. The model finds "
            f"<b>{right}</b> of them and <b>{found - right}</b> others, and scores "
            f"<b>{100 * conll:.1f}</b> CoNLL F1."
        )
        views |= {(step, n): [summary, chain_view(*pair).html] for n, pair in enumerate(pairs)}
    controls: list[tuple[str, Sequence[object]]] = [
        ("Labelled", list(responses)),
        ("Show", [document.name for document in key]),
    ]
    return panel("Adapt a model", controls, views, (0, 0))


def _agrees(answer: object, expected: object) -> bool:
    if isinstance(answer, list | tuple) and isinstance(expected, list | tuple):
        return len(answer) == len(expected) and all(map(_agrees, answer, expected))
    if isinstance(answer, list | tuple | set) and isinstance(expected, set):
        return set(map(str, answer)) == expected
    if isinstance(answer, Real) and isinstance(expected, Real):
        return abs(float(answer) - float(expected)) < 0.0051
    return isinstance(answer, type(expected)) and answer == expected


def check(variables: dict[str, object], **expected: object) -> None:
    """Say whether each named variable has its expected value. Two decimals are enough."""
    for name, value in expected.items():
        if name not in variables:
            say(f"Put your answer in `{name}`, and run this cell again.")
        else:
            say(f"`{name}` is {'right' if _agrees(variables[name], value) else '**not right**'}.")
