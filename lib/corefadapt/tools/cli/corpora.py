"""`corefadapt stats`, `score`, `compare` and `convert`."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence

from corefadapt.data.datasets import iter_corpus, statistics
from corefadapt.tools.output import check_output, write


def _print(options: Namespace, found: object, rows: Sequence[Sequence[str]]) -> None:
    """Print what was found as JSON if that was asked for, and otherwise these rows as a table."""
    if options.json:
        print(json.dumps(found, indent=2))
        return
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        print(label.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")


def stats(options: Namespace) -> None:
    """Print the sizes of a corpus."""
    totals = statistics(iter_corpus(options.corpus))
    columns = [column for column in totals if column != "domains"]
    named = [*totals["domains"].items(), ("total", totals)]
    rows = [[name, *(f"{counts[column]:,}" for column in columns)] for name, counts in named]
    _print(options, totals, [["domain", *columns], *rows])


def _judged(how: Callable[..., dict], options: Namespace, *responses: str) -> dict:
    key = iter_corpus(options.key, wordless=True, as_key=True)
    given = (iter_corpus(name, wordless=True) for name in responses)
    return how(key, *given, match=options.match, drop_singletons=options.drop_singletons)


def score(options: Namespace) -> None:
    """Print every metric for a response."""
    from corefadapt.metrics import METRIC_LABELS, evaluation

    scores = _judged(evaluation.score, options, options.response)
    rows = [["metric", "recall", "precision", "F1"]]
    for metric, value in scores.items():
        parts = value.values() if isinstance(value, dict) else [None, None, value]
        # Plain ASCII, because a pipe or an old console may have no "³".
        label = METRIC_LABELS[metric].replace("³", "3")
        rows.append([label, *("" if part is None else f"{100 * part:.2f}" for part in parts)])
    _print(options, scores, rows)


def compare(options: Namespace) -> None:
    """Print one response's CoNLL F1 less another's, overall and by domain."""
    from corefadapt.metrics.evaluation import compare_systems

    found = _judged(compare_systems, options, options.a, options.b)
    rows = [["domain", "CoNLL F1, A - B", "95% interval", "p"]]
    for name, part in [*found["domains"].items(), ("overall", found)]:
        rows.append([name, f"{100 * part['difference']:+.2f}", "none: one document", ""])
        if part["p"] is not None:
            interval = f"{100 * part['low']:+.2f} to {100 * part['high']:+.2f}"
            rows[-1][2:] = interval, f"{part['p']:.3f}"
    _print(options, found, rows)


def convert(options: Namespace) -> None:
    """Write a corpus in the format of the output's extension."""
    check_output(options.output, options.format, options.input)
    write(iter_corpus(options.input), options.output, format=options.format)
