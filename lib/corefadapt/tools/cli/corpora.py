"""`corefadapt stats`, `score`, `diff`, `compare` and `convert`."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import itemgetter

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
        label = METRIC_LABELS.get(metric, metric.title()).replace("³", "3")
        rows.append([label, *("" if part is None else f"{100 * part:.2f}" for part in parts)])
    _print(options, scores, rows)


def diff(options: Namespace) -> None:
    """List where two labellings differ, and then count it, so that the counts stay in view."""
    from corefadapt.report.diff import diff

    a = iter_corpus(options.a, wordless=True, as_key=True)
    found = diff(a, iter_corpus(options.b, wordless=True), drop_singletons=options.drop_singletons)
    if options.json:
        _print(options, found, [])
        return
    for name, rows in groupby(found["differences"], itemgetter("document")):
        print(_plain(name))
        for row in rows:
            sides = (f"{side.upper()}: {row[side]}" for side in "ab" if row[side])
            print(f"  {row['place']:<24}{row['kind']:<10}{_plain('   '.join(sides))}")
        print()
    parts = [("all", found["counts"]), *found["by_form"].items(), *found["by_type"].items()]
    table = [[_plain(name), *(f"{n:,}" for n in counts.values())] for name, counts in parts]
    gains = ["CoNLL points if mended", *(f"{100 * n:.2f}" for n in found["gains"].values())]
    _print(options, found, [["", *found["counts"]], *table, gains])
    print(f"\nWith A as the key, B's CoNLL F1 is {100 * found['conll']:.2f}.")
    how = "without singletons" if options.drop_singletons else "with any singletons"
    print(f"Agreement, {how} and in either order: {100 * found['agreement']:.2f}")


def _plain(text: str) -> str:
    """Text that any terminal can show, and that cannot command it."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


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
